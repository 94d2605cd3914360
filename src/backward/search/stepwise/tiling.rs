//! Improves a parent that is held as a tree, working on each distinct tile only once.
//!
//! A tile's outermost two rings stay as they are, so no tile can disturb another. What is wrong near the edges is
//! left for a pass whose tiles lie elsewhere.

use std::sync::Arc;

use num_bigint::BigInt;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::future::Future;
use super::past::Past;
use super::rewind::Rewind;
use super::sheet::{At, Sheet};
use super::space::Space;
use crate::backward::sat::Turn;
use crate::pattern::{Node, NodeId, Point, Rect, Tree, TreeBuilder};
use crate::{Pattern, Result, Rule};

const LEVEL: u32 = 7;
pub(crate) const TILE: i64 = 1 << LEVEL;
/// A mistake this near a tile's edge has too little room.
const RIM: i64 = 12;
/// What a distinct square takes, and a tile's answer besides.
const SQUARE_BYTES: u64 = 256;
const TILE_BYTES: u64 = 4096;

#[derive(Clone, Copy)]
pub(crate) enum Chore {
    /// For at most so many rounds.
    Mend(u32),
    Tidy,
}

pub(crate) enum Pass {
    Draft(Tree),
    /// A part of the target that has no parent.
    Orphan(Box<Pattern>),
}

/// A square of the target and the same square of the draft, and the corner of one place where they lie.
type Square = ([NodeId; 2], Point);

pub(crate) struct Tiling {
    space: Space,
    rule: Rule,
}

impl Tiling {
    pub(crate) fn new(rule: Rule) -> Self {
        Self { space: Space::window(rule, Rect::sized(TILE, TILE)), rule }
    }

    pub(crate) fn pass(&self, target: &Tree, draft: &Tree, chore: Chore, turn: &Turn) -> Result<Pass> {
        let top = target.level().max(draft.level()).max(LEVEL + 1);
        let trees = [target.grown(top.into())?, draft.grown(top.into())?];
        let mut squares: Vec<Square> = vec![([0, 1].map(|tree| trees[tree].root()), trees[0].corner())];
        // For each level from the top, each distinct square's quadrants among the squares of the next.
        let (mut levels, mut bytes) = (Vec::<Vec<[usize; 4]>>::new(), 0);
        for level in (LEVEL..top).rev() {
            let (mut known, mut below) = (FxHashMap::default(), Vec::new());
            let mut quadrants = |(ids, (x, y)): &Square| {
                std::array::from_fn(|quadrant| {
                    let ids = [0, 1].map(|tree| trees[tree].children(ids[tree])[quadrant]);
                    *known.entry(ids).or_insert_with(|| {
                        below.push((
                            ids,
                            (x + (BigInt::from(quadrant % 2) << level), y + (BigInt::from(quadrant / 2) << level)),
                        ));
                        below.len() - 1
                    })
                })
            };
            levels.push(squares.iter().map(&mut quadrants).collect());
            squares = below;
            bytes += squares.len() as u64 * if level == LEVEL { TILE_BYTES } else { SQUARE_BYTES };
            turn.budget().afford(2 * bytes, "the distinct tiles of this tree")?;
            turn.budget().check()?;
        }
        let share = turn.with_memory(turn.budget().memory() / (2 * turn.budget().threads() as u64));
        let work = |(ids, corner): &Square| {
            self.improve([0, 1].map(|tree| read(&trees[tree], ids[tree])), corner, chore, &share)
        };
        let tiles: Vec<Arc<Sheet>> = match squares.par_iter().with_max_len(1).map(work).collect() {
            Ok(tiles) => tiles,
            Err(orphan) => return Ok(Pass::Orphan(orphan)),
        };
        turn.budget().check()?;
        let mut builder = TreeBuilder::default();
        let mut ids: Vec<NodeId> = tiles.iter().map(|tile| write(&mut builder, tile, (0, 0), LEVEL)).collect();
        for (level, squares) in (LEVEL + 1..).zip(levels.iter().rev()) {
            ids = squares
                .iter()
                .map(|square| builder.add(Node::Branch { level, children: square.map(|at| ids[at]) }))
                .collect();
        }
        Ok(Pass::Draft(builder.finish(ids[0], top)))
    }

    /// A tile's new draft, or an orphan in it.
    fn improve(
        &self,
        sheets: [Sheet; 2],
        corner: &Point,
        chore: Chore,
        turn: &Turn,
    ) -> Result<Arc<Sheet>, Box<Pattern>> {
        let ([target, draft], tile) = (sheets.map(Arc::new), Rect::sized(TILE, TILE));
        if turn.is_over() {
            return Ok(draft);
        }
        let mut past = Past::new(&self.space, Arc::clone(&target));
        let future = Future::unknown(&past);
        past.push(draft);
        past = past.crop(tile.grown(-2), 1);
        past.overlook(&past.wrong.without(&self.space.mask(tile.grown(-RIM))));
        future.guess(&mut past, turn);
        let mut rewind = Rewind::resume(past, Arc::clone(&target), future);
        match chore {
            Chore::Mend(rounds) => rewind.work(rounds, &Turn::new(&turn.budget().quiet())),
            Chore::Tidy => rewind.tidy(turn),
        }
        match rewind.refuted {
            Some(part) => Err(Pattern::new(target.cells_in(part).collect(), corner, part).with_rule(self.rule).into()),
            None => Ok(Arc::clone(rewind.into_past().draft())),
        }
    }
}

fn read(tree: &Tree, id: NodeId) -> Sheet {
    let mut squares = vec![((0, 0), id)];
    for _ in Tree::LEAF_LEVEL..LEVEL {
        let quadrants = |((x, y), id): (At, NodeId)| {
            (0..).zip(tree.children(id)).map(move |(at, id)| ((2 * x + at % 2, 2 * y + at / 2), id))
        };
        squares = squares.into_iter().flat_map(quadrants).filter(|&(_, id)| id != NodeId::EMPTY).collect();
    }
    Sheet::of_leaves(squares.into_iter().map(|(leaf, id)| (leaf, tree.bits(id))))
}

fn write(builder: &mut TreeBuilder, sheet: &Sheet, (x, y): At, level: u32) -> NodeId {
    if level == Tree::LEAF_LEVEL {
        return builder.add(Node::Leaf(sheet.leaf((x, y))));
    }
    let children = [0, 1, 2, 3].map(|at| write(builder, sheet, (2 * x + at % 2, 2 * y + at / 2), level - 1));
    builder.add(Node::Branch { level, children })
}
