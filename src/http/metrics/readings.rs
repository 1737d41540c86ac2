//! The metrics that are read from the service when they are scraped.

use std::fmt;
use std::sync::Arc;

use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeCounterValue, EncodeMetric, NoLabelSet};
use prometheus_client::metrics::MetricType;
use prometheus_client::metrics::counter::ConstCounter;

use crate::engine::{Method, Status};
use crate::service::{Lane, SEARCH_BUCKETS_US, Service, Tally};

const METHODS: [(Method, &str); 4] =
    [(Method::Astar, "astar"), (Method::Dijkstra, "dijkstra"), (Method::Jps, "jps"), (Method::Index, "index")];
const STATUSES: [(Status, &str); 4] =
    [(Status::Found, "found"), (Status::NoPath, "no_path"), (Status::Closest, "closest"), (Status::GaveUp, "gave_up")];

pub struct Readings(pub Arc<Service>);

impl fmt::Debug for Readings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Readings")
    }
}

impl Collector for Readings {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        let (service, out) = (&self.0, &mut encoder);
        searches(out, &service.executor.tally())?;
        lanes(out, "queue_depth", "Jobs waiting for a thread.", |lane| service.pool.waiting(lane))?;
        lanes(out, "busy_workers", "Threads at work.", |lane| service.pool.running(lane))?;
        gauge(out, "workers", "Threads in each lane.", service.pool.workers())?;
        gauge(out, "buffer_bytes", "Bodies being read and answers being written.", service.buffers.held_bytes())?;
        gauge(out, "buffer_limit_bytes", "The value of --buffer-mb.", service.limits.buffer_bytes)?;
        gauge(out, "cache_limit_bytes", "The value of --cache-mb.", service.limits.cache_bytes)?;

        let maps = service.maps.stats();
        gauge(out, "cache_maps", "Maps held in memory.", maps.cached_maps)?;
        gauge(out, "cache_bytes", "Memory of maps, their views and their indexes.", maps.bytes)?;
        counter(out, "cache_hits", "Maps found in memory.", maps.hits)?;
        counter(out, "cache_misses", "Maps asked of the store.", maps.misses)?;
        counter(out, "cache_evictions", "Maps dropped from memory to make room.", maps.evictions)?;
        counter(out, "index_builds", "Index builds.", maps.index_builds)?;
        counter(out, "index_build_seconds", "Time spent on index builds.", maps.index_seconds)?;
        gauge(out, "store_up", "1 if the store answers and takes writes.", maps.store_up.into())?;
        counter(out, "store_errors", "Calls to the store that failed.", maps.store_errors)
    }
}

fn searches(out: &mut DescriptorEncoder, tally: &Tally) -> fmt::Result {
    let help = "Time of one path search, alone or in a batch.";
    let mut family = out.encode_descriptor("search_duration_seconds", help, None, MetricType::Histogram)?;
    for (method, name) in METHODS {
        let (counts, sum_us) = tally.histogram(method);
        let ends = SEARCH_BUCKETS_US.iter().map(|us| us / 1e6).chain([f64::INFINITY]);
        let buckets: Vec<(f64, u64)> = ends.zip(counts.iter().copied()).collect();
        let (label, count) = ([("algorithm", name)], counts.iter().sum());
        family.encode_family(&label)?.encode_histogram::<NoLabelSet>(sum_us / 1e6, count, &buckets, None)?;
    }
    let mut family = out.encode_descriptor("paths", "Path queries answered.", None, MetricType::Counter)?;
    STATUSES.into_iter().try_for_each(|(status, name)| {
        ConstCounter::new(tally.answers(status)).encode(family.encode_family(&[("status", name)])?)
    })
}

fn lanes(out: &mut DescriptorEncoder, name: &str, help: &str, read: impl Fn(Lane) -> usize) -> fmt::Result {
    let mut family = out.encode_descriptor(name, help, None, MetricType::Gauge)?;
    Lane::ALL
        .into_iter()
        .try_for_each(|lane| family.encode_family(&[("lane", lane.name())])?.encode_gauge(&(read(lane) as i64)))
}

fn gauge(out: &mut DescriptorEncoder, name: &str, help: &str, value: usize) -> fmt::Result {
    out.encode_descriptor(name, help, None, MetricType::Gauge)?.encode_gauge(&(value as i64))
}

fn counter(out: &mut DescriptorEncoder, name: &str, help: &str, value: impl EncodeCounterValue) -> fmt::Result {
    ConstCounter::new(value).encode(out.encode_descriptor(name, help, None, MetricType::Counter)?)
}
