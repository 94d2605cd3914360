//! The one search for an ancestor. It asks the `plan` what to run, runs it, and checks and keeps what comes back.

use fastrand::Rng;

use super::plan::{self, Aim, Method, Shape, Stage, State, Step};
use super::turn::{self, Runner};
use crate::backward::problem::cell_set::area;
use crate::backward::problem::{CellSet, Question};
use crate::backward::solve::stepwise::vary;
use crate::backward::solve::{
    Candidate, Exact, LocalSearch, NearMiss, Objective, Outcome, Report, Stepwise, Technique, Thinning,
};
use crate::{Budget, Error, Limit, Result};

/// The least memory that a search needs.
const LEAST_BYTES: u64 = 1 << 20;
/// The ticks for finishing an answer after the time is up.
const OVERTIME: u64 = 200_000;
/// A round has stalled if it removes under one mismatch in this many.
const STALL: u64 = 30;
/// How often a seed's variation is tried, if it breaks a constraint or changes nothing.
const VARIATIONS: usize = 16;

pub(crate) enum Finding {
    /// An ancestor or a near miss, and whether it is proved the best, if that was asked.
    Answer(Candidate, Option<bool>),
    /// Nothing gives these cells of the target.
    Refuted(CellSet),
    /// With the deepest ancestor on the way, and how many generations back that is.
    GaveUp(Error, Option<(usize, CellSet)>),
}

