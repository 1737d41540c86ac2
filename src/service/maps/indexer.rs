//! Building indexes in the background, one at a time.
//!
//! A task chooses the maps, and a thread of low priority builds. The thread never touches the cache:
//! it may be kept off the processor for long, and must not hold a lock that queries need meanwhile.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use tokio::sync::{Notify, oneshot};
use tokio::time::timeout;

use super::cache::{Cache, Entry};
use super::eviction::Evictor;
use crate::engine::{IndexCaps, PreparedMap, Urgency};
use crate::lock::locked;

/// How long edits must pause before an index that still helps is built again.
const EDIT_PAUSE: Duration = Duration::from_secs(1);
/// While edits go on, a map rests this many times as long as its last build took.
const REST: u32 = 4;
/// How often the cache is searched for maps that want an index, while it is in use.
const SCAN_INTERVAL: Duration = Duration::from_millis(200);
/// How often a build checks that its map is still in the cache.
const CHECK_INTERVAL: Duration = Duration::from_millis(10);

pub struct Indexer {
    cache: Arc<Cache>,
    evictor: Arc<Evictor>,
    woken: Notify,
    /// Held for the length of a build.
    building: tokio::sync::Mutex<()>,
    /// The cancel flag of the latest build.
    cancel: Mutex<Arc<AtomicBool>>,
    /// By id, when the maps that were built lately may be built again among edits.
    resting: Mutex<HashMap<String, Instant>>,
    totals: Mutex<BuildTotals>,
}

/// The builds that have ended, cancelled ones included.
#[derive(Clone, Copy, Default)]
pub struct BuildTotals {
    pub count: u64,
    pub time: Duration,
}

/// Stops the build when the task that waits for it is dropped, as at shutdown.
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Indexer {
    pub fn new(cache: &Arc<Cache>, evictor: &Arc<Evictor>) -> Self {
        Self {
            cache: Arc::clone(cache),
            evictor: Arc::clone(evictor),
            woken: Notify::new(),
            building: tokio::sync::Mutex::default(),
            cancel: Mutex::default(),
            resting: Mutex::default(),
            totals: Mutex::default(),
        }
    }

    /// Starts a scan for maps that want an index, without waiting for the interval.
    pub fn wake(&self) {
        self.woken.notify_one();
    }

    /// Cancels the build that is under way, and waits until its memory is free.
    pub async fn interrupt(&self) {
        locked(&self.cancel).store(true, Ordering::Relaxed);
        drop(self.building.lock().await);
    }

    pub fn totals(&self) -> BuildTotals {
        *locked(&self.totals)
    }

    /// Scans the cache and builds what is due, for ever. Scanning stops while no queries arrive.
    pub async fn run(self: Arc<Self>, query_timeout: Duration) {
        // A query marks its map as wanting an index, tells nobody else, and may do so until its timeout.
        let idle_after = query_timeout.saturating_add(2 * EDIT_PAUSE);
        let (mut queries, mut active) = (0, Instant::now());
        loop {
            let woken = timeout(SCAN_INTERVAL, self.woken.notified()).await.is_ok();
            let queries_now = self.cache.hits() + self.cache.misses();
            if woken || queries_now != queries {
                (queries, active) = (queries_now, Instant::now());
            }
            if active.elapsed() < idle_after && self.build_what_is_due().await {
                active = Instant::now();
            }
        }
    }

    /// Builds the indexes that are due, most recently used map first. Returns whether any map wants one, due or not.
    async fn build_what_is_due(&self) -> bool {
        let (scanned, wanting) = (Instant::now(), self.cache.ids(|entry| entry.map().index_urgency().is_some()));
        locked(&self.resting).retain(|_, until| *until > scanned);
        for id in wanting.iter().rev() {
            let due = self.cache.peek(id).and_then(|entry| Some((self.due(&entry)?, Arc::clone(entry.map()))));
            if let Some((least, map)) = due {
                self.build(id, map, least).await;
                if scanned.elapsed() > SCAN_INTERVAL {
                    self.wake();
                    break;
                }
            }
        }
        !wanting.is_empty()
    }

    /// If a map has indexes to build now, returns the least urgency of those.
    fn due(&self, entry: &Entry) -> Option<Urgency> {
        let is_paused = entry.edited.is_none_or(|edited| edited.elapsed() >= EDIT_PAUSE);
        let least = if is_paused { Urgency::OncePaused } else { Urgency::Now };
        let is_resting = !is_paused && locked(&self.resting).contains_key(&entry.version.id);
        (entry.map().index_urgency() >= Some(least) && !is_resting).then_some(least)
    }

    async fn build(&self, id: &str, map: Arc<PreparedMap>, least: Urgency) {
        let _building = self.building.lock().await;
        let (started, cancel) = (Instant::now(), CancelOnDrop(Arc::default()));
        *locked(&self.cancel) = Arc::clone(&cancel.0);
        let Some(caps) = self.evictor.make_room_for_index(&map).map(IndexCaps::of_bytes) else {
            // The first query that needs an index will ask for it again.
            return map.shed_indexes();
        };
        let outlasts_edits = map.index_urgency() == Some(Urgency::Now);
        let (finish, mut done) = oneshot::channel();
        let (built, flag) = (Arc::clone(&map), Arc::clone(&cancel.0));
        let thread = thread::Builder::new().name("gridway-index".into()).spawn(move || {
            build_at_low_priority(built, least, &caps, &flag);
            finish.send(())
        });
        if let Err(error) = thread {
            return tracing::warn!(%error, "no thread could be started to build an index");
        }
        let mut holder = Some(id.to_owned());
        while timeout(CHECK_INTERVAL, &mut done).await.is_err() {
            holder = holder.and_then(|id| self.holder_of(&map, id, outlasts_edits));
            if holder.is_none() {
                cancel.0.store(true, Ordering::Relaxed);
            }
        }
        locked(&self.resting).insert(id.to_owned(), Instant::now() + REST * started.elapsed());
        let mut totals = locked(&self.totals);
        totals.count += 1;
        totals.time += started.elapsed();
    }

    /// Returns an id under which `map` is cached: `likely` if that still holds it, else a clone's. With
    /// `or_edited`, `likely` may hold a version that edits have made since.
    fn holder_of(&self, map: &Arc<PreparedMap>, likely: String, or_edited: bool) -> Option<String> {
        let holds = |entry: &Entry| Arc::ptr_eq(entry.map(), map);
        if self.cache.peek(&likely).is_some_and(|entry| holds(&entry) || (or_edited && entry.edited.is_some())) {
            return Some(likely);
        }
        self.cache.ids(holds).pop()
    }
}

fn build_at_low_priority(map: Arc<PreparedMap>, least: Urgency, caps: &IndexCaps, cancel: &AtomicBool) {
    #[cfg(target_os = "linux")]
    // SAFETY: it takes no pointers. On Linux it sets the priority of the calling thread alone.
    unsafe {
        // At 10 a build gets a tenth of a busy core, so it ends even under full load.
        libc::setpriority(libc::PRIO_PROCESS, 0, 10);
    }
    if catch_unwind(AssertUnwindSafe(|| map.build_index(least, caps, cancel))).is_err() {
        // Otherwise the build that panicked would be tried again and again.
        map.shed_indexes();
    }
}
