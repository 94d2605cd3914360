//! The cells that are assigned so far, why, and what follows from them.
//!
//! A literal is `2 * cell + live`. Each block's state is kept up to date as a number, so that finding what a block
//! forces is one look-up. Why it did so is worked out only if a conflict asks.

use std::sync::Arc;

use super::table::{IMPOSSIBLE, PLACES, POWERS, Table};
use crate::backward::problem::Transition;

pub(super) type Literal = u32;

/// A learnt clause is stored as its length, its glue, when it was last used, and then its literals.
pub(super) const HEADER: usize = 3;

#[derive(Clone, Copy)]
pub(super) enum Reason {
    Decision,
    /// The block would be in this impossible state.
    Block {
        block: u32,
        state: u16,
    },
    /// The same, cut down to the places that matter.
    Places {
        block: u32,
        places: u16,
    },
    Clause(u32),
    /// The cost is over its limit. This is only ever a conflict.
    Cost,
}

#[derive(Clone, Copy)]
pub(super) struct Watch {
    clause: u32,
    /// Another literal of the clause, which often holds and so saves a visit.
    blocker: Literal,
}

pub(super) struct Trail {
    table: Arc<Table>,
    blocks: Vec<[u32; PLACES]>,
    states: Vec<u16>,
    /// For each cell, from its start, the blocks that it is in and its power of 3 there.
    starts: Vec<u32>,
    uses: Vec<(u32, u16)>,
    /// For each literal: 1 if it holds, -1 if its opposite does, and otherwise 0.
    values: Vec<i8>,
    is_charged: Vec<bool>,
    cost: usize,
    pub(super) most_cost: usize,
    pub(super) levels: Vec<u32>,
    pub(super) reasons: Vec<Reason>,
    pub(super) assigned: Vec<Literal>,
    /// How many of the assigned literals have been propagated.
    propagated: usize,
    /// Where each level starts among them.
    pub(super) decisions: Vec<usize>,
    pub(super) clauses: Vec<u32>,
    pub(super) watches: Vec<Vec<Watch>>,
}

impl Trail {
    /// Also says whether the constants alone break a block.
    pub(super) fn new(cells: usize, transitions: &[Transition], table: Arc<Table>) -> (Self, bool) {
        let members = |each: &Transition| std::array::from_fn(|place| each.block.get(place).unwrap_or(&each.child).0);
        let blocks: Vec<[u32; PLACES]> = transitions.iter().map(members).collect();
        let digit = |(&cell, power): (&u32, u16)| if cell < 2 { (cell as u16 + 1) * power } else { 0 };
        let states = blocks.iter().map(|members| members.iter().zip(POWERS).map(digit).sum()).collect();
        let mut starts = vec![0; cells + 1];
        blocks.iter().flatten().filter(|&&cell| cell >= 2).for_each(|&cell| starts[cell as usize] += 1);
        (1..=cells).for_each(|cell| starts[cell] += starts[cell - 1]);
        let mut uses = vec![(0, 0); starts[cells] as usize];
        for (block, members) in blocks.iter().enumerate() {
            for (&cell, power) in members.iter().zip(POWERS).filter(|&(&cell, _)| cell >= 2) {
                starts[cell as usize] -= 1;
                uses[starts[cell as usize] as usize] = (block as u32, power);
            }
        }
        let mut values = vec![0; 2 * cells];
        values[..4].copy_from_slice(&[1, -1, -1, 1]);
        let mut trail = Self {
            table,
            blocks,
            states,
            starts,
            uses,
            values,
            is_charged: vec![false; 2 * cells],
            cost: 0,
            most_cost: usize::MAX,
            levels: vec![0; cells],
            reasons: vec![Reason::Decision; cells],
            assigned: Vec::with_capacity(cells),
            propagated: 0,
            decisions: Vec::new(),
            clauses: Vec::new(),
            watches: vec![Vec::new(); 2 * cells],
        };
        let is_broken = (0..trail.blocks.len() as u32).any(|block| trail.visit(block).is_some());
        (trail, is_broken)
    }

