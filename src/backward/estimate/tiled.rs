//! The count of a large board, as Kikuchi's figure with a correction for each tile.
//!
//! The total promise of any set of cells is 1 if Kikuchi's approximation is exact there, and its logarithm is a sum
//! over clusters of nearby cells. A tile's correction is for the clusters that end in it: the total for the tile
//! with the earlier cells around it, over the total for those cells alone. Only clusters that reach further are
//! lost, and the interval allows for them. Tiles with equal surroundings share one correction.

use std::f64::consts::LOG2_E;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering};

use fastrand::Rng;
use fearless_simd::Level;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::beam::{BYTES_PER_PARTICLE, Sweep};
use super::factors::{BYTES_PER_BLOCK, Tables, base};
use super::patchwork;
use super::plan::{BYTES_PER_STEP, Order};
use super::runs::{Mean, Reading, each, student};
use super::tiling::{Sheet, TILE, Tiling};
use crate::backward::belief::Phases;
use crate::{Budget, Result};

/// How far around a tile its correction looks.
const REACH: i64 = 6;
const WINDOW: usize = ((TILE + 2 * REACH + 4) * (TILE + 2 * REACH + 4)) as usize;

/// Effort widens a window's sweeps from the least to the most, and otherwise adds to their number.
const SWEEPS: (usize, usize) = (2, 8);
const WIDTHS: (usize, usize) = (128, 1 << 12);
/// A window whose mean has a greater relative error is swept again, with a wider beam.
const MOST_ERROR: f64 = 0.4;

/// The clusters that are lost are taken to be at most this share of the corrections, where those agree in sign,
/// and this share of their root sum of squares.
const LOST: (f64, f64) = (0.1, 0.5);

pub(super) struct Tiled<'a> {
    phases: &'a Phases<'a>,
    tiling: Tiling<'a>,
    /// One tile of each kind, and how many there are.
    kinds: Vec<(usize, f64)>,
    base: f64,
    at_once: usize,
    level: Level,
}

/// A tile's correction, in bits.
#[derive(Default)]
struct Correction {
    bits: f64,
    variance: f64,
    freedom: f64,
}

impl<'a> Tiled<'a> {
    pub(super) fn new(phases: &'a Phases<'a>, level: Level, budget: &Budget) -> Result<Self> {
        let each_tile = (WINDOW * (BYTES_PER_BLOCK + BYTES_PER_STEP)) as u64 + WIDTHS.1 as u64 * BYTES_PER_PARTICLE;
        // There is room to draw a parent meanwhile.
        let taken = phases.bytes() + patchwork::bytes(phases.graph().problem.area());
        budget.afford(taken + each_tile, "sweeping the tiles of this board")?;
        let at_once = ((budget.memory() - taken) / each_tile) as usize;
        let mut tiled =
            Self { phases, tiling: Tiling::new(phases.graph()), kinds: Vec::new(), base: base(phases), at_once, level };
        let keys = each(tiled.tiling.len(), usize::MAX, &mut Rng::with_seed(0), |tile, _| {
            budget.check().map(|()| tiled.key(tile))
        })?;
        let mut kinds = FxHashMap::default();
        for (tile, key) in keys.into_iter().enumerate() {
            let kind = *kinds.entry(key).or_insert(tiled.kinds.len());
            match tiled.kinds.get_mut(kind) {
                Some((_, copies)) => *copies += 1.0,
                None => tiled.kinds.push((tile, 1.0)),
            }
        }
        Ok(tiled)
    }

    /// The cells around a tile that come before it: with the tile, and without.
    fn windows(&self, tile: usize) -> [Sheet; 2] {
        let around = self.tiling.around(tile, REACH);
        [tile + 1, tile]
            .map(|end| around.iter().copied().filter(|&(_, site)| self.tiling.tile_of(site) < end).collect())
    }

    /// Equal for tiles whose windows have the same shape and beliefs.
    fn key(&self, tile: usize) -> u64 {
        let (guide, [with, without]) = (self.phases.guides()[0], self.windows(tile));
        let (left, top) = with.first().map_or((0, 0), |cell| cell.0);
        let cells =
            with.iter().map(|&((x, y), site)| (x - left, y - top, self.tiling.tile_of(site) == tile, guide.key(site)));
        FxBuildHasher.hash_one((cells.collect::<Vec<_>>(), without.len()))
    }

    /// The effort below which [`Tiled::read`] gets no quicker.
    pub(super) fn least_effort(&self) -> f64 {
        (self.kinds.len() * WINDOW * SWEEPS.0 * WIDTHS.0) as f64
    }

