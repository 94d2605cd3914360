//! Streams of ships that are taken off the plane in bulk, so that a gun costs the same at every generation.
//!
//! Ships of one velocity make a convoy, in order along an outward direction. Only its last ship is measured against
//! the plane: if light cannot reach that one before the next review, it reaches none. Ships on the plane that follow
//! at the same velocity are no danger until light has reached them. Whenever something else comes too near, ships are
//! put back from the rear, so a stream can still be caught up with or run into. Ships that are off the plane together
//! are known never to meet.

use std::collections::BTreeMap;

use super::flight::REACH;
use super::hull::{DIRECTIONS, Hull, LONGEST_PERIOD, Ship, Shipyard, UNIT, Velocity, dot};
use crate::forward::tiles::Tiles;
use crate::{Budget, Result, Rule};

/// The first try at taking streams off. Each one that fails doubles the wait.
const FIRST_TRY: u64 = 1024;

/// With fewer ships than this, the fleet does better.
const LEAST_SHIPS: usize = 32;

/// A review costs about as much for each cell as this many steps of a tile.
const REVIEW_COST: u64 = 6;

/// The fewest generations for which a ship must be safe to be taken off.
const LEAST_INTERVAL: u64 = 128;

/// A ship that lies abreast of more than this many others counts as a danger, which keeps a review linear.
const MOST_ABREAST: usize = 256;

struct Convoy {
    /// An index into [`DIRECTIONS`].
    outward: usize,
    /// The outermost first.
    ships: Vec<Ship>,
    /// Holds every ship that has been in it.
    hull: Hull,
}

pub(super) struct Streams {
    /// None is empty.
    convoys: BTreeMap<Velocity, Convoy>,
    /// For each period, the cells of the ships that have it, by the generation modulo that.
    populations: [Vec<u64>; LONGEST_PERIOD + 1],
    shipyard: Shipyard,
    review_at: u64,
    /// When a ship was last taken off.
    pub grown_at: u64,
}

/// What is on the plane at a review.
struct Sighting {
    ships: BTreeMap<Velocity, Vec<Ship>>,
    /// Holds all else, as it is now.
    rest: Hull,
}

impl Streams {
    pub fn new(rule: &Rule) -> Streams {
        let (convoys, populations) = Default::default();
        Streams { convoys, populations, shipyard: Shipyard::new(rule), review_at: FIRST_TRY, grown_at: 0 }
    }

    pub fn clear(&mut self) {
        self.convoys.clear();
        self.populations.iter_mut().for_each(Vec::clear);
        self.review_at = FIRST_TRY;
    }

    pub fn is_empty(&self) -> bool {
        self.convoys.is_empty()
    }

    /// Whether to try for streams now, on a plane that has none off it and steps `awake` tiles a generation.
    pub fn is_worth_a_try(&mut self, now: u64, population: u64, awake: u64) -> bool {
        if now < self.review_at {
            return false;
        }
        // A try may cost about a tenth of the time since the last.
        let pays = awake >= LEAST_SHIPS as u64 / 2 && 20 * REVIEW_COST * population <= now.saturating_mul(awake);
        self.review_at = if pays { now } else { now.saturating_mul(2) };
        pays
    }

    /// Takes ships off the plane and puts them back as is due, and returns for how long it need not be called again.
    pub fn review(&mut self, tiles: &mut Tiles, now: u64, budget: &Budget) -> Result<u64> {
        if now >= self.review_at {
            let was_empty = self.is_empty();
            budget.afford(tiles.bytes() + 128 * tiles.population() + self.bytes(), "the ships of a stream")?;
            let wanted = LEAST_INTERVAL.max(2 * REVIEW_COST * tiles.population() / tiles.awake().max(1));
            let safe = loop {
                if let Some(safe) = self.rearrange(tiles, now, wanted, budget)? {
                    break safe;
                }
            };
            self.review_at = now.saturating_add(safe);
            if was_empty && self.len() < LEAST_SHIPS {
                self.recall(tiles, now, now.saturating_mul(2));
            }
        }
        Ok(self.review_at.saturating_sub(now).max(1))
    }

    /// Puts every ship back on the plane, where they stay until `retry_at` at least.
    pub fn recall(&mut self, tiles: &mut Tiles, now: u64, retry_at: u64) {
        self.convoys.values().flat_map(|convoy| &convoy.ships).for_each(|ship| ship.flip(tiles, now));
        self.clear();
        self.review_at = retry_at;
    }

    /// Adds the ships to the populations of the generations after `now`.
    pub fn add_to(&self, populations: &mut [u64], now: u64) {
        for lap in self.populations.iter().filter(|lap| !lap.is_empty()) {
            let ships = lap.iter().cycle().skip(((now + 1) % lap.len() as u64) as usize);
            populations.iter_mut().zip(ships).for_each(|(all, ships)| *all += ships);
        }
    }

    fn len(&self) -> usize {
        self.convoys.values().map(|convoy| convoy.ships.len()).sum()
    }

    fn bytes(&self) -> u64 {
        (3 * self.len() * size_of::<Ship>()) as u64
    }

