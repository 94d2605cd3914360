//! Redoes the last few generations in one place, keeping a beam of the most natural parents.
//!
//! A beam that gets through may carry on alone, further back than the rest of the pattern has come.

use std::collections::VecDeque;
use std::sync::Arc;

use fastrand::Rng;
use rayon::prelude::*;

use super::future::Future;
use super::past::Past;
use super::repair::{lessen, mend, mistakes, settle};
use super::sheet::{At, Sheet};
use crate::backward::sat::Turn;
use crate::pattern::Rect;

/// One draft in this many is kept, and so has about as many children.
const FAMILY: usize = 3;
/// What a leaf of one layer takes, for each draft.
const LEAF_BYTES: u64 = 64;

/// A piece of work on one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Attempt {
    /// The cells that are thrown away and found afresh, and the wider area that may change to fit them.
    pub(super) core: Rect,
    pub(super) fence: Rect,
    /// How many layers are redone, the draft included, and how many more may follow.
    pub(super) height: usize,
    pub(super) beyond: usize,
    /// How many drafts are made of each layer, and how hard each is tried.
    pub(super) width: usize,
    pub(super) level: u32,
    /// Whether the draft is already as good as it can be without a search.
    pub(super) is_first: bool,
}

/// What an attempt gained.
pub(super) struct Gain {
    /// The flips for each layer, from the draft on.
    pub(super) changes: Vec<Sheet>,
    pub(super) plan: Plan,
}

/// What a beam found beyond the rest of the pattern.
pub(super) struct Plan {
    fence: Rect,
    /// The draft inside the fence, and then its ancestors.
    layers: VecDeque<Sheet>,
}

impl Plan {
    /// Writes the next generation back into `draft`, unless the plan is at its end or the past has left it.
    pub(super) fn follow(&mut self, past: &Past, draft: &mut Sheet) -> bool {
        let (Some(now), Some(earlier)) = (self.layers.pop_front(), self.layers.front()) else { return false };
        let (leaves, inside) = (past.space.affected(now.leaves().chain(earlier.leaves())), past.space.mask(self.fence));
        let is_followed = leaves.iter().all(|&leaf| now.leaf(leaf) == past.draft().leaf(leaf) & inside.leaf(leaf));
        for leaf in leaves.into_iter().filter(|_| is_followed) {
            let planned = earlier.leaf(leaf) & past.space.allowed(leaf, past.depth() + 1);
            draft.change(leaf, |bits| bits & !inside.leaf(leaf) | planned);
        }
        is_followed
    }

    /// For each generation ahead, the cells that change other than by blinking.
    pub(super) fn activity(&self) -> impl Iterator<Item = Sheet> {
        self.layers.iter().zip(self.layers.iter().skip(2)).map(|(now, earlier)| now.differences(earlier))
    }
}

impl Gain {
    pub(super) fn shifted(&self, by: At) -> Gain {
        let changes = self.changes.iter().map(|flips| flips.shifted(by)).collect();
        let Plan { fence, layers } = &self.plan;
        let fence = Rect { x: fence.x + by.0, y: fence.y + by.1, ..*fence };
        Gain { changes, plan: Plan { fence, layers: layers.iter().map(|layer| layer.shifted(by)).collect() } }
    }
}

