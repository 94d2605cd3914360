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
use super::tuning::{self, Role, Style};
use crate::Budget;
use crate::backward::problem::Space;
use crate::backward::solve::belief::states::{OVERLAPS, SIDES};
use crate::backward::solve::soup_model::Prior;
use crate::simd::dispatch;

/// The floats that one group sends.
const MESSAGES: usize = 4 * OVERLAPS * LANES;
/// The floats before the first group's: an even message, which a block hears from beyond an edge.
const UNSENT: usize = OVERLAPS * LANES;
pub(crate) const BYTES_PER_BLOCK: usize = (MESSAGES / LANES + 16) * size_of::<f32>();
const BLOCKS_PER_TICK: usize = 4;

/// The blocks of one layer, and whether each pair of opposite edges is joined.
#[derive(Clone, Copy)]
pub(crate) struct Lattice {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) wraps: [bool; 2],
}

impl Lattice {
    pub(crate) fn area(self) -> usize {
        self.width * self.height
    }

    /// The marked blocks and those around them.
    pub(crate) fn spread(self, marked: &[bool]) -> Vec<bool> {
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
struct Source {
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
    prediction: [f32; LANES],
}

struct Layer {
    weights: Weights,
    role: Role,
    cells: Vec<Cells>,
    /// Padded, so that it can be aligned and shifted lanes can be loaded whole.
    sent: Vec<f32>,
}

pub(crate) struct Network {
    groups: usize,
    sources: Vec<[Vec<Source>; 4]>,
    /// The earliest generation first.
    layers: Vec<Layer>,
    baseline: f32,
    sweeps: usize,
}

impl Network {
    pub(crate) fn new(lattice: Lattice, generations: usize, space: &Space, style: Style, random: &mut Rng) -> Self {
        let (prior, fates) = (Prior::of(space.rule), &space.stepper.fates);
        let groups = lattice.area().div_ceil(LANES);
        let noise = random.f32();
        let baseline = tuning::BASELINE * prior.live;
        let layer = |generation: usize| {
            let role = Role::of(generation, generations, style);
            let power = role.prior_weight * (1.0 - role.prior_noise * noise);
            let weight = |block: usize| power * prior.blocks[block] - role.live_penalty * (block >> 4 & 1) as f32;
            let cells = |_| Cells {
                reinforcement: std::array::from_fn(|_| tuning::NOISE * (random.f32() - random.f32())),
                prediction: [baseline; LANES],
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
        let sources = |group| std::array::from_fn(|side| sources(lattice, groups, group, side));
        Self {
            groups,
            sources: (0..groups).map(sources).collect(),
            layers: (0..generations).map(layer).collect(),
            baseline,
            sweeps: 0,
        }
    }

    fn cell(&mut self, generation: usize, block: usize) -> (&mut Cells, usize) {
        (&mut self.layers[generation].cells[block % self.groups], block / self.groups)
    }

    /// Fixes a cell's state.
    pub(crate) fn pin(&mut self, generation: usize, block: usize, live: bool) {
        let (cells, lane) = self.cell(generation, block);
        cells.pinned[lane] = if live { MOST_ODDS } else { -MOST_ODDS };
    }

    /// Discourages a cell that lies so many steps too far from the target's live cells.
    pub(crate) fn discourage(&mut self, generation: usize, block: usize, steps: usize) {
        let penalty = self.layers[generation].role.distance_penalty;
        let (cells, lane) = self.cell(generation, block);
        cells.pinned[lane] = -penalty * steps.min(tuning::FURTHEST) as f32;
    }

    /// Says that a cell after the first generation follows from the block before it.
    pub(crate) fn link(&mut self, generation: usize, block: usize) {
        let (cells, lane) = self.cell(generation - 1, block);
        cells.linked[lane] = 1.0;
    }

    /// Asks for a cell of the target.
    pub(crate) fn want(&mut self, block: usize, live: bool) {
        let evidence = self.layers[self.layers.len() - 1].role.evidence;
        let (cells, lane) = self.cell(self.layers.len() - 1, block);
        cells.wanted[lane] = if live { evidence } else { -evidence };
    }

    /// Whether a cell of the earliest generation is more likely live than dead.
    pub(crate) fn is_live(&self, block: usize) -> bool {
        self.layers[0].cells[block % self.groups].belief[block / self.groups] > 0.0
    }

    /// Makes a run of so many sweeps, or fewer if only those are within the budget. After each in which all generations
    /// took part, `is_done` may end it. Returns whether it came to an end within the budget.
    pub(crate) fn run(&mut self, sweeps: usize, budget: &Budget, mut is_done: impl FnMut(&Self) -> bool) -> bool {
        // Early sweeps have fewer layers.
        let ticks = (self.groups * LANES * (2 + 3 * self.layers.len()) / (5 * BLOCKS_PER_TICK)).max(1) as u64;
        let sweeps = (budget.work_left() / 8 * 7 / ticks).clamp(1, sweeps as u64);
        for sweep in 0..sweeps {
            if budget.is_spent() {
                return false;
            }
            budget.spend(ticks);
            let progress = sweep as f32 / sweeps as f32..(sweep + 1) as f32 / sweeps as f32;
            if self.sweep(crate::simd::best(), progress) && is_done(self) {
                break;
            }
        }
        true
    }

    /// Updates every block of the layers that have joined in, taking a run's progress, from 0 to 1, over the
    /// given stretch. Returns whether the earliest generation has joined.
    fn sweep(&mut self, level: Level, progress: Range<f32>) -> bool {
        self.sweeps += 1;
        let generations = self.layers.len();
        let joined = 1 + (progress.end / tuning::JOINING * generations as f32) as usize;
        let stride = (progress.end - progress.start) * (1.0 + self.layers[0].role.ramp * (2.0 * progress.end - 1.0));
        for generation in (generations.saturating_sub(joined)..generations).rev() {
            self.couple(generation, stride);
            let (layer, backwards) = (&mut self.layers[generation], self.sweeps.is_multiple_of(2));
            dispatch!(level, simd => sweep_layer(simd, layer, &self.sources, backwards));
        }
        joined >= generations
    }

    /// Reinforces a layer, and brings it the messages from the generations on either side.
    fn couple(&mut self, generation: usize, stride: f32) {
        let (before, rest) = self.layers.split_at_mut(generation);
        let (layer, after) = rest.split_first_mut().expect("the generation has a layer");
        let rate = (layer.role.reinforcement * stride).min(0.5);
        let blend = |old: &mut f32, message: f32| {
            *old += (1.0 - tuning::DAMPING) * (message.clamp(-tuning::STRONGEST, tuning::STRONGEST) - *old);
        };
        for (group, cells) in layer.cells.iter_mut().enumerate() {
            for (reinforcement, belief) in cells.reinforcement.iter_mut().zip(cells.belief) {
                *reinforcement += rate
                    * (belief.clamp(-tuning::MOST_REINFORCED, tuning::MOST_REINFORCED)
                        - tuning::DECAY * *reinforcement);
            }
            if let Some(parents) = before.last().map(|layer| &layer.cells[group]) {
                for lane in 0..LANES {
                    blend(
                        &mut cells.from_parent[lane],
                        parents.linked[lane] * (parents.prediction[lane] - self.baseline),
                    );
                }
            }
            if let Some(children) = after.first().map(|layer| &layer.cells[group]) {
                for lane in 0..LANES {
                    let own = children.belief[lane] - tuning::CAVITY * children.from_parent[lane] - self.baseline;
                    blend(&mut cells.from_child[lane], cells.linked[lane] * tuning::CHILD_WEIGHT * own);
                }
            }
        }
    }
}

fn sources(lattice: Lattice, groups: usize, group: usize, side: usize) -> Vec<Source> {
    let mut sources: Vec<Source> = Vec::new();
    for (lane, block) in (group..lattice.area()).step_by(groups).enumerate() {
        let offset = lattice.beside(block, SIDES[side]).map_or(0, |other| {
            let message = other % groups * MESSAGES + (side ^ 1) * OVERLAPS * LANES;
            UNSENT + message + other / groups - lane
        });
        let known = sources.iter().position(|source| source.offset == offset);
        let index = known.unwrap_or_else(|| {
            sources.push(Source { offset, lanes: [0.0; LANES] });
            sources.len() - 1
        });
        sources[index].lanes[lane] = 1.0;
    }
    sources
}

#[inline(always)]
fn sweep_layer<S: Simd>(simd: S, layer: &mut Layer, sources: &[[Vec<Source>; 4]], backwards: bool) {
    let mut received = [[f32x8::splat(simd, FULL_WEIGHT); OVERLAPS]; 4];
    let most = f32x8::splat(simd, MOST_ODDS);
    let misalignment = layer.sent.as_ptr().align_offset(size_of::<[f32; LANES]>()).min(LANES);
    let sent = &mut layer.sent[misalignment..];
    for step in 0..sources.len() {
        let group = if backwards { sources.len() - 1 - step } else { step };
        for (message, sources) in received.iter_mut().zip(&sources[group]) {
            receive(simd, sent, sources, message);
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
        (belief.child - child).store_slice(&mut cells.prediction);
    }
}

/// Collects one side's message.
#[inline(always)]
fn receive<S: Simd>(simd: S, sent: &[f32], sources: &[Source], message: &mut [f32x8<S>; OVERLAPS]) {
    for (index, source) in sources.iter().enumerate() {
        let served = f32x8::from_slice(simd, &source.lanes);
        let others = f32x8::splat(simd, 1.0) - served;
        let weights = sent[source.offset..][..OVERLAPS * LANES].chunks_exact(LANES);
        for (held, weight) in message.iter_mut().zip(weights) {
            let weight = f32x8::from_slice(simd, weight);
            *held = if index == 0 { weight } else { weight.mul_add(served, *held * others) };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backward::problem::{CellSet, Question};
    use crate::pattern::Rect;
    use crate::{Grid, Rule, reference, simd};

    /// The target has about 100 live cells, so beliefs that meant nothing would miss by far more.
    #[test]
    fn beliefs_alone_nearly_reverse_a_soup_on_every_instruction_set() {
        let (grid, board) = (Grid::torus(21, 21).unwrap(), Rect::sized(21, 21));
        let target = reference::step(&reference::soup(&mut Rng::with_seed(4), 21, 21, 0.4), &Rule::LIFE, &grid, 6);
        let question = Question::new(Rule::LIFE, grid, CellSet::from(&target).into(), 1);
        for level in simd::levels() {
            let lattice = Lattice { width: 21, height: 21, wraps: [true; 2] };
            let mut network = Network::new(lattice, 1, &question.space, Style::Sparse, &mut Rng::with_seed(5));
            board.cells().enumerate().for_each(|(block, (x, y))| network.want(block, target.contains(x, y)));
            (0..40).for_each(|sweep| _ = network.sweep(level, sweep as f32 / 40.0..(sweep + 1) as f32 / 40.0));
            let live = board.cells().enumerate().filter(|&(block, _)| network.is_live(block)).map(|(_, at)| at);
            assert!(question.mismatches(&live.collect(), 1) <= target.population() / 10, "{level:?}");
        }
    }
}
