//! Reads an upload, which is gridway's own JSON or a map file, with the options in its query string.

use axum::body::Bytes;
use axum::http::request::Parts;

use super::multipart::UploadedFiles;
use crate::http::params::Params;
use crate::http::problem::{Code, Problem};
use crate::http::wire::upload::{NewMap, Settings, read_json};
use crate::import::{self, Attachments, Cause, CauseKind, FILE_OPTIONS, Options, ValueKind};

/// A longer file is not decoded only to learn whether it is blank.
const MAX_BLANK_BYTES: usize = 4096;

/// Parses an upload. This blocks, so it belongs on the pool.
pub fn read_upload(request: &Parts, body: Bytes, max_cells: u64) -> Result<NewMap, Problem> {
    let mut params = Params::of(&request.uri);
    let settings = Settings::from_params(&mut params)?;
    let options = file_options(&mut params, &settings)?;

    let files = UploadedFiles::of(&request.headers, body)?;
    let Some(format) = import::detect(&files.map, &options)? else {
        if is_blank(&files.map) {
            let detail = "the map is empty; send its file or its JSON as the body, as in curl --data-binary @FILE";
            let cause = Cause::new(CauseKind::EmptyFile, "the file is empty");
            return Err(Problem::new(Code::MalformedBody, detail).because(Some(cause)));
        }
        // Broken JSON is reported first: it may be an editor's file, for which the options are right.
        let upload = read_json(files.map, settings, max_cells)?;
        options.check_for(None)?;
        return Ok(upload);
    };
    let mut attachments = Attachments::default();
    files.attachments.iter().for_each(|(spellings, file)| attachments.add(spellings, file));
    let imported = import::read(format, &files.map, &attachments, &options, max_cells)?;
    Ok(settings.apply_to_file(imported)?)
}

/// Whether a file holds nothing but white space and a byte-order mark.
fn is_blank(file: &[u8]) -> bool {
    file.len() < MAX_BLANK_BYTES && import::decode_text(file).is_ok_and(|text| text.trim_start().is_empty())
}

fn file_options(params: &mut Params, settings: &Settings) -> Result<Options, Problem> {
    let mut options = Options::default();
    options.costs.clone_from(&settings.costs);
    for option in FILE_OPTIONS {
        let values = match option.value {
            ValueKind::Repeated => params.take_all(option.name),
            _ => params.take_text(option.name)?.into_iter().filter(|value| !value.is_empty()).collect(),
        };
        values.iter().try_for_each(|value| options.set(option.name, value))?;
    }
    Ok(options)
}
