//! What a pattern holds: cells or a quadtree, with its box, position, generation, rule and grid.

use std::borrow::Cow;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::bounds::{Bounds, Point};
use super::cells::{Cells, CellsBuilder, Rect};
use super::source::Source;
use super::tones::Tones;
use super::tree::{NodeId, Tree};
use crate::error::{Error, Limit, Result};
use crate::grid::Grid;
use crate::meter::Meter;
use crate::rule::Rule;

/// The most 8x8 leaves into which a tree is expanded: about 1 GB if they are scattered.
const MOST_EXPANDED_LEAVES: u64 = 1 << 23;

/// How a pattern's live cells are held. Clones share them.
#[derive(Clone, Debug)]
pub(crate) enum Body {
    /// Counted from the top left of the box.
    Cells(Arc<Cells>),
    /// Only on the plane. The box is the live cells' bounds.
    Tree(Arc<Tree>),
}

/// Live cells in a box, at a position and generation, under a rule and on a grid.
///
/// The box is the size that the pattern was given, grown to hold its live cells. Its dead cells are part of
/// a backward question.
///
/// ```
/// use efil::{Grid, Pattern};
/// let blinker = Pattern::from_fn(3, 3, |_, y| Some(y == 1))?.with_grid(Grid::torus(5, 5)?)?;
/// assert_eq!(blinker.population(), 3u8.into());
/// assert_eq!(blinker.bounds().unwrap().x, (-1).into());
/// # Ok::<(), efil::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pattern {
    pub(super) body: Body,
    pub(super) frame: Bounds,
    /// The `?` cells, counted from the top left of the box.
    pub(super) unspecified: Cells,
    /// Always holds the live and unspecified cells.
    pub(super) grid: Grid,
    pub(crate) rule: Rule,
    pub(crate) generation: BigUint,
    pub(crate) name: Option<String>,
    pub(crate) comments: Vec<String>,
    pub(crate) source: Option<Arc<Source>>,
    /// Only a photograph has them, and no pattern that is made from it.
    pub(crate) tones: Option<Arc<Tones>>,
}

impl Pattern {
    /// A pattern on the plane under B3/S23, in a box from (0, 0).
    /// `cell(x, y)` says whether a cell is live, or is `None` to leave it unspecified.
    pub fn from_fn(width: u32, height: u32, mut cell: impl FnMut(u32, u32) -> Option<bool>) -> Result<Pattern> {
        if u64::from(width) * u64::from(height) > 1 << 36 {
            return Err(Error::invalid("a box given cell by cell has at most 2^36 cells"));
        }
        let frame = Rect::sized(width.into(), height.into());
        let (mut live, mut unspecified) = (CellsBuilder::default(), CellsBuilder::default());
        for (x, y) in frame.cells() {
            match cell(x as u32, y as u32) {
                Some(state) => live.bits(x, y, state.into()),
                None => unspecified.bits(x, y, 1),
            }
        }
        Ok(Pattern::new(live.finish(), &Point::default(), frame).with_unspecified(unspecified.finish()))
    }

    /// A pattern on the plane under B3/S23. `cells` and the `declared` box, which may be empty, count from `origin`.
    pub(crate) fn new(cells: Cells, origin: &Point, declared: Rect) -> Pattern {
        let frame = declared.union(&cells.bounds().unwrap_or_default());
        Pattern::bare(Body::Cells(Arc::new(cells.translated(-frame.x, -frame.y))), Bounds::new(origin, frame))
    }

    /// Like [`Pattern::new`], in the least box that holds the live and the unspecified cells.
    pub(super) fn tight(live: Cells, unspecified: Cells, origin: &Point) -> Pattern {
        let frame = live.bounds().unwrap_or_default().union(&unspecified.bounds().unwrap_or_default());
        Pattern::new(live, origin, frame).with_unspecified(unspecified.translated(-frame.x, -frame.y))
    }

    /// A pattern on the plane under B3/S23.
    pub(crate) fn from_tree(tree: Tree) -> Pattern {
        let frame = tree.bounds().unwrap_or_default();
        Pattern::bare(Body::Tree(Arc::new(tree)), frame)
    }

    pub(super) fn bare(body: Body, frame: Bounds) -> Pattern {
        let (unspecified, generation, name, comments, source, tones) = Default::default();
        Pattern {
            body,
            frame,
            unspecified,
            grid: Grid::PLANE,
            rule: Rule::LIFE,
            generation,
            name,
            comments,
            source,
            tones,
        }
    }

    /// Marks `cells`, which count from the top left of the box and lie inside it, as `?`.
    pub(crate) fn with_unspecified(mut self, cells: Cells) -> Pattern {
        self.unspecified = cells;
        self
    }

    /// The same pattern under another rule.
    pub fn with_rule(mut self, rule: Rule) -> Pattern {
        self.rule = rule;
        self
    }

    /// The same pattern with one more line of comment, which is written with it.
    pub fn with_comment(mut self, comment: &str) -> Pattern {
        self.comments.push(comment.replace(char::is_control, " "));
        self
    }

    /// The same pattern, said to be at another generation.
    pub(crate) fn at_generation(mut self, generation: BigUint) -> Pattern {
        self.generation = generation;
        self
    }

    /// Other `cells`, counted from `origin` and lying on the grid, with this pattern's rule, grid, generation and
    /// notes. The box is the whole board on a finite grid, and otherwise the live cells' bounds.
    pub(crate) fn with_cells(&self, cells: Cells, origin: &Point) -> Pattern {
        let board = self.grid.size().map_or(Rect::default(), |(width, height)| {
            let (x, y) = self.grid.corner();
            let near = |at: BigInt| at.to_i64().expect("the origin is near the board");
            Rect { x: near(x - &origin.0), y: near(y - &origin.1), width, height }
        });
        self.with_metadata(Pattern::new(cells, origin, board))
    }

