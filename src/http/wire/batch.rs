//! Many path queries in one request: merging each with the defaults, and writing the results.

use std::sync::Arc;

use super::path::PathResult;
use super::query::{Context, QueryFields, Question};
use crate::engine::{Fault, FaultKind, Goals, Movement, Overlay, PathAnswer, Query, Unit};
use crate::http::json::{Reader, ToJson, Unread, parse, request, schema, write_member};
use crate::http::problem::Problem;

/// How many ways of stating movement rules are remembered, so that queries which state them alike share them.
const REMEMBERED_UNITS: usize = 32;
/// Each way needs its own copy of the defaults' costs. This bounds the entries of all those copies.
const MAX_COPIED_COSTS: usize = 1 << 21;

request! {
    /// Path queries that are all answered on one version of the map.
    #[schema(examples(json!({
        "defaults": {"goal": [3, 0], "format": "waypoints"},
        "queries": [{"start": [0, 0]}, {"start": [0, 2]}]
    })))]
    pub struct BatchRequest {
        /// Fills in what a query leaves out. A query's `obstacles` and `penalties` add to these, and its `costs` lie
        /// over these.
        defaults: Option<QueryFields>,
        #[schema(value_type = Vec<QueryFields>)]
        queries: Vec<Unread>,
    }
}

/// Lists the fields that a query takes from the defaults as they are.
macro_rules! inheritance {
    ($($plain:ident),*; $($shared:ident),*) => {
        #[allow(non_camel_case_types, reason = "named as the fields are")]
        enum Field { $($plain,)* $($shared,)* }

        const FIELDS: &[&str] = &[$(stringify!($plain),)* $(stringify!($shared),)*];

        /// Fills the gaps in `query`, and gives a bit for each of the [`FIELDS`] that it has of its own.
        #[inline]
        fn inherit(query: &mut QueryFields, defaults: &QueryFields) -> u32 {
            let own = $(u32::from(query.$plain.is_some()) << Field::$plain as u32 |)*
                $(u32::from(query.$shared.is_some()) << Field::$shared as u32)|*;
            $(query.$plain = query.$plain.or(defaults.$plain);)*
            own
        }
    };
}

inheritance!(
    start, range, in_sight, closest, max_cost, max_expanded, algorithm, weight, format, max_steps, timeout_ms;
    goal, goals, profile, diagonal, straight_cost, diagonal_cost, costs, size
);

pub struct Batch {
    /// The highest that any query or the defaults ask for.
    pub min_version: Option<u64>,
    pub shared: Overlay,
    pub items: Vec<Result<Query, Fault>>,
    pub origins: Origins,
}

impl Batch {
    pub fn read(reader: &Reader<'_>) -> Result<Self, Problem> {
        let BatchRequest { defaults, queries } = parse(reader, "the body")?;
        let mut fields = defaults.unwrap_or_default();
        let in_defaults = inherit(&mut fields, &QueryFields::default());
        let goals = fields.take_goals().map_err(|fault| fault.at("/defaults"))?;
        let Context { unit, overlay: shared, .. } = fields.take_ask();
        let mut merger = Merger { min_version: fields.min_version, fields, goals, units: Units::new(unit) };
        let (mut items, mut inherited) = (Vec::with_capacity(queries.len()), Vec::with_capacity(queries.len()));
        for query in &queries {
            let mut own = u32::MAX;
            items.push(match reader.read::<QueryFields>(query) {
                Ok(ref mut query) => {
                    own = inherit(query, &merger.fields);
                    merger.merge(query)
                }
                Err(complaint) => Err(complaint.into_fault("the query")),
            });
            inherited.push(in_defaults & !own);
            merger.units.check_size()?;
        }
        Ok(Self { min_version: merger.min_version, shared, items, origins: Origins(inherited) })
    }
}

/// The defaults, read once.
struct Merger {
    fields: QueryFields,
    goals: Option<Goals>,
    units: Units,
    min_version: Option<u64>,
}

impl Merger {
    #[inline]
    fn merge(&mut self, fields: &mut QueryFields) -> Result<Query, Fault> {
        let goals = fields.take_goals()?.or_else(|| self.goals.clone());
        let query = fields.to_query(goals)?;
        self.min_version = self.min_version.max(fields.min_version);
        let Context { unit, overlay, timeout_ms } = fields.take_ask();
        Ok(Query { unit: self.units.merged(unit), overlay, timeout_ms, question: crate::engine::Question::Path(query) })
    }
}

