//! A problem as a list of wanted rows, which is how the dense sweeps read it.
//!
//! Bit `x` of a parent's row is its cell in column `x`. The rows run across the shorter side, so the
//! board, and its rule with it, may be transposed.

use crate::Symmetry;
use crate::backward::problem::{Fates, Problem, Site, SymmetryGroup, Want};

/// A row of the target. On a torus bit `x` is column `x`. Otherwise it is column `x - 1`, since the
/// cells just outside the parents' rectangle may have to stay dead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Wanted {
    /// The cells that must match.
    pub(super) care: u32,
    /// Those of them that must be live.
    pub(super) live: u32,
}

/// What the constraints say of one row of a parent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ParentRow {
    pub(super) given: Wanted,
    /// The cells that count towards a limit on the overlap.
    pub(super) overlap: u32,
}

impl ParentRow {
    #[inline(always)]
    pub(super) fn allows(self, row: usize) -> bool {
        row as u32 & self.given.care == self.given.live
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct TargetRows {
    /// The cells in a parent's row.
    pub(super) width: usize,
    /// Unless the edges are joined, these include a row on each side of the parents' rectangle.
    pub(super) rows: Vec<Wanted>,
    /// One for each of `rows`.
    pub(super) parents: Vec<ParentRow>,
    /// If parents must have a symmetry that exchanges the strip's ends, and no other.
    pub(super) fold: Option<Fold>,
    fates: Fates,
}

/// How the lower half of a symmetric parent follows from the upper.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fold {
    Flip,
    HalfTurn,
}

impl Fold {
    /// The image of a row of `width` cells.
    pub(super) fn image(self, row: u32, width: usize) -> u32 {
        if self == Fold::HalfTurn { mirrored(row as usize, width) as u32 } else { row }
    }
}

impl TargetRows {
    /// Each way to sweep along a longer side of the free cells, reading `border` cells beyond them.
    pub(super) fn orientations(problem: &Problem, border: i64) -> Vec<TargetRows> {
        let free = problem.free();
        let strip = |transposed: bool| {
            let (width, height) = if transposed { (free.height, free.width) } else { (free.width, free.height) };
            let bits = |row: i64, border: i64, test: &dyn Fn(Site) -> bool| {
                let site = |column| {
                    let (x, y) = if transposed { (row, column) } else { (column, row) };
                    problem.site(free.x + x, free.y + y)
                };
                (-border..width + border).rfold(0, |bits, column| 2 * bits + u32::from(site(column).is_some_and(test)))
            };
            let row = |row| Wanted {
                care: bits(row, border, &|site| problem.want(site) != Want::Any),
                live: bits(row, border, &|site| problem.want(site) == Want::Live),
            };
            let parent = |row| ParentRow {
                given: Wanted {
                    care: bits(row, 0, &|site| problem.given(site).is_some()),
                    live: bits(row, 0, &|site| problem.given(site) == Some(true)),
                },
                overlap: problem.max_overlap().map_or(0, |_| bits(row, 0, &|site| problem.overlaps(site))),
            };
            let fates = rearranged(problem.fates(), if transposed { Symmetry::TRANSPOSE } else { Symmetry::IDENTITY });
            let fold = match (problem.symmetry().filter(|_| problem.is_centred()), transposed) {
                (Some(SymmetryGroup::C2), _) => Some(Fold::HalfTurn),
                (Some(SymmetryGroup::TopBottom), false) | (Some(SymmetryGroup::LeftRight), true) => Some(Fold::Flip),
                _ => None,
            };
            (width <= height).then(|| TargetRows {
                width: width as usize,
                rows: (-border..height + border).map(row).collect(),
                parents: (-border..height + border).map(parent).collect(),
                fold,
                fates,
            })
        };
        [false, true].into_iter().filter_map(strip).collect()
    }

    pub(super) fn upside_down(&self) -> TargetRows {
        let rows = self.rows.iter().rev().copied().collect();
        let parents = self.parents.iter().rev().copied().collect();
        TargetRows {
            width: self.width,
            rows,
            parents,
            fold: self.fold,
            fates: rearranged(&self.fates, Symmetry::FLIP_Y),
        }
    }

