//! A gun or puffer as one object: its own period, and what it emits in that.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::growth::GunOrPuffer;
use crate::forward::objects::{Classifier, ObjectType};
use crate::forward::tiles::Tiles;
use crate::{Budget, Result, Rule};

pub(crate) struct Emitter {
    /// The least period of the engine, and how far it moves in that.
    pub period: u64,
    pub shift: (i64, i64),
    /// Each kind of object that it leaves in a period, and how many, the commonest first.
    pub emits: Vec<(Arc<ObjectType>, u64)>,
}

impl Emitter {
    /// For an `engine` that is known to repeat after `period`.
    pub fn new(
        engine: &GunOrPuffer,
        period: u64,
        rule: &Rule,
        classifier: &mut Classifier,
        budget: &Budget,
    ) -> Result<Emitter> {
        let mut counts = BTreeMap::new();
        for cells in &engine.emitted {
            for kind in classifier.settled_objects(cells, period, budget)?.iter() {
                counts.entry(kind.apgcode.clone()).or_insert_with(|| (kind.clone(), 0u64)).1 += 1;
            }
        }
        let mut emits: Vec<_> = counts.into_values().collect();
        emits.sort_by_key(|&(_, count)| Reverse(count));
        let (mut tiles, (dx, dy)) = (Tiles::new(&engine.cells, rule, budget)?, engine.shift);
        let divides_all = |laps: &u64| {
            let totals = emits.iter().map(|&(_, count)| count).chain([period, dx.unsigned_abs(), dy.unsigned_abs()]);
            totals.into_iter().all(|total| total.is_multiple_of(*laps))
        };
        let mut laps = 1;
        for tried in (2..=period).rev().filter(divides_all) {
            tiles.advance(period / tried - tiles.generation(), budget)?;
            if engine.cells.iter().all(|(x, y)| tiles.is_live(x + dx / tried as i64, y + dy / tried as i64)) {
                laps = tried;
                break;
            }
        }
        emits.iter_mut().for_each(|(_, count)| *count /= laps);
        Ok(Emitter { period: period / laps, shift: (dx / laps as i64, dy / laps as i64), emits })
    }

    /// "gun", "rake" or "puffer".
    pub fn noun(&self) -> &'static str {
        match self.shift {
            (0, 0) => "gun",
            _ if self.emits.iter().all(|(kind, _)| kind.displacement != (0, 0)) => "rake",
            _ => "puffer",
        }
    }
}
