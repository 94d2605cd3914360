//! Spaceships of any length in a strip, a row at a time, after David Eppstein's "Searching for Spaceships" (2002).
//!
//! The rows of all generations are interleaved into one sequence, so that a row's lower neighbour comes a period after
//! it, and its child a little after it. Three earlier rows then constrain each new one, and the future depends only on
//! a window of the last rows. A ship is a way from an empty window back to an empty one. There are only so many windows,
//! and each is explored once, so a search that finds no ship ends.

mod narrow;
mod strip;
mod wide;

use self::narrow::{Narrow, Tables};
pub(crate) use self::strip::Course;
use self::strip::Strip;
use self::wide::Wide;
use super::walk::{Explored, Tree, Walk};
use crate::{Budget, Error, Limit, Result, Symmetry};

/// A row's candidates are listed all at once, and there may be two to this power.
const MOST_FREE_COLUMNS: usize = 20;
/// Less work than this is done again sooner than it is remembered.
const WORTH_REMEMBERING: u64 = 64;
/// The flag of a sequence that is its own mirror image so far.
const SYMMETRIC: u32 = 1;

/// A way to list the rows that may come next. It may list some that lead nowhere.
trait Lookahead {
    /// Takes up a new sequence. False if it leads nowhere.
    fn start(&mut self, _rows: &[u32]) -> bool {
        true
    }

    /// Takes in the row at an index, in place of any that were there or later. False if it leads nowhere.
    fn note(&mut self, _rows: &[u32], _index: usize) -> bool {
        true
    }

    fn candidates(&self, rows: &[u32], candidates: &mut Vec<u32>);
}

/// The tree of all sequences of rows, and the memory that it takes.
pub(crate) fn row_search(course: &Course, budget: &Budget) -> Result<(Box<dyn Tree>, u64)> {
    if course.free_columns() > MOST_FREE_COLUMNS {
        let known =
            format!("a search of any length is at most {MOST_FREE_COLUMNS} cells wide, or twice that with a mirror");
        return Err(Error::gave_up(Limit::Reach, known));
    }
    let strip = Strip::new(course);
    let is_mirrored_alike = course.rule.transformed(Symmetry::FLIP_X) == course.rule && !course.is_symmetric;
    let flags = strip.flags | if is_mirrored_alike { SYMMETRIC } else { 0 };
    let is_narrow = (2..=narrow::MOST_BITS).contains(&strip.bits) && course.rise > 0 && !course.wraps;
    match if is_narrow { strip.bits } else { 0 } {
        7 => RowSearch::<2>::boxed(strip, flags, is_narrow, budget),
        8 => RowSearch::<4>::boxed(strip, flags, is_narrow, budget),
        9 => RowSearch::<8>::boxed(strip, flags, is_narrow, budget),
        10 => RowSearch::<16>::boxed(strip, flags, is_narrow, budget),
        _ => RowSearch::<1>::boxed(strip, flags, is_narrow, budget),
    }
}

struct RowSearch<const N: usize> {
    strip: Strip,
    /// Those that hold of the empty sequence.
    flags: u32,
    tables: Option<Tables<N>>,
}

impl<const N: usize> RowSearch<N> {
    fn boxed(strip: Strip, flags: u32, is_narrow: bool, budget: &Budget) -> Result<(Box<dyn Tree>, u64)> {
        let bytes = if is_narrow { Tables::<N>::bytes(&strip) } else { 0 };
        budget.afford(bytes, "the table of rows")?;
        let tables = is_narrow.then(|| Tables::new(&strip, budget)).transpose()?;
        Ok((Box::new(Self { strip, flags, tables }), bytes))
    }
}

impl<const N: usize> Tree for RowSearch<N> {
    fn walker(&self) -> Box<dyn FnMut(&mut Walk) + '_> {
        let (strip, flags) = (&self.strip, self.flags);
        match &self.tables {
            Some(tables) => walker(strip, flags, Box::new(Narrow::new(strip, tables))),
            None => walker(strip, flags, Box::new(Wide::new(strip))),
        }
    }
}

