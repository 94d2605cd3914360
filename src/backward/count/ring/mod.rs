//! Counts the parents on a torus, as the trace of a product of transfer matrices.
//!
//! A state is a pair of consecutive parent rows, and each wanted row is a matrix from the pair (above,
//! middle) to the pair (middle, below). The torus is cut between two rows; a parent is a path from a
//! pair at the cut round the board and back to that same pair. The starts are independent, which gives
//! SIMD lanes, threads, shards and checkpoints their units of work.

mod batch;
mod circuit;
mod cut;
mod prune;
mod relation;

use std::sync::Arc;

use num_bigint::BigUint;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use self::batch::{Arithmetic, Bound, CutTorus, WORDS, residue_bits};
use self::circuit::{Circuit, Places};
use self::cut::{Cut, Start};
use self::prune::Pruned;
pub(super) use self::relation::MAX_WIDTH;
use self::relation::Relation;
use super::counting::{Counting, Tally};
use super::residues;
use super::strip::Strip;
use crate::job::in_order;
use crate::{Budget, Error, Limit, Result};

/// Two rows on each side of the cut are handled apart, and they must differ.
pub(super) const MIN_HEIGHT: usize = 4;

/// The name of this sweep's state in a checkpoint.
pub(super) const STATE: &str = "torus";

/// One addition of cache lines, with its share of the copying, on a 3 GHz core with AVX2.
const SECONDS_PER_ADDITION: f64 = 1.8e-9;

/// A torus that is pruned and cut, so that its cost is known.
pub(super) struct Plan {
    strip: Strip,
    upward: Relation,
    pruned: Pruned,
    cut: Cut,
}

/// The batches are numbered by arithmetic, and then by start.
#[derive(Serialize, Deserialize)]
struct Progress {
    batches_done: usize,
    /// For each arithmetic, the tally so far.
    totals: Vec<Vec<u128>>,
}

impl Plan {
    /// Plans the cheapest of `strips`, which are one torus seen in different ways. `None` if there is no parent.
    pub(super) fn new(strips: Vec<Strip>, job: &Counting) -> Result<Option<Self>> {
        let mut plans = Vec::new();
        for strip in strips {
            job.budget.afford(prune::bytes(&strip), "the table of this torus's rows")?;
            let upward = Relation::upward(&strip);
            let Some(pruned) = prune::prune(&strip, &upward, job.budget)? else { return Ok(None) };
            let cut = Cut::choose(&strip, &pruned);
            plans.push(Self { strip, upward, pruned, cut });
        }
        let mut plan = plans.into_iter().min_by_key(|plan| u128::from(plan.cut.cost) * plan.cut.starts.len() as u128);
        if let Some(Self { cut, .. }) = &mut plan {
            let mut numbers = 0..;
            cut.starts.retain(|_| numbers.next().is_some_and(|number| job.shard.owns(number)));
        }
        Ok(plan)
    }

    /// The rows that run circuits.
    fn swept_rows(&self) -> std::ops::Range<usize> {
        self.cut.y + 2..self.cut.y + self.strip.rows.len() - 2
    }

    /// A guess at the bits that `rows` add to the ways.
    fn growth(&self, rows: std::ops::Range<usize>) -> f64 {
        let successors = |y: usize| self.pruned.triples[y] as f64 / self.pruned.pairs[y].len() as f64;
        // Heavy pairs have more than the average number of successors, so the ways grow a little faster.
        rows.map(|y| 1.2 * successors(y % self.strip.rows.len()).log2()).sum()
    }

    pub(super) fn likely_bits(&self) -> f64 {
        self.growth(0..self.strip.rows.len())
    }

    pub(super) fn seconds(&self, job: &Counting) -> f64 {
        let (height, bits) = (self.strip.rows.len(), self.growth(self.swept_rows()).max(1.0));
        let lines = self.cut.starts.len().div_ceil(WORDS) as f64;
        let batches = if bits < 64.0 {
            (lines / (64.0 / bits).floor()).ceil()
        } else {
            lines * (bits / f64::from(residue_bits(self.strip.width))).ceil()
        };
        let layers = if job.by_population { 1 + self.strip.width * (height - 3) / 2 } else { 1 };
        batches * layers as f64 * self.cut.cost as f64 * SECONDS_PER_ADDITION / job.budget.threads() as f64
    }

