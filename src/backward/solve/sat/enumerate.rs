//! Lists every ancestor, once each, in bounded memory.
//!
//! Each ancestor found is ruled out by a clause, but such clauses are long and slow the solver. So
//! once a part of the search space has many, the part is split on one cell and they are retired;
//! each half starts again with just the ancestors that lie in it.

use super::formula::Formula;
use super::solver::{Lit, Solver};
use crate::backward::problem::{Problem, Site};
use crate::{Budget, Result};

const MOST_RULED_OUT: usize = 128;
/// A solver keeps retired clauses and their variables for long, so it is replaced when they take this much.
const MOST_RETIRED_BYTES: u64 = 16 << 20;

/// The ancestors that agree with the first `depth` assumptions made so far and with `assumed`.
struct Part {
    depth: usize,
    assumed: Option<Lit>,
    /// The live cells, in order, of those that have been listed.
    seen: Vec<Vec<Site>>,
}

/// Is given the live cells of an ancestor, in order, and says whether the list should go on.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(&[Site]) -> Result<bool>;

/// Visits each ancestor, and returns whether it came to the end.
/// If one ancestor is `known`, with its cells in order, it is left out, and the search starts from it.
pub(crate) fn for_each_ancestor(
    problem: &Problem,
    known: Option<&[Site]>,
    budget: &Budget,
    visit: Visit,
) -> Result<bool> {
    let mut formula = Formula::whole(problem.question(), Solver::new(), budget)?;
    let cells: Vec<(Site, Lit)> = problem.sites().map(|site| (site, formula.start(problem.position(site)))).collect();
    let unknowns: Vec<(Site, Lit)> = cells.iter().copied().filter(|&(site, _)| problem.is_unknown(site)).collect();
    let states =
        |live: &[Site]| Vec::from_iter(unknowns.iter().map(|(site, lit)| lit.is(live.binary_search(site).is_ok())));
    let fresh = formula.solver.bytes();
    let most_bytes = fresh + MOST_RETIRED_BYTES.min(budget.memory().saturating_sub(fresh) / 4);
    let (mut assumptions, mut waiting_bytes) = (Vec::new(), 0);
    let mut parts = vec![Part { depth: 0, assumed: None, seen: Vec::from_iter(known.map(<[Site]>::to_vec)) }];
    let bytes =
        |seen: &[Vec<Site>]| seen.iter().map(|live| (size_of_val(live) + size_of_val(&live[..])) as u64).sum::<u64>();
    while let Some(Part { depth, assumed, mut seen }) = parts.pop() {
        if formula.solver.bytes() > most_bytes {
            drop(formula);
            formula = Formula::whole(problem.question(), Solver::new(), budget)?;
        }
        budget.afford(formula.solver.bytes() + waiting_bytes, "the list")?;
        waiting_bytes = waiting_bytes.saturating_sub(bytes(&seen));
        let solver = &mut formula.solver;
        let active = solver.variable();
        let rule_out = |solver: &mut Solver, live: &[Site]| {
            solver.add_long(states(live).into_iter().chain([active]).map(|lit| !lit))
        };
        seen.iter().for_each(|live| rule_out(solver, live));
        seen.last().into_iter().flat_map(|live| states(live)).for_each(|lit| solver.suggest(lit));
        assumptions.truncate(depth);
        assumptions.extend(assumed.into_iter().chain([active]));
        while seen.len() < MOST_RULED_OUT && solver.decide(&assumptions, budget)? {
            let live: Vec<Site> = cells.iter().filter(|&&(_, lit)| solver.holds(lit)).map(|&(site, _)| site).collect();
            if !visit(&live)? {
                return Ok(false);
            }
            rule_out(solver, &live);
            seen.push(live.as_slice().to_vec());
        }
        solver.add([!active]);
        if seen.len() >= MOST_RULED_OUT {
            waiting_bytes += bytes(&seen);
            let mut votes = vec![0usize; problem.area()];
            seen.iter().flatten().for_each(|&site| votes[site as usize] += 1);
            let imbalance = |&&(site, _): &&(Site, Lit)| (2 * votes[site as usize]).abs_diff(seen.len());
            let (site, lit) = *unknowns.iter().min_by_key(imbalance).expect("distinct ancestors have cells");
            let (live, dead) = seen.into_iter().partition(|live| live.binary_search(&site).is_ok());
            let depth = assumptions.len() - 1;
            parts.extend([(lit, live), (!lit, dead)].map(|(lit, seen)| Part { depth, assumed: Some(lit), seen }));
        }
    }
    Ok(true)
}
