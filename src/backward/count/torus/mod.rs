//! Counts the parents on a torus, as the trace of a product of transfer matrices.
//!
//! A state is a pair of consecutive parent rows, and each wanted row is a matrix from the pair (above,
//! middle) to the pair (middle, below). The torus is cut between two rows; a parent is a path from a
//! pair at the cut round the board and back to that same pair. The starts are independent, which gives
//! SIMD lanes, threads, shards and checkpoints their units of work.

mod band;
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

use self::batch::{Arithmetic, BandRow, Bound, CutTorus, WORDS, residue_bits};
use self::circuit::{Places, RowCircuit};
use self::cut::{Cut, Lane, PATH_COST};
use self::prune::Pruned;
pub(super) use self::relation::MAX_WIDTH;
use self::relation::Relation;
use super::job::{CountJob, Counts};
use super::residues;
use super::strip::TargetRows;
use crate::job::in_order;
use crate::{Budget, Error, Limit, Result, Shard};

/// Two rows on each side of the cut are handled apart, and they must differ.
pub(super) const MIN_HEIGHT: usize = 4;

/// The names in a checkpoint of a sweep with a lane for each start, and of one whose starts share lanes.
pub(super) const STATE: &str = "torus";
pub(super) const BAND_STATE: &str = "band";

/// One addition of cache lines, with its share of the copying, on a 3 GHz core with AVX2.
const SECONDS_PER_ADDITION: f64 = 1.8e-9;

/// A torus that is pruned and cut, so that its cost is known.
pub(super) struct TorusPlan {
    strip: TargetRows,
    upward: Relation,
    pruned: Pruned,
    cut: Cut,
    /// The pairs that are swept, if starts share lanes. They are more than the pruned.
    loose: Option<Pruned>,
}

/// The batches are numbered by arithmetic, and then by lane.
#[derive(Serialize, Deserialize)]
struct BatchesDone {
    batches_done: usize,
    /// For each arithmetic, the tally so far.
    totals: Vec<Vec<u128>>,
}

impl TorusPlan {
    /// Plans the cheapest of `strips`, which are one torus seen in different ways. `None` if there is no parent.
    pub(super) fn new(strips: Vec<TargetRows>, job: &CountJob) -> Result<Option<Self>> {
        let mut plans = Vec::new();
        for strip in strips {
            job.budget.afford(prune::bytes(&strip) + Relation::bytes(&strip), "the table of this torus's rows")?;
            let upward = Relation::upward(&strip);
            let Some(pruned) = prune::prune(&strip, &upward, job.budget)? else { return Ok(None) };
            let cut = Cut::choose(&strip, &pruned);
            plans.push(Self { strip, upward, pruned, cut, loose: None });
        }
        let sweeps = |plan: &Self| u128::from(plan.cut.cost) * plan.cut.lanes.len() as u128;
        let mut best = (0..plans.len()).min_by_key(|&plan| sweeps(&plans[plan])).expect("a torus has a longer side");
        // Shards deal out the starts of the plain cut, so that those of every release add up.
        if job.shard == Shard::WHOLE && !job.checkpoint.has(STATE) {
            for plan in 0..plans.len() {
                let Self { strip, upward, pruned, .. } = &plans[plan];
                if let Some((cut, loose)) = band::choose(strip, upward, pruned, job.budget)?
                    && cut.work(pruned) < plans[best].cut.work(&plans[best].pruned)
                {
                    (plans[plan].cut, plans[plan].loose, best) = (cut, Some(loose), plan);
                }
            }
        }
        let (mut plan, mut numbers) = (plans.swap_remove(best), 0..);
        plan.cut.lanes.retain(|_| numbers.next().is_some_and(|number| job.shard.owns(number)));
        Ok(Some(plan))
    }

    #[cfg(test)]
    pub(super) fn shares_lanes(&self) -> bool {
        self.loose.is_some()
    }

