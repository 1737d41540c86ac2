//! LDtk projects.

use serde_json::{Value, json};

use super::{grid_of, upload, upload_with, walls, walls_of};
use crate::support::Server;

fn int_grid(name: &str, values: &[i32]) -> Value {
    json!({"__identifier": name, "__type": "IntGrid", "__cWid": 2, "__cHei": 2, "intGridCsv": values})
}

fn level(name: &str, layers: &[Value]) -> Value {
    let entities = json!({"__identifier": "Things", "__type": "Entities", "__cWid": 2, "__cHei": 2, "intGridCsv": []});
    json!({"identifier": name, "pxWid": 32, "layerInstances": ([&[entities], layers].concat())})
}

fn project(levels: &[Value]) -> String {
    json!({"jsonVersion": "1.5.3", "defs": {"layers": []}, "levels": levels, "worlds": []}).to_string()
}

#[test]
fn one_level_with_one_int_grid_needs_no_options() {
    let server = Server::start(&[]);
    let only = level("Cave", &[int_grid("Walls", &[0, 1, 2, 0])]);
    assert_eq!(grid_of(&server, r#"costs={"other":1}"#, only.to_string()), json!([[0, 1], [2, 0]]));
    let file = project(&[only]);
    assert_eq!(grid_of(&server, r#"costs={"other":1}"#, &file), json!([[0, 1], [2, 0]]));
    upload(&server, "", &file).problem(422, "unknown_terrain", "\"2\"");
    upload(&server, "level=Town", &file).problem(422, "import_rule_needed", "\"Cave\"");
}

#[test]
fn several_levels_and_layers_are_listed_with_a_query_that_works() {
    let server = Server::start(&[]);
    let layers = [int_grid("Walls", &[1, 1, 1, 0]), int_grid("Water", &[0, 0, 0, 1])];
    let file = project(&[level("Cave", &layers), level("Town", &[int_grid("Walls", &[1, 0, 0, 0])])]);

    let problem = upload(&server, "", &file).problem(422, "import_rule_needed", "?level=Cave&layer=Walls");
    assert_eq!(problem["choices"][1], json!({"option": "level", "value": "Town", "count": null}));
    let problem =
        upload(&server, "level=Cave", &file).problem(422, "import_rule_needed", "\"Walls\" (3), \"Water\" (1)");
    assert_eq!(problem["choices"][1], json!({"option": "layer", "value": "Water", "count": 1}));
    upload(&server, "level=Cave&layer=Things", &file).problem(422, "import_rule_needed", "\"Things\" does not name");

    assert_eq!(walls_of(&server, "level=Cave&layer=Walls", &file), "## #.");
    assert_eq!(walls_of(&server, "level=cave&layer=WATER", &file), ".. .#");
    assert_eq!(walls_of(&server, "level=Town", &file), "#. ..");
}

#[test]
fn levels_are_found_in_worlds() {
    let server = Server::start(&[]);
    let named = |name, values: [i32; 4]| level(name, &[int_grid("Walls", &values)]);
    let worlds = json!([
        {"identifier": "Day", "levels": [named("Start", [1, 0, 0, 0])]},
        {"identifier": "Night", "levels": [named("Start", [0, 1, 0, 0]), named("End", [0, 0, 1, 0])]},
    ]);
    let file = json!({"jsonVersion": "1.5.3", "levels": [], "worlds": worlds}).to_string();
    assert_eq!(walls_of(&server, "level=End", &file), ".. #.");
    assert_eq!(walls_of(&server, "level=Night/Start", &file), ".# ..");
    upload(&server, "level=Start", &file).problem(422, "import_rule_needed", "\"Day/Start\", \"Night/Start\"");
}

#[test]
fn only_the_chosen_levels_file_is_needed() {
    let server = Server::start(&[]);
    let apart =
        |name| json!({"identifier": name, "layerInstances": null, "externalRelPath": format!("w/{name}.ldtkl")});
    let (file, town) = (project(&[apart("Cave"), apart("Town")]), level("Town", &[int_grid("Walls", &[0, 0, 1, 1])]));
    let beside = [("Town.ldtkl", &*town.to_string())];
    assert_eq!(walls(&server, upload_with(&server, "level=Town", &file, &beside)), ".. ##");
    upload_with(&server, "level=Cave", &file, &beside).problem(422, "invalid_map", "Cave.ldtkl");
}

#[test]
fn old_files_list_their_filled_cells_and_count_values_from_zero() {
    let cells = json!([{"coordId": 1, "v": 0}, {"coordId": 2, "v": 1}]);
    let old = json!({"__identifier": "Walls", "__type": "IntGrid", "__cWid": 2, "__cHei": 2, "intGrid": cells});
    let grid = grid_of(&Server::start(&[]), r#"costs={"other":1}"#, project(&[level("Cave", &[old])]));
    assert_eq!(grid, json!([[0, 1], [2, 0]]));
}

#[test]
fn a_faulty_project_is_refused() {
    let server = Server::start(&[]);
    let cases = [
        (project(&[]), "no LDtk levels"),
        (project(&[level("Cave", &[])]), "no IntGrid layer"),
        (project(&[level("Cave", &[int_grid("Walls", &[0; 3])])]), "\"Walls\": it has fewer values"),
        (project(&[level("Cave", &[int_grid("Walls", &[0; 6])])]), "\"Walls\": it has more values"),
    ];
    for (file, cause) in cases {
        upload(&server, "", file).problem(422, "invalid_map", cause);
    }
}

#[test]
fn errors_give_the_names_of_the_values() {
    let server = Server::start(&[]);
    let layer = |name: &str| json!({"__identifier": name, "__type": "IntGrid", "__cWid": 3, "__cHei": 1, "intGridCsv": [0, 4, 2]});
    let values = json!([{"value": 4, "identifier": "water"}, {"value": 2, "identifier": "ladder"}, {"value": 1}]);
    let file = json!({
        "jsonVersion": "1.5.3",
        "defs": {"layers": [{"identifier": "Decor", "intGridValues": []}, {"identifier": "Land", "intGridValues": values}]},
        "levels": [{"identifier": "One", "layerInstances": [layer("Decor"), layer("Land")]}]
    });
    let send = |query: &str| upload(&server, query, file.to_string());
    send("").problem(422, "import_rule_needed", "\"Land\" has the values 2 (ladder), 4 (water).");
    send("layer=Land").problem(
        422,
        "unknown_terrain",
        r#""4" (water) (first at [1, 0]) has no cost, nor has "2" (ladder)"#,
    );
    send(r#"layer=Land&costs={"lake":null,"other":1}"#).problem(422, "invalid_field", "are 2 (ladder), 4 (water)");
    assert_eq!(send(r#"layer=Land&costs={"4":null,"other":1}"#).expect(201)["blocked_cells"], 1);
}

/// A project whose one `layer` has these `cells` and `values`.
fn named(layer: &str, cells: [i32; 4], values: &Value) -> String {
    let groups = json!([{"uid": 1, "identifier": "walls"}, {"uid": 2, "identifier": null}]);
    let definition = json!({"identifier": layer, "intGridValues": values, "intGridValuesGroups": groups});
    json!({"defs": {"layers": [definition]}, "levels": [level("One", &[int_grid(layer, &cells)])]}).to_string()
}

#[test]
fn costs_may_name_a_value_by_its_number_its_name_or_its_group() {
    let server = Server::start(&[]);
    let values = json!([
        {"value": 1, "identifier": "stone", "groupUid": 1},
        {"value": 2, "identifier": null, "groupUid": 1},
        {"value": 3, "identifier": "Water", "groupUid": 2},
    ]);
    let file = named("Land", [0, 1, 2, 3], &values);
    let cases = [
        (r#"{"walls":null,"other":1}"#, ".# #."),
        (r#"{"water":null,"0":1,"walls":2}"#, ".. .#"),
        (r#"{"walls":null,"stone":5,"other":1}"#, ".. #."),
        (r#"{"walls":null,"stone":null,"1":5,"other":1}"#, ".. #."),
    ];
    for (costs, expected) in cases {
        assert_eq!(walls_of(&server, &format!("costs={costs}"), &file), expected, "{costs}");
    }
    let level_alone = level("One", &[int_grid("Land", &[0, 1, 2, 3])]).to_string();
    upload(&server, r#"costs={"walls":null,"other":1}"#, level_alone).problem(422, "invalid_field", "no names");
}

#[test]
fn without_costs_the_value_one_is_a_wall_only_if_no_name_leaves_doubt() {
    let server = Server::start(&[]);
    let file = |layer, name: Option<&str>| named(layer, [0, 1, 1, 0], &json!([{"value": 1, "identifier": name}]));
    for (layer, name) in [("IntGrid", None), ("Floor", Some("Wall")), ("Collisions", Some("dirt"))] {
        assert_eq!(walls_of(&server, "", file(layer, name)), ".# #.", "{layer}");
    }
    for (layer, name) in [("Collisions", Some("walkable")), ("IntGrid", Some("road")), ("Walkable", None)] {
        upload(&server, "", file(layer, name)).problem(422, "unknown_terrain", "nor has \"1\"");
        assert_eq!(walls_of(&server, r#"costs={"0":null,"1":1}"#, file(layer, name)), "#. .#");
    }
}
