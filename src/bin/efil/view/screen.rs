//! Drawing the viewer: a status line, the cells, the population graph, and a line for messages.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Modifier, Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, Borders, Clear, Padding, Paragraph, Sparkline};

use super::keys::{self, HELP};
use super::viewer::{Mode, Viewer};

const GRAPH_ROWS: u16 = 4;
/// A screen with fewer rows needs them for cells.
const LEAST_ROWS_FOR_GRAPH: u16 = 16;
const HINT: &str = "space play  , . step  [ ] speed  + - zoom  f fit  ? help  q quit";

pub struct Areas {
    status: Rect,
    pub field: Rect,
    graph: Rect,
    message: Rect,
}

impl Areas {
    pub fn of(screen: Rect, has_graph: bool) -> Areas {
        let graph_rows = if has_graph && screen.height >= LEAST_ROWS_FOR_GRAPH { GRAPH_ROWS } else { 0 };
        let rows = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(graph_rows), Constraint::Length(1)];
        let [status, field, graph, message] = Layout::vertical(rows).areas(screen);
        Areas { status, field, graph, message }
    }
}

pub fn draw(frame: &mut Frame<'_>, viewer: &mut Viewer<'_>, has_colour: bool) {
    let areas = Areas::of(frame.area(), viewer.has_graph);
    if areas.field != viewer.field {
        (viewer.field, viewer.cursor) = (areas.field, None);
        viewer.camera.resize(areas.field.width, areas.field.height);
    }
    let tint = |colour| if has_colour { Style::new().fg(colour) } else { Style::new() };
    frame.render_widget(Line::from(status(viewer)).reversed(), areas.status);
    draw_cells(frame, viewer, tint);
    draw_graph(frame, viewer, areas.graph, tint(Color::Blue));
    frame.render_widget(message(viewer), areas.message);
    if viewer.mode == Mode::Help {
        draw_help(frame);
    }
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

fn draw_cells(frame: &mut Frame<'_>, viewer: &Viewer<'_>, tint: impl Fn(Color) -> Style) {
    let (field, buffer) = (viewer.field, frame.buffer_mut());
    for (line, y) in viewer.camera.lines(viewer.timeline.pattern()).iter().zip(field.top()..field.bottom()) {
        for (symbol, x) in line.chars().zip(field.left()..field.right()) {
            buffer[(x, y)].set_char(symbol).set_style(match symbol {
                '·' => Style::new().dim(),
                '?' => tint(Color::Yellow),
                '░' => tint(Color::Blue),
                _ => Style::new(),
            });
        }
    }
    let Some(cursor) = viewer.cursor else { return };
    for (x, bracket) in (field.x + cursor.x..field.right()).zip(['[', ']']) {
        let Some(cell) = buffer.cell_mut((x, field.y + cursor.y)) else { return };
        let over_live = if cell.symbol() == "█" { Modifier::REVERSED } else { Modifier::empty() };
        cell.reset();
        cell.set_char(bracket).set_style(tint(Color::Red).bold().add_modifier(over_live));
    }
}

fn draw_graph(frame: &mut Frame<'_>, viewer: &Viewer<'_>, area: Rect, style: Style) {
    let mut populations: Vec<u64> = viewer.graph.back_from(viewer.timeline.now()).take(area.width.into()).collect();
    populations.reverse();
    let Some((&low, &high)) = populations.iter().min().zip(populations.iter().max()) else { return };
    // Bars span the range in view, from a sliver up, so that small changes in a large population show.
    let bars = populations
        .iter()
        .map(|&population| 5 + (u128::from(population - low) * 95 / u128::from((high - low).max(1))) as u64);
    let title = format!(" population {} to {}; {} ", abridged(&low), abridged(&high), viewer.camera.scale());
    let graph = Sparkline::default().block(Block::new().borders(Borders::TOP).title(title)).data(bars).max(100);
    frame.render_widget(graph.style(style), area);
}

fn message(viewer: &Viewer<'_>) -> Line<'static> {
    match (&viewer.mode, viewer.activity()) {
        (Mode::Naming(name), _) => Line::from(format!("save as [{}]: {name}_", keys::default_name(viewer))),
        (Mode::Replacing(path), _) => Line::from(format!("replace {}? (y/n)", path.display())),
        (_, Some(activity)) => Line::from(activity),
        _ if viewer.message.is_empty() => Line::from(HINT).dim(),
        _ => Line::from(viewer.message.replace(char::is_control, " ")).bold(),
    }
}

fn draw_help(frame: &mut Frame<'_>) {
    let lines = HELP.map(|(key, action)| Line::from(format!("{key:17}{action}")));
    let width = lines.iter().map(Line::width).max().unwrap_or(0) as u16 + 4;
    let area = frame.area().centered(Constraint::Length(width), Constraint::Length(lines.len() as u16 + 2));
    let border = Block::bordered().title(" Keys; any key closes this ").padding(Padding::horizontal(1));
    frame.render_widget(Clear, area);
    frame.render_widget(Paragraph::new(lines.to_vec()).block(border), area);
}
