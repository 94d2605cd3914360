//! One thread's part in a step, worked out for batches of nodes.
//!
//! A node's result is its middle half, `2^(level - 2)` generations on. It takes two rounds of results from the level
//! below: of the nine overlapping squares that tile the node, then of the four squares that those results make. The
//! usual recursion follows one node at a time, and waits for memory at every lookup. Here each level takes a
//! batch of nodes through a round together, and hands down the squares whose results are unknown as one list.
//!
//! A shorter step of `t` generations takes one descent too. At each level, a bit of `t - 1` says whether the first
//! round is a full one or stands still; the second round, on twins of its squares, takes the rest.

use std::ops::Range;

use fearless_simd::Level;
use num_bigint::BigUint;

use super::crew::{Crew, Gift};
use super::leaf::{self, LEAF_LEVEL, Leaf};
use super::node::{Entry, Id, NodeParts, Quarters, short_step_twin};
use super::region::prefetch;
use super::store::{Count, Store};
use super::table::Desk;
use crate::forward::kernel::{Kernel, with_logic};

/// The level whose nodes are stepped cell by cell.
pub(super) const BASE_LEVEL: u32 = LEAF_LEVEL + 1;
/// A worker reports after about this many nodes: a fraction of a millisecond.
pub(super) const NODES_A_SPELL: usize = 1024;
/// Work is given away from among so many of the lowest levels in hand, since a tree may have thousands.
const LEVELS_SHARED: usize = 32;

/// What a step is to do.
pub(super) struct Task<'a> {
    pub kernel: &'a Kernel,
    pub simd: Level,
    /// The number of generations, less one.
    pub last: BigUint,
    pub top_level: u32,
    /// The most nodes in a batch.
    pub batch: usize,
    /// The least work that is given to another thread, counted in nodes of the base level, doubled for each above.
    pub least_gift: usize,
}

/// What a worker works with, for a spell.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub task: &'a Task<'a>,
    pub store: &'a Store,
    /// The other threads, and this one's seat among them.
    pub crew: Option<(&'a Crew, usize)>,
}

/// Why a spell of work ended. Another takes up where it did.
pub(super) enum Pause {
    Finished,
    Report,
    NeedsRoom(Count),
}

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
    /// The nodes whose results this thread has claimed, and a level above is waiting for.
    todo: Vec<Id>,
    /// The part of `todo` that is being worked on.
    batch: Range<usize>,
    /// In the first round, each node's four corner squares and then each node's other five. In the second, four each.
    parts: Vec<Id>,
    /// The parts whose results are to come from other threads, or may be.
    awaited: Vec<Id>,
    round: Round,
    /// Whether `todo` holds twins.
    short: bool,
}

/// Aligned so that two never share a cache line.
#[repr(align(128))]
pub(super) struct Worker {
    /// From the top level down. Those past `depth` are spare.
    frames: Vec<Frame>,
    depth: usize,
    /// The twins that it has claimed.
    pub twins: Vec<Id>,
    pub node_desk: Desk,
    pub leaf_desk: Desk,
    keys: Vec<Quarters>,
    leaves: Vec<Leaf>,
    found: Vec<Id>,
}

impl Worker {
    /// A worker that starts on `top`, a twin of the top level, or else waits to be given work.
    pub fn new(top: Option<Id>) -> Worker {
        let frames = vec![Frame { todo: Vec::from_iter(top), short: true, ..Frame::default() }];
        let (node_desk, leaf_desk, keys, leaves, found) = Default::default();
        Worker { frames, depth: 0, twins: Vec::from_iter(top), node_desk, leaf_desk, keys, leaves, found }
    }

    /// The node that it started on.
    pub fn top(&self) -> Id {
        self.frames[0].todo[0]
    }

    pub fn is_idle(&self) -> bool {
        self.depth == 0
    }

    /// The ids in hand, which must survive collection.
    pub fn lists(&mut self) -> impl Iterator<Item = &mut [Id]> {
        self.frames[..=self.depth]
            .iter_mut()
            .flat_map(|frame| [&mut frame.todo[..], &mut frame.parts, &mut frame.awaited])
    }

    /// Gives up the claims that it has not met.
    pub fn abandon(&self, store: &Store) {
        let claimed = self.frames[..=self.depth].iter().flat_map(|frame| &frame.todo);
        let nodes = claimed.map(|id| &store.nodes.entries()[id.index()]);
        nodes.filter(|node| node.result() == Id::PENDING).for_each(|node| node.set_result(Id::UNKNOWN));
    }

