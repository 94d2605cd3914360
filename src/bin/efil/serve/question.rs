//! Jobs that ask about a document, and leave it as it is.

use efil::{BigInt, Budget, Pattern};
use serde::Deserialize;
use serde_json::json;

use super::command_line::{self, Answer};
use super::document::Document;
use super::past::{self, Room, Which};
use super::wire::{Area, Decimal, Reply};
use super::{export, future};
use crate::timeline::Past;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Question {
    /// Unless it `insists`, a count that is not quick gives way to an estimate.
    Count {
        scope: Room,
        insists: bool,
    },
    Parent {
        scope: Room,
        which: Which,
    },
    Forced {
        scope: Room,
    },
    Chances {
        scope: Room,
    },
    Eden,
    Nearest,
    Fate,
    Census,
    Curve {
        horizon: Decimal<efil::BigUint>,
    },
    Export {
        extension: String,
        area: Option<Area>,
        generations: Option<String>,
    },
    Command,
}

/// What a document was when a question was asked.
pub struct Subject {
    history: String,
    stamp: String,
    board: Pattern,
    generation: BigInt,
    start: Pattern,
    past: Option<Past>,
}

impl Subject {
    pub fn of(Document { timeline, history, stamp, .. }: &Document) -> Subject {
        Subject {
            history: history.clone(),
            stamp: stamp.clone(),
            board: timeline.pattern().clone(),
            generation: timeline.now().clone(),
            start: timeline.start_pattern().clone(),
            past: timeline.past(),
        }
    }

    pub fn answer(&self, question: Question, most_bytes: usize, budget: &Budget) -> Reply {
        let Subject { board, start, .. } = self;
        let Answer { value, command } = match question {
            Question::Count { scope, insists } => past::count(board, scope, insists, budget)?,
            Question::Parent { scope, which } => past::parent(board, scope, which, budget)?,
            Question::Forced { scope } => past::forced(board, scope, budget)?,
            Question::Chances { scope } => past::chances(board, scope, budget)?,
            Question::Eden => past::eden(board, budget)?,
            Question::Nearest => past::nearest(board, budget)?,
            Question::Fate => future::fate(start, budget)?,
            Question::Census => future::census(start, budget)?,
            Question::Curve { horizon } => future::curve(start, self.past.as_ref(), &horizon.0, budget)?.into(),
            Question::Export { extension, area, generations } => export::file(
                board,
                &extension,
                area.map(Area::into_bounds),
                generations.as_deref(),
                most_bytes,
                budget,
            )?,
            Question::Command => {
                let is_search = self.generation < BigInt::ZERO;
                let verb = if is_search { "back" } else { "run" };
                let line = command_line::of_start(verb, start, format_args!("--gens {}", self.generation.magnitude()));
                json!({ "line": line, "is_search": is_search }).into()
            }
        };
        Ok(json!({ "history": self.history, "stamp": self.stamp, "command": command, "value": value }))
    }
}
