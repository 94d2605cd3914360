//! The engine for bounded grids: every cell is stepped, a bit a cell, in SIMD and on threads. A board that is mostly
//! empty runs on tiles instead.

mod board;
mod cycles;
mod layout;
mod packed;
mod seams;
mod sparse;
mod stepper;
mod tuning;
mod wave;
mod window;

use std::hash::BuildHasher;

use fearless_simd::Level;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;
use rustc_hash::FxBuildHasher;

use board::Board;
use packed::PackedBoard;
use sparse::SparseBoard;
use tuning::Tuning;
use window::{Window, wrapped};

use crate::budget::Budget;
use crate::error::Result;
use crate::pattern::{Cells, Pattern, Point, Rect};
use crate::simd;

/// The generations after which a whole packed board is looked at again, in case it has thinned out.
const REVIEW: u64 = 960;

/// A pattern running on any grid but the plane.
#[derive(Clone)]
pub(crate) struct Dense {
    /// The pattern as given, for its rule, grid and notes.
    start: Pattern,
    /// Where the grid's (0, 0) lies on the plane.
    origin: Point,
    window: Window,
    board: Board,
    level: Level,
    tuning: Tuning,
    stepped: u64,
    /// The value of `stepped` when the window was fitted, or last found not to need it.
    fitted: u64,
    skipped: BigUint,
}

impl Dense {
    pub fn new(pattern: &Pattern, budget: &Budget) -> Result<Dense> {
        Dense::tuned(pattern, simd::best(), Tuning::SHIPPED, budget)
    }

    fn tuned(pattern: &Pattern, level: Level, tuning: Tuning, budget: &Budget) -> Result<Dense> {
        let (window, board) = fit(pattern, pattern.cells_on_board()?, (0, 0), true, level, tuning, budget)?;
        let (start, origin) = (pattern.clone(), pattern.board_origin());
        Ok(Dense { start, origin, window, board, level, tuning, stepped: 0, fitted: 0, skipped: BigUint::ZERO })
    }

    /// Goes on by `generations`.
    pub fn advance(&mut self, generations: u64, budget: &Budget) -> Result<()> {
        self.go(generations, &mut [], budget)
    }

    /// Goes on by `populations.len()` generations, and records each one's population.
    pub fn advance_counting(&mut self, populations: &mut [u64], budget: &Budget) -> Result<()> {
        budget.check()?;
        self.go(populations.len() as u64, populations, budget)
    }

    fn go(&mut self, generations: u64, populations: &mut [u64], budget: &Budget) -> Result<()> {
        let start = self.stepped;
        while self.stepped - start < generations {
            let done = self.stepped - start;
            let lifetime = self.window.lifetime.unwrap_or(REVIEW) - (self.stepped - self.fitted);
            if lifetime == 0 || self.board.is_outgrown() {
                self.refit(budget)?;
                continue;
            }
            let populations = populations.get_mut(done as usize..).unwrap_or_default();
            self.board.advance(lifetime.min(generations - done), populations, &mut self.stepped, budget)?;
        }
        Ok(())
    }

    /// Fits the window and its board again, unless it is the whole grid and its form still suits.
    fn refit(&mut self, budget: &Budget) -> Result<()> {
        budget.check()?;
        let (area, is_outgrown) = (self.window.area, self.board.is_outgrown());
        let has_thinned =
            || matches!(self.board, Board::Packed(_)) && SparseBoard::is_likely(self.population(), area, self.tuning);
        if self.window.lifetime.is_some() || is_outgrown || has_thinned() {
            self.board.rest();
            let (cells, corner) = (self.board.cells(), (area.x, area.y));
            (self.window, self.board) = fit(&self.start, cells, corner, !is_outgrown, self.level, self.tuning, budget)?;
        }
        self.fitted = self.stepped;
        Ok(())
    }

    /// Fails unless there is room for a copy to compare later generations with.
    pub fn afford_copy(&self, budget: &Budget) -> Result<()> {
        // The board and its copy each hold two generations.
        budget.afford(4 * self.board.bytes(), "a copy of the board, to look for its cycle")
    }

    pub fn population(&self) -> u64 {
        self.board.population()
    }

    /// The live cells from their own top left, and where that lies on the grid.
    fn shape(&self) -> (Cells, (i64, i64)) {
        let (cells, area) = (self.board.cells(), self.window.area);
        let Some(Rect { x, y, .. }) = cells.bounds() else { return (cells, (0, 0)) };
        (cells.translated(-x, -y), (area.x + x, area.y + y))
    }

