//! The ways to reach every pair of rows, stepped in place.
//!
//! The matrix is cut into tiles of 16 upper rows by 16 lower rows. A step keeps the lower row as its
//! middle, so a band of tiles with the same lower rows is a task of its own: it is overwritten by the
//! pairs (middle, below), and swapping the tiles' pointers then regroups them by their new lower rows.
//! A tile of zeros is not stored.

use std::array::from_fn;
use std::io::{self, Read, Write};

use fearless_simd::Level;
use num_bigint::BigUint;
use rayon::prelude::*;

use super::entry::Entry;
use super::kernel::{LANES, Lanes, Masks, Step};
use super::layout::{Layout, SIDE, place};
use crate::backward::count::grading::Grading;
use crate::backward::count::residues::{Multiplier, Scale, read_number};
use crate::backward::count::strip::{ParentRow, Wanted};
use crate::simd::dispatch;
use crate::{Budget, Result};

/// Fewer pairs than this are not worth a thread.
const PAIRS_PER_TASK: usize = 1 << 16;

/// Indexed by lower row / `LANES`, upper row, and lower row % `LANES`, as the kernel reads it.
type Tile<T> = Option<Box<[[[T; LANES]; SIDE]; SIDE / LANES]>>;

pub(super) struct Matrix<T> {
    layout: Layout,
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
    pub(super) grading: Grading,
    /// How often the ways are halved first.
    pub(super) halvings: u32,
    /// For residues, the multiplier for each degree of the new row. Without them, entries are bounds.
    pub(super) weights: Option<&'a [Multiplier]>,
    pub(super) level: Level,
}

/// One thread's memory.
struct Workspace {
    layout: Layout,
    aboves: Vec<Lanes>,
    scratch: Vec<Lanes>,
    belows: [Vec<Lanes>; SIDE / LANES],
}

/// The memory for a matrix that is stepped by `threads` threads.
pub(super) fn bytes(layout: Layout, entry_bytes: usize, threads: usize) -> u64 {
    const ALLOCATION_OVERHEAD: u64 = 16;
    let (side, tile) = (layout.side() as u64, (SIDE * SIDE * entry_bytes) as u64 + ALLOCATION_OVERHEAD);
    let workspaces = (threads * 7 * SIDE * size_of::<Lanes>()) as u64;
    side * (side * size_of::<Tile<u8>>() as u64 + layout.bands_kept() as u64 * tile + workspaces)
}

impl<T: Entry> Matrix<T> {
    /// One way to reach two dead rows.
    pub(super) fn new(layout: Layout) -> Self {
        let side = layout.side();
        let mut tiles: Vec<Tile<T>> = vec![None; side * side];
        tiles[0].insert(Box::new(bytemuck::Zeroable::zeroed()))[0][0][0] = T::narrow(1);
        Self { layout, tiles }
    }

    /// The ways to reach two dead rows.
    pub(super) fn dead_rows(&self) -> T {
        self.tiles[0].as_ref().map_or(T::zeroed(), |tile| tile[0][0][0])
    }

    /// Steps one row on, and returns the union of the results' bits, before they are rounded or reduced.
    pub(super) fn advance(&mut self, advance: &Advance, budget: &Budget) -> Result<u64> {
        let unions = self.for_each_band(budget, |band, number, space| {
            for group in 0..SIDE / LANES {
                space.step(band, number, group, advance);
            }
            match advance.weights {
                None => space.store(band, |_| T::round_up),
                Some(weights) => space.store(band, |below| {
                    let weight = weights[advance.grading.degree(below, advance.below.overlap)];
                    move |ways| T::narrow(weight.times(ways))
                }),
            }
        })?;
        self.regroup();
        Ok(unions.into_iter().fold(0, |all, union| all | union))
    }

    /// Moves each tile to the band of its new lower rows, or of their images.
    fn regroup(&mut self) {
        let (layout, side) = (self.layout, self.layout.side());
        let kept: Vec<_> = (0..side).filter(|&band| layout.weight(band) > 0).collect();
        for (count, &band) in kept.iter().enumerate() {
            for &other in &kept[..count] {
                self.tiles.swap(band * side + other, other * side + band);
                if layout.weight(band) == 2 && layout.weight(other) == 2 {
                    self.tiles.swap(band * side + layout.image(other), other * side + layout.image(band));
                }
            }
        }
        // A band that is its own image holds the image of each of its tiles too.
        for &band in kept.iter().filter(|&&band| layout.is_mirrored && layout.weight(band) == 1) {
            for &column in kept.iter().filter(|&&column| layout.weight(column) == 2) {
                let image = self.tiles[band * side + column].as_ref().map(|tile| {
                    let ways = |lower: usize, upper| tile[lower / LANES][place(upper, true)][lower % LANES];
                    Box::new(from_fn(|high| {
                        from_fn(|upper| from_fn(|low| ways(place(high * LANES + low, true), upper)))
                    }))
                });
                self.tiles[band * side + layout.image(column)] = image;
            }
        }
    }

    /// Joins the half swept so far to its mirror image, with the row of `advance` between them.
    pub(super) fn join_across(&mut self, advance: &Advance, budget: &Budget) -> Result<BigUint> {
        let layout = self.layout;
        let sums = self.for_each_band(budget, |band, number, space| {
            let join = |group| {
                space.step(band, number, group, advance);
                let pairs = space.aboves.iter().zip(&space.belows[group]);
                sum_of_products(pairs.flat_map(|(above, below)| above.0.into_iter().zip(below.0)))
            };
            (0..SIDE / LANES).map(join).sum::<BigUint>() * layout.weight(number)
        })?;
        Ok(sums.into_iter().sum())
    }

