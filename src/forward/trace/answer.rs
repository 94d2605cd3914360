//! What a trace finds.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use crate::Limit;

/// What became of a pattern. Generations count from the pattern as given.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trace {
    /// What the pattern is, in a line of plain words. A trace to a given generation has none, nor has a survey's seed.
    pub summary: Option<String>,
    /// The first generation that has the peak population. It is `None` only if oscillators of many periods all peak
    /// together so far off that the generation is not found.
    pub peak_generation: Option<u64>,
    /// The greatest population: over all time if the lifespan was shown, and otherwise up to the final generation.
    pub peak_population: u64,
    /// The generation asked for, or the lifespan, or the end of the first period of proved growth, or else as far as
    /// the trace came.
    pub final_generation: u64,
    /// The population then.
    pub final_population: u64,
    /// The first generation from which the population is periodic for ever, if that was asked for and shown.
    pub lifespan: Option<u64>,
    /// The population's least period from then on, unless it is 2^64 or more.
    pub period: Option<u64>,
    /// The first generation from which the cells consist of periodic objects. It is never before the lifespan.
    pub settled: Option<u64>,
    /// How the pattern as a whole recurs, if its lifespan was shown and it does, in fewer than 2^63 generations.
    pub cycle: Option<Cycle>,
    /// How the population grows, if a lifespan was asked for and it grows linearly instead.
    pub growth: Option<Growth>,
    /// What stopped the trace short, if anything did.
    pub gave_up: Option<Limit>,
    /// Whether it was given up while growing fast, and not linearly, so that higher limits are unlikely to help.
    #[serde(skip)]
    pub keeps_growing: bool,
}

/// How a whole pattern recurs, cell for cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cycle {
    /// The first generation that comes back.
    pub start: u64,
    /// The least number of generations after which it does.
    pub period: u64,
    /// How far to the right and down it has then moved. Along a finite side of a grid this is 0: a ship on a torus
    /// recurs when it is home again.
    pub displacement: (i64, i64),
}

/// Linear growth, as of a gun or a puffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Growth {
    /// The first generation from which the population grows so.
    pub start: u64,
    /// The least number of generations after which the gain repeats.
    pub period: u64,
    /// The cells gained in each period that is counted from `start`. From another phase the gain may differ, as the
    /// population of what is left behind does.
    pub cells: u64,
    /// Whether it is proved to go on for ever. Otherwise it is only observed, up to the final generation.
    pub proved: bool,
}

impl Trace {
    /// What is known of a trace that gave up, and what may help.
    pub(crate) fn known(&self) -> String {
        let Trace { final_generation, final_population, .. } = self;
        let reached = format!("followed to generation {final_generation}, with a population of {final_population}");
        match (self.gave_up, &self.summary) {
            _ if self.lifespan.is_some() => "it settles, but not all of its figures are worked out".into(),
            (Some(Limit::Reach), None) => format!("{reached}; a trace holds populations below 2^64, and a run any"),
            (_, Some(_)) if self.keeps_growing => {
                format!("{reached}; it shows no sign of settling, so trace or run it to a given generation instead")
            }
            (Some(Limit::Reach), Some(_)) => format!(
                "{reached}, and not shown to settle; raise the limit on generations or on population, or trace it to a given generation"
            ),
            _ => reached,
        }
    }
}

impl Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.summary.iter().try_for_each(|summary| writeln!(f, "{summary}"))?;
        if let Some(Growth { start, period, cells, proved }) = self.growth {
            let status = if proved { "proved" } else { "observed" };
            return write!(
                f,
                "from generation {start} the population gains {cells} every {period} generations ({status})"
            );
        }
        match self.peak_generation {
            Some(generation) => write!(f, "peak {} at {generation}, ", self.peak_population)?,
            None => write!(f, "peak {} in the far future, ", self.peak_population)?,
        }
        let name = if self.gave_up.is_some() && self.lifespan.is_none() { "so far; last" } else { "final" };
        write!(f, "{name} {} at {}", self.final_population, self.final_generation)?;
        match (self.lifespan, self.period) {
            (Some(lifespan), Some(period)) => write!(f, ", lifespan {lifespan}, period {period} of the population")?,
            (Some(lifespan), None) => write!(f, ", lifespan {lifespan}, period 2^64 or more of the population")?,
            (None, _) => {}
        }
        self.cycle.iter().try_for_each(|cycle| write!(f, "; {cycle}"))
    }
}

impl Display for Cycle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the whole pattern has period {} from generation {}", self.period, self.start)?;
        match self.displacement {
            (0, 0) => Ok(()),
            (dx, dy) => write!(f, ", and moves by ({dx}, {dy})"),
        }
    }
}
