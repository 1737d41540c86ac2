//! The options that say which layers, tiles and objects block a cell, and which give it its terrain.

use std::cell::Cell;

use super::library::Attributes;
use super::pattern::{Pattern, PropertyPattern, folded};
use super::properties::Property;
use super::quota::Quota;
use crate::engine::{Cost, Costs, Terrain};
use crate::import::error::{Result, shortened};

// The marks that a selected layer, tile or object leaves on the cells that it covers.
const BLOCKED: u8 = 1;
const ON_WALKABLE_LAYER: u8 = 2;
const HAS_WALKABLE_PROPERTY: u8 = 4;
const FREED: u8 = 8;
/// A thing with this mark, and all that is in it, leaves no other.
const IGNORED: u8 = 16;

/// Each rule's option, the mark that it leaves, and what its value names.
const RULES: [(&str, u8, ReadSelector); 8] = [
    ("blocked_layer", BLOCKED, |name| Selector::Layer(name.into())),
    ("walkable_layer", ON_WALKABLE_LAYER, |name| Selector::Layer(name.into())),
    ("blocked_property", BLOCKED, |text| Selector::Property(text.into())),
    ("walkable_property", HAS_WALKABLE_PROPERTY, |text| Selector::Property(text.into())),
    ("blocked_class", BLOCKED, |name| Selector::Class(name.into())),
    ("blocked_shapes", BLOCKED, |_| Selector::Shapes),
    ("free_layer", FREED, |name| Selector::Layer(name.into())),
    ("ignore_class", IGNORED, |name| Selector::Class(name.into())),
];

type ReadSelector = fn(&str) -> Selector;

#[derive(Clone, Debug)]
enum Selector {
    Layer(Pattern),
    Property(PropertyPattern),
    Class(Pattern),
    /// The tiles that have collision shapes.
    Shapes,
}

#[derive(Clone, Debug)]
pub(in crate::import) struct Rule {
    pub option: &'static str,
    value: String,
    mark: u8,
    selector: Selector,
}

impl Rule {
    /// Reads a parameter of a query string. Returns `None` if `option` is no rule's.
    pub fn new(option: &str, value: &str) -> Option<Self> {
        let (option, mark, selector) = RULES.into_iter().find(|(known, ..)| *known == option)?;
        Some(Self { option, value: value.to_owned(), mark, selector: selector(value) })
    }

    fn property(&self) -> Option<&Pattern> {
        if let Selector::Property(wanted) = &self.selector { Some(&wanted.name) } else { None }
    }

    fn looks_at_tiles(&self) -> bool {
        !matches!(self.selector, Selector::Layer(_))
    }
}

/// Where a cell's terrain is read from.
#[derive(Clone, Debug)]
pub(in crate::import) enum TerrainSource {
    Property(Pattern),
    /// A property whose numbers are their own costs.
    CostProperty(Pattern),
    Class,
    /// The id of a tile.
    Tile,
    /// The colour of a tile in a terrain set.
    Set(Pattern),
}

impl TerrainSource {
    fn property(&self) -> Option<&Pattern> {
        if let Self::Property(name) | Self::CostProperty(name) = self { Some(name) } else { None }
    }

    /// Returns the name of its query parameter.
    pub fn option(&self) -> &'static str {
        match self {
            Self::Property(_) => "terrain_property",
            Self::CostProperty(_) => "cost_property",
            Self::Class => "terrain_class",
            Self::Tile => "terrain_tile",
            Self::Set(_) => "terrain_set",
        }
    }
}

/// What a layer, a tile or an object does to the cells that it covers.
#[derive(Clone, Copy, Default)]
pub(super) struct Effect<'a> {
    pub marks: u8,
    pub terrain: Option<&'a str>,
}

