//! An entry of a census, with the figures of its object.

use rustc_hash::FxHashMap;

use super::answer::{Edge, Emitted, Object, ObjectKind, RuleRange};
use crate::forward::objects::ObjectType;
use crate::forward::ships::Alone;
use crate::forward::trace::{Emitter, summary};
use crate::grid::Topology;
use crate::pattern::{Cells, Point, Rect};
use crate::rule::OFFSETS;
use crate::{Budget, Grid, Pattern, Result, Rule, Symmetry};

/// How an object of `kind` needs the edge of its `grid`, if it does.
fn edge(kind: &ObjectType, grid: Grid) -> Option<Edge> {
    kind.apgcode.is_none().then(|| if grid.topology() == Topology::Walled { Edge::Wall } else { Edge::Wraps })
}

/// An object of `kind` on `grid`, in a few words.
pub(crate) fn description(kind: &ObjectType, grid: Grid) -> String {
    let noun = summary::periodic(kind.period, kind.displacement);
    match edge(kind, grid) {
        None => noun,
        Some(Edge::Wall) => format!("{noun} that leans on a wall"),
        Some(Edge::Wraps) => format!("{noun} that wraps round the grid"),
    }
}

impl Object {
    /// `count` objects of `kind`, which `source` has left.
    pub(super) fn periodic(kind: &ObjectType, count: u64, source: &Pattern, budget: &Budget) -> Result<Object> {
        let mut object = Object {
            apgcode: kind.apgcode.clone(),
            name: kind.name(),
            count,
            kind: match (kind.period, kind.displacement) {
                (1, (0, 0)) => ObjectKind::StillLife,
                (_, (0, 0)) => ObjectKind::Oscillator,
                _ => ObjectKind::Spaceship,
            },
            description: description(kind, source.grid()),
            edge: edge(kind, source.grid()),
            ..Object::bare(&kind.cells, kind.period, kind.displacement, source.rule())
        };
        match object.edge {
            None => object.measure(&kind.cells, &source.rule(), budget)?,
            Some(_) => object.pattern = source.with_cells(kind.cells.clone(), &source.board_origin()),
        }
        Ok(object)
    }

    /// One gun or puffer, which has these `cells` and moves by `displacement` in a period.
    pub(super) fn growing(emitter: &Emitter, cells: &Cells, displacement: (i64, i64), rule: Rule) -> Object {
        let emitted = |(kind, count): &(std::sync::Arc<ObjectType>, u64)| Emitted {
            apgcode: kind.apgcode.clone(),
            name: kind.name(),
            count: *count,
        };
        Object {
            kind: if emitter.shift == (0, 0) { ObjectKind::Gun } else { ObjectKind::Puffer },
            description: format!("{}: {}", emitter.noun(), summary::output(emitter)),
            emits: Some(emitter.emits.iter().map(emitted).collect()),
            ..Object::bare(&crate::forward::objects::code::at_origin(cells.clone()), emitter.period, displacement, rule)
        }
    }

    fn bare(cells: &Cells, period: u64, displacement: (i64, i64), rule: Rule) -> Object {
        Object {
            apgcode: None,
            name: None,
            count: 1,
            kind: ObjectKind::StillLife,
            description: String::new(),
            period,
            displacement,
            populations: None,
            size: None,
            rules: None,
            rotor: None,
            stator: None,
            heat: None,
            edge: None,
            emits: None,
            pattern: Pattern::new(cells.clone(), &Point::default(), Rect::default()).with_rule(rule),
        }
    }

    /// Runs the object, which has these `cells`, through a period on the plane for its figures.
    fn measure(&mut self, cells: &Cells, rule: &Rule, budget: &Budget) -> Result<()> {
        let mut alone = Alone::new(rule);
        let mut phase = alone.run(&cells.iter().collect::<Vec<_>>(), 0, budget)?;
        let (mut ever, mut always, mut changes) = (phase.clone(), phase.clone(), 0);
        let (mut populations, mut size, mut is_met) = ((u64::MAX, 0), (0, 0), [false; 512]);
        let mut neighbourhoods: FxHashMap<(i64, i64), usize> = FxHashMap::default();
        for _ in 0..self.period {
            budget.check()?;
            for ((x, y), (bit, (dx, dy))) in
                phase.iter().flat_map(|cell| OFFSETS.into_iter().enumerate().map(move |at| (cell, at)))
            {
                *neighbourhoods.entry((x - dx, y - dy)).or_default() |= 1 << bit;
            }
            neighbourhoods.drain().for_each(|(_, neighbourhood)| is_met[neighbourhood] = true);
            (ever, always) = (ever.union(&phase), always.intersection(&phase));
            let bounds = if self.kind == ObjectKind::Spaceship { &phase } else { &ever }.bounds().unwrap_or_default();
            size = (size.0.max(bounds.width as u64), size.1.max(bounds.height as u64));
            populations = (populations.0.min(phase.population()), populations.1.max(phase.population()));
            let next = alone.next(budget)?;
            changes += phase.combined(&next, |now, next| now ^ next).population();
            phase = next;
        }
        (self.populations, self.size) = (Some(populations), Some(size));
        if self.kind == ObjectKind::Oscillator {
            (self.rotor, self.stator) = (Some(ever.population() - always.population()), Some(always.population()));
            self.heat = Some(changes as f64 / self.period as f64);
        }
        if rule.symmetries().len() == 8 {
            let met = Rule::from_fn(|neighbourhood| is_met[neighbourhood]);
            let images: Vec<Rule> = Symmetry::all().map(|symmetry| met.transformed(symmetry)).collect();
            // Empty space is met everywhere.
            let is_fixed = |live: usize| live == 0 || images.iter().any(|met| met.next(live));
            let with_others =
                |lives: bool| Rule::from_fn(|live| if is_fixed(live) { rule.next(live) } else { lives }).to_string();
            self.rules = Some(RuleRange { min: with_others(false), max: with_others(true) });
        }
        Ok(())
    }
}
