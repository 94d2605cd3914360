//! Decides cells, learns a clause from each conflict, restarts, and reduces the learnt clauses.

use super::order::Order;
use super::table::Table;
use super::trail::{HEADER, Literal, Reason, Trail};
use crate::backward::problem::{Cell, Circuit};
use crate::backward::solve::Answer;
use crate::{Budget, Rule};

/// The conflicts between restarts are this times a term of Luby's sequence.
const RESTART_UNIT: u64 = 256;
/// Clauses that span no more levels than this are kept for good.
const TIGHT_GLUE: u32 = 3;
/// Half of the others are dropped after this many conflicts, times the root of how often that has been done.
const REDUCE_UNIT: f64 = 1000.0;
/// Added to the conflicts since a clause was last used, which are weighed against its glue.
const AGE_OFFSET: u64 = 100;
const CONFLICTS_PER_CHECK: u64 = 64;
/// What a conflict takes, with the propagation that leads to it.
pub(crate) const CONFLICT_TICKS: u64 = 10;
/// How far back a literal's reasons are followed, to see whether a clause can do without it.
const MOST_DEPTH: u32 = 12;
/// What a cell takes, with its block, and what a word of a clause does, with its watches and its copy in a reduction.
pub(crate) const CELL_BYTES: u64 = 300;
const WORD_BYTES: u64 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    None,
    /// In the clause being learnt, or following from it.
    Covered,
    Needed,
}

pub(crate) struct Direct {
    trail: Trail,
    order: Order,
    /// Each cell's last state.
    phases: Vec<bool>,
    is_refuted: bool,
    conflicts: u64,
    /// Knuth's pair for Luby's sequence, and when the next restart is due.
    luby: (u64, u64),
    restart_at: u64,
    reductions: u32,
    reduce_at: u64,
    marks: Vec<Mark>,
    marked: Vec<u32>,
    /// A stack of the cells in reasons.
    causes: Vec<u32>,
    learnt: Vec<Literal>,
}

impl Direct {
    /// No variable may be in more than 64 places of the transitions.
    pub(crate) fn new(circuit: &Circuit, rule: Rule) -> Self {
        let phases = vec![false; circuit.places.len()];
        let (trail, is_refuted) = Trail::new(phases.len(), &circuit.transitions, Table::of(rule));
        Self {
            trail,
            order: Order::new(phases.len()),
            marks: vec![Mark::None; phases.len()],
            phases,
            is_refuted,
            conflicts: 0,
            luby: (1, 1),
            restart_at: RESTART_UNIT,
            reductions: 0,
            reduce_at: REDUCE_UNIT as u64,
            marked: Vec::new(),
            causes: Vec::new(),
            learnt: Vec::new(),
        }
    }

    /// Says in which state each cell is tried first.
    pub(crate) fn suggest(&mut self, mut is_live: impl FnMut(Cell) -> bool) {
        (0..).zip(&mut self.phases).skip(2).for_each(|(cell, phase)| *phase = is_live(Cell(cell)));
    }

    /// Makes it cost one for a variable to be in the given state. It must be called before any search.
    pub(crate) fn charge(&mut self, cell: Cell, live: bool) {
        self.trail.charge(2 * cell.0 + u32::from(live));
    }

    /// Roughly the memory that it takes.
    pub(crate) fn bytes(&self) -> u64 {
        self.phases.len() as u64 * CELL_BYTES + self.trail.clauses.len() as u64 * WORD_BYTES
    }

    /// A cell's state in the solution just found.
    pub(crate) fn is_live(&self, cell: Cell) -> bool {
        self.trail.value(2 * cell.0 + 1) > 0
    }

    /// From now on, a solution must cost less than this.
    pub(crate) fn undercut(&mut self, cost: usize) {
        self.backtrack(0);
        self.is_refuted |= cost == 0;
        self.trail.most_cost = self.trail.most_cost.min(cost.saturating_sub(1));
    }

