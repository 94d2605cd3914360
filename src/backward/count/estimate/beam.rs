//! One random sweep over a plan's cells, whose total weight is right on average.
//!
//! A particle is a state of the frontier. Its weight is the number of ways to reach it, times a lookahead. Each step
//! tries both states of a cell. If that makes too many particles, the heavy ones are all kept, and each light one with
//! a chance that grows with its weight, which is then divided by that chance (Fearnhead and Clifford's resampling).
//! Where parents have little freedom, beliefs are rough, and a light particle may have been misjudged. There the
//! resampling is tempered: the chance grows more slowly than the weight.
//! Particles whose frontiers become equal are merged. So a beam that is wide enough is an exact count.
//!
//! The particles stay sorted by key. That makes merging one pass, and spreads the survivors evenly over the states
//! of the cells that matter soonest.
//!
//! With two guides, a particle has a weight under each, and each guide has a share of the beam. Only the first weight
//! is reported, so a parent counts once, whichever guide kept it alive.

use fastrand::Rng;
use fearless_simd::{Simd, f32x4, f32x8, f64x4, prelude::*};

use super::factors::{GainTables, Gains};
use super::history::{PathEdge, Paths};
use super::order::{BeamKey, Placement};
use crate::backward::count::grow;
use crate::simd::dispatch;
use crate::{Budget, Result};

/// The most that the lists take for each particle of a beam's width.
pub(super) const BYTES_PER_PARTICLE: u64 = 176;

/// The same if its paths are kept.
pub(super) fn traced_bytes(steps: usize) -> u64 {
    2 * BYTES_PER_PARTICLE + (steps * size_of::<PathEdge>()) as u64
}

/// The particles whose tables are looked up together.
const CHUNK: usize = 64;
/// A chance of 1, as an integer.
const CERTAIN: u32 = 1 << 30;
/// Rounds of raising the light particles' chances to fill the beam. Each leaves less to gain.
const REFILLS: usize = 2;
/// Added to every share of the total weight, so that none is rounded to no chance at all.
const FAINTEST: f32 = 1.0 / (1u128 << 100) as f32;

#[derive(Clone, Copy, Default)]
struct Particle {
    key: BeamKey,
    weights: [f64; 2],
}

/// What a sweep needs besides its randomness.
#[derive(Clone, Copy)]
pub(super) struct BeamSweep<'a> {
    pub(super) steps: &'a [Placement],
    pub(super) tables: &'a GainTables<'a>,
    /// The most particles.
    pub(super) width: usize,
    /// The second guide's share of them.
    pub(super) share: f64,
    pub(super) is_tempered: bool,
    /// The total is noted after each of these numbers of steps, which are in order, and at the end.
    pub(super) marks: &'a [usize],
}

/// How a sweep ended.
pub(super) struct SweepTotals {
    /// The logarithms of the totals that were noted, in bits. They are minus infinity once every particle has died.
    pub(super) bits: Vec<f64>,
    /// Whether no particle was dropped.
    pub(super) is_exact: bool,
}

/// The lists of a sweep. They only grow, so that they can be written without a branch.
#[derive(Default)]
struct Beam {
    particles: Vec<Particle>,
    length: usize,
    /// For each particle, with the new cell dead and then live: the weights, and the chance of being kept.
    offspring: Vec<[f64; 2]>,
    chances: Vec<f32>,
    kept: Vec<u32>,
    /// The particles in which a leaving cell is dead, and live.
    halves: [Vec<Particle>; 2],
}

impl<'a> BeamSweep<'a> {
    /// With one guide and no marks, and not tempered.
    pub(super) fn new(steps: &'a [Placement], tables: &'a GainTables<'a>, width: usize) -> Self {
        Self { steps, tables, width, share: 0.0, is_tempered: false, marks: &[] }
    }

