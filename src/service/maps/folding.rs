//! Keeping logs short: once replaying a map's edits would take longer than decoding it, they are folded.
//!
//! A clone's edits become one edit of the revision that it branched off at, so it goes on sharing that.
//! Any other map, and a clone that has drifted far, is stored whole.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

use super::Inner;
use super::lineage::{Decoded, ITEM_WORK, Lineage, edit_work, map_work};
use super::writes::commit;
use crate::engine::PreparedMap;
use crate::service::Error;
use crate::store::{NO_PARENT, Revision, codec, difference};

pub const MAX_PENDING: usize = 64;
/// About a thousand doors.
const LEAST_BACKLOG: u64 = 1 << 22;
/// Lets the other replicas read the edits before they are gone.
const DELAY: Duration = Duration::from_secs(1);

pub struct Fold {
    due: Instant,
    head: Decoded,
    onto: Option<Decoded>,
}

fn max_backlog(map: &PreparedMap) -> u64 {
    map_work(map).max(LEAST_BACKLOG)
}

impl Inner {
    /// A fold that fails is not repeated: the next one covers its edits too.
    pub(super) fn fold_if_due(&self, lineage: &mut Lineage) {
        let most = max_backlog(&lineage.head.map);
        // Clones of clones would otherwise build a log without end, a few edits each.
        let onto = lineage.fork.clone().filter(|fork| fork.backlog <= 2 * most);
        let kept = onto.as_ref().map_or(0, |fork| fork.backlog);
        if !self.store.is_durable() || lineage.head.backlog.saturating_sub(kept) <= most {
            return;
        }
        let stands_alone = onto.is_none();
        if self.folds.try_send(Fold { due: Instant::now() + DELAY, head: lineage.head.clone(), onto }).is_ok() {
            lineage.head.backlog = kept;
            if stands_alone {
                (lineage.fork, lineage.root) = (None, None);
            }
        }
    }

    pub(super) async fn keep_folding(self: Arc<Self>, mut pending: mpsc::Receiver<Fold>) {
        while let Some(fold) = pending.recv().await {
            sleep_until(fold.due).await;
            let inner = Arc::clone(&self);
            if let Err(error) = self.detached((), async move { inner.fold(fold).await }).await {
                tracing::warn!(%error, "a map's log could not be folded; nothing is lost");
            }
        }
    }

    async fn fold(&self, Fold { head, onto, .. }: Fold) -> Result<(), Error> {
        if let Some(fork) = onto {
            let map = Arc::clone(&head.map);
            if let Some(body) = self.pool.run(move || short_edit(&fork.map, &map)).await?
                && self.write_fold(Revision { number: head.number, parent: fork.number, body: &body }).await?
            {
                return Ok(());
            }
        }
        let body = self.pool.run(move || codec::encode_map(&head.map)).await?;
        self.write_fold(Revision { number: head.number, parent: NO_PARENT, body: &body }).await.map(drop)
    }

    async fn write_fold(&self, revision: Revision<'_>) -> Result<bool, Error> {
        let mut transaction = self.store.write().await?;
        let outcome = transaction.fold(revision).await.map_err(Error::from);
        commit(transaction, outcome).await
    }
}

/// The encoded edit from `old` to `new`, if it is clearly less work than the log that it replaces.
fn short_edit(old: &PreparedMap, new: &PreparedMap) -> Option<Vec<u8>> {
    let most = max_backlog(new) / 2;
    let edit = difference(old, new, (most / ITEM_WORK) as usize).filter(|edit| edit_work(edit, old) <= most)?;
    // The log is about to be deleted, so make sure: a map at its limit of terrains may refuse the edit.
    let rebuilt = old.edited(&edit, u64::MAX).ok()?;
    difference(&rebuilt, new, 0)?.is_empty().then(|| codec::encode_edit(&edit))
}
