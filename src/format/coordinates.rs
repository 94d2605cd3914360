//! Lists of live cells' coordinates, and how they are told from a grid that is two cells wide.

use std::collections::HashSet;

use super::draft::{Draft, labelled_rule};
use super::excerpt::{Excerpt, Line};
use super::limits::MAX_SIDE;
use super::options::Meaning;
use super::text_grid;
use crate::error::{Error, Result, quoted};
use crate::pattern::CellsBuilder;

pub(super) type Pair = (i64, i64);

/// Column names stand within this many lines of the top.
const LONGEST_HEADING: usize = 100;
const MOST_COLUMNS: usize = 32;
/// What a spreadsheet puts between fields.
const MARKS: [char; 3] = [',', ';', '\t'];

/// What a column, or a key of JSON, holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    X,
    Y,
    /// Whether the cell is live.
    State,
    Label,
    /// Something unknown, which is passed over unless it could be the state.
    Other,
}

impl Role {
    pub fn named(name: &str) -> Option<Role> {
        Some(match &name.to_ascii_lowercase()[..] {
            "x" | "col" | "column" | "c" | "j" => Role::X,
            "y" | "row" | "r" | "i" => Role::Y,
            "state" | "alive" | "live" | "value" | "isalive" | "is_alive" => Role::State,
            "" | "id" | "index" => Role::Label,
            _ => return None,
        })
    }
}

/// Whether unnamed `pairs` are coordinates. `is_grid` says whether their text can be read as a grid too.
pub(super) fn are_coordinates(pairs: &[Pair], is_grid: bool) -> Result<bool> {
    let is_small = |&&(x, y): &&Pair| (0..=1).contains(&x) && (0..=1).contains(&y);
    let small = pairs.iter().filter(is_small).count();
    if !is_grid {
        // If most pairs are zeros and ones, and they repeat, this is a damaged grid.
        return Ok(2 * small <= pairs.len() || !repeats(pairs.iter().filter(is_small)));
    }
    // A list of coordinates has no repeats, and nobody lists just one cell, or two that touch.
    let is_tiny = pairs.len() < 2 || (pairs.len() == 2 && pairs.iter().all(|&(x, y)| x.max(y) < 2 || x.max(y) == 255));
    if is_tiny || repeats(pairs.iter()) {
        return Ok(false);
    }
    Err(Error::input(format!(
        "this can be read as the coordinates of {} cells, or as the rows of a grid; \
         give the format `coordinates` or `grid`",
        pairs.len()
    )))
}

fn repeats<'a>(mut pairs: impl Iterator<Item = &'a Pair>) -> bool {
    let mut seen = HashSet::new();
    !pairs.all(|pair| seen.insert(pair))
}

/// Makes the cells at `pairs` live, as x and y unless the caller has said that rows come first.
pub(super) fn place(pairs: &[Pair], are_named: bool, draft: &mut Draft) -> Result<()> {
    let mut cells = CellsBuilder::default();
    for &(first, second) in pairs {
        if first.unsigned_abs().max(second.unsigned_abs()) > MAX_SIDE / 2 {
            return Err(Error::input(format!("the cell ({first}, {second}) is past the limit of {}", MAX_SIDE / 2)));
        }
        let (x, y) = if draft.meaning == Meaning::RowColumn && !are_named { (second, first) } else { (first, second) };
        cells.bits(x, y, 1);
        draft.meter.tick_using(4, || cells.bytes())?;
    }
    (draft.cells, draft.is_listed) = (cells.finish(), true);
    Ok(())
}

/// A whole number as programs write one. Zeros in front mark a group of cells instead.
pub(super) fn whole(field: &str) -> Option<i64> {
    if matches!(field.as_bytes(), [b'0', b'0'..=b'9', ..]) {
        return None;
    }
    field.parse().ok().or_else(|| field.parse().ok().and_then(exactly))
}

/// A floating-point number that is certainly the whole number that was meant.
pub(super) fn exactly(number: f64) -> Option<i64> {
    (number.fract() == 0.0 && number.abs() < (1u64 << f64::MANTISSA_DIGITS) as f64).then_some(number as i64)
}

