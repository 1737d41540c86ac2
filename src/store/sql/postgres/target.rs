//! The server that an address leads to, and how to log in to it.

use std::path::{Path, PathBuf};

use tokio_postgres::Config;
use tokio_postgres::config::ChannelBinding;

use super::connection::Connection;
use super::passfile;
use super::settings::Settings;
use super::tls::Tls;
use crate::store::StoreError;
use crate::store::address::Parameters;

/// Where PostgreSQL's builds put its Unix socket. An address without a host leads to the first that has one.
const SOCKET_FOLDERS: [&str; 3] = ["/var/run/postgresql", "/run/postgresql", "/tmp"];

const CHANNEL_BINDINGS: [(&str, ChannelBinding); 3] =
    [("disable", ChannelBinding::Disable), ("prefer", ChannelBinding::Prefer), ("require", ChannelBinding::Require)];

pub struct Target {
    /// The address without its password.
    pub name: String,
    config: Config,
    tls: Tls,
}

impl Target {
    pub fn new(parameters: &Parameters) -> Result<Self, StoreError> {
        let target = Settings::new(parameters).and_then(|settings| Self::of(&settings));
        target.map_err(|cause| StoreError::Unavailable(format!("the PostgreSQL address is not valid: {cause}")))
    }

    fn of(settings: &Settings) -> Result<Self, String> {
        if ["host", "hostaddr", "port"].into_iter().filter_map(|key| settings.get(key)).any(|value| value.contains(','))
        {
            return Err("a list of hosts is not supported; give one name that always leads to the primary".into());
        }
        let port = settings.get("port").unwrap_or("5432");
        let has_socket = |folder: &&str| Path::new(folder).join(format!(".s.PGSQL.{port}")).exists();
        let stated_host = settings.get("host").or(settings.get("hostaddr"));
        let host = stated_host.or_else(|| SOCKET_FOLDERS.into_iter().find(has_socket)).unwrap_or("localhost");
        let own_user = || whoami::username().map_err(|_| "it names no user");
        let user = &settings.get("user").map_or_else(own_user, |user| Ok(user.to_owned()))?;
        let database = settings.get("dbname").unwrap_or(user);
        let tls = Tls::new(settings, host.starts_with('/') && settings.get("hostaddr").is_none())?;

        let mut config = Config::new();
        config.port(port.parse().map_err(|_| "its port is not a number up to 65535; in a password, write ? as %3F")?);
        config.host(host.trim_matches(['[', ']'])).user(user).dbname(database).ssl_mode(tls.ssl_mode());
        config.application_name(settings.get("application_name").unwrap_or("gridway"));
        if let Some(address) = settings.get("hostaddr") {
            config.hostaddr(address.parse().map_err(|_| "hostaddr is not an IP address")?);
        }
        if let Some(options) = settings.get("options") {
            config.options(options);
        }
        if let Some(binding) = settings.choose("channel_binding", &CHANNEL_BINDINGS)? {
            config.channel_binding(binding);
        }
        if let Some(password) = password(settings, [host.trim_matches(['[', ']']), port, database, user]) {
            config.password(password);
        }
        Ok(Self { name: format!("postgres://{user}@{host}:{port}/{database}"), config, tls })
    }

    pub async fn connect(&self) -> Result<Connection, StoreError> {
        Connection::open(&self.config, self.tls.config().map_err(StoreError::Unavailable)?).await
    }
}

fn password(settings: &Settings, [host, port, database, user]: [&str; 4]) -> Option<String> {
    if let Some(password) = settings.get("password") {
        return Some(password.to_owned());
    }
    let file = settings.get("passfile").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".pgpass")))?;
    let for_host = |host| passfile::password(&file, [host, port, database, user]);
    // A line for `localhost` covers the usual socket too.
    for_host(host).or_else(|| for_host("localhost").filter(|_| SOCKET_FOLDERS.contains(&host)))
}
