//! Chooses where to cut a torus open, and which pairs of rows to start from there.
//!
//! The sweep runs once for each pair at the cut, so a good cut has few pairs, and has the costliest
//! rows beside it, where no full sweep is needed. A symmetry of the board that keeps the cut in
//! place gives equal counts to the pairs that it exchanges, and only one of them is swept.
//!
//! Shards and checkpoints number the starts, so the choice uses only integers and only the board.

use super::prune::Pruned;
use crate::Symmetry;
use crate::backward::count::strip::{ParentRow, TargetRows, Wanted, mirrored};

/// The cheapest cuts are also searched for symmetries, which takes a pass over the board each.
const SHORTLIST: usize = 12;

/// What copying a pair's ways in or out costs, in additions.
const COPY_COST: u64 = 2;

/// What listing one path through the band costs, in additions.
pub(super) const PATH_COST: u64 = 5;

/// About how many lanes one sweep serves.
const LANES_PER_SWEEP: u128 = 16;

/// A pair of rows at the cut, upper row first, standing for `weight` pairs.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub(super) pair: [u16; 2],
    pub(super) weight: u8,
    /// The one of the cut's maps that takes it to its lane's pair.
    pub(super) map: u8,
}

/// A pair that is swept, and the starts that it serves.
pub(super) struct Lane {
    pub(super) pair: [u16; 2],
    pub(super) starts: Vec<Start>,
}

pub(super) struct Cut {
    /// The cut lies between rows `y - 1` and `y`.
    pub(super) y: usize,
    /// How many rows above the cut are listed, not swept. Two below it are.
    pub(super) band: usize,
    pub(super) lanes: Vec<Lane>,
    pub(super) maps: Vec<RowMap>,
    /// About how many additions one sweep takes.
    pub(super) cost: u64,
}

impl Cut {
    pub(super) fn choose(strip: &TargetRows, pruned: &Pruned) -> Self {
        let (height, costs) = (strip.rows.len(), Costs::new(strip, pruned));
        let work = |y: usize| u128::from(costs.pairs[y]) * u128::from(costs.sweep(y, 2));
        let mut shortlist: Vec<_> = (0..height).collect();
        shortlist.sort_by_cached_key(|&y| work(y));
        let shared_work = |&y: &usize| work(y) / symmetries(strip, y).len() as u128;
        Self::at(
            strip,
            pruned,
            shortlist.into_iter().take(SHORTLIST).min_by_key(shared_work).expect("a torus has rows"),
        )
    }

    /// The cut above row `y`, with a lane for each start.
    pub(super) fn at(strip: &TargetRows, pruned: &Pruned, y: usize) -> Self {
        let group = symmetries(strip, y);
        let lane = |(upper, lower): (usize, usize)| {
            let (pair, mut fixing) = ([upper as u16, lower as u16], 0);
            for (map, flips) in &group {
                let image = if *flips { [lower, upper] } else { [upper, lower] }.map(|row| map.0[row]);
                if image < pair {
                    return None;
                }
                fixing += usize::from(image == pair);
            }
            Some(Lane { pair, starts: vec![Start { pair, weight: (group.len() / fixing) as u8, map: 0 }] })
        };
        let (lanes, identity) = (pruned.pairs[y].iter().filter_map(lane).collect(), group[0].0.clone());
        Self { y, band: 2, lanes, maps: vec![identity], cost: sweep_cost(strip, pruned, y, 2) }
    }

    /// About how many paths through the band are listed for all starts.
    pub(super) fn paths(&self, pruned: &Pruned) -> u128 {
        let height = pruned.pairs.len();
        let starts = self.lanes.iter().map(|lane| lane.starts.len() as u128).sum();
        (1..=self.band).map(|back| (self.y + height - back) % height).fold(starts, |paths, y| {
            paths * u128::from(pruned.triples[y]) / u128::from(pruned.pairs[(y + 1) % height].len())
        })
    }

