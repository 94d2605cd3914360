//! Every cell that lives during a window of generations, split into islands that cannot feel each other in it.

use rustc_hash::FxHashMap;

use super::flight::REACH;
use crate::forward::tiles::{Rows, SIDE, Tiles};
use crate::pattern::{Rect, set_bits};

/// What one tile held during the window.
#[derive(Default)]
struct Patch {
    start: Rows,
    /// The cells that differ between the window's generations 0 and 2.
    restless: Rows,
    seen: Rows,
}

#[derive(Clone, Copy)]
struct Cell {
    y: i64,
    x: i64,
    /// At first an earlier cell of the same island, or the cell itself; in the end, the island's number.
    group: usize,
    at_start: bool,
    restless: bool,
}

/// Cells that are out of reach of all others throughout the window, and so evolve as they would alone.
pub(super) struct Island {
    /// Holds the island throughout the window.
    pub bounds: Rect,
    /// Whether it is neither still nor of period 2.
    pub restless: bool,
    /// The live cells at the start of the window in reading order, if it is restless.
    pub cells: Vec<(i64, i64)>,
}

#[derive(Default)]
pub(super) struct Envelope {
    /// By the position of the top left cell. Those of odd and even generations overlap.
    patches: FxHashMap<(i64, i64), Patch>,
    cells: Vec<Cell>,
}

impl Envelope {
    /// Adds the window's generation `age`, which `tiles` is at. Age 0 starts a new window.
    pub fn record(&mut self, tiles: &Tiles, age: u64) {
        if age == 0 {
            self.patches.clear();
            self.patches.shrink_to(64);
        }
        let mut add = |(corner, rows): ((i64, i64), &Rows)| {
            let patch = self.patches.entry(corner).or_default();
            patch.seen = patch.seen.zip(rows, |seen, now| seen | now);
            match age {
                0 => patch.start = *rows,
                2 => patch.restless = patch.start.zip(rows, |start, now| start ^ now),
                _ => {}
            }
        };
        if age < 2 {
            tiles.tiles().filter(|(_, rows)| !rows.is_empty()).for_each(&mut add);
        } else {
            tiles.changed_tiles().for_each(&mut add);
        }
    }

    /// The memory that recording takes.
    pub fn recorded_bytes(&self) -> u64 {
        (2 * self.patches.capacity() * size_of::<Patch>()) as u64
    }

    /// The further memory that [`Envelope::islands`] takes.
    pub fn island_bytes(&self) -> u64 {
        let cells: u64 = self.patches.values().map(|patch| u64::from(patch.seen.population())).sum();
        cells * 2 * size_of::<Cell>() as u64
    }

    pub fn islands(&mut self) -> Vec<Island> {
        self.list_cells();
        let cells = &mut self.cells[..];
        join_neighbours(cells);
        let mut islands: Vec<Island> = Vec::new();
        for index in 0..cells.len() {
            let Cell { x, y, group, restless, .. } = cells[index];
            let spot = Rect { x, y, width: 1, height: 1 };
            cells[index].group = if group == index { islands.len() } else { cells[group].group };
            match islands.get_mut(cells[index].group) {
                Some(island) => {
                    (island.bounds, island.restless) = (island.bounds.union(&spot), island.restless | restless)
                }
                None => islands.push(Island { bounds: spot, restless, cells: Vec::new() }),
            }
        }
        for cell in cells.iter().filter(|cell| cell.at_start) {
            let island = &mut islands[cell.group];
            if island.restless {
                island.cells.push((cell.x, cell.y));
            }
        }
        islands
    }

    /// Lists each cell once, in reading order.
    fn list_cells(&mut self) {
        self.cells.clear();
        for (&(left, top), patch) in &self.patches {
            for row in 0..SIDE as usize {
                self.cells.extend(set_bits(patch.seen.get(row).into()).map(|bit| Cell {
                    y: top + row as i64,
                    x: left + i64::from(bit),
                    group: 0,
                    at_start: patch.start.get(row) >> bit & 1 != 0,
                    restless: patch.restless.get(row) >> bit & 1 != 0,
                }));
            }
        }
        self.cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
        self.cells.dedup_by(|copy, kept| {
            let same = (copy.y, copy.x) == (kept.y, kept.x);
            kept.at_start |= same & copy.at_start;
            kept.restless |= same & copy.restless;
            same
        });
    }
}

/// Union-find over cells in reading order. Each is left pointing to an earlier cell of its island, or to itself.
fn join_neighbours(cells: &mut [Cell]) {
    fn root(cells: &mut [Cell], mut index: usize) -> usize {
        while cells[index].group != index {
            cells[index].group = cells[cells[index].group].group;
            index = cells[index].group;
        }
        index
    }
    // For this row and each of those within reach above it, the first cell that is not too far to the left.
    let mut cursors = [0; REACH as usize + 1];
    for index in 0..cells.len() {
        let Cell { x, y, .. } = cells[index];
        cells[index].group = index;
        for (row, cursor) in (y - REACH..).zip(&mut cursors) {
            while (cells[*cursor].y, cells[*cursor].x) < (row, x - REACH) {
                *cursor += 1;
            }
            for other in *cursor..index {
                if cells[other].y != row || cells[other].x > x + REACH {
                    break;
                }
                let (a, b) = (root(cells, index), root(cells, other));
                cells[a.max(b)].group = a.min(b);
            }
        }
    }
}
