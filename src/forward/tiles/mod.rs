//! The unbounded plane, as tiles of 32x32 cells that sleep when still or of period 2.
//!
//! Each tile holds its latest even and its latest odd generation. The odd one is displaced by a cell to the
//! south-east, as in Tomas Rokicki's QuickLife, so a step reads only three neighbours: east and south from an even
//! generation, west and north from an odd one. A step overwrites the generation before last. If that changes
//! nothing, whoever reads this tile would only repeat what it did two generations ago, and need not run. So only
//! a change wakes a tile, and a neighbour only if it is in the two columns or rows that the neighbour reads.
//!
//! Each phase keeps its tiles' populations, so sleeping tiles cost nothing even when every generation is counted.

mod bands;
mod halves;
mod parts;
mod reading;
mod rows;
mod store;
mod sweep;

use fearless_simd::Level;

use parts::sweep_in_parts;
pub(crate) use reading::Texture;
pub(crate) use rows::{SIDE, TileRows, step_alone};
use store::{Phase, TileIndex, TileStore};
use sweep::{Previous, Share, sweep};

use crate::forward::kernel::Kernel;
use crate::pattern::Cells;
use crate::{Budget, Error, Limit, Result, Rule, simd};

/// The fewest awake tiles that keep a thread busy for longer than it takes to hand them over.
const TILES_A_THREAD: u64 = 192;

/// The tiles stepped between two looks at the budget: a fraction of a millisecond.
const WORK_BETWEEN_CHECKS: u64 = 1 << 13;

/// A pattern running on the plane.
#[derive(Clone)]
pub(crate) struct Tiles {
    level: Level,
    kernel: Kernel,
    store: TileStore,
    generation: u64,
    /// Whether the stored populations are right. Steps that nobody counts do not keep them so.
    counted: bool,
    /// The most threads to use, whatever the budget allows.
    most_threads: usize,
    /// The tiles stepped in the last generation.
    awake: u64,
    unchecked_work: u64,
    spilled: Vec<(TileIndex, [bool; 3])>,
}

impl Tiles {
    /// The memory that a tile takes, at most.
    pub const BYTES_EACH: u64 = TileStore::TILE_BYTES;

    /// An empty plane that stays on the calling thread, for running many small patterns.
    pub fn empty(rule: &Rule) -> Tiles {
        Tiles {
            level: simd::best(),
            kernel: Kernel::new(rule),
            store: TileStore::new(),
            generation: 0,
            counted: true,
            most_threads: 1,
            awake: 0,
            unchecked_work: 0,
            spilled: Vec::new(),
        }
    }

    pub fn new(cells: &Cells, rule: &Rule, budget: &Budget) -> Result<Tiles> {
        let mut tiles = Tiles { most_threads: usize::MAX, ..Tiles::empty(rule) };
        for (index, (x, y, bits)) in cells.words().enumerate() {
            if index % 1024 == 0 {
                tiles.check(budget)?;
            }
            tiles.flip(x, y, bits);
        }
        tiles.awake = tiles.phase().due_tiles();
        Ok(tiles)
    }

    /// Goes back to an empty plane at generation 0, keeping the memory.
    pub fn clear(&mut self) {
        self.store.clear();
        (self.generation, self.counted, self.awake) = (0, true, 0);
    }

    /// Flips the cell `(x + i, y)` for each set bit `i`.
    pub fn flip(&mut self, x: i64, y: i64, bits: u64) {
        let parity = self.parity();
        let (x, y) = (x - parity as i64, y - parity as i64);
        let (row, wide) = (y.rem_euclid(SIDE) as usize, u128::from(bits) << x.rem_euclid(SIDE));
        for (column, bits) in (x.div_euclid(SIDE)..).zip([wide as u32, (wide >> 32) as u32, (wide >> 64) as u32]) {
            if bits == 0 {
                continue;
            }
            let tile = self.store.tile((column, y.div_euclid(SIDE)));
            let phase = &mut self.store.phases[parity];
            let cells = phase.rows[tile as usize].get_mut(row);
            let growth = (bits & !*cells).count_ones() as i16 - (bits & *cells).count_ones() as i16;
            *cells ^= bits;
            phase.populations[tile as usize] = phase.populations[tile as usize].wrapping_add_signed(growth);
            phase.population = phase.population.wrapping_add_signed(growth.into());
            phase.reaches[tile as usize] = halves::EDITED;
            // The second step from now must undo the flip even if what it reads has not changed.
            self.store.phases.iter_mut().for_each(|phase| phase.wake(tile));
            let (beside, level) = if parity == 0 { (bits & 3 != 0, row < 2) } else { (bits >> 30 != 0, row >= 30) };
            for link in (0..3).filter(|&link| [beside, level, beside && level][link]) {
                self.store.wake_neighbour(tile, 1 - parity, link);
            }
        }
    }

    /// The generations run so far.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The tiles that the last generation stepped. Each takes about 25 ns under B3/S23.
    pub fn awake(&self) -> u64 {
        self.awake
    }

    /// Whether every generation from now on equals the one two before it.
    pub fn is_asleep(&self) -> bool {
        self.store.phases.iter().all(|phase| phase.due.iter().all(|&word| word == 0))
    }

    /// The tiles that it has room for.
    pub fn len(&self) -> usize {
        self.store.len()
    }

    /// The memory taken, at most.
    pub fn bytes(&self) -> u64 {
        self.store.len() as u64 * Tiles::BYTES_EACH
    }

