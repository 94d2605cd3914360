//! One thread's work in a survey: a piece of seeds, run on the engine that suits them.

use std::collections::BTreeSet;
use std::sync::Mutex;

use rustc_hash::FxHashSet;

use super::arena::Arena;
use super::batch::{Batch, SeedOutcome, SeedRunner};
use super::finds::Finds;
use super::question::SurveyQuestion;
use super::rows;
use super::seed_set::SeedSet;
use super::tally::Standing;
use crate::forward::census::object::description;
use crate::forward::trace::Trace;
use crate::pattern::Bitmap;
use crate::{Budget, Limit, Result, simd};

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
    arena: Option<Arena>,
    /// The seeds of the piece that may enter the table: the best standing that each may have, and its place in the piece.
    contenders: Vec<(Standing, usize)>,
    seed: Bitmap,
    class: Vec<u64>,
}

impl<'a> SurveyWorker<'a> {
    pub fn new(shared: &'a SharedWork<'a>, budget: Budget) -> SurveyWorker<'a> {
        let seeds = shared.seeds;
        let has_arena =
            seeds.are_soups() && seeds.grid.is_plane() && Arena::suits(seeds.size, shared.question.until, &budget);
        let (arena, runner) = (has_arena.then(|| Arena::new(&seeds.rule, simd::best())), shared.batch.runner(budget));
        SurveyWorker { shared, runner, arena, contenders: Vec::new(), seed: seeds.blank(), class: Vec::new() }
    }

    pub fn run(&mut self, positions: impl Iterator<Item = u64>) -> Result<PieceResult> {
        let SharedWork { seeds, question, .. } = self.shared;
        let (mut piece, indices) = (PieceResult::default(), positions.map(|position| seeds.index(position)));
        let bar = *self.shared.bar.lock().expect("nothing panics while holding the bar");
        if let Some(arena) = &mut self.arena {
            let draw = |index, seed: &mut Bitmap| seeds.draw(index, seed);
            let mut outcomes = arena.run(indices, draw, &mut self.seed, &mut self.runner)?;
            outcomes.sort_by_cached_key(|&(index, _)| index);
            for (index, outcome) in outcomes {
                self.class.clear();
                self.class.push(index);
                self.add(index, outcome, bar, &mut piece)?;
            }
        } else {
            for index in indices {
                self.class.clear();
                seeds.class(index, |member| self.class.push(member));
                if self.class.is_empty() {
                    continue;
                }
                seeds.draw(index, &mut self.seed);
                let outcome = match seeds.grid.is_plane() {
                    true => self.runner.outcome(&self.seed)?,
                    false => self.runner.outcome_on_board(&seeds.pattern(&self.seed)?)?,
                };
                self.add(index, outcome, bar, &mut piece)?;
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
            let whole = seeds.trace(*index, question.until.relaxed(), &self.runner.budget)?;
            (trace.settled, trace.cycle) = (whole.settled, whole.cycle);
            seeds.draw(*index, &mut self.seed);
            if seeds.likeness(&self.seed).is_none_or(|shape| shapes.insert(shape)) {
                best.insert(Standing::of(question.rank, *index, trace));
                (best.len() > question.top).then(|| best.pop_last());
            }
        }
        Ok(piece)
    }

    /// Adds the outcome of seed `index` and its class.
    fn add(
        &mut self,
        index: u64,
        SeedOutcome { fate, objects }: SeedOutcome,
        bar: Standing,
        piece: &mut PieceResult,
    ) -> Result<()> {
        let SharedWork { seeds, question, writes_rows, .. } = self.shared;
        let (mut trace, weight) = (fate.trace(), self.class.len() as u64);
        if fate.growth.is_some() {
            // The start of its growth is known only from where the general tracer took over.
            trace = Trace { gave_up: Some(Limit::Reach), ..seeds.trace(index, question.until, &self.runner.budget)? };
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
            let figures = rows::figures(&trace);
            for &member in &self.class {
                seeds.draw(member, &mut self.seed);
                rows::write(&mut piece.rows, member, &figures, &self.seed)?;
            }
        }
        piece.traces.push((index, weight, trace));
        Ok(())
    }
}
