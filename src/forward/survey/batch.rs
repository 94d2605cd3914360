//! Tracing many seeds on the plane.
//!
//! Small seeds merge fast: after a few generations most are a pattern that another seed has become too, perhaps
//! moved or mirrored. So each is run that far, put in a standard position, and looked up. A miss runs on from the
//! standard position, so that what is remembered, and by which thread, never affects a result.
//!
//! What does not merge runs in the arena, where seeds end in any order. So each pattern gets a place in a list of
//! outcomes, and those that lead to it are filled in afterwards.

use std::hash::BuildHasher;
use std::sync::{Mutex, MutexGuard};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::arena::Arena;
use super::follower::{Follower, SeedOutcome};
use super::small::{Later, STAGE, SmallStepper, shape_bitmap};
use crate::forward::trace::Goal;
use crate::pattern::{Bitmap, SmallShape};
use crate::{Budget, Result, Rule};

/// The look-ups for one seed, at most. The 4 million kinds of 5x5 seed are 475,000 patterns at the first, 278,000 at
/// the third, and still 224,000 at the fifth.
const STAGES: u8 = 3;

/// Larger seeds hardly ever merge.
const MOST_MERGING_CELLS: usize = 64;

/// The most patterns remembered, in about a gigabyte.
const MOST_REMEMBERED: u64 = 7 << 20;

/// A pattern in its standard position, after so many stages.
type Key = (SmallShape, u8);

/// What the threads of one batch share.
pub(crate) struct Batch {
    rule: Rule,
    goal: Goal,
    takes_census: bool,
    /// In parts, so that threads seldom wait for each other.
    memory: Vec<Mutex<FxHashMap<Key, SeedOutcome>>>,
    /// A part is emptied when it holds this many.
    part_capacity: usize,
}

impl Batch {
    pub fn new(rule: Rule, goal: Goal, takes_census: bool, budget: &Budget) -> Batch {
        /// Far more than there are threads, so that two seldom want one lock.
        const PARTS: u64 = 256;
        // Half of the memory, in tables that may be less than half full. A census's entries hold objects too.
        let entries = (budget.memory() / (5 * size_of::<(Key, SeedOutcome)>() as u64)).min(MOST_REMEMBERED);
        let part_capacity = (entries / PARTS / (1 + u64::from(takes_census))) as usize;
        Batch { rule, goal, takes_census, memory: (0..PARTS).map(|_| Mutex::default()).collect(), part_capacity }
    }

    pub fn runner(&self, budget: Budget) -> SeedRunner<'_> {
        let follower = Follower::new(&self.rule, self.takes_census, budget);
        SeedRunner { batch: self, stepper: SmallStepper::new(&self.rule), follower, arena: None }
    }

    fn part(&self, key: &Key) -> MutexGuard<'_, FxHashMap<Key, SeedOutcome>> {
        let part = (FxBuildHasher.hash_one(key) >> 32) as usize % self.memory.len();
        self.memory[part].lock().expect("nothing panics while holding a part")
    }
}

/// One thread's tools, which keep their memory from seed to seed.
pub(crate) struct SeedRunner<'a> {
    batch: &'a Batch,
    pub(super) stepper: SmallStepper,
    pub(super) follower: Follower,
    arena: Option<Arena>,
}

/// The patterns that some seeds have led to. A number is a place in `outcomes`.
#[derive(Default)]
struct Pending {
    outcomes: Vec<Option<SeedOutcome>>,
    /// Patterns that have these populations and then become another, which comes earlier in the list if it is in it.
    leads: Vec<(usize, [u64; STAGE], usize)>,
    /// The patterns to be remembered.
    new: FxHashMap<Key, usize>,
    /// It is dropped with its seeds if anything fails.
    arena: Option<Arena>,
}

impl Pending {
    fn push(&mut self, outcome: Option<SeedOutcome>) -> usize {
        self.outcomes.push(outcome);
        self.outcomes.len() - 1
    }

    fn outcome(&self, place: usize) -> &SeedOutcome {
        self.outcomes[place].as_ref().expect("the pattern has ended")
    }
}

impl SeedRunner<'_> {
    /// The outcomes of `count` seeds, in order. `draw` gives each from its number, in the room that it is handed.
    pub fn outcomes(
        &mut self,
        count: usize,
        draw: &mut dyn FnMut(usize, &mut Bitmap) -> Result<()>,
        seed: &mut Bitmap,
    ) -> Result<impl Iterator<Item = SeedOutcome> + use<>> {
        let (outcomes, mut places) = (Vec::with_capacity(count + count / 2), Vec::with_capacity(count));
        let (mut pending, goal) =
            (Pending { outcomes, arena: self.arena.take(), ..Pending::default() }, self.batch.goal);
        for number in 0..count {
            draw(number, seed)?;
            let (width, height) = (seed.width(), seed.height());
            places.push(match goal.after(STAGE as u64) {
                Some(later) if width.max(height) <= 16 && (1..=MOST_MERGING_CELLS).contains(&(width * height)) => {
                    let shape = std::array::from_fn(|y| if y < height { seed.row(y)[0] as u16 } else { 0 });
                    self.merge(&shape, 1, later, &mut pending)?
                }
                _ => self.start(seed, goal, &mut pending)?,
            });
        }
        if let Some(arena) = &mut pending.arena {
            arena.finish(&mut self.follower, &mut pending.outcomes)?;
        }
        for (place, populations, later) in std::mem::take(&mut pending.leads) {
            pending.outcomes[place] = Some(pending.outcome(later).preceded_by(&populations, &self.follower.budget)?);
        }
        for (key, &place) in &pending.new {
            let mut part = self.batch.part(key);
            if part.len() >= self.batch.part_capacity {
                part.clear();
            }
            part.insert(*key, pending.outcome(place).clone());
        }
        self.arena = pending.arena.take();
        Ok(places.into_iter().filter_map(move |place| pending.outcomes[place].take()))
    }

    /// Runs `shape` through stage number `stage`, after which `goal` is left, and gives the place of its outcome.
    fn merge(&mut self, shape: &SmallShape, stage: u8, goal: Goal, pending: &mut Pending) -> Result<usize> {
        let (populations, later) = self.stepper.run(shape);
        let later = match later {
            Later::Large(pattern) => self.start(&pattern, goal, pending)?,
            Later::Small(shape) => {
                let key = (shape, stage);
                if let Some(known) = self.batch.part(&key).get(&key) {
                    return Ok(pending.push(Some(known.preceded_by(&populations, &self.follower.budget)?)));
                }
                let place = match (pending.new.get(&key), goal.after(STAGE as u64).filter(|_| stage < STAGES)) {
                    (Some(&place), _) => place,
                    (None, Some(goal)) => self.merge(&shape, stage + 1, goal, pending)?,
                    (None, None) => self.start(&shape_bitmap(&shape), goal, pending)?,
                };
                *pending.new.entry(key).or_insert(place)
            }
        };
        let place = pending.push(None);
        pending.leads.push((place, populations, later));
        Ok(place)
    }

    /// Sets `pattern` going on the engine that suits it, and gives the place of its outcome.
    fn start(&mut self, pattern: &Bitmap, goal: Goal, pending: &mut Pending) -> Result<usize> {
        if !Arena::suits(pattern, goal, &self.follower.budget) {
            return Ok(pending.push(Some(self.follower.on_plane(pattern, goal)?)));
        }
        let place = pending.push(None);
        let arena = pending.arena.get_or_insert_with(|| Arena::new(&self.batch.rule, self.stepper.level));
        arena.add(place, pattern, goal, &mut self.follower, &mut pending.outcomes).map(|()| place)
    }
}
