//! The forms in which numbers, cells and faults travel to and from the page.

use std::str::FromStr;
use std::sync::{Mutex, MutexGuard, PoisonError};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use efil::timeline::History;
use efil::{BigInt, BigUint, Bounds, Error, Limit, Pattern};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// Enough for any cell of the deepest tree. Reading a number takes time in the square of its length.
const MOST_DIGITS: usize = 6000;
/// The most live cells that are listed for the page to draw.
const MOST_FIGURE_CELLS: usize = 200_000;
/// The largest area that the page is sent a byte a cell of.
const MOST_MAP_CELLS: u32 = 1 << 22;

/// Why a job has no result.
#[derive(Debug, Serialize)]
pub struct Fault {
    pub message: String,
    pub gave_up: Option<Limit>,
}

pub type Reply<T = Value> = Result<T, Fault>;

impl Fault {
    pub fn refused(message: impl ToString) -> Fault {
        Fault { message: message.to_string(), gave_up: None }
    }

    pub fn gave_up(limit: Limit, known: impl ToString) -> Fault {
        Fault { message: known.to_string(), gave_up: Some(limit) }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        match error {
            Error::GaveUp { limit, known, .. } => Fault::gave_up(limit, known),
            other => Fault::refused(other),
        }
    }
}

/// A job that panics is reported to its page, and must not take the other tabs with it.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A whole number as a string, since JSON's numbers end at 2^53.
#[derive(Deserialize)]
#[serde(try_from = "String", bound = "T: FromStr")]
pub struct Decimal<T>(pub T);

impl<T: FromStr> TryFrom<String> for Decimal<T> {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let number = (text.len() <= MOST_DIGITS).then(|| text.parse().ok()).flatten();
        number.map(Decimal).ok_or_else(|| format!("expected a whole number of up to {MOST_DIGITS} digits"))
    }
}

#[derive(Deserialize)]
pub struct Cell(Decimal<BigInt>, Decimal<BigInt>);

impl Cell {
    pub fn into_point(self) -> (BigInt, BigInt) {
        (self.0.0, self.1.0)
    }
}

/// As [`Bounds`] is serialized.
#[derive(Deserialize)]
pub struct Area(Decimal<BigInt>, Decimal<BigInt>, Decimal<BigUint>, Decimal<BigUint>);

impl Area {
    pub fn into_bounds(self) -> Bounds {
        bounds((self.0.0, self.1.0), self.2.0, self.3.0)
    }
}

pub fn bounds((x, y): (BigInt, BigInt), width: BigUint, height: BigUint) -> Bounds {
    let mut bounds = Bounds::default();
    (bounds.x, bounds.y, bounds.width, bounds.height) = (x, y, width, height);
    bounds
}

/// A history as the page keeps it.
pub fn saved(history: &History) -> String {
    serde_json::to_string(history).expect("any pattern can be stored")
}

/// A pattern's box, and its live cells as `x, y, x, y...` from the corner unless they are too many.
pub fn figure(pattern: &Pattern) -> Value {
    let cells = (pattern.population() <= MOST_FIGURE_CELLS.into()).then(|| pattern.live_cells().ok()).flatten();
    let flat = cells.map(|cells| cells.into_iter().flat_map(|(x, y)| [x, y]).collect::<Vec<_>>());
    json!({ "area": pattern.frame(), "cells": flat })
}

/// A byte for each cell of an area.
pub struct CellMap {
    area: Bounds,
    width: usize,
    pub values: Vec<u8>,
}

impl CellMap {
    pub fn filled(area: &Bounds, value: u8) -> Reply<CellMap> {
        let small = |number: &BigUint| u32::try_from(number).ok().filter(|&number| number <= MOST_MAP_CELLS);
        let Some((width, cells)) = small(&area.width).zip(small(&(&area.width * &area.height))) else {
            return Err(Fault::gave_up(
                Limit::Reach,
                format!("the page marks an area of up to {MOST_MAP_CELLS} cells"),
            ));
        };
        Ok(CellMap { area: area.clone(), width: width as usize, values: vec![value; cells as usize] })
    }

    /// Sets cells that count from the area's corner.
    pub fn mark(&mut self, cells: impl IntoIterator<Item = (i64, i64)>, value: u8) {
        cells.into_iter().for_each(|(x, y)| self.values[y as usize * self.width + x as usize] = value);
    }

    pub fn into_json(self) -> Value {
        json!({ "area": self.area, "values": BASE64_STANDARD.encode(self.values) })
    }
}
