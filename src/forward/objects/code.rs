//! An object's apgcode: the shortest string of any phase in any orientation, and the first in ASCII order of those.

use crate::format;
use crate::forward::ships::Alone;
use crate::pattern::{Cells, Rect};
use crate::rule::OFFSETS;
use crate::{Budget, Result, Rule, Symmetry};

/// Catagolue passes over a phase if its box, with a margin of one, has more cells than this, or its string is longer.
const LARGEST_AREA: i64 = 40_000;
const LONGEST_STRING: usize = 1280;

/// A symmetry of the square, followed by some sixths of a turn on the hexagonal lattice.
#[derive(Clone, Copy)]
struct LatticeTurn(Symmetry, u8);

impl LatticeTurn {
    fn apply(self, (x, y): (i64, i64)) -> (i64, i64) {
        (0..self.1).fold(self.0.apply(x, y), |(x, y), _| (x - y, x))
    }
}

/// The orientations in which a rule treats an object alike.
pub(super) struct Orientations(Vec<LatticeTurn>);

/// A periodic pattern under its code.
pub(crate) struct Coded {
    pub apgcode: String,
    /// The phase and orientation that the code stands for, from (0, 0). Any phase will do for one that is too large.
    pub cells: Cells,
    /// How far those cells move in a period.
    pub shift: (i64, i64),
}

impl Orientations {
    pub fn new(rule: &Rule) -> Orientations {
        let square = rule.symmetries();
        // Half turns are among the square's symmetries already.
        let turns = if square.len() < 8 && turns_by_sixths(rule) { 3 } else { 1 };
        Orientations((0..turns).flat_map(|turn| square.iter().map(move |&first| LatticeTurn(first, turn))).collect())
    }

    /// Whether some are turns that change which cells touch.
    pub fn are_hexagonal(&self) -> bool {
        self.0.iter().any(|orientation| orientation.1 > 0)
    }

    /// The image of `shift` that lies furthest right, and then down.
    pub fn heading(&self, shift: (i64, i64)) -> (i64, i64) {
        self.0.iter().map(|orientation| orientation.apply(shift)).max().expect("the identity is an orientation")
    }

    /// Codes `cells`, which have this least `period` and move by `shift` in it.
    pub fn code(
        &self,
        cells: &Cells,
        (period, shift): (u64, (i64, i64)),
        alone: &mut Alone,
        budget: &Budget,
    ) -> Result<Coded> {
        let mut best: Option<(String, Cells, LatticeTurn)> = None;
        let mut phase = alone.run(&cells.iter().collect::<Vec<_>>(), 0, budget)?;
        for generation in 0..period {
            budget.check()?;
            if generation > 0 {
                phase = alone.next(budget)?;
            }
            if is_too_large(phase.bounds().unwrap_or_default()) {
                continue;
            }
            let listed: Vec<_> = phase.iter().collect();
            for &orientation in &self.0 {
                // Making a string costs far more than bounding its length, and a long period has many phases.
                if least_length(&listed, orientation) > best.as_ref().map_or(LONGEST_STRING, |best| best.0.len()) {
                    continue;
                }
                let image = at_origin(phase.iter().map(|cell| orientation.apply(cell)).collect());
                let text = format::apgcode_strips(&image);
                let wins = |(best, ..): &(String, _, _)| (text.len(), &text) < (best.len(), best);
                if text.len() <= LONGEST_STRING && best.as_ref().is_none_or(wins) {
                    best = Some((text, image, orientation));
                }
            }
        }
        let prefix = prefix(period, shift, cells.population());
        Ok(match best {
            Some((text, cells, orientation)) => {
                Coded { apgcode: format!("x{prefix}_{text}"), cells, shift: orientation.apply(shift) }
            }
            None => Coded { apgcode: oversized(period, shift, cells.population()), cells: at_origin(phase), shift },
        })
    }
}

/// A lower bound on the length of the string of `cells` in an orientation, which is close unless they have wide gaps.
fn least_length(cells: &[(i64, i64)], orientation: LatticeTurn) -> usize {
    let image: Vec<_> = cells.iter().map(|&cell| orientation.apply(cell)).collect();
    let bounds = image.iter().fold(Rect::default(), |all, &(x, y)| all.union(&Rect { x, y, width: 1, height: 1 }));
    let width = bounds.width.max(1) as usize;
    let mut is_used = vec![false; width * (bounds.height as usize).div_ceil(5)];
    image.iter().for_each(|&(x, y)| is_used[(y - bounds.y) as usize / 5 * width + (x - bounds.x) as usize] = true);
    // A column takes a character, the gap before it none to two, and each strip but the last a `z`.
    let strip = |columns: &[bool]| {
        let gaps = columns.split_inclusive(|&is_used| is_used).filter(|run| run[run.len() - 1]);
        gaps.map(|run| 1 + usize::from(run.len() > 1) + usize::from(run.len() > 4)).sum::<usize>() + 1
    };
    is_used.chunks(width).map(strip).sum::<usize>().saturating_sub(1)
}

/// Whether a phase with these bounds has no string.
pub(crate) fn is_too_large(bounds: Rect) -> bool {
    (bounds.width + 2).saturating_mul(bounds.height + 2) > LARGEST_AREA
}

/// The code of a pattern that is too large in every phase.
pub(crate) fn oversized(period: u64, shift: (i64, i64), population: u64) -> String {
    format!("ov_{}", prefix(period, shift, population))
}

fn prefix(period: u64, shift: (i64, i64), population: u64) -> String {
    match (period, shift) {
        (1, (0, 0)) => format!("s{population}"),
        (_, (0, 0)) => format!("p{period}"),
        _ => format!("q{period}"),
    }
}

pub(crate) fn at_origin(cells: Cells) -> Cells {
    let Rect { x, y, .. } = cells.bounds().unwrap_or_default();
    cells.translated(-x, -y)
}

/// Whether the rule is hexagonal, and the same after a sixth of a turn.
fn turns_by_sixths(rule: &Rule) -> bool {
    let turned = |neighbourhood: usize| -> usize {
        let live = (0..9).filter(|bit| neighbourhood >> bit & 1 != 0).map(|bit| OFFSETS[bit]);
        // The two corners that a hexagonal rule ignores have no image in the neighbourhood.
        let images = live.map(|offset| LatticeTurn(Symmetry::IDENTITY, 1).apply(offset));
        images.filter_map(|image| OFFSETS.iter().position(|&offset| offset == image)).map(|bit| 1 << bit).sum()
    };
    (0..512).all(|neighbourhood| rule.next(neighbourhood) == rule.next(turned(neighbourhood)))
}
