//! libpq's connection parameters: each from the address, or else from its `PG…` variable.
//!
//! A parameter that asks for protection is honoured or refused by its name, and so is any that libpq does not know.
//! Otherwise a misspelt `sslmode` would send the password in clear.

use std::collections::HashMap;

use crate::store::address::Parameters;

/// The parameters that gridway acts on.
const HONOURED: [&str; 14] = [
    "host",
    "hostaddr",
    "port",
    "dbname",
    "user",
    "password",
    "passfile",
    "application_name",
    "options",
    "sslmode",
    "sslrootcert",
    "sslcert",
    "sslkey",
    "channel_binding",
];

/// The parameters that gridway does not act on, and that protect nothing.
const IGNORED: [&str; 17] = [
    "connect_timeout",
    "tcp_user_timeout",
    "keepalives",
    "keepalives_idle",
    "keepalives_interval",
    "keepalives_count",
    "client_encoding",
    "fallback_application_name",
    "target_session_attrs",
    "load_balance_hosts",
    "sslcompression",
    "sslsni",
    "sslpassword",
    "ssl_max_protocol_version",
    "krbsrvname",
    "gsslib",
    "gssdelegation",
];

/// The parameters that ask for a protection which gridway cannot give, each with the values that ask for nothing more.
const UNSUPPORTED: [(&str, &[&str]); 9] = [
    ("gssencmode", &["disable", "prefer"]),
    ("require_auth", &[]),
    ("requirepeer", &[]),
    ("sslcertmode", &["allow"]),
    ("sslcrl", &[]),
    ("sslcrldir", &[]),
    ("sslnegotiation", &["postgres"]),
    ("ssl_min_protocol_version", &["TLSv1", "TLSv1.1", "TLSv1.2"]),
    // A service's entry may hold any other parameter.
    ("service", &[]),
];

/// Has no `Debug`, so that no password can reach a log.
pub struct Settings(HashMap<String, String>);

impl Settings {
    pub fn new(parameters: &Parameters) -> Result<Self, String> {
        let from_variable = |key: &str| Some((key.to_owned(), std::env::var(variable_of(key)).ok()?));
        // `requiressl` comes first, so that `PGSSLMODE` overrides it.
        let keys = ["requiressl"].into_iter().chain(HONOURED).chain(UNSUPPORTED.map(|(key, _)| key));
        let mut settings = HashMap::new();
        for (key, value) in keys.filter_map(from_variable).chain(parameters.iter().cloned()) {
            let (key, value) = match (key.as_str(), value.as_str()) {
                ("ssl", "true") | ("requiressl", "1") => ("sslmode".into(), "require".into()),
                ("requiressl", "0" | "") => continue,
                ("ssl" | "requiressl", _) => {
                    return Err(format!("{key} has a wrong value; write sslmode in its place"));
                }
                _ => (key, value),
            };
            settings.insert(key, value);
        }
        // The `@` that ends a password is among the parameters if a `?` in the password was taken for their start.
        let may_be_password = parameters.iter().any(|(_, value)| value.contains('@'));
        settings.iter().try_for_each(|(key, value)| check(key, value, may_be_password))?;
        Ok(Self(settings))
    }

    /// Returns a parameter's value, unless it is missing or empty.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// Returns what `choices` has for a parameter's value, if the parameter is set. An empty value is refused too, as
    /// it stands where a template has lost its setting.
    pub fn choose<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>, String> {
        let Some(value) = self.0.get(key) else { return Ok(None) };
        let chosen = choices.iter().find(|(name, _)| name == value).map(|(_, choice)| Some(*choice));
        let names = || choices.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
        chosen.ok_or_else(|| format!("{key} (or {}) must be one of {}", variable_of(key), names()))
    }
}

fn variable_of(key: &str) -> String {
    match key {
        "dbname" => "PGDATABASE".into(),
        "application_name" => "PGAPPNAME".into(),
        key => format!("PG{}", key.replace('_', "").to_uppercase()),
    }
}

fn check(key: &str, value: &str, may_be_password: bool) -> Result<(), String> {
    match UNSUPPORTED.iter().find(|(name, _)| *name == key) {
        Some((_, harmless)) if value.is_empty() || harmless.contains(&value) => Ok(()),
        Some(_) => Err(format!("gridway cannot honour {key} (or {}), so it does not connect", variable_of(key))),
        None if HONOURED.contains(&key) || IGNORED.contains(&key) => Ok(()),
        None if may_be_password => Err("it has an unknown parameter; in a password, write ? as %3F".into()),
        None => {
            let meant = HONOURED.iter().find(|name| strsim::osa_distance(name, &key.to_lowercase()) <= 2);
            let advice = meant.map(|name| format!("; did you mean {name}?")).unwrap_or_default();
            Err(format!("PostgreSQL has no parameter {key:?}{advice}"))
        }
    }
}
