//! A problem's cells as literals, and its rule as clauses.
//!
//! Cells are encoded on demand, so a formula holds just the past of the cells that it is asked
//! about, and cells whose past is fixed are constants. Steps are encoded directly, with no variables
//! but the cells. From three generations on, all but the last step of a B/S rule go through unary sums
//! of three-cell columns, which neighbours share, and which take far fewer clauses. For two, the sums
//! were measured to be slower.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cover::{Cover, Cube, cover};
use super::solver::{Lit, Solver};
use super::sum::Sum;
use crate::backward::problem::{Fates, Problem, Site, Want};
use crate::{Budget, Result, Symmetry};

const CENTRE: usize = 4;

pub(crate) struct Formula {
    pub(crate) solver: Solver,
    /// The variables of the earliest generation, in the order that they were made.
    pub(crate) unknowns: Vec<(Site, Lit)>,
    /// Each generation's cells so far.
    cells: Vec<FxHashMap<Site, Lit>>,
    cover: Arc<Cover>,
    totals: Option<Totals>,
    sums: FxHashMap<Vec<Lit>, Sum>,
    /// The symmetries that every generation has, so that cells which they exchange are encoded once.
    symmetries: Vec<Symmetry>,
}

/// A B/S rule by the centre's state and the number of live cells in the block.
struct Totals {
    /// Each is a centre, a range of totals, and their fate.
    runs: Vec<(bool, std::ops::Range<usize>, bool)>,
    /// The greatest total that must be told from the one below.
    cap: usize,
}

impl Totals {
    fn of(problem: &Problem) -> Option<Self> {
        problem.rule().totalistic()?;
        let mut runs = Vec::new();
        for centre in [false, true] {
            let fate_of = |neighbours: usize| {
                let around = (1 << neighbours) - 1;
                problem.fates()[around & 15 | (around >> CENTRE) << (CENTRE + 1) | usize::from(centre) << CENTRE]
            };
            let changes = (1..=8).filter(|&neighbours| fate_of(neighbours) != fate_of(neighbours - 1));
            let (mut start, mut fate) = (0, fate_of(0));
            for end in changes.map(|neighbours| neighbours + usize::from(centre)).chain([usize::MAX]) {
                runs.push((centre, start..end, fate));
                (start, fate) = (end, !fate);
            }
        }
        Some(Self { cap: runs.iter().map(|run| run.1.start).max()?, runs })
    }
}

impl Formula {
    /// A formula with no clauses, in which the `open` cells are variables. [`Self::require`] says
    /// what the others are.
    pub(crate) fn new(problem: &Problem, mut solver: Solver, open: impl IntoIterator<Item = Site>) -> Self {
        let mut cells = vec![FxHashMap::default(); problem.generations()];
        let mut unknowns = Vec::new();
        for site in open.into_iter().filter(|&site| problem.is_free(site)) {
            cells[0].entry(site).or_insert_with(|| {
                unknowns.push((site, solver.variable()));
                unknowns[unknowns.len() - 1].1
            });
        }
        let totals = Totals::of(problem).filter(|_| problem.generations() > 2);
        Self {
            solver,
            unknowns,
            cells,
            cover: cover(problem.fates()),
            totals,
            sums: FxHashMap::default(),
            symmetries: Vec::new(),
        }
    }

    /// The formula whose solutions are a problem's ancestors, under its constraints.
    /// Its unknowns are the orbits' leaders that are not given.
    pub(crate) fn whole(problem: &Problem, solver: Solver, budget: &Budget) -> Result<Self> {
        // Even the variables of a huge board take a while, and may not fit.
        budget.afford(problem.area() as u64 * 400, "the formula")?;
        let mut formula = Self::new(problem, solver, problem.sites().filter(|&site| problem.is_unknown(site)));
        if problem.has_constraints() {
            formula.constrain(problem, budget)?;
        }
        for site in problem.constrained() {
            let twin = formula.first_twin(problem, site);
            if twin == site || problem.want(twin) != problem.want(site) {
                formula.require(problem, site, Lit::TRUE, &|_| false);
            }
            formula.solver.check(budget)?;
        }
        Ok(formula)
    }

