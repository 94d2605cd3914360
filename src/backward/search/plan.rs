//! Which techniques run next, and for how long. It is a pure function of the question's shape and the search's state.
//!
//! The stepwise search goes first, since its cost follows the live cells and its ancestors look natural. If that does not
//! settle the question, the techniques take turns that double with each round, with the SAT solver beside them.

use crate::Limit;
use crate::backward::solve::Objective;

/// A board of this many cells is worked on whole without much waste, as is one with a live cell in every so many.
const SMALL_AREA: u128 = 72 * 72;
const DENSE: u128 = 16;
/// The largest dense board on which a near miss is sought whole.
const PICTURE_AREA: u128 = 512 * 512;
/// The most generations that are guessed all at once. Further back, the stepwise search does far better.
const SHALLOW: usize = 5;
/// The first turn, in ticks, and what each live cell adds for each generation. Most easy questions need no more.
const FIRST_TURN: u64 = 5000;
const TURN_PER_CELL: u64 = 100;
/// Longer turns would only delay the exchange of answers.
const LONGEST_TURN: u64 = 60_000_000;
/// With no deadline, a near miss is good enough once a round with turns this long has stalled.
const PATIENCE: u64 = 1_500_000;
/// An ancestor this small is looked at cell by cell, so it is worth thinning by default, for this long.
const SMALL_POPULATION: u64 = 48;
const THINNING_TURN: u64 = 30_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    /// An ancestor, or a proof that there is none.
    Ancestor,
    /// The same, and failing that the nearest miss.
    Closest,
    /// The nearest miss in a fixed time, with nothing spent on proofs.
    Guess,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub aim: Aim,
    /// Whether an ancestor should have the fewest cells.
    pub fewest: bool,
    pub has_deadline: bool,
    pub generations: usize,
    /// The target's live cells, and the cells of a board that holds them and their near past.
    pub population: u64,
    pub area: u128,
    pub is_bounded: bool,
    pub is_constrained: bool,
    /// Whether the stepwise techniques can keep to the symmetry, if there is one.
    pub can_fold: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    Stepwise,
    NearMiss,
    Local,
    Thinning,
    Exact(Objective),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// There is neither an ancestor nor a proof.
    Open,
    /// There is an ancestor, but it has too many cells or overlaps too much.
    OverBound,
    Refuted,
    Found {
        by: Method,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct State<'a> {
    pub stage: Stage,
    /// The rounds that this stage has had.
    pub round: u32,
    /// The best candidate's mismatches and live cells.
    pub best: (u64, u64),
    /// Whether the last round removed hardly any mismatches.
    pub has_stalled: bool,
    /// The techniques that have failed, and why.
    pub retired: &'a [(Method, Limit)],
}

/// One turn. The SAT solver runs beside the heuristic, and gets as much work as that does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Step {
    pub heuristic: Option<Method>,
    pub exact: Option<Objective>,
    pub ticks: u64,
}

impl Step {
    pub(super) fn methods(&self) -> impl Iterator<Item = Method> {
        self.heuristic.into_iter().chain(self.exact.map(Method::Exact))
    }
}

impl Shape {
    fn is_dense(&self) -> bool {
        self.area <= DENSE * u128::from(self.population)
    }

    /// Whether the techniques that work on a whole board are likely to pay.
    fn is_compact(&self) -> bool {
        let pays = if self.aim == Aim::Closest { self.area <= PICTURE_AREA } else { self.generations > 1 };
        self.generations <= SHALLOW && (self.area <= SMALL_AREA || (self.is_dense() && pays))
    }

    fn turn(&self, round: u32) -> u64 {
        let first = FIRST_TURN + TURN_PER_CELL * self.population * self.generations as u64;
        first.saturating_mul(1 << round.min(32)).min(LONGEST_TURN.max(first))
    }

    /// The heuristics that bring a miss nearer.
    fn near_miss_methods(&self) -> Vec<Method> {
        match self.is_compact() {
            // In a single generation, the stepwise search can trade the mismatches that the guesses leave for fewer.
            true if self.generations == 1 => vec![Method::Local, Method::NearMiss],
            true => vec![Method::Local],
            false => vec![Method::NearMiss],
        }
    }
}

