//! The variables that are assigned so far, and what follows from them.
//!
//! A literal is `2 * variable + live`, and variables 0 and 1 are the constants. As in the direct solver, each
//! transition's state is a number that indexes a table. But no reasons are kept, and a variable is in a fixed number of
//! transitions, so that assigning it takes no branch.

use std::sync::Arc;

use crate::Rule;
use crate::backward::solve::direct::table::{IMPOSSIBLE, PLACES, POWERS, Table};

/// A transition's number is a `u16`, so that arrays of this length need no bounds checks.
pub(super) const MOST_TRANSITIONS: usize = 1 << 16;

const CONFLICT: u8 = 0x80;

type Array<T> = Box<[T; 1 << 16]>;

fn array<T>(entries: impl Iterator<Item = T>) -> Array<T> {
    entries.take(1 << 16).collect::<Box<[T]>>().try_into().ok().expect("there is an entry for each index")
}

/// A transition that a variable is in, and the sum of its powers of 3 there.
#[derive(Clone, Copy, Default)]
struct Use {
    transition: u16,
    power: u16,
}

/// What never changes.
struct Wiring {
    /// For each state: 0, `CONFLICT`, or `2 * (place + 1) + live` for a place that is forced.
    forced: Array<u8>,
    /// For each state, how many places are forced.
    gains: Array<u8>,
    transitions: Vec<[u32; PLACES]>,
    /// For each variable, padded with uses that add nothing.
    uses: Vec<[Use; PLACES]>,
    /// A variable's further uses, which only edges of a grid give it. This is empty if none has any.
    more_uses: Vec<Vec<Use>>,
}

#[derive(Clone)]
pub(super) struct Trail {
    wiring: Arc<Wiring>,
    states: Array<u16>,
    /// The transitions that may force something.
    queue: Array<u16>,
    /// A bit for each variable that is not assigned.
    free: Vec<u64>,
    live: Vec<bool>,
    pub literals: Vec<u32>,
}

impl Trail {
    /// `None` if the constants alone lead to a conflict.
    pub fn new(rule: Rule, variables: usize, transitions: impl Iterator<Item = [u32; PLACES]>) -> Option<Self> {
        // The padding points at a first transition, of dead cells.
        let transitions: Vec<_> = std::iter::once([0; PLACES]).chain(transitions).collect();
        let (mut states, mut uses) = (array(std::iter::repeat(0)), vec![Vec::<Use>::new(); variables]);
        for (transition, members) in (0..=u16::MAX).zip(&transitions) {
            for (&variable, power) in members.iter().zip(POWERS) {
                match uses[variable as usize].last_mut() {
                    _ if variable < 2 => states[usize::from(transition)] += power << variable,
                    Some(last) if last.transition == transition => last.power += power,
                    _ => uses[variable as usize].push(Use { transition, power }),
                }
            }
        }
        uses.iter_mut().for_each(|uses| uses.resize(uses.len().max(PLACES), Use::default()));
        let mut more_uses: Vec<_> = uses.iter_mut().map(|uses| uses.split_off(PLACES)).collect();
        more_uses.truncate(more_uses.iter().rposition(|uses| !uses.is_empty()).map_or(0, |last| last + 1));
        let table = Table::of(rule);
        let forced = array(table.0.iter().map(|&entry| match entry {
            0 => 0,
            IMPOSSIBLE => CONFLICT,
            _ => entry.trailing_zeros() as u8 + 2,
        }));
        let gains = array(table.0.iter().map(|entry| entry.count_ones() as u8));
        let count = transitions.len();
        let wiring = Wiring { forced, gains, transitions, uses: uses.concat().as_chunks().0.to_vec(), more_uses };
        let (mut free, mut live) = (vec![0; variables.div_ceil(64)], vec![false; variables]);
        (2..variables).for_each(|variable| free[variable / 64] |= 1 << (variable % 64));
        live[1] = true;
        let mut trail = Self { wiring: wiring.into(), queue: states.clone(), states, free, live, literals: Vec::new() };
        let holds = |transition: usize| match trail.wiring.forced[usize::from(trail.states[transition])] {
            0 => true,
            CONFLICT => false,
            entry => trail.assign(trail.wiring.literal(transition, entry)),
        };
        (0..count).all(holds).then_some(trail)
    }

