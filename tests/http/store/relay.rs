//! A network between gridway and PostgreSQL that a test may freeze or slow down.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

/// Passes bytes to and from a local port. Each piece waits until `hold`, which is shown it, returns. Returns the address
/// of PostgreSQL through it.
pub fn relay_to(port: u16, hold: impl Fn(&[u8]) + Send + Sync + 'static) -> String {
    let (listener, hold) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(hold));
    let address = format!("postgres://postgres@{}/postgres", listener.local_addr().unwrap());
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let Ok(server) = TcpStream::connect(("127.0.0.1", port)) else { return };
            pump(client.try_clone().unwrap(), server.try_clone().unwrap(), Arc::clone(&hold));
            pump(server, client, Arc::clone(&hold));
        }
    });
    address
}

fn pump(mut from: TcpStream, mut to: TcpStream, hold: Arc<impl Fn(&[u8]) + Send + Sync + 'static>) {
    thread::spawn(move || {
        let (mut bytes, _) = ([0; 8192], to.set_nodelay(true));
        while let Ok(count @ 1..) = from.read(&mut bytes) {
            hold(&bytes[..count]);
            if to.write_all(&bytes[..count]).is_err() {
                break;
            }
        }
        let _ = to.shutdown(Shutdown::Both);
    });
}