    pub fn work(&mut self, site: Site) -> Pause {
        let mut done = 0;
        while done < NODES_A_SPELL {
            let frame = &self.frames[self.depth];
            let is_through = frame.round == Round::Idle && frame.batch.end == frame.todo.len();
            if is_through && self.depth > 0 {
                self.depth -= 1;
                continue;
            }
            if is_through && !frame.todo.is_empty() {
                return Pause::Finished;
            }
            if let Some((crew, seat)) = site.crew {
                if (frame.round != Round::Idle || is_through) && !self.wait(site.store, crew, seat, is_through) {
                    return Pause::Report;
                }
                if self.frames[self.depth].round == Round::Idle && crew.is_hungry() {
                    self.give(site.task, crew);
                }
            }
            let (size, more) = self.next_move(site.task);
            if !site.store.has_room(site.crew.map_or(more, |(crew, _)| crew.reserve)) {
                return Pause::NeedsRoom(more);
            }
            let frame = &mut self.frames[self.depth];
            match frame.round {
                Round::Idle => {
                    frame.batch = frame.batch.end..frame.batch.end + size;
                    done += size;
                    if self.level(site.task) == BASE_LEVEL {
                        self.step_cells(site)
                    } else {
                        self.start_first_round(site)
                    }
                }
                Round::First => self.start_second_round(site),
                Round::Second => self.join_results(site),
            }
        }
        Pause::Report
    }

    /// The size of the batch that moves next, and the most that it can add to the store.
    fn next_move(&self, task: &Task) -> (usize, Count) {
        let (frame, level) = (&self.frames[self.depth], self.level(task));
        let size = match frame.todo.len() - frame.batch.end {
            _ if frame.round != Round::Idle => frame.batch.len(),
            left if left <= task.batch => left,
            left => left.div_ceil(left.div_ceil(task.batch)),
        };
        let (nodes, leaves) = match frame.round {
            Round::Idle if level == BASE_LEVEL => (0, 1),
            Round::Idle => (5, 0),
            Round::First if self.first_round_moves(task, self.depth) => (4, 0),
            Round::First if level - 1 == BASE_LEVEL => (4, 9),
            Round::First => (13, 0),
            Round::Second => (1, 0),
        };
        (size, Count { nodes: nodes * size, leaves: leaves * size })
    }

    /// Waits a while for what other threads owe this level, or for work of theirs. Says whether either came.
    fn wait(&mut self, store: &Store, crew: &Crew, seat: usize, is_idle: bool) -> bool {
        let (frame, nodes) = (&mut self.frames[self.depth], store.nodes.entries());
        let mut is_ready = || {
            while frame.awaited.pop_if(|id| nodes[id.index()].result().is_known()).is_some() {}
            !is_idle && frame.awaited.is_empty()
        };
        if is_ready() {
            return true;
        }
        let Some(Gift { depth, short, nodes }) = crew.wait(seat, self.depth + 1, &mut is_ready) else {
            return is_ready();
        };
        while self.depth < depth {
            self.descend(short).todo.clear();
        }
        self.frames[depth].todo.extend(nodes);
        true
    }

    /// Gives half of the largest work that it has not started to a thread that can take it.
    fn give(&mut self, task: &Task, crew: &Crew) {
        for depth in self.depth.saturating_sub(LEVELS_SHARED).max(1)..=self.depth {
            let [above, frame] = &mut self.frames[depth - 1..=depth] else { unreachable!("two frames") };
            let spare = (frame.todo.len() - frame.batch.end + usize::from(depth < self.depth)) / 2;
            let height = (task.top_level - depth as u32 - BASE_LEVEL).min(16);
            let gift = || {
                let nodes = frame.todo.split_off(frame.todo.len() - spare);
                // With no batch above, these were a gift, and their giver is waiting for them.
                above.awaited.extend(nodes.iter().filter(|_| above.round != Round::Idle));
                Gift { depth, short: frame.short, nodes }
            };
            if spare << height >= task.least_gift && crew.offer(depth, gift) {
                return;
            }
        }
    }

    /// Goes down to a frame with no batch in hand, whose `todo` is for the caller to set.
    fn descend(&mut self, short: bool) -> &mut Frame {
        self.depth += 1;
        if self.frames.len() == self.depth {
            self.frames.push(Frame::default());
        }
        let frame = &mut self.frames[self.depth];
        (frame.batch, frame.short) = (0..0, short);
        frame
    }

    fn level(&self, task: &Task) -> u32 {
        task.top_level - self.depth as u32
    }

    fn first_round_moves(&self, task: &Task, depth: usize) -> bool {
        !self.frames[depth].short || task.last.bit(u64::from(task.top_level - 3) - depth as u64)
    }

    fn start_first_round(&mut self, site: Site) {
        let (frame, nodes) = (&mut self.frames[self.depth], site.store.nodes.entries());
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
        site.store.nodes.intern(&mut self.node_desk, &self.keys, &mut frame.parts);
        if self.first_round_moves(site.task, self.depth) {
            self.hand_down(site, false);
        }
    }

