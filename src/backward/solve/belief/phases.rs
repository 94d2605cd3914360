//! The sparse and the dense family of parents.
//!
//! Dead cells come from emptiness or from overcrowding, and messages that start in one phase stay in it. So they
//! are started in both. Where the two come to differ, they do so in *domains* of empty space, and each domain can be
//! in either phase whatever the others are. The likelier phase of every domain makes the first guide, and the less
//! likely the second.

use fastrand::Rng;
use fearless_simd::Level;

use super::graph::{BLOCKS_PER_THREAD, Graph, STRIDE};
use super::messages::{Guide, MessageSlot, Messages};
use crate::backward::parallel;
use crate::backward::problem::Site;
use crate::{Budget, Result};

/// The log odds of a live cell, in bits, at the dense and the sparse start: 80% and 6% live, on either side of both phases.
const STARTS: [f32; 2] = [2.0, -4.0];
/// A domain is the connected cells whose chances differ between the phases by the first amount, which is above what
/// unsettled messages cause, with their neighbours. Some cell in it differs by the second.
const EDGE: f32 = 0.01;
const CORE: f32 = 0.2;
/// Cells with less entropy than this are tight, in bits for each. Empty space in Life has 0.81, ash about 0.55, and a busy board 0.3.
const TIGHT: f64 = 0.65;

/// What a guide says of one block.
#[derive(Clone, Copy)]
struct BlockSummary {
    chance: f32,
    entropy: f32,
}

struct Domain {
    sites: Vec<Site>,
    /// The share of parents in which the domain is in its less likely phase.
    minority: f64,
}

pub(crate) struct Phases<'a> {
    messages: Messages<'a>,
    slots: [Vec<MessageSlot>; 2],
    summaries: [Vec<BlockSummary>; 2],
    domains: Vec<Domain>,
}

impl<'a> Phases<'a> {
    /// The graph must not be contradictory.
    pub(crate) fn new(graph: &'a Graph<'a>, level: Level, budget: &Budget) -> Result<Self> {
        let mut messages = Messages::new(graph, level);
        let slots = [messages.settle(STARTS[0], budget)?, messages.settle(STARTS[1], budget)?];
        let mut phases = Phases { messages, slots, summaries: Default::default(), domains: Vec::new() };
        phases.summarise(budget)?;
        let mut domains = Vec::new();
        let [mut first, mut second] = [phases.slots[0].clone(), phases.slots[0].clone()];
        for sites in phases.find_domains(budget)? {
            let entropy = |phase: usize| {
                sites.iter().map(|&site| f64::from(phases.summaries[phase][site as usize].entropy)).sum::<f64>()
            };
            let lead = entropy(0) - entropy(1);
            let sparse = if lead < 0.0 { &mut first } else { &mut second };
            sites.iter().for_each(|&site| sparse[site as usize] = phases.slots[1][site as usize]);
            domains.push(Domain { sites, minority: 1.0 / (1.0 + lead.abs().exp2()) });
        }
        (phases.slots, phases.domains) = ([first, second], domains);
        phases.summarise(budget)?;
        Ok(phases)
    }

    pub(crate) fn graph(&self) -> &'a Graph<'a> {
        self.messages.graph
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.messages.bytes()
    }

    /// The likeliest guide, and its opposite if there is a domain.
    pub(crate) fn guides(&self) -> Vec<Guide<'_>> {
        let phases = if self.domains.is_empty() { 1 } else { 2 };
        self.slots[..phases].iter().map(|slots| self.messages.guide(slots)).collect()
    }

    /// Calls `follow` with a guide in which each domain's phase is drawn by its chance.
    pub(crate) fn with_random_guide<T>(&self, random: &mut Rng, follow: impl FnOnce(Guide) -> T) -> T {
        let mut slots = self.slots[0].clone();
        for &site in
            self.domains.iter().filter(|domain| random.f64() < domain.minority).flat_map(|domain| &domain.sites)
        {
            slots[site as usize] = self.slots[1][site as usize];
        }
        follow(self.messages.guide(&slots))
    }

    /// A block's share of [`Phases::kikuchi`].
    pub(crate) fn entropy(&self, site: Site) -> f64 {
        self.summaries[0][site as usize].entropy.into()
    }

    /// Whether the parents have so little freedom among these cells that beliefs are often rough.
    pub(crate) fn is_tight(&self, sites: impl Iterator<Item = Site>) -> bool {
        sites.map(|site| self.entropy(site) - TIGHT).sum::<f64>() < 0.0
    }

    /// Kikuchi's logarithm of the number of parents that follow the first guide, in bits.
    pub(crate) fn kikuchi(&self) -> f64 {
        self.summaries[0].iter().map(|summary| f64::from(summary.entropy)).sum()
    }

    /// For each domain, the share of parents in which it is in its less likely phase.
    pub(crate) fn minorities(&self) -> impl Iterator<Item = f64> {
        self.domains.iter().map(|domain| domain.minority)
    }

    /// The believed chance that each cell is live, over both phases.
    pub(crate) fn chances(&self) -> Vec<f32> {
        let mut chances: Vec<f32> = self.summaries[0].iter().map(|summary| summary.chance).collect();
        for Domain { sites, minority } in &self.domains {
            for site in sites.iter().map(|&site| site as usize) {
                chances[site] += *minority as f32 * (self.summaries[1][site].chance - chances[site]);
            }
        }
        chances
    }

    fn summarise(&mut self, budget: &Budget) -> Result<()> {
        for (slots, summaries) in self.slots.iter().zip(&mut self.summaries) {
            summaries.clear();
            for first in (0..slots.len()).step_by(STRIDE) {
                budget.check()?;
                let sites: Vec<Site> = (first as Site..slots.len().min(first + STRIDE) as Site).collect();
                summaries.extend(parallel::map_chunks(&sites, BLOCKS_PER_THREAD, |&site| {
                    let (belief, entropy) = self.messages.guide(slots).belief(site);
                    BlockSummary { chance: belief.centre(), entropy }
                }));
            }
        }
        Ok(())
    }

    fn find_domains(&self, budget: &Budget) -> Result<Vec<Vec<Site>>> {
        let problem = self.graph().problem;
        let depth =
            |site: Site| (self.summaries[0][site as usize].chance - self.summaries[1][site as usize].chance).abs();
        let (mut is_taken, mut domains) = (vec![false; problem.area()], Vec::new());
        for source in problem.sites().filter(|&site| depth(site) > CORE) {
            if std::mem::replace(&mut is_taken[source as usize], true) {
                continue;
            }
            let (mut sites, mut next) = (vec![source], 0);
            while let Some(&site) = sites.get(next) {
                if next % STRIDE == 0 {
                    budget.check()?;
                }
                next += 1;
                let around = problem.block(site).into_iter().flatten();
                if around.clone().any(|near| depth(near) > EDGE) {
                    sites.extend(around.filter(|&near| !std::mem::replace(&mut is_taken[near as usize], true)));
                }
            }
            domains.push(sites);
        }
        Ok(domains)
    }
}
