//! The division of all boards into *buckets*: those that start with the same few lines.
//!
//! A symmetry of the step that keeps those lines in place carries one bucket to another with the same figures, so only
//! one of each class is worked out. Symmetries are tested against the step itself, and not deduced from the rule and
//! the grid. Stored shards and checkpoints rely on this division and its order.

use super::stepper::{Bits, WordStepper, subsets};
use crate::pattern::{Rect, set_bits};

/// With more cells in the start, finding a bucket's parents would cost more than counting them.
const MOST_STARTING_CELLS: i64 = 12;

#[derive(Clone, Copy)]
pub(super) struct BoardBucket {
    pub start: Bits,
    /// How many buckets it stands for.
    pub copies: u64,
}

/// Where each cell goes.
struct Permutation(Vec<u32>);

impl Permutation {
    fn apply(&self, board: Bits) -> Bits {
        set_bits(board).fold(0, |image, cell| image | 1 << self.0[cell as usize])
    }

    fn commutes_with(&self, stepper: &WordStepper) -> bool {
        (0..self.0.len()).map(|cell| 1 << cell).all(|cell| {
            let (around, image) = (stepper.around(cell), self.apply(cell));
            let agree = |board| (stepper.step(board) & cell == 0) == (stepper.step(self.apply(board)) & image == 0);
            self.apply(around) == stepper.around(image) && subsets(around).all(agree)
        })
    }
}

/// How many lines a bucket's boards share. A line depends on three, so fewer than three others would save nothing.
pub(super) fn starting_lines(stepper: &WordStepper) -> i64 {
    (stepper.lines - 3).clamp(0, MOST_STARTING_CELLS / stepper.line_length)
}

pub(super) fn all(stepper: &WordStepper) -> Vec<BoardBucket> {
    let shared = stepper.first_lines(starting_lines(stepper));
    let keeps = |candidate: &Permutation| candidate.apply(shared) == shared && candidate.commutes_with(stepper);
    let symmetries: Vec<Permutation> = shifts_and_flips(stepper).filter(keeps).collect();
    let bucket = |start| {
        let mut images: Vec<Bits> = symmetries.iter().map(|symmetry| symmetry.apply(start)).collect();
        images.sort_unstable();
        images.dedup();
        (images[0] == start).then_some(BoardBucket { start, copies: images.len() as u64 })
    };
    subsets(shared).filter_map(bucket).collect()
}

/// The symmetries of a torus of the board's size that keep lines as lines. They form a group.
fn shifts_and_flips(stepper: &WordStepper) -> impl Iterator<Item = Permutation> {
    let board = Rect::sized(stepper.line_length, stepper.lines);
    board.cells().flat_map(move |(along, across)| {
        [(1, 1), (1, -1), (-1, 1), (-1, -1)].map(|(flip_places, flip_lines)| {
            let image = |(place, line): (i64, i64)| {
                let (place, line) = (flip_places * place + along, flip_lines * line + across);
                stepper.number(place.rem_euclid(board.width), line.rem_euclid(board.height))
            };
            Permutation(board.cells().map(image).collect())
        })
    })
}
