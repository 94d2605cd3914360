//! A trace on the plane: running the tiles, and choosing when to try to show that they have settled or grow for ever.

use num_integer::Integer;

use super::answer::Trace;
use super::envelope::Island;
use super::fate::Forecast;
use super::growth::{self, Machinery};
use super::history::{RECENT, RecentPopulations};
use super::linear::LinearSeries;
use super::proof::{ProofWindow, Prover, may_meet};
use super::series::Series;
use super::traced::{Remaining, Remains, Traced};
use super::whole::Recurrence;
use crate::forward::ships::Escaped;
use crate::forward::tiles::Tiles;
use crate::meter::Meter;
use crate::{Budget, Limit, Pattern, Result, Rule};

/// The first search for a long period. Most soups have settled on a short one by then.
const FIRST_SEARCH: u64 = 1024;

/// From here on a proof is tried even if the population shows no period, which may be too long to show.
const FIRST_BLIND_ATTEMPT: u64 = 8192;

/// The first look for linear growth. Most soups have settled by then, and small guns have shown their period.
const FIRST_LOOK_FOR_GROWTH: u64 = 1024;

/// The cells' period is tried as each of these multiples of the population's in turn. A gun's population may repeat
/// when its mirror image comes, or when another of its barrels fires.
const MULTIPLES: [u64; 6] = [1, 2, 1, 4, 3, 6];

/// The most cells times generations in one proof of growth, which is about half a minute's work.
const MOST_GROWTH_WORK: u64 = 1 << 30;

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
    rule: Rule,
    growth_at: u64,
    /// The proofs of growth that have failed to find any machinery.
    growth_failures: usize,
    /// What the latest proof of growth found, whether or not it held.
    machinery: Option<Machinery>,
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
            rule: *rule,
            growth_at: FIRST_LOOK_FOR_GROWTH,
            growth_failures: 0,
            machinery: None,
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
        (self.growth_at, self.growth_failures, self.machinery) = (FIRST_LOOK_FOR_GROWTH, 0, None);
    }

    /// The islands of a pattern that has settled.
    pub fn islands(&mut self, budget: &Budget) -> Result<Vec<Island>> {
        if !self.is_proved {
            let mut history = RecentPopulations::default();
            history.restart(self.tiles.population());
            self.prover.watch(&mut self.tiles, 2, &mut history, budget)?;
        }
        Ok(self.prover.take_islands())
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

    /// The period for a proof of growth, if this is a good time for one.
    fn growth_period(&mut self, history: &RecentPopulations, remaining: Remaining) -> Option<u64> {
        let now = history.now();
        if now < self.growth_at {
            return None;
        }
        self.growth_at = now.saturating_add(now / 4);
        // Gliders and blinkers have periods that their populations do not show.
        let period = (history.apparent_growth()?.period() * MULTIPLES[self.growth_failures % MULTIPLES.len()]).lcm(&4);
        // A cell of the proof costs about as much as two steps of a tile.
        let (work, saved) =
            (period.saturating_mul(history.latest()), remaining.most.saturating_mul(self.tiles.awake()));
        let pays = work <= MOST_GROWTH_WORK && (remaining.needs_proof || 8 * work < saved);
        let fits = period <= remaining.most.min(now / 2).min(RECENT as u64);
        self.growth_failures += usize::from(!fits);
        (pays && fits).then_some(period)
    }

    fn prove_growth(
        &mut self,
        period: u64,
        history: &mut RecentPopulations,
        budget: &Budget,
    ) -> Result<Option<LinearSeries>> {
        let start = history.now();
        self.escaped.recall(&mut self.tiles, start);
        self.machinery = None;
        self.machinery = growth::find(&mut self.tiles, period, history, budget)?;
        self.growth_failures += usize::from(self.machinery.is_none());
        let Some(machinery) = self.machinery.as_ref().filter(|machinery| machinery.is_proved) else { return Ok(None) };
        let first = history.since(start)[..period as usize].to_vec();
        Ok(Some(LinearSeries { start, first, gains: machinery.gains(&self.rule, budget)? }))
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
    ) -> Result<Option<Forecast>> {
        let now = history.now();
        if let Some(period) = self.growth_period(history, remaining) {
            let proof = self.prove_growth(period, history, budget).map(|series| series.map(Forecast::Linear));
            return unless_too_large(proof, remaining);
        }
        let is_wanted = remaining.needs_proof || self.pays(history, remaining);
        let attempt = if is_wanted { self.attempt(history, remaining) } else { None };
        if let Some(mut attempt) = attempt.filter(|_| remaining.most >= 2) {
            attempt.window = attempt.window.min(remaining.most).min(RECENT as u64);
            self.escaped.recall(&mut self.tiles, now);
            let proof = self.prover.attempt(&mut self.tiles, attempt, history, budget);
            self.is_proved = matches!(proof, Ok(Some(_)));
            return unless_too_large(proof.map(|series| series.map(Forecast::Periodic)), remaining);
        }
        let most = self.escaped.review(&mut self.tiles, now, budget)?.min(remaining.most);
        // Short stretches notice settling soon; long ones keep threads busy.
        let stretch = (now / 128).max(self.tiles.awake() / 16).clamp(8, 256).min(most);
        history.extend(stretch, |populations| {
            self.tiles.advance_counting(populations, budget).map(|()| self.escaped.add_to(populations, now))
        })?;
        let (start, asleep) = (history.now() - 1, self.escaped.len() == 0 && self.tiles.is_asleep());
        Ok(asleep.then(|| Forecast::Periodic(Series::new(start, vec![history.since(start).to_vec()]))))
    }

    fn finish(mut self: Box<Self>, pattern: &Pattern, trace: &mut Trace, budget: &Budget) -> Result<Remains> {
        if trace.lifespan.is_none() {
            return Ok(self.machinery.map_or(Remains::Unknown, Remains::Growing));
        }
        if !self.is_proved {
            let (generation, cells) = (self.tiles.generation(), self.tiles.cells());
            drop(self);
            Recurrence::new(generation, cells.clone(), 2, (0, 0)).complete(pattern, trace, &|_| Ok(false), budget)?;
            return Ok(Remains::Whole { cells, period: 2, shift: (0, 0) });
        }
        let (start, window, islands) = (self.prover.start, self.prover.window, self.prover.take_islands());
        drop(self);
        let may_meet = |first| may_meet(&islands, window, first, budget);
        Recurrence::of_islands(start, &islands).complete(pattern, trace, &may_meet, budget)?;
        Ok(Remains::Islands(islands))
    }
}

/// A proof that is only a short cut is done without, if there is no room for it.
fn unless_too_large(proof: Result<Option<Forecast>>, remaining: Remaining) -> Result<Option<Forecast>> {
    proof.or_else(
        |error| if !remaining.needs_proof && error.limit() == Some(Limit::Memory) { Ok(None) } else { Err(error) },
    )
}
