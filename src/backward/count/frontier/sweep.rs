//! One sweep in an elimination order, from an empty frontier to an empty one.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::diagram::{Change, Diagram};
use super::filter::{EITHER, Filter, Origin};
use super::order::{DEAD, EliminationOrder, LIVE};
use super::states::StateList;
use crate::Result;
use crate::backward::count::job::{CountJob, Counts, ticks};
use crate::backward::problem::in_order;

/// The name in a checkpoint of a sweep over the whole board.
pub(crate) const WHOLE_SWEEP: &str = "walk";

/// Choosing a cell and summing one out, on a 3 GHz core: for the step's tables, for each state, and for
/// each word of its ways.
const SECONDS_PER_STEP: f64 = 3e-6;
const SECONDS_PER_STATE: f64 = 16e-9;
const SECONDS_PER_LIMB: f64 = 2e-9;

/// The present number of states is taken to last this many steps, and the average so far thereafter.
const PERSISTENCE: usize = 32;

/// When a sweep stops early.
#[derive(Clone, Copy)]
pub(super) struct SweepLimits {
    pub(super) states: usize,
    pub(super) bytes: u64,
    /// For the time so far and the time that seems to remain.
    pub(super) seconds: f64,
    /// Whether to stop as soon as the states are on course to pass their limit.
    pub(super) extrapolates: bool,
}

pub(super) struct FrontierResult {
    /// `None` if a limit was passed.
    pub(super) tally: Option<Counts>,
    /// Estimated from the work done.
    pub(super) seconds: f64,
}

/// How far a sweep has come.
#[derive(Default, Serialize, Deserialize)]
struct StepsDone {
    /// The next step.
    step: u32,
    /// The steps whose cells are on the frontier, from the lowest bit up.
    frontier: Vec<u32>,
    /// The states made so far, over all steps.
    made: usize,
    seconds: f64,
}

impl StepsDone {
    /// Accounts for a step that makes `length` states, and guesses how long the whole sweep takes.
    fn project(&mut self, length: usize, limbs: usize, steps: usize) -> f64 {
        let cost = |states: f64, limbs: f64| SECONDS_PER_STEP + states * (SECONDS_PER_STATE + limbs * SECONDS_PER_LIMB);
        self.made += length;
        self.seconds += cost(length as f64, limbs as f64);
        let (done, left) = (f64::from(self.step + 1), steps - 1 - self.step as usize);
        let (soon, later) = (left.min(PERSISTENCE) as f64, left.saturating_sub(PERSISTENCE) as f64);
        // The ways lengthen steadily.
        let later_limbs = limbs as f64 + (limbs - 1) as f64 * later / done / 2.0;
        self.seconds + soon * cost(length as f64, limbs as f64) + later * cost(self.made as f64 / done, later_limbs)
    }
}

/// A low guess at the states once `lacking` more cells are on the frontier, from the states of each step so far.
fn extrapolate(lengths: &[usize], lacking: usize) -> usize {
    /// With fewer states, going on costs little and tells more.
    const LEAST_STATES: usize = 1 << 20;
    const STEPS: usize = 8;
    /// The share of the recent rate that is taken to last.
    const CAUTION: f64 = 0.75;
    match lengths.last_chunk::<{ STEPS + 1 }>() {
        Some(&[then, .., now]) if now >= LEAST_STATES => {
            (now as f64 * (now as f64 / then as f64).powf(CAUTION * lacking as f64 / STEPS as f64)) as usize
        }
        _ => 0,
    }
}

