//! What a partly chosen block adds to the lookahead of a partial parent, which guesses the ways to finish it.
//!
//! The lookahead is a product of one factor for each block. That is the block's belief in its chosen cells, over the
//! square root of each side's, times the fourth root of each corner's: Kikuchi's product, shared out among the blocks.
//! A wholly chosen block takes a form that equals this when the messages are at rest, and whose product over the
//! board is exactly 1 / 2^entropy for every parent. So poor beliefs can cost precision, and cannot cause bias.

use std::array::from_fn;

use rustc_hash::FxHashMap;

use crate::backward::problem::{Site, subsets};
use crate::backward::solve::belief::states::{CORNERS_OF, CORNERS_ON, OVERLAPS, overlaps};
use crate::backward::solve::belief::{Belief, Guide, GuideKey, Phases};

/// What choosing a cell multiplies a lookahead by: if it is dead, under each of two guides, and then if it is live.
pub(super) type Gains = [f32; 4];

/// About the most memory that a block's tables take.
pub(super) const BYTES_PER_BLOCK: usize = 640 * size_of::<Gains>();

/// Partial factors are kept within this ratio of 1, so that their quotients fit a float.
const EXTREME: f32 = (1u64 << 50) as f32;

/// Cells of a block, a bit for each.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct BlockChoice {
    /// The cells chosen earlier.
    pub(super) old: u16,
    /// The places of the cell that is chosen now. On a tiny or twisted grid there may be several.
    pub(super) new: u16,
    /// Whether no cell is left to choose after it.
    pub(super) is_last: bool,
}

/// Tables of gains, which equal blocks share.
pub(super) struct GainTables<'a> {
    pub(super) guides: Vec<Guide<'a>>,
    /// The first entry changes nothing. It stands in for blocks beyond a wall.
    pub(super) gains: Vec<Gains>,
    /// Where the tables for each series of choices start.
    starts: FxHashMap<(Vec<GuideKey>, Vec<BlockChoice>), usize>,
}

impl<'a> GainTables<'a> {
    /// For one guide or two.
    pub(super) fn new(guides: Vec<Guide<'a>>) -> Self {
        Self { guides, gains: vec![[1.0; 4]], starts: FxHashMap::default() }
    }

    pub(super) fn bytes(&self) -> u64 {
        size_of_val(&self.gains[..]) as u64
    }

    /// The start of a block's tables, one after another for its choices. Each has an entry for every state of the
    /// cells chosen earlier, packed in order.
    pub(super) fn of(&mut self, site: Site, choices: Vec<BlockChoice>) -> usize {
        let keys = self.guides.iter().map(|guide| guide.key(site)).collect();
        *self.starts.entry((keys, choices)).or_insert_with_key(|(_, choices)| {
            let start = self.gains.len();
            self.gains
                .resize(start + choices.iter().map(|choice| 1 << choice.old.count_ones()).sum::<usize>(), [0.0; 4]);
            for (index, &guide) in self.guides.iter().enumerate() {
                tabulate(guide, site, choices, &mut self.gains[start..], index);
            }
            start
        })
    }
}

fn tabulate(guide: Guide, site: Site, choices: &[BlockChoice], gains: &mut [Gains], index: usize) {
    let (belief, entropy) = guide.belief(site);
    let (mut before, mut gains) = (partial(&belief, choices[0].old.into()), gains.iter_mut());
    for &BlockChoice { old, new, is_last } in choices {
        let (old, new) = (usize::from(old), usize::from(new));
        let after = if is_last {
            whole(&belief, entropy, &guide.imbalance(site), old | new)
        } else {
            partial(&belief, old | new)
        };
        for (state, gains) in subsets(old).zip(&mut gains) {
            let scale = if before[state] > 0.0 { before[state].recip() } else { 0.0 };
            (gains[index], gains[2 + index]) = (after[state] * scale, after[state | new] * scale);
        }
        before = after;
    }
}

/// Sums over the cells that are not `kept`. The sums are at the states in which those are dead.
fn marginal<const STATES: usize>(mut chances: [f32; STATES], kept: usize) -> [f32; STATES] {
    for cell in (0..STATES.ilog2()).rev().map(|bit| 1 << bit).filter(|cell| kept & cell == 0) {
        for higher in subsets(kept & !(2 * cell - 1)) {
            let (dead, live) = chances[higher..][..2 * cell].split_at_mut(cell);
            dead.iter_mut().zip(live).for_each(|(dead, live)| *dead += *live);
        }
    }
    chances
}

/// The factor for each state of the `chosen` cells.
fn partial(belief: &Belief, chosen: usize) -> [f32; 512] {
    let on_sides = overlaps(chosen);
    let mut sides: [[f32; OVERLAPS]; 4] = from_fn(|side| match belief.is_linked[side] {
        true => marginal(belief.sides[side], on_sides[side]).map(|chance| chance.max(f32::MIN_POSITIVE).sqrt().recip()),
        false => [1.0; OVERLAPS],
    });
    for side in 0..2 {
        for (end, corner) in CORNERS_ON[side].into_iter().enumerate().filter(|&(_, corner)| belief.is_shared(corner)) {
            let at_corner = |state: usize| usize::from(CORNERS_OF[0][state][end]);
            let roots = marginal(belief.corners[corner], at_corner(on_sides[side])).map(|chance| chance.sqrt().sqrt());
            subsets(on_sides[side]).for_each(|state| sides[side][state] *= roots[at_corner(state)]);
        }
    }
    let mut factors = marginal(belief.states, chosen);
    for state in subsets(chosen) {
        let [top, bottom, left, right] = overlaps(state).map(|overlap| overlap % OVERLAPS);
        let factor = factors[state] * sides[2][left] * sides[3][right] * sides[0][top] * sides[1][bottom];
        factors[state] = if factors[state] > 0.0 { factor.clamp(EXTREME.recip(), EXTREME) } else { 0.0 };
    }
    factors
}

/// The factor for each state of the `chosen` cells, when all the others are known.
fn whole(belief: &Belief, entropy: f32, imbalance: &[[f32; OVERLAPS]; 4], chosen: usize) -> [f32; 512] {
    let (sides, scale) = (imbalance.map(|logs| logs.map(f32::exp2)), (-entropy).exp2());
    let mut factors = [0.0; 512];
    for (state, &chance) in belief.states.iter().enumerate() {
        let [top, bottom, left, right] = overlaps(state);
        let factor = sides[0][top] * sides[1][bottom] * sides[2][left] * sides[3][right] * scale;
        factors[state & chosen] += if chance > 0.0 { factor } else { 0.0 };
    }
    factors
}

/// What turns the total lookahead of all parents into their number, in bits. It includes the factors of the blocks that
/// have no cell to choose.
pub(super) fn base(phases: &Phases) -> f64 {
    let (graph, guide) = (phases.graph(), phases.guides()[0]);
    let is_known =
        |&site: &Site| graph.problem.block(site).into_iter().flatten().all(|cell| graph.known(cell).is_some());
    let mut constants = FxHashMap::default();
    let known = graph.problem.sites().filter(|&site| graph.known(site).is_some()).filter(is_known);
    phases.kikuchi()
        + known.map(|site| *constants.entry(guide.key(site)).or_insert_with(|| constant(guide, site))).sum::<f64>()
}

fn constant(guide: Guide, site: Site) -> f64 {
    let (belief, entropy) = guide.belief(site);
    f64::from(whole(&belief, entropy, &guide.imbalance(site), 0)[0]).log2()
}
