//! A problem as blocks: the states that each may take, and which others it overlaps.
//!
//! There is a block around every cell of the board. Two blocks are linked if they see the same six cells, which
//! across a twisted edge may be on any side and in reverse. Where a grid has no such pair, as at the poles of a
//! sphere, there is no link, and beliefs are only a little less informed.

use rustc_hash::FxHashMap;

use super::states::{OVERLAPS, SIDES, overlaps};
use crate::backward::parallel;
use crate::backward::problem::{Problem, Site, Want};
use crate::{Budget, Result};

/// The states that a block may take: for each state of its lower two rows, a bit for each of its top row.
pub(super) type AllowedStates = [u8; 64];

/// A block's kind and links, and what is kept for each cell beside the messages.
const BYTES_PER_BLOCK: usize = 4 + size_of::<[Option<Overlap>; 4]>() + 64;
/// Blocks between two looks at the budget.
pub(super) const STRIDE: usize = 1 << 14;
/// The fewest blocks that are worth a thread.
pub(super) const BLOCKS_PER_THREAD: usize = 256;

/// The block on one side of another.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Overlap {
    pub(crate) site: Site,
    /// Its side that faces back.
    pub(crate) side: u8,
    /// Whether it lists the cells along that side in the opposite order.
    pub(crate) is_reversed: bool,
}

impl Overlap {
    /// For each state of the overlap on `side`, the same state as the linked block numbers it.
    /// `None` if the numbers are the same.
    pub(super) fn renumbering(self, side: usize) -> Option<[u8; OVERLAPS]> {
        (usize::from(self.side) != side ^ 1 || self.is_reversed).then(|| {
            let place = |side: usize, bit: usize| overlaps(1 << bit)[side];
            let pairs = self.shared(side).map(|(mine, theirs)| (place(side, mine), place(self.side.into(), theirs)));
            std::array::from_fn(|state| pairs.iter().filter(|pair| state & pair.0 != 0).map(|pair| pair.1 as u8).sum())
        })
    }

    /// The shared cells, as bits of the first block and of the linked one.
    fn shared(self, side: usize) -> [(usize, usize); 6] {
        let bit = |side: usize, depth: i64, along: i64| {
            let (x, y) = SIDES[side];
            let (x, y) = if x == 0 { (along, y * depth) } else { (x * depth, along) };
            (3 * (y + 1) + x + 1) as usize
        };
        std::array::from_fn(|index| {
            let (depth, along) = (index as i64 / 3, index as i64 % 3 - 1);
            (bit(side, depth, along), bit(self.side.into(), 1 - depth, if self.is_reversed { -along } else { along }))
        })
    }
}

/// All that decides a block's allowed states.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct BlockKind {
    wanted: Option<bool>,
    /// The cells whose states are known, and those of them that are live.
    known: u16,
    live: u16,
    /// For each cell, how many bits before it the same cell first occurs.
    repeats: [u8; 9],
}

impl BlockKind {
    fn of(problem: &Problem, site: Site) -> BlockKind {
        let (want, cells) = (problem.want(site), problem.block(site));
        let mut demands =
            BlockKind { wanted: (want != Want::Any).then_some(want == Want::Live), ..BlockKind::default() };
        for (bit, &cell) in cells.iter().enumerate() {
            match cell.map_or(Some(false), |cell| known_state(problem, cell)) {
                Some(live) => {
                    (demands.known, demands.live) = (demands.known | 1 << bit, demands.live | u16::from(live) << bit)
                }
                None => demands.repeats[bit] = (bit - cells.iter().take_while(|&&other| other != cell).count()) as u8,
            }
        }
        demands
    }

    fn allowed(self, problem: &Problem) -> AllowedStates {
        let allows = |state: usize| {
            self.wanted.is_none_or(|live| problem.fates()[state] == live)
                && state as u16 & self.known == self.live
                && (0..9).all(|bit| (state >> bit ^ state >> (bit - usize::from(self.repeats[bit]))) & 1 == 0)
        };
        std::array::from_fn(|rows| (0..8).map(|top| u8::from(allows(rows << 3 | top)) << top).sum())
    }
}

/// A parent's cell, if the question leaves no choice.
fn known_state(problem: &Problem, site: Site) -> Option<bool> {
    if problem.is_free(site) { problem.given(site) } else { Some(false) }
}

