//! The paths by which files refer to each other. They are only ever compared, never opened.

use unicode_normalization::UnicodeNormalization;

/// No file system has longer paths. Of longer text the end is kept, which has the file's name.
const MAX_PATH_BYTES: usize = 4096;

/// A path with `/` between its segments, no `.` among them, and `..` only at its start. Accents are composed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct FilePath {
    text: String,
    /// In lower case, for maps made where file names ignore case.
    folded: String,
}

/// How alike two paths are. More is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fit {
    /// How many segments they end with in common.
    segments: usize,
    names_have_same_case: bool,
}

impl FilePath {
    pub fn new(path: &str) -> Self {
        let path = &path[path.ceil_char_boundary(path.len().saturating_sub(MAX_PATH_BYTES))..];
        let mut segments = Vec::new();
        for (index, segment) in path.split(['/', '\\']).enumerate() {
            match segment {
                "." => {}
                "" if index > 0 => {}
                ".." if segments.last().is_some_and(|last| *last != "..") => drop(segments.pop()),
                _ => segments.push(segment),
            }
        }
        let text: String = segments.join("/").nfc().collect();
        Self { folded: text.to_lowercase(), text }
    }

    /// Returns the path of the file that this file refers to as `path`.
    pub fn resolve(&self, path: &str) -> Self {
        let alone = Self::new(path);
        if alone.is_absolute() { alone } else { Self::new(&format!("{}/../{path}", self.text)) }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn name(&self) -> &str {
        self.text.rsplit('/').next().unwrap_or_default()
    }

    pub fn folded_name(&self) -> &str {
        self.folded.rsplit('/').next().unwrap_or_default()
    }

    pub fn fit(&self, other: &Self) -> Fit {
        let pairs = self.folded.rsplit('/').zip(other.folded.rsplit('/'));
        let segments = pairs.take_while(|(ours, theirs)| ours == theirs).count();
        Fit { segments, names_have_same_case: self.name() == other.name() }
    }

    /// Whether two paths from one folder may lead to one file, as `a.tsx` and `../maps/a.tsx` do from `maps`.
    pub fn may_be(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.ups_and_downs(), other.ups_and_downs());
        let same_depth = ours.0 + theirs.1 == theirs.0 + ours.1;
        self.fit(other).segments >= ours.1.min(theirs.1) && (same_depth || self.is_absolute() != other.is_absolute())
    }

    /// Counts the segments that are `..`, and the others.
    fn ups_and_downs(&self) -> (usize, usize) {
        let ups = self.text.split('/').take_while(|segment| *segment == "..").count();
        (ups, self.text.split('/').count() - ups)
    }

    fn is_absolute(&self) -> bool {
        self.text.split('/').next().is_some_and(|first| first.is_empty() || first.ends_with(':'))
    }
}
