//! Tracing many seeds on the plane.
//!
//! Small seeds merge fast: after a few generations most are a pattern that another seed has become too, perhaps
//! moved or mirrored. So each is run that far, put in a standard position, and looked up. A miss runs on from the
//! standard position, so that what is remembered, and by which thread, never affects a result.

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::forward::census::board;
use crate::forward::objects::{Classifier, Objects};
use crate::forward::tiles::{SIDE, Tiles};
use crate::forward::trace::{Fate, Goal, Plane, Trace, TracedBoard, Tracer};
use crate::pattern::{Bitmap, Rect, SmallShape, set_bits, small_canonical};
use crate::{Budget, Limit, Pattern, Result, Rule, Symmetry};

/// The generations run before each look-up.
const STAGES: [usize; 2] = [8, 24];

/// Larger seeds hardly ever merge.
const MOST_MERGING_CELLS: usize = 64;

/// The most patterns remembered, in about a gigabyte.
const MOST_REMEMBERED: u64 = 7 << 20;

/// What became of a seed.
#[derive(Clone)]
pub(super) struct SeedOutcome {
    pub fate: Fate,
    /// Those of each island, if the seed settled and there is a census.
    pub objects: Option<Arc<[Objects]>>,
}

impl From<Fate> for SeedOutcome {
    fn from(fate: Fate) -> SeedOutcome {
        SeedOutcome { fate, objects: None }
    }
}

impl SeedOutcome {
    /// A seed whose objects are beyond reach is listed as unsettled, so that the census holds only what is proved.
    pub fn with_objects(mut fate: Fate, objects: Result<Vec<Objects>>) -> Result<SeedOutcome> {
        if objects.as_ref().is_err_and(|error| error.limit() == Some(Limit::Reach)) {
            fate.gave_up = Some(Limit::Reach);
            return Ok(fate.into());
        }
        Ok(SeedOutcome { fate, objects: Some(objects?.into()) })
    }

    fn preceded_by(&self, populations: &[u64], budget: &Budget) -> Result<SeedOutcome> {
        Ok(SeedOutcome { fate: self.fate.preceded_by(populations, budget)?, objects: self.objects.clone() })
    }
}

/// The outcomes of the patterns met at each stage, in parts so that threads seldom wait for each other.
type Memory = Vec<Mutex<FxHashMap<(u8, SmallShape), SeedOutcome>>>;

/// What the threads of one batch share.
pub(crate) struct Batch {
    rule: Rule,
    goal: Goal,
    takes_census: bool,
    symmetries: Vec<Symmetry>,
    memory: Memory,
    /// A part is emptied when it holds this many.
    part_capacity: usize,
}

impl Batch {
    pub fn new(rule: Rule, goal: Goal, budget: &Budget) -> Batch {
        /// Far more than there are threads, so that two seldom want one lock.
        const PARTS: u64 = 256;
        // Half of the memory, in tables that may be less than half full.
        let entries =
            (budget.memory() / (5 * size_of::<((u8, SmallShape), SeedOutcome)>() as u64)).min(MOST_REMEMBERED);
        let memory = (0..PARTS).map(|_| Mutex::default()).collect();
        Batch {
            rule,
            goal,
            takes_census: false,
            symmetries: rule.symmetries(),
            memory,
            part_capacity: (entries / PARTS) as usize,
        }
    }

    pub(super) fn with_census(self, takes_census: bool) -> Batch {
        // Each entry then holds a list of objects too.
        Batch { takes_census, part_capacity: self.part_capacity / (1 + usize::from(takes_census)), ..self }
    }

    /// One thread's tools, which keep their memory from seed to seed.
    pub fn runner(&self, budget: Budget) -> SeedRunner<'_> {
        let plane = Plane::new(Tiles::empty(&self.rule), &self.rule);
        let classifier = self.takes_census.then(|| Classifier::new(&self.rule));
        SeedRunner { batch: self, plane, classifier, tracer: Tracer::default(), cells: Vec::new(), budget }
    }

    fn part(&self, shape: &SmallShape) -> std::sync::MutexGuard<'_, FxHashMap<(u8, SmallShape), SeedOutcome>> {
        let part = (FxBuildHasher.hash_one(shape) >> 32) as usize % self.memory.len();
        self.memory[part].lock().expect("nothing panics while holding a part")
    }
}

pub(crate) struct SeedRunner<'a> {
    batch: &'a Batch,
    plane: Plane,
    tracer: Tracer,
    cells: Vec<(i64, i64)>,
    /// There is one if there is a census.
    pub(super) classifier: Option<Classifier>,
    pub(super) budget: Budget,
}

