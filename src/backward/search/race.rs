//! Decides whether a target has an ancestor, by racing the finder and the stepwise search against the prover.
//!
//! They take turns of doubling length. With no bound on the ancestor's size, the margin starts tight
//! and widens, while the prover also pads windows in search of an orphan.

use std::time::Duration;

use super::draft::{Draft, Readers};
use super::finder::{Finder, TOP_LEVEL};
use super::prior::Prior;
use super::prover::{FIRST_TURN, LONGEST_TURN, MOST_PADDING, Whole, Windows, side_by_side};
use super::stepwise::Rewind;
use crate::backward::problem::{Problem, Scope, Site, Target};
use crate::backward::sat::{Answer, Solver, Turn};
use crate::{Budget, Error, Limit, Result};

/// A margin this much wider than the generations is almost always enough, so the search only goes
/// beyond it on proof that it must.
pub(super) const ROOM: i64 = 3;
/// The most generations that are searched at once from the start.
pub(super) const DEEP: usize = 5;
/// The widest margin tried, beyond the generations.
const MOST_ROOM: i64 = 32;
/// Further back than [`DEEP`], the stepwise search has this many turns of its own for each that it shares.
const DEEP_SHARE: u32 = 3;
/// Someone who would settle for a near miss does not wait for a turn longer than this.
const PATIENCE: Duration = Duration::from_secs(6);

pub(super) enum Ending {
    Found,
    /// This problem, no harder than the question, has no ancestor.
    Refuted(Box<Problem>),
    /// The stepwise search settled it.
    Overtaken,
    GaveUp(Error),
}

pub(super) struct Findings {
    pub(super) ending: Ending,
    /// The last problem worked on, and the live cells of its best draft.
    pub(super) problem: Problem,
    pub(super) best: Vec<Site>,
}

/// What the asker will put up with, and who runs.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    /// If not, the race gives up once it stalls.
    pub(super) is_patient: bool,
    /// Whether the finder runs, and whether the stepwise search does. If both do, they take turns.
    pub(super) has_finder: bool,
    pub(super) has_rewind: bool,
}

struct Race<'a> {
    /// Only when the ancestor may have any size.
    windows: Option<Windows<'a>>,
    pace: Pace,
    turns: u32,
    budget: &'a Budget,
}

/// What the prover learnt in a turn.
enum News {
    Ancestor(Vec<(Site, bool)>),
    Refuted(Box<Problem>),
    /// There is no ancestor within this margin.
    Cramped,
}

/// The finder's first pass alone, if that gives an ancestor. Call it within [`Budget::install`].
pub(super) fn opening(problem: Problem, prior: &Prior, budget: &Budget) -> Option<Findings> {
    let readers = Readers::new(&problem, budget).ok()?;
    let mut finder = Finder::new(Draft::of(&problem, &readers, &[]), prior);
    finder.open(budget.threads(), &Turn::new(budget));
    let best = finder.draft.is_exact().then(|| finder.draft.live_sites())?;
    Some(Findings { ending: Ending::Found, problem, best })
}

/// Searches until there is a verdict. Call it within [`Budget::install`].
pub(super) fn race(
    target: &Target,
    scope: Scope,
    pace: Pace,
    rewind: &mut Rewind,
    prior: &Prior,
    budget: &Budget,
) -> Result<Findings> {
    let is_open = target.is_open(scope);
    let mut race = Race { windows: is_open.then(|| Windows::new(target)), pace, turns: 0, budget };
    let generations = target.generations() as i64;
    let mut margin = generations.min(ROOM);
    let mut last: Option<(Problem, Vec<Site>)> = None;
    loop {
        let problem = match is_open {
            true => target.within(target.live_bounds().grown(margin), budget),
            false => target.problem(scope, budget),
        };
        let problem = match (problem, &last) {
            (Ok(problem), _) => problem,
            (Err(error), None) => return Err(error),
            (Err(error), Some((problem, best))) => {
                return Ok(Findings { ending: Ending::GaveUp(error), problem: problem.clone(), best: best.clone() });
            }
        };
        let start = last.map(|(tighter, best)| problem.carried_over(&tighter, &best)).unwrap_or_default();
        let readers = match Readers::new(&problem, budget) {
            Ok(readers) => readers,
            Err(error) => return Ok(Findings { ending: Ending::GaveUp(error), problem, best: start }),
        };
        let mut finder = Finder::new(Draft::of(&problem, &readers, &start), prior);
        // The opening is not cut short, so that easy questions get the same answer every time.
        if margin <= generations + ROOM && pace.has_finder {
            finder.open(budget.threads(), &Turn::new(budget));
        }
        let ending = race.run(&mut finder, rewind, margin, is_open && margin < generations + ROOM);
        let best = finder.draft.live_sites();
        let ending = match ending {
            Ok(Some(ending)) => ending,
            Err(error) => Ending::GaveUp(error),
            Ok(None) if margin >= generations + MOST_ROOM => race.last_resort(&finder.draft, margin),
            Ok(None) => {
                margin = (generations + ROOM).max(margin + margin / 2);
                last = Some((problem, best));
                continue;
            }
        };
        return Ok(Findings { ending, problem, best });
    }
}

