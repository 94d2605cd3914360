//! The exact half of a search: formulas that are worked on a turn at a time.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::direct::{CELL_BYTES, Cell, Direct, Puzzle, Table};
use super::draft::Draft;
use crate::backward::problem::{Problem, Site, Target, Want};
use crate::backward::sat::{Answer, Formula, Solver, Turn};
use crate::pattern::Rect;
use crate::{Budget, Result};

/// A few times what it takes to encode a cell. A formula waits for a turn that is long enough to use it.
const ENCODING_TIME: Duration = Duration::from_micros(100);
/// The box's dead cells this far from any live one hardly help a proof, and may be very many.
const USEFUL_RIM: i64 = 8;
/// The widest padding tried.
pub(super) const MOST_PADDING: i64 = 32;
pub(super) const FIRST_TURN: Duration = Duration::from_millis(100);
/// Longer turns would only delay the exchange of news.
pub(super) const LONGEST_TURN: Duration = Duration::from_secs(60);

enum Encoding {
    Clauses(Box<Formula>),
    /// With the cell that each free site is.
    Direct(Box<Direct>, Vec<(Site, Cell)>),
}

/// One whole problem. A single generation goes to the direct solver, and anything else to CaDiCaL.
pub(super) struct Whole {
    solver: fn() -> Solver,
    encoding: Option<Encoding>,
}

impl Whole {
    pub(super) fn new(solver: fn() -> Solver) -> Self {
        Self { solver, encoding: None }
    }

    /// Works for a turn, starting from a near miss to this or a similar problem.
    pub(super) fn work(&mut self, problem: &Problem, hint: &Draft, turn: &Turn) -> Result<Answer> {
        let is_live = |generation, site| {
            let (x, y) = problem.position(site);
            hint.problem.site(x, y).is_some_and(|site| hint.is_live(generation, site))
        };
        let wait = ENCODING_TIME * (problem.area() * problem.generations()) as u32;
        let encoding = match &mut self.encoding {
            Some(encoding) => encoding,
            unbuilt if problem.generations() == 1 && !problem.has_constraints() => {
                turn.budget().afford(problem.area() as u64 * CELL_BYTES, "the proof")?;
                unbuilt.insert(directly(problem, |site| is_live(0, site)))
            }
            None if turn.remaining() < wait.min(LONGEST_TURN / 8) => return Ok(Answer::Undecided),
            unbuilt => {
                unbuilt.insert(Encoding::Clauses(Formula::whole(problem, (self.solver)(), turn.budget())?.into()))
            }
        };
        match encoding {
            Encoding::Direct(solver, _) => {
                turn.budget().afford(solver.bytes(), "the proof")?;
                Ok(solver.solve(u64::MAX, turn))
            }
            Encoding::Clauses(formula) => {
                formula.solver.check(turn.budget())?;
                formula.suggest(is_live);
                Ok(formula.solver.solve(&[], u64::MAX, turn))
            }
        }
    }

    /// The ancestor that the last turn found.
    pub(super) fn states(&mut self) -> Vec<(Site, bool)> {
        match &mut self.encoding {
            Some(Encoding::Clauses(formula)) => formula.states(),
            Some(Encoding::Direct(solver, cells)) => {
                cells.iter().map(|&(site, cell)| (site, solver.is_live(cell))).collect()
            }
            None => Vec::new(),
        }
    }
}

fn directly(problem: &Problem, guess: impl Fn(Site) -> bool) -> Encoding {
    let (mut puzzle, dead) = (Puzzle::new(), Cell::constant(false));
    let cells: Vec<Cell> =
        problem.sites().map(|site| if problem.is_free(site) { puzzle.cell(guess(site)) } else { dead }).collect();
    for site in problem.constrained() {
        let block = problem.block(site).map(|near| near.map_or(dead, |near| cells[near as usize]));
        puzzle.require(block, Cell::constant(problem.want(site) == Want::Live));
    }
    let free = problem.sites().zip(cells).filter(|&(site, _)| problem.is_free(site));
    Encoding::Direct(Direct::new(puzzle, Table::of(problem.fates())).into(), free.collect())
}

/// Looks for a proof that a target on an infinite grid has no ancestor of any size: a window, padded
/// with more and more dead cells, that has none.
pub(super) struct Windows<'a> {
    target: &'a Target<'a>,
    /// Every window with less padding has an ancestor.
    padding: i64,
    whole: Whole,
}

impl<'a> Windows<'a> {
    pub(super) fn new(target: &'a Target<'a>) -> Self {
        Self { target, padding: 0, whole: Whole::new(Solver::refuting) }
    }

    fn window(&self, padding: i64, budget: &Budget) -> Result<Problem> {
        let (frame, near) = (self.target.frame(), self.target.live_bounds().grown(USEFUL_RIM));
        let (x, y) = (frame.x.max(near.x), frame.y.max(near.y));
        let (right, bottom) = (frame.right().min(near.right()), frame.bottom().min(near.bottom()));
        self.target.window(Rect { x, y, width: right - x, height: bottom - y }.grown(padding), budget)
    }

    /// Works for a turn on paddings up to `most`. Returns a window that has no ancestor.
    pub(super) fn work(&mut self, most: i64, hint: &Draft, turn: &Turn) -> Result<Option<Problem>> {
        while self.padding <= most.min(MOST_PADDING) && !turn.is_over() {
            let window = self.window(self.padding, turn.budget())?;
            match self.whole.work(&window, hint, turn)? {
                Answer::Satisfiable => self.padding += 1 + self.padding / 4,
                Answer::Unsatisfiable => return Ok(Some(window)),
                Answer::Undecided => break,
            }
            self.whole.encoding = None;
        }
        Ok(None)
    }
}

/// Gives a heuristic and a prover a turn each: side by side if there are threads for both. The
/// prover stays on this thread, which a solver cannot leave. Either may end the turn early.
/// If the heuristic runs over, the prover gets as much more.
pub(super) fn side_by_side<T>(
    length: Duration,
    budget: &Budget,
    heuristic: impl FnOnce(usize, &Turn) + Send,
    mut prover: impl FnMut(&Turn) -> T,
) -> T {
    let both = Turn::new(budget);
    if budget.threads() == 1 {
        let started = Instant::now();
        heuristic(1, &both.part(length));
        return prover(&both.part(length.max(started.elapsed())));
    }
    let (mut turn, is_back) = (both.part(length), AtomicBool::new(false));
    rayon::in_place_scope(|scope| {
        let (first, is_back) = (turn.clone(), &is_back);
        scope.spawn(move |_| {
            heuristic(budget.threads() - 1, &first);
            is_back.store(true, Ordering::Relaxed);
        });
        loop {
            let proved = prover(&turn);
            if !turn.is_over() || both.is_over() || is_back.load(Ordering::Relaxed) {
                return proved;
            }
            turn = both.part(length / 4);
        }
    })
}
