//! The parameters of a query string, held to the same rules as the fields of a body.

use axum::http::Uri;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::json::{Document, REPEATED, unknown_name};
use super::problem::{Code, Problem, excerpt};

/// Each parameter is taken out by name. Those that the route does not describe have been refused by then.
pub struct Params(Vec<(String, String)>);

impl Params {
    pub fn of(uri: &Uri) -> Self {
        Self(form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()).into_owned().collect())
    }

    /// Takes every value of a parameter that may be repeated.
    pub fn take_all(&mut self, name: &'static str) -> Vec<String> {
        self.0.extract_if(.., |(given, _)| given == name).map(|(_, value)| value).collect()
    }

    pub fn take_text(&mut self, name: &'static str) -> Result<Option<String>, Problem> {
        let mut values = self.take_all(name);
        if values.len() > 1 {
            return Err(refuse(name, REPEATED));
        }
        Ok(values.pop())
    }

    /// Takes a value that is written as JSON, though a string needs no quotes. Returns `None` for an empty one.
    pub fn take<T: DeserializeOwned>(&mut self, name: &'static str) -> Result<Option<T>, Problem> {
        let Some(text) = self.take_text(name)?.filter(|text| !text.is_empty()) else { return Ok(None) };
        let read = |json: &str| Document::new(json, &format!("the query parameter `{name}`")).read();
        let json = if text.trim_start().starts_with(['{', '[', '"']) { text.clone() } else { text.to_lowercase() };
        let value = read(&json).or_else(|problem| match problem.code {
            Code::MalformedBody if text.trim_start().starts_with('{') => {
                Err(Problem::new(Code::InvalidField, problem.detail))
            }
            Code::MalformedBody => read(&json!(text).to_string()),
            _ => Err(problem),
        });
        value.map_err(|problem| problem.at(format!("/{name}")))
    }
}

/// Refuses a query string that has a parameter other than the `known` ones, which would be ignored without a word.
pub fn refuse_unknown(query: &str, known: &[&'static str]) -> Result<(), Problem> {
    match form_urlencoded::parse(query.as_bytes()).find(|(name, _)| !known.contains(&&**name)) {
        Some((name, _)) => Err(refuse(&excerpt(&name), &unknown_name(&name, "one", known))),
        None => Ok(()),
    }
}

fn refuse(name: &str, predicate: &str) -> Problem {
    let problem = Problem::new(Code::InvalidField, format!("the query parameter `{name}` {predicate}"));
    problem.at(crate::engine::pointer_segment(name))
}
