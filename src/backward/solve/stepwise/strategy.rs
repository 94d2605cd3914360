//! What to try where a draft is wrong. The constants were chosen by trial on soups, lettering and machines.
//!
//! Once a pattern's ancestors stop looking natural they soon have no parents at all, so the first try at a small
//! area is already a beam, and goes as far back as it can. Later rounds share their work evenly between ever wider
//! beams over the whole area, and small ones of random shapes near the place that is stuck.

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::beam::Attempt;
use super::past::Past;
use super::repair::patches;
use crate::backward::problem::cell_set::{CellSet, Position, area, bounds, square};
use crate::pattern::Rect;

/// The most layers that are kept, and so can be redone.
pub(super) const MOST_HEIGHT: usize = 48;
/// How far around its core an attempt may change one layer.
const BORDER: i64 = 9;
/// Activity that fits in this many leaves, with none next to it, is searched as one.
const ISOLATED_LEAVES: u128 = 90;
/// The widest first beam, and how often that can be doubled.
const FIRST_WIDTH: usize = 6;
const MOST_DOUBLINGS: usize = 9;

#[derive(Default)]
pub(super) struct Strategy {
    /// The leaves that have needed a search, and the last depth at which they did.
    busy: FxHashMap<Position, usize>,
    doublings: usize,
    /// The drafts that small attempts must make before the next broad one.
    drafts_due: usize,
}

impl Strategy {
    pub(super) fn note_busy(&mut self, leaves: impl IntoIterator<Item = Position>, depth: usize) {
        self.busy.extend(leaves.into_iter().map(|leaf| (leaf, depth)));
    }

    /// An attempt for each place that is wrong, in a draft that has had so many rounds.
    pub(super) fn attempts(&mut self, past: &Past, round: u32, random: &mut Rng) -> Vec<Attempt> {
        let (mut attempts, mut covered) = (Vec::new(), FxHashSet::default());
        if past.question.generations > 1 {
            self.busy.retain(|_, last| *last + MOST_HEIGHT >= past.depth());
            self.note_busy(past.space().affected(past.wrong.leaves()), past.depth());
            if round == 0 || (self.drafts_due == 0 && past.height() > 1) {
                for leaves in self.isolated_areas(past) {
                    let corners = leaves.iter().flat_map(|&(x, y)| [(8 * x, 8 * y), (8 * x + 7, 8 * y + 7)]);
                    attempts.push(self.broad(past, bounds(corners), round));
                    covered.extend(leaves);
                }
            }
            if let Some(attempt) = attempts.first().filter(|_| round > 0) {
                (self.doublings, self.drafts_due) =
                    (MOST_DOUBLINGS.min(self.doublings + 1), attempt.width * attempt.height);
            }
        }
        let others = CellSet::of_leaves(past.wrong.leaves().filter(|(leaf, _)| !covered.contains(leaf)));
        let attempt = |patch| if round == 0 { first(past, patch) } else { again(past, patch, round, random) };
        let small: Vec<Attempt> = patches(&others).into_iter().map(attempt).collect();
        self.drafts_due =
            self.drafts_due.saturating_sub(small.iter().map(|small| small.width * small.height).max().unwrap_or(0));
        attempts.extend(small);
        attempts
    }

    fn broad(&self, past: &Past, core: Rect, round: u32) -> Attempt {
        let (height, doublings) = if round == 0 { (1, 0) } else { (past.height(), self.doublings + 1) };
        let lookahead = past.remaining().min(MOST_HEIGHT / 2);
        let width = (past.remaining() + height).div_ceil(2).min(FIRST_WIDTH) << doublings;
        let area = core.grown(BORDER + lookahead as i64 / 2);
        Attempt { core, area, height, lookahead, width, level: 0, is_first: round == 0 }
    }

    /// The small, connected sets of busy leaves that have mismatches.
    fn isolated_areas(&self, past: &Past) -> Vec<Vec<Position>> {
        let (busy, wrong) = (CellSet::from_iter(self.busy.keys().copied()), past.wrong.leaves().map(|(leaf, _)| leaf));
        let mut areas = busy.groups(wrong, |left, leaf, group| left.take(square(leaf, 1), group));
        areas.retain(|leaves| area(bounds(leaves.iter().copied())) <= ISOLATED_LEAVES);
        areas
    }
}

/// A layer that needs a parent itself is worth a second draft.
fn first(past: &Past, core: Rect) -> Attempt {
    let width = if past.remaining() == 0 { 1 } else { 2 };
    Attempt { core, area: core.grown(BORDER), height: 1, lookahead: 0, width, level: 0, is_first: true }
}

/// Tries harder at the draft alone, or redoes a few layers. Trying hard is left to the top one, since it makes odd parents.
fn again(past: &Past, patch: Rect, round: u32, random: &mut Rng) -> Attempt {
    let height = random.usize(1..=past.height().min(2 + round as usize / 2));
    let (width, level) = match height {
        1 if past.height() == 1 => (2, round),
        1 => (2, (1 + round / 3).min(5)),
        _ => ((3 + round as usize / 4).min(12), 0),
    };
    let core = patch.grown(random.i64(2..=4 + i64::from(round.min(10))));
    let area = core.grown(BORDER + 2 * height as i64 + 3 * i64::from(level.min(12)));
    Attempt { core, area, height, lookahead: 0, width, level, is_first: false }
}
