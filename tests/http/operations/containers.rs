//! Running under a container's limits, with settings from a template.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Server, Tmpfs};

fn budgets_mb(server: &Server) -> [f64; 2] {
    ["cache", "buffer"].map(|name| server.metric(&format!("gridway_{name}_limit_bytes")) / f64::from(1 << 20))
}

/// Works out the bound of docs/operations.md, in MB, from the limits that the server has logged.
fn memory_bound_mb(server: &Server) -> f64 {
    let log = server.log();
    let line: Value = serde_json::from_str(log.lines().find(|line| line.contains("are lowered")).unwrap()).unwrap();
    let limit = |name: &str| line[name].as_f64().unwrap();
    let cells_mb = (8.0 * limit("max_cells") + 64.0 * limit("max_answer_cells")) / f64::from(1 << 20);
    assert!(limit("max_body_mb") <= limit("buffer_mb"));
    32.0 + limit("cache_mb")
        + 4.0 * limit("buffer_mb")
        + server.metric("gridway_workers") * (48.0 + limit("search_mb") + cells_mb)
        + 0.2 * limit("max_connections")
}

#[test]
#[ignore = "needs Linux with user namespaces"]
fn the_default_limits_together_fill_a_limit_on_memory_and_no_more() {
    let groups = Tmpfs::over("/sys/fs/cgroup".as_ref(), "size=64k");
    let start = |limit: &str, flags: &[&str]| {
        fs::write(groups.file("memory.max"), format!("{limit}\n")).unwrap();
        Server::start_as(groups.command(), flags, &[("GRIDWAY_LOG_FORMAT", "json")])
    };
    let unlimited = start("max", &[]);
    assert_eq!((budgets_mb(&unlimited), unlimited.log().contains("are lowered")), ([1024.0, 768.0], false));
    for (megabytes, flags) in
        [(256_u64, &[][..]), (1024, &[]), (1024, &["--cache-mb", "600"]), (4096, &["--workers", "8"])]
    {
        let server = start(&(megabytes << 20).to_string(), flags);
        let share = memory_bound_mb(&server) / megabytes as f64;
        assert!((0.97..1.0001).contains(&share), "{share} of {megabytes} MB with {flags:?}");
        assert_eq!(budgets_mb(&server)[0] == 600.0, flags.contains(&"600"));
    }
    let small = start(&(256 << 20).to_string(), &[]);
    small.post("/maps", &json!({"width": 8192, "height": 8192})).problem(413, "too_large", "--max-cells");
    small.post("/maps", &json!({"width": 1024, "height": 1024})).expect(201);
    assert!(
        start(&(256 << 20).to_string(), &["--cache-mb", "300"]).log().contains("more memory than the container has")
    );
}

#[test]
fn a_blank_variable_that_holds_no_secret_is_as_good_as_none() {
    let blanks = ["GRIDWAY_WORKERS", "GRIDWAY_CACHE_MB", "GRIDWAY_TIMEOUT_MS", "GRIDWAY_LOG_FORMAT"];
    let server = Server::start_with_env(&[], &blanks.map(|name| (name, "")));
    assert_eq!(budgets_mb(&server), budgets_mb(&Server::start(&[])));
}

#[test]
fn the_server_takes_the_manifests_settings_and_answers_its_probes() {
    let deployment = include_str!("../../../deploy/kubernetes.yaml").split("\n---\n").next().unwrap();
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
