//! Belief propagation over a rectangle of blocks, several generations deep.
//!
//! Each generation before the target is a layer of blocks. Within a layer, blocks exchange beliefs
//! about the cells that they share. Between layers, a cell's belief is the evidence on the block
//! that gives birth to it, and that block answers with how likely it finds the cell. Feeding a
//! little of each belief back in (reinforcement) hardens them, over the sweeps, into one pattern.
//!
//! With `g` groups, block `i` in reading order is lane `i / g` of group `i % g`. A group's
//! neighbours are then the lanes of one or two other groups, perhaps shifted.

use std::ops::Range;

use fastrand::Rng;
use fearless_simd::{Level, Simd, f32x8, prelude::*};

use super::block::{self, FULL_WEIGHT, LANES, MOST_ODDS, Odds, Weights};
use super::prior::Prior;
use super::tuning::{self, Role};
use crate::backward::belief::states::{OVERLAPS, SIDES};
use crate::backward::problem::Fates;
use crate::simd::dispatch;

/// The floats that one group sends.
const MESSAGES: usize = 4 * OVERLAPS * LANES;
/// The floats before the first group's: an even message, which a block hears from beyond an edge.
const UNSENT: usize = OVERLAPS * LANES;
pub(super) const BYTES_PER_BLOCK: usize = (MESSAGES / LANES + 16) * size_of::<f32>();

/// The blocks of one layer, and whether each pair of opposite edges is joined.
#[derive(Clone, Copy)]
pub(super) struct Lattice {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) wraps: [bool; 2],
}

impl Lattice {
    pub(super) fn area(self) -> usize {
        self.width * self.height
    }

    /// The marked blocks and those around them.
    pub(super) fn spread(self, marked: &[bool]) -> Vec<bool> {
        SIDES.chunks(2).fold(marked.to_vec(), |marked, sides| {
            let is_marked = |block, side| self.beside(block, side).is_some_and(|near| marked[near]);
            (0..marked.len()).map(|block| marked[block] || sides.iter().any(|&side| is_marked(block, side))).collect()
        })
    }

    fn beside(self, block: usize, (dx, dy): (i64, i64)) -> Option<usize> {
        let along = |at: usize, step: i64, length: usize, wraps: bool| {
            let to = at as i64 + step;
            (wraps || (0..length as i64).contains(&to)).then(|| to.rem_euclid(length as i64) as usize)
        };
        let x = along(block % self.width, dx, self.width, self.wraps[0])?;
        Some(along(block / self.width, dy, self.height, self.wraps[1])? * self.width + x)
    }
}

/// Where some lanes of a group find the messages from one side.
struct Inlet {
    offset: usize,
    /// 1 in the lanes that it serves, else 0.
    lanes: [f32; LANES],
}

/// Log odds, in bits, for the eight cells of a group.
#[derive(Clone, Default)]
struct Cells {
    /// Known from outside: of the cell, and of its child.
    pinned: [f32; LANES],
    wanted: [f32; LANES],
    /// 1 where the next layer holds the child, and it is open to question.
    linked: [f32; LANES],
    reinforcement: [f32; LANES],
    /// What the block that gives birth to the cell says of it, and what is said of its child.
    from_parent: [f32; LANES],
    from_child: [f32; LANES],
    belief: [f32; LANES],
    /// What this block says of its child, leaving out what it was told.
    forecast: [f32; LANES],
}

struct Layer {
    weights: Weights,
    role: Role,
    cells: Vec<Cells>,
    /// Padded, so that it can be aligned and shifted lanes can be loaded whole.
    sent: Vec<f32>,
}

pub(super) struct Network {
    groups: usize,
    inlets: Vec<[Vec<Inlet>; 4]>,
    /// The earliest generation first.
    layers: Vec<Layer>,
    typical: f32,
    sweeps: usize,
}