impl Attempt {
    /// If it `is_lenient`, mistakes may be traded for fewer elsewhere.
    pub(super) fn run(
        mut self,
        whole: &Past,
        future: &Future,
        is_lenient: bool,
        random: &mut Rng,
        turn: &Turn,
    ) -> Option<Gain> {
        let old = whole.crop(self.fence, self.height);
        let bytes = (old.draft().size() + 4) as u64 * (self.height + self.beyond) as u64 * LEAF_BYTES;
        self.width = self.width.min((turn.budget().memory() / bytes).max(1) as usize);
        let ignored = old.wrong.without(&mistakes(&old, self.core));
        let mut beam = vec![old.clone()];
        if !self.is_first {
            (0..self.height).for_each(|_| drop(beam[0].pop()));
        }
        for later in (0..self.height).rev() {
            if turn.is_over() {
                return None;
            }
            if !self.is_first {
                beam.par_iter_mut().for_each(|past| start_again(past, old.layer(later), self.core, future, turn));
            }
            let nothing = Sheet::default();
            beam = self.offspring(beam, if later == 0 { &ignored } else { &nothing }, random, turn);
            beam.retain(|past| later == 0 || past.wrong.is_empty());
            beam.first()?;
        }
        if self.height == 1 && (is_lenient || !self.is_first) {
            beam[0].mix(old.draft());
            mend(&mut beam[0], &ignored, self.level, turn);
        }
        if is_lenient {
            lessen(&mut beam[0], self.core, self.level, turn);
        }
        let mut best = beam[0].clone();
        if best.wrong.population() >= old.wrong.population() && best.cost() >= old.cost() {
            return None;
        }
        for _ in (0..self.beyond).take_while(|_| !turn.is_over()) {
            beam.retain(|past| past.wrong.is_empty());
            // Whatever lies outside the fence is taken to be ash, which is still or blinks.
            beam.par_iter_mut().for_each(|past| start_again(past, &past.wanted().clone(), self.fence, future, turn));
            beam = self.offspring(beam, &Sheet::default(), random, turn);
            let Some(deeper) = beam.first().filter(|past| past.wrong.is_empty()) else { break };
            best = deeper.clone();
        }
        let (ahead, inside) = (best.depth() - old.depth(), whole.space.mask(self.fence));
        let layers = (0..=ahead).rev().filter(|_| ahead > 0).map(|later| best.layer(later).within(&inside)).collect();
        Some(Gain {
            changes: (0..self.height).map(|later| best.layer(ahead + later).differences(old.layer(later))).collect(),
            plan: Plan { fence: self.fence, layers },
        })
    }

    /// Settles each of the beam's drafts several times over, and keeps the best results, in order.
    fn offspring<'a>(&self, beam: Vec<Past<'a>>, ignored: &Sheet, random: &mut Rng, turn: &Turn) -> Vec<Past<'a>> {
        let mut children: Vec<Past> = Vec::new();
        let families: Vec<_> = beam
            .iter()
            .enumerate()
            .map(|(rank, parent)| {
                let size = if parent.wrong.is_empty() { 1 } else { (self.width + beam.len() - 1 - rank) / beam.len() };
                (0..size).map(|_| (parent.clone(), random.fork())).collect::<Vec<_>>()
            })
            .collect();
        children.par_extend(families.into_par_iter().flat_map_iter(|family| {
            let settled = |(mut past, mut random): (Past<'a>, Rng)| {
                settle(&mut past, ignored, self.level, &mut random, turn);
                past
            };
            let mut family: Vec<Past> = family.into_par_iter().map(settled).collect();
            // The best parts of all, which matters most on a wide pattern.
            if let [first, others @ ..] = &family[..]
                && !others.is_empty()
            {
                let mut blend = first.clone();
                others.iter().for_each(|other| blend.mix(other.draft()));
                family.push(blend);
            }
            family
        }));
        if children.len() > 1 {
            children.sort_by_cached_key(Past::cost);
            children.dedup_by(|one, other| one.draft() == other.draft());
        }
        children.truncate(self.width.div_ceil(FAMILY));
        children
    }
}

/// Starts on the next generation back, with a draft that is new in `core`, and as in `old` elsewhere.
fn start_again(past: &mut Past, old: &Sheet, core: Rect, future: &Future, turn: &Turn) {
    let (mut draft, depth) = (old.clone(), past.depth() + 1);
    for (leaf, inside) in past.space.mask(core).leaves() {
        let (inside, allowed) = (inside & past.open(leaf, depth), past.space.allowed(leaf, depth));
        draft.change(leaf, |bits| (bits & !inside | future.sketch_leaf(past, leaf) & inside) & allowed);
    }
    past.push(Arc::new(draft));
    future.guess(past, turn);
}
