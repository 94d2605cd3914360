//! Jobs that change a document. A tab has one at a time, and its document is locked only to read and to store.

use std::sync::Mutex;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use efil::format::{self, Input, ReadOptions};
use efil::{BigInt, Bounds, Budget, Limit, Pattern, Result, Symmetry, forward};
use serde::Deserialize;
use serde_json::json;

use super::document::{Document, Saved};
use super::editing::{self, Lifted, State};
use super::wire::{Area, Cell, Fault, Reply, locked};
use crate::timeline::Ending;

const MOST_SOUP_SIDE: u32 = 4096;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Change {
    /// Changes nothing, and gives the page its copy of the first history.
    Begin,
    Go {
        generation: String,
    },
    Restore {
        saved: String,
        generation: String,
    },
    /// Replaces the board or, with `at`, adds to it.
    Open {
        content: Content,
        options: Reading,
        at: Option<Cell>,
    },
    Clear,
    Setting {
        rule: Option<String>,
        grid: Option<String>,
    },
    Paint {
        cells: Vec<Cell>,
        state: State,
    },
    Move {
        area: Area,
        to: Cell,
    },
    Orient {
        area: Area,
        how: Orientation,
    },
    Delete {
        area: Area,
    },
}

/// A pattern from the page, which is never the name of a file.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Content {
    Typed(String),
    /// In base64.
    Bytes(String),
    /// The side of a square of random cells.
    Soup(u32),
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Reading {
    /// What the user calls the file, for messages.
    name: Option<String>,
    format: Option<String>,
    width: Option<u32>,
    threshold: Option<f64>,
    invert: bool,
    dither: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Orientation {
    Turn,
    FlipAcross,
    FlipDown,
}

/// What a change did, besides what the document now shows.
#[derive(Default)]
struct Effect {
    is_history_changed: bool,
    has_no_ancestor: bool,
    /// Why a generation was not reached. The document may have changed all the same.
    fault: Option<Fault>,
}

/// The document that is being changed, and what the change may spend.
pub struct Workbench<'a> {
    pub document: &'a Mutex<Document>,
    pub snapshot_bytes: u64,
    pub budget: &'a Budget,
}

