//! Lists every ancestor, once each, in bounded memory.
//!
//! Each ancestor found is ruled out by a clause, but such clauses are long and slow the solver. So
//! once a part of the search space has many, the part is split on one cell and they are retired;
//! each half starts again with just the ancestors that lie in it.

use std::ops::ControlFlow;

use super::formula::Formula;
use super::solver::{Lit, Solver};
use crate::backward::problem::{Problem, Site};
use crate::{Budget, Result};

const MOST_RULED_OUT: usize = 128;
/// Each part leaves a variable behind, which the solver then carries for ever.
const PARTS_PER_SOLVER: usize = 512;

/// The ancestors that agree with `assumed`, of which `seen` have been listed.
struct Part {
    assumed: Vec<Lit>,
    /// For each, the state of every unknown.
    seen: Vec<Vec<bool>>,
}

/// Calls `visit` with the live cells of each ancestor, until it breaks, which is then returned.
/// If one ancestor is `known`, with its cells in order, it is left out, and the search starts from it.
pub(crate) fn for_each_ancestor<B>(
    problem: &Problem,
    known: Option<&[Site]>,
    budget: &Budget,
    mut visit: impl FnMut(&[Site]) -> ControlFlow<B>,
) -> Result<ControlFlow<B>> {
    let mut formula = Formula::whole(problem, Solver::new(), budget)?;
    let (sites, lits): (Vec<Site>, Vec<Lit>) = formula.unknowns.iter().copied().unzip();
    let seen: Vec<Vec<bool>> =
        Vec::from_iter(known.map(|known| sites.iter().map(|site| known.binary_search(site).is_ok()).collect()));
    let mut parts = vec![Part { assumed: Vec::new(), seen }];
    let mut started = 0;
    while let Some(Part { mut assumed, mut seen }) = parts.pop() {
        started += 1;
        if started % PARTS_PER_SOLVER == 0 {
            formula = Formula::whole(problem, Solver::new(), budget)?;
        }
        let solver = &mut formula.solver;
        let active = solver.variable();
        let rule_out = |solver: &mut Solver, states: &[bool]| {
            let differs = lits.iter().zip(states).map(|(lit, live)| lit.is(!live));
            solver.add_long(differs.chain([!active]));
        };
        seen.iter().for_each(|states| rule_out(solver, states));
        if let Some(states) = seen.last() {
            lits.iter().zip(states).for_each(|(lit, &live)| solver.suggest(lit.is(live)));
        }
        assumed.push(active);
        while seen.len() < MOST_RULED_OUT && solver.decide(&assumed, budget)? {
            let states: Vec<bool> = lits.iter().map(|&lit| solver.holds(lit)).collect();
            let live = sites.iter().zip(&states).filter_map(|(&site, live)| live.then_some(site));
            if let stop @ ControlFlow::Break(_) = visit(&problem.completed(live)) {
                return Ok(stop);
            }
            rule_out(solver, &states);
            seen.push(states);
        }
        assumed.pop();
        solver.add([!active]);
        if seen.len() >= MOST_RULED_OUT {
            let imbalance = |&cell: &usize| seen.iter().filter(|states| states[cell]).count().abs_diff(seen.len() / 2);
            let cell = (0..lits.len()).min_by_key(imbalance).expect("distinct ancestors have cells");
            let (live, dead) = seen.into_iter().partition(|states| states[cell]);
            for (seen, state) in [(live, true), (dead, false)] {
                parts.push(Part { assumed: [&assumed[..], &[lits[cell].is(state)]].concat(), seen });
            }
        }
    }
    Ok(ControlFlow::Continue(()))
}
