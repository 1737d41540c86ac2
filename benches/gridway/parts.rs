//! The list of all parts, in their groups.

use std::path::Path;
use std::time::Duration;

use self::Run::{Lasting, OnMaps, Plain};
use crate::report::Report;
use crate::{crowds, edits, import, load, speed};

/// A part's function. The variant says what the function needs from the command line.
#[derive(Clone, Copy)]
pub enum Run {
    Plain(fn(&mut Report)),
    /// The part reads the folder of Moving AI maps.
    OnMaps(fn(&mut Report, &Path)),
    /// The part goes on for the time that it is given.
    Lasting(fn(&mut Report, Duration)),
}

type Part = (&'static str, Run);

/// This name stands for every group.
const ALL: &str = "all";
const GROUPS: [(&str, &[Part]); 5] =
    [("speed", SPEED), ("crowds", CROWDS), ("load", LOAD), ("edits", EDITS), ("import", IMPORT)];

const SPEED: &[Part] = &[
    ("latency", OnMaps(|_, folder| speed::latency::compare(folder))),
    ("uniform", OnMaps(speed::paths::uniform)),
    ("weighted", OnMaps(speed::paths::weighted)),
    ("noise", Plain(speed::paths::noise)),
    ("hexagons", OnMaps(speed::shapes::hexagons)),
    ("wrapping", OnMaps(speed::shapes::wrapping)),
    ("globe", OnMaps(speed::shapes::globe)),
    ("edited", OnMaps(speed::changing::edited)),
    ("dug", OnMaps(speed::changing::dug)),
    ("penalties", OnMaps(speed::changing::penalties)),
    ("fields", Plain(speed::traps::fields)),
    ("rooms", Plain(speed::traps::rooms)),
    ("goals", OnMaps(speed::traps::goals)),
    ("cliffs", Plain(speed::cliffs::check)),
    ("pairs", Plain(|_| speed::cliffs::search())),
    ("stale", OnMaps(|_, folder| speed::paths::stale(folder))),
    ("natural", OnMaps(speed::tactics::natural)),
    ("turns", OnMaps(speed::tactics::turns)),
    ("points", Plain(speed::strategy::movement_points)),
    ("rivers", Plain(speed::strategy::rivers_and_roads)),
    ("floors", Plain(speed::colony::floors)),
    ("jobs", Plain(speed::colony::jobs_and_regions)),
    ("flee", Plain(|_| speed::tactics::flee())),
    ("tick", OnMaps(|_, folder| speed::game::tick(folder))),
    ("flow", OnMaps(|_, folder| speed::game::flow(folder))),
    ("visible", OnMaps(speed::sight::visible)),
    ("smooth", OnMaps(|_, folder| speed::smooth::served(folder))),
    ("taut", OnMaps(speed::smooth::taut)),
    ("door", OnMaps(|_, folder| speed::building::door(folder))),
    ("large", OnMaps(|_, folder| speed::building::large(folder))),
];

const CROWDS: &[Part] = &[
    ("delay", OnMaps(crowds::behaviour::delay)),
    ("queues", Plain(crowds::behaviour::queues)),
    ("crowd", OnMaps(crowds::ticks::ticks)),
    ("jams", Plain(crowds::behaviour::jams)),
];

const LOAD: &[Part] = &[
    ("rate", Plain(load::rate::run)),
    ("upload", Plain(load::upload::run)),
    ("largest", Plain(load::largest::run)),
    ("burst", Plain(load::burst::run)),
    ("stalls", Plain(load::stalls::run)),
    ("scaling", Plain(load::scaling::run)),
];

const EDITS: &[Part] = &[
    ("doors", Plain(edits::doors::run)),
    ("ticks", Plain(edits::ticks::run)),
    ("writes", Plain(edits::writes::run)),
    ("instances", Plain(edits::instances::run)),
    ("uploads", OnMaps(edits::uploads::run)),
    ("clones", OnMaps(edits::memory::clones)),
    ("cache", OnMaps(edits::memory::cache)),
];

const IMPORT: &[Part] = &[("formats", Plain(import::uploads::formats)), ("bombs", Plain(import::uploads::bombs))];

/// These parts run only when they are named: `speedups` needs a build of its own, and `soak` takes ten minutes.
const UNGROUPED: &[Part] = &[("speedups", OnMaps(speed::speedups::check)), ("soak", Lasting(load::soak::run))];

/// Returns each part, with the name of its group.
fn parts() -> impl Iterator<Item = (Option<&'static str>, Part)> {
    let grouped = GROUPS.into_iter().flat_map(|(group, parts)| parts.iter().map(move |part| (Some(group), *part)));
    grouped.chain(UNGROUPED.iter().map(|part| (None, *part)))
}

/// Returns every name that the command line takes.
pub fn names() -> impl Iterator<Item = &'static str> {
    [ALL].into_iter().chain(GROUPS.map(|(group, _)| group)).chain(parts().map(|(_, (name, _))| name))
}

/// Returns the parts that the `wanted` names stand for, each once and in the order of the list.
pub fn chosen(wanted: &[String]) -> Vec<Part> {
    let is_wanted = |name: &str| wanted.iter().any(|wanted| wanted == name);
    let is_group_wanted = |group: &str| is_wanted(group) || is_wanted(ALL);
    let chosen = parts().filter(|(group, (name, _))| is_wanted(name) || group.is_some_and(is_group_wanted));
    chosen.map(|(_, part)| part).collect()
}

/// Returns the groups and their parts as a text for the help.
pub fn listing() -> String {
    let line = |(group, parts): (&str, &[Part])| {
        let name = |(name, run): &Part| format!(" {name}{}", if matches!(run, OnMaps(_)) { "*" } else { "" });
        format!("  {group:<9}{}\n", parts.iter().map(name).collect::<String>())
    };
    let lines: String = GROUPS.into_iter().chain([("no group", UNGROUPED)]).map(line).collect();
    format!("Groups and their parts:\n{lines}\n`{ALL}` runs every group. A part with a star needs --maps.")
}
