//! What every request to one map begins with: its id, its body, and the version that it will see.

use std::sync::Arc;
use std::time::Instant;

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, RawPathParams, Request};
use axum::http::request::Parts;
use serde::de::DeserializeOwned;

use crate::engine::Fault;
use crate::http::body;
use crate::http::json::{ReadLimits, parse};
use crate::http::params::Params;
use crate::http::problem::{Code, Problem};
use crate::service::{Error, MapVersion, Service};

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
        // An option put in the query string would otherwise be ignored without a word.
        parts.uri.query().map_or(Ok(()), |query| Params::new(query).finish())?;
        Ok(Self { service: Arc::clone(service), id, arrived, body })
    }
}

impl MapRequest {
    /// Reads the body as a query, whose lists `--max-batch` bounds, and passes it through `convert`.
    pub async fn read_query<T: DeserializeOwned + 'static, U: Send + 'static>(
        &self,
        convert: fn(T) -> Result<U, Fault>,
    ) -> Result<U, Problem> {
        let limits = ReadLimits::of_query(&self.service.limits);
        self.read(move |text| Ok(convert(parse(text, "the body", limits)?)?)).await
    }

    /// Passes the body's text to `reader`, on the pool if it is large. A missing map outranks a bad field.
    pub async fn read<T: Send + 'static>(
        &self,
        reader: impl FnOnce(&str) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        // The request keeps the body, whose share of the buffers then stands for what was parsed from it.
        let body = self.body.clone();
        let result = self.service.pool.run_sized(self.body.len(), move || reader(&body::text(&body)?)).await?;
        if result.as_ref().is_err_and(|problem| matches!(problem.code, Code::InvalidField | Code::InvalidMap))
            && let Err(missing @ Error::MapNotFound(_)) = self.service.maps.check_exists(&self.id).await
        {
            return Err(missing.into());
        }
        result
    }

    /// Waits at most `timeout_ms` from the request's arrival for the map. Returns the version that the request sees.
    pub async fn version(&self, min_version: Option<u64>, timeout_ms: Option<u64>) -> Result<Arc<MapVersion>, Error> {
        self.service.maps.get_within(&self.id, min_version, self.arrived, timeout_ms).await
    }
}
