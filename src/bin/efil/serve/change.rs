//! Jobs that change a document. A tab has one at a time, and its document is locked only to read and to store.

use std::sync::Mutex;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use efil::format::{self, Input};
use efil::timeline::{Ending, History, Timeline};
use efil::{BigInt, Budget, Error, Limit, Pattern, Result, Symmetry, forward};
use serde::Deserialize;
use serde_json::{Value, json};

use super::document::Document;
use super::editing::{self, Lifted, State};
use super::wire::{Area, Cell, fault, figure, locked, saved};
use crate::input::PatternInput;

const MOST_SOUP_SIDE: u32 = 4096;
/// The page keeps a small picture of each history, if it has no more live cells than this.
const MOST_THUMBNAIL_CELLS: u32 = 2000;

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
        options: PatternInput,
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
        selection: Selection,
        to: Cell,
    },
    Orient {
        selection: Selection,
        how: Orientation,
    },
    Delete {
        selection: Selection,
    },
}

#[derive(Deserialize)]
pub struct Selection {
    area: Area,
    /// Whether it is the piece that the last change left floating, and not all the cells of the area.
    floats: bool,
}

/// A pattern from the page, which is never the name of a file.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Content {
    Typed(String),
    /// In base64.
    Bytes(String),
    /// Random cells, each live with the chance `density`.
    Soup {
        width: u32,
        height: u32,
        density: f64,
    },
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
    /// The depth at which it was proved that there is no ancestor.
    no_ancestor_at: Option<usize>,
    /// The rule of a pattern that was added, if it is not the board's.
    own_rule: Option<String>,
    /// A warning about a pattern that was read.
    caution: Option<String>,
    /// Why a generation was not reached. The document may have changed all the same.
    fault: Option<Error>,
}

/// The document that is being changed, and what the change may spend.
pub struct Workbench<'a> {
    pub document: &'a Mutex<Document>,
    pub snapshot_bytes: u64,
    pub budget: &'a Budget,
}

