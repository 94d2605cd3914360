//! Guesses part of a draft by belief propagation, with the rest held as it is.

use fastrand::Rng;

use super::past::Past;
use crate::Budget;
use crate::backward::problem::cell_set::{CellSet, Position};
use crate::backward::solve::guess::{BYTES_PER_BLOCK, Lattice, Network, Style};
use crate::pattern::Rect;

#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// How far from a seed cells are guessed.
    pub(super) radius: u8,
    pub(super) sweeps: usize,
    pub(super) style: Style,
}

/// The flips that make a fresh guess at the cells near the `seeds` in `rect`.
pub(super) fn guess(
    past: &Past,
    rect: Rect,
    seeds: &CellSet,
    effort: Effort,
    random: &mut Rng,
    budget: &Budget,
) -> CellSet {
    let (space, Effort { radius, sweeps, style }) = (past.space(), effort);
    let frame = rect.grown(i64::from(radius) + 1);
    let lattice = Lattice { width: frame.width as usize, height: frame.height as usize, wraps: [false; 2] };
    if (lattice.area() * BYTES_PER_BLOCK) as u64 > budget.memory() || budget.is_spent() {
        return CellSet::default();
    }
    let cells: Vec<Option<Position>> = frame.cells().map(|at| space.resolve(at)).collect();
    let is_seed = |((x, y), cell): (Position, &Option<Position>)| {
        rect.contains(x, y) && cell.is_some_and(|at| seeds.contains(at))
    };
    let to_seed = distances(frame.cells().zip(&cells).map(is_seed), lattice.width);
    let to_life = distances(cells.iter().map(|cell| cell.is_some_and(|at| past.wanted().contains(at))), lattice.width);
    let to_mismatch = distances(cells.iter().map(|cell| cell.is_some_and(|at| past.wrong.contains(at))), lattice.width);
    let mut network = Network::new(lattice, 1, space, style, random);
    let mut open = Vec::new();
    for (block, &cell) in cells.iter().enumerate() {
        let Some(at) = cell else {
            network.pin(0, block, false);
            continue;
        };
        // Cells that are still to be worked on are no evidence.
        if past.is_open(at) && (to_seed[block] <= radius || to_mismatch[block] <= 2) {
            network.discourage(0, block, usize::from(to_life[block]).saturating_sub(1));
            open.extend((to_seed[block] <= radius).then_some((block, at)));
        } else {
            network.pin(0, block, past.draft().contains(at));
        }
        if let Some(want) = past.want(1, at).filter(|_| to_seed[block] <= radius + 1) {
            network.want(block, want);
        }
    }
    if !network.run(sweeps, budget, |_| false) {
        return CellSet::default();
    }
    open.retain(|&(block, at)| network.is_live(block) != past.draft().contains(at));
    open.into_iter().map(|(_, at)| at).collect()
}

/// How many steps each cell of a rectangle is from a marked one.
fn distances(marked: impl Iterator<Item = bool>, width: usize) -> Vec<u8> {
    let mut steps: Vec<u8> = marked.map(|is_marked| if is_marked { 0 } else { u8::MAX }).collect();
    // Once from the top left, and once, turned round, from the bottom right.
    for _ in 0..2 {
        for row in (0..steps.len()).step_by(width) {
            for x in 0..width {
                let above = row.checked_sub(width).map(|row| &steps[row + x.saturating_sub(1)..row + width.min(x + 2)]);
                let nearest = above.into_iter().flatten().chain(&steps[row + x.saturating_sub(1)..row + x]).min();
                steps[row + x] = steps[row + x].min(nearest.map_or(u8::MAX, |steps| steps.saturating_add(1)));
            }
        }
        steps.reverse();
    }
    steps
}
