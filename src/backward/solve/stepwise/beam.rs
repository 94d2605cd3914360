//! Redoes the last few generations in one place, keeping a beam of the most natural parents.
//!
//! A beam that gets through may look ahead, further back than the rest of the pattern has come.

use std::collections::VecDeque;
use std::sync::Arc;

use fastrand::Rng;

use super::past::Past;
use super::periods::Periods;
use super::repair::{mend, mismatches_in, reduce, settle};
use crate::Budget;
use crate::backward::parallel;
use crate::backward::problem::cell_set::{CellSet, Position};
use crate::pattern::Rect;

/// One draft in this many is kept, and so has about as many children.
const FAMILY: usize = 3;
/// What a leaf of one layer takes, for each draft.
const LEAF_BYTES: u64 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mismatches {
    /// No attempt may make a new one.
    Forbidden,
    /// They may be traded for fewer elsewhere.
    Tolerated,
}

/// A piece of work on one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Attempt {
    /// The cells that are thrown away and found afresh, and the wider area that may change to fit them.
    pub(super) core: Rect,
    pub(super) area: Rect,
    /// How many layers are redone, the draft included, and how many more may follow.
    pub(super) height: usize,
    pub(super) lookahead: usize,
    /// How many drafts are made of each layer, and how hard each is tried.
    pub(super) width: usize,
    pub(super) level: u32,
    /// Whether the draft is already as good as it can be without a search.
    pub(super) is_first: bool,
}

/// What an attempt gained.
pub(super) struct Improvement {
    /// The flips for each layer, from the draft on.
    pub(super) changes: Vec<CellSet>,
    pub(super) lookahead: Lookahead,
}

/// What a beam found beyond the rest of the pattern.
pub(super) struct Lookahead {
    area: Rect,
    /// The draft inside the area, and then its ancestors.
    layers: VecDeque<CellSet>,
}

impl Lookahead {
    /// Writes the next generation back into `draft`, unless the lookahead is at its end or the past has left it.
    pub(super) fn follow(&mut self, past: &Past, draft: &mut CellSet) -> bool {
        let (Some(now), Some(earlier)) = (self.layers.pop_front(), self.layers.front()) else { return false };
        let (leaves, inside) =
            (past.space().affected(now.leaves().chain(earlier.leaves())), past.space().mask(self.area));
        let is_followed = leaves.iter().all(|&leaf| now.leaf(leaf) == past.draft().leaf(leaf) & inside.leaf(leaf));
        for leaf in leaves.into_iter().filter(|_| is_followed) {
            let planned = earlier.leaf(leaf) & past.allowed(leaf, past.depth() + 1);
            draft.change(leaf, |bits| bits & !inside.leaf(leaf) | planned);
        }
        is_followed
    }

    /// For each generation ahead, the cells that change other than by blinking.
    pub(super) fn activity(&self) -> impl Iterator<Item = CellSet> {
        self.layers.iter().zip(self.layers.iter().skip(2)).map(|(now, earlier)| now.differences(earlier))
    }
}

impl Improvement {
    pub(super) fn shifted(&self, by: Position) -> Improvement {
        let changes = self.changes.iter().map(|flips| flips.shifted(by)).collect();
        let Lookahead { area, layers } = &self.lookahead;
        let area = Rect { x: area.x + by.0, y: area.y + by.1, ..*area };
        Improvement {
            changes,
            lookahead: Lookahead { area, layers: layers.iter().map(|layer| layer.shifted(by)).collect() },
        }
    }
}

