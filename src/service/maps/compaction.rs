//! Keeping logs short: once replaying a map's edits would take longer than decoding it, they are compacted.
//!
//! A clone's edits become one edit of the revision that it branched off at, so it goes on sharing that.
//! Any other map, and a clone that has come to differ widely, is stored whole.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};

use super::lineage::{DecodedRevision, Lineage};
use super::tasks::Tasks;
use crate::engine::{Edit, MAX_TERRAINS, Paint, PreparedMap};
use crate::service::{Error, JobKind, Pool, estimate};
use crate::store::{NO_PARENT, Revision, Store, codec, difference};

const MAX_PENDING: usize = 64;
/// So many small maps are compacted in one commit. Maps that are edited in turn have their logs on the same pages of the
/// store, which are then flushed once.
const GROUP: usize = 4;
const LONGEST_REST: Duration = Duration::from_millis(300);
/// No log is compacted before it takes this long to replay: about a thousand edits of one cell.
const MIN_REPLAY_TIME: Duration = estimate::cells(1 << 22);
/// Lets the other replicas read the edits before they are gone.
const DELAY: Duration = Duration::from_secs(1);

/// What writes do only so that their maps can be loaded again.
pub trait RevisionLog: Send + Sync {
    /// Returns the bytes to store for a whole map.
    fn encode_base(&self, map: &PreparedMap) -> Vec<u8>;

    /// Called with the lineage that a new clone starts from.
    fn before_clone(&self, lineage: &mut Lineage);

    /// Called with the lineage of an edit that has been committed.
    fn after_edit(&self, lineage: &mut Lineage);
}

/// For a store that keeps no revisions.
pub struct NoLog;

impl RevisionLog for NoLog {
    fn encode_base(&self, _: &PreparedMap) -> Vec<u8> {
        Vec::new()
    }

    fn before_clone(&self, _: &mut Lineage) {}

    fn after_edit(&self, _: &mut Lineage) {}
}

/// For a store that keeps revisions. Hands the logs that have grown too long to a background task.
pub struct Compactor(mpsc::Sender<Compaction>);

struct Compaction {
    due: Instant,
    head: DecodedRevision,
    /// The revision to store `head` as an edit of. Without one, it is stored whole.
    onto: Option<DecodedRevision>,
}

impl Compactor {
    pub fn start(store: &Arc<Store>, writes: &Tasks, pool: &Pool, background: &mut JoinSet<()>) -> Self {
        let (sender, mut pending) = mpsc::channel::<Compaction>(MAX_PENDING);
        let (store, writes, pool) = (Arc::clone(store), writes.clone(), pool.clone());
        background.spawn(async move {
            let run = async |compaction: Compaction| {
                // One that fails is not repeated: the map's next one covers its edits too.
                if let Err(error) = writes.run((), compaction.run(Arc::clone(&store), pool.clone())).await {
                    tracing::warn!(%error, "a map's log could not be compacted; nothing is lost");
                }
            };
            let mut group = Vec::new();
            while pending.recv_many(&mut group, GROUP).await > 0 {
                sleep_until(group[group.len() - 1].due).await;
                let began = Instant::now();
                let is_small =
                    |compaction: &mut Compaction| estimate::whole_map(&compaction.head.map) <= MIN_REPLAY_TIME;
                join_all(group.extract_if(.., is_small).map(run).collect::<Vec<_>>()).await;
                for large in group.drain(..) {
                    run(large).await;
                }
                // Clones that were made together fall due together, and edits must get their turns in between.
                sleep((3 * began.elapsed()).min(LONGEST_REST)).await;
            }
        });
        Self(sender)
    }
}

impl RevisionLog for Compactor {
    fn encode_base(&self, map: &PreparedMap) -> Vec<u8> {
        codec::encode_map(map)
    }

    fn before_clone(&self, lineage: &mut Lineage) {
        lineage.branch();
    }

    fn after_edit(&self, lineage: &mut Lineage) {
        let most = max_replay_time(&lineage.head.map);
        // A fork with a long log of its own is given up, or clones of clones would build a log without end.
        let onto = lineage.fork.clone().filter(|fork| fork.replay_time <= 2 * most);
        let (kept, stored_whole) = (onto.as_ref().map_or(Duration::ZERO, |fork| fork.replay_time), onto.is_none());
        if lineage.head.replay_time.saturating_sub(kept) > most
            && self.0.try_send(Compaction { due: Instant::now() + DELAY, head: lineage.head.clone(), onto }).is_ok()
        {
            lineage.head.replay_time = kept;
            if stored_whole {
                (lineage.fork, lineage.root) = (None, None);
            }
        }
    }
}

impl Compaction {
    async fn run(self, store: Arc<Store>, pool: Pool) -> Result<(), Error> {
        let Self { head, onto, .. } = self;
        if let Some(fork) = onto {
            let map = Arc::clone(&head.map);
            if let Some(body) =
                pool.run(JobKind::Request, estimate::UNKNOWN, move || short_edit(&fork.map, &map)).await?
                && replace(&store, Revision { number: head.number, parent: fork.number, body: &body }).await?
            {
                return Ok(());
            }
        }
        let body = pool.run(JobKind::Request, estimate::UNKNOWN, move || codec::encode_map(&head.map)).await?;
        replace(&store, Revision { number: head.number, parent: NO_PARENT, body: &body }).await.map(drop)
    }
}

/// Stores `revision` in place of the one with its number. Returns false if its parent is gone.
async fn replace(store: &Store, revision: Revision<'_>) -> Result<bool, Error> {
    let mut transaction = store.write(None).await?;
    let replaced = transaction.compact(revision).await;
    Ok(transaction.finish(replaced).await?)
}

fn max_replay_time(map: &PreparedMap) -> Duration {
    estimate::whole_map(map).max(MIN_REPLAY_TIME)
}

/// Whether to store the map that an edit has made, in place of the edit.
///
/// A block is stored as its runs, which may take twenty times the bytes that it came in. So an edit with a block is
/// never added to a log that it alone would make too long.
pub fn is_stored_whole(edit: &Edit, time: Duration, edited: &PreparedMap) -> bool {
    // Once every terrain id is taken, the runs may not find the free ids that the block found.
    let is_full = edited.layout().terrains().len() == MAX_TERRAINS;
    (time > max_replay_time(edited) || is_full) && edit.set.iter().any(|paint| matches!(paint, Paint::Block(_)))
}

/// Returns the encoded edit from `old` to `new`, if it is clearly less work than the log that it replaces.
fn short_edit(old: &PreparedMap, new: &PreparedMap) -> Option<Vec<u8>> {
    let most = max_replay_time(new) / 2;
    let edit = difference(old, new, most.div_duration_f64(estimate::EDIT_ITEM_TIME) as usize)
        .filter(|edit| estimate::edit(edit, old) <= most)?;
    // The log is about to be deleted, so make sure: a map at its limit of terrains may refuse the edit.
    let rebuilt = old.edited(&edit, u64::MAX).ok()?;
    difference(&rebuilt, new, 0)?.is_empty().then(|| codec::encode_edit(&edit))
}
