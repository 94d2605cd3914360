//! An earliest generation on a board, with its whole future, kept up to date as its cells flip.

use rustc_hash::FxHashMap;

use crate::backward::problem::{Problem, Site, Want, in_order};
use crate::pattern::Groups;
use crate::{Budget, Result};

/// What [`Draft::adopt`] takes for each site, when most of a board changes at once.
const ADOPTION_BYTES: usize = 96;

/// For each site, the sites that have it as a neighbour, and the bits of their blocks that it is.
pub(crate) struct Readers {
    starts: Vec<u32>,
    readers: Vec<(Site, u16)>,
    /// The memory that it and the drafts take.
    pub(crate) bytes: u64,
}

impl Readers {
    /// Also makes sure that there is room for each thread's drafts.
    pub(crate) fn new(problem: &Problem, budget: &Budget) -> Result<Self> {
        let drafts = (2 + 3 * budget.threads()) * problem.generations() * size_of::<u16>();
        let bytes = problem.area() * (9 * size_of::<(Site, u16)>() + size_of::<u32>() + drafts + ADOPTION_BYTES);
        budget.afford(bytes as u64, "searching a board of this size")?;
        let links = || {
            problem.sites().take_while(|site| site % 4096 != 0 || budget.check().is_ok()).flat_map(|reader| {
                let block = problem.block(reader).into_iter().enumerate();
                block.filter_map(move |(bit, site)| Some((site? as usize, reader, 1 << bit)))
            })
        };
        let mut starts = vec![0; problem.area() + 1];
        links().for_each(|(site, ..)| starts[site] += 1);
        budget.check()?;
        for site in 1..starts.len() {
            starts[site] += starts[site - 1];
        }
        let mut readers = vec![(0, 0); starts[problem.area()] as usize];
        links().for_each(|(site, reader, bit)| {
            starts[site] -= 1;
            readers[starts[site] as usize] = (reader, bit);
        });
        budget.check()?;
        Ok(Self { starts, readers, bytes: bytes as u64 })
    }

    #[inline]
    pub(crate) fn of(&self, site: Site) -> &[(Site, u16)] {
        &self.readers[self.starts[site as usize] as usize..self.starts[site as usize + 1] as usize]
    }
}

/// What a draft is judged by: first its mismatches, then its population.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cost {
    pub(crate) mismatches: i64,
    pub(crate) population: i64,
}

/// Marks a site whose child is live; the low nine bits are its block.
const CHILD: u16 = 1 << 9;
const CENTRE: u16 = 1 << 4;

#[derive(Clone)]
pub(crate) struct Draft<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) readers: &'a Readers,
    /// For each generation but the last, every site's block and child.
    blocks: Vec<Vec<u16>>,
    changed: Vec<Vec<Site>>,
    cost: Cost,
    cost_before: Cost,
}

impl<'a> Draft<'a> {
    /// The draft with the given cells live.
    pub(crate) fn of(problem: &'a Problem, readers: &'a Readers, live: &[Site]) -> Self {
        let wanted = problem.sites().filter(|&site| problem.want(site) == Want::Live);
        let cost = Cost { mismatches: wanted.count() as i64, population: 0 };
        let mut draft = Self {
            problem,
            readers,
            blocks: vec![vec![0; problem.area()]; problem.generations()],
            changed: vec![Vec::new(); problem.generations() + 1],
            cost,
            cost_before: cost,
        };
        draft.flip(live);
        draft
    }

    pub(crate) fn cost(&self) -> Cost {
        self.cost
    }

    /// The cells of each generation that the last flip changed.
    pub(crate) fn changed(&self) -> &[Vec<Site>] {
        &self.changed
    }

    pub(crate) fn is_exact(&self) -> bool {
        self.cost.mismatches == 0
    }

    /// Generation 0 is the ancestor itself.
    pub(crate) fn is_live(&self, generation: usize, site: Site) -> bool {
        match generation {
            0 => self.blocks[0][site as usize] & CENTRE != 0,
            _ => self.blocks[generation - 1][site as usize] & CHILD != 0,
        }
    }

    pub(crate) fn is_wrong(&self, site: Site) -> bool {
        !self.problem.want(site).allows(self.is_live(self.blocks.len(), site))
    }

    pub(crate) fn live_sites(&self) -> Vec<Site> {
        self.problem.sites().filter(|&site| self.is_live(0, site)).collect()
    }

    pub(crate) fn wrong_sites(&self) -> Vec<Site> {
        self.problem.sites().filter(|&site| self.is_wrong(site)).collect()
    }

