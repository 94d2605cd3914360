//! What a census asks and finds.

use serde::Serialize;

use crate::forward::trace::{Cycle, Growth};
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

/// What a pattern settles into. All but the objects and the apgcode are as in a [`Trace`](crate::forward::Trace).
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Census {
    /// What the pattern is, in a line of plain words.
    pub summary: String,
    /// Each kind of object: guns and puffers first, then the commonest, and then by apgcode. What a gun or puffer has
    /// left is not counted. It is empty if the pattern's parts are not known.
    pub objects: Vec<Object>,
    /// The apgcode of the pattern as given, if that is periodic as a whole on the plane, and has not too many phases
    /// to compare.
    pub apgcode: Option<String>,
    /// The first generation from which the population is periodic for ever, if that was shown.
    pub lifespan: Option<u64>,
    /// The first generation from which the cells consist of periodic objects.
    pub settled: Option<u64>,
    /// How the pattern as a whole recurs, if it does.
    pub cycle: Option<Cycle>,
    /// How the population grows, if it does so linearly.
    pub growth: Option<Growth>,
    /// The lifespan, or the end of the first period of proved growth, or else as far as the pattern was run.
    pub final_generation: u64,
    /// The population then.
    pub final_population: u64,
    /// What stopped the census short, if anything did.
    pub gave_up: Option<Limit>,
    /// Whether it was given up while growing fast, and not linearly, so that higher limits are unlikely to help.
    #[serde(skip)]
    pub keeps_growing: bool,
    /// If it gave up, what is known and what may help.
    #[serde(skip)]
    pub(crate) known: String,
}

/// A kind of object, and how many there are of it in any phase and orientation.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Object {
    /// Catagolue's code for it. A gun or puffer has none, nor has what depends on a grid's edge.
    pub apgcode: Option<String>,
    /// Its common name, which is also a built-in pattern.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: u64,
    /// What it does.
    pub kind: ObjectKind,
    /// The same in a few words, such as "gun: one glider every 30 generations".
    pub description: String,
    /// Its least period, up to translation.
    pub period: u64,
    /// How far it moves in a period. Of the directions that the rule allows, this is the one furthest right and then
    /// down, so a glider's is (1, 1) whichever way it flies.
    pub displacement: (i64, i64),
    /// Its least and greatest population. Only an object with an apgcode has this and the next two.
    pub populations: Option<(u64, u64)>,
    /// The width and height that hold all its phases. For a ship they are the greatest of any one phase.
    #[serde(rename = "box")]
    pub size: Option<(u64, u64)>,
    /// The isotropic rules under which it works, if its own rule is one.
    pub rules: Option<RuleRange>,
    /// The cells of an oscillator that change.
    pub rotor: Option<u64>,
    /// The cells of an oscillator that always live.
    pub stator: Option<u64>,
    /// The mean number of an oscillator's cells that change in a generation.
    pub heat: Option<f64>,
    /// How it depends on the edge of a bounded grid, if it does.
    pub edge: Option<Edge>,
    /// What a gun or puffer leaves in each period, the commonest first.
    pub emits: Option<Vec<Emitted>>,
    /// The phase and orientation that the apgcode stands for, or else any phase.
    #[serde(skip)]
    pub pattern: Pattern,
}

/// What an object does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ObjectKind {
    /// It never changes.
    #[serde(rename = "still life")]
    StillLife,
    /// It comes back in place.
    Oscillator,
    /// It comes back moved.
    Spaceship,
    /// It stays in place, and emits spaceships.
    Gun,
    /// It moves, and leaves objects behind. A rake is a puffer that leaves only spaceships.
    Puffer,
}

/// How an object needs the edge of a bounded grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Edge {
    /// It reaches round to itself across joined edges.
    Wraps,
    /// It leans on a wall.
    Wall,
}

/// An object works under every isotropic rule that has all the transitions of `min`, and none that `max` lacks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RuleRange {
    /// The rule with the fewest births and survivals.
    pub min: String,
    /// The rule with the most.
    pub max: String,
}

/// One kind of object that a gun or puffer leaves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Emitted {
    /// Catagolue's code for it.
    pub apgcode: Option<String>,
    /// Its common name.
    pub name: Option<&'static str>,
    /// How many are left in each period.
    pub count: u64,
}
