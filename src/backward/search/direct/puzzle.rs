//! A question for the direct solver: some cells, and which blocks of them give which others.

use super::table::{PLACES, POWERS};

/// A cell of a puzzle, or a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell(pub(super) u32);

impl Cell {
    pub(crate) fn constant(live: bool) -> Self {
        Self(live.into())
    }
}

pub(crate) struct Puzzle {
    /// The state that each cell is first tried in. The first two cells are the constants.
    pub(super) guesses: Vec<bool>,
    /// Nine cells and their child.
    pub(super) blocks: Vec<[u32; PLACES]>,
    /// What the constants say of each block.
    pub(super) states: Vec<u16>,
    /// The cells that cost one when they are in the given state.
    pub(super) costs: Vec<(Cell, bool)>,
}

impl Puzzle {
    pub(crate) fn new() -> Self {
        Self { guesses: vec![false, true], blocks: Vec::new(), states: Vec::new(), costs: Vec::new() }
    }

    pub(crate) fn cell(&mut self, guess: bool) -> Cell {
        self.guesses.push(guess);
        Cell(self.guesses.len() as u32 - 1)
    }

    /// Says that `block`, in the order of the rule's fates, gives `child`.
    pub(crate) fn require(&mut self, block: [Cell; 9], child: Cell) {
        let cells: [u32; PLACES] = std::array::from_fn(|place| block.get(place).unwrap_or(&child).0);
        let digit = |cell: u32| if cell < 2 { cell as u16 + 1 } else { 0 };
        self.states.push(cells.iter().zip(POWERS).map(|(&cell, power)| digit(cell) * power).sum());
        self.blocks.push(cells);
    }

    /// Makes it cost one for a cell, which is no constant, to be in the given state.
    pub(crate) fn charge(&mut self, cell: Cell, live: bool) {
        self.costs.push((cell, live));
    }
}
