//! Whether some third row goes with two that are read a column at a time, and how many pairs of rows have one.

use crate::backward::count::strip::{TargetRows, Wanted};

/// The states that the third row's last two cells may have, as a set of four.
#[derive(Clone, Copy, Default)]
pub(super) struct Lookahead(u8);

impl Lookahead {
    /// Before the first column, both are dead.
    pub(super) const START: Lookahead = Lookahead(1);

    /// The states in which the last cell agrees with what is `known` at `bit`.
    pub(super) fn allowed(known: Wanted, bit: usize) -> Lookahead {
        Lookahead(if known.care >> bit & 1 == 0 { 0b1111 } else { 0b0101 << (known.live >> bit & 1) })
    }

    #[inline(always)]
    pub(super) fn and(self, other: Lookahead) -> Lookahead {
        Lookahead(self.0 & other.0)
    }

    #[inline(always)]
    pub(super) fn is_open(self) -> bool {
        self.0 != 0
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        usize::from(self.0) % 16
    }
}

/// The rule, for each wanted state (dead, live, either) and three cells of one row.
pub(super) struct RuleTables {
    /// By the middle cells, those below and those above: all ones if they give what is wanted.
    masks: Vec<[[u64; 8]; 8]>,
    /// By the cells above, those in the middle, and the lookahead for the row below: the lookahead a column on.
    onward: Vec<[[Lookahead; 16]; 8]>,
}

impl RuleTables {
    pub(super) fn new(strip: &TargetRows) -> Self {
        use std::array::from_fn;
        let fits =
            |case: usize, above, middle, below| case / 8 == 2 || strip.next(above, middle, below) == (case / 8 == 1);
        let mask = |case, below, above| if fits(case, above, case % 8, below) { u64::MAX } else { 0 };
        let onward = |case, middle, lookahead: usize| {
            let belows =
                (0..8).filter(|&below| lookahead >> (below / 2) & 1 == 1 && fits(case, case % 8, middle, below));
            Lookahead(belows.fold(0, |states, below| states | 1 << (below % 4)))
        };
        Self {
            masks: (0..24).map(|case| from_fn(|below| from_fn(|above| mask(case, below, above)))).collect(),
            onward: (0..24)
                .map(|case| from_fn(|middle| from_fn(|lookahead| onward(case, middle, lookahead))))
                .collect(),
        }
    }

    pub(super) fn masks(&self, wanted: Wanted, bit: usize, middle: usize) -> &[[u64; 8]; 8] {
        &self.masks[case(wanted, bit, middle)]
    }

    pub(super) fn onward(&self, wanted: Wanted, bit: usize, above: usize) -> &[[Lookahead; 16]; 8] {
        &self.onward[case(wanted, bit, above)]
    }
}

fn case(wanted: Wanted, bit: usize, cells: usize) -> usize {
    8 * if wanted.care >> bit & 1 == 0 { 2 } else { wanted.live as usize >> bit & 1 } + cells
}

/// How many pairs of rows `y` and `y + 1` have both a row that can precede them and one that can follow. No sweep
/// reaches more. `upward` is for the strip upside down.
pub(super) fn pairs(strip: &TargetRows, y: usize, downward: &RuleTables, upward: &RuleTables) -> f64 {
    /// By the last two cells of each row, and the lookaheads upward and downward.
    const STATES: usize = 4 * 4 * 16 * 16;
    let state = |upper: usize, lower: usize, up: Lookahead, down: Lookahead| {
        ((upper % 4 * 4 + lower % 4) * 16 + up.index()) * 16 + down.index()
    };
    let known = [y.wrapping_sub(1), y, y + 1, y + 2].map(|y| strip.known_cells(y));
    let mut counts = vec![0.0; STATES];
    counts[state(0, 0, Lookahead::START, Lookahead::START)] = 1.0;
    for bit in (0..strip.width + 2).rev() {
        let (mut next, allowed) = (vec![0.0; STATES], known.map(|known| Lookahead::allowed(known, bit)));
        for (before, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0.0) {
            for (upper, lower) in (0..4).map(|cells| (before / 1024 * 2 + cells / 2, before / 256 % 4 * 2 + cells % 2))
            {
                let up = upward.onward(strip.rows[y], bit, lower)[upper][before / 16 % 16].and(allowed[0]);
                let down = downward.onward(strip.rows[y + 1], bit, upper)[lower][before % 16].and(allowed[3]);
                let agrees = allowed[1].0 >> (upper % 4) & allowed[2].0 >> (lower % 4) & 1 == 1;
                if agrees && up.is_open() && down.is_open() {
                    next[state(upper, lower, up, down)] += count;
                }
            }
        }
        counts = next;
    }
    counts.into_iter().sum()
}