    /// Joins the half swept so far to one swept up from the other end. `value` reads an entry.
    pub(super) fn join(&self, other: &Self, value: impl Fn(T) -> u64 + Sync) -> BigUint {
        let (layout, side) = (self.layout, self.layout.side());
        let join_tiles = |index: usize| {
            let (band, column) = (index / side, index % side);
            let (tile, by_image) = (self.tiles[index].as_ref()?, layout.weight(column) == 0);
            let facing = if by_image { layout.image(column) * side + layout.image(band) } else { column * side + band };
            let facing = other.tiles[facing].as_ref()?;
            let pair = |a: usize, b: usize| {
                let (lower, upper) = (place(a, by_image), place(b, by_image));
                (value(tile[b / LANES][a][b % LANES]), value(facing[lower / LANES][upper][lower % LANES]))
            };
            Some(sum_of_products((0..SIDE * SIDE).map(|at| pair(at / SIDE, at % SIDE))) * layout.weight(band))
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
            for (tile, column) in band.iter().zip(0..).filter_map(|(tile, at)| Some((tile.as_ref()?, at))) {
                let pairs = (0..SIDE * SIDE).map(|at| (at % SIDE, at / SIDE));
                for (a, b) in pairs.filter(|&(a, b)| test(self.layout.row(column, a), self.layout.row(number, b))) {
                    sum += u128::from(value(tile[b / LANES][a][b % LANES]));
                }
            }
            budget.check().map(|()| BigUint::from(sum) * self.layout.weight(number))
        };
        self.tiles.par_chunks(self.layout.side()).enumerate().map(sum_band).sum()
    }

    /// Runs `work` on each band that is not all zeros, with its number.
    fn for_each_band<R: Send>(
        &mut self,
        budget: &Budget,
        work: impl Fn(&mut [Tile<T>], usize, &mut Workspace) -> R + Sync,
    ) -> Result<Vec<R>> {
        let (layout, rows) = (self.layout, self.layout.side() * SIDE);
        let bands =
            self.tiles.par_chunks_mut(layout.side()).enumerate().with_min_len(PAIRS_PER_TASK.div_ceil(SIDE * rows));
        let lanes = |count| vec![Lanes::default(); count];
        let workspace =
            || Workspace { layout, aboves: lanes(rows), scratch: lanes(2 * rows), belows: from_fn(|_| lanes(rows)) };
        bands
            .filter(|(_, band)| band.iter().any(Option::is_some))
            .map_init(workspace, |space, (number, band)| budget.check().map(|()| work(band, number, space)))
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
        let mut number = |length| read_number(source, length);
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
    fn step<T: Entry>(&mut self, band: &[Tile<T>], number: usize, group: usize, advance: &Advance) {
        for (column, tile) in band.iter().enumerate() {
            for first in (0..SIDE).step_by(4) {
                let aboves = &mut self.aboves[self.layout.row(column, first)..][..4];
                let Some(tile) = tile else {
                    aboves.fill(Lanes::default());
                    continue;
                };
                for (to, from) in aboves.iter_mut().zip(&tile[group][first..]) {
                    to.0 = if advance.weights.is_some() { from.map(Into::into) } else { from.map(T::bound) };
                }
            }
        }
        self.run_kernel(self.layout.row(number, group * LANES), group, advance);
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

    /// Overwrites `band` with `belows`, each passed through `reducer(row below)`. Returns the union of their bits.
    fn store<T: Entry, F: Fn(u64) -> T>(&self, band: &mut [Tile<T>], reducer: impl Fn(usize) -> F) -> u64 {
        let mut all = 0;
        for (column, tile) in band.iter_mut().enumerate() {
            let rows: [usize; SIDE] = from_fn(|below| self.layout.row(column, below));
            let results = |row: usize| from_fn::<_, { SIDE / LANES }, _>(|group| self.belows[group][row].0);
            let union = rows.iter().flat_map(|&row| results(row)).flatten().fold(0, |all, ways| all | ways);
            all |= union;
            if union == 0 {
                *tile = None;
                continue;
            }
            let tile = tile.get_or_insert_with(|| Box::new(bytemuck::Zeroable::zeroed()));
            let by_image = self.layout.weight(column) == 0;
            let middles: [usize; SIDE] = from_fn(|middle| place(middle, by_image));
            for (below, &row) in rows.iter().enumerate() {
                let (reduce, below) = (reducer(row), place(below, by_image));
                for (&middle, &ways) in middles.iter().zip(results(row).as_flattened()) {
                    tile[below / LANES][middle % SIDE][below % LANES] = reduce(ways);
                }
            }
        }
        all
    }
}

fn sum_of_products(factors: impl Iterator<Item = (u64, u64)>) -> BigUint {
    let (low, carries) = factors.fold((0u128, 0u64), |(low, carries), (a, b)| {
        let (low, carry) = low.overflowing_add(u128::from(a) * u128::from(b));
        (low, carries + u64::from(carry))
    });
    (BigUint::from(carries) << 128u32) + low
}
