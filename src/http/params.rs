//! The parameters of a query string, held to the same rules as the fields of a body.

use super::json::{FromJson, Reader, parse, unknown_name};
use super::problem::{Code, Problem, excerpt};

/// Each parameter is taken out by name, and [`Params::finish`] refuses any that is left.
#[derive(Debug, Default)]
pub struct Params {
    pairs: Vec<(String, String)>,
    known: Vec<&'static str>,
}

impl Params {
    pub fn new(query: &str) -> Self {
        Self { pairs: form_urlencoded::parse(query.as_bytes()).into_owned().collect(), known: Vec::new() }
    }

    /// Every value of a parameter that may be repeated.
    pub fn take_all(&mut self, name: &'static str) -> Vec<String> {
        self.known.push(name);
        self.pairs.extract_if(.., |(given, _)| given == name).map(|(_, value)| value).collect()
    }

    pub fn take_text(&mut self, name: &'static str) -> Result<Option<String>, Problem> {
        let mut values = self.take_all(name);
        if values.len() > 1 {
            return Err(refuse(name, "is repeated; give it once"));
        }
        Ok(values.pop())
    }

    /// A value as it would be written in JSON, but that a string needs no quotes. An empty one counts as not given.
    pub fn take<T: FromJson>(&mut self, name: &'static str) -> Result<Option<T>, Problem> {
        let Some(text) = self.take_text(name)?.filter(|text| !text.is_empty()) else { return Ok(None) };
        let whole = format!("the query parameter `{name}`");
        let json = if text.trim_start().starts_with(['{', '[', '"']) { text.clone() } else { text.to_lowercase() };
        let value = match parse(&Reader::new(&json), &whole) {
            Err(problem) if problem.code == Code::MalformedBody && !text.trim_start().starts_with('{') => {
                T::text(&text).map(Some).map_err(|complaint| complaint.into_fault(&whole).into())
            }
            Err(problem) if problem.code == Code::MalformedBody => {
                Err(Problem::new(Code::InvalidField, problem.detail))
            }
            read => read,
        };
        value.map_err(|problem: Problem| problem.at(format!("/{name}")))
    }

    pub fn finish(self) -> Result<(), Problem> {
        match self.pairs.first() {
            Some((name, _)) => Err(refuse(&excerpt(name), &unknown_name(name, "one", &self.known))),
            None => Ok(()),
        }
    }
}

fn refuse(name: &str, predicate: &str) -> Problem {
    let problem = Problem::new(Code::InvalidField, format!("the query parameter `{name}` {predicate}"));
    problem.at(crate::engine::pointer_segment(name))
}
