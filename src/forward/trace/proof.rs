//! Showing that a pattern on the plane has settled.
//!
//! The pattern is watched for a window of generations, and split into islands that stay out of each other's reach
//! throughout. Each so evolves as it would alone. If each alone comes back within the window, perhaps displaced,
//! it does so for ever; and if no two can then ever meet, the whole is for ever the sum of its islands.

use super::cycle::Cycle;
use super::envelope::Envelope;
use super::flight::Flight;
use super::history::History;
use super::orbit::Alone;
use crate::forward::tiles::Tiles;
use crate::pattern::Rect;
use crate::{Budget, Result, Rule};

pub(super) struct Prover {
    envelope: Envelope,
    alone: Alone,
}

impl Prover {
    pub fn new(rule: &Rule) -> Prover {
        Prover { envelope: Envelope::default(), alone: Alone::new(rule) }
    }

    /// Runs `tiles` on by `window` generations, at least 2, and tries to show that it had settled before them.
    pub fn attempt(
        &mut self,
        tiles: &mut Tiles,
        window: u64,
        history: &mut History,
        budget: &Budget,
    ) -> Result<Option<Cycle>> {
        const WHAT: &str = "showing that the pattern has settled";
        let start = history.now();
        budget.afford(2 * tiles.bytes(), WHAT)?;
        self.envelope.record(tiles, 0);
        for age in 1..=window {
            history.extend(1, |population| tiles.advance_counting(population, budget))?;
            self.envelope.record(tiles, age);
            budget.afford(tiles.bytes() + self.envelope.recorded_bytes(), WHAT)?;
        }
        budget.afford(tiles.bytes() + self.envelope.recorded_bytes() + self.envelope.island_bytes(), WHAT)?;

        let mut resting = history.since(start)[..2].to_vec();
        let (mut series, mut ships, mut obstacles) = (Vec::new(), Vec::new(), Vec::new());
        for island in self.envelope.islands() {
            if !island.restless {
                obstacles.push(island.bounds);
                continue;
            }
            let Some(orbit) = self.alone.orbit(&island.cells, window, budget)? else { return Ok(None) };
            match orbit.shift {
                (0, 0) => obstacles.push(island.bounds),
                shift => ships.push(Flight { bounds: island.bounds, period: orbit.period(), shift }),
            }
            resting.iter_mut().zip(orbit.populations.iter().cycle()).for_each(|(rest, moving)| *rest -= moving);
            series.push(orbit.populations);
        }
        series.push(resting);
        Ok(escape(&ships, &obstacles, window as i64, budget)?.then(|| Cycle::new(start, series)))
    }
}

/// Whether no ship can meet an obstacle or another ship after the first `known` generations.
fn escape(ships: &[Flight], obstacles: &[Rect], known: i64, budget: &Budget) -> Result<bool> {
    let all = obstacles.iter().fold(Rect::default(), |all, obstacle| all.union(obstacle));
    for (index, ship) in ships.iter().enumerate() {
        budget.check()?;
        let may_hit = |&obstacle: &Rect| ship.may_meet(&Flight::at_rest(obstacle), known);
        if (may_hit(&all) && obstacles.iter().any(may_hit)) || ships[..index].iter().any(|b| ship.may_meet(b, known)) {
            return Ok(false);
        }
    }
    Ok(true)
}