impl Network {
    pub(super) fn new(
        lattice: Lattice,
        generations: usize,
        fates: &Fates,
        prior: &Prior,
        is_frugal: bool,
        random: &mut Rng,
    ) -> Self {
        let groups = lattice.area().div_ceil(LANES);
        let scepticism = random.f32();
        let typical = tuning::TYPICAL * prior.live;
        let layer = |generation: usize| {
            let role = Role::of(generation, generations, is_frugal);
            let trust = role.trust * (1.0 - role.doubt * scepticism);
            let weight = |block: usize| trust * prior.blocks[block] - role.thrift * (block >> 4 & 1) as f32;
            let cells = |_| Cells {
                reinforcement: std::array::from_fn(|_| tuning::SHAKE * (random.f32() - random.f32())),
                forecast: [typical; LANES],
                ..Cells::default()
            };
            Layer {
                weights: Weights {
                    prior: std::array::from_fn(|block| weight(block).clamp(-20.0, 8.0).exp2()),
                    fate: fates.map(|live| [f32::from(!live), f32::from(live)]),
                    correction: role.correction,
                },
                role,
                cells: (0..groups).map(cells).collect(),
                sent: vec![FULL_WEIGHT; UNSENT + groups * MESSAGES + 2 * LANES],
            }
        };
        let inlets = |group| std::array::from_fn(|side| inlets(lattice, groups, group, side));
        Self {
            groups,
            inlets: (0..groups).map(inlets).collect(),
            layers: (0..generations).map(layer).collect(),
            typical,
            sweeps: 0,
        }
    }

    fn cell(&mut self, generation: usize, block: usize) -> (&mut Cells, usize) {
        (&mut self.layers[generation].cells[block % self.groups], block / self.groups)
    }

    /// Fixes a cell's state.
    pub(super) fn pin(&mut self, generation: usize, block: usize, live: bool) {
        let (cells, lane) = self.cell(generation, block);
        cells.pinned[lane] = if live { MOST_ODDS } else { -MOST_ODDS };
    }

    /// Discourages a cell that lies so many steps too far from the target's live cells.
    pub(super) fn discourage(&mut self, generation: usize, block: usize, steps: usize) {
        let remoteness = self.layers[generation].role.remoteness;
        let (cells, lane) = self.cell(generation, block);
        cells.pinned[lane] = -remoteness * steps.min(tuning::REMOTEST) as f32;
    }

    /// Says that a cell after the first generation follows from the block before it.
    pub(super) fn link(&mut self, generation: usize, block: usize) {
        let (cells, lane) = self.cell(generation - 1, block);
        cells.linked[lane] = 1.0;
    }

    /// Asks for a cell of the target.
    pub(super) fn want(&mut self, block: usize, live: bool) {
        let evidence = self.layers[self.layers.len() - 1].role.evidence;
        let (cells, lane) = self.cell(self.layers.len() - 1, block);
        cells.wanted[lane] = if live { evidence } else { -evidence };
    }

    /// Whether a cell of the earliest generation is more likely live than dead.
    pub(super) fn is_live(&self, block: usize) -> bool {
        self.layers[0].cells[block % self.groups].belief[block / self.groups] > 0.0
    }

    /// Updates every block of the layers that have joined in, taking a run's progress, from 0 to 1, over the
    /// given stretch. Returns whether the earliest generation has joined.
    pub(super) fn sweep(&mut self, level: Level, progress: Range<f32>) -> bool {
        self.sweeps += 1;
        let generations = self.layers.len();
        let joined = 1 + (progress.end / tuning::JOINING * generations as f32) as usize;
        let stride = (progress.end - progress.start) * (1.0 + self.layers[0].role.ramp * (2.0 * progress.end - 1.0));
        for generation in (generations.saturating_sub(joined)..generations).rev() {
            self.couple(generation, stride);
            let (layer, backwards) = (&mut self.layers[generation], self.sweeps.is_multiple_of(2));
            dispatch!(level, simd => sweep_layer(simd, layer, &self.inlets, backwards));
        }
        joined >= generations
    }

