//! Bearer keys: who may read, and who may write.

use axum::http::{HeaderMap, Method, header};
use subtle::{Choice, ConstantTimeEq};

use super::problem::{Code, Problem};

/// What a request needs to be let in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Public,
    Read,
    Write,
}

impl Access {
    pub fn needed(method: &Method, path: &str) -> Self {
        let is_public = matches!(path, "/" | "/healthz" | "/readyz" | "/openapi.yaml" | "/docs");
        match *method {
            _ if is_public || path.starts_with("/assets/") => Self::Public,
            Method::GET | Method::HEAD | Method::OPTIONS => Self::Read,
            // Questions are posted too, for the sake of their bodies.
            Method::POST if path != "/maps" && !path.ends_with("/clones") => Self::Read,
            _ => Self::Write,
        }
    }
}

/// Has no `Debug`, so that no key can reach a log.
pub struct Keys {
    full: Vec<String>,
    read: Vec<String>,
}

impl Keys {
    /// Blanks around a key, and empty keys, are dropped.
    pub fn new(full: &[String], read: &[String]) -> Self {
        let clean =
            |keys: &[String]| keys.iter().map(|key| key.trim().to_owned()).filter(|key| !key.is_empty()).collect();
        Self { full: clean(full), read: clean(read) }
    }

    pub fn is_empty(&self) -> bool {
        self.full.is_empty() && self.read.is_empty()
    }

    pub fn admit(&self, access: Access, headers: &HeaderMap) -> Result<(), Problem> {
        if self.is_empty() {
            return Ok(());
        }
        let Some(token) = bearer_token(headers) else {
            return Err(Problem::new(Code::Unauthorized, "send a key in the header `Authorization: Bearer KEY`"));
        };
        match (contains(&self.full, token), contains(&self.read, token), access) {
            (false, false, _) => Err(Problem::new(Code::Unauthorized, "the key is not one of this server's")),
            (false, true, Access::Write) => {
                Err(Problem::new(Code::Forbidden, "the key is read-only; to write, use one of --api-keys"))
            }
            _ => Ok(()),
        }
    }
}

fn bearer_token(headers: &HeaderMap) -> Option<&[u8]> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.as_bytes().split_at_checked("bearer ".len())?;
    scheme.eq_ignore_ascii_case(b"bearer ").then(|| token.trim_ascii())
}

/// Its time shows neither which key matched nor how much of one did.
fn contains(keys: &[String], token: &[u8]) -> bool {
    keys.iter().fold(Choice::from(0), |found, key| found | key.as_bytes().ct_eq(token)).into()
}
