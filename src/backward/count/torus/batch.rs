//! Sweeps a batch of lanes once round the torus.
//!
//! Each pair of rows has a cache line of eight words, and each lane has a field of bits in one of
//! those words. The fields are known to be wide enough, so plain additions of words serve them all.
//! From one start, the two rows below the cut and the band above it have few paths: those are listed
//! one by one, and only the rows between them run their circuits.

use std::sync::Arc;

use fearless_simd::{Level, Simd, SimdBase, SimdFrom, u64x8};

use super::circuit::{Places, RowCircuit, SumBlock};
use super::cut::{Lane, RowMap};
use super::prune::Pairs;
use super::relation::{Relation, members};
use crate::backward::count::grading::Grading;
use crate::backward::count::residues::Scale;
use crate::backward::count::strip::Wanted;
use crate::simd::dispatch;
use crate::{Budget, Result};

pub(super) const WORDS: usize = 8;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct CacheLine([u64; WORDS]);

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
    ways: Vec<CacheLine>,
    next: Vec<CacheLine>,
    slots: Vec<CacheLine>,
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
        self.circuits.iter().flat_map(|circuit| &circuit.blocks).map(SumBlock::slots).max().unwrap_or(0)
    }

    pub(super) fn workspace_bytes(&self) -> u64 {
        ((2 * self.most_lines() + self.most_slots()) * size_of::<CacheLine>()) as u64
    }

    pub(super) fn workspace(&self) -> BatchBuffers {
        let lines = |count| vec![CacheLine::default(); count];
        BatchBuffers { ways: lines(self.most_lines()), next: lines(self.most_lines()), slots: lines(self.most_slots()) }
    }

    /// Sweeps from all first pairs at once, which outweighs any one start.
    pub(super) fn bound(&self, budget: &Budget) -> Result<Bound> {
        let width = self.upward.width;
        let (mut ways, mut scale, mut seen) = (vec![1u64; self.first.len], Scale::default(), 1);
        let mut slots = Vec::new();
        for circuit in &self.circuits {
            budget.check()?;
            let halvings = scale.make_room(ways.iter().fold(0, |all, ways| all | ways), width);
            let mut next = Vec::with_capacity(circuit.outputs);
            for block in &circuit.blocks {
                slots.clear();
                slots.push(0);
                slots.extend(block.inputs.iter().map(|&input| Scale::halve(ways[input as usize], halvings)));
                for &[a, b] in &block.sums {
                    slots.push(slots[usize::from(a)] + slots[usize::from(b)]);
                }
                next.extend(block.outputs.iter().map(|&slot| slots[usize::from(slot)]));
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
        let field = |index: usize| (index % WORDS, (index / WORDS) as u32 * bits);
        space.ways[..self.first.len].fill(CacheLine::default());
        for (index, lane) in lanes.iter().enumerate() {
            let ((word, shift), [upper, lower]) = (field(index), lane.pair.map(usize::from));
            self.downward.for_each(self.opening[0], lower, upper, |third| {
                self.downward.for_each(self.opening[1], third, lower, |fourth| {
                    if let Some(place) = self.first.get(third, fourth) {
                        space.ways[place].0[word] |= 1 << shift;
                    }
                });
            });
        }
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
                dispatch!(self.level, simd => row.run(simd, &mut space.slots, next));
            }
            std::mem::swap(&mut space.ways, &mut space.next);
            (layers, pairs) = (next_layers, circuit.outputs);
        }
        for (index, start) in
            lanes.iter().enumerate().flat_map(|(index, lane)| lane.starts.iter().map(move |start| (index, start)))
        {
            budget.check()?;
            let ((word, shift), [upper, lower]) = (field(index), start.pair.map(usize::from));
            let ways = |place: usize| u128::from(space.ways[place].0[word] >> shift & u64::MAX >> (64 - bits));
            let (map, weight) = (&self.maps[usize::from(start.map)].0, u128::from(start.weight));
            let degree = self.grading.degree(upper, self.overlaps[0]) + self.grading.degree(lower, self.overlaps[1]);
            self.climb(&self.band, [upper, lower], degree, &mut |farthers, nearer, degree| {
                let place = |farther: usize| self.last.get(map[farther].into(), map[nearer].into());
                if self.grading.is_idle() {
                    return totals[0] += weight * members(farthers).filter_map(place).map(ways).sum::<u128>();
                }
                for (farther, place) in members(farthers).filter_map(|farther| Some((farther, place(farther)?))) {
                    let first = degree + self.grading.degree(farther, self.band[self.band.len() - 1].overlap);
                    for (layer, total) in totals.iter_mut().skip(first).take(layers).enumerate() {
                        *total += weight * ways(layer * pairs + place);
                    }
                }
            });
        }
        Ok(())
    }

    /// Lists the paths up through `band` from a pair. `visit` gets each set of last rows, the row below them, and the
    /// degree up to that row.
    fn climb(
        &self,
        band: &[BandRow],
        [middle, below]: [usize; 2],
        degree: usize,
        visit: &mut impl FnMut(&[u64], usize, usize),
    ) {
        let (row, rest) = band.split_first().expect("a band has rows");
        let aboves = self.upward.fitting_among(row.wanted, middle, below, row.pairs.uppers(middle));
        let aboves = &aboves[..self.upward.words];
        if rest.is_empty() {
            return visit(aboves, middle, degree);
        }
        for above in members(aboves) {
            self.climb(rest, [above, middle], degree + self.grading.degree(above, row.overlap), visit);
        }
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
    fn run<S: Simd>(&self, simd: S, slots: &mut [CacheLine], mut next: &mut [CacheLine]) {
        for block in &self.circuit.blocks {
            let first_sum = 1 + block.inputs.len();
            let slots = &mut slots[..block.slots()];
            self.gather(block, &mut slots[1..first_sum]);
            for (slot, &[a, b]) in (first_sum..slots.len()).zip(&block.sums) {
                let sum =
                    u64x8::simd_from(simd, slots[usize::from(a)].0) + u64x8::simd_from(simd, slots[usize::from(b)].0);
                sum.store_slice(&mut slots[slot].0);
            }
            let outputs;
            (outputs, next) = next.split_at_mut(block.outputs.len());
            for (output, &slot) in outputs.iter_mut().zip(&block.outputs) {
                *output = slots[usize::from(slot)];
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
                for word in &mut input.0 {
                    *word = (*word & ((1 << bits) - 1)) + u64::from((*word >> bits) as u32) * u64::from(gap);
                }
            }
        }
    }
}
