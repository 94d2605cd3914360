//! Changes an ancestor into another that gives the same target: a sparser one, or a random one.

use std::sync::Arc;

use fastrand::Rng;

use super::past::Past;
use super::strategy::MOST_HEIGHT;
use super::window::{Change, improve};
use crate::backward::problem::cell_set::square;
use crate::backward::problem::{CellSet, Position, Question};
use crate::backward::solve::{Candidate, Report, Technique};
use crate::{Budget, Error, Limit, Result};

/// Each cell's absence is followed for as many generations as keeps the whole to about this many steps.
const STEPS: u64 = 1 << 20;
/// A window's radius and conflicts at first. Both grow with each pass that gains nothing, up to the last level.
const RADIUS: i64 = 3;
const CONFLICTS: u64 = 300;
const LAST_LEVEL: u32 = 8;
/// So many windows are varied. One alone often comes back as it was.
const VARIED: usize = 3;

pub(crate) struct Thinning<'a> {
    question: &'a Question,
    /// The same, with its symmetry folded.
    folded: &'a Question,
    /// The ancestor that it last gave, its generations, and the cells whose windows are still to be tried in this pass.
    given: CellSet,
    past: Option<Past<'a>>,
    untried: Vec<Position>,
    has_gained: bool,
    level: u32,
    random: Rng,
}

impl<'a> Thinning<'a> {
    pub(crate) fn new(question: &'a Question, folded: &'a Question, seed: u64) -> Self {
        let (given, past, untried) = Default::default();
        Self { question, folded, given, past, untried, has_gained: true, level: 0, random: Rng::with_seed(seed) }
    }
}

impl Technique for Thinning<'_> {
    /// `best` must be an ancestor. If it overlaps the target too much, the cells that do so are thinned.
    fn work(&mut self, best: &Candidate, ticks: u64, budget: &Budget) -> Result<Report> {
        if self.level > LAST_LEVEL {
            return Err(Error::gave_up(Limit::Reach, "no window of the ancestor can be made sparser"));
        }
        let budget = &budget.with_work(u64::MAX);
        self.past.take_if(|_| self.given != best.cells);
        let past = self.past.get_or_insert_with(|| Past::of(self.folded, &best.cells, MOST_HEIGHT, budget));
        drop_spare_cells(past, budget);
        let among = self.question.overlaps_too_much(&best.cells).then_some(&*self.folded.live);
        while budget.work_done() < ticks && !budget.is_spent() && self.level <= LAST_LEVEL {
            let radius = RADIUS + i64::from(self.level);
            let Some(at) = self.untried.pop() else {
                self.level += u32::from(!std::mem::take(&mut self.has_gained));
                self.untried = among.map_or(CellSet::clone(past.draft()), |live| past.draft().within(live)).sorted();
                self.random.shuffle(&mut self.untried);
                let mut squares = rustc_hash::FxHashSet::default();
                self.untried.retain(|(x, y)| squares.insert((x.div_euclid(radius + 1), y.div_euclid(radius + 1))));
                continue;
            };
            let span = past.height().min(2 + self.level as usize / 2);
            self.has_gained |=
                improve(past, square(at, radius), Change::FewerCells(among, span), CONFLICTS << self.level, budget);
        }
        self.given = past.space().unfolded(past.draft());
        Ok(Report { cells: Some(self.given.clone()), ..Report::default() })
    }
}

/// Drops whole sparks and single cells from an exact draft, until none can go.
pub(super) fn drop_spare_cells(past: &mut Past, budget: &Budget) {
    let most = (STEPS / past.draft().population().max(1)).max(1) as usize;
    let mut untried = CellSet::clone(past.draft());
    while !untried.is_empty() && !budget.is_spent() {
        let before = Arc::clone(past.draft());
        for group in past.space().groups(&untried).into_iter().take_while(|_| !budget.is_spent()) {
            if group.len() == 1 || !past.propagate(0, group.iter().copied().collect(), most) {
                for cell in group.into_iter().take_while(|_| !budget.is_spent()) {
                    past.propagate(0, CellSet::from_iter([cell]), most);
                    budget.spend(1);
                }
            }
        }
        let dropped = before.without(past.draft());
        untried = past.draft().excerpt(past.space().around(dropped.leaves().map(|(leaf, _)| leaf)));
    }
}

/// An ancestor with the same child as the given one, of a folded question, in which a few places are solved afresh.
pub(crate) fn vary(question: &Question, ancestor: &CellSet, random: &mut Rng, budget: &Budget) -> CellSet {
    let mut past = Past::of(question, ancestor, MOST_HEIGHT, budget);
    let cells = past.draft().sorted();
    for &at in (0..VARIED).filter_map(|_| random.choice(&cells)).collect::<Vec<_>>() {
        improve(&mut past, square(at, RADIUS + 1), Change::Vary(random.u64(..)), 10 * CONFLICTS, budget);
    }
    drop_spare_cells(&mut past, budget);
    question.space.unfolded(past.draft())
}
