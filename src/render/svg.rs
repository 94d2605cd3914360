//! A pattern as SVG: one path for each shade, with a stroke for each run of it.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::palette::{self, Colors, Colour, hex};
use super::scene::Scene;
use super::viewport::Shade;
use crate::{Budget, Pattern, Result};

/// Paths are ended after about this many strokes. That bounds memory, and some readers refuse a very long attribute.
const MOST_STROKES: usize = 1 << 16;

/// What has been drawn and is not yet written.
#[derive(Default)]
struct Strokes {
    by_shade: [String; palette::COLOURS],
    marks: String,
    count: usize,
}

impl Strokes {
    fn add_row(&mut self, y: usize, row: &[Shade], has_grid_lines: bool) {
        let mut x = 0;
        for run in row.chunk_by(|a, b| a == b) {
            if run[0] != Shade::Dead {
                let _ = write!(self.by_shade[usize::from(palette::index(run[0]))], "M{x} {y}.5h{}", run.len());
                self.count += 1;
            }
            if run[0] == Shade::Unspecified && has_grid_lines {
                self.marks.extend((x..x + run.len()).map(|x| format!("M{x}.35 {y}.5h.3")));
                self.count += run.len();
            }
            x += run.len();
        }
    }

    /// Writes all but the outside, which goes last to cover the lines between cells.
    fn flush(&mut self, colors: Colors, out: &mut dyn Write) -> io::Result<()> {
        for ((strokes, colour), index) in self.by_shade.iter_mut().zip(colors.palette()).zip(0..) {
            if index != palette::index(Shade::Outside) {
                path(out, &std::mem::take(strokes), colour, 1.0)?;
            }
        }
        self.count = 0;
        path(out, &std::mem::take(&mut self.marks), palette::UNSPECIFIED_MARK, 0.3)
    }
}

pub(super) fn write(out: &mut dyn Write, scene: &Scene, pattern: &Pattern, budget: &Budget) -> Result<()> {
    let ((pixels_across, pixels_down), width, height) = (scene.size(), scene.viewport.width, scene.viewport.height);
    writeln!(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{pixels_across}\" height=\"{pixels_down}\" \
         viewBox=\"0 0 {width} {height}\" shape-rendering=\"crispEdges\">"
    )?;
    writeln!(out, "<desc>{}</desc>", scene.caption(pattern))?;
    if let Some(name) = pattern.name() {
        writeln!(out, "<title>{}</title>", escaped(name))?;
    }
    writeln!(out, "<rect width=\"{width}\" height=\"{height}\" fill=\"{}\"/>", hex(scene.colors.dead))?;

    let (mut strokes, mut y) = (Strokes::default(), 0);
    scene.for_each_row(pattern, budget, &mut |row| {
        strokes.add_row(y, row, scene.has_grid_lines);
        y += 1;
        Ok(if strokes.count > MOST_STROKES { strokes.flush(scene.colors, out) } else { Ok(()) }?)
    })?;
    strokes.flush(scene.colors, out)?;
    if scene.has_grid_lines {
        let columns = (1..width).map(|x| format!("M{x} 0v{height}"));
        let lines: String = columns.chain((1..height).map(|y| format!("M0 {y}h{width}"))).collect();
        // A line a pixel thick vanishes in some viewers if it has crisp edges.
        let pixel = 1.0 / scene.zoom as f32;
        writeln!(out, "<g shape-rendering=\"auto\" transform=\"translate(-{0:.3} -{0:.3})\">", pixel / 2.0)?;
        path(out, &lines, scene.colors.grid_line(), pixel)?;
        writeln!(out, "</g>")?;
    }
    strokes.by_shade.iter().try_for_each(|outside| path(out, outside, palette::OUTSIDE, 1.0))?;
    Ok(writeln!(out, "</svg>")?)
}

fn path(out: &mut dyn Write, strokes: &str, colour: Colour, thickness: f32) -> io::Result<()> {
    if strokes.is_empty() {
        return Ok(());
    }
    writeln!(out, "<path stroke=\"{}\" stroke-width=\"{thickness:.3}\" d=\"{strokes}\"/>", hex(colour))
}

/// `text` without the characters that XML forbids.
pub(super) fn legal(text: &str) -> String {
    text.replace(|symbol: char| symbol.is_control() || matches!(symbol, '\u{fffe}' | '\u{ffff}'), " ")
}

pub(super) fn escaped(text: &str) -> String {
    legal(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