    pub(super) fn run(self, job: &Counting) -> Result<Tally> {
        let starts = self.cut.starts.clone();
        let (torus, held) = self.compile(job)?;
        job.budget.afford(held + torus.workspace_bytes(), "the sweep of this torus")?;
        let (arithmetics, primes) = match torus.bound(job.budget)? {
            Bound::Ways { bits } => (vec![Arithmetic::Exact(bits)], Vec::new()),
            Bound::Count { bits } => {
                let primes = residues::covering(bits, residues::primes_below(residue_bits(torus.upward.width)));
                let primes = primes.expect("there are more word-sized primes than any count needs");
                (primes.iter().copied().map(Arithmetic::Modulo).collect(), primes)
            }
        };
        let batches: Vec<_> = starts.chunks(arithmetics[0].starts_per_batch()).collect();
        let affordable = ((job.budget.memory() - held) / torus.workspace_bytes().max(1)) as usize;
        let workers = job.budget.threads().min(affordable);
        let totals = Batches { torus: &torus, arithmetics: &arithmetics, batches, job }.sweep_all(workers)?;
        if primes.is_empty() {
            return Ok(totals[0].iter().map(|&total| BigUint::from(total)).collect());
        }
        let entry = |entry: usize| {
            let residue = |(&prime, totals): (&u64, &Vec<u128>)| (prime, (totals[entry] % u128::from(prime)) as u64);
            residues::reconstruct(&primes.iter().zip(&totals).map(residue).collect::<Vec<_>>(), job.budget)
        };
        (0..job.entries()).into_par_iter().map(entry).collect()
    }

    /// The torus, and the memory that it takes.
    fn compile(self, job: &Counting) -> Result<(CutTorus, u64)> {
        let (width, height, cut) = (self.strip.width, self.strip.rows.len(), self.cut.y);
        // The pruned pairs, and three tables of places.
        let mut held = prune::bytes(&self.strip) / 5 + (12 << (2 * width));
        let (mut compiled, mut circuits) = (FxHashMap::default(), Vec::new());
        for y in self.swept_rows() {
            job.budget.check()?;
            job.budget.afford(held, "the sweep of this torus")?;
            job.budget.progress("preparing rows", circuits.len() as u64, Some(self.swept_rows().len() as u64));
            let circuit = compiled.entry(self.pruned.link(&self.strip, y)).or_insert_with_key(|link| {
                Circuit::compile(link, &self.upward).inspect(|circuit| held += circuit.bytes()).map(Arc::new)
            });
            let too_intricate = || Error::gave_up(Limit::Reach, "this rule's rows are too intricate to sweep");
            circuits.push(circuit.clone().ok_or_else(too_intricate)?);
        }
        let places = |y: usize| Places::new(&self.pruned.pairs[y % height], width);
        let torus = CutTorus {
            downward: Relation::downward(&self.strip),
            beside: [0, 1, height - 1, height - 2].map(|offset| self.strip.rows[(cut + offset) % height]),
            first: places(self.swept_rows().start),
            last: places(self.swept_rows().end),
            circuits,
            by_population: job.by_population,
            level: job.level,
            upward: self.upward,
        };
        Ok((torus, held))
    }
}

/// Every batch of starts, under every arithmetic.
struct Batches<'a> {
    torus: &'a CutTorus,
    arithmetics: &'a [Arithmetic],
    batches: Vec<&'a [Start]>,
    job: &'a Counting<'a>,
}

impl Batches<'_> {
    /// The tally under each arithmetic.
    fn sweep_all(&self, workers: usize) -> Result<Vec<Vec<u128>>> {
        let (job, total) = (self.job, self.arithmetics.len() * self.batches.len());
        let fresh = || Progress { batches_done: 0, totals: vec![vec![0; job.entries()]; self.arithmetics.len()] };
        let mut progress = job.checkpoint.load(STATE)?.unwrap_or_else(fresh);
        let first = progress.batches_done;
        let start = |budget: Budget| {
            let mut space = self.torus.workspace();
            move |piece: u64| {
                let number = first + piece as usize;
                let (pass, starts) = (number / self.batches.len(), self.batches[number % self.batches.len()]);
                let mut tally = vec![0; job.entries()];
                self.torus.sweep(starts, self.arithmetics[pass], &mut space, &mut tally, &budget)?;
                Ok((pass, tally))
            }
        };
        let budget = job.budget.clone().with_threads(workers);
        let outcome = in_order(total.saturating_sub(first) as u64, &budget, start, |_, (pass, tally)| {
            progress.totals[pass].iter_mut().zip(tally).for_each(|(total, ways)| *total += ways);
            progress.batches_done += 1;
            budget.progress("sweeping the torus", progress.batches_done as u64, Some(total as u64));
            job.checkpoint.note(STATE, &progress, Ok(())).and_then(|()| budget.check())
        });
        let stopped = |error| job.checkpoint.stopped(error, progress.batches_done as f64 / total as f64);
        job.checkpoint.note(STATE, &progress, outcome).map_err(stopped)?;
        Ok(progress.totals)
    }
}
