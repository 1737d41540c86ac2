//! `gridway upload`: sends a map file, with the files beside it and the options of its import.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Args, FromArgMatches};
use ureq::unversioned::multipart::{Form, Part};

use super::remote::{Failure, Remote, escaped};
use crate::import::{FILE_OPTIONS, ValueKind};

/// The fields of a JSON upload that a file takes as options.
const MAP_FIELDS: [(&str, &str); 13] = [
    ("costs", r#"What each terrain costs, as in '{"0": 1, "1": "blocked", "other": 3}'."#),
    ("topology", "square, hex_odd_rows, hex_even_rows, hex_odd_columns or hex_even_columns."),
    ("wrap", "Which sides of the map meet: x, y or both."),
    ("floors", "The areas that only links join, as in '[[0, 0, 20, 20], [21, 0, 20, 20]]'."),
    ("diagonal", "only_when_no_obstacles, if_at_most_one_obstacle, always or never."),
    ("straight_cost", "The length of a straight step."),
    ("diagonal_cost", "The length of a diagonal step."),
    ("transitions", "The costs of steps from some terrains onto others, as JSON."),
    ("size", "The side of the square that a unit covers."),
    ("transparent", "The terrains that never stop sight, as a JSON list."),
    ("opaque", "The terrains that always stop sight, as a JSON list."),
    ("obstacles_stop_sight", "false lets sight pass through a request's obstacles."),
    ("ttl_seconds", "How long the map lasts after its last use."),
];

const AS_ARGUMENT: &str = "Add that file to the command, as in gridway upload MAP FILE…";

#[derive(Args)]
pub struct Upload {
    /// A Tiled, LDtk, CSV, text, PNG, Moving AI or JSON file
    file: PathBuf,
    /// The files that it names, such as tilesets
    beside: Vec<PathBuf>,
    /// The id to store it under, which replaces any map of that id [default: a random one]
    #[arg(long)]
    id: Option<String>,
    #[command(flatten)]
    options: QueryString,
}

/// Each parameter of an upload's query string is a flag. The server checks their values.
struct QueryString(String);

struct Parameter {
    name: &'static str,
    kind: ValueKind,
    about: &'static str,
    /// The part of `--help` that lists the flag.
    heading: &'static str,
}

fn parameters() -> impl Iterator<Item = Parameter> {
    let of_file = FILE_OPTIONS.iter().map(|option| Parameter {
        name: option.name,
        kind: option.value,
        about: option.about,
        heading: "How to read the file",
    });
    let of_map =
        MAP_FIELDS.map(|(name, about)| Parameter { name, kind: ValueKind::Text, about, heading: "The map's rules" });
    of_file.chain(of_map)
}

impl Args for QueryString {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(parameters().map(|Parameter { name, kind, about, heading }| {
            let flag = Arg::new(name).long(name.replace('_', "-")).help(about).help_heading(heading);
            let flag = flag.aliases(name.contains('_').then_some(name));
            match kind {
                ValueKind::Flag => {
                    flag.num_args(0..=1).require_equals(true).default_missing_value("true").value_name("BOOL")
                }
                ValueKind::Repeated => flag.action(ArgAction::Append).value_name("NAME"),
                _ => flag.value_name("VALUE"),
            }
        }))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for QueryString {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let values = |name| matches.get_many::<String>(name).into_iter().flatten().map(move |value| (name, value));
        let pairs = parameters().flat_map(|parameter| values(parameter.name));
        Ok(Self(form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|read| *self = read)
    }
}

impl Upload {
    pub fn run(&self) -> Result<String, String> {
        let read =
            |path: &PathBuf| std::fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()));
        let (map, beside) = (read(&self.file)?, self.beside.iter().map(read).collect::<Result<Vec<_>, _>>()?);
        let mut form = Form::new().part("map", Part::bytes(&map).file_name(&file_name(&self.file)));
        for (path, file) in self.beside.iter().zip(&beside) {
            form = form.part("file", Part::bytes(file).file_name(&file_name(path)));
        }
        let (server, query) = (Remote::from_variables(), &self.options.0);
        let info = match &self.id {
            Some(id) => server.put(&format!("/maps/{}?{query}", escaped(id)), form),
            None => server.post(&format!("/maps?{query}"), form),
        };
        let info = info.map_err(advised)?;
        let id = info["id"].as_str().unwrap_or_default();
        let (width, height, blocked) = (&info["width"], &info["height"], &info["blocked_cells"]);
        Ok(format!(
            "Stored {id}: {width} × {height} cells, {blocked} of them blocked.\nSee it with `gridway show {id}`, or at {}/#map={id}",
            server.shown()
        ))
    }
}

/// The name keeps its folders, which tell two tilesets of one name apart.
fn file_name(path: &Path) -> String {
    escaped(&path.to_string_lossy())
}

/// The server's advice is about requests, so this says what it means on the command line.
fn advised(Failure { message, problem }: Failure) -> String {
    let (message, cause) = (with_flags(&message), &problem["cause"]);
    let needs_file = matches!(cause["kind"].as_str(), Some("missing_file" | "ambiguous_file"));
    let options = cause["options"].as_array().into_iter().flatten().filter_map(|option| option.as_str());
    let flags: Vec<String> = options.map(flag).filter(|flag| !message.contains(flag)).collect();
    match (problem["code"].as_str(), cause["finding"].as_str()) {
        // The last line of such a refusal says how a request sends the file.
        (Some("import_rule_needed"), Some(finding)) if needs_file => {
            let choices = message.rsplit_once('\n').map_or(&*message, |(choices, _)| choices);
            format!("{choices}\nThere may be more, but {finding}. {AS_ARGUMENT}")
        }
        (Some("import_rule_needed"), _) => message,
        (_, Some(finding)) if needs_file => format!("{finding}. {AS_ARGUMENT}"),
        (_, Some(finding)) if cause["kind"] == "empty_file" => finding.into(),
        (Some("unknown_terrain"), _) => format!(r#"{message} (as in --costs '{{"0": 1, "1": "blocked"}}')"#),
        _ if !flags.is_empty() => format!("{message} (see {})", flags.join(" or ")),
        _ => message,
    }
}

fn flag(option: &str) -> String {
    format!("--{}", option.replace('_', "-"))
}

/// Spells the query strings and the options in `message` as flags. A name such as `width` is also an ordinary word, so
/// it counts as an option only before `=`.
fn with_flags(message: &str) -> String {
    let is_option = |name: &str| parameters().any(|parameter| parameter.name == name);
    let respelt = |piece: &str| {
        let (name, rest) = piece.split_at(piece.find(['=', ',', ';', ':', '.', ' ', '\n']).unwrap_or(piece.len()));
        if name.strip_prefix('?').is_some_and(is_option) {
            let (query, space) = piece.split_at(piece.trim_end().len());
            let pairs = form_urlencoded::parse(&query.as_bytes()[1..]);
            let flags: Vec<String> = pairs.map(|(name, value)| format!("{}={}", flag(&name), quoted(&value))).collect();
            flags.join(" ") + space
        } else if is_option(name) && (name.contains('_') || rest.starts_with('=')) {
            flag(name) + rest
        } else {
            piece.to_owned()
        }
    };
    message.split_inclusive([' ', '\n', '(']).map(respelt).collect()
}

/// Returns `value` as one word for a POSIX shell.
fn quoted(value: &str) -> String {
    let is_plain = value.chars().all(|sign| sign.is_alphanumeric() || "_-.,=/".contains(sign));
    if is_plain { value.to_owned() } else { format!("'{}'", value.replace('\'', r"'\''")) }
}
