//! When to change engine, as a function of measured costs. Nothing here reads a clock or runs an engine.
//!
//! What tiles cost is plain after a few generations. What HashLife costs is not: it starts several times slower, and
//! overtakes once the pattern repeats itself, which nothing foretells. So tiles start, and HashLife gets trials that
//! may waste a small share of what tiles are expected to take. With a core to spare, tiles run on meanwhile, and a
//! trial wastes little or nothing. Without one, a trial starts with what the last one learnt. Once ahead, HashLife
//! goes on for as long as it keeps up with their pace.
//!
//! Times are in seconds. `now` is the time that the universe has spent advancing, over all its calls.

use crate::forward::tiles::Texture;

/// The share of the time expected on tiles that failed trials may waste.
const WASTE: f64 = 0.45;
/// The share of what may still be wasted that one trial gets. HashLife often fails on a spell of chaos that tiles
/// cross cheaply, and something must be left for a trial after it.
const TRIAL_SHARE: f64 = 0.85;
/// If this share of what may be wasted is a long time, HashLife first gets it on all threads. A race would cost it one.
const HEAD_START: f64 = 1.0 / 8.0;
const LEAST_HEAD_START: f64 = 0.05;
/// After a failed trial, tiles run for at least this share of what it wasted.
const BACKOFF: f64 = 0.35;
/// A soup is thinning if it loses this share of its cells while its generations double.
const THINNING_LOSS: f64 = 1.0 / 12.0;
/// A pattern that once had this many times its cells is what a soup has left.
const BURNT: u64 = 4;
/// A thinning soup soon needs this many times less work for a generation.
const THINNING: f64 = 30.0;
/// Less than this gives HashLife no time to catch up.
const FEWEST_GENERATIONS: f64 = 500.0;
/// The same for a soup, which does not repeat itself until it has burnt out, and by then mostly sleeps on tiles.
const FEWEST_FOR_A_SOUP: f64 = 20_000.0;
/// The same for chaos, which can only repeat itself in time. That is slower to show.
const FEWEST_IN_CHAOS: f64 = 4000.0;
/// Chaos has more variety than this. So have machines, but they are not this dense, and never were a thinning soup.
const CHAOS: Texture = Texture { variety: 0.9, density: 0.14 };
/// A shorter trial would end before HashLife had mapped its tables.
const SHORTEST_TRIAL: f64 = 5e-4;
/// Moving a square of 32x32 cells to the other engine.
const SECONDS_TO_MOVE_A_TILE: f64 = 2e-6;
/// An engine runs for this many times the cost of a move, so that moves stay a small share of the work.
const MOVES_IN_A_STAY: f64 = 4.0;
/// What a generation costs for a tile that sleeps.
const SECONDS_A_SLEEPING_TILE: f64 = 1e-11;
/// What a tile takes, with its share of the empty ones round it.
const BYTES_A_TILE: u64 = 800;
/// A tree with more live cells starts on HashLife, since it may be far too large for tiles.
pub(super) const MOST_CELLS_TO_EXPAND: u32 = 20_000;
/// The awake tiles that keep one core busy.
const TILES_A_CORE: u64 = 64;
/// One engine may take one part in this many of the memory while the other has all of it.
const SPARE_MEMORY: u64 = 16;
/// Tiles that have slowed by this factor since they were timed excuse HashLife's lag.
const STALE_PACE: f64 = 1.5;
/// Once only one tile in this many is still awake, HashLife does better to start again from there.
const CALMING: u64 = 3;
/// As many generations are expected of later calls as earlier ones ran, up to this many more like the present one.
/// That bounds how long a failed trial can slow an animation.
const CALLS_FORESEEN: f64 = 64.0;

/// What a call may use.
#[derive(Clone, Copy)]
pub(super) struct Resources {
    pub threads: u64,
    pub memory: u64,
}

impl Resources {
    fn allow_race(self, tile_bytes: u64) -> bool {
        self.threads > 1 && tile_bytes <= self.memory / SPARE_MEMORY
    }

    /// Whether HashLife's tables may be kept for its next trial, while tiles run.
    pub fn allow_keeping(self, tree_bytes: u64) -> bool {
        tree_bytes <= self.memory / SPARE_MEMORY
    }

    /// The share of their speed that tiles lose by giving up a core.
    fn slowing(self, awake: u64) -> f64 {
        if awake >= self.threads * TILES_A_CORE { 1.0 / self.threads as f64 } else { 0.0 }
    }
}

/// The generations to come.
#[derive(Clone, Copy)]
pub(super) struct Horizon {
    /// In this call.
    remaining: f64,
    /// In later calls, at a guess.
    later: f64,
}

impl Horizon {
    /// For a call of `length` generations, after others that came to `earlier`.
    pub fn new(remaining: f64, length: f64, earlier: f64) -> Horizon {
        Horizon { remaining, later: earlier.min(CALLS_FORESEEN * length) }
    }

    fn expected(self) -> f64 {
        self.remaining + self.later
    }
}