    /// With open edges, whether the rule, the target and the given cells are the same left to right.
    pub(super) fn is_mirrored(&self) -> bool {
        let keeps = |Wanted { care, live }, width| {
            [care, live].iter().all(|&row| mirrored(row as usize, width) == row as usize)
        };
        self.rule_has(Symmetry::FLIP_X)
            && self.rows.iter().all(|&row| keeps(row, self.width + 2))
            && self.parents.iter().all(|row| keeps(row.given, self.width))
    }

    /// With open edges, the cells of a parent's row `y` that are given or outside, shifted up by two dead ones.
    pub(super) fn known_cells(&self, y: usize) -> Wanted {
        if !(1..self.rows.len() - 1).contains(&y) {
            return Wanted { care: u32::MAX, live: 0 };
        }
        let Wanted { care, live } = self.parents[y].given;
        Wanted { care: care << 2 | 3, live: live << 2 }
    }

    /// Whether the rule has the fold's symmetry, so that the child of a folded parent has it too.
    pub(super) fn can_fold(&self) -> bool {
        self.fold.is_some_and(|fold| {
            self.rule_has(if fold == Fold::HalfTurn { Symmetry::ROTATE_180 } else { Symmetry::FLIP_Y })
        })
    }

    /// With open edges, the strip in which each row also wants what its image does. `None` if they disagree.
    pub(super) fn folded(self) -> Option<TargetRows> {
        let Some(fold) = self.fold else { return Some(self) };
        let both = |(row, other): (&Wanted, &Wanted)| {
            let [care, live] = [other.care, other.live].map(|bits| fold.image(bits, self.width + 2));
            ((row.live ^ live) & row.care & care == 0)
                .then_some(Wanted { care: row.care | care, live: row.live | live })
        };
        let rows = self.rows.iter().zip(self.rows.iter().rev()).map(both).collect::<Option<_>>()?;
        Some(TargetRows { rows, ..self })
    }

    /// With open edges, whether three rows of a parent give a wanted row.
    pub(super) fn gives(&self, wanted: Wanted, rows: [usize; 3]) -> bool {
        (0..self.width + 2).filter(|position| wanted.care >> position & 1 == 1).all(|position| {
            let [above, middle, below] = rows.map(|row| row << 2 >> position & 7);
            self.next(above, middle, below) == (wanted.live >> position & 1 == 1)
        })
    }

    /// The next state of the middle one of three cells in three rows.
    pub(super) fn next(&self, above: usize, middle: usize, below: usize) -> bool {
        self.fates[above | middle << 3 | below << 6]
    }

    pub(super) fn rule_has(&self, symmetry: Symmetry) -> bool {
        rearranged(&self.fates, symmetry) == self.fates
    }

    /// A guess at the bits in a count with open edges, as if each wanted cell were an independent condition.
    pub(super) fn likely_bits(&self) -> f64 {
        let live_share = live_share(&self.fates);
        let inside = |bits: u32| f64::from((bits >> 1 & ((1 << self.width) - 1)).count_ones());
        let row_bits = |(row, parent): (&Wanted, &ParentRow)| {
            let (live, dead) = (inside(row.live), inside(row.care & !row.live));
            let free = self.width as f64 - f64::from(parent.given.care.count_ones());
            (free + live * live_share.log2() + dead * (1.0 - live_share).log2()).max(0.0)
        };
        self.rows[1..self.rows.len() - 1].iter().zip(&self.parents[1..]).map(row_bits).sum()
    }
}

/// A row of `width` cells, at least one, from right to left.
#[inline(always)]
pub(super) fn mirrored(row: usize, width: usize) -> usize {
    row.reverse_bits() >> (usize::BITS as usize - width)
}

/// The share of blocks that give a live cell, kept above zero for its logarithm's sake.
pub(super) fn live_share(fates: &Fates) -> f64 {
    fates.iter().filter(|&&live| live).count().max(1) as f64 / 512.0
}

/// The rule that sees each cell of a block where `fates` sees its image.
fn rearranged(fates: &Fates, symmetry: Symmetry) -> Fates {
    let images: [_; 9] = std::array::from_fn(|bit| symmetry.apply_in((3, 3), bit as i64 % 3, bit as i64 / 3));
    let bits = images.map(|(x, y)| 3 * y + x);
    std::array::from_fn(|block| fates[(0..9).map(|bit| (block >> bit & 1) << bits[bit]).sum::<usize>()])
}
