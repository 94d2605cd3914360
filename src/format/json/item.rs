//! JSON's values, in which a list of lists becomes a table row by row, and so takes about a byte a cell.

use crate::error::{Error, Result};
use crate::format::coordinates::{Pair, Role};
use crate::format::table::{ABBREVIATED, Scalar, Table};
use crate::meter::Meter;

const TOO_DEEP: &str = "a board is a list of rows, and these lists are nested deeper, as several boards would be";
const MIXED: &str = "the list holds values that are neither rows nor cells with an x and a y";

pub(super) enum Item {
    Scalar(Scalar),
    List(Vec<Scalar>),
    Table(Box<Table>),
    Object(Vec<(String, Item)>),
    /// A list that cannot be a board, and why. That matters only if it is taken for one.
    Unusable(&'static str),
}

impl Item {
    /// The list as rows. A flat one is cut into rows of `width` if that is given, and is otherwise one row.
    pub fn into_table(self, width: Option<usize>, meter: &Meter) -> Result<Table> {
        let mut table = Table::new();
        match self {
            Item::Table(table) => return Ok(*table),
            Item::List(values) if is_packed(&values) => {
                values.iter().try_for_each(|row| table.push_text(&row.to_string(), meter))?;
            }
            Item::List(values) => {
                let width = width.unwrap_or(values.len()).max(1);
                values.chunks(width).try_for_each(|row| table.push(row, meter))?;
            }
            Item::Unusable(cause) => return Err(Error::input(cause)),
            Item::Scalar(_) | Item::Object(_) => return Err(Error::input("expected a list of rows or of coordinates")),
        }
        Ok(table)
    }

    /// This list with `next` at its end.
    pub fn extended(self, next: Item, meter: &Meter) -> Result<Item> {
        let is_ellipsis = |value: &Scalar| matches!(value, Scalar::Text(text) if text == "...");
        let (mut table, next) = match (self, next) {
            (Item::List(mut values), Item::Scalar(value)) => {
                values.push(value);
                return Ok(Item::List(values));
            }
            (Item::List(values), next) if values.is_empty() => (Box::new(Table::new()), next),
            (Item::Table(table), next) => (table, next),
            (Item::Unusable(cause), _) => return Ok(Item::Unusable(cause)),
            _ => return Ok(Item::Unusable(MIXED)),
        };
        match &next {
            Item::List(row) => table.push(row, meter)?,
            Item::Object(entries) => {
                let Some(cell) = named_cell(entries) else { return Ok(Item::Unusable(MIXED)) };
                table.has_other_keys |= entries.len() > 2;
                table.push_named(cell, meter)?;
            }
            Item::Scalar(value) if is_ellipsis(value) => return Ok(Item::Unusable(ABBREVIATED)),
            Item::Unusable(cause) => return Ok(Item::Unusable(cause)),
            Item::Table(_) => return Ok(Item::Unusable(TOO_DEEP)),
            _ => return Ok(Item::Unusable(MIXED)),
        }
        meter.release(next.bytes());
        Ok(Item::Table(table))
    }

    /// The memory that is held for the item itself. A table's rows are held as they are added.
    pub fn bytes(&self) -> u64 {
        let scalar =
            |value: &Scalar| size_of::<Scalar>() + if let Scalar::Text(text) = value { 32 + text.len() } else { 0 };
        match self {
            Item::Scalar(value) => scalar(value) as u64,
            Item::List(values) => values.iter().map(scalar).sum::<usize>() as u64,
            Item::Object(entries) => entries.iter().map(|(key, item)| entry_bytes(key) + item.bytes()).sum(),
            Item::Table(_) | Item::Unusable(_) => 0,
        }
    }
}

pub(super) fn entry_bytes(key: &str) -> u64 {
    (key.len() + 2 * size_of::<(String, Item)>()) as u64
}

/// Whether the values are strings that each hold a whole row.
pub(super) fn is_packed(values: &[Scalar]) -> bool {
    let is_row = |value: &Scalar| matches!(value, Scalar::Text(_)) && value.symbol().is_none();
    values.iter().any(is_row) && values.iter().all(|value| matches!(value, Scalar::Text(_)))
}

/// The cell in an object such as `{"x": 3, "y": 4}`, which holds `None` if the object says that it is dead.
fn named_cell(entries: &[(String, Item)]) -> Option<Option<Pair>> {
    let value = |role| {
        entries.iter().find_map(|(key, item)| match item {
            Item::Scalar(value) if Role::named(key) == Some(role) => Some(value),
            _ => None,
        })
    };
    let state = value(Role::State).map_or(Some('1'), Scalar::symbol).filter(|symbol| "01".contains(*symbol))?;
    Some(Some((value(Role::X)?.whole()?, value(Role::Y)?.whole()?)).filter(|_| state == '1'))
}