impl SeedRunner<'_> {
    pub fn trace(&mut self, seed: &Bitmap) -> Result<Trace> {
        Ok(self.outcome(seed)?.fate.trace())
    }

    pub(super) fn goal(&self) -> Goal {
        self.batch.goal
    }

    /// The outcome of a seed that had these `populations`, and then these cells as `(x, y, bits)`.
    pub(super) fn resume(
        &mut self,
        populations: &[u64],
        words: impl Iterator<Item = (i64, i64, u64)>,
    ) -> Result<SeedOutcome> {
        self.plane.clear();
        words.for_each(|(x, y, bits)| self.plane.tiles.flip(x, y, bits));
        let goal = self.batch.goal.after(populations.len() as u64).expect("the goal is further on");
        self.follow(goal)?.preceded_by(populations, &self.budget)
    }

    fn follow(&mut self, goal: Goal) -> Result<SeedOutcome> {
        let fate = self.tracer.fate(&mut self.plane, goal, &self.budget)?;
        let (Some(classifier), Some(_)) = (&mut self.classifier, fate.lifespan) else { return Ok(fate.into()) };
        let islands = self.plane.islands(&self.budget)?;
        let objects =
            islands.iter().map(|island| classifier.settled_objects(&island.cells, island.period, &self.budget));
        SeedOutcome::with_objects(fate, objects.collect())
    }

    /// The outcome of a seed on a bounded grid.
    pub(super) fn outcome_on_board(&mut self, seed: &Pattern) -> Result<SeedOutcome> {
        let mut traced = TracedBoard::new(seed, &self.budget)?;
        let fate = self.tracer.fate(&mut traced, self.batch.goal, &self.budget)?;
        let (Some(classifier), Some(_)) = (&mut self.classifier, fate.lifespan) else { return Ok(fate.into()) };
        SeedOutcome::with_objects(fate, board::objects(seed, traced.into_cycle()?, classifier, &self.budget))
    }

    pub(super) fn outcome(&mut self, seed: &Bitmap) -> Result<SeedOutcome> {
        self.plane.clear();
        // The middle of a tile is where a small seed wakes the fewest.
        let (left, top) = ((SIDE - seed.width() as i64) / 2, (SIDE - seed.height() as i64) / 2);
        for (y, row) in (top..).zip((0..seed.height()).map(|y| seed.row(y))) {
            (left..).step_by(64).zip(row).for_each(|(x, &bits)| self.plane.tiles.flip(x, y, bits));
        }
        let stage = if seed.width() * seed.height() <= MOST_MERGING_CELLS { 0 } else { STAGES.len() };
        self.staged(stage, self.batch.goal)
    }

    /// The outcome of what is on the plane.
    fn staged(&mut self, stage: usize, goal: Goal) -> Result<SeedOutcome> {
        let Some((lead, goal)) = STAGES.get(stage).and_then(|&lead| Some((lead, goal.after(lead as u64)?))) else {
            return self.follow(goal);
        };
        let mut populations = [self.plane.tiles.population(); 1 + STAGES[STAGES.len() - 1]];
        self.plane.tiles.advance_counting(&mut populations[1..=lead], &self.budget)?;
        let populations = &populations[..lead];
        let Some(shape) = self.shape() else {
            return self.staged(stage + 1, goal)?.preceded_by(populations, &self.budget);
        };
        let key = (stage as u8, shape);
        if let Some(known) = self.batch.part(&shape).get(&key) {
            return known.preceded_by(populations, &self.budget);
        }
        self.plane.clear();
        let left = (SIDE - 16 + i64::from(shape.iter().fold(0, |all, row| all | row).leading_zeros())) / 2;
        let top = (SIDE - shape.iter().rposition(|&row| row != 0).unwrap_or(0) as i64) / 2;
        (top..).zip(shape).for_each(|(y, row)| self.plane.tiles.flip(left, y, row.into()));
        let later = self.staged(stage + 1, goal)?;
        let outcome = later.preceded_by(populations, &self.budget)?;
        let mut part = self.batch.part(&shape);
        if part.len() >= self.batch.part_capacity {
            part.clear();
        }
        part.insert(key, later);
        Ok(outcome)
    }

    /// The canonical form of what is on the plane under the rule's symmetries, if it is small enough.
    fn shape(&mut self) -> Option<SmallShape> {
        self.cells.clear();
        let (mut least, mut most) = ((i64::MAX, i64::MAX), (i64::MIN, i64::MIN));
        for ((left, top), rows) in self.plane.tiles.tiles().filter(|(_, rows)| !rows.is_empty()) {
            for (y, row) in rows.occupied().map(|(y, row)| (top + y as i64, row)) {
                for x in set_bits(row.into()).map(|bit| left + i64::from(bit)) {
                    (least, most) = ((least.0.min(x), least.1.min(y)), (most.0.max(x), most.1.max(y)));
                    self.cells.push((x, y));
                }
            }
        }
        if self.cells.is_empty() {
            return Some(SmallShape::default());
        }
        if most.0 - least.0 >= 16 || most.1 - least.1 >= 16 {
            return None;
        }
        let bounds = Rect { x: least.0, y: least.1, width: most.0 - least.0 + 1, height: most.1 - least.1 + 1 };
        Some(small_canonical(&self.cells, bounds, &self.batch.symmetries))
    }
}
