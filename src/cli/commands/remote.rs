//! The running server that a command talks to.

use std::sync::Arc;
use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use ureq::http::Response;
use ureq::tls::TlsConfig;
use ureq::typestate::WithBody;
use ureq::{Agent, AsSendBody, Body, RequestBuilder};

const DEFAULT_URL: &str = "http://127.0.0.1:8080";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// The largest uploads take some seconds.
const TIMEOUT: Duration = Duration::from_secs(300);
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_').remove(b':');

pub struct Remote {
    agent: Agent,
    /// The address has no slash at its end.
    url: String,
    key: Option<String>,
}

/// Why a call has no answer.
pub struct Failure {
    pub message: String,
    /// The server's problem, or null if it sent none.
    pub problem: Value,
}

impl From<Failure> for String {
    fn from(failure: Failure) -> Self {
        failure.message
    }
}

/// Escapes text for one segment of a path, or for a header.
pub fn escaped(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED).to_string()
}

impl Remote {
    /// The server that `GRIDWAY_URL` names, with the key in `GRIDWAY_KEY`.
    pub fn from_variables() -> Self {
        let read = |name| std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|it| !it.is_empty());
        Self::new(read("GRIDWAY_URL").as_deref().unwrap_or(DEFAULT_URL), read("GRIDWAY_KEY"), TIMEOUT)
    }

    pub fn new(url: &str, key: Option<String>, timeout: Duration) -> Self {
        #[allow(deprecated, reason = "the store uses ring too, as it builds far sooner than aws-lc")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let config = Agent::config_builder()
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build())
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_global(Some(timeout));
        let scheme = if url.contains("://") { "" } else { "http://" };
        Self { agent: config.build().into(), url: format!("{scheme}{}", url.trim_end_matches('/')), key }
    }

    /// The server's address without a password that it may hold.
    pub fn shown(&self) -> String {
        let (scheme, rest) = self.url.split_once("://").unwrap_or_default();
        format!("{scheme}://{}", rest.rsplit('@').next().unwrap_or_default())
    }

    pub fn get(&self, path: &str) -> Result<Vec<u8>, Failure> {
        self.answer(self.with_key(self.agent.get(format!("{}{path}", self.url))).call())
    }

    pub fn get_json(&self, path: &str) -> Result<Value, Failure> {
        self.json(&self.get(path)?)
    }

    pub fn post(&self, path: &str, body: impl AsSendBody) -> Result<Value, Failure> {
        self.send(self.agent.post(format!("{}{path}", self.url)), body)
    }

    pub fn put(&self, path: &str, body: impl AsSendBody) -> Result<Value, Failure> {
        self.send(self.agent.put(format!("{}{path}", self.url)), body)
    }

    fn send(&self, request: RequestBuilder<WithBody>, body: impl AsSendBody) -> Result<Value, Failure> {
        // With `Expect`, a server that refuses the headers says why, and does not hang up on a long body.
        self.json(&self.answer(self.with_key(request).header("expect", "100-continue").send(body))?)
    }

    fn with_key<B>(&self, request: RequestBuilder<B>) -> RequestBuilder<B> {
        match &self.key {
            Some(key) => request.header("authorization", format!("Bearer {key}")),
            None => request,
        }
    }

    fn answer(&self, response: Result<Response<Body>, ureq::Error>) -> Result<Vec<u8>, Failure> {
        let unreachable = |error: ureq::Error| {
            let cause =
                if let ureq::Error::BadUri(_) = error { "that is no address".into() } else { error.to_string() };
            self.failure(&format!("cannot be reached: {cause}"))
        };
        let mut response = response.map_err(unreachable)?;
        let body = response.body_mut().with_config().read_to_vec().map_err(unreachable)?;
        if response.status().is_success() {
            return Ok(body);
        }
        let problem: Value = serde_json::from_slice(&body).unwrap_or_default();
        let Some(detail) = problem["detail"].as_str() else {
            return Err(self.failure(&format!("answered {}", response.status())));
        };
        let needs_key = matches!(problem["code"].as_str(), Some("unauthorized" | "forbidden"));
        let advice = if needs_key { "\nThis command takes its key from GRIDWAY_KEY." } else { "" };
        Err(Failure { message: format!("{detail}{advice}"), problem })
    }

    fn json(&self, body: &[u8]) -> Result<Value, Failure> {
        serde_json::from_slice(body).map_err(|_| self.failure("does not answer as gridway does"))
    }

    fn failure(&self, predicate: &str) -> Failure {
        Failure { message: format!("the server at {} {predicate}", self.shown()), problem: Value::Null }
    }
}
