//! The objects of a soup that is asleep.
//!
//! The cells of its two generations fall into islands that are out of each other's reach. Nearly every island fits in
//! one window round its first cell, and that window is the key under which its objects are remembered.

use rustc_hash::FxHashMap;

use super::field::{ArenaField, RUN, SmallWindow, TILE, first_cell, tiles_of};
use super::sweep::Parity;
use crate::forward::objects::{Classifier, Objects};
use crate::pattern::{Rect, set_bits};
use crate::{Budget, Result};

/// Where a window has the cell that it is put round. An island lies mostly below its first cell.
const CENTRE: (i64, i64) = (7, 3);

/// The cells of a window that have others within reach outside it.
const RIM: SmallWindow = {
    let mut rim = [0xc003; 16];
    (rim[0], rim[1], rim[14], rim[15]) = (!0, !0, !0, !0);
    rim
};

/// In about 2 MB.
const MOST_KNOWN: usize = 28_000;

#[derive(Default)]
pub(super) struct Ash {
    known: FxHashMap<SmallWindow, Objects>,
}

impl Ash {
    /// The objects of each island of a slot, whose cells are all in `area`, and of its `ships`. The cells are erased.
    pub fn objects<'a>(
        &mut self,
        field: &mut ArenaField,
        slot: usize,
        area: Rect,
        ships: impl Iterator<Item = &'a SmallWindow>,
        classifier: &mut Classifier,
        budget: &Budget,
    ) -> Result<Vec<Objects>> {
        let (mut objects, (strips, tiles)) = (Vec::with_capacity(32), tiles_of(area));
        for strip in strips {
            for down in set_bits(field.occupied(slot, strip, tiles)) {
                while let Some((x, y)) = first_cell(field.tile(slot, Parity::Even, strip, down)) {
                    let first = (TILE.0 * strip as i64 + x, TILE.1 * i64::from(down) + y);
                    objects.push(self.take_island(field, slot, first, classifier, budget)?);
                }
            }
        }
        for shape in ships {
            if !self.known.contains_key(shape) {
                let cells: Vec<_> = cells_round(CENTRE, *shape).collect();
                self.known.insert(*shape, classifier.settled_objects(&cells, RUN as u64, budget)?);
            }
            objects.push(self.known[shape].clone());
        }
        Ok(objects)
    }

    fn take_island(
        &mut self,
        field: &mut ArenaField,
        slot: usize,
        first: (i64, i64),
        classifier: &mut Classifier,
        budget: &Budget,
    ) -> Result<Objects> {
        let (live, rim) = take_round(field, slot, first);
        let fits = rim == [0; 16];
        if let Some(known) = self.known.get(&live).filter(|_| fits) {
            return Ok(known.clone());
        }
        let (mut cells, mut waiting): (Vec<_>, Vec<_>) =
            (cells_round(first, live).collect(), cells_round(first, rim).collect());
        while let Some(cell) = waiting.pop() {
            let (live, rim) = take_round(field, slot, cell);
            cells.extend(cells_round(cell, live));
            waiting.extend(cells_round(cell, rim));
        }
        let objects = classifier.settled_objects(&cells, 2, budget)?;
        if fits {
            if self.known.len() >= MOST_KNOWN {
                self.known.clear();
            }
            self.known.insert(live, objects.clone());
        }
        Ok(objects)
    }
}

/// Erases what is joined to `cell` within the window round it. Gives the cells of that which live in the even
/// generation, and those of either generation from which the island may go on outside.
fn take_round(field: &mut ArenaField, slot: usize, cell: (i64, i64)) -> (SmallWindow, SmallWindow) {
    let (x, y) = (cell.0 - CENTRE.0, cell.1 - CENTRE.1);
    let even = field.window(slot, Parity::Even, x, y);
    let either = halves(&zip(even, field.window(slot, Parity::Odd, x, y), |even, odd| even | odd));
    let grow = |joined: Halves| {
        let [upper, lower] = spread(spread(joined));
        [upper & either[0], lower & either[1]]
    };
    let mut joined = grow([1 << (16 * CENTRE.1 + CENTRE.0), 0]);
    while joined != either {
        let more = grow(joined);
        if std::mem::replace(&mut joined, more) == more {
            break;
        }
    }
    let joined: SmallWindow = std::array::from_fn(|row| (joined[row / 8] >> (16 * (row % 8))) as u16);
    field.erase(slot, Parity::Even, x, y, &joined);
    field.erase(slot, Parity::Odd, x, y, &joined);
    (zip(joined, even, |joined, even| joined & even), zip(joined, RIM, |joined, rim| joined & rim))
}

#[inline]
fn zip(mut a: SmallWindow, b: SmallWindow, combine: impl Fn(u16, u16) -> u16) -> SmallWindow {
    (0..16).for_each(|row| a[row] = combine(a[row], b[row]));
    a
}

/// A window as two numbers, the upper rows first, in which rows shift as easily as columns.
type Halves = [u128; 2];

#[inline]
fn halves(window: &SmallWindow) -> Halves {
    let half = |rows: &[u16]| rows.iter().rev().fold(0, |all, &row| all << 16 | u128::from(row));
    [half(&window[..8]), half(&window[8..])]
}

/// The cells of a window and their neighbours.
#[inline]
fn spread([upper, lower]: Halves) -> Halves {
    const LEFT: u128 = u128::MAX / 0xffff;
    let wide = |cells: u128| cells | (cells << 1 & !LEFT) | (cells & !LEFT) >> 1;
    let (upper, lower) = (wide(upper), wide(lower));
    [upper | upper << 16 | upper >> 16 | lower << 112, lower | lower << 16 | lower >> 16 | upper >> 112]
}

fn cells_round((x, y): (i64, i64), window: SmallWindow) -> impl Iterator<Item = (i64, i64)> {
    let rows = (y - CENTRE.1..).zip(window);
    rows.flat_map(move |(y, row)| set_bits(row.into()).map(move |bit| (x - CENTRE.0 + i64::from(bit), y)))
}
