//! The fields that every query has besides its question.

use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use utoipa::ToSchema;

use super::geometry::converted;
use crate::engine::{Area, Overlay, Penalty, Query, Question, StatedRules};

pub struct QueryContext {
    pub rules: StatedRules,
    pub overlay: Overlay,
    pub timeout_ms: Option<u64>,
    pub min_version: Option<u64>,
}

impl QueryContext {
    pub fn into_query(self, question: Question) -> Query {
        Query { rules: Arc::new(self.rules), overlay: self.overlay, timeout_ms: self.timeout_ms, question }
    }
}

/// The body of a query, as [`with_context!`] declares it.
pub trait QueryBody: DeserializeOwned + Send + 'static {
    fn take_context(&mut self) -> QueryContext;
}

/// Declares a [`QueryBody`], with the fields of a [`QueryContext`] after its own.
macro_rules! with_context {
    ($(#[$attribute:meta])* pub struct $name:ident { $($fields:tt)* }) => {
        super::movement::with_movement! {
            $(#[$attribute])*
            pub struct $name {
                $($fields)*
                /// Blocked for this request alone, such as by other units. The cells under a start are exempt.
                obstacles: Option<Vec<$crate::engine::Area>>,
                penalties: Option<Vec<super::context::PenaltyBody>>,
                /// Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
                #[schema(example = 40)]
                timeout_ms: Option<u64>,
                /// Answers from this version of the map or a later one, such as that of a write to another replica.
                min_version: Option<u64>,
                /// One of the map's profiles. The request's own movement fields win over it.
                profile: Option<String>,
            }
        }

        impl super::context::QueryBody for $name {
            fn take_context(&mut self) -> super::context::QueryContext {
                let rules = $crate::engine::StatedRules { profile: self.profile.take(), movement: self.take_movement() };
                let overlay = super::context::overlay_of(self.obstacles.take(), self.penalties.take());
                super::context::QueryContext { rules, overlay, timeout_ms: self.timeout_ms, min_version: self.min_version }
            }
        }
    };
}

pub(super) use with_context;

/// Makes the overlay of the fields `obstacles` and `penalties`.
#[inline]
pub fn overlay_of(obstacles: Option<Vec<Area>>, penalties: Option<Vec<PenaltyBody>>) -> Overlay {
    Overlay { obstacles: obstacles.unwrap_or_default(), penalties: converted(penalties) }
}

/// Makes an area dearer for this request alone. Overlaps add up.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Penalty)]
pub struct PenaltyBody {
    area: Area,
    /// Added to the cost of each cell.
    #[schema(minimum = 0, maximum = 10_000)]
    cost: f64,
}

impl From<PenaltyBody> for Penalty {
    fn from(PenaltyBody { area, cost }: PenaltyBody) -> Self {
        Self { area, cost }
    }
}
