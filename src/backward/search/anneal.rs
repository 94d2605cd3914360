//! Simulated annealing near a draft's mismatches.

use fastrand::Rng;

use super::draft::Draft;
use crate::backward::problem::Site;
use crate::backward::sat::Turn;
use crate::pattern::Rect;

/// Temperatures, in mismatches.
const HOT: f32 = 0.55;
const COLD: f32 = 0.2;
/// What a live cell costs, in mismatches: just enough to keep debris from building up.
const CELL_COST: f32 = 0.1;
/// Steps between looking for the mismatches again, and between saving what has improved.
const STEPS_PER_AIM: usize = 256;
const AIMS_PER_SAVE: usize = 16;

/// Flips one or two cells of `open` at a time, and keeps in `best` whatever turns out better.
pub(super) fn anneal(best: &mut Draft, open: Rect, steps: usize, random: &mut Rng, turn: &Turn) {
    let problem = best.problem;
    let reach = problem.generations() as i64;
    let sites: Vec<Site> = problem.sites_in(open).into_iter().filter(|&site| problem.is_free(site)).collect();
    let affected: Vec<Site> = best.affected(&sites);
    let mut is_open = rustc_hash::FxHashSet::default();
    is_open.extend(sites.iter().copied());
    let mut walker = best.clone();
    let aims = steps.div_ceil(STEPS_PER_AIM);
    for aim in 0..aims {
        let wrong = affected.iter().filter(|&&site| walker.is_wrong(site));
        let wrong: Vec<_> = wrong.map(|&site| problem.position(site)).collect();
        if wrong.is_empty() || turn.is_over() {
            break;
        }
        if aim % AIMS_PER_SAVE == AIMS_PER_SAVE - 1 {
            best.adopt(&best.differences(&walker, &sites));
        }
        let temperature = HOT + (COLD - HOT) * aim as f32 / aims as f32;
        let spread = reach + 1;
        for step in aim..aim + STEPS_PER_AIM {
            let mut near = |(x, y): (i64, i64), by: i64| {
                let mut step = || random.i64(0..=by) - random.i64(0..=by);
                (x + step(), y + step())
            };
            let centre = wrong[step % wrong.len()];
            let first = near(centre, spread);
            let [one, other] =
                [first, near(first, 1)].map(|(x, y)| problem.site(x, y).filter(|site| is_open.contains(site)));
            let before = walker.cost();
            match (one, other) {
                (Some(one), Some(other)) if one != other => walker.flip(&[one, other]),
                (Some(one), _) => walker.flip(&[one]),
                _ => continue,
            }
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
    best.adopt(&best.differences(&walker, &sites));
}
