//! What a survey is asked.

use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::quoted;
use crate::pattern::soup::SoupSymmetry;
use crate::{Error, Grid, Result, Rule, Shard};

/// The seeds of a survey.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Seeds {
    /// Every pattern in a box of at most 48 cells. In a seed's index, bit `y * width + x` is the cell (x, y).
    Box {
        /// The box's columns.
        width: u32,
        /// The box's rows.
        height: u32,
    },
    /// Random patterns with indices from 0, each of which depends only on its index and on the fields here.
    /// At 16x16 and density 0.5 they are Catagolue's.
    Soups {
        /// How many soups there are.
        count: u64,
        /// A soup's columns, at most 4096.
        width: u32,
        /// A soup's rows, at most 4096.
        height: u32,
        /// Any text.
        seed: String,
        /// The chance that a cell lives, from 0 to 1.
        density: f64,
    },
}

impl Seeds {
    /// A seed's width and height.
    pub fn size(&self) -> (u32, u32) {
        let (Seeds::Box { width, height } | Seeds::Soups { width, height, .. }) = self;
        (*width, *height)
    }
}

/// What a survey's table is sorted by, the greatest first. It is read from `peak`, `final`, `lifespan` or `settled`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Rank {
    /// The peak population.
    #[default]
    Peak,
    /// The final population.
    Final,
    /// The lifespan.
    Lifespan,
    /// The generation at which the cells settle.
    Settled,
}

impl FromStr for Rank {
    type Err = Error;

    fn from_str(text: &str) -> Result<Rank> {
        match text {
            "peak" => Ok(Rank::Peak),
            "final" => Ok(Rank::Final),
            "lifespan" => Ok(Rank::Lifespan),
            "settled" => Ok(Rank::Settled),
            _ => {
                Err(Error::invalid(format!("{} is not a ranking: use peak, final, lifespan or settled", quoted(text))))
            }
        }
    }
}

/// How [`survey`](super::survey) runs and ranks its seeds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SurveyOptions {
    /// The rule. The default is B3/S23.
    pub rule: Rule,
    /// The grid, in the middle of which each seed is put. The default is the plane.
    pub grid: Grid,
    /// The last generation. With `None`, each seed runs to its lifespan.
    pub generations: Option<u64>,
    /// A seed is unsettled if not shown to settle within this many generations. The default is 100,000.
    pub max_generations: Option<u64>,
    /// A seed is unsettled once its population passes this. The default is 100,000 plus the cells in its box.
    pub max_population: Option<u64>,
    /// What the table is sorted by.
    pub rank: Rank,
    /// The most seeds in the table. The default is 10.
    pub top: usize,
    /// Do only this part, for [`Survey::merge`](super::Survey::merge) to join with the others.
    pub shard: Option<Shard>,
    /// A folder in which to save progress, and from which to resume.
    pub checkpoint: Option<PathBuf>,
    /// Tally the objects that the seeds settle into. That excludes a last generation.
    pub census: bool,
    /// Make each 16x16 soup into one of Catagolue's symmetric ones.
    pub symmetry: SoupSymmetry,
    /// Run only the seed with this index, to see again what it does.
    pub replay: Option<u64>,
}

impl Default for SurveyOptions {
    fn default() -> SurveyOptions {
        SurveyOptions {
            rule: Rule::LIFE,
            grid: Grid::PLANE,
            generations: None,
            max_generations: None,
            max_population: None,
            rank: Rank::Peak,
            top: 10,
            shard: None,
            checkpoint: None,
            census: false,
            symmetry: SoupSymmetry::default(),
            replay: None,
        }
    }
}
