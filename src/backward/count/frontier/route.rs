//! An order in which to choose a problem's free cells.

use super::states::Key;
use crate::Result;
use crate::backward::count::counting::Counting;
use crate::backward::count::strip::live_share;
use crate::backward::problem::{Edges, Problem, Site, Want};

/// Marks a cell that is not free.
pub(super) const NEVER: u32 = u32::MAX;

/// Steps count from 0, and each chooses one cell.
pub(super) struct Route<'a> {
    pub(super) job: &'a Counting<'a>,
    /// For each cell of the board, the step that chooses it.
    steps: Vec<u32>,
    /// For each step, the last step that needs its cell.
    pub(super) needed_until: Vec<u32>,
    /// Each step with each wanted cell whose block holds the step's cell, in order.
    pub(super) touches: Vec<(u32, Site)>,
    /// The steps whose cells stay on the frontier for half of the route, as where edges are joined.
    pub(super) lasting: Vec<u32>,
    /// The lowest bits of a key hold the population, if that is wanted.
    pub(super) population_bits: u32,
}

impl<'a> Route<'a> {
    /// By rows or by columns, whichever has the narrower frontier. `None` if that does not fit a key.
    pub(super) fn new(job: &'a Counting<'a>) -> Result<Option<Self>> {
        let (by_rows, by_columns) = (Self::ordered(job, false)?, Self::ordered(job, true)?);
        let widths = [by_rows.width(), by_columns.width()];
        let costs = [false, true].map(|by_columns| opening(job.problem, by_columns).1);
        let mut route = if (widths[0], costs[0]) <= (widths[1], costs[1]) { by_rows } else { by_columns };
        if widths[0].min(widths[1]) + route.population_bits >= Key::BITS {
            return Ok(None);
        }
        for site in wanted(job) {
            let steps = route.block(site).into_iter().filter(|&step| step != NEVER);
            route.touches.extend(steps.map(|step| (step, site)));
        }
        route.touches.sort_unstable();
        route.touches.dedup();
        let lasts = |&step: &u32| 2 * (route.needed_until[step as usize] - step) as usize >= job.cells;
        route.lasting = (0..job.cells as u32).filter(lasts).collect();
        Ok(Some(route))
    }

    /// The most memory that [`Route::new`] takes.
    pub(super) fn bytes(job: &Counting) -> u64 {
        (job.problem.area() * (16 + 18 * size_of::<(u32, Site)>())) as u64
    }

    fn ordered(job: &'a Counting<'a>, by_columns: bool) -> Result<Self> {
        let (problem, free) = (job.problem, job.problem.free());
        let (lines, length) = if by_columns { (free.width, free.height) } else { (free.height, free.width) };
        let first = opening(problem, by_columns).0;
        let step = |site| {
            let (x, y) = problem.position(site);
            let (line, along) = if by_columns { (x - free.x, y - free.y) } else { (y - free.y, x - free.x) };
            let step = (line + lines - first) % lines.max(1) * length + along;
            if problem.is_free(site) { step as u32 } else { NEVER }
        };
        let mut route = Self {
            job,
            steps: problem.sites().map(step).collect(),
            needed_until: (0..job.cells as u32).collect(),
            touches: Vec::new(),
            lasting: Vec::new(),
            population_bits: usize::BITS - (job.entries() - 1).leading_zeros(),
        };
        for site in wanted(job) {
            job.budget.check()?;
            let steps = route.block(site).into_iter().filter(|&step| step != NEVER);
            let last = steps.clone().max().unwrap_or(0);
            steps.for_each(|step| route.needed_until[step as usize] = route.needed_until[step as usize].max(last));
        }
        Ok(route)
    }

    /// The steps that choose the cells of a block.
    pub(super) fn block(&self, site: Site) -> [u32; 9] {
        self.job.problem.block(site).map(|near| near.map_or(NEVER, |near| self.steps[near as usize]))
    }

    /// The most cells on the frontier at once.
    fn width(&self) -> u32 {
        let mut leaving = vec![0; self.needed_until.len()];
        self.needed_until.iter().for_each(|&step| leaving[step as usize] += 1);
        leaving.iter().fold((0, 0), |(now, most), leaving| (now + 1 - leaving, most.max(now + 1))).1
    }

    /// Whether some wanted cell sees only cells that are always dead, and must be live.
    pub(super) fn is_blocked(&self) -> bool {
        wanted(self.job).any(|site| self.job.problem.want(site) == Want::Live && self.block(site) == [NEVER; 9])
    }
}

fn wanted<'a>(job: &'a Counting) -> impl Iterator<Item = Site> + 'a {
    job.problem.sites().filter(|&site| job.problem.want(site) != Want::Any)
}

/// On a torus, the row (or column) to start from, and a guess at the states that follow. States that
/// are let through early multiply later, so the most demanding lines should come first.
fn opening(problem: &Problem, by_columns: bool) -> (i64, f64) {
    /// Later lines matter little, since the states that they add soon merge.
    const HORIZON: usize = 12;
    if !matches!(problem.edges(), Edges::Plain { wraps: [true, true] }) {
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
    let openings = (0..growth.len()).map(|first| (first as i64, states(first)));
    openings.min_by(|a, b| a.1.total_cmp(&b.1)).expect("a torus has cells")
}