    fn start_second_round(&mut self, site: Site) {
        if self.first_round_moves(site.task, self.depth) {
            let nodes = site.store.nodes.entries();
            self.frames[self.depth].parts.iter_mut().for_each(|part| *part = nodes[part.index()].result());
        } else {
            self.take_middles(site);
        }
        let (level, frame) = (self.level(site.task), &mut self.frames[self.depth]);
        frame.round = Round::Second;
        let (corners, others) = frame.parts.split_at(4 * frame.batch.len());
        self.keys.clear();
        for (&[nw, ne, sw, se], &[n, w, middle, e, s]) in corners.as_chunks().0.iter().zip(others.as_chunks().0) {
            self.keys.extend([[nw, n, w, middle], [n, ne, middle, e], [w, middle, sw, s], [middle, e, s, se]]);
        }
        let short = frame.short && site.task.last.trailing_ones() < u64::from(level - 3);
        if short {
            self.keys.iter_mut().for_each(|key| *key = short_step_twin(*key));
        }
        frame.parts.clear();
        site.store.nodes.intern(&mut self.node_desk, &self.keys, &mut frame.parts);
        self.hand_down(site, short);
    }

    fn join_results(&mut self, site: Site) {
        let (parts, nodes) = (self.frames[self.depth].parts.as_chunks::<4>().0, site.store.nodes.entries());
        self.keys.clear();
        self.keys.extend(parts.iter().map(|parts| parts.map(|part| nodes[part.index()].result())));
        self.found.clear();
        site.store.nodes.intern(&mut self.node_desk, &self.keys, &mut self.found);
        self.finish_batch(site.store);
    }

    /// Claims those results of the current parts that are unknown, each once, for the level below to work out.
    fn hand_down(&mut self, site: Site, short: bool) {
        self.descend(short);
        let [frame, below] = &mut self.frames[self.depth - 1..=self.depth] else { unreachable!("two frames") };
        site.store.recency.note_use(&frame.parts, site.store.nodes.len());
        let nodes = site.store.nodes.entries();
        // Which results are known is unpredictable, so both filters write always and count conditionally.
        below.todo.clone_from(&frame.parts);
        let mut unknown = 0;
        for &part in &frame.parts {
            below.todo[unknown] = part;
            unknown += usize::from(!nodes[part.index()].result().is_known());
        }
        let mut claimed = 0;
        for at in 0..unknown {
            let part = below.todo[at];
            below.todo[claimed] = part;
            let is_ours = nodes[part.index()].claim(site.crew.is_some());
            claimed += usize::from(is_ours);
            if site.crew.is_some() && !is_ours {
                frame.awaited.push(part);
            }
        }
        below.todo.truncate(claimed);
        if short {
            self.twins.extend(&below.todo);
        }
    }

    /// Replaces each part by its middle half.
    fn take_middles(&mut self, site: Site) {
        let (level, store, parts) = (self.level(site.task), site.store, &mut self.frames[self.depth].parts);
        if level - 1 == BASE_LEVEL {
            step_leaves(site, parts, 0, &mut self.leaves);
            parts.clear();
            store.leaves.intern(&mut self.leaf_desk, &self.leaves, parts);
        } else {
            self.keys.clear();
            self.keys.extend(parts.drain(..).map(|part| store.middle(store.quarters(part))));
            store.nodes.intern(&mut self.node_desk, &self.keys, parts);
        }
    }

    fn step_cells(&mut self, site: Site) {
        let frame = &self.frames[self.depth];
        let last = if frame.short { site.task.last.iter_u32_digits().next().unwrap_or(0) % 8 } else { 7 };
        step_leaves(site, &frame.todo[frame.batch.clone()], last + 1, &mut self.leaves);
        self.found.clear();
        site.store.leaves.intern(&mut self.leaf_desk, &self.leaves, &mut self.found);
        self.finish_batch(site.store);
    }

    fn finish_batch(&mut self, store: &Store) {
        let (frame, nodes) = (&mut self.frames[self.depth], store.nodes.entries());
        for (id, &result) in frame.todo[frame.batch.clone()].iter().zip(&self.found) {
            nodes[id.index()].set_result(result);
        }
        frame.round = Round::Idle;
        frame.parts.clear();
    }

    /// Supposes that the nodes of a list cost the same, and so do two rounds that both move.
    pub fn share_done(&self, task: &Task) -> f64 {
        let (mut done, mut weight) = (0.0, 1.0);
        let busy = self.frames[..=self.depth].iter().take_while(|frame| frame.round != Round::Idle);
        for (depth, frame) in busy.enumerate().take(48) {
            weight /= frame.todo.len() as f64;
            done += weight * frame.batch.start as f64;
            weight *= frame.batch.len() as f64;
            if self.first_round_moves(task, depth) {
                weight /= 2.0;
                done += if frame.round == Round::Second { weight } else { 0.0 };
            }
        }
        done
    }
}

/// Fills `results` with the middles of `squares`, which are of the base level, some generations on.
fn step_leaves(site: Site, squares: &[Id], generations: u32, results: &mut Vec<Leaf>) {
    let (nodes, leaves) = (site.store.nodes.entries(), site.store.leaves.entries());
    squares.iter().flat_map(|id| nodes[id.index()].quarters()).for_each(|leaf| prefetch(leaves, leaf.index()));
    results.clear();
    with_logic!(site.task.kernel, site.task.simd, |simd, logic| {
        for square in squares {
            let quarters = nodes[square.index()].quarters().map(|leaf| leaves[leaf.index()].key());
            results.push(leaf::step(simd, logic, quarters.each_ref(), generations));
        }
    });
}
