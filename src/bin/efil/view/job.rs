//! Work that runs beside the screen.

use std::path::PathBuf;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use efil::format::Destination;
use efil::render::{self, Drawing};
use efil::timeline::{Move, Moved};
use efil::{Budget, Pattern, Result};

/// As much as the engines have on the main thread.
const STACK: usize = 8 << 20;

pub enum Task {
    Move(Move),
    Save(Box<Pattern>, PathBuf),
}

pub enum Done {
    Moved(Moved),
    /// With a warning, if other programs would misread the file.
    Saved(PathBuf, Option<String>),
}

/// Dropping a job cancels it, unless it is a save.
pub struct Job {
    thread: Option<JoinHandle<Result<Done>>>,
    budget: Budget,
    started: Instant,
    pub activity: &'static str,
    /// A save goes on when the user turns to something else.
    pub is_save: bool,
}

impl Job {
    pub fn start(task: Task, budget: Budget) -> Result<Job> {
        let activity = match &task {
            Task::Move(work) if work.is_search() => "searching for an ancestor",
            Task::Move(_) => "running",
            Task::Save(..) => "saving",
        };
        let (is_save, own) = (matches!(task, Task::Save(..)), budget.clone());
        let thread = thread::Builder::new().stack_size(STACK).spawn(move || task.perform(&own))?;
        Ok(Job { thread: Some(thread), budget, started: Instant::now(), activity, is_save })
    }

    pub fn age(&self) -> Duration {
        self.started.elapsed()
    }

    /// The outcome, once, when there is one.
    pub fn outcome(&mut self) -> Option<Result<Done>> {
        let thread = self.thread.take_if(|thread| thread.is_finished())?;
        Some(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        match self.thread.take() {
            // A file that was asked for is finished, even if the viewer closes.
            Some(thread) if self.is_save => drop(thread.join()),
            _ => self.budget.cancel(),
        }
    }
}

impl Task {
    fn perform(self, budget: &Budget) -> Result<Done> {
        match self {
            Task::Move(work) => Ok(Done::Moved(work.run(budget))),
            Task::Save(pattern, path) if Drawing::Picture.suits(&path) => {
                render::save(&pattern, &path, &Default::default(), budget).map(|_| Done::Saved(path, None))
            }
            Task::Save(pattern, path) => {
                Destination::new(&path, &pattern)?.save(&pattern, budget).map(|caution| Done::Saved(path, caution))
            }
        }
    }
}
