//! One step of any length, worked out for batches of nodes.
//!
//! A node's result is its middle half, `2^(level - 2)` generations on. It takes two rounds of results from the level
//! below: of the nine overlapping squares that tile the node, then of the four squares that those results make. The
//! usual recursion follows one node at a time, and waits for memory at every lookup. Here each level takes up to
//! [`BATCH`] nodes through a round together, and hands down the squares whose results are unknown as one list.
//!
//! A shorter step of `t` generations takes one descent too. At each level, a bit of `t - 1` says whether the first
//! round is a full one or stands still; the second round, on twins of its squares, takes the rest.

use fearless_simd::Level;
use num_bigint::BigUint;

use super::leaf::{self, LEAF_LEVEL, Leaf};
use super::node::{Entry, Id, NodeParts, Quarters, short_step_twin};
use super::region::prefetch;
use super::store::{Count, Store};
use crate::Result;
use crate::forward::kernel::{Kernel, with_logic};
use crate::simd::dispatch;

/// Enough lookups to overlap, whose cache lines still fit in the second-level cache.
const BATCH: usize = 256;
/// The level whose nodes are stepped cell by cell.
const BASE_LEVEL: u32 = LEAF_LEVEL + 1;
/// The watcher is called after about this many nodes: a fraction of a millisecond.
const WATCH_INTERVAL: usize = 1024;

/// Hears what share of the step is done, and may stop it.
pub(crate) type Watcher<'a> = dyn Fn(f64) -> Result<()> + 'a;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Round {
    /// Between batches.
    #[default]
    Idle,
    First,
    Second,
}

/// The work in hand at one level.
#[derive(Default)]
struct Frame {
    /// The nodes whose results the level above is waiting for.
    todo: Vec<Id>,
    /// The part of `todo` that is being worked on.
    batch: std::ops::Range<usize>,
    /// In the first round, each node's four corner squares and then each node's other five. In the second, four each.
    parts: Vec<Id>,
    round: Round,
    /// Whether `todo` holds twins.
    short: bool,
}

pub(super) struct Step<'a> {
    store: &'a mut Store,
    /// Not used here, but must survive collection.
    pinned: &'a mut Id,
    kernel: &'a Kernel,
    simd: Level,
    /// The number of generations, less one.
    last: BigUint,
    /// From the top level down. Those past `depth` are spare.
    frames: Vec<Frame>,
    depth: usize,
    top_level: u32,
    batch: usize,
    keys: Vec<Quarters>,
    leaves: Vec<Leaf>,
    found: Vec<Id>,
}

impl<'a> Step<'a> {
    pub fn new(store: &'a mut Store, pinned: &'a mut Id, kernel: &'a Kernel, simd: Level, length: &BigUint) -> Self {
        // All that a batch has in hand must stay in memory, so tight memory calls for small ones.
        let batch = (store.limit >> 16).clamp(1, BATCH);
        let (frames, keys, leaves, found) = Default::default();
        let last = length - 1u8;
        Step { store, pinned, kernel, simd, last, frames, depth: 0, top_level: 0, batch, keys, leaves, found }
    }

    /// The middle half of `square`, this step later. The step may not be longer than a quarter of its side.
    pub fn run(mut self, square: Quarters, level: u32, watcher: &Watcher) -> Result<Id> {
        debug_assert!(level >= BASE_LEVEL && self.last.bits() <= u64::from(level - 2));
        self.top_level = level;
        self.frames.push(Frame { parts: square.to_vec(), short: true, ..Frame::default() });
        let outcome = self.solve(watcher).map(|()| self.store.result(self.frames[0].todo[0]));
        let nodes = self.store.nodes.entries_mut();
        for id in self.frames[..=self.depth].iter().flat_map(|frame| &frame.todo) {
            if nodes[id.index()].result() == Id::PENDING {
                nodes[id.index()].set_result(Id::UNKNOWN);
            }
        }
        self.store.forget_twins();
        outcome
    }

