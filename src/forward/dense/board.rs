//! A window's cells, in whichever form is quicker to step.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::packed::PackedBoard;
use super::sparse::SparseBoard;
use crate::pattern::Cells;
use crate::{Budget, Result};

#[derive(Clone)]
pub(super) enum Board {
    Packed(Box<PackedBoard>),
    Sparse(Box<SparseBoard>),
}

impl Board {
    pub fn population(&self) -> u64 {
        match self {
            Board::Packed(board) => board.population(),
            Board::Sparse(board) => board.tiles.population(),
        }
    }

    /// The memory that one generation takes.
    pub fn bytes(&self) -> u64 {
        match self {
            Board::Packed(board) => size_of_val(board.rows()) as u64,
            Board::Sparse(board) => board.tiles.bytes(),
        }
    }

    pub fn cells(&self) -> Cells {
        match self {
            Board::Packed(board) => board.cells(),
            Board::Sparse(board) => board.tiles.cells(),
        }
    }

    /// Equal for boards of one size and form that hold the same cells.
    pub fn fingerprint(&self) -> u64 {
        match self {
            Board::Packed(board) => board.fingerprint(),
            Board::Sparse(_) => FxBuildHasher.hash_one(self.cells()),
        }
    }

    /// Whether another board of the same size holds the same cells.
    pub fn same_cells(&self, other: &Board) -> bool {
        match (self, other) {
            (Board::Packed(board), Board::Packed(other)) => board.same_cells(other),
            _ => self.population() == other.population() && self.cells() == other.cells(),
        }
    }

    /// Whether every generation takes several threads.
    pub fn is_shared(&self, budget: &Budget) -> bool {
        matches!(self, Board::Packed(board) if board.threads(budget) > 1)
    }

    pub fn is_outgrown(&self) -> bool {
        matches!(self, Board::Sparse(board) if board.is_outgrown())
    }

    /// Frees what only stepping needs.
    pub fn rest(&mut self) {
        if let Board::Packed(board) = self {
            board.rest();
        }
    }

    /// Goes on by `generations` or until it is outgrown, counting each in `done`. Records their populations if
    /// `populations` has room.
    pub fn advance(
        &mut self,
        generations: u64,
        populations: &mut [u64],
        done: &mut u64,
        budget: &Budget,
    ) -> Result<()> {
        match self {
            Board::Packed(board) => board.advance(generations, populations, done, budget),
            Board::Sparse(board) => board.advance(generations, populations, done, budget),
        }
    }
}
