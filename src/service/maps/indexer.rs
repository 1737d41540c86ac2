//! Building indexes in the background, one at a time.
//!
//! A task chooses the maps, and a thread of low priority builds. The thread never touches the cache:
//! it may be kept off the processor for long, and must not hold a lock that queries need meanwhile.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use tokio::sync::{Notify, oneshot};
use tokio::time::timeout;

use super::cache::Entry;
use super::{Inner, locked};
use crate::engine::{IndexCaps, PreparedMap};
use crate::service::Error;

/// How long edits must pause before a map's index is built again.
const PAUSE: Duration = Duration::from_secs(1);
/// How often the cache is searched for maps that want an index, while it is in use.
const LOOK: Duration = Duration::from_millis(200);
/// How often a build is checked for being of use still.
const WATCH: Duration = Duration::from_millis(10);

struct Job {
    map: Arc<PreparedMap>,
    caps: IndexCaps,
    cancel: Arc<AtomicBool>,
    /// Dropped when the job ends.
    _done: oneshot::Sender<()>,
}

pub struct Indexer {
    jobs: mpsc::Sender<Job>,
    uploaded: Notify,
    /// Held for the length of a build.
    building: tokio::sync::Mutex<()>,
    cancel: Mutex<Arc<AtomicBool>>,
    totals: Mutex<(u64, Duration)>,
}

/// Stops the thread's job when the task that waits for it is dropped, as at shutdown.
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Indexer {
    pub fn start() -> Result<Self, Error> {
        let (jobs, queue) = mpsc::channel();
        thread::Builder::new()
            .name("gridway-index".into())
            .spawn(move || work(&queue))
            .map_err(|error| Error::Internal(format!("cannot start the thread that builds indexes: {error}")))?;
        Ok(Self {
            jobs,
            uploaded: Notify::new(),
            building: tokio::sync::Mutex::default(),
            cancel: Mutex::default(),
            totals: Mutex::default(),
        })
    }

    pub fn wake(&self) {
        self.uploaded.notify_one();
    }

    /// Cancels the build that is under way, and waits until its memory is free.
    pub async fn interrupt(&self) {
        locked(&self.cancel).store(true, Ordering::Relaxed);
        drop(self.building.lock().await);
    }

    /// The builds that have ended, cancelled ones included, and the time that they took.
    pub fn totals(&self) -> (u64, Duration) {
        *locked(&self.totals)
    }
}

fn work(queue: &mpsc::Receiver<Job>) {
    #[cfg(target_os = "linux")]
    // SAFETY: it takes no pointers. On Linux it sets the priority of the calling thread alone.
    unsafe {
        // At 10 a build gets a tenth of a busy core, so it ends even under full load.
        libc::setpriority(libc::PRIO_PROCESS, 0, 10);
    }
    for job in queue {
        if catch_unwind(AssertUnwindSafe(|| job.map.build_index(&job.caps, &job.cancel))).is_err() {
            // Or it would be tried again and again.
            job.map.shed_indexes();
        }
    }
}

fn is_due(entry: &Entry) -> bool {
    entry.edited.is_none_or(|edited| edited.elapsed() >= PAUSE) && entry.snapshot.map.wants_index()
}

impl Inner {
    pub(super) async fn keep_indexing(self: Arc<Self>) {
        // A query says that it wants an index only to its map, and may do so until its time is up.
        let watchful = self.limits.timeout.saturating_add(2 * PAUSE);
        let (mut queries, mut active) = (0, Instant::now());
        loop {
            let woken = timeout(LOOK, self.indexer.uploaded.notified()).await.is_ok();
            let queries_now = self.cache.hits() + self.cache.misses.load(Ordering::Relaxed);
            if woken || queries_now != queries {
                (queries, active) = (queries_now, Instant::now());
            }
            if active.elapsed() < watchful && self.build_what_is_due().await {
                active = Instant::now();
            }
        }
    }

    /// The most recently used maps come first. Says whether any map wanted an index, now or later.
    async fn build_what_is_due(&self) -> bool {
        let (looked, wanting) = (Instant::now(), self.cache.ids(|entry| entry.snapshot.map.wants_index()));
        for (_, id) in wanting.iter().rev() {
            let due = self.cache.peek(id).filter(|entry| is_due(entry)).map(|entry| Arc::clone(&entry.snapshot.map));
            if let Some(map) = due {
                self.build(id, map).await;
                if looked.elapsed() > LOOK {
                    self.indexer.wake();
                    break;
                }
            }
        }
        !wanting.is_empty()
    }

    async fn build(&self, id: &str, map: Arc<PreparedMap>) {
        let _building = self.indexer.building.lock().await;
        let (started, cancel) = (Instant::now(), CancelOnDrop(Arc::default()));
        *locked(&self.indexer.cancel) = Arc::clone(&cancel.0);
        let most = IndexCaps::default();
        let caps = IndexCaps { bytes: self.room_for_index(most.bytes), ..most };
        let (_done, mut done) = oneshot::channel();
        if self.indexer.jobs.send(Job { map: Arc::clone(&map), caps, cancel: Arc::clone(&cancel.0), _done }).is_err() {
            return;
        }
        let mut holder = Some(id.to_owned());
        while timeout(WATCH, &mut done).await.is_err() {
            holder = holder.and_then(|id| self.holder_of(&map, id));
            if holder.is_none() {
                cancel.0.store(true, Ordering::Relaxed);
            }
        }
        let mut totals = locked(&self.indexer.totals);
        *totals = (totals.0 + 1, totals.1 + started.elapsed());
    }

    /// The id of a cached map that is `map`: most likely the one that was, else a clone of it.
    fn holder_of(&self, map: &Arc<PreparedMap>, likely: String) -> Option<String> {
        let holds = |entry: &Entry| Arc::ptr_eq(&entry.snapshot.map, map);
        if self.cache.peek(&likely).is_some_and(|entry| holds(&entry)) {
            return Some(likely);
        }
        self.cache.ids(holds).pop().map(|(_, id)| id)
    }
}
