//! What an estimate returns.

use std::f64::consts::LOG10_2;
use std::fmt::{self, Display};

use serde::Serialize;

use super::chances::Chances;
use super::statistics::Interval;
use crate::Limit;

/// How an estimate ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EstimateStatus {
    /// There are parents, and about this many.
    Estimated,
    /// It has been proved that there is no parent.
    None,
    /// There is no figure that can be trusted, and no proof.
    Unknown,
}

/// The result of `estimate`. It is displayed in words, with no more digits than its interval supports.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// How the estimate ended.
    pub status: EstimateStatus,
    /// The logarithm to base 10 of the number of parents, if it is estimated.
    pub log10: Option<f64>,
    /// The lower end of a 95% interval for `log10`.
    pub low: Option<f64>,
    /// The upper end.
    pub high: Option<f64>,
    /// The margin within which parents lie, if any.
    pub margin: Option<u32>,
    /// Why the status is unknown, or what cut the work short. A timeout that finds an estimate ready is not listed.
    pub gave_up: Option<Limit>,
    /// What is known so far, in words, if the estimate gave up.
    #[serde(skip)]
    pub known: Option<String>,
    /// Each cell's chance of being live, if a map was asked for and there is an estimate.
    #[serde(skip)]
    pub chances: Option<Chances>,
}

impl Estimate {
    pub(super) fn new(status: EstimateStatus, margin: Option<u32>) -> Self {
        Self { status, log10: None, low: None, high: None, margin, gave_up: None, known: None, chances: None }
    }

    /// Of a board that is known to have a parent.
    pub(super) fn of(interval: Interval, margin: Option<u32>) -> Self {
        let ends = [interval.bits, interval.bits - interval.below, interval.bits + interval.above];
        let [log10, low, high] = ends.map(|bits| Some(bits.max(0.0) * LOG10_2));
        Self { log10, low, high, ..Self::new(EstimateStatus::Estimated, margin) }
    }
}

impl Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Some(log10), Some(low), Some(high)) = (self.log10, self.low, self.high) else {
            return f.write_str(if self.status == EstimateStatus::None { "none" } else { "unknown" });
        };
        let places = (1.0 - (high - low).log10().floor()).clamp(0.0, 4.0) as usize;
        // The ends are rounded outwards.
        let unit = 10f64.powi(places as i32);
        let (low, high) = ((low * unit).floor() / unit, (high * unit).ceil() / unit);
        write!(f, "about 10^{log10:.places$} (95% interval: 10^{low:.places$} to 10^{high:.places$})")
    }
}