/// Whether the text names the columns x and y, or ends with a pair of numbers.
pub(super) fn has_pairs(source: Excerpt<'_>) -> bool {
    let is_pair = |line: &str| fields(line).take(3).count() == 2 && fields(line).all(|field| whole(field).is_some());
    last_row(source).is_some_and(is_pair) || header(source).is_some()
}

/// Reads a pair from each line, or hands the text to the reader of grids if that is what it is.
pub(super) fn read(source: Excerpt<'_>, draft: &mut Draft) -> Result<()> {
    if let Meaning::Grid(_) = draft.meaning {
        return text_grid::read(source, draft);
    }
    let columns = header(source);
    let is_cells = |field: &str| field == "255" || field.bytes().all(|byte| b"01.e+".contains(&byte));
    let is_open = draft.meaning == Meaning::Unknown && columns.is_none();
    let may_be_grid = is_open && last_row(source).is_none_or(|row| fields(row).all(is_cells));
    let mut listed = draft.clone();
    let pairs = match list(source, columns.as_ref(), &mut listed) {
        Err(Error::Input { .. }) if may_be_grid => return text_grid::read(source, draft),
        pairs => pairs?,
    };
    let is_grid = may_be_grid && text_grid::read(source, &mut draft.clone()).is_ok();
    if is_open && !are_coordinates(&pairs, is_grid)? {
        return text_grid::read(source, draft);
    }
    *draft = listed;
    if columns.iter().flat_map(|columns| &columns.roles).any(|role| !matches!(role, Role::X | Role::Y)) {
        draft.leave_unread("its other columns");
    }
    place(&pairs, columns.is_some(), draft)
}

/// The line that names the columns, and what each holds.
struct Columns {
    line: usize,
    roles: Vec<Role>,
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\t', ',', ';', '|', '"', '\'']).filter(|field| !field.is_empty())
}

fn comment(line: &str) -> Option<&str> {
    ["#", "!", "//", "%"].into_iter().find_map(|mark| line.trim_start().strip_prefix(mark))
}

fn last_row(source: Excerpt<'_>) -> Option<&str> {
    // A grid's row may start with `#` too, but has no words.
    let is_comment = |line: &str| comment(line).is_some_and(|text| text.contains(char::is_alphabetic));
    source.text.lines().rfind(|line| fields(line).next().is_some() && !is_comment(line))
}

fn header(source: Excerpt<'_>) -> Option<Columns> {
    let is_unlike_a_grid = |length: usize| {
        let is_cell = |field| text_grid::symbol_of(field).is_some_and(text_grid::is_cell);
        last_row(source).is_some_and(|row| fields(row).count() == length && !fields(row).all(is_cell))
    };
    let first_number = |line: &Line| fields(line.text).next().is_some_and(|field| whole(field).is_some());
    let mut heading = source.lines().take(LONGEST_HEADING).take_while(|line| !first_number(line));
    let columns = heading.find_map(|line| {
        let names = comment(line.text).unwrap_or(line.text);
        // pandas leaves its row numbers unnamed.
        let index = names.trim_start_matches('"').starts_with([',', ';', '\t']).then_some("");
        let roles = index.into_iter().chain(fields(names)).take(MOST_COLUMNS);
        let roles = Vec::from_iter(roles.map(|name| Role::named(name).unwrap_or(Role::Other)));
        // Among unknown names, `x` and `y` may be words of a title, or the names of a grid's columns.
        if roles.contains(&Role::Other) && !(names.contains(MARKS) && is_unlike_a_grid(roles.len())) {
            return None;
        }
        let once = |role| roles.iter().filter(|&&other| other == role).count() == 1;
        (once(Role::X) && once(Role::Y)).then_some(Columns { line: line.number, roles })
    })?;
    last_row(source).is_some_and(|row| fields(row).any(|field| whole(field).is_some())).then_some(columns)
}

