//! Small ships that are taken off the plane while nothing can reach them.
//!
//! Escaping gliders would keep many of a soup's tiles awake. No influence travels faster than a cell a generation, so a
//! ship that is far from all else is sure to fly undisturbed for a while, and only its population need be added.
//! When that while is over its distance is measured again, and if it is too near anything it is put back.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::flight::REACH;
use super::orbit::{Alone, Orbit};
use crate::forward::tiles::{Rows, SIDE, Tiles};
use crate::pattern::{Rect, set_bits};
use crate::{Budget, Result, Rule};

/// The generations between two searches for ships.
const SEARCH_INTERVAL: u64 = 64;

/// A ship is taken off if it is safe for the first number of generations, and put back if not for the second.
const SAFETY: (i64, i64) = (10, 4);

/// A search compares pairs of tiles, which stops paying on larger planes, and so does a larger fleet.
const MOST_TILES: usize = 512;

/// Enough for the glider and the lightweight spaceship.
const MOST_CELLS: u16 = 12;
const LONGEST_PERIOD: u64 = 8;

/// A ship's cells from the top left of its bounds, and how it moves.
struct Design {
    cells: Vec<(i64, i64)>,
    size: (i64, i64),
    orbit: Orbit,
    /// Whether its population never changes, as a glider's does not.
    is_constant: bool,
}

struct Ship {
    design: Rc<Design>,
    /// Where the design's top left was, and at which generation.
    corner: (i64, i64),
    launch: u64,
    /// The last generation up to which nothing can disturb it.
    safe_until: u64,
}

impl Ship {
    /// The design's top left at the start of the current period, and the generations since then.
    fn place(&self, now: u64) -> ((i64, i64), u64) {
        let (Orbit { shift, .. }, period) = (&self.design.orbit, self.design.orbit.period() as u64);
        let (laps, phase) = (((now - self.launch) / period) as i64, (now - self.launch) % period);
        ((self.corner.0 + laps * shift.0, self.corner.1 + laps * shift.1), phase)
    }

    /// Holds the ship throughout the current period.
    fn bounds(&self, now: u64) -> Rect {
        let (((x, y), _), (width, height)) = (self.place(now), self.design.size);
        Rect { x, y, width, height }.grown(self.design.orbit.period())
    }

    /// For how many generations the ship is safe from what is now `distance` from its bounds.
    fn safety(&self, distance: i64) -> i64 {
        let (Orbit { shift, .. }, period) = (&self.design.orbit, self.design.orbit.period());
        let stride = shift.0.abs().max(shift.1.abs());
        (distance - REACH - 1 - stride) * period / (period + stride)
    }
}

pub(super) struct Fleet {
    ships: Vec<Ship>,
    /// What each 8x8 bitmap seen so far turned out to be.
    designs: FxHashMap<u64, Option<Rc<Design>>>,
    alone: Alone,
    search_at: u64,
    /// The least `safe_until`.
    safe_until: u64,
    /// The tiles with live cells, and then the ships.
    obstacles: Vec<Rect>,
}

impl Fleet {
    pub fn new(rule: &Rule) -> Fleet {
        let (ships, designs, obstacles) = Default::default();
        Fleet { ships, designs, alone: Alone::new(rule), search_at: SEARCH_INTERVAL, safe_until: u64::MAX, obstacles }
    }

    pub fn clear(&mut self) {
        self.ships.clear();
        (self.search_at, self.safe_until) = (SEARCH_INTERVAL, u64::MAX);
    }

    pub fn len(&self) -> usize {
        self.ships.len()
    }

    /// Takes ships off the plane and puts them back as is due, and returns for how long it need not be called again.
    pub fn review(&mut self, tiles: &mut Tiles, now: u64, budget: &Budget) -> Result<u64> {
        if now >= self.safe_until {
            self.list_obstacles(tiles, now);
            let first_ship = self.obstacles.len() - self.ships.len();
            for index in (0..self.ships.len()).rev() {
                let ship = &mut self.ships[index];
                if ship.safe_until <= now {
                    match ship.safety(distance(&ship.bounds(now), &self.obstacles, first_ship + index)) {
                        safety if safety >= SAFETY.1 => ship.safe_until = now.saturating_add(safety as u64),
                        _ => self.put_back(index, tiles, now, budget)?,
                    }
                }
            }
            self.safe_until = self.ships.iter().map(|ship| ship.safe_until).min().unwrap_or(u64::MAX);
        }
        if now >= self.search_at {
            self.search_at = now.saturating_add(SEARCH_INTERVAL.max(now / 32));
            self.search(tiles, now, budget)?;
        }
        Ok(self.safe_until - now)
    }

    /// Puts every ship back on the plane.
    pub fn recall(&mut self, tiles: &mut Tiles, now: u64, budget: &Budget) -> Result<()> {
        (0..self.ships.len()).rev().try_for_each(|index| self.put_back(index, tiles, now, budget))?;
        self.safe_until = u64::MAX;
        Ok(())
    }

