//! Patterns drawn in characters: blocks while there is room, and Braille dots beyond.

use super::viewport::{self, DENSITIES, Shade, Viewport};
use crate::Pattern;

const DEAD: char = '·';
const UNSPECIFIED: char = '?';
const OUTSIDE: char = '░';
const GAP: &str = "   ";
/// Taller answers would push the text above them off the screen.
const MOST_ROWS_SIDE_BY_SIDE: usize = 32;

/// A Braille character's dots as `(x, y, bit)`, in the order in which a rising density fills them.
const BRAILLE: [(usize, usize, u32); 8] =
    [(0, 0, 0), (1, 2, 5), (0, 2, 2), (1, 0, 3), (1, 1, 4), (0, 3, 6), (0, 1, 1), (1, 3, 7)];

/// How characters hold dots. Each keeps a dot about square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Glyphs {
    /// Two characters a dot.
    Wide,
    /// Two dots a character.
    Half,
    /// Eight dots a character.
    Braille,
}

impl Glyphs {
    /// The dots across and down in this many characters.
    pub fn dots(self, columns: usize, rows: usize) -> (usize, usize) {
        match self {
            Glyphs::Wide => (columns / 2, rows),
            Glyphs::Half => (columns, rows.saturating_mul(2)),
            Glyphs::Braille => (columns.saturating_mul(2), rows.saturating_mul(4)),
        }
    }

    /// The largest glyphs that show all of the pattern in this many characters, and the view that they show.
    pub fn fit(pattern: &Pattern, columns: usize, rows: usize) -> (Glyphs, Viewport) {
        let area = viewport::area(pattern);
        let view = |glyphs: Glyphs| {
            let (width, height) = glyphs.dots(columns, rows);
            (glyphs, Viewport::fit(&area, width, height))
        };
        let exact = [Glyphs::Wide, Glyphs::Half].map(view).into_iter().find(|(_, viewport)| viewport.shrink == 0);
        exact.unwrap_or_else(|| view(Glyphs::Braille))
    }

    pub fn lines(self, viewport: &Viewport, pattern: &Pattern) -> Vec<String> {
        let shades = viewport.shades(pattern);
        let (width, height) = (viewport.width, viewport.height);
        let at = |x: usize, y: usize| if x < width && y < height { shades[y * width + x] } else { Shade::Outside };
        let (across, down) = (self.dots(1, 1).0.max(1), self.dots(1, 1).1);
        let line = |y| {
            let mut line = String::new();
            for x in (0..width).step_by(across) {
                match self {
                    Glyphs::Wide => line.extend(wide(at(x, y))),
                    Glyphs::Half => line.push(half([at(x, y), at(x, y + 1)])),
                    Glyphs::Braille => line.push(braille(BRAILLE.map(|(dx, dy, _)| at(x + dx, y + dy)))),
                }
            }
            line
        };
        (0..height).step_by(down).map(line).collect()
    }
}

fn wide(shade: Shade) -> [char; 2] {
    match shade {
        Shade::Live(_) => ['█'; 2],
        Shade::Dead => [DEAD, ' '],
        Shade::Unspecified => [UNSPECIFIED, ' '],
        Shade::Outside => [OUTSIDE; 2],
    }
}

fn half(shades: [Shade; 2]) -> char {
    match shades.map(|shade| matches!(shade, Shade::Live(_))) {
        [true, true] => '█',
        [true, false] => '▀',
        [false, true] => '▄',
        [false, false] => without_live_cells(&shades),
    }
}

/// Lights the densest dots, as many as their shades add up to and at least one.
fn braille(shades: [Shade; 8]) -> char {
    let densities = shades.map(|shade| if let Shade::Live(density) = shade { usize::from(density) } else { 0 });
    let lit = densities.iter().sum::<usize>().div_ceil(DENSITIES.into());
    if lit == 0 {
        return without_live_cells(&shades);
    }
    let rank = |dot: usize| (0..8).filter(|&other| (densities[other], dot) > (densities[dot], other)).count();
    let bits: u32 = (0..8).filter(|&dot| rank(dot) < lit).map(|dot| 1 << BRAILLE[dot].2).sum();
    char::from_u32(0x2800 + bits).expect("every set of dots is a character")
}

fn without_live_cells(shades: &[Shade]) -> char {
    if shades.contains(&Shade::Unspecified) {
        UNSPECIFIED
    } else if shades.contains(&Shade::Dead) {
        ' '
    } else {
        OUTSIDE
    }
}