/// What the tile engine costs.
#[derive(Clone, Copy)]
pub(super) struct TileCosts {
    /// The seconds for a generation.
    pub pace: f64,
    pub bytes: u64,
    pub awake: u64,
}

/// What HashLife's pattern and tables come to.
#[derive(Clone, Copy)]
pub(super) struct TreeCosts {
    /// The tiles that would hold its live cells.
    pub tiles: u64,
    pub bytes: u64,
}

/// What to do after a look at running tiles.
#[derive(Debug, PartialEq)]
pub(super) enum FromTiles {
    Stay,
    /// Run HashLife beside them.
    Race(RaceLimits),
    /// Run HashLife in their place.
    Try(TrialLimits),
}

/// What to do when HashLife has fallen behind.
#[derive(Debug, PartialEq)]
pub(super) enum FromLag {
    Stay,
    /// Start tiles beside it, to see what they cost by now.
    TimeTiles,
    /// Go to tiles unseen, as both do not fit in memory.
    Leave,
}

/// What to do once tiles have been timed beside a lagging HashLife.
#[derive(Debug, PartialEq)]
pub(super) enum FromTiming {
    Stay,
    Race(RaceLimits),
    Leave,
}

/// What failed trials have cost, and when tiles were last looked at.
#[derive(Default)]
pub(super) struct Policy {
    wasted: f64,
    /// No trial starts before this time.
    backoff_until: f64,
    /// The generations that tiles had run then, and their population.
    reviewed: (u64, u64),
    was_thinning: bool,
    has_thinned: bool,
    greatest_population: u64,
    /// The generations that tiles ran before they last took over, if those still count.
    carried: u64,
}

impl Policy {
    /// Notes that tiles have taken over, and have run `generations` since.
    pub fn start_tiles(&mut self, generations: u64, population: u64) {
        // A soup thins over doublings of its whole age, and would look steady over a few generations after a trial.
        if std::mem::take(&mut self.was_thinning) {
            self.carried = self.reviewed.0;
        } else {
            (self.carried, self.reviewed) = (0, (generations, population));
        }
    }

    /// Tiles are looked at each time that their `generations` double.
    pub fn is_review_due(&self, generations: u64) -> bool {
        generations.saturating_add(self.carried) / 2 >= self.reviewed.0
    }

    pub fn review(
        &mut self,
        now: f64,
        (generations, population): (u64, u64),
        texture: impl FnOnce() -> Texture,
        tiles: TileCosts,
        horizon: Horizon,
        resources: Resources,
    ) -> FromTiles {
        let (_, before) = std::mem::replace(&mut self.reviewed, (generations.saturating_add(self.carried), population));
        let thinning = (population as f64) < before as f64 * (1.0 - THINNING_LOSS);
        (self.was_thinning, self.has_thinned) = (thinning, self.has_thinned || thinning);
        self.greatest_population = self.greatest_population.max(before);
        let is_soup = thinning || population < self.greatest_population / BURNT;
        let fewest = if is_soup { FEWEST_FOR_A_SOUP } else { FEWEST_GENERATIONS };
        let least = SHORTEST_TRIAL.max(shortest_stay(tiles.bytes / BYTES_A_TILE));
        let (expected, ahead) = (horizon.expected(), tiles.pace * horizon.expected());
        if expected < fewest || ahead < least || tiles.awake == 0 || now < self.backoff_until {
            return FromTiles::Stay;
        }
        let allowance = self.allowance(now, ahead, thinning);
        // A race ends with its call, so it cannot win on what later calls would gain.
        let can_race = resources.allow_race(tiles.bytes) && horizon.remaining >= horizon.later;
        if allowance < if can_race { least * resources.slowing(tiles.awake) } else { least } {
            FromTiles::Stay
        } else if expected < FEWEST_IN_CHAOS && self.is_chaos(texture()) {
            // Measuring that costs a few generations.
            self.backoff_until = 3.0 * now;
            FromTiles::Stay
        } else if can_race && self.wasted == 0.0 && HEAD_START * allowance > LEAST_HEAD_START {
            FromTiles::Try(TrialLimits::new(now, HEAD_START * allowance, tiles.pace))
        } else if can_race {
            FromTiles::Race(RaceLimits::new(now, allowance, tiles))
        } else {
            FromTiles::Try(TrialLimits::new(now, allowance, tiles.pace))
        }
    }

    fn is_chaos(&self, Texture { variety, density }: Texture) -> bool {
        variety > CHAOS.variety && (self.has_thinned || density > CHAOS.density)
    }

    /// The seconds that a trial may waste, when tiles at their present pace have `ahead` seconds to go.
    fn allowance(&self, now: f64, ahead: f64, thinning: bool) -> f64 {
        let spent = now - self.wasted;
        // However long the run, chaos is best left to tiles until it has burnt out.
        let expected = if thinning { (ahead / THINNING).min(spent) } else { ahead };
        (TRIAL_SHARE * (WASTE * (spent + expected) - self.wasted)).clamp(0.0, WASTE * ahead)
    }

