//! The requests that the page makes. They are private to it, and change with it.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, to_bytes};
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use efil::render::Dots;
use efil::timeline::Timeline;
use efil::{BigInt, Pattern, format};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::change::{Change, Workbench};
use super::document::Document;
use super::jobs::Report;
use super::limits::{Limits, MOST_QUESTIONS, MOST_TABS};
use super::question::{Question, Subject};
use super::tabs::{Tab, Tabs};
use super::wire::{Area, locked};
use super::{assets, export, guard};

/// The longest that a request waits for a job to end, and so how soon the page can stop one.
const POLL: Duration = Duration::from_millis(120);
/// Long enough for a cancelled job to end and leave its place to a new one.
const QUEUE: Duration = Duration::from_millis(1500);

/// A status, and the cause in words.
type Refusal = (StatusCode, String);

pub struct Server {
    pub tabs: Tabs,
    first: Pattern,
    is_example: bool,
    port: u16,
    limits: Limits,
    questions: Arc<Semaphore>,
}

impl Server {
    /// A server whose new tabs show the pattern `first`.
    pub fn new(first: Pattern, is_example: bool, port: u16, limits: Limits) -> Server {
        Server {
            tabs: Tabs::default(),
            first,
            is_example,
            port,
            limits,
            questions: Arc::new(Semaphore::new(MOST_QUESTIONS)),
        }
    }

    fn tab(&self, name: &str) -> Result<Arc<Tab>, Refusal> {
        self.tabs.get(name).ok_or_else(|| (StatusCode::GONE, "the server does not have that tab".into()))
    }

    async fn read<T: DeserializeOwned + Send + 'static>(&self, body: Body) -> Result<T, Refusal> {
        let most = self.limits.body_bytes();
        let too_large = |_| (StatusCode::PAYLOAD_TOO_LARGE, format!("a request has at most {most} bytes"));
        let bytes = to_bytes(body, most).await.map_err(too_large)?;
        aside(move || serde_json::from_slice(&bytes).map_err(bad_request)).await
    }
}

pub fn router(server: Arc<Server>) -> Router {
    Router::new()
        .route("/api/ping", post(StatusCode::NO_CONTENT))
        .route("/api/tabs", post(open))
        .route("/api/tabs/{tab}/ping", post(ping))
        .route("/api/tabs/{tab}/jobs", post(jobs))
        .route("/api/tabs/{tab}/frame", post(frame))
        .route("/api/tabs/{tab}/close", post(close))
        .fallback(get(assets::serve))
        .layer(middleware::from_fn(guard::guard))
        .with_state(server)
}

async fn open(State(server): State<Arc<Server>>) -> Result<Json<Value>, Refusal> {
    aside(move || {
        let document =
            Document::new(Timeline::new(server.first.clone(), BigInt::ZERO, server.limits.snapshot_bytes()), None);
        let full = || busy(format!("the server has its limit of {MOST_TABS} tabs, and all are busy"));
        Ok(Json(json!({
            "tab": server.tabs.open(document).ok_or_else(full)?,
            "is_example": server.is_example,
            "port": server.port,
            "names": format::names().collect::<Vec<_>>(),
            "formats": export::FORMATS,
            "most_bytes": server.limits.body_bytes(),
        })))
    })
    .await
}

async fn ping(State(server): State<Arc<Server>>, Path(name): Path<String>) -> Result<(), Refusal> {
    server.tab(&name).map(drop)
}

async fn close(State(server): State<Arc<Server>>, Path(name): Path<String>) -> StatusCode {
    server.tabs.close(&name);
    StatusCode::NO_CONTENT
}

