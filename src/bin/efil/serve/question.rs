//! Jobs that ask about a document, and leave it as it is.

use efil::backward::Region;
use efil::timeline::History;
use efil::{BigInt, Budget, Pattern, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::command_line::{self, Answer};
use super::document::Document;
use super::past::{self, Room, Which};
use super::wire::Decimal;
use super::{export, find, future};

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Question {
    /// Unless it must be `exact`, a count that is not quick gives way to an estimate.
    Count {
        room: Room,
        exact: bool,
    },
    Parent {
        room: Room,
        which: Which,
    },
    Forced {
        room: Room,
    },
    Chances {
        room: Room,
    },
    Eden,
    Nearest,
    Find(find::Search),
    Fate,
    Census,
    Curve {
        horizon: Decimal<efil::BigUint>,
    },
    Export(export::Request),
    Command,
}

/// What a document was when a question was asked.
pub struct Subject {
    history_name: String,
    stamp: String,
    board: Pattern,
    generation: BigInt,
    history: History,
}

impl Subject {
    pub fn of(Document { timeline, history, stamp, .. }: &Document) -> Subject {
        Subject {
            history_name: history.clone(),
            stamp: stamp.clone(),
            board: timeline.pattern().clone(),
            generation: timeline.now().clone(),
            history: timeline.history(),
        }
    }

    pub fn answer(&self, question: Question, most_bytes: usize, budget: &Budget) -> Result<Value> {
        let Subject { board, generation, history, .. } = self;
        let start = &history.start;
        let covers = match question {
            Question::Count { room, .. }
            | Question::Parent { room, .. }
            | Question::Forced { room }
            | Question::Chances { room } => Some(Region::of(board.grid(), room.scope).to_string()),
            _ => None,
        };
        let Answer { value, command } = match question {
            Question::Count { room, exact } => past::count(board, room, exact, budget)?,
            Question::Parent { room, which } => past::parent(board, (history, generation), room, which, budget)?,
            Question::Forced { room } => past::forced(board, room, budget)?,
            Question::Chances { room } => past::chances(board, room, budget)?,
            Question::Eden => past::eden(board, budget)?,
            Question::Nearest => past::nearest(board, budget)?,
            Question::Find(search) => find::find(board.rule(), search, budget)?,
            Question::Fate => future::fate(start, budget)?,
            Question::Census => future::census(start, budget)?,
            Question::Curve { horizon } => future::curve(history, &horizon.0, budget)?.into(),
            Question::Export(request) => export::file(board, start, request, most_bytes, budget)?,
            Question::Command => {
                let is_search = *generation < BigInt::ZERO;
                let verb = if is_search { "back" } else { "run" };
                let line = command_line::of_start(verb, start, format_args!("--gens {}", generation.magnitude()));
                json!({ "line": line, "is_search": is_search }).into()
            }
        };
        Ok(
            json!({ "history": self.history_name, "stamp": self.stamp, "rule": board.rule().to_string(), "command": command, "covers": covers, "value": value }),
        )
    }
}
