//! An order in which to choose a problem's free cells, and one walk along it.

use std::cmp::Reverse;

use super::sieve::{Sieve, Source};
use super::states::{Key, States};
use crate::Result;
use crate::backward::count::{Job, Tally};
use crate::backward::problem::{Site, Want};

/// Marks a cell that is not free.
const NEVER: u32 = u32::MAX;

/// Choosing a cell and summing one out, on a 3 GHz core: for a state, and for each word of its ways.
const SECONDS_PER_STATE: f64 = 12e-9;
const SECONDS_PER_LIMB: f64 = 2e-9;

/// A step's tables cost as much as this many states.
const STATES_PER_STEP: usize = 200;

/// Steps count from 0, and each chooses one cell.
pub(super) struct Route<'a> {
    job: &'a Job<'a>,
    /// For each cell of the board, the step that chooses it.
    steps: Vec<u32>,
    /// For each step, the last step that needs its cell.
    needed_until: Vec<u32>,
    /// Each step with each wanted cell whose block holds the step's cell, in order.
    touches: Vec<(u32, Site)>,
    /// The steps whose cells stay on the frontier for half of the route, as where edges are joined.
    pub(super) lasting: Vec<u32>,
    /// The lowest bits of a key hold the population, if that is wanted.
    population_bits: u32,
}

/// When a walk stops early.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) states: usize,
    pub(super) bytes: u64,
    /// For the time so far and the time that seems to remain.
    pub(super) seconds: f64,
}

pub(super) struct Walk {
    /// `None` if a limit was passed.
    pub(super) tally: Option<Tally>,
    /// Estimated from the work done.
    pub(super) seconds: f64,
}

impl<'a> Route<'a> {
    /// By rows or by columns, whichever has the narrower frontier. `None` if that does not fit a key.
    pub(super) fn new(job: &'a Job<'a>) -> Result<Option<Self>> {
        let (by_rows, by_columns) = (Self::ordered(job, false)?, Self::ordered(job, true)?);
        let widths = [by_rows.width(), by_columns.width()];
        let mut route = if widths[0] <= widths[1] { by_rows } else { by_columns };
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
    pub(super) fn bytes(job: &Job) -> u64 {
        (job.problem.area() * (16 + 18 * size_of::<(u32, Site)>())) as u64
    }

    fn ordered(job: &'a Job<'a>, by_columns: bool) -> Result<Self> {
        let (problem, free) = (job.problem, job.problem.free());
        let step = |site| {
            let (x, y) = problem.position(site);
            let (x, y) = (x - free.x, y - free.y);
            let step = if by_columns { x * free.height + y } else { y * free.width + x };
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
    fn block(&self, site: Site) -> [u32; 9] {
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

    /// Counts the parents in which the first lasting cells are as `fixed` says.
    pub(super) fn walk(&self, fixed: &[bool], limits: Limits) -> Result<Walk> {
        let Job { problem, budget, cells, by_population, .. } = *self.job;
        let (mut states, mut spare, mut choices) = (States::start(), States::default(), Vec::new());
        let (mut sieve, mut touches, mut seconds) = (Sieve::new(problem.fates()), &self.touches[..], 0.0);
        // The steps whose cells are on the frontier, from the lowest bit up.
        let mut frontier: Vec<u32> = Vec::new();
        let bit = |index: usize| self.population_bits + index as u32;
        for step in 0..cells as u32 {
            budget.check()?;
            if fixed.is_empty() {
                budget.progress("sweeping a frontier", step.into(), Some(cells as u64));
            }
            let source = |other: u32| match other {
                NEVER => Source::Dead,
                _ if other == step => Source::New,
                _ => frontier.iter().position(|&kept| kept == other).map_or(Source::Later, |at| Source::Key(bit(at))),
            };
            let touched;
            (touched, touches) = touches.split_at(touches.partition_point(|touch| touch.0 == step));
            let blocks: Vec<_> =
                touched.iter().map(|&(_, site)| (problem.want(site), self.block(site).map(source))).collect();
            let state = self.lasting.binary_search(&step).ok().and_then(|index| fixed.get(index));
            sieve.choose(&blocks, state.map_or(3, |&live| 1 << u8::from(live)), &states.keys, &mut choices);

            let length: usize = choices.iter().map(|choice| usize::from(choice - choice / 2)).sum();
            let cost = |limbs: f64| (length + STATES_PER_STEP) as f64 * (SECONDS_PER_STATE + limbs * SECONDS_PER_LIMB);
            seconds += cost(states.limbs as f64);
            let last_limbs = 1.0 + (states.limbs - 1) as f64 * cells as f64 / f64::from(step + 1);
            let remaining = cost(last_limbs) * (cells - step as usize) as f64 / 2.0;
            let is_large = length > limits.states || length as u64 * states.bytes_each() > limits.bytes;
            if length == 0 || is_large || seconds + remaining > limits.seconds {
                return Ok(Walk { tally: (length == 0).then(|| self.job.no_parents()), seconds });
            }

            let rank = |&step: &u32| Reverse(self.needed_until[step as usize]);
            let index = frontier.partition_point(|other| rank(other) < rank(&step));
            frontier.insert(index, step);
            states.add_cell(bit(index), &choices, length, by_population.into(), &mut spare);
            std::mem::swap(&mut states, &mut spare);
            while frontier.pop_if(|other| self.needed_until[*other as usize] == step).is_some() {
                states.drop_cell(bit(frontier.len()), &mut spare);
                std::mem::swap(&mut states, &mut spare);
            }
        }
        let mut tally = self.job.no_parents();
        states.iter().for_each(|(population, ways)| tally[population as usize] = ways);
        Ok(Walk { tally: Some(tally), seconds })
    }
}

fn wanted<'a>(job: &'a Job) -> impl Iterator<Item = Site> + 'a {
    job.problem.sites().filter(|&site| job.problem.want(site) != Want::Any)
}
