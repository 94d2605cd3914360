//! The ways to reach every pair of rows, stepped in place.
//!
//! The matrix is cut into tiles of 16 upper rows by 16 lower rows. A step keeps the lower row as its
//! middle, so a band of tiles with the same lower rows is a task of its own: it is overwritten by the
//! pairs (middle, below), and swapping the tiles' pointers then regroups them by their new lower rows.
//! A tile of zeros is not stored.

use std::io::{self, Read, Write};

use fearless_simd::Level;
use num_bigint::BigUint;
use rayon::prelude::*;

use super::entry::Entry;
use super::kernel::{LANES, Lanes, Masks, Step};
use crate::backward::count::meter::Meter;
use crate::backward::count::residues::{Multiplier, Scale};
use crate::backward::count::strip::{ParentRow, Wanted};
use crate::simd::dispatch;
use crate::{Budget, Result};

const SIDE: usize = 16;

/// Narrower boards are padded with dead columns to fill a tile.
pub(super) const MIN_WIDTH: usize = SIDE.ilog2() as usize;

/// Fewer pairs than this are not worth a thread.
const PAIRS_PER_TASK: usize = 1 << 16;

/// Indexed by lower row / `LANES`, upper row, and lower row % `LANES`, as the kernel reads it.
type Tile<T> = Option<Box<[[[T; LANES]; SIDE]; SIDE / LANES]>>;

pub(super) struct Matrix<T> {
    /// Tiles along a side.
    side: usize,
    /// By lower rows, then upper rows.
    tiles: Vec<Tile<T>>,
}

/// What one step does.
pub(super) struct Advance<'a> {
    pub(super) masks: &'a Masks,
    pub(super) wanted: Wanted,
    /// Only rows below this number may follow.
    pub(super) belows: usize,
    pub(super) below: ParentRow,
    pub(super) meter: Meter,
    /// How often the ways are halved first.
    pub(super) halvings: u32,
    /// For residues, the multiplier for each degree of the new row. Without them, entries are bounds.
    pub(super) weights: Option<&'a [Multiplier]>,
    pub(super) level: Level,
}

/// One thread's memory.
struct Workspace {
    aboves: Vec<Lanes>,
    scratch: Vec<Lanes>,
    belows: [Vec<Lanes>; SIDE / LANES],
}

/// The memory for a matrix of this width, stepped by `threads` threads.
pub(super) fn bytes(width: usize, entry_bytes: usize, threads: usize) -> u64 {
    /// A pointer, and the allocator's header.
    const TILE_OVERHEAD: u64 = 24;
    let rows = 1u64 << width.max(MIN_WIDTH);
    let tile = (SIDE * SIDE * entry_bytes) as u64 + TILE_OVERHEAD;
    (rows / SIDE as u64).pow(2) * tile + (threads * 7 * size_of::<Lanes>()) as u64 * rows
}

impl<T: Entry> Matrix<T> {
    /// One way to reach two dead rows.
    pub(super) fn new(width: usize) -> Self {
        let side = (1 << width.max(MIN_WIDTH)) / SIDE;
        let mut tiles: Vec<Tile<T>> = vec![None; side * side];
        tiles[0].insert(Box::new(bytemuck::Zeroable::zeroed()))[0][0][0] = T::narrow(1);
        Self { side, tiles }
    }

    /// The ways to reach two dead rows.
    pub(super) fn dead_rows(&self) -> T {
        self.tiles[0].as_ref().map_or(T::zeroed(), |tile| tile[0][0][0])
    }

    /// Steps one row on, and returns the union of the results' bits, before they are rounded or reduced.
    pub(super) fn advance(&mut self, advance: &Advance, budget: &Budget) -> Result<u64> {
        let unions = self.for_each_band(budget, |band, first, space| {
            for group in 0..SIDE / LANES {
                space.step(band, first, group, advance);
            }
            match advance.weights {
                None => store(band, &space.belows, |_| T::round_up),
                Some(weights) => store(band, &space.belows, |below| {
                    let weight = weights[advance.meter.degree(below, advance.below.overlap)];
                    move |ways| T::narrow(weight.times(ways))
                }),
            }
        })?;
        for (row, column) in (0..self.side).flat_map(|row| (0..row).map(move |column| (row, column))) {
            self.tiles.swap(row * self.side + column, column * self.side + row);
        }
        Ok(unions.into_iter().fold(0, |all, union| all | union))
    }

