//! The forms in which numbers, cells and faults travel to and from the page.

use std::str::FromStr;
use std::sync::{Mutex, MutexGuard, PoisonError};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use efil::timeline::History;
use efil::{BigInt, BigUint, Bounds, Error, Limit, Pattern, Result};
use serde::Deserialize;
use serde_json::{Value, json};

/// Enough for any cell of the deepest tree. Reading a number takes time in the square of its length.
const MOST_DIGITS: usize = 6000;
/// The most live cells that are listed for the page to draw.
const MOST_FIGURE_CELLS: usize = 200_000;
/// The largest area that the page is sent a byte a cell of.
const MOST_MAP_CELLS: u32 = 1 << 22;

/// Why a job has no result. The page words a limit itself.
pub fn fault(error: Error) -> Value {
    match error {
        Error::GaveUp { limit, known, .. } => json!({ "message": known, "gave_up": limit }),
        other => json!({ "message": other.to_string(), "gave_up": null }),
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
        Bounds { x: self.0.0, y: self.1.0, width: self.2.0, height: self.3.0 }
    }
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

/// An area with a byte for each of its cells, by rows.
pub fn cell_map(area: &Bounds, values: &mut dyn Iterator<Item = u8>) -> Result<Value> {
    if &area.width * &area.height > MOST_MAP_CELLS.into() {
        return Err(Error::gave_up(Limit::Reach, format!("the page marks an area of up to {MOST_MAP_CELLS} cells")));
    }
    Ok(json!({ "area": area, "values": BASE64_STANDARD.encode(Vec::from_iter(values)) }))
}