struct Units {
    /// What a query stated, and that over the defaults. The first is for a query that states nothing.
    known: Vec<(Unit, Arc<Unit>)>,
    copied_costs: usize,
}

impl Units {
    fn new(defaults: Unit) -> Self {
        Self { known: vec![(Unit::default(), Arc::new(defaults))], copied_costs: 0 }
    }

    #[inline]
    fn merged(&mut self, own: Unit) -> Arc<Unit> {
        if let Some((_, merged)) = self.known.iter().find(|(stated, _)| *stated == own) {
            return Arc::clone(merged);
        }
        let merged = Arc::new(over(&own, &self.known[0].1));
        self.copied_costs += merged.movement.costs.table.len();
        if self.known.len() < REMEMBERED_UNITS {
            self.known.push((own, Arc::clone(&merged)));
        }
        merged
    }

    fn check_size(&self) -> Result<(), Fault> {
        if self.copied_costs <= MAX_COPIED_COSTS {
            return Ok(());
        }
        let detail = "the batch has too many different sets of movement rules; it may have 16, whatever --max-batch is";
        Err(Fault::new(FaultKind::TooLarge, detail).at("/queries"))
    }
}

fn over(own: &Unit, defaults: &Unit) -> Unit {
    let (first, second) = (&own.movement, &defaults.movement);
    Unit {
        profile: own.profile.as_ref().or(defaults.profile.as_ref()).cloned(),
        movement: Movement {
            diagonal: first.diagonal.or(second.diagonal),
            straight_cost: first.straight_cost.or(second.straight_cost),
            diagonal_cost: first.diagonal_cost.or(second.diagonal_cost),
            size: first.size.or(second.size),
            use_links: first.use_links.or(second.use_links),
            costs: first.costs.over(&second.costs),
        },
    }
}

/// For each query, which of its [`FIELDS`] came from the defaults, so that a fault points at what was written.
pub struct Origins(Vec<u32>);

impl Origins {
    #[inline]
    pub fn write_result(&self, out: &mut Vec<u8>, index: usize, result: Result<PathAnswer, Fault>, map_version: u64) {
        if index > 0 {
            out.push(b',');
        }
        match result {
            Ok(answer) => PathResult::new(&answer, map_version).write(out),
            Err(fault) => {
                write_member(out, "{\"status\":\"error\",\"error\":", &self.locate(index, fault));
                out.push(b'}');
            }
        }
    }

    fn locate(&self, index: usize, fault: Fault) -> Problem {
        let name = fault.pointer.as_deref().and_then(|pointer| pointer.split('/').nth(1));
        let inherited =
            FIELDS.iter().position(|field| Some(*field) == name).is_some_and(|at| self.0[index] >> at & 1 == 1);
        Problem::from(fault).at(if inherited { "/defaults".into() } else { format!("/queries/{index}") })
    }
}

pub struct FailedQuery;

schema!(FailedQuery as "FailedQuery" using Problem: {
    "description": "A query of a batch that was refused. The others are answered all the same.",
    "type": "object", "required": ["status", "error"],
    "properties": {"status": {"type": "string", "enum": ["error"]}, "error": {"$ref": "#/components/schemas/Problem"}}
});

pub struct BatchResult;

schema!(BatchResult as "BatchResult" using PathResult, FailedQuery: {
    "description": "One result for each query, in the same order.",
    "type": "object", "required": ["map_version", "results"],
    "properties": {
        "map_version": {"type": "integer", "format": "int64", "minimum": 0},
        "results": {"type": "array", "items": {"oneOf": [
            {"$ref": "#/components/schemas/PathResult"},
            {"$ref": "#/components/schemas/FailedQuery"}
        ]}}
    }
});

/// Puts the written results of a batch together.
pub fn batch_json(pieces: Vec<Vec<u8>>, map_version: u64) -> Vec<u8> {
    let mut out = Vec::with_capacity(pieces.iter().map(Vec::len).sum::<usize>() + 64);
    write_member(&mut out, "{\"map_version\":", &map_version);
    out.extend_from_slice(b",\"results\":[");
    for piece in pieces {
        out.extend_from_slice(&piece);
    }
    out.extend_from_slice(b"]}");
    out
}