/// The pairs of the text. Its titles and comments go to `draft`.
fn list(source: Excerpt<'_>, columns: Option<&Columns>, draft: &mut Draft) -> Result<Vec<Pair>> {
    let (mut pairs, mut count, mut has_rows) = (Vec::new(), None, false);
    let roles = columns.map_or(&[Role::X, Role::Y][..], |columns| &columns.roles);
    let is_told = draft.meaning != Meaning::Unknown && columns.is_none();
    for line in source.lines() {
        let (text, length) = (line.text.trim(), fields(line.text).count());
        draft.meter.tick_using(4 * text.len() + 1, || size_of_val(&pairs[..]) as u64)?;
        let malformed = || line.error(format!("expected a cell's two coordinates, not {}", quoted(text)));
        if length == 0 || text.starts_with("sep=") || columns.is_some_and(|columns| columns.line == line.number) {
            continue;
        } else if is_spreadsheet_error(text) {
            return Err(malformed());
        } else if text.starts_with('#') {
            draft.hash_line(text, line.number)?;
        } else if let Some(remark) = comment(text).or(Some(text).filter(|text| !has_rows && is_title(text))) {
            draft.title(remark.trim_end_matches([',', ';']), line.number)?;
        } else if length == 1 && !has_rows && count.is_none() && columns.is_none() {
            count = Some((fields(text).find_map(whole).ok_or_else(malformed)?, line));
        } else if length == roles.len() || (is_told && length % 2 == 0) {
            has_rows = true;
            let mut values = fields(text);
            for _ in 0..length / roles.len() {
                pairs.extend(cell(roles, &mut values).ok_or_else(malformed)?);
            }
        } else {
            return Err(malformed());
        }
    }
    draft.meter.hold(size_of_val(&pairs[..]) as u64)?;
    match count {
        Some((count, line)) if count != pairs.len() as i64 => {
            Err(line.error(format!("this line says that there are {count} cells, but {} follow", pairs.len())))
        }
        _ if !has_rows && count.is_none() && columns.is_none() => Err(Error::input("no coordinates were found")),
        _ => Ok(pairs),
    }
}

/// Takes a value for each role. The result is `None` if one is malformed, and holds `None` if the cell is dead.
fn cell<'a>(roles: &[Role], values: impl Iterator<Item = &'a str>) -> Option<Option<Pair>> {
    let (mut pair, mut is_live) = ((0, 0), true);
    for (role, value) in roles.iter().zip(values) {
        match role {
            Role::X => pair.0 = whole(value)?,
            Role::Y => pair.1 = whole(value)?,
            Role::State => is_live = text_grid::symbol_of(value).filter(|symbol| "01".contains(*symbol))? == '1',
            Role::Other if is_state(value) => return None,
            Role::Label | Role::Other => {}
        }
    }
    Some(is_live.then_some(pair))
}

fn is_state(value: &str) -> bool {
    matches!(text_grid::symbol_of(value), Some('0' | '1'))
        || ["alive", "live", "dead"].contains(&&*value.to_lowercase())
}

/// Whether a line starts with the like of `#N/A` or `#DIV/0!`, which is no comment.
fn is_spreadsheet_error(text: &str) -> bool {
    fields(text).next().is_some_and(|field| {
        field == "#N/A" || (field.starts_with('#') && field.ends_with(['!', '?']) && field.len() > 2)
    })
}

/// A damaged first pair, such as `NaN,3`, must not pass for a title.
fn is_title(text: &str) -> bool {
    let is_lost = |field: &str| ["nan", "inf", "null", "none"].iter().any(|word| field.eq_ignore_ascii_case(word));
    let has_word = fields(text).any(|field| field.chars().filter(|symbol| symbol.is_alphabetic()).count() > 2);
    let is_names =
        fields(text).all(|field| field.starts_with(char::is_alphabetic) && !field.contains(char::is_numeric));
    let has_number = text.contains(MARKS) && text.split(MARKS).any(|field| whole(field.trim()).is_some());
    labelled_rule(text).is_some()
        || ((has_word || is_names) && !has_number && !fields(text).any(is_lost))
        || text.chars().all(|symbol| "-=_~".contains(symbol))
}
