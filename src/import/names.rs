//! What the name of a layer, a property or a value suggests. It only ever leads to advice or to a question.

/// Parts of the usual names for ground that may be walked on.
const WALKABLE: [&str; 8] = ["walk", "pass", "travers", "navig", "floor", "ground", "access", "avail"];
/// Parts of the usual names for walls, and of names that turn such a word round or make it scenery.
const WALLS: [&str; 8] = ["colli", "solid", "wall", "block", "obstacle", "impass", "unpass", "unwalk"];
const NOT_WALLS: [&str; 9] =
    ["unblock", "nocolli", "noncolli", "nonsolid", "floor", "ground", "decor", "paper", "shadow"];

fn has_any(name: &str, parts: &[&str]) -> bool {
    let name = name.to_lowercase();
    parts.iter().any(|part| name.contains(part))
}

pub(super) fn sounds_walkable(name: &str) -> bool {
    has_any(name, &WALKABLE)
}

pub(super) fn sounds_like_wall(name: &str) -> bool {
    has_any(name, &WALLS) && !has_any(name, &NOT_WALLS) && !is_negated(name)
}

pub(super) fn is_negated(name: &str) -> bool {
    let mut words = name.split(|character: char| !character.is_alphabetic());
    words.any(|word| ["no", "non", "not"].iter().any(|negation| word.eq_ignore_ascii_case(negation)))
}
