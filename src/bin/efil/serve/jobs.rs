//! One tab's work in hand: each job on a thread of its own, with a budget that reports its progress and cancels it.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use efil::{Budget, Error, Result, Unit};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::Notify;

use super::limits::MOST_JOBS_OF_A_TAB;
use super::wire::{fault, locked};

/// As much as the engines have on the main thread.
const STACK: usize = 8 << 20;

#[derive(Clone, Default, Serialize)]
struct Progress {
    task: String,
    done: u64,
    total: Option<u64>,
    /// The generations that a search has gone back, which its other reports must not hide.
    depth: u64,
}

type Work = Box<dyn FnOnce(&Budget) -> Result<Value> + Send>;

struct Entry {
    budget: Budget,
    progress: Arc<Mutex<Progress>>,
    reply: Option<Result<Value>>,
}

#[derive(Default)]
pub struct Jobs {
    entries: Mutex<BTreeMap<u64, Entry>>,
    ended: Notify,
}

impl Jobs {
    /// Starts `work` under the page's own number for it. Fails with the reason for a refusal.
    pub fn start(self: &Arc<Self>, id: u64, budget: Budget, work: Work) -> Result<(), String> {
        let mut entries = locked(&self.entries);
        if entries.len() >= MOST_JOBS_OF_A_TAB {
            return Err(format!("a tab has at most {MOST_JOBS_OF_A_TAB} jobs at once"));
        } else if entries.contains_key(&id) {
            return Err(format!("there is a job number {id} already"));
        }
        let progress = Arc::<Mutex<Progress>>::default();
        let (jobs, latest) = (self.clone(), progress.clone());
        let own = budget.clone().with_progress(move |report| {
            let mut latest = locked(&latest);
            let depth = if report.unit == Unit::GenerationsBack { report.done } else { latest.depth };
            *latest = Progress { task: report.task.into(), done: report.done, total: report.total, depth };
        });
        let run = move || {
            let reply = catch_unwind(AssertUnwindSafe(|| work(&own))).unwrap_or_else(|_| {
                Err(Error::Invalid("efil has a bug here; the server's terminal has the details".into()))
            });
            locked(&jobs.entries).entry(id).and_modify(|entry| entry.reply = Some(reply));
            jobs.ended.notify_waiters();
        };
        let spawned = thread::Builder::new().stack_size(STACK).spawn(run);
        spawned.map_err(|error| format!("the system would not start another job: {error}"))?;
        entries.insert(id, Entry { budget, progress, reply: None });
        Ok(())
    }

    /// Cancels the jobs that `is_unwanted` picks. Each still ends with what it has.
    pub fn stop(&self, is_unwanted: impl Fn(u64) -> bool) {
        locked(&self.entries).iter().filter(|&(&id, _)| is_unwanted(id)).for_each(|(_, entry)| entry.budget.cancel());
    }

    pub fn is_idle(&self) -> bool {
        locked(&self.entries).values().all(|entry| entry.reply.is_some())
    }

    /// How each job stands, as soon as one has ended or else after `wait`. A job's end is reported once.
    pub async fn reports(&self, wait: Duration) -> Vec<Value> {
        // Made before looking, so that an end in between is not missed.
        let ended = self.ended.notified();
        if locked(&self.entries).values().all(|entry| entry.reply.is_none()) {
            let _ = tokio::time::timeout(wait, ended).await;
        }
        let mut reports = Vec::new();
        locked(&self.entries).retain(|&id, entry| {
            let is_running = entry.reply.is_none();
            reports.push(match entry.reply.take() {
                None => json!({ "id": id, "progress": *locked(&entry.progress) }),
                // A result may be a whole file, which `json!` would copy.
                Some(Ok(result)) => Value::from_iter([("id", id.into()), ("result", result)]),
                Some(Err(error)) => json!({ "id": id, "fault": fault(error) }),
            });
            is_running
        });
        reports
    }
}
