//! Splitting cells into islands: groups that are joined by steps of at most some reach along each axis.
//!
//! One pass goes down the rows. It keeps the latest run of cells over each column, which is all that a later run
//! need be compared with: a run that it hides is, if within reach, joined to it already.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, VecDeque};

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::body::{Pattern, too_large};
use super::cells::{Cells, CellsBuilder, Rect};
use super::groups::Groups;
use crate::error::{Error, Limit, Result};
use crate::grid::{Grid, Topology};
use crate::rule::OFFSETS;

/// The most cells that are listed one by one: those of a far-flung tree, or those near a board's joined edges.
const MOST_LISTED: usize = 1 << 23;

/// Cells of one row, each within reach of the next.
#[derive(Clone, Copy)]
struct Run {
    y: i64,
    first: i64,
    last: i64,
}

/// The runs of a set of cells, in reading order, and the islands that they make.
struct Runs {
    runs: Vec<Run>,
    islands: Groups,
}

impl Runs {
    /// The runs, joined as on the plane.
    fn new(cells: &Cells, reach: i64) -> Runs {
        let mut runs = Vec::<Run>::new();
        for (x, y) in cells.iter() {
            match runs.last_mut() {
                Some(run) if run.y == y && x - run.last <= reach => run.last = x,
                _ => runs.push(Run { y, first: x, last: x }),
            }
        }
        let mut islands = Groups::apart(runs.len());
        // A run covers its own columns and `reach` more. Each entry is a first column, with a last one and a run.
        let mut latest: BTreeMap<i64, (i64, usize)> = BTreeMap::new();
        for (index, &Run { y, first, last }) in runs.iter().enumerate() {
            let last = last + reach;
            while let Some((&start, &(end, above))) = latest.range(..=last).next_back().filter(|(_, at)| at.0 >= first)
            {
                latest.remove(&start);
                if y - runs[above].y <= reach {
                    islands.join(above, index);
                    latest.extend((start < first).then_some((start, (first - 1, above))));
                    latest.extend((end > last).then_some((last + 1, (end, above))));
                }
            }
            latest.insert(first, (last, index));
        }
        Runs { runs, islands }
    }

    /// Joins runs across the grid's edges. The cells near an edge spread until they meet, half the reach each.
    fn join_across_edges(&mut self, cells: &Cells, grid: Grid, reach: i64) -> Result<()> {
        let near = |at: i64, side: Option<u64>| side.is_some_and(|side| at.min(side as i64 - 1 - at) < reach);
        let (mut nearest, mut waiting) = (FxHashMap::default(), VecDeque::new());
        for (x, y) in cells.iter().filter(|&(x, y)| near(x, grid.width()) || near(y, grid.height())) {
            nearest.insert((x, y), (self.runs.partition_point(|run| (run.y, run.last) < (y, x)), 0));
            waiting.push_back((x, y));
        }
        while let Some((x, y)) = waiting.pop_front() {
            let (run, distance) = nearest[&(x, y)];
            for cell in OFFSETS.into_iter().filter_map(|(dx, dy)| grid.resolve(x + dx, y + dy)) {
                match nearest.entry(cell) {
                    Entry::Occupied(met) if distance + met.get().1 < reach => self.islands.join(run, met.get().0),
                    Entry::Vacant(place) if distance < reach / 2 => {
                        place.insert((run, distance + 1));
                        waiting.push_back(cell);
                    }
                    _ => {}
                }
            }
            if nearest.len() > MOST_LISTED {
                return Err(Error::gave_up(Limit::Reach, "too many cells lie within reach of the grid's joined edges"));
            }
        }
        Ok(())
    }

    fn into_islands(mut self, cells: &Cells) -> Vec<Cells> {
        let (mut islands, mut numbers) = (Vec::<CellsBuilder>::new(), Vec::new());
        let mut cells = cells.iter().peekable();
        for (index, run) in self.runs.iter().enumerate() {
            let leader = self.islands.leader(index);
            numbers.push(if leader == index { islands.len() } else { numbers[leader] });
            islands.extend((leader == index).then(CellsBuilder::default));
            while let Some((x, y)) = cells.next_if(|&(x, y)| y == run.y && x <= run.last) {
                islands[numbers[index]].bits(x, y, 1);
            }
        }
        islands.into_iter().map(CellsBuilder::finish).collect()
    }
}

