//! Two-state rules on the 3x3 neighbourhood.
//!
//! A rule is its table: one bit for each of the 512 neighbourhoods. A neighbourhood's bits run from the
//! north-west (bit 8) by rows to the south-east (bit 0), as in a MAP string. No rule gives birth in an empty
//! neighbourhood, so empty space stays empty.

mod isotropic;
mod parse;
mod print;

use crate::symmetry::Symmetry;

/// The centre cell's bit in a neighbourhood.
pub(crate) const CENTRE: usize = 1 << 4;

/// The offset `(dx, dy)` of the cell that each bit of a neighbourhood stands for, from bit 0.
pub(crate) const OFFSETS: [(i64, i64); 9] =
    [(1, 1), (0, 1), (-1, 1), (1, 0), (0, 0), (-1, 0), (1, -1), (0, -1), (-1, -1)];

/// A two-state rule: B/S, von Neumann, hexagonal, isotropic non-totalistic or MAP.
///
/// Rules that act alike are equal, and print alike, however they were spelt.
///
/// ```
/// let rule: efil::Rule = "23/36".parse()?;
/// assert_eq!(rule, "HighLife".parse()?);
/// assert_eq!(rule.to_string(), "B36/S23");
/// # Ok::<(), efil::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule {
    table: [u64; 8],
}

/// The neighbour counts at which a cell is born and survives, one bit a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Totalistic {
    pub birth: u16,
    pub survival: u16,
}

/// The neighbours that a rule counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Neighbours {
    Moore,
    Hexagonal,
    VonNeumann,
}

impl Neighbours {
    const ALL: [Neighbours; 3] = [Neighbours::Moore, Neighbours::Hexagonal, Neighbours::VonNeumann];

    const fn mask(self) -> usize {
        match self {
            Neighbours::Moore => 0b111_101_111,
            Neighbours::Hexagonal => 0b110_101_011,
            Neighbours::VonNeumann => 0b010_101_010,
        }
    }
}

impl Symmetry {
    fn apply_to_neighbourhood(self, neighbourhood: usize) -> usize {
        let live = OFFSETS.iter().enumerate().filter(|(bit, _)| neighbourhood >> bit & 1 != 0);
        live.map(|(_, &(dx, dy))| self.apply(dx, dy)).map(|(dx, dy)| 1 << (4 - 3 * dy - dx)).sum()
    }
}

impl Rule {
    /// Conway's Life, B3/S23.
    pub const LIFE: Rule = Rule::counting(Totalistic { birth: 1 << 3, survival: 1 << 2 | 1 << 3 }, Neighbours::Moore);

    const fn counting(counts: Totalistic, neighbours: Neighbours) -> Rule {
        let mut table = [0; 8];
        let mut neighbourhood = 0;
        while neighbourhood < 512 {
            let wanted = if neighbourhood & CENTRE == 0 { counts.birth } else { counts.survival };
            let lives = wanted >> (neighbourhood & neighbours.mask()).count_ones() & 1;
            table[neighbourhood / 64] |= (lives as u64) << (neighbourhood % 64);
            neighbourhood += 1;
        }
        Rule { table }
    }

    pub(crate) fn from_fn(mut next: impl FnMut(usize) -> bool) -> Rule {
        let word = |word| (0..64).map(|bit| u64::from(next(64 * word + bit)) << bit).sum();
        Rule { table: std::array::from_fn(word) }
    }

    /// The next state of the centre of `neighbourhood`.
    #[inline(always)]
    pub(crate) fn next(&self, neighbourhood: usize) -> bool {
        self.table[neighbourhood / 64 % 8] >> (neighbourhood % 64) & 1 != 0
    }

    /// The rule's counts, if only the number of live cells among all eight neighbours matters.
    pub(crate) fn totalistic(&self) -> Option<Totalistic> {
        self.counts(Neighbours::Moore)
    }

    fn counts(&self, neighbours: Neighbours) -> Option<Totalistic> {
        let mut counts = Totalistic { birth: 0, survival: 0 };
        for live in (0..512).filter(|live| live & !neighbours.mask() == 0) {
            counts.birth |= u16::from(self.next(live)) << live.count_ones();
            counts.survival |= u16::from(self.next(live | CENTRE)) << live.count_ones();
        }
        (Rule::counting(counts, neighbours) == *self).then_some(counts)
    }

    /// The rule under which a pattern's image behaves as the pattern does under this one.
    pub(crate) fn transformed(&self, symmetry: Symmetry) -> Rule {
        let mut table = [0; 8];
        for image in (0..512).filter(|&live| self.next(live)).map(|live| symmetry.apply_to_neighbourhood(live)) {
            table[image / 64] |= 1 << (image % 64);
        }
        Rule { table }
    }

    /// The symmetries that leave the rule as it is, the identity first.
    pub(crate) fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::all().filter(|&symmetry| self.transformed(symmetry) == *self).collect()
    }
}

impl Default for Rule {
    fn default() -> Rule {
        Rule::LIFE
    }
}

#[cfg(test)]
mod tests;
