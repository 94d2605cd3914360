//! Running a survey: pieces of seeds on threads, taken in order into the tally, the CSV and the checkpoint.

use std::io::Write;
use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;

use super::answer::Survey;
use super::batch::Batch;
use super::checkpoint::SavedSurvey;
use super::question::SurveyQuestion;
use super::rows;
use super::seed_set::SeedSet;
use super::tally::SurveyTally;
use super::worker::{PieceResult, SharedWork, SurveyWorker};
use crate::job::{Part, in_order};
use crate::{Budget, Error, Limit, Result, Shard};

pub(super) fn run(
    question: SurveyQuestion,
    shard: Option<Shard>,
    folder: Option<&Path>,
    mut csv: Option<&mut dyn Write>,
    budget: &Budget,
) -> Result<Survey> {
    let seeds = SeedSet::new(&question)?;
    let (mut tally, shard) = (SurveyTally::new(question.clone(), shard, &seeds), shard.unwrap_or(Shard::WHOLE));
    let (mut checkpoint, mut done) = (None, 0);
    if let Some(folder) = folder {
        let (opened, state) = SavedSurvey::open(folder, &question, shard, csv.is_some(), budget)?;
        if let Some(state) = state {
            tally.absorb(&state.result)?;
            done = state.done;
        }
        checkpoint = Some(opened);
    } else if let Some(csv) = &mut csv {
        csv.write_all(rows::HEADER)?;
    }

    // Half of the memory is for the seeds that are remembered, and most of the rest for the lists.
    let batch = Batch::new(seeds.rule, question.until, question.census.is_some(), budget);
    let for_lists = budget.clone().with_memory(budget.memory() / 2);
    let writes_rows = checkpoint.as_ref().map_or(csv.is_some(), SavedSurvey::keeps_rows);
    let shared = SharedWork { question: &question, seeds: &seeds, batch, writes_rows, bar: Mutex::new(tally.bar()) };

    // The shard has every Nth position. `done` and the pieces count those alone.
    let total = shard.share(seeds.count());
    let (first, length) = (done.min(total), piece_length(&seeds, total, budget));
    let span = |piece: u64| -> Range<u64> {
        let start = first + piece * length;
        start..start.saturating_add(length).min(total)
    };
    let start = |budget: Budget| {
        let mut worker = SurveyWorker::new(&shared, budget);
        move |piece| worker.run(span(piece).map(|nth| shard.unit(nth)))
    };
    let ended = in_order((total - first).div_ceil(length), budget, start, |number, piece: PieceResult| {
        piece.traces.into_iter().try_for_each(|(index, weight, trace)| tally.add(index, weight, trace))?;
        tally.finds.absorb(&piece.finds)?;
        *shared.bar.lock().expect("nothing panics while holding the bar") = tally.bar();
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
        budget.check().and_then(|()| for_lists.afford(tally.bytes(), "the list of seeds")).or_else(|error| {
            // A survey that has just ended has not given up.
            if done == total { Ok(()) } else { Err(error) }
        })
    });
    // Any other failure may have left a piece half added.
    let gave_up = match ended.as_ref().err().and_then(Error::limit) {
        None | Some(Limit::Reach) => ended.map(|()| None)?,
        limit => limit,
    };
    drop(shared);
    if let Some(checkpoint) = &mut checkpoint {
        checkpoint.finish(done, tally.survey(), csv)?;
    }
    let mut survey = Survey { gave_up, ..tally.into_survey() };
    for seed in survey.top.iter_mut().filter(|seed| seed.trace.lifespan.is_some() && seed.trace.settled.is_none()) {
        match seeds.trace(seed.index, question.until.relaxed(), &budget.quiet()) {
            Ok(whole) => (seed.trace.settled, seed.trace.cycle) = (whole.settled, whole.cycle),
            Err(error) => {
                survey.gave_up = survey.gave_up.or(Some(error.limit().ok_or(error)?));
                break;
            }
        }
    }
    Ok(Survey { checksum: survey.due_checksum(), ..survey })
}

/// The positions in a piece: some milliseconds' work under Life, unless that would leave threads idle, or the pieces
/// that wait their turn could fill much of the memory.
fn piece_length(seeds: &SeedSet, total: u64, budget: &Budget) -> u64 {
    /// A trace and a row, for each of the pieces that a thread may run ahead by.
    const WAITING_BYTES: u64 = 256 * 256;
    let cells = u64::from(seeds.size.0) * u64::from(seeds.size.1);
    let usual = match (seeds.are_soups(), seeds.rule == crate::Rule::LIFE && seeds.grid.is_plane()) {
        // The arena runs below its pace while the last seeds of a piece end.
        (false, true) => 16 << 10,
        (false, false) => 2048,
        (true, true) => ((128 << 10) / cells).min(512),
        (true, false) => ((16 << 10) / cells).min(256),
    };
    usual.min(total / 128).min(budget.memory() / 4 / budget.threads() as u64 / WAITING_BYTES).max(1)
}
