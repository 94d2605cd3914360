//! Every cell that lives during a window of generations, split into islands that cannot feel each other in it.

use rustc_hash::FxHashMap;

use super::stretches::{self, Stretch};
use crate::forward::ships::Velocity;
use crate::forward::tiles::{TileRows, Tiles};
use crate::pattern::{Cells, CellsBuilder, Groups, Rect};

/// Cells that are out of reach of all others throughout the window, and so evolve as they would alone.
pub(crate) struct Island {
    /// Holds the island throughout the window.
    pub bounds: Rect,
    /// Whether it is neither still nor of period 2.
    pub active: bool,
    /// The live cells at the start of the window in reading order. Those of an island that is not active are listed
    /// only by [`Envelope::list_cells`], since most proofs fail and need none of them.
    pub cells: Vec<(i64, i64)>,
    /// It comes back after this many generations, moved by `shift`. For an active one, that is yet to be shown.
    pub period: u64,
    pub shift: (i64, i64),
}

impl Island {
    pub fn velocity(&self) -> Velocity {
        Velocity::new(self.shift, self.period)
    }
}

#[derive(Default)]
pub(super) struct Envelope {
    start: Cells,
    /// The cells that differ between the window's generations 0 and 2.
    changed: Cells,
    /// What each tile has held, by the position of its top left cell.
    seen: FxHashMap<(i64, i64), TileRows>,
    /// Those of the latest islands, labelled with their numbers.
    stretches: Vec<Stretch>,
}

impl Envelope {
    /// Adds the window's generation `age`, which `tiles` is at. Age 0 starts a new window.
    pub fn record(&mut self, tiles: &Tiles, age: u64) {
        match age {
            0 => (self.start, self.seen) = (tiles.cells(), FxHashMap::default()),
            1 => return self.add(tiles.tiles()),
            2 => self.changed = self.start.combined(&tiles.cells(), |start, now| start ^ now),
            _ => {}
        }
        self.extend(tiles);
    }

    /// Adds the cells of `tiles` that differ from those two generations before.
    pub fn extend(&mut self, tiles: &Tiles) {
        self.add(tiles.changed_tiles());
    }

    fn add<'a>(&mut self, tiles: impl Iterator<Item = ((i64, i64), &'a TileRows)>) {
        for (corner, rows) in tiles.filter(|(_, rows)| !rows.is_empty()) {
            let seen = self.seen.entry(corner).or_default();
            *seen = seen.zip(rows, |seen, now| seen | now);
        }
    }

    /// The memory that recording takes.
    pub fn recorded_bytes(&self) -> u64 {
        (2 * self.seen.capacity() * size_of::<TileRows>()) as u64 + 2 * self.start.bytes()
    }

    /// The further memory that [`Envelope::islands`] takes, at most.
    pub fn island_bytes(&self) -> u64 {
        self.seen.values().map(|rows| u64::from(rows.population())).sum::<u64>() * 2 * size_of::<Stretch>() as u64
    }

    pub fn islands(&mut self) -> Vec<Island> {
        let mut seen = CellsBuilder::default();
        for (&(x, top), rows) in &self.seen {
            rows.occupied().for_each(|(row, bits)| seen.bits(x, top + row as i64, bits.into()));
        }
        self.stretches = stretches::of(&seen.finish().union(&self.start));
        let mut groups = Groups::apart(self.stretches.len());
        stretches::join(&self.stretches, &mut groups);
        let empty = |_| Island { bounds: Rect::default(), active: false, cells: Vec::new(), period: 2, shift: (0, 0) };
        let mut islands: Vec<Island> = (0..groups.count()).map(empty).collect();
        let numbers = stretches::numbers(groups, self.stretches.len());
        for (stretch, number) in self.stretches.iter_mut().zip(numbers) {
            (stretch.label, islands[number].bounds) = (number, islands[number].bounds.union(&stretch.bounds()));
        }
        stretches::for_each_cell(&self.changed, &self.stretches, |_, number| islands[number].active = true);
        self.list_cells(&mut islands, true);
        islands
    }

    /// Gives the latest `islands` their cells: those that are `active`, or those that are not.
    pub fn list_cells(&self, islands: &mut [Island], active: bool) {
        stretches::for_each_cell(&self.start, &self.stretches, |cell, number| {
            if islands[number].active == active {
                islands[number].cells.push(cell);
            }
        });
    }
}
