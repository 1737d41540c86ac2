//! `kill -9` at random moments in streams of edits and of ticks.

use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use super::{Place, in_stores, version};
use crate::support::{Client, eventually};

in_stores!([sqlite, postgres]: a_hundred_kills_lose_no_answered_write);

const SIDE: usize = 70;

/// A map whose edit number `n` writes `n` in two far corners and in one more cell, which it moves on with `n`.
struct Stream {
    map: String,
    /// Whether it sends its edits in ticks.
    ticks: bool,
    edits: usize,
    version: u64,
}

fn cells(edit: usize) -> [[usize; 2]; 3] {
    [[0, 0], [SIDE - 1, SIDE - 1], [edit % SIDE, 1 + edit / SIDE % (SIDE - 2)]]
}

impl Stream {
    /// Edits until the server is gone.
    fn run(&mut self, client: &Client) {
        loop {
            let edit = self.edits + 1;
            let mut set: Vec<Value> = cells(edit).iter().map(|area| json!({"area": area, "terrain": edit})).collect();
            // Areas that are painted over at once, so that logs are compacted within the test.
            set.splice(0..0, vec![json!({"area": [0, 0], "terrain": 0}); 40]);
            let Some(version) = self.send(client, json!({"set": set})) else { return };
            assert!(version > self.version, "version {version} after {}", self.version);
            (self.edits, self.version) = (edit, version);
        }
    }

    /// Returns the version that the edit made, or `None` if there was no answer.
    fn send(&self, client: &Client, edit: Value) -> Option<u64> {
        if !self.ticks {
            return Some(version(&client.try_send("PATCH", &self.map, edit.to_string()).ok()?, 200));
        }
        let tick = json!({"edit": edit, "requests": [{"nearest": {"point": [0, 0]}}]});
        let answer = client.try_send("POST", &format!("{}/tick", self.map), tick.to_string()).ok()?.expect(200);
        Some(answer["answers"][0]["nearest"]["map_version"].as_u64().unwrap())
    }

    /// The map must be that of all the answered edits, and perhaps of the one that was under way.
    fn check(&mut self, client: &Client) {
        let grid = client.get(&format!("{}/grid", self.map)).expect(200)["grid"].take();
        let grid: Vec<Vec<usize>> = serde_json::from_value(grid).unwrap();
        let (edits, version) = (grid[0][0], version(&client.get(&self.map), 200));
        assert!(edits == self.edits || edits == self.edits + 1, "{edits} edits are there, of {} answered", self.edits);
        assert_eq!(version.cmp(&self.version), edits.cmp(&self.edits));
        let mut expected = vec![vec![0; SIDE]; SIDE];
        (1..=edits).for_each(|edit| cells(edit).iter().for_each(|[x, y]| expected[*y][*x] = edit));
        assert!(grid == expected, "{} is not the map of its {edits} edits", self.map);
        (self.edits, self.version) = (edits, version);
    }
}

fn a_hundred_kills_lose_no_answered_write(place: &Place) {
    let mut server = place.start(&[]);
    let blank = json!({"width": SIDE, "height": SIDE, "costs": {"other": 1}});
    let mut streams = [("/maps/a", false), ("/maps/b", false), ("/maps/c", true)].map(|(map, ticks)| Stream {
        map: map.into(),
        ticks,
        edits: 0,
        version: version(&server.put(map, &blank), 201),
    });
    for kill in 1..=100 {
        thread::scope(|scope| {
            for stream in &mut streams {
                let client = server.client();
                scope.spawn(move || stream.run(&client));
            }
            // A compaction starts a second after its edit, so some lives are longer than that.
            let least = if kill % 20 == 0 { 990_000 } else { 0 };
            thread::sleep(Duration::from_micros(least + fastrand::u64(..40_000)));
            server.kill();
        });
        if matches!(place, Place::Postgres { .. }) {
            // The server may still be at work on a commit that it was sent.
            let connections = "pg_stat_activity WHERE application_name = 'gridway' AND datname = current_database()";
            eventually("the connections to end", || (place.count(connections) == 0).then_some(()));
        }
        server.restart();
        streams.iter_mut().for_each(|stream| stream.check(&server));
    }
    assert!(streams.iter().all(|stream| stream.edits >= 50), "too few edits were made to show anything");
}
