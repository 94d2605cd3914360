//! JSON's values, in which a list of lists becomes a table row by row, and so takes about a byte a cell.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::error::{Error, Result};
use crate::format::coordinates::{Pair, Role};
use crate::format::excerpt::Excerpt;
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

    /// The memory that is held for the item itself. A table's rows are held as they are added.
    fn bytes(&self) -> u64 {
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

fn entry_bytes(key: &str) -> u64 {
    (key.len() + 2 * size_of::<(String, Item)>()) as u64
}

/// Whether the values are strings that each hold a whole row.
pub(super) fn is_packed(values: &[Scalar]) -> bool {
    let is_row = |value: &Scalar| matches!(value, Scalar::Text(_)) && value.symbol().is_none();
    values.iter().any(is_row) && values.iter().all(|value| matches!(value, Scalar::Text(_)))
}

pub(super) fn parse(json: Excerpt<'_>, meter: &Meter) -> Result<Item> {
    let stopped = Cell::new(None);
    let mut parser = serde_json::Deserializer::from_str(json.text);
    let parsed =
        Builder { meter, stopped: &stopped }.deserialize(&mut parser).and_then(|item| parser.end().map(|()| item));
    parsed.map_err(|error| {
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line").map_or(&cause[..], |(cause, _)| cause);
        let line = json.first_line + error.line().saturating_sub(1);
        stopped.take().unwrap_or_else(|| Error::at_line(line, format!("the JSON is malformed: {cause}")))
    })
}

#[derive(Clone, Copy)]
struct Builder<'a> {
    meter: &'a Meter<'a>,
    /// Why the budget ended the parsing, which the parser's own errors cannot hold.
    stopped: &'a Cell<Option<Error>>,
}

impl Builder<'_> {
    fn pass<T, E: de::Error>(self, result: Result<T>) -> Result<T, E> {
        result.map_err(|error| {
            self.stopped.set(Some(error));
            E::custom("stopped")
        })
    }

    fn scalar<E: de::Error>(self, value: Scalar) -> Result<Item, E> {
        let item = Item::Scalar(value);
        self.pass(self.meter.hold(item.bytes()).and_then(|()| self.meter.tick(4))).map(|()| item)
    }

    /// What `list` is with `next` at its end.
    fn extended(self, list: Item, next: Item) -> Result<Item> {
        let is_ellipsis = |value: &Scalar| matches!(value, Scalar::Text(text) if text == "...");
        let (mut table, next) = match (list, next) {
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
            Item::List(row) => table.push(row, self.meter)?,
            Item::Object(entries) if let Some(cell) = named_cell(entries) => {
                table.has_other_keys |= entries.len() > 2;
                table.push_named(cell, self.meter)?;
            }
            Item::Scalar(value) if is_ellipsis(value) => return Ok(Item::Unusable(ABBREVIATED)),
            Item::Unusable(cause) => return Ok(Item::Unusable(cause)),
            Item::Table(_) => return Ok(Item::Unusable(TOO_DEEP)),
            _ => return Ok(Item::Unusable(MIXED)),
        }
        self.meter.release(next.bytes());
        Ok(Item::Table(table))
    }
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

impl<'de> DeserializeSeed<'de> for Builder<'_> {
    type Value = Item;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Item, D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Builder<'_> {
    type Value = Item;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<Item, E> {
        self.scalar(Scalar::Flag(flag))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Item, E> {
        self.scalar(Scalar::Whole(number))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Item, E> {
        self.visit_i64(number.try_into().map_err(E::custom)?)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Item, E> {
        self.scalar(Scalar::of_float(number))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Item, E> {
        self.scalar(Scalar::Text(text.into()))
    }

    fn visit_unit<E: de::Error>(self) -> Result<Item, E> {
        self.scalar(Scalar::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Item, A::Error> {
        let mut list = Item::List(Vec::new());
        let mut upcoming = items.next_element_seed(self)?;
        let mut is_first = true;
        while let Some(next) = upcoming {
            upcoming = items.next_element_seed(self)?;
            // A batch of one board is that board.
            if std::mem::take(&mut is_first) && upcoming.is_none() && matches!(next, Item::Table(_)) {
                return Ok(next);
            }
            list = self.pass(self.meter.tick(4).and_then(|()| self.extended(list, next)))?;
        }
        Ok(list)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut items: A) -> Result<Item, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) = items.next_key::<String>()? {
            self.pass(self.meter.hold(entry_bytes(&key)))?;
            entries.push((key, items.next_value_seed(self)?));
        }
        Ok(Item::Object(entries))
    }
}
