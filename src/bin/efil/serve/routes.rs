//! The requests that the page makes. They are private to it, and change with it.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Bytes, to_bytes};
use axum::extract::{Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use efil::render::Dots;
use efil::timeline::Timeline;
use efil::{BigInt, Budget, Pattern, format};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::change::{Change, Workbench};
use super::document::Document;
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
}

/// Answers every request.
pub async fn respond(State(server): State<Arc<Server>>, request: Request) -> Response {
    let mut response = route(server, request).await.into_response();
    guard::protect(response.headers_mut());
    response
}

async fn route(server: Arc<Server>, request: Request) -> Result<Response, Refusal> {
    let (head, body) = request.into_parts();
    let missing = || (StatusCode::NOT_FOUND, "there is no such page\n".into());
    if !guard::is_from_the_page(&head.headers) {
        return Err((StatusCode::FORBIDDEN, "efil serves only its own page, at 127.0.0.1 or localhost\n".into()));
    } else if head.method != Method::POST {
        let (kind, text) = assets::find(head.uri.path()).ok_or_else(missing)?;
        return Ok(([(CONTENT_TYPE, kind)], text).into_response());
    }
    let most = server.limits.body_bytes();
    let too_large = |_| (StatusCode::PAYLOAD_TOO_LARGE, format!("a request has at most {most} bytes"));
    let body = to_bytes(body, most).await.map_err(too_large)?;
    let bytes = match Vec::from_iter(head.uri.path().split('/'))[..] {
        ["", "api", "ping"] => Vec::new(),
        ["", "api", "tabs"] => aside(Box::new(move || open(&server))).await?,
        ["", "api", "tabs", name, "ping"] => server.tab(name).map(|_| Vec::new())?,
        ["", "api", "tabs", name, "jobs"] => jobs(&server, name, body).await?,
        ["", "api", "tabs", name, "frame"] => {
            let tab = server.tab(name)?;
            aside(Box::new(move || frame(&tab, &body))).await?
        }
        ["", "api", "tabs", name, "close"] => {
            server.tabs.close(name);
            Vec::new()
        }
        _ => return Err(missing()),
    };
    Ok(bytes.into_response())
}

fn open(server: &Server) -> Result<Vec<u8>, Refusal> {
    let timeline = Timeline::new(server.first.clone(), BigInt::ZERO, server.limits.snapshot_bytes());
    let full = || busy(format!("the server has its limit of {MOST_TABS} tabs, and all are busy"));
    let welcome = json!({
        "tab": server.tabs.open(Document::new(timeline, None)).ok_or_else(full)?,
        "is_example": server.is_example,
        "port": server.port,
        "names": format::names().collect::<Vec<_>>(),
        "formats": export::FORMATS,
        "most_bytes": server.limits.body_bytes(),
    });
    Ok(welcome.to_string().into())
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
async fn jobs(server: &Server, name: &str, body: Bytes) -> Result<Vec<u8>, Refusal> {
    let Orders { start, stop } = aside(Box::new(move || serde_json::from_slice(&body).map_err(bad_request))).await?;
    let (tab, limits) = (server.tab(name)?, &server.limits);
    tab.jobs.stop(|id| stop.contains(&id));
    if let Some((id, task)) = start {
        let (places, budget, why_not): (_, fn(&Limits) -> Budget, _) = match task {
            Task::Change(_) => (&tab.changes, Limits::change_budget, "the board is still being changed".into()),
            Task::Question(_) => {
                let full = format!("the server is at its limit of {MOST_QUESTIONS} questions at once; stop one first");
                (&server.questions, Limits::question_budget, full)
            }
        };
        let Ok(Ok(place)) = tokio::time::timeout(QUEUE, places.clone().acquire_owned()).await else {
            return Err(busy(why_not));
        };
        let (own, snapshot_bytes, most_bytes) = (tab.clone(), limits.snapshot_bytes(), limits.body_bytes());
        let work = move |budget: &Budget| {
            let _place = place;
            match task {
                Task::Change(change) => Workbench { document: &own.document, snapshot_bytes, budget }.apply(change),
                Task::Question(question) => {
                    let subject = Subject::of(&locked(&own.document));
                    drop(own);
                    subject.answer(question, most_bytes, budget)
                }
            }
        };
        tab.jobs.start(id, budget(limits), Box::new(work)).map_err(busy)?;
    }
    // A tab that closed while its job was waiting for a place cannot stop it.
    server.tab(name).inspect_err(|_| tab.jobs.stop(|_| true))?;
    Ok(Value::Array(tab.jobs.reports(POLL).await).to_string().into())
}

#[derive(Deserialize)]
struct View {
    area: Area,
    shrink: u32,
}

/// The board's dots in a view: the length of a JSON header in four bytes, the header, and a byte for each dot, or a
/// bit if the header says that they are packed.
fn frame(tab: &Tab, body: &[u8]) -> Result<Vec<u8>, Refusal> {
    let View { area, shrink } = serde_json::from_slice(body).map_err(bad_request)?;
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
}

/// Does some milliseconds of work, off the thread that answers requests.
async fn aside<T: Send + 'static>(work: Box<dyn FnOnce() -> Result<T, Refusal> + Send>) -> Result<T, Refusal> {
    let done = tokio::task::spawn_blocking(work).await;
    done.unwrap_or_else(|error| Err((StatusCode::INTERNAL_SERVER_ERROR, error.to_string())))
}

fn bad_request(cause: impl ToString) -> Refusal {
    (StatusCode::BAD_REQUEST, cause.to_string())
}

fn busy(cause: String) -> Refusal {
    (StatusCode::TOO_MANY_REQUESTS, cause)
}
