//! Sweeps a batch of lanes once round the torus.
//!
//! Each pair of rows has a cache line of eight words, and each lane has a field of bits in one of
//! those words. The fields are known to be wide enough, so plain additions of words serve them all.
//! From one start, the two rows below the cut and the band above it have few paths: those are listed
//! one by one, and only the rows between them run their circuits.

use std::sync::Arc;

use fearless_simd::{Level, Simd, SimdBase, SimdFrom, u64x8};

use super::circuit::{Operands, Places, RowCircuit, Slot, SumBlock};
use super::cut::{Lane, RowMap};
use super::prune::Pairs;
use super::relation::{Fitting, Relation};
use crate::backward::count::grading::Grading;
use crate::backward::count::residues::Scale;
use crate::backward::count::strip::Wanted;
use crate::pages::{Pages, prefetch};
use crate::simd::dispatch;
use crate::{Budget, Result};

pub(super) const WORDS: usize = 8;

type CacheLine = [u64; WORDS];

/// Room for any slot, so that none needs a check. Only those in use are touched.
type Slots = [CacheLine; 1 << Slot::BITS];

/// How the ways are kept from overflowing.
#[derive(Clone, Copy)]
pub(super) enum Arithmetic {
    /// They never pass this many bits.
    Exact(u32),
    /// They are reduced modulo this prime, just below `2^residue_bits`.
    Modulo(u64),
}

impl Arithmetic {
    fn field_bits(self) -> u32 {
        match self {
            Self::Exact(bits) => bits,
            Self::Modulo(_) => 64,
        }
    }

    pub(super) fn lanes_per_batch(self) -> usize {
        WORDS * (64 / self.field_bits()) as usize
    }
}

/// Reduced ways have one bit more than this, and `2^width` of them must add up within a word.
pub(super) fn residue_bits(width: usize) -> u32 {
    63 - width as u32
}

/// A torus, cut open and compiled.
pub(super) struct CutTorus {
    pub(super) upward: Relation,
    pub(super) downward: Relation,
    /// The two rows after the cut.
    pub(super) opening: [Wanted; 2],
    /// The rows before the cut, nearest first.
    pub(super) band: Vec<BandRow>,
    /// The cells that overlap the target in the upper and the lower row at the cut.
    pub(super) overlaps: [u32; 2],
    pub(super) maps: Vec<RowMap>,
    /// The pairs before the first circuit.
    pub(super) first: Places,
    pub(super) circuits: Vec<Arc<RowCircuit>>,
    /// The pairs after the last circuit.
    pub(super) last: Places,
    pub(super) grading: Grading,
    pub(super) level: Level,
}

pub(super) struct BandRow {
    pub(super) wanted: Wanted,
    /// The pairs of the row above and this one.
    pub(super) pairs: Pairs,
    /// The cells that overlap the target in the row above.
    pub(super) overlap: u32,
}

/// One thread's memory. It has a layer of ways for each degree of the rows that have been summed over.
pub(super) struct BatchBuffers {
    ways: Pages<CacheLine>,
    next: Pages<CacheLine>,
    slots: Pages<CacheLine>,
}

/// What is known of the ways before any start is swept.
pub(super) enum Bound {
    /// No pair is reached from one start in `2^bits` ways or more.
    Ways { bits: u32 },
    /// The ways pass a word, and the count is below `2^bits`.
    Count { bits: u64 },
}

impl CutTorus {
    /// The layers after `circuit`, from those before it.
    fn grown(&self, layers: usize, circuit: &RowCircuit) -> usize {
        (layers + circuit.growth).min(self.grading.degrees())
    }

    fn most_lines(&self) -> usize {
        let next = |(layers, most): (usize, usize), circuit: &Arc<RowCircuit>| {
            let layers = self.grown(layers, circuit);
            (layers, most.max(layers * circuit.outputs))
        };
        self.circuits.iter().fold((1, self.first.len), next).1
    }

    fn most_slots(&self) -> usize {
        self.circuits.iter().flat_map(|circuit| &circuit.blocks).map(|block| block.slots).max().unwrap_or(0)
    }

    pub(super) fn workspace_bytes(&self) -> u64 {
        ((2 * self.most_lines() + self.most_slots()) * size_of::<CacheLine>()) as u64
    }

    pub(super) fn workspace(&self) -> Result<BatchBuffers> {
        let layers = || Pages::for_random_access(self.most_lines());
        Ok(BatchBuffers { ways: layers()?, next: layers()?, slots: Pages::new(1 << Slot::BITS)? })
    }

