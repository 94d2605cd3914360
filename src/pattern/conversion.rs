//! Between cells and trees, in little more memory than the result takes.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};
use rustc_hash::FxHashMap;

use super::bounds::{Bounds, Point};
use super::cells::{Cells, CellsBuilder};
use super::tree::{Node, NodeId, Tree, TreeBuilder};
use crate::error::Result;
use crate::meter::Meter;

/// A square up to this level is no wider than a word.
const WORD_LEVEL: u32 = 6;

/// A stretch of a row: the x and y of its first cell, and its words.
type Span<'a> = (i64, i64, &'a [u64]);
/// A leaf's x, and its eight rows.
type Leaf = (i64, [u8; 8]);

/// Builds squares depth first, so that nothing is kept of a finished one but its node.
struct Planter<'a> {
    builder: TreeBuilder,
    /// For each square on the way down, the spans that touch it, in reading order.
    spans: Vec<Span<'a>>,
    /// The last square of a word's width, which the next one repeats all along a straight line.
    last: ([u64; 64], NodeId),
    newest: NodeId,
    meter: &'a Meter<'a>,
}

impl Planter<'_> {
    /// The square of `level` at `(left, top)`, given that only the spans from `first` to `end` can touch it.
    fn square(&mut self, level: u32, (left, top): (i64, i64), first: usize, end: usize) -> Result<NodeId> {
        let side = 1 << level;
        let above = |y: i64| first + self.spans[first..end].partition_point(|span| span.1 < y);
        let (mut first, mut end, kept) = (above(top), above(top + side), self.spans.len());
        let touches = |&(x, _, words): &Span| x < left + side && x + 64 * words.len() as i64 > left;
        let touching = self.spans[first..end].iter().filter(|span| touches(span)).count();
        if touching == 0 {
            return Ok(NodeId::EMPTY);
        }
        let bytes = || TreeBuilder::bytes_for(self.newest.index()) + ((kept + touching) * size_of::<Span>()) as u64;
        self.meter.tick_using(16 + end - first, bytes)?;
        if level <= WORD_LEVEL {
            return Ok(self.word_square(level, (left, top), first, end));
        }
        if touching < end - first {
            for index in first..end {
                self.spans.extend(Some(self.spans[index]).filter(touches));
            }
            (first, end) = (kept, self.spans.len());
        }
        let mut children = [NodeId::EMPTY; 4];
        for (child, quadrant) in children.iter_mut().zip(0..) {
            let corner = (left + quadrant % 2 * (side / 2), top + quadrant / 2 * (side / 2));
            *child = self.square(level - 1, corner, first, end)?;
        }
        self.spans.truncate(kept);
        Ok(self.add(Node::Branch { level, children }))
    }

    fn word_square(&mut self, level: u32, (left, top): (i64, i64), first: usize, end: usize) -> NodeId {
        let mut rows = [0; 64];
        for &(x, y, words) in &self.spans[first..end] {
            let word = |index: i64| usize::try_from(index).ok().and_then(|at| words.get(at)).map_or(0, |&word| word);
            let (index, shift) = ((left - x) >> 6, (left - x) & 63);
            rows[(y - top) as usize] |= word(index) >> shift | word(index + 1) << 1 << (63 - shift);
        }
        if rows != self.last.0 {
            self.last = (rows, self.part(&rows[..1 << level], 0));
        }
        self.last.1
    }

    /// The square that has these `rows`, from the bit `left` of each.
    fn part(&mut self, rows: &[u64], left: usize) -> NodeId {
        let side = rows.len();
        if rows.iter().fold(0, |any, row| any | row) >> left << (64 - side) == 0 {
            return NodeId::EMPTY;
        } else if side == 8 {
            return self.add(Node::Leaf(u64::from_le_bytes(std::array::from_fn(|y| (rows[y] >> left) as u8))));
        }
        let (north, south) = rows.split_at(side / 2);
        let quadrants = [(north, left), (north, left + side / 2), (south, left), (south, left + side / 2)];
        let children = quadrants.map(|(rows, left)| self.part(rows, left));
        self.add(Node::Branch { level: side.ilog2(), children })
    }

    fn add(&mut self, node: Node) -> NodeId {
        let id = self.builder.add(node);
        self.newest = self.newest.max(id);
        id
    }
}

