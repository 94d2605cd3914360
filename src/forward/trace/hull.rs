//! Small ships, and octagons that hold them as they fly.
//!
//! Boxes would not do for streams: one round a diagonal stream covers a quarter of the plane.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::flight::REACH;
use super::orbit::Alone;
use crate::forward::tiles::Tiles;
use crate::pattern::Cells;
use crate::{Budget, Result, Rule};

/// The largest ships that are recognised, which covers all that soups leave.
const MOST_CELLS: u64 = 40;
pub(super) const LONGEST_PERIOD: usize = 16;

/// Distances count in this many parts of a cell. Every period divides it, so every speed is whole.
pub(super) const UNIT: i128 = 720_720;

/// Each is opposite to the one four further on.
pub(super) const DIRECTIONS: [(i64, i64); 8] = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

/// In units a generation.
pub(super) type Velocity = (i64, i64);

pub(super) fn dot(direction: usize, (x, y): (i64, i64)) -> i128 {
    (DIRECTIONS[direction].0 * x + DIRECTIONS[direction].1 * y).into()
}

/// An octagon that glides at a constant velocity.
#[derive(Clone, Copy)]
pub(super) struct Hull {
    /// For each direction, the least product of it with any point inside, at generation 0.
    lows: [i128; 8],
    pub velocity: Velocity,
}

impl Hull {
    /// Its sides are beyond any real ones, and still small enough to add.
    pub const EMPTY: Hull = Hull { lows: [1 << 120; 8], velocity: (0, 0) };

    /// At rest round `cells`.
    pub fn of(cells: &Cells) -> Hull {
        let ends = cells
            .words()
            .flat_map(|(x, y, bits)| [bits.trailing_zeros(), bits.ilog2()].map(|bit| (x + i64::from(bit), y)));
        ends.fold(Hull::EMPTY, |all, cell| {
            all.union(&Hull { lows: std::array::from_fn(|direction| UNIT * dot(direction, cell)), velocity: (0, 0) })
        })
    }

    /// Holds both, which have the same velocity.
    pub fn union(&self, other: &Hull) -> Hull {
        Hull { lows: std::array::from_fn(|direction| self.lows[direction].min(other.lows[direction])), ..*self }
    }

    /// At rest where this one is at `generation`.
    pub fn at(&self, generation: u64) -> Hull {
        Hull { velocity: (0, 0), ..self.flown(generation.into()) }
    }

    fn flown(&self, generations: i128) -> Hull {
        Hull { lows: std::array::from_fn(|way| self.lows[way] + generations * dot(way, self.velocity)), ..*self }
    }

    pub fn low(&self, direction: usize) -> i128 {
        self.lows[direction]
    }

    /// How far this lies beyond `other` in a direction at generation 0, as a distance along the greater axis.
    pub fn lead(&self, other: &Hull, direction: usize) -> i128 {
        // A step along both axes adds 2 to the product with a diagonal.
        (self.lows[direction] + other.lows[(direction + 4) % 8]) >> (direction % 2)
    }

    /// Whether it lies out of reach beyond `other` in a direction, at generation 0.
    pub fn leads(&self, other: &Hull, direction: usize) -> bool {
        self.lead(other, direction) > i128::from(REACH) * UNIT
    }

    /// Whether the two are out of each other's reach from generation `now` on, as one straight gap shows.
    pub fn stays_clear_of(&self, other: &Hull, now: u64) -> bool {
        let (ours, theirs) = (self.at(now), other.at(now));
        (0..8).any(|way| dot(way, self.velocity) >= dot(way, other.velocity) && ours.leads(&theirs, way))
    }
}

struct Design {
    /// One period, from a phase whose bounds start at (0, 0).
    phases: Vec<Cells>,
    shift: (i64, i64),
    hull: Hull,
}

pub(super) struct Ship {
    design: Rc<Design>,
    /// Where the design's (0, 0) was in its first phase, and at which generation.
    corner: (i64, i64),
    launch: u64,
}

impl Ship {
    pub fn hull(&self) -> Hull {
        let hull = self.design.hull.flown(-i128::from(self.launch));
        Hull { lows: std::array::from_fn(|way| hull.lows[way] + UNIT * dot(way, self.corner)), ..hull }
    }

    /// Takes the ship off the plane, or puts it back.
    pub fn flip(&self, tiles: &mut Tiles, now: u64) {
        let (Design { phases, shift, .. }, age) = (&*self.design, now - self.launch);
        let (laps, phase) = ((age / phases.len() as u64) as i64, (age % phases.len() as u64) as usize);
        let (left, top) = (self.corner.0 + laps * shift.0, self.corner.1 + laps * shift.1);
        phases[phase].words().for_each(|(x, y, bits)| tiles.flip(left + x, top + y, bits));
    }

    /// Adds it to, or takes it from, the populations for each period by the generation modulo that.
    pub fn count(&self, populations: &mut [Vec<u64>], change: fn(u64, u64) -> u64) {
        let period = self.design.phases.len();
        populations[period].resize(period, 0);
        for (phase, generation) in self.design.phases.iter().zip(self.launch..) {
            let total = &mut populations[period][(generation % period as u64) as usize];
            *total = change(*total, phase.population());
        }
    }
}

/// Remembers which shapes are ships.
pub(super) struct Shipyard {
    known: FxHashMap<Cells, Option<Rc<Design>>>,
    alone: Alone,
}

impl Shipyard {
    pub fn new(rule: &Rule) -> Shipyard {
        Shipyard { known: FxHashMap::default(), alone: Alone::new(rule) }
    }

    /// The ship that `island` is at generation `now`, if it is one.
    pub fn recognise(&mut self, island: &Cells, now: u64, budget: &Budget) -> Result<Option<Ship>> {
        const MOST_KNOWN: usize = 4096;
        let Some(bounds) = island.bounds().filter(|_| island.population() <= MOST_CELLS) else { return Ok(None) };
        let shape = island.clone().translated(-bounds.x, -bounds.y);
        if !self.known.contains_key(&shape) {
            if self.known.len() >= MOST_KNOWN {
                self.known.clear();
            }
            let design = self.design(&shape, budget)?;
            self.known.insert(shape.clone(), design.map(Rc::new));
        }
        Ok(self.known[&shape].clone().map(|design| Ship { design, corner: (bounds.x, bounds.y), launch: now }))
    }

    fn design(&mut self, shape: &Cells, budget: &Budget) -> Result<Option<Design>> {
        let cells: Vec<_> = shape.iter().collect();
        let orbit = self.alone.orbit(&cells, LONGEST_PERIOD as u64, budget)?;
        let Some(orbit) = orbit.filter(|orbit| orbit.shift != (0, 0)) else { return Ok(None) };
        let phases = self.alone.phases(&cells, orbit.populations.len(), budget)?;
        let speed = |shift: i64| shift * UNIT as i64 / orbit.period();
        let velocity = (speed(orbit.shift.0), speed(orbit.shift.1));
        let hulls = (0..).zip(&phases).map(|(age, phase)| Hull { velocity, ..Hull::of(phase) }.flown(-age));
        let hull = hulls.reduce(|all, hull| all.union(&hull)).expect("a ship has a phase");
        Ok(Some(Design { phases, shift: orbit.shift, hull }))
    }
}
