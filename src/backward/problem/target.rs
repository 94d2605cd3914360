//! The pattern whose ancestors are sought, and the problems that can be posed about it.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::posed::{Edges, Fates, Problem, Scope, Site, Want};
use crate::grid::Topology;
use crate::pattern::{Cells, Point, Rect};
use crate::{Budget, Error, Grid, Limit, Pattern, Result, Rule};

/// The most cells that a problem may have, over all its generations.
const MOST_CELLS: u128 = 1 << 26;
const MOST_GENERATIONS: usize = 1000;

pub(crate) fn check_generations(generations: usize) -> Result<()> {
    match generations {
        0 => Err(Error::invalid("an ancestor is at least 1 generation back")),
        1..=MOST_GENERATIONS => Ok(()),
        _ => Err(Error::gave_up(Limit::Reach, format!("searches go at most {MOST_GENERATIONS} generations back"))),
    }
}

pub(crate) fn fates_of(rule: Rule) -> Fates {
    // A rule numbers a block's cells from the opposite corner.
    std::array::from_fn(|block| rule.next(usize::from((block as u16).reverse_bits() >> 7)))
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
    live: Cells,
    unspecified: Cells,
    generations: usize,
}

impl<'a> Target<'a> {
    pub(crate) fn new(pattern: &'a Pattern, generations: usize) -> Result<Self> {
        check_generations(generations)?;
        let frame = pattern.frame_on_board()?;
        let unspecified = pattern.unspecified().clone().translated(frame.x, frame.y);
        let live = pattern.cells_on_board()?;
        Ok(Self { pattern, origin: pattern.board_origin(), frame, live, unspecified, generations })
    }

    pub(crate) fn fates(&self) -> Fates {
        fates_of(self.pattern.rule())
    }

    pub(crate) fn live(&self) -> &Cells {
        &self.live
    }

    pub(crate) fn unspecified(&self) -> &Cells {
        &self.unspecified
    }

    pub(crate) fn pattern(&self) -> &Pattern {
        self.pattern
    }

    pub(crate) fn grid(&self) -> Grid {
        self.pattern.grid()
    }

    pub(crate) fn population(&self) -> u64 {
        self.live.population()
    }

    pub(crate) fn generations(&self) -> usize {
        self.generations
    }

    /// Whether the grid has no infinite side.
    pub(crate) fn is_bounded(&self) -> bool {
        self.pattern.grid().size().is_some()
    }

    /// Whether a scope lets one ancestor have any size.
    pub(crate) fn is_open(&self, scope: Scope) -> bool {
        scope == Scope::Auto && !self.is_bounded()
    }

    /// The box, or the whole of each finite side.
    pub(crate) fn frame(&self) -> Rect {
        self.fitted(self.frame)
    }

    /// The live cells' bounds, or the whole of each finite side.
    pub(crate) fn live_bounds(&self) -> Rect {
        self.fitted(self.live.bounds().unwrap_or_default())
    }

    /// By how much the box must grow to hold some of a problem's cells.
    pub(crate) fn overhang(&self, problem: &Problem, sites: impl IntoIterator<Item = Site>) -> u32 {
        let cells: Cells = sites.into_iter().map(|site| problem.position(site)).collect();
        self.overhang_of(cells.bounds().unwrap_or_default())
    }

    /// By how much the box must grow to hold a rectangle.
    pub(crate) fn overhang_of(&self, rect: Rect) -> u32 {
        let (frame, both) = (self.frame(), self.fitted(self.frame().union(&rect)));
        let beyond = [frame.x - both.x, both.right() - frame.right(), frame.y - both.y, both.bottom() - frame.bottom()];
        beyond.into_iter().fold(0, i64::max) as u32
    }

    /// The margin that a scope stands for, if any.
    pub(crate) fn margin(&self, scope: Scope) -> Option<u32> {
        match scope {
            Scope::Auto if !self.is_bounded() => Some(1),
            Scope::Margin(margin) => Some(margin),
            Scope::Auto | Scope::Window => None,
        }
    }

    /// Fails if a scope makes no sense on the grid.
    pub(crate) fn check(&self, scope: Scope) -> Result<()> {
        if self.is_bounded() && scope != Scope::Auto {
            let grid = self.pattern.grid();
            return Err(Error::invalid(format!(
                "on the bounded grid {grid} a parent is a whole board; a margin or a window needs the plane"
            )));
        }
        Ok(())
    }

    /// The problem that a scope stands for when ancestors are counted or listed.
    pub(crate) fn problem(&self, scope: Scope, budget: &Budget) -> Result<Problem> {
        self.check(scope)?;
        match scope {
            Scope::Window => self.window(self.frame, budget),
            _ => self.within(self.frame.grown(self.margin(scope).unwrap_or(0).into()), budget),
        }
    }