    fn solve(&mut self, watcher: &Watcher) -> Result<()> {
        self.reserve(Count::nodes(1))?;
        let Frame { parts, todo, .. } = &mut self.frames[0];
        self.store.nodes.intern(&[short_step_twin(parts.as_chunks().0[0])], todo);
        self.store.twins.extend(todo.iter().filter(|&&twin| twin != Id::EMPTY));
        let mut unwatched = 0;
        loop {
            let frame = &mut self.frames[self.depth];
            match frame.round {
                Round::Idle if frame.batch.end == frame.todo.len() => match self.depth {
                    0 => return Ok(()),
                    _ => self.depth -= 1,
                },
                Round::Idle => {
                    let left = frame.todo.len() - frame.batch.end;
                    let size = if left <= self.batch { left } else { left.div_ceil(left.div_ceil(self.batch)) };
                    frame.batch = frame.batch.end..frame.batch.end + size;
                    unwatched += size;
                    if unwatched >= WATCH_INTERVAL {
                        unwatched = 0;
                        watcher(self.share_done())?;
                    }
                    if self.level() == BASE_LEVEL { self.step_cells()? } else { self.start_first_round()? }
                }
                Round::First => self.start_second_round()?,
                Round::Second => self.join_results()?,
            }
        }
    }

    fn level(&self) -> u32 {
        self.top_level - self.depth as u32
    }

    fn first_round_moves(&self, depth: usize) -> bool {
        !self.frames[depth].short || self.last.bit(u64::from(self.top_level - 3) - depth as u64)
    }

    /// Makes room for `more`. Only the ids in the frames stay valid.
    #[inline]
    fn reserve(&mut self, more: Count) -> Result<()> {
        if self.store.has_room(more) {
            return Ok(());
        }
        let lists = self.frames[..=self.depth].iter_mut().flat_map(|frame| [&mut frame.todo[..], &mut frame.parts[..]]);
        self.store.make_room(more, &mut lists.chain([std::slice::from_mut(self.pinned)]).collect::<Vec<_>>())
    }

    fn start_first_round(&mut self) -> Result<()> {
        self.reserve(Count::nodes(5 * self.frames[self.depth].batch.len()))?;
        let (frame, nodes) = (&mut self.frames[self.depth], self.store.nodes.entries());
        frame.round = Round::First;
        frame.parts.clear();
        for id in &frame.todo[frame.batch.clone()] {
            let quarters = nodes[id.index()].quarters();
            quarters.iter().for_each(|quarter| prefetch(nodes, quarter.index()));
            frame.parts.extend(quarters);
        }
        self.keys.clear();
        for quarters in frame.parts.as_chunks::<4>().0 {
            let [nw, ne, sw, se] = quarters.map(|quarter| nodes[quarter.index()].key());
            self.keys.extend([
                [nw[1], ne[0], nw[3], ne[2]],
                [nw[2], nw[3], sw[0], sw[1]],
                [nw[3], ne[2], sw[1], se[0]],
                [ne[2], ne[3], se[0], se[1]],
                [sw[1], se[0], sw[3], se[2]],
            ]);
        }
        self.store.nodes.intern(&self.keys, &mut frame.parts);
        if self.first_round_moves(self.depth) {
            self.hand_down(false);
        }
        Ok(())
    }

    fn start_second_round(&mut self) -> Result<()> {
        if self.first_round_moves(self.depth) {
            let nodes = self.store.nodes.entries();
            self.frames[self.depth].parts.iter_mut().for_each(|part| *part = nodes[part.index()].result());
        } else {
            self.take_middles()?;
        }
        let (level, size) = (self.level(), self.frames[self.depth].batch.len());
        self.reserve(Count::nodes(4 * size))?;
        let frame = &mut self.frames[self.depth];
        frame.round = Round::Second;
        let (corners, others) = frame.parts.split_at(4 * size);
        self.keys.clear();
        for (&[nw, ne, sw, se], &[n, w, middle, e, s]) in corners.as_chunks().0.iter().zip(others.as_chunks().0) {
            self.keys.extend([[nw, n, w, middle], [n, ne, middle, e], [w, middle, sw, s], [middle, e, s, se]]);
        }
        let short = frame.short && self.last.trailing_ones() < u64::from(level - 3);
        if short {
            self.keys.iter_mut().for_each(|key| *key = short_step_twin(*key));
        }
        frame.parts.clear();
        self.store.nodes.intern(&self.keys, &mut frame.parts);
        self.hand_down(short);
        Ok(())
    }

    fn join_results(&mut self) -> Result<()> {
        self.reserve(Count::nodes(self.frames[self.depth].batch.len()))?;
        let (parts, nodes) = (self.frames[self.depth].parts.as_chunks::<4>().0, self.store.nodes.entries());
        self.keys.clear();
        self.keys.extend(parts.iter().map(|parts| parts.map(|part| nodes[part.index()].result())));
        self.found.clear();
        self.store.nodes.intern(&self.keys, &mut self.found);
        self.finish_batch();
        Ok(())
    }

