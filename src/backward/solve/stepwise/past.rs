//! A target's past as far as it is known, and a draft of the generation before that.
//!
//! A layer is one generation, and its depth is how far that lies before the target. Each layer steps exactly to the
//! one before it in the list, except the draft, whose mismatches are kept up to date.
//!
//! A past can be cropped to a small area and its last few layers. The crop is worked on alone, perhaps on another
//! thread, and its changes are checked again as they are put back.

use std::sync::Arc;

use crate::Budget;
use crate::backward::problem::cell_set::{CellSet, Position, leaf_of, leaves_in};
use crate::backward::problem::{Question, Space};
use crate::backward::solve::soup_model::SoupModel;
use crate::pattern::Rect;

/// A change that has grown to this many leaves is not going to die out.
const WIDEST_CHANGE: usize = 16;

/// The cells of a crop that may change, and those that they can affect.
struct Crop {
    open: CellSet,
    watched: CellSet,
}

#[derive(Clone)]
pub(super) struct Past<'a> {
    pub(super) question: &'a Question,
    /// The depth of the first layer, which never changes.
    first: usize,
    layers: Vec<Arc<CellSet>>,
    /// The cells that the draft gets wrong.
    pub(super) wrong: CellSet,
    crop: Option<Arc<Crop>>,
}

impl<'a> Past<'a> {
    pub(super) fn new(question: &'a Question) -> Self {
        Self { question, first: 0, layers: vec![Arc::clone(&question.live)], wrong: CellSet::default(), crop: None }
    }

    /// The past that ends in an ancestor, with at most so many layers that can be changed.
    pub(super) fn of(question: &'a Question, ancestor: &CellSet, height: usize, budget: &Budget) -> Self {
        let ancestor = question.space.folded(ancestor);
        let affordable = (budget.memory() / 4 / ancestor.bytes().max(1)).clamp(1, height as u64) as usize;
        let height = affordable.min(question.generations);
        let layers = question.future(&ancestor, height).into_iter().rev().map(Arc::new).collect();
        Self { first: question.generations - height, layers, ..Self::new(question) }
    }

