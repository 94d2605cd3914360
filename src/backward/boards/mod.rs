//! Many boards of one size going backward, given and returned as a byte a cell.
//!
//! Equal boards are worked on once, and each thread takes a board at a time. Small tori share a `table`; a board that
//! is too much for it, and any other, goes to the methods that serve a single pattern.

mod table;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use self::table::RowTable;
use super::count::{list_within, total};
use super::problem::{CellSet, Problem, Question, Site, check_generations};
use super::search::{Aim, Finding, search};
use crate::job::in_order;
use crate::pattern::Rect;
use crate::{Budget, Error, Grid, Result, Rule};

/// The table's steps for one generation, in which time a sweep would have been planned and made.
const TABLE_STEPS: u64 = 2_000_000;
/// Further back it gets as long as stepping every board would take, which is about a step for each 512, up to half a
/// second, since it does not look at the budget.
const MOST_TABLE_STEPS: u64 = 50_000_000;
/// The seconds for which listing is likely to beat a search, one generation back and further.
const LISTING_SECONDS: [f64; 2] = [0.004, 0.1];
/// What is kept for each board beside its cells: its number, and its answer twice.
const BYTES_PER_BOARD: u64 = 128;

/// What [`count_boards`] and [`step_boards_back`] ask of each board.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BoardsOptions {
    /// How many generations to go back, from 1 to 1000. The default is 1.
    pub generations: usize,
    /// The rule.
    pub rule: Rule,
}

impl Default for BoardsOptions {
    fn default() -> Self {
        Self { generations: 1, rule: Rule::LIFE }
    }
}

/// The exact number of ancestors of each of `boards`, which lie on a finite `grid`.
///
/// Boards follow one another, each by rows, with 0 for a dead cell and 1 for a live one. Any other byte is an error.
///
/// ```
/// let boards = [[0; 9], [0, 1, 0, 0, 1, 0, 0, 1, 0]];
/// let grid = efil::Grid::torus(3, 3)?;
/// let counts = efil::backward::count_boards(boards.as_flattened(), grid, &Default::default(), &Default::default())?;
/// assert_eq!(counts[0], 302u32.into());
/// # Ok::<(), efil::Error>(())
/// ```
pub fn count_boards(boards: &[u8], grid: Grid, options: &BoardsOptions, budget: &Budget) -> Result<Vec<BigUint>> {
    let stack = BoardStack::new(boards, grid, options, budget)?;
    let generations = options.generations;
    stack.answer_each(budget, &|cells, budget| {
        let steps = &mut stack.table_steps();
        match stack.table.as_ref().and_then(|table| table.count(table.pack(cells), generations, steps)) {
            Some(count) => Ok(count.into()),
            None => total(&stack.problem(cells, budget)?, budget),
        }
    })
}

/// An ancestor of each of `boards`, which are as for [`count_boards`], or `None` where it is proved that there is none.
///
/// ```
/// let (blinker, grid) = ([0, 0, 0, 1, 1, 1, 0, 0, 0], efil::Grid::walled(3, 3)?);
/// let found = efil::backward::step_boards_back(&blinker, grid, &Default::default(), &Default::default())?;
/// assert_eq!(found[0].as_ref().map(Vec::len), Some(9));
/// # Ok::<(), efil::Error>(())
/// ```
pub fn step_boards_back(
    boards: &[u8],
    grid: Grid,
    options: &BoardsOptions,
    budget: &Budget,
) -> Result<Vec<Option<Vec<u8>>>> {
    let stack = BoardStack::new(boards, grid, options, budget)?;
    stack.answer_each(budget, &|cells, budget| {
        if let Some(table) = &stack.table {
            let mut steps = stack.table_steps();
            let found = table.find(table.pack(cells), options.generations, &mut steps);
            if found.is_some() || steps > 0 {
                return Ok(found.map(|board| table.unpack(board)));
            }
        }
        stack.search(cells, budget)
    })
}

struct BoardStack<'a> {
    grid: Grid,
    frame: Rect,
    options: &'a BoardsOptions,
    table: Option<RowTable>,
    /// Each different board, with the number of the first that is like it.
    distinct: Vec<(&'a [u8], usize)>,
    /// Which of those each board is.
    kinds: Vec<usize>,
    /// The memory that all this takes, with the answers.
    bytes: u64,
}

