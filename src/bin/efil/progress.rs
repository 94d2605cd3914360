//! The progress bar on standard error.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use efil::Progress;
use indicatif::{ProgressBar, ProgressStyle};

/// Quick work shows no bar, and nor does work that keeps printing.
const QUIET_TIME: Duration = Duration::from_millis(400);

pub struct Bar(Mutex<State>);

enum State {
    HiddenSince(Instant),
    Shown(ProgressBar),
}

impl Bar {
    pub fn new() -> Bar {
        Bar(Mutex::new(State::HiddenSince(Instant::now())))
    }

    pub fn show(&self, progress: Progress<'_>) {
        // A worker that finds another one drawing has better things to do than wait.
        let Ok(mut state) = self.0.try_lock() else { return };
        match &*state {
            State::HiddenSince(start) if start.elapsed() < QUIET_TIME => return,
            State::Shown(bar) if bar.length() == progress.total && bar.position() <= progress.done => {
                if bar.message() != progress.task {
                    bar.set_message(progress.task.to_owned());
                }
                return bar.set_position(progress.done);
            }
            State::Shown(bar) => bar.finish_and_clear(),
            State::HiddenSince(_) => {}
        }
        // A bar as wide as the terminal would wrap at an echoed ^C, and could not be wiped.
        let (bar, template) = match progress.total {
            Some(total) => (ProgressBar::new(total), "{msg} {bar:24} {percent}%, about {eta} left"),
            None => (ProgressBar::no_length(), "{spinner} {msg}: {human_pos} ({elapsed})"),
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = bar.with_style(style).with_message(progress.task.to_owned()).with_position(progress.done);
        bar.reset_eta();
        bar.enable_steady_tick(Duration::from_millis(200));
        *state = State::Shown(bar);
    }

    pub fn clear(&self) {
        let Ok(mut state) = self.0.lock() else { return };
        if let State::Shown(bar) = std::mem::replace(&mut *state, State::HiddenSince(Instant::now())) {
            bar.finish_and_clear();
        }
    }
}
