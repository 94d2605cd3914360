//! What a search has found, as it is kept and as it is handed out, and the joining of shards.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::Zero;
use serde::{Deserialize, Serialize};

use super::objects::Keyed;
use super::options::{FindGoal, FindOptions};
use super::search::Search;
use crate::job::{Parameters, Part, Shard, check_parts};
use crate::pattern::Cells;
use crate::{Error, Limit, Pattern, Result, decimal};

/// Of the trees, on whose order of choices both shards and checkpoints rely.
const VERSION: u32 = 1;

/// The result of [`find`](super::find), or of one shard.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Found {
    /// Whether there is a solution.
    pub status: FindStatus,
    /// The objects, the fewest cells first.
    pub objects: Vec<FoundObject>,
    /// The number of solutions, if that was asked for and the count is finished.
    #[serde(with = "decimal::optional")]
    pub count: Option<BigUint>,
    /// If the fewest or most cells were asked for, whether the object is proved to have them.
    pub optimal: Option<bool>,
    /// The longest unfinished ship as RLE, if a search of any length found no whole one.
    pub partial: Option<String>,
    /// What stopped the search short, if anything did.
    pub gave_up: Option<Limit>,
    /// The shard that was searched, if the work was split.
    pub shard: Option<Shard>,
    find: Subject,
    /// What a shard hands on to be joined.
    tally: Option<Tally>,
    checksum: Option<String>,
    #[serde(skip)]
    pub(crate) known: Option<String>,
}

/// Whether a search has a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FindStatus {
    /// It has.
    Found,
    /// It is proved to have none.
    None,
    /// None was found before the search gave up, or in this shard.
    Unknown,
}

/// A still life, oscillator or spaceship that has been run forward.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FoundObject {
    /// Generation 0, with its rule and grid.
    pub rle: String,
    /// Catagolue's code for it, if it is one object on the plane.
    pub apgcode: Option<String>,
    /// Its common name, which is also a built-in pattern.
    pub name: Option<String>,
    /// The cells of the phase with fewest. Under [`FindGoal::Most`], those of generation 0.
    pub population: u64,
    /// Its least period.
    pub period: u64,
    /// How far it moves in a period.
    pub displacement: (i64, i64),
}

/// What a search is of.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Subject {
    version: u32,
    rule: String,
    grid: String,
    /// A side of 0 is unbounded.
    size: (i64, i64),
    period: u32,
    shift: (i64, i64),
    symmetry: Option<String>,
    /// The size, the live cells and the free cells.
    given: Option<((i64, i64), String, String)>,
    max_population: Option<u64>,
    goal: FindGoal,
}

impl Subject {
    pub(super) fn new(search: &Search, options: &FindOptions) -> Result<Subject> {
        let &FindOptions { period, shift, max_population, goal, .. } = options;
        let (rule, grid) = (search.rule.to_string(), search.grid.to_string());
        let bare = |given: &Pattern| {
            let rle = |cells: &Cells| Pattern::new(cells.clone(), &Default::default(), search.frame).to_rle();
            Ok::<_, Error>((given.size()?, rle(&*given.cells()?)?, rle(given.unspecified())?))
        };
        let symmetry = options.symmetry.filter(|_| search.glides() || search.constraints.symmetry.is_some());
        let (symmetry, given) =
            (symmetry.map(|symmetry| symmetry.to_string()), options.given.as_ref().map(bare).transpose()?);
        Ok(Subject {
            version: VERSION,
            rule,
            grid,
            size: search.size(),
            period,
            shift,
            symmetry,
            given,
            max_population,
            goal,
        })
    }
}

impl Parameters for Subject {
    const COMMAND: &'static str = "find";
    const NOUN: &'static str = "search";
    const CHECKPOINT_VERSION: u32 = VERSION;

    fn difference(&self, other: &Self) -> Option<&'static str> {
        let differences = [
            (self.version != other.version, "version"),
            (self.rule != other.rule, "the rule"),
            ((&self.grid, self.size) != (&other.grid, other.size), "the box or the grid"),
            ((self.period, self.shift) != (other.period, other.shift), "the period or the shift"),
            (self.goal != other.goal, "which solutions are wanted"),
            (self != other, "the constraints"),
        ];
        differences.into_iter().find_map(|(differs, what)| differs.then_some(what))
    }
}