    /// Makes given cells constants, has the cells of an orbit share a variable, and bounds the sums.
    fn constrain(&mut self, problem: &Problem, budget: &Budget) -> Result<()> {
        self.symmetries = problem.lasting_symmetries();
        for site in problem.sites().filter(|&site| problem.is_free(site)) {
            let lit = problem.given(site).map_or_else(|| self.start(problem.leader(site)), Lit::constant);
            self.cells[0].insert(site, lit);
        }
        if let Some(most) = problem.max_population() {
            self.at_most(most, problem, problem.sites(), budget)?;
        }
        if let Some(most) = problem.max_overlap() {
            self.at_most(most, problem, problem.sites().filter(|&site| problem.overlaps(site)), budget)?;
        }
        Ok(())
    }

    fn at_most(
        &mut self,
        most: u64,
        problem: &Problem,
        sites: impl Iterator<Item = Site>,
        budget: &Budget,
    ) -> Result<()> {
        let too_many = most as usize + 1;
        let sum = self.population(problem, sites, too_many, budget)?;
        self.solver.add([!sum.at_least(too_many)]);
        Ok(())
    }

    /// Counts the sites that are live in the earliest generation, up to `cap`.
    pub(crate) fn population(
        &mut self,
        problem: &Problem,
        sites: impl Iterator<Item = Site>,
        cap: usize,
        budget: &Budget,
    ) -> Result<Sum> {
        let mut sites: Vec<Site> = sites.filter(|&site| self.start(site) != Lit::FALSE).collect();
        // In Z order, each partial sum is that of a compact patch, about which the solver can learn.
        let spread = |at: i64| (0..32).fold(0u64, |bits, bit| bits | (at as u64 >> bit & 1) << (2 * bit));
        sites.sort_by_cached_key(|&site| {
            let ((x, y), free) = (problem.position(site), problem.free());
            spread(x - free.x) | spread(y - free.y) << 1
        });
        let terms: Vec<Lit> = sites.into_iter().map(|site| self.start(site)).collect();
        Sum::of(&terms, cap, &mut self.solver, budget)
    }

    /// Whether a cell of a [whole](Self::whole) formula is live in the earliest generation.
    pub(crate) fn start(&self, site: Site) -> Lit {
        self.cells[0].get(&site).copied().unwrap_or(Lit::FALSE)
    }

    /// Has a cell end as it should whenever `guard` holds. `fixed` gives the earliest generation's
    /// cells that are not open, and must not change between calls.
    pub(crate) fn require(&mut self, problem: &Problem, site: Site, guard: Lit, fixed: &dyn Fn(Site) -> bool) {
        let want = problem.want(site);
        if want != Want::Any {
            let block = self.block(problem, problem.generations() - 1, site, fixed);
            self.forbid(problem, &block, want == Want::Dead, guard);
        }
    }

    /// The state of each open cell in the ancestor just found.
    pub(crate) fn states(&mut self) -> Vec<(Site, bool)> {
        self.unknowns.iter().map(|&(site, lit)| (site, self.solver.holds(lit))).collect()
    }

    /// Has the next search start from the given state of each generation's cells.
    pub(crate) fn suggest(&mut self, is_live: impl Fn(usize, Site) -> bool) {
        for (generation, cells) in self.cells.iter().enumerate() {
            for (&site, &lit) in cells {
                self.solver.suggest(lit.is(is_live(generation, site)));
            }
        }
    }

    /// Has the next search of a [whole](Self::whole) formula start from these live cells and their future.
    pub(crate) fn start_from(&mut self, problem: &Problem, live: &[Site]) {
        let given = problem.states(live);
        let first = problem.sites().map(|site| problem.given(site).unwrap_or(given[problem.leader(site) as usize]));
        let mut future = vec![first.collect::<Vec<bool>>()];
        while future.len() < problem.generations() {
            future.push(problem.stepped(&future[future.len() - 1]));
        }
        self.suggest(|generation, site| future[generation][site as usize]);
    }