impl Cells {
    /// The islands on the plane, in place and in the reading order of their first cells. Cells that touch are 1 apart.
    pub fn islands(&self, reach: u32) -> Vec<Cells> {
        Runs::new(self, reach.into()).into_islands(self)
    }

    /// Like [`Cells::islands`], in a board's coordinates and across its joined edges.
    pub fn islands_on(&self, grid: Grid, reach: u32) -> Result<Vec<Cells>> {
        let mut runs = Runs::new(self, reach.into());
        if grid.topology() != Topology::Walled {
            runs.join_across_edges(self, grid, reach.into())?;
        }
        Ok(runs.into_islands(self))
    }
}

impl Pattern {
    /// Splits the pattern where its cells are more than `reach` apart along either axis.
    ///
    /// A reach of 1 joins cells that touch, and 2 joins those that share a neighbour. `?` cells join as live ones do,
    /// and joined edges are crossed. The islands stay in place, and come in the reading order of their first cells.
    /// Gives up on a tree that is too large to expand.
    ///
    /// ```
    /// let cells = efil::Pattern::from_cells([(0, 0), (1, 1), (3, 1)])?;
    /// assert_eq!((cells.islands(1)?.len(), cells.islands(2)?.len()), (2, 1));
    /// # Ok::<(), efil::Error>(())
    /// ```
    pub fn islands(&self, reach: u32) -> Result<Vec<Pattern>> {
        let Ok((frame, live)) = self.frame_on_board().and_then(|frame| Ok((frame, self.cells_on_board()?))) else {
            return self.far_flung_islands(reach);
        };
        let (origin, unspecified) = (self.board_origin(), self.unspecified.clone().translated(frame.x, frame.y));
        let pattern = |island: Cells| {
            if unspecified.is_empty() {
                return Pattern::new(island, &origin, Rect::default());
            }
            let blanks = island.iter().filter(|&(x, y)| unspecified.contains(x, y)).collect();
            Pattern::tight(island.difference(&blanks), blanks, &origin)
        };
        let islands = live.union(&unspecified).islands_on(self.grid, reach)?;
        Ok(islands.into_iter().map(|island| self.derived(pattern(island))).collect())
    }

    /// The islands of a tree whose cells are few but far apart. Gaps that no island spans are closed up meanwhile.
    fn far_flung_islands(&self, reach: u32) -> Result<Vec<Pattern>> {
        if self.population() > MOST_LISTED.into() {
            return Err(too_large());
        }
        let (xs, ys): (Vec<BigInt>, Vec<BigInt>) = self.iter().unzip();
        let (columns, rows) = (ClosedUp::new(&xs, reach), ClosedUp::new(&ys, reach));
        let cells: Cells = xs.iter().zip(&ys).map(|(x, y)| (columns.near(x), rows.near(y))).collect();
        let pattern = |island: Cells| {
            let (x, y) = island.iter().next().expect("an island has a cell");
            self.derived(Pattern::new(island, &(columns.far(x) - x, rows.far(y) - y), Rect::default()))
        };
        Ok(cells.islands(reach).into_iter().map(pattern).collect())
    }
}

/// The distinct coordinates along an axis, in order, each with its place once wide gaps are made just too wide to join.
struct ClosedUp<'a>(Vec<(&'a BigInt, i64)>);

impl<'a> ClosedUp<'a> {
    fn new(coordinates: &'a [BigInt], reach: u32) -> Self {
        let mut places: Vec<_> = coordinates.iter().map(|far| (far, 0)).collect();
        places.sort_unstable();
        places.dedup();
        for index in 1..places.len() {
            let gap = (places[index].0 - places[index - 1].0).to_i64().unwrap_or(i64::MAX);
            places[index].1 = places[index - 1].1 + gap.min(i64::from(reach) + 1);
        }
        ClosedUp(places)
    }

    fn near(&self, far: &BigInt) -> i64 {
        self.0[self.0.partition_point(|place| place.0 < far)].1
    }

    fn far(&self, near: i64) -> &BigInt {
        self.0[self.0.partition_point(|place| place.1 < near)].0
    }
}
