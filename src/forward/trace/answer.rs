//! What a trace finds.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use crate::Limit;

/// What became of a population. Generations count from the pattern as given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trace {
    /// The first generation that has the peak population. It is `None` only if oscillators of many periods all peak
    /// together so far off that the generation is not found.
    pub peak_generation: Option<u64>,
    /// The greatest population: over all time if the lifespan was shown, and otherwise up to the final generation.
    pub peak_population: u64,
    /// The generation asked for, or the lifespan, or as far as the trace came before giving up.
    pub final_generation: u64,
    /// The population then.
    pub final_population: u64,
    /// The first generation from which the population is periodic for ever, if that was asked for and shown.
    pub lifespan: Option<u64>,
    /// The population's least period from then on, unless it is 2^64 or more.
    pub period: Option<u64>,
    /// How the pattern as a whole recurs, if its lifespan was shown and it does, in fewer than 2^63 generations.
    #[serde(default)]
    pub cycle: Option<Cycle>,
    /// What stopped the trace short, if anything did.
    pub gave_up: Option<Limit>,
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

impl Trace {
    pub(crate) fn starting(population: u64) -> Trace {
        Trace {
            peak_generation: Some(0),
            peak_population: population,
            final_generation: 0,
            final_population: population,
            lifespan: None,
            period: None,
            cycle: None,
            gave_up: None,
        }
    }

    /// Takes in a peak that comes after all that has been seen.
    pub(super) fn see_peak(&mut self, (population, generation): (u64, Option<u64>)) {
        if population > self.peak_population {
            (self.peak_population, self.peak_generation) = (population, generation);
        }
    }

    /// Takes in the populations from generation `first` on.
    pub(super) fn see(&mut self, first: u64, populations: &[u64]) {
        let Some((&last, &peak)) = populations.last().zip(populations.iter().max()) else { return };
        if peak > self.peak_population {
            let offset = populations.iter().take_while(|&&population| population < peak).count();
            (self.peak_generation, self.peak_population) = (Some(first + offset as u64), peak);
        }
        (self.final_generation, self.final_population) = (first + (populations.len() as u64 - 1), last);
    }
}

impl Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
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
