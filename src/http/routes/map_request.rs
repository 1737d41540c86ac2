//! What every request to one map begins with: its id, its body, and the version that it will see.

use std::sync::Arc;
use std::time::Instant;

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, RawPathParams, Request};
use axum::http::request::Parts;
use utoipa::IntoParams;

use crate::http::body;
use crate::http::json::Document;
use crate::http::params::Params;
use crate::http::problem::{Code, Problem};
use crate::service::{Error, JobKind, MapVersion, Precondition, Service, estimate};

/// The `{id}` of a route, with its percent escapes undone.
pub struct MapId(pub String);

impl<S: Send + Sync> FromRequestParts<S> for MapId {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        // An id that is not UTF-8 is taken as it was sent, and then refused like any other that no map can have.
        let id = match RawPathParams::from_request_parts(parts, state).await {
            Ok(params) => params.iter().next().map(|(_, id)| id.to_owned()),
            Err(_) => parts.uri.path().split('/').nth(2).map(str::to_owned),
        };
        id.map(Self).ok_or_else(|| Problem::new(Code::Internal, "the route has no id"))
    }
}

/// A request to one map, with a body that is no upload.
pub struct MapRequest {
    pub service: Arc<Service>,
    pub id: String,
    pub precondition: Precondition,
    pub arrived: Instant,
    pub body: Bytes,
}

impl FromRequest<Arc<Service>> for MapRequest {
    type Rejection = Problem;

    async fn from_request(request: Request, service: &Arc<Service>) -> Result<Self, Problem> {
        let arrived = Instant::now();
        let (mut parts, body) = request.into_parts();
        let MapId(id) = MapId::from_request_parts(&mut parts, service).await?;
        let body = body::read(service, &parts.headers, body, service.limits.max_body).await?;
        let Ok(precondition) = Precondition::from_request_parts(&mut parts, service).await;
        Ok(Self { service: Arc::clone(service), id, precondition, arrived, body })
    }
}

impl MapRequest {
    /// As [`MapRequest::read`], for a query, whose lists `--max-batch` bounds.
    pub async fn read_query<T: Send + 'static>(
        &self,
        reader: fn(Document<'_>) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let limits = (&self.service.limits).into();
        self.read(move |body| reader(body.within(limits))).await
    }

    /// Passes the body to `reader`, on the pool if the body is large. A missing map outranks a bad field.
    pub async fn read<T: Send + 'static>(
        &self,
        reader: impl FnOnce(Document<'_>) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        // The request keeps the body, whose share of the buffers then stands for what was parsed from it.
        let (body, time) = (self.body.clone(), estimate::parsing(self.body.len()));
        let read = move || reader(Document::new(&body::text(&body)?, "the body"));
        let result = self.service.pool.run(JobKind::Request, time, read).await?;
        if result.as_ref().is_err_and(|problem| matches!(problem.code, Code::InvalidField | Code::InvalidMap))
            && let Err(missing @ Error::MapNotFound(_)) = self.service.maps.check_exists(&self.id).await
        {
            return Err(missing.into());
        }
        result
    }

    /// Waits at most `timeout_ms` from the request's arrival for the map. Returns the version that the request sees.
    pub async fn version(&self, min_version: Option<u64>, timeout_ms: Option<u64>) -> Result<Arc<MapVersion>, Error> {
        self.version_wishing_for(None, min_version, timeout_ms).await
    }

    /// As [`MapRequest::version`], and the version is at least the `wished` one if the store has reached that.
    pub async fn version_wishing_for(
        &self,
        wished: Option<u64>,
        min_version: Option<u64>,
        timeout_ms: Option<u64>,
    ) -> Result<Arc<MapVersion>, Error> {
        let get = |min_version| self.service.maps.get_for_query(&self.id, min_version, self.arrived, timeout_ms);
        matching(&self.precondition, wished, min_version, get).await
    }
}

/// A `GET` of one map, with the version that it sees.
pub struct MapRead {
    pub version: Arc<MapVersion>,
    pub precondition: Precondition,
}

/// The query parameters of a [`MapRead`].
#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ReadParams {
    /// The oldest version that may answer.
    min_version: Option<u64>,
}

impl FromRequestParts<Arc<Service>> for MapRead {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, service: &Arc<Service>) -> Result<Self, Problem> {
        let MapId(id) = MapId::from_request_parts(parts, service).await?;
        let Ok(precondition) = Precondition::from_request_parts(parts, service).await;
        let params = ReadParams { min_version: Params::of(&parts.uri).take("min_version")? };
        let get = |min_version| service.maps.get(&id, min_version);
        Ok(Self { version: matching(&precondition, None, params.min_version, get).await?, precondition })
    }
}

/// Gets a version from `min_version` on, and checks it against `If-Match`. A replica first catches up with the store if
/// it is behind the `wished` version, or behind one that `If-Match` names.
async fn matching<F: Future<Output = Result<Arc<MapVersion>, Error>>>(
    precondition: &Precondition,
    wished: Option<u64>,
    min_version: Option<u64>,
    get: impl Fn(Option<u64>) -> F,
) -> Result<Arc<MapVersion>, Error> {
    let wished = wished.max(precondition.newest_match()).max(min_version);
    let version = match get(wished).await {
        Err(Error::VersionNotReached(_)) if wished != min_version => get(min_version).await?,
        version => version?,
    };
    precondition.check_if_match(&version.id, Some(version.version)).map(|()| version)
}