    /// Sweeps from all first pairs at once, which outweighs any one start.
    pub(super) fn bound(&self, budget: &Budget) -> Result<Bound> {
        let width = self.upward.width;
        let (mut ways, mut scale, mut seen) = (vec![1u64; self.first.len], Scale::default(), 1);
        let mut slots = vec![0; self.most_slots()];
        for circuit in &self.circuits {
            budget.check()?;
            let halvings = scale.make_room(ways.iter().fold(0, |all, ways| all | ways), width);
            let mut next = Vec::with_capacity(circuit.outputs);
            for block in &circuit.blocks {
                for (slot, &input) in slots[1..].iter_mut().zip(&block.inputs) {
                    *slot = Scale::halve(ways[input as usize], halvings);
                }
                for [a, b, _, sum] in block.sums.iter().map(|sum| sum.slots()) {
                    slots[sum] = slots[a] + slots[b];
                }
                next.extend(
                    block.outputs.iter().map(|terms| terms.slots().map(|term| slots[term]).iter().sum::<u64>()),
                );
            }
            ways = next;
            seen = ways.iter().fold(seen, |all, ways| all | ways);
        }
        if scale.total == 0 {
            return Ok(Bound::Ways { bits: seen.ilog2() + 1 });
        }
        let paths: u128 = ways.iter().map(|&ways| u128::from(ways)).sum();
        // Each path is closed by as many rows as the band has.
        let closing = (self.band.len() * width) as u64;
        Ok(Bound::Count { bits: u64::from(u128::BITS - paths.leading_zeros()) + scale.total + closing })
    }

    /// Adds the parents through the starts of `lanes` to `totals`, by degree.
    pub(super) fn sweep(
        &self,
        lanes: &[Lane],
        arithmetic: Arithmetic,
        space: &mut BatchBuffers,
        totals: &mut [u128],
        budget: &Budget,
    ) -> Result<()> {
        let bits = arithmetic.field_bits();
        self.open(lanes, bits, &mut space.ways[..self.first.len]);
        let slots = space.slots.first_chunk_mut().expect("there is room for every slot");
        let (mut layers, mut pairs) = (1, self.first.len);
        for circuit in &self.circuits {
            let next_layers = self.grown(layers, circuit);
            for layer in 0..next_layers {
                budget.check()?;
                let row = RowStep {
                    circuit,
                    ways: &space.ways[..layers * pairs],
                    layer: (!self.grading.is_idle()).then_some((layer, pairs)),
                    arithmetic,
                    residue_bits: residue_bits(self.upward.width),
                };
                let next = &mut space.next[layer * circuit.outputs..];
                dispatch!(self.level, simd => row.run(simd, slots, next));
            }
            std::mem::swap(&mut space.ways, &mut space.next);
            (layers, pairs) = (next_layers, circuit.outputs);
        }
        let band: Vec<_> = self.band.iter().map(|row| (row, self.upward.giving(row.wanted))).collect();
        let (ways, mut ends) = (&space.ways[..], Vec::new());
        for (index, lane) in lanes.iter().enumerate() {
            let (word, shift) = field(index, bits);
            for start in &lane.starts {
                budget.check()?;
                let mut add = |ends: &mut Vec<PathEnd>| {
                    for layer in 0..layers {
                        let ways = |end: &PathEnd| {
                            ways[layer * pairs + end.place as usize][word] >> shift & u64::MAX >> (64 - bits)
                        };
                        for ends in ends.chunk_by(|a, b| a.degree == b.degree) {
                            if let Some(total) = totals.get_mut(ends[0].degree as usize + layer) {
                                *total +=
                                    u128::from(start.weight) * ends.iter().map(ways).map(u128::from).sum::<u128>();
                            }
                        }
                    }
                    ends.clear();
                };
                let [upper, lower] = start.pair.map(usize::from);
                let degree =
                    self.grading.degree(upper, self.overlaps[0]) + self.grading.degree(lower, self.overlaps[1]);
                let map = &self.maps[usize::from(start.map)].0;
                Climb { torus: self, map, ways, ends: &mut ends, add: &mut add }.up(&band, [upper, lower], degree);
                add(&mut ends);
            }
        }
        Ok(())
    }

    /// Gives each lane one way to each pair that two rows take it to.
    fn open(&self, lanes: &[Lane], bits: u32, mut ways: &mut [CacheLine]) {
        let [to_third, to_fourth] = self.opening.map(|wanted| self.downward.giving(wanted));
        let (rows, words) = (1usize << self.upward.width, self.upward.words);
        let (all, mut reaching) = (vec![u64::MAX >> 64usize.saturating_sub(rows); words], vec![Vec::new(); rows]);
        for (index, Lane { pair: [upper, lower], .. }) in lanes.iter().enumerate() {
            to_third.for_each((*lower).into(), (*upper).into(), &all, |third| reaching[third].push((index, *lower)));
        }
        // Taking one third row at a time keeps its pairs in the cache.
        for (third, reaching) in reaching.iter().enumerate() {
            let (first, own) = (self.first.len - ways.len(), self.first.with_upper[third]);
            let own = ways.split_off_mut(..own).expect("the places are in order of upper row");
            own.fill(CacheLine::default());
            for &(index, lower) in reaching {
                let (word, shift) = field(index, bits);
                to_fourth.for_each(third, lower.into(), &all, |fourth| {
                    if let Some(place) = self.first.get(third, fourth) {
                        own[place - first][word] |= 1 << shift;
                    }
                });
            }
        }
    }
}

