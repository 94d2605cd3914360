//! Running a survey: pieces of seeds on threads, taken in order into the tally, the CSV and the checkpoint.

use std::io::Write;
use std::ops::Range;

use super::batch::{Batch, Runner};
use super::checkpoint::SavedSurvey;
use super::job::{Job, Source};
use super::tally::Tally;
use super::{Seeds, Survey, SurveyOptions, rows};
use crate::forward::trace::{Goal, Trace, Tracer};
use crate::job::{Part, in_order};
use crate::pattern::Bitmap;
use crate::{Budget, Error, Limit, Result, Shard};

/// What some consecutive positions of a shard came to.
#[derive(Default)]
struct Piece {
    /// Each seed that was run, as its index, the seeds that it stands for, and its trace.
    traces: Vec<(u64, u64, Trace)>,
    rows: Vec<u8>,
}

/// One thread's tools.
struct Worker<'a> {
    source: &'a Source,
    goal: Goal,
    runner: Runner<'a>,
    tracer: Tracer,
    seed: Bitmap,
    class: Vec<u64>,
    writes_rows: bool,
    budget: Budget,
}

impl Worker<'_> {
    fn run(&mut self, positions: impl Iterator<Item = u64>) -> Result<Piece> {
        let Worker { source, seed, class, .. } = self;
        let mut piece = Piece::default();
        for index in positions.map(|position| source.index(position)) {
            class.clear();
            source.class(index, |member| class.push(member));
            if class.is_empty() {
                continue;
            }
            source.draw(index, seed);
            let trace = if source.grid.is_plane() {
                self.runner.trace(seed)?
            } else {
                self.tracer.fate_on_board(&source.pattern(seed)?, self.goal, &self.budget)?.trace
            };
            piece.traces.push((index, class.len() as u64, trace));
            if self.writes_rows {
                let figures = rows::figures(&trace);
                for &member in &*class {
                    if member != index {
                        source.draw(member, seed);
                    }
                    rows::write(&mut piece.rows, member, &figures, seed)?;
                }
            }
        }
        Ok(piece)
    }
}

pub(super) fn run(
    seeds: &Seeds,
    options: &SurveyOptions,
    mut csv: Option<&mut dyn Write>,
    budget: &Budget,
) -> Result<Survey> {
    let job = Job::new(seeds, options)?;
    let (source, goal, shard) = (Source::new(&job)?, job.until, options.shard.unwrap_or(Shard::WHOLE));
    let mut tally = Tally::new(job.clone(), options.shard, &source);
    let (mut checkpoint, mut done) = (None, 0);
    if let Some(folder) = &options.checkpoint {
        let (opened, state) = SavedSurvey::open(folder, &job, shard, csv.is_some(), budget)?;
        if let Some(state) = state {
            tally.absorb(&state.result)?;
            done = state.done;
        }
        checkpoint = Some(opened);
    } else if let Some(csv) = &mut csv {
        csv.write_all(rows::HEADER)?;
    }

    // The shard has every Nth position. `done` and the pieces count those alone.
    let total = shard.share(source.count());
    let (first, length) = (done.min(total), source.piece_length().min(total / 256).max(1));
    let span = |piece: u64| -> Range<u64> {
        let start = first + piece * length;
        start..start.saturating_add(length).min(total)
    };
    let batch = Batch::new(source.rule, goal, budget);
    let writes_rows = checkpoint.as_ref().map_or(csv.is_some(), SavedSurvey::keeps_rows);
    let start = |budget: Budget| {
        let (runner, tracer, seed) = (batch.runner(budget.clone()), Tracer::default(), source.blank());
        let mut worker = Worker { source: &source, goal, runner, tracer, seed, class: Vec::new(), writes_rows, budget };
        move |piece| worker.run(span(piece).map(|nth| shard.unit(nth)))
    };
    let ended = in_order((total - first).div_ceil(length), budget, start, |number, piece: Piece| {
        piece.traces.into_iter().try_for_each(|(index, weight, trace)| tally.add(index, weight, trace))?;
        done = span(number).end;
        if let Some(checkpoint) = &mut checkpoint {
            checkpoint.rows.append(&piece.rows)?;
            if checkpoint.is_due() {
                checkpoint.save(done, tally.survey())?;
            }
        } else if let Some(csv) = &mut csv {
            csv.write_all(&piece.rows)?;
        }
        budget.progress("surveying", done, Some(total));
        budget.afford(tally.bytes(), "the list of seeds")
    });
    // Any other failure may have left a piece half added.
    let gave_up = match ended.as_ref().err().and_then(Error::limit) {
        None | Some(Limit::Reach) => ended.map(|()| None)?,
        limit => limit,
    };
    if let Some(checkpoint) = &mut checkpoint {
        checkpoint.finish(done, tally.survey(), csv)?;
    }
    let survey = Survey { gave_up, ..tally.survey() };
    Ok(Survey { checksum: survey.due_checksum(), ..survey })
}
