//! `efil serve` over plain HTTP: its guards and limits. The page itself is tested in a browser, in `web/tests`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use serde_json::{Value, json};

use crate::support::{Scratch, efil};

struct Server {
    process: Child,
    port: u16,
    folder: Scratch,
}

struct Response {
    status: u16,
    head: String,
    body: String,
}

impl Server {
    fn start(flags: &str) -> Server {
        let (folder, mut command) = (Scratch::new(), Command::new(env!("CARGO_BIN_EXE_efil")));
        command.args(["serve", "--port", "0", "--no-open", "--json"]).args(flags.split_whitespace());
        let mut process = command.current_dir(folder.path("")).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let url = serde_json::from_str::<Value>(&line).unwrap()["url"].as_str().unwrap().to_owned();
        let port = url.strip_prefix("http://127.0.0.1:").unwrap().trim_end_matches('/').parse().unwrap();
        Server { process, port, folder }
    }

    fn send(&self, request_line: &str, headers: &str, body: &str) -> Response {
        let (mut stream, mut text) = (TcpStream::connect(("127.0.0.1", self.port)).unwrap(), String::new());
        let length = body.len();
        let request = format!(
            "{request_line} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Response { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    fn ask(&self, request_line: &str, body: &str) -> Response {
        self.send(request_line, &format!("Host: 127.0.0.1:{}", self.port), body)
    }

    /// The path of a new tab.
    fn open_tab(&self) -> String {
        let welcome: Value = serde_json::from_str(&self.ask("POST /api/tabs", "").body).unwrap();
        format!("/api/tabs/{}", welcome["tab"].as_str().unwrap())
    }

    fn order(&self, tab: &str, orders: Value) -> Response {
        self.ask(&format!("POST {tab}/jobs"), &orders.to_string())
    }

    /// Gives orders, and waits for the report of a job's end.
    fn finish(&self, tab: &str, mut orders: Value) -> Value {
        loop {
            let response = self.order(tab, std::mem::replace(&mut orders, json!({})));
            let reports: Vec<Value> = serde_json::from_str(&response.body).expect(&response.body);
            assert!(!reports.is_empty());
            if let Some(report) = reports.into_iter().find(|report| report["progress"].is_null()) {
                return report;
            }
        }
    }

    fn change(&self, tab: &str, change: Value) -> Value {
        self.finish(tab, json!({ "start": [0, { "change": change }] }))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// A chaotic torus, and a question about it that does not end.
const CHAOS: &str = "acorn --rule B2/S --grid torus:99x101 --threads 1";

fn endless(id: u64) -> Value {
    json!({ "start": [id, { "question": { "kind": "export", "extension": "svg", "generations": "1e18" } }] })
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
fn every_file_of_the_page_is_served_under_a_policy_and_nothing_else_is() {
    let (server, page) = (Server::start(""), Path::new(env!("CARGO_MANIFEST_DIR")).join("web/page"));
    for path in files_under(&page) {
        let response = server.ask(&format!("GET /{}", path.strip_prefix(&page).unwrap().display()), "");
        assert!(response.body == fs::read_to_string(&path).unwrap(), "{}", path.display());
        assert!(response.head.contains("content-security-policy: default-src 'self'"));
    }
    server.folder.write("notes.txt", "mine");
    for path in ["/notes.txt", "/../package.json", "/core/"] {
        assert_eq!(server.ask(&format!("GET {path}"), "").status, 404);
    }
}

#[test]
fn other_hosts_and_origins_are_refused_and_a_forwarded_port_is_not() {
    let server = Server::start("");
    for (headers, status) in [
        ("Host: localhost:PORT", 200),
        ("Host: 127.0.0.1:PORT\r\nOrigin: http://127.0.0.1:PORT", 200),
        ("Host: elsewhere.invalid:PORT", 403),
        ("Host: 127.0.0.1.invalid:PORT", 403),
        ("Host: localhost:9000\r\nOrigin: http://localhost:9000", 200),
        ("Host: [::1]:9000", 200),
        ("Host: elsewhere.invalid:9000", 403),
        ("Host: localhost:PORT\r\nOrigin: http://localhost:9000", 403),
        ("Accept: */*", 403),
        ("Host: 127.0.0.1:PORT\r\nOrigin: http://elsewhere.invalid", 403),
        ("Host: 127.0.0.1:PORT\r\nOrigin: http://127.0.0.1", 403),
        ("Host: 127.0.0.1:PORT\r\nOrigin: null", 403),
    ] {
        for request in ["GET /", "POST /api/tabs"] {
            let response = server.send(request, &headers.replace("PORT", &server.port.to_string()), "");
            assert_eq!(response.status, status, "{headers}");
        }
    }
}

#[test]
fn a_pattern_from_the_page_is_never_a_file_name_and_no_file_is_written() {
    let server = Server::start("");
    let tab = server.open_tab();
    ["mine.rle", "block"].iter().for_each(|name| server.folder.write(name, "x = 7, y = 1\n7o!"));
    let open = |text: &str| server.change(&tab, json!({ "kind": "open", "content": { "typed": text }, "options": {} }));
    for name in ["mine.rle", server.folder.path("mine.rle").to_str().unwrap()] {
        assert!(open(name)["fault"]["message"].is_string(), "{name}");
    }
    assert_eq!(open("block")["result"]["board"]["population"], "4");
    let export = json!({ "start": [1, { "question": { "kind": "export", "extension": "png" } }] });
    assert!(server.finish(&tab, export)["result"]["value"]["bytes"].is_string());
    assert_eq!(files_under(&server.folder.path("")).len(), 2);
}

#[test]
fn what_is_too_large_or_malformed_is_refused_with_the_cause() {
    let server = Server::start("--memory 320M");
    let tab = server.open_tab();
    let refusal = server.ask(&format!("POST {tab}/jobs"), &" ".repeat((4 << 20) + 1));
    assert_eq!((refusal.status, refusal.body.as_str()), (413, "a request has at most 4194304 bytes"));
    assert_eq!(server.order(&tab, json!({ "start": [1, { "change": { "kind": "dance" } }] })).status, 400);
    assert_eq!(server.order("/api/tabs/unknown", json!({})).status, 410);
    let damaged = server.change(&tab, json!({ "kind": "restore", "saved": "{}", "generation": "0" }));
    assert!(damaged["fault"]["message"].as_str().unwrap().contains("damaged"));
    let vast = json!({ "kind": "open", "content": { "typed": "x = 1, y = 1\n500000000o!" }, "options": {} });
    assert_eq!(server.change(&tab, vast)["fault"]["gave_up"], "memory");
    efil("serve --port 0 --no-open --memory 10M").refuses("at least 256M");
}

#[test]
fn questions_are_limited_and_stopping_one_or_closing_its_tab_makes_room() {
    let server = Server::start(CHAOS);
    let (busy, other) = (server.open_tab(), server.open_tab());
    (1..=8).for_each(|id| assert_eq!(server.order(&busy, endless(id)).status, 200));
    let refusal = server.order(&other, endless(1));
    assert!(refusal.status == 429 && refusal.body.contains("8 questions"), "{}", refusal.body);
    assert_eq!(server.change(&other, json!({ "kind": "go", "generation": "1" }))["result"]["board"]["generation"], "1");
    assert_eq!(server.finish(&busy, json!({ "stop": [3] }))["fault"]["gave_up"], "interrupted");
    server.ask(&format!("POST {busy}/close"), "");
    (1..=8).for_each(|id| assert_eq!(server.order(&other, endless(id)).status, 200));
}

#[test]
fn an_idle_tab_makes_way_for_a_new_one_and_a_silent_tabs_work_stops() {
    let server = Server::start(CHAOS);
    let (busy, idle) = (server.open_tab(), server.open_tab());
    server.order(&busy, endless(1));
    (0..8).for_each(|_| drop(server.open_tab()));
    assert_eq!(server.order(&idle, json!({})).status, 410);
    // Asking ends the silence, so a server that was slow to notice gets another.
    let is_stopped = |_| {
        thread::sleep(Duration::from_millis(5500));
        server.order(&busy, json!({})).body.contains("interrupted")
    };
    assert!((0..10).any(is_stopped));
}

#[test]
fn a_port_in_use_gets_a_clear_error() {
    let server = Server::start("");
    efil(&format!("serve --no-open --port {}", server.port)).refuses(&format!("port {}: it is in use", server.port));
}
