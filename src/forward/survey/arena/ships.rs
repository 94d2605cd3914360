//! Small ships that are taken off the field while nothing can reach them.
//!
//! A soup here takes some tens of microseconds in all, too little to pay for the scans of [`crate::forward::ships`].
//! So its ships are measured against the field's own list of due tiles.
//!
//! Before each run, such a ship's path in it must be clear of the cells that are there, and further from every tile
//! that can change than light travels in a run. If it is not, the ship is put back. Ships that are off the field
//! together never meet. Their periods divide a run, so between runs each is always in the same phase.

use super::field::{ArenaField, RUN, SmallWindow, TILE, first_cell, has_room, occupancy, tiles_of};
use super::sweep::Parity;
use crate::forward::ships::{Catalogue, REACH, Ship};
use crate::pattern::{Rect, SmallShape, set_bits};
use crate::{Budget, Result};

/// Where a search looks for ships.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Search {
    /// For those as small as a glider, where no other tile nearby is due. That finds most.
    Quick,
    /// In every due tile, for those up to a lightweight spaceship too. That finds those that fly in company.
    Thorough,
}

/// How far from a ship's path a tile must be if it can change. Odd tiles lie a cell off.
const CLEARANCE: i64 = RUN as i64 + REACH + 1;

/// A ship whose generations count from the start of the coming run.
#[derive(Clone)]
struct Flying {
    ship: Ship,
    /// Holds it from a generation before the run to the end of it.
    path: Rect,
    /// How far it moves in a run.
    stride: (i64, i64),
}

impl Flying {
    /// Nothing unless the ship's period divides a run.
    fn new(ship: Ship) -> Option<Flying> {
        let (period, (dx, dy), at) = (ship.kind.populations.len(), ship.kind.shift, ship.kind.bounds);
        let laps = RUN.is_multiple_of(period).then_some((RUN / period) as i64)?;
        let lap = |lap: i64| Rect { x: ship.corner.0 + at.x + lap * dx, y: ship.corner.1 + at.y + lap * dy, ..at };
        Some(Flying { path: lap(-1).union(&lap(laps)), stride: (laps * dx, laps * dy), ship })
    }

    fn fly(&mut self) {
        let ((x, y), (dx, dy)) = (self.ship.corner, self.stride);
        (self.ship.corner, self.path.x, self.path.y) = ((x + dx, y + dy), self.path.x + dx, self.path.y + dy);
    }

    /// Takes the ship off the field, or puts it back.
    fn flip(&self, field: &mut ArenaField, slot: usize) {
        for (parity, generation) in [(Parity::Even, 0), (Parity::Odd, -1)] {
            self.ship.words(generation).for_each(|(x, y, bits)| field.flip(slot, parity, x, y, bits));
        }
    }

    /// Whether the ship, which is off the field, is sure to be undisturbed in the coming run.
    fn is_safe(&self, field: &ArenaField, slot: usize, seen: Rect) -> bool {
        let (near, around) = (self.path.grown(REACH), self.path.grown(CLEARANCE));
        if around.x >= seen.right()
            || around.y >= seen.bottom()
            || around.right() <= seen.x
            || around.bottom() <= seen.y
        {
            return true;
        }
        let (mut strips, tiles) = tiles_of(around);
        strips.all(|strip| set_bits(field.due(slot)[strip] & tiles).all(|down| field.stays_empty(slot, strip, down)))
            && field.is_empty(slot, Parity::Even, near)
            && field.is_empty(slot, Parity::Odd, near)
    }

    /// Whether it is further than the clearance from `area`, and will never come nearer.
    fn has_left(&self, area: Rect) -> bool {
        let (around, (dx, dy)) = (self.path.grown(CLEARANCE), self.stride);
        (around.x >= area.right() && dx >= 0)
            || (around.y >= area.bottom() && dy >= 0)
            || (around.right() <= area.x && dx <= 0)
            || (around.bottom() <= area.y && dy <= 0)
    }
}

/// The ships of one soup that are off the field.
#[derive(Default)]
pub(super) struct OffField {
    ships: Vec<Flying>,
    /// Their cells at each generation of a run.
    populations: [u32; RUN],
}

impl OffField {
    pub fn clear(&mut self) {
        self.ships.clear();
        self.populations = [0; RUN];
    }

    pub fn populations(&self) -> &[u32; RUN] {
        &self.populations
    }

    /// Their cells as `(x, y, bits)`.
    pub fn words(&self) -> impl Iterator<Item = (i64, i64, u64)> {
        self.ships.iter().flat_map(|flying| flying.ship.words(0))
    }