    #[inline]
    pub(super) fn value(&self, literal: Literal) -> i8 {
        self.values[literal as usize]
    }

    /// Makes it cost one for a literal to hold.
    pub(super) fn charge(&mut self, literal: Literal) {
        self.is_charged[literal as usize] = true;
    }

    #[inline]
    pub(super) fn assign(&mut self, literal: Literal, reason: Reason) {
        (self.values[literal as usize], self.values[literal as usize ^ 1]) = (1, -1);
        self.levels[literal as usize / 2] = self.decisions.len() as u32;
        self.reasons[literal as usize / 2] = reason;
        self.assigned.push(literal);
    }

    /// Takes back every level after the given one, and shows each literal that goes to `freed`.
    pub(super) fn backtrack(&mut self, level: usize, mut freed: impl FnMut(Literal)) {
        let Some(&kept) = self.decisions.get(level) else { return };
        for &literal in &self.assigned[kept..self.propagated.max(kept)] {
            let (cell, digit) = (literal as usize / 2, literal as u16 % 2 + 1);
            for &(block, power) in &self.uses[self.starts[cell] as usize..self.starts[cell + 1] as usize] {
                self.states[block as usize] -= digit * power;
            }
            self.cost -= usize::from(self.is_charged[literal as usize]);
        }
        for literal in self.assigned.drain(kept..) {
            (self.values[literal as usize], self.values[literal as usize ^ 1]) = (0, 0);
            freed(literal);
        }
        self.propagated = self.propagated.min(kept);
        self.decisions.truncate(level);
    }

    /// Assigns all that follows, up to the first conflict.
    pub(super) fn propagate(&mut self) -> Option<Reason> {
        while self.cost <= self.most_cost {
            let &literal = self.assigned.get(self.propagated)?;
            self.propagated += 1;
            self.cost += usize::from(self.is_charged[literal as usize]);
            let (cell, digit) = (literal as usize / 2, literal as u16 % 2 + 1);
            let uses = self.starts[cell] as usize..self.starts[cell + 1] as usize;
            // Few blocks force anything, and which is unpredictable, so they are marked without a branch.
            let mut forcing = 0u64;
            for (index, &(block, power)) in self.uses[uses.clone()].iter().enumerate() {
                let state = &mut self.states[block as usize];
                *state += digit * power;
                forcing |= u64::from(self.table.0[usize::from(*state)] != 0) << index;
            }
            while forcing != 0 {
                if let Some(conflict) = self.visit(self.uses[uses.start + forcing.trailing_zeros() as usize].0) {
                    return Some(conflict);
                }
                forcing &= forcing - 1;
            }
            if let Some(conflict) = self.visit_clauses(literal ^ 1) {
                return Some(conflict);
            }
        }
        Some(Reason::Cost)
    }

    #[inline]
    fn visit(&mut self, block: u32) -> Option<Reason> {
        let state = self.states[block as usize];
        let mut forced = self.table.0[usize::from(state)];
        if forced == IMPOSSIBLE {
            return Some(Reason::Block { block, state });
        }
        while forced != 0 {
            let (place, live) = (forced.trailing_zeros() as usize / 2, forced.trailing_zeros() % 2);
            forced &= forced - 1;
            let literal = 2 * self.blocks[block as usize][place] + live;
            let reason = Reason::Block { block, state: state + (2 - live as u16) * POWERS[place] };
            match self.value(literal) {
                0 => self.assign(literal, reason),
                1 => {}
                _ => return Some(reason),
            }
        }
        None
    }

