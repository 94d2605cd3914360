//! `efil view`: the terminal, and the loop that feeds it.
//!
//! All work that may be slow runs as a job on another thread, so the screen always answers.

mod graph;
mod job;
mod keys;
mod screen;
mod viewer;

use std::io::{self, IsTerminal};
use std::sync::mpsc;
use std::thread;

use efil::{Error, Limit, Result};
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, DisableMouseCapture, EnableMouseCapture};
use ratatui::crossterm::execute;

use crate::input::PatternInput;
use crate::session::{Outcome, Session};
use viewer::Viewer;

/// Watch and edit a pattern, forward and backward; press ? for the keys
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: PatternInput,
}

/// Gives the terminal back when dropped, so on errors and panics too.
struct Takeover;

impl Drop for Takeover {
    fn drop(&mut self) {
        let _ = execute!(io::stdout(), DisableMouseCapture);
        let _ = ratatui::try_restore();
    }
}

pub fn main(args: Args, session: &Session) -> Result<Outcome> {
    let pattern = args.source.load(session)?;
    if !io::stdout().is_terminal() || session.flags.json {
        return Err(Error::Invalid(
            "the viewer needs a terminal, and has no --json; `efil show` draws anywhere".into(),
        ));
    }
    let _takeover = Takeover;
    let mut terminal = ratatui::try_init()?;
    execute!(io::stdout(), EnableMouseCapture)?;
    let field = screen::Areas::of(terminal.get_frame().area(), true).field;
    run(&mut terminal, Viewer::new(pattern, field, &|| session.fresh_budget()), session)
}

fn run(terminal: &mut DefaultTerminal, mut viewer: Viewer<'_>, session: &Session) -> Result<Outcome> {
    // Reading never returns once the terminal has gone, so it cannot be done on the thread that must notice.
    let (sender, events) = mpsc::channel();
    thread::Builder::new().spawn(move || while sender.send(event::read()).is_ok() {})?;
    let mut is_stale = true;
    while !viewer.is_closed {
        // Ctrl-C arrives as a key. This is a signal from outside, or a window that was closed.
        if session.budget.is_cancelled() || !io::stdout().is_terminal() {
            return Ok(Outcome::GaveUp(Limit::Interrupted, "the viewer was closed".into()));
        }
        if viewer.tick() | std::mem::take(&mut is_stale) {
            terminal.draw(|frame| screen::draw(frame, &mut viewer, session.has_colour()))?;
        }
        for event in events.recv_timeout(viewer.idle_time()).into_iter().chain(events.try_iter()) {
            is_stale |= keys::handle(&mut viewer, event?);
        }
    }
    Ok(Outcome::Answered)
}

#[cfg(test)]
mod tests;
