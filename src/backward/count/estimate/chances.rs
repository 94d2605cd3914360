//! Each cell's chance of being live in a parent.
//!
//! Beliefs give chances that are smooth and a little wrong; sweeps give chances that are right on average and noisy.
//! Each cell takes a blend of the two, by how noisy the sweeps are there and how wrong the beliefs prove elsewhere.

use super::statistics::shares_of;
use crate::Bounds;
use crate::backward::problem::{Problem, Site, Target};

/// The sweeps are not used if their weight lies in fewer than this many, in effect.
const FEWEST_SWEEPS: f64 = 3.0;

/// For each cell of the region in which parents lie, the estimated share of parents in which it is live.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Chances {
    /// Where the region lies on the plane.
    pub bounds: Bounds,
    /// Its columns and rows.
    pub size: (usize, usize),
    /// The chances, from 0 to 1, row after row from the top left.
    pub values: Vec<f32>,
}

impl Chances {
    /// From the chances of all the board's cells.
    pub(super) fn new(target: &Target, problem: &Problem, chances: &[f32]) -> Self {
        let region = problem.free();
        let sites = problem.sites().filter(|&site| problem.is_free(site));
        let values = sites.map(|site| problem.given(site).map_or(chances[site as usize].clamp(0.0, 1.0), f32::from));
        let bounds = Bounds::new(&target.pattern().board_origin(), region);
        Self { bounds, size: (region.width as usize, region.height as usize), values: values.collect() }
    }
}

/// Corrects the `believed` chances of some cells by what `sweeps` found, each with its weight in bits.
pub(super) fn correct(believed: &mut [f32], sites: &[Site], sweeps: &[(f64, Vec<f32>)]) {
    let Some((_, shares)) = shares_of(sweeps.iter().map(|sweep| sweep.0)) else { return };
    let concentration: f64 = shares.iter().map(|share| share * share).sum();
    if concentration * FEWEST_SWEEPS > 1.0 {
        return;
    }
    // For each cell: how far the sweeps' mean is from the belief, and the variance of that mean.
    let errors = sites.iter().enumerate().map(|(step, &site)| {
        let found = || sweeps.iter().map(|sweep| f64::from(sweep.1[step])).zip(&shares);
        let mean: f64 = found().map(|(chance, share)| chance * share).sum();
        let variance: f64 = found().map(|(chance, share)| ((chance - mean) * share).powi(2)).sum();
        (mean - f64::from(believed[site as usize]), variance / (1.0 - concentration))
    });
    let errors: Vec<(f64, f64)> = errors.collect();
    let wrongness = errors.iter().map(|(error, variance)| error * error - variance).sum::<f64>() / errors.len() as f64;
    let wrongness = wrongness.max(1e-6);
    for (&site, (error, variance)) in sites.iter().zip(errors) {
        believed[site as usize] += (error * wrongness / (wrongness + variance)) as f32;
    }
}
