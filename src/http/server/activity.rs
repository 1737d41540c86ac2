//! What a connection is doing, and whether it has been at it for too long.
//!
//! Requests only bump counters here. One timer for each connection looks at them every second, so
//! no request sets a timer of its own.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use crate::http::metrics::METRICS;

pub const CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// From the connection's start, or the first byte of a later request, to the end of the headers.
pub const HEADER_SECONDS: u32 = 10;
/// A client must take this many bytes of its answers in so many seconds.
const WRITE_BYTES: u64 = 64 << 10;
const WRITE_SECONDS: u32 = 10;

#[derive(Default)]
pub struct Activity {
    /// Requests whose headers have arrived, whose answer is ready, and whose answer is written or dropped.
    begun: AtomicU64,
    answered: AtomicU64,
    ended: AtomicU64,
    written: AtomicU64,
    /// Whether bytes have arrived since the last request ended.
    heard: AtomicBool,
    http2: AtomicBool,
}

impl Activity {
    /// Notes that a request's headers have arrived. The request is in flight until the result is dropped.
    pub fn begin(self: &Arc<Self>, http2: bool) -> Exchange {
        self.http2.store(http2, Relaxed);
        self.begun.fetch_add(1, Relaxed);
        METRICS.in_flight.inc();
        Exchange { activity: Arc::clone(self), answered: false }
    }

    pub fn heard(&self) {
        self.heard.store(true, Relaxed);
    }

    pub fn wrote(&self, bytes: usize) {
        self.written.fetch_add(bytes as u64, Relaxed);
    }

    fn begun(&self) -> u64 {
        self.begun.load(Relaxed)
    }

    /// Whether a request is being read, worked on or written.
    pub fn is_open(&self) -> bool {
        self.begun() != self.ended.load(Relaxed)
    }

    /// Whether an HTTP/1 client has sent some or all of a request, and has had nothing of its answer.
    pub fn awaits_answer(&self) -> bool {
        // An HTTP/2 server speaks first, so bytes written before any request give the protocol away too.
        let http2 = self.http2.load(Relaxed) || self.begun() == 0 && self.written.load(Relaxed) > 0;
        !http2 && if self.is_open() { !self.is_writing() } else { self.heard.load(Relaxed) }
    }

    fn is_writing(&self) -> bool {
        self.answered.load(Relaxed) > self.ended.load(Relaxed)
    }

    fn phase(&self) -> Phase {
        if self.is_writing() {
            Phase::Writing
        } else if self.is_open() {
            Phase::Handling
        } else if self.begun() == 0 || self.awaits_answer() {
            Phase::Headers
        } else {
            Phase::Idle
        }
    }
}

/// One request, from its headers until this is dropped with the last byte of its answer.
pub struct Exchange {
    activity: Arc<Activity>,
    answered: bool,
}

impl Exchange {
    pub fn answer(&mut self) {
        if !std::mem::replace(&mut self.answered, true) {
            self.activity.answered.fetch_add(1, Relaxed);
        }
    }
}

impl Drop for Exchange {
    fn drop(&mut self) {
        self.answer();
        self.activity.heard.store(false, Relaxed);
        self.activity.ended.fetch_add(1, Relaxed);
        METRICS.in_flight.dec();
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Headers,
    /// Not timed here: the body and the query have timeouts of their own.
    Handling,
    Writing,
    Idle,
}

/// How long a connection has been in one phase without getting anywhere.
pub struct Watchdog {
    idle_seconds: u32,
    phase: Phase,
    ended: u64,
    written: u64,
    seconds: u32,
}

impl Watchdog {
    pub const fn new(idle_seconds: u32) -> Self {
        Self { idle_seconds, phase: Phase::Headers, ended: 0, written: 0, seconds: 0 }
    }

    /// Call once every [`CHECK_INTERVAL`]. Returns the phase that has run out of time, if one has.
    pub fn check(&mut self, activity: &Activity) -> Option<Phase> {
        let (phase, ended, written) = (activity.phase(), activity.ended.load(Relaxed), activity.written.load(Relaxed));
        if phase != self.phase
            || ended != self.ended
            || phase == Phase::Writing && written - self.written >= WRITE_BYTES
        {
            *self = Self { phase, ended, written, seconds: 0, ..*self };
            return None;
        }
        self.seconds += 1;
        let patience = match phase {
            Phase::Headers => HEADER_SECONDS,
            Phase::Handling => return None,
            Phase::Writing => WRITE_SECONDS,
            Phase::Idle => self.idle_seconds,
        };
        (self.seconds >= patience).then_some(phase)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first phase to run out within five minutes, and after how many seconds.
    fn watch(activity: &Activity, each_second: impl Fn()) -> Option<(Phase, u32)> {
        let mut watchdog = Watchdog::new(75);
        (1..300).find_map(|second| {
            each_second();
            Some((watchdog.check(activity)?, second))
        })
    }

    #[test]
    fn trickling_headers_buy_no_time() {
        let activity = Arc::new(Activity::default());
        assert_eq!(watch(&activity, || activity.heard()), Some((Phase::Headers, 10)));
        drop(activity.begin(false));
        assert_eq!(watch(&activity, || activity.heard()), Some((Phase::Headers, 11)));
    }

    #[test]
    fn a_kept_connection_may_idle_for_longer_and_a_busy_one_for_ever() {
        let activity = Arc::new(Activity::default());
        assert_eq!(watch(&activity, || drop(activity.begin(false))), None);
        assert_eq!(watch(&activity, || ()), Some((Phase::Idle, 76)));
        drop(activity.begin(true));
        assert_eq!(watch(&activity, || activity.heard()), Some((Phase::Idle, 76)), "pings are not headers");
    }

    #[test]
    fn an_answer_must_be_taken_at_a_fair_pace() {
        let activity = Arc::new(Activity::default());
        let mut exchange = activity.begin(false);
        assert_eq!(watch(&activity, || ()), None);
        exchange.answer();
        assert_eq!(watch(&activity, || activity.wrote(10_000)), None);
        assert_eq!(watch(&activity, || activity.wrote(1_000)), Some((Phase::Writing, 11)));
    }
}
