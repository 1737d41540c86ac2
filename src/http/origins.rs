//! Which web pages may call the service.
//!
//! Bodies are read whatever their `Content-Type`, so a browser would let any page post here
//! without asking first. Such requests are known by their `Origin` header, and refused.

use std::net::IpAddr;

use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderValue, header};

use super::problem::{Code, Problem, excerpt};

pub struct AllowedOrigins {
    /// The values of `--cors-origins`: each as a browser writes it, or `*`.
    pub listed: Vec<String>,
    /// Whether the server listens on loopback without keys, so that only being on this machine protects it.
    pub local_and_open: bool,
}

impl AllowedOrigins {
    /// Whether `request` comes from a page whose origin is listed.
    pub fn lists(&self, request: &Request) -> bool {
        let origin = request.headers().get(header::ORIGIN);
        origin.is_some_and(|origin| self.listed.iter().any(|listed| listed == "*" || listed == origin))
    }

    /// Refuses a request from a web page, unless the page is this server's own or its origin is listed.
    pub fn admit(&self, request: &Request) -> Result<(), Problem> {
        let Some(origin) = request.headers().get(header::ORIGIN) else { return Ok(()) };
        if self.lists(request) || self.is_own(origin, request) {
            return Ok(());
        }
        let origin = String::from_utf8_lossy(origin.as_bytes());
        let detail =
            format!("pages of the origin {} may not call this server; --cors-origins allows it", excerpt(&origin));
        Err(Problem::new(Code::Forbidden, detail))
    }

    fn is_own(&self, origin: &HeaderValue, request: &Request) -> bool {
        let site = origin.to_str().ok().and_then(|origin| origin.split_once("://")?.1.parse::<Authority>().ok());
        let Some(site) = site else { return false };
        // Any site can point its own name at 127.0.0.1, and would then pass for this server's origin.
        if self.local_and_open && !is_local_name(site.host()) {
            return false;
        }
        let headers = request.headers();
        let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
        // `Sec-Fetch-Site` also holds behind a proxy that rewrites `Host`.
        headers.get("sec-fetch-site").is_some_and(|relation| relation == "same-origin")
            || host.or(request.uri().authority().map(Authority::as_str)).is_some_and(|host| site == host)
    }
}

fn is_local_name(host: &str) -> bool {
    host == "localhost" || host.ends_with(".localhost") || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
}
