//! Builds the views that take too long for a query: each once, and to its end whether or not anyone still waits.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared, try_join_all};
use tokio::time::timeout_at;

use crate::engine::{Budget, Rules};
use crate::lock::locked;
use crate::service::error::Error;
use crate::service::estimate;
use crate::service::maps::MapVersion;
use crate::service::pool::{JobKind, Pool};

/// The builds that may be under way or waiting, for each thread.
const BUILDS_EACH: usize = 32;

type Build = Shared<BoxFuture<'static, Result<(), Error>>>;

pub struct ViewBuilder {
    pool: Pool,
    max_builds: usize,
    /// By the map's id, not its version: a later version patches the view that an earlier one gets.
    builds: Arc<Mutex<HashMap<(String, Rules), Build>>>,
}

impl ViewBuilder {
    pub fn new(pool: &Pool) -> Self {
        Self { pool: pool.clone(), max_builds: BUILDS_EACH * pool.workers(), builds: Arc::default() }
    }

    /// Starts the view for each of `rule_sets` that is not under way already. Waits for them until `deadline`.
    pub async fn build(&self, version: &MapVersion, rule_sets: Vec<Rules>, deadline: Instant) -> Result<(), Error> {
        let builds = rule_sets.into_iter().map(|rules| self.start(version, rules)).collect::<Result<Vec<_>, _>>()?;
        timeout_at(deadline.into(), try_join_all(builds)).await.map_or(Ok(()), |built| built.map(drop))
    }

    fn start(&self, version: &MapVersion, rules: Rules) -> Result<Build, Error> {
        let key = (version.id.clone(), rules.clone());
        let mut builds = locked(&self.builds);
        if let Some(build) = builds.get(&key) {
            return Ok(build.clone());
        }
        if builds.len() >= self.max_builds {
            let detail = format!(
                "maps are being prepared for {} new sets of movement rules; retry, or raise --workers",
                builds.len()
            );
            return Err(Error::Overloaded(detail));
        }
        let (map, pool, all, own_key) =
            (Arc::clone(&version.map), self.pool.clone(), Arc::clone(&self.builds), key.clone());
        let build = async move {
            // The map keeps the view, or the fault in the rules, for the query's next try.
            let built = pool
                .run(JobKind::View, estimate::whole_map(&map), move || {
                    drop(map.pathfinder(&rules, &mut Budget::unlimited()))
                })
                .await;
            locked(&all).remove(&own_key);
            built
        };
        let build = build.boxed().shared();
        builds.insert(key, build.clone());
        tokio::spawn(build.clone());
        Ok(build)
    }
}