impl Workbench<'_> {
    pub fn apply(&self, change: Change) -> Reply {
        let effect = self.perform(change)?;
        let document = locked(self.document);
        let (board, saved) = (document.describe(), effect.is_history_changed.then(|| document.saved()));
        let selection = document.lifted.as_ref().map(|lifted| lifted.area.clone());
        drop(document);
        Ok(json!({
            "board": board,
            "saved": saved.as_ref().map(Saved::text),
            "selection": selection,
            "has_no_ancestor": effect.has_no_ancestor,
            "fault": effect.fault,
        }))
    }

    fn perform(&self, change: Change) -> Reply<Effect> {
        let board = locked(self.document).timeline.pattern().clone();
        match change {
            Change::Begin => Ok(Effect { is_history_changed: true, ..Effect::default() }),
            Change::Go { generation } => self.go(&signed(&generation)?),
            Change::Restore { saved, generation } => {
                let generation = signed(&generation)?;
                self.replace(Saved::read(&saved)?, None);
                let effect =
                    self.go(&generation).unwrap_or_else(|fault| Effect { fault: Some(fault), ..Effect::default() });
                Ok(Effect { is_history_changed: true, ..effect })
            }
            Change::Open { content, options, at } => {
                let pattern = read(content, options, &board, self.budget)?;
                match at {
                    Some(centre) => self.float(Lifted::over(&board, &pattern, &centre.into_point())?),
                    None => self.begin(pattern, None),
                }
            }
            Change::Clear => self.begin(editing::blank(&board)?, None),
            Change::Setting { rule, grid } => {
                self.begin(editing::resettled(&board, rule.as_deref(), grid.as_deref())?, None)
            }
            Change::Paint { cells, state } => {
                self.begin(editing::painted(&board, cells.into_iter().map(Cell::into_point).collect(), state)?, None)
            }
            Change::Move { area, to } => self.float(self.lift(&board, area.into_bounds())?.moved_to(to.into_point())?),
            Change::Orient { area, how } => {
                let symmetry = match how {
                    Orientation::Turn => Symmetry::ROTATE_CW,
                    Orientation::FlipAcross => Symmetry::FLIP_X,
                    Orientation::FlipDown => Symmetry::FLIP_Y,
                };
                self.float(self.lift(&board, area.into_bounds())?.transformed(symmetry)?)
            }
            Change::Delete { area } => self.begin(self.lift(&board, area.into_bounds())?.deleted()?, None),
        }
    }

    fn go(&self, generation: &BigInt) -> Reply<Effect> {
        let mut document = locked(self.document);
        let (now, earliest) = (document.timeline.now().clone(), document.timeline.earliest().clone());
        let ending = match document.timeline.head_for(generation)? {
            None => Ok(Ending::Reached),
            Some(leg) => {
                drop(document);
                let arrival = leg.travel(self.budget);
                document = locked(self.document);
                document.timeline.arrive(arrival)
            }
        };
        if now != *document.timeline.now() {
            document.moved();
        }
        let mut effect = Effect { is_history_changed: earliest != *document.timeline.earliest(), ..Effect::default() };
        match ending {
            Ok(Ending::Reached) => {}
            Ok(Ending::NoAncestor) => effect.has_no_ancestor = true,
            Ok(Ending::Undecided(limit)) => effect.fault = Some(Fault::undecided(Some(limit), None)),
            Err(error) if error.limit().is_some() => effect.fault = Some(error.into()),
            Err(error) => return Err(error.into()),
        }
        Ok(effect)
    }

    fn lift(&self, board: &Pattern, area: Bounds) -> Result<Lifted> {
        let floating = locked(self.document).lifted.clone().filter(|lifted| lifted.area == area);
        floating.map_or_else(|| Lifted::out_of(board, area), Ok)
    }

    fn float(&self, lifted: Lifted) -> Reply<Effect> {
        self.begin(lifted.board()?, Some(lifted))
    }

    /// Starts a new history, unless the user has thought better of it meanwhile.
    fn begin(&self, start: Pattern, lifted: Option<Lifted>) -> Reply<Effect> {
        if self.budget.is_cancelled() {
            return Err(Fault::gave_up(Limit::Interrupted, "the board is as it was"));
        }
        self.replace(Saved::new(start, None), lifted);
        Ok(Effect { is_history_changed: true, ..Effect::default() })
    }

    fn replace(&self, saved: Saved, lifted: Option<Lifted>) {
        let new = Document { lifted, ..Document::new(saved, self.snapshot_bytes) };
        let old = std::mem::replace(&mut *locked(self.document), new);
        // Freeing a large engine takes a while, which need not be spent with the lock held.
        drop(old);
    }
}

/// A generation as people write it, which is negative in the past.
fn signed(text: &str) -> Result<BigInt> {
    match text.trim().strip_prefix('-') {
        Some(depth) => Ok(-BigInt::from(forward::parse_generations(depth)?)),
        None => Ok(forward::parse_generations(text)?.into()),
    }
}

fn read(content: Content, reading: Reading, board: &Pattern, budget: &Budget) -> Reply<Pattern> {
    let mut options = ReadOptions::default();
    (options.format, options.width) = (reading.format, reading.width);
    (options.threshold, options.invert, options.dither) = (reading.threshold, reading.invert, reading.dither);
    let pattern = match content {
        Content::Typed(text) => format::open(Input::Typed(&text), &options, budget),
        Content::Bytes(base64) => {
            let bytes = BASE64_STANDARD.decode(base64).map_err(Fault::refused)?;
            format::open(Input::Bytes(&bytes), &options, budget)
        }
        Content::Soup(side @ ..=MOST_SOUP_SIDE) => {
            Pattern::from_fn(side, side, |_, _| Some(fastrand::bool())).map(|soup| soup.with_rule(board.rule()))
        }
        Content::Soup(_) => return Err(Fault::refused(format!("a soup is at most {MOST_SOUP_SIDE} cells across"))),
    };
    Ok(pattern.map_err(|error| reading.name.iter().fold(error, efil::Error::in_file))?)
}
