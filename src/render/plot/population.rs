//! The plot of population against generation, with its peak marked.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::figure::{Axis, Drawn, Figure, colour, font, frame};
use crate::render::palette;

/// A generation and its population.
pub(super) type Point = (u64, u64);

pub(super) struct PopulationPlot<'a> {
    pub title: &'a str,
    pub points: Vec<Point>,
    pub peak: Point,
    pub last_generation: u64,
}

impl Figure for PopulationPlot<'_> {
    fn draw<B: DrawingBackend>(&self, area: &DrawingArea<B, Shift>) -> Drawn<B> {
        let (peak_generation, peak) = self.peak;
        let (right, top) = (self.last_generation.max(1) as f64, (peak.max(1) as f64 * 1.12).ceil());
        let axis = |name, end| Axis { name, end, label: |value| format!("{value:.0}") };
        let mut chart = frame(area, self.title, (axis("generation", right), axis("population", top)))?;
        let points = self.points.iter().map(|&(generation, population)| (generation as f64, population as f64));
        chart.draw_series(LineSeries::new(points, colour(palette::CURVE)))?;

        let at = (peak_generation as f64, peak as f64);
        let side = [HPos::Left, HPos::Center, HPos::Right][((3.0 * at.0 / right) as usize).min(2)];
        let style = font(palette::ACCENT).pos(Pos::new(side, VPos::Bottom));
        let note = Text::new(format!("peak {peak} at generation {peak_generation}"), (4, -8), style);
        chart
            .plotting_area()
            .draw(&(EmptyElement::at(at) + Circle::new((0, 0), 4, colour(palette::ACCENT).filled()) + note))
    }
}