    /// The rows that run circuits.
    fn swept_rows(&self) -> std::ops::Range<usize> {
        self.cut.y + 2..self.cut.y + self.strip.rows.len() - self.cut.band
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

    pub(super) fn seconds(&self, job: &CountJob) -> f64 {
        let (height, bits) = (self.strip.rows.len(), self.growth(self.swept_rows()).max(1.0));
        let lines = self.cut.lanes.len().div_ceil(WORDS) as f64;
        let batches = if bits < 64.0 {
            (lines / (64.0 / bits).floor()).ceil()
        } else {
            lines * (bits / f64::from(residue_bits(self.strip.width))).ceil()
        };
        let layers = (1 + job.grading.highest * (height - 3) / height / 2).min(job.grading.degrees());
        let listing = self.cut.paths(&self.pruned) as f64 * PATH_COST as f64;
        (batches * self.cut.cost as f64 + listing) * layers as f64 * SECONDS_PER_ADDITION / job.budget.threads() as f64
    }

    pub(super) fn run(mut self, job: &CountJob) -> Result<Counts> {
        let (lanes, state) =
            (std::mem::take(&mut self.cut.lanes), if self.loose.is_some() { BAND_STATE } else { STATE });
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
        let batches: Vec<_> = lanes.chunks(arithmetics[0].lanes_per_batch()).collect();
        let affordable = ((job.budget.memory() - held) / torus.workspace_bytes().max(1)) as usize;
        let workers = job.budget.threads().min(affordable);
        let totals = Batches { torus: &torus, arithmetics: &arithmetics, batches, job }.sweep_all(state, workers)?;
        if primes.is_empty() {
            return Ok(job.grading.add_up(totals[0].iter().map(|&total| BigUint::from(total)), job.no_parents()));
        }
        let entry = |entry: usize| {
            let residue = |(&prime, totals): (&u64, &Vec<u128>)| (prime, (totals[entry] % u128::from(prime)) as u64);
            residues::reconstruct(&primes.iter().zip(&totals).map(residue).collect::<Vec<_>>(), job.budget)
        };
        let by_degree: Vec<_> = (0..job.grading.degrees()).into_par_iter().map(entry).collect::<Result<_>>()?;
        Ok(job.grading.add_up(by_degree, job.no_parents()))
    }

    /// The torus, and the memory that it takes.
    fn compile(self, job: &CountJob) -> Result<(CutTorus, u64)> {
        let (width, height, cut) = (self.strip.width, self.strip.rows.len(), self.cut.y);
        let swept = self.loose.as_ref().unwrap_or(&self.pruned);
        let overlap = |y: usize| self.strip.parents[y % height].overlap;
        // Both kinds of pairs, and three tables of places.
        let mut held = prune::bytes(&self.strip) * (1 + u64::from(self.loose.is_some())) / 5 + (12 << (2 * width));
        held += Relation::bytes(&self.strip);
        let (mut compiled, mut circuits) = (FxHashMap::default(), Vec::new());
        for y in self.swept_rows() {
            job.budget.check()?;
            job.budget.afford(held, "the sweep of this torus")?;
            job.budget.progress("preparing rows", circuits.len() as u64, Some(self.swept_rows().len() as u64));
            let circuit =
                compiled.entry((swept.link(&self.strip, y), overlap(y - 1))).or_insert_with_key(|(link, overlap)| {
                    RowCircuit::compile(link, &self.upward, |row| job.grading.degree(row, *overlap))
                        .inspect(|circuit| held += circuit.bytes())
                        .map(Arc::new)
                });
            let too_intricate = || Error::gave_up(Limit::Reach, "this rule's rows are too intricate to sweep");
            circuits.push(circuit.clone().ok_or_else(too_intricate)?);
        }
        let band_row = |y: usize| BandRow {
            wanted: self.strip.rows[y % height],
            pairs: self.pruned.pairs[y % height].clone(),
            overlap: overlap(y - 1),
        };
        let torus = CutTorus {
            downward: Relation::downward(&self.strip),
            opening: [cut, cut + 1].map(|y| self.strip.rows[y % height]),
            band: (1..=self.cut.band).map(|back| band_row(cut + height - back)).collect(),
            overlaps: [cut + height - 1, cut].map(overlap),
            first: Places::by_upper(&swept.pairs[self.swept_rows().start % height], width),
            last: Places::by_lower(&swept.pairs[self.swept_rows().end % height], width),
            circuits,
            grading: job.grading,
            maps: self.cut.maps,
            level: job.level,
            upward: self.upward,
        };
        Ok((torus, held))
    }
}

/// Every batch of lanes, under every arithmetic.
struct Batches<'a> {
    torus: &'a CutTorus,
    arithmetics: &'a [Arithmetic],
    batches: Vec<&'a [Lane]>,
    job: &'a CountJob<'a>,
}

impl Batches<'_> {
    /// The tally under each arithmetic.
    fn sweep_all(&self, state: &str, workers: usize) -> Result<Vec<Vec<u128>>> {
        let (job, total) = (self.job, self.arithmetics.len() * self.batches.len());
        let fresh =
            || BatchesDone { batches_done: 0, totals: vec![vec![0; job.grading.degrees()]; self.arithmetics.len()] };
        let mut progress = job.checkpoint.load(state)?.unwrap_or_else(fresh);
        let first = progress.batches_done;
        let start = |budget: Budget| {
            let mut space = None;
            move |piece: u64| {
                let number = first + piece as usize;
                let (pass, lanes) = (number / self.batches.len(), self.batches[number % self.batches.len()]);
                let mut tally = vec![0; job.grading.degrees()];
                let space = match &mut space {
                    Some(space) => space,
                    none => none.insert(self.torus.workspace()?),
                };
                self.torus.sweep(lanes, self.arithmetics[pass], space, &mut tally, &budget)?;
                Ok((pass, tally))
            }
        };
        let budget = job.budget.clone().with_threads(workers);
        let outcome = in_order(total.saturating_sub(first) as u64, &budget, start, |_, (pass, tally)| {
            progress.totals[pass].iter_mut().zip(tally).for_each(|(total, ways)| *total += ways);
            progress.batches_done += 1;
            budget.progress("sweeping the torus", progress.batches_done as u64, Some(total as u64));
            job.checkpoint.note(state, &progress, Ok(())).and_then(|()| budget.check())
        });
        let stopped = |error| job.checkpoint.stopped(error, progress.batches_done as f64 / total as f64);
        job.checkpoint.note(state, &progress, outcome).map_err(stopped)?;
        Ok(progress.totals)
    }
}
