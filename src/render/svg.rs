//! A pattern as SVG: one path for each shade, with a stroke for each run of it.

use std::collections::BTreeMap;

use super::palette::{self, Colour};
use super::scene::Scene;
use super::viewport::Shade;
use crate::Pattern;

pub(super) fn document(scene: &Scene, pattern: &Pattern) -> String {
    let ((pixels_across, pixels_down), width, height) = (scene.size(), scene.viewport.width, scene.viewport.height);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{pixels_across}\" height=\"{pixels_down}\" \
         viewBox=\"0 0 {width} {height}\" shape-rendering=\"crispEdges\">\n"
    );
    if let Some(name) = pattern.name() {
        svg += &format!("<title>{}</title>\n", escaped(name));
    }
    svg += &format!("<rect width=\"{width}\" height=\"{height}\" fill=\"{}\"/>\n", hex(palette::DEAD));

    let mut strokes: BTreeMap<u8, String> = BTreeMap::new();
    let mut marks = String::new();
    for (y, row) in scene.viewport.shades(pattern).chunks(width).enumerate() {
        let mut x = 0;
        for run in row.chunk_by(|a, b| a == b) {
            if run[0] != Shade::Dead {
                *strokes.entry(palette::index(run[0])).or_default() += &format!("M{x} {y}.5h{}", run.len());
            }
            if run[0] == Shade::Unspecified && scene.is_ruled() {
                marks.extend((x..x + run.len()).map(|x| format!("M{x}.35 {y}.5h.3")));
            }
            x += run.len();
        }
    }
    // The outside goes last, to cover the lines between cells.
    let outside = strokes.remove(&palette::index(Shade::Outside)).unwrap_or_default();
    let colours = palette::colours();
    svg.extend(strokes.iter().map(|(&index, strokes)| path(strokes, colours[usize::from(index)], 1.0)));
    if scene.is_ruled() {
        let columns = (1..width).map(|x| format!("M{x} 0v{height}"));
        let lines: String = columns.chain((1..height).map(|y| format!("M0 {y}h{width}"))).collect();
        // A line a pixel thick vanishes in some viewers if it has crisp edges.
        let pixel = 1.0 / scene.zoom as f32;
        svg += &format!("<g shape-rendering=\"auto\" transform=\"translate(-{0:.3} -{0:.3})\">\n", pixel / 2.0);
        svg += &(path(&lines, palette::GRID_LINE, pixel) + "</g>\n");
    }
    svg + &path(&marks, palette::UNSPECIFIED_MARK, 0.3) + &path(&outside, palette::OUTSIDE, 1.0) + "</svg>\n"
}

fn path(strokes: &str, colour: Colour, thickness: f32) -> String {
    if strokes.is_empty() {
        return String::new();
    }
    format!("<path stroke=\"{}\" stroke-width=\"{thickness:.3}\" d=\"{strokes}\"/>\n", hex(colour))
}

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// `text` without the characters that XML forbids.
pub(super) fn legal(text: &str) -> String {
    text.replace(|symbol: char| symbol.is_control() || matches!(symbol, '\u{fffe}' | '\u{ffff}'), " ")
}

fn escaped(text: &str) -> String {
    legal(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
