//! The messages of a whole board, updated until they are at rest.
//!
//! Every block starts with the messages of an endless, featureless board, of which one copy is kept. Only a block
//! that hears something new is updated and gets messages of its own, so empty space costs next to nothing.
//! Blocks are updated in fixed batches, from the messages before the batch, so threads do not affect the result.

use std::array::from_fn;

use fearless_simd::Level;

use super::block::{Belief, Exchange, Message, STEP};
use super::graph::{BLOCKS_PER_THREAD, Graph};
use super::states::OVERLAPS;
use crate::backward::parallel;
use crate::backward::problem::Site;
use crate::simd::dispatch;
use crate::{Budget, Result};

/// A message is at rest when it would change by fewer bits than this, on average.
const AT_REST: f32 = 0.003;
/// Messages that still move after this many sweeps are used as they are, which costs precision and nothing else.
const MOST_SWEEPS: usize = 200;
/// The blocks that are updated at once.
const BATCH: usize = 4096;

/// What a blurred guide divides the messages' logarithms by. What was ruled out by 10 bits is then 1 in 6.
const BLUR: i16 = 4;

/// Which of the stored messages a block sends.
pub(super) type MessageSlot = u32;

pub(super) struct Messages<'a> {
    pub(super) graph: &'a Graph<'a>,
    stored: Vec<[Message; 4]>,
    level: Level,
}

impl<'a> Messages<'a> {
    pub(super) fn new(graph: &'a Graph<'a>, level: Level) -> Self {
        Self { graph, stored: Vec::new(), level }
    }

    pub(super) fn bytes(&self) -> u64 {
        self.graph.bytes() + size_of_val(&self.stored[..]) as u64
    }

    /// Brings a board to rest from a belief that each cell is live with these log odds, in bits.
    pub(super) fn settle(&mut self, odds: f32, budget: &Budget) -> Result<Vec<MessageSlot>> {
        let (graph, (background, is_at_rest)) = (self.graph, self.featureless(odds));
        let shared = self.stored.len() as MessageSlot;
        self.stored.push(background);
        let mut slots = vec![shared; graph.problem.area()];
        let is_plain =
            |site| (0..4).all(|side| graph.links(site)[side].is_some_and(|link| link.renumbering(side).is_none()));
        let mut is_awake: Vec<bool> =
            graph.problem.sites().map(|site| !is_at_rest || graph.kind(site) != 0 || !is_plain(site)).collect();
        let width = graph.problem.board().width as usize;
        for sweep in 0..2 * MOST_SWEEPS {
            budget.progress("weighing each block", sweep as u64, None);
            // The squares of a chessboard take turns, so that news travels two blocks a sweep.
            let rows = is_awake.chunks(width.max(1)).enumerate();
            let turn = rows.flat_map(|(y, row)| {
                ((y + sweep) % 2..width).step_by(2).filter(|&x| row[x]).map(move |x| y * width + x)
            });
            let turn: Vec<Site> = turn.map(|site| site as Site).collect();
            if turn.is_empty() && !is_awake.contains(&true) {
                break;
            }
            for batch in turn.chunks(BATCH) {
                budget.check()?;
                budget.afford(self.bytes(), "weighing each block of this board")?;
                let guide = self.guide(&slots);
                let replies = parallel::map_chunks(batch, BLOCKS_PER_THREAD, |&site| self.reply(&guide.exchange(site)));
                batch.iter().for_each(|&site| is_awake[site as usize] = false);
                for (&site, (messages, residual)) in batch.iter().zip(replies) {
                    if residual.iter().all(|&residual| residual < AT_REST) {
                        continue;
                    }
                    is_awake[site as usize] = true;
                    graph.links(site).iter().flatten().for_each(|link| is_awake[link.site as usize] = true);
                    match &mut slots[site as usize] {
                        slot if *slot == shared => {
                            *slot = self.stored.len() as MessageSlot;
                            self.stored.push(messages);
                        }
                        slot => self.stored[*slot as usize] = messages,
                    }
                }
            }
        }
        Ok(slots)
    }

