//! Connecting to PostgreSQL as libpq would with the same parameters, as far as sqlx allows.

use std::sync::Once;

use sqlx::ConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgConnection, PgSslMode};

use crate::store::StoreError;
use crate::store::address::{Parameters, is_keyword};
use crate::store::sql::errors;

/// The parameters that sqlx acts on, apart from its own spellings.
const UNDERSTOOD: [&str; 12] = [
    "host",
    "hostaddr",
    "port",
    "dbname",
    "user",
    "password",
    "application_name",
    "options",
    "sslmode",
    "sslrootcert",
    "sslcert",
    "sslkey",
];

/// A server, and how to log in to it.
pub struct Target(PgConnectOptions);

impl Target {
    pub fn new(parameters: &Parameters) -> Result<Self, String> {
        let stated = |key: &str| parameters.iter().rev().find(|(name, _)| name == key).map(|(_, value)| value.clone());
        if ["host", "hostaddr", "port"].into_iter().filter_map(stated).any(|value| value.contains(',')) {
            return Err("a list of hosts is not supported; give one name that always leads to the primary".into());
        }
        if stated("port").is_some_and(|port| port.parse::<u16>().is_err()) {
            return Err("its port is not a number up to 65535; in a password, write ? as %3F".into());
        }
        for (key, _) in parameters.iter().filter(|(key, _)| is_keyword(key) && !UNDERSTOOD.contains(&key.as_str())) {
            tracing::warn!("the parameter {key} of --store is not supported, and is ignored");
        }
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(parameters).finish();
        let options: PgConnectOptions = format!("postgres:///?{query}").parse().map_err(|error| format!("{error}"))?;

        let setting = |key: &str| stated(key).or_else(|| std::env::var(format!("PG{}", key.to_uppercase())).ok());
        let options = with_libpq_tls(options, setting("sslmode").is_some(), setting("sslrootcert").as_deref())?;
        let name = options.get_application_name().unwrap_or("gridway").to_owned();
        // PgBouncer refuses `extra_float_digits`, and the store has no floats.
        Ok(Self(options.application_name(&name).extra_float_digits(None).disable_statement_logging()))
    }

    /// Returns the address without its password.
    pub fn name(&self) -> String {
        let Self(options) = self;
        let host = options.get_socket().and_then(|folder| folder.to_str()).unwrap_or(options.get_host());
        let (user, port, database) = (options.get_username(), options.get_port(), options.get_database());
        format!("postgres://{user}@{host}:{port}/{}", database.unwrap_or_default())
    }

    pub async fn connect(&self) -> Result<PgConnection, StoreError> {
        static WARNING: Once = Once::new();
        // Setting the mode makes sqlx read the certificates' files again, which may have been replaced.
        let connect = async |mode| self.0.clone().ssl_mode(mode).connect().await;
        let mode = self.0.get_ssl_mode();
        let error = match connect(mode).await {
            Ok(connection) => return Ok(connection),
            Err(error) => error,
        };
        if matches!(mode, PgSslMode::Prefer)
            && errors::is_of_tls(&error)
            && let Ok(connection) = connect(PgSslMode::Disable).await
        {
            let cause = errors::from_postgres(error);
            WARNING.call_once(|| tracing::warn!(%cause, "TLS failed, so sslmode=prefer connects without it"));
            return Ok(connection);
        }
        Err(errors::from_postgres(error))
    }
}

/// Gives `sslrootcert`, which names the trusted `authorities`, the effects on `sslmode` that it has in libpq.
fn with_libpq_tls(
    options: PgConnectOptions,
    has_mode: bool,
    authorities: Option<&str>,
) -> Result<PgConnectOptions, String> {
    match (options.get_ssl_mode(), authorities.filter(|file| !file.is_empty())) {
        (mode, Some("system")) if has_mode && !matches!(mode, PgSslMode::VerifyFull) => {
            Err("sslrootcert=system needs sslmode=verify-full".into())
        }
        // sqlx always trusts the public authorities, so there are none to add.
        (_, Some("system")) => Ok(options.ssl_mode(PgSslMode::VerifyFull).ssl_root_cert_from_pem(Vec::new())),
        (PgSslMode::Require, Some(_)) => Ok(options.ssl_mode(PgSslMode::VerifyCa)),
        // sqlx would never try TLS.
        (PgSslMode::Allow, _) => Ok(options.ssl_mode(PgSslMode::Prefer)),
        _ => Ok(options),
    }
}
