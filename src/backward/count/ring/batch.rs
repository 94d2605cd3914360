//! Sweeps a batch of starts once round the torus.
//!
//! Each pair of rows has a cache line of eight words, and each start has a field of bits in one of
//! those words. The fields are known to be wide enough, so plain additions of words serve them all.
//! From one start, two rows on either side reach few pairs, each in one way: those are listed one
//! by one, and only the rows between them run their circuits.

use std::sync::Arc;

use fearless_simd::{Level, Simd, SimdBase, SimdFrom, u64x8};

use super::circuit::{Block, Circuit, Places};
use super::cut::Start;
use super::relation::Relation;
use crate::backward::count::residues::Scale;
use crate::backward::count::strip::Wanted;
use crate::simd::dispatch;
use crate::{Budget, Result};

pub(super) const WORDS: usize = 8;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Line([u64; WORDS]);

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

    pub(super) fn starts_per_batch(self) -> usize {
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
    /// The two rows after the cut, then the two before it, nearest first.
    pub(super) beside: [Wanted; 4],
    /// The pairs before the first circuit.
    pub(super) first: Places,
    pub(super) circuits: Vec<Arc<Circuit>>,
    /// The pairs after the last circuit.
    pub(super) last: Places,
    pub(super) by_population: bool,
    pub(super) level: Level,
}

/// One thread's memory. Counting by population keeps a layer of ways for each number of live cells
/// in the rows that have been summed over.
pub(super) struct Workspace {
    ways: Vec<Line>,
    next: Vec<Line>,
    slots: Vec<Line>,
}

/// What is known of the ways before any start is swept.
pub(super) enum Bound {
    /// No pair is reached from one start in `2^bits` ways or more.
    Ways { bits: u32 },
    /// The ways pass a word, and the count is below `2^bits`.
    Count { bits: u64 },
}

impl CutTorus {
    fn layers_per_row(&self) -> usize {
        if self.by_population { self.upward.width } else { 0 }
    }

    fn most_lines(&self) -> usize {
        let lines = self.circuits.iter().zip(1..).map(|(row, y)| row.outputs * (1 + y * self.layers_per_row()));
        lines.fold(self.first.len, usize::max)
    }

    fn most_slots(&self) -> usize {
        self.circuits.iter().flat_map(|circuit| &circuit.blocks).map(Block::slots).max().unwrap_or(0)
    }

    pub(super) fn workspace_bytes(&self) -> u64 {
        ((2 * self.most_lines() + self.most_slots()) * size_of::<Line>()) as u64
    }

    pub(super) fn workspace(&self) -> Workspace {
        let lines = |count| vec![Line::default(); count];
        Workspace { ways: lines(self.most_lines()), next: lines(self.most_lines()), slots: lines(self.most_slots()) }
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
        // The two rows at the cut close each path in at most 4^width ways.
        Ok(Bound::Count { bits: u64::from(u128::BITS - paths.leading_zeros()) + scale.total + 2 * width as u64 })
    }

    /// Adds the parents through `starts` to `totals`: by population, or all to its only entry.
    pub(super) fn sweep(
        &self,
        starts: &[Start],
        arithmetic: Arithmetic,
        space: &mut Workspace,
        totals: &mut [u128],
        budget: &Budget,
    ) -> Result<()> {
        let bits = arithmetic.field_bits();
        let field = |index: usize| (index % WORDS, (index / WORDS) as u32 * bits);
        space.ways[..self.first.len].fill(Line::default());
        for (index, start) in starts.iter().enumerate() {
            let (word, shift) = field(index);
            let (upper, lower) = (start.upper.into(), start.lower.into());
            two_rows_on(&self.downward, &self.beside[..2], upper, lower, |third, fourth| {
                if let Some(place) = self.first.get(third, fourth) {
                    space.ways[place].0[word] |= 1 << shift;
                }
            });
        }
        let (mut layers, mut pairs) = (1, self.first.len);
        for circuit in &self.circuits {
            budget.check()?;
            let next_layers = layers + self.layers_per_row();
            for layer in 0..next_layers {
                let row = Row {
                    circuit,
                    ways: &space.ways[..layers * pairs],
                    layer: self.by_population.then_some((layer, pairs)),
                    arithmetic,
                    residue_bits: residue_bits(self.upward.width),
                };
                let next = &mut space.next[layer * circuit.outputs..];
                dispatch!(self.level, simd => row.run(simd, &mut space.slots, next));
            }
            std::mem::swap(&mut space.ways, &mut space.next);
            (layers, pairs) = (next_layers, circuit.outputs);
        }
        for (index, start) in starts.iter().enumerate() {
            let (word, shift) = field(index);
            let (upper, lower) = (usize::from(start.upper), usize::from(start.lower));
            two_rows_on(&self.upward, &self.beside[2..], lower, upper, |nearer, farther| {
                let Some(place) = self.last.get(farther, nearer) else { return };
                let population = || [upper, lower, nearer, farther].iter().map(|row| row.count_ones() as usize).sum();
                let first = if self.by_population { population() } else { 0 };
                for (layer, total) in totals[first..first + layers].iter_mut().enumerate() {
                    let ways = space.ways[layer * pairs + place].0[word] >> shift & u64::MAX >> (64 - bits);
                    *total += u128::from(ways) * u128::from(start.weight);
                }
            });
        }
        Ok(())
    }
}

/// Calls `visit` with each third and fourth row that can follow `first` and `second`.
fn two_rows_on(
    relation: &Relation,
    wanted: &[Wanted],
    first: usize,
    second: usize,
    mut visit: impl FnMut(usize, usize),
) {
    relation.for_each(wanted[0], second, first, |third| {
        relation.for_each(wanted[1], third, second, |fourth| visit(third, fourth));
    });
}

/// One run of a circuit.
struct Row<'a> {
    circuit: &'a Circuit,
    ways: &'a [Line],
    /// When counting by population: the layer to make, and the length of the layers in `ways`.
    layer: Option<(usize, usize)>,
    arithmetic: Arithmetic,
    residue_bits: u32,
}

impl Row<'_> {
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, slots: &mut [Line], mut next: &mut [Line]) {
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
    fn gather(&self, block: &Block, inputs: &mut [Line]) {
        if let Some((layer, length)) = self.layer {
            for ((input, &place), &population) in inputs.iter_mut().zip(&block.inputs).zip(&block.populations) {
                let from = layer.checked_sub(population.into());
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
