//! Showing that a pattern on the plane has settled.
//!
//! The pattern is watched for a window of generations, and split into islands that stay out of each other's reach
//! throughout. Each so evolves as it would alone. If each alone comes back within the window, perhaps displaced,
//! it does so for ever; and if no two can then ever meet, the whole is for ever the sum of its islands.

use super::cycle::Cycle;
use super::envelope::{Envelope, Island};
use super::flight::Flight;
use super::history::History;
use crate::forward::tiles::Tiles;
use crate::pattern::Rect;
use crate::{Budget, Result, Rule};

pub(super) struct Prover {
    envelope: Envelope,
    /// Where an island is run alone.
    alone: Tiles,
}

impl Prover {
    pub fn new(rule: &Rule) -> Prover {
        Prover { envelope: Envelope::default(), alone: Tiles::empty(rule) }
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
            let Some((flight, populations)) = self.orbit(&island, window, budget)? else { return Ok(None) };
            resting.iter_mut().zip(populations.iter().cycle()).for_each(|(rest, moving)| *rest -= moving);
            series.push(populations);
            if flight.shift == (0, 0) { obstacles.push(island.bounds) } else { ships.push(flight) }
        }
        series.push(resting);
        Ok(escape(&ships, &obstacles, window as i64, budget)?.then(|| Cycle::new(start, series)))
    }

    /// How the island moves and one period of its population, if it comes back within `window` generations.
    fn orbit(&mut self, island: &Island, window: u64, budget: &Budget) -> Result<Option<(Flight, Vec<u64>)>> {
        self.alone.clear();
        island.cells.iter().for_each(|&(x, y)| self.alone.flip(x, y, 1));
        let mut populations = vec![island.cells.len() as u64];
        for period in 1..=window as i64 {
            let mut population = [0];
            self.alone.advance_counting(&mut population, budget)?;
            if population[0] == populations[0] {
                let cells = self.alone.cells();
                let mut moves = cells.iter().zip(&island.cells).map(|(now, then)| (now.0 - then.0, now.1 - then.1));
                let shift = moves.next().expect("an island starts with a live cell");
                if moves.all(|other| other == shift) {
                    return Ok(Some((Flight { bounds: island.bounds, period, shift }, populations)));
                }
            }
            populations.extend(population);
        }
        Ok(None)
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