impl Race<'_> {
    /// Works on one problem. Returns `None` when the margin should widen: after one turn if it is
    /// `tight`, and otherwise on proof.
    fn run(&mut self, finder: &mut Finder, rewind: &mut Rewind, margin: i64, tight: bool) -> Result<Option<Ending>> {
        let problem = finder.draft.problem;
        let mut whole = Whole::new(Solver::new);
        let mut shortage: Option<Error> = None;
        loop {
            if let Some(cells) = rewind.draft() {
                let state = |site| (site, cells.contains(problem.position(site).0, problem.position(site).1));
                let states: Vec<_> = problem.sites().filter(|&site| problem.is_free(site)).map(state).collect();
                finder.draft.adopt_cells(&states);
            }
            if rewind.is_settled() || finder.draft.is_exact() {
                return Ok(Some(if rewind.is_settled() { Ending::Overtaken } else { Ending::Found }));
            }
            let wrong = finder.draft.cost().mismatches;
            let known = format!("no ancestor and no proof yet; the nearest miss has {wrong} cell(s) wrong");
            self.budget.check().map_err(|error| error.knowing(&known))?;
            let length = LONGEST_TURN.min(FIRST_TURN * (1 << self.turns.min(16)));
            if !self.pace.is_patient && length > PATIENCE {
                return Err(Error::gave_up(Limit::Reach, known));
            }
            if let Some(error) = shortage.take_if(|_| finder.level == TOP_LEVEL || !self.pace.has_finder) {
                return Err(error);
            }
            if problem.generations() > DEEP {
                rewind.work(u32::MAX, &Turn::new(self.budget).part(DEEP_SHARE * length));
            }
            let (hint, is_finders_turn) =
                (finder.draft.clone(), self.pace.has_finder && (self.turns.is_multiple_of(2) || !self.pace.has_rewind));
            let news = side_by_side(
                length,
                self.budget,
                |workers, turn| if is_finders_turn { finder.work(workers, turn) } else { rewind.work(u32::MAX, turn) },
                |turn| {
                    let turn = &turn.with_memory(hint.share_of_memory());
                    let news = match self.refute(margin, &hint, turn) {
                        Ok(None) if shortage.is_none() => self.solve(&mut whole, &hint, turn),
                        other => other,
                    };
                    turn.end_if(matches!(news, Ok(Some(_))));
                    news
                },
            );
            match news {
                Ok(Some(News::Ancestor(cells))) => finder.draft.adopt_cells(&cells),
                Ok(Some(News::Refuted(problem))) => return Ok(Some(Ending::Refuted(problem))),
                Ok(Some(News::Cramped)) if self.windows.is_some() => return Ok(None),
                Ok(Some(News::Cramped)) => return Ok(Some(Ending::Refuted(Box::new(problem.clone())))),
                Ok(None) => self.turns += 1,
                Err(error) => (shortage, self.turns) = (Some(error), self.turns + 1),
            }
            if tight && !finder.draft.is_exact() && !rewind.is_settled() {
                return Ok(None);
            }
        }
    }

    /// Spends part of a turn on windows, which need less than the whole problem.
    fn refute(&mut self, margin: i64, hint: &Draft, turn: &Turn) -> Result<Option<News>> {
        let Some(windows) = &mut self.windows else { return Ok(None) };
        // No margin is easier to satisfy than the bare box, so until that is done it has all the time.
        let mut refuted = windows.work(0, hint, turn)?;
        if refuted.is_none() {
            refuted = windows.work(margin, hint, &turn.part(turn.remaining() / 2))?;
        }
        Ok(refuted.map(Box::new).map(News::Refuted))
    }

    fn solve(&self, whole: &mut Whole, hint: &Draft, turn: &Turn) -> Result<Option<News>> {
        if turn.is_over() {
            return Ok(None);
        }
        Ok(match whole.work(hint.problem, hint, turn)? {
            Answer::Satisfiable => Some(News::Ancestor(whole.states())),
            Answer::Unsatisfiable => Some(News::Cramped),
            Answer::Undecided => None,
        })
    }

    /// With no ancestor in the widest margin, only an orphan can still settle the question.
    fn last_resort(&mut self, hint: &Draft, margin: i64) -> Ending {
        let windows = self.windows.as_mut().expect("only an open question widens");
        let refuted = windows.work(MOST_PADDING, hint, &Turn::new(self.budget));
        match refuted.and_then(|refuted| self.budget.check().map(|()| refuted)) {
            Ok(Some(window)) => Ending::Refuted(Box::new(window)),
            Ok(None) => Ending::GaveUp(Error::gave_up(
                Limit::Reach,
                format!("there is no ancestor within {margin} cells of the pattern, and no orphan was found"),
            )),
            Err(error) => Ending::GaveUp(error),
        }
    }
}