impl EliminationOrder<'_> {
    /// Counts the parents in which the first long-lived cells are as `fixed` says, and fills in any `diagram`.
    pub(super) fn sweep(
        &self,
        fixed: &[bool],
        limits: SweepLimits,
        mut diagram: Option<&mut Diagram>,
    ) -> Result<FrontierResult> {
        let CountJob { problem, budget, checkpoint, .. } = self.job;
        let (mut at, mut states) = (StepsDone::default(), StateList::start());
        if fixed.is_empty()
            && let Some((saved, mut source)) = checkpoint.load_with(WHOLE_SWEEP)?
        {
            (at, states) = (saved, StateList::read(&mut source)?);
        }
        let (mut filter, mut spare, mut choices) = (Filter::new(problem.fates()), StateList::default(), Vec::new());
        let (mut lengths, width) = (Vec::new(), self.width() as usize);
        while (at.step as usize) < self.len() {
            if fixed.is_empty() {
                self.report(&at, &states)?
            } else {
                budget.check()?
            }
            let state = self.long_lived.binary_search(&at.step).ok().and_then(|index| fixed.get(index));
            let allowed = state.map_or(EITHER, |&live| 1 << u8::from(live));
            filter.choose(&self.blocks(&at), allowed, states.keys(), &mut choices);
            self.counters.bar(at.step, states.keys(), &mut choices);
            let length: usize = choices.iter().map(|choice| usize::from(choice - choice / 2)).sum();
            lengths.push(length);
            let extrapolated = if limits.extrapolates && fixed.is_empty() {
                extrapolate(&lengths, width.saturating_sub(at.frontier.len() + 1))
            } else {
                0
            };
            let kept = diagram.as_ref().map_or(0, |diagram| 2 * diagram.bytes);
            let is_large =
                length.max(extrapolated) > limits.states || kept + length as u64 * states.bytes_each() > limits.bytes;
            let (before, projected) = (at.seconds, at.project(length, states.limbs(), self.len()));
            budget.spend(ticks(at.seconds - before));
            if projected > limits.seconds || is_large || length == 0 {
                return Ok(FrontierResult { tally: (length == 0).then(|| self.job.no_parents()), seconds: at.seconds });
            }

            let rank = |&step: &u32| Reverse(self.needed_until[step as usize]);
            let index = at.frontier.partition_point(|other| rank(other) < rank(&at.step));
            at.frontier.insert(index, at.step);
            let (bit, increment) = (self.bit(index), self.counters.increment(at.step));
            if let Some(diagram) = &mut diagram {
                let sites = in_order(self.leaders[at.step as usize].into_iter().flat_map(|site| problem.orbit(site)));
                diagram.changes.push(Change::Add { bit, increment, sites });
            }
            states.add_cell(bit, &choices, length, increment, &mut spare);
            std::mem::swap(&mut states, &mut spare);
            while at.frontier.pop_if(|other| self.needed_until[*other as usize] == at.step).is_some() {
                let bit = self.bit(at.frontier.len());
                if let Some(diagram) = &mut diagram {
                    diagram.bytes += states.bytes() + size_of::<Change>() as u64;
                    diagram.changes.push(Change::Drop { bit, before: states.trimmed() });
                }
                states.drop_cell(bit, &mut spare);
                std::mem::swap(&mut states, &mut spare);
            }
            at.step += 1;
        }
        if let Some(diagram) = diagram {
            diagram.ends = states.iter().collect();
        }
        let mut tally = self.job.no_parents();
        states.iter().for_each(|(key, ways)| tally[self.counters.entry(key)] += ways);
        Ok(FrontierResult { tally: Some(tally), seconds: at.seconds })
    }

    /// Shows progress, checks the budget, and saves the sweep if that is due or the budget is spent.
    fn report(&self, at: &StepsDone, states: &StateList) -> Result<()> {
        let CountJob { budget, checkpoint, .. } = self.job;
        budget.progress("sweeping a frontier", at.step.into(), Some(self.len() as u64));
        let outcome = budget.check();
        if outcome.is_err() || checkpoint.is_due(states.bytes()) {
            checkpoint.save_with(WHOLE_SWEEP, at, |sink| states.write(sink))?;
        }
        outcome.map_err(|error| checkpoint.stopped(error, f64::from(at.step) / self.len() as f64))
    }

    /// The key's bit for a place on the frontier.
    fn bit(&self, index: usize) -> u32 {
        self.counters.bits() + index as u32
    }

    /// The transitions that hold the next step's cell.
    fn blocks(&self, at: &StepsDone) -> Vec<[Origin; 10]> {
        let source = |step: u32| match at.frontier.iter().position(|&kept| kept == step) {
            Some(index) => Origin::Key(self.bit(index)),
            None if step == DEAD || step == LIVE => Origin::Fixed(step == LIVE),
            None if step == at.step => Origin::New,
            None => Origin::Later,
        };
        let touches = self.touches[self.touches.partition_point(|touch| touch.0 < at.step)..].iter();
        let numbers = touches.take_while(|touch| touch.0 == at.step).map(|touch| touch.1);
        numbers.filter_map(|number| Some(self.transition(number)?.map(source))).collect()
    }
}
