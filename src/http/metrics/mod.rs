//! What `/metrics` tells. Every label takes its values from a fixed list.

mod readings;

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use axum::http::Method;
use prometheus_client::encoding::{EncodeLabelSet, prometheus_text};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use super::problem::Code;
use crate::service::Service;

/// Finer around a game's tick of 50 ms.
const LATENCY_BUCKETS: [f64; 14] =
    [1e-4, 2.5e-4, 5e-4, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0, 30.0];

const METHODS: [&str; 7] = ["POST", "GET", "PATCH", "PUT", "DELETE", "HEAD", "OPTIONS"];
const SHED_REASONS: [(Code, &str); 3] = [
    (Code::Overloaded, "overloaded"),
    (Code::StoreUnavailable, "store_unavailable"),
    (Code::ShuttingDown, "shutting_down"),
];

pub static METRICS: LazyLock<Metrics> = LazyLock::new(Metrics::new);

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct RequestLabels {
    route: &'static str,
    method: &'static str,
    status: u16,
}

impl RequestLabels {
    fn new(route: Option<&'static str>, method: &Method, status: u16) -> Self {
        // The assets, whose path ends in a wildcard, have no series of their own.
        let route = route.filter(|route| !route.contains('*')).unwrap_or("other");
        Self { route, method: METHODS.into_iter().find(|name| method == name).unwrap_or("other"), status }
    }
}

type Label = [(&'static str, &'static str); 1];

/// What the HTTP layer counts itself. The rest is read from the service at each scrape.
pub struct Metrics {
    requests: Family<RequestLabels, Counter>,
    latency: Family<Label, Histogram, fn() -> Histogram>,
    shed: Family<Label, Counter>,
    internal_errors: Counter,
    pub in_flight: Gauge,
    pub connections: Gauge,
    pub connections_refused: Counter,
}

impl Metrics {
    fn new() -> Self {
        let shed = Family::<Label, Counter>::default();
        // A series that appears only with its first event hides that event from `rate`.
        for (_, reason) in SHED_REASONS {
            shed.get_or_create(&[("reason", reason)]).inc_by(0);
        }
        Self {
            requests: Family::default(),
            latency: Family::new_with_constructor(|| Histogram::new(LATENCY_BUCKETS)),
            shed,
            internal_errors: Counter::default(),
            in_flight: Gauge::default(),
            connections: Gauge::default(),
            connections_refused: Counter::default(),
        }
    }

    /// Starts the count of a route's 500s at 0, so that an alert on their rate sees the first.
    pub fn declare(&self, route: &'static str, method: &Method) {
        self.requests.get_or_create(&RequestLabels::new(Some(route), method, 500)).inc_by(0);
    }

    /// Counts an answer. `route` is the declared path that matched, if any did.
    pub fn count(&self, route: Option<&'static str>, method: &Method, status: u16, code: Option<Code>, took: Duration) {
        let labels = RequestLabels::new(route, method, status);
        self.requests.get_or_create(&labels).inc();
        self.latency.get_or_create(&[("route", labels.route)]).observe(took.as_secs_f64());
        code.into_iter().for_each(|code| self.count_problem(code));
    }

    /// Counts a request that failed, alone or inside a tick, if the server is at fault.
    pub fn count_problem(&self, code: Code) {
        if let Some((_, reason)) = SHED_REASONS.into_iter().find(|&(shed, _)| shed == code) {
            self.shed.get_or_create(&[("reason", reason)]).inc();
        } else if code == Code::Internal {
            self.internal_errors.inc();
        }
    }

    /// All metrics in Prometheus's text format.
    pub fn text(&self, service: Arc<Service>) -> Result<String, std::fmt::Error> {
        let mut registry = Registry::with_prefix("gridway");
        registry.register("http_requests", "Requests answered", self.requests.clone());
        registry.register(
            "http_request_duration_seconds",
            "Time from a request's headers to its answer",
            self.latency.clone(),
        );
        registry.register(
            "http_requests_in_flight",
            "Requests being read, worked on or written",
            self.in_flight.clone(),
        );
        registry.register("shed_requests", "Requests refused with 503, alone or inside a tick", self.shed.clone());
        registry.register(
            "internal_errors",
            "Requests that failed with 500, alone or inside a tick",
            self.internal_errors.clone(),
        );
        registry.register("connections", "Open connections", self.connections.clone());
        registry.register(
            "connections_refused",
            "Connections over --max-connections",
            self.connections_refused.clone(),
        );
        registry.register_collector(Box::new(readings::Readings(service)));
        let mut text = String::new();
        prometheus_text::encode(&mut text, &registry).map(|()| text)
    }
}
