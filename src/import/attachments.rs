//! The files that come with a map: tilesets, templates and levels.
//!
//! A file is matched by its name. Where a map uses several files of one name, their folders tell them apart.

use std::collections::{BTreeMap, HashMap};

use percent_encoding::percent_decode_str;

use super::cause::{Cause, CauseKind};
use super::error::{ImportError, Result, advised, invalid, quoted};
use super::path::{FilePath, Fit};

/// The most paths with one file name that a map may use.
const MAX_NAMESAKES: usize = 64;

/// For each path, its file or the reason that it has none.
pub(super) type FoundFiles<'a> = HashMap<FilePath, Result<&'a [u8]>>;

/// Uploaded files by their folded names.
#[derive(Debug, Default)]
pub struct Attachments<'a>(HashMap<String, Vec<Upload<'a>>>);

#[derive(Debug)]
struct Upload<'a> {
    path: FilePath,
    file: &'a [u8],
}

impl<'a> Attachments<'a> {
    /// Adds a file under each spelling of its path. Some clients percent-encode a path, and none says so.
    pub fn add(&mut self, spellings: &[String], file: &'a [u8]) {
        let decoded = spellings.iter().map(|spelling| percent_decode_str(spelling).decode_utf8_lossy());
        let paths = decoded.chain(spellings.iter().map(Into::into)).map(|spelling| FilePath::new(&spelling));
        let by_name: BTreeMap<String, FilePath> = paths.rev().map(|path| (path.folded_name().into(), path)).collect();
        for (name, path) in by_name {
            self.0.entry(name).or_default().push(Upload { path, file });
        }
    }

    /// Finds the file that a map refers to as `path`. `what`, such as "level file", names it in the error.
    pub(super) fn find(&self, what: &str, path: &str) -> Result<&'a [u8]> {
        self.find_namesakes(what, &[&FilePath::new(path)]).remove(0)
    }

    /// Finds the one file, if any, whose name ends in `extension`, which is in lower case.
    pub(super) fn find_by_extension(&self, extension: &str) -> Result<Option<&'a [u8]>> {
        let named = self.0.iter().filter(|(name, _)| name.ends_with(extension));
        let mut files = named.flat_map(|(_, uploads)| uploads).map(|upload| upload.file);
        match files.next() {
            Some(file) if files.any(|other| other != file) => {
                Err(invalid(format!("the upload has different {extension} files; send one")))
            }
            file => Ok(file),
        }
    }

    /// Finds the file of each of the `paths`, which are all of their kind that a map uses.
    pub(super) fn find_all<'p>(&self, what: &str, paths: impl Iterator<Item = &'p FilePath>) -> FoundFiles<'a> {
        let mut paths: Vec<&FilePath> = paths.collect();
        paths.sort_by_key(|path| (path.folded_name(), path.as_str()));
        paths.dedup();
        let groups = paths.chunk_by(|a, b| a.folded_name() == b.folded_name());
        groups.flat_map(|group| group.iter().copied().cloned().zip(self.find_namesakes(what, group))).collect()
    }

    /// Finds the file of each of the `paths`, which have one file name.
    fn find_namesakes(&self, what: &str, paths: &[&FilePath]) -> Vec<Result<&'a [u8]>> {
        if paths.len() > MAX_NAMESAKES {
            let refusal =
                invalid(format!("the map uses more than {MAX_NAMESAKES} files named {}", quoted(paths[0].name())));
            return vec![Err(refusal); paths.len()];
        }
        let namesakes = Namesakes::new(paths, self.0.get(paths[0].folded_name()).map_or(&[], Vec::as_slice));
        (0..paths.len()).map(|path| namesakes.file_of(what, path)).collect()
    }
}

/// The paths that a map uses and the files that were uploaded, all with one file name. A path is known by its index.
struct Namesakes<'a, 'b> {
    paths: &'b [&'b FilePath],
    uploads: &'b [Upload<'a>],
    are_copies: bool,
    /// For each upload, how well it fits each path.
    fits: Vec<Vec<Fit>>,
    /// For each path, the paths that must be other files.
    rivals: Vec<Vec<usize>>,
    /// For each path, whether some upload fits it better than all its rivals.
    has_own_upload: Vec<bool>,
}

impl<'a, 'b> Namesakes<'a, 'b> {
    fn new(paths: &'b [&'b FilePath], uploads: &'b [Upload<'a>]) -> Self {
        let fits_of = |upload: &Upload<'_>| paths.iter().map(|path| upload.path.fit(path)).collect();
        let fits: Vec<Vec<Fit>> = uploads.iter().map(fits_of).collect();
        let rivals_of = |path: &&FilePath| (0..paths.len()).filter(|other| !path.may_be(paths[*other])).collect();
        let rivals: Vec<Vec<usize>> = paths.iter().map(rivals_of).collect();
        let has_own = |path: usize| fits.iter().any(|fit| rivals[path].iter().all(|rival| fit[path] > fit[*rival]));
        let has_own_upload = (0..paths.len()).map(has_own).collect();
        let are_copies = uploads.windows(2).all(|pair| pair[0].file == pair[1].file);
        Self { paths, uploads, are_copies, fits, rivals, has_own_upload }
    }

    /// Whether an upload with these `fits` is surely not the file of one of the rivals of `path`.
    /// If a copy of one file has been sent for each of them, it does not matter.
    fn may_serve(&self, fits: &[Fit], path: usize) -> bool {
        let beats =
            |&rival: &usize| fits[path] > fits[rival] || (fits[path] == fits[rival] && self.has_own_upload[rival]);
        self.rivals[path].iter().all(beats) || (self.are_copies && self.uploads.len() > self.rivals[path].len())
    }

    /// Returns the upload that fits `path` best, of those that may serve it.
    fn file_of(&self, what: &str, path: usize) -> Result<&'a [u8]> {
        let usable = self.uploads.iter().zip(&self.fits).filter(|(_, fits)| self.may_serve(fits, path));
        let best = usable.clone().map(|(_, fits)| fits[path]).max();
        let mut files = usable.filter(|(_, fits)| Some(fits[path]) == best).map(|(upload, _)| upload.file);
        let (rival, path) = (self.rivals[path].first().map(|rival| self.paths[*rival]), self.paths[path]);
        match files.next() {
            Some(file) if self.are_copies || files.all(|other| other == file) => Ok(file),
            Some(_) => {
                Err(invalid(format!("the upload has different files named {}; rename one", quoted(path.name()))))
            }
            None => Err(missing(what, path, rival).about_file(path.as_str())),
        }
    }
}

fn missing(what: &str, path: &FilePath, rival: Option<&FilePath>) -> ImportError {
    let absent = format!("the {what} {} is not in the upload", quoted(path.as_str()));
    let Some(rival) = rival else {
        let remedy = format!(
            "send multipart/form-data with the map as the part \"map\" and this file as another part, with the file name {}",
            quoted(path.name())
        );
        return advised(Cause::new(CauseKind::MissingFile, absent), &remedy);
    };
    let finding = format!("{absent} under that path, and the map also uses {}", quoted(rival.as_str()));
    let remedy = "send each with its folder in the file name, as in curl -F 'file=@FILE;filename=FOLDER/NAME'";
    advised(Cause::new(CauseKind::AmbiguousFile, finding), remedy)
}