    /// About how many additions the whole count takes.
    pub(super) fn work(&self, pruned: &Pruned) -> u128 {
        self.lanes.len() as u128 * u128::from(self.cost) / LANES_PER_SWEEP + self.paths(pruned) * u128::from(PATH_COST)
    }
}

/// About how many additions one sweep takes from a cut above row `y`, below a band of `rows` rows.
pub(super) fn sweep_cost(strip: &TargetRows, pruned: &Pruned, y: usize, rows: usize) -> u64 {
    Costs::new(strip, pruned).sweep(y, rows)
}

struct Costs {
    width: usize,
    pairs: Vec<u64>,
    rows: Vec<u64>,
    all_rows: u64,
}

impl Costs {
    fn new(strip: &TargetRows, pruned: &Pruned) -> Self {
        let pairs: Vec<_> = pruned.pairs.iter().map(|pairs| pairs.len()).collect();
        let row = |y: usize| {
            let (before, after) = (pairs[y], pairs[(y + 1) % pairs.len()]);
            // Shared sums take about the square root of the matrix's entries a pair.
            COPY_COST * (before + after) + (pruned.triples[y] * after).isqrt()
        };
        let rows: Vec<_> = (0..pairs.len()).map(row).collect();
        Self { width: strip.width, all_rows: rows.iter().sum(), pairs, rows }
    }

    fn sweep(&self, y: usize, band: usize) -> u64 {
        let height = self.rows.len();
        let listed: u64 = (height - band..height + 2).map(|offset| self.rows[(y + offset) % height]).sum();
        self.all_rows - listed + COPY_COST * self.pairs[(y + 2) % height] + (1 << self.width)
    }
}

/// The image of each row under a turn round the ring, perhaps after a mirror.
#[derive(Clone)]
pub(super) struct RowMap(pub(super) Vec<u16>);

impl RowMap {
    pub(super) fn wanted(&self, Wanted { care, live }: Wanted) -> Wanted {
        Wanted { care: self.0[care as usize].into(), live: self.0[live as usize].into() }
    }

    pub(super) fn parent(&self, ParentRow { given, overlap }: ParentRow) -> ParentRow {
        ParentRow { given: self.wanted(given), overlap: self.0[overlap as usize].into() }
    }
}

/// The maps that keep the rule, with the board upside down if it `flips`. Any identity comes first.
pub(super) fn row_maps(strip: &TargetRows, flips: bool) -> Vec<RowMap> {
    let width = strip.width;
    let map = |mirrors: bool, turn: usize| {
        let image = |row: usize| {
            let row = if mirrors { mirrored(row, width) } else { row };
            ((row << turn | row >> (width - turn)) & ((1 << width) - 1)) as u16
        };
        RowMap((0..1 << width).map(image).collect())
    };
    let kinds = if flips { [Symmetry::FLIP_Y, Symmetry::ROTATE_180] } else { [Symmetry::IDENTITY, Symmetry::FLIP_X] };
    let mirrors = [false, true].into_iter().filter(|&mirrors| strip.rule_has(kinds[usize::from(mirrors)]));
    mirrors.flat_map(|mirrors| (0..width).map(move |turn| map(mirrors, turn))).collect()
}

/// The group of symmetries of the rule and the board that keep the cut above row `cut`, each with whether it turns the
/// board upside down about the cut.
fn symmetries(strip: &TargetRows, cut: usize) -> Vec<(RowMap, bool)> {
    let height = strip.rows.len();
    let keeps = |(map, flips): &(RowMap, bool)| {
        (0..height).all(|y| {
            let other = if *flips { (2 * cut + 2 * height - 1 - y) % height } else { y };
            strip.rows[other] == map.wanted(strip.rows[y]) && strip.parents[other] == map.parent(strip.parents[y])
        })
    };
    let all = [false, true].map(|flips| row_maps(strip, flips).into_iter().map(move |map| (map, flips)));
    all.into_iter().flatten().filter(keeps).collect()
}