/// All that has been found so far.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Tally {
    pub objects: BTreeMap<String, FoundObject>,
    #[serde(with = "decimal")]
    pub count: BigUint,
    /// The depth and the RLE of the longest unfinished ship.
    pub partial: Option<(usize, String)>,
    /// Whether a search of any length met several ships side by side. One that ends as they do may then be missed.
    pub is_doubtful: bool,
}

impl Tally {
    pub fn add_object(&mut self, (key, object): Keyed, goal: FindGoal) {
        // Of an object's forms, the same one is kept in whatever order they come.
        if self.objects.get(&key).is_none_or(|kept| rank(&object, goal) < rank(kept, goal)) {
            self.objects.insert(key, object);
        }
        if matches!(goal, FindGoal::Fewest | FindGoal::Most) && self.objects.len() > 1 {
            let worst = self.objects.iter().max_by_key(|(_, object)| rank(object, goal)).map(|(key, _)| key.clone());
            self.objects.retain(|key, _| Some(key) != worst.as_ref());
        }
    }

    pub fn add(&mut self, other: Tally, goal: FindGoal) {
        other.objects.into_iter().for_each(|keyed| self.add_object(keyed, goal));
        self.count += other.count;
        self.partial = self.partial.take().max(other.partial);
        self.is_doubtful |= other.is_doubtful;
    }

    pub fn is_enough(&self, goal: FindGoal) -> bool {
        matches!(goal, FindGoal::Limit(limit) if self.objects.len() as u64 >= limit)
    }
}

fn rank(object: &FoundObject, goal: FindGoal) -> impl Ord {
    let most = if goal == FindGoal::Most { object.population } else { 0 };
    (Reverse(most), object.population, &object.apgcode, object.rle.len(), &object.rle)
}

impl Part for Found {
    type Parameters = Subject;

    fn parameters(&self) -> &Subject {
        &self.find
    }

    fn shard(&self) -> Option<Shard> {
        self.shard
    }

    fn is_finished(&self) -> bool {
        self.gave_up.is_none()
    }

    fn checksum(&self) -> Option<&str> {
        self.checksum.as_deref()
    }
}

impl Found {
    /// `stop` is the limit that was met, and what is known.
    pub(super) fn new(tally: Tally, find: Subject, shard: Option<Shard>, mut stop: Option<(Limit, String)>) -> Found {
        let (goal, mut objects) = (find.goal, Vec::from_iter(tally.objects.values().cloned()));
        objects.sort_by(|a, b| rank(a, goal).cmp(&rank(b, goal)));
        if let FindGoal::Limit(limit) = goal {
            objects.truncate(usize::try_from(limit).unwrap_or(usize::MAX));
        }
        if tally.is_doubtful && objects.is_empty() && shard.is_none() {
            let known = "the search met only ships that travel side by side, which may hide one; give the box a length";
            stop.get_or_insert((Limit::Reach, known.into()));
        }
        let is_whole = stop.is_none() && shard.is_none();
        let found = Found {
            status: match objects.is_empty() && tally.count.is_zero() {
                false => FindStatus::Found,
                true if is_whole => FindStatus::None,
                true => FindStatus::Unknown,
            },
            count: (goal == FindGoal::Count && stop.is_none()).then(|| tally.count.clone()),
            optimal: (matches!(goal, FindGoal::Fewest | FindGoal::Most) && !objects.is_empty()).then_some(is_whole),
            partial: tally.partial.clone().filter(|_| objects.is_empty()).map(|(_, rle)| rle),
            objects,
            gave_up: stop.as_ref().map(|(limit, _)| *limit),
            shard,
            find,
            tally: shard.map(|_| tally),
            checksum: None,
            known: stop.map(|(_, known)| known),
        };
        Found { checksum: found.due_checksum(), ..found }
    }

    /// Joins the shards of one search. Those that have reached its limit between them need not be all.
    pub(crate) fn merge(shards: &[Found]) -> Result<Found> {
        let mut tally = Tally::default();
        for shard in shards {
            match (&shard.tally, shard.find == shards[0].find) {
                (Some(part), true) => tally.add(part.clone(), shard.find.goal),
                (None, _) => return Err(Error::invalid("a search that was not split is no shard")),
                _ => check_parts(shards)?,
            }
        }
        if shards.first().is_none_or(|first| !tally.is_enough(first.find.goal)) {
            check_parts(shards)?;
        }
        Ok(Found::new(tally, shards[0].find.clone(), None, None))
    }
}