    fn fingerprint(&self) -> u64 {
        match self.window.lifetime {
            None => self.board.fingerprint(),
            Some(_) => FxBuildHasher.hash_one(self.shape().0),
        }
    }

    /// Like [`Dense::shift_from`], but quick: a board that is stepped whole is compared only in place.
    fn drift_from(&self, earlier: &Dense) -> Option<(i64, i64)> {
        if self.window.lifetime.is_none() && self.window == earlier.window {
            return self.board.same_cells(&earlier.board).then_some((0, 0));
        }
        self.shift_from(earlier)
    }

    /// How far the cells have moved since `earlier`, if they are the same but for a shift that the grid ignores.
    pub fn shift_from(&self, earlier: &Dense) -> Option<(i64, i64)> {
        if self.population() != earlier.population() {
            return None;
        }
        let ((cells, (x, y)), (old_cells, (old_x, old_y))) = (self.shape(), earlier.shape());
        let grid = self.start.grid();
        let ignored = |shift: i64, side: Option<u64>| shift == 0 || side.is_none() || grid.is_plain_torus();
        let (dx, dy) = (x - old_x, y - old_y);
        (cells == old_cells && ignored(dx, grid.width()) && ignored(dy, grid.height())).then_some((dx, dy))
    }

    /// Whether both hold the same cells, perhaps shifted in a way that leaves their futures alike.
    pub fn same_shape(&self, other: &Dense) -> bool {
        self.drift_from(other).is_some()
    }

    /// Jumps over `laps` of a cycle that moves the cells by `(dx, dy)` each `period`.
    fn skip(&mut self, laps: &BigUint, period: u64, (dx, dy): (i64, i64)) {
        self.skipped += laps * period;
        let (grid, area) = (self.start.grid(), &mut self.window.area);
        let axes =
            [(dx, grid.width(), &mut area.x, &mut self.origin.0), (dy, grid.height(), &mut area.y, &mut self.origin.1)];
        for (shift, side, corner, origin) in axes {
            let distance = BigInt::from(laps.clone()) * shift;
            match side {
                Some(side) => *corner += distance.mod_floor(&side.into()).to_i64().expect("it is less than a side"),
                None => *origin += distance,
            }
        }
    }

    /// The pattern now, with its generation.
    pub fn pattern(&self) -> Pattern {
        let (grid, area) = (self.start.grid(), self.window.area);
        let cells = wrapped(self.board.cells(), (area.x, area.y), (grid.width(), grid.height()));
        self.start.with_cells(cells, &self.origin).at_generation(self.generation())
    }

    /// Like [`Dense::pattern`], with less memory in use at once.
    pub fn into_pattern(mut self) -> Pattern {
        self.board.rest();
        self.pattern()
    }

    pub fn generation(&self) -> BigUint {
        self.start.generation() + &self.skipped + self.stepped
    }
}

/// A window and its board for `cells`, which count from `(x, y)` on `pattern`'s grid.
fn fit(
    pattern: &Pattern,
    cells: Cells,
    (x, y): (i64, i64),
    may_be_sparse: bool,
    level: Level,
    tuning: Tuning,
    budget: &Budget,
) -> Result<(Window, Board)> {
    let grid = pattern.grid();
    let middle = Rect { x: -grid.corner().0, y: -grid.corner().1, width: 0, height: 0 };
    let window = Window::fit(
        &grid,
        cells.bounds().map_or(middle, |live| Rect { x: live.x + x, y: live.y + y, ..live }),
        &tuning,
    );
    let (Rect { width, height, .. }, edges) = (window.area, window.edges);
    let (cells, rule) = (window.take(cells, (x, y)), pattern.rule());
    // When a window moves on, its board, two copies of the cells and the next board are all held at once.
    let for_board = if window.lifetime.is_some() { budget.memory() / 5 * 2 } else { budget.memory() };
    if may_be_sparse
        && let Some(board) = SparseBoard::new(&cells, Rect::sized(width, height), edges, &rule, tuning, budget)?
    {
        return Ok((window, Board::Sparse(board.into())));
    }
    let board = PackedBoard::new(
        &cells,
        (width as usize, height as usize),
        edges,
        &rule,
        level,
        tuning,
        &budget.clone().with_memory(for_board),
    )?;
    Ok((window, Board::Packed(board.into())))
}

#[cfg(test)]
mod tests;
