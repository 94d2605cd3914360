//! One thread's work in a survey: a piece of seeds, run on the engine that suits them.

use std::sync::Mutex;

use super::arena::Arena;
use super::batch::{Batch, SeedOutcome, SeedRunner};
use super::finds::Finds;
use super::question::SurveyQuestion;
use super::rows;
use super::seed_set::SeedSet;
use super::tally::Standing;
use crate::forward::trace::{Trace, Tracer};
use crate::pattern::Bitmap;
use crate::{Budget, Result, simd};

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
    tracer: Tracer,
    seed: Bitmap,
    class: Vec<u64>,
}

impl<'a> SurveyWorker<'a> {
    pub fn new(shared: &'a SharedWork<'a>, budget: Budget) -> SurveyWorker<'a> {
        let seeds = shared.seeds;
        let has_arena =
            seeds.are_soups() && seeds.grid.is_plane() && Arena::suits(seeds.size, shared.question.until, &budget);
        let (arena, runner) = (has_arena.then(|| Arena::new(&seeds.rule, simd::best())), shared.batch.runner(budget));
        SurveyWorker { shared, runner, arena, tracer: Tracer::default(), seed: seeds.blank(), class: Vec::new() }
    }

    pub fn run(&mut self, positions: impl Iterator<Item = u64>) -> Result<PieceResult> {
        let SharedWork { seeds, question, .. } = self.shared;
        let bar = *self.shared.bar.lock().expect("nothing panics while holding the bar");
        let (mut piece, indices) = (PieceResult::default(), positions.map(|position| seeds.index(position)));
        if let Some(arena) = &mut self.arena {
            let draw = |index, seed: &mut Bitmap| seeds.draw(index, seed);
            let mut outcomes = arena.run(indices, draw, &mut self.seed, &mut self.runner)?;
            outcomes.sort_by_cached_key(|&(index, _)| index);
            for (index, outcome) in outcomes {
                self.class.clear();
                self.class.push(index);
                self.add(index, outcome, bar, &mut piece)?;
            }
            return Ok(piece);
        }
        for index in indices {
            self.class.clear();
            seeds.class(index, |member| self.class.push(member));
            if self.class.is_empty() {
                continue;
            }
            seeds.draw(index, &mut self.seed);
            let outcome = if seeds.grid.is_plane() {
                self.runner.outcome(&self.seed)?
            } else {
                self.tracer.fate_on_board(&seeds.pattern(&self.seed)?, question.until, &self.runner.budget)?.into()
            };
            self.add(index, outcome, bar, &mut piece)?;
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
        let (mut trace, weight) = (fate.trace, self.class.len() as u64);
        // A cycle costs more than the rest of a trace, and only the few seeds that are listed show theirs.
        if fate.recurs && Standing::of(question.rank, index, &trace) < bar {
            trace.cycle = seeds.trace(index, question.until.relaxed(), &self.runner.budget)?.cycle;
        }
        piece.traces.push((index, weight, trace));
        for kind in objects.as_deref().unwrap_or_default().iter().flat_map(|objects| objects.iter()) {
            piece.finds.add(&kind.apgcode, weight, &[index])?;
        }
        if *writes_rows {
            let figures = rows::figures(&trace);
            for &member in &self.class {
                seeds.draw(member, &mut self.seed);
                rows::write(&mut piece.rows, member, &figures, &self.seed)?;
            }
        }
        Ok(())
    }
}
