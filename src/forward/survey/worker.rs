//! One thread's work in a survey: a piece of seeds, run on the engine that suits them.

use std::collections::BTreeSet;
use std::sync::Mutex;

use rustc_hash::FxHashSet;

use super::batch::{Batch, SeedRunner};
use super::finds::Finds;
use super::follower::SeedOutcome;
use super::question::SurveyQuestion;
use super::rows;
use super::seed_set::SeedSet;
use super::tally::Standing;
use crate::forward::census::object::description;
use crate::forward::trace::Trace;
use crate::pattern::Bitmap;
use crate::{Budget, Limit, Result};

/// What some consecutive positions of a shard came to.
#[derive(Default)]
pub(super) struct PieceResult {
    /// Each seed that was run, as its index, the seeds that it stands for, and its trace.
    pub traces: Vec<(u64, u64, Trace)>,
    pub rows: Vec<u8>,
    pub finds: Finds,
}

/// What the workers share.
pub(super) struct SharedWork<'a> {
    pub question: &'a SurveyQuestion,
    pub seeds: &'a SeedSet,
    pub batch: Batch,
    pub writes_rows: bool,
    /// The place that a seed must beat to be listed, as last heard from the tally. It only rises.
    pub bar: Mutex<Standing>,
}

pub(super) struct SurveyWorker<'a> {
    shared: &'a SharedWork<'a>,
    runner: SeedRunner<'a>,
    /// The seeds of the piece that may enter the table: the best standing that each may have, and its place in the piece.
    contenders: Vec<(Standing, usize)>,
    seed: Bitmap,
}

impl<'a> SurveyWorker<'a> {
    pub fn new(shared: &'a SharedWork<'a>, budget: Budget) -> SurveyWorker<'a> {
        SurveyWorker { shared, runner: shared.batch.runner(budget), contenders: Vec::new(), seed: shared.seeds.blank() }
    }

    pub fn run(&mut self, positions: impl Iterator<Item = u64>) -> Result<PieceResult> {
        let SharedWork { seeds, question, .. } = self.shared;
        let (mut piece, mut classes) = (PieceResult::default(), Vec::new());
        for index in positions.map(|position| seeds.index(position)) {
            let mut weight = 0;
            seeds.class(index, |_| weight += 1);
            classes.extend((weight > 0).then_some((index, weight)));
        }
        let bar = *self.shared.bar.lock().expect("nothing panics while holding the bar");
        piece.traces.reserve(classes.len());
        if seeds.grid.is_plane() {
            let draw = &mut |number: usize, seed: &mut Bitmap| {
                seeds.draw(classes[number].0, seed);
                Ok(())
            };
            for (&class, outcome) in classes.iter().zip(self.runner.outcomes(classes.len(), draw, &mut self.seed)?) {
                self.add(class, outcome, bar, &mut piece)?;
            }
        } else {
            for class in classes {
                seeds.draw(class.0, &mut self.seed);
                let outcome = self.runner.follower.on_board(&seeds.pattern(&self.seed)?, question.until)?;
                self.add(class, outcome, bar, &mut piece)?;
            }
        }

        // A second run for `settled` and `cycle` costs more than the first, so only seeds that may be listed get one.
        let (mut best, mut shapes) = (BTreeSet::new(), FxHashSet::default());
        self.contenders.sort_unstable();
        for (at_best, place) in std::mem::take(&mut self.contenders) {
            if best.len() >= question.top && best.last().is_none_or(|last| at_best > *last) {
                break;
            }
            let (index, _, trace) = &mut piece.traces[place];
            let whole = seeds.trace(*index, question.until.relaxed(), &self.runner.follower.budget)?;
            (trace.settled, trace.cycle) = (whole.settled, whole.cycle);
            seeds.draw(*index, &mut self.seed);
            if seeds.likeness(&self.seed).is_none_or(|shape| shapes.insert(shape)) {
                best.insert(Standing::of(question.rank, *index, trace));
                (best.len() > question.top).then(|| best.pop_last());
            }
        }
        Ok(piece)
    }

    /// Adds the outcome of seed `index` and its class of `weight` seeds.
    fn add(
        &mut self,
        (index, weight): (u64, u64),
        SeedOutcome { fate, objects }: SeedOutcome,
        bar: Standing,
        piece: &mut PieceResult,
    ) -> Result<()> {
        let SharedWork { seeds, question, writes_rows, .. } = self.shared;
        let mut trace = fate.trace();
        if fate.growth.is_some() {
            // The start of its growth is known only from where the general tracer took over.
            trace = Trace {
                gave_up: Some(Limit::Reach),
                ..seeds.trace(index, question.until, &self.runner.follower.budget)?
            };
        } else if fate.lifespan.is_some() && fate.gave_up.is_none() && !question.completes_table_last() {
            let at_best = Standing::of(question.rank, index, &Trace { settled: Some(fate.settled_by), ..fate.trace() });
            self.contenders.extend((at_best < bar).then_some((at_best, piece.traces.len())));
        }
        for kind in objects.as_deref().unwrap_or_default().iter().flat_map(|objects| objects.iter()) {
            match &kind.apgcode {
                Some(apgcode) => piece.finds.add(apgcode, weight, &[index])?,
                None => piece.finds.add(&description(kind, seeds.grid), weight, &[index])?,
            }
        }
        if *writes_rows {
            let (figures, mut class) = (rows::figures(&trace), Vec::new());
            seeds.class(index, |member| class.push(member));
            for member in class {
                seeds.draw(member, &mut self.seed);
                rows::write(&mut piece.rows, member, &figures, &self.seed)?;
            }
        }
        piece.traces.push((index, weight, trace));
        Ok(())
    }
}
