//! Goes back on a tree that is too large, or too repetitive, to be worth expanding.
//!
//! Each generation starts as an earlier phase of the period that most of the pattern has, which HashLife supplies.
//! Passes over the distinct tiles then mend the rest. Nothing is ever redone, so it goes only as deep as comes easily.

use num_traits::ToPrimitive;

use super::answer::{Ancestor, Deepest};
use crate::backward::problem::{check_generations, dated_back};
use crate::backward::solve::stepwise::{TILE, Task, TreeFailure, improve_tiles};
use crate::forward::{self, Engine, RunOptions, Universe};
use crate::pattern::Body;
use crate::{BigInt, Bounds, Budget, Error, Limit, Pattern, Result};

/// A tree is expanded unless it has more live cells than this, and this many for each of its nodes.
const LEAST_POPULATION: u64 = 1 << 19;
const CELLS_PER_NODE: u64 = 64;
const LONGEST_PERIOD: u64 = 64;
/// Where the tiles lie in each pass. The effort doubles once all have been tried.
const OFFSETS: [(i64, i64); 4] = [(0, 0), (TILE / 2, TILE / 2), (TILE / 2, 0), (0, TILE / 2)];
const MOST_ROUNDS: [u32; 4] = [2, 4, 7, 10];

pub(crate) fn is_giant(pattern: &Pattern) -> bool {
    let Body::Tree(tree) = pattern.body() else { return false };
    pattern.size().is_err()
        || pattern.population() > LEAST_POPULATION.max(CELLS_PER_NODE * tree.nodes().len() as u64).into()
}

/// Finds an ancestor of any size. If it fails, `deepest` is as far back as it came.
pub(crate) fn find(
    target: &Pattern,
    generations: usize,
    deepest: &mut Option<Deepest>,
    budget: &Budget,
) -> Result<Ancestor, TreeFailure> {
    check_generations(generations)?;
    budget.install(|| {
        let period = main_period(target, budget)?;
        for depth in 1..=generations {
            let child = deepest.as_ref().map_or(target, |deepest| &deepest.ancestor.pattern);
            let parent = match parent(child, period, depth == generations, budget) {
                Err(TreeFailure::Orphan(_)) if depth > 1 => Err(Error::gave_up(Limit::Reach, "a dead end"))?,
                parent => parent?,
            };
            let population = parent.population().to_u64();
            let population =
                population.ok_or_else(|| Error::gave_up(Limit::Reach, "a parent has over 2^64 live cells"))?;
            let pattern = dated_back(target.with_tree(parent.tree().into_owned()), depth);
            *deepest = Some(Deepest { generations: depth, ancestor: Ancestor { pattern, population, mismatches: 0 } });
            budget.progress_in_depth(depth, generations);
        }
        Ok(deepest.take().expect("there is at least one generation").ancestor)
    })
}

/// By how much a pattern's box must grow to hold another's.
pub(crate) fn overhang(pattern: &Pattern, other: &Pattern) -> Option<u32> {
    let edges = |Bounds { x, y, width, height }: Bounds| [-&x, -&y, x + BigInt::from(width), y + BigInt::from(height)];
    if other.frame().width == 0u8.into() {
        return Some(0);
    }
    let beyond = edges(other.frame().clone())
        .into_iter()
        .zip(edges(pattern.frame().clone()))
        .map(|(theirs, ours)| theirs - ours);
    beyond.fold(BigInt::ZERO, BigInt::max).to_u32()
}

fn run(pattern: &Pattern, generations: u64, budget: &Budget) -> Result<Pattern> {
    let options = RunOptions { generations: generations.into(), engine: Engine::HashLife };
    Ok(forward::run(pattern, &options, &budget.quiet())?.pattern)
}

/// The number of generations after which the most cells are as they were.
fn main_period(pattern: &Pattern, budget: &Budget) -> Result<u64> {
    let (mut universe, mut best) = (Universe::new(pattern)?.with_engine(Engine::HashLife)?, (pattern.population(), 1));
    for period in 1..=LONGEST_PERIOD {
        universe.advance(1, &budget.quiet())?;
        best = best.min((universe.snapshot().symmetric_difference(pattern)?.population(), period));
        if best.0 == 0u8.into() {
            break;
        }
    }
    Ok(best.1)
}

/// A parent that has been run forward.
fn parent(child: &Pattern, period: u64, is_last: bool, budget: &Budget) -> Result<Pattern, TreeFailure> {
    let pass = |draft: &Pattern, (dx, dy): (i64, i64), task| {
        let (target, draft) = (child.translated(dx, dy)?, draft.translated(dx, dy)?);
        match improve_tiles(child.rule(), &target.tree(), &draft.tree(), task, budget) {
            Err(TreeFailure::Orphan(orphan)) => Err(TreeFailure::Orphan(orphan.translated(-dx, -dy)?.into())),
            tree => Ok(child.with_tree(tree?).translated(-dx, -dy)?),
        }
    };
    let is_exact = |draft: &Pattern| run(draft, 1, budget).map(|next| next.same_cells(child));
    let mut draft = run(child, period - 1, budget)?;
    let mut passes = MOST_ROUNDS.into_iter().flat_map(|rounds| OFFSETS.map(|offset| (offset, Task::Mend(rounds))));
    while !is_exact(&draft)? {
        let stuck = || Error::gave_up(Limit::Reach, "some tiles of the tree have neither a parent nor a proof");
        let (offset, task) = passes.next().ok_or_else(stuck)?;
        draft = pass(&draft, offset, task)?;
    }
    for offset in OFFSETS.into_iter().take(if is_last { 2 } else { 0 }) {
        // A dense parent is better than none, if the budget runs out now.
        if let Ok(sparser) = pass(&draft, offset, Task::Thin)
            && is_exact(&sparser).unwrap_or(false)
        {
            draft = sparser;
        }
    }
    Ok(draft)
}
