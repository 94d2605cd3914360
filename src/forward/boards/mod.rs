//! Many boards of one size, given and returned as a byte a cell.

mod stack;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rayon::prelude::*;

use self::stack::{Stack, StackLayout};
use super::generations::require_within_limit;
use super::universe::Universe;
use crate::pattern::{CellsBuilder, Rect};
use crate::{Budget, Error, Grid, Pattern, Result, Rule, simd};

/// In a longer run, a board that is stepped alone gains more by skipping its cycle.
const MOST_STACKED_GENERATIONS: u64 = 1 << 14;
/// Too few boards to fill a byte go alone, if they are wide enough to fill a vector and the run repays packing them.
const LEAST_LONE_WIDTH: usize = 128;
const LEAST_LONE_GENERATIONS: u64 = 128;
/// So do they if a byte a cell overflows the cache.
const LEAST_LONE_AREA: usize = 1 << 20;
/// The cells times generations that pay for waking threads.
const LEAST_THREADED_WORK: u64 = 1 << 24;

/// What [`step_boards`] does to each board.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct StepOptions {
    /// The number of generations to go on by, up to 2^4096.
    pub generations: BigUint,
    /// The rule.
    pub rule: Rule,
}

/// Steps each of `boards`, which lie on a finite `grid`, into the same place in `stepped`.
///
/// Boards follow one another, each by rows, with 0 for a dead cell and 1 for a live one. Any other byte is an error.
///
/// ```
/// use efil::forward::{StepOptions, step_boards};
/// let mut options = StepOptions::default();
/// options.generations = 1u8.into();
/// let (blinker, mut stepped) = ([0, 0, 0, 1, 1, 1, 0, 0, 0], [0; 9]);
/// step_boards(&blinker, &mut stepped, efil::Grid::walled(3, 3)?, &options, &Default::default())?;
/// assert_eq!(stepped, [0, 1, 0, 0, 1, 0, 0, 1, 0]);
/// # Ok::<(), efil::Error>(())
/// ```
pub fn step_boards(
    boards: &[u8],
    stepped: &mut [u8],
    grid: Grid,
    options: &StepOptions,
    budget: &Budget,
) -> Result<()> {
    let Some((width, height)) = grid.size().map(|(width, height)| (width as usize, height as usize)) else {
        return Err(Error::invalid(format!("boards need a finite grid, such as a torus, and not {grid}")));
    };
    let area = width.saturating_mul(height);
    if !boards.len().is_multiple_of(area) || stepped.len() != boards.len() {
        let (given, room) = (boards.len(), stepped.len());
        return Err(Error::invalid(format!(
            "{given} cells, and room for {room}, are not the same whole boards of {grid}"
        )));
    }
    require_within_limit(&options.generations)?;
    let (count, generations) = (boards.len() / area, options.generations.to_u64().unwrap_or(u64::MAX));
    if count == 0 {
        return Ok(());
    }
    let is_heavy = (boards.len() as u64).saturating_mul(generations.max(1)) >= LEAST_THREADED_WORK;
    let threads = if is_heavy { budget.threads() } else { 1 };
    let are_few = count <= Stack::DEPTH / 2
        && width >= LEAST_LONE_WIDTH
        && (generations >= LEAST_LONE_GENERATIONS || area >= LEAST_LONE_AREA);
    let stack_bytes = StackLayout::bytes(width, height);
    let outcome = if are_few || generations > MOST_STACKED_GENERATIONS || stack_bytes > budget.memory() {
        let threads = threads.min(count).min((budget.memory() / area as u64).max(1) as usize);
        let share = budget.quiet().with_memory(budget.memory() / threads as u64);
        let step = |(): &mut (), board: &[u8], stepped: &mut [u8]| step_alone(board, stepped, grid, options, &share);
        in_parts(boards, stepped, area, threads, budget, || (), step)
    } else {
        let threads = threads.min((budget.memory() / stack_bytes) as usize);
        let layout = StackLayout::new(grid, &options.rule, count.div_ceil(threads), simd::best());
        let step =
            |stack: &mut Stack, boards: &[u8], stepped: &mut [u8]| stack.run(boards, stepped, generations, budget);
        in_parts(boards, stepped, layout.boards() * area, threads, budget, || Stack::new(&layout), step)
    };
    outcome.map_err(|error| match error {
        Error::Invalid(_) => first_stray(boards, width, area).unwrap_or(error),
        other if other.limit() == Some(crate::Limit::Memory) => other,
        other => other.knowing("not every board was stepped"),
    })
}