impl TreeBuilder {
    /// Joins squares of the level below, keyed by their positions, into squares of `level`.
    fn join(&mut self, squares: Vec<(Point, NodeId)>, level: u32) -> Vec<(Point, NodeId)> {
        let mut parents: FxHashMap<Point, [NodeId; 4]> = FxHashMap::default();
        for ((x, y), id) in squares {
            let quadrant = usize::from(x.is_odd()) + 2 * usize::from(y.is_odd());
            parents.entry((x >> 1, y >> 1)).or_default()[quadrant] = id;
        }
        parents.into_iter().map(|(at, children)| (at, self.add(Node::Branch { level, children }))).collect()
    }

    /// The most memory that a builder takes up to a little past this many nodes, as its table doubles.
    pub fn bytes_for(nodes: usize) -> u64 {
        let slots = (nodes + nodes / 6).next_power_of_two();
        (nodes * size_of::<Node>() + (slots + slots / 2) * (size_of::<(Node, NodeId)>() + 1)) as u64
    }
}

impl Tree {
    /// The tree of `cells`, whose (0, 0) lies at `origin` on the plane.
    pub fn from_cells(cells: &Cells, origin: &Point) -> Tree {
        Tree::from_cells_within(cells, origin, &Meter::unlimited()).expect("nothing limits it")
    }

