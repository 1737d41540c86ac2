//! Running under a container's limits, with settings from a template.

use std::fs;

use serde_json::Value;

use crate::support::{Server, Tmpfs};

fn budgets_mb(server: &Server) -> [f64; 2] {
    ["cache", "buffer"].map(|name| server.metric(&format!("gridway_{name}_limit_bytes")) / f64::from(1 << 20))
}

#[test]
#[ignore = "needs Linux with user namespaces"]
fn the_default_budgets_follow_a_limit_on_memory() {
    let groups = Tmpfs::over("/sys/fs/cgroup".as_ref(), "size=64k");
    for (limit, flags, budgets) in [
        ("max", &[][..], [1024.0, 768.0]),
        ("536870912", &[], [170.0, 42.0]),
        ("536870912", &["--cache-mb", "300"], [300.0, 42.0]),
    ] {
        fs::write(groups.file("memory.max"), format!("{limit}\n")).unwrap();
        let server = Server::start_as(groups.command(), flags, &[]);
        assert_eq!((budgets_mb(&server), server.log().contains("are lowered")), (budgets, limit != "max"));
    }
}

#[test]
fn a_blank_variable_is_as_good_as_none() {
    let blanks = ["GRIDWAY_WORKERS", "GRIDWAY_CACHE_MB", "GRIDWAY_TIMEOUT_MS", "GRIDWAY_LOG_FORMAT", "GRIDWAY_STORE"];
    let server = Server::start_with_env(&[], &blanks.map(|name| (name, "")));
    assert_eq!(budgets_mb(&server), budgets_mb(&Server::start(&[])));
    assert!(server.folder().join("gridway.db").exists() && server.log().contains("GRIDWAY_STORE is empty"));
}

#[test]
fn the_server_takes_the_manifests_settings_and_answers_its_probes() {
    let deployment = include_str!("../../../kubernetes.yaml").split("\n---\n").next().unwrap();
    let container =
        yaml_serde::from_str::<Value>(deployment).unwrap()["spec"]["template"]["spec"]["containers"][0].take();
    let stated = container["env"].as_array().unwrap().iter();
    let variables: Vec<_> = stated.filter_map(|it| it["name"].as_str().zip(it["value"].as_str())).collect();
    let server = Server::start_with_env(&[], &variables);
    assert!(server.log().starts_with('{'), "it asks for logs in JSON");
    for probe in ["readinessProbe", "livenessProbe"] {
        server.get(container[probe]["httpGet"]["path"].as_str().unwrap()).expect(200);
    }
}
