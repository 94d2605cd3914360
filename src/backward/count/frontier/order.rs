//! An order in which to choose a problem's free cells, and the cells of the generations between.
//!
//! The cells of a place are chosen together, the latest generation first, since that is nearest to the target and so has
//! the fewest choices. A cell between is decided by its block, so choosing it too changes no count.

use super::counters::CellCounters;
use super::states::StateKey;
use crate::Result;
use crate::backward::count::frontier_width;
use crate::backward::count::job::{CountJob, is_torus};
use crate::backward::count::strip::live_share;
use crate::backward::problem::{CellSet, Problem, Site, Want, decided_fate, in_order};

/// These mark cells that no step chooses, since their states are known or do not matter.
pub(super) const DEAD: u32 = u32::MAX;
pub(super) const LIVE: u32 = u32::MAX - 1;
/// This marks a cell that is yet to get its step.
const OPEN: u32 = u32::MAX - 2;

/// Steps count from 0. Each chooses one cell, and with it the cells that the symmetry makes equal to it.
pub(super) struct EliminationOrder<'a> {
    pub(super) job: &'a CountJob<'a>,
    /// For each cell of the board in each generation but the last, the step that chooses it.
    steps: Vec<u32>,
    /// For each step, its cell if that is of the earliest generation.
    pub(super) leaders: Vec<Option<Site>>,
    /// For each step, the last step that needs its cell.
    pub(super) needed_until: Vec<u32>,
    /// Each step with each [transition](Self::transition) that holds the step's cell, in order.
    pub(super) touches: Vec<(u32, u32)>,
    /// The steps whose cells stay on the frontier for half of the order, as where edges are joined.
    pub(super) long_lived: Vec<u32>,
    /// The lowest bits of a key.
    pub(super) counters: CellCounters,
}

impl<'a> EliminationOrder<'a> {
    /// By rows or by columns, whichever has the narrower frontier. `None` if that does not fit a key.
    pub(super) fn new(job: &'a CountJob<'a>) -> Result<Option<Self>> {
        let free = job.problem.free();
        if !job.problem.has_constraints()
            && free.width.min(free.height) > StateKey::BITS.into()
            && job.problem.constrained().count() >= job.cells
        {
            return Ok(None);
        }
        let open = open_cells(job)?;
        let (by_rows, by_columns) = (Self::ordered(job, &open, false)?, Self::ordered(job, &open, true)?);
        let widths = [by_rows.width(), by_columns.width()];
        let costs = [false, true].map(|by_columns| first_line(job.problem, by_columns).1);
        let mut order = if (widths[0], costs[0]) <= (widths[1], costs[1]) { by_rows } else { by_columns };
        if widths[0].min(widths[1]) + order.counters.bits() >= StateKey::BITS {
            return Ok(None);
        }
        for number in 0..order.steps.len() as u32 {
            let steps = order.transition(number).into_iter().flatten().filter(|&step| step < LIVE);
            order.touches.extend(steps.map(|step| (step, number)));
        }
        order.touches.sort_unstable();
        order.touches.dedup();
        let lasts = |&step: &u32| 2 * (order.needed_until[step as usize] - step) as usize >= order.len();
        order.long_lived = (0..order.len() as u32).filter(lasts).collect();
        Ok(Some(order))
    }

    /// The most memory that [`EliminationOrder::new`] takes.
    pub(super) fn bytes(job: &CountJob) -> u64 {
        (job.problem.area() * job.problem.generations() * (48 + 20 * size_of::<(u32, u32)>())) as u64
    }

    fn ordered(job: &'a CountJob<'a>, open: &[u32], by_columns: bool) -> Result<Self> {
        let (problem, board, area) = (job.problem, job.problem.board(), job.problem.area());
        let (lines, length) = if by_columns { (board.width, board.height) } else { (board.height, board.width) };
        let first = first_line(problem, by_columns).0;
        let (mut steps, mut leaders) = (open.to_vec(), Vec::new());
        for (line, along) in (0..lines).flat_map(|line| (0..length).map(move |along| ((line + first) % lines, along))) {
            let site = if by_columns { along * board.width + line } else { line * board.width + along } as Site;
            for (generation, steps) in
                steps.chunks_mut(area).enumerate().rev().filter(|(_, steps)| steps[site as usize] == OPEN)
            {
                let (at, question) = (problem.position(site), problem.question());
                let linked: Vec<Site> = match generation {
                    0 => problem.orbit(site).collect(),
                    _ if question.is_symmetric_only_at_first() => vec![site],
                    _ => problem.sites_of(&question.closure(&CellSet::from_iter([at]))),
                };
                for image in linked {
                    if steps[image as usize] == OPEN {
                        steps[image as usize] = leaders.len() as u32;
                    }
                }
                leaders.push((generation == 0).then_some(site));
            }
        }
        let (needed_until, counters) = ((0..leaders.len() as u32).collect(), CellCounters::new(job, &leaders));
        let mut order =
            Self { job, steps, leaders, needed_until, touches: Vec::new(), long_lived: Vec::new(), counters };
        for number in 0..order.steps.len() as u32 {
            job.budget.check()?;
            let steps = order.transition(number).into_iter().flatten().filter(|&step| step < LIVE);
            let last = steps.clone().max().unwrap_or(0);
            steps.for_each(|step| order.needed_until[step as usize] = order.needed_until[step as usize].max(last));
        }
        Ok(order)
    }

