//! Drawing the viewer: a status line, the cells, the population graph, and a line for messages.

use crossterm::style::{Color, ContentStyle, Stylize};

use super::keys::{self, HELP};
use super::viewer::{Mode, Place, Viewer};

const GRAPH_ROWS: u16 = 4;
/// A screen with fewer rows needs them for cells.
const LEAST_ROWS_FOR_GRAPH: u16 = 16;
const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const HINT: &str = "space play  , . step  [ ] speed  + - zoom  f fit  ? help  q quit";

/// The size of the part of a screen that shows cells.
pub fn field((width, height): Place, has_graph: bool) -> Place {
    let graph_rows = if has_graph && height >= LEAST_ROWS_FOR_GRAPH { GRAPH_ROWS } else { 0 };
    (width, height.saturating_sub(2 + graph_rows))
}

/// The rows of a screen of this size, each of its full width, with the terminal's codes for styles.
pub fn lines(viewer: &mut Viewer<'_>, (width, height): Place, has_colour: bool) -> Vec<String> {
    let field = field((width, height), viewer.has_graph);
    if field != viewer.field {
        (viewer.field, viewer.cursor) = (field, None);
        viewer.camera.resize(field.0, field.1);
    }
    let fit = |text: &str| format!("{:1$.1$}", text.replace(char::is_control, " "), usize::from(width));
    let plain = ContentStyle::new();
    let tint = |colour| if has_colour { plain.with(colour) } else { plain };
    let mut lines = vec![fit(&status(viewer)).reverse().to_string()];
    if viewer.mode == Mode::Help {
        lines.push(fit(" Keys; any key closes this").bold().to_string());
        lines.extend(HELP.map(|(key, action)| fit(&format!(" {key:17}{action}"))));
    } else {
        for (line, y) in viewer.camera.lines(viewer.timeline.pattern()).iter().zip(0..field.1) {
            let cursor = viewer.cursor.filter(|cursor| cursor.1 == y).map(|cursor| cursor.0.into());
            lines.push(cells(&fit(line), cursor, &tint));
        }
        lines.extend(graph(viewer).iter().map(|line| tint(Color::DarkBlue).apply(fit(line)).to_string()));
    }
    // This also drops a graph that has no room.
    lines.resize(usize::from(height).saturating_sub(1), fit(""));
    let (message, style) = match (&viewer.mode, viewer.activity()) {
        (Mode::Naming(name), _) => (format!("save as [{}]: {name}_", keys::default_name(viewer)), plain),
        (Mode::Replacing(path), _) => (format!("replace {}? (y/n)", path.display()), plain),
        (_, Some(activity)) => (activity, plain),
        _ if viewer.message.is_empty() => (HINT.into(), plain.dim()),
        _ => (viewer.message.clone(), plain.bold()),
    };
    lines.push(style.apply(fit(&message)).to_string());
    lines
}

fn status(viewer: &Viewer<'_>) -> String {
    let pattern = viewer.timeline.pattern();
    format!(
        " generation {}  population {}  {} {}  {}  {}",
        abridged(viewer.timeline.now()),
        abridged(viewer.timeline.population()),
        if viewer.is_playing { "playing" } else { "paused" },
        viewer.speed(),
        crate::show::setting(pattern),
        pattern.name().unwrap_or_default(),
    )
}

/// A whole number, or about it if it is too long to read.
fn abridged(number: &impl ToString) -> String {
    let digits = number.to_string();
    if digits.len() <= 15 { digits } else { format!("{}.{}e{}", &digits[..1], &digits[1..7], digits.len() - 1) }
}

/// A row of cells in their styles, with brackets at the column of any `cursor`.
fn cells(line: &str, cursor: Option<usize>, tint: &dyn Fn(Color) -> ContentStyle) -> String {
    let styled =
        |(x, symbol): (usize, char)| match (cursor.and_then(|left| ['[', ']'].get(x.wrapping_sub(left))), symbol) {
            (Some(&bracket), '█') => (bracket, tint(Color::DarkRed).bold().reverse()),
            (Some(&bracket), _) => (bracket, tint(Color::DarkRed).bold()),
            (_, '·' | ' ') => (symbol, ContentStyle::new().dim()),
            (_, '?') => (symbol, tint(Color::DarkYellow)),
            (_, '░') => (symbol, tint(Color::DarkBlue)),
            _ => (symbol, ContentStyle::new()),
        };
    let cells = Vec::from_iter(line.chars().enumerate().map(styled));
    let runs = cells.chunk_by(|a, b| a.1 == b.1);
    runs.map(|run| run[0].1.apply(String::from_iter(run.iter().map(|cell| cell.0))).to_string()).collect()
}

/// A heading, and under it a bar for each generation up to the one on show.
fn graph(viewer: &Viewer<'_>) -> Vec<String> {
    let width = viewer.field.0.into();
    let populations = Vec::from_iter(viewer.graph.back_from(viewer.timeline.now()).take(width));
    let Some((&low, &high)) = populations.iter().min().zip(populations.iter().max()) else { return Vec::new() };
    // In eighths of a row. Bars span the range in view, from a sliver up, so that small changes in a large population show.
    let tallest = 8 * u128::from(GRAPH_ROWS - 1);
    let bar = |&population: &u64| 1 + u128::from(population - low) * (tallest - 1) / u128::from((high - low).max(1));
    let row = |floor| populations.iter().rev().map(|at| BARS[bar(at).saturating_sub(floor).min(8) as usize]).collect();
    let title = format!(" population {} to {}; {} ", abridged(&low), abridged(&high), viewer.camera.scale());
    [format!("{title:─<width$}")]
        .into_iter()
        .chain((0..u128::from(GRAPH_ROWS - 1)).rev().map(|up| row(8 * up)))
        .collect()
}