    pub fn after_lag(&mut self, now: f64, trial: &mut TrialLimits, tree: TreeCosts, resources: Resources) -> FromLag {
        let bytes = tree.tiles.saturating_mul(BYTES_A_TILE);
        if bytes > resources.memory {
            trial.postpone(now);
            FromLag::Stay
        } else if !trial.pace_is_fresh && now - trial.start < shortest_stay(tree.tiles) {
            trial.undisturbed_until = trial.start + shortest_stay(tree.tiles);
            FromLag::Stay
        } else if bytes + tree.bytes > resources.memory + resources.memory / SPARE_MEMORY {
            self.add_waste(now, trial.lag(now));
            FromLag::Leave
        } else {
            FromLag::TimeTiles
        }
    }

    pub fn after_timing(
        &mut self,
        now: f64,
        trial: &mut TrialLimits,
        tiles: TileCosts,
        horizon: Horizon,
        resources: Resources,
    ) -> FromTiming {
        if !trial.pace_is_fresh && tiles.pace > STALE_PACE * trial.pace {
            (trial.pace, trial.pace_is_fresh) = (tiles.pace, true);
            FromTiming::Stay
        } else if resources.allow_race(tiles.bytes) {
            FromTiming::Race(RaceLimits::new(now, self.allowance(now, tiles.pace * horizon.remaining, false), tiles))
        } else {
            self.add_waste(now, trial.lag(now));
            FromTiming::Leave
        }
    }

    pub fn lose(&mut self, race: &RaceLimits) {
        self.add_waste(race.counted_to, race.waste);
    }

    fn add_waste(&mut self, now: f64, waste: f64) {
        self.wasted += waste.max(0.0);
        self.backoff_until = now + BACKOFF * waste;
    }
}

fn shortest_stay(tiles: u64) -> f64 {
    MOVES_IN_A_STAY * tiles as f64 * SECONDS_TO_MOVE_A_TILE
}

/// The terms on which HashLife runs alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct TrialLimits {
    start: f64,
    /// The seconds by which it may fall behind tiles.
    allowance: f64,
    /// The seconds that tiles take for a generation, and whether that was measured since the last step.
    pace: f64,
    pace_is_fresh: bool,
    /// The generations that it has run.
    done: f64,
    undisturbed_until: f64,
}

impl TrialLimits {
    fn new(start: f64, allowance: f64, pace: f64) -> TrialLimits {
        TrialLimits { start, allowance, pace, pace_is_fresh: true, done: 0.0, undisturbed_until: start }
    }

    /// For a pattern of this many `tiles` that they have never run, and which is so taken to be asleep.
    pub fn untimed(now: f64, tiles: u64) -> TrialLimits {
        TrialLimits { pace_is_fresh: false, ..TrialLimits::new(now, 0.0, tiles as f64 * SECONDS_A_SLEEPING_TILE) }
    }

    /// For HashLife once it has overtaken tiles that go at this `pace`.
    pub fn after_win(now: f64, pace: f64) -> TrialLimits {
        TrialLimits::new(now, WASTE * now, pace)
    }

    /// Starts another call. The lead from one giant leap must not excuse slow single steps for ever after.
    pub fn resume(&mut self, now: f64, horizon: Horizon) {
        let most = WASTE * (now + self.pace * horizon.expected());
        if self.allowance - self.lag(now) > most {
            (self.start, self.done, self.allowance) = (now, 0.0, most);
        }
    }

    /// Whether to go on with a step of `length` generations, of which `share` is done.
    pub fn keeps_up(&self, now: f64, length: f64, share: f64) -> bool {
        // Calling off a step wastes what is done of it, so the further it has come, the more it may lag.
        now < self.undisturbed_until || self.lag(now) < self.allowance + self.pace * length * share / (1.0 - share)
    }

    pub fn complete(&mut self, length: f64) {
        (self.done, self.pace_is_fresh) = (self.done + length, false);
    }

    /// Lets it run as long again, since tiles have no room.
    pub fn postpone(&mut self, now: f64) {
        self.undisturbed_until = now + (now - self.start);
    }

    fn lag(&self, now: f64) -> f64 {
        now - self.start - self.pace * self.done
    }
}

/// The terms on which HashLife runs beside tiles.
#[derive(Debug, PartialEq)]
pub(super) struct RaceLimits {
    allowance: f64,
    /// What tiles have lost for want of a core, up to the time `counted_to`.
    waste: f64,
    counted_to: f64,
    awake_at_start: u64,
}

impl RaceLimits {
    fn new(now: f64, allowance: f64, tiles: TileCosts) -> RaceLimits {
        RaceLimits { allowance, waste: 0.0, counted_to: now, awake_at_start: tiles.awake }
    }

    pub fn goes_on(&mut self, now: f64, tiles: TileCosts, resources: Resources) -> bool {
        self.waste += (now - std::mem::replace(&mut self.counted_to, now)) * resources.slowing(tiles.awake);
        self.waste <= self.allowance
            && CALMING * tiles.awake >= self.awake_at_start
            && resources.allow_race(tiles.bytes / 2)
    }
}

#[cfg(test)]
mod tests;
