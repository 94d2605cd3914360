//! Every cell that lives during a window of generations, split into islands that cannot feel each other in it.

use rustc_hash::FxHashMap;

use super::flight::REACH;
use crate::forward::tiles::{Rows, SIDE, Tiles};
use crate::pattern::{Rect, set_bits};

/// What one tile, as it lies at the window's start, held during the window.
#[derive(Default)]
struct Patch {
    start: Rows,
    /// The cells that differ between the window's generations 0 and 2.
    restless: Rows,
    seen: Rows,
}

/// Cells of one row of one patch, with gaps of at most one cell.
#[derive(Clone, Copy)]
struct Strip {
    y: i64,
    first: i64,
    last: i64,
    /// At first an earlier strip of the same island, or the strip itself; in the end, the island's number.
    group: usize,
    /// The cells that live at the window's start, from `first` on.
    start: u32,
    restless: bool,
}

/// Cells that are out of reach of all others throughout the window, and so evolve as they would alone.
pub(crate) struct Island {
    /// Holds the island throughout the window.
    pub bounds: Rect,
    /// Whether it is neither still nor of period 2.
    pub restless: bool,
    /// The live cells at the start of the window in reading order. Those of an island that is not restless are
    /// listed only by [`Envelope::list_cells`].
    pub cells: Vec<(i64, i64)>,
    /// It comes back after this many generations, moved by `shift`. For a restless one, that is yet to be shown.
    pub period: u64,
    pub shift: (i64, i64),
}

#[derive(Default)]
pub(super) struct Envelope {
    /// By the position of the top left cell.
    patches: FxHashMap<(i64, i64), Patch>,
    /// The cells seen at odd ages or after the window, whose tiles may lie a cell off the patches.
    displaced: FxHashMap<(i64, i64), Rows>,
    /// Both coordinates of each patch's corner, modulo the side.
    offset: i64,
    strips: Vec<Strip>,
}

impl Envelope {
    /// Adds the window's generation `age`, which `tiles` is at. Age 0 starts a new window.
    pub fn record(&mut self, tiles: &Tiles, age: u64) {
        if age == 0 {
            self.patches.clear();
            self.patches.shrink_to(64);
            self.offset = tiles.offset();
        }
        if age == 1 {
            self.displaced.clear();
            self.displaced.shrink_to(64);
        }
        let mut add = |(corner, rows): ((i64, i64), &Rows)| {
            let seen = if age % 2 == 1 {
                self.displaced.entry(corner).or_default()
            } else {
                let patch = self.patches.entry(corner).or_default();
                match age {
                    0 => patch.start = *rows,
                    2 => patch.restless = patch.start.zip(rows, |start, now| start ^ now),
                    _ => {}
                }
                &mut patch.seen
            };
            *seen = seen.zip(rows, |seen, now| seen | now);
        };
        if age < 2 {
            tiles.tiles().filter(|(_, rows)| !rows.is_empty()).for_each(&mut add);
        } else {
            tiles.changed_tiles().for_each(&mut add);
        }
    }

    /// Adds what an island, which runs alone on `tiles`, does after the window. Its cells are where they are on the
    /// plane, so its tiles may lie either way.
    pub fn extend(&mut self, tiles: &Tiles) {
        for (corner, rows) in tiles.changed_tiles() {
            let seen = self.displaced.entry(corner).or_default();
            *seen = seen.zip(rows, |seen, now| seen | now);
        }
    }

    /// The memory that recording takes.
    pub fn recorded_bytes(&self) -> u64 {
        (3 * self.patches.capacity() * size_of::<Patch>()) as u64
    }

    /// The further memory that [`Envelope::islands`] takes, at most.
    pub fn island_bytes(&self) -> u64 {
        let seen = self.patches.values().map(|patch| &patch.seen).chain(self.displaced.values());
        seen.map(|rows| u64::from(rows.population())).sum::<u64>() * size_of::<Strip>() as u64
    }

