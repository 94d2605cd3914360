//! Ships that are taken off the tiles while nothing can reach them, so that only their populations need be added.
//!
//! Ships of one velocity make a convoy, in order along an outward direction. Only its last ship is measured against
//! the plane: if light cannot reach that one before the next review, it reaches none. Ships on the plane that follow
//! at the same velocity are no danger until light has reached them. Whenever something else comes too near, ships are
//! put back from the rear, so a stream can still be caught up with or run into. Ships that are off the plane together
//! are known never to meet.

use std::collections::BTreeMap;

use super::catalogue::{Catalogue, Ship};
use super::hull::{Direction, Hull, Octagon, REACH, Velocity};
use crate::forward::tiles::Tiles;
use crate::pattern::{Cells, Rect, SmallShape};
use crate::{Budget, Result, Rule};

/// The largest ships that are recognised, which covers all that soups leave.
const MOST_CELLS: u64 = 40;
const LONGEST_PERIOD: usize = 16;

/// A tile with more cells is taken to hold more than ships. A tight stream of lightweight spaceships has fewer.
const MOST_CELLS_A_TILE: u16 = 64;

/// Before this generation few ships are far enough from a small seed to be taken off.
const FIRST_REVIEW: u64 = 384;

/// What a review costs in steps of a tile: in any case, and for each cell that it looks at.
const REVIEW_COST: (u64, u64) = (100, 6);

/// The tiles do at least this many times the work of a review between two of them.
const WORK_A_REVIEW: u64 = 4;

/// The fewest generations between two searches. A ship must be safe for half of them to be taken off.
const LEAST_INTERVAL: u64 = 64;

/// A ship that lies abreast of more than this many others counts as a danger, which keeps a review linear.
const MOST_ABREAST: usize = 256;

struct Convoy {
    outward: Direction,
    /// The outermost first.
    ships: Vec<Ship>,
    /// Holds every ship that has been in it.
    hull: Hull,
}

/// What is on the plane at a review.
struct Scan {
    /// The ships of each velocity, and where they are now.
    ships: BTreeMap<Velocity, (Vec<Ship>, Octagon)>,
    /// Holds all else.
    rest: Octagon,
    /// The generations that should pass before the next, given what this one cost.
    interval: u64,
}

pub(crate) struct Escaped {
    /// None is empty.
    convoys: BTreeMap<Velocity, Convoy>,
    /// For each period, the cells of the ships that have it, by the generation modulo that.
    populations: [Vec<u64>; LONGEST_PERIOD + 1],
    catalogue: Catalogue,
    review_at: u64,
    /// The most ships that it has held, and the generation at which it first did.
    pub record: (usize, u64),
}

impl Escaped {
    pub fn new(rule: &Rule) -> Escaped {
        let ((convoys, populations), catalogue) = (Default::default(), Catalogue::new(rule, LONGEST_PERIOD as u64));
        Escaped { convoys, populations, catalogue, review_at: FIRST_REVIEW, record: (0, 0) }
    }

    pub fn clear(&mut self) {
        self.convoys.clear();
        self.populations.iter_mut().for_each(Vec::clear);
        (self.review_at, self.record) = (FIRST_REVIEW, (0, 0));
    }

    pub fn len(&self) -> usize {
        self.convoys.values().map(|convoy| convoy.ships.len()).sum()
    }

    /// Takes ships off the plane and puts them back as is due, and returns for how long it need not be called again.
    pub fn review(&mut self, tiles: &mut Tiles, now: u64, budget: &Budget) -> Result<u64> {
        while now >= self.review_at {
            let scan = self.scan(tiles, now, budget)?;
            self.review_at = now + self.rearrange(scan, tiles, now as i64);
            self.record = if self.len() > self.record.0 { (self.len(), now) } else { self.record };
        }
        Ok(self.review_at - now)
    }

    /// Puts every ship back on the plane.
    pub fn recall(&mut self, tiles: &mut Tiles, now: u64) {
        for ship in std::mem::take(&mut self.convoys).into_values().flat_map(|convoy| convoy.ships) {
            ship.words(now as i64).for_each(|(x, y, bits)| tiles.flip(x, y, bits));
        }
        self.populations.iter_mut().for_each(Vec::clear);
    }

