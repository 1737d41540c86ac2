//! Which web pages may call the service.
//!
//! Bodies are read whatever their `Content-Type`, so a browser would let any page post here
//! without asking first. Such requests are known by their `Origin` header, and refused.

use std::net::IpAddr;
use std::time::Duration;

use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderValue, Method, header};
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

use super::problem::{Code, Problem, excerpt};
use super::request_id;

const PREFLIGHT_LIFE: Duration = Duration::from_secs(600);

pub struct Origins {
    allowed: Vec<String>,
    /// Whether being on this machine is all that protects the server.
    local_and_open: bool,
    cors: CorsLayer,
}

impl Origins {
    /// Each of `allowed` is as a browser writes it, or `*`.
    pub fn new(allowed: Vec<String>, local_and_open: bool) -> Self {
        let cors = CorsLayer::new()
            .allow_origin(AllowOrigin::mirror_request())
            .allow_methods([Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE])
            .allow_headers(AllowHeaders::mirror_request())
            .expose_headers([header::ETAG, header::LOCATION, header::RETRY_AFTER, request_id::HEADER])
            .max_age(PREFLIGHT_LIFE);
        Self { allowed, local_and_open, cors }
    }

    /// The layer that answers for the page that sent `request`, if `--cors-origins` names it.
    pub fn cors_for(&self, request: &Request) -> Option<&CorsLayer> {
        let origin = request.headers().get(header::ORIGIN)?;
        self.allowed.iter().any(|allowed| allowed == "*" || allowed == origin).then_some(&self.cors)
    }

    /// Lets in what no page sent, and what the server's own pages or the allowed ones did.
    pub fn admit(&self, request: &Request) -> Result<(), Problem> {
        let Some(origin) = request.headers().get(header::ORIGIN) else { return Ok(()) };
        if self.cors_for(request).is_some() || self.is_own(origin, request) {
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
        // The browser's word also holds behind a proxy that rewrites `Host`.
        headers.get("sec-fetch-site").is_some_and(|relation| relation == "same-origin")
            || host.or(request.uri().authority().map(Authority::as_str)).is_some_and(|host| site == host)
    }
}

fn is_local_name(host: &str) -> bool {
    host == "localhost" || host.ends_with(".localhost") || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
}
