//! Part of a question as variables and transitions, which is what a SAT solver is given.
//!
//! Cells are made on demand, so a circuit holds just the past of the cells that it is asked about. Linked cells share
//! a variable, and a cell whose past is fixed is a constant.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cell_set::{CellSet, Position, area};
use super::question::Question;
use super::stepper::decided_fate;
use crate::{Budget, Result};

/// What a cell takes here, with its transition.
const CELL_BYTES: u64 = 150;
const CELLS_PER_TICK: u64 = 4;

/// 0 is always dead, 1 is always live, and the rest are variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Cell(pub u32);

impl Cell {
    pub(crate) fn constant(live: bool) -> Self {
        Self(live.into())
    }

    /// Its state, if it is a constant.
    pub(crate) fn known(self) -> Option<bool> {
        (self.0 < 2).then_some(self.0 == 1)
    }
}

/// A 3x3 block, in the order of the rule's fates, and the cell that it gives.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transition {
    pub block: [Cell; 9],
    pub child: Cell,
    /// If the child is a cell of the target that may be wrong, the state that it should have.
    pub wanted: Option<bool>,
}

pub(crate) struct Circuit {
    /// The generation and position of each cell. Those of the constants mean nothing.
    pub places: Vec<(usize, Position)>,
    pub transitions: Vec<Transition>,
    /// For each generation but the last, the cells that have been asked for.
    cells: Vec<FxHashMap<Position, Cell>>,
}

impl Circuit {
    /// All of a question whose region is finite. Its first variables are the earliest generation's, in reading order.
    pub(crate) fn whole(question: &Question, budget: &Budget) -> Result<Circuit> {
        let (space, start) = (&question.space, |at| question.start(at));
        let growth = if question.recurrence.is_some() { 1 } else { question.generations as i64 };
        let board = space.fitted(question.region.grown(growth));
        Self::afford(area(board).saturating_mul(question.generations as u128), budget)?;
        let mut builder = CircuitBuilder::new(question, &start);
        question.region.cells().for_each(|at| _ = builder.cell(0, at));
        let Some((turn, (dx, dy))) = question.recurrence else {
            builder.require_all(board.cells(), budget)?;
            return Ok(builder.finish());
        };
        let frame = question.frame;
        let moved = |(x, y): Position| {
            let (x, y) = turn.apply_in((frame.width, frame.height), x - frame.x, y - frame.y);
            space.resolve((frame.x + x + dx, frame.y + y + dy))
        };
        let mut last: FxHashMap<Position, Cell> = board.cells().map(|at| (at, Cell::constant(false))).collect();
        for at in question.region.cells() {
            let cell = builder.cell(0, at);
            match moved(at) {
                Some(image) => _ = last.insert(image, cell),
                // Nothing is born beyond a wall.
                None => builder.link([Cell::constant(false); 9], cell),
            }
        }
        for generation in 1..question.generations {
            budget.check()?;
            for at in board.cells().filter(|&(x, y)| !question.region.contains(x, y)) {
                builder.give(generation, at, Cell::constant(false));
            }
        }
        for at in last.keys().copied().collect::<CellSet>().sorted() {
            builder.give(question.generations, at, last[&at]);
        }
        Ok(builder.finish())
    }

    /// Fails unless a circuit of so many cells, over all generations, fits in memory.
    pub(crate) fn afford(cells: u128, budget: &Budget) -> Result<()> {
        budget.afford(u64::try_from(cells).unwrap_or(u64::MAX).saturating_mul(CELL_BYTES), "the formula")
    }

    /// A cell that has been made. Any other counts as dead.
    pub(crate) fn find(&self, generation: usize, at: Position) -> Cell {
        self.cells[generation].get(&at).copied().unwrap_or(Cell::constant(false))
    }

    /// The earliest generation's cells that may be live. Linked ones each come, with the same variable.
    pub(crate) fn earliest(&self) -> impl Iterator<Item = (Position, Cell)> {
        self.cells[0].iter().map(|(&at, &cell)| (at, cell)).filter(|(_, cell)| cell.known() != Some(false))
    }

    /// The cells of the target that may be wrong, each with the state in which it is.
    pub(crate) fn mismatches(&self) -> impl Iterator<Item = (Position, Cell, bool)> {
        let mismatch = |each: &Transition| Some((self.places[each.child.0 as usize].1, each.child, !each.wanted?));
        self.transitions.iter().filter_map(mismatch)
    }