    /// Adds the ships to the populations of the generations after `now`.
    pub fn add_to(&self, populations: &mut [u64], now: u64) {
        for lap in self.populations.iter().filter(|lap| !lap.is_empty()) {
            let ships = lap.iter().cycle().skip(((now + 1) % lap.len() as u64) as usize);
            populations.iter_mut().zip(ships).for_each(|(all, ships)| *all += ships);
        }
    }

    fn scan(&mut self, tiles: &Tiles, now: u64, budget: &Budget) -> Result<Scan> {
        // Looking at cells is costly, so only the thin outskirts of the pattern are searched for ships.
        let busy = tiles.occupied().filter(|tile| !tile.is_awake || tile.population > MOST_CELLS_A_TILE);
        let core = busy.map(|tile| Octagon::of_rect(tile.area)).fold(Octagon::EMPTY, Octagon::union);
        let (mut rest, mut population) = (core, 0);
        for tile in tiles.occupied() {
            match Octagon::of_rect(tile.area) {
                area if core.overlaps(&area) => rest = rest.union(area),
                _ => population += u64::from(tile.population),
            }
        }
        let held = tiles.bytes() + (3 * self.len() * size_of::<Ship>()) as u64;
        budget.afford(held + 128 * population, "the ships that leave the pattern")?;
        let mut ships =
            BTreeMap::from_iter(self.convoys.keys().map(|&velocity| (velocity, (Vec::new(), Octagon::EMPTY))));
        let outskirts = if population > 0 {
            tiles.cells_of(|area| !core.overlaps(&Octagon::of_rect(area)))
        } else {
            Cells::default()
        };
        for island in outskirts.islands(REACH as u32) {
            budget.check()?;
            let ship =
                small_shape(&island).map(|(shape, corner)| self.catalogue.ship(&shape, corner, now as i64, budget));
            let bounds = match ship.transpose()?.flatten() {
                Some(ship) => {
                    let (ships, bounds) = ships.entry(ship.kind.velocity).or_insert((Vec::new(), Octagon::EMPTY));
                    ships.push(ship);
                    bounds
                }
                None => &mut rest,
            };
            *bounds = bounds.union(Octagon::of_cells(&island));
        }
        let cost = REVIEW_COST.0 + REVIEW_COST.1 * population + tiles.len() as u64;
        Ok(Scan { ships, rest, interval: LEAST_INTERVAL.max(WORK_A_REVIEW * cost / tiles.awake().max(4)) })
    }

