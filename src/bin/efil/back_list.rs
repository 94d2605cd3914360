//! The lists of `efil back`. One can be longer than memory, so even its JSON is printed as it comes.

use std::cell::RefCell;
use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use efil::backward::{self, Ancestor, Ancestry, BackOptions};
use efil::format;
use efil::{Pattern, Result};
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::output::printed_format;
use crate::session::Session;

/// How far the search may run ahead of the output.
const QUEUE: usize = 64;

/// A sequence that is serialized as it comes, once.
struct Streamed<I>(RefCell<I>);

impl<I: Iterator<Item: Serialize>> Serialize for Streamed<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(&mut *self.0.borrow_mut())
    }
}

/// Prints the ancestors, and returns the rest of the answer with their number.
pub fn print(target: &Pattern, options: &BackOptions, session: &Session) -> Result<(Ancestry, u64)> {
    let (sender, queue) = mpsc::sync_channel(QUEUE);
    thread::scope(|scope| {
        let search = thread::Builder::new().spawn_scoped(scope, move || {
            let send = |ancestor| Ok(sender.send(ancestor).map_err(|_| io::Error::from(io::ErrorKind::BrokenPipe))?);
            backward::back_each(target, options, &session.budget, send)
        })?;
        let finish = || search.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        if session.flags.json { as_json(queue, finish, session) } else { as_text(queue, finish, session) }
    })
}

fn as_text(
    queue: Receiver<Ancestor>,
    finish: impl FnOnce() -> Result<Ancestry>,
    session: &Session,
) -> Result<(Ancestry, u64)> {
    // What was found is still wanted when the session's time is up.
    let (mut output, budget, mut count) = (session.output(), session.fresh_budget(), 0);
    for first in &queue {
        for Ancestor { pattern, .. } in std::iter::once(first).chain(queue.try_iter()) {
            if count > 0 && session.flags.symbols.is_some() {
                writeln!(output)?;
            }
            format::write(&pattern, printed_format(&pattern, session), &mut output, &budget)?;
            count += 1;
        }
        output.flush()?;
    }
    Ok((finish()?, count))
}

fn as_json(
    queue: Receiver<Ancestor>,
    finish: impl FnOnce() -> Result<Ancestry>,
    session: &Session,
) -> Result<(Ancestry, u64)> {
    // Nothing is printed until the request is known to be sound.
    let Ok(first) = queue.recv() else {
        let ancestry = finish()?;
        return session.print_json(&ancestry).map(|()| (ancestry, 0));
    };
    let (mut json, mut count) = (serde_json::Serializer::new(session.output()), 0);
    let mut object = json.serialize_map(None).map_err(io::Error::from)?;
    let ancestors = std::iter::once(first).chain(queue).inspect(|_| count += 1);
    object.serialize_entry("ancestors", &Streamed(ancestors.into())).map_err(io::Error::from)?;
    let ancestry = finish()?;
    let rest = serde_json::to_value(&ancestry).map_err(io::Error::from)?;
    for (key, value) in rest.as_object().into_iter().flatten().filter(|(key, _)| *key != "ancestors") {
        object.serialize_entry(key, value).map_err(io::Error::from)?;
    }
    object.end().map_err(io::Error::from)?;
    json.into_inner().flush()?;
    session.print("").map(|()| (ancestry, count))
}
