//! Keeping other sites out.
//!
//! Any page in the user's browser can send requests to a loopback port, and by rebinding its own name it could read
//! the answers. The browser reports the one in `Origin` and the other in `Host`, and lets no page forge either.

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const HTTP_PORT: u16 = 80;

const POLICY: &str = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; \
                      frame-ancestors 'none'; require-trusted-types-for 'script'";

const HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
    // Another release of efil may answer at this address tomorrow.
    (header::CACHE_CONTROL, "no-cache"),
];

pub async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    let mut response = match is_from_the_page(request.headers(), port) {
        true => next.run(request).await,
        false => (StatusCode::FORBIDDEN, format!("efil serves only its own page, at http://127.0.0.1:{port}/\n"))
            .into_response(),
    };
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

fn is_from_the_page(headers: &HeaderMap, port: u16) -> bool {
    let is_own = |host: &str| {
        let name = host.strip_suffix(&format!(":{port}")).or((port == HTTP_PORT).then_some(host));
        name.is_some_and(|name| name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
    };
    let Some(host) = headers.get(header::HOST).and_then(|host| host.to_str().ok()) else { return false };
    is_own(host) && headers.get_all(header::ORIGIN).iter().all(|origin| *origin == format!("http://{host}"))
}