    /// Searches on, until the budget is spent or its memory is full.
    pub(crate) fn solve(&mut self, budget: &Budget) -> Answer {
        let before = self.conflicts;
        let answer = self.search(before.saturating_add(budget.work_left() / CONFLICT_TICKS), budget);
        budget.spend((self.conflicts - before) * CONFLICT_TICKS + self.phases.len() as u64 / 4 + 1);
        answer
    }

    fn search(&mut self, last: u64, budget: &Budget) -> Answer {
        while !self.is_refuted {
            if let Some(conflict) = self.trail.propagate() {
                self.conflicts += 1;
                self.learn(conflict);
                let is_due = self.conflicts.is_multiple_of(CONFLICTS_PER_CHECK);
                let is_spent = || budget.is_spent() || self.bytes() > budget.memory();
                if !self.is_refuted && (self.conflicts >= last || (is_due && is_spent())) {
                    return Answer::Undecided;
                }
            } else if self.conflicts >= self.restart_at.min(self.reduce_at) {
                self.restart();
            } else if !self.decide() {
                return Answer::Satisfiable;
            }
        }
        Answer::Unsatisfiable
    }

    fn decide(&mut self) -> bool {
        while let Some(cell) = self.order.pop() {
            let literal = 2 * cell as u32 + u32::from(self.phases[cell]);
            if self.trail.value(literal) == 0 {
                self.trail.decisions.push(self.trail.assigned.len());
                self.trail.assign(literal, Reason::Decision);
                return true;
            }
        }
        false
    }

    fn backtrack(&mut self, level: usize) {
        self.trail.backtrack(level, |literal| {
            self.phases[literal as usize / 2] = literal % 2 == 1;
            self.order.insert(literal as usize / 2);
        });
    }

    /// Pushes the cells in a cell's reason on the stack of causes.
    fn push_causes(&mut self, cell: usize) {
        let is_covered = |cell: u32| self.marks[cell as usize] == Mark::Covered;
        self.trail.reasons[cell] = self.trail.explain(self.trail.reasons[cell], &mut self.causes, is_covered);
    }

    fn mark(&mut self, cell: usize, mark: Mark) {
        self.marks[cell] = mark;
        self.marked.push(cell as u32);
    }

    /// Learns the clause at the conflict's first unique implication point, and goes back to where it applies.
    fn learn(&mut self, conflict: Reason) {
        self.causes.clear();
        self.trail.explain(conflict, &mut self.causes, |_| false);
        let level = self.causes.iter().map(|&cell| self.trail.levels[cell as usize]).max().unwrap_or(0);
        if level == 0 {
            return self.is_refuted = true;
        }
        self.learnt.clear();
        self.learnt.push(0);
        let (mut reason, mut open, mut at) = (conflict, 0, self.trail.assigned.len());
        loop {
            if let Reason::Clause(clause) = reason {
                self.trail.clauses[clause as usize + 2] = self.conflicts as u32;
            }
            while let Some(cell) = self.causes.pop() {
                let cell = cell as usize;
                if self.marks[cell] == Mark::None && self.trail.levels[cell] > 0 {
                    self.mark(cell, Mark::Covered);
                    self.order.bump(cell);
                    match self.trail.levels[cell] == level {
                        true => open += 1,
                        false => self.learnt.push(2 * cell as u32 + u32::from(self.trail.value(2 * cell as u32) > 0)),
                    }
                }
            }
            let is_marked = |&literal: &Literal| self.marks[literal as usize / 2] != Mark::None;
            at = self.trail.assigned[..at].iter().rposition(is_marked).expect("a cell of this level is open");
            self.learnt[0] = self.trail.assigned[at] ^ 1;
            open -= 1;
            if open == 0 {
                break;
            }
            let cell = self.learnt[0] as usize / 2;
            reason = self.trail.reasons[cell];
            self.push_causes(cell);
        }
        self.order.age();
        self.minimise();
        self.apply();
    }

