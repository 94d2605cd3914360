//! A target's past as far as it is known, and a draft of the generation before that.
//!
//! Each layer steps exactly to the one before it in the list, except the draft, whose mistakes are kept up to date.
//! A past can be cropped to a small area and its last few layers. The crop is worked on alone, perhaps on another
//! thread, and its changes are checked again as they are put back.

use std::sync::Arc;

use super::sheet::{At, Sheet, leaf_of};
use super::space::Space;
use crate::pattern::Rect;

/// A change that has grown to this many leaves is not going to die out.
const WIDEST_RIPPLE: usize = 16;

/// The cells of a crop that may change, and those that they can affect.
struct Fence {
    open: Sheet,
    watched: Sheet,
}

#[derive(Clone)]
pub(super) struct Past<'a> {
    pub(super) space: &'a Space,
    /// The depth of the first layer, which never changes.
    first: usize,
    layers: Vec<Arc<Sheet>>,
    /// The cells that the draft gets wrong.
    pub(super) wrong: Sheet,
    fence: Option<Arc<Fence>>,
}

impl<'a> Past<'a> {
    pub(super) fn new(space: &'a Space, target: Arc<Sheet>) -> Self {
        Self { space, first: 0, layers: vec![target], wrong: Sheet::default(), fence: None }
    }

    /// How far back the draft is.
    pub(super) fn depth(&self) -> usize {
        self.first + self.layers.len() - 1
    }

    /// How many generations are still to come after the draft.
    pub(super) fn remaining(&self) -> usize {
        self.space.generations - self.depth()
    }

    /// How many layers can still be changed.
    pub(super) fn height(&self) -> usize {
        self.layers.len() - 1
    }

    pub(super) fn draft(&self) -> &Arc<Sheet> {
        self.layer(0)
    }

    /// What the draft must step to.
    pub(super) fn wanted(&self) -> &Arc<Sheet> {
        self.layer(1)
    }

    /// The layer so many generations after the draft.
    pub(super) fn layer(&self, later: usize) -> &Arc<Sheet> {
        &self.layers[self.height() - later]
    }

    /// What a draft is judged by: first its mistakes, then how odd it looks.
    pub(super) fn cost(&self) -> (u64, i64) {
        (self.wrong.population(), self.space.likeness().cost(self.draft()))
    }

    /// The cells of a leaf that may be changed at a depth.
    pub(super) fn open(&self, leaf: At, depth: usize) -> u64 {
        self.space.allowed(leaf, depth) & self.fence.as_ref().map_or(!0, |fence| fence.open.leaf(leaf))
    }

    pub(super) fn is_open(&self, cell: At) -> bool {
        let (leaf, bit) = leaf_of(cell);
        self.open(leaf, self.depth()) & bit != 0
    }

    /// The cells of a leaf that must come out right at a depth.
    fn cared(&self, leaf: At, depth: usize) -> u64 {
        self.space.cared(leaf, depth) & self.fence.as_ref().map_or(!0, |fence| fence.watched.leaf(leaf))
    }

    /// What the draft must make of a cell, if that matters.
    pub(super) fn want(&self, cell: At) -> Option<bool> {
        let (leaf, bit) = leaf_of(cell);
        (self.cared(leaf, self.depth() - 1) & bit != 0).then(|| self.wanted().contains(cell))
    }

    /// The cells of a leaf that the layer at `index` gets wrong.
    fn misses(&self, index: usize, leaf: At) -> u64 {
        let child = self.space.child(leaf, |near| self.layers[index].leaf(near));
        (child ^ self.layers[index - 1].leaf(leaf)) & self.cared(leaf, self.first + index - 1)
    }

    /// Starts on the generation before the draft, whose mistakes are then forgotten.
    pub(super) fn push(&mut self, draft: Arc<Sheet>) {
        let mut leaves = self.space.affected(draft.leaves());
        leaves.extend(self.draft().leaves().map(|(leaf, _)| leaf));
        self.layers.push(draft);
        self.wrong = Sheet::of_leaves(leaves.into_iter().map(|leaf| (leaf, self.misses(self.height(), leaf))));
    }

    /// Drops the draft. The layer that it had to give takes its place.
    pub(super) fn pop(&mut self) -> Arc<Sheet> {
        self.wrong = Sheet::default();
        self.layers.pop().expect("there is a draft")
    }

    /// Forgets the latest layers, to keep so many that can be changed.
    pub(super) fn shorten(&mut self, height: usize) {
        let excess = self.height().saturating_sub(height);
        self.layers.drain(..excess);
        self.first += excess;
    }

    pub(super) fn flip(&mut self, flips: &Sheet) {
        let top = self.height();
        Arc::make_mut(&mut self.layers[top]).flip(flips);
        for leaf in self.space.affected(flips.leaves()) {
            self.wrong.set(leaf, self.misses(top, leaf));
        }
    }

    /// Makes those of the flips that do good. They fall into groups whose effects never meet, so each is judged alone.
    /// Returns the groups that were turned down though they mend something.
    pub(super) fn adopt(&mut self, flips: &Sheet) -> Vec<Sheet> {
        let leaves = self.space.affected(flips.leaves());
        let before = self.wrong.excerpt(leaves.iter().copied());
        self.flip(flips);
        let mut changed = self.wrong.excerpt(leaves);
        changed.flip(&before);
        let (mut undone, mut mixed) = (Sheet::default(), Vec::new());
        for group in self.space.groups(flips) {
            let (mut harm, mut growth) = ([0; 2], 0);
            for &cell in &group {
                self.space
                    .take_near(&mut changed, cell, 1, &mut |near| harm[usize::from(self.wrong.contains(near))] += 1);
                growth += if self.draft().contains(cell) { 1 } else { -1 };
            }
            if (harm[1] - harm[0], growth) >= (0, 0) {
                let group = Sheet::from_iter(group);
                undone.flip(&group);
                mixed.extend((harm[0] > 0).then_some(group));
            }
        }
        self.flip(&undone);
        mixed
    }

