//! Work that runs beside the screen.

use std::path::PathBuf;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use efil::backward::{self, BackOptions, Status};
use efil::forward::{self, RunOptions};
use efil::render::{self, PictureOptions};
use efil::{BigInt, BigUint, Budget, Pattern, Result, format};

/// As much as the engines have on the main thread.
const STACK: usize = 8 << 20;

pub enum Task {
    /// Run `from` this many generations, to reach the generation `to`.
    Run {
        from: Pattern,
        generations: BigUint,
        to: BigInt,
    },
    FindParent(Pattern),
    Save(Pattern, PathBuf),
}

pub enum Done {
    Reached(BigInt, Pattern),
    Parent(Pattern),
    /// Nothing changed, and this says why.
    Said(String),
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
        let activity = match task {
            Task::Run { .. } => "running",
            Task::FindParent(_) => "searching for a parent",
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
            Task::Run { from, generations, to } => {
                let mut options = RunOptions::default();
                options.generations = generations;
                Ok(Done::Reached(to, forward::run(&from, &options, budget)?.pattern))
            }
            Task::FindParent(pattern) => {
                let ancestry = backward::back(&pattern, &BackOptions::default(), budget)?;
                Ok(match (ancestry.status, ancestry.ancestors.into_iter().next(), ancestry.gave_up) {
                    (Status::Found, Some(parent), _) => Done::Parent(parent.pattern),
                    (Status::None, ..) => Done::Said("Garden of Eden: this pattern has no parent".into()),
                    (.., Some(limit)) => Done::Said(format!("{limit}; there may still be a parent")),
                    _ => Done::Said("no parent was found, but there may be one".into()),
                })
            }
            Task::Save(pattern, path) => {
                if render::is_picture(&path) {
                    render::save(&pattern, &path, &PictureOptions::default(), budget)?;
                } else {
                    format::save(&pattern, &path)?;
                }
                Ok(Done::Said(format!("saved {}", path.display())))
            }
        }
    }
}
