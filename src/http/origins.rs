//! Which web pages may call the service.
//!
//! Bodies are read whatever their `Content-Type`, so a browser would let any page post here without asking first. On a
//! server without keys, such requests are known by their `Origin` header, and refused. With keys there is no need: a
//! browser sends another site's `Authorization` only after a preflight request, and that is refused.

use std::net::IpAddr;

use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Method, header};

use super::problem::{Code, Problem, excerpt};

pub struct AllowedOrigins {
    /// The values of `--cors-origins`: each as a browser writes it, or `*`.
    pub listed: Vec<String>,
    pub has_keys: bool,
}

impl AllowedOrigins {
    /// Whether `request` comes from a page whose origin is listed.
    pub fn lists(&self, request: &Request) -> bool {
        let origin = request.headers().get(header::ORIGIN);
        origin.is_some_and(|origin| self.listed.iter().any(|listed| listed == "*" || listed == origin))
    }

    /// Refuses a request from a web page, unless the page is this server's own or its origin is listed.
    pub fn admit(&self, request: &Request) -> Result<(), Problem> {
        if self.has_keys && request.method() != Method::OPTIONS {
            return Ok(());
        }
        let refused = match request.headers().get(header::ORIGIN) {
            Some(origin) if self.lists(request) || self.is_own(origin, request) => return Ok(()),
            Some(origin) => String::from_utf8_lossy(origin.as_bytes()).into_owned(),
            // A page's reads of its own origin have no `Origin`.
            None => match host_of(request) {
                Some(host)
                    if request.method().is_safe() && is_browser(request.headers()) && self.may_be_rebound(host) =>
                {
                    format!("http://{host}")
                }
                _ => return Ok(()),
            },
        };
        let detail =
            format!("pages of the origin {} may not call this server; --cors-origins allows it", excerpt(&refused));
        Err(Problem::new(Code::Forbidden, detail))
    }

    fn is_own(&self, origin: &HeaderValue, request: &Request) -> bool {
        let Some((_, site)) = origin.to_str().ok().and_then(|origin| origin.split_once("://")) else { return false };
        // `Sec-Fetch-Site` also holds behind a proxy that rewrites `Host`.
        let is_same = request.headers().get("sec-fetch-site").is_some_and(|relation| relation == "same-origin")
            || host_of(request).is_some_and(|host| host.eq_ignore_ascii_case(site));
        is_same && !self.may_be_rebound(site)
    }

    /// Whether `host` may be a site that has pointed its own name at this server's address, to pass for this server's origin.
    fn may_be_rebound(&self, host: &str) -> bool {
        let name_of = |host: &str| Some(host.parse::<Authority>().ok()?.host().to_ascii_lowercase());
        let name = name_of(host).unwrap_or_default();
        // A proxy may leave the port out of `Host`.
        let is_named_by =
            |listed: &String| listed.split_once("://").and_then(|(_, site)| name_of(site)).as_ref() == Some(&name);
        !is_local_name(&name) && !self.listed.iter().any(|listed| listed == "*" || is_named_by(listed))
    }
}

fn host_of(request: &Request) -> Option<&str> {
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok());
    host.or(request.uri().authority().map(Authority::as_str))
}

/// Tells browsers from game servers, which may call by any name.
///
/// Some browsers let a page replace `User-Agent`, but it cannot remove `Accept-Language`. Node's `fetch` sends that too,
/// with a `Sec-Fetch-Mode` but no `Sec-Fetch-Site`. A browser sends both of those or neither, and a page can set none.
fn is_browser(headers: &HeaderMap) -> bool {
    headers.get(header::USER_AGENT).is_some_and(|agent| agent.as_bytes().starts_with(b"Mozilla/"))
        || headers.contains_key("sec-fetch-site")
        || headers.contains_key(header::ACCEPT_LANGUAGE) && !headers.contains_key("sec-fetch-mode")
}

fn is_local_name(host: &str) -> bool {
    host == "localhost" || host.ends_with(".localhost") || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
}
