//! The objects of an island. Nearly all ash is a few dozen shapes, so what each came to is remembered.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::code::{Coded, Orientations, at_origin};
use super::separate::{Separation, separate};
use crate::forward::ships::Alone;
use crate::pattern::Cells;
use crate::{Budget, Grid, Result, Rule, format};

/// A kind of object.
#[derive(Debug)]
pub(crate) struct ObjectType {
    /// `None` for an object that depends on a grid's edge.
    pub apgcode: Option<String>,
    pub period: u64,
    pub displacement: (i64, i64),
    /// The phase and orientation that the apgcode stands for.
    pub cells: Cells,
}

impl ObjectType {
    pub fn name(&self) -> Option<&'static str> {
        format::name_of(self.apgcode.as_deref()?)
    }
}

/// Some objects, with repeats.
pub(crate) type Objects = Arc<[Arc<ObjectType>]>;

pub(crate) struct Classifier {
    rule: Rule,
    orientations: Orientations,
    alone: Alone,
    /// The objects of periodic cells whose bounds start at (0, 0).
    known: FxHashMap<Cells, Objects>,
    known_bytes: u64,
}

impl Classifier {
    pub fn new(rule: &Rule) -> Classifier {
        let (orientations, alone) = (Orientations::new(rule), Alone::new(rule));
        Classifier { rule: *rule, orientations, alone, known: FxHashMap::default(), known_bytes: 0 }
    }

    /// The objects that `cells` divide into, if alone they come back. Unless they are known already, they are
    /// given `patience` generations to do so.
    pub fn objects(&mut self, cells: &[(i64, i64)], patience: u64, budget: &Budget) -> Result<Option<Objects>> {
        let cells = at_origin(cells.iter().copied().collect());
        if let Some(known) = self.known.get(&cells) {
            return Ok(Some(known.clone()));
        }
        let (mut objects, mut waiting) = (Vec::new(), vec![cells.clone()]);
        while let Some(part) = waiting.pop() {
            if let Some(known) = self.known.get(&part) {
                objects.extend_from_slice(known);
                continue;
            }
            // A part's period divides the whole's, so only the whole can fail here.
            let Some(orbit) = self.alone.orbit(&part.iter().collect::<Vec<_>>(), patience, budget)? else {
                return Ok(None);
            };
            let period = orbit.period() as u64;
            let mut separation = separate(&part, period, orbit.shift, (&self.rule, Grid::PLANE), budget)?;
            let is_hexagonal = self.orientations.are_hexagonal();
            if is_hexagonal || !matches!(separation, Separation::Parts(_)) {
                let Coded { apgcode, cells, shift } = self.code(&part, period, orbit.shift, budget)?;
                // Where the way that it lies can matter, the coded form decides, so that all copies agree.
                if is_hexagonal || matches!(separation, Separation::Division(_)) {
                    separation = separate(&cells, period, shift, (&self.rule, Grid::PLANE), budget)?;
                }
                if let Separation::Whole = separation {
                    let kind = Arc::new(ObjectType {
                        apgcode: Some(apgcode),
                        period,
                        displacement: self.orientations.heading(shift),
                        cells,
                    });
                    self.remember(part, Arc::new([kind.clone()]), budget);
                    objects.push(kind);
                }
            }
            if let Separation::Parts(parts) | Separation::Division(parts) = separation {
                waiting.extend(parts.into_iter().map(at_origin));
            }
        }
        let objects = Objects::from(objects);
        self.remember(cells, objects.clone(), budget);
        Ok(Some(objects))
    }

    /// Like [`Classifier::objects`], for cells that are shown to come back after `period`.
    pub fn settled_objects(&mut self, cells: &[(i64, i64)], period: u64, budget: &Budget) -> Result<Objects> {
        Ok(self.objects(cells, period, budget)?.expect("the cells come back"))
    }

    /// The image of `shift` under the rule's symmetries that lies furthest right, and then down.
    pub fn heading(&self, shift: (i64, i64)) -> (i64, i64) {
        self.orientations.heading(shift)
    }

    pub fn code(&mut self, cells: &Cells, period: u64, shift: (i64, i64), budget: &Budget) -> Result<Coded> {
        self.orientations.code(cells, (period, shift), &mut self.alone, budget)
    }

    fn remember(&mut self, cells: Cells, objects: Objects, budget: &Budget) {
        /// Room for some tens of thousands of islands, which are all but a few in a million of those met.
        const MOST_BYTES: u64 = 16 << 20;
        if self.known_bytes > MOST_BYTES.min(budget.memory() / 8) {
            (self.known, self.known_bytes) = Default::default();
        }
        self.known_bytes += 256 + 3 * cells.bytes() + size_of_val(&*objects) as u64;
        self.known.insert(cells, objects);
    }
}
