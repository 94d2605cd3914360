//! Following one seed to its goal with the general tracer.

use std::sync::Arc;

use crate::forward::census::board;
use crate::forward::objects::{Classifier, Objects};
use crate::forward::tiles::{SIDE, Tiles};
use crate::forward::trace::{Fate, Goal, Plane, TracedBoard, Tracer};
use crate::pattern::Bitmap;
use crate::{Budget, Limit, Pattern, Result, Rule};

/// What became of a seed.
#[derive(Clone)]
pub(crate) struct SeedOutcome {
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

    pub fn preceded_by(&self, populations: &[u64], budget: &Budget) -> Result<SeedOutcome> {
        Ok(SeedOutcome { fate: self.fate.preceded_by(populations, budget)?, objects: self.objects.clone() })
    }
}

/// It keeps its memory from seed to seed.
pub(super) struct Follower {
    plane: Plane,
    tracer: Tracer,
    /// There is one if there is a census.
    pub classifier: Option<Classifier>,
    pub budget: Budget,
}

impl Follower {
    pub fn new(rule: &Rule, takes_census: bool, budget: Budget) -> Follower {
        let (plane, classifier) = (Plane::new(Tiles::empty(rule), rule), takes_census.then(|| Classifier::new(rule)));
        Follower { plane, tracer: Tracer::default(), classifier, budget }
    }

    pub fn on_plane(&mut self, seed: &Bitmap, goal: Goal) -> Result<SeedOutcome> {
        // The middle of a tile is where a small seed wakes the fewest.
        let (left, top) = ((SIDE - seed.width() as i64) / 2, (SIDE - seed.height() as i64) / 2);
        let row = |y: usize| (left..).step_by(64).zip(seed.row(y)).map(move |(x, &bits)| (x, top + y as i64, bits));
        self.follow((0..seed.height()).flat_map(row), goal)
    }

    /// The outcome of the cells that are given as `(x, y, bits)`.
    pub fn follow(&mut self, words: impl Iterator<Item = (i64, i64, u64)>, goal: Goal) -> Result<SeedOutcome> {
        self.plane.clear();
        words.for_each(|(x, y, bits)| self.plane.tiles.flip(x, y, bits));
        let fate = self.tracer.fate(&mut self.plane, goal, &self.budget)?;
        let (Some(classifier), Some(_)) = (&mut self.classifier, fate.lifespan) else { return Ok(fate.into()) };
        let islands = self.plane.islands(&self.budget)?;
        let objects =
            islands.iter().map(|island| classifier.settled_objects(&island.cells, island.period, &self.budget));
        SeedOutcome::with_objects(fate, objects.collect())
    }

    /// The outcome of a seed on a bounded grid.
    pub fn on_board(&mut self, seed: &Pattern, goal: Goal) -> Result<SeedOutcome> {
        let mut traced = TracedBoard::new(seed, &self.budget)?;
        let fate = self.tracer.fate(&mut traced, goal, &self.budget)?;
        let (Some(classifier), Some(_)) = (&mut self.classifier, fate.lifespan) else { return Ok(fate.into()) };
        SeedOutcome::with_objects(fate, board::objects(seed, traced.into_cycle()?, classifier, &self.budget))
    }
}