    /// The earliest generation, given each variable's state.
    pub(crate) fn ancestor(&self, mut is_live: impl FnMut(Cell) -> bool) -> CellSet {
        self.earliest().filter(|&(_, cell)| cell.known().unwrap_or_else(|| is_live(cell))).map(|(at, _)| at).collect()
    }
}

pub(crate) struct CircuitBuilder<'a> {
    question: &'a Question,
    /// The state of a cell of the circuit's first generation, or `None` if it is a variable.
    start: &'a dyn Fn(Position) -> Option<bool>,
    /// Which of the question's generations that is.
    first: usize,
    circuit: Circuit,
    /// The transitions that are written already, where a symmetry would repeat them.
    written: FxHashSet<(usize, Position, Cell)>,
}

impl<'a> CircuitBuilder<'a> {
    pub(crate) fn new(question: &'a Question, start: &'a dyn Fn(Position) -> Option<bool>) -> Self {
        Self::spanning(question, 0..question.generations, start)
    }

    /// A circuit for only some of the steps. It counts generations from the first of those.
    pub(crate) fn spanning(
        question: &'a Question,
        steps: std::ops::Range<usize>,
        start: &'a dyn Fn(Position) -> Option<bool>,
    ) -> Self {
        let cells = vec![FxHashMap::default(); steps.len()];
        let circuit = Circuit { places: vec![Default::default(); 2], transitions: Vec::new(), cells };
        Self { question, start, first: steps.start, circuit, written: FxHashSet::default() }
    }

    pub(crate) fn finish(self) -> Circuit {
        self.circuit
    }

    /// Has a cell end in this state.
    pub(crate) fn require(&mut self, at: Position, live: bool) {
        self.give(self.circuit.cells.len(), at, Cell::constant(live));
    }

    /// Has each of these cells end as the target wants.
    pub(crate) fn require_all(&mut self, cells: impl IntoIterator<Item = Position>, budget: &Budget) -> Result<()> {
        for (index, at) in cells.into_iter().enumerate() {
            self.question.want(at).into_iter().for_each(|live| self.require(at, live));
            if index % 256 == 255 {
                budget.spend(256 * self.circuit.cells.len() as u64 / CELLS_PER_TICK);
                budget.check()?;
            }
        }
        Ok(())
    }

    /// Says how a cell should end, but lets it be one of the [mismatches](Circuit::mismatches).
    pub(crate) fn prefer(&mut self, at: Position, live: bool) {
        let last = self.circuit.cells.len();
        let (block, child) = (self.block(last - 1, at), self.variable(last, at));
        self.circuit.transitions.push(Transition { block, child, wanted: Some(live) });
    }

    pub(crate) fn cell(&mut self, generation: usize, at: Position) -> Cell {
        if let Some(&cell) = self.circuit.cells[generation].get(&at) {
            return cell;
        }
        let cell = self.make(generation, at);
        self.circuit.cells[generation].insert(at, cell);
        cell
    }

    fn make(&mut self, generation: usize, at: Position) -> Cell {
        let (question, absolute) = (self.question, self.first + generation);
        let fixed = match generation {
            0 => (self.start)(at),
            _ => (!question.is_possible(at, absolute)).then_some(false),
        };
        if let Some(live) = fixed {
            return Cell::constant(live);
        }
        match question.leader(absolute, at) {
            leader if leader != at => self.cell(generation, leader),
            _ if generation == 0 => self.variable(generation, at),
            _ => {
                let block = self.block(generation - 1, at);
                decided_fate(self.question.fates(), block.map(Cell::known)).map(Cell::constant).unwrap_or_else(|| {
                    let child = self.variable(generation, at);
                    self.link(block, child);
                    child
                })
            }
        }
    }

    fn variable(&mut self, generation: usize, at: Position) -> Cell {
        self.circuit.places.push((generation, at));
        Cell(self.circuit.places.len() as u32 - 1)
    }

    fn block(&mut self, generation: usize, at: Position) -> [Cell; 9] {
        self.question.space.block(at).map(|near| near.map_or(Cell::constant(false), |near| self.cell(generation, near)))
    }

    /// Has the block at a position give `child` in a generation.
    fn give(&mut self, generation: usize, at: Position, child: Cell) {
        let leader = self.question.leader(self.first + generation, at);
        if self.question.orbits.is_none() || self.written.insert((generation, leader, child)) {
            let block = self.block(generation - 1, at);
            if child
                .known()
                .is_none_or(|live| decided_fate(self.question.fates(), block.map(Cell::known)) != Some(live))
            {
                self.link(block, child);
            }
        }
    }

    fn link(&mut self, block: [Cell; 9], child: Cell) {
        self.circuit.transitions.push(Transition { block, child, wanted: None });
    }
}
