//! Improves a parent that is held as a tree, working on each distinct tile only once.
//!
//! A tile's outermost two rings stay as they are, so no tile can disturb another. What is wrong near the edges is
//! left for a pass whose tiles lie elsewhere.

use std::sync::Arc;

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::beam::Mismatches;
use super::past::Past;
use super::periods::Periods;
use super::search::Stepwise;
use super::thin::drop_spare_cells;
use crate::Budget;
use crate::backward::parallel;
use crate::backward::problem::Question;
use crate::backward::problem::cell_set::{CellSet, Position, bounds};
use crate::pattern::{Node, NodeId, Point, Rect, Tree, TreeBuilder};
use crate::{Error, Grid, Pattern, Result, Rule};

const LEVEL: u32 = 7;
pub(crate) const TILE: i64 = 1 << LEVEL;
/// A mismatch this near a tile's edge has too little room.
const RIM: i64 = 12;
/// What a distinct square takes, and a tile's answer besides.
const SQUARE_BYTES: u64 = 256;
const TILE_BYTES: u64 = 4096;

#[derive(Clone, Copy)]
pub(crate) enum Task {
    /// For at most so many rounds.
    Mend(u32),
    Thin,
}

pub(crate) enum TreeFailure {
    /// A part of the target that has no parent.
    Orphan(Box<Pattern>),
    GaveUp(Error),
}

impl From<Error> for TreeFailure {
    fn from(error: Error) -> Self {
        TreeFailure::GaveUp(error)
    }
}

/// A square of the target and the same square of the draft, and the corner of one place where they lie.
type Square = ([NodeId; 2], Point);

pub(crate) fn improve_tiles(
    rule: Rule,
    target: &Tree,
    draft: &Tree,
    task: Task,
    budget: &Budget,
) -> Result<Tree, TreeFailure> {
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
        budget.afford(2 * bytes, "the distinct tiles of this tree")?;
        budget.check()?;
    }
    let share = budget.quiet().with_memory(budget.memory() / (2 * budget.threads() as u64));
    let work =
        |(ids, corner): &Square| improve(rule, [0, 1].map(|tree| read(&trees[tree], ids[tree])), corner, task, &share);
    let tiles: Vec<Arc<CellSet>> = parallel::try_map(&squares, work).map_err(TreeFailure::Orphan)?;
    budget.check()?;
    let mut builder = TreeBuilder::default();
    let mut ids: Vec<NodeId> = tiles.iter().map(|tile| write(&mut builder, tile, (0, 0), LEVEL)).collect();
    for (level, squares) in (LEVEL + 1..).zip(levels.iter().rev()) {
        ids = squares
            .iter()
            .map(|square| builder.add(Node::Branch { level, children: square.map(|at| ids[at]) }))
            .collect();
    }
    Ok(builder.finish(ids[0], top))
}

/// A tile's new draft, or an orphan in it.
fn improve(
    rule: Rule,
    [target, draft]: [CellSet; 2],
    corner: &Point,
    task: Task,
    budget: &Budget,
) -> Result<Arc<CellSet>, Box<Pattern>> {
    if budget.is_spent() {
        return Ok(draft.into());
    }
    let tile = Rect::sized(TILE, TILE);
    let question = Question::new(rule, Grid::PLANE, target.into(), 1).window(tile);
    let mut past = Past::new(&question);
    let periods = Periods::unknown(&past);
    past.push(draft.into());
    past = past.crop(tile.grown(-2), 1);
    past.ignore(&past.wrong.without(&question.space.mask(tile.grown(-RIM))));
    periods.guess(&mut past, budget);
    let mut search = Stepwise::resume(past, periods, 0);
    match task {
        Task::Mend(rounds) => {
            while search.round < rounds
                && !search.past.wrong.is_empty()
                && search.refuted.is_none()
                && !budget.is_spent()
            {
                search.try_round(Mismatches::Forbidden, budget);
            }
        }
        Task::Thin => drop_spare_cells(&mut search.past, budget),
    }
    match search.refuted.map(|part| bounds(part.cells())) {
        Some(part) => Err(Pattern::new(question.live.cells_in(part).collect(), corner, part).with_rule(rule).into()),
        None => Ok(Arc::clone(search.past.draft())),
    }
}

fn read(tree: &Tree, id: NodeId) -> CellSet {
    let mut squares = vec![((0, 0), id)];
    for _ in Tree::LEAF_LEVEL..LEVEL {
        let quadrants = |((x, y), id): (Position, NodeId)| {
            (0..).zip(tree.children(id)).map(move |(at, id)| ((2 * x + at % 2, 2 * y + at / 2), id))
        };
        squares = squares.into_iter().flat_map(quadrants).filter(|&(_, id)| id != NodeId::EMPTY).collect();
    }
    CellSet::of_leaves(squares.into_iter().map(|(leaf, id)| (leaf, tree.bits(id))))
}

fn write(builder: &mut TreeBuilder, cells: &CellSet, (x, y): Position, level: u32) -> NodeId {
    if level == Tree::LEAF_LEVEL {
        return builder.add(Node::Leaf(cells.leaf((x, y))));
    }
    let children = [0, 1, 2, 3].map(|at| write(builder, cells, (2 * x + at % 2, 2 * y + at / 2), level - 1));
    builder.add(Node::Branch { level, children })
}
