//! The pattern whose ancestors are sought: the questions that can be asked about it, and answers as patterns.

use std::sync::Arc;

use super::board::Problem;
use super::cell_set::CellSet;
use super::constraints::Constraints;
use super::question::Question;
use super::region::{Region, Scope};
use crate::pattern::{Cells, Point, Rect};
use crate::{Budget, Error, Grid, Limit, Pattern, Result};

const MOST_GENERATIONS: usize = 1000;
/// What a search takes at once for each live cell.
const CELL_BYTES: u64 = 64;

pub(crate) fn check_generations(generations: usize) -> Result<()> {
    match generations {
        0 => Err(Error::invalid("an ancestor is at least 1 generation back")),
        1..=MOST_GENERATIONS => Ok(()),
        _ => Err(Error::gave_up(Limit::Reach, format!("searches go at most {MOST_GENERATIONS} generations back"))),
    }
}

impl Constraints {
    /// The board on which a target's ancestors are counted or listed.
    pub(crate) fn pose(&self, target: &Target, scope: Scope, budget: &Budget) -> Result<Problem> {
        Problem::new(target.question(target.margin(scope).map_or(scope, Scope::Margin), self, budget)?, budget)
    }
}

/// A pattern with its target's setting, as an ancestor of it: earlier, and without its name and comments.
pub(crate) fn dated_back(mut pattern: Pattern, generations: usize) -> Pattern {
    (pattern.name, pattern.comments) = (None, Vec::new());
    let now = pattern.generation();
    let generation = now - now.clone().min(generations.into());
    pattern.at_generation(generation)
}

/// Coordinates count from [`Pattern::board_origin`]: the grid's corner along a finite side, and the box's
/// along an infinite one.
pub(crate) struct Target<'a> {
    pattern: &'a Pattern,
    origin: Point,
    frame: Rect,
    generations: usize,
}

impl<'a> Target<'a> {
    pub(crate) fn new(pattern: &'a Pattern, generations: usize) -> Result<Self> {
        check_generations(generations)?;
        Ok(Self { pattern, origin: pattern.board_origin(), frame: pattern.frame_on_board()?, generations })
    }

    pub(crate) fn pattern(&self) -> &Pattern {
        self.pattern
    }

    /// Whether the grid has no infinite side.
    pub(crate) fn is_bounded(&self) -> bool {
        self.pattern.grid().size().is_some()
    }

    /// The margin that a scope stands for when ancestors are counted, listed or compared, if any.
    pub(crate) fn margin(&self, scope: Scope) -> Option<u32> {
        Region::of(self.pattern.grid(), scope).margin()
    }

    /// Here [`Scope::Auto`] means any size.
    pub(crate) fn question(&self, scope: Scope, constraints: &Constraints, budget: &Budget) -> Result<Question> {
        let (rule, grid, frame) = (self.pattern.rule(), self.pattern.grid(), self.frame);
        if self.is_bounded() && scope != Scope::Auto {
            return Err(Error::invalid(format!(
                "on the bounded grid {grid} a parent is a whole board; a margin or a window needs the plane"
            )));
        }
        let live = self.pattern.cells_on_board()?;
        budget.afford(CELL_BYTES * live.population(), "a question about a pattern of this size")?;
        let mut question = Question::new(rule, grid, Arc::new(CellSet::from(&live)), self.generations);
        question.unspecified = CellSet::from(&self.pattern.unspecified().clone().translated(frame.x, frame.y));
        question.frame = question.space.fitted(frame);
        let question = match scope {
            Scope::Auto => question,
            Scope::Margin(margin) => question.within(frame.grown(margin.into())),
            Scope::Window => question.window(frame),
        };
        constraints.apply(question, frame)
    }

    /// [`Constraints::pose`] with no constraints.
    #[cfg(test)]
    pub(crate) fn problem(&self, scope: Scope, budget: &Budget) -> Result<Problem> {
        Constraints::default().pose(self, scope, budget)
    }

    /// The pattern that has these cells live, in place and so many generations before the target.
    pub(crate) fn earlier(&self, cells: &CellSet, generations: usize) -> Pattern {
        dated_back(self.pattern.with_cells(cells.to_cells(), &self.origin), generations)
    }

    /// A pattern with this box, and the target's rule and grid.
    pub(crate) fn boxed(&self, frame: Rect, live: Cells, unspecified: Cells) -> Result<Pattern> {
        self.boxed_on(self.pattern.grid(), frame, live, unspecified)
    }

    pub(crate) fn boxed_on(&self, grid: Grid, frame: Rect, live: Cells, unspecified: Cells) -> Result<Pattern> {
        Pattern::new(live, &self.origin, frame)
            .with_unspecified(unspecified.translated(-frame.x, -frame.y))
            .with_rule(self.pattern.rule())
            .placed_on(grid)
    }

    /// An ancestor's live cells, in the target's coordinates.
    #[cfg(test)]
    pub(crate) fn locate(&self, ancestor: &Pattern) -> Result<Cells> {
        let near = |offset: crate::BigInt| i64::try_from(offset).expect("an ancestor lies near its target");
        let corner = ancestor.frame();
        Ok(ancestor
            .cells()?
            .into_owned()
            .translated(near(&corner.x - &self.origin.0), near(&corner.y - &self.origin.1)))
    }
}
