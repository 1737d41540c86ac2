//! A map's `ttl_seconds` counts from its last use.

use std::thread::sleep;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde_json::json;

use super::cluster::Cluster;
use super::{Place, in_stores, listed, version, wall};
use crate::support::{Client, eventually};

in_stores!([memory, sqlite, postgres]: a_map_lasts_while_it_is_queried_but_not_while_it_is_only_read);
in_stores!([sqlite, postgres]: queries_on_one_replica_keep_a_map_for_all_with_a_few_writes, a_use_outlasts_a_shutdown);

const MAP: &str = "/maps/m";

fn upload(client: &Client, map: &str, ttl_seconds: u64) -> u64 {
    version(&client.put(map, &json!({"width": 4, "height": 4, "ttl_seconds": ttl_seconds})), 201)
}

#[track_caller]
fn query(client: &Client) {
    client.post("/maps/m/tick", &json!({"requests": [{"nearest": {"point": [0, 0]}}]})).expect(200);
}

/// Calls `tick` twenty times a second for so long.
fn play(seconds: u64, tick: impl Fn()) {
    let end = Instant::now() + Duration::from_secs(seconds);
    while Instant::now() < end {
        tick();
        sleep(Duration::from_millis(50));
    }
}

/// Returns the seconds from `used` to the expiry that the client is shown.
fn seconds_kept(client: &Client, used: Timestamp) -> f64 {
    let expiry = client.get(MAP).expect(200)["expires_at"].as_str().unwrap().parse().unwrap();
    used.duration_until(expiry).as_secs_f64()
}

fn a_map_lasts_while_it_is_queried_but_not_while_it_is_only_read(place: &Place) {
    let server = place.start(&[]);
    upload(&server, "/maps/read", 2);
    let uploaded = upload(&server, MAP, 2);
    play(4, || {
        query(&server);
        server.get("/maps/read/grid");
    });
    assert_eq!(listed(&server, ""), ["m"]);
    let before = Timestamp::now();
    query(&server);
    let after = Timestamp::now();
    assert!(seconds_kept(&server, before) >= 1.99 && seconds_kept(&server, after) <= 2.2);
    assert_eq!(version(&server.get(MAP), 200), uploaded);
    eventually("the map to expire", || (server.get(MAP).status == 404).then_some(()));
    assert!(before.duration_until(Timestamp::now()).as_secs_f64() >= 1.99);
}

fn queries_on_one_replica_keep_a_map_for_all_with_a_few_writes(place: &Place) {
    let [first, second, idle] = [(); 3].map(|()| place.start(&[]));
    upload(&idle, MAP, 2);
    let began = Instant::now();
    play(4, || {
        query(&first);
        query(&second);
        idle.get(MAP).expect(200);
    });
    let (writes, periods) = (place.count("gridway_changes WHERE id = 'm'") - 1, began.elapsed().as_secs_f64() / 2.0);
    assert!(writes as f64 <= 5.0 * periods, "{writes} writes in {periods} periods");
    idle.patch(MAP, &wall(0, 0)).expect(200);
}

fn a_use_outlasts_a_shutdown(place: &Place) {
    let mut server = place.start(&[]);
    upload(&server, MAP, 1000);
    sleep(Duration::from_millis(100));
    let before = Timestamp::now();
    query(&server);
    assert_eq!(place.count("gridway_changes WHERE id = 'm'"), 1);
    assert!(server.terminate().success());
    assert!((999.99..1100.0).contains(&seconds_kept(&place.start(&[]), before)));
}

#[test]
#[ignore = "needs PostgreSQL's programs"]
fn a_map_that_is_played_outlasts_an_outage_longer_than_its_time() {
    let mut cluster = Cluster::new();
    let place = cluster.place();
    let (server, idle) = (place.start(&[]), place.start(&[]));
    upload(&server, MAP, 2);
    query(&server);
    std::thread::scope(|scope| {
        let outage = scope.spawn(|| {
            cluster.crash();
            sleep(Duration::from_secs(3));
            cluster.start("");
            sleep(Duration::from_secs(3));
        });
        while !outage.is_finished() {
            play(1, || query(&server));
        }
    });
    idle.get(MAP).expect(200);
}
