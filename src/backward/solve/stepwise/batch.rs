//! Runs many attempts at once. Those that face the same cells share one answer.

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::beam::{Attempt, Improvement};
use super::past::Past;
use super::repair::mismatches_in;
use crate::backward::parallel;
use crate::pattern::Rect;

/// The most attempts between two looks at what they gained.
const MOST_ATTEMPTS: usize = 4096;

/// Takes from the waiting attempts some that lie apart, and so cannot spoil each other's work, in families of equals.
pub(super) fn take(waiting: &mut Vec<Attempt>, past: &Past) -> Vec<Vec<Attempt>> {
    let (mut taken, mut kinds, mut families) = (FxHashSet::default(), FxHashMap::default(), Vec::<Vec<Attempt>>::new());
    let mut put_off = Vec::new();
    for attempt in waiting.drain(waiting.len().saturating_sub(MOST_ATTEMPTS)..) {
        let reach = past.space().mask(attempt.area.grown(1));
        if reach.leaves().any(|(leaf, _)| taken.contains(&leaf)) {
            put_off.push(attempt);
        } else if !mismatches_in(past, attempt.core).is_empty() {
            taken.extend(reach.leaves().map(|(leaf, _)| leaf));
            let new = families.len();
            let family = situation(attempt, past).map_or(new, |kind| *kinds.entry(kind).or_insert(new));
            families.resize(new.max(family + 1), Vec::new());
            families[family].push(attempt);
        }
    }
    waiting.splice(..0, put_off);
    families
}

/// What a first attempt depends on, counted from its corner, unless it is near an edge.
fn situation(attempt: Attempt, past: &Past) -> Option<(Attempt, [Vec<u64>; 2])> {
    let (rect, Rect { x, y, .. }) = (attempt.area.grown(2), attempt.core);
    (attempt.is_first && past.is_plain(rect)).then(|| {
        let moved = |rect: Rect| Rect { x: rect.x - x, y: rect.y - y, ..rect };
        let corners = Rect::sized((rect.width + 7) / 8, (rect.height + 7) / 8).cells();
        let views =
            |later| corners.clone().map(|(x, y)| past.layer(later).view((rect.x + 8 * x, rect.y + 8 * y))).collect();
        (Attempt { core: moved(attempt.core), area: moved(attempt.area), ..attempt }, [0, 1].map(views))
    })
}

/// Gives `work` the first of each family, and returns the improvements of all.
pub(super) fn run(
    families: &[Vec<Attempt>],
    random: &mut Rng,
    work: impl Fn(Attempt, &mut Rng) -> Option<Improvement> + Sync,
) -> Vec<Improvement> {
    let seeded = families.iter().map(|family| (family[0], random.fork()));
    let improvements = parallel::map(seeded, |(first, mut random)| work(first, &mut random));
    let shared = families.iter().zip(&improvements).flat_map(|(family, improvement)| {
        let shift = |Attempt { core, .. }: &Attempt| (core.x - family[0].core.x, core.y - family[0].core.y);
        family.iter().filter_map(move |attempt| Some(improvement.as_ref()?.shifted(shift(attempt))))
    });
    shared.collect()
}
