use std::net::TcpListener;
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::support::{Server, command};

fn run(arguments: &[&str]) -> (Option<i32>, String) {
    run_with_env(arguments, &[])
}

/// Runs the binary in an empty folder. Returns the exit code, and all that was printed.
pub fn run_with_env(arguments: &[&str], variables: &[(&str, &str)]) -> (Option<i32>, String) {
    let (folder, mut command) = (tempfile::tempdir().unwrap(), command());
    command.args(arguments).envs(variables.iter().copied()).current_dir(&folder);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A mistake could make it serve for ever.
    let deadline = Instant::now() + Duration::from_secs(30);
    while child.try_wait().unwrap().is_none() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    let output = child.wait_with_output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn each_flag_has_a_variable_and_a_row_in_the_manual() {
    let (_, help) = run(&["--help"]);
    let flags: Vec<&str> = help.lines().filter_map(|line| line.trim().strip_prefix("--")?.split(' ').next()).collect();
    assert_eq!(flags.len(), 18, "{help}");
    for flag in flags {
        assert!(help.contains(&format!("[env: GRIDWAY_{}", flag.to_uppercase().replace('-', "_"))), "{flag}");
        assert!(include_str!("../../../docs/operations.md").contains(&format!("| `--{flag}` |")), "{flag}");
    }
}

#[test]
fn a_flag_wins_over_its_variable() {
    let map = json!({"width": 3, "height": 3});
    let variables = [("GRIDWAY_MAX_CELLS", "8")];
    Server::start_with_env(&[], &variables).post("/maps", &map).problem(413, "too_large", "--max-cells");
    Server::start_with_env(&["--max-cells", "9"], &variables).post("/maps", &map).expect(201);
}

#[test]
fn a_bad_value_is_refused_by_name() {
    let bad = [
        ("--workers", "0"),
        ("--timeout-ms", "soon"),
        ("--cache-mb", "99999999999999999999"),
        ("--log-format", "xml"),
        ("--cors-origins", "game.example"),
        ("--cors-origins", "https://*.game.example:443"),
    ];
    for (flag, value) in bad {
        let (code, said) = run(&[flag, value]);
        assert!(code == Some(2) && said.contains(flag), "{flag}: {said}");
    }
}

#[test]
fn a_start_that_fails_says_why() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    let (code, said) = run(&["--store", "memory", "--listen", &address]);
    assert!(code == Some(1) && said.contains(&format!("cannot listen on {address}")), "{said}");

    let folder = tempfile::tempdir().unwrap();
    let (code, said) = run(&["--listen", "127.0.0.1:0", "--store", folder.path().to_str().unwrap()]);
    assert!(code == Some(1) && said.contains("--store"), "{said}");
}

#[test]
fn healthcheck_passes_only_while_the_server_is_ready() {
    let mut server = Server::start(&["--api-keys", "key"]);
    let (address, everywhere) = (server.address().to_string(), format!("0.0.0.0:{}", server.address().port()));
    assert_eq!(run(&["healthcheck", "--listen", &address]).0, Some(0));
    assert_eq!(run(&["--listen", &address, "healthcheck"]).0, Some(0));
    assert!(command().arg("healthcheck").env("GRIDWAY_LISTEN", everywhere).status().unwrap().success());
    server.kill();
    let (code, said) = run(&["healthcheck", "--listen", &address]);
    assert!(code == Some(1) && said.contains(&address), "{said}");
}