impl Workbench<'_> {
    pub fn apply(&self, change: Change) -> Result<Value> {
        let effect = self.perform(change)?;
        let document = locked(self.document);
        let (board, history) = (document.describe(), effect.is_history_changed.then(|| document.timeline.history()));
        let selection = document.lifted.as_ref().map(|lifted| lifted.area.clone());
        drop(document);
        let start = history.as_ref().map(|history| &history.start);
        Ok(json!({
            "board": board,
            "saved": history.as_ref().map(saved),
            "thumbnail": start.filter(|start| start.population() <= MOST_THUMBNAIL_CELLS.into()).map(figure),
            "selection": selection,
            "no_ancestor_at": effect.no_ancestor_at,
            "own_rule": effect.own_rule,
            "caution": effect.caution,
            "fault": effect.fault.map(fault),
        }))
    }

    fn perform(&self, change: Change) -> Result<Effect> {
        let board = locked(self.document).timeline.pattern().clone();
        match change {
            Change::Begin => Ok(Effect { is_history_changed: true, ..Effect::default() }),
            Change::Go { generation } => self.go(&signed(&generation)?),
            Change::Restore { saved, generation } => {
                let generation = signed(&generation)?;
                let damaged =
                    |_| Error::Invalid("the board that this tab kept is damaged, or needs a newer efil".into());
                let history: History = serde_json::from_str(&saved).map_err(damaged)?;
                self.replace(Timeline::restore(history, self.snapshot_bytes, self.budget)?, None);
                let effect =
                    self.go(&generation).unwrap_or_else(|fault| Effect { fault: Some(fault), ..Effect::default() });
                Ok(Effect { is_history_changed: true, ..effect })
            }
            Change::Open { content, options, at } => {
                let pattern = read(content, options, &board, self.budget)?;
                let (caution, rule) = (pattern.caution(), pattern.rule());
                let own_rule = (at.is_some() && rule != board.rule()).then(|| rule.to_string());
                let effect = match at {
                    Some(centre) => self.float(Lifted::over(&board, &pattern, &centre.into_point())?),
                    None => self.begin(pattern, None),
                };
                Ok(Effect { caution, own_rule, ..effect? })
            }
            Change::Clear => self.begin(editing::blank(&board)?, None),
            Change::Setting { rule, grid } => {
                self.begin(editing::resettled(&board, rule.as_deref(), grid.as_deref())?, None)
            }
            Change::Paint { cells, state } => {
                self.begin(editing::painted(&board, cells.into_iter().map(Cell::into_point).collect(), state)?, None)
            }
            Change::Move { selection, to } => self.float(self.lift(&board, selection)?.moved_to(to.into_point())?),
            Change::Orient { selection, how } => {
                let symmetry = match how {
                    Orientation::Turn => Symmetry::ROTATE_CW,
                    Orientation::FlipAcross => Symmetry::FLIP_X,
                    Orientation::FlipDown => Symmetry::FLIP_Y,
                };
                self.float(self.lift(&board, selection)?.transformed(symmetry)?)
            }
            Change::Delete { selection } => self.begin(self.lift(&board, selection)?.deleted()?, None),
        }
    }

    fn go(&self, generation: &BigInt) -> Result<Effect> {
        let mut document = locked(self.document);
        let (now, earliest) = (document.timeline.now().clone(), document.timeline.earliest().clone());
        let ending = match document.timeline.begin_move(generation)? {
            None => Ok(Ending::Reached),
            Some(work) => {
                drop(document);
                let moved = work.run(self.budget);
                document = locked(self.document);
                document.timeline.end_move(moved)
            }
        };
        if now != *document.timeline.now() {
            document.moved();
        }
        let mut effect = Effect { is_history_changed: earliest != *document.timeline.earliest(), ..Effect::default() };
        match ending {
            Ok(Ending::Reached) => {}
            Ok(Ending::NoAncestor(depth)) => effect.no_ancestor_at = Some(depth),
            Err(error) if error.limit().is_some() => effect.fault = Some(error),
            Err(error) => return Err(error),
        }
        Ok(effect)
    }

    fn lift(&self, board: &Pattern, Selection { area, floats }: Selection) -> Result<Lifted> {
        let area = area.into_bounds();
        let floating = locked(self.document).lifted.clone().filter(|lifted| floats && lifted.area == area);
        floating.map_or_else(|| Lifted::out_of(board, area), Ok)
    }

    fn float(&self, lifted: Lifted) -> Result<Effect> {
        self.begin(lifted.board()?, Some(lifted))
    }

    /// Starts a new history, unless the user has thought better of it meanwhile.
    fn begin(&self, start: Pattern, lifted: Option<Lifted>) -> Result<Effect> {
        if self.budget.is_cancelled() {
            return Err(Error::gave_up(Limit::Interrupted, "the board is as it was"));
        }
        self.replace(Timeline::new(start, BigInt::ZERO, self.snapshot_bytes), lifted);
        Ok(Effect { is_history_changed: true, ..Effect::default() })
    }

    fn replace(&self, timeline: Timeline, lifted: Option<Lifted>) {
        let old = std::mem::replace(&mut *locked(self.document), Document::new(timeline, lifted));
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

fn read(content: Content, reading: PatternInput, board: &Pattern, budget: &Budget) -> Result<Pattern> {
    let mut options = reading.options();
    options.fallback = Some((board.rule(), board.grid()));
    let pattern = match content {
        Content::Typed(text) => format::open(Input::Typed(&text), &options, budget),
        Content::Bytes(base64) => {
            let bytes = BASE64_STANDARD.decode(base64).map_err(|error| Error::Invalid(error.to_string()))?;
            format::open(Input::Bytes(&bytes), &options, budget)
        }
        Content::Soup { width: width @ 1..=MOST_SOUP_SIDE, height: height @ 1..=MOST_SOUP_SIDE, density } => {
            let soup = Pattern::from_fn(width, height, |_, _| Some(fastrand::f64() < density))?.with_rule(board.rule());
            soup.clone().with_grid(board.grid()).or(Ok(soup))
        }
        Content::Soup { .. } => return Err(Error::Invalid(format!("a soup is 1 to {MOST_SOUP_SIDE} cells across"))),
    };
    pattern.map_err(|error| if reading.pattern.is_empty() { error } else { error.in_file(reading.pattern) })
}
