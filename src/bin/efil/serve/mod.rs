//! `efil serve`: the web page, and the server that does its work.
//!
//! Each browser tab has a `document` here, which is only a copy: the page keeps its own, and sends it again to a
//! server that has restarted or has needed the room. Whatever may be slow is one of the tab's `jobs`, either a `change`
//! to the document or a `question` about it. One thread answers requests, and never waits for a job.

mod assets;
mod change;
mod command_line;
mod document;
mod editing;
mod export;
mod find;
mod future;
mod guard;
mod jobs;
mod limits;
mod past;
mod question;
mod routes;
mod tabs;
mod wire;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::handler::Handler;
use axum::serve::ListenerExt;
use efil::format::{self, Input, ReadOptions};
use efil::{Budget, Error, Pattern, Result};
use serde_json::json;

use crate::input::PatternInput;
use crate::session::{Outcome, Session};
use limits::Limits;
use routes::Server;

const DEFAULT_PORT: u16 = 8323;
/// How often the server looks for Ctrl-C, and for jobs that no page is waiting for.
const WATCH_INTERVAL: Duration = Duration::from_millis(50);

const EXAMPLES: &str = "\
Examples:
  efil serve                       Draw a pattern, and run it both ways
  efil serve gosper-glider-gun     Start from a pattern
  efil serve --port 0 --no-open    Take any free port, and only print the address

It listens on 127.0.0.1 only, and runs until Ctrl-C. --timeout binds each job, and --memory the whole server.";

/// Open a web page that runs patterns forward and backward
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("pattern", |pattern| pattern.required(false)))]
pub struct Args {
    #[command(flatten)]
    source: Option<PatternInput>,
    /// Listen on this port; 0 takes a free one
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PORT)]
    port: u16,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
}

pub fn main(args: Args, session: &Session) -> Result<Outcome> {
    let limits = Limits::new(session.flags.clone())?;
    let first = args.source.as_ref().map_or_else(|| example(session), |source| source.load(session))?;
    let listener = listen(args.port)?;
    let address = listener.local_addr()?;
    let server = Arc::new(Server::new(first, args.source.is_none(), address.port(), limits));
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(limits::DRAWERS).build()?;

    let url = format!("http://{address}/");
    if session.flags.json {
        session.print_json(&json!({ "url": url }))?;
    } else {
        session.print(format_args!("The page is at {url} until you press Ctrl-C."))?;
    }
    if !args.no_open && open::that_detached(&url).is_err() {
        session.note("no browser could be started, so open the address yourself");
    }
    let served = runtime.block_on(async {
        // Small answers would otherwise wait for the acknowledgement of the last.
        let listener = tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| drop(stream.set_nodelay(true)));
        tokio::select! {
            served = axum::serve(listener, routes::respond.with_state(server.clone()).into_make_service()).into_future() => served,
            () = watch(&server, &session.budget) => Ok(()),
        }
    });
    runtime.shutdown_background();
    Ok(served.map(|()| Outcome::Answered)?)
}

/// A word shows best what going backward means. It may not fit another grid, or have a past under another rule.
fn example(session: &Session) -> Result<Pattern> {
    let mut options = ReadOptions::default();
    (options.rule, options.grid) = (session.flags.rule.clone(), session.flags.grid.clone());
    let name = if options.rule.is_none() && options.grid.is_none() { "text:LIFE" } else { "glider" };
    format::open(Input::Typed(name), &options, &session.budget)
}

fn listen(port: u16) -> Result<TcpListener> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        let cause = match error.kind() {
            ErrorKind::AddrInUse => "it is in use, perhaps by another `efil serve`".into(),
            _ => error.to_string(),
        };
        Error::Invalid(format!(
            "cannot listen on port {port}: {cause}; choose another with --port, or --port 0 for any"
        ))
    })?;
    listener.set_nonblocking(true)?;
    Ok(listener)
}

/// Returns when the command is told to stop.
async fn watch(server: &Server, budget: &Budget) {
    while !budget.is_cancelled() {
        tokio::time::sleep(WATCH_INTERVAL).await;
        server.tabs.stop_abandoned_jobs();
    }
}
