//! What all plots share: their frame, and the two forms that they are written in.

use std::io::Write;
use std::path::Path;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::surface::Surface;
use crate::render::picture::PictureFormat;
use crate::render::{palette, png, svg};
use crate::{Error, Result, file};

const SIZE: (u32, u32) = (880, 480);
const LONGEST_TITLE: usize = 80;

pub(super) type Drawn<B, T = ()> = Result<T, DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;
pub(super) type Chart<'a, B> = ChartContext<'a, B, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

pub(super) trait Figure {
    fn draw<B: DrawingBackend>(&self, area: &DrawingArea<B, Shift>) -> Drawn<B>;

    fn to_svg(&self) -> String {
        let mut svg = String::new();
        present(self, SVGBackend::with_string(&mut svg, SIZE));
        svg
    }

    fn save(&self, path: &Path) -> Result<()> {
        if format(path)? == PictureFormat::Svg {
            return file::write(path, |out| Ok(out.write_all(self.to_svg().as_bytes())?));
        }
        let mut pixels = vec![[0; 3]; (SIZE.0 * SIZE.1) as usize];
        present(self, Surface { size: SIZE, pixels: &mut pixels });
        file::write(path, |out| png::write_colours(out, SIZE, &pixels))
    }
}

fn present(figure: &(impl Figure + ?Sized), backend: impl DrawingBackend) {
    let area = backend.into_drawing_area();
    let drawn = area.fill(&WHITE).and_then(|()| figure.draw(&area)).and_then(|()| area.present());
    drawn.expect("drawing into memory cannot fail");
}

pub(super) fn format(path: &Path) -> Result<PictureFormat> {
    let format = PictureFormat::of(path).filter(|format| !format.is_animation());
    format.ok_or_else(|| Error::invalid(format!("{}: a plot's name must end in .svg or .png", path.display())))
}

/// From 0 to `end`, with labels at whole numbers.
pub(super) struct Axis {
    pub name: &'static str,
    pub end: f64,
    pub label: fn(&f64) -> String,
}

pub(super) fn colour([red, green, blue]: palette::Colour) -> RGBColor {
    RGBColor(red, green, blue)
}

pub(super) fn font(ink: palette::Colour) -> TextStyle<'static> {
    ("sans-serif", 18).into_font().color(&colour(ink))
}

/// Draws the title and the axes.
pub(super) fn frame<'a, B: DrawingBackend>(
    area: &'a DrawingArea<B, Shift>,
    title: &str,
    (x, y): (Axis, Axis),
) -> Drawn<B, Chart<'a, B>> {
    let title: String = svg::legal(title).chars().take(LONGEST_TITLE).collect();
    let [x_letters, y_letters] = [&x, &y].map(|axis| (axis.label)(&axis.end).len());
    let mut chart = ChartBuilder::on(area)
        .caption(title, font(palette::LIVE))
        .margin(12)
        .margin_right(16 + 5 * x_letters as u32)
        .x_label_area_size(48)
        .y_label_area_size(40 + 9 * y_letters as u32)
        .build_cartesian_2d(0.0..x.end, 0.0..y.end)?;
    chart
        .configure_mesh()
        .x_desc(x.name)
        .y_desc(y.name)
        // No more labels than there are whole numbers, or than fit.
        .x_labels((x.end as usize).saturating_add(1).min(64 / x_letters.max(5)))
        .y_labels((y.end as usize).saturating_add(1).min(10))
        .x_label_formatter(&x.label)
        .y_label_formatter(&y.label)
        .label_style(font(palette::LIVE))
        .axis_desc_style(font(palette::LIVE))
        .axis_style(colour(palette::LIVE))
        .max_light_lines(0)
        .bold_line_style(colour(palette::GRID_LINE))
        .draw()?;
    Ok(chart)
}
