//! A lower bound on a count, from one parent.
//!
//! The parent's cells are kept, except in patches that lie two cells apart for each generation, so that no wanted cell sees two of them.
//! Each patch is small enough for the frontier to count its variations, and their numbers multiply.

use num_traits::ToPrimitive;

use super::frontier::Frontier;
use super::job::CountJob;
use crate::backward::problem::{Problem, Site};
use crate::pattern::Rect;
use crate::{Budget, Result, Shard};

/// A patch's width and height. An empty one, which is the slowest, takes some hundredths of a second.
const PATCH: (i64, i64) = (7, 9);
/// Further back the frontier holds every generation, and this takes as long.
const DEEP_PATCH: (i64, i64) = (3, 4);

/// The most seconds for one patch.
const PATIENCE: f64 = 0.1;

/// At most log2 of the number of parents. It stops on passing `enough`, or when the budget is spent.
pub(super) fn bits(problem: &Problem, parent: &[Site], enough: f64, budget: &Budget) -> f64 {
    // Cells along the edges are kept too, since edges may be joined.
    let reach = problem.generations() as i64;
    let (inner, size) = (problem.free().grown(-reach), if reach == 1 { PATCH } else { DEEP_PATCH });
    let corners = |start: i64, end: i64, side: i64| (start..end).step_by((side + 2 * reach) as usize);
    let patches = corners(inner.y, inner.bottom(), size.1).flat_map(|y| {
        let height = size.1.min(inner.bottom() - y);
        corners(inner.x, inner.right(), size.0).map(move |x| Rect {
            x,
            y,
            width: size.0.min(inner.right() - x),
            height,
        })
    });
    let are_independent = problem.symmetry().is_none() && problem.max_population().or(problem.max_overlap()).is_none();
    let mut total = 0.0;
    for patch in patches {
        let Ok(bits) = variations(problem, parent, patch, budget).map(f64::log2) else { break };
        total = if are_independent { total + bits } else { bits.max(total) };
        if total > enough {
            break;
        }
    }
    total
}

/// At most the number of parents that differ from `parent` only in `patch` and its images, and at least 1.
fn variations(problem: &Problem, parent: &[Site], patch: Rect, budget: &Budget) -> Result<f64> {
    let is_inside = |site| {
        let (x, y) = problem.position(site);
        patch.contains(x, y)
    };
    let mut kept = problem.clone();
    budget.spend((problem.area() * problem.generations()) as u64 / 4);
    for site in problem.sites().filter(|&site| problem.is_free(site) && !problem.orbit(site).any(is_inside)) {
        budget.check()?;
        kept.pin(site, parent.binary_search(&site).is_ok());
    }
    let job = CountJob::new(&kept, false, Shard::WHOLE, None, budget)?;
    let tally = Frontier::new(&job)?.map(|frontier| frontier.count_whole(PATIENCE)).transpose()?.flatten();
    Ok(tally.and_then(|tally| tally[0].to_u64()).map_or(1.0, |count| count as f64))
}
