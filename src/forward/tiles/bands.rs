//! Threads that each run a band of the plane for many generations without hearing from the others.
//!
//! A generation of a few hundred tiles takes less time than cores need to pass each other its edges. So each band is
//! a plane of its own, with a copy of the next row of tiles on either side. Those copies go wrong from the outside, by
//! a cell a generation, and are renewed before that can reach the band.

use std::ops::Range;

use rayon::prelude::*;

use super::Tiles;
use super::rows::SIDE;
use super::store::{Copied, TileStore};
use crate::{Budget, Result};

/// The generations between two renewals. The two rows that a band reads must still be right at the end.
const BETWEEN_RENEWALS: u64 = SIDE as u64 - 2;
/// The awake tiles that make a band. With more than the most, a generation is long enough to be shared by itself.
const TILES_A_BAND: Range<u64> = 64..4096;
/// Taking a tile to its band and back costs about this many steps.
const STEPS_A_MOVE: u64 = 20;
/// A stay in bands must be expected to have this many times the work of that.
const MOVES_IN_A_STAY: u64 = 4;

/// Stands for no bound, and can still be moved by a row.
const FAR: i64 = 1 << 62;

struct Band {
    rows: Range<i64>,
    tiles: Tiles,
}

impl Tiles {
    /// The bands that the awake tiles would keep busy.
    pub(super) fn bands(&self, budget: &Budget) -> usize {
        self.threads_for(self.awake / TILES_A_BAND.start, budget)
    }

    /// The rows of tiles of each band, if bands pay for a run towards `end`. They keep no populations.
    pub(super) fn division(&self, end: u64, budget: &Budget) -> Option<Vec<Range<i64>>> {
        let (bands, generations) = (self.bands(budget), end - self.generation);
        let pays =
            self.awake < TILES_A_BAND.end * bands as u64 && generations.saturating_mul(self.awake) >= self.least_stay();
        // What the bands free stays with their threads, so they are only for a plane far below the limit.
        if self.counted || bands == 1 || !pays || 16 * self.bytes() > budget.memory() {
            return None;
        }
        let mut awake: Vec<i64> = self.changed_tiles().map(|((_, y), _)| y.div_euclid(SIDE)).collect();
        awake.sort_unstable();
        let inner = (1..bands).filter_map(|band| awake.get(band * awake.len() / bands).copied());
        let mut cuts: Vec<i64> = [-FAR].into_iter().chain(inner).chain([FAR]).collect();
        cuts.dedup();
        let division: Vec<_> = cuts.windows(2).map(|pair| pair[0]..pair[1]).collect();
        // A flat pattern would be nearly all copies.
        let before = |row: i64| awake.partition_point(|&other| other < row);
        let busiest = division.iter().map(|rows| before(rows.end + 1) - before(rows.start - 1)).max()?;
        (4 * busiest <= 3 * awake.len()).then_some(division)
    }

    /// The fewest steps of tiles that are worth a division.
    fn least_stay(&self) -> u64 {
        MOVES_IN_A_STAY * STEPS_A_MOVE * self.store.len() as u64
    }

    /// Runs towards generation `end`, until the threads have idled for so long that the plane should be divided anew.
    pub(super) fn run_in_bands(&mut self, division: Vec<Range<i64>>, end: u64, budget: &Budget) -> Result<()> {
        let count = division.len() as u64;
        let mut bands: Vec<Band> = division.into_par_iter().map(|rows| self.band(rows)).collect();
        let (mut edges, mut idled, mut outcome) = (Vec::new(), 0, Ok(()));
        while self.generation < end && idled < self.least_stay() / 2 && outcome.is_ok() {
            let generations = BETWEEN_RENEWALS.min(end - self.generation);
            edges = bands.par_iter_mut().enumerate().map(|(at, band)| band.run(generations, &edges, at)).collect();
            self.generation += generations;
            let awake = || bands.iter().map(|band| band.tiles.awake);
            let (busiest, mean) = (awake().fold(TILES_A_BAND.start, u64::max), awake().sum::<u64>() / count);
            idled += generations * (busiest - mean);
            let bytes: u64 = bands.iter().map(|band| band.tiles.bytes()).sum();
            // Both limits are looser than those of a division, or one might follow another at once.
            if mean > 2 * TILES_A_BAND.end || 8 * bytes > budget.memory() {
                break;
            }
            outcome = budget.check();
        }
        self.store.replace(-FAR..FAR, bands.iter().flat_map(|band| band.tiles.store.copies(band.rows.clone())));
        self.awake = self.phase().due_tiles();
        outcome
    }

    fn band(&self, rows: Range<i64>) -> Band {
        let with_copies = rows.start - 1..rows.end + 1;
        let mut store = TileStore::within(with_copies.clone());
        store.replace(with_copies.clone(), self.store.copies(with_copies));
        Band { rows, tiles: Tiles { store, kernel: self.kernel.clone(), spilled: Vec::new(), ..*self } }
    }
}

/// A band's first row of tiles, and its last.
type BandEdges = [Vec<Copied>; 2];

impl Band {
    /// Renews its copies from the `edges` of all bands, among which it is `at`, and runs on. Returns its own edges.
    fn run(&mut self, generations: u64, edges: &[BandEdges], at: usize) -> BandEdges {
        let (Range { start, end }, tiles) = (self.rows.clone(), &mut self.tiles);
        if let Some([_, above]) = edges.get(at.wrapping_sub(1)) {
            tiles.store.replace(start - 1..start, above.iter().copied());
        }
        if let Some([below, _]) = edges.get(at + 1) {
            tiles.store.replace(end..end + 1, below.iter().copied());
        }
        (0..generations).for_each(|_| tiles.step(1));
        [start, end - 1].map(|row| tiles.store.copies(row..row + 1).collect())
    }
}