pub(crate) struct Graph<'a> {
    pub(crate) problem: &'a Problem,
    /// Blocks of one kind allow the same states. Kind 0 is the commoner want, with every cell open.
    kinds: Vec<u32>,
    allowed: Vec<AllowedStates>,
    links: Vec<[Option<Overlap>; 4]>,
}

impl<'a> Graph<'a> {
    pub(crate) fn new(problem: &'a Problem, budget: &Budget) -> Result<Self> {
        let area = problem.area();
        budget.afford((area * BYTES_PER_BLOCK) as u64, format_args!("weighing {area} cells"))?;
        let wanting = |want| problem.sites().filter(|&site| problem.want(site) == want).count();
        let usual = BlockKind { wanted: Some(wanting(Want::Live) > wanting(Want::Dead)), ..BlockKind::default() };
        let mut graph = Graph {
            problem,
            kinds: Vec::with_capacity(area),
            allowed: vec![usual.allowed(problem)],
            links: Vec::with_capacity(area),
        };
        let mut kinds = FxHashMap::from_iter([(usual, 0)]);
        for first in (0..area).step_by(STRIDE) {
            budget.check()?;
            let sites: Vec<Site> = (first as Site..area.min(first + STRIDE) as Site).collect();
            let describe = |&site: &Site| (links(problem, site), BlockKind::of(problem, site));
            for (links, demands) in parallel::map_chunks(&sites, BLOCKS_PER_THREAD, describe) {
                graph.links.push(links);
                graph.kinds.push(*kinds.entry(demands).or_insert_with(|| {
                    graph.allowed.push(demands.allowed(problem));
                    graph.allowed.len() as u32 - 1
                }));
            }
        }
        // On a board a cell or two across, one side can match several; messages need pairs.
        for site in problem.sites() {
            for side in 0..4 {
                let is_mutual = |link: &Overlap| {
                    let back = Overlap { site, side: side as u8, ..*link };
                    back != *link && graph.links(link.site)[usize::from(link.side)] == Some(back)
                };
                graph.links[site as usize][side] = graph.links(site)[side].filter(is_mutual);
            }
        }
        Ok(graph)
    }

    /// The memory taken, with an allowance for the lists of cells that users of the graph keep.
    pub(crate) fn bytes(&self) -> u64 {
        (self.kinds.len() * BYTES_PER_BLOCK + self.allowed.len() * size_of::<AllowedStates>()) as u64
    }

    /// A parent's cell, if the question leaves no choice.
    pub(crate) fn known(&self, site: Site) -> Option<bool> {
        known_state(self.problem, site)
    }

    /// The cells that are not known.
    pub(crate) fn open_sites(&self) -> impl Iterator<Item = Site> {
        self.problem.sites().filter(|&site| self.known(site).is_none())
    }

    /// Whether some block can take no state at all, which proves that there is no parent.
    pub(crate) fn is_contradictory(&self) -> bool {
        self.kinds.iter().any(|&kind| self.allowed(kind) == &[0; 64])
    }

    pub(crate) fn links(&self, site: Site) -> &[Option<Overlap>; 4] {
        &self.links[site as usize]
    }

    pub(super) fn kind(&self, site: Site) -> u32 {
        self.kinds[site as usize]
    }

    pub(super) fn allowed(&self, kind: u32) -> &AllowedStates {
        &self.allowed[kind as usize]
    }
}

fn links(problem: &Problem, site: Site) -> [Option<Overlap>; 4] {
    let ((x, y), mine) = (problem.position(site), problem.block(site));
    std::array::from_fn(|side| {
        let (dx, dy) = SIDES[side];
        let other = problem.site(x + dx, y + dy)?;
        let plain = Overlap { site: other, side: side as u8 ^ 1, is_reversed: false };
        if problem.board().grown(-1).contains(x, y) && problem.board().grown(-1).contains(x + dx, y + dy) {
            return Some(plain);
        }
        let theirs = problem.block(other);
        let ways = (0..8).map(|way| Overlap { side: plain.side ^ (way >> 1), is_reversed: way & 1 == 1, ..plain });
        ways.into_iter().find(|link| link.shared(side).iter().all(|&(here, there)| mine[here] == theirs[there]))
    })
}