    /// Joins the half swept so far to its mirror image, with the row of `advance` between them.
    pub(super) fn join_across(&mut self, advance: &Advance, budget: &Budget) -> Result<BigUint> {
        let sums = self.for_each_band(budget, |band, first, space| {
            let join = |group| {
                space.step(band, first, group, advance);
                let pairs = space.aboves.iter().zip(&space.belows[group]);
                sum_of_products(pairs.flat_map(|(above, below)| above.0.into_iter().zip(below.0)))
            };
            (0..SIDE / LANES).map(join).sum::<BigUint>()
        })?;
        Ok(sums.into_iter().sum())
    }

    /// Joins the half swept so far to one swept up from the other end. `value` reads an entry.
    pub(super) fn join(&self, other: &Self, value: impl Fn(T) -> u64 + Sync) -> BigUint {
        let join_tiles = |index: usize| {
            let mirror = index % self.side * self.side + index / self.side;
            let (tile, mirror) = (self.tiles[index].as_ref()?, other.tiles[mirror].as_ref()?);
            let pair =
                |a: usize, b: usize| (value(tile[b / LANES][a][b % LANES]), value(mirror[a / LANES][b][a % LANES]));
            Some(sum_of_products((0..SIDE * SIDE).map(|at| pair(at / SIDE, at % SIDE))))
        };
        (0..self.tiles.len()).into_par_iter().filter_map(join_tiles).sum()
    }

    /// The ways to reach the pairs, upper row first, that pass `test`. `value` reads an entry.
    pub(super) fn sum_where(
        &self,
        test: impl Fn(usize, usize) -> bool + Sync,
        value: impl Fn(T) -> u64 + Sync,
        budget: &Budget,
    ) -> Result<BigUint> {
        let sum_band = |(number, band): (usize, &[Tile<T>])| {
            let mut sum = 0u128;
            for (tile, first) in
                band.iter().zip((0..).step_by(SIDE)).filter_map(|(tile, at)| Some((tile.as_ref()?, at)))
            {
                let pairs = (0..SIDE * SIDE).map(|at| (at % SIDE, at / SIDE));
                for (a, b) in pairs.filter(|&(a, b)| test(first + a, number * SIDE + b)) {
                    sum += u128::from(value(tile[b / LANES][a][b % LANES]));
                }
            }
            budget.check().map(|()| BigUint::from(sum))
        };
        self.tiles.par_chunks(self.side).enumerate().map(sum_band).sum()
    }

    /// Runs `work` on each band that is not all zeros, with the band's first middle row.
    fn for_each_band<R: Send>(
        &mut self,
        budget: &Budget,
        work: impl Fn(&mut [Tile<T>], usize, &mut Workspace) -> R + Sync,
    ) -> Result<Vec<R>> {
        let rows = self.side * SIDE;
        let bands = self.tiles.par_chunks_mut(self.side).enumerate().with_min_len(PAIRS_PER_TASK.div_ceil(SIDE * rows));
        let lanes = |count| vec![Lanes::default(); count];
        let workspace = || Workspace {
            aboves: lanes(rows),
            scratch: lanes(2 * rows),
            belows: std::array::from_fn(|_| lanes(rows)),
        };
        bands
            .filter(|(_, band)| band.iter().any(Option::is_some))
            .map_init(workspace, |space, (number, band)| budget.check().map(|()| work(band, number * SIDE, space)))
            .collect()
    }

