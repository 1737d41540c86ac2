//! Runs the commands of the docs as they are printed, but for the port, and follows the links between the pages.
//!
//! A `json` block right below a command shows part of its answer, where `…` stands for any value. A `text` block
//! shows all of it. Only a command whose answer is shown may be refused.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use super::assert_contains;
use crate::support::{Server, command};

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
const PRINTED_HOST: &str = "localhost:8080";
/// Commands that begin otherwise build or install something, which `.ci/run` does in its own steps.
const PROGRAMS: [&str; 4] = ["curl ", "gridway ", "printf ", "openssl "];

fn pages() -> Vec<PathBuf> {
    let folders = ["", "docs", "docs/api", "examples", "clients/python", "clients/typescript"];
    let files = folders.iter().flat_map(|folder| std::fs::read_dir(Path::new(PROJECT).join(folder)).unwrap());
    files.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|end| end == "md")).collect()
}

/// A command goes on past a backslash, or inside single quotes.
fn commands(block: &str) -> Vec<String> {
    let mut commands: Vec<String> = Vec::new();
    for line in block.lines() {
        match commands.last_mut() {
            Some(open) if open.ends_with('\\') || open.matches('\'').count() % 2 == 1 => *open += &format!("\n{line}"),
            _ if PROGRAMS.iter().any(|program| line.starts_with(program)) => commands.push(line.into()),
            _ => {}
        }
    }
    commands
}

/// Returns what the command prints.
fn run(server: &Server, printed: &str) -> String {
    let (host, binary) = (server.address().to_string(), PathBuf::from(command().get_program()));
    let path = format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let variables = [("no_proxy", "*"), ("GRIDWAY_URL", &host), ("PATH", &path)];
    let mut shell = Command::new("sh");
    shell.args(["-c", &printed.replace(PRINTED_HOST, &host)]).envs(variables).current_dir(server.folder());
    let output = shell.output().unwrap();
    assert!(output.status.success(), "{printed}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).replace(&host, "127.0.0.1:8080")
}

/// Versions follow the clock. The work of a search varies, as does whether the index is built yet.
fn forget_what_varies(shown: &mut Value) {
    match shown {
        Value::Object(fields) => {
            fields
                .retain(|name, value| !["version", "map_version", "stats", "index"].contains(&&**name) && value != "…");
            fields.values_mut().for_each(forget_what_varies);
        }
        Value::Array(items) => items.iter_mut().for_each(forget_what_varies),
        _ => {}
    }
}

/// Returns the number of commands that ran.
fn run_page(path: &Path) -> usize {
    let (page, server) = (std::fs::read_to_string(path).unwrap(), Server::start(&["--store", "gridway.db"]));
    run(&server, &format!("ln -s '{PROJECT}/examples' ."));
    std::fs::write(server.folder().join("world.ldtk"), include_str!("../import/files/misread/two-levels.ldtk"))
        .unwrap();
    let (mut answers, mut count) = (Vec::<String>::new(), 0);
    let pieces: Vec<&str> = page.split("```").collect();
    let blocks = pieces.chunks_exact(2).filter_map(|pair| Some((pair[0].trim().is_empty(), pair[1].split_once('\n')?)));
    for (follows_at_once, (language, block)) in blocks.chain([(false, ("", ""))]) {
        match (language, answers.pop_if(|_| follows_at_once && matches!(language, "json" | "text"))) {
            ("text", Some(answer)) => assert_eq!(answer, block, "{path:?}"),
            ("json", Some(answer)) => {
                let mut shown: Value = serde_json::from_str(block).unwrap();
                forget_what_varies(&mut shown);
                assert_contains(&serde_json::from_str(&answer).unwrap(), &shown);
            }
            _ => {}
        }
        let is_refusal =
            |answer: &&String| serde_json::from_str::<Value>(answer).is_ok_and(|it| it["code"].is_string());
        assert_eq!(answers.iter().find(is_refusal), None, "{path:?}");
        answers = commands(block).iter().filter(|_| language == "sh").map(|command| run(&server, command)).collect();
        count += answers.len();
    }
    count
}

#[test]
#[ignore = "needs sh, curl and openssl"]
fn every_page_runs_as_printed() {
    assert!(pages().iter().map(|page| run_page(page)).sum::<usize>() > 100);
}

fn anchor(heading: &str) -> String {
    let kept = heading.trim_start_matches('#').trim().chars().filter(|c| c.is_alphanumeric() || " -_".contains(*c));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        for link in text.split("](").skip(1).filter_map(|rest| rest.split(')').next()).filter(|it| !it.contains("://"))
        {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = |text: String| text.lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            if !target.exists() || !(heading.is_empty() || std::fs::read_to_string(target).is_ok_and(has_heading)) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
