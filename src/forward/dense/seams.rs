//! The cells beyond a board's edges, when its edges are shifted, mirrored or turned.

use super::layout::{BitPlace, RowLayout};
use crate::grid::Grid;

/// For each position just outside the board, the bit of the board that is seen there.
#[derive(Clone)]
pub(super) struct Seams {
    /// For the ghost rows above and below the board, from left to right.
    rows: [Vec<usize>; 2],
    /// West and east of each row, the two ghost rows included.
    ends: Vec<[usize; 2]>,
}

impl Seams {
    /// The memory that the seams of a board take.
    pub fn bytes(width: u64, height: u64) -> u64 {
        16 * (width + height + 2)
    }

    /// `grid` is finite and has no walls.
    pub fn new(grid: &Grid, layout: &RowLayout) -> Seams {
        let (width, height) = grid.size().expect("only finite grids have seams");
        let seen = |x, y| {
            let (x, y) = grid.resolve(x, y).expect("a grid with seams has no walls");
            let BitPlace { index, bit } = layout.place(x as usize);
            64 * ((y as usize + 1) * layout.stride + index) + bit as usize
        };
        Seams {
            rows: [-1, height].map(|y| (0..width).map(|x| seen(x, y)).collect()),
            ends: (-1..=height).map(|y| [seen(-1, y), seen(width, y)]).collect(),
        }
    }

    /// Fills the ghost rows, which are the first and last of `board`, and seals every row.
    pub fn sew(&self, board: &mut [u64], layout: &RowLayout) {
        let cell = |board: &[u64], bit: usize| board[bit / 64] >> (bit % 64) & 1;
        for (sources, start) in self.rows.iter().zip([0, board.len() - layout.stride]) {
            for word in 0..layout.words {
                let sources = sources.iter().skip(word).step_by(layout.words);
                board[start + 1 + word] = sources.rev().fold(0, |bits, &source| bits << 1 | cell(board, source));
            }
        }
        for (y, ends) in self.ends.iter().enumerate() {
            let [west, east] = ends.map(|source| cell(board, source));
            layout.seal(&mut board[y * layout.stride..], west, east);
        }
    }
}
