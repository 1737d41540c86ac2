//! `gridway healthcheck`, for an image that holds no other HTTP client.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream, ToSocketAddrs};
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(2);

pub fn check(listen: &str) -> Result<(), String> {
    match status_line(listen) {
        Ok(line) if line.starts_with("HTTP/1.1 200 ") => Ok(()),
        Ok(line) => Err(format!("{listen} answered /readyz with {:?}", line.trim_end())),
        Err(error) => Err(format!("cannot ask {listen}: {error}")),
    }
}

fn status_line(listen: &str) -> io::Result<String> {
    let mut stream = connect(listen)?;
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.write_all(b"GET /readyz HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\n\r\n")?;
    let mut line = String::new();
    BufReader::new(stream.take(200)).read_line(&mut line)?;
    Ok(line)
}

fn connect(listen: &str) -> io::Result<TcpStream> {
    let mut result = Err(io::Error::other("the name has no address"));
    for address in listen.to_socket_addrs()? {
        result = result.or_else(|_| TcpStream::connect_timeout(&reachable(address), PATIENCE));
    }
    result
}

/// A server that listens on every interface is asked on loopback.
fn reachable(address: SocketAddr) -> SocketAddr {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => (Ipv4Addr::LOCALHOST, address.port()).into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => (Ipv6Addr::LOCALHOST, address.port()).into(),
        _ => address,
    }
}