    /// Ancestors inside `free`, which must hold the live cells, that give the target and nothing else.
    pub(crate) fn within(&self, free: Rect, budget: &Budget) -> Result<Problem> {
        let board = self.board_around(free, budget)?;
        Ok(self.pose(board, self.fitted(free), board))
    }

    /// Patches that give the target inside `matched`, whatever happens outside.
    pub(crate) fn window(&self, matched: Rect, budget: &Budget) -> Result<Problem> {
        let board = self.board_around(matched, budget)?;
        Ok(self.pose(board, board, self.fitted(matched)))
    }

    /// The pattern that has a problem's given cells live, in place and at the ancestors' generation.
    pub(crate) fn ancestor(&self, problem: &Problem, live: &[Site]) -> Pattern {
        self.earlier(live.iter().map(|&site| problem.position(site)).collect(), self.generations)
    }

    /// The pattern that has these cells live, in place and so many generations before the target.
    pub(crate) fn earlier(&self, cells: Cells, generations: usize) -> Pattern {
        dated_back(self.pattern.with_cells(cells, &self.origin), generations)
    }

    /// A pattern's live cells, in the target's coordinates. It must be an ancestor or a descendant.
    pub(crate) fn locate(&self, ancestor: &Pattern) -> Result<Cells> {
        let near = |offset: BigInt| offset.to_i64().expect("a relative lies near its target");
        let corner = ancestor.frame();
        Ok(ancestor
            .cells()?
            .into_owned()
            .translated(near(&corner.x - &self.origin.0), near(&corner.y - &self.origin.1)))
    }

    /// The target's cells inside `frame`. If only some are `kept`, the others are `?`.
    pub(crate) fn excerpt(&self, frame: Rect, kept: Option<&Cells>) -> Result<Pattern> {
        let (live, unspecified): (Cells, Cells) = match kept {
            Some(kept) => (
                self.live.iter().filter(|&(x, y)| kept.contains(x, y)).collect(),
                frame.cells().filter(|&(x, y)| !kept.contains(x, y)).collect(),
            ),
            None => (self.live.clone(), self.unspecified.clone()),
        };
        Pattern::new(live, &self.origin, frame)
            .with_unspecified(unspecified.translated(-frame.x, -frame.y))
            .with_rule(self.pattern.rule())
            .placed_on(self.grid())
    }

    /// `rect`, stretched or cut to the whole of each finite side.
    pub(crate) fn fitted(&self, rect: Rect) -> Rect {
        let grid = self.pattern.grid();
        let (x, width) = grid.width().map_or((rect.x, rect.width), |width| (0, width as i64));
        let (y, height) = grid.height().map_or((rect.y, rect.height), |height| (0, height as i64));
        Rect { x, y, width, height }
    }

    fn board_around(&self, rect: Rect, budget: &Budget) -> Result<Rect> {
        let board = self.fitted(rect.grown(self.generations as i64));
        let Rect { width, height, .. } = board;
        let area = width as u128 * height as u128;
        if area.saturating_mul(self.generations as u128) > MOST_CELLS {
            return Err(Error::gave_up(
                Limit::Reach,
                format!(
                    "the question covers {width}x{height} cells for {} generation(s), and the limit is {MOST_CELLS} \
                     cells in all",
                    self.generations
                ),
            ));
        }
        budget.afford(area as u64, format_args!("a {width}x{height} board"))?;
        Ok(board)
    }

    fn pose(&self, board: Rect, free: Rect, matched: Rect) -> Problem {
        let want = |(x, y)| if matched.contains(x, y) { Want::Dead } else { Want::Any };
        let mut wants: Vec<Want> = board.cells().map(want).collect();
        for (cells, want) in [(&self.live, Want::Live), (&self.unspecified, Want::Any)] {
            for (x, y) in cells.iter().filter(|&(x, y)| matched.contains(x, y)) {
                wants[((y - board.y) * board.width + x - board.x) as usize] = want;
            }
        }
        let (grid, rule) = (self.pattern.grid(), self.pattern.rule());
        let edges = match grid.topology() {
            Topology::Walled => Edges::Plain { wraps: [false; 2] },
            _ if grid.is_plain_torus() => Edges::Plain { wraps: [grid.width().is_some(), grid.height().is_some()] },
            _ => Edges::Twisted(grid),
        };
        let (fates, generations) = (self.fates(), self.generations);
        Problem { rule, fates, generations, board, free, edges, wants, demands: Default::default() }
    }
}
