//! An order in which to choose a problem's free cells.

use super::counters::CellCounters;
use super::states::StateKey;
use crate::Result;
use crate::backward::count::frontier_width;
use crate::backward::count::job::{CountJob, is_torus};
use crate::backward::count::strip::live_share;
use crate::backward::problem::{Problem, Site, Want};

/// These mark cells that no step chooses, since they are given or are not free.
pub(super) const DEAD: u32 = u32::MAX;
pub(super) const LIVE: u32 = u32::MAX - 1;

/// Steps count from 0. Each chooses one cell, and with it the cells that the symmetry makes equal to it.
pub(super) struct EliminationOrder<'a> {
    pub(super) job: &'a CountJob<'a>,
    /// For each cell of the board, the step that chooses it.
    steps: Vec<u32>,
    /// For each step, the last step that needs its cell.
    pub(super) needed_until: Vec<u32>,
    /// Each step with each wanted cell whose block holds the step's cell, in order.
    pub(super) touches: Vec<(u32, Site)>,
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
            && wanted(job).count() >= job.cells
        {
            return Ok(None);
        }
        let (by_rows, by_columns) = (Self::ordered(job, false)?, Self::ordered(job, true)?);
        let widths = [by_rows.width(), by_columns.width()];
        let costs = [false, true].map(|by_columns| first_line(job.problem, by_columns).1);
        let mut order = if (widths[0], costs[0]) <= (widths[1], costs[1]) { by_rows } else { by_columns };
        if widths[0].min(widths[1]) + order.counters.bits() >= StateKey::BITS {
            return Ok(None);
        }
        for site in wanted(job) {
            let steps = order.block(site).into_iter().filter(|&step| step < LIVE);
            order.touches.extend(steps.map(|step| (step, site)));
        }
        order.touches.sort_unstable();
        order.touches.dedup();
        let lasts = |&step: &u32| 2 * (order.needed_until[step as usize] - step) as usize >= order.len();
        order.long_lived = (0..order.len() as u32).filter(lasts).collect();
        Ok(Some(order))
    }

    /// The most memory that [`EliminationOrder::new`] takes.
    pub(super) fn bytes(job: &CountJob) -> u64 {
        (job.problem.area() * (32 + 18 * size_of::<(u32, Site)>())) as u64
    }

    fn ordered(job: &'a CountJob<'a>, by_columns: bool) -> Result<Self> {
        let (problem, free) = (job.problem, job.problem.free());
        let (lines, length) = if by_columns { (free.width, free.height) } else { (free.height, free.width) };
        let first = first_line(problem, by_columns).0;
        let (mut steps, mut leaders) = (vec![DEAD; problem.area()], Vec::new());
        for (line, along) in (0..lines).flat_map(|line| (0..length).map(move |along| ((line + first) % lines, along))) {
            let (x, y) = if by_columns { (line, along) } else { (along, line) };
            let site = problem.site(free.x + x, free.y + y).expect("the free cells are on the board");
            if let Some(live) = problem.given(site) {
                steps[site as usize] = if live { LIVE } else { DEAD };
            } else if steps[site as usize] == DEAD {
                problem.orbit(site).for_each(|image| steps[image as usize] = leaders.len() as u32);
                leaders.push(site);
            }
        }
        let mut order = Self {
            job,
            steps,
            needed_until: (0..leaders.len() as u32).collect(),
            touches: Vec::new(),
            long_lived: Vec::new(),
            counters: CellCounters::new(job, &leaders),
        };
        for site in wanted(job) {
            job.budget.check()?;
            let steps = order.block(site).into_iter().filter(|&step| step < LIVE);
            let last = steps.clone().max().unwrap_or(0);
            steps.for_each(|step| order.needed_until[step as usize] = order.needed_until[step as usize].max(last));
        }
        Ok(order)
    }

    /// The number of steps.
    pub(super) fn len(&self) -> usize {
        self.needed_until.len()
    }

    /// The steps that choose the cells of a block.
    pub(super) fn block(&self, site: Site) -> [u32; 9] {
        self.job.problem.block(site).map(|near| near.map_or(DEAD, |near| self.steps[near as usize]))
    }

    /// The most cells on the frontier at once.
    pub(super) fn width(&self) -> u32 {
        frontier_width(&self.needed_until)
    }

    /// Whether the cells that no step chooses already break a limit, or give some wanted cell the wrong state.
    pub(super) fn is_blocked(&self) -> bool {
        let problem = self.job.problem;
        let is_wrong = |site: Site| {
            let block = self.block(site);
            let cells = block.iter().rfold(0, |cells, &step| 2 * cells + usize::from(step == LIVE));
            block.iter().all(|&step| step >= LIVE) && !problem.want(site).allows(problem.fates()[cells])
        };
        self.counters.is_exceeded() || wanted(self.job).any(is_wrong)
    }
}

fn wanted<'a>(job: &'a CountJob) -> impl Iterator<Item = Site> + 'a {
    job.problem.sites().filter(|&site| job.problem.want(site) != Want::Any)
}

/// On a torus, the row (or column) to start from, and a guess at the states that follow. StateList that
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
