//! The plot of an atlas: how many boards have how many parents, on logarithmic axes.

use std::path::Path;

use plotters::coord::Shift;
use plotters::prelude::*;

use super::figure::{Axis, Drawn, Figure, colour, frame};
use crate::Result;
use crate::atlas::Atlas;
use crate::render::palette;

/// Dots nearer than this share of the axes would coincide, and are drawn once.
const FINEST: f64 = 1.0 / 400.0;

/// The number of boards against their number of parents, as an SVG document.
pub fn atlas_svg(atlas: &Atlas) -> String {
    atlas.to_svg()
}

/// Writes the plot of [`atlas_svg`] as SVG or PNG, by the extension of `path`.
pub fn save_atlas(atlas: &Atlas, path: &Path) -> Result<()> {
    atlas.save(path)
}

impl Figure for Atlas {
    fn draw<B: DrawingBackend>(&self, area: &DrawingArea<B, Shift>) -> Drawn<B> {
        let rows = self.parents.iter().filter(|row| row.parents > 0 && row.boards > 0);
        let points: Vec<_> = rows.map(|row| ((row.parents as f64).log10(), (row.boards as f64).log10())).collect();
        let (right, top) = points.iter().fold((1.0f64, 1.0f64), |(x, y), at| (x.max(at.0.ceil()), y.max(at.1.ceil())));
        let axis = |name, end| Axis { name, end, label: |power| format!("10^{power:.0}") };
        let share = 100.0 * self.gardens_of_eden as f64 / self.boards as f64;
        let title = format!("{share:.1}% have no parent: {}", self.setting());
        let mut chart = frame(area, &title, (axis("parents", right), axis("boards", top)))?;
        let mut drawn = std::collections::BTreeSet::new();
        let apart =
            points.into_iter().filter(|(x, y)| drawn.insert([x / right, y / top].map(|at| (at / FINEST) as u32)));
        chart.draw_series(apart.map(|at| Circle::new(at, 2, colour(palette::CURVE).filled()))).map(drop)
    }
}