impl Effect<'_> {
    /// Returns the effect of this thing in a layer or a group that has the effect `outer`.
    pub fn within(self, outer: Self) -> Self {
        match (self.marks | outer.marks) & IGNORED {
            0 => Self { marks: self.marks | outer.marks, terrain: self.terrain.or(outer.terrain) },
            _ => Self { marks: IGNORED, terrain: None },
        }
    }

    pub fn is_none(self) -> bool {
        self.marks & !IGNORED == 0 && self.terrain.is_none()
    }

    pub fn is_ignored(self) -> bool {
        self.marks & IGNORED != 0
    }

    /// Whether a rule blocks the thing or, if none does or frees it, `costs` names its terrain as blocked.
    pub fn is_wall(self, costs: &Costs) -> bool {
        let cost = || costs.named(&Terrain::parse(self.terrain?)?);
        self.marks & (BLOCKED | FREED) == BLOCKED || (self.marks & FREED == 0 && cost() == Some(Cost::Blocked))
    }
}

/// Whether a cell with these `marks` lies under a `free_layer`.
pub(super) fn is_freed(marks: u8) -> bool {
    marks & FREED != 0
}

/// An option that has matched nothing.
pub(super) struct Unmatched<'a> {
    pub option: &'static str,
    pub value: String,
    /// The name of the property that it looks for, if it does.
    pub property: Option<&'a Pattern>,
    pub looks_at_tiles: bool,
}

