//! Whatever makes an edit large counts towards the compaction of its log.

use serde_json::json;

use super::{Place, open_map};
use crate::support::eventually;

#[test]
fn a_log_is_compacted_after_profiles_with_long_lists_of_terrains() {
    let place = Place::sqlite();
    let mut server = place.start(&[]);
    server.put("/maps/m", &open_map(4)).expect(201);
    let terrains: Vec<u32> = (2..10_002).collect();
    for profile in [json!({"opaque": terrains}), json!({"transitions": [{"from": terrains, "cost": 2}]})] {
        let profiles = json!({"scout": profile});
        server.patch("/maps/m", &json!({"profiles": profiles})).expect(200);
        eventually("the log to be compacted", || (place.count("gridway_revisions") == 1).then_some(()));
        server.restart();
        assert_eq!(server.get("/maps/m/grid").expect(200)["profiles"], profiles);
    }
}
