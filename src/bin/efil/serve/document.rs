//! What one tab is working on: a history, and the generation of it that is on show.

use efil::timeline::Timeline;
use serde_json::{Value, json};

use super::editing::Lifted;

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
    pub fn new(timeline: Timeline, lifted: Option<Lifted>) -> Document {
        Document { timeline, lifted, history: random_name(), stamp: random_name() }
    }

    /// Notes that another generation is on show.
    pub fn moved(&mut self) {
        (self.stamp, self.lifted) = (random_name(), None);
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
            "name": timeline.history().start.name().unwrap_or_default(),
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
