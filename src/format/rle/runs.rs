//! The body of an RLE file: counts and symbols.
//!
//! In a soup, the next symbol cannot be predicted, so a loop that branches on it is slow. Nearly all of
//! such a file is `b` and `o` with counts of one digit, and what each byte then adds to the row depends
//! only on the byte before it. A table gives that, and eight bytes are taken at once without a branch.
//! Sparser patterns have counts of two digits, and go a run at a time, again with no branch on the symbol.
//! Anything else (`$`, longer counts, other states, faults) goes through the plain loop.

use std::hint::select_unpredictable;

use crate::error::{Error, Result, quoted};
use crate::format::canvas::Canvas;
use crate::format::excerpt::{Excerpt, with_line};
use crate::format::limits::MAX_SIDE;
use crate::format::rule_text::States;

const CHUNK: usize = 8;
/// The most bytes that a quick loop takes between two looks at the budget.
const WINDOW: usize = 1 << 16;
/// After this many runs in a row with short counts, whole chunks are worth trying again.
const DENSE_STREAK: u32 = 16;
/// The length of a pair of bytes that the quick loop leaves to the plain one.
const HARD: u8 = 64;

/// The cells that a byte adds to its row.
#[derive(Clone, Copy)]
#[repr(align(4))]
struct Piece {
    cells: u16,
    length: u8,
    /// The count that the byte leaves pending.
    count: u8,
}

/// Indexed by the pending count, from 0 for none to 9, and the byte.
static PIECES: [[Piece; 256]; 16] = {
    let mut pieces = [[Piece { cells: 0, length: HARD, count: 0 }; 256]; 16];
    let mut count = 0;
    while count < 10 {
        let length = if count == 0 { 1 } else { count as u8 };
        pieces[count][b'b' as usize] = Piece { cells: 0, length, count: 0 };
        pieces[count][b'o' as usize] = Piece { cells: (1 << length) - 1, length, count: 0 };
        if count > 0 {
            pieces[0][b'0' as usize + count] = Piece { cells: 0, length: 0, count: count as u8 };
        }
        count += 1;
    }
    pieces[0][b'\n' as usize].length = 0;
    pieces
};

/// How a body ended.
pub(super) struct End {
    pub has_bang: bool,
    pub has_comments: bool,
    pub offset: usize,
}

pub(super) struct Runs<'a, 'm> {
    source: Excerpt<'a>,
    states: States,
    upper_case: bool,
    canvas: &'a mut Canvas<'m>,
    at: usize,
    count: Option<u64>,
    has_comments: bool,
}

impl<'a, 'm> Runs<'a, 'm> {
    pub fn new(source: Excerpt<'a>, states: States, upper_case: bool, canvas: &'a mut Canvas<'m>) -> Self {
        Self { source, states, upper_case, canvas, at: 0, count: None, has_comments: false }
    }

    pub fn read(mut self) -> Result<End> {
        let bytes = self.source.text.as_bytes();
        let mut counted = 0;
        loop {
            self.canvas.tick(self.at - std::mem::replace(&mut counted, self.at))?;
            if self.count.is_none() {
                self.take_easy_chunks();
            }
            // Go past whatever stopped the quick loop, and on to the end of its count.
            let hard_until = self.at + CHUNK;
            while self.at < hard_until || self.count.is_some() {
                if self.count.is_none() && self.take_short_runs() {
                    break;
                }
                match bytes.get(self.at) {
                    // A viewer's script or a closing tag ends a body that lacks its `!`.
                    None | Some(b'!' | b'[') => return self.end(),
                    Some(&byte) => {
                        self.take(byte).map_err(|error| with_line(error, || self.source.line_at(self.at)))?
                    }
                }
                self.at += 1;
                if self.at > counted + WINDOW {
                    break;
                }
            }
        }
    }