    /// Adds the ships to the populations of the generations after `now`.
    pub fn add_to(&self, populations: &mut [u64], now: u64) {
        let mut constant = 0;
        for ship in &self.ships {
            let lap = &ship.design.orbit.populations;
            if ship.design.is_constant {
                constant += lap[0];
                continue;
            }
            let own = lap.iter().cycle().skip(((now + 1 - ship.launch) % lap.len() as u64) as usize);
            populations.iter_mut().zip(own).for_each(|(all, own)| *all += own);
        }
        populations.iter_mut().for_each(|all| *all += constant);
    }

    fn put_back(&mut self, index: usize, tiles: &mut Tiles, now: u64, budget: &Budget) -> Result<()> {
        let ((left, top), phase) = self.ships[index].place(now);
        let cells = self.alone.run(&self.ships[index].design.cells, phase, budget)?;
        cells.words().for_each(|(x, y, bits)| tiles.flip(left + x, top + y, bits));
        self.ships.swap_remove(index);
        Ok(())
    }

    fn list_obstacles(&mut self, tiles: &Tiles, now: u64) {
        self.obstacles.clear();
        self.obstacles.extend(tiles.census().map(|tile| tile.area));
        self.obstacles.extend(self.ships.iter().map(|ship| ship.bounds(now)));
    }

    /// Takes off each ship that has a tile to itself, and is far from all else.
    fn search(&mut self, tiles: &mut Tiles, now: u64, budget: &Budget) -> Result<()> {
        self.list_obstacles(tiles, now);
        if self.obstacles.len() > MOST_TILES {
            return Ok(());
        }
        let known = self.ships.len();
        for (index, tile) in tiles.census().enumerate() {
            if !tile.is_awake || tile.population > MOST_CELLS {
                continue;
            }
            let Some((bounds, bitmap)) = small_shape(tile.area, tile.rows) else { continue };
            let distance = distance(&bounds, &self.obstacles, index);
            if distance <= SAFETY.0 {
                continue;
            }
            let Some(design) = self.design(bitmap, bounds, budget)? else { continue };
            let ship = Ship { design, corner: (bounds.x, bounds.y), launch: now, safe_until: now };
            let safety = ship.safety(distance - ship.design.orbit.period());
            if safety >= SAFETY.0 {
                self.ships.push(Ship { safe_until: now.saturating_add(safety as u64), ..ship });
            }
        }
        for ship in &self.ships[known..] {
            ship.design.cells.iter().for_each(|(x, y)| tiles.flip(ship.corner.0 + x, ship.corner.1 + y, 1));
            self.safe_until = self.safe_until.min(ship.safe_until);
        }
        Ok(())
    }

    fn design(&mut self, bitmap: u64, bounds: Rect, budget: &Budget) -> Result<Option<Rc<Design>>> {
        if let Some(known) = self.designs.get(&bitmap) {
            return Ok(known.clone());
        }
        let cells: Vec<_> = set_bits(bitmap).map(|bit| (i64::from(bit % 8), i64::from(bit / 8))).collect();
        let orbit = self.alone.orbit(&cells, LONGEST_PERIOD, budget)?.filter(|orbit| orbit.shift != (0, 0));
        let design = orbit.map(|orbit| {
            let is_constant = orbit.populations.iter().all(|&population| population == cells.len() as u64);
            Rc::new(Design { cells, size: (bounds.width, bounds.height), orbit, is_constant })
        });
        if self.designs.len() >= 1024 {
            self.designs.clear();
        }
        self.designs.insert(bitmap, design.clone());
        Ok(design)
    }
}

/// The bounds of a tile's live cells and their bitmap, a byte a row, if they fit in 8x8.
fn small_shape(area: Rect, rows: &Rows) -> Option<(Rect, u64)> {
    let (down, across) = (rows.occupancy(), (0..SIDE as usize).fold(0, |all, y| all | rows.get(y)));
    let (left, top) = (across.trailing_zeros(), down.trailing_zeros());
    let (width, height) = (across.ilog2() + 1 - left, down.ilog2() + 1 - top);
    let bounds =
        Rect { x: area.x + i64::from(left), y: area.y + i64::from(top), width: width.into(), height: height.into() };
    let bitmap = || (0..height).map(|y| u64::from(rows.get((top + y) as usize) >> left) << (8 * y)).sum();
    (width <= 8 && height <= 8).then(|| (bounds, bitmap()))
}

/// The least distance, along the axis on which it is greater, from `bounds` to any obstacle but number `own`.
fn distance(bounds: &Rect, obstacles: &[Rect], own: usize) -> i64 {
    /// Stands for any greater distance, so that sums and products stay in range.
    const FAR: i64 = 1 << 40;
    let gap = |a: &Rect, b: &Rect| (a.x - b.right()).max(a.y - b.bottom()) + 1;
    let others = obstacles[..own].iter().chain(&obstacles[own + 1..]);
    others.map(|other| gap(bounds, other).max(gap(other, bounds))).fold(FAR, i64::min)
}
