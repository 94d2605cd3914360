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

use super::entry::EntryEncoding;
use super::kernel::{LANES, Lanes, Masks, RowKernel};
use super::layout::{RowLayout, SIDE, place};
use crate::backward::count::grading::Grading;
use crate::backward::count::residues::{Multiplier, Scale, read_number};
use crate::backward::count::strip::{ParentRow, Wanted};
use crate::backward::parallel;
use crate::simd::dispatch;
use crate::{Budget, Result};

/// Fewer pairs than this are not worth a thread.
const PAIRS_PER_TASK: usize = 1 << 16;

/// The entries of a tile, by lower row / `LANES`, upper row, and lower row % `LANES`, as the kernel reads them.
const ENTRIES: usize = SIDE * SIDE;
type MatrixTile = Option<Box<[u64]>>;

fn entry(upper: usize, lower: usize) -> usize {
    (lower / LANES * SIDE + upper) * LANES + lower % LANES
}

pub(super) struct Matrix {
    layout: RowLayout,
    encoding: EntryEncoding,
    /// By lower rows, then upper rows.
    tiles: Vec<MatrixTile>,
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
struct BandBuffers {
    layout: RowLayout,
    encoding: EntryEncoding,
    aboves: Vec<Lanes>,
    scratch: Vec<Lanes>,
    belows: [Vec<Lanes>; SIDE / LANES],
}

/// The memory for a matrix that is stepped by `threads` threads.
pub(super) fn bytes(layout: RowLayout, entry_bytes: usize, threads: usize) -> u64 {
    const ALLOCATION_OVERHEAD: u64 = 16;
    let (side, tile) = (layout.side() as u64, (SIDE * SIDE * entry_bytes) as u64 + ALLOCATION_OVERHEAD);
    let workspaces = (threads * 7 * SIDE * size_of::<Lanes>()) as u64;
    side * (side * size_of::<MatrixTile>() as u64 + layout.bands_kept() as u64 * tile + workspaces)
}

fn blank(encoding: EntryEncoding) -> Box<[u64]> {
    vec![0; ENTRIES * encoding.bytes / 8].into()
}

impl Matrix {
    /// One way to reach two dead rows.
    pub(super) fn new(layout: RowLayout, encoding: EntryEncoding) -> Self {
        let mut tiles = vec![None; layout.side().pow(2)];
        tiles[0].insert(blank(encoding))[0] = 1;
        Self { layout, encoding, tiles }
    }

