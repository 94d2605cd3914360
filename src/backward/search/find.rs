//! Finds one ancestor, or the best miss, by whichever methods suit the question.
//!
//! The `stepwise` search always goes first, since its cost follows the live cells. If it stalls on a question that
//! fits a board, it joins the `race`, which can also prove that there is no answer.

use std::time::Duration;

use super::answer::{Ancestor, Deepest};
use super::options::BackOptions;
use super::polish;
use super::prior::Prior;
use super::race::{DEEP, Ending, Findings, Pace, opening, race};
use super::stepwise::{Rewind, Space};
use crate::backward::problem::{Problem, Scope, Site, Target, in_order};
use crate::backward::sat::Turn;
use crate::forward::{self, RunOptions};
use crate::pattern::{Cells, Rect};
use crate::{Budget, Error, Limit, Result};

/// A board of this many cells is worked on whole without much waste, as is one with a live cell in every so many.
const SMALL_AREA: u128 = 72 * 72;
const DENSE: u128 = 16;
/// The largest dense board on which a near miss is sought whole.
const PICTURE_AREA: u128 = 512 * 512;
/// The most cells, over all generations, of any other board that is worth a race.
const RACE_CELLS: u128 = 1 << 21;
/// The rounds that a draft gets before the race begins: on a compact board, on one far back, and on any other.
const HEAD_STARTS: [u32; 3] = [2, 8, 24];
/// By now a parent's windows and probes are as large as they get.
const LAST_ROUND: u32 = 40;
/// What the search takes at once for each live cell, and the least that it needs.
const CELL_BYTES: u64 = 64;
const LEAST_BYTES: u64 = 1 << 20;
/// The time for reaching the deepest ancestor, and again for tidying it, after the budget has run out.
const PARTING_TIME: Duration = Duration::from_millis(100);

/// Why there is no ancestor.
pub(crate) enum Refutation {
    /// This problem, no harder than the question, has none.
    Problem(Box<Problem>),
    /// Nothing gives the target's cells in this rectangle.
    Part(Rect),
}

pub(crate) enum Finding {
    /// An ancestor, or a near miss, with its cells in the target's coordinates, and whether it is proved the best.
    Answer(Ancestor, Cells, Option<bool>),
    Refuted(Refutation),
    GaveUp(Error, Option<Deepest>),
}

struct Question<'a> {
    target: &'a Target<'a>,
    scope: Scope,
    options: &'a BackOptions,
    space: &'a Space,
    budget: &'a Budget,
}

/// Here [`Scope::Auto`] means any size. The question must have no constraints.
pub(crate) fn find(target: &Target, scope: Scope, options: &BackOptions, budget: &Budget) -> Result<Finding> {
    target.check(scope)?;
    budget.afford(LEAST_BYTES + CELL_BYTES * target.population(), "searching a pattern of this size")?;
    if !options.closest {
        budget.check()?;
    }
    let space = Space::of(target, scope);
    budget.install(|| Question { target, scope, options, space: &space, budget }.answer())
}

/// The sites of a problem that hold the cells, in order. Any that may not be live are left out.
pub(super) fn sites_of(problem: &Problem, cells: &Cells) -> Vec<Site> {
    let free = problem.free();
    in_order(cells.iter().filter(|&(x, y)| free.contains(x, y)).filter_map(|(x, y)| problem.site(x, y)))
}