impl<'a> BoardStack<'a> {
    fn new(boards: &'a [u8], grid: Grid, options: &'a BoardsOptions, budget: &Budget) -> Result<Self> {
        check_generations(options.generations)?;
        let (width, height) =
            grid.size().ok_or_else(|| Error::invalid(format!("boards need a finite grid, and not {grid}")))?;
        let (frame, area) = (Rect::sized(width, height), (width * height) as usize);
        if !boards.len().is_multiple_of(area) {
            return Err(Error::invalid(format!("{} cells are not whole boards of {grid}", boards.len())));
        } else if let Some(stray) = crate::forward::first_stray(boards, width as usize, area) {
            return Err(stray);
        }
        let mut bytes = 2 * boards.len() as u64 + (boards.len() / area) as u64 * BYTES_PER_BOARD;
        budget.afford(bytes, "the answers for these boards")?;
        let table =
            (bytes + 2 * RowTable::BYTES <= budget.memory()).then(|| RowTable::new(grid, options.rule)).flatten();
        bytes += table.as_ref().map_or(0, |_| RowTable::BYTES);
        let (mut distinct, mut numbers, mut kinds) = (Vec::new(), FxHashMap::default(), Vec::new());
        for (number, cells) in boards.chunks(area).enumerate() {
            budget.check()?;
            kinds.push(*numbers.entry(cells).or_insert_with(|| {
                distinct.push((cells, number));
                distinct.len() - 1
            }));
        }
        Ok(Self { grid, frame, options, table, distinct, kinds, bytes })
    }

    fn table_steps(&self) -> u64 {
        let stepping =
            1u64.checked_shl((self.frame.width * self.frame.height) as u32).map_or(u64::MAX, |boards| boards / 512);
        if self.options.generations == 1 { TABLE_STEPS } else { stepping.clamp(TABLE_STEPS / 16, MOST_TABLE_STEPS) }
    }

    fn problem(&self, cells: &[u8], budget: &Budget) -> Result<Problem> {
        let live: CellSet = self.frame.cells().zip(cells).filter_map(|(at, &cell)| (cell == 1).then_some(at)).collect();
        Problem::new(Question::new(self.options.rule, self.grid, live.into(), self.options.generations), budget)
    }

    fn search(&self, cells: &[u8], budget: &Budget) -> Result<Option<Vec<u8>>> {
        let (problem, mut found) = (self.problem(cells, budget)?, None);
        let mut keep = |live: &[Site]| {
            found = Some(problem.sites().map(|site| live.binary_search(&site).is_ok().into()).collect());
            Ok(false)
        };
        if !list_within(&problem, LISTING_SECONDS[usize::from(problem.generations() > 1)], budget, &mut keep)? {
            match search(problem.question(), Aim::Ancestor, false, 0, budget)? {
                Finding::Answer(ancestor, _) => _ = keep(&problem.sites_of(&ancestor.cells))?,
                Finding::Refuted(_) => {}
                Finding::GaveUp(error, _) => return Err(error),
            }
        }
        Ok(found)
    }

    fn answer_each<T: Clone + Send + 'static>(
        &self,
        budget: &Budget,
        answer: &(dyn Fn(&[u8], &Budget) -> Result<T> + Sync),
    ) -> Result<Vec<T>> {
        let (mut answers, total) = (Vec::new(), self.distinct.len() as u64);
        let rest = budget.clone().with_memory(budget.memory() - self.bytes);
        // A lone board has all the threads.
        let start = |share: Budget| {
            let share = if total == 1 { rest.quiet() } else { share };
            move |kind: u64| answer(self.distinct[kind as usize].0, &share)
        };
        let outcome = in_order(total, &rest, start, |kind, answer| {
            answers.push(answer);
            budget.progress("boards", kind + 1, Some(total));
            Ok(())
        });
        outcome.map_err(|error| match error {
            Error::GaveUp { limit, known } => {
                Error::gave_up(limit, format_args!("at board {}: {known}", self.distinct[answers.len()].1))
            }
            other => other,
        })?;
        Ok(self.kinds.iter().map(|&kind| answers[kind].clone()).collect())
    }
}

#[cfg(test)]
mod tests;
