//! A whole small board as one word, and its step on any grid and under any rule.
//!
//! Cells are numbered along the shorter side first, in *lines*. A step gathers the 4x4 window of each 2x2 block by
//! table, a byte of the board at a time, and looks up what the block becomes. Seams are only entries of those tables.

use crate::grid::Grid;
use crate::pattern::{Cells, Rect, set_bits};
use crate::rule::{OFFSETS, Rule};

/// A board. Bit `line * line_length + place` is a cell.
pub(super) type Bits = u64;

pub(super) const MOST_CELLS: u64 = 36;
const BYTES: usize = MOST_CELLS.div_ceil(8) as usize;
/// A board one cell thick has the most blocks.
const MOST_BLOCKS: usize = MOST_CELLS as usize / 2;
/// Boards near a square have no more, and get a shorter loop.
const FEW_BLOCKS: usize = 9;

/// Each block's window in 16 bits.
type BlockWindows = [u64; MOST_BLOCKS.div_ceil(4)];

pub(super) struct WordStepper {
    grid: Grid,
    rule: Rule,
    pub line_length: i64,
    pub lines: i64,
    /// Whether lines are columns.
    is_transposed: bool,
    /// What each byte of a board adds to the windows.
    gathered: Box<[[BlockWindows; 256]; BYTES]>,
    /// What the middle of a window becomes, as the first cells of two lines.
    futures: Box<[u8; 1 << 16]>,
    /// Each block's first cell, and those of its cells that are on the board.
    blocks: [(u32, Bits); MOST_BLOCKS],
}

impl WordStepper {
    /// `size` is the grid's, of at most [`MOST_CELLS`].
    pub fn new(grid: Grid, (width, height): (i64, i64), rule: Rule) -> WordStepper {
        let mut stepper = WordStepper {
            grid,
            rule,
            line_length: width.min(height),
            lines: width.max(height),
            is_transposed: width > height,
            gathered: Box::new([[BlockWindows::default(); 256]; BYTES]),
            futures: Box::new([0; 1 << 16]),
            blocks: Default::default(),
        };
        stepper.fill_futures();
        let board = Rect::sized(stepper.line_length, stepper.lines);
        for (block, (place, line)) in board.cells().filter(|(place, line)| place % 2 == 0 && line % 2 == 0).enumerate()
        {
            let own = Rect { x: place, y: line, width: 2, height: 2 };
            let cells = own.cells().filter(|&(place, line)| board.contains(place, line));
            let mask = cells.fold(0, |mask, (place, line)| mask | 1 << stepper.number(place, line));
            stepper.blocks[block] = (stepper.number(place, line), mask);
            for (bit, (place, line)) in own.grown(1).cells().enumerate() {
                let Some(cell) = board.grown(1).contains(place, line).then(|| stepper.seen_at(place, line)).flatten()
                else {
                    continue;
                };
                for byte in (0..256).filter(|byte| byte >> (cell % 8) & 1 != 0) {
                    stepper.gathered[cell as usize / 8][byte][block / 4] |= 1 << (16 * (block % 4) + bit);
                }
            }
        }
        stepper
    }

    fn fill_futures(&mut self) {
        let offsets = OFFSETS.map(|offset| self.turned(offset));
        let next: [bool; 512] = std::array::from_fn(|square| {
            let is_live = |(dx, dy): (i64, i64)| square >> (3 * dy + dx + 4) & 1;
            self.rule.next(offsets.into_iter().zip(0..).map(|(offset, bit)| is_live(offset) << bit).sum())
        });
        for (place, line) in Rect::sized(self.line_length.min(2), 2).cells() {
            let cell = self.number(place, line);
            for (window, future) in self.futures.iter_mut().enumerate() {
                let rows = window >> (4 * line + place);
                *future |= u8::from(next[rows & 0o7 | rows >> 1 & 0o70 | rows >> 2 & 0o700]) << cell;
            }
        }
    }

    /// Between `(place, line)` and `(x, y)`, either way.
    fn turned(&self, (a, b): (i64, i64)) -> (i64, i64) {
        if self.is_transposed { (b, a) } else { (a, b) }
    }

    pub fn number(&self, place: i64, line: i64) -> u32 {
        (line * self.line_length + place) as u32
    }

    pub fn position(&self, cell: u32) -> (i64, i64) {
        (i64::from(cell) % self.line_length, i64::from(cell) / self.line_length)
    }

    /// The cell on the board, or one step beyond its edge; `None` where all is dead.
    fn seen_at(&self, place: i64, line: i64) -> Option<u32> {
        let (x, y) = self.turned((place, line));
        let (place, line) = self.turned(self.grid.resolve(x, y)?);
        Some(self.number(place, line))
    }

    /// The cells of the first `lines` lines.
    pub fn first_lines(&self, lines: i64) -> Bits {
        (1 << self.number(0, lines)) - 1
    }

    /// The cells on which the future of `cells` depends.
    pub fn around(&self, cells: Bits) -> Bits {
        let near = |cell| {
            let (place, line) = self.position(cell);
            OFFSETS.into_iter().filter_map(move |(dx, dy)| self.seen_at(place + dx, line + dy))
        };
        set_bits(cells).flat_map(near).fold(0, |around, cell| around | 1 << cell)
    }

    /// The live cells in the grid's coordinates.
    pub fn cells(&self, board: Bits) -> Cells {
        set_bits(board).map(|cell| self.turned(self.position(cell))).collect()
    }

    #[inline(always)]
    pub fn step(&self, board: Bits) -> Bits {
        if self.blocks[FEW_BLOCKS].1 == 0 {
            self.step_in::<FEW_BLOCKS>(board)
        } else {
            self.step_in::<MOST_BLOCKS>(board)
        }
    }

    #[inline(always)]
    fn step_in<const BLOCKS: usize>(&self, board: Bits) -> Bits {
        let mut windows = BlockWindows::default();
        for (table, byte) in self.gathered.iter().zip(board.to_le_bytes()) {
            for word in 0..BLOCKS.div_ceil(4) {
                windows[word] |= table[usize::from(byte)][word];
            }
        }
        let mut next = 0;
        for (block, &(first, mask)) in self.blocks[..BLOCKS].iter().enumerate() {
            let window = (windows[block / 4] >> (16 * (block % 4))) as u16;
            next |= (Bits::from(self.futures[usize::from(window)]) << first) & mask;
        }
        next
    }
}

/// Every subset of `cells`, from the empty one up.
#[inline(always)]
pub(super) fn subsets(cells: Bits) -> impl Iterator<Item = Bits> {
    (0..1u64 << cells.count_ones()).scan(0, move |next: &mut Bits, _| {
        let subset = *next;
        *next = subset.wrapping_sub(cells) & cells;
        Some(subset)
    })
}
