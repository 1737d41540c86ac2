//! What every request to one map begins with: its id, its body, and the version that it will see.

use std::sync::Arc;
use std::time::Instant;

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, RawPathParams, Request};
use axum::http::request::Parts;

use crate::http::body;
use crate::http::json::{FromJson, Reader, parse};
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
pub struct Call {
    pub service: Arc<Service>,
    pub id: String,
    pub arrived: Instant,
    pub body: Bytes,
}

impl FromRequest<Arc<Service>> for Call {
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

impl Call {
    /// Reads the body as a query, whose lists `--max-batch` bounds.
    pub async fn query<T: FromJson + Send + 'static>(&mut self) -> Result<T, Problem> {
        self.read(self.service.limits.max_batch, |reader| parse(reader, "the body")).await
    }

    /// Reads the body as a change, whose lists only its size bounds.
    pub async fn change<T: FromJson + Send + 'static>(&mut self) -> Result<T, Problem> {
        self.read(usize::MAX, |reader| parse(reader, "the body")).await
    }

    /// Reads the body, on the pool if it is large. If there is no such map, that outranks a bad field.
    pub async fn read<T: Send + 'static>(
        &mut self,
        max_items: usize,
        read: impl FnOnce(&Reader<'_>) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        // The call keeps the body, whose share of the buffers then stands for what was parsed from it.
        let body = self.body.clone();
        let size = body.len();
        let job = move || read(&Reader::new(&body::text(&body)?).with_max_items(max_items));
        match self.service.pool.run_sized(size, job).await? {
            Err(problem) if problem.code == Code::InvalidField => match self.service.maps.get(&self.id, None).await {
                Err(missing @ Error::MapNotFound(_)) => Err(missing.into()),
                _ => Err(problem),
            },
            result => result,
        }
    }

    pub async fn snapshot(&self, min_version: Option<u64>) -> Result<Arc<MapVersion>, Problem> {
        Ok(self.service.maps.get(&self.id, min_version).await?)
    }
}