#[derive(Deserialize)]
struct Orders {
    start: Option<(u64, Task)>,
    #[serde(default)]
    stop: Vec<u64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Task {
    Change(Change),
    Question(Question),
}

/// Starts and stops jobs, and reports on all that the tab has.
async fn jobs(
    State(server): State<Arc<Server>>,
    Path(name): Path<String>,
    body: Body,
) -> Result<Json<Vec<Report>>, Refusal> {
    let Orders { start, stop } = server.read(body).await?;
    let tab = server.tab(&name)?;
    tab.jobs.stop(|id| stop.contains(&id));
    match start {
        None => {}
        Some((id, Task::Change(change))) => {
            let place = place(&tab.changes, || "the board is still being changed".into()).await?;
            let (own, snapshot_bytes) = (tab.clone(), server.limits.snapshot_bytes());
            let started = tab.jobs.start(id, server.limits.change_budget(), move |budget| {
                let _place = place;
                Workbench { document: &own.document, snapshot_bytes, budget }.apply(change)
            });
            started.map_err(busy)?;
        }
        Some((id, Task::Question(question))) => {
            let full = || format!("the server is at its limit of {MOST_QUESTIONS} questions at once; stop one first");
            let place = place(&server.questions, full).await?;
            let (own, most_bytes) = (tab.clone(), server.limits.body_bytes());
            let started = tab.jobs.start(id, server.limits.question_budget(), move |budget| {
                let _place = place;
                let subject = Subject::of(&locked(&own.document));
                drop(own);
                subject.answer(question, most_bytes, budget)
            });
            started.map_err(busy)?;
        }
    }
    // A tab that closed while its job was waiting for a place cannot stop it.
    server.tab(&name).inspect_err(|_| tab.jobs.stop(|_| true))?;
    Ok(Json(tab.jobs.reports(POLL).await))
}

async fn place(places: &Arc<Semaphore>, why_not: impl FnOnce() -> String) -> Result<OwnedSemaphorePermit, Refusal> {
    let permit = tokio::time::timeout(QUEUE, places.clone().acquire_owned()).await;
    permit.ok().and_then(Result::ok).ok_or_else(|| busy(why_not()))
}

#[derive(Deserialize)]
struct View {
    area: Area,
    shrink: u32,
}

/// The board's dots in a view: the length of a JSON header in four bytes, the header, and a byte for each dot, or a
/// bit if the header says that they are packed.
async fn frame(State(server): State<Arc<Server>>, Path(name): Path<String>, body: Body) -> Result<Vec<u8>, Refusal> {
    let View { area, shrink } = server.read(body).await?;
    let tab = server.tab(&name)?;
    aside(move || {
        let document = locked(&tab.document);
        let (board, is_past) = (document.timeline.pattern().clone(), *document.timeline.now() < BigInt::ZERO);
        drop(document);
        let Dots { area, width, height, shades, .. } =
            Dots::of(&board, &area.into_bounds(), shrink).map_err(bad_request)?;
        let is_packed = shades.iter().fold(true, |all, &shade| all & (shade == 0 || shade == Dots::FULL));
        let pack = |eight: &[u8]| eight.iter().rev().fold(0, |bits, &shade| bits << 1 | u8::from(shade != 0));
        let shades = if is_packed { shades.chunks(8).map(pack).collect() } else { shades };
        let header = json!({
            "area": area,
            "shrink": shrink,
            "width": width,
            "height": height,
            "is_past": is_past,
            "is_packed": is_packed,
        });
        let header = header.to_string().into_bytes();
        Ok([&(header.len() as u32).to_le_bytes()[..], &header, &shades].concat())
    })
    .await
}

/// Does some milliseconds of work, off the thread that answers requests.
async fn aside<T: Send + 'static>(work: impl FnOnce() -> Result<T, Refusal> + Send + 'static) -> Result<T, Refusal> {
    let done = tokio::task::spawn_blocking(work).await;
    done.unwrap_or_else(|error| Err((StatusCode::INTERNAL_SERVER_ERROR, error.to_string())))
}

fn bad_request(cause: impl ToString) -> Refusal {
    (StatusCode::BAD_REQUEST, cause.to_string())
}

fn busy(cause: String) -> Refusal {
    (StatusCode::TOO_MANY_REQUESTS, cause)
}
