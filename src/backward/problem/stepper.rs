//! A rule on 64 cells at a time, in plain words. The forward engines' vectors would be wasted on one leaf.

use super::cell_set::LEFT_COLUMN;
use crate::Rule;
use crate::pattern::set_bits;

/// Whether the centre of each 3x3 block is live a generation on. Bit `3 * row + column` is a cell.
pub(crate) type Fates = [bool; 512];

pub(crate) fn fates_of(rule: Rule) -> Fates {
    // A rule numbers a block's cells from the opposite corner.
    std::array::from_fn(|block| rule.next(usize::from((block as u16).reverse_bits() >> 7)))
}

/// Each state of some cells of a block, in increasing order.
pub(crate) fn subsets(cells: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(0), move |&state: &usize| (state != cells).then(|| state.wrapping_sub(cells) & cells))
}

/// A block's fate, if the cells whose states are known decide it.
pub(crate) fn decided_fate(fates: &Fates, block: [Option<bool>; 9]) -> Option<bool> {
    let mask = |state| block.iter().rfold(0, |bits, &cell| 2 * bits + usize::from(cell == state));
    let (open, live) = (mask(None), mask(Some(true)));
    subsets(open).all(|subset| fates[live | (open ^ subset)] == fates[live]).then_some(fates[live])
}

#[derive(Clone, Debug)]
pub(crate) struct Stepper {
    pub fates: Fates,
    /// For a B/S rule, each number of neighbours that gives life, and whether to a dead and to a live cell, as masks.
    counts: Option<Vec<(u32, [u64; 2])>>,
}

impl Stepper {
    pub(crate) fn new(rule: Rule) -> Self {
        let counts = rule.totalistic().map(|rule| {
            let masks =
                |count: u32| [rule.birth, rule.survival].map(|counts| u64::from(counts >> count & 1).wrapping_neg());
            (0..=8).map(|count| (count, masks(count))).filter(|(_, masks)| *masks != [0; 2]).collect()
        });
        Self { fates: fates_of(rule), counts }
    }

    /// The next state of each bit of the middle word, whose neighbours are that bit of the others.
    #[inline]
    pub(crate) fn words(&self, block: [u64; 9]) -> u64 {
        let Some(counts) = &self.counts else {
            let fate =
                |bit: &u32| self.fates[block.iter().rfold(0, |bits, word| 2 * bits + (word >> bit & 1) as usize)];
            return set_bits(block.iter().fold(0, |any, word| any | word)).filter(fate).map(|bit| 1 << bit).sum();
        };
        let add = |a: u64, b: u64, c: u64| (a ^ b ^ c, a & b | (a ^ b) & c);
        let [a, b, c] =
            [add(block[0], block[1], block[2]), add(block[3], block[5], 0), add(block[6], block[7], block[8])];
        let ((ones, carry), (twos, fours)) = (add(a.0, b.0, c.0), add(a.1, b.1, c.1));
        let total = [ones, twos ^ carry, fours ^ twos & carry, fours & twos & carry];
        counts.iter().fold(0, |next, &(count, [birth, survival])| {
            let differs =
                (0..4).fold(0, |differs, bit| differs | total[bit] ^ u64::from(count >> bit & 1).wrapping_neg());
            next | !differs & (birth & !block[4] | survival & block[4])
        })
    }

    /// The next state of a 64x64 torus, a word a row.
    pub(crate) fn torus(&self, rows: &[u64; 64]) -> [u64; 64] {
        let near = |y: usize, cell: usize| rows[(y + 63 + cell / 3) % 64].rotate_right(63 + cell as u32 % 3);
        std::array::from_fn(|y| self.words(std::array::from_fn(|cell| near(y, cell))))
    }
}

/// The middle one of nine leaves and its eight shifts by one cell, which are what [`Stepper::words`] takes.
#[inline]
pub(super) fn shifts(near: [u64; 9]) -> [u64; 9] {
    let right_column = LEFT_COLUMN << 7;
    let [top, middle, bottom] = [0, 3, 6].map(|row| {
        let [west, centre, east] = [near[row], near[row + 1], near[row + 2]];
        [
            centre << 1 & !LEFT_COLUMN | west >> 7 & LEFT_COLUMN,
            centre,
            centre >> 1 & !right_column | east << 7 & right_column,
        ]
    });
    std::array::from_fn(|cell| match cell / 3 {
        0 => middle[cell % 3] << 8 | top[cell % 3] >> 56,
        1 => middle[cell % 3],
        _ => middle[cell % 3] >> 8 | bottom[cell % 3] << 56,
    })
}
