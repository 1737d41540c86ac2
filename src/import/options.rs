//! What a request says about how to read its file.

use super::error::quoted;
use super::tiled::Rule;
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
    pub(super) level: Option<String>,
    pub(super) layer: Option<String>,
    pub(super) rules: Vec<Rule>,
}

impl Options {
    /// The options that [`Options::set`] knows, of which the rules may be repeated.
    pub const SINGLE: [&str; 5] = ["format", "threshold", "invert", "level", "layer"];
    pub const RULES: [&str; 5] =
        ["blocked_layer", "walkable_layer", "blocked_property", "blocked_class", "blocked_shapes"];

    /// Takes one parameter of a query string.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Fault> {
        let refuse = |wanted: &str| refusal(name, format!("{name} must be {wanted}, not {}", quoted(value)));
        let flag = || value.to_ascii_lowercase().parse::<bool>().map_err(|_| refuse("true or false"));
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
            "level" => self.level = Some(value.to_owned()),
            "layer" => self.layer = Some(value.to_owned()),
            "blocked_layer" => self.rules.push(Rule::BlockedLayer(value.into())),
            "walkable_layer" => self.rules.push(Rule::WalkableLayer(value.into())),
            "blocked_property" => self.rules.push(Rule::property(value)),
            "blocked_class" => self.rules.push(Rule::Class(value.into())),
            "blocked_shapes" => self.rules.extend(flag()?.then_some(Rule::Shapes)),
            _ => return Err(refusal(name, format!("{} is not an option of any file format", quoted(name)))),
        }
        if self.rules.len() > MAX_RULES {
            let detail = format!("an upload takes at most {MAX_RULES} rules; no flag raises that, but * is a wildcard");
            return Err(Fault::new(FaultKind::TooLarge, detail));
        }
        Ok(())
    }

    /// Refuses an option that means nothing for `format`, where `None` is a JSON grid.
    pub fn check_for(&self, format: Option<FileFormat>) -> Result<(), Fault> {
        let given = [
            self.threshold.map(|_| ("threshold", FileFormat::Png)),
            self.invert.map(|_| ("invert", FileFormat::Png)),
            self.level.as_ref().map(|_| ("level", FileFormat::Ldtk)),
            self.layer.as_ref().map(|_| ("layer", FileFormat::Ldtk)),
            self.rules.first().map(|rule| (rule.option(), FileFormat::Tiled)),
        ];
        let Some((name, owner)) = given.into_iter().flatten().find(|(_, owner)| Some(*owner) != format) else {
            return Ok(());
        };
        let read_as = format.map_or("a JSON grid", FileFormat::name);
        let hint = if name == "layer" && read_as == "tiled" { "; use blocked_layer or walkable_layer" } else { "" };
        Err(refusal(name, format!("{name} is an option for {} files, but the body is {read_as}{hint}", owner.name())))
    }
}

fn refusal(name: &str, detail: String) -> Fault {
    Fault::field(crate::engine::pointer_segment(name), detail)
}
