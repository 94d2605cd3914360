//! Places and rectangles on the plane, however far out.

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};
use serde::{Serialize, Serializer};

use super::cells::{Cells, Rect};

/// A cell of the plane, `(x, y)`. x grows rightwards and y downwards.
pub(crate) type Point = (BigInt, BigInt);

/// A rectangle on the plane. It is serialized as `[x, y, width, height]` in decimal strings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bounds {
    /// The leftmost column. x grows rightwards.
    pub x: BigInt,
    /// The top row. y grows downwards.
    pub y: BigInt,
    /// The number of columns.
    pub width: BigUint,
    /// The number of rows.
    pub height: BigUint,
}

impl Bounds {
    /// `rect`, whose coordinates count from `origin`.
    pub(crate) fn new(origin: &Point, rect: Rect) -> Bounds {
        let (width, height) = (rect.width.unsigned_abs().into(), rect.height.unsigned_abs().into());
        Bounds { x: &origin.0 + rect.x, y: &origin.1 + rect.y, width, height }
    }

    pub(crate) fn corner(&self) -> Point {
        (self.x.clone(), self.y.clone())
    }

    /// The first column and row past the rectangle.
    pub(super) fn end(&self) -> Point {
        (&self.x + BigInt::from(self.width.clone()), &self.y + BigInt::from(self.height.clone()))
    }

    /// From `(x, y)` up to `end`, which is left out.
    pub(super) fn between((x, y): Point, end: Point) -> Bounds {
        let length = |length: BigInt| length.to_biguint().unwrap_or_default();
        Bounds { width: length(end.0 - &x), height: length(end.1 - &y), x, y }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.width.is_zero() || self.height.is_zero()
    }

    /// The least rectangle that holds both. An empty one adds nothing.
    pub(crate) fn union(&self, other: &Bounds) -> Bounds {
        if self.is_empty() || other.is_empty() {
            return if other.is_empty() { self } else { other }.clone();
        }
        let (ours, theirs) = (self.end(), other.end());
        let corner = ((&self.x).min(&other.x).clone(), (&self.y).min(&other.y).clone());
        Bounds::between(corner, (ours.0.max(theirs.0), ours.1.max(theirs.1)))
    }

    pub(crate) fn intersection(&self, other: &Bounds) -> Bounds {
        let (ours, theirs) = (self.end(), other.end());
        let corner = ((&self.x).max(&other.x).clone(), (&self.y).max(&other.y).clone());
        Bounds::between(corner, (ours.0.min(theirs.0), ours.1.min(theirs.1)))
    }

    /// The rectangle counted from `origin`, if [`Cells`] can reach all of it from there.
    pub(crate) fn seen_from(&self, origin: &Point) -> Option<Rect> {
        let near = |at: BigInt| at.to_i64().filter(|at| at.unsigned_abs() <= 2 * Cells::REACH as u64);
        let (x, y, end) = (near(&self.x - &origin.0)?, near(&self.y - &origin.1)?, self.end());
        Some(Rect { x, y, width: near(end.0 - &origin.0)? - x, height: near(end.1 - &origin.1)? - y })
    }
}

impl Serialize for Bounds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.x.to_string(), self.y.to_string(), self.width.to_string(), self.height.to_string()].serialize(serializer)
    }
}
