//! An engine for soups on the plane, which runs several at once to where they have settled.
//!
//! It is built for the usual soup, which stays within a few hundred cells, throws out gliders, and ends as still lifes
//! and blinkers. Such a soup has settled once its tiles all sleep and its ships are seen to miss everything. Any other
//! is handed to the general tracer as it stands, so what the arena leaves undone costs time and never an answer.

mod ash;
mod field;
mod ships;
mod sweep;

use fearless_simd::Level;

use self::ash::Ash;
use self::field::{AREA, ArenaField, RUN, TILE, has_room};
use self::ships::{OffField, Search};
use self::sweep::{Parity, SLOTS};
use super::follower::{Follower, SeedOutcome};
use crate::forward::recurrence::CycleFinder;
use crate::forward::ships::Catalogue;
use crate::forward::trace::{Fate, Goal};
use crate::pattern::{Bitmap, Rect};
use crate::{Budget, Result, Rule};

/// A larger soup would soon reach the edge.
const LONGEST_SIDE: usize = 256;

/// A soup is handed over at this generation, which bounds the populations kept. Few in a million get so far.
const LAST_GENERATION: u64 = 1 << 15;

/// A soup is handed over if its population comes back after this long while tiles are awake. That is mostly an
/// oscillator of a period above 2. In less time it would mostly be a glider that is still leaving.
const STEADY: u64 = 256;

/// The generations between looks for ships and for a steady population, and between thorough searches for ships.
/// Looking more often would cost more than the gliders that stay on the field meanwhile.
const LOOK_INTERVAL: u64 = 64;
const THOROUGH_SEARCH_INTERVAL: u64 = 256;

pub(super) struct Arena {
    field: ArenaField,
    soups: [Soup; SLOTS],
    catalogue: Catalogue,
    ash: Ash,
}

struct Soup {
    /// Its place in the list of outcomes, and how far it goes. `None` if the slot is free.
    task: Option<(usize, Goal)>,
    /// From generation 0 to now.
    populations: Vec<u64>,
    /// Holds each tile that was due between two runs. No cell has lived further than a run from it.
    seen: Rect,
    /// What `seen` was at the last thorough search for ships.
    searched: Rect,
    escaped: OffField,
    /// It keeps one run's populations, and their generation.
    steady: CycleFinder<([u32; RUN], u64)>,
}

impl Arena {
    /// Whether it suits a soup that goes so far, and one thread's `budget`.
    pub fn suits(seed: &Bitmap, goal: Goal, budget: &Budget) -> bool {
        let is_far = goal.last_generation() >= 4 * RUN as u64;
        is_far && seed.width().max(seed.height()) <= LONGEST_SIDE && budget.memory() >= 2 * ArenaField::BYTES
    }

    pub fn new(rule: &Rule, level: Level) -> Arena {
        let soup = |_| Soup {
            task: None,
            populations: Vec::new(),
            seen: Rect::default(),
            searched: Rect::default(),
            escaped: OffField::default(),
            steady: CycleFinder::new(0),
        };
        let (field, catalogue) = (ArenaField::new(rule, level), Catalogue::new(rule, RUN as u64 / 2));
        Arena { field, soups: std::array::from_fn(soup), catalogue, ash: Ash::default() }
    }

    /// Starts `seed`, once a slot is free. Its outcome will be put at `place` in the `outcomes`.
    pub fn add(
        &mut self,
        place: usize,
        seed: &Bitmap,
        goal: Goal,
        follower: &mut Follower,
        outcomes: &mut [Option<SeedOutcome>],
    ) -> Result<()> {
        loop {
            if let Some(slot) = self.soups.iter().position(|soup| soup.task.is_none()) {
                self.soups[slot].task = Some((place, goal));
                self.start(slot, seed);
                return Ok(());
            }
            self.run(follower, outcomes)?;
        }
    }

    /// Runs until every soup has ended.
    pub fn finish(&mut self, follower: &mut Follower, outcomes: &mut [Option<SeedOutcome>]) -> Result<()> {
        while self.soups.iter().any(|soup| soup.task.is_some()) {
            self.run(follower, outcomes)?;
        }
        Ok(())
    }

    fn run(&mut self, follower: &mut Follower, outcomes: &mut [Option<SeedOutcome>]) -> Result<()> {
        follower.budget.check()?;
        for (slot, populations) in self.field.run().iter().enumerate() {
            if let Some((place, goal)) = self.soups[slot].task
                && let Some(outcome) = self.review(slot, populations, goal, follower)?
            {
                outcomes[place] = Some(outcome);
                self.field.clear(slot, self.soups[slot].seen.grown(RUN as i64));
                self.soups[slot].task = None;
            }
        }
        Ok(())
    }

