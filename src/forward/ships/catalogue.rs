//! Recognising small spaceships under any rule, by running each new shape alone.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::hull::{Hull, Octagon, Velocity};
use super::orbit::Alone;
use crate::pattern::{Rect, SmallShape, set_bits};
use crate::{Budget, Result, Rule};

/// The shapes that are remembered, in about 2 MB. Most of them are no ships.
const MOST_KNOWN: usize = 28_000;

/// A kind of ship in one orientation. Places count from the top left of its first phase.
pub(crate) struct ShipType {
    /// The first phase.
    pub shape: SmallShape,
    /// The cells of each phase, as `(x, y, bits)` with bit 0 set.
    phases: Vec<Vec<(i64, i64, u64)>>,
    pub populations: Vec<u64>,
    /// How far it moves in a period.
    pub shift: (i64, i64),
    pub velocity: Velocity,
    /// Holds every phase of the first period.
    pub bounds: Rect,
    hull: Hull,
}

/// One ship, which was in its first phase at `corner` in generation `launch`.
#[derive(Clone)]
pub(crate) struct Ship {
    pub kind: Rc<ShipType>,
    pub corner: (i64, i64),
    pub launch: i64,
}

impl Ship {
    pub fn hull(&self) -> Hull {
        self.kind.hull.moved(self.corner, self.launch)
    }

    /// Its cells at `generation`, as `(x, y, bits)`.
    pub fn words(&self, generation: i64) -> impl Iterator<Item = (i64, i64, u64)> {
        let (ShipType { phases, shift, .. }, age) = (&*self.kind, generation - self.launch);
        let (laps, phase) = (age.div_euclid(phases.len() as i64), age.rem_euclid(phases.len() as i64));
        let (left, top) = (self.corner.0 + laps * shift.0, self.corner.1 + laps * shift.1);
        phases[phase as usize].iter().map(move |&(x, y, bits)| (left + x, top + y, bits))
    }

    /// Its population in each generation from `first` on.
    pub fn populations(&self, first: i64) -> impl Iterator<Item = u64> {
        let lap = &self.kind.populations;
        lap.iter().copied().cycle().skip((first - self.launch).rem_euclid(lap.len() as i64) as usize)
    }
}

pub(crate) struct Catalogue {
    known: FxHashMap<SmallShape, Option<Rc<ShipType>>>,
    alone: Alone,
    longest_period: u64,
}

impl Catalogue {
    /// Each shape that is no ship costs `longest_period` generations.
    pub fn new(rule: &Rule, longest_period: u64) -> Catalogue {
        Catalogue { known: FxHashMap::default(), alone: Alone::new(rule), longest_period }
    }

    /// The ship that `shape` is, if it is one. It has live cells in its first row and column, and lies at `corner` in
    /// generation `now`.
    pub fn ship(&mut self, shape: &SmallShape, corner: (i64, i64), now: i64, budget: &Budget) -> Result<Option<Ship>> {
        let kind = match self.known.get(shape) {
            Some(known) => known.clone(),
            None => {
                if self.known.len() >= MOST_KNOWN {
                    self.known.clear();
                }
                let kind = self.examine(shape, budget)?.map(Rc::new);
                self.known.entry(*shape).or_insert(kind).clone()
            }
        };
        Ok(kind.map(|kind| Ship { kind, corner, launch: now }))
    }

    fn examine(&mut self, shape: &SmallShape, budget: &Budget) -> Result<Option<ShipType>> {
        let row = |(y, &bits): (i64, &u16)| set_bits(bits.into()).map(move |x| (i64::from(x), y));
        let cells: Vec<_> = (0..).zip(shape).flat_map(row).collect();
        let orbit = self.alone.orbit(&cells, self.longest_period, budget)?;
        let Some(orbit) = orbit.filter(|orbit| orbit.shift != (0, 0)) else { return Ok(None) };
        let velocity = Velocity::new(orbit.shift, orbit.period() as u64);
        let mut phase = self.alone.run(&cells, 0, budget)?;
        let (mut phases, mut bounds) = (Vec::new(), Rect::default());
        let mut hull = Hull::gliding(Octagon::of_cells(&phase), velocity, 0);
        for age in 0..orbit.period() {
            let trimmed = |(x, y, bits): (i64, i64, u64)| {
                (x + i64::from(bits.trailing_zeros()), y, bits >> bits.trailing_zeros())
            };
            phases.push(phase.words().map(trimmed).collect());
            bounds = bounds.union(&phase.bounds().unwrap_or_default());
            hull = hull.union(&Hull::gliding(Octagon::of_cells(&phase), velocity, age));
            phase = self.alone.next(budget)?;
        }
        Ok(Some(ShipType {
            shape: *shape,
            phases,
            populations: orbit.populations,
            shift: orbit.shift,
            velocity,
            bounds,
            hull,
        }))
    }
}
