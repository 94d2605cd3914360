//! Small ships that are taken off the field while nothing can reach them.
//!
//! Before each run, such a ship's path in it must be clear of the cells that are there, and further from every tile
//! that can change than light travels in a run. If it is not, the ship is put back. Ships that are off the field
//! together never meet. Their periods divide a run, so between runs each is always in the same phase.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::field::{Field, RUN, TILE, Window, first_cell, has_room, occupancy, tiles_of};
use super::sweep::Parity;
use crate::forward::census::{Classifier, Objects};
use crate::forward::trace::{Alone, Flight, REACH};
use crate::pattern::{Cells, Rect, set_bits};
use crate::{Budget, Result, Rule};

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

/// A kind of ship, whose cells count from the top left of its bounds between two runs.
struct Design {
    /// Its cells then, and a generation earlier, as `(x, y, bits)`.
    words: [Vec<(i64, i64, u64)>; 2],
    bounds: Rect,
    /// Holds it from then to the end of the run.
    path: Rect,
    /// How far it moves in a run.
    stride: (i64, i64),
    populations: [u32; RUN],
    objects: OnceCell<Objects>,
}

/// What each 8x8 bitmap seen so far turned out to be.
pub(super) struct Designs {
    known: FxHashMap<u64, Option<Rc<Design>>>,
    alone: Alone,
}

impl Designs {
    pub fn new(rule: &Rule) -> Designs {
        Designs { known: FxHashMap::default(), alone: Alone::new(rule) }
    }

    fn of(&mut self, bitmap: u64, budget: &Budget) -> Result<Option<Rc<Design>>> {
        const MOST_KNOWN: usize = 50_000;
        if let Some(known) = self.known.get(&bitmap) {
            return Ok(known.clone());
        }
        if self.known.len() >= MOST_KNOWN {
            self.known.clear();
        }
        let cells: Vec<_> = set_bits(bitmap).map(|bit| (i64::from(bit % 8), i64::from(bit / 8))).collect();
        let orbit = self.alone.orbit(&cells, RUN as u64 / 2, budget)?;
        let mut design = None;
        if let Some(orbit) = orbit.filter(|orbit| orbit.shift != (0, 0) && RUN as i64 % orbit.period() == 0) {
            let laps = RUN as i64 / orbit.period();
            let stride = (laps * orbit.shift.0, laps * orbit.shift.1);
            let phases = self.alone.phases(&cells, RUN + 1, budget)?;
            let before = phases[RUN - 1].clone().translated(-stride.0, -stride.1);
            let bounds = phases.iter().chain([&before]).filter_map(Cells::bounds);
            let trimmed = |(x, y, bits): (i64, i64, u64)| {
                (x + i64::from(bits.trailing_zeros()), y, bits >> bits.trailing_zeros())
            };
            design = Some(Rc::new(Design {
                path: bounds.fold(Rect::default(), |path, bounds| path.union(&bounds)),
                stride,
                populations: std::array::from_fn(|at| phases[at + 1].population() as u32),
                bounds: phases[0].union(&before).bounds().unwrap_or_default(),
                words: [&phases[0], &before].map(|cells| cells.words().map(trimmed).collect()),
                objects: OnceCell::new(),
            }));
        }
        self.known.insert(bitmap, design.clone());
        Ok(design)
    }
}

#[derive(Clone)]
struct Ship {
    design: Rc<Design>,
    corner: (i64, i64),
}

impl Ship {
    fn path(&self) -> Rect {
        let path = self.design.path;
        Rect { x: path.x + self.corner.0, y: path.y + self.corner.1, ..path }
    }

    /// Holds it now, and a generation earlier.
    fn bounds(&self) -> Rect {
        let bounds = self.design.bounds;
        Rect { x: bounds.x + self.corner.0, y: bounds.y + self.corner.1, ..bounds }
    }

    fn fly(&mut self) {
        self.corner = (self.corner.0 + self.design.stride.0, self.corner.1 + self.design.stride.1);
    }

    fn may_meet(&self, other: &Ship) -> bool {
        let flight = |ship: &Ship| Flight { bounds: ship.path(), period: RUN as i64, shift: ship.design.stride };
        // Most are apart along some axis and drawing no nearer, which is quicker to see.
        let leads = |a: &Ship, b: &Ship| {
            let (ours, theirs) = (a.path(), b.path().grown(REACH));
            (ours.x >= theirs.right() && a.design.stride.0 >= b.design.stride.0)
                || (ours.y >= theirs.bottom() && a.design.stride.1 >= b.design.stride.1)
        };
        !leads(self, other) && !leads(other, self) && flight(self).may_meet(&flight(other), 0)
    }

    /// Takes the ship off the field, or puts it back.
    fn flip(&self, field: &mut Field, slot: usize) {
        for (parity, words) in [Parity::Even, Parity::Odd].into_iter().zip(&self.design.words) {
            words.iter().for_each(|&(x, y, bits)| field.flip(slot, parity, self.corner.0 + x, self.corner.1 + y, bits));
        }
    }

