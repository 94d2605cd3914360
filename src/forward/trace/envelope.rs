//! Every cell that lives during a window of generations, split into islands that cannot feel each other in it.

use rustc_hash::FxHashMap;

use crate::forward::ships::{REACH, Velocity};
use crate::forward::tiles::{SIDE, TileRows, Tiles};
use crate::pattern::{Rect, set_bits};

/// What one tile, as it lies at the window's start, held during the window.
#[derive(Default)]
struct TileRecord {
    start: TileRows,
    /// The cells that differ between the window's generations 0 and 2.
    active: TileRows,
    seen: TileRows,
}

/// Cells of one row of one record, with gaps of at most one cell.
#[derive(Clone, Copy)]
struct Segment {
    y: i64,
    first: i64,
    last: i64,
    /// At first an earlier segment of the same island, or the segment itself; in the end, the island's number.
    group: usize,
    /// The cells that live at the window's start, from `first` on.
    start: u32,
    active: bool,
}

/// Cells that are out of reach of all others throughout the window, and so evolve as they would alone.
pub(crate) struct Island {
    /// Holds the island throughout the window.
    pub bounds: Rect,
    /// Whether it is neither still nor of period 2.
    pub active: bool,
    /// The live cells at the start of the window in reading order. Those of an island that is not active are
    /// listed only by [`Envelope::list_cells`].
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
    /// By the position of the top left cell.
    records: FxHashMap<(i64, i64), TileRecord>,
    /// The cells seen at odd ages or after the window, whose tiles may lie a cell off the records.
    displaced: FxHashMap<(i64, i64), TileRows>,
    /// Both coordinates of each record's corner, modulo the side.
    offset: i64,
    segments: Vec<Segment>,
}

impl Envelope {
    /// Adds the window's generation `age`, which `tiles` is at. Age 0 starts a new window.
    pub fn record(&mut self, tiles: &Tiles, age: u64) {
        if age == 0 {
            self.records.clear();
            self.records.shrink_to(64);
            self.offset = tiles.offset();
        }
        if age == 1 {
            self.displaced.clear();
            self.displaced.shrink_to(64);
        }
        let mut add = |(corner, rows): ((i64, i64), &TileRows)| {
            let seen = if age % 2 == 1 {
                self.displaced.entry(corner).or_default()
            } else {
                let record = self.records.entry(corner).or_default();
                match age {
                    0 => record.start = *rows,
                    2 => record.active = record.start.zip(rows, |start, now| start ^ now),
                    _ => {}
                }
                &mut record.seen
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
        (3 * self.records.capacity() * size_of::<TileRecord>()) as u64
    }

    /// The further memory that [`Envelope::islands`] takes, at most.
    pub fn island_bytes(&self) -> u64 {
        let seen = self.records.values().map(|record| &record.seen).chain(self.displaced.values());
        seen.map(|rows| u64::from(rows.population())).sum::<u64>() * size_of::<Segment>() as u64
    }

    pub fn islands(&mut self) -> Vec<Island> {
        self.fold_displaced();
        self.list_segments();
        let segments = &mut self.segments[..];
        join_neighbours(segments);
        let mut islands: Vec<Island> = Vec::new();
        for index in 0..segments.len() {
            let Segment { y, first, last, group, active, .. } = segments[index];
            let bounds = Rect { x: first, y, width: last - first + 1, height: 1 };
            segments[index].group = if group == index { islands.len() } else { segments[group].group };
            match islands.get_mut(segments[index].group) {
                Some(island) => {
                    island.bounds = island.bounds.union(&bounds);
                    island.active |= active;
                }
                None => islands.push(Island { bounds, active, cells: Vec::new(), period: 2, shift: (0, 0) }),
            }
        }
        self.list_cells(&mut islands, true);
        islands
    }

    /// Gives the latest `islands` their cells: those that are `active`, or those that are not.
    pub fn list_cells(&self, islands: &mut [Island], active: bool) {
        for segment in &self.segments {
            let island = &mut islands[segment.group];
            if island.active == active {
                island
                    .cells
                    .extend(set_bits(segment.start.into()).map(|bit| (segment.first + i64::from(bit), segment.y)));
            }
        }
    }

    fn fold_displaced(&mut self) {
        let within = |at: i64| (at - self.offset).rem_euclid(SIDE);
        for (&(x, top), rows) in &self.displaced {
            for (y, row) in rows.occupied().map(|(row, bits)| (top + row as i64, u64::from(bits) << within(x))) {
                for (left, bits) in [(x - within(x), row as u32), (x - within(x) + SIDE, (row >> SIDE) as u32)] {
                    if bits != 0 {
                        *self.records.entry((left, y - within(y))).or_default().seen.get_mut(within(y) as usize) |=
                            bits;
                    }
                }
            }
        }
    }

    /// Lists the segments in reading order.
    fn list_segments(&mut self) {
        self.segments.clear();
        let records = self.records.iter().map(|(&(x, y), record)| (y, x, record.seen.occupancy(), record));
        let mut records: Vec<_> = records.collect();
        records.sort_unstable_by_key(|&(y, x, ..)| (y, x));
        for band in records.chunk_by(|a, b| a.0 == b.0) {
            let occupied = band.iter().fold(0, |all, &(_, _, rows, _)| all | rows);
            for row in set_bits(occupied.into()).map(|row| row as usize) {
                for &(top, left, _, record) in band {
                    let seen = u64::from(record.seen.get(row));
                    let mut rest = seen | (seen << 1 & seen >> 1);
                    while rest != 0 {
                        let (first, segment) = (rest.trailing_zeros(), rest & !(rest + (rest & rest.wrapping_neg())));
                        self.segments.push(Segment {
                            y: top + row as i64,
                            first: left + i64::from(first),
                            last: left + i64::from(segment.ilog2()),
                            group: self.segments.len(),
                            start: (record.start.get(row) & segment as u32) >> first,
                            active: record.active.get(row) & segment as u32 != 0,
                        });
                        rest ^= segment;
                    }
                }
            }
        }
    }
}

/// Union-find over segments in reading order. Each is left pointing to an earlier segment of its island, or to itself.
fn join_neighbours(segments: &mut [Segment]) {
    fn root(segments: &mut [Segment], mut index: usize) -> usize {
        while segments[index].group != index {
            segments[index].group = segments[segments[index].group].group;
            index = segments[index].group;
        }
        index
    }
    // For this row and each of those within reach above it, the first segment that is not too far to the left.
    let mut cursors = [0; REACH as usize + 1];
    for index in 0..segments.len() {
        let Segment { y, first, last, .. } = segments[index];
        for (row, cursor) in (y - REACH..).zip(&mut cursors) {
            while (segments[*cursor].y, segments[*cursor].last) < (row, first - REACH) {
                *cursor += 1;
            }
            for other in *cursor..index {
                if segments[other].y != row || segments[other].first > last + REACH {
                    break;
                }
                let (a, b) = (root(segments, index), root(segments, other));
                segments[a.max(b)].group = a.min(b);
            }
        }
    }
}