    pub fn population(&self) -> u64 {
        let count = || self.phase().rows.iter().map(|rows| u64::from(rows.population())).sum();
        if self.counted { self.phase().population } else { count() }
    }

    /// Goes on by `generations`. If that fails, the plane is whole, at [`Tiles::generation`].
    pub fn advance(&mut self, generations: u64, budget: &Budget) -> Result<()> {
        self.counted &= generations == 0;
        self.run(generations, &mut [], budget)
    }

    /// Goes on by `populations.len()` generations, and records each one's population.
    pub fn advance_counting(&mut self, populations: &mut [u64], budget: &Budget) -> Result<()> {
        if !std::mem::replace(&mut self.counted, true) {
            for phase in &mut self.store.phases {
                phase.populations = phase.rows.iter().map(TileRows::population).collect();
                phase.population = phase.populations.iter().copied().map(u64::from).sum();
            }
        }
        self.run(populations.len() as u64, populations, budget)
    }

    fn parity(&self) -> usize {
        (self.generation % 2) as usize
    }

    fn phase(&self) -> &Phase {
        &self.store.phases[self.parity()]
    }

    fn check(&self, budget: &Budget) -> Result<()> {
        budget.check()?;
        // One generation can at most quadruple the tiles, which must still have an index each.
        if self.store.len() > TileIndex::MAX as usize / 8 {
            return Err(Error::gave_up(Limit::Reach, "the pattern covers more than 2^29 tiles of 32x32 cells"));
        }
        budget.afford(self.bytes(), "the pattern's live area")
    }

    /// Whether a long run would take more than one thread.
    pub fn is_shared(&self, budget: &Budget) -> bool {
        self.bands(budget) > 1
    }

    /// The threads that the next generation can keep busy.
    fn threads(&self, budget: &Budget) -> usize {
        self.threads_for(self.awake / TILES_A_THREAD, budget)
    }

    /// The threads to use when there is work for this many.
    fn threads_for(&self, shares: u64, budget: &Budget) -> usize {
        match (shares as usize).min(self.most_threads) {
            0 | 1 => 1,
            busy => busy.min(budget.threads()),
        }
    }

    /// Goes on by `generations`, and records as many populations as there is room for.
    fn run(&mut self, generations: u64, populations: &mut [u64], budget: &Budget) -> Result<()> {
        let start = self.generation;
        let end = start.checked_add(generations).ok_or_else(|| Error::invalid("tiles run under 2^64 generations"))?;
        while self.generation < end {
            let rest = populations.get_mut((self.generation - start) as usize..).unwrap_or_default();
            if self.awake == 0 && self.is_asleep() {
                budget.check()?;
                for (population, parity) in rest.iter_mut().zip(self.parity() + 1..) {
                    *population = self.store.phases[parity % 2].population;
                }
                self.generation = end;
            } else if let Some(division) = self.division(end, budget) {
                budget.install_awake(|| self.run_in_bands(division, end, budget))?;
                self.store.collect_if_due();
                self.check(budget)?;
            } else if self.threads(budget) == 1 {
                self.run_while(false, end, rest, budget)?;
            } else {
                budget.install_awake(|| self.run_while(true, end, rest, budget))?;
            }
        }
        Ok(())
    }

    /// Runs towards generation `end` for as long as anything is awake, and threads pay or do not, as `threaded` says.
    fn run_while(&mut self, threaded: bool, end: u64, populations: &mut [u64], budget: &Budget) -> Result<()> {
        let mut populations = populations.iter_mut();
        let mut threads = self.threads(budget);
        while self.generation < end && (threads > 1) == threaded {
            if self.unchecked_work >= WORK_BETWEEN_CHECKS {
                self.check(budget)?;
                self.unchecked_work = 0;
            }
            self.step(threads);
            if let Some(population) = populations.next() {
                *population = self.phase().population;
            }
            if self.awake == 0 {
                break;
            }
            // Waking threads costs many generations, so they stay on through a dip.
            let awake = self.awake + if threaded { self.awake / 4 } else { 0 };
            threads = self.threads_for(awake / TILES_A_THREAD, budget);
        }
        Ok(())
    }

    #[inline]
    fn step(&mut self, threads: usize) {
        let parity = self.parity();
        let [even, odd] = &mut self.store.phases;
        let (from, to) = if parity == 0 { (even, odd) } else { (odd, even) };
        let (level, kernel, counting) = (self.level, &self.kernel, self.counted);
        let previous = Previous {
            level,
            kernel,
            forward: parity == 0,
            counting,
            rows: &from.rows,
            links: &from.links,
            reaches: &from.reaches,
        };
        let Phase { rows, populations, reaches, due: woken, .. } = to;
        let mut whole =
            Share { first: 0, due: &mut from.due, rows, populations, reaches, woken, spilled: &mut self.spilled };
        let swept = if threads == 1 { sweep(&previous, &mut whole) } else { sweep_in_parts(&previous, whole, threads) };
        to.population = to.population.wrapping_add_signed(swept.growth);
        self.awake = swept.tiles;
        self.unchecked_work += swept.tiles + from.due.len() as u64;
        self.generation += 1;
        while let Some((tile, wakes)) = self.spilled.pop() {
            (0..3).filter(|&link| wakes[link]).for_each(|link| self.store.wake_neighbour(tile, parity, link));
        }
        self.store.collect_if_due();
    }
}

#[cfg(test)]
mod tests;
