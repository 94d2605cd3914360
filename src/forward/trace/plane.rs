//! A trace's course on the plane: running the tiles, and choosing when to try to show that they have settled.

use super::cycle::Cycle;
use super::fleet::Fleet;
use super::history::{History, RECENT};
use super::proof::Prover;
use super::tracer::{Course, Leg};
use crate::forward::tiles::Tiles;
use crate::{Budget, Limit, Result, Rule};

/// The first search for a long period. Most soups have settled on a short one by then.
const FIRST_SEARCH: u64 = 1024;

/// From here on a proof is tried even if the population shows no period, which may be too long to show.
const FIRST_BLIND_ATTEMPT: u64 = 8192;

pub(crate) struct Plane {
    pub tiles: Tiles,
    fleet: Fleet,
    prover: Prover,
    /// The last generation at which the population did not seem to have a short period.
    unsteady_at: u64,
    /// No proof of a short period is tried before this generation.
    retry_at: u64,
    search_at: u64,
    /// The windows that the last search has still to try, the next one last.
    windows: Vec<u64>,
}

impl Plane {
    pub fn new(tiles: Tiles, rule: &Rule) -> Plane {
        let (fleet, prover) = (Fleet::new(rule), Prover::new(rule));
        Plane { tiles, fleet, prover, unsteady_at: 0, retry_at: 0, search_at: FIRST_SEARCH, windows: Vec::new() }
    }

    /// Goes back to an empty plane, keeping the memory.
    pub fn clear(&mut self) {
        self.tiles.clear();
        self.fleet.clear();
        self.windows.clear();
        (self.unsteady_at, self.retry_at, self.search_at) = (0, 0, FIRST_SEARCH);
    }

    /// The window to try a proof with, if this is a good time. Waits and windows grow with each failure, so the
    /// cost stays a small share of the run, and any period is covered in the end.
    fn window(&mut self, history: &History, leg: Leg) -> Option<u64> {
        let now = history.now();
        // Nearly all that soups leave has period 1, 2 or 4, and nearly all the rest period 3.
        let short = [(4, 8), (12, 12)].into_iter().find(|&(lag, count)| history.repeats(lag, count));
        match short {
            None => (self.unsteady_at, self.retry_at) = (now, now),
            Some(_) if now < self.retry_at => {}
            Some((period, _)) => {
                let steady = now - self.unsteady_at;
                self.retry_at = now.saturating_add(steady.max(24));
                return Some((steady / 8).max(period as u64));
            }
        }
        if self.windows.is_empty() && now >= self.search_at {
            self.search_at = now.saturating_add(now / 2);
            let longest = match history.apparent_period() {
                Some(period) if 12 % period == 0 && short.is_some() => None,
                // An object's own period is often twice or four times that of its population.
                Some(period) => Some((4 * period).max(now / 16)),
                None => (now >= FIRST_BLIND_ATTEMPT && (leg.needs_proof || leg.most / 16 > now)).then_some(now / 16),
            };
            // Shorter ones go first, since in a long window the tracks of ships in one lane run together.
            let longest = longest.map(|window| window.min(RECENT as u64));
            self.windows.extend(std::iter::successors(longest, |&window| (window >= 128).then_some(window / 4)));
        }
        self.windows.pop()
    }

    /// Whether a proof costs less than running to the end: about as much as 5 tile steps a cell, and 200 more.
    fn pays(&self, history: &History, leg: Leg) -> bool {
        leg.most.saturating_mul(self.tiles.awake() + self.fleet.len() as u64) > 5 * history.latest() + 200
    }
}

impl Course for Plane {
    fn population(&self) -> u64 {
        self.tiles.population()
    }

    fn run(&mut self, history: &mut History, leg: Leg, budget: &Budget) -> Result<Option<Cycle>> {
        let now = history.now();
        let window = if leg.needs_proof || self.pays(history, leg) { self.window(history, leg) } else { None };
        if let Some(window) = window.filter(|_| leg.most >= 2) {
            let window = window.min(leg.most).min(RECENT as u64);
            self.fleet.recall(&mut self.tiles, now, budget)?;
            match self.prover.attempt(&mut self.tiles, window, history, budget) {
                // A proof that is only a short cut is done without, if there is no room for it.
                Err(error) if !leg.needs_proof && error.limit() == Some(Limit::Memory) => return Ok(None),
                result => return result,
            }
        }
        let most = self.fleet.review(&mut self.tiles, now, budget)?.min(leg.most);
        // Short stretches notice settling soon; long ones keep threads busy.
        let stretch = (now / 128).max(self.tiles.awake() / 16).clamp(8, 256).min(most);
        history.extend(stretch, |populations| {
            self.tiles.advance_counting(populations, budget).map(|()| self.fleet.add_to(populations, now))
        })?;
        let (start, asleep) = (history.now() - 1, self.fleet.len() == 0 && self.tiles.is_asleep());
        Ok(asleep.then(|| Cycle::new(start, vec![history.since(start).to_vec()])))
    }
}
