//! A bare connection, for clients that are slow, leave early or do not speak proper HTTP.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use serde_json::Value;
use ureq::http::{HeaderMap, HeaderName};

use super::Reply;

pub struct Raw(BufReader<TcpStream>);

impl Raw {
    pub fn connect(address: SocketAddr) -> Self {
        let stream = TcpStream::connect(address).expect("a connection");
        stream.set_read_timeout(Some(Duration::from_secs(60))).expect("a read timeout");
        stream.set_nodelay(true).expect("no delay");
        Self(BufReader::new(stream))
    }

    /// A connection that has sent `bytes`.
    pub fn sent(address: SocketAddr, bytes: impl AsRef<[u8]>) -> Self {
        let mut raw = Self::connect(address);
        raw.send(bytes).expect("the server to take the bytes");
        raw
    }

    /// A connection that has sent a whole request, and has not read the answer.
    pub fn posted(address: SocketAddr, path: &str, body: &Value) -> Self {
        Self::sent(address, Self::post(path, body))
    }

    pub fn post(path: &str, body: &Value) -> String {
        Self::request("POST", path, body)
    }

    /// The bytes of a request.
    pub fn request(method: &str, path: &str, body: &Value) -> String {
        let body = body.to_string();
        format!("{method} {path} HTTP/1.1\r\nhost: test\r\ncontent-length: {}\r\n\r\n{body}", body.len())
    }

    pub fn send(&mut self, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        self.0.get_mut().write_all(bytes.as_ref())
    }

    /// The next answer, which must state its length.
    pub fn reply(&mut self) -> Reply {
        let mut lines = (&mut self.0).lines().map(|line| line.expect("a line of the answer"));
        let first = lines.next().expect("an answer before the connection closes");
        let status = first.split(' ').nth(1).and_then(|status| status.parse().ok()).expect("a status line");
        let mut headers = HeaderMap::new();
        for line in lines.take_while(|line| !line.is_empty()) {
            let (name, value) = line.split_once(": ").expect("a header");
            headers.append(name.parse::<HeaderName>().expect("a name"), value.parse().expect("a value"));
        }
        let mut reply = Reply { status, headers, body: Vec::new() };
        reply.body.resize(reply.header("content-length").map_or(0, |length| length.parse().expect("a length")), 0);
        self.0.read_exact(&mut reply.body).expect("the whole body");
        reply
    }

    /// All that arrives until the server closes the connection.
    pub fn rest(&mut self) -> Vec<u8> {
        let mut bytes = Vec::new();
        match self.0.read_to_end(&mut bytes) {
            Err(error) if error.kind() != io::ErrorKind::ConnectionReset => panic!("it stays open: {error}"),
            _ => bytes,
        }
    }
}