    /// Puts back the ships that are not safe for half of the `wanted` generations, if there are any. Otherwise takes
    /// off those that are safe for all of them, and says for how long every convoy is.
    fn rearrange(&mut self, tiles: &mut Tiles, now: u64, wanted: u64, budget: &Budget) -> Result<Option<u64>> {
        let Sighting { mut ships, rest } = self.sight(tiles, now, budget)?;
        self.convoys.keys().for_each(|&velocity| _ = ships.entry(velocity).or_default());
        let present = |ships: &[Ship]| ships.iter().fold(Hull::EMPTY, |all, ship| all.union(&ship.hull().at(now)));
        let groups: Vec<(Velocity, Hull)> = ships.iter().map(|(&velocity, ships)| (velocity, present(ships))).collect();
        let mut plans = Vec::new();
        for (velocity, mut ships) in ships {
            let others = groups.iter().filter(|group| group.0 != velocity);
            let mut danger = others.fold(rest, |all, (_, hull)| all.union(hull));
            let convoy = self.convoys.get(&velocity);
            let outward =
                convoy.map_or_else(|| best_direction(velocity, &ships, &danger, now), |convoy| convoy.outward);
            ships.sort_by_cached_key(|ship| ship.hull().low(outward));
            let crowded = crowded(&ships, convoy.map_or(&[], |convoy| &convoy.ships), outward);
            danger = crowded.into_iter().fold(danger, |all, ship| all.union(&ship.hull().at(now)));
            plans.push((velocity, outward, ships, danger));
        }

        let before = self.len();
        for (velocity, outward, _, danger) in &plans {
            let Some(convoy) = self.convoys.get_mut(velocity) else { continue };
            while let Some(ship) = convoy.ships.pop_if(|ship| safety(ship, *outward, danger, now) < wanted / 2) {
                ship.flip(tiles, now);
                ship.count(&mut self.populations, u64::wrapping_sub);
            }
        }
        self.convoys.retain(|_, convoy| !convoy.ships.is_empty());
        if self.len() < before {
            // They are a danger to other convoys now.
            return Ok(None);
        }

        let mut safe = 2 * wanted;
        for (velocity, outward, mut ships, danger) in plans {
            while let Some(ship) = ships.pop_if(|ship| {
                let mut others = self.convoys.iter().filter(|(other, _)| **other != velocity);
                safety(ship, outward, &danger, now) >= wanted
                    && others.all(|(_, convoy)| ship.hull().stays_clear_of(&convoy.hull, now))
            }) {
                ship.flip(tiles, now);
                ship.count(&mut self.populations, u64::wrapping_add);
                let hull = ship.hull();
                let convoy = self.convoys.entry(velocity).or_insert(Convoy { outward, ships: Vec::new(), hull });
                convoy.hull = convoy.hull.union(&hull);
                let ahead = convoy.ships.iter().rposition(|other| other.hull().low(outward) >= hull.low(outward));
                convoy.ships.insert(ahead.map_or(0, |ahead| ahead + 1), ship);
                self.grown_at = now;
            }
            let last = self.convoys.get(&velocity).and_then(|convoy| convoy.ships.last());
            safe = last.map_or(safe, |last| safe.min(safety(last, outward, &danger, now)));
        }
        Ok(Some(safe))
    }

    fn sight(&mut self, tiles: &Tiles, now: u64, budget: &Budget) -> Result<Sighting> {
        let mut sighting = Sighting { ships: BTreeMap::new(), rest: Hull::EMPTY };
        for island in tiles.cells().islands(REACH as u32) {
            budget.check()?;
            match self.shipyard.recognise(&island, now, budget)? {
                Some(ship) => sighting.ships.entry(ship.hull().velocity).or_default().push(ship),
                None => sighting.rest = sighting.rest.union(&Hull::of(&island)),
            }
        }
        Ok(sighting)
    }
}

/// For how many generations nothing that starts from `danger` can reach `ship`, which moves `outward`.
fn safety(ship: &Ship, outward: usize, danger: &Hull, now: u64) -> u64 {
    (ship.hull().at(now).lead(danger, outward) / UNIT - i128::from(REACH) - 1).clamp(0, 1 << 60) as u64
}

/// Of the directions in which `ships` move, the one in which they lead `danger` by most in all.
fn best_direction(velocity: Velocity, ships: &[Ship], danger: &Hull, now: u64) -> usize {
    let safety =
        |outward: &usize| ships.iter().map(|ship| u128::from(safety(ship, *outward, danger, now))).sum::<u128>();
    (0..DIRECTIONS.len()).filter(|&outward| dot(outward, velocity) > 0).max_by_key(safety).expect("a ship moves")
}

/// Those of `ships` that may touch one another, or one of `convoy`. All have one velocity, and are in order: `ships`
/// from the rear, and `convoy` from the front.
fn crowded<'a>(ships: &'a [Ship], convoy: &[Ship], outward: usize) -> Vec<&'a Ship> {
    let mut crowded = Vec::new();
    for (index, ship) in ships.iter().enumerate() {
        let hull = ship.hull();
        let is_abreast = |other: &&Ship| !other.hull().leads(&hull, outward);
        let near = |(count, other): (usize, &Ship)| count >= MOST_ABREAST || !hull.stays_clear_of(&other.hull(), 0);
        let later = ships[index + 1..].iter().take_while(is_abreast).enumerate().take(MOST_ABREAST + 1);
        for (count, other) in later {
            if near((count, other)) {
                crowded.extend([ship, other]);
            }
        }
        if convoy.iter().rev().take_while(is_abreast).enumerate().any(near) {
            crowded.push(ship);
        }
    }
    crowded
}
