//! Ancestors that differ from a known one only inside a small window.
//!
//! Most cells that can change at all can change nearby, and such a formula costs the same on a board of any size.

use crate::backward::problem::{Problem, Site};
use crate::backward::sat::{Answer, Formula, Lit, Solver, Turn};
use crate::pattern::Rect;
use crate::{Budget, Result};

/// The side of the tiles whose cells are tried, and how far around one the ancestor may change.
const TILE: i64 = 10;
const RIM: i64 = 3;
const CONFLICTS: u64 = 300;

/// Tiles that cover the free cells.
pub(super) fn tiles(problem: &Problem) -> Vec<Rect> {
    let free = problem.free();
    let starts = |start: i64, end: i64| (start..end).step_by(TILE as usize);
    let row = |y| starts(free.x, free.right()).map(move |x| Rect { x, y, width: TILE, height: TILE });
    starts(free.y, free.bottom()).flat_map(row).collect()
}

/// The cells that are seen to differ from `base`, an ancestor with `counts` live and overlapping cells, on trying to
/// change each cell of `tile`. The problem must have no symmetry.
pub(super) fn changes(
    problem: &Problem,
    base: &[bool],
    counts: [u64; 2],
    tile: Rect,
    budget: &Budget,
) -> Result<Vec<Site>> {
    // A twisted grid tells only what lies one step beyond its edge.
    let around = tile.grown(RIM).cells().filter(|&(x, y)| problem.free().grown(1).contains(x, y));
    let open: Vec<Site> = around.filter_map(|(x, y)| problem.site(x, y)).collect();
    let mut formula =
        Formula::new(problem, Solver::new(), open.iter().copied().filter(|&site| problem.given(site).is_none()));
    // Each cell neighbours its neighbours, so the cells that the window can affect are also its past.
    for site in problem.past(&open) {
        formula.require(problem, site, Lit::TRUE, &|site| base[site as usize]);
        formula.solver.check(budget)?;
    }
    let (turn, mut changed) = (Turn::new(budget), Vec::new());
    for (site, lit) in formula.unknowns.clone() {
        let (x, y) = problem.position(site);
        if !tile.contains(x, y) || changed.contains(&site) {
            continue;
        }
        if formula.solver.solve(&[lit.is(!base[site as usize])], CONFLICTS, &turn) != Answer::Satisfiable {
            continue;
        }
        let flips: Vec<(Site, bool)> =
            formula.states().into_iter().filter(|&(site, live)| live != base[site as usize]).collect();
        let is_within = |most: Option<u64>, before: u64, counts: &dyn Fn(Site) -> bool| {
            let gain: i64 = flips.iter().filter(|flip| counts(flip.0)).map(|flip| if flip.1 { 1 } else { -1 }).sum();
            most.is_none_or(|most| before.saturating_add_signed(gain) <= most)
        };
        if is_within(problem.max_population(), counts[0], &|_| true)
            && is_within(problem.max_overlap(), counts[1], &|site| problem.overlaps(site))
        {
            changed.extend(flips.into_iter().map(|(site, _)| site));
            changed.sort_unstable();
            changed.dedup();
        }
    }
    Ok(changed)
}