/// Gives each of `threads` its own `tools`, with which to `step` a share of the parts of `size` cells.
fn in_parts<T>(
    boards: &[u8],
    stepped: &mut [u8],
    size: usize,
    threads: usize,
    budget: &Budget,
    tools: impl Fn() -> T + Sync,
    step: impl Fn(&mut T, &[u8], &mut [u8]) -> Result<()> + Sync,
) -> Result<()> {
    let step_share = |(boards, stepped): (&[u8], &mut [u8])| {
        let mut tools = tools();
        let mut parts = boards.chunks(size).zip(stepped.chunks_mut(size));
        parts.try_for_each(|(boards, stepped)| budget.check().and_then(|()| step(&mut tools, boards, stepped)))
    };
    let share = boards.len().div_ceil(size).div_ceil(threads) * size;
    if share >= boards.len() {
        return step_share((boards, stepped));
    }
    budget.install(|| boards.par_chunks(share).zip(stepped.par_chunks_mut(share)).try_for_each(step_share))
}

fn step_alone(board: &[u8], stepped: &mut [u8], grid: Grid, options: &StepOptions, budget: &Budget) -> Result<()> {
    let (width, height) = grid.size().expect("the grid is finite");
    stack::require_cells(board.iter().fold(0, |any, cell| any | cell))?;
    let mut cells = CellsBuilder::default();
    for (y, row) in (0..).zip(board.chunks(width as usize)) {
        for (x, word) in (0..).step_by(64).zip(row.chunks(64)) {
            cells.word(x, y, packed(word));
        }
    }
    let (left, top) = grid.corner();
    let start = Pattern::new(cells.finish(), &(left.into(), top.into()), Rect::sized(width, height));
    let mut universe = Universe::new(&start.with_rule(options.rule).placed_on(grid)?)?;
    universe.advance_to(&options.generations, budget)?;
    stepped.fill(0);
    for (x, y, word) in universe.into_pattern().cells_on_board()?.words() {
        let (cells, room) = (word.to_le_bytes().map(spread), (width - x).min(64) as usize);
        stepped[(y * width + x) as usize..][..room].copy_from_slice(&cells.as_flattened()[..room]);
    }
    Ok(())
}

/// Up to 64 bytes of 0 and 1 as bits, the first lowest.
fn packed(cells: &[u8]) -> u64 {
    let (eights, rest) = cells.as_chunks::<8>();
    let last = rest.iter().rfold(0, |bits, &cell| bits << 1 | u64::from(cell));
    // The product has a copy of each byte's low bit in its top byte, and no two terms meet.
    eights
        .iter()
        .rfold(last, |bits, &eight| bits << 8 | u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56)
}

/// Each bit as a byte, the lowest first.
fn spread(bits: u8) -> [u8; 8] {
    const ONES: u64 = u64::MAX / 0xff;
    // Each byte keeps its own bit, and adding 127 carries that to its top.
    (((((u64::from(bits) * ONES) & 0x8040_2010_0804_0201) + 0x7f * ONES) >> 7) & ONES).to_le_bytes()
}

/// The error for the first cell that is neither 0 nor 1.
pub(crate) fn first_stray(boards: &[u8], width: usize, area: usize) -> Option<Error> {
    let at = boards.iter().position(|&cell| cell > 1)?;
    let (board, y, x) = (at / area, at % area / width, at % width);
    Some(Error::invalid(format!("a cell is 0 or 1, and [{y}, {x}] of board {board} is {}", boards[at])))
}

#[cfg(test)]
mod tests;
