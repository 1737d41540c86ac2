//! Runs the `curl` commands of the docs as they are printed, but for the port.
//!
//! Each must succeed. If a `json` block follows, the last answer must have all that it shows.

use std::process::Command;

use serde_json::Value;

use super::assert_contains;
use crate::support::Server;

const PRINTED_HOSTS: [&str; 2] = ["localhost:8080", "127.0.0.1:8080"];

/// The `curl` commands of a shell block. One goes on past a backslash or inside single quotes.
fn curl_commands(block: &str) -> Vec<String> {
    let mut commands: Vec<String> = Vec::new();
    for line in block.lines() {
        match commands.last_mut() {
            Some(open) if open.ends_with('\\') || open.matches('\'').count() % 2 == 1 => *open += &format!("\n{line}"),
            _ if line.starts_with("curl ") => commands.push(line.into()),
            _ => {}
        }
    }
    commands
}

fn run(server: &Server, printed: &str) -> Value {
    let host = PRINTED_HOSTS.iter().find(|host| printed.contains(*host)).expect("a command for the local server");
    let command = printed.replace(host, &server.address().to_string());
    let output =
        Command::new("sh").args(["-c", &command]).env("no_proxy", "*").current_dir(server.folder()).output().unwrap();
    assert!(output.status.success(), "{printed}\n{}", String::from_utf8_lossy(&output.stderr));
    let answer = serde_json::from_slice(&output.stdout).unwrap_or(Value::Null);
    assert!(answer.get("code").is_none(), "{printed}\n{answer}");
    answer
}

/// Versions follow the clock, so none is as printed.
fn forget_versions(shown: &mut Value) {
    match shown {
        Value::Object(fields) => {
            fields.retain(|name, _| name != "version" && name != "map_version");
            fields.values_mut().for_each(forget_versions);
        }
        Value::Array(items) => items.iter_mut().for_each(forget_versions),
        _ => {}
    }
}

/// Gives the number of commands that ran.
fn run_page(path: &str) -> usize {
    let page = std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let server = Server::start(&[]);
    let (mut answers, mut count) = (Vec::new(), 0);
    for (language, block) in page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        if let ("json", Some(answer)) = (language.trim(), answers.last()) {
            let mut shown: Value = serde_json::from_str(block).unwrap();
            // The work that a search takes varies, as does whether the index is built yet.
            shown.as_object_mut().unwrap().retain(|field, _| field != "stats" && field != "index");
            forget_versions(&mut shown);
            assert_contains(answer, &shown);
        }
        answers = curl_commands(block).iter().map(|command| run(&server, command)).collect();
        count += answers.len();
    }
    count
}

#[test]
#[ignore = "needs sh and curl"]
fn the_readme_runs_as_printed() {
    assert!(run_page("README.md") >= 2);
}

#[test]
#[ignore = "needs sh and curl"]
fn the_recipes_run_as_printed() {
    assert!(run_page("docs/recipes.md") >= 14);
}

#[test]
#[ignore = "needs sh and curl"]
fn the_reference_runs_as_printed() {
    assert!(run_page("docs/api.md") >= 4);
}