    /// Puts back the ships that are not safe for a quarter of the interval, and if there are any returns 0, since they are
    /// now a danger to others. Otherwise takes off those that are safe for half of it, and says for how long all are.
    fn rearrange(&mut self, Scan { ships, rest, interval }: Scan, tiles: &mut Tiles, now: i64) -> u64 {
        let groups: Vec<(Velocity, Octagon)> = ships.iter().map(|(&velocity, group)| (velocity, group.1)).collect();
        let (mut plans, before) = (Vec::new(), self.len());
        for (velocity, (mut ships, _)) in ships {
            let others = groups.iter().filter(|group| group.0 != velocity).map(|group| group.1);
            let (mut danger, convoy) = (others.fold(rest, Octagon::union), self.convoys.get_mut(&velocity));
            let total_safety =
                |&way: &Direction| ships.iter().map(|ship| u128::from(safety(ship, way, &danger, now))).sum::<u128>();
            let outward =
                convoy.as_ref().map(|convoy| convoy.outward).or_else(|| velocity.directions().max_by_key(total_safety));
            let outward = outward.expect("a ship moves");
            ships.sort_by_cached_key(|ship| ship.hull().low(outward));
            for ship in crowded(&ships, convoy.as_ref().map_or(&[], |convoy| &convoy.ships), outward) {
                let cells =
                    ship.words(now).map(|(x, y, bits)| Rect { x, y, width: i64::from(bits.ilog2()) + 1, height: 1 });
                danger = cells.map(Octagon::of_rect).fold(danger, Octagon::union);
            }
            if let Some(convoy) = convoy {
                while let Some(ship) = convoy.ships.pop_if(|ship| safety(ship, outward, &danger, now) < interval / 4) {
                    exchange(&ship, tiles, &mut self.populations, now, u64::wrapping_sub);
                }
            }
            plans.push((velocity, outward, ships, danger));
        }
        self.convoys.retain(|_, convoy| !convoy.ships.is_empty());
        if self.len() < before {
            return 0;
        }

        // Ships are looked for ever more seldom, since each that is found saves a smaller share of the run.
        let mut safe = (2 * interval).max(now as u64 / 32);
        for (velocity, outward, mut ships, danger) in plans {
            while let Some(ship) = ships.pop_if(|ship| {
                let mut others = self.convoys.iter().filter(|(other, _)| **other != velocity);
                safety(ship, outward, &danger, now) >= interval / 2
                    && others.all(|(_, other)| !ship.hull().may_meet(&other.hull, now))
            }) {
                exchange(&ship, tiles, &mut self.populations, now, u64::wrapping_add);
                let hull = ship.hull();
                let convoy = self.convoys.entry(velocity).or_insert(Convoy { outward, ships: Vec::new(), hull });
                convoy.hull = convoy.hull.union(&hull);
                let ahead = convoy.ships.iter().rposition(|other| other.hull().low(outward) >= hull.low(outward));
                convoy.ships.insert(ahead.map_or(0, |ahead| ahead + 1), ship);
            }
            let last = self.convoys.get(&velocity).and_then(|convoy| convoy.ships.last());
            safe = last.map_or(safe, |last| safe.min(safety(last, outward, &danger, now)));
        }
        safe
    }
}

/// Takes a ship off the plane and adds it to the `populations`, or the reverse, as `change` says.
fn exchange(ship: &Ship, tiles: &mut Tiles, populations: &mut [Vec<u64>], now: i64, change: fn(u64, u64) -> u64) {
    ship.words(now).for_each(|(x, y, bits)| tiles.flip(x, y, bits));
    let period = ship.kind.populations.len();
    populations[period].resize(period, 0);
    populations[period].iter_mut().zip(ship.populations(0)).for_each(|(all, own)| *all = change(*all, own));
}

/// An island's rows and its top left corner, if it is small enough to be a ship.
fn small_shape(island: &Cells) -> Option<(SmallShape, (i64, i64))> {
    let bounds = island.bounds().filter(|at| at.width.max(at.height) <= 16 && island.population() <= MOST_CELLS)?;
    let mut shape = SmallShape::default();
    island.iter().for_each(|(x, y)| shape[(y - bounds.y) as usize] |= 1 << (x - bounds.x));
    Some((shape, (bounds.x, bounds.y)))
}

/// For how many generations nothing that starts from `danger` can reach `ship`, which moves `outward`.
fn safety(ship: &Ship, outward: Direction, danger: &Octagon, now: i64) -> u64 {
    (ship.hull().lead(danger, outward, now) - REACH - 1).max(0) as u64
}

/// Those of `ships` that may touch one another, or one of `convoy`. All have one velocity, and are in order: `ships`
/// from the rear, and `convoy` from the front.
fn crowded<'a>(ships: &'a [Ship], convoy: &[Ship], outward: Direction) -> Vec<&'a Ship> {
    let mut crowded = Vec::new();
    for (index, ship) in ships.iter().enumerate() {
        let hull = ship.hull();
        let is_abreast = |other: &&Ship| !other.hull().leads(&hull, outward);
        let is_near = |&(count, other): &(usize, &Ship)| count >= MOST_ABREAST || hull.may_meet(&other.hull(), 0);
        let later = ships[index + 1..].iter().take_while(is_abreast).enumerate().take(MOST_ABREAST + 1);
        crowded.extend(later.filter(is_near).flat_map(|(_, other)| [ship, other]));
        crowded.extend(convoy.iter().rev().take_while(is_abreast).enumerate().find(is_near).map(|_| ship));
    }
    crowded
}