struct Search<'a> {
    question: &'a Question,
    folded: &'a Question,
    shape: Shape,
    seed: u64,
    budget: &'a Budget,
    /// It always meets the constraints.
    best: Candidate,
    found_by: Method,
    is_optimal: bool,
    /// An ancestor that breaks only a bound.
    over_bound: Option<Candidate>,
    refuted: Option<CellSet>,
    heuristics: Vec<(Method, Runner<dyn Technique + Send + 'a>)>,
    exact: Option<(Objective, Runner<Exact<'a>>)>,
    retired: Vec<(Method, Limit)>,
    /// Why the last technique to fail did so.
    failure: Option<Error>,
}

/// With one thread and no deadline, the same arguments always give the same finding.
pub(crate) fn search(question: &Question, aim: Aim, fewest: bool, seed: u64, budget: &Budget) -> Result<Finding> {
    budget.afford(LEAST_BYTES, "a search")?;
    let Some(start) = question.conformed(&CellSet::default()) else { return Ok(Finding::Refuted(CellSet::default())) };
    let (generations, folded) = (question.generations, &question.folded());
    let shape = Shape {
        aim,
        fewest,
        has_deadline: budget.remaining().is_some(),
        generations,
        population: question.live.population(),
        area: area(question.space.fitted(question.near(LocalSearch::margin(generations)).grown(generations as i64))),
        is_bounded: question.space.grid.size().is_some(),
        is_constrained: question.is_constrained(),
        can_fold: !question.is_symmetric_only_at_first(),
    };
    let best = checked(question, start, budget)?;
    budget.install(|| {
        let (over_bound, heuristics, exact, retired, failure) = Default::default();
        let mut search = Search {
            question,
            folded,
            shape,
            seed,
            budget,
            best,
            found_by: Method::Stepwise,
            is_optimal: false,
            over_bound,
            refuted: question.breaks_symmetry().then(CellSet::default),
            heuristics,
            exact,
            retired,
            failure,
        };
        search.run();
        Ok(search.finish())
    })
}

fn checked(question: &Question, cells: CellSet, budget: &Budget) -> Result<Candidate> {
    Candidate::checked(question, cells.clone(), budget)
        .or_else(|error| Candidate::checked(question, cells, &budget.overtime(OVERTIME)).or(Err(error)))
}

impl<'a> Search<'a> {
    fn stage(&self) -> Stage {
        match (&self.refuted, &self.over_bound) {
            _ if self.best.mismatches == 0 => Stage::Found { by: self.found_by },
            (Some(_), _) => Stage::Refuted,
            (None, Some(_)) => Stage::OverBound,
            (None, None) => Stage::Open,
        }
    }

    fn run(&mut self) {
        let (mut round, mut has_stalled) = (0, false);
        while !self.is_optimal && !self.budget.is_spent() {
            let (stage, before) = (self.stage(), self.best.cost());
            let steps =
                plan::next(&self.shape, &State { stage, round, best: before, has_stalled, retired: &self.retired });
            if steps.is_empty() {
                return;
            }
            // Whatever is not needed again gives its memory back.
            let mut methods: Vec<Method> = Vec::new();
            steps
                .iter()
                .flat_map(Step::methods)
                .for_each(|method| methods.extend((!methods.contains(&method)).then_some(method)));
            self.heuristics.retain(|(method, _)| methods.contains(method) || stage == Stage::Open);
            self.exact.take_if(|(objective, _)| !methods.contains(&Method::Exact(*objective)));
            let share = self.budget.clone().with_memory(self.budget.memory() / methods.len() as u64);
            for step in steps {
                if self.stage() == stage && !self.is_optimal && !self.budget.is_spent() {
                    self.play(step, &share);
                }
            }
            has_stalled = STALL * (before.0 - self.best.mismatches) < self.best.mismatches;
            // Turns go on growing from one stage to the next, except that an ancestor is thinned from the start.
            round = if self.stage() != stage && self.best.mismatches == 0 { 0 } else { round + 1 };
        }
    }

    fn start(&self, method: Method, budget: &Budget) -> Result<Box<dyn Technique + Send + 'a>> {
        Ok(match method {
            Method::Stepwise => Box::new(Stepwise::new(self.folded, self.seed, budget)),
            Method::NearMiss => Box::new(NearMiss::new(self.folded, self.seed)),
            Method::Local => Box::new(LocalSearch::new(self.question, self.seed, budget)?),
            Method::Thinning => Box::new(Thinning::new(self.question, self.folded, self.seed)),
            Method::Exact(_) => unreachable!("the solver is no heuristic"),
        })
    }

    fn play(&mut self, step: Step, budget: &Budget) {
        let is_retired = |method: Method| self.retired.iter().any(|&(retired, _)| retired == method);
        let method = step.heuristic.filter(|&method| !is_retired(method));
        let objective = step.exact.filter(|&objective| !is_retired(Method::Exact(objective)));
        if let Some(method) = method.filter(|&method| self.heuristics.iter().all(|(started, _)| *started != method)) {
            match self.start(method, budget) {
                Ok(technique) => self.heuristics.push((method, Runner::new(technique))),
                Err(error) => self.take(method, Err(error)),
            }
        }
        let heuristic =
            self.heuristics.iter_mut().find(|(started, _)| Some(*started) == method).map(|(_, runner)| runner);
        let new = |objective| (objective, Runner::new(Box::new(Exact::new(self.question, objective))));
        let exact = objective.map(|objective| &mut self.exact.get_or_insert_with(|| new(objective)).1);
        let is_over_bound = self.best.mismatches > 0 && self.refuted.is_none();
        let best = self.over_bound.as_ref().filter(|_| is_over_bound).unwrap_or(&self.best);
        let (guessed, proved) = turn::play(heuristic, exact, best, step.ticks, self.shape.aim != Aim::Ancestor, budget);
        method.zip(guessed).into_iter().for_each(|(method, report)| self.take(method, report));
        proved.into_iter().for_each(|report| self.take(Method::Exact(objective.expect("the solver ran")), report));
        if self.best.mismatches == 0 {
            self.budget.progress("live cells", self.best.cells.population(), None);
        }
    }

    /// Learns what it can from a technique's report.
    fn take(&mut self, method: Method, report: Result<Report>) {
        let Report { cells, outcome } = match report {
            Ok(report) => report,
            Err(error) => {
                self.retired.push((method, error.limit().unwrap_or(Limit::Reach)));
                self.exact.take_if(|_| matches!(method, Method::Exact(_)));
                return self.failure = Some(error);
            }
        };
        // An ancestor is wanted however late it comes, and costs no more to check than it did to find.
        let is_exact = matches!(outcome, Outcome::Found) || matches!(method, Method::Thinning | Method::Exact(_));
        let budget = if is_exact { self.budget.overtime(u64::MAX) } else { self.budget.clone() };
        cells.into_iter().for_each(|cells| _ = self.offer(method, cells, &budget));
        match (outcome, method) {
            (Outcome::Refuted(_), Method::Exact(Objective::Population | Objective::Mismatches)) => {
                self.is_optimal = true
            }
            (Outcome::Refuted(part), _) => _ = self.refuted.get_or_insert(part),
            (Outcome::Found, _) => self.retired.push((method, Limit::Reach)),
            (Outcome::Unfinished, _) => {}
        }
    }

    /// Runs cells forward, apart from whatever found them, and keeps them if they are the best so far.
    fn offer(&mut self, method: Method, cells: CellSet, budget: &Budget) -> Result<()> {
        let conformed = self.question.conformed(&cells).expect("some pattern meets the constraints");
        let budget = if conformed == cells { budget } else { self.budget };
        if conformed != cells && self.question.has_bounds() && self.shape.can_fold {
            let candidate = checked(self.question, cells, budget)?;
            self.over_bound = Some(candidate).filter(|candidate| candidate.mismatches == 0).or(self.over_bound.take());
        }
        let candidate = checked(self.question, conformed, budget)?;
        if candidate.cost() < self.best.cost() {
            self.found_by = if self.best.mismatches > 0 { method } else { self.found_by };
            self.best = candidate;
        }
        Ok(())
    }

    fn finish(mut self) -> Finding {
        let (mut deepest, is_open) = (None, self.stage() == Stage::Open && self.shape.aim == Aim::Ancestor);
        if is_open {
            let overtime = self.budget.overtime(OVERTIME);
            deepest = self.heuristics.iter_mut().find_map(|(_, runner)| runner.technique.deepest(&overtime));
            let whole = deepest.take_if(|(depth, _)| *depth == self.question.generations).map(|(_, cells)| cells);
            self.take(Method::Stepwise, Ok(Report { cells: whole, outcome: Outcome::Found }));
        }
        match (self.best.mismatches, self.shape.aim, self.refuted.take()) {
            (0, ..) if self.shape.fewest => Finding::Answer(self.best, Some(self.is_optimal)),
            (0, ..) => Finding::Answer(self.varied().unwrap_or(self.best), None),
            (_, Aim::Ancestor, Some(part)) => Finding::Refuted(part),
            (_, Aim::Ancestor, None) => Finding::GaveUp(self.why_not(), deepest),
            (mismatches, _, refuted) => {
                Finding::Answer(self.best, Some(self.is_optimal || (mismatches == 1 && refuted.is_some())))
            }
        }
    }

    /// Another ancestor that the seed picks. Seed 0 keeps the most natural one.
    fn varied(&self) -> Option<Candidate> {
        let mut random = Rng::with_seed(self.seed);
        let tries =
            (0..VARIATIONS).take_while(|_| self.seed != 0 && self.shape.aim != Aim::Guess && !self.budget.is_spent());
        let mut others = tries.map(|_| vary(self.folded, &self.best.cells, &mut random, self.budget));
        let cells = others.find(|cells| *cells != self.best.cells && self.question.admits(cells))?;
        checked(self.question, cells, self.budget).ok().filter(|other| other.mismatches == 0)
    }

    fn why_not(&mut self) -> Error {
        let known = match &self.over_bound {
            Some(ancestor) => {
                format!("no ancestor within the bounds, and no proof yet; one has {} live cell(s)", ancestor.cost().1)
            }
            None => {
                format!("no ancestor and no proof yet; the nearest miss has {} cell(s) wrong", self.best.mismatches)
            }
        };
        match (self.budget.check(), self.failure.take()) {
            (Err(error), _) => error.knowing(known),
            (Ok(()), Some(Error::GaveUp { limit, known: cause })) => Error::gave_up(limit, format!("{known}; {cause}")),
            (Ok(()), failure) => failure.unwrap_or_else(|| Error::gave_up(Limit::Reach, known)),
        }
    }
}
