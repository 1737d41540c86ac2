//! What a request says about how to read its file.

use super::error::quoted;
use super::lines::LineRange;
use super::tiled::{Rule, TerrainSource};
use crate::engine::{Costs, Fault, FaultKind};

const MAX_RULES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFormat {
    MovingAi,
    Csv,
    Text,
    Png,
    Ldtk,
    Tiled,
}

impl FileFormat {
    pub const ALL: [Self; 6] = [Self::MovingAi, Self::Csv, Self::Text, Self::Png, Self::Ldtk, Self::Tiled];

    pub fn name(self) -> &'static str {
        match self {
            Self::MovingAi => "movingai",
            Self::Csv => "csv",
            Self::Text => "text",
            Self::Png => "png",
            Self::Ldtk => "ldtk",
            Self::Tiled => "tiled",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The map's costs. The characters that they name also tell a row of text from a title or a table.
    pub costs: Option<Costs>,
    pub(super) format: Option<FileFormat>,
    /// Whether `format` names gridway's own JSON.
    pub(super) own_json: bool,
    pub(super) threshold: Option<f64>,
    pub(super) invert: Option<bool>,
    pub(super) colors: bool,
    pub(super) alpha: Option<bool>,
    pub(super) lines: LineRange,
    pub(super) width: Option<u64>,
    pub(super) level: Option<String>,
    pub(super) layer: Option<String>,
    pub(super) rules: Vec<Rule>,
    pub(super) terrain: Option<TerrainSource>,
}

impl Options {
    /// The options that may be given once.
    pub const SINGLE: [&str; 15] = [
        "format",
        "threshold",
        "invert",
        "colors",
        "alpha",
        "width",
        "first_line",
        "last_line",
        "level",
        "layer",
        "terrain_property",
        "terrain_class",
        "terrain_tile",
        "terrain_set",
        "cost_property",
    ];

    /// Returns the options that may be repeated.
    pub fn rules() -> impl IntoIterator<Item = &'static str> {
        Rule::options()
    }

    /// Takes one parameter of a query string.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Fault> {
        let refuse = |wanted: &str| refusal(name, format!("{name} must be {wanted}, not {}", quoted(value)));
        let flag = || value.to_ascii_lowercase().parse::<bool>().map_err(|_| refuse("true or false"));
        let whole = |wanted: &str| {
            value
                .parse()
                .ok()
                .filter(|number: &f64| *number >= 1.0 && number.fract() == 0.0)
                .ok_or_else(|| refuse(wanted))
        };
        let line = || whole("the number of a line, counted from 1").map(|line| Some(line as usize));
        match name {
            "format" if value.eq_ignore_ascii_case("json") => self.own_json = true,
            "format" => {
                let format = FileFormat::ALL.into_iter().find(|format| format.name().eq_ignore_ascii_case(value));
                let names = || format!("one of json, {}", FileFormat::ALL.map(FileFormat::name).join(", "));
                self.format = Some(format.ok_or_else(|| refuse(&names()))?);
            }
            "threshold" => {
                let threshold = value.parse().ok().filter(|threshold| (0.0..=255.0).contains(threshold));
                self.threshold = Some(threshold.ok_or_else(|| refuse("a number from 0 to 255"))?);
            }
            "invert" => self.invert = Some(flag()?),
            "colors" => self.colors = flag()?,
            "alpha" => self.alpha = Some(flag()?),
            "width" => self.width = Some(whole("a whole number of cells, 1 or more")? as u64),
            "first_line" => self.lines.first = line()?,
            "last_line" => self.lines.last = line()?,
            "level" => self.level = Some(value.to_owned()),
            "layer" => self.layer = Some(value.to_owned()),
            "blocked_shapes" | "terrain_class" | "terrain_tile" if !flag()? => {}
            "terrain_class" => self.take_terrain_from(TerrainSource::Class)?,
            "terrain_tile" => self.take_terrain_from(TerrainSource::Tile)?,
            "terrain_set" => self.take_terrain_from(TerrainSource::Set(value.into()))?,
            "terrain_property" => self.take_terrain_from(TerrainSource::Property(value.into()))?,
            "cost_property" => self.take_terrain_from(TerrainSource::CostProperty(value.into()))?,
            _ => {
                let unknown = || refusal(name, format!("{} is not an option of any file format", quoted(name)));
                self.rules.push(Rule::new(name, value).ok_or_else(unknown)?);
            }
        }
        if self.rules.len() > MAX_RULES {
            let detail = format!("an upload takes at most {MAX_RULES} rules; no flag raises that, but * is a wildcard");
            return Err(Fault::new(FaultKind::TooLarge, detail));
        }
        Ok(())
    }

    fn take_terrain_from(&mut self, source: TerrainSource) -> Result<(), Fault> {
        let name = source.option();
        match self.terrain.replace(source) {
            Some(earlier) => Err(refusal(
                name,
                format!("{} and {name} both say what a cell's terrain is; give one", earlier.option()),
            )),
            None => Ok(()),
        }
    }

    /// Refuses an option that means nothing for `format`, where `None` is a JSON grid.
    pub fn check_for(&self, format: Option<FileFormat>) -> Result<(), Fault> {
        use FileFormat::{Csv, Ldtk, Png, Text, Tiled};
        let given: [(Option<&str>, &[FileFormat]); 11] = [
            (self.threshold.map(|_| "threshold"), &[Png]),
            (self.invert.map(|_| "invert"), &[Png]),
            (self.colors.then_some("colors"), &[Png]),
            (self.alpha.map(|_| "alpha"), &[Png]),
            (self.width.map(|_| "width"), &[Csv, Text]),
            (self.lines.first.map(|_| "first_line"), &[Csv, Text]),
            (self.lines.last.map(|_| "last_line"), &[Csv, Text]),
            (self.level.as_ref().map(|_| "level"), &[Ldtk]),
            (self.layer.as_ref().map(|_| "layer"), &[Ldtk]),
            (self.rules.first().map(|rule| rule.option), &[Tiled]),
            (self.terrain.as_ref().map(TerrainSource::option), &[Tiled]),
        ];
        let mut misplaced = given.into_iter().filter(|(_, owners)| !format.is_some_and(|read| owners.contains(&read)));
        let Some((name, owners)) = misplaced.find_map(|(name, owners)| Some((name?, owners))) else { return Ok(()) };
        let owners = owners.iter().map(|owner| owner.name()).collect::<Vec<_>>().join(" and ");
        let read_as = format.map_or("a JSON grid", FileFormat::name);
        let hint = match (name, format) {
            ("layer", Some(Tiled)) => "; use blocked_layer or walkable_layer",
            ("width", None) => "; give it in the body, beside grid",
            _ => "",
        };
        Err(refusal(name, format!("{name} is an option for {owners} files, but the body is {read_as}{hint}")))
    }
}

fn refusal(name: &str, detail: String) -> Fault {
    Fault::field(crate::engine::pointer_segment(name), detail)
}
