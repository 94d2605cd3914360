//! Showing that a pattern on the plane has settled.
//!
//! The pattern is watched for a window of generations, and split into islands that stay out of each other's reach
//! throughout. Each so evolves as it would alone. If each alone comes back within the window, perhaps displaced,
//! it does so for ever; and if no two can then ever meet, the whole is for ever the sum of its islands.
//!
//! An island may have a period far longer than the window. A patient attempt lets it run on alone, and adds where it
//! goes to the envelope. If that joins no two islands, they stay out of each other's reach for ever.

use std::collections::BTreeMap;

use num_integer::Integer;

use super::envelope::{Envelope, Island};
use super::history::RecentPopulations;
use super::series::Series;
use crate::forward::ships::{Alone, Hull, Octagon, Velocity, may_any_meet};
use crate::forward::tiles::{SIDE, Tiles};
use crate::{Budget, Result, Rule};

const WHAT: &str = "showing that the pattern has settled";

/// How long an attempt watches the whole pattern, and how long it waits for an island to come back.
#[derive(Clone, Copy)]
pub(super) struct ProofWindow {
    /// At least 2.
    pub window: u64,
    pub patience: u64,
}

pub(super) struct Prover {
    envelope: Envelope,
    alone: Alone,
    /// The first generation of the latest window, its length, and its islands.
    pub start: u64,
    pub window: u64,
    islands: Vec<Island>,
}

impl Prover {
    pub fn new(rule: &Rule) -> Prover {
        Prover { envelope: Envelope::default(), alone: Alone::new(rule), start: 0, window: 0, islands: Vec::new() }
    }

    /// Runs `tiles` on through a window, and tries to show that it had settled before it.
    pub fn attempt(
        &mut self,
        tiles: &mut Tiles,
        ProofWindow { window, patience }: ProofWindow,
        history: &mut RecentPopulations,
        budget: &Budget,
    ) -> Result<Option<Series>> {
        self.watch(tiles, window, history, budget)?;
        let mut resting = history.since(self.start)[..2].to_vec();
        let (mut parts, mut is_extended) = (Vec::new(), false);
        for island in self.islands.iter_mut().filter(|island| island.active) {
            let mut orbit = self.alone.orbit(&island.cells, window, budget)?;
            if orbit.is_none() && patience > window {
                // What strays from where it was in the window is no oscillator, and may grow without end.
                let pen = island.bounds.grown(2 * SIDE);
                orbit = self.alone.orbit_while(&island.cells, patience, budget, |tiles| {
                    self.envelope.extend(tiles);
                    tiles.changed_tiles().all(|((x, y), _)| pen.contains(x, y))
                })?;
                (orbit, is_extended) = (orbit.filter(|orbit| orbit.shift == (0, 0)), true);
            }
            let Some(orbit) = orbit else { return Ok(None) };
            (island.period, island.shift) = (orbit.period() as u64, orbit.shift);
            resting.iter_mut().zip(orbit.populations.iter().cycle()).for_each(|(rest, moving)| *rest -= moving);
            parts.push(orbit.populations);
        }
        if is_extended && !self.stay_apart() {
            return Ok(None);
        }
        parts.push(resting);
        Ok((!may_meet(&self.islands, window, window as i64, budget)?).then(|| Series::new(self.start, parts)))
    }

    /// Runs `tiles` on by `window` generations, at least 2, and finds the islands.
    pub fn watch(
        &mut self,
        tiles: &mut Tiles,
        window: u64,
        history: &mut RecentPopulations,
        budget: &Budget,
    ) -> Result<()> {
        (self.start, self.window, self.islands) = (history.now(), window, Vec::new());
        budget.afford(2 * tiles.bytes(), WHAT)?;
        self.envelope.record(tiles, 0);
        for age in 1..=window {
            history.extend(1, |population| tiles.advance_counting(population, budget))?;
            self.envelope.record(tiles, age);
            budget.afford(tiles.bytes() + self.envelope.recorded_bytes(), WHAT)?;
        }
        budget.afford(tiles.bytes() + self.envelope.recorded_bytes() + self.envelope.island_bytes(), WHAT)?;
        self.islands = self.envelope.islands();
        Ok(())
    }

    /// Whether the extended envelope has the same islands, which then get their wider bounds.
    fn stay_apart(&mut self) -> bool {
        let mut wider = self.envelope.islands();
        if wider.len() != self.islands.len() {
            return false;
        }
        // Islands are numbered in reading order, which growth may change.
        let mut known: Vec<&Island> = self.islands.iter().filter(|island| island.active).collect();
        known.sort_unstable_by_key(|island| island.cells[0]);
        for island in wider.iter_mut().filter(|island| island.active) {
            let same = known[known.partition_point(|known| known.cells[0] < island.cells[0])];
            (island.period, island.shift) = (same.period, same.shift);
        }
        self.islands = wider;
        true
    }

    /// Hands over the latest window's islands, each with its cells.
    pub fn take_islands(&mut self) -> Vec<Island> {
        self.envelope.list_cells(&mut self.islands, false);
        std::mem::take(&mut self.islands)
    }
}

/// Whether any two `islands`, which kept apart for a `window`, may meet from `first` generations after its start on.
pub(super) fn may_meet(islands: &[Island], window: u64, first: i64, budget: &Budget) -> Result<bool> {
    // All that is at rest has been kept apart for ever, whatever its period.
    let class = |island: &Island| (island.velocity(), if island.shift == (0, 0) { 1 } else { island.period });
    if islands.windows(2).all(|pair| class(&pair[0]) == class(&pair[1])) {
        return Ok(false);
    }
    budget.afford((2 * islands.len() * size_of::<Hull>()) as u64, WHAT)?;
    let mut classes: BTreeMap<(Velocity, u64), Vec<Hull>> = BTreeMap::new();
    for island in islands {
        let hull = Hull::repeating(Octagon::of_rect(island.bounds), island.shift, island.period);
        classes.entry(class(island)).or_default().push(hull);
    }
    while let Some(((velocity, period), mut ours)) = classes.pop_first() {
        for (&(other_velocity, other_period), theirs) in &mut classes {
            let were_seen_apart = velocity == other_velocity && period.lcm(&other_period) <= window;
            if !were_seen_apart && may_any_meet(&mut ours, theirs, first, budget)? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