/// Applies a request's options, and remembers which of them have matched anything.
pub(super) struct RuleMatcher<'a> {
    rules: Vec<(&'a Rule, Cell<bool>)>,
    terrain: Option<(&'a TerrainSource, Cell<bool>)>,
    /// Every mark that some rule leaves.
    marks: u8,
    quota: &'a Quota,
}

impl<'a> RuleMatcher<'a> {
    pub fn new(rules: &'a [Rule], terrain: Option<&'a TerrainSource>, quota: &'a Quota) -> Self {
        Self {
            rules: rules.iter().map(|rule| (rule, Cell::new(false))).collect(),
            terrain: terrain.map(|source| (source, Cell::new(matches!(source, TerrainSource::Tile)))),
            marks: rules.iter().fold(0, |marks, rule| marks | rule.mark),
            quota,
        }
    }

    /// Whether any option blocks cells or gives them terrain.
    pub fn decides_anything(&self) -> bool {
        self.has_terrain() || self.marks & !(FREED | IGNORED) != 0
    }

    pub fn has_terrain(&self) -> bool {
        self.terrain.is_some()
    }

    /// Whether a cell's terrain is the id of its tile.
    pub fn names_tiles(&self) -> bool {
        matches!(self.terrain, Some((TerrainSource::Tile, _)))
    }

    /// Yields the name of each property that an option looks for.
    pub fn property_names(&self) -> impl Iterator<Item = &'a Pattern> {
        let of_rules = self.rules.iter().filter_map(|(rule, _)| rule.property());
        of_rules.chain(self.terrain.as_ref().and_then(|(source, _)| source.property()))
    }

    pub fn ignores(&self, class: &str) -> bool {
        let mut ignored = self.rules.iter().filter(|(rule, _)| rule.mark == IGNORED && !class.is_empty());
        ignored.any(|(rule, _)| matches!(&rule.selector, Selector::Class(name) if name.matches(class)))
    }

    /// Whether the options need the class, properties or shapes of the things in a layer that has the effect `layer`.
    pub fn looks_into(&self, layer: Effect<'_>) -> bool {
        let by_thing = self.rules.iter().any(|(rule, _)| rule.looks_at_tiles());
        (self.has_terrain() && !self.names_tiles())
            || self.marks & IGNORED != 0
            || (by_thing && layer.marks & (BLOCKED | FREED) == 0)
    }

    /// Whether any option may match an object by what it is.
    pub fn looks_at_objects(&self) -> bool {
        self.looks_into(Effect::default())
    }

    /// Whether a cell is blocked, from all the `marks` that have been left on it.
    pub fn blocks(&self, marks: u8) -> bool {
        let needed = self.marks & (ON_WALKABLE_LAYER | HAS_WALKABLE_PROPERTY);
        marks & FREED == 0 && marks & (BLOCKED | needed) != needed
    }

    pub fn first_unmatched(&self) -> Option<Unmatched<'a>> {
        let of_rule = self.rules.iter().find(|(_, used)| !used.get()).map(|(rule, _)| {
            let (value, looks_at_tiles) = (shortened(&rule.value), rule.looks_at_tiles());
            Unmatched { option: rule.option, value, property: rule.property(), looks_at_tiles }
        });
        of_rule.or_else(|| {
            let (source, _) = self.terrain.as_ref().filter(|(_, used)| !used.get())?;
            let property = source.property();
            let name = if let TerrainSource::Set(name) = source { Some(name) } else { property };
            let value = shortened(name.map_or("true", |name| &name.given));
            Some(Unmatched { option: source.option(), value, property, looks_at_tiles: true })
        })
    }

    /// Matches the options against a layer's own name and `attributes`.
    pub fn of_layer<'b>(&self, layer_name: &str, attributes: Attributes<'b>) -> Result<Effect<'b>> {
        let mut effect = self.of_thing(attributes)?;
        for (rule, used) in &self.rules {
            let Selector::Layer(name) = &rule.selector else { continue };
            self.quota.charge_steps(32 + layer_name.len(), "names")?;
            if name.matches(layer_name) {
                used.set(true);
                effect.marks |= rule.mark;
            }
        }
        Ok(effect)
    }

    /// Matches the options against a thing with these `attributes`.
    pub fn of_thing<'b>(&self, attributes: Attributes<'b>) -> Result<Effect<'b>> {
        let mut marks = 0;
        for (rule, used) in &self.rules {
            self.quota.charge_steps(4 + attributes.class.len(), "tiles and objects")?;
            let matches = match &rule.selector {
                Selector::Property(wanted) => self.has_property(attributes, wanted, used)?,
                Selector::Class(class) => !attributes.class.is_empty() && class.matches(attributes.class),
                Selector::Shapes => attributes.has_shapes,
                Selector::Layer(_) => false,
            };
            used.set(used.get() | matches);
            marks |= if matches { rule.mark } else { 0 };
        }
        Ok(Effect { marks, terrain: self.terrain_of(attributes)? })
    }

    fn has_property(&self, attributes: Attributes<'_>, wanted: &PropertyPattern, used: &Cell<bool>) -> Result<bool> {
        let named = attributes.select(self.quota, |property| wanted.name.matches(&property.name))?;
        let is = |property: &Property, value: &str| property.texts().any(|own| folded(own) == value);
        // A property that is false everywhere still counts as a match: the name is right, and this level has no walls.
        used.set(used.get() || (wanted.value.is_none() && named.iter().any(|property| is(property, "false"))));
        Ok(named.iter().any(|property| is(property, wanted.value.as_deref().unwrap_or("true"))))
    }

    /// Returns the text of a thing's terrain. An empty value is none.
    fn terrain_of<'b>(&self, attributes: Attributes<'b>) -> Result<Option<&'b str>> {
        let Some((source, used)) = &self.terrain else { return Ok(None) };
        self.quota.charge_steps(4 + attributes.class.len(), "tiles and objects")?;
        let filled = |text: &'b str| Some(text.trim()).filter(|text| !text.is_empty());
        let terrain = match source {
            TerrainSource::Class => filled(attributes.class),
            TerrainSource::Tile => None,
            TerrainSource::Set(name) => attributes
                .colours
                .iter()
                .find(|colour| name.matches(&colour.set))
                .and_then(|colour| filled(&colour.name)),
            TerrainSource::Property(name) | TerrainSource::CostProperty(name) => {
                let named = attributes.select(self.quota, |property| name.matches(&property.name))?;
                named.into_iter().find_map(|property| filled(property.value.as_deref()?))
            }
        };
        used.set(used.get() || terrain.is_some());
        Ok(terrain)
    }
}
