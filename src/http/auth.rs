//! Bearer keys: who may read, and who may write.

use axum::http::{HeaderMap, header};
use subtle::{Choice, ConstantTimeEq};

use super::problem::{Code, Problem};

/// What a key grants and what a route needs, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Public,
    Read,
    Write,
}

impl Access {
    /// Refuses a caller who has this access, unless it covers what is `needed`.
    pub fn require(self, needed: Self) -> Result<(), Problem> {
        let read_only = || Problem::new(Code::Forbidden, "the key is read-only; to write, use one of --api-keys");
        if self >= needed { Ok(()) } else { Err(read_only()) }
    }
}

/// Has no `Debug`, so that no key can reach a log.
pub struct Keys {
    pub full: Vec<String>,
    pub read: Vec<String>,
}

impl Keys {
    pub fn is_empty(&self) -> bool {
        self.full.is_empty() && self.read.is_empty()
    }

    /// Returns the access that a request's key grants, or refuses it. A server without keys lets everyone write.
    pub fn grant(&self, headers: &HeaderMap) -> Result<Access, Problem> {
        if self.is_empty() {
            return Ok(Access::Write);
        }
        let Some(token) = bearer_token(headers) else {
            return Err(Problem::new(Code::Unauthorized, "send a key in the header `Authorization: Bearer KEY`"));
        };
        match (contains(&self.full, token), contains(&self.read, token)) {
            (true, _) => Ok(Access::Write),
            (false, true) => Ok(Access::Read),
            (false, false) => Err(Problem::new(Code::Unauthorized, "the key is not one of this server's")),
        }
    }
}

fn bearer_token(headers: &HeaderMap) -> Option<&[u8]> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.as_bytes().split_at_checked("bearer ".len())?;
    scheme.eq_ignore_ascii_case(b"bearer ").then(|| token.trim_ascii())
}

/// Compares in constant time, which shows neither which key matched nor how much of one did.
fn contains(keys: &[String], token: &[u8]) -> bool {
    keys.iter().fold(Choice::from(0), |found, key| found | key.as_bytes().ct_eq(token)).into()
}
