//! What a census asks and finds.

use serde::Serialize;

use crate::forward::trace::Cycle;
use crate::{Limit, Pattern};

/// How long [`census`](super::census) waits for a pattern to settle.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CensusOptions {
    /// Give up after this many generations. The default is 100,000.
    pub max_generations: Option<u64>,
    /// Give up once the population passes this. The default is a million plus ten times the population at the start.
    pub max_population: Option<u64>,
}

/// What a pattern settles into.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Census {
    /// Each kind of object, the commonest first and then by apgcode. If the pattern did not settle, these are the
    /// objects that stood apart from the rest where it was stopped, and may yet be hit.
    pub objects: Vec<Object>,
    /// The apgcode of the pattern as given, if that is periodic as a whole, and has not too many phases to compare.
    pub apgcode: Option<String>,
    /// The first generation from which the population is periodic for ever, if that was shown.
    pub lifespan: Option<u64>,
    /// How the pattern as a whole recurs, if it does.
    pub cycle: Option<Cycle>,
    /// The lifespan, or as far as the pattern was run before giving up.
    pub final_generation: u64,
    /// The population then.
    pub final_population: u64,
    /// What stopped the census short, if anything did.
    pub gave_up: Option<Limit>,
}

/// A still life, oscillator or spaceship, and how many there are of it in any phase and orientation.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Object {
    /// Catagolue's code for it.
    pub apgcode: String,
    /// Its common name, which is also a built-in pattern.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: u64,
    /// Its least period, up to translation.
    pub period: u64,
    /// How far it moves in a period. Of the directions that the rule allows, this is the one furthest right and then
    /// down, so a glider's is (1, 1) whichever way it flies.
    pub displacement: (i64, i64),
    /// The phase and orientation that the apgcode stands for.
    #[serde(skip)]
    pub pattern: Pattern,
}
