//! How an option names a layer, a class or a property.

/// A name in any letter case, in which `*` stands for any text.
#[derive(Clone, Debug)]
pub(in crate::import) struct Pattern {
    pub(super) given: String,
    /// In lower case: what lies before, between and after the stars.
    parts: Vec<String>,
}

impl From<&str> for Pattern {
    fn from(given: &str) -> Self {
        let parts: Vec<&str> = given.split('*').collect();
        let needed =
            parts.iter().enumerate().filter(|(at, part)| !part.is_empty() || *at == 0 || at + 1 == parts.len());
        Self { given: given.to_owned(), parts: needed.map(|(_, part)| folded(part)).collect() }
    }
}

/// Folds case letter by letter, so that a substring folds the same way alone as within a name.
pub(super) fn folded(text: &str) -> String {
    text.chars().flat_map(char::to_uppercase).flat_map(char::to_lowercase).collect()
}

impl Pattern {
    pub(super) fn matches(&self, name: &str) -> bool {
        let name = if name.is_ascii() { name.to_ascii_lowercase() } else { folded(name) };
        let [first, between @ .., last] = &self.parts[..] else { return self.parts[0] == name };
        let inner = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
        inner.is_some_and(|inner| between.iter().try_fold(inner, |rest, part| Some(rest.split_once(part)?.1)).is_some())
    }
}

/// `NAME` or `NAME=VALUE`.
#[derive(Clone, Debug)]
pub(in crate::import) struct PropertyPattern {
    pub(super) name: Pattern,
    /// In lower case. Without one, the property must be true.
    pub(super) value: Option<String>,
}

impl From<&str> for PropertyPattern {
    fn from(text: &str) -> Self {
        let (name, value) = text.split_once('=').map_or((text, None), |(name, value)| (name, Some(folded(value))));
        Self { name: name.into(), value }
    }
}
