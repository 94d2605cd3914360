//! Several generations in one pass down a board with plain edges.
//!
//! A few rows at a time are copied in and taken through all the generations, each of which trails the one before
//! by a row. So the work stays in the first-level cache. A wave starts and ends as many rows beyond its share of
//! the board as it has generations, and needs nothing from other threads.

use super::layout::AlignedRows;
use super::stepper::RowStepper;

/// The most generations in a pass. More saves copying, and costs more work on the extra rows.
pub(super) const DEPTH: usize = 30;
/// The sweeps that fit in a wave's rows before those still needed move back to the top.
const SWEEPS_HELD: usize = 4;

/// The board that waves read.
pub(super) struct PassInput<'a> {
    pub stepper: &'a RowStepper,
    pub rows: &'a [u64],
    pub joined_y: bool,
}

/// One thread's rows in flight, of even and of odd generations.
#[derive(Clone, Default)]
pub(super) struct Wave([AlignedRows; 2]);

impl Wave {
    /// The rows of each parity that a wave holds, to go `depth` generations on a share of `height` rows.
    pub fn rows_held(sweep_rows: usize, height: usize, depth: usize) -> usize {
        (depth + 1 + SWEEPS_HELD * sweep_rows).min(height + 2 * depth)
    }

    /// Fills `target` with the rows from `top` as they are `depth` generations on, and adds up the populations of
    /// as many generations as `counts` has room for.
    pub fn run(&mut self, source: &PassInput, top: usize, depth: usize, target: &mut [u64], counts: &mut [u64]) {
        let PassInput { stepper, rows, joined_y } = *source;
        let (stride, sweep) = (stepper.layout.stride, stepper.layout.sweep_rows);
        let (height, share) = (rows.len() / stride, target.len() / stride);
        let held = Wave::rows_held(sweep, share, depth);
        if self.0[0].len() < held * stride {
            self.0 = [0, 1].map(|_| AlignedRows::zeroed(held * stride));
        }
        let [even, odd] = &mut self.0;
        // Rows count from the first that is copied in, `depth` above `top`.
        let (copied, mut first_held) = (share + 2 * depth, 0);
        let within_walls = if joined_y { 0..copied } else { depth.saturating_sub(top)..height + depth - top };
        for front in (0..copied).step_by(sweep) {
            let back = copied.min(front + sweep);
            if back - first_held > held {
                let needed = (front - depth - 1 - first_held) * stride..(front - first_held) * stride;
                even.copy_within(needed.clone(), 0);
                odd.copy_within(needed, 0);
                first_held = front - depth - 1;
            }
            let words = |start: usize, end: usize| (start - first_held) * stride..(end - first_held) * stride;
            for row in front..back {
                if within_walls.contains(&row) {
                    let y = ((top + row) as isize - depth as isize).rem_euclid(height as isize) as usize;
                    even[words(row, row + 1)].copy_from_slice(&rows[y * stride..][..stride]);
                } else {
                    even[words(row, row + 1)].fill(0);
                    odd[words(row, row + 1)].fill(0);
                }
            }
            let (mut from, mut to) = (&mut even[..], &mut odd[..]);
            for generation in 1..=depth {
                let start = front.saturating_sub(generation).max(generation).max(within_walls.start);
                let end = back.saturating_sub(generation).min(within_walls.end);
                if start < end {
                    let stepped = match generation == depth {
                        true => &mut target[(start - depth) * stride..(end - depth) * stride],
                        false => &mut to[words(start, end)],
                    };
                    stepper.step(&from[words(start - 1, end + 1)], stepped);
                    if let Some(count) = counts.get_mut(generation - 1) {
                        let [first, last] = [depth, depth + share].map(|row| (row.clamp(start, end) - start) * stride);
                        *count += stepper.population(&stepped[first..last]);
                    }
                }
                std::mem::swap(&mut from, &mut to);
            }
        }
    }
}
