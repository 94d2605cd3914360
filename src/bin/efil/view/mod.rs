//! `efil view`: the terminal, and the loop that feeds it.
//!
//! All work that may be slow runs as a job on another thread, so the screen always answers.

mod graph;
mod job;
mod keys;
mod screen;
mod viewer;

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc;
use std::{panic, thread};

use crossterm::event::{self, DisableMouseCapture, EnableMouseCapture};
use crossterm::terminal::{self, DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use efil::{Error, Limit, Result};

use crate::input::PatternInput;
use crate::session::{Outcome, Session};
use viewer::Viewer;

/// Watch and edit a pattern, forward and backward; press ? for the keys
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: PatternInput,
}

fn give_terminal_back() {
    let _ = execute!(io::stdout(), DisableMouseCapture, EnableLineWrap, cursor::Show, LeaveAlternateScreen);
    let _ = terminal::disable_raw_mode();
}

pub fn main(args: Args, session: &Session) -> Result<Outcome> {
    let pattern = args.source.load(session)?;
    if !io::stdout().is_terminal() || session.flags.json {
        return Err(Error::Invalid(
            "the viewer needs a terminal, and has no --json; `efil show` draws anywhere".into(),
        ));
    }
    // A panic's message would vanish with the viewer's screen.
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        give_terminal_back();
        report(panic);
    }));
    let field = screen::field(session.screen(), true);
    let outcome = run(Viewer::new(pattern, field, &|| session.fresh_budget()), session);
    give_terminal_back();
    outcome
}

fn run(mut viewer: Viewer<'_>, session: &Session) -> Result<Outcome> {
    terminal::enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, cursor::Hide, DisableLineWrap, EnableMouseCapture)?;
    // Reading never returns once the terminal has gone, so it cannot be done on the thread that must notice.
    let (sender, events) = mpsc::channel();
    thread::Builder::new().spawn(move || while sender.send(event::read()).is_ok() {})?;
    let (mut is_stale, mut shown) = (true, Vec::new());
    while !viewer.is_closed {
        // Ctrl-C arrives as a key. This is a signal from outside, or a window that was closed.
        if session.budget.is_cancelled() || !io::stdout().is_terminal() {
            return Err(Error::gave_up(Limit::Interrupted, "the viewer was closed"));
        }
        if viewer.tick() | std::mem::take(&mut is_stale) {
            let lines = screen::lines(&mut viewer, session.screen(), session.has_colour());
            let changed = (0..).zip(&lines).filter(|&(row, line)| shown.get(usize::from(row)) != Some(line));
            let text = String::from_iter(changed.map(|(row, line)| format!("{}{line}", cursor::MoveTo(0, row))));
            io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush())?;
            shown = lines;
        }
        for event in events.recv_timeout(viewer.idle_time()).into_iter().chain(events.try_iter()) {
            let event = event?;
            if matches!(event, event::Event::Resize(..)) {
                shown.clear();
            }
            is_stale |= keys::handle(&mut viewer, event);
        }
    }
    Ok(Outcome::Answered)
}

#[cfg(test)]
mod tests;