    pub(super) fn run(self, random: &mut Rng, mut history: Option<&mut Paths>, budget: &Budget) -> Result<SweepTotals> {
        let level = self.tables.guides[0].level();
        let mut beam = Beam { particles: vec![Particle { key: 0, weights: [1.0; 2] }], length: 1, ..Beam::default() };
        let (mut outcome, mut bits) =
            (SweepTotals { bits: vec![f64::NEG_INFINITY; self.marks.len() + 1], is_exact: true }, 0.0);
        for (index, step) in self.steps.iter().enumerate() {
            budget.check()?;
            if let Ok(mark) = self.marks.binary_search(&index) {
                outcome.bits[mark] = bits;
            }
            let totals = dispatch!(level, simd => beam.branch(simd, step, &self.tables.gains));
            bits += totals[0].log2();
            if totals[0] == 0.0 {
                return Ok(outcome);
            }
            let scales = totals.map(|total| if total > 0.0 { total.recip() } else { 0.0 });
            let shares = [(1.0 - self.share) * scales[0], self.share * scales[1]];
            outcome.is_exact &= dispatch!(level, simd => beam.set_chances(simd, shares, self.width, self.is_tempered));
            beam.select(scales, random);
            let survivors = history.is_some().then(|| beam.particles[..beam.length].to_vec());
            step.leaving.iter().for_each(|&bit| beam.merge(bit));
            if let (Some(history), Some(survivors)) = (&mut history, survivors) {
                history.steps.push((beam.edges(step, &survivors), beam.length));
            }
        }
        let weights = beam.particles[..beam.length].iter().map(|particle| particle.weights[0]);
        outcome.bits[self.marks.len()] = bits + weights.clone().sum::<f64>().log2();
        if let Some(history) = history {
            history.weights = weights.collect();
        }
        Ok(outcome)
    }
}

fn without(key: BeamKey, bit: u8) -> BeamKey {
    let low = (1 << bit) - 1;
    key & low | key >> 1 & !low
}

impl Beam {
    /// Weighs both states of a step's cell for every particle, and returns the total under each guide.
    #[inline(always)]
    fn branch<S: Simd>(&mut self, simd: S, step: &Placement, gains: &[Gains]) -> [f64; 2] {
        grow(&mut self.offspring, 2 * self.length);
        let (mut totals, mut words, mut entries) = (f64x4::splat(simd, 0.0), [[0u32; CHUNK]; 4], [[0u32; CHUNK]; 9]);
        for (particles, offspring) in
            self.particles[..self.length].chunks(CHUNK).zip(self.offspring.chunks_mut(2 * CHUNK))
        {
            for (index, particle) in particles.iter().enumerate() {
                (0..4).for_each(|word| words[word][index] = (particle.key >> (32 * word)) as u32);
            }
            let mut fields = step.fields.iter();
            for (lookup, entries) in step.lookups.iter().zip(&mut entries) {
                let mut sums = [lookup.start; CHUNK];
                for field in fields.by_ref().take(lookup.fields.into()) {
                    for (sum, word) in sums.iter_mut().zip(&words[usize::from(field.word)]) {
                        *sum += word.rotate_right(field.rotation.into()) & u32::from(field.mask);
                    }
                }
                *entries = sums;
            }
            for (index, (particle, offspring)) in particles.iter().zip(offspring.chunks_exact_mut(2)).enumerate() {
                let mut factors = [totals; 9];
                for (factor, entries) in factors.iter_mut().zip(&entries) {
                    let gains = f32x4::load_array(simd, gains[entries[index % CHUNK] as usize]);
                    *factor = f64x4::from_fn(
                        simd,
                        #[inline(always)]
                        |lane| gains[lane].into(),
                    );
                }
                let [a, b, c, d, e, f, g, h, i] = factors;
                let own = f64x4::from_fn(
                    simd,
                    #[inline(always)]
                    |lane| particle.weights[lane % 2],
                );
                let weights = ((a * b) * (c * d)) * ((e * f) * (g * h)) * (i * own);
                totals += weights;
                weights.store_slice(offspring.as_flattened_mut());
            }
        }
        [totals[0] + totals[2], totals[1] + totals[3]]
    }