    /// Drops the literals that follow from the others.
    fn minimise(&mut self) {
        let level_bit = |literal: &Literal| 1u64 << (self.trail.levels[*literal as usize / 2] % 64);
        let levels = self.learnt[1..].iter().map(level_bit).fold(0, |all, bit| all | bit);
        for at in (1..self.learnt.len()).rev() {
            if self.follows(self.learnt[at] as usize / 2, levels, 0) {
                self.learnt.swap_remove(at);
            }
        }
        self.marked.drain(..).for_each(|cell| self.marks[cell as usize] = Mark::None);
    }

    fn follows(&mut self, cell: usize, levels: u64, depth: u32) -> bool {
        if matches!(self.trail.reasons[cell], Reason::Decision) || depth > MOST_DEPTH {
            return false;
        }
        let start = self.causes.len();
        self.push_causes(cell);
        let follows = (start..self.causes.len()).all(|at| {
            let cause = self.causes[at] as usize;
            let level = self.trail.levels[cause];
            if cause == cell || level == 0 {
                return true;
            }
            if self.marks[cause] == Mark::None {
                let is_covered = levels >> (level % 64) & 1 == 1 && self.follows(cause, levels, depth + 1);
                self.mark(cause, if is_covered { Mark::Covered } else { Mark::Needed });
            }
            self.marks[cause] == Mark::Covered
        });
        self.causes.truncate(start);
        follows
    }

    fn apply(&mut self) {
        let level_of = |literal: Literal| self.trail.levels[literal as usize / 2];
        self.learnt[1..].sort_unstable_by_key(|&literal| std::cmp::Reverse(level_of(literal)));
        let glue = self.learnt.chunk_by(|&one, &other| level_of(one) == level_of(other)).count() as u32;
        self.backtrack(self.learnt.get(1).map_or(0, |&second| level_of(second) as usize));
        let reason = match self.learnt.len() {
            1 => Reason::Decision,
            _ => Reason::Clause(self.trail.store(&self.learnt, glue, self.conflicts as u32)),
        };
        self.trail.assign(self.learnt[0], reason);
    }

    fn restart(&mut self) {
        self.backtrack(0);
        if self.conflicts >= self.restart_at {
            let (u, v) = self.luby;
            self.luby = if u & u.wrapping_neg() == v { (u + 1, 1) } else { (u, 2 * v) };
            self.restart_at = self.conflicts + RESTART_UNIT * self.luby.1;
        }
        if self.conflicts >= self.reduce_at {
            self.reduce();
            self.reductions += 1;
            self.reduce_at = self.conflicts + (REDUCE_UNIT * f64::from(self.reductions).sqrt()) as u64;
        }
    }

    /// Keeps the better half of the clauses. At level 0 no reason is ever asked for, so they may all move.
    fn reduce(&mut self) {
        let stored = std::mem::take(&mut self.trail.clauses);
        self.trail.watches.iter_mut().for_each(|watches| *watches = Vec::new());
        let after = |&at: &usize| Some(at + HEADER + *stored.get(at)? as usize);
        let mut clauses: Vec<usize> = std::iter::successors(Some(0), after).filter(|&at| at < stored.len()).collect();
        let age = |at: usize| u64::from((self.conflicts as u32).wrapping_sub(stored[at + 2]));
        let badness = |&at: &usize| u64::from(stored[at + 1].saturating_sub(TIGHT_GLUE)) * (age(at) + AGE_OFFSET);
        clauses.sort_by_cached_key(badness);
        let tight = clauses.partition_point(|at| badness(at) == 0);
        for &at in &clauses[..(tight + clauses.len()) / 2] {
            let literals = &stored[at + HEADER..][..stored[at] as usize];
            if literals.iter().all(|&literal| self.trail.value(literal) <= 0) {
                self.learnt.clear();
                self.learnt.extend(literals.iter().filter(|&&literal| self.trail.value(literal) == 0));
                self.trail.store(&self.learnt, stored[at + 1], stored[at + 2]);
            }
        }
    }
}