impl Attempt {
    pub(super) fn run(
        mut self,
        whole: &Past,
        periods: &Periods,
        mismatches: Mismatches,
        random: &mut Rng,
        budget: &Budget,
    ) -> Option<Improvement> {
        let old = whole.crop(self.area, self.height);
        let bytes = (old.draft().size() + 4) as u64 * (self.height + self.lookahead) as u64 * LEAF_BYTES;
        self.width = self.width.min((budget.memory() / bytes).max(1) as usize);
        let ignored = old.wrong.without(&mismatches_in(&old, self.core));
        let mut beam = vec![old.clone()];
        if !self.is_first {
            (0..self.height).for_each(|_| drop(beam[0].pop()));
        }
        for later in (0..self.height).rev() {
            if budget.is_spent() {
                return None;
            }
            if !self.is_first {
                parallel::map(&mut beam, |past| start_again(past, old.layer(later), self.core, periods, budget));
            }
            let nothing = CellSet::default();
            beam = self.expand(beam, if later == 0 { &ignored } else { &nothing }, random, budget);
            beam.retain(|past| later == 0 || past.wrong.is_empty());
            beam.first()?;
        }
        if self.height == 1 && (mismatches == Mismatches::Tolerated || !self.is_first) {
            beam[0].mix(old.draft());
            mend(&mut beam[0], &ignored, self.level, budget);
        }
        if mismatches == Mismatches::Tolerated {
            reduce(&mut beam[0], self.core, self.level, budget);
        }
        let mut best = beam[0].clone();
        if best.wrong.population() >= old.wrong.population() && best.cost() >= old.cost() {
            return None;
        }
        for _ in (0..self.lookahead).take_while(|_| !budget.is_spent()) {
            beam.retain(|past| past.wrong.is_empty());
            // Whatever lies outside the area is taken to be ash, which is still or blinks.
            parallel::map(&mut beam, |past| start_again(past, &past.wanted().clone(), self.area, periods, budget));
            beam = self.expand(beam, &CellSet::default(), random, budget);
            let Some(deeper) = beam.first().filter(|past| past.wrong.is_empty()) else { break };
            best = deeper.clone();
        }
        let (extra, inside) = (best.depth() - old.depth(), whole.space().mask(self.area));
        let layers = (0..=extra).rev().filter(|_| extra > 0).map(|later| best.layer(later).within(&inside)).collect();
        Some(Improvement {
            changes: (0..self.height).map(|later| best.layer(extra + later).differences(old.layer(later))).collect(),
            lookahead: Lookahead { area: self.area, layers },
        })
    }

    /// Settles each of the beam's drafts several times over, and keeps the best results, in order.
    fn expand<'a>(&self, beam: Vec<Past<'a>>, ignored: &CellSet, random: &mut Rng, budget: &Budget) -> Vec<Past<'a>> {
        let size = |rank: usize| {
            if beam[rank].wrong.is_empty() { 1 } else { (self.width + beam.len() - 1 - rank) / beam.len() }
        };
        let drafts = (0..beam.len()).flat_map(|rank| std::iter::repeat_n(&beam[rank], size(rank)));
        let settled = parallel::map(drafts.map(|parent| (parent.clone(), random.fork())), |(mut past, mut random)| {
            settle(&mut past, ignored, self.level, &mut random, budget);
            past
        });
        let (mut settled, mut children) = (settled.into_iter(), Vec::new());
        for rank in 0..beam.len() {
            let start = children.len();
            children.extend(settled.by_ref().take(size(rank)));
            // The best parts of all, which matters most on a wide pattern.
            if let [first, others @ ..] = &children[start..]
                && !others.is_empty()
            {
                let mut blend: Past = first.clone();
                others.iter().for_each(|other| blend.mix(other.draft()));
                children.push(blend);
            }
        }
        if children.len() > 1 {
            children.sort_by_cached_key(Past::cost);
            children.dedup_by(|one, other| one.draft() == other.draft());
        }
        children.truncate(self.width.div_ceil(FAMILY));
        children
    }
}

/// Starts on the next generation back, with a draft that is new in `core`, and as in `old` elsewhere.
fn start_again(past: &mut Past, old: &CellSet, core: Rect, periods: &Periods, budget: &Budget) {
    let (mut draft, depth) = (old.clone(), past.depth() + 1);
    for (leaf, inside) in past.space().mask(core).leaves() {
        let (inside, allowed) = (inside & past.open(leaf, depth), past.allowed(leaf, depth));
        draft.change(leaf, |bits| (bits & !inside | periods.first_leaf(past, leaf) & inside) & allowed);
    }
    past.push(Arc::new(draft));
    periods.guess(past, budget);
}