    /// Flips distinct cells of the ancestor.
    pub(crate) fn flip(&mut self, sites: &[Site]) {
        self.cost_before = self.cost;
        for &site in sites {
            self.cost.population += if self.is_live(0, site) { -1 } else { 1 };
        }
        self.changed[0].clear();
        self.changed[0].extend_from_slice(sites);
        let fates = self.problem.fates();
        for (generation, blocks) in self.blocks.iter_mut().enumerate() {
            let (past, future) = self.changed.split_at_mut(generation + 1);
            let (changed, children) = (&past[generation], &mut future[0]);
            children.clear();
            toggle(self.readers, changed, blocks);
            for &site in changed {
                // Which children change is unpredictable, so they are collected without a branch.
                let readers = self.readers.of(site);
                let mut length = children.len();
                children.resize(length + readers.len(), 0);
                for &(reader, _) in readers {
                    let block = &mut blocks[reader as usize];
                    let differs = fates[usize::from(*block % CHILD)] != (*block >= CHILD);
                    *block ^= u16::from(differs) * CHILD;
                    children[length] = reader;
                    length += usize::from(differs);
                }
                children.truncate(length);
            }
        }
        let last = &self.changed[self.blocks.len()];
        self.cost.mismatches += last.iter().map(|&site| self.harm(site)).sum::<i64>();
    }

    /// Takes back the last flip, in half the time of making it again.
    pub(crate) fn undo(&mut self) {
        for (generation, blocks) in self.blocks.iter_mut().enumerate() {
            toggle(self.readers, &self.changed[generation], blocks);
            for &child in &self.changed[generation + 1] {
                blocks[child as usize] ^= CHILD;
            }
        }
        self.changed.iter_mut().for_each(Vec::clear);
        self.cost = self.cost_before;
    }

    /// The mismatches added by a change that has just been made to the last generation.
    fn harm(&self, site: Site) -> i64 {
        let constrained = self.problem.want(site) != Want::Any;
        i64::from(constrained) * (2 * i64::from(self.is_wrong(site)) - 1)
    }

    /// Makes those of the flips, which are whole orbits, that do no harm. They fall into groups whose effects never meet in
    /// any block, so each group is judged alone: the result is the best mix of the two ancestors.
    pub(crate) fn adopt(&mut self, flips: &[Site]) {
        self.flip(flips);
        let mut groups = Groups::apart(flips.len());
        let mut causes: FxHashMap<Site, usize> = flips.iter().copied().zip(0..).collect();
        for (index, &site) in flips.iter().enumerate().filter(|_| self.problem.symmetry().is_some()) {
            groups.join(index, causes[&self.problem.leader(site)]);
        }
        for changed in &self.changed[..self.blocks.len()] {
            let mut next = FxHashMap::default();
            for site in changed {
                let cause = causes[site];
                for &(reader, _) in self.readers.of(*site) {
                    groups.join(cause, *next.entry(reader).or_insert(cause));
                }
            }
            causes = next;
        }
        let mut costs = vec![Cost::default(); flips.len()];
        for site in &self.changed[self.blocks.len()] {
            costs[groups.leader(causes[site])].mismatches += self.harm(*site);
        }
        for (index, &site) in flips.iter().enumerate() {
            costs[groups.leader(index)].population += if self.is_live(0, site) { 1 } else { -1 };
        }
        let harmful = (0..flips.len()).filter(|&flip| costs[groups.leader(flip)] > Cost::default());
        let harmful: Vec<Site> = harmful.map(|flip| flips[flip]).collect();
        self.flip(&harmful);
    }

    /// Takes whatever is better about another draft of the same problem.
    pub(crate) fn mix(&mut self, other: &Draft) {
        self.adopt_cells(self.problem.sites(), |site| other.is_live(0, site));
    }

    /// [`Self::adopt`] for the flips that give the sites these states. An orbit follows its leader.
    pub(crate) fn adopt_cells(&mut self, sites: impl Iterator<Item = Site>, is_live: impl Fn(Site) -> bool) {
        let problem = self.problem;
        let flips = sites.filter(|&site| self.is_live(0, site) != is_live(site) && problem.is_unknown(site));
        self.adopt(&in_order(flips.flat_map(|site| problem.orbit(site))));
    }
}

#[inline]
fn toggle(readers: &Readers, changed: &[Site], blocks: &mut [u16]) {
    for &site in changed {
        for &(reader, bit) in readers.of(site) {
            blocks[reader as usize] ^= bit;
        }
    }
}
