//! Simulated annealing near a draft's mismatches.

use fastrand::Rng;

use crate::Budget;
use crate::backward::problem::{Site, in_order};
use crate::backward::solve::draft::Draft;

/// Temperatures, in mismatches.
const HOT: f32 = 0.55;
const COLD: f32 = 0.2;
/// What a live cell costs, in mismatches: just enough to keep debris from building up.
const CELL_COST: f32 = 0.1;
/// The steps at one temperature, after which the mismatches are looked for again, and the stages between saves.
const STEPS_PER_STAGE: usize = 256;
const STAGES_PER_SAVE: usize = 16;

/// Flips one or two orbits at a time, and keeps in `best` whatever turns out better.
pub(super) fn anneal(best: &mut Draft, steps: usize, random: &mut Rng, budget: &Budget) {
    let problem = best.problem;
    let reach = problem.generations() as i64;
    let sites: Vec<Site> = problem.sites().filter(|&site| problem.is_unknown(site)).collect();
    let (mut walker, mut flips) = (best.clone(), Vec::new());
    let stages = steps.div_ceil(STEPS_PER_STAGE);
    for stage in 0..stages {
        let wrong: Vec<_> = walker.wrong_sites().into_iter().map(|site| problem.position(site)).collect();
        if wrong.is_empty() || budget.is_spent() {
            break;
        }
        if stage % STAGES_PER_SAVE == STAGES_PER_SAVE - 1 {
            best.adopt_cells(sites.iter().copied(), |site| walker.is_live(0, site));
        }
        let temperature = HOT + (COLD - HOT) * stage as f32 / stages as f32;
        let spread = reach + 1;
        budget.spend((STEPS_PER_STAGE as i64 * (2 + reach * reach) / 16) as u64);
        for step in stage..stage + STEPS_PER_STAGE {
            let mut near = |(x, y): (i64, i64), by: i64| {
                let mut step = || random.i64(0..=by) - random.i64(0..=by);
                (x + step(), y + step())
            };
            let centre = wrong[step % wrong.len()];
            let first = near(centre, spread);
            let [one, other] =
                [first, near(first, 1)].map(|(x, y)| problem.site(x, y).filter(|&site| problem.is_unknown(site)));
            let before = walker.cost();
            let Some(one) = one else { continue };
            flips.clear();
            flips.extend([Some(one), other.filter(|&other| other != one)].into_iter().flatten());
            if problem.symmetry().is_some() {
                flips = in_order(flips.iter().flat_map(|&site| problem.orbit(site)));
            }
            walker.flip(&flips);
            let after = walker.cost();
            let harm = (after.mismatches - before.mismatches) as f32
                + CELL_COST * (after.population - before.population) as f32;
            if harm > 0.0 && random.f32() > (-harm / temperature).exp() {
                walker.undo();
            } else if walker.is_exact() {
                break;
            }
        }
    }
    best.adopt_cells(sites.iter().copied(), |site| walker.is_live(0, site));
}