    /// The live cells, in order, of the ancestor that a [whole](Self::whole) formula has just found.
    pub(crate) fn ancestor(&mut self, problem: &Problem) -> Vec<Site> {
        problem.completed(self.states().into_iter().filter_map(|(site, live)| live.then_some(site)))
    }

    /// The first of the cells that equal this one in every generation.
    fn first_twin(&self, problem: &Problem, site: Site) -> Site {
        self.symmetries.iter().map(|&symmetry| problem.image(site, symmetry)).fold(site, Site::min)
    }

    fn block(&mut self, problem: &Problem, generation: usize, site: Site, fixed: &dyn Fn(Site) -> bool) -> [Lit; 9] {
        problem.block(site).map(|near| near.map_or(Lit::FALSE, |near| self.cell(problem, generation, near, fixed)))
    }

    fn cell(&mut self, problem: &Problem, generation: usize, site: Site, fixed: &dyn Fn(Site) -> bool) -> Lit {
        let site = self.first_twin(problem, site);
        if let Some(&lit) = self.cells[generation].get(&site) {
            return lit;
        }
        let Some(before) = generation.checked_sub(1) else { return Lit::constant(fixed(site)) };
        let block = self.block(problem, before, site, fixed);
        let lit = settled(problem.fates(), &block).map_or_else(|| self.child(problem, site, &block), Lit::constant);
        self.cells[generation].insert(site, lit);
        lit
    }

    /// A new variable for the fate of a cell's block.
    fn child(&mut self, problem: &Problem, site: Site, block: &[Lit; 9]) -> Lit {
        let child = self.solver.variable();
        let Some(totals) = &self.totals else {
            self.forbid(problem, block, false, child);
            self.forbid(problem, block, true, !child);
            return child;
        };
        let mut columns = [0, 3, 6, 1, 4, 7, 2, 5, 8].map(|cell| block[cell]);
        // Two cells side by side then both start with the sum of the same two columns.
        if problem.position(site).0 % 2 == 0 {
            columns.rotate_left(3);
        }
        let total = shared_sum(&mut self.sums, &columns, totals.cap, &mut self.solver);
        for (centre, range, fate) in &totals.runs {
            let outside = [!total.at_least(range.start), total.at_least(range.end)];
            self.solver.add(outside.into_iter().chain([block[CENTRE].is(!centre), child.is(*fate)]));
        }
        child
    }

    /// Rules out, whenever `guard` holds, every state of the block that has the given fate.
    fn forbid(&mut self, problem: &Problem, block: &[Lit; 9], fate: bool, guard: Lit) {
        if let Some(settled) = settled(problem.fates(), block) {
            return self.solver.add([!guard, Lit::constant(settled != fate)]);
        }
        for cube in &self.cover[usize::from(fate)] {
            let known = (0..9).filter(|cell| cube.known >> cell & 1 == 1);
            let differs = known.map(|cell| block[cell].is(cube.live >> cell & 1 == 0));
            self.solver.add(differs.chain([!guard]));
        }
    }
}

fn shared_sum(sums: &mut FxHashMap<Vec<Lit>, Sum>, terms: &[Lit], cap: usize, solver: &mut Solver) -> Sum {
    if let &[term] = terms {
        return Sum::single(term);
    }
    if let Some(sum) = sums.get(terms) {
        return sum.clone();
    }
    let (most, last) = terms.split_at(terms.len() - if terms.len() > 3 { 3 } else { 1 });
    let (most, last) = (shared_sum(sums, most, cap, solver), shared_sum(sums, last, cap, solver));
    let sum = most.plus(&last, cap, solver);
    sums.insert(terms.to_vec(), sum.clone());
    sum
}

/// The block's fate, if its constants decide it.
fn settled(fates: &Fates, block: &[Lit; 9]) -> Option<bool> {
    let mask = |test: fn(Lit) -> bool| block.iter().rfold(0, |bits, &lit| 2 * bits + usize::from(test(lit)));
    let cube = Cube { known: mask(Lit::is_constant), live: mask(|lit| lit == Lit::TRUE) };
    let fate = fates[cube.live];
    cube.blocks().all(|block| fates[block] == fate).then_some(fate)
}
