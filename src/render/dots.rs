//! Part of a pattern as a grid of bytes, for a front end that has a canvas of its own.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::viewport::{DENSITIES, Shade, Viewport};
use crate::pattern::{Body, set_bits};
use crate::{Bounds, Error, Pattern, Result};

const MOST_DOTS: usize = 1 << 22;
/// A dot this large holds any pattern that can be read, and its corner is still quick to work out.
const MOST_SHRINK: u32 = 1 << 16;
/// A byte can count the cells of a dot up to this size.
const MOST_COUNTED_SHRINK: u64 = 3;

/// A rectangle of the plane as dots, each a square of cells, shaded by its density. A tree is never expanded for it.
///
/// ```
/// use efil::render::Dots;
/// let pair = efil::Pattern::from_fn(3, 1, |x, _| Some(x != 1))?;
/// let dots = Dots::of(&pair, pair.frame(), 0)?;
/// assert_eq!((dots.width, dots.height, dots.shades), (3, 1, vec![Dots::FULL, 0, Dots::FULL]));
/// # Ok::<(), efil::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dots {
    /// The cells that the dots cover.
    pub area: Bounds,
    /// The dots in a row.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// Each dot, by rows: 0 if it is dead, up to [`Dots::FULL`] if it has live cells, or else [`Dots::UNSPECIFIED`].
    pub shades: Vec<u8>,
}

impl Dots {
    /// The shade of a live cell, and of the densest dot.
    pub const FULL: u8 = 254;
    /// The shade of a dot that has unspecified cells and no live ones.
    pub const UNSPECIFIED: u8 = 255;

    /// The dots of 2^`shrink` cells a side that cover as much of `view` as lies in the pattern's box.
    /// Fails if there would be over 2^22 of them, or `shrink` is over 2^16.
    pub fn of(pattern: &Pattern, view: &Bounds, shrink: u32) -> Result<Dots> {
        let shown = view.intersection(pattern.frame());
        if shrink > MOST_SHRINK {
            return Err(Error::invalid(format!("a dot is at most 2^{MOST_SHRINK} cells across")));
        } else if shown.is_empty() {
            return Ok(Dots::default());
        }
        let viewport = Viewport::covering(&shown, shrink.into(), MOST_DOTS, MOST_DOTS)
            .filter(|viewport| viewport.width.saturating_mul(viewport.height) <= MOST_DOTS)
            .ok_or_else(|| Error::invalid(format!("a view has at most {MOST_DOTS} dots")))?;
        let ((x, y), Viewport { width, height, .. }) = (viewport.cell(0, 0), &viewport);
        let area = Bounds { x, y, width: BigUint::from(*width) << shrink, height: BigUint::from(*height) << shrink };
        let shades =
            counted(&viewport, pattern).unwrap_or_else(|| viewport.shades(pattern).into_iter().map(byte).collect());
        Ok(Dots { area, width: *width, height: *height, shades })
    }
}

fn byte(shade: Shade) -> u8 {
    match shade {
        Shade::Dead | Shade::Outside => 0,
        Shade::Live(density) => (u16::from(density) * u16::from(Dots::FULL) / u16::from(DENSITIES)) as u8,
        Shade::Unspecified => Dots::UNSPECIFIED,
    }
}

/// The shades of a close view of plain cells, by counting in place. A busy board that is playing spends its time here.
fn counted(viewport: &Viewport, pattern: &Pattern) -> Option<Vec<u8>> {
    let Viewport { shrink, width, height, .. } = *viewport;
    let Body::Cells(cells) = pattern.body() else { return None };
    if shrink > MOST_COUNTED_SHRINK || !pattern.unspecified().is_empty() {
        return None;
    }
    let (left, top) = viewport.cell(0, 0);
    let (dx, dy) = (&pattern.frame().x - left).to_i64().zip((&pattern.frame().y - top).to_i64())?;
    let (mut counts, columns) = (vec![0u8; width * height], -63..(width as i64) << shrink);
    for (x, y, word) in cells.words() {
        let (x, row) = (x + dx, (y + dy) >> shrink);
        if (0..height as i64).contains(&row) && columns.contains(&x) {
            let line = &mut counts[row as usize * width..][..width];
            for bit in set_bits(word) {
                // A column to the left of the view wraps round to one far beyond it.
                if let Some(count) = line.get_mut(((x + i64::from(bit)) >> shrink) as usize) {
                    *count += 1;
                }
            }
        }
    }
    let densest = f32::from(counts.iter().copied().fold(1, u8::max));
    let shade = |count: usize| if count == 0 { 0 } else { byte(Shade::of_share((count as f32 / densest).min(1.0))) };
    let shades: [u8; 256] = std::array::from_fn(shade);
    counts.iter_mut().for_each(|count| *count = shades[usize::from(*count)]);
    Some(counts)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::Rect;

    #[test]
    fn a_dot_is_lit_if_and_only_if_it_has_a_live_cell_and_all_in_view_are_covered() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let mut near = || random.i64(-40..40);
            let cells: Vec<(i64, i64)> = (0..30).map(|_| (near(), near())).collect();
            let view = Rect { x: near(), y: near(), width: near() + 40, height: near() + 40 };
            let (flat, shrink) = (Pattern::from_cells(cells.clone()).unwrap(), random.u32(0..7));
            let bounds = Bounds::new(&Default::default(), view);
            let dots = Dots::of(&flat, &bounds, shrink).unwrap();
            let (left, top) = (dots.area.x.to_i64().unwrap(), dots.area.y.to_i64().unwrap());
            let mut lit = vec![false; dots.width * dots.height];
            for (x, y) in cells {
                let (column, row) = (((x - left) >> shrink) as usize, ((y - top) >> shrink) as usize);
                match column < dots.width && row < dots.height {
                    true => lit[row * dots.width + column] = true,
                    false => assert!(!view.contains(x, y)),
                }
            }
            assert_eq!(dots.shades.iter().map(|&shade| shade > 0).collect::<Vec<_>>(), lit);
            assert_eq!(Dots::of(&Pattern::from_tree(flat.tree().into_owned()), &bounds, shrink).unwrap(), dots);
        }
    }

    #[test]
    fn a_view_with_too_many_dots_is_refused() {
        let far = Pattern::from_cells([(0, 0), (5000, 5000)]).unwrap();
        assert!(Dots::of(&far, far.frame(), 0).is_err() && Dots::of(&far, far.frame(), u32::MAX).is_err());
        assert!(Dots::of(&far, far.frame(), 2).is_ok());
    }
}
