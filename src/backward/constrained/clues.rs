//! Puzzles: a grid of given cells under which one ancestor is the only one, and from which no clue can go.
//!
//! It starts with every cell as a clue. While the solution is unique, any ancestor that dropping a clue would let in
//! differs from it in that very cell, so one call of the solver decides each clue. A clue that is needed stays needed.

use fastrand::Rng;

use super::find::Chosen;
use super::map::region_of;
use crate::backward::problem::{Constraints, Scope, Site, Target};
use crate::backward::sat::{Answer, Formula, Lit, Solver, Turn};
use crate::pattern::Cells;
use crate::{Budget, Error, Pattern, Result};

/// The share of live cells in the random board from which a solution is sought: about that of a young soup.
const DENSITY: f64 = 0.3;
const CONFLICTS: u64 = 5000;

pub(crate) struct Puzzle {
    /// The live cells, in order.
    pub solution: Vec<Site>,
    /// The region, with `?` where there is no clue.
    pub clues: Pattern,
    /// Why some clues were not tried, if so. The solution is unique all the same.
    pub stop: Option<Error>,
}

/// A puzzle that is solved by an ancestor that the seed picks, or by the chosen one if that was thinned to the fewest.
///
/// The clues take the place of any given grid, and the other constraints hold beside them.
pub(crate) fn puzzle(
    target: &Target,
    scope: Scope,
    constraints: &Constraints,
    chosen: &Chosen,
    seed: u64,
    budget: &Budget,
) -> Result<Puzzle> {
    let problem = &chosen.problem;
    let bare = Constraints { given: None, ..constraints.clone() }.pose(target, scope, budget)?;
    let mut random = Rng::with_seed(seed);
    let mut untried: Vec<Site> = bare.sites().filter(|&site| bare.is_unknown(site)).collect();
    random.shuffle(&mut untried);
    // The last are tried first, so cells that were given tend to stay.
    untried.sort_by_key(|&site| problem.given(site).is_none());
    let (mut solution, mut needed) = (chosen.live.clone(), Vec::new());
    let worked = Formula::whole(&bare, Solver::new(), budget).and_then(|mut formula| {
        if chosen.optimal.is_none() {
            let given = untried.iter().filter_map(|&site| Some(formula.start(site).is(problem.given(site)?)));
            let given: Vec<Lit> = given.collect();
            let soup: Vec<Site> = bare.sites().filter(|&site| bare.is_free(site) && random.f64() < DENSITY).collect();
            formula.start_from(&bare, &soup);
            if formula.solver.solve(&given, CONFLICTS, &Turn::new(budget)) == Answer::Satisfiable {
                solution = formula.ancestor(&bare);
            }
        }
        drop_clues(&mut formula, &bare.states(&solution), &mut untried, &mut needed, budget)
    });
    let known = format!("the puzzle has one solution, but {} of its clues may not be needed", untried.len());

    let clues: Cells = needed.into_iter().chain(untried).map(|site| bare.position(site)).collect();
    let live: Cells = solution.iter().map(|&site| bare.position(site)).collect();
    let blanks = bare.free().cells().collect::<Cells>().difference(&clues);
    let clues = region_of(target, &bare, live.intersection(&clues), blanks);
    Ok(Puzzle { solution, clues, stop: worked.err().map(|error| error.knowing(known)) })
}

/// Drops each untried clue, from the last, or moves it to those that are needed.
fn drop_clues(
    formula: &mut Formula,
    solution: &[bool],
    untried: &mut Vec<Site>,
    needed: &mut Vec<Site>,
    budget: &Budget,
) -> Result<()> {
    let mut clues: Vec<Lit> = untried.iter().map(|&site| formula.start(site).is(solution[site as usize])).collect();
    let total = clues.len() as u64;
    while let (Some(clue), Some(&site)) = (clues.pop(), untried.last()) {
        // Another solution is most likely near this one.
        formula.unknowns.iter().for_each(|&(site, lit)| formula.solver.suggest(lit.is(solution[site as usize])));
        if formula.solver.decide(&[&[!clue], &clues[..]].concat(), budget)? {
            formula.solver.add([clue]);
            needed.push(site);
        }
        untried.pop();
        budget.progress("clues tried", total - clues.len() as u64, Some(total));
    }
    Ok(())
}
