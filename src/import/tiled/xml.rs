//! Walks an XML text element by element. It builds no tree, and expands no entity that a DOCTYPE declares.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use encoding_rs::{Encoding, UTF_8};
use glam::DVec2;
use quick_xml::escape::{resolve_xml_entity, unescape};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::import::encoding::place_after;
use crate::import::error::{ImportError, Result, broken, invalid, quoted, shortened};

const MAX_DEPTH: usize = 128;

pub(super) struct Xml<'a> {
    text: &'a str,
    reader: Reader<&'a [u8]>,
    /// The number of open elements.
    depth: usize,
    /// Where the latest event began.
    event_start: usize,
}

pub(super) struct Element<'a> {
    tag: BytesStart<'a>,
    depth: usize,
    content_start: usize,
}

impl<'a> Xml<'a> {
    pub fn new(text: &'a str) -> Self {
        // The reader would skip a byte-order mark without counting it.
        let text = text.trim_start_matches('\u{feff}');
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_dangling_amp = true;
        Self { text, reader, depth: 0, event_start: 0 }
    }

    /// Reads on to the next element that has no parent.
    pub fn top_level(&mut self) -> Result<Option<Element<'a>>> {
        self.next_at(1)
    }

    /// Reads on to the next child of `parent`, skipping the rest of the previous child.
    pub fn child(&mut self, parent: &Element<'_>) -> Result<Option<Element<'a>>> {
        self.next_at(parent.depth + 1)
    }

    /// Reads to the end of `element`, and returns all that stands between its tags.
    pub fn markup(&mut self, element: &Element<'_>) -> Result<&'a str> {
        while self.child(element)?.is_some() {}
        Ok(self.text.get(element.content_start..self.event_start).unwrap_or_default())
    }

    fn next_at(&mut self, depth: usize) -> Result<Option<Element<'a>>> {
        while self.depth + 1 >= depth {
            self.event_start = self.position();
            match self.reader.read_event().map_err(|error| self.broken(error))? {
                Event::Start(_) if self.depth == MAX_DEPTH => {
                    return Err(self.broken(format!("elements are nested more than {MAX_DEPTH} deep")));
                }
                Event::Start(tag) => {
                    self.depth += 1;
                    if self.depth == depth {
                        return Ok(Some(Element { tag, depth, content_start: self.position() }));
                    }
                }
                Event::End(_) => self.depth -= 1,
                Event::DocType(doctype) if doctype.contains("<!ENTITY") => self.refuse_entities()?,
                Event::Eof if self.depth > 0 => return Err(self.broken("the file ends inside an element")),
                Event::Eof => break,
                _ => {}
            }
        }
        Ok(None)
    }

    fn position(&self) -> usize {
        self.reader.buffer_position() as usize
    }

    /// Looks ahead for a use of a declared entity, as the file would mean something else with it expanded.
    fn refuse_entities(&self) -> Result<()> {
        if self.depth > 0 || self.text[..self.text.floor_char_boundary(self.event_start)].contains("<!ENTITY") {
            return Err(self.broken("a DOCTYPE stands once, before the first element"));
        }
        let references = self.text.get(self.position()..).unwrap_or_default().split('&').skip(1);
        let mut names = references.filter_map(|rest| Some(rest.split_once(';')?.0));
        match names.find(|name| !name.starts_with('#') && resolve_xml_entity(name).is_none()) {
            Some(name) => Err(invalid(format!("the XML uses the entity {}; entities are not expanded", quoted(name)))),
            None => Ok(()),
        }
    }

    fn broken(&self, cause: impl Display) -> ImportError {
        let (line, column) = place_after(&self.text[..self.text.floor_char_boundary(self.event_start)]);
        broken(format!("the XML is broken at line {line} column {column}: {}", shortened(&cause.to_string())))
    }
}

/// Returns the encoding that a file's XML declaration names, or else UTF-8. A declaration that can be read as ASCII is
/// not in UTF-16, whatever it says.
pub(super) fn declared_encoding(file: &[u8]) -> &'static Encoding {
    let Ok(Event::Decl(declaration)) = Reader::from_reader(file).read_event() else { return UTF_8 };
    let label = declaration.encoding().and_then(|label| label.ok());
    label.and_then(|label| Encoding::for_label(label.as_bytes())).map_or(UTF_8, Encoding::output_encoding)
}

/// Returns the text in `markup`, without its tags and comments.
pub(super) fn text_of(markup: &str) -> Result<Cow<'_, str>> {
    let refuse = |error: &dyn Display| broken(format!("the XML is broken: {}", shortened(&error.to_string())));
    if !markup.contains('<') {
        return unescape(markup).map_err(|error| refuse(&error));
    }
    let (mut reader, mut text) = (Reader::from_str(markup), String::new());
    loop {
        match reader.read_event().map_err(|error| refuse(&error))? {
            Event::Text(part) => text.push_str(&part),
            Event::CData(part) => text.push_str(&part),
            Event::GeneralRef(name) => text.push_str(&text_of(&format!("&{};", name.replace('<', "")))?),
            Event::Eof => return Ok(Cow::Owned(text)),
            _ => {}
        }
    }
}

impl Element<'_> {
    pub fn name(&self) -> &str {
        self.tag.name().0
    }

    pub fn attribute(&self, name: &str) -> Result<Option<Cow<'_, str>>> {
        let refuse = |error: &dyn Display| {
            broken(format!("an attribute of <{}> is broken: {}", shortened(self.name()), shortened(&error.to_string())))
        };
        let attribute = self.tag.try_get_attribute(name).map_err(|error| refuse(&error))?;
        attribute.map(|found| found.normalized_value(XmlVersion::Implicit1_0).map_err(|e| refuse(&e))).transpose()
    }

    /// Returns the attribute `name`, or an empty string if it is absent.
    pub fn string(&self, name: &str) -> Result<String> {
        Ok(self.attribute(name)?.unwrap_or_default().into_owned())
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        let Some(text) = self.attribute(name)?.filter(|text| !text.trim().is_empty()) else { return Ok(None) };
        let finite = text.trim().parse().is_ok_and(f64::is_finite);
        let refuse = || broken(format!("{} is not a valid {name} of <{}>", quoted(&text), self.name()));
        text.trim().parse().ok().filter(|_| finite).map(Some).ok_or_else(refuse)
    }

    /// Returns the attribute `name` as a number, or zero if it is absent.
    pub fn or_zero<T: FromStr + Default>(&self, name: &str) -> Result<T> {
        Ok(self.number(name)?.unwrap_or_default())
    }

    pub fn vector(&self, x: &str, y: &str) -> Result<DVec2> {
        Ok(DVec2::new(self.or_zero(x)?, self.or_zero(y)?))
    }
}