    /// Takes from another draft of the same layer each group of differences that lowers the cost.
    pub(super) fn mix(&mut self, other: &Sheet) {
        for group in self.space.groups(&self.draft().differences(other)) {
            let flips = Sheet::from_iter(group);
            let cost = |past: &Self| (past.wrong.population(), past.space.likeness().cost_near(past.draft(), &flips));
            let before = cost(self);
            self.flip(&flips);
            if cost(self) >= before {
                self.flip(&flips);
            }
        }
    }

    /// Lets stand each group of mistakes that dies out in time.
    pub(super) fn excuse_all(&mut self) {
        if self.height() > 1 {
            self.space.groups(&self.wrong).into_iter().for_each(|group| _ = self.excuse(group.into_iter().collect()));
        }
    }

    /// Makes a change to the layer so many generations after the draft, if its effects die out within `most`
    /// generations and before the first layer. The later layers are changed to match.
    pub(super) fn ripple(&mut self, later: usize, mut change: Sheet, most: usize) -> bool {
        let (start, mut changes) = (self.height() - later, Vec::new());
        for index in (1..=start).rev().take(most) {
            let is_closed = |(leaf, bits): (At, u64)| bits & !self.open(leaf, self.first + index) != 0;
            if change.size() > WIDEST_RIPPLE || change.leaves().any(is_closed) {
                break;
            }
            let next = Sheet::of_leaves(self.space.affected(change.leaves()).into_iter().map(|leaf| {
                let child = self.space.child(leaf, |near| self.layers[index].leaf(near) ^ change.leaf(near));
                (leaf, (child ^ self.layers[index - 1].leaf(leaf)) & self.cared(leaf, self.first + index - 1))
            }));
            changes.push(std::mem::replace(&mut change, next));
            if change.is_empty() {
                let layers = self.layers[..=start].iter_mut().rev();
                layers.zip(&changes).for_each(|(layer, change)| Arc::make_mut(layer).flip(change));
                return true;
            }
        }
        false
    }

    /// Lets some of the draft's mistakes stand, if they die out in time: a stray spark does no harm.
    pub(super) fn excuse(&mut self, mistakes: Sheet) -> bool {
        let is_harmless = mistakes.is_empty() || self.ripple(1, mistakes.clone(), usize::MAX);
        if is_harmless {
            self.wrong.flip(&mistakes);
        }
        is_harmless
    }

    /// The part in which only the cells of `rect` may change, and only in the last `height` layers.
    pub(super) fn crop(&self, rect: Rect, height: usize) -> Self {
        let (mut open, mut watched) = (self.space.mask(rect), self.space.mask(rect.grown(1)));
        let leaves = self.space.affected(watched.leaves());
        if let Some(outer) = &self.fence {
            (open, watched) = (open.within(&outer.open), watched.within(&outer.watched));
        }
        let start = self.height() - height;
        Self {
            space: self.space,
            first: self.first + start,
            layers: self.layers[start..].iter().map(|layer| Arc::new(layer.excerpt(leaves.iter().copied()))).collect(),
            wrong: watched.within(&self.wrong),
            fence: Some(Arc::new(Fence { open, watched })),
        }
    }

    /// Stops caring about some cells of a crop.
    pub(super) fn overlook(&mut self, cells: &Sheet) {
        let fence = self.fence.as_ref().expect("only a crop overlooks cells");
        self.fence = Some(Arc::new(Fence { open: fence.open.clone(), watched: fence.watched.without(cells) }));
        self.wrong = self.wrong.without(cells);
    }

    /// Makes a crop's changes, unless they break a layer or add mistakes, as they may if its surroundings have changed.
    pub(super) fn merge(&mut self, changes: &[Sheet]) -> bool {
        if changes.is_empty() {
            return true;
        }
        let top = self.height();
        let reach = |later: usize| {
            let mut leaves = self.space.affected(changes[later].leaves());
            leaves.extend(changes.get(later + 1).iter().flat_map(|child| child.leaves()).map(|(leaf, _)| leaf));
            leaves
        };
        let reaches: Vec<_> = (0..changes.len()).map(reach).collect();
        let toggle = |layers: &mut [Arc<Sheet>]| {
            layers.iter_mut().rev().zip(changes).for_each(|(layer, change)| Arc::make_mut(layer).flip(change));
        };
        toggle(&mut self.layers);
        let wrong: Vec<(At, u64)> = reaches[0].iter().map(|&leaf| (leaf, self.misses(top, leaf))).collect();
        let harm =
            |&(leaf, bits): &(At, u64)| i64::from(bits.count_ones()) - i64::from(self.wrong.leaf(leaf).count_ones());
        let is_whole = |later: usize| reaches[later].iter().all(|&leaf| self.misses(top - later, leaf) == 0);
        let is_kept = wrong.iter().map(harm).sum::<i64>() <= 0 && (1..changes.len()).all(is_whole);
        match is_kept {
            true => wrong.into_iter().for_each(|(leaf, bits)| self.wrong.set(leaf, bits)),
            false => toggle(&mut self.layers),
        }
        is_kept
    }
}
