//! A trace on the plane: running the tiles, and choosing when to try to show that they have settled.

use super::answer::Cycle;
use super::envelope::Island;
use super::history::{RECENT, RecentPopulations};
use super::proof::{ProofWindow, Prover};
use super::series::Series;
use super::traced::{Remaining, Traced};
use super::whole::Recurrence;
use crate::forward::ships::Escaped;
use crate::forward::tiles::Tiles;
use crate::meter::Meter;
use crate::{Budget, Limit, Pattern, Result, Rule};

/// The first search for a long period. Most soups have settled on a short one by then.
const FIRST_SEARCH: u64 = 1024;

/// From here on a proof is tried even if the population shows no period, which may be too long to show.
const FIRST_BLIND_ATTEMPT: u64 = 8192;

pub(crate) struct Plane {
    pub tiles: Tiles,
    escaped: Escaped,
    prover: Prover,
    /// The last generation at which the population did not seem to have a short period.
    unsteady_at: u64,
    /// No proof of a short period is tried before this generation.
    retry_at: u64,
    search_at: u64,
    /// The windows that the last search has still to try, the next one last.
    windows: Vec<u64>,
    /// From this generation on, the longest window of a search is tried patiently.
    patient_at: u64,
    /// Whether the prover holds the proof. Otherwise a pattern that has settled is asleep.
    is_proved: bool,
}

impl Plane {
    pub fn new(tiles: Tiles, rule: &Rule) -> Plane {
        Plane {
            tiles,
            escaped: Escaped::new(rule),
            prover: Prover::new(rule),
            unsteady_at: 0,
            retry_at: 0,
            search_at: FIRST_SEARCH,
            windows: Vec::new(),
            patient_at: FIRST_BLIND_ATTEMPT,
            is_proved: false,
        }
    }

    /// A plane with `pattern`'s cells, counted from the top left of its box.
    pub fn holding(pattern: &Pattern, budget: &Budget) -> Result<Plane> {
        let pattern = pattern.clone().expanded_within(&Meter::new(budget, "the pattern's cells"))?;
        Ok(Plane::new(Tiles::new(&*pattern.cells()?, &pattern.rule(), budget)?, &pattern.rule()))
    }

    /// Goes back to an empty plane, keeping the memory.
    pub fn clear(&mut self) {
        self.tiles.clear();
        self.escaped.clear();
        self.windows.clear();
        (self.unsteady_at, self.retry_at, self.search_at) = (0, 0, FIRST_SEARCH);
        (self.patient_at, self.is_proved) = (FIRST_BLIND_ATTEMPT, false);
    }

    /// The islands of a traced pattern, and the generation of their cells. If it has not settled, they are only
    /// what keeps apart for the next few generations, and their periods mean nothing.
    pub fn islands(&mut self, budget: &Budget) -> Result<(u64, Vec<Island>)> {
        /// Long enough to show the periods that are common in ash.
        const WINDOW: u64 = 8;
        let mut start = self.prover.start;
        if !self.is_proved {
            start = self.tiles.generation();
            self.escaped.recall(&mut self.tiles, start);
            let (window, mut history) = (if self.tiles.is_asleep() { 2 } else { WINDOW }, RecentPopulations::default());
            history.restart(self.tiles.population());
            self.prover.watch(&mut self.tiles, window, &mut history, budget)?;
        }
        Ok((start, self.prover.take_islands()))
    }