    /// Spends about `effort` steps of a particle. `None` if some window's sweeps died or disagreed.
    pub(super) fn read(&self, effort: f64, random: &mut Rng, budget: &Budget) -> Result<Option<Reading>> {
        // A common kind of tile is cut into several tasks, for the threads' sake.
        let particles = |copies: f64| effort * copies / (self.tiling.len() * WINDOW) as f64;
        let parts = |copies: f64| (particles(copies) / (SWEEPS.1 * WIDTHS.1 / 2) as f64).ceil().max(1.0);
        let tasks =
            self.kinds.iter().flat_map(|&(tile, copies)| vec![(tile, copies / parts(copies)); parts(copies) as usize]);
        let (tasks, done): (Vec<_>, _) = (tasks.collect(), AtomicU64::new(0));
        let corrections = each(tasks.len(), self.at_once, random, |task, random| {
            budget.progress("sweeping tiles", done.fetch_add(1, Ordering::Relaxed), Some(tasks.len() as u64));
            self.correction(tasks[task].0, particles(tasks[task].1) as usize, random, budget)
        })?;
        let (mut bits, mut variance, mut unsteadiness, mut squares) = (0.0, 0.0, 0.0, 0.0);
        for (correction, (_, copies)) in corrections.into_iter().zip(tasks) {
            let Some(correction) = correction else { return Ok(None) };
            let part = correction.variance * copies * copies;
            (bits, variance) = (bits + correction.bits * copies, variance + part);
            unsteadiness += part * part / correction.freedom;
            squares += (correction.bits.powi(2) - correction.variance) * copies;
        }
        // Welch and Satterthwaite's degrees of freedom.
        let noise = if variance > 0.0 { student(variance * variance / unsteadiness) * variance.sqrt() } else { 0.0 };
        let lost = LOST.0 * bits.abs() + LOST.1 * squares.max(0.0).sqrt();
        // A tile may or may not have seen a lake's other phase.
        let lakes: f64 = self.phases.doubts().map(|doubt| -(1.0 - doubt).log2()).sum();
        let reach = noise.hypot(lost) + 1e-6 * self.tiling.len() as f64;
        Ok(Some(Reading {
            bits: self.base + bits + lakes,
            below: reach + lakes,
            above: reach,
            is_final: noise <= lost / 4.0,
        }))
    }

    fn correction(
        &self,
        tile: usize,
        particles: usize,
        random: &mut Rng,
        budget: &Budget,
    ) -> Result<Option<Correction>> {
        let mut tables = Tables::new(self.phases.guides()[..1].to_vec());
        let mut correction = Correction { freedom: f64::INFINITY, ..Correction::default() };
        let orders = self.windows(tile).map(|sheet| self.tiling.order(&sheet));
        // The total for the cells that both start with cancels, and so does its noise if it is never added.
        let prefix = orders[0].common_prefix(&orders[1]);
        for (order, sign) in orders.iter().zip([1.0, -1.0]).filter(|(order, _)| order.len() > prefix) {
            let Some(mean) = self.total(order, prefix, &mut tables, particles, random, budget)? else {
                return Ok(None);
            };
            // The logarithm of a mean is low by half of its variance.
            correction.bits += sign * (mean.bits + mean.error.powi(2) / 2.0 * LOG2_E);
            correction.variance += (mean.error * LOG2_E).powi(2);
            correction.freedom = correction.freedom.min(mean.sweeps as f64 - 1.0);
        }
        Ok(Some(correction))
    }

    fn total(
        &self,
        order: &Order,
        prefix: usize,
        tables: &mut Tables,
        particles: usize,
        random: &mut Rng,
        budget: &Budget,
    ) -> Result<Option<Mean>> {
        if !order.fits_key() {
            return Ok(None);
        }
        let (steps, is_wary) = (order.plan(tables, |_| None), self.phases.is_cramped(order.sites()));
        let mut width = (particles / SWEEPS.1).clamp(WIDTHS.0, WIDTHS.1);
        let mut sweeps = (particles / width).max(SWEEPS.0);
        loop {
            let sweep = Sweep { is_wary, prefix, ..Sweep::new(&steps, &tables.gains, width, self.level) };
            let outcomes = (0..sweeps).map(|_| sweep.run(random, None, budget)).collect::<Result<Vec<_>>>()?;
            let mean = Mean::of(&outcomes).filter(|mean| mean.error <= MOST_ERROR);
            if mean.is_some() || width == WIDTHS.1 {
                return Ok(mean);
            }
            (width, sweeps) = ((4 * width).min(WIDTHS.1), sweeps.max(SWEEPS.1 / 2));
        }
    }
}
