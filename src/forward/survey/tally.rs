//! Totals and the ranked table, which do not depend on the order in which seeds are added.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::answer::{GrowthCount, Seed, Survey};
use super::finds::{Finds, SEEDS_KEPT, raise};
use super::options::Rank;
use super::question::SurveyQuestion;
use super::seed_set::SeedSet;
use crate::forward::trace::{Goal, Growth, Trace};
use crate::pattern::Bitmap;
use crate::{Result, Shard};

/// A place in the ranking. The best comes first, and the lowest index wins a tie.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Standing(Reverse<u64>, u64);

impl Standing {
    pub fn of(rank: Rank, index: u64, trace: &Trace) -> Standing {
        let score = match rank {
            Rank::Peak => trace.peak_population,
            Rank::Final => trace.final_population,
            Rank::Lifespan => trace.lifespan.unwrap_or(0),
            Rank::Settled => trace.settled.unwrap_or(0),
        };
        Standing(Reverse(score), index)
    }
}

type ShapeDigest = [u8; 32];

#[derive(Clone)]
pub(super) struct SurveyTally<'a> {
    seeds: &'a SeedSet,
    /// All but the table and the census.
    survey: Survey,
    table: BTreeMap<Standing, (Seed, Option<ShapeDigest>)>,
    places: FxHashMap<ShapeDigest, Standing>,
    pub finds: Finds,
    seed: Bitmap,
    bytes: u64,
}

impl<'a> SurveyTally<'a> {
    pub fn new(question: SurveyQuestion, shard: Option<Shard>, seeds: &'a SeedSet) -> SurveyTally<'a> {
        let (top, unsettled_seeds) = Default::default();
        let survey = Survey {
            seeds: 0,
            extinct: 0,
            total_final_population: 0,
            unsettled: 0,
            top,
            unsettled_seeds,
            shard,
            gave_up: None,
            census: None,
            growth: None,
            question,
            checksum: None,
        };
        SurveyTally {
            seeds,
            survey,
            table: BTreeMap::new(),
            places: FxHashMap::default(),
            finds: Finds::default(),
            seed: seeds.blank(),
            bytes: 0,
        }
    }

    /// Adds seed `index`, which stands for `weight` seeds.
    pub fn add(&mut self, index: u64, weight: u64, trace: Trace) -> Result<()> {
        self.survey.seeds += weight;
        if trace.gave_up.is_some() {
            self.survey.unsettled += weight;
            return self.list_unsettled(index, trace);
        }
        self.survey.extinct += if trace.final_population == 0 { weight } else { 0 };
        raise(&mut self.survey.total_final_population, trace.final_population.saturating_mul(weight))?;
        self.rank(index, trace)
    }

    /// Adds another part of the same job.
    pub fn absorb(&mut self, part: &Survey) -> Result<()> {
        raise(&mut self.survey.seeds, part.seeds)?;
        raise(&mut self.survey.extinct, part.extinct)?;
        raise(&mut self.survey.total_final_population, part.total_final_population)?;
        raise(&mut self.survey.unsettled, part.unsettled)?;
        for find in part.census.iter().flatten() {
            let label = find.apgcode.as_deref().or(find.description.as_deref()).unwrap_or_default();
            self.finds.add(label, find.count, &find.seeds)?;
        }
        part.top.iter().try_for_each(|seed| self.rank(seed.index, seed.trace.clone()))?;
        part.unsettled_seeds.iter().try_for_each(|seed| self.list_unsettled(seed.index, seed.trace.clone()))
    }

    /// The place that a seed must beat to enter the table.
    pub fn bar(&self) -> Standing {
        match self.table.keys().next_back() {
            _ if self.table.len() < self.survey.question.top => Standing(Reverse(0), u64::MAX),
            last => last.copied().unwrap_or(Standing(Reverse(u64::MAX), 0)),
        }
    }

    /// About the memory that the lists take, with their copy in the result.
    pub fn bytes(&self) -> u64 {
        self.bytes + self.finds.bytes()
    }

    pub fn survey(&self) -> Survey {
        self.clone().into_survey()
    }

    pub fn into_survey(self) -> Survey {
        let mut survey = Survey { top: self.table.into_values().map(|(seed, _)| seed).collect(), ..self.survey };
        survey.census = survey.question.census.map(|_| self.finds.list());
        survey.unsettled_seeds.sort_unstable_by_key(|seed| seed.index);
        let may_grow = matches!(survey.question.until, Goal::Lifespan { .. });
        survey.growth = may_grow.then(|| growth_counts(&survey.unsettled_seeds, self.seeds));
        survey
    }

    fn list_unsettled(&mut self, index: u64, trace: Trace) -> Result<()> {
        self.seeds.draw(index, &mut self.seed);
        let seed = self.entry(index, trace)?;
        self.survey.unsettled_seeds.push(seed);
        Ok(())
    }

    fn rank(&mut self, index: u64, trace: Trace) -> Result<()> {
        let (place, room) = (Standing::of(self.survey.question.rank, index, &trace), self.survey.question.top);
        if place >= self.bar() {
            return Ok(());
        }
        self.seeds.draw(index, &mut self.seed);
        let likeness = self.seeds.likeness(&self.seed);
        match likeness.and_then(|likeness| self.places.get(&likeness)) {
            Some(&twin) if twin < place => return Ok(()),
            Some(&twin) => self.remove(twin),
            None if self.table.len() >= room => self.remove(*self.table.keys().next_back().expect("the table is full")),
            None => {}
        }
        let seed = self.entry(index, trace)?;
        self.table.insert(place, (seed, likeness));
        self.places.extend(likeness.map(|likeness| (likeness, place)));
        Ok(())
    }

    fn remove(&mut self, place: Standing) {
        let (seed, likeness) = self.table.remove(&place).expect("the place is in the table");
        likeness.and_then(|likeness| self.places.remove(&likeness));
        self.bytes -= bytes(&seed);
    }

    /// The entry for the seed that was drawn last.
    fn entry(&mut self, index: u64, trace: Trace) -> Result<Seed> {
        let mut seed = Seed { index, rle: self.seeds.pattern(&self.seed)?.to_rle()?, trace };
        seed.rle.shrink_to_fit();
        self.bytes += bytes(&seed);
        Ok(seed)
    }
}

/// Tallies the `unsettled`, which are in order of index.
fn growth_counts(unsettled: &[Seed], seeds: &SeedSet) -> Vec<GrowthCount> {
    let mut counts = BTreeMap::new();
    for seed in unsettled {
        let Some(Growth { period, cells, proved, .. }) = seed.trace.growth else { continue };
        let entry = counts.entry((period, cells, proved)).or_insert(GrowthCount {
            period,
            cells,
            proved,
            count: 0,
            seeds: Vec::new(),
        });
        seeds.class(seed.index, |_| entry.count += 1);
        entry.seeds.extend((entry.seeds.len() < SEEDS_KEPT).then_some(seed.index));
    }
    let mut counts: Vec<_> = counts.into_values().collect();
    counts.sort_by_key(|entry| Reverse(entry.count));
    counts
}

/// A listed seed is held in the tally and in the result, and a caller will want room to make JSON of it and to read that.
fn bytes(seed: &Seed) -> u64 {
    5 * (size_of::<Seed>() + seed.rle.len()) as u64
}
