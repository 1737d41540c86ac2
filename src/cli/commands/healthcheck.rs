//! `gridway healthcheck`, for an image that holds no other HTTP client.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use super::remote::Remote;

const PATIENCE: Duration = Duration::from_secs(2);

pub fn check(listen: &str) -> Result<(), String> {
    let address = listen.parse().map_or(listen.to_owned(), |address| reachable(address).to_string());
    Remote::new(&address, None, PATIENCE).get("/readyz").map(drop).map_err(|it| format!("not ready: {}", it.message))
}

/// A server that listens on every interface is asked on loopback.
fn reachable(address: SocketAddr) -> SocketAddr {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => (Ipv4Addr::LOCALHOST, address.port()).into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => (Ipv6Addr::LOCALHOST, address.port()).into(),
        _ => address,
    }
}