    /// The proof to try, if this is a good time. Waits and windows grow with each failure, so the
    /// cost stays a small share of the run, and any period is covered in the end.
    fn attempt(&mut self, history: &RecentPopulations, remaining: Remaining) -> Option<ProofWindow> {
        let now = history.now();
        if self.is_streaming(now, remaining) {
            (self.unsteady_at, self.search_at) = (now, now);
            self.windows.clear();
            return None;
        }
        // Nearly all that soups leave has period 1, 2 or 4, and nearly all the rest period 3.
        let short = [(4, 8), (12, 12)].into_iter().find(|&(lag, count)| history.repeats(lag, count));
        match short {
            None => (self.unsteady_at, self.retry_at) = (now, now),
            Some(_) if now < self.retry_at => {}
            Some((period, _)) => {
                let steady = now - self.unsteady_at;
                self.retry_at = now.saturating_add(steady.max(24));
                return Some(ProofWindow { window: (steady / 8).max(period as u64), patience: 0 });
            }
        }
        if self.windows.is_empty() && now >= self.search_at {
            self.search_at = now.saturating_add(now / 2);
            let longest = match history.apparent_period() {
                Some(period) if 12 % period == 0 && short.is_some() => None,
                // An object's own period is often twice or four times that of its population.
                Some(period) => Some((4 * period).max(now / 16)),
                None => (now >= FIRST_BLIND_ATTEMPT && (remaining.needs_proof || remaining.most / 16 > now))
                    .then_some(now / 16),
            };
            // Shorter ones go first, since in a long window the tracks of ships in one lane run together.
            let longest = longest.map(|window| window.min(RECENT as u64));
            self.windows.extend(std::iter::successors(longest, |&window| (window >= 128).then_some(window / 4)));
        }
        let (window, mut patience) = (self.windows.pop()?, 0);
        if self.windows.is_empty() && now >= self.patient_at && (remaining.needs_proof || remaining.most / 16 > now) {
            self.patient_at = now.saturating_mul(4);
            patience = self.patient_at.min(RECENT as u64);
        }
        Some(ProofWindow { window, patience })
    }

    /// Whether a stream of ships has grown lately. A proof would then fail, at the cost of putting them all back.
    fn is_streaming(&self, now: u64, remaining: Remaining) -> bool {
        /// Soups seldom leave more ships than this, and a proof with fewer is cheap.
        const LEAST_SHIPS: usize = 32;
        /// Longer than the period of most guns.
        const LEAST_PAUSE: u64 = 1024;
        let (ships, grown_at) = self.escaped.record;
        let pause = (now / 4).min(if remaining.needs_proof { remaining.most } else { u64::MAX });
        ships >= LEAST_SHIPS && now - grown_at <= pause.max(LEAST_PAUSE)
    }

    /// Whether a proof costs less than running to the end: about as much as 5 tile steps a cell, and 200 more.
    fn pays(&self, history: &RecentPopulations, remaining: Remaining) -> bool {
        remaining.most.saturating_mul(self.tiles.awake() + self.escaped.len() as u64) > 5 * history.latest() + 200
    }
}

impl Traced for Plane {
    fn population(&self) -> u64 {
        self.tiles.population()
    }

    fn run(
        &mut self,
        history: &mut RecentPopulations,
        remaining: Remaining,
        budget: &Budget,
    ) -> Result<Option<Series>> {
        let now = history.now();
        let is_wanted = remaining.needs_proof || self.pays(history, remaining);
        let attempt = if is_wanted { self.attempt(history, remaining) } else { None };
        if let Some(mut attempt) = attempt.filter(|_| remaining.most >= 2) {
            attempt.window = attempt.window.min(remaining.most).min(RECENT as u64);
            self.escaped.recall(&mut self.tiles, now);
            match self.prover.attempt(&mut self.tiles, attempt, history, budget) {
                // A proof that is only a short cut is done without, if there is no room for it.
                Err(error) if !remaining.needs_proof && error.limit() == Some(Limit::Memory) => return Ok(None),
                result => return result.inspect(|series| self.is_proved = series.is_some()),
            }
        }
        let most = self.escaped.review(&mut self.tiles, now, budget)?.min(remaining.most);
        // Short stretches notice settling soon; long ones keep threads busy.
        let stretch = (now / 128).max(self.tiles.awake() / 16).clamp(8, 256).min(most);
        history.extend(stretch, |populations| {
            self.tiles.advance_counting(populations, budget).map(|()| self.escaped.add_to(populations, now))
        })?;
        let (start, asleep) = (history.now() - 1, self.escaped.len() == 0 && self.tiles.is_asleep());
        Ok(asleep.then(|| Series::new(start, vec![history.since(start).to_vec()])))
    }

    fn recurs(&self) -> bool {
        !self.is_proved || self.prover.moves_as_one()
    }

    fn cycle(mut self: Box<Self>, pattern: &Pattern, lifespan: u64, budget: &Budget) -> Result<Option<Cycle>> {
        let whole = match self.is_proved {
            true => Recurrence::of_islands(self.prover.start, &self.prover.take_islands()),
            false => Recurrence::new(self.tiles.generation(), self.tiles.cells(), 2, (0, 0)),
        };
        drop(self);
        whole.cycle(pattern, lifespan, budget)
    }
}
