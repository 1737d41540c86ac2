//! Reading the value of `--store`. It may hold a password, so no error repeats it.

use std::path::PathBuf;

use percent_encoding::percent_decode_str;

use super::error::StoreError;

const FORMS: &str = "the path of a SQLite file, a postgres:// address, or memory";
const POSTGRES_FORM: &str = "postgres://user:password@host:5432/database";

/// Text that sets one of these is a connection string, of libpq or of .NET, and not the name of a file.
const TELLING_KEYS: [&str; 11] =
    ["host", "hostaddr", "server", "source", "dbname", "database", "user", "username", "password", "pwd", "service"];
/// What other programs put before the path of a SQLite file, or before an address.
const FOREIGN_SCHEMES: [&str; 6] = ["sqlite", "sqlite3", "file", "jdbc", "postgres", "postgresql"];

/// PostgreSQL's connection parameters, by libpq's names. A later one overrides an earlier one.
pub type Parameters = Vec<(String, String)>;

#[derive(PartialEq)]
pub enum Address {
    Memory,
    Sqlite(PathBuf),
    Postgres(Parameters),
}

impl Address {
    pub fn parse(text: &str) -> Result<Self, StoreError> {
        let other = || if text == "memory" { Self::Memory } else { Self::Sqlite(text.into()) };
        Self::of_database(text.trim()).unwrap_or_else(|| Ok(other())).map_err(StoreError::Unavailable)
    }

    /// Returns `None` unless `text` is meant as an address or a connection string.
    fn of_database(text: &str) -> Option<Result<Self, String>> {
        let (scheme, rest) = text.split_once(':').unwrap_or_default();
        let is_one_of = |names: &[&str], word: &str| names.iter().any(|name| name.eq_ignore_ascii_case(word));
        let mut keys =
            text.rsplit('=').skip(1).filter_map(|before| before.trim_end().rsplit([' ', ';', '"', '\'']).next());
        if let Some(rest) = rest.strip_prefix("//").filter(|_| is_one_of(&["postgres", "postgresql"], scheme)) {
            Some(Ok(Self::Postgres(read_uri(rest))))
        } else if keys.any(|key| is_one_of(&TELLING_KEYS, key)) {
            let refusal = || format!("it is not a connection string of libpq; write it as {POSTGRES_FORM}");
            Some(read_keywords(text).map(Self::Postgres).ok_or_else(refusal))
        } else if text.contains("://") || is_one_of(&FOREIGN_SCHEMES, scheme) || has_password(scheme, rest) {
            Some(Err(format!("it takes {FORMS}, as in maps.db or {POSTGRES_FORM}, without quotes or another prefix")))
        } else {
            None
        }
    }
}

/// Whether the text on both sides of a colon is `user:password@host`. A drive's letter is no user.
fn has_password(before: &str, after: &str) -> bool {
    before.len() > 1 && !before.contains('/') && after.contains('@')
}

/// Reads `user:password@host:port/database?name=value`, of which any part may be left out. Unlike a URL's, the password
/// may hold `#`, `/`, `?` and `@` as they are.
fn read_uri(uri: &str) -> Parameters {
    let starts_query = |at: &usize| uri[*at..].split('=').next().is_some_and(|key| !key.contains('@'));
    let query_start = uri.match_indices('?').map(|(at, _)| at).find(starts_query);
    let (place, query) = uri.split_at(query_start.unwrap_or(uri.len()));
    let (login, place) = place.rsplit_once('@').unwrap_or(("", place));
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let (server, database) = place.split_once('/').unwrap_or((place, ""));
    // The colons of an IPv6 address are in brackets.
    let (host, port) = server.rsplit_once(':').filter(|(_, port)| !port.contains([']', ','])).unwrap_or((server, ""));
    let parts = [("user", user), ("password", password), ("host", host), ("port", port), ("dbname", database)];
    let stated = parts.into_iter().filter(|(_, value)| !value.is_empty());
    let in_query = query.trim_start_matches('?').split('&').filter(|pair| !pair.is_empty());
    let in_query = in_query.map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    // Unlike in a form, a `+` is no space.
    let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    stated.chain(in_query).map(|(key, value)| (decode(key), decode(value))).collect()
}

/// Reads libpq's `host=db password='two words'`.
fn read_keywords(mut text: &str) -> Option<Parameters> {
    let mut parameters = Parameters::new();
    while !text.is_empty() {
        let (key, rest) = text.split_once('=')?;
        let (key, (value, rest)) = (key.trim_end(), read_value(rest.trim_start())?);
        // .NET has capitals in its keys, and semicolons between its pairs.
        if !is_keyword(key) || value.contains(';') && !key.ends_with("password") {
            return None;
        }
        parameters.push((key.to_owned(), value));
        text = rest.trim_start();
    }
    Some(parameters)
}

/// Whether `key` is spelled as libpq's are.
fn is_keyword(key: &str) -> bool {
    !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
}

/// Reads a word, or text in single quotes. A backslash escapes the next character. Returns what follows it too.
fn read_value(text: &str) -> Option<(String, &str)> {
    let quoted = text.strip_prefix('\'');
    let (mut chars, mut value) = (quoted.unwrap_or(text).chars(), String::new());
    loop {
        match (chars.next(), quoted) {
            (Some('\\'), _) => value.push(chars.next()?),
            (Some('\''), Some(_)) | (None, None) => break,
            (Some(blank), None) if blank.is_whitespace() => break,
            (other, _) => value.push(other?),
        }
    }
    Some((value, chars.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        match Address::parse(text) {
            Ok(Address::Postgres(parameters)) => {
                parameters.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join("|")
            }
            Ok(Address::Sqlite(_)) => "a file".into(),
            Ok(Address::Memory) => "memory".into(),
            Err(_) => "refused".into(),
        }
    }

    #[test]
    fn an_address_is_read_as_libpq_reads_it() {
        for (text, parameters) in [
            ("postgres://", ""),
            (
                "POSTGRESQL://u:p%40@h:1/d?sslmode=require\n",
                "user=u|password=p@|host=h|port=1|dbname=d|sslmode=require",
            ),
            ("postgres://u:a#b/c?d@e@h/d", "user=u|password=a#b/c?d@e|host=h|dbname=d"),
            ("postgres://u:a?b@h/d?port=1", "user=u|password=a?b|host=h|dbname=d|port=1"),
            ("postgres://h?password=a+b%20c", "host=h|password=a+b c"),
            ("postgres://h?user=me@server", "host=h|user=me@server"),
            ("postgres://u@/d?host=/run/postgresql", "user=u|dbname=d|host=/run/postgresql"),
            ("postgres://[::1]/d", "host=[::1]|dbname=d"),
            ("host = h port=1 password='a \\'b;c' dbname=d", "host=h|port=1|password=a 'b;c|dbname=d"),
        ] {
            assert_eq!(read(text), parameters, "{text}");
        }
    }

    #[test]
    fn only_a_path_is_taken_for_a_file() {
        for path in ["maps.db", "/data/user=5/maps.db", "shard=1.db", "C:\\me@home\\maps.db", "./sqlite:maps.db"] {
            assert_eq!(read(path), "a file", "{path}");
        }
        for text in [
            "sqlite:maps.db",
            "sqlite:///maps.db",
            "Data Source=maps.db",
            "Host=h;Password=p",
            "host=h;password=p",
            "host=h password='p",
            "\"postgres://u:p@h/d\"",
            "jdbc:postgresql://h/d",
            "user:password@host/database",
        ] {
            assert_eq!(read(text), "refused", "{text}");
        }
    }
}