    #[inline]
    fn visit_clauses(&mut self, failed: Literal) -> Option<Reason> {
        if self.watches[failed as usize].is_empty() {
            return None;
        }
        let mut watches = std::mem::take(&mut self.watches[failed as usize]);
        let (mut conflict, mut kept, mut next) = (None, 0, 0);
        while let Some(&Watch { clause, blocker }) = watches.get(next) {
            watches[kept] = watches[next];
            (kept, next) = (kept + 1, next + 1);
            if self.value(blocker) > 0 {
                continue;
            }
            let length = self.clauses[clause as usize] as usize;
            let literals = &mut self.clauses[clause as usize + HEADER..][..length];
            let other = literals[0] ^ literals[1] ^ failed;
            watches[kept - 1].blocker = other;
            if self.values[other as usize] > 0 {
                continue;
            }
            match literals[2..].iter().position(|&literal| self.values[literal as usize] >= 0) {
                Some(at) if self.values[literals[at + 2] as usize] > 0 => watches[kept - 1].blocker = literals[at + 2],
                Some(at) => {
                    (literals[0], literals[1], literals[at + 2]) = (other, literals[at + 2], failed);
                    self.watches[literals[1] as usize].push(Watch { clause, blocker: other });
                    kept -= 1;
                }
                None if self.values[other as usize] == 0 => self.assign(other, Reason::Clause(clause)),
                None => {
                    conflict = Some(Reason::Clause(clause));
                    break;
                }
            }
        }
        watches.drain(kept..next);
        self.watches[failed as usize] = watches;
        conflict
    }

    /// Stores a clause, and watches its first two literals.
    pub(super) fn store(&mut self, literals: &[Literal], glue: u32, used: u32) -> u32 {
        let clause = self.clauses.len() as u32;
        self.clauses.extend([literals.len() as u32, glue, used].iter().chain(literals));
        self.watches[literals[0] as usize].push(Watch { clause, blocker: literals[1] });
        self.watches[literals[1] as usize].push(Watch { clause, blocker: literals[0] });
        clause
    }

    /// Adds to `cells` those whose states make up a reason, and returns it in a form that is quicker the next time.
    /// The cell that it forced is among them. Where there is a choice, early cells and `preferred` ones are named.
    pub(super) fn explain(&self, reason: Reason, cells: &mut Vec<u32>, preferred: impl Fn(u32) -> bool) -> Reason {
        match reason {
            Reason::Decision => {}
            Reason::Cost => {
                let charged =
                    self.assigned[..self.propagated].iter().filter(|&&literal| self.is_charged[literal as usize]);
                cells.extend(charged.map(|literal| literal / 2));
            }
            Reason::Clause(clause) => {
                let literals = &self.clauses[clause as usize + HEADER..][..self.clauses[clause as usize] as usize];
                cells.extend(literals.iter().map(|literal| literal / 2));
            }
            Reason::Places { block, mut places } => {
                while places != 0 {
                    cells.push(self.blocks[block as usize][places.trailing_zeros() as usize]);
                    places &= places - 1;
                }
            }
            Reason::Block { block, mut state } => {
                let (mut known, mut count) = ([0u32; PLACES], 0);
                for (place, &cell) in self.blocks[block as usize].iter().enumerate() {
                    let (digit, level) = (u32::from(state / POWERS[place] % 3), self.levels[cell as usize]);
                    known[count] = u32::from(!preferred(cell)) << 31 | level << 6 | (place as u32) << 2 | digit;
                    count += usize::from(digit != 0 && level != 0);
                }
                known[..count].sort_unstable();
                let mut places = 0;
                for &key in known[..count].iter().rev() {
                    let place = key as usize >> 2 & 15;
                    let without = state - (key as u16 & 3) * POWERS[place];
                    let is_spare = self.table.0[usize::from(without)] == IMPOSSIBLE;
                    state = if is_spare { without } else { state };
                    places |= u16::from(!is_spare) << place;
                }
                return self.explain(Reason::Places { block, places }, cells, preferred);
            }
        }
        reason
    }
}