    /// Makes the level below work out those results of the current parts that are unknown, each once.
    fn hand_down(&mut self, short: bool) {
        if self.frames.len() == self.depth + 1 {
            self.frames.push(Frame::default());
        }
        let [frame, below] = &mut self.frames[self.depth..self.depth + 2] else { unreachable!("two frames") };
        self.store.recency.note_use(&frame.parts, self.store.nodes.len());
        let nodes = self.store.nodes.entries_mut();
        // Which results are known is unpredictable, so both filters write always and count conditionally.
        below.todo.clone_from(&frame.parts);
        let mut unknown = 0;
        for &part in &frame.parts {
            below.todo[unknown] = part;
            unknown += usize::from(nodes[part.index()].result() == Id::UNKNOWN);
        }
        let mut distinct = 0;
        for at in 0..unknown {
            let part = below.todo[at];
            below.todo[distinct] = part;
            distinct += usize::from(nodes[part.index()].result() == Id::UNKNOWN);
            nodes[part.index()].set_result(Id::PENDING);
        }
        below.todo.truncate(distinct);
        below.parts.clear();
        (below.batch, below.short) = (0..0, short);
        if short {
            self.store.twins.extend(&below.todo);
        }
        self.depth += 1;
    }

    /// Replaces each part by its middle half.
    fn take_middles(&mut self) -> Result<()> {
        let count = self.frames[self.depth].parts.len();
        if self.level() - 1 == BASE_LEVEL {
            self.reserve(Count::leaves(count))?;
            step_leaves(self.store, self.kernel, self.simd, &self.frames[self.depth].parts, 0, &mut self.leaves);
            self.frames[self.depth].parts.clear();
            self.store.leaves.intern(&self.leaves, &mut self.frames[self.depth].parts);
        } else {
            self.reserve(Count::nodes(count))?;
            let parts = &mut self.frames[self.depth].parts;
            self.keys.clear();
            self.keys.extend(parts.drain(..).map(|part| self.store.middle(self.store.quarters(part))));
            self.store.nodes.intern(&self.keys, parts);
        }
        Ok(())
    }

    fn step_cells(&mut self) -> Result<()> {
        self.reserve(Count::leaves(self.frames[self.depth].batch.len()))?;
        let frame = &self.frames[self.depth];
        let last = if frame.short { self.last.iter_u32_digits().next().unwrap_or(0) % 8 } else { 7 };
        step_leaves(self.store, self.kernel, self.simd, &frame.todo[frame.batch.clone()], last + 1, &mut self.leaves);
        self.found.clear();
        self.store.leaves.intern(&self.leaves, &mut self.found);
        self.finish_batch();
        Ok(())
    }

    fn finish_batch(&mut self) {
        let (frame, nodes) = (&mut self.frames[self.depth], self.store.nodes.entries_mut());
        for (id, &result) in frame.todo[frame.batch.clone()].iter().zip(&self.found) {
            nodes[id.index()].set_result(result);
        }
        frame.round = Round::Idle;
        frame.parts.clear();
    }

    /// Supposes that the nodes of a list cost the same, and so do two rounds that both move.
    fn share_done(&self) -> f64 {
        let (mut done, mut weight) = (0.0, 1.0);
        for (depth, frame) in self.frames[..self.depth].iter().enumerate().take(64) {
            weight /= frame.todo.len() as f64;
            done += weight * frame.batch.start as f64;
            weight *= frame.batch.len() as f64;
            if self.first_round_moves(depth) {
                weight /= 2.0;
                done += if frame.round == Round::Second { weight } else { 0.0 };
            }
        }
        done
    }
}

/// Fills `results` with the middles of `squares`, which are of the base level, some generations on.
fn step_leaves(store: &Store, kernel: &Kernel, simd: Level, squares: &[Id], generations: u32, results: &mut Vec<Leaf>) {
    let (nodes, leaves) = (store.nodes.entries(), store.leaves.entries());
    squares.iter().flat_map(|id| nodes[id.index()].quarters()).for_each(|leaf| prefetch(leaves, leaf.index()));
    results.clear();
    with_logic!(kernel, logic => dispatch!(simd, simd => {
        for square in squares {
            let quarters = nodes[square.index()].quarters().map(|leaf| &leaves[leaf.index()]);
            results.push(leaf::step(simd, logic, quarters, generations));
        }
    }));
}