/// The word and the bit at which a lane's field starts.
fn field(lane: usize, bits: u32) -> (usize, u32) {
    (lane % WORDS, (lane / WORDS) as u32 * bits)
}

/// Where a path through the band meets the sweep, and the degree of its rows.
struct PathEnd {
    place: u32,
    degree: u32,
}

/// Lists the paths from one start. Their ways are read many at a time, so that the cache's misses overlap.
struct Climb<'a> {
    torus: &'a CutTorus,
    /// Takes the start's rows to those of its lane.
    map: &'a [u16],
    ways: &'a [CacheLine],
    ends: &'a mut Vec<PathEnd>,
    /// Takes the ends off the list.
    add: &'a mut dyn FnMut(&mut Vec<PathEnd>),
}

impl Climb<'_> {
    fn up(&mut self, band: &[(&BandRow, Fitting)], [middle, below]: [usize; 2], degree: usize) {
        const AT_ONCE: usize = 256;
        let ((row, fitting), rest) = band.split_first().expect("a band has rows");
        let (uppers, grading) = (row.pairs.uppers(middle), self.torus.grading);
        let degree = |above| if grading.is_idle() { 0 } else { degree + grading.degree(above, row.overlap) };
        if !rest.is_empty() {
            return fitting.for_each(middle, below, uppers, |above| self.up(rest, [above, middle], degree(above)));
        }
        if self.ends.len() >= AT_ONCE {
            (self.add)(self.ends);
        }
        let lower = self.map[middle].into();
        fitting.for_each(middle, below, uppers, |above| {
            if let Some(place) = self.torus.last.get(self.map[above].into(), lower) {
                prefetch(self.ways, place);
                self.ends.push(PathEnd { place: place as u32, degree: degree(above) as u32 });
            }
        });
    }
}

/// One run of a circuit.
struct RowStep<'a> {
    circuit: &'a RowCircuit,
    ways: &'a [CacheLine],
    /// When degrees matter: the layer to make, and the length of the layers in `ways`.
    layer: Option<(usize, usize)>,
    arithmetic: Arithmetic,
    residue_bits: u32,
}

impl RowStep<'_> {
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, slots: &mut Slots, mut next: &mut [CacheLine]) {
        for (number, block) in self.circuit.blocks.iter().enumerate() {
            self.gather(block, &mut slots[1..=block.inputs.len()]);
            let coming = self.circuit.blocks.get(number + 1).map_or(&[][..], |block| &block.inputs);
            let outputs;
            (outputs, next) = next.split_at_mut(block.outputs.len());
            // The compiler does not unroll this loop by itself. It leaves the memory idle, so the lines that will be
            // needed next are fetched meanwhile.
            let (fours, rest) = block.sums.as_chunks::<4>();
            for (at, sums) in fours.iter().enumerate() {
                prefetch(self.ways, coming.get(at).map_or(0, |&place| place as usize));
                prefetch(outputs, at);
                add(simd, sums, slots);
            }
            add(simd, rest, slots);
            for (output, terms) in outputs.iter_mut().zip(&block.outputs) {
                let [a, b, c, d] = terms.slots();
                (sum(simd, slots, a, b) + sum(simd, slots, c, d)).store_slice(output);
            }
        }
    }

    #[inline(always)]
    fn gather(&self, block: &SumBlock, inputs: &mut [CacheLine]) {
        if let Some((layer, length)) = self.layer {
            for ((input, &place), &degree) in inputs.iter_mut().zip(&block.inputs).zip(&block.degrees) {
                let from = layer.checked_sub(degree as usize);
                *input =
                    from.and_then(|from| self.ways.get(from * length + place as usize)).copied().unwrap_or_default();
            }
        } else {
            for (input, &place) in inputs.iter_mut().zip(&block.inputs) {
                *input = self.ways[place as usize];
            }
        }
        if let Arithmetic::Modulo(prime) = self.arithmetic {
            // 2^bits is `gap` modulo the prime, so the high bits fold onto the low ones.
            let (bits, gap) = (self.residue_bits, ((1 << self.residue_bits) - prime) as u32);
            for input in inputs {
                for word in input {
                    *word = (*word & ((1 << bits) - 1)) + u64::from((*word >> bits) as u32) * u64::from(gap);
                }
            }
        }
    }
}

#[inline(always)]
fn add<S: Simd>(simd: S, sums: &[Operands], slots: &mut Slots) {
    for operands in sums {
        let [a, b, _, own] = operands.slots();
        sum(simd, slots, a, b).store_slice(&mut slots[own]);
    }
}

#[inline(always)]
fn sum<S: Simd>(simd: S, slots: &Slots, a: usize, b: usize) -> u64x8<S> {
    u64x8::simd_from(simd, slots[a]) + u64x8::simd_from(simd, slots[b])
}
