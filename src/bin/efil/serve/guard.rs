//! Keeping other sites out.
//!
//! Any page in the user's browser can send requests to a loopback port, and by rebinding its own name it could read
//! the answers. The browser reports the one in `Origin` and the other in `Host`, and lets no page forge either.
//!
//! The port in `Host` may be any, since a tunnel such as `ssh -L` has its own. A page on another local port is still
//! another origin.

use axum::http::HeaderMap;
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::uri::Authority;

const LOOPBACK_NAMES: [&str; 3] = ["127.0.0.1", "[::1]", "localhost"];

const POLICY: &str = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; \
                      frame-ancestors 'none'; require-trusted-types-for 'script'";

const HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
    // Another release of efil may answer at this address tomorrow.
    (header::CACHE_CONTROL, "no-cache"),
];

/// Adds what every response carries.
pub fn protect(headers: &mut HeaderMap) {
    headers.extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
}

pub fn is_from_the_page(headers: &HeaderMap) -> bool {
    let Some(Ok(host)) = headers.get(header::HOST).map(|host| Authority::try_from(host.as_bytes())) else {
        return false;
    };
    LOOPBACK_NAMES.iter().any(|name| name.eq_ignore_ascii_case(host.host()))
        && headers.get_all(header::ORIGIN).iter().all(|origin| *origin == format!("http://{host}"))
}