    /// Reinforces a layer, and brings it the news from the generations on either side.
    fn couple(&mut self, generation: usize, stride: f32) {
        let (before, rest) = self.layers.split_at_mut(generation);
        let (layer, after) = rest.split_first_mut().expect("the generation has a layer");
        let haste = (layer.role.haste * stride).min(0.5);
        let blend = |old: &mut f32, news: f32| {
            *old += (1.0 - tuning::INERTIA) * (news.clamp(-tuning::LOUDEST, tuning::LOUDEST) - *old);
        };
        for (group, cells) in layer.cells.iter_mut().enumerate() {
            for (reinforcement, belief) in cells.reinforcement.iter_mut().zip(cells.belief) {
                *reinforcement +=
                    haste * (belief.clamp(-tuning::SUREST, tuning::SUREST) - tuning::FADING * *reinforcement);
            }
            if let Some(parents) = before.last().map(|layer| &layer.cells[group]) {
                for lane in 0..LANES {
                    blend(&mut cells.from_parent[lane], parents.linked[lane] * (parents.forecast[lane] - self.typical));
                }
            }
            if let Some(children) = after.first().map(|layer| &layer.cells[group]) {
                for lane in 0..LANES {
                    let own = children.belief[lane] - tuning::ECHO * children.from_parent[lane] - self.typical;
                    blend(&mut cells.from_child[lane], cells.linked[lane] * tuning::DEFERENCE * own);
                }
            }
        }
    }
}

fn inlets(lattice: Lattice, groups: usize, group: usize, side: usize) -> Vec<Inlet> {
    let mut inlets: Vec<Inlet> = Vec::new();
    for (lane, block) in (group..lattice.area()).step_by(groups).enumerate() {
        let offset = lattice.beside(block, SIDES[side]).map_or(0, |other| {
            let message = other % groups * MESSAGES + (side ^ 1) * OVERLAPS * LANES;
            UNSENT + message + other / groups - lane
        });
        let known = inlets.iter().position(|inlet| inlet.offset == offset);
        let index = known.unwrap_or_else(|| {
            inlets.push(Inlet { offset, lanes: [0.0; LANES] });
            inlets.len() - 1
        });
        inlets[index].lanes[lane] = 1.0;
    }
    inlets
}

#[inline(always)]
fn sweep_layer<S: Simd>(simd: S, layer: &mut Layer, inlets: &[[Vec<Inlet>; 4]], backwards: bool) {
    let mut received = [[f32x8::splat(simd, FULL_WEIGHT); OVERLAPS]; 4];
    let most = f32x8::splat(simd, MOST_ODDS);
    let misalignment = layer.sent.as_ptr().align_offset(size_of::<[f32; LANES]>()).min(LANES);
    let sent = &mut layer.sent[misalignment..];
    for step in 0..inlets.len() {
        let group = if backwards { inlets.len() - 1 - step } else { step };
        for (message, inlets) in received.iter_mut().zip(&inlets[group]) {
            receive(simd, sent, inlets, message);
        }
        let cells = &mut layer.cells[group];
        let centre = f32x8::from_slice(simd, &cells.pinned)
            + f32x8::from_slice(simd, &cells.reinforcement)
            + f32x8::from_slice(simd, &cells.from_parent);
        let child = f32x8::from_slice(simd, &cells.wanted) + f32x8::from_slice(simd, &cells.from_child);
        let given = Odds { centre: centre.max(-most).min(most), child };
        let sent = sent[UNSENT + group * MESSAGES..].first_chunk_mut().expect("the group has messages");
        let belief = block::update(simd, &layer.weights, given, &received, sent);
        belief.centre.store_slice(&mut cells.belief);
        (belief.child - child).store_slice(&mut cells.forecast);
    }
}

/// Collects one side's message.
#[inline(always)]
fn receive<S: Simd>(simd: S, sent: &[f32], inlets: &[Inlet], message: &mut [f32x8<S>; OVERLAPS]) {
    for (index, inlet) in inlets.iter().enumerate() {
        let served = f32x8::from_slice(simd, &inlet.lanes);
        let others = f32x8::splat(simd, 1.0) - served;
        let weights = sent[inlet.offset..][..OVERLAPS * LANES].chunks_exact(LANES);
        for (held, weight) in message.iter_mut().zip(weights) {
            let weight = f32x8::from_slice(simd, weight);
            *held = if index == 0 { weight } else { weight.mul_add(served, *held * others) };
        }
    }
}
