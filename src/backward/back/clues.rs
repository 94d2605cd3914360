//! Puzzles: a grid of given cells under which one ancestor is the only one, and from which no clue can go.
//!
//! It starts with every cell as a clue. While the solution is unique, any ancestor that dropping a clue would let in
//! differs from it in that very cell, so one call of the solver decides each clue. A clue that is needed stays needed.

use fastrand::Rng;

use super::options::BackOptions;
use crate::backward::problem::{CellSet, Position, Problem, Question, Target};
use crate::backward::solve::Answer;
use crate::backward::solve::sat::{Formula, Lit, Solver};
use crate::{Budget, Error, Pattern, Result};

/// The share of live cells in the random board from which a solution is sought: about that of a young soup.
const DENSITY: f64 = 0.3;
/// The work on that, after which the known ancestor is the solution.
const TICKS: u64 = 300_000;

pub(super) struct Puzzle {
    pub solution: CellSet,
    /// The region, with `?` where there is no clue.
    pub clues: Pattern,
    /// Why some clues were not tried, if so. The solution is unique all the same.
    pub stop: Option<Error>,
}

/// A puzzle that is solved by an ancestor of `question` that the seed picks, or by `known` if that has the fewest cells.
///
/// `bare` is the question without its given grid. The clues take that grid's place, and the other constraints hold too.
pub(super) fn puzzle(
    target: &Target,
    question: &Question,
    bare: &Problem,
    known: CellSet,
    options: &BackOptions,
    budget: &Budget,
) -> Result<Puzzle> {
    let mut random = Rng::with_seed(options.seed);
    let mut untried: Vec<Position> =
        bare.sites().filter(|&site| bare.is_unknown(site)).map(|site| bare.position(site)).collect();
    random.shuffle(&mut untried);
    // The last are tried first, so cells that were given tend to stay.
    untried.sort_by_key(|&at| question.start(at).is_none());
    let mut spare = untried.clone();
    let (mut solution, mut needed) = (known, Vec::new());
    let worked = Formula::whole(bare.question(), Solver::new(), budget).and_then(|mut formula| {
        if !options.fewest {
            let given: Vec<Lit> =
                untried.iter().filter_map(|&at| Some(formula.start(at).is(question.start(at)?))).collect();
            let soup: CellSet = untried.iter().copied().filter(|_| random.f64() < DENSITY).collect();
            formula.start_from(question, &question.closure(&soup));
            if formula.solver.solve(&given, &budget.with_work(TICKS)) == Answer::Satisfiable {
                solution = formula.ancestor();
            }
        }
        drop_clues(&mut formula, &solution, &mut untried, &mut needed, budget)
    });
    let known = format!("the puzzle has one solution, but {} of its clues may not be needed", untried.len());
    needed.append(&mut untried);
    let least: CellSet = needed.iter().copied().collect();
    spare.retain(|&at| !least.contains(at));
    random.shuffle(&mut spare);
    let clues: CellSet = needed.into_iter().chain(spare.into_iter().take(options.spare_clues)).collect();
    let blanks = question.space.mask(bare.free()).without(&clues);
    let clues = target.boxed(bare.free(), solution.within(&clues).to_cells(), blanks.to_cells())?;
    Ok(Puzzle { solution, clues, stop: worked.err().map(|error| error.knowing(known)) })
}

/// Drops each untried clue, from the last, or moves it to those that are needed.
fn drop_clues(
    formula: &mut Formula,
    solution: &CellSet,
    untried: &mut Vec<Position>,
    needed: &mut Vec<Position>,
    budget: &Budget,
) -> Result<()> {
    let all: Vec<Lit> = untried.iter().map(|&at| formula.start(at).is(solution.contains(at))).collect();
    while let Some(&at) = untried.last() {
        let (&clue, others) = all[..untried.len()].split_last().expect("each cell has a clue");
        // Another solution is most likely near this one.
        all.iter().for_each(|&lit| formula.solver.suggest(lit));
        if formula.solver.decide(&[&[!clue], others].concat(), budget)? {
            formula.solver.add([clue]);
            needed.push(at);
        }
        untried.pop();
        budget.progress("clues tried", (all.len() - untried.len()) as u64, Some(all.len() as u64));
    }
    Ok(())
}
