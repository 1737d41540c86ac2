//! What a request says about how to read its file.

use super::error::quoted;
use super::formats::{FILE_OPTIONS, FileFormat, FileOption, ValueKind};
use super::lines::LineRange;
use super::tiled::{Rule, TerrainSource};
use crate::engine::{Costs, Fault, FaultKind};

const MAX_RULES: usize = 256;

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
    /// The options that have been set, apart from flags that were turned off.
    given: Vec<&'static FileOption>,
}

impl Options {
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
        let is_off = |option: &FileOption| option.value == ValueKind::Flag && value.eq_ignore_ascii_case("false");
        self.given.extend(FILE_OPTIONS.iter().find(|option| option.name == name && !is_off(option)));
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
        let suits = |option: &FileOption| {
            option.formats.is_empty() || format.is_some_and(|read| option.formats.contains(&read))
        };
        let Some(&&FileOption { name, formats, .. }) = self.given.iter().find(|option| !suits(option)) else {
            return Ok(());
        };
        let owners = formats.iter().map(|owner| owner.name()).collect::<Vec<_>>().join(" and ");
        let read_as = format.map_or("a JSON grid", FileFormat::name);
        let hint = match (name, format) {
            ("layer", Some(FileFormat::Tiled)) => "; use blocked_layer or walkable_layer",
            ("width", None) => "; give it in the body, beside grid",
            _ => "",
        };
        Err(refusal(name, format!("{name} is an option for {owners} files, but the body is {read_as}{hint}")))
    }
}

fn refusal(name: &str, detail: String) -> Fault {
    Fault::field(crate::engine::pointer_segment(name), detail)
}