/// The next round's steps. There are none when the search is over.
pub(super) fn next(shape: &Shape, state: &State) -> Vec<Step> {
    use Method::*;
    let (ticks, is_first) = (shape.turn(state.round), state.round == 0);
    let alone = |method, ticks| Step { heuristic: Some(method), exact: None, ticks };
    let beside = |methods: &[Method], objective| {
        Vec::from_iter(methods.iter().map(|&method| Step { exact: Some(objective), ..alone(method, ticks) }))
    };
    let is_enough = shape.aim == Aim::Closest && !shape.has_deadline && state.has_stalled && ticks > PATIENCE;
    let steps = match (state.stage, shape.aim) {
        (Stage::Found { .. }, Aim::Guess) | (Stage::Refuted, Aim::Ancestor) => vec![],
        (_, Aim::Guess) => vec![alone(Local, ticks)],
        (Stage::Found { by }, _) if is_first => {
            // The stepwise search's ancestors are sparse already, and so are most guesses. A solver's are not.
            let is_worthwhile =
                by != Stepwise && (state.best.1 <= SMALL_POPULATION || state.best.1 > 2 * shape.population);
            let exact = (!shape.can_fold).then_some(Objective::Population);
            vec![Step { exact, ..alone(Thinning, if is_worthwhile { THINNING_TURN } else { 0 }) }]
        }
        (Stage::Found { .. }, _) if shape.fewest => beside(&[Thinning], Objective::Population),
        (Stage::Found { .. }, _) => vec![],
        _ if is_enough => vec![],
        (Stage::Refuted, _) if state.best.0 == 1 => vec![],
        (Stage::Refuted, _) => beside(&shape.near_miss_methods(), Objective::Mismatches),
        (Stage::OverBound, _) => beside(&[Thinning], Objective::None),
        (Stage::Open, Aim::Closest) => {
            let mut methods = shape.near_miss_methods();
            methods.extend(
                (shape.generations > 1 && (shape.area <= SMALL_AREA || !shape.is_compact())).then_some(Stepwise),
            );
            match is_first {
                true => methods.into_iter().map(|method| alone(method, ticks)).collect(),
                false => beside(&methods, Objective::None),
            }
        }
        // On a small board, the solver has shown that no ancestor lies anywhere near.
        (Stage::Open, _) if shape.is_compact() && state.retired.contains(&(Exact(Objective::None), Limit::Reach)) => {
            vec![]
        }
        // On a small, busy grid one guess at the whole board is usually right, and quicker than anything else.
        (Stage::Open, _)
            if is_first
                && shape.generations == 1
                && shape.is_bounded
                && shape.is_dense()
                && shape.area <= SMALL_AREA / 4 =>
        {
            vec![alone(Local, 1), alone(Stepwise, ticks)]
        }
        (Stage::Open, _) if is_first => vec![alone(Stepwise, ticks)],
        (Stage::Open, _) if shape.is_compact() && shape.generations > 1 => beside(&[Local, Stepwise], Objective::None),
        (Stage::Open, _) if shape.is_compact() || shape.is_constrained => beside(&[Stepwise], Objective::None),
        // Far back or far apart, the solver seldom wins, so the stepwise search has most of the work.
        (Stage::Open, _) => [vec![alone(Stepwise, 3 * ticks)], beside(&[Stepwise], Objective::None)].concat(),
    };
    let can_run = |&method: &Method| {
        state.retired.iter().all(|&(retired, _)| retired != method) && (shape.can_fold || method != Thinning)
    };
    let runnable = |step: Step| Step {
        heuristic: step.heuristic.filter(can_run),
        exact: step.exact.filter(|&objective| can_run(&Exact(objective))),
        ..step
    };
    let steps: Vec<Step> = steps.into_iter().map(runnable).filter(|step| step.methods().next().is_some()).collect();
    // The first round leaves the solver out, so it is not the end if that round has nothing to run.
    if steps.is_empty() && is_first { next(shape, &State { round: 1, ..*state }) } else { steps }
}

#[cfg(test)]
mod tests {
    use super::Method::*;
    use super::*;

    const GLIDER: Shape = Shape {
        aim: Aim::Ancestor,
        fewest: false,
        has_deadline: false,
        generations: 1,
        population: 5,
        area: 81,
        is_bounded: false,
        is_constrained: false,
        can_fold: true,
    };
    const START: State = State { stage: Stage::Open, round: 0, best: (5, 0), has_stalled: false, retired: &[] };
    const DECIDE: Method = Exact(Objective::None);

    fn methods(shape: Shape, state: State) -> Vec<Vec<Method>> {
        next(&shape, &state).iter().map(|step| step.methods().collect()).collect()
    }

    #[test]
    fn the_solver_joins_in_only_if_the_stepwise_search_is_not_enough() {
        let later = State { round: 1, ..START };
        assert_eq!(methods(GLIDER, START), [[Stepwise]]);
        assert_eq!(methods(GLIDER, later), [[Stepwise, DECIDE]]);
        assert_eq!(methods(Shape { generations: 3, ..GLIDER }, later), [[Local, DECIDE], [Stepwise, DECIDE]]);
        assert_eq!(methods(Shape { generations: 30, ..GLIDER }, later), [vec![Stepwise], vec![Stepwise, DECIDE]]);
        assert_eq!(next(&GLIDER, &later)[0].ticks, 2 * next(&GLIDER, &START)[0].ticks);
    }

    #[test]
    fn nothing_that_needs_a_board_runs_on_a_vast_one() {
        for (aim, stage) in [(Aim::Ancestor, Stage::Open), (Aim::Closest, Stage::Open), (Aim::Closest, Stage::Refuted)]
        {
            for round in 0..3 {
                let planned =
                    methods(Shape { aim, area: 1 << 60, generations: 2, ..GLIDER }, State { stage, round, ..START });
                assert!(!planned.is_empty() && !planned.concat().contains(&Local));
            }
        }
    }

    #[test]
    fn a_failed_technique_leaves_the_others_to_go_on() {
        let retired = &[(Stepwise, Limit::Reach), (DECIDE, Limit::Memory)];
        assert_eq!(methods(GLIDER, State { retired: &retired[..1], ..START }), [[DECIDE]]);
        assert_eq!(methods(GLIDER, State { round: 1, retired: &retired[1..], ..START }), [[Stepwise]]);
        assert!(methods(GLIDER, State { retired, ..START }).is_empty());
    }

    #[test]
    fn an_answer_is_improved_only_as_far_as_was_asked() {
        let found = State { stage: Stage::Found { by: Stepwise }, round: 1, best: (0, 5), ..START };
        assert!(methods(GLIDER, found).is_empty());
        assert_eq!(methods(Shape { fewest: true, ..GLIDER }, found), [[Thinning, Exact(Objective::Population)]]);

        let closest = Shape { aim: Aim::Closest, ..GLIDER };
        let stalled = State { stage: Stage::Refuted, round: 20, has_stalled: true, ..START };
        assert!(
            methods(closest, stalled).is_empty() && methods(GLIDER, State { has_stalled: false, ..stalled }).is_empty()
        );
        assert!(!methods(Shape { has_deadline: true, ..closest }, stalled).is_empty());
        assert!(methods(Shape { has_deadline: true, ..closest }, State { best: (1, 5), ..stalled }).is_empty());
    }
}
