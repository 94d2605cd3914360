//! Any rule as clauses: the blocks with each fate, covered by as few cubes as a greedy choice finds.

use std::sync::Arc;

use crate::Rule;
use crate::backward::problem::{Fates, fates_of, subsets};
use crate::backward::solve::per_rule::PerRule;

/// The blocks whose `known` cells are as in `live`.
#[derive(Clone, Copy)]
pub(super) struct Cube {
    pub(super) known: usize,
    pub(super) live: usize,
}

impl Cube {
    fn blocks(self) -> impl Iterator<Item = usize> {
        subsets(!self.known & 511).map(move |subset| subset | self.live)
    }
}

/// The cubes whose centres die, and those whose centres live.
pub(super) type Cover = [Vec<Cube>; 2];

pub(super) fn cover(rule: Rule) -> Arc<Cover> {
    static COVERS: PerRule<Cover> = PerRule::new();
    COVERS.get(rule, || [false, true].map(|fate| cubes(&fates_of(rule), fate)))
}

fn cubes(fates: &Fates, fate: bool) -> Vec<Cube> {
    let fits = |cube: Cube| cube.blocks().all(|block| fates[block] == fate);
    let is_prime = |&cube: &Cube| {
        let mut cells = (0..9).map(|cell| 1 << cell).filter(|cell| cube.known & cell != 0);
        fits(cube) && !cells.any(|cell| fits(Cube { live: cube.live ^ cell, ..cube }))
    };
    let every_cube = (0..512).flat_map(|known| subsets(known).map(move |dead| Cube { known, live: known ^ dead }));
    let primes: Vec<Cube> = every_cube.filter(is_prime).collect();
    let mut missing = fates.map(|other| other == fate);
    let mut chosen = Vec::new();
    while missing.contains(&true) {
        let gain = |cube: &&Cube| cube.blocks().filter(|&block| missing[block]).count();
        let best = *primes.iter().max_by_key(gain).expect("every block is in a prime cube");
        best.blocks().for_each(|block| missing[block] = false);
        chosen.push(best);
    }
    chosen
}