    pub fn from_cells_within<'a>(cells: &'a Cells, origin: &Point, meter: &'a Meter<'a>) -> Result<Tree> {
        let Some(bounds) = cells.bounds() else {
            return Ok(TreeBuilder::default().finish(NodeId::EMPTY, Tree::LEAF_LEVEL + 1));
        };
        meter.afford((cells.spans().count() * size_of::<Span>()) as u64)?;
        let (builder, spans) = (TreeBuilder::default(), cells.spans().collect());
        let mut planter = Planter { builder, spans, last: ([0; 64], NodeId::EMPTY), newest: NodeId::EMPTY, meter };
        // Small integers place the cells within four aligned blocks, and big ones place those blocks.
        let mut level = (bounds.width.max(bounds.height).ilog2() + 1).max(Tree::LEAF_LEVEL);
        let split = |at: BigInt| {
            let (block, inside) = at.div_mod_floor(&(BigInt::one() << level));
            (block, inside.to_i64().expect("a block is within reach"))
        };
        let ((block_x, left), (block_y, top)) = (split(&origin.0 + bounds.x), split(&origin.1 + bounds.y - 1));
        let mut blocks = Vec::new();
        for (x, y) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            let corner = (bounds.x - left + (x << level), bounds.y - top + (y << level));
            let id = planter.square(level, corner, 0, planter.spans.len())?;
            blocks.extend(Some(((&block_x + x, &block_y + y), id)).filter(|_| id != NodeId::EMPTY));
        }
        let mut builder = planter.builder;
        let central = |at: &BigInt| matches!(at.to_i8(), Some(-1 | 0));
        while !blocks.iter().all(|((x, y), _)| central(x) && central(y)) {
            level += 1;
            blocks = builder.join(blocks, level);
        }
        let mut children = [NodeId::EMPTY; 4];
        for ((x, y), id) in blocks {
            children[usize::from(x.is_zero()) + 2 * usize::from(y.is_zero())] = id;
        }
        let root = builder.add(Node::Branch { level: level + 1, children });
        Ok(builder.finish(root, level + 1))
    }

    /// Whether the live cells, which have these `bounds`, are within reach and fill at most `most_leaves` leaves.
    pub fn is_expandable(&self, bounds: &Bounds, most_leaves: u64) -> bool {
        let within_reach = |side: &BigUint| side.to_i64().is_some_and(|side| side < Cells::REACH);
        within_reach(&bounds.width)
            && within_reach(&bounds.height)
            && self.saturating_total(|bits| u64::from(bits != 0)) <= most_leaves
    }

    /// The live cells, with the top left of their `bounds` at (0, 0), if the tree [`Tree::is_expandable`].
    pub fn to_cells(&self, bounds: &Bounds, most_leaves: u64) -> Option<Cells> {
        let cells = || self.to_cells_within(&bounds.corner(), &Meter::unlimited()).expect("nothing limits it");
        self.is_expandable(bounds, most_leaves).then(cells)
    }

    /// The live cells, counted from `origin` on the plane. They must lie within [`Cells::REACH`] of it.
    pub fn to_cells_within(&self, origin: &Point, meter: &Meter) -> Result<Cells> {
        let mut cells = CellsBuilder::default();
        self.strips(origin, meter, &mut |y, leaves| paint(&mut cells, y, leaves, meter))?;
        Ok(cells.finish())
    }

    /// Like [`Tree::to_cells_within`], a few rows at a time from the top, so that the whole is never held.
    pub fn bands(&self, origin: &Point, meter: &Meter, visit: &mut dyn FnMut(&Cells) -> Result<()>) -> Result<()> {
        self.strips(origin, meter, &mut |y, leaves| {
            let mut band = CellsBuilder::default();
            paint(&mut band, y, leaves, meter)?;
            visit(&band.finish())
        })
    }

    /// Visits each row of leaves, with its y, from the top.
    fn strips(&self, origin: &Point, meter: &Meter, visit: &mut dyn FnMut(i64, &[Leaf]) -> Result<()>) -> Result<()> {
        // The cells' true coordinates are small, so arithmetic modulo 2^64 finds them.
        let wrapped = |at: BigInt| (at & BigInt::from(u64::MAX)).to_u64().expect("64 bits are left") as i64;
        let bytes = |squares: usize| (squares * size_of::<Leaf>()) as u64;
        let (x, y) = self.corner();
        let root = Vec::from_iter(Some((wrapped(x - &origin.0), self.root())).filter(|root| root.1 != NodeId::EMPTY));
        meter.hold(bytes(root.len()))?;
        let mut strips = vec![(self.level(), wrapped(y - &origin.1), root)];
        while let Some((level, y, squares)) = strips.pop() {
            let half = 1u64.checked_shl(level - 1).unwrap_or(0) as i64;
            let (mut north, mut south, mut leaves) = (Vec::new(), Vec::new(), Vec::new());
            for &(x, id) in &squares {
                meter.tick_using(4, || bytes(north.len() + south.len() + leaves.len()))?;
                match self.nodes()[id.index()] {
                    Node::Leaf(bits) => leaves.push((x, bits.to_le_bytes())),
                    Node::Branch { children: [nw, ne, sw, se], .. } => {
                        let pair = |west, east| [(x, west), (x.wrapping_add(half), east)].into_iter();
                        north.extend(pair(nw, ne).filter(|&(_, id)| id != NodeId::EMPTY));
                        south.extend(pair(sw, se).filter(|&(_, id)| id != NodeId::EMPTY));
                    }
                }
            }
            meter.release(bytes(squares.len()));
            drop(squares);
            meter.hold(bytes(north.len() + south.len() + leaves.len()))?;
            if !leaves.is_empty() {
                visit(y, &leaves)?;
                meter.release(bytes(leaves.len()));
            }
            let halves = [(y.wrapping_add(half), south), (y, north)].into_iter();
            strips
                .extend(halves.filter(|(_, squares)| !squares.is_empty()).map(|(y, squares)| (level - 1, y, squares)));
        }
        Ok(())
    }
}

fn paint(cells: &mut CellsBuilder, top: i64, leaves: &[Leaf], meter: &Meter) -> Result<()> {
    for row in 0..8 {
        for part in leaves.chunks(1 << 12) {
            part.iter().for_each(|&(x, rows)| cells.bits(x, top + row as i64, rows[row].into()));
            meter.tick_using(part.len(), || cells.bytes())?;
        }
    }
    Ok(())
}
