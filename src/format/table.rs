//! Rows of values from JSON or an array, which turn out to be a grid or a list of coordinates.

use super::coordinates::{self, Pair};
use super::draft::Draft;
use super::limits::MAX_GRID_ROWS;
use super::options::Meaning;
use super::text_grid::{self, Row};
use crate::error::{Error, Result, quoted};
use crate::meter::Meter;

/// One value of a row.
#[derive(Clone, PartialEq)]
pub(super) enum Scalar {
    Whole(i64),
    Flag(bool),
    Null,
    /// A string, or a number that is not whole.
    Text(String),
}

impl Scalar {
    pub fn of_float(number: f64) -> Scalar {
        coordinates::exactly(number).map_or_else(|| Scalar::Text(format!("{number:?}")), Scalar::Whole)
    }

    pub fn whole(&self) -> Option<i64> {
        match self {
            Scalar::Whole(number) => Some(*number),
            Scalar::Text(text) => coordinates::whole(text.trim()),
            _ => None,
        }
    }

    /// The symbol of a grid that the value stands for.
    pub fn symbol(&self) -> Option<char> {
        match self {
            Scalar::Whole(0) | Scalar::Flag(false) => Some('0'),
            Scalar::Whole(1) | Scalar::Flag(true) => Some('1'),
            Scalar::Null => Some('?'),
            // Spaces beside a symbol are cells of a row.
            Scalar::Text(text) if text.len() > 1 && text.trim() != text => None,
            other => text_grid::symbol_of(&other.to_string()),
        }
    }
}

impl std::fmt::Display for Scalar {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Scalar::Whole(number) => number.fmt(f),
            Scalar::Flag(flag) => flag.fmt(f),
            Scalar::Null => f.write_str("null"),
            Scalar::Text(text) => text.fmt(f),
        }
    }
}

/// The rows so far, read both as a grid and as coordinates. A reading that has failed holds the reason.
pub(super) struct Table {
    /// A symbol for each cell.
    grid: Result<Vec<String>, String>,
    pairs: Result<Vec<Pair>, String>,
    length: usize,
    /// Whether any row was given as one string.
    is_packed: bool,
    are_named: bool,
    /// Whether any cell was given with more than its x and y.
    pub has_other_keys: bool,
}

impl Table {
    pub fn new() -> Table {
        Table {
            grid: Ok(Vec::new()),
            pairs: Ok(Vec::new()),
            length: 0,
            is_packed: false,
            are_named: false,
            has_other_keys: false,
        }
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Whether it could be a grid of this size.
    pub fn has_size(&self, width: u64, height: u64) -> bool {
        let fits = |rows: &Vec<String>| rows.iter().all(|row| row.chars().count() as u64 == width);
        self.length as u64 == height && self.grid.as_ref().is_ok_and(fits)
    }

    pub fn push(&mut self, row: &[Scalar], meter: &Meter) -> Result<()> {
        let pair = match row {
            [x, y] => x.whole().zip(y.whole()),
            _ => None,
        };
        if self.grid.is_err() {
            return self.add(Err(String::new()), pair, meter);
        }
        let symbols = row.iter().map(|value| value.symbol().ok_or(value)).collect::<Result<String, _>>();
        match (symbols, row) {
            (Err(_), [Scalar::Text(text)]) => self.push_text(text, meter),
            (symbols, _) => self.add(symbols.map_err(unknown_symbol), pair, meter),
        }
    }

    /// Adds a row that is one string: a character for each cell, or coordinates such as `3,4`.
    pub fn push_text(&mut self, text: &str, meter: &Meter) -> Result<()> {
        self.is_packed = true;
        let number = |text: &str| coordinates::whole(text.trim_matches([' ', '(', ')']));
        let pair = text.split_once(',').and_then(|(x, y)| number(x).zip(number(y)));
        let symbols =
            if pair.is_some() { Err("a string holds coordinates, not cells".into()) } else { Ok(text.into()) };
        self.add(symbols, pair, meter)
    }

    /// Adds a cell whose x and y were named. It is `None` if it is dead.
    pub fn push_named(&mut self, cell: Option<Pair>, meter: &Meter) -> Result<()> {
        self.are_named = true;
        let not_a_grid = Err("these are the coordinates of cells, not a grid".into());
        cell.map_or(Ok(()), |pair| self.add(not_a_grid, Some(pair), meter))
    }

    fn add(&mut self, symbols: Result<String, String>, pair: Option<Pair>, meter: &Meter) -> Result<()> {
        self.length += 1;
        match (&mut self.grid, symbols) {
            (Ok(_), _) if self.length > MAX_GRID_ROWS => {
                self.grid = Err(format!("a grid is past the limit of {MAX_GRID_ROWS} rows"));
            }
            (Ok(rows), Ok(symbols)) => {
                meter.hold((symbols.capacity() + 2 * size_of::<Row>()) as u64)?;
                rows.push(symbols);
            }
            (Ok(_), Err(cause)) => self.grid = Err(format!("row {}: {cause}", self.length)),
            (Err(_), _) => {}
        }
        match (&mut self.pairs, pair) {
            (Ok(pairs), Some(pair)) => {
                meter.hold(size_of::<Pair>() as u64)?;
                pairs.push(pair);
            }
            (Ok(_), None) => self.pairs = Err(format!("item {} is not a pair of whole numbers", self.length)),
            (Err(_), _) => {}
        }
        Ok(())
    }

    /// Reads the rows as the caller says, or else as their file has `hinted`, or else as they look.
    /// Says whether they were a grid.
    pub fn read(self, hinted: Meaning, draft: &mut Draft) -> Result<bool> {
        if self.has_other_keys {
            draft.leave_unread("its cells' other keys");
        }
        let meaning = if draft.meaning == Meaning::Unknown { hinted } else { draft.meaning };
        let is_list = match (meaning, &self.pairs) {
            _ if self.is_empty() => true,
            (Meaning::Grid(_), _) => false,
            (Meaning::Coordinates | Meaning::RowColumn, _) => draft.meaning != Meaning::Unknown || self.pairs.is_ok(),
            (Meaning::Unknown, Ok(pairs)) => {
                let are_cells = pairs.iter().flat_map(|&(x, y)| [x, y]).all(|value| matches!(value, 0 | 1 | 255));
                self.are_named || coordinates::are_coordinates(pairs, are_cells && self.grid.is_ok())?
            }
            (Meaning::Unknown, Err(_)) => self.are_named,
        };
        if is_list {
            return coordinates::place(&self.pairs.map_err(Error::input)?, self.are_named, draft).map(|()| false);
        }
        let rows = self.grid.map_err(Error::input)?.into_iter().zip(1..);
        let rows = rows.map(|(symbols, line)| Row { line, text: "", symbols }).collect();
        text_grid::read_rows(rows, self.is_packed, draft).map(|()| true).map_err(|error| match error {
            Error::Input { line: Some(row), cause, .. } => Error::input(format!("row {row}: {cause}")),
            other => other,
        })
    }
}

pub(super) const ABBREVIATED: &str = "the array was printed with `...` for what it leaves out; save it with numpy.save";

fn unknown_symbol(value: &Scalar) -> String {
    match value {
        Scalar::Text(text) if text == "..." => ABBREVIATED.into(),
        _ => format!("a cell is 0 or 1, 0 or 255, a boolean or one symbol, not {}", quoted(&value.to_string())),
    }
}
