//! The populations of the generations that the viewer has shown.

use std::collections::BTreeMap;

use efil::BigInt;
use efil::timeline::Timeline;

/// Wider than any terminal's graph.
const MOST_POPULATIONS: usize = 4096;

#[derive(Default)]
pub struct Graph(BTreeMap<BigInt, u64>);

impl Graph {
    /// Takes in the generation on show, and drops the furthest from it if there are too many.
    pub fn note(&mut self, timeline: &Timeline) {
        self.0.insert(timeline.now().clone(), timeline.population().try_into().unwrap_or(u64::MAX));
        if self.0.len() > MOST_POPULATIONS {
            let is_latest = self.0.last_key_value().is_some_and(|(latest, _)| latest == timeline.now());
            if is_latest {
                self.0.pop_first()
            } else {
                self.0.pop_last()
            };
        }
    }

    /// Keeps only the generations that `holds` accepts.
    pub fn retain(&mut self, holds: impl Fn(&BigInt) -> bool) {
        self.0.retain(|generation, _| holds(generation));
    }

    /// The populations from `generation` backward.
    pub fn back_from(&self, generation: &BigInt) -> impl Iterator<Item = u64> {
        self.0.range(..=generation).rev().map(|(_, &population)| population)
    }
}