    fn start(&mut self, slot: usize, seed: &Bitmap) {
        // Slots start at different heights, or their busy rows would all compete for the same sets of the cache.
        let lift = TILE.1 * (3 * slot as i64 / 2 - 5);
        let (width, height) = (seed.width() as i64, seed.height() as i64);
        // The middle of a tile is where a small seed wakes the fewest.
        let (x, y) = ((AREA.width + TILE.0 - width) / 2, (AREA.height + TILE.1 - height) / 2 + lift);
        let area = Rect { x, y, width, height };
        let mut population = 0;
        for (y, row) in (area.y..).zip((0..seed.height()).map(|y| seed.row(y))) {
            for (x, &bits) in (area.x..).step_by(64).zip(row) {
                self.field.flip(slot, Parity::Even, x, y, bits);
                population += u64::from(bits.count_ones());
            }
        }
        // The empty generation before is no parent, so two steps must work out everything.
        self.field.wake(slot, Parity::Even, area);
        self.field.wake(slot, Parity::Odd, area);
        let soup = &mut self.soups[slot];
        soup.populations.clear();
        soup.populations.push(population);
        soup.escaped.clear();
        soup.searched = Rect::default();
        (soup.seen, soup.steady) = (area.grown(2), CycleFinder::new(2 * STEADY));
    }

    /// Takes in a run's populations, and gives the soup's outcome if the arena is done with it.
    fn review(
        &mut self,
        slot: usize,
        latest: &[u32; RUN],
        goal: Goal,
        follower: &mut Follower,
    ) -> Result<Option<SeedOutcome>> {
        let Arena { field, soups, catalogue, ash } = self;
        let Soup { populations, seen, searched, escaped, steady, .. } = &mut soups[slot];
        populations.extend(latest.iter().zip(escaped.populations()).map(|(&cells, ships)| u64::from(cells + ships)));
        let now = populations.len() as u64 - 1;
        let (last, most) = match goal {
            Goal::Generation(end) if end <= now => return Ok(Some(Fate::ending(&populations[..=end as usize]).into())),
            Goal::Generation(_) => (LAST_GENERATION, u64::MAX),
            // The general tracer is left the time to make its own proof.
            Goal::Lifespan { max_generations, max_population } => {
                (LAST_GENERATION.min(max_generations / 2), max_population)
            }
        };

        let is_asleep = !field.note_due(slot, seen);
        let is_undisturbed = escaped.fly(field, slot, seen);
        let is_within_limits = has_room(*seen) && populations[now as usize] <= most;
        if is_asleep && is_undisturbed && is_within_limits && escaped.miss_all(field, slot, *seen) {
            // The populations of the coming run, which repeat for ever.
            let coming = (0..RUN).map(|at| u64::from(latest[RUN - 2 + at % 2] + escaped.populations()[at]));
            let fate = Fate::repeating(populations, coming.collect(), goal, &follower.budget)?;
            let Some(classifier) = &mut follower.classifier else { return Ok(Some(fate.into())) };
            let objects =
                ash.objects(field, slot, seen.grown(RUN as i64), escaped.shapes(), classifier, &follower.budget);
            return SeedOutcome::with_objects(fate, objects).map(Some);
        }

        let is_back = |(kept, then): &([u32; RUN], u64)| (kept == latest && now - then >= STEADY).then_some(());
        let is_steady =
            !is_asleep && now.is_multiple_of(LOOK_INTERVAL) && steady.look(now, is_back, || (*latest, now)).is_some();
        if is_steady || now >= last || !is_within_limits {
            let words = field.words(slot, seen.grown(RUN as i64)).chain(escaped.words());
            let later = follower.follow(words, goal.after(now).expect("the goal is further on"))?;
            return later.preceded_by(&populations[..now as usize], &follower.budget).map(Some);
        }
        // Ships that a quick search misses keep on widening what is seen.
        if now.is_multiple_of(THOROUGH_SEARCH_INTERVAL) && std::mem::replace(searched, *seen) != *seen {
            escaped.search(Search::Thorough, field, slot, seen, catalogue, &follower.budget)?;
        } else if now.is_multiple_of(LOOK_INTERVAL) {
            escaped.search(Search::Quick, field, slot, seen, catalogue, &follower.budget)?;
        }
        Ok(None)
    }
}
