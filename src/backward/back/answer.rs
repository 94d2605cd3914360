//! What a search for ancestors returns.

use serde::ser::Error as _;
use serde::{Serialize, Serializer};

use super::forced::Forced;
use crate::backward::count::Uniformity;
use crate::backward::problem::{CellSet, Question, Region, Target};
use crate::format::Format;
use crate::{Error, Limit, Pattern};

/// How a search for ancestors ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// There is an ancestor.
    Found,
    /// No ancestor was found, and the nearest miss is given instead.
    Closest,
    /// It has been proved that there is no ancestor, or none that meets the constraints.
    None,
    /// The search gave up with neither an ancestor nor a proof.
    Unknown,
}

/// A pattern that turns into the target, or nearly. It is serialized with `rle` for its pattern,
/// which is null for a giant tree.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Ancestor {
    /// The ancestor, in place, with the target's rule and grid.
    #[serde(rename = "rle", serialize_with = "rle")]
    pub pattern: Pattern,
    /// Its number of live cells.
    pub population: u64,
    /// The cells that it gets wrong when run forward: 0, unless it is a near miss.
    pub mismatches: u64,
}

impl Ancestor {
    pub(super) fn of(target: &Target, cells: &CellSet, generations: usize, mismatches: u64) -> Self {
        Self { pattern: target.earlier(cells, generations), population: cells.population(), mismatches }
    }

    /// An ancestor so many generations back, which is first run forward, apart from whatever found it.
    pub(super) fn verified(target: &Target, question: &Question, cells: &CellSet, generations: usize) -> Self {
        assert_eq!(question.mismatches(cells, generations), 0, "an ancestor does not turn into the target");
        assert!(generations < question.generations || question.admits(cells), "an ancestor breaks a constraint");
        Self::of(target, cells, generations, 0)
    }
}

/// A pattern as RLE, unless it is a tree that only a macrocell file can sensibly hold.
pub(crate) fn rle_of(pattern: &Pattern) -> crate::Result<Option<String>> {
    (Format::suited_to(pattern) == Format::Rle).then(|| pattern.to_rle()).transpose()
}

fn rle<S: Serializer>(pattern: &Pattern, serializer: S) -> Result<S::Ok, S::Error> {
    rle_of(pattern).map_err(S::Error::custom)?.serialize(serializer)
}

/// As far back as a search got. It is serialized as its ancestor is, with `generations` added.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Deepest {
    /// How many generations the ancestor takes to become the target: at least 1, and fewer than were asked for.
    pub generations: usize,
    /// The ancestor, which has been run forward.
    #[serde(flatten)]
    pub ancestor: Ancestor,
}

/// The result of [`back`](super::back).
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Ancestry {
    /// How the search ended.
    pub status: Status,
    /// The ancestors, or the nearest miss.
    pub ancestors: Vec<Ancestor>,
    /// The margin searched or, when any size would do, the least that holds the ancestor.
    pub margin: Option<u32>,
    /// Where ancestors were allowed to lie.
    #[serde(skip)]
    pub region: Region,
    /// Whether it is proved that no ancestor has fewer cells, or that no miss is nearer, if that was asked.
    pub optimal: Option<bool>,
    /// The deepest ancestor found on the way, if the status is unknown.
    pub deepest: Option<Deepest>,
    /// What all ancestors share, if that was asked and there is one.
    pub forced: Option<Forced>,
    /// The region, with `?` where there is no clue, if a puzzle was asked for. It is serialized as rows of text.
    #[serde(serialize_with = "rows")]
    pub clues: Option<Pattern>,
    /// How evenly the parents were drawn, if they are random and there is one.
    pub uniform: Option<Uniformity>,
    /// What cut the search short, if the status is unknown or a list is incomplete.
    pub gave_up: Option<Limit>,
    /// What is known so far, in words, if the search gave up.
    #[serde(skip)]
    pub known: Option<String>,
}

fn rows<S: Serializer>(grid: &Option<Pattern>, serializer: S) -> Result<S::Ok, S::Error> {
    let text = grid.as_ref().map(Pattern::to_plaintext).transpose().map_err(S::Error::custom)?;
    let rows = |text: String| text.split_inclusive('\n').filter(|line| !line.starts_with('!')).collect::<String>();
    text.map(rows).serialize(serializer)
}

impl Ancestry {
    pub(super) fn unknown(region: Region) -> Self {
        Self {
            status: Status::Unknown,
            ancestors: Vec::new(),
            margin: region.margin(),
            region,
            optimal: None,
            deepest: None,
            forced: None,
            clues: None,
            uniform: None,
            gave_up: None,
            known: None,
        }
    }

    /// Keeps the deepest ancestor on the way to one that is `asked` generations back, and says so in the error.
    pub(super) fn give_up(&mut self, error: Error, deepest: Option<Deepest>, asked: usize) -> Error {
        self.deepest = deepest;
        let Some(Deepest { generations, .. }) = self.deepest else { return error };
        error.knowing(format_args!("the deepest ancestor found is {generations} of {asked} generations back"))
    }
}
