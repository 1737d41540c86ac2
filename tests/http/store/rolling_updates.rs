//! A game plays on while its two replicas are replaced, one after the other.

use std::io;
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use serde_json::json;

use super::{Place, blocked_cells, in_stores, open_map, wall};
use crate::support::{Client, eventually};

in_stores!([sqlite, postgres]: a_game_at_20_hz_has_no_failed_call);

/// Passes each new connection on to the next of `replicas`, and leaves open ones alone, as a Kubernetes Service does.
fn balancer(replicas: Arc<Mutex<Vec<SocketAddr>>>) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let forward = |mut from: TcpStream, mut to: TcpStream| {
        thread::spawn(move || drop((io::copy(&mut from, &mut to), to.shutdown(Shutdown::Write))));
    };
    thread::spawn(move || {
        for (game, turn) in listener.incoming().flatten().zip(0..) {
            let replicas = replicas.lock().unwrap();
            let replica = TcpStream::connect(replicas[turn % replicas.len()]).unwrap();
            forward(game.try_clone().unwrap(), replica.try_clone().unwrap());
            forward(replica, game);
        }
    });
    address
}

fn a_game_at_20_hz_has_no_failed_call(place: &Place) {
    let old = [place.start(&[]), place.start(&[])];
    let routed = Arc::new(Mutex::new(old.iter().map(|replica| replica.address()).collect::<Vec<_>>()));
    let (address, ticks, is_over) = (balancer(Arc::clone(&routed)), AtomicU64::new(0), AtomicBool::new(false));
    old[0].put("/maps/m", &open_map(256)).expect(201);
    // The client never repeats a call.
    let play = |game: Client| {
        while !is_over.load(Ordering::Relaxed) {
            let tick = ticks.fetch_add(1, Ordering::Relaxed);
            let path = json!({"start": [0, 255], "goal": [9, 255]});
            let body = json!({"edit": wall(tick % 256, tick / 256), "requests": [{"path": path}]});
            assert_eq!(game.post("/maps/m/tick", &body).expect(200)["answers"][0]["path"]["cost"], 9);
            thread::sleep(Duration::from_millis(50));
        }
    };
    let await_ticks = || {
        let later = ticks.load(Ordering::Relaxed) + 10;
        eventually("more ticks", || (ticks.load(Ordering::Relaxed) >= later).then_some(()));
    };
    let new = thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| play(Client::new(address)));
        }
        let update = scope.spawn(|| {
            old.map(|mut old| {
                let new = place.start(&[]);
                await_ticks();
                routed.lock().unwrap().iter_mut().filter(|to| **to == old.address()).for_each(|to| *to = new.address());
                assert!(old.terminate().success());
                await_ticks();
                new
            })
        });
        let new = update.join();
        is_over.store(true, Ordering::Relaxed);
        new.unwrap()
    });
    new[0].patch("/maps/m", &json!({})).expect(200);
    assert_eq!(blocked_cells(&new[0], "/maps/m"), ticks.into_inner());
}