    /// Whether the ship, which is off the field, is sure to be undisturbed in the coming run.
    fn is_safe(&self, field: &Field, slot: usize, seen: Rect) -> bool {
        let (near, around) = (self.path().grown(REACH), self.path().grown(CLEARANCE));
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
        let (around, (dx, dy)) = (self.path().grown(CLEARANCE), self.design.stride);
        (around.x >= area.right() && dx >= 0)
            || (around.y >= area.bottom() && dy >= 0)
            || (around.right() <= area.x && dx <= 0)
            || (around.bottom() <= area.y && dy <= 0)
    }
}

/// The ships of one soup that are off the field.
#[derive(Default)]
pub(super) struct Escaped {
    ships: Vec<Ship>,
    /// Their cells at each generation of a run.
    populations: [u32; RUN],
}

impl Escaped {
    pub fn clear(&mut self) {
        self.ships.clear();
        self.populations = [0; RUN];
    }

    pub fn is_empty(&self) -> bool {
        self.ships.is_empty()
    }

    pub fn populations(&self) -> &[u32; RUN] {
        &self.populations
    }

    /// Their cells as `(x, y, bits)`.
    pub fn words(&self) -> impl Iterator<Item = (i64, i64, u64)> {
        self.ships.iter().flat_map(|Ship { design, corner }| {
            design.words[0].iter().map(|&(x, y, bits)| (corner.0 + x, corner.1 + y, bits))
        })
    }

    /// Moves the ships on by the run that is over, and puts back those that are not safe in the next.
    /// Says whether all were safe. It stops early if the soup outgrows the field, which must then not be run.
    pub fn fly(&mut self, field: &mut Field, slot: usize, seen: &mut Rect) -> bool {
        self.ships.iter_mut().for_each(Ship::fly);
        let before = self.ships.len();
        while has_room(*seen) && self.put_one_back(0, field, slot, seen) {}
        self.ships.len() == before
    }

    /// Puts back a ship from number `first` on that is not safe, if there is one. It is then a danger to the others.
    fn put_one_back(&mut self, first: usize, field: &mut Field, slot: usize, seen: &mut Rect) -> bool {
        let index = self.ships[first..].iter().position(|ship| !ship.is_safe(field, slot, *seen));
        let Some(ship) = index.map(|index| self.ships.swap_remove(first + index)) else { return false };
        ship.flip(field, slot);
        field.wake(slot, Parity::Even, ship.bounds());
        *seen = seen.union(&ship.bounds());
        field.note_due(slot, seen);
        self.populations.iter_mut().zip(ship.design.populations).for_each(|(all, own)| *all -= own);
        true
    }

    /// Whether every ship is safe for ever, on a field that is asleep.
    pub fn miss_all(&self, field: &Field, slot: usize, seen: Rect) -> bool {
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
        field: &mut Field,
        slot: usize,
        seen: &mut Rect,
        designs: &mut Designs,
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
                let Some((bitmap, (left, top))) = shape.filter(|shape| shape.0.count_ones() <= most_cells.into())
                else {
                    continue;
                };
                let Some(design) = designs.of(bitmap, budget)? else { continue };
                let ship = Ship { design, corner: (x + left, y + top) };
                if !self.ships.iter().any(|other| ship.may_meet(other)) {
                    ship.flip(field, slot);
                    self.populations.iter_mut().zip(ship.design.populations).for_each(|(all, own)| *all += own);
                    self.ships.push(ship);
                }
            }
        }
        while self.put_one_back(known, field, slot, seen) {}
        Ok(())
    }

    pub fn add_objects(&self, objects: &mut Vec<Objects>, classifier: &mut Classifier, budget: &Budget) -> Result<()> {
        for Ship { design, .. } in &self.ships {
            if design.objects.get().is_none() {
                let row = |&(x, y, bits): &(i64, i64, u64)| set_bits(bits).map(move |bit| (x + i64::from(bit), y));
                let cells: Vec<_> = design.words[0].iter().flat_map(row).collect();
                let found = classifier.settled_objects(&cells, RUN as u64, budget)?;
                design.objects.get_or_init(|| found);
            }
            objects.extend(design.objects.get().cloned());
        }
        Ok(())
    }
}

/// A window's live cells as a bitmap with a byte a row, and where that starts, if they fit in 8x8.
fn small_shape(window: &Window) -> Option<(u64, (i64, i64))> {
    let (rows, columns) = (occupancy(window), window.iter().fold(0, |all, row| all | row));
    let (top, left) = (rows.trailing_zeros() % 16, columns.trailing_zeros() % 16);
    let row = |down: u32| window.get((top + down) as usize).map_or(0, |&row| u64::from(row >> left) << (8 * down));
    (rows != 0 && (rows >> top | columns >> left) < 256).then(|| ((0..8).map(row).sum(), (left.into(), top.into())))
}
