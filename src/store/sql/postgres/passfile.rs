//! The password file, `~/.pgpass`. Each line is `host:port:database:user:password`, and `*` matches any value.

use std::fs;
use std::path::Path;

/// Returns the password of the first line that matches `login`: the host, the port, the database and the user.
pub fn password(file: &Path, login: [&str; 4]) -> Option<String> {
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&file.metadata().ok()?) & 0o077 != 0 {
        tracing::warn!("{file:?} is not used, as other users may read it; chmod 600 mends that");
        return None;
    }
    let text = fs::read_to_string(file).ok()?;
    text.lines().filter(|line| !line.starts_with('#')).map(fields).find_map(|fields| {
        let matches = fields.iter().zip(login).all(|(field, wanted)| field == "*" || field == wanted);
        fields.into_iter().nth(login.len()).filter(|_| matches)
    })
}

/// Splits a line at its colons. A backslash escapes the next character.
fn fields(line: &str) -> Vec<String> {
    let (mut fields, mut field, mut chars) = (Vec::new(), String::new(), line.chars());
    while let Some(next) = chars.next() {
        match next {
            ':' => fields.push(std::mem::take(&mut field)),
            '\\' => field.push(chars.next().unwrap_or('\\')),
            other => field.push(other),
        }
    }
    fields.push(field);
    fields
}
