//! The error that asks for a rule: why, a rule to try if one is plausible, and a list of what the map offers.

use super::choices::choices;
use super::pattern::Pattern;
use super::rules::{Rule, RuleMatcher, Unmatched};
use super::{LoadedMap, paint};
use crate::import::cause::Cause;
use crate::import::error::{Choice, ImportError, Refusal, Result, listed, quoted};
use crate::import::names::{is_negated, sounds_like_wall, sounds_walkable};

/// The option of the choices on each line of the list, and the heading of that line.
const HEADINGS: [(&str, &str); 8] = [
    ("blocked_layer", "blocked_layer, walkable_layer or free_layer"),
    ("blocked_property", "blocked_property or walkable_property"),
    ("blocked_class", "blocked_class, ignore_class or terrain_class=true"),
    ("blocked_shapes", "blocked_shapes"),
    ("cost_property", "cost_property"),
    ("terrain_property", "terrain_property"),
    ("terrain_set", "terrain_set"),
    ("terrain_tile", "terrain_tile"),
];
/// The most choices that are tried on the map.
const MAX_TRIED: usize = 3;

/// Builds the error. `unmatched` is the option that matched nothing, or `None` if none was given.
pub(super) fn rule_needed(loaded: LoadedMap<'_>, unmatched: Option<&Unmatched<'_>>) -> Result<ImportError> {
    let choices = choices(loaded)?;
    let mut detail = match unmatched {
        Some(unmatched) => why_unmatched(unmatched, &choices),
        None => "a Tiled map needs a rule that says what is blocked, or an option that gives its terrain.".to_owned(),
    };
    let mut likely = choices.iter().filter(|choice| choice.count != Some(0) && sounds_right(choice)).take(MAX_TRIED);
    let list = "from this list. Repeat a rule for each kind of wall. The counts are tiles and objects:";
    detail += &match likely.find(|choice| leaves_ground(loaded, choice, &choices)) {
        Some(example) => format!("\nTry ?{} or choose {list}", example.as_query()),
        None if choices.is_empty() => " The map has no tile or object layers.".to_owned(),
        None => format!("\nChoose {list}"),
    };
    for (option, heading) in HEADINGS {
        let values = listed(choices.iter().filter(|choice| choice.option == option));
        if !values.is_empty() {
            detail += &format!("\n  {heading}: {values}");
        }
    }
    let has_classes = choices.iter().any(|choice| choice.option == "blocked_class");
    let may_need_defaults = unmatched.map_or(has_classes, |unmatched| unmatched.property.is_some());
    if let Some(unreadable) = loaded.library.first_unreadable() {
        detail += &format!("\nThere may be more, but {unreadable}.");
    } else if may_need_defaults && !loaded.library.project.is_given {
        detail += "\nThe default properties of classes count only if the .tiled-project file is sent beside the map.";
    }
    let of_option = unmatched.map(|unmatched| Cause::unmatched(unmatched.option, &quoted(&unmatched.value)));
    let cause = of_option.or_else(|| loaded.library.first_unreadable()?.cause.as_deref().cloned());
    Ok(ImportError::new(Refusal::RuleNeeded { detail, choices }, cause))
}

/// Says why an option has matched nothing, and what to write if its property is there with other values.
fn why_unmatched(Unmatched { option, value, property, .. }: &Unmatched<'_>, choices: &[Choice]) -> String {
    let is_named = |name: &str| property.is_some_and(|pattern: &Pattern| pattern.matches(name));
    let valued = choices.iter().filter(|choice| choice.option == "blocked_property");
    let mut values = valued.filter_map(|choice| choice.value.split_once('=')).filter(|(name, _)| is_named(name));
    let is_rule = matches!(*option, "blocked_property" | "walkable_property");
    match (values.clone().find(|(_, value)| value.is_empty()), values.next()) {
        (Some((name, _)), _) if is_rule => {
            format!("the property {} is there, but empty; write {option}={name}= to match it.", quoted(name))
        }
        (Some((name, _)), _) => format!("the property {} is there, but empty, so it gives no terrain.", quoted(name)),
        (None, Some((name, other))) if is_rule => format!(
            "the rule {option}={value} names nothing in the map, where {} has other values; write one as in \
             {option}={name}={other}.",
            quoted(name)
        ),
        _ => format!("the rule {option}={value} names nothing in the map."),
    }
}

/// Whether a choice's words suggest that it is what the map's author would pick.
fn sounds_right(choice: &Choice) -> bool {
    let text = choice.value.to_lowercase();
    let (name, value) = text.split_once('=').unwrap_or((&text, "true"));
    let (is_yes, is_no) = (matches!(value, "true" | "1" | "yes" | ""), matches!(value, "false" | "0" | "no"));
    match choice.option {
        "blocked_layer" | "blocked_class" => sounds_like_wall(&text),
        "blocked_property" if is_no => sounds_walkable(name) && !sounds_like_wall(name) && !is_negated(name),
        "blocked_property" => sounds_like_wall(if is_yes { name } else { value }),
        "walkable_property" => is_yes && !sounds_like_wall(name) && !is_negated(name),
        "cost_property" => name.contains("cost"),
        "blocked_shapes" => true,
        _ => false,
    }
}

/// Tries a rule on the map. Returns whether it blocks some cells, and leaves the ground.
fn leaves_ground(loaded: LoadedMap<'_>, choice: &Choice, choices: &[Choice]) -> bool {
    // An option that gives terrain blocks nothing by itself.
    let Some(rule) = Rule::new(choice.option, &choice.value) else { return true };
    let Ok(painting) = paint::paint(loaded, &RuleMatcher::new(&[rule], None, loaded.quota)) else { return false };
    let (blocked, cells) = (painting.blocked_cells() as u64, loaded.extent.width * loaded.extent.height);
    let is_nearly_all = |part: u64, whole: u64| part * 10 >= whole * 9;
    // Ground need not fill a map. Its tiles may all have shapes, and no name says otherwise.
    let tiles = choices.iter().find(|other| other.option == "terrain_tile").and_then(|all| all.count).unwrap_or(0);
    let drawn = tiles + loaded.map.layers.iter().map(|layer| layer.objects.len() as u64).sum::<u64>();
    let is_ground = choice.option == "blocked_shapes" && is_nearly_all(choice.count.unwrap_or(0), drawn);
    (blocked > 0 || !painting.fenced.is_empty()) && !is_nearly_all(blocked, cells) && !is_ground
}
