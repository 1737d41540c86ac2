//! Writes and loads run in tasks of their own, so that a client who hangs up cannot stop one half way.

use std::sync::Arc;

use tokio::sync::Semaphore;

use crate::service::Error;
use crate::store::Store;

/// The tasks that may run at once. Further ones wait, and are dropped if their client leaves.
const MAX_TASKS: u32 = 256;

/// A bounded set of tasks that use the store. Clones share the bound.
#[derive(Clone)]
pub struct Tasks {
    store: Arc<Store>,
    permits: Arc<Semaphore>,
}

impl Tasks {
    pub fn new(store: &Arc<Store>) -> Self {
        Self { store: Arc::clone(store), permits: Arc::new(Semaphore::new(MAX_TASKS as usize)) }
    }

    /// Runs `work` to its end, even if the caller stops waiting for it, and releases `locks` after it.
    pub async fn run<T: Send + 'static>(
        &self,
        locks: impl Send + 'static,
        work: impl Future<Output = Result<T, Error>> + Send + 'static,
    ) -> Result<T, Error> {
        let permit = self.store.queue(Arc::clone(&self.permits).acquire_owned()).await?;
        let guards = (locks, permit.map_err(|_| Error::ShuttingDown)?);
        let task = tokio::spawn(async move {
            let _guards = guards;
            work.await
        });
        task.await.map_err(|_| Error::Internal("a write or a load panicked; the server's log has the cause".into()))?
    }

    /// Waits for the running tasks, and refuses all later ones.
    pub async fn close(&self) {
        let _all_done = self.permits.acquire_many(MAX_TASKS).await;
        self.permits.close();
    }
}