    /// Like [`Pattern::with_cells`], on the plane.
    pub(crate) fn with_tree(&self, tree: Tree) -> Pattern {
        debug_assert!(self.grid.is_plane());
        self.with_metadata(Pattern::from_tree(tree))
    }

    pub(super) fn with_metadata(&self, other: Pattern) -> Pattern {
        Pattern { name: self.name.clone(), comments: self.comments.clone(), ..self.derived(other) }
    }

    /// `other` with this pattern's rule, grid and generation, but not its name or comments.
    pub(super) fn derived(&self, other: Pattern) -> Pattern {
        let (generation, source) = (self.generation.clone(), self.source.clone());
        Pattern { grid: self.grid, rule: self.rule, generation, source, ..other }
    }

    /// The rule that the pattern runs under.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The grid that the pattern lives on.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The generation that the pattern is at.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// The name that the pattern's file gave it.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        match &self.body {
            Body::Cells(cells) => cells.population().into(),
            Body::Tree(tree) => tree.population(),
        }
    }

    /// The live cells' bounds, or `None` if there are none.
    pub fn bounds(&self) -> Option<Bounds> {
        match &self.body {
            Body::Cells(cells) => Some(Bounds::new(&self.frame.corner(), cells.bounds()?)),
            Body::Tree(tree) => (tree.root() != NodeId::EMPTY).then(|| self.frame.clone()),
        }
    }

    /// The pattern's box.
    pub fn frame(&self) -> &Bounds {
        &self.frame
    }

    /// The live cells as `(x, y)` from the top left of the box, in reading order.
    /// Gives up on a tree that is too large to expand.
    pub fn live_cells(&self) -> Result<Vec<(i64, i64)>> {
        Ok(self.cells()?.iter().collect())
    }

    /// The unspecified (`?`) cells as `(x, y)` from the top left of the box, in reading order.
    pub fn unspecified_cells(&self) -> Vec<(i64, i64)> {
        self.unspecified.iter().collect()
    }

    /// Whether both have the same live and unspecified cells in the same places, whatever their boxes and rules.
    pub fn same_cells(&self, other: &Pattern) -> bool {
        let placed = |cells: &Cells, frame: &Bounds| {
            cells.bounds().map(|at| (Bounds::new(&frame.corner(), at), cells.clone().translated(-at.x, -at.y)))
        };
        placed(&self.unspecified, &self.frame) == placed(&other.unspecified, &other.frame)
            && match (&self.body, &other.body) {
                (Body::Cells(ours), Body::Cells(theirs)) => placed(ours, &self.frame) == placed(theirs, &other.frame),
                _ => self.bounds() == other.bounds() && self.tree().same_cells(&other.tree()),
            }
    }

    pub(crate) fn body(&self) -> &Body {
        &self.body
    }

    pub(crate) fn unspecified(&self) -> &Cells {
        &self.unspecified
    }

    /// Fails if the pattern has `?` cells, which only backward questions allow.
    pub(crate) fn require_specified(&self) -> Result<()> {
        match self.unspecified.iter().next() {
            Some((x, y)) => Err(Error::invalid(format!(
                "the pattern has unspecified cells (`?`), the first in row {}, column {}; it can only go backward",
                y + 1,
                x + 1
            ))),
            None => Ok(()),
        }
    }

    /// The live cells, counted from the top left of the box. A tree is expanded, if it is small enough.
    pub(crate) fn cells(&self) -> Result<Cow<'_, Cells>> {
        match &self.body {
            Body::Cells(cells) => Ok(Cow::Borrowed(cells)),
            Body::Tree(tree) => tree.to_cells(&self.frame, MOST_EXPANDED_LEAVES).map(Cow::Owned).ok_or_else(too_large),
        }
    }

    /// Whether the live cells can be listed one by one.
    pub(crate) fn is_expandable(&self) -> bool {
        !matches!(&self.body, Body::Tree(tree) if !tree.is_expandable(&self.frame, MOST_EXPANDED_LEAVES))
    }

    /// The same pattern held as cells, if it [`Pattern::is_expandable`], and otherwise as it is.
    pub(crate) fn expanded_within(mut self, meter: &Meter) -> Result<Pattern> {
        if let (Body::Tree(tree), true) = (&self.body, self.is_expandable()) {
            self.body = Body::Cells(Arc::new(tree.to_cells_within(&self.frame.corner(), meter)?));
        }
        Ok(self)
    }

    /// The box's width and height, if they are within [`Cells::REACH`].
    pub(crate) fn size(&self) -> Result<(i64, i64)> {
        let small = |side: &BigUint| side.to_i64().filter(|&side| side <= 2 * Cells::REACH);
        small(&self.frame.width).zip(small(&self.frame.height)).ok_or_else(too_large)
    }

    /// The live cells as a tree.
    pub(crate) fn tree(&self) -> Cow<'_, Tree> {
        match &self.body {
            Body::Cells(cells) => Cow::Owned(Tree::from_cells(cells, &self.frame.corner())),
            Body::Tree(tree) => Cow::Borrowed(tree),
        }
    }
}

pub(super) fn too_large() -> Error {
    Error::gave_up(Limit::Reach, "the pattern is too large to hold cell by cell; only a macrocell tree (.mc) holds it")
}