    /// Gives each offspring a chance of being kept, so that at most `width` are. Returns whether all can be.
    #[inline(always)]
    fn set_chances<S: Simd>(&mut self, simd: S, shares: [f64; 2], width: usize, is_tempered: bool) -> bool {
        let padded = (2 * self.length).next_multiple_of(8);
        grow(&mut self.chances, padded);
        let (chances, mut alive) = (&mut self.chances[..padded], 0);
        chances[2 * self.length..].fill(0.0);
        for (chance, weights) in chances[..2 * self.length].iter_mut().zip(&self.offspring) {
            let weight = weights[0] * shares[0] + weights[1] * shares[1];
            *chance = if weight > 0.0 { weight as f32 + FAINTEST } else { 0.0 };
            alive += usize::from(weight > 0.0);
        }
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        let mut scale = FAINTEST.recip();
        if alive > width {
            let mut total = zero;
            for chances in chances.chunks_exact_mut(8) {
                let mut claim = f32x8::from_slice(simd, chances);
                if is_tempered {
                    // The power 5/8, which is cheap, and between the 1 that suits good beliefs and the 1/2 that suits poor ones.
                    claim = claim.sqrt() * claim.sqrt().sqrt().sqrt();
                }
                total += claim;
                claim.store_slice(chances);
            }
            scale = width as f32 / total.reduce_sum();
            for _ in 0..REFILLS {
                let (mut heavy, mut light) = (zero, zero);
                for chances in chances.chunks_exact(8) {
                    let claim = f32x8::from_slice(simd, chances);
                    let is_heavy = (claim * scale).simd_ge(one);
                    (heavy, light) = (heavy + is_heavy.select(one, zero), light + is_heavy.select(zero, claim));
                }
                scale = scale.max((width as f32 - heavy.reduce_sum()) / (light.reduce_sum() + FAINTEST));
            }
        }
        for chances in chances.chunks_exact_mut(8) {
            // Rounded up to what `select` can draw.
            ((f32x8::from_slice(simd, chances) * scale).min(one) * CERTAIN as f32).ceil().store_slice(chances);
        }
        alive <= width
    }

    /// Draws the survivors systematically: one wherever the running sum of chances passes a whole number.
    fn select(&mut self, scales: [f64; 2], random: &mut Rng) {
        grow(&mut self.kept, 2 * self.length + 1);
        let (mut sum, mut length) = (u64::from(random.u32(..CERTAIN)), 0);
        for (index, &chance) in self.chances[..2 * self.length].iter().enumerate() {
            self.kept[length] = index as u32;
            sum += u64::from(chance as u32);
            length = (sum / u64::from(CERTAIN)) as usize;
        }
        grow(&mut self.halves[0], length);
        for (survivor, &index) in self.halves[0].iter_mut().zip(&self.kept[..length]) {
            let (weights, boost) =
                (self.offspring[index as usize], f64::from(CERTAIN) / f64::from(self.chances[index as usize]));
            let key = self.particles[index as usize / 2].key << 1 | BeamKey::from(index & 1);
            *survivor = Particle { key, weights: [0, 1].map(|guide| weights[guide] * scales[guide] * boost) };
        }
        std::mem::swap(&mut self.particles, &mut self.halves[0]);
        self.length = length;
    }

    /// Takes a bit out of every key, and adds up the particles that then agree.
    fn merge(&mut self, bit: u8) {
        self.halves.iter_mut().for_each(|half| grow(half, self.length + 1));
        let ([dead, live], mut lengths, cell) = (&mut self.halves, [0; 2], 1 << bit);
        for &Particle { key, weights } in &self.particles[..self.length] {
            let (particle, is_live) = (Particle { key: without(key, bit), weights }, usize::from(key & cell != 0));
            (dead[lengths[0]], live[lengths[1]]) = (particle, particle);
            lengths = [lengths[0] + 1 - is_live, lengths[1] + is_live];
        }
        // No key that has lost a bit is this great.
        (dead[lengths[0]].key, live[lengths[1]].key) = (BeamKey::MAX, BeamKey::MAX);
        let (mut at, mut length) = ([0; 2], 0);
        while at[0] + at[1] < self.length {
            let (dead, live) = (&dead[at[0]], &live[at[1]]);
            let takes = [dead.key <= live.key, live.key <= dead.key];
            let taken = |weight: f64, takes: bool| f64::from_bits(weight.to_bits() & u64::from(takes).wrapping_neg());
            let weights =
                [0, 1].map(|guide| taken(dead.weights[guide], takes[0]) + taken(live.weights[guide], takes[1]));
            self.particles[length] =
                Particle { key: std::hint::select_unpredictable(takes[0], dead, live).key, weights };
            (at, length) = ([at[0] + usize::from(takes[0]), at[1] + usize::from(takes[1])], length + 1);
        }
        self.length = length;
    }

    /// Where each of a step's survivors came from, and which particle it is now part of.
    fn edges(&self, step: &Placement, survivors: &[Particle]) -> Vec<PathEdge> {
        let merged = &self.particles[..self.length];
        let edges = survivors.iter().zip(&self.kept).map(|(survivor, &offspring)| {
            let key = step.leaving.iter().fold(survivor.key, |key, &bit| without(key, bit));
            let to = merged.partition_point(|particle| particle.key < key);
            let share = survivor.weights[0] / merged[to].weights[0].max(f64::MIN_POSITIVE);
            PathEdge { offspring, to: to as u32, share: share as f32 }
        });
        edges.collect()
    }
}