    #[inline]
    pub fn value(&self, variable: u32) -> Option<bool> {
        (self.free[variable as usize / 64] >> (variable % 64) & 1 == 0).then(|| self.live[variable as usize])
    }

    /// Shows `visit` the first `count` free variables, in order. None may come before `first`.
    #[inline(always)]
    pub fn visit_free(&self, first: u32, mut count: u32, mut visit: impl FnMut(u32)) {
        for (word, &(mut bits)) in (first / 64..).zip(&self.free[first as usize / 64..]) {
            while bits != 0 {
                visit(64 * word + bits.trailing_zeros());
                (bits, count) = (bits & (bits - 1), count - 1);
                if count == 0 {
                    return;
                }
            }
        }
    }

    /// Makes a literal hold, whether or not its variable is free. False on a conflict.
    pub fn assume(&mut self, literal: u32) -> bool {
        self.value(literal / 2).map_or_else(|| self.assign(literal), |live| live == (literal % 2 == 1))
    }

    /// Assigns a free variable, and all that follows. False on a conflict.
    #[inline(always)]
    pub fn assign(&mut self, mut literal: u32) -> bool {
        let (wiring, states, queue) = (&*self.wiring, &mut *self.states, &mut *self.queue);
        let (forced, mut head, mut tail) = (&*wiring.forced, 0u16, 0u16);
        loop {
            let (variable, live) = (literal as usize / 2, literal % 2);
            self.literals.push(literal);
            self.free[variable / 64] ^= 1 << (variable % 64);
            self.live[variable] = live == 1;
            let mut entries = 0;
            wiring.visit_uses(variable, |Use { transition, power }| {
                let state = &mut states[usize::from(transition)];
                *state += power << live;
                let entry = forced[usize::from(*state)];
                entries |= entry;
                queue[usize::from(tail)] = transition;
                tail = tail.wrapping_add(u16::from(entry != 0));
            });
            if entries & CONFLICT != 0 {
                return false;
            }
            // A transition that forces several places is queued again by each.
            literal = loop {
                if head == tail {
                    return true;
                }
                let transition = usize::from(queue[usize::from(head)]);
                head = head.wrapping_add(1);
                match forced[usize::from(states[transition])] {
                    0 => {}
                    entry => break wiring.literal(transition, entry),
                }
            };
        }
    }

    /// Takes back all but the first `kept` literals.
    #[inline(always)]
    pub fn undo(&mut self, kept: usize) {
        let (wiring, states) = (&*self.wiring, &mut *self.states);
        for &literal in &self.literals[kept..] {
            let variable = literal as usize / 2;
            self.free[variable / 64] ^= 1 << (variable % 64);
            wiring.visit_uses(variable, |used| states[usize::from(used.transition)] -= used.power << (literal % 2));
        }
        self.literals.truncate(kept);
    }

    /// How many places would be forced at once if a free variable were dead, and if it were live.
    #[inline(always)]
    pub fn gains(&self, variable: u32) -> [u32; 2] {
        let (mut sums, states, gains) = ([0; 2], &*self.states, &*self.wiring.gains);
        for &Use { transition, power } in &self.wiring.uses[variable as usize] {
            let if_dead = states[usize::from(transition)] + power;
            sums[0] += u32::from(gains[usize::from(if_dead)]);
            sums[1] += u32::from(gains[usize::from(if_dead + power)]);
        }
        sums
    }
}

impl Wiring {
    #[inline(always)]
    fn visit_uses(&self, variable: usize, mut visit: impl FnMut(Use)) {
        for &used in &self.uses[variable] {
            visit(used);
        }
        for &used in self.more_uses.get(variable).map_or(&[][..], Vec::as_slice) {
            visit(used);
        }
    }

    #[inline]
    fn literal(&self, transition: usize, entry: u8) -> u32 {
        2 * self.transitions[transition][usize::from(entry / 2 - 1)] + u32::from(entry % 2)
    }
}
