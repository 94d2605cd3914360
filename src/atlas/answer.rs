//! An atlas as it is handed out, and the joining of shards.

use serde::{Deserialize, Serialize};

use super::examples::{Example, ExampleKind};
use super::tally::{Basin, Figures};
use crate::error::{Error, Result};
use crate::job::{Parameters, Part, Shard, check_parts};

/// Of the division into buckets, on which both shards and checkpoints rely.
const VERSION: u32 = 1;

/// What all the boards of a grid do, or one shard's terms of those sums.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Atlas {
    /// The number of boards.
    pub boards: u64,
    /// The boards that have no parent.
    pub gardens_of_eden: u64,
    /// The boards that end empty, the empty one included.
    pub vanishing: u64,
    /// Each number of parents that a board has, in increasing order.
    pub parents: Vec<ParentCount>,
    /// Each period that a cycle has, in increasing order.
    pub periods: Vec<Period>,
    /// A board that takes the longest to enter its cycle. Only a shard may have none.
    pub longest_transient: Option<Transient>,
    /// A Garden of Eden, a board with the most parents, and a board on a cycle of each period. A kind is missing if
    /// there is none, or if it occurs only in work that was stored before atlases kept examples.
    pub examples: Option<Vec<Example>>,
    /// The shard that was counted, if the work was split.
    pub shard: Option<Shard>,
    atlas: Subject,
    checksum: Option<String>,
}

/// The boards that have one number of parents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ParentCount {
    /// The number of parents.
    pub parents: u64,
    /// The number of such boards.
    pub boards: u64,
}

/// The cycles of one period. A cycle returns to the very same board, so a spaceship's is a lap of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Period {
    /// The number of boards in each cycle.
    pub period: u64,
    /// The number of cycles. Shifted or turned copies of one count apart.
    pub cycles: u64,
    /// The boards that end in one of them, or are in one.
    pub boards: u64,
    /// The boards that are in one.
    pub on_cycles: u64,
    /// The most generations that a board takes to enter one.
    pub longest_transient: u64,
}

/// A board, and how long it takes to enter its cycle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Transient {
    /// The first generation that recurs.
    pub generations: u64,
    /// The board, with its rule and grid.
    pub rle: String,
}

/// What an atlas is of.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Subject {
    version: u32,
    rule: String,
    grid: String,
    cells: u32,
}

impl Subject {
    pub(super) fn new(rule: String, grid: String, cells: u32) -> Subject {
        Subject { version: VERSION, rule, grid, cells }
    }
}

impl Parameters for Subject {
    const COMMAND: &'static str = "atlas";
    const CHECKPOINT_VERSION: u32 = VERSION;

    fn difference(&self, other: &Self) -> Option<&'static str> {
        let differences = [
            (self.version != other.version, "version"),
            (self.rule != other.rule, "the rule"),
            (self != other, "the grid"),
        ];
        differences.into_iter().find_map(|(differs, what)| differs.then_some(what))
    }
}

impl Part for Atlas {
    type Parameters = Subject;

    fn parameters(&self) -> &Subject {
        &self.atlas
    }

    fn shard(&self) -> Option<Shard> {
        self.shard
    }

    fn is_finished(&self) -> bool {
        true
    }

    fn checksum(&self) -> Option<&str> {
        self.checksum.as_deref()
    }
}

impl Atlas {
    pub(super) fn new(tally: Figures, subject: Subject, shard: Option<Shard>) -> Atlas {
        let period = |(period, Basin { boards, on_cycles, longest_transient }): (u64, Basin)| Period {
            period,
            cycles: on_cycles / period.max(1),
            boards,
            on_cycles,
            longest_transient,
        };
        let (most, mut examples) = (tally.parents.keys().last().copied(), tally.examples);
        examples.retain(|example| example.kind != ExampleKind::MostParents || Some(example.parents) == most);
        let atlas = Atlas {
            examples: Some(examples),
            boards: tally.parents.values().fold(0, |sum, &boards| sum.saturating_add(boards)),
            gardens_of_eden: tally.parents.get(&0).copied().unwrap_or(0),
            vanishing: tally.vanishing,
            parents: tally.parents.into_iter().map(|(parents, boards)| ParentCount { parents, boards }).collect(),
            periods: tally.periods.into_iter().map(period).collect(),
            longest_transient: tally.longest.map(|(generations, rle)| Transient { generations, rle }),
            shard,
            atlas: subject,
            checksum: None,
        };
        Atlas { checksum: atlas.due_checksum(), ..atlas }
    }

    /// The rule and grid, as in `B3/S23:T5,5`.
    pub fn setting(&self) -> String {
        format!("{}:{}", self.atlas.rule, self.atlas.grid)
    }

    /// Adds up the shards of one atlas. Fails if any is missing, repeated, damaged, or of another atlas.
    pub(crate) fn merge(shards: &[Atlas]) -> Result<Atlas> {
        check_parts(shards)?;
        let mut tally = Figures::default();
        shards.iter().for_each(|shard| tally.add(shard.tally()));
        let whole = Atlas::new(tally, shards[0].atlas.clone(), None);
        match 1u64.checked_shl(whole.atlas.cells) == Some(whole.boards) {
            true => Ok(whole),
            false => Err(Error::invalid("the shards are damaged: together they do not hold every board once")),
        }
    }

    fn tally(&self) -> Figures {
        let basin = |&Period { period, boards, on_cycles, longest_transient, .. }: &Period| {
            (period, Basin { boards, on_cycles, longest_transient })
        };
        Figures {
            parents: self.parents.iter().map(|row| (row.parents, row.boards)).collect(),
            periods: self.periods.iter().map(basin).collect(),
            vanishing: self.vanishing,
            examples: self.examples.clone().unwrap_or_default(),
            longest: self.longest_transient.clone().map(|longest| (longest.generations, longest.rle)),
        }
    }
}
