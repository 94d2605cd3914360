//! The rows of a strip, and their order in the search.

use num_integer::Integer;

use crate::Rule;
use crate::backward::problem::{CellSet, Fates, fates_of};
use crate::pattern::set_bits;

/// The columns that are looked at beyond each side.
pub(super) const MARGIN: usize = 2;

/// A ship that moves up or down a strip.
#[derive(Clone, Copy)]
pub(crate) struct Course {
    pub rule: Rule,
    pub width: usize,
    /// Whether the strip's sides are walls, or are joined. If neither, nothing may be born beyond them.
    pub is_walled: bool,
    pub wraps: bool,
    pub period: usize,
    /// How far it moves up in a period.
    pub rise: i64,
    /// Whether its left half mirrors its right.
    pub is_symmetric: bool,
    /// Whether it is its own mirror image after half the period.
    pub glides: bool,
}

/// What holds for every row whose index leaves one remainder by the period.
#[derive(Clone, Default)]
pub(super) struct Slot {
    /// How much later the same row comes a generation on, and how much earlier a generation back.
    pub next: isize,
    pub previous: isize,
    /// Whether the row a generation on is kept as its mirror image.
    pub turns: bool,
    /// The rows that this one would equal if the ship had a shorter period.
    pub twins: Vec<Twin>,
}

#[derive(Clone)]
pub(super) struct Twin {
    pub distance: usize,
    pub is_mirrored: bool,
    /// A bit that stands for the shorter period.
    pub flag: u32,
}

pub(super) struct Strip {
    pub fates: Fates,
    /// The bit of a row that each column shows, from the left margin on.
    pub columns: Vec<Option<usize>>,
    /// The columns that must follow the rule. Beyond a wall none need.
    pub checked: std::ops::Range<usize>,
    pub bits: usize,
    pub is_symmetric: bool,
    /// The generations that are kept: a period, or half of one if the ship glides.
    pub period: usize,
    pub slots: Vec<Slot>,
    /// How many rows the future depends on.
    pub window: usize,
    /// The flags of all shorter periods. Bit 0 is left for the search.
    pub flags: u32,
}

impl Course {
    /// The cells of a row that can be chosen.
    pub(crate) fn free_columns(&self) -> usize {
        if self.is_symmetric { self.width.div_ceil(2) } else { self.width }
    }
}

impl Strip {
    pub fn new(course: &Course) -> Strip {
        let &Course { rule, width, is_walled, wraps, is_symmetric, glides, .. } = course;
        let (side, reach) = (width as i64, i64::from(wraps));
        let column = |x: i64| {
            let x = (-reach..side + reach).contains(&x).then(|| x.rem_euclid(side))?;
            Some(if is_symmetric { x.min(side - 1 - x) } else { x } as usize)
        };
        let columns = (-(MARGIN as i64)..side + MARGIN as i64).map(column).collect();
        let outside = usize::from(!is_walled && !wraps);

        let (whole_period, whole_rise, parts) = (course.period as i64, course.rise, 1 + i64::from(glides));
        let (period, rise) = (whole_period / parts, whole_rise / parts);
        // The last term parts the generations that would otherwise share an index.
        let index = |y: i64, generation: i64| {
            let (laps, generation) = generation.div_mod_floor(&period);
            (y + laps * rise) * period + generation * rise + generation * period.gcd(&rise) / period
        };
        let slot = |index: i64| index.rem_euclid(period) as usize;
        let divisors: Vec<i64> = (2..=whole_period).filter(|d| whole_period % d == 0 && whole_rise % d == 0).collect();
        let mut slots = vec![Slot::default(); period as usize];
        for generation in 0..period {
            let (own, next) = (index(0, generation), index(0, generation + 1));
            (slots[slot(own)].next, slots[slot(next)].previous) = ((next - own) as isize, (next - own) as isize);
            slots[slot(own)].turns = glides && generation == period - 1;
            for (bit, divisor) in (1..).zip(&divisors) {
                let later = generation + whole_period / divisor;
                let (twin, is_mirrored) = (index(-whole_rise / divisor, later), glides && later >= period);
                let distance = own.abs_diff(twin) as usize;
                slots[slot(own.max(twin))].twins.push(Twin { distance, is_mirrored, flag: 1 << bit });
            }
        }
        Strip {
            fates: fates_of(rule),
            columns,
            checked: MARGIN - outside..MARGIN + width + outside,
            bits: course.free_columns(),
            is_symmetric,
            period: period as usize,
            window: slots.iter().map(|slot| period as isize - slot.next).fold(2 * period as isize, isize::max) as usize,
            slots,
            flags: (1..=divisors.len()).map(|bit| 1 << bit).sum(),
        }
    }

    #[inline]
    pub fn slot(&self, index: usize) -> &Slot {
        &self.slots[(index as u32 % self.period as u32) as usize]
    }

    #[inline]
    pub fn mirrored(&self, row: u32, is_wanted: bool) -> u32 {
        if is_wanted && !self.is_symmetric { row.reverse_bits() >> (32 - self.bits) } else { row }
    }

    /// The three rows that constrain the one at `index`: two above it, and the child of the nearer.
    #[inline]
    pub fn above(&self, rows: &[u32], index: usize) -> [u32; 3] {
        let (centre, slot) = (index - self.period, self.slot(index));
        [
            rows[centre - self.period],
            rows[centre],
            self.mirrored(rows[centre.wrapping_add_signed(slot.next)], slot.turns),
        ]
    }

    /// A row with a bit for each of the `columns`.
    pub fn spread(&self, row: u32) -> u64 {
        self.columns.iter().rfold(0, |cells, bit| 2 * cells + u64::from(bit.map_or(0, |bit| row >> bit & 1)))
    }

    /// The first generation, from the rows of all.
    pub fn cells(&self, rows: &[u32]) -> CellSet {
        let row = |(y, &row)| set_bits(self.spread(row) >> MARGIN).map(move |x| (i64::from(x), y));
        let width = (self.columns.len() - 2 * MARGIN) as i64;
        (0..).zip(rows.iter().step_by(self.period)).flat_map(row).filter(|&(x, _)| x < width).collect()
    }
}