    pub fn islands(&mut self) -> Vec<Island> {
        self.fold_displaced();
        self.list_strips();
        let strips = &mut self.strips[..];
        join_neighbours(strips);
        let mut islands: Vec<Island> = Vec::new();
        for index in 0..strips.len() {
            let Strip { y, first, last, group, restless, .. } = strips[index];
            let bounds = Rect { x: first, y, width: last - first + 1, height: 1 };
            strips[index].group = if group == index { islands.len() } else { strips[group].group };
            match islands.get_mut(strips[index].group) {
                Some(island) => {
                    island.bounds = island.bounds.union(&bounds);
                    island.restless |= restless;
                }
                None => islands.push(Island { bounds, restless, cells: Vec::new(), period: 2, shift: (0, 0) }),
            }
        }
        self.list_cells(&mut islands, true);
        islands
    }

    /// Gives the latest `islands` their cells: those that are `restless`, or those that are not.
    pub fn list_cells(&self, islands: &mut [Island], restless: bool) {
        for strip in &self.strips {
            let island = &mut islands[strip.group];
            if island.restless == restless {
                island.cells.extend(set_bits(strip.start.into()).map(|bit| (strip.first + i64::from(bit), strip.y)));
            }
        }
    }

    fn fold_displaced(&mut self) {
        let within = |at: i64| (at - self.offset).rem_euclid(SIDE);
        for (&(x, top), rows) in &self.displaced {
            for (y, row) in rows.occupied().map(|(row, bits)| (top + row as i64, u64::from(bits) << within(x))) {
                for (left, bits) in [(x - within(x), row as u32), (x - within(x) + SIDE, (row >> SIDE) as u32)] {
                    if bits != 0 {
                        *self.patches.entry((left, y - within(y))).or_default().seen.get_mut(within(y) as usize) |=
                            bits;
                    }
                }
            }
        }
    }

    /// Lists the strips in reading order.
    fn list_strips(&mut self) {
        self.strips.clear();
        let patches = self.patches.iter().map(|(&(x, y), patch)| (y, x, patch.seen.occupancy(), patch));
        let mut patches: Vec<_> = patches.collect();
        patches.sort_unstable_by_key(|&(y, x, ..)| (y, x));
        for band in patches.chunk_by(|a, b| a.0 == b.0) {
            let occupied = band.iter().fold(0, |all, &(_, _, rows, _)| all | rows);
            for row in set_bits(occupied.into()).map(|row| row as usize) {
                for &(top, left, _, patch) in band {
                    let seen = u64::from(patch.seen.get(row));
                    let mut rest = seen | (seen << 1 & seen >> 1);
                    while rest != 0 {
                        let (first, strip) = (rest.trailing_zeros(), rest & !(rest + (rest & rest.wrapping_neg())));
                        self.strips.push(Strip {
                            y: top + row as i64,
                            first: left + i64::from(first),
                            last: left + i64::from(strip.ilog2()),
                            group: self.strips.len(),
                            start: (patch.start.get(row) & strip as u32) >> first,
                            restless: patch.restless.get(row) & strip as u32 != 0,
                        });
                        rest ^= strip;
                    }
                }
            }
        }
    }
}

/// Union-find over strips in reading order. Each is left pointing to an earlier strip of its island, or to itself.
fn join_neighbours(strips: &mut [Strip]) {
    fn root(strips: &mut [Strip], mut index: usize) -> usize {
        while strips[index].group != index {
            strips[index].group = strips[strips[index].group].group;
            index = strips[index].group;
        }
        index
    }
    // For this row and each of those within reach above it, the first strip that is not too far to the left.
    let mut cursors = [0; REACH as usize + 1];
    for index in 0..strips.len() {
        let Strip { y, first, last, .. } = strips[index];
        for (row, cursor) in (y - REACH..).zip(&mut cursors) {
            while (strips[*cursor].y, strips[*cursor].last) < (row, first - REACH) {
                *cursor += 1;
            }
            for other in *cursor..index {
                if strips[other].y != row || strips[other].first > last + REACH {
                    break;
                }
                let (a, b) = (root(strips, index), root(strips, other));
                strips[a.max(b)].group = a.min(b);
            }
        }
    }
}