    /// Steps one row on, and returns the union of the results' bits, before they are rounded or reduced.
    pub(super) fn advance(&mut self, advance: &Advance, budget: &Budget) -> Result<u64> {
        let unions = self.for_each_band(budget, |band, number, space| {
            (0..SIDE / LANES).for_each(|group| space.step(band, number, group, advance));
            space.store(band, advance)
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
                    let (mut image, [mut from, mut to]) = (blank(self.encoding), [[0; ENTRIES]; 2]);
                    let ways = self.encoding.decode(tile, &mut from);
                    self.encoding.encode(&mut image, &mut to, |values| {
                        pairs().for_each(|(a, b)| values[entry(a, b)] = ways[entry(place(a, true), place(b, true))]);
                    });
                    image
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

    /// Joins the half swept so far to one swept up from the other end.
    pub(super) fn join(&self, other: &Self, budget: &Budget) -> Result<BigUint> {
        let (layout, side) = (self.layout, self.layout.side());
        self.sum_tiles(budget, &|band, column, ways| {
            let (by_image, mut buffer) = (layout.weight(column) == 0, [0; ENTRIES]);
            let facing = if by_image { layout.image(column) * side + layout.image(band) } else { column * side + band };
            let Some(facing) = &other.tiles[facing] else { return BigUint::ZERO };
            let facing = self.encoding.decode(facing, &mut buffer);
            sum_of_products(
                pairs().map(|(a, b)| (ways[entry(a, b)], facing[entry(place(b, by_image), place(a, by_image))])),
            )
        })
    }

    /// The ways to reach the pairs, upper row first, that pass `test`.
    pub(super) fn sum_where(&self, test: &(dyn Fn(usize, usize) -> bool + Sync), budget: &Budget) -> Result<BigUint> {
        self.sum_tiles(budget, &|band, column, ways| {
            let passing = pairs().filter(|&(a, b)| test(self.layout.row(column, a), self.layout.row(band, b)));
            passing.map(|(a, b)| u128::from(ways[entry(a, b)])).sum::<u128>().into()
        })
    }

    /// Adds up `term(band, column, entries)` over all tiles, those of the images included.
    fn sum_tiles(&self, budget: &Budget, term: &(dyn Fn(usize, usize, &[u64]) -> BigUint + Sync)) -> Result<BigUint> {
        let sum_band = |(number, band): (usize, &[MatrixTile])| {
            let (tiles, mut buffer) =
                (band.iter().zip(0..).filter_map(|(tile, at)| Some((tile.as_ref()?, at))), [0; ENTRIES]);
            let terms = tiles.map(|(tile, column)| term(number, column, self.encoding.decode(tile, &mut buffer)));
            budget.check().map(|()| terms.sum::<BigUint>() * self.layout.weight(number))
        };
        Ok(parallel::try_map(self.tiles.chunks(self.layout.side()).enumerate(), sum_band)?.into_iter().sum())
    }

    /// Runs `work` on each band that is not all zeros, with its number.
    fn for_each_band<R: Send>(
        &mut self,
        budget: &Budget,
        work: impl Fn(&mut [MatrixTile], usize, &mut BandBuffers) -> R + Sync,
    ) -> Result<Vec<R>> {
        let (layout, encoding, rows) = (self.layout, self.encoding, self.layout.side() * SIDE);
        let bands =
            self.tiles.par_chunks_mut(layout.side()).enumerate().with_min_len(PAIRS_PER_TASK.div_ceil(SIDE * rows));
        let lanes = |count| vec![Lanes::default(); count];
        let workspace = || BandBuffers {
            layout,
            encoding,
            aboves: lanes(rows),
            scratch: lanes(2 * rows),
            belows: from_fn(|_| lanes(rows)),
        };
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
            bytes.extend(tile.iter().flatten().flat_map(|word| word.to_le_bytes()));
            sink.write_all(&bytes)?;
        }
        Ok(())
    }

    pub(super) fn read(&mut self, source: &mut impl Read) -> io::Result<()> {
        for tile in &mut self.tiles {
            *tile = (read_number(source, 1)? != 0).then(|| blank(self.encoding));
            for word in tile.iter_mut().flatten() {
                *word = read_number(source, 8)?;
            }
        }
        Ok(())
    }
}

/// Each upper and lower place in a tile.
fn pairs() -> impl Iterator<Item = (usize, usize)> {
    (0..ENTRIES).map(|at| (at % SIDE, at / SIDE))
}

impl BandBuffers {
    /// Fills `aboves` and `belows[group]` for one group of the band's middle rows.
    fn step(&mut self, band: &[MatrixTile], number: usize, group: usize, advance: &Advance) {
        let (words, mut buffer) = (SIDE * LANES * self.encoding.bytes / 8, [0; SIDE * LANES]);
        for (column, tile) in band.iter().enumerate() {
            let ways = tile.as_ref().map_or(&[0; SIDE * LANES][..], |tile| {
                self.encoding.decode(&tile[group * words..][..words], &mut buffer)
            });
            for (first, ways) in (0..SIDE).step_by(4).zip(ways.as_chunks::<LANES>().0.as_chunks::<4>().0) {
                self.aboves[self.layout.row(column, first)..][..4].copy_from_slice(&ways.map(Lanes));
            }
        }
        let middle = self.layout.row(number, group * LANES);
        let step = RowKernel { masks: advance.masks, wanted: advance.wanted, given: advance.below.given, middle };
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

    /// Overwrites `band` with `belows`, weighted if they are residues. Returns the union of their bits.
    fn store(&self, band: &mut [MatrixTile], advance: &Advance) -> u64 {
        let (mut all, mut buffer) = (0, [0; ENTRIES]);
        for (column, tile) in band.iter_mut().enumerate() {
            let rows: [usize; SIDE] = from_fn(|below| self.layout.row(column, below));
            let results = |row: usize| from_fn::<_, { SIDE / LANES }, _>(|group| self.belows[group][row].0);
            let union = rows.iter().flat_map(|&row| results(row)).flatten().fold(0, |all, ways| all | ways);
            all |= union;
            if union == 0 {
                *tile = None;
                continue;
            }
            let by_image = self.layout.weight(column) == 0;
            let middles: [usize; SIDE] = from_fn(|middle| place(middle, by_image));
            self.encoding.encode(tile.get_or_insert_with(|| blank(self.encoding)), &mut buffer, |values| {
                let values = &mut values[..ENTRIES];
                for (below, &row) in rows.iter().enumerate() {
                    let (mut ways, below) = (results(row), place(below, by_image));
                    if let Some(weights) = advance.weights {
                        let weight = weights[advance.grading.degree(row, advance.below.overlap)];
                        ways.as_flattened_mut().iter_mut().for_each(|ways| *ways = weight.times(*ways));
                    }
                    for (&middle, &ways) in middles.iter().zip(ways.as_flattened()) {
                        values[entry(middle, below) % ENTRIES] = ways;
                    }
                }
            });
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