fn walker<'a>(strip: &'a Strip, flags: u32, lookahead: Box<dyn Lookahead + 'a>) -> Box<dyn FnMut(&mut Walk) + 'a> {
    let mut walker = Walker { strip, lookahead, rows: Vec::new(), candidates: Vec::new() };
    Box::new(move |walk| {
        // The empty rows ahead of the ship are as many as any lookahead reads.
        walker.rows = vec![0; 5 * strip.period];
        let flags = walk.branch.iter().fold(flags, |flags, &row| walker.add(row, flags));
        if walker.lookahead.start(&walker.rows) {
            walker.visit(walk, flags);
        }
    })
}

struct Walker<'a> {
    strip: &'a Strip,
    lookahead: Box<dyn Lookahead + 'a>,
    rows: Vec<u32>,
    /// Those of each node on the way here.
    candidates: Vec<u32>,
}

impl Walker<'_> {
    /// Adds a row, and returns the flags that still hold.
    #[inline]
    fn add(&mut self, row: u32, mut flags: u32) -> u32 {
        let (strip, index) = (self.strip, self.rows.len());
        self.rows.push(row);
        if flags != 0 {
            flags &= !(SYMMETRIC * u32::from(strip.mirrored(row, true) != row));
            for twin in &strip.slot(index).twins {
                flags &=
                    !(twin.flag * u32::from(strip.mirrored(self.rows[index - twin.distance], twin.is_mirrored) != row));
            }
        }
        flags
    }

    /// Shows `read` all that the future depends on: the window, the flags, and the slot if slots differ.
    fn with_key<T>(&mut self, flags: u32, read: impl FnOnce(&[u32]) -> T) -> T {
        let (strip, length) = (self.strip, self.rows.len());
        self.rows.extend([flags, if strip.flags == 0 { 0 } else { (length % strip.period) as u32 }]);
        let result = read(&self.rows[length - strip.window..]);
        self.rows.truncate(length);
        result
    }

    /// Returns whether a ship was found. A node that is left open counts as explored, since it will be.
    fn visit(&mut self, walk: &mut Walk, flags: u32) -> bool {
        let (strip, depth, has_whole_period) = (self.strip, walk.branch.len(), flags & self.strip.flags == 0);
        if depth > 0 && self.rows.iter().rev().take(strip.window).all(|&row| row == 0) {
            walk.walked.solutions.extend(has_whole_period.then(|| strip.cells(&walk.branch)));
            return has_whole_period;
        }
        if depth > walk.record && has_whole_period {
            (walk.record, walk.walked.partial) = (depth, Some((depth, strip.cells(&walk.branch))));
        }
        let is_known = |walker: &mut Self, walk: &Walk| walker.with_key(flags, |key| walk.recall(key).is_some());
        if walk.must_stop() {
            if !is_known(self, walk) {
                walk.leave_open();
                self.with_key(flags, |key| walk.remember(key, Explored::default()));
            }
            return false;
        }
        let (start, work, mut found) = (self.candidates.len(), walk.work, false);
        self.lookahead.candidates(&self.rows, &mut self.candidates);
        // Looking a node up costs as much as visiting it, so that waits for one with a choice.
        let is_noted = self.candidates.len() > start + 1 && !walk.is_at_start();
        if is_noted && is_known(self, walk) {
            self.candidates.truncate(start);
        }
        walk.work += (self.candidates.len() - start) as u64;
        for index in start..self.candidates.len() {
            let row = self.candidates[index];
            // The first row is not empty, and of two mirror images only one is wanted.
            if (depth == 0 && row == 0) || (flags & SYMMETRIC != 0 && strip.mirrored(row, true) < row) {
                continue;
            }
            let flags = self.add(row, flags);
            if self.lookahead.note(&self.rows, self.rows.len() - 1) {
                walk.branch.push(row);
                found |= self.visit(walk, flags);
                walk.branch.pop();
            }
            self.rows.pop();
        }
        self.candidates.truncate(start);
        if is_noted && !found && walk.work >= work + WORTH_REMEMBERING {
            self.with_key(flags, |key| walk.remember(key, Explored::default()));
        }
        found
    }
}