    /// The messages on an endless board of the usual kind of block, and whether they came to rest.
    fn featureless(&self, odds: f32) -> ([Message; 4], bool) {
        let log = |state: usize| (state.count_ones() as f32 * odds - (6.0 * odds).max(0.0)) / 4.0;
        let mut sent = [from_fn(|state| (log(state) / STEP) as i16); 4];
        let (allowed, mut is_at_rest) = (self.graph.allowed(0), false);
        if allowed != &[0; 64] {
            for _ in 0..MOST_SWEEPS {
                let received = from_fn(|side| sent[side ^ 1]);
                let (messages, residual) = self.reply(&Exchange { allowed, received, sent, is_linked: [true; 4] });
                (sent, is_at_rest) = (messages, residual.iter().all(|&residual| residual < AT_REST));
            }
        }
        (sent, is_at_rest)
    }

    fn reply(&self, exchange: &Exchange) -> ([Message; 4], [f32; 4]) {
        dispatch!(self.level, simd => Belief::of(simd, exchange).reply(simd, exchange))
    }

    pub(super) fn guide(&'a self, slots: &'a [MessageSlot]) -> Guide<'a> {
        Guide { messages: self, slots, is_blurred: false }
    }
}

/// A belief about every block.
#[derive(Clone, Copy)]
pub(crate) struct Guide<'a> {
    messages: &'a Messages<'a>,
    slots: &'a [MessageSlot],
    is_blurred: bool,
}

/// Blocks with equal keys have equal beliefs and factors.
pub(crate) type GuideKey = [u32; 7];

impl<'a> Guide<'a> {
    pub(crate) fn graph(self) -> &'a Graph<'a> {
        self.messages.graph
    }

    pub(crate) fn level(self) -> Level {
        self.messages.level
    }

    /// The same beliefs, held far less firmly.
    pub(crate) fn blurred(self) -> Self {
        Self { is_blurred: true, ..self }
    }

    pub(crate) fn key(self, site: Site) -> GuideKey {
        let links = self.graph().links(site);
        let [up, down, left, right] =
            links.map(|link| link.map_or(MessageSlot::MAX, |link| self.slots[link.site as usize]));
        let turns = links
            .iter()
            .flatten()
            .fold(0, |turns, link| turns << 3 | u32::from(link.side) << 1 | u32::from(link.is_reversed));
        [self.graph().kind(site), self.slots[site as usize], up, down, left, right, turns]
    }

    /// A block's belief, and its share of the logarithm of the count, in bits, by Kikuchi's approximation.
    pub(crate) fn belief(self, site: Site) -> (Belief, f32) {
        let exchange = self.exchange(site);
        dispatch!(self.messages.level, simd => {
            let belief = Belief::of(simd, &exchange);
            let entropy = belief.entropy(simd, &exchange);
            (belief, entropy)
        })
    }

    /// For each side and state, the logarithm in bits of what the block hears over what it says, halved.
    /// Those of two linked blocks cancel exactly, whether or not the messages are at rest.
    pub(crate) fn imbalance(self, site: Site) -> [[f32; OVERLAPS]; 4] {
        let Exchange { received, sent, is_linked, .. } = self.exchange(site);
        let half = |side: usize| if is_linked[side] { STEP / 2.0 } else { 0.0 };
        from_fn(|side| from_fn(|state| (f32::from(received[side][state]) - f32::from(sent[side][state])) * half(side)))
    }

    fn exchange(self, site: Site) -> Exchange<'a> {
        let (graph, sent_by) = (self.graph(), |site: Site| &self.messages.stored[self.slots[site as usize] as usize]);
        let (links, mut received) = (graph.links(site), [[0; OVERLAPS]; 4]);
        for (side, link) in links.iter().enumerate() {
            let Some(link) = link else { continue };
            let message = &sent_by(link.site)[usize::from(link.side)];
            received[side] = match link.renumbering(side) {
                None => *message,
                Some(states) => states.map(|state| message[usize::from(state)]),
            };
        }
        let mut sent = *sent_by(site);
        if self.is_blurred {
            sent.iter_mut().chain(&mut received).flatten().for_each(|log| *log /= BLUR);
        }
        let is_linked = links.map(|link| link.is_some());
        Exchange { allowed: graph.allowed(graph.kind(site)), received, sent, is_linked }
    }
}