    /// The number of steps.
    pub(super) fn len(&self) -> usize {
        self.needed_until.len()
    }

    /// The steps of the block around a cell, which is numbered by generation and then by site, and that of its child.
    /// `None` if nothing is asked of the child.
    pub(super) fn transition(&self, number: u32) -> Option<[u32; 10]> {
        let (problem, area) = (self.job.problem, self.job.problem.area() as u32);
        let (site, first) = (number % area, number - number % area);
        let child = match (self.steps.get((number + area) as usize), problem.want(site)) {
            (Some(&step), _) => Some(step).filter(|&step| step < LIVE)?,
            (None, Want::Any) => return None,
            (None, Want::Live) => LIVE,
            (None, Want::Dead) => DEAD,
        };
        let block = problem.block(site).map(|near| near.map_or(DEAD, |near| self.steps[(first + near) as usize]));
        Some(std::array::from_fn(|cell| block.get(cell).copied().unwrap_or(child)))
    }

    /// The most cells on the frontier at once.
    pub(super) fn width(&self) -> u32 {
        frontier_width(&self.needed_until)
    }

    /// Whether the cells that no step chooses already break a limit, or give some wanted cell the wrong state.
    pub(super) fn is_blocked(&self) -> bool {
        let is_wrong = |cells: [u32; 10]| {
            let block = cells[..9].iter().rfold(0, |block, &step| 2 * block + usize::from(step == LIVE));
            cells.iter().all(|&step| step >= LIVE) && self.job.problem.fates()[block] != (cells[9] == LIVE)
        };
        self.counters.is_exceeded()
            || (0..self.steps.len() as u32).filter_map(|number| self.transition(number)).any(is_wrong)
    }
}

/// For each cell of each generation but the last: [`OPEN`] if it must be chosen, and otherwise its state.
fn open_cells(job: &CountJob) -> Result<Vec<u32>> {
    let (problem, area) = (job.problem, job.problem.area());
    let state = |live: bool| if live { LIVE } else { DEAD };
    let start = |site| if problem.is_free(site) { problem.given(site).map_or(OPEN, state) } else { DEAD };
    let mut cells: Vec<u32> = problem.sites().map(start).collect();
    for (number, site) in (1..problem.generations()).flat_map(|_| problem.sites()).enumerate() {
        job.budget.check()?;
        let block =
            problem.block(site).map(|near| near.map_or(DEAD, |near| cells[number - site as usize + near as usize]));
        let known = block.map(|cell| (cell != OPEN).then_some(cell == LIVE));
        cells.push(decided_fate(problem.fates(), known).map_or(OPEN, state));
    }
    // A cell between that no wanted cell comes from is left out.
    let mut needed: Vec<Site> = problem.constrained().collect();
    for cells in cells.chunks_mut(area).skip(1).rev() {
        job.budget.check()?;
        needed = in_order(needed.iter().flat_map(|&site| problem.block(site)).flatten());
        let unneeded = (0..).zip(cells).filter(|(site, _)| needed.binary_search(site).is_err());
        unneeded.for_each(|(_, cell)| *cell = DEAD);
    }
    Ok(cells)
}

/// On a torus, the row (or column) to start from, and a guess at the states that follow. States that
/// are let through early multiply later, so the most demanding lines should come first.
fn first_line(problem: &Problem, by_columns: bool) -> (i64, f64) {
    /// Later lines matter little, since the states that they add soon merge.
    const HORIZON: usize = 12;
    // A symmetry folds the torus at its first line.
    if !is_torus(problem) || problem.symmetry().is_some() {
        return (0, 0.0);
    }
    let (board, live_share) = (problem.board(), live_share(problem.fates()));
    let mut growth = vec![1.0; if by_columns { board.width } else { board.height } as usize];
    for site in problem.sites() {
        let (x, y) = problem.position(site);
        growth[if by_columns { x - board.x } else { y - board.y } as usize] *= match problem.want(site) {
            Want::Dead => 2.0 * (1.0 - live_share),
            Want::Live => 2.0 * live_share,
            Want::Any => 2.0,
        };
    }
    let states = |first: usize| {
        let lines = (1..growth.len().min(HORIZON)).map(|line| growth[(first + line) % growth.len()]);
        lines.rfold(0.0, |later, growth| growth * (1.0 + later))
    };
    let first_lines = (0..growth.len()).map(|first| (first as i64, states(first)));
    first_lines.min_by(|a, b| a.1.total_cmp(&b.1)).expect("a torus has cells")
}
