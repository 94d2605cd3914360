//! The layout of a population plot, the same for SVG and PNG.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::Curve;
use crate::render::{palette, svg};

pub(super) const SIZE: (u32, u32) = (880, 480);
const LONGEST_TITLE: usize = 80;

pub(super) fn draw<B: DrawingBackend>(backend: B, curve: &Curve, title: &str) {
    try_draw(backend, curve, title).expect("drawing into memory cannot fail");
}

fn try_draw<B: DrawingBackend>(
    backend: B,
    curve: &Curve,
    title: &str,
) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
    let colour = |[r, g, b]: [u8; 3]| RGBColor(r, g, b);
    let (ink, accent) = (colour(palette::LIVE), colour(palette::ACCENT));
    let font = ("sans-serif", 18).into_font().color(&ink);
    let title: String = svg::legal(title).chars().take(LONGEST_TITLE).collect();
    let (peak_generation, peak) = curve.peak;
    let (right, top) = (curve.last.0.max(1) as f64, (peak.max(1) as f64 * 1.12).ceil());

    let area = backend.into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .caption(title, font.clone())
        .margin(12)
        .margin_right(16 + 5 * label(right).len() as u32)
        .x_label_area_size(48)
        .y_label_area_size(40 + 9 * label(top).len() as u32)
        .build_cartesian_2d(0.0..right, 0.0..top)?;
    chart
        .configure_mesh()
        .x_desc("generation")
        .y_desc("population")
        // No more labels than there are whole numbers, or than fit.
        .x_labels((right as usize).saturating_add(1).min(64 / label(right).len().max(5)))
        .y_labels((top as usize).saturating_add(1).min(10))
        .x_label_formatter(&|&value| label(value))
        .y_label_formatter(&|&value| label(value))
        .label_style(font.clone())
        .axis_desc_style(font.clone())
        .axis_style(ink)
        .max_light_lines(0)
        .bold_line_style(colour(palette::GRID_LINE))
        .draw()?;
    let points = curve.points().map(|(generation, population)| (generation as f64, population as f64));
    chart.draw_series(LineSeries::new(points, colour(palette::CURVE)))?;

    let at = (peak_generation as f64, peak as f64);
    let side = [HPos::Left, HPos::Center, HPos::Right][((3.0 * at.0 / right) as usize).min(2)];
    let style = font.color(&accent).pos(Pos::new(side, VPos::Bottom));
    let note = Text::new(format!("peak {peak} at generation {peak_generation}"), (4, -8), style);
    chart.plotting_area().draw(&(EmptyElement::at(at) + Circle::new((0, 0), 4, accent.filled()) + note))?;
    area.present()
}

fn label(value: f64) -> String {
    format!("{value:.0}")
}
