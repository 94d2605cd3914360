//! Boards stepped eight deep: bit `k` of a byte is a cell of the board in layer `k`.
//!
//! Cells so keep their byte's place, and neighbours are an unaligned load away. Each board has a rim of the cells that
//! are seen beyond its edges, which serves every grid. Small boards lie one below another, and are stepped as one.

use fearless_simd::{Level, prelude::*};

use crate::forward::kernel::{Kernel, Logic, with_logic};
use crate::simd::dispatch;
use crate::{Budget, Error, Grid, Result, Rule};

/// Two generations of this size stay in the first-level cache.
const STACK_BYTES: usize = 10 << 10;
/// What the widest vector can read or write past the last cell.
const SLACK: usize = 2 * 64 + 2;
/// The bytes stepped between looks at the budget: about a millisecond's work.
const BYTES_BETWEEN_CHECKS: usize = 1 << 22;

/// What all the stacks of one call share.
pub(super) struct StackLayout {
    width: usize,
    height: usize,
    /// The boards in each layer.
    places: usize,
    /// Each place on a board's rim, with the place that is seen there unless it is a wall.
    rim: Vec<(usize, usize)>,
    is_walled: bool,
    kernel: Kernel,
    level: Level,
}

impl StackLayout {
    /// The most memory that a stack takes, with the layout.
    pub fn bytes(width: usize, height: usize) -> u64 {
        let (width, height) = (width as u64, height as u64);
        3 * ((width + 2) * (height + 4)).max(STACK_BYTES as u64) + 32 * (width + height)
    }

    /// For at most `boards` at a time, on a finite `grid`.
    pub fn new(grid: Grid, rule: &Rule, boards: usize, level: Level) -> StackLayout {
        let (width, height) = grid.size().expect("the grid is finite");
        let place = |(x, y): (i64, i64)| ((y + 1) * (width + 2) + x + 1) as usize;
        let ends = (-1..=width).flat_map(|x| [(x, -1), (x, height)]);
        let rim = ends.chain((0..height).flat_map(|y| [(-1, y), (width, y)]));
        let rim = rim.map(|(x, y)| (place((x, y)), grid.resolve(x, y).map_or(0, place))).collect();
        let places = (STACK_BYTES / (place((width, height)) + 1)).min(boards.div_ceil(Stack::DEPTH)).max(1);
        let (is_walled, kernel) = (grid.resolve(-1, 0).is_none(), Kernel::new(rule));
        StackLayout { width: width as usize, height: height as usize, places, rim, is_walled, kernel, level }
    }

    /// The boards that a stack holds.
    pub fn boards(&self) -> usize {
        Stack::DEPTH * self.places
    }

    fn stride(&self) -> usize {
        self.width + 2
    }

    fn rimmed_area(&self) -> usize {
        self.stride() * (self.height + 2)
    }

    /// Where each row of each board starts.
    fn rows(&self) -> impl Iterator<Item = usize> {
        let board = move |top: usize| (1..=self.height).map(move |y| top + y * self.stride() + 1);
        (0..self.places).flat_map(move |place| board(place * self.rimmed_area()))
    }
}

pub(super) struct Stack<'a> {
    layout: &'a StackLayout,
    /// The boards with no rims, on their way in and out.
    bare: Vec<u8>,
    now: Vec<u8>,
    next: Vec<u8>,
}

impl<'a> Stack<'a> {
    pub const DEPTH: usize = 8;

    pub fn new(layout: &'a StackLayout) -> Stack<'a> {
        let rimmed = || vec![0; layout.places * layout.rimmed_area() + 2 * layout.stride() + SLACK];
        Stack { layout, bare: vec![0; layout.places * layout.width * layout.height], now: rimmed(), next: rimmed() }
    }

    /// Steps at most [`StackLayout::boards`].
    pub fn run(&mut self, boards: &[u8], stepped: &mut [u8], generations: u64, budget: &Budget) -> Result<()> {
        let Stack { layout, bare, now, next } = self;
        require_cells(dispatch!(layout.level, _ => pile(boards, bare)))?;
        layout
            .rows()
            .zip(bare.chunks(layout.width))
            .for_each(|(at, row)| now[at..][..layout.width].copy_from_slice(row));
        let between_checks = BYTES_BETWEEN_CHECKS.div_ceil(now.len()) as u64;
        for generation in 1..=generations {
            for board in now.chunks_exact_mut(layout.rimmed_area()).take(layout.places) {
                if layout.is_walled {
                    layout.rim.iter().for_each(|&(place, _)| board[place] = 0);
                } else {
                    layout.rim.iter().for_each(|&(place, seen)| board[place] = board[seen]);
                }
            }
            with_logic!(&layout.kernel, layout.level, |simd, logic| step(simd, logic, layout, now, next));
            std::mem::swap(now, next);
            if generation % between_checks == 0 {
                budget.check()?;
            }
        }
        layout
            .rows()
            .zip(bare.chunks_mut(layout.width))
            .for_each(|(at, row)| row.copy_from_slice(&now[at..][..layout.width]));
        dispatch!(layout.level, _ => unpile(bare, stepped));
        Ok(())
    }
}

/// Fails unless `all`, which has every bit that any cell has, shows them to be 0 or 1.
pub(super) fn require_cells(all: u8) -> Result<()> {
    if all > 1 { Err(Error::invalid("a cell is 0 or 1")) } else { Ok(()) }
}

/// Fills `bare` with layers of `boards`, and returns every bit that any cell has.
#[inline(always)]
fn pile(boards: &[u8], bare: &mut [u8]) -> u8 {
    bare.fill(0);
    let mut all = 0;
    for layer in boards.chunks(bare.len()).rev() {
        for (byte, &cell) in bare.iter_mut().zip(layer) {
            *byte = *byte << 1 | cell;
            all |= cell;
        }
    }
    all
}

#[inline(always)]
fn unpile(bare: &[u8], boards: &mut [u8]) {
    for (bit, layer) in boards.chunks_mut(bare.len()).enumerate() {
        for (cell, &byte) in layer.iter_mut().zip(bare) {
            *cell = u8::from(byte & 1 << bit != 0);
        }
    }
}

/// A vector that runs past the end of its row goes on in the next, where its neighbours are just as far away. So all
/// that it writes is right, but for the rims.
#[inline(always)]
fn step<S: Simd, L: Logic>(simd: S, logic: &L, layout: &StackLayout, now: &[u8], next: &mut [u8]) {
    let (stride, lanes) = (layout.stride(), S::u8s::LEN);
    macro_rules! cells {
        ($bytes:expr) => {
            S::u64s::from_bytes(SimdBase::from_slice(simd, $bytes))
        };
    }
    macro_rules! row {
        ($at:expr) => {{
            let bytes = &now[$at..][..lanes + 2];
            logic.row(cells!(&bytes[..lanes]), cells!(&bytes[1..=lanes]), cells!(&bytes[2..]))
        }};
    }
    let end = layout.places * layout.rimmed_area() - 2 * stride;
    for top in (0..end).step_by(stride + stride.max(lanes)) {
        for at in (top..top + stride).step_by(lanes) {
            let [upper, lower] =
                logic.next([row!(at), row!(at + stride), row!(at + 2 * stride), row!(at + 3 * stride)]);
            upper.to_bytes().store_slice(&mut next[at + stride + 1..][..lanes]);
            lower.to_bytes().store_slice(&mut next[at + 2 * stride + 1..][..lanes]);
        }
    }
}
