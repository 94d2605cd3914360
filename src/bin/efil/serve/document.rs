//! What one tab is working on: a history, and the generation of it that is on show.

use efil::Pattern;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::editing::Lifted;
use super::wire::{Fault, Reply};
use crate::timeline::{Past, Timeline};

const SAVED_VERSION: u32 = 1;

/// A history as the page keeps it. The rest of it comes back by running.
#[derive(Serialize, Deserialize)]
pub struct Saved {
    version: u32,
    start: Pattern,
    /// The deepest ancestor, and its depth.
    past: Option<(Pattern, u16)>,
}

impl Saved {
    pub fn new(start: Pattern, past: Option<Past>) -> Saved {
        let past = past.map(|past| (past.ancestor, past.depth.try_into().expect("no search goes so deep")));
        Saved { version: SAVED_VERSION, start, past }
    }

    pub fn read(text: &str) -> Reply<Saved> {
        let saved = serde_json::from_str::<Saved>(text).ok().filter(|saved| saved.version == SAVED_VERSION);
        saved.ok_or_else(|| Fault::refused("the board that this tab kept is damaged, or needs a newer efil"))
    }

    pub fn text(&self) -> String {
        serde_json::to_string(self).expect("any pattern can be stored")
    }
}

pub struct Document {
    /// It starts at generation 0.
    pub timeline: Timeline,
    /// The selection that was last moved, while it is still apart from the cells under it.
    pub lifted: Option<Lifted>,
    /// Names the history. Like the stamp, it is random so that no other run of the server can have given it.
    pub history: String,
    /// Names the board on show, so that the page can tell an answer that is out of date.
    pub stamp: String,
}

impl Document {
    pub fn new(saved: Saved, snapshot_bytes: u64) -> Document {
        let mut timeline = Timeline::new(saved.start, 0.into(), snapshot_bytes);
        if let Some((ancestor, depth @ 1..)) = saved.past {
            timeline.precede(Past { ancestor, depth: depth.into() });
        }
        Document { timeline, lifted: None, history: random_name(), stamp: random_name() }
    }

    /// Notes that another generation is on show.
    pub fn moved(&mut self) {
        (self.stamp, self.lifted) = (random_name(), None);
    }

    pub fn saved(&self) -> Saved {
        Saved::new(self.timeline.start_pattern().clone(), self.timeline.past())
    }

    pub fn describe(&self) -> Value {
        let (timeline, pattern) = (&self.timeline, self.timeline.pattern());
        json!({
            "history": self.history,
            "stamp": self.stamp,
            "generation": timeline.now().to_string(),
            "earliest": timeline.earliest().to_string(),
            "population": timeline.population().to_string(),
            "box": pattern.frame(),
            "name": timeline.start_pattern().name().unwrap_or_default(),
            "rule": pattern.rule().to_string(),
            "grid": pattern.grid().to_string(),
            "columns": pattern.grid().width(),
            "rows": pattern.grid().height(),
            "has_unspecified": !pattern.unspecified_cells().is_empty(),
        })
    }
}

pub fn random_name() -> String {
    format!("{:016x}", fastrand::u64(..))
}
