//! The open tabs, each with a document and jobs of its own.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tokio::sync::Semaphore;

use super::document::{Document, random_name};
use super::jobs::Jobs;
use super::limits::MOST_TABS;
use super::wire::locked;

/// A page asks after its jobs several times a second. One that is silent for this long has crashed or been frozen.
const ABANDONED: Duration = Duration::from_secs(5);

pub struct Tab {
    pub document: Mutex<Document>,
    pub jobs: Arc<Jobs>,
    /// Has one permit, for the one change at a time.
    pub changes: Arc<Semaphore>,
}

struct Entry {
    tab: Arc<Tab>,
    last_heard: Instant,
}

#[derive(Default)]
pub struct Tabs(Mutex<HashMap<String, Entry>>);

impl Tabs {
    /// Gives the new tab's name, or `None` if there is no room and no idle tab to make way.
    pub fn open(&self, document: Document) -> Option<String> {
        let mut entries = locked(&self.0);
        if entries.len() >= MOST_TABS {
            let idle = entries.iter().filter(|(_, entry)| entry.tab.jobs.is_idle());
            let stalest = idle.min_by_key(|(_, entry)| entry.last_heard)?.0.clone();
            entries.remove(&stalest);
        }
        let tab = Tab { document: Mutex::new(document), jobs: Arc::default(), changes: Arc::new(Semaphore::new(1)) };
        let name = random_name();
        entries.insert(name.clone(), Entry { tab: Arc::new(tab), last_heard: Instant::now() });
        Some(name)
    }

    pub fn get(&self, name: &str) -> Option<Arc<Tab>> {
        let mut entries = locked(&self.0);
        let entry = entries.get_mut(name)?;
        entry.last_heard = Instant::now();
        Some(entry.tab.clone())
    }

    pub fn close(&self, name: &str) {
        locked(&self.0).remove(name).inspect(|entry| entry.tab.jobs.stop(|_| true));
    }

    pub fn stop_abandoned_jobs(&self) {
        let entries = locked(&self.0);
        entries
            .values()
            .filter(|entry| entry.last_heard.elapsed() > ABANDONED)
            .for_each(|entry| entry.tab.jobs.stop(|_| true));
    }
}