impl Question<'_> {
    fn answer(&self) -> Result<Finding> {
        let (turn, generations, closest) = (Turn::new(self.budget), self.target.generations(), self.options.closest);
        if generations == 1 && self.target.is_bounded() && self.is_dense() && self.area() <= SMALL_AREA / 4 {
            // On a small, busy grid one guess at the whole board is usually right, and quicker than anything else.
            let prior = Prior::of(&self.target.fates());
            if let Some(findings) = opening(self.target.problem(self.scope, self.budget)?, &prior, self.budget) {
                return self.finish(findings, &prior);
            }
        }
        let mut rewind = Rewind::new(self.space, self.target.live(), &turn);
        let is_compact = self.is_compact();
        if closest && !is_compact {
            return self.come_close(rewind);
        }
        let pace = Pace {
            is_patient: !closest || self.budget.remaining().is_some(),
            has_finder: generations <= DEEP && (generations > 1 || closest),
            // On a large picture the finder's near misses are the better ones.
            has_rewind: !closest || self.area() <= SMALL_AREA,
        };
        // On a small board, parents are better refuted whole.
        rewind.is_probing = generations > 1 || self.area() > SMALL_AREA / 4;
        let head_start = HEAD_STARTS[if is_compact { usize::from(generations > DEEP) } else { 2 }];
        rewind.work(if pace.has_rewind { head_start } else { 0 }, &turn);
        let mut shortage = None;
        if !rewind.is_done() && (closest || !(rewind.is_settled() || turn.is_over())) {
            let prior = Prior::of(&self.target.fates());
            let fits = is_compact || self.area().saturating_mul(generations as u128) <= RACE_CELLS;
            let raced = match fits {
                true => race(self.target, self.scope, pace, &mut rewind, &prior, self.budget),
                false => Err(Error::gave_up(Limit::Reach, "the pattern is too large to decide as a whole")),
            };
            match raced {
                Ok(Findings { ending: Ending::Overtaken, .. }) if rewind.is_done() || !closest => {}
                Ok(Findings { ending: Ending::GaveUp(error), .. }) if !closest => shortage = Some(error),
                Ok(findings) => return self.finish(findings, &prior),
                Err(_) if closest => return self.come_close(rewind),
                Err(error) => shortage = Some(error),
            }
            if generations > 1 || !fits || shortage.as_ref().is_some_and(|error| error.limit() == Some(Limit::Memory)) {
                rewind.is_probing = true;
                rewind.work(LAST_ROUND, &turn);
                rewind.work(if rewind.standing().0 > 1 { u32::MAX } else { 0 }, &turn);
            }
        }
        if turn.is_over() {
            // A beam may have got further than the rest, and following its plan needs no search.
            rewind.work(0, &self.parting_turn());
        }
        match rewind.refuted {
            Some(part) => Ok(Finding::Refuted(Refutation::Part(part))),
            None if rewind.is_done() => self.found(rewind),
            None => self.give_up(rewind, self.budget.check().err().or(shortage).expect("something stopped the search")),
        }
    }

    /// The cells of the board that a race would start with.
    fn area(&self) -> u128 {
        let generations = self.target.generations() as i64;
        let board = self.target.fitted(match self.scope {
            Scope::Auto => self.target.live_bounds().grown(generations),
            Scope::Margin(margin) => self.target.frame().grown(i64::from(margin) + generations),
            Scope::Window => self.target.frame().grown(generations),
        });
        board.width as u128 * board.height as u128
    }

    fn is_dense(&self) -> bool {
        self.area() <= DENSE * u128::from(self.target.population())
    }

    /// Whether the methods that work on a whole board are likely to pay.
    fn is_compact(&self) -> bool {
        let is_shallow = self.target.generations() <= DEEP;
        let pays = if self.options.closest { self.area() <= PICTURE_AREA } else { self.target.generations() > 1 };
        self.area() <= SMALL_AREA || (self.is_dense() && is_shallow && pays)
    }

    fn found(&self, mut rewind: Rewind) -> Result<Finding> {
        rewind.tidy(&Turn::new(self.budget));
        let cells = rewind.draft().expect("the search is done");
        assert!(self.space.has_room_for(&cells), "the search found an ancestor outside its scope");
        if self.options.fewest
            && let Ok(problem) = self.target.problem(self.scope, self.budget)
        {
            let findings = Findings { ending: Ending::Found, best: sites_of(&problem, &cells), problem };
            return self.finish(findings, &Prior::of(&self.target.fates()));
        }
        Ok(Finding::Answer(self.exact(&cells, self.target.generations())?, cells, self.options.fewest.then_some(false)))
    }

    /// Polishes what a race has left.
    fn finish(&self, mut findings: Findings, prior: &Prior) -> Result<Finding> {
        let Self { target, scope, options, budget, .. } = *self;
        let optimal = match findings.ending {
            Ending::Found => polish::sparsest(&mut findings, target, options.fewest, prior, budget),
            Ending::Refuted(problem) if !options.closest => return Ok(Finding::Refuted(Refutation::Problem(problem))),
            Ending::Refuted(_) | Ending::Overtaken => {
                Some(polish::closest(&mut findings, target, scope, prior, budget))
            }
            Ending::GaveUp(_) => Some(false),
        };
        let Findings { ending, problem, best } = findings;
        let check = if let Ending::Found = ending { Ancestor::exact } else { Ancestor::checked };
        Ok(Finding::Answer(
            check(target, &problem, &best),
            best.iter().map(|&site| problem.position(site)).collect(),
            optimal,
        ))
    }

    fn come_close(&self, mut rewind: Rewind) -> Result<Finding> {
        rewind.come_close(&Turn::new(self.budget));
        let cells = rewind.draft().unwrap_or_default();
        let mut miss = self.checked(&cells, self.target.generations())?;
        if miss.mismatches == 0 && rewind.is_done() {
            return self.found(rewind);
        }
        if miss.mismatches > self.target.population() {
            miss = self.checked(&Cells::default(), self.target.generations())?;
        }
        let is_optimal = miss.mismatches == 1 && rewind.refuted.is_some();
        let optimal = (miss.mismatches > 0 || self.options.fewest).then_some(is_optimal);
        Ok(Finding::Answer(miss, cells, optimal))
    }

    fn parting_turn(&self) -> Turn {
        Turn::new(&Budget::default().with_timeout(PARTING_TIME).with_memory(self.budget.memory()))
    }

    fn give_up(&self, mut rewind: Rewind, error: Error) -> Result<Finding> {
        let (_, wrong) = rewind.standing();
        rewind.tidy(&self.parting_turn());
        let Some((generations, cells)) = rewind.deepest() else {
            let known = match &error {
                Error::GaveUp { limit: Limit::Memory | Limit::Reach, known } => format!("; {known}"),
                _ => String::new(),
            };
            let known = format!("no ancestor and no proof yet; the best parent has {wrong} cell(s) wrong{known}");
            return Ok(Finding::GaveUp(error.knowing(known), None));
        };
        let deepest = Deepest { generations, ancestor: self.exact(&cells, generations)? };
        Ok(Finding::GaveUp(error.knowing(deepest.summary(self.target.generations())), Some(deepest)))
    }

    /// Runs cells forward, apart from whatever found them, to count their mismatches.
    fn checked(&self, cells: &Cells, generations: usize) -> Result<Ancestor> {
        let pattern = self.target.earlier(cells.clone(), generations);
        let mismatches = if pattern.grid().is_plane() {
            // The search may have used up the time, and its answer is still wanted.
            let budget = Budget::default().with_threads(1).with_memory(self.budget.memory());
            let run = forward::run(
                &pattern,
                &RunOptions { generations: generations.into(), ..RunOptions::default() },
                &budget,
            )?;
            self.space.mismatches(&self.target.locate(&run.pattern)?, 0, self.target.live())
        } else {
            // The forward engine of a bounded grid would take the whole board.
            self.space.mismatches(cells, generations, self.target.live())
        };
        Ok(Ancestor { pattern, population: cells.population(), mismatches })
    }

    fn exact(&self, cells: &Cells, generations: usize) -> Result<Ancestor> {
        Ok(self.checked(cells, generations)?.expect_exact())
    }
}
