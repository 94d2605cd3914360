//! The moves that take a batch of nodes to their results.
//!
//! A node's result is its middle half, `2^(level - 2)` generations on. It takes two rounds of results from the level
//! below: of the nine overlapping squares that tile the node, then of the four squares that those results make. The
//! usual recursion follows one node at a time, and waits for memory at every lookup. Here each level takes a
//! batch of nodes through a round together, and hands down the squares whose results are unknown as one list.
//!
//! A shorter step of `t` generations takes one descent too. At each level, a bit of `t - 1` says whether the first
//! round is a full one or stands still; the second round, on twins of its squares, takes the rest.

use super::{BASE_LEVEL, Context, Round, StepWorker};
use crate::forward::hashlife::leaf::{self, LeafCells};
use crate::forward::hashlife::node::{Id, NodeParts, TableEntry, short_step_twin};
use crate::forward::hashlife::store::NodeStore;
use crate::forward::kernel::with_logic;
use crate::pages::prefetch;

impl StepWorker {
    pub(super) fn start_first_round(&mut self, context: Context) {
        let (frame, nodes) = (&mut self.frames[self.depth], context.store.nodes.entries());
        frame.round = Round::First;
        frame.parts.clear();
        for id in &frame.todo[frame.batch.clone()] {
            let quarters = nodes[id.index()].quarters();
            quarters.iter().for_each(|quarter| prefetch(nodes, quarter.index()));
            frame.parts.extend(quarters);
        }
        self.keys.clear();
        for quarters in frame.parts.as_chunks::<4>().0 {
            let key = |at: usize| nodes[quarters[at].index()].key();
            let (nw, ne, sw, se) = (key(0), key(1), key(2), key(3));
            self.keys.extend([
                [nw[1], ne[0], nw[3], ne[2]],
                [nw[2], nw[3], sw[0], sw[1]],
                [nw[3], ne[2], sw[1], se[0]],
                [ne[2], ne[3], se[0], se[1]],
                [sw[1], se[0], sw[3], se[2]],
            ]);
        }
        context.store.nodes.intern(&mut self.node_scratch, &self.keys, &mut frame.parts);
        if self.first_round_moves(context.task, self.depth) {
            self.hand_down(context, false);
        }
    }

    pub(super) fn start_second_round(&mut self, context: Context) {
        if self.first_round_moves(context.task, self.depth) {
            let nodes = context.store.nodes.entries();
            self.frames[self.depth].parts.iter_mut().for_each(|part| *part = nodes[part.index()].result());
        } else {
            self.take_middles(context);
        }
        let (level, frame) = (self.level(context.task), &mut self.frames[self.depth]);
        frame.round = Round::Second;
        let (corners, others) = frame.parts.split_at(4 * frame.batch.len());
        self.keys.clear();
        for (&[nw, ne, sw, se], &[n, w, middle, e, s]) in corners.as_chunks().0.iter().zip(others.as_chunks().0) {
            self.keys.extend([[nw, n, w, middle], [n, ne, middle, e], [w, middle, sw, s], [middle, e, s, se]]);
        }
        let short = frame.short && context.task.last.trailing_ones() < u64::from(level - 3);
        if short {
            self.keys.iter_mut().for_each(|key| *key = short_step_twin(*key));
        }
        frame.parts.clear();
        context.store.nodes.intern(&mut self.node_scratch, &self.keys, &mut frame.parts);
        self.hand_down(context, short);
    }

    pub(super) fn join_results(&mut self, context: Context) {
        let (parts, nodes) = (self.frames[self.depth].parts.as_chunks::<4>().0, context.store.nodes.entries());
        self.keys.clear();
        self.keys.resize(parts.len(), [Id::EMPTY; 4]);
        let results = self.keys.as_flattened_mut().iter_mut().zip(parts.as_flattened());
        results.for_each(|(result, part)| *result = nodes[part.index()].result());
        self.found.clear();
        context.store.nodes.intern(&mut self.node_scratch, &self.keys, &mut self.found);
        self.finish_batch(context.store);
    }

    /// Claims those results of the current parts that are unknown, each once, for the level below to work out.
    fn hand_down(&mut self, context: Context, short: bool) {
        self.descend(short);
        let [frame, below] = &mut self.frames[self.depth - 1..=self.depth] else { unreachable!("two frames") };
        context.store.recency.note_use(&frame.parts, context.store.nodes.len());
        let nodes = context.store.nodes.entries();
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
            let is_ours = nodes[part.index()].claim(context.scheduler.is_some());
            claimed += usize::from(is_ours);
            if context.scheduler.is_some() && !is_ours {
                frame.awaited.push(part);
            }
        }
        below.todo.truncate(claimed);
        if short {
            self.twins.extend(&below.todo);
        }
    }

    /// Replaces each part by its middle half.
    fn take_middles(&mut self, context: Context) {
        let (level, store, parts) = (self.level(context.task), context.store, &mut self.frames[self.depth].parts);
        if level - 1 == BASE_LEVEL {
            step_leaves(context, parts, 0, &mut self.leaves);
            parts.clear();
            store.leaves.intern(&mut self.leaf_scratch, &self.leaves, parts);
        } else {
            self.keys.clear();
            self.keys.extend(parts.drain(..).map(|part| store.middle(store.quarters(part))));
            store.nodes.intern(&mut self.node_scratch, &self.keys, parts);
        }
    }

    pub(super) fn step_cells(&mut self, context: Context) {
        let frame = &self.frames[self.depth];
        let last = if frame.short { context.task.last.iter_u32_digits().next().unwrap_or(0) % 8 } else { 7 };
        step_leaves(context, &frame.todo[frame.batch.clone()], last + 1, &mut self.leaves);
        self.found.clear();
        context.store.leaves.intern(&mut self.leaf_scratch, &self.leaves, &mut self.found);
        self.finish_batch(context.store);
    }

    fn finish_batch(&mut self, store: &NodeStore) {
        let (frame, nodes) = (&mut self.frames[self.depth], store.nodes.entries());
        for (id, &result) in frame.todo[frame.batch.clone()].iter().zip(&self.found) {
            nodes[id.index()].set_result(result);
        }
        frame.round = Round::Idle;
        frame.parts.clear();
    }
}

/// Fills `results` with the middles of `squares`, which are of the base level, some generations on.
fn step_leaves(context: Context, squares: &[Id], generations: u32, results: &mut Vec<LeafCells>) {
    let (nodes, leaves) = (context.store.nodes.entries(), context.store.leaves.entries());
    squares.iter().flat_map(|id| nodes[id.index()].quarters()).for_each(|leaf| prefetch(leaves, leaf.index()));
    results.clear();
    with_logic!(context.task.kernel, context.task.simd, |simd, logic| {
        for square in squares {
            let [nw, ne, sw, se] = nodes[square.index()].quarters();
            let leaf = |id: Id| leaves[id.index()].key();
            results.push(leaf::step(simd, logic, [&leaf(nw), &leaf(ne), &leaf(sw), &leaf(se)], generations));
        }
    });
}