    /// Writes a byte for whether each tile is there, and then its entries, lowest byte first.
    pub(super) fn write(&self, sink: &mut dyn Write) -> io::Result<()> {
        let mut bytes = Vec::new();
        for tile in &self.tiles {
            bytes.clear();
            bytes.push(u8::from(tile.is_some()));
            for &entry in tile.iter().flat_map(|tile| tile.as_flattened().as_flattened()) {
                bytes.extend_from_slice(&entry.into().to_le_bytes()[..size_of::<T>()]);
            }
            sink.write_all(&bytes)?;
        }
        Ok(())
    }

    pub(super) fn read(&mut self, source: &mut impl Read) -> io::Result<()> {
        let mut number = |length| {
            let mut bytes = [0; 8];
            source.read_exact(&mut bytes[..length]).map(|()| u64::from_le_bytes(bytes))
        };
        for tile in &mut self.tiles {
            *tile = (number(1)? != 0).then(|| Box::new(bytemuck::Zeroable::zeroed()));
            for entry in tile.iter_mut().flat_map(|tile| tile.as_flattened_mut().as_flattened_mut()) {
                *entry = T::narrow(number(size_of::<T>())?);
            }
        }
        Ok(())
    }
}

impl Workspace {
    /// Fills `aboves` and `belows[group]` for one group of the band's middle rows.
    fn step<T: Entry>(&mut self, band: &[Tile<T>], first: usize, group: usize, advance: &Advance) {
        for (tile, aboves) in band.iter().zip(self.aboves.chunks_exact_mut(SIDE)) {
            let Some(tile) = tile else {
                aboves.fill(Lanes::default());
                continue;
            };
            for (to, from) in aboves.iter_mut().zip(&tile[group]) {
                to.0 = if advance.weights.is_some() { from.map(Into::into) } else { from.map(T::bound) };
            }
        }
        self.run_kernel(first + group * LANES, group, advance);
    }

    /// Apart from [`Workspace::step`], so that the kernel is not compiled again for each kind of entry.
    fn run_kernel(&mut self, middle: usize, group: usize, advance: &Advance) {
        let step = Step { masks: advance.masks, wanted: advance.wanted, given: advance.below.given, middle };
        let belows = &mut self.belows[group][..advance.belows];
        dispatch!(advance.level, simd => {
            if advance.halvings > 0 {
                for ways in self.aboves.iter_mut().flat_map(|lanes| &mut lanes.0) {
                    *ways = Scale::halve(*ways, advance.halvings);
                }
            }
            step.run(simd, &self.aboves, &mut self.scratch, belows);
        });
        if advance.below.given.care != 0 {
            let barred = belows.iter_mut().enumerate().filter(|&(below, _)| !advance.below.allows(below));
            barred.for_each(|(_, ways)| *ways = Lanes::default());
        }
    }
}

/// Overwrites `band` with `belows`, each passed through `reducer(row below)`. Returns the union of their bits.
fn store<T: Entry, F: Fn(u64) -> T>(
    band: &mut [Tile<T>],
    belows: &[Vec<Lanes>; SIDE / LANES],
    reducer: impl Fn(usize) -> F,
) -> u64 {
    let mut all = 0;
    for (tile, first) in band.iter_mut().zip((0..).step_by(SIDE)) {
        let results = belows.each_ref().map(|belows| &belows[first..first + SIDE]);
        let union =
            results.iter().flat_map(|results| *results).flat_map(|lanes| lanes.0).fold(0, |all, ways| all | ways);
        all |= union;
        if union == 0 {
            *tile = None;
            continue;
        }
        let tile = tile.get_or_insert_with(|| Box::new(bytemuck::Zeroable::zeroed()));
        for below in 0..SIDE {
            let reduce = reducer(first + below);
            for middle in 0..SIDE {
                let ways = results[middle / LANES][below].0[middle % LANES];
                tile[below / LANES][middle][below % LANES] = reduce(ways);
            }
        }
    }
    all
}

fn sum_of_products(factors: impl Iterator<Item = (u64, u64)>) -> BigUint {
    let (low, carries) = factors.fold((0u128, 0u64), |(low, carries), (a, b)| {
        let (low, carry) = low.overflowing_add(u128::from(a) * u128::from(b));
        (low, carries + u64::from(carry))
    });
    (BigUint::from(carries) << 128u32) + low
}
