//! A rectangle of the plane as a grid of dots, each a square of 2^shrink cells a side.
//!
//! Dots line up with a quadtree's nodes, so a huge tree is drawn from the densities of the nodes in view and
//! never expanded. The work grows with the dots and the stored nodes, and not with the cells.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};

use crate::pattern::{Body, Cells, Node, NodeId, Point, Tree, set_bits};
use crate::{Bounds, Pattern};

/// The number of shades of a dot with live cells.
pub(super) const DENSITIES: u8 = 24;
/// The shade of the sparsest dot, which keeps a lone glider visible.
const FAINTEST: f32 = 0.25;
/// Past this, a dot's side does not fit the integers in which cells are placed.
const MOST_SHRINK_OF_CELLS: u64 = 62;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shade {
    Dead,
    /// From 1 to [`DENSITIES`], which is the densest dot in view.
    Live(u8),
    Unspecified,
    /// Beyond a bounded grid's edge.
    Outside,
}

impl Shade {
    /// The shade of a dot that has this share of the densest dot's live cells.
    pub fn of_share(share: f32) -> Shade {
        Shade::Live(((FAINTEST + (1.0 - FAINTEST) * share.sqrt()) * f32::from(DENSITIES)).round() as u8)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Viewport {
    /// The top left dot, counted in dots from the cell (0, 1), where a tree's quadrants meet.
    left: BigInt,
    top: BigInt,
    pub shrink: u64,
    pub width: usize,
    pub height: usize,
}

/// What a picture of `pattern` shows: the board along a grid's finite sides, and its own box along the others.
pub(super) fn area(pattern: &Pattern) -> Bounds {
    let (grid, frame, (x, y)) = (pattern.grid(), pattern.frame(), pattern.board_origin());
    let side = |board: Option<u64>, own: &BigUint| board.map_or_else(|| own.clone().max(BigUint::one()), BigUint::from);
    Bounds { x, y, width: side(grid.width(), &frame.width), height: side(grid.height(), &frame.height) }
}

impl Viewport {
    /// The most detailed view of all of `area` within `width` by `height` dots.
    pub fn fit(area: &Bounds, width: usize, height: usize) -> Viewport {
        // An area around the origin takes two dots however large they are.
        let (width, height) = (width.max(2), height.max(2));
        let least = |side: &BigUint, room: usize| side.bits().saturating_sub(u64::from(room.ilog2()) + 1);
        let view = |shrink| Viewport::covering(area, shrink, width, height);
        (least(&area.width, width).max(least(&area.height, height))..).find_map(view).expect("large dots hold any area")
    }

    /// The dots of this size that cover `area`, unless they are more than `width` by `height`.
    pub fn covering(area: &Bounds, shrink: u64, width: usize, height: usize) -> Option<Viewport> {
        let dots = |start: &BigInt, length: &BigUint, room: usize| {
            let (first, last) = (start >> shrink, (start + BigInt::from(length.clone()) - 1u8) >> shrink);
            let count = (last - &first + 1u8).to_usize().filter(|&count| count <= room)?;
            Some((first, count))
        };
        let (left, width) = dots(&area.x, &area.width, width)?;
        let (top, height) = dots(&(&area.y - 1), &area.height, height)?;
        Some(Viewport { left, top, shrink, width, height })
    }

    /// The view whose middle dot holds the cell `centre`.
    pub fn around(centre: &Point, shrink: u64, width: usize, height: usize) -> Viewport {
        let (left, top) = ((&centre.0 >> shrink) - width / 2, ((&centre.1 - 1u8) >> shrink) - height / 2);
        Viewport { left, top, shrink, width, height }
    }

    pub fn grown(self, dots: usize) -> Viewport {
        let (width, height) = (self.width + 2 * dots, self.height + 2 * dots);
        Viewport { left: self.left - dots, top: self.top - dots, width, height, ..self }
    }

    /// The top left cell of a dot.
    pub fn cell(&self, column: usize, row: usize) -> Point {
        ((&self.left + column) << self.shrink, ((&self.top + row) << self.shrink) + 1)
    }

    /// Some of this view's rows.
    pub fn band(&self, rows: std::ops::Range<usize>) -> Viewport {
        Viewport { top: &self.top + rows.start, height: rows.len(), ..self.clone() }
    }

    /// Each dot's shade, by rows.
    pub fn shades(&self, pattern: &Pattern) -> Vec<Shade> {
        self.shades_against(pattern, 0.0)
    }

    /// The weight of the densest dot.
    pub fn densest(&self, pattern: &Pattern) -> f32 {
        self.weigh(pattern).into_iter().fold(0.0, f32::max)
    }

    fn weigh(&self, pattern: &Pattern) -> Vec<f32> {
        match pattern.body() {
            Body::Cells(cells) => self.weigh_cells(cells, &pattern.frame().corner()),
            Body::Tree(tree) => self.weigh_tree(tree),
        }
    }

    /// Like [`Viewport::shades`], for part of a picture that has a dot as dense as `densest` elsewhere.
    pub fn shades_against(&self, pattern: &Pattern, densest: f32) -> Vec<Shade> {
        let (corner, live) = (pattern.frame().corner(), self.weigh(pattern));
        let (grid, (left, top)) = (pattern.grid(), pattern.grid().corner());
        let columns = self.dots_on_board(&self.left, self.width, left, grid.width());
        let rows = self.dots_on_board(&self.top, self.height, top - 1, grid.height());
        let mut shades = vec![Shade::Outside; live.len()];
        for row in rows {
            shades[row * self.width..][columns.clone()].fill(Shade::Dead);
        }
        if !pattern.unspecified().is_empty() {
            occupied(&self.weigh_cells(pattern.unspecified(), &corner)).for_each(|at| shades[at] = Shade::Unspecified);
        }
        let densest = occupied(&live).map(|at| live[at]).fold(densest, f32::max);
        for at in occupied(&live) {
            shades[at] = Shade::of_share(live[at] / densest);
        }
        shades
    }

    /// Along one side, which of the `dots` in view touch the board, which has `length` cells from `start`.
    fn dots_on_board(
        &self,
        first_dot: &BigInt,
        dots: usize,
        start: i64,
        length: Option<u64>,
    ) -> std::ops::Range<usize> {
        let Some(length) = length else { return 0..dots };
        let clamped = |dot: BigInt| (dot - first_dot).max(BigInt::ZERO).to_usize().map_or(dots, |at| at.min(dots));
        clamped(BigInt::from(start) >> self.shrink)..clamped(((BigInt::from(start) + length - 1u8) >> self.shrink) + 1)
    }

    fn add(&self, weights: &mut [f32], column: i128, row: i128, weight: f32) {
        if (0..self.width as i128).contains(&column) && (0..self.height as i128).contains(&row) {
            weights[row as usize * self.width + column as usize] += weight;
        }
    }

    /// For each dot, a number in proportion to its `cells`, whose (0, 0) lies at `origin`.
    fn weigh_cells(&self, cells: &Cells, origin: &Point) -> Vec<f32> {
        if self.shrink > MOST_SHRINK_OF_CELLS {
            return self.weigh_tree(&Tree::from_cells(cells, origin));
        }
        let mut weights = vec![0.0; self.width * self.height];
        let (left, top) = self.cell(0, 0);
        let near = |offset: BigInt| offset.to_i128().filter(|offset| offset.unsigned_abs() < 1 << 126);
        let Some((dx, dy)) = near(&origin.0 - left).zip(near(&origin.1 - top)) else { return weights };
        for (x, y, mut word) in cells.words() {
            let (x, row) = (dx + i128::from(x), (dy + i128::from(y)) >> self.shrink);
            while word != 0 && (0..self.height as i128).contains(&row) {
                let column = (x + i128::from(word.trailing_zeros())) >> self.shrink;
                let inside = word & u64::MAX >> (64 - (((column + 1) << self.shrink) - x).min(64));
                self.add(&mut weights, column, row, inside.count_ones() as f32);
                word ^= inside;
            }
        }
        weights
    }

    /// Like [`Viewport::weigh_cells`], for a tree.
    fn weigh_tree(&self, tree: &Tree) -> Vec<f32> {
        let mut weights = vec![0.0; self.width * self.height];
        let (level, squares) = self.squares_in_view(tree);
        if level <= self.shrink {
            let densities = densities(tree);
            squares.into_iter().for_each(|(x, y, id)| self.add(&mut weights, x, y, densities[id.index()]));
            return weights;
        }
        let dots_a_leaf = 8u8 >> self.shrink;
        let inset = |dot: &BigInt| (dot & BigInt::from(dots_a_leaf - 1)).to_i128().expect("it is under 8");
        let (left, top) = (inset(&self.left), inset(&self.top));
        for (x, y, id) in squares {
            for bit in set_bits(tree.bits(id)).map(i128::from) {
                let (column, row) = ((8 * x + bit % 8) >> self.shrink, (8 * y + bit / 8) >> self.shrink);
                self.add(&mut weights, column - left, row - top, 1.0);
            }
        }
        weights
    }

    /// Goes down to the nodes no larger than a dot, or to the leaves, keeping only those in view.
    /// Returns their level, and their places among the squares of that size from the view's corner.
    fn squares_in_view(&self, tree: &Tree) -> (u64, Vec<(i128, i128, NodeId)>) {
        let mut level = u64::from(tree.level()) - 1;
        // The first square in view along a side, and how many are.
        let span = |first_dot: &BigInt, dots: usize, level: u64| {
            let up = level.saturating_sub(self.shrink);
            let first = first_dot >> up;
            let count = (((first_dot + dots - 1u8) >> up) - &first + 1u8).to_i128().expect("at most the dots");
            (first, count)
        };
        let mut squares = Vec::new();
        let ((left, columns), (top, rows)) = (span(&self.left, self.width, level), span(&self.top, self.height, level));
        for (quadrant, id) in (0..).zip(tree.children(tree.root())).filter(|&(_, id)| id != NodeId::EMPTY) {
            let place = |half: i32, first: &BigInt, count| {
                (BigInt::from(half - 1) - first).to_i128().filter(|at| (0..count).contains(at))
            };
            squares.extend(
                place(quadrant % 2, &left, columns).zip(place(quadrant / 2, &top, rows)).map(|(x, y)| (x, y, id)),
            );
        }
        while level > self.shrink.max(Tree::LEAF_LEVEL.into()) {
            level -= 1;
            let ((left, columns), (top, rows)) =
                (span(&self.left, self.width, level), span(&self.top, self.height, level));
            let (left, top) = (i128::from(left.bit(0)), i128::from(top.bit(0)));
            let below = squares.into_iter().flat_map(|(x, y, id)| {
                (0..)
                    .zip(tree.children(id))
                    .map(move |(quadrant, id)| (2 * x + quadrant % 2 - left, 2 * y + quadrant / 2 - top, id))
            });
            squares = below
                .filter(|(x, y, id)| *id != NodeId::EMPTY && (0..columns).contains(x) && (0..rows).contains(y))
                .collect();
        }
        (level, squares)
    }
}

/// The dots that have any weight. Most have none, and are passed over many at a time.
fn occupied(weights: &[f32]) -> impl Iterator<Item = usize> {
    let stretches = (0..).step_by(64).zip(weights.chunks(64));
    stretches
        .filter(|(_, stretch)| stretch.iter().fold(0, |any, weight| any | weight.to_bits()) != 0)
        .flat_map(|(first, stretch)| (first..).zip(stretch).filter(|&(_, &weight)| weight > 0.0).map(|(at, _)| at))
}

/// The share of each node's cells that are live. It never rounds to 0 for a node that has any.
fn densities(tree: &Tree) -> Vec<f32> {
    let mut densities: Vec<f32> = Vec::with_capacity(tree.nodes().len());
    for node in tree.nodes() {
        densities.push(match *node {
            Node::Leaf(bits) => bits.count_ones() as f32 / 64.0,
            Node::Branch { children, .. } => {
                (children.iter().map(|child| densities[child.index()]).sum::<f32>() / 4.0).max(f32::MIN_POSITIVE)
            }
        });
    }
    densities
}
