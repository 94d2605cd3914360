//! Small ships that are taken off the field while nothing can reach them.
//!
//! Before each run, such a ship's path in it must be clear of the cells that are there, and further from every tile
//! that can change than light travels in a run. If it is not, the ship is put back. Ships that are off the field
//! together never meet. Their periods divide a run, so between runs each is always in the same phase.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::field::{Field, RUN, TILE, Window, first_cell, tiles_of};
use super::sweep::Parity;
use crate::forward::census::{Classifier, Objects};
use crate::forward::trace::{Alone, Flight, REACH};
use crate::pattern::{Cells, Rect, set_bits};
use crate::{Budget, Result, Rule};

/// Enough for the glider, and for the lightweight spaceship half of the time. Shapes are too many above it.
const MOST_CELLS: u32 = 9;

/// How far from a ship's path a tile must be if it can change. Odd tiles lie a cell off.
const CLEARANCE: i64 = RUN as i64 + REACH + 1;

/// A kind of ship, whose cells count from the top left of its bounds between two runs.
struct Design {
    /// Its cells then, and a generation earlier.
    cells: [Cells; 2],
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
            let mut phases = self.alone.phases(&cells, RUN + 1, budget)?;
            let before = phases[RUN - 1].clone().translated(-stride.0, -stride.1);
            let bounds = phases.iter().chain([&before]).filter_map(Cells::bounds);
            design = Some(Rc::new(Design {
                path: bounds.fold(Rect::default(), |path, bounds| path.union(&bounds)),
                stride,
                populations: std::array::from_fn(|at| phases[at + 1].population() as u32),
                cells: [phases.swap_remove(0), before],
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

    fn fly(&mut self) {
        self.corner = (self.corner.0 + self.design.stride.0, self.corner.1 + self.design.stride.1);
    }

    fn flight(&self) -> Flight {
        Flight { bounds: self.path(), period: RUN as i64, shift: self.design.stride }
    }

    /// Takes the ship off the field, or puts it back.
    fn flip(&self, field: &mut Field, slot: usize) {
        for (parity, cells) in [Parity::Even, Parity::Odd].into_iter().zip(&self.design.cells) {
            for (x, y, bits) in cells.words() {
                let skipped = bits.trailing_zeros();
                field.flip(slot, parity, self.corner.0 + x + i64::from(skipped), self.corner.1 + y, bits >> skipped);
            }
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
            design.cells[0].words().map(|(x, y, bits)| (corner.0 + x, corner.1 + y, bits))
        })
    }

    /// Moves the ships on by the run that is over, and puts back those that are not safe in the next.
    /// Says whether all were safe.
    pub fn fly(&mut self, field: &mut Field, slot: usize, seen: &mut Rect) -> bool {
        self.ships.iter_mut().for_each(Ship::fly);
        let before = self.ships.len();
        // A ship that is put back is a danger to the others.
        while let Some(index) = self.ships.iter().position(|ship| !ship.is_safe(field, slot, *seen)) {
            let ship = self.ships.swap_remove(index);
            ship.flip(field, slot);
            field.wake(slot, Parity::Even, ship.path());
            *seen = seen.union(&ship.path());
            field.note_due(slot, seen);
            self.populations.iter_mut().zip(ship.design.populations).for_each(|(all, own)| *all -= own);
        }
        self.ships.len() == before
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
        field: &mut Field,
        slot: usize,
        seen: Rect,
        designs: &mut Designs,
        budget: &Budget,
    ) -> Result<()> {
        for strip in tiles_of(seen).0 {
            // A small ship wakes at most 2x2 tiles, and is safe only if none is due round those.
            let &[far_left, left, own, right, far_right] = &field.due(slot)[strip - 2..strip + 3] else {
                unreachable!()
            };
            let (far, near) = (far_left | far_right, left | own | right);
            let crowded = far | far << 1 | far >> 1 | (far | near) << 2 | (far | near) >> 2;
            for down in set_bits(own & !crowded) {
                let Some((x, y)) = first_cell(field.tile(slot, Parity::Even, strip, down)) else { continue };
                let (x, y) = (TILE.0 * strip as i64 + x - 7, TILE.1 * i64::from(down) + y - 6);
                let Some((bitmap, (left, top))) = small_shape(&field.window(slot, Parity::Even, x, y)) else {
                    continue;
                };
                let Some(design) = designs.of(bitmap, budget)? else { continue };
                let ship = Ship { design, corner: (x + left, y + top) };
                ship.flip(field, slot);
                if ship.is_safe(field, slot, seen) && !self.ships.iter().any(|b| ship.flight().may_meet(&b.flight(), 0))
                {
                    self.populations.iter_mut().zip(ship.design.populations).for_each(|(all, own)| *all += own);
                    self.ships.push(ship);
                } else {
                    ship.flip(field, slot);
                }
            }
        }
        Ok(())
    }

    pub fn add_objects(&self, objects: &mut Vec<Objects>, classifier: &mut Classifier, budget: &Budget) -> Result<()> {
        for Ship { design, .. } in &self.ships {
            if design.objects.get().is_none() {
                let cells: Vec<_> = design.cells[0].iter().collect();
                let found = classifier.settled_objects(&cells, RUN as u64, budget)?;
                design.objects.get_or_init(|| found);
            }
            objects.extend(design.objects.get().cloned());
        }
        Ok(())
    }
}

/// A window's live cells as a bitmap with a byte a row, and where that starts, if they are few and fit in 8x8.
fn small_shape(window: &Window) -> Option<(u64, (i64, i64))> {
    if window.iter().map(|row| row.count_ones() as u16).sum::<u16>() > MOST_CELLS as u16 {
        return None;
    }
    let (top, bottom) = (window.iter().position(|&row| row != 0)?, window.iter().rposition(|&row| row != 0)?);
    let columns = window.iter().fold(0, |all, row| all | row);
    let left = columns.trailing_zeros();
    let bitmap = || window[top..=bottom].iter().rev().fold(0, |all, &row| all << 8 | u64::from(row >> left));
    (bottom - top < 8 && columns >> left < 256).then(|| (bitmap(), (left.into(), top as i64)))
}
