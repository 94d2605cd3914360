//! Turns the listed rows above one middle row into the listed rows below it.
//!
//! The cells below are chosen from the highest column down. Choosing the cell in column `x` completes the
//! neighbourhood of column `x + 1`, after which the cell above in column `x + 2` is summed out. In between, the ways
//! form a table with a line for each *prefix*, the cells chosen so far, and a place for each *suffix*, the cells above
//! that still matter. Only suffixes that occur have a place, and a prefix is dropped once it has no ways, or once no
//! row further down could give the next wanted row.

use super::lookahead::{Lookahead, RuleTables};
use crate::backward::count::grow;
use crate::backward::count::strip::{TargetRows, Wanted};

/// A row, and the ways to reach it. It is packed, since lists of these are all of a sweep's memory.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(super) struct Reached {
    pub(super) row: u32,
    pub(super) ways: u64,
}

#[derive(Clone, Copy, Default)]
struct Prefix {
    cells: u32,
    lookahead: Lookahead,
}

/// One thread's memory.
#[derive(Default)]
pub(super) struct ListKernel {
    /// For each row above, whether it is listed, and its ways.
    is_listed: Vec<u64>,
    by_row: Vec<u64>,
    /// In order. They are shifted up by two bits, for the dead cells beyond column 0.
    suffixes: Vec<u32>,
    shorter: Vec<u32>,
    /// For each shorter suffix, the places of the two that it sums.
    sources: Vec<[u32; 2]>,
    prefixes: Vec<Prefix>,
    /// Each prefix that might be kept, and the line that it continues.
    longer: Vec<(Prefix, u32)>,
    /// A line's place 0 holds zero, which stands for every suffix that does not occur.
    table: Vec<u64>,
    next: Vec<u64>,
}

impl ListKernel {
    /// The most memory that one takes.
    pub(super) fn bytes(width: usize) -> u64 {
        200 << width
    }

    /// Steps `aboves` through row `y` of the strip. Their ways must add up within a word.
    pub(super) fn step(
        &mut self,
        (strip, tables): (&TargetRows, &RuleTables),
        (y, middle): (usize, usize),
        aboves: &[Reached],
    ) -> impl Iterator<Item = Reached> {
        self.load(aboves, strip.width);
        let (wanted, later) = (strip.rows[y], strip.rows.get(y + 1).copied().unwrap_or_default());
        let (below, further) = (strip.known_cells(y + 1), strip.known_cells(y + 2));
        for bit in (0..strip.width + 2).rev() {
            let middle = middle << 2 >> bit & 7;
            let (onward, further) = (tables.onward(later, bit, middle), Lookahead::allowed(further, bit));
            let count =
                self.extend(choices(below, bit), |cells, lookahead| onward[cells][lookahead.index()].and(further));
            let (before, ends) = (self.suffixes.len() + 1, self.shorten(bit));
            self.sum(count, before, ends, tables.masks(wanted, bit, middle));
        }
        // Only dead cells are left in the suffix, so a line has one place after its zero.
        let lines = self.prefixes.iter().zip(self.table.chunks_exact(2));
        lines.map(|(prefix, line)| Reached { row: prefix.cells >> 2, ways: line[1] })
    }

    fn load(&mut self, aboves: &[Reached], width: usize) {
        self.by_row.resize(1 << width, 0);
        self.is_listed.resize((1usize << width).div_ceil(64), 0);
        for &Reached { row, ways } in aboves {
            self.is_listed[row as usize / 64] |= 1 << (row % 64);
            self.by_row[row as usize] = ways;
        }
        self.suffixes.clear();
        for (word, first) in self.is_listed.iter_mut().zip((0..).step_by(64)) {
            self.suffixes.extend(crate::pattern::set_bits(std::mem::take(word)).map(|bit| (first + bit) << 2));
        }
        grow(&mut self.table, aboves.len() + 1);
        self.table[0] = 0;
        for (ways, &suffix) in self.table[1..].iter_mut().zip(&self.suffixes) {
            *ways = self.by_row[suffix as usize >> 2];
        }
        self.prefixes.clear();
        self.prefixes.push(Prefix { cells: 0, lookahead: Lookahead::START });
    }

    /// Fills `longer` with each prefix and each of `choices` for its next cell that has a lookahead. Returns how many.
    #[inline(always)]
    fn extend(&mut self, choices: &[u32], onward: impl Fn(usize, Lookahead) -> Lookahead) -> usize {
        grow(&mut self.longer, 2 * self.prefixes.len());
        let mut count = 0;
        for (prefix, line) in self.prefixes.iter().zip(0..) {
            for cells in choices.iter().map(|cell| 2 * prefix.cells + cell) {
                let lookahead = onward(cells as usize % 8, prefix.lookahead);
                self.longer[count] = (Prefix { cells, lookahead }, line);
                count += usize::from(lookahead.is_open());
            }
        }
        count
    }

    /// Drops the suffixes' bit `bit + 2`. Returns where those end that have each value of the two bits below it.
    fn shorten(&mut self, bit: usize) -> [usize; 4] {
        let (top, length) = (4 << bit, self.suffixes.len());
        let half = self.suffixes.partition_point(|&suffix| suffix < top);
        self.shorter.clear();
        self.sources.clear();
        let (mut dead, mut live) = (0, half);
        while dead < half || live < length {
            let if_dead = if dead < half { self.suffixes[dead] } else { u32::MAX };
            let if_live = if live < length { self.suffixes[live] - top } else { u32::MAX };
            let takes = [if_dead <= if_live, if_live <= if_dead].map(usize::from);
            (dead, live) = (dead + takes[0], live + takes[1]);
            self.shorter.push(if_dead.min(if_live));
            self.sources.push([(dead * takes[0]) as u32, (live * takes[1]) as u32]);
        }
        std::mem::swap(&mut self.suffixes, &mut self.shorter);
        [1, 2, 3, 4].map(|end| self.suffixes.partition_point(|&suffix| suffix >> bit < end))
    }

    /// Makes a line for each of the first `count` longer prefixes, from lines of length `before`.
    fn sum(&mut self, count: usize, before: usize, ends: [usize; 4], masks: &[[u64; 8]; 8]) {
        let after = self.suffixes.len() + 1;
        grow(&mut self.next, count * after);
        self.prefixes.resize(count, Prefix::default());
        let mut kept = 0;
        for &(prefix, line) in &self.longer[..count] {
            let (from, masks) = (&self.table[line as usize * before..][..before], &masks[prefix.cells as usize % 8]);
            let (zero, to) = self.next[kept * after..][..after].split_first_mut().expect("a line has its zero");
            let (mut start, mut any) = (0, 0);
            for (cells, end) in ends.into_iter().enumerate() {
                for (to, &[dead, live]) in to[start..end].iter_mut().zip(&self.sources[start..end]) {
                    *to = (from[dead as usize] & masks[cells]) + (from[live as usize] & masks[cells + 4]);
                    any |= *to;
                }
                start = end;
            }
            (*zero, self.prefixes[kept]) = (0, prefix);
            kept += usize::from(any != 0);
        }
        self.prefixes.truncate(kept);
        std::mem::swap(&mut self.table, &mut self.next);
    }
}

/// The states that a row's cell may have.
fn choices(known: Wanted, bit: usize) -> &'static [u32] {
    match (known.care >> bit & 1, known.live >> bit & 1) {
        (0, _) => &[0, 1],
        (_, 0) => &[0],
        _ => &[1],
    }
}