    /// Moves the ships on by the run that is over, and puts back those that are not safe in the next.
    /// Says whether all were safe. It stops early if the soup outgrows the field, which must then not be run.
    pub fn fly(&mut self, field: &mut ArenaField, slot: usize, seen: &mut Rect) -> bool {
        self.ships.iter_mut().for_each(Flying::fly);
        let before = self.ships.len();
        while has_room(*seen) && self.put_one_back(0, field, slot, seen) {}
        self.ships.len() == before
    }

    /// Puts back a ship from number `first` on that is not safe, if there is one. It is then a danger to the others.
    fn put_one_back(&mut self, first: usize, field: &mut ArenaField, slot: usize, seen: &mut Rect) -> bool {
        let index = self.ships[first..].iter().position(|ship| !ship.is_safe(field, slot, *seen));
        let Some(ship) = index.map(|index| self.ships.swap_remove(first + index)) else { return false };
        ship.flip(field, slot);
        field.wake(slot, Parity::Even, ship.path);
        *seen = seen.union(&ship.path);
        field.note_due(slot, seen);
        self.populations.iter_mut().zip(ship.ship.populations(1)).for_each(|(all, own)| *all -= own as u32);
        true
    }

    /// Whether every ship is safe for ever, on a field that is asleep.
    pub fn miss_all(&self, field: &ArenaField, slot: usize, seen: Rect) -> bool {
        self.ships.iter().cloned().all(|mut ship| {
            while !ship.has_left(seen) {
                ship.fly();
                if !ship.is_safe(field, slot, seen) {
                    return false;
                }
            }
            true
        })
    }

    /// Takes off the ships that are safe.
    pub fn search(
        &mut self,
        search: Search,
        field: &mut ArenaField,
        slot: usize,
        seen: &mut Rect,
        catalogue: &mut Catalogue,
        budget: &Budget,
    ) -> Result<()> {
        let (known, most_cells) = (self.ships.len(), if search == Search::Quick { 6 } else { 12 });
        for strip in tiles_of(*seen).0 {
            // A small ship wakes at most 2x2 tiles.
            let &[far_left, left, own, right, far_right] = &field.due(slot)[strip - 2..strip + 3] else {
                unreachable!()
            };
            let (far, near) = (far_left | far_right, left | own | right);
            let crowded = far | far << 1 | far >> 1 | (far | near) << 2 | (far | near) >> 2;
            for down in set_bits(if search == Search::Quick { own & !crowded } else { own }) {
                if !(1..=most_cells).contains(&field.population(slot, strip, down)) {
                    continue;
                }
                let Some((x, y)) = first_cell(field.tile(slot, Parity::Even, strip, down)) else { continue };
                let (x, y) = (TILE.0 * strip as i64 + x - 7, TILE.1 * i64::from(down) + y - 6);
                let shape = small_shape(&field.window(slot, Parity::Even, x, y));
                let is_small =
                    |shape: &SmallShape| shape.iter().map(|row| row.count_ones()).sum::<u32>() <= most_cells.into();
                let Some((shape, (left, top))) = shape.filter(|(shape, _)| is_small(shape)) else { continue };
                let Some(flying) = catalogue.ship(&shape, (x + left, y + top), 0, budget)?.and_then(Flying::new) else {
                    continue;
                };
                if !self.ships.iter().any(|other| flying.ship.hull().may_meet(&other.ship.hull(), -1)) {
                    flying.flip(field, slot);
                    self.populations
                        .iter_mut()
                        .zip(flying.ship.populations(1))
                        .for_each(|(all, own)| *all += own as u32);
                    self.ships.push(flying);
                }
            }
        }
        while self.put_one_back(known, field, slot, seen) {}
        Ok(())
    }

    pub fn shapes(&self) -> impl Iterator<Item = &SmallShape> {
        self.ships.iter().map(|flying| &flying.ship.kind.shape)
    }
}

/// A window's live cells from their top left, and where that is, if they fit in 8x8.
fn small_shape(window: &SmallWindow) -> Option<(SmallShape, (i64, i64))> {
    let (rows, columns) = (occupancy(window), window.iter().fold(0, |all, row| all | row));
    let (top, left) = (rows.trailing_zeros() % 16, columns.trailing_zeros() % 16);
    let row = |down: usize| window.get(top as usize + down).map_or(0, |&row| row >> left);
    (rows != 0 && (rows >> top | columns >> left) < 256).then(|| (std::array::from_fn(row), (left.into(), top.into())))
}
