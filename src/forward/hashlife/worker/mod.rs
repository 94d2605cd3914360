//! One thread's part in a step.
//!
//! A worker is a stack of frames, one for each level that it has work at. It can stop between any two moves, and go on
//! later, so the tables can be grown or collected meanwhile. [`rounds`] has the moves.

mod rounds;

use std::ops::Range;

use fearless_simd::Level;
use num_bigint::BigUint;

use super::leaf::{LEAF_LEVEL, LeafCells};
use super::node::{Id, NodeParts, Quarters};
use super::scheduler::{Handoff, Scheduler};
use super::store::{EntryCounts, NodeStore};
use super::table::Scratch;
use crate::forward::kernel::Kernel;

/// The level whose nodes are stepped cell by cell.
pub(super) const BASE_LEVEL: u32 = LEAF_LEVEL + 1;
/// A worker reports after about this many nodes: a fraction of a millisecond.
pub(super) const NODES_A_TIME_SLICE: usize = 1024;
/// Work is given away from among so many of the lowest levels in hand, since a tree may have thousands.
const LEVELS_SHARED: usize = 32;

/// What a step is to do.
pub(super) struct StepOrder<'a> {
    pub kernel: &'a Kernel,
    pub simd: Level,
    /// The number of generations, less one.
    pub last: BigUint,
    pub top_level: u32,
    /// The most nodes in a batch.
    pub batch: usize,
    /// The least work that is given to another thread, counted in nodes of the base level, doubled for each above.
    pub least_handoff: usize,
}

/// What a worker works with, for a time slice.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub task: &'a StepOrder<'a>,
    pub store: &'a NodeStore,
    /// The other threads, and this one's mailbox among them.
    pub scheduler: Option<(&'a Scheduler, usize)>,
}

/// Why a time slice of work ended. Another takes up where it did.
pub(super) enum Pause {
    Finished,
    Report,
    NeedsRoom(EntryCounts),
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
pub(super) struct StepWorker {
    /// From the top level down. Those past `depth` are spare.
    frames: Vec<Frame>,
    depth: usize,
    /// The twins that it has claimed.
    pub twins: Vec<Id>,
    pub node_scratch: Scratch,
    pub leaf_scratch: Scratch,
    keys: Vec<Quarters>,
    leaves: Vec<LeafCells>,
    found: Vec<Id>,
}

impl StepWorker {
    /// A worker that starts on `top`, a twin of the top level, or else waits to be given work.
    pub fn new(top: Option<Id>) -> StepWorker {
        let frames = vec![Frame { todo: Vec::from_iter(top), short: true, ..Frame::default() }];
        let (node_scratch, leaf_scratch, keys, leaves, found) = Default::default();
        StepWorker { frames, depth: 0, twins: Vec::from_iter(top), node_scratch, leaf_scratch, keys, leaves, found }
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
    pub fn abandon(&self, store: &NodeStore) {
        let claimed = self.frames[..=self.depth].iter().flat_map(|frame| &frame.todo);
        let nodes = claimed.map(|id| &store.nodes.entries()[id.index()]);
        nodes.filter(|node| node.result() == Id::PENDING).for_each(|node| node.set_result(Id::UNKNOWN));
    }

    pub fn work(&mut self, context: Context) -> Pause {
        let mut done = 0;
        while done < NODES_A_TIME_SLICE {
            let frame = &self.frames[self.depth];
            let is_through = frame.round == Round::Idle && frame.batch.end == frame.todo.len();
            if is_through && self.depth > 0 {
                self.depth -= 1;
                continue;
            }
            if is_through && !frame.todo.is_empty() {
                return Pause::Finished;
            }
            if let Some((scheduler, mailbox)) = context.scheduler {
                if (frame.round != Round::Idle || is_through)
                    && !self.wait(context.store, scheduler, mailbox, is_through)
                {
                    return Pause::Report;
                }
                if self.frames[self.depth].round == Round::Idle && scheduler.is_idle() {
                    self.give(context.task, scheduler);
                }
            }
            let (size, more) = self.next_move(context.task);
            if !context.store.has_room(context.scheduler.map_or(more, |(scheduler, _)| scheduler.reserve)) {
                return Pause::NeedsRoom(more);
            }
            let frame = &mut self.frames[self.depth];
            match frame.round {
                Round::Idle => {
                    frame.batch = frame.batch.end..frame.batch.end + size;
                    done += size;
                    if self.level(context.task) == BASE_LEVEL {
                        self.step_cells(context)
                    } else {
                        self.start_first_round(context)
                    }
                }
                Round::First => self.start_second_round(context),
                Round::Second => self.join_results(context),
            }
        }
        Pause::Report
    }

    /// The size of the batch that moves next, and the most that it can add to the store.
    fn next_move(&self, task: &StepOrder) -> (usize, EntryCounts) {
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
        (size, EntryCounts { nodes: nodes * size, leaves: leaves * size })
    }

    /// Waits a while for what other threads owe this level, or for work of theirs. Says whether either came.
    fn wait(&mut self, store: &NodeStore, scheduler: &Scheduler, mailbox: usize, is_idle: bool) -> bool {
        let (frame, nodes) = (&mut self.frames[self.depth], store.nodes.entries());
        let mut is_ready = || {
            while frame.awaited.pop_if(|id| nodes[id.index()].result().is_known()).is_some() {}
            !is_idle && frame.awaited.is_empty()
        };
        if is_ready() {
            return true;
        }
        store.nodes.prepare_room();
        store.leaves.prepare_room();
        let Some(Handoff { depth, short, nodes }) = scheduler.wait(mailbox, self.depth + 1, &mut is_ready) else {
            return is_ready();
        };
        while self.depth < depth {
            self.descend(short).todo.clear();
        }
        self.frames[depth].todo.extend(nodes);
        true
    }

    /// Gives half of the largest work that it has not started to a thread that can take it.
    fn give(&mut self, task: &StepOrder, scheduler: &Scheduler) {
        for depth in self.depth.saturating_sub(LEVELS_SHARED).max(1)..=self.depth {
            let [above, frame] = &mut self.frames[depth - 1..=depth] else { unreachable!("two frames") };
            let spare = (frame.todo.len() - frame.batch.end + usize::from(depth < self.depth)) / 2;
            let height = (task.top_level - depth as u32 - BASE_LEVEL).min(16);
            let handoff = || {
                let nodes = frame.todo.split_off(frame.todo.len() - spare);
                // With no batch above, these were a handoff, and their sender is waiting for them.
                above.awaited.extend(nodes.iter().filter(|_| above.round != Round::Idle));
                Handoff { depth, short: frame.short, nodes }
            };
            if spare << height >= task.least_handoff && scheduler.offer(depth, handoff) {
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

    fn level(&self, task: &StepOrder) -> u32 {
        task.top_level - self.depth as u32
    }

    fn first_round_moves(&self, task: &StepOrder, depth: usize) -> bool {
        !self.frames[depth].short || task.last.bit(u64::from(task.top_level - 3) - depth as u64)
    }

    /// Supposes that the nodes of a list cost the same, and so do two rounds that both move.
    pub fn share_done(&self, task: &StepOrder) -> f64 {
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
