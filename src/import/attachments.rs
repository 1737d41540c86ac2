//! The files that come with a map: tilesets, templates and levels.

use std::collections::HashMap;

use super::error::{Result, invalid, quoted};

/// Uploaded files by the last segment of their path.
#[derive(Debug, Default)]
pub struct Attachments<'a> {
    exact: Names<'a>,
    /// In lower case, for maps made where file names ignore case.
    folded: Names<'a>,
}

/// Files by name. `None` marks a name that two different files have.
type Names<'a> = HashMap<String, Option<&'a [u8]>>;

impl<'a> Attachments<'a> {
    pub fn add(&mut self, path: &str, file: &'a [u8]) {
        let name = file_name(path);
        for (names, name) in [(&mut self.exact, name.to_owned()), (&mut self.folded, name.to_lowercase())] {
            let known = names.entry(name).or_insert(Some(file));
            *known = known.filter(|known| *known == file);
        }
    }

    /// Finds the file that a map refers to as `path`. `what`, such as "tileset", names it in the error.
    pub(super) fn find(&self, what: &str, path: &str) -> Result<&'a [u8]> {
        let name = file_name(path);
        match self.exact.get(name).or_else(|| self.folded.get(&name.to_lowercase())) {
            Some(Some(file)) => Ok(file),
            Some(None) => Err(invalid(format!("the upload has different files named {}; rename one", quoted(name)))),
            None => Err(invalid(format!(
                "the {what} {} is not in the upload; send multipart/form-data with the map as the part \"map\" and \
                 this file as another part, with the file name {}",
                quoted(path),
                quoted(name)
            ))),
        }
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