    /// The text up to a window's length ahead.
    fn window(&self) -> &'a [u8] {
        &self.source.text.as_bytes()[..self.source.text.len().min(self.at + WINDOW)]
    }

    fn take_easy_chunks(&mut self) {
        let mut count = 0;
        for chunk in self.window()[self.at..].as_chunks::<CHUNK>().0 {
            let (mut cells, mut length, mut pending) = (0u64, 0u32, count);
            for &byte in chunk {
                let piece = PIECES[usize::from(pending & 15)][usize::from(byte)];
                cells |= u64::from(piece.cells).wrapping_shl(length);
                length += u32::from(piece.length);
                // Looked up apart from `piece`, so that no byte waits for the one before.
                pending = PIECES[0][usize::from(byte)].count;
            }
            if length >= u32::from(HARD) {
                break;
            }
            self.canvas.append(cells, length);
            count = pending;
            self.at += CHUNK;
        }
        self.count = (count > 0).then_some(u64::from(count));
    }

    /// Takes `b` and `o` with counts of up to two digits. Says whether it stopped because the runs grew dense.
    fn take_short_runs(&mut self) -> bool {
        let bytes = self.window();
        let (mut at, mut easy_streak) = (self.at, 0);
        while let Some(&[first, second, third]) = bytes[at..].first_chunk().filter(|_| easy_streak < DENSE_STREAK) {
            let (high, low) = (u32::from(first.wrapping_sub(b'0')), u32::from(second.wrapping_sub(b'0')));
            let (has_one, has_two) = (high < 10, (high < 10) & (low < 10));
            let digits = usize::from(has_one) + usize::from(has_two);
            let length = select_unpredictable(has_two, 10 * high + low, select_unpredictable(has_one, high, 1));
            let symbol = (u32::from_le_bytes([first, second, third, 0]) >> (8 * digits)) as u8;
            // The live cells in the run if all is well, and past 63 if not.
            let live = select_unpredictable(symbol == b'b', 0, select_unpredictable(symbol == b'o', length, 64));
            if live > 63 || length == 0 {
                break;
            }
            self.canvas.append((1 << live) - 1, length);
            at += digits + 1;
            easy_streak = select_unpredictable(has_two, 0, easy_streak + 1);
        }
        self.at = at;
        easy_streak == DENSE_STREAK
    }

    fn take(&mut self, byte: u8) -> Result<()> {
        let rest = &self.source.text.as_bytes()[self.at + 1..];
        let state = match byte {
            b'0'..=b'9' => {
                let count = self.count.unwrap_or(0) * 10 + u64::from(byte - b'0');
                if count > MAX_SIDE {
                    return Err(Error::input(format!("a count is past the limit of {MAX_SIDE}")));
                }
                self.count = Some(count);
                return Ok(());
            }
            b'\n' | b' ' | b'\t' | b'\x0c' => return Ok(()),
            b'#' if self.source.text[..self.at]
                .trim_end_matches([' ', '\t'])
                .bytes()
                .next_back()
                .is_none_or(|byte| byte == b'\n') =>
            {
                self.has_comments = true;
                self.at += memchr::memchr(b'\n', rest).unwrap_or(rest.len());
                return Ok(());
            }
            b'$' => {
                let rows = self.take_count()?;
                return self.canvas.next_row(rows);
            }
            b'b' | b'.' => 0,
            b'o' => 1,
            b'B' if self.upper_case => 0,
            b'O' | b'X' | b'Y' if self.upper_case && self.states == States::Two => 1,
            b'A'..=b'X' => u32::from(byte - b'A') + 1,
            b'p'..=b'y' => match rest.first() {
                Some(&low @ b'A'..=b'X') => {
                    self.at += 1;
                    24 * (u32::from(byte - b'p') + 1) + u32::from(low - b'A') + 1
                }
                _ => 1,
            },
            b'?' => return Err(Error::input("RLE cannot hold `?`; use a text grid for unspecified cells")),
            b'=' => return Err(Error::input("a second header starts before the `!` that ends the first pattern")),
            _ => {
                let symbol = self.source.text[self.at..].chars().next().unwrap_or_default();
                return Err(Error::input(format!(
                    "unknown symbol {} among the cells of an RLE pattern",
                    quoted(&symbol.to_string())
                )));
            }
        };
        let (live, length) = (self.states.is_live(state).map_err(Error::input)?, self.take_count()?);
        self.canvas.run(live, length)
    }

    fn take_count(&mut self) -> Result<u64> {
        match self.count.take() {
            Some(0) => Err(Error::input("a count of 0 means nothing in RLE")),
            count => Ok(count.unwrap_or(1)),
        }
    }

    fn end(self) -> Result<End> {
        let has_bang = self.source.text[self.at..].starts_with('!');
        let offset = self.source.text[..self.at].trim_end().len();
        // Some programs count the last empty rows before the `!`, as they would before a `$`.
        if let Some(count) = self.count.filter(|_| !has_bang) {
            let cause = format!("the count {count} has no symbol after it; the file seems cut off");
            return Err(self.source.error(offset, cause));
        }
        Ok(End { has_bang, has_comments: self.has_comments, offset })
    }
}
