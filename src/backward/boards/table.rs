//! Finds the ancestors of many small tori of one size, from tables of which three rows give which.
//!
//! A row has at most 6 cells, so a set of rows is one word. The search is depth first, a row at a time, and the last
//! row's choices are the intersection of three sets. A count takes no planning, and so a twentieth of a sweep's time.

use std::ops::ControlFlow;

use crate::backward::problem::fates_of;
use crate::pattern::set_bits;
use crate::{Grid, Rule, Symmetry};

const WIDEST: usize = 6;
/// The last row is constrained by three different rows of the target, and a board is one word.
const FEWEST_ROWS: usize = 3;
const MOST_CELLS: usize = 64;

/// For each two known rows, the third rows that give one row of the target.
type RowSets = [[u64; 1 << WIDEST]; 1 << WIDEST];

/// Rows run along the shorter side. Bit `row * width + place` of a board is a cell.
pub(super) struct RowTable {
    width: usize,
    height: usize,
    is_transposed: bool,
    /// By the target's row: the rows above, the middle rows and the rows below.
    sets: Vec<[RowSets; 3]>,
    /// By the target's row: how many rows below there are for two rows, on average.
    branching: Vec<f64>,
}

/// Gets all but the last row of some parents, the last rows that they may have, and that row's shift in a board.
type Visit<'a> = &'a mut dyn FnMut(&mut u64, u64, u64, usize) -> ControlFlow<()>;

impl RowTable {
    pub(super) const BYTES: u64 = (size_of::<[RowSets; 3]>() << WIDEST) as u64;

    /// `None` unless the grid is a torus that is small enough.
    pub(super) fn new(grid: Grid, rule: Rule) -> Option<RowTable> {
        let (across, down) = grid.size().filter(|_| grid.is_plain_torus())?;
        let (width, height, is_transposed) = (across.min(down) as usize, across.max(down) as usize, across > down);
        if width > WIDEST || height < FEWEST_ROWS || width * height > MOST_CELLS {
            return None;
        }
        let (fates, rows) =
            (fates_of(if is_transposed { rule.transformed(Symmetry::TRANSPOSE) } else { rule }), 1 << width);
        let (mut sets, mut branching) = (vec![[[[0; 1 << WIDEST]; 1 << WIDEST]; 3]; rows], vec![0.0; rows]);
        let wrapped = |row: usize| row >> (width - 1) | row << 1 | (row & 1) << (width + 1);
        for [above, middle, below] in
            (0..rows.pow(3)).map(|all| [all >> (2 * width), all >> width & (rows - 1), all & (rows - 1)])
        {
            let [a, b, c] = [above, middle, below].map(wrapped);
            let child: usize =
                (0..width).map(|x| usize::from(fates[a >> x & 7 | (b >> x & 7) << 3 | (c >> x & 7) << 6]) << x).sum();
            sets[child][0][middle][below] |= 1 << above;
            sets[child][1][below][above] |= 1 << middle;
            sets[child][2][above][middle] |= 1 << below;
            branching[child] += 1.0 / (rows * rows) as f64;
        }
        Some(RowTable { width, height, is_transposed, sets, branching })
    }

    /// The bit of each cell of a board that is given by rows.
    fn bits(&self) -> impl Iterator<Item = usize> {
        let (width, height, is_transposed) = (self.width, self.height, self.is_transposed);
        (0..width * height).map(move |cell| if is_transposed { cell % height * width + cell / height } else { cell })
    }

    pub(super) fn pack(&self, cells: &[u8]) -> u64 {
        self.bits().zip(cells).map(|(bit, &cell)| u64::from(cell) << bit).sum()
    }

    pub(super) fn unpack(&self, board: u64) -> Vec<u8> {
        self.bits().map(|bit| (board >> bit & 1) as u8).collect()
    }

    /// The number of ancestors, unless it takes more than `steps`, from which it deducts what it does take.
    pub(super) fn count(&self, board: u64, generations: usize, steps: &mut u64) -> Option<u64> {
        if self.best_start(board).1 > *steps as f64 {
            return None;
        }
        let mut count = 0;
        let flow = self.search(board, steps, &mut |steps, rest, lasts, shift| {
            let earlier = |last| self.count(rest | u64::from(last) << shift, generations - 1, steps);
            let found = if generations == 1 {
                Some(lasts.count_ones().into())
            } else {
                set_bits(lasts).map(earlier).sum::<Option<u64>>()
            };
            found.map(|found| count += found).map_or(ControlFlow::Break(()), ControlFlow::Continue)
        });
        flow.is_continue().then_some(count)
    }

    /// An ancestor. If there is none and `steps` is left above 0, that is proved.
    pub(super) fn find(&self, board: u64, generations: usize, steps: &mut u64) -> Option<u64> {
        let mut found = Some(board).filter(|_| generations == 0);
        if generations > 0 {
            let _ = self.search(board, steps, &mut |steps, rest, lasts, shift| {
                found =
                    set_bits(lasts).find_map(|last| self.find(rest | u64::from(last) << shift, generations - 1, steps));
                if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
        }
        found
    }

    fn row(&self, board: u64, y: usize) -> usize {
        (board >> (y % self.height * self.width)) as usize & ((1 << self.width) - 1)
    }

    /// The row from which a search seems to take the fewest steps, and how many.
    fn best_start(&self, board: u64) -> (usize, f64) {
        let branching = |y| self.branching[self.row(board, y)];
        let steps = |first: usize| {
            let later = (first + 1..first + self.height - 2).rfold(1.0, |later, y| 1.0 + branching(y) * later);
            (first, (1 << (2 * self.width)) as f64 * branching(first).min(1.0) * later)
        };
        (0..self.height).map(steps).min_by(|a, b| a.1.total_cmp(&b.1)).expect("a torus has rows")
    }

    /// Visits every parent. It breaks when `steps` run out too.
    fn search(&self, board: u64, steps: &mut u64, visit: Visit) -> ControlFlow<()> {
        let first = self.best_start(board).0;
        let line = |y: usize| (&self.sets[self.row(board, y)], y % self.height * self.width);
        let lines: Vec<_> = (first..first + self.height).map(line).collect();
        for top in 0..1 << self.width {
            *steps = steps.saturating_sub(1 << self.width);
            for second in 0..1 << self.width {
                let lasts = lines[0].0[0][top][second];
                if lasts != 0 {
                    let rest = (top as u64) << lines[0].1 | (second as u64) << lines[1].1;
                    descend(&lines[1..], [top, second], (top, lasts), rest, steps, visit)?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}

/// Chooses the rows after `middle`, which is the first of `lines`. The last must be one of `lasts`, and lie above `top`.
#[inline]
fn descend(
    lines: &[(&[RowSets; 3], usize)],
    [above, middle]: [usize; 2],
    (top, lasts): (usize, u64),
    rest: u64,
    steps: &mut u64,
    visit: Visit,
) -> ControlFlow<()> {
    let belows = lines[0].0[2][above % 64][middle % 64];
    *steps = steps.saturating_sub(1);
    match lines {
        _ if *steps == 0 => ControlFlow::Break(()),
        [_, (sets, shift)] => match belows & lasts & sets[1][top % 64][middle % 64] {
            0 => ControlFlow::Continue(()),
            lasts => visit(steps, rest, lasts, *shift),
        },
        _ => set_bits(belows).try_for_each(|below| {
            descend(
                &lines[1..],
                [middle, below as usize],
                (top, lasts),
                rest | u64::from(below) << lines[1].1,
                steps,
                visit,
            )
        }),
    }
}