/// Draws a pattern for a terminal, within about `columns` by `rows` characters, with a line end after each row.
///
/// A bounded grid's edges are drawn as lines. A pattern that is too large is scaled down by density, and a last
/// line then gives the scale. With `colour`, the text has ANSI codes.
pub fn to_text(pattern: &Pattern, columns: usize, rows: usize, colour: bool) -> String {
    const MOST_CHARACTERS: usize = 1 << 10;
    let (walls, floors) = edges(pattern);
    // Only wide glyphs show every `?`, which is worth scrolling for.
    let rows = if pattern.unspecified().is_empty() { rows } else { rows.max(columns / 2) };
    let room = |side: usize, has_edges: bool| side.min(MOST_CHARACTERS).saturating_sub(2 * usize::from(has_edges));
    let (glyphs, viewport) = Glyphs::fit(pattern, room(columns, walls), room(rows, floors));
    let mut text: String = framed(glyphs, &viewport, pattern).iter().map(|line| finished(line, colour)).collect();
    if viewport.shrink > 0 {
        text += &format!("{}\n", scale(viewport.shrink));
    }
    text
}

/// Draws small patterns beside each other under their captions, with a cell for a cell.
/// Returns `None` if they do not fit in `columns` characters, or are too tall to take in at a glance.
///
/// ```
/// let cell = efil::Pattern::from_cells([(0, 0)])?;
/// let text = efil::render::side_by_side(&[("a", &cell), ("b", &cell)], 80, false);
/// assert_eq!(text.unwrap(), "a    b\n██   ██\n");
/// # Ok::<(), efil::Error>(())
/// ```
pub fn side_by_side(patterns: &[(&str, &Pattern)], columns: usize, colour: bool) -> Option<String> {
    let draw = |glyphs: Glyphs| {
        let (width, height) = glyphs.dots(columns.min(1 << 10), MOST_ROWS_SIDE_BY_SIDE);
        let mut panels = Vec::new();
        for &(caption, pattern) in patterns {
            let viewport = Viewport::fit(&viewport::area(pattern), width, height);
            if viewport.shrink > 0 || (glyphs != Glyphs::Wide && !pattern.unspecified().is_empty()) {
                return None;
            }
            panels.push([vec![caption.replace(char::is_control, " ")], framed(glyphs, &viewport, pattern)].concat());
        }
        let widths: Vec<usize> =
            panels.iter().filter_map(|panel| panel.iter().map(|line| line.chars().count()).max()).collect();
        let line = |row: usize| {
            let padded = panels
                .iter()
                .zip(&widths)
                .map(|(panel, &width)| format!("{:width$}", panel.get(row).map_or("", String::as_str)));
            finished(&padded.collect::<Vec<_>>().join(GAP), colour && row > 0)
        };
        let rows = panels.iter().map(Vec::len).max()?;
        let total = widths.iter().sum::<usize>() + GAP.len() * (widths.len() - 1);
        (total <= columns).then(|| (0..rows).map(line).collect())
    };
    draw(Glyphs::Wide).or_else(|| draw(Glyphs::Half))
}

/// How many cells a dot stands for.
pub(super) fn scale(shrink: u64) -> String {
    let side = if shrink <= 16 { (1u32 << shrink).to_string() } else { format!("2^{shrink}") };
    format!("a dot is {side} x {side} cells")
}

/// Whether the grid ends at the sides, and at the top and bottom.
fn edges(pattern: &Pattern) -> (bool, bool) {
    (pattern.grid().width().is_some(), pattern.grid().height().is_some())
}

fn framed(glyphs: Glyphs, viewport: &Viewport, pattern: &Pattern) -> Vec<String> {
    let (walls, floors) = edges(pattern);
    let between = |left, middle: &str, right| if walls { format!("{left}{middle}{right}") } else { middle.to_owned() };
    let lines = glyphs.lines(viewport, pattern);
    let floor = "─".repeat(lines[0].chars().count());
    let (top, bottom) = floors.then(|| (between('┌', &floor, '┐'), between('└', &floor, '┘'))).unzip();
    top.into_iter().chain(lines.iter().map(|line| between('│', line, '│'))).chain(bottom).collect()
}

/// A line without its trailing spaces, perhaps coloured, and ended.
fn finished(line: &str, colour: bool) -> String {
    const PLAIN: &str = "\x1b[0m";
    let (mut text, mut current) = (String::new(), PLAIN);
    for symbol in line.trim_end().chars() {
        let wanted = match symbol {
            _ if !colour || symbol == ' ' => current,
            DEAD => "\x1b[0;2m",
            UNSPECIFIED => "\x1b[0;33m",
            '─' | '│' | '┌' | '┐' | '└' | '┘' => "\x1b[0;34m",
            _ => PLAIN,
        };
        if wanted != current {
            text += wanted;
            current = wanted;
        }
        text.push(symbol);
    }
    text + if current == PLAIN { "" } else { PLAIN } + "\n"
}