    pub(super) fn space(&self) -> &'a Space {
        &self.question.space
    }

    /// How far back the draft is.
    pub(super) fn depth(&self) -> usize {
        self.first + self.layers.len() - 1
    }

    /// How many generations are still to come after the draft.
    pub(super) fn remaining(&self) -> usize {
        self.question.generations - self.depth()
    }

    /// How many layers can still be changed.
    pub(super) fn height(&self) -> usize {
        self.layers.len() - 1
    }

    pub(super) fn draft(&self) -> &Arc<CellSet> {
        self.layer(0)
    }

    /// What the draft must step to.
    pub(super) fn wanted(&self) -> &Arc<CellSet> {
        self.layer(1)
    }

    /// The layer so many generations after the draft.
    pub(super) fn layer(&self, later: usize) -> &Arc<CellSet> {
        &self.layers[self.height() - later]
    }

    /// What a draft is judged by: first its mismatches, then how odd it looks.
    pub(super) fn cost(&self) -> (u64, i64) {
        (self.wrong.population(), SoupModel::of(self.space().rule).cost(self.draft()))
    }

    /// The cells of a leaf that the search lets be live at a depth. A pattern seldom grows at over half the speed of light.
    pub(super) fn allowed(&self, leaf: Position, depth: usize) -> u64 {
        let generation = self.question.generations.saturating_sub(depth);
        self.question.possible(leaf, generation, generation.div_ceil(2))
    }

    /// The cells of a leaf that may be changed at a depth.
    pub(super) fn open(&self, leaf: Position, depth: usize) -> u64 {
        let given = if depth == self.question.generations { self.question.given(true).leaf(leaf) } else { 0 };
        self.allowed(leaf, depth) & !given & self.crop.as_ref().map_or(!0, |crop| crop.open.leaf(leaf))
    }

    /// Whether a rectangle of the draft is like any other of its size: clear of edges, and of given and `?` cells.
    pub(super) fn is_plain(&self, rect: Rect) -> bool {
        let is_plain = |leaf| self.open(leaf, self.depth()) & self.cared(leaf, self.depth() - 1) == !0;
        self.space().holds(rect) && leaves_in(rect).all(is_plain)
    }

    pub(super) fn is_open(&self, at: Position) -> bool {
        let (leaf, bit) = leaf_of(at);
        self.open(leaf, self.depth()) & bit != 0
    }

    /// What the draft must make of a cell so many generations later, if that matters.
    pub(super) fn want(&self, later: usize, at: Position) -> Option<bool> {
        let (leaf, bit) = leaf_of(at);
        (self.cared(leaf, self.depth() - later) & bit != 0).then(|| self.layer(later).contains(at))
    }

    /// The cells of a leaf that must come out right at a depth.
    fn cared(&self, leaf: Position, depth: usize) -> u64 {
        self.question.cared(leaf, self.question.generations - depth)
            & self.crop.as_ref().map_or(!0, |crop| crop.watched.leaf(leaf))
    }

    /// The cells of a leaf that the layer at `index` gets wrong.
    fn misses(&self, index: usize, leaf: Position) -> u64 {
        let child = self.space().child(leaf, |near| self.layers[index].leaf(near));
        (child ^ self.layers[index - 1].leaf(leaf)) & self.cared(leaf, self.first + index - 1)
    }

    /// Starts on the generation before the draft, whose mismatches are then forgotten.
    pub(super) fn push(&mut self, mut draft: Arc<CellSet>) {
        if self.remaining() == 1 && !self.question.given(true).is_empty() {
            let given = self.question.given(true);
            draft = draft.union(&self.crop.as_ref().map_or(given.clone(), |crop| crop.open.within(given))).into();
        }
        let mut leaves = self.space().affected(draft.leaves());
        leaves.extend(self.draft().leaves().map(|(leaf, _)| leaf));
        self.layers.push(draft);
        self.wrong = CellSet::of_leaves(leaves.into_iter().map(|leaf| (leaf, self.misses(self.height(), leaf))));
    }

    /// Drops the draft. The layer that it had to give takes its place.
    pub(super) fn pop(&mut self) -> Arc<CellSet> {
        self.wrong = CellSet::default();
        self.layers.pop().expect("there is a draft")
    }

    /// Forgets the latest layers, to keep so many that can be changed.
    pub(super) fn shorten(&mut self, height: usize) {
        let excess = self.height().saturating_sub(height);
        self.layers.drain(..excess);
        self.first += excess;
    }

    pub(super) fn flip(&mut self, flips: &CellSet) {
        let top = self.height();
        Arc::make_mut(&mut self.layers[top]).flip(flips);
        for leaf in self.space().affected(flips.leaves()) {
            self.wrong.set(leaf, self.misses(top, leaf));
        }
    }

    /// Makes those of the flips that do good. They fall into groups whose effects never meet, so each is judged alone.
    /// Returns the groups that were turned down though they mend something.
    pub(super) fn adopt(&mut self, flips: &CellSet) -> Vec<CellSet> {
        let leaves = self.space().affected(flips.leaves());
        let before = self.wrong.excerpt(leaves.iter().copied());
        self.flip(flips);
        let mut changed = self.wrong.excerpt(leaves);
        changed.flip(&before);
        let (mut undone, mut mixed) = (CellSet::default(), Vec::new());
        for group in self.space().groups(flips) {
            let (mut effects, mut harm, mut growth) = (Vec::new(), [0; 2], 0);
            for &cell in &group {
                self.space().take_near(&mut changed, cell, 1, &mut effects);
                growth += if self.draft().contains(cell) { 1 } else { -1 };
            }
            effects.into_iter().for_each(|near| harm[usize::from(self.wrong.contains(near))] += 1);
            if (harm[1] - harm[0], growth) >= (0, 0) {
                let group = CellSet::from_iter(group);
                undone.flip(&group);
                mixed.extend((harm[0] > 0).then_some(group));
            }
        }
        self.flip(&undone);
        mixed
    }

    /// Takes from another draft of the same layer each group of differences that lowers the cost.
    pub(super) fn mix(&mut self, other: &CellSet) {
        let model = SoupModel::of(self.space().rule);
        for group in self.space().groups(&self.draft().differences(other)) {
            let flips = CellSet::from_iter(group);
            let cost = |past: &Self| (past.wrong.population(), model.cost_near(past.draft(), &flips));
            let before = cost(self);
            self.flip(&flips);
            if cost(self) >= before {
                self.flip(&flips);
            }
        }
    }

    /// Lets stand each group of mismatches that dies out in time.
    pub(super) fn accept_harmless(&mut self) {
        if self.height() > 1 {
            self.space().groups(&self.wrong).into_iter().for_each(|group| _ = self.accept(group.into_iter().collect()));
        }
    }

    /// Makes a change to the layer so many generations after the draft, if its effects die out within `most`
    /// generations and before the first layer. The later layers are changed to match.
    pub(super) fn propagate(&mut self, later: usize, mut change: CellSet, most: usize) -> bool {
        let (start, mut changes) = (self.height() - later, Vec::new());
        for index in (1..=start).rev().take(most) {
            let is_closed = |(leaf, bits): (Position, u64)| bits & !self.open(leaf, self.first + index) != 0;
            if change.size() > WIDEST_CHANGE || change.leaves().any(is_closed) {
                break;
            }
            let next = CellSet::of_leaves(self.space().affected(change.leaves()).into_iter().map(|leaf| {
                let child = self.space().child(leaf, |near| self.layers[index].leaf(near) ^ change.leaf(near));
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

    /// Lets some of the draft's mismatches stand, if they die out in time: a stray spark does no harm.
    pub(super) fn accept(&mut self, mismatches: CellSet) -> bool {
        let is_harmless = mismatches.is_empty() || self.propagate(1, mismatches.clone(), usize::MAX);
        if is_harmless {
            self.wrong.flip(&mismatches);
        }
        is_harmless
    }

    /// The part in which only the cells of `rect` may change, and only in the last `height` layers.
    pub(super) fn crop(&self, rect: Rect, height: usize) -> Self {
        let (mut open, mut watched) = (self.space().mask(rect), self.space().mask(rect.grown(1)));
        let leaves = self.space().affected(watched.leaves());
        if let Some(outer) = &self.crop {
            (open, watched) = (open.within(&outer.open), watched.within(&outer.watched));
        }
        let start = self.height() - height;
        Self {
            question: self.question,
            first: self.first + start,
            layers: self.layers[start..].iter().map(|layer| Arc::new(layer.excerpt(leaves.iter().copied()))).collect(),
            wrong: watched.within(&self.wrong),
            crop: Some(Arc::new(Crop { open, watched })),
        }
    }

    /// Stops caring about some cells of a crop.
    pub(super) fn ignore(&mut self, cells: &CellSet) {
        let crop = self.crop.as_ref().expect("only a crop ignores cells");
        self.crop = Some(Arc::new(Crop { open: crop.open.clone(), watched: crop.watched.without(cells) }));
        self.wrong = self.wrong.without(cells);
    }

    /// Makes a crop's changes, unless they break a layer or add mismatches, as they may if its surroundings have changed.
    pub(super) fn merge(&mut self, changes: &[CellSet]) -> bool {
        if changes.is_empty() {
            return true;
        }
        let top = self.height();
        let reach = |later: usize| {
            let mut leaves = self.space().affected(changes[later].leaves());
            leaves.extend(changes.get(later + 1).iter().flat_map(|child| child.leaves()).map(|(leaf, _)| leaf));
            leaves
        };
        let reaches: Vec<_> = (0..changes.len()).map(reach).collect();
        let toggle = |layers: &mut [Arc<CellSet>]| {
            layers.iter_mut().rev().zip(changes).for_each(|(layer, change)| Arc::make_mut(layer).flip(change));
        };
        toggle(&mut self.layers);
        let wrong: Vec<(Position, u64)> = reaches[0].iter().map(|&leaf| (leaf, self.misses(top, leaf))).collect();
        let harm = |&(leaf, bits): &(Position, u64)| {
            i64::from(bits.count_ones()) - i64::from(self.wrong.leaf(leaf).count_ones())
        };
        let is_whole = |later: usize| reaches[later].iter().all(|&leaf| self.misses(top - later, leaf) == 0);
        let is_kept = wrong.iter().map(harm).sum::<i64>() <= 0 && (1..changes.len()).all(is_whole);
        match is_kept {
            true => wrong.into_iter().for_each(|(leaf, bits)| self.wrong.set(leaf, bits)),
            false => toggle(&mut self.layers),
        }
        is_kept
    }
}
