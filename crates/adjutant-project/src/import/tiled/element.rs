//! A Tiled file as a tree of elements, named as in its XML format.
//!
//! The `tiled` crate reads no JSON, refuses some of what Tiled writes, and allocates whatever a
//! file claims to need.

use std::collections::HashMap;
use std::str::FromStr;

use adjutant_core::model::limits;
use quick_xml::events::{BytesStart, Event};

use super::tile_data::SAVE_AGAIN;
use crate::import::FileError;
use crate::import::report::excerpt;

/// Allows ten elements for each object of the largest map.
const MAX_ELEMENTS: usize = 10 * limits::ACTORS;

#[derive(Debug, Default)]
pub struct Element {
    pub name: String,
    pub attributes: HashMap<String, String>,
    pub children: Vec<Element>,
    pub text: String,
    /// The line number, which is known only for XML.
    pub line: Option<usize>,
}

impl Element {
    pub fn read(text: &str) -> Result<Self, FileError> {
        let fix = "Choose a file that Tiled has saved";
        match text.trim_start().chars().next() {
            Some('<') => read_xml(text),
            Some('{') => super::json::read(text),
            _ => Err(FileError::new("this is neither XML nor JSON", fix)),
        }
    }

    pub fn get(&self, key: &str) -> &str {
        self.attributes.get(key).map_or("", |value| value.trim())
    }

    pub fn non_empty(&self, key: &str) -> Option<&str> {
        Some(self.get(key)).filter(|value| !value.is_empty())
    }

    pub fn children_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    pub fn with_line(&self, error: FileError) -> FileError {
        FileError { line: error.line.or(self.line), ..error }
    }

    pub fn bad_number(&self, key: &str) -> FileError {
        let message = match self.attributes.get(key) {
            Some(value) => {
                format!("{key}={} of this <{}> is not a usable number", excerpt(value), self.name)
            }
            None => format!("this <{}> has no {key}", self.name),
        };
        self.with_line(FileError::new(message, SAVE_AGAIN))
    }

    pub fn required<T: FromStr>(&self, key: &str) -> Result<T, FileError> {
        self.get(key).parse().map_err(|_| self.bad_number(key))
    }

    pub fn optional<T: FromStr>(&self, key: &str) -> Result<Option<T>, FileError> {
        self.attributes.get(key).map(|_| self.required(key)).transpose()
    }

    /// Reads a length or an angle, which must fit in an `f32` as Tiled's own do.
    pub fn float(&self, key: &str) -> Result<Option<f64>, FileError> {
        match self.optional::<f64>(key)? {
            Some(value) if !(value as f32).is_finite() => Err(self.bad_number(key)),
            value => Ok(value),
        }
    }

    fn from_tag(tag: &BytesStart<'_>, line: usize) -> Result<Self, FileError> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let (name, mut attributes) = (text(tag.local_name().as_ref()), HashMap::new());
        // The reader's own search for an attribute that is given twice is quadratic.
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(xml_error)?;
            let key = attribute.key.as_ref();
            let value = attribute.unescape_value().map_err(xml_error)?;
            if attributes.insert(text(key), value.into_owned()).is_some() {
                return Err(xml_error(format_args!("{} is given twice", excerpt(&text(key)))));
            }
        }
        Ok(Self { name, attributes, line: Some(line), ..Self::default() })
    }
}

fn read_xml(text: &str) -> Result<Element, FileError> {
    let mut reader = quick_xml::Reader::from_str(text);
    reader.expand_empty_elements(true);
    let (mut tree, mut line, mut counted) = (Builder::default(), 1, 0);
    loop {
        let start = reader.buffer_position().min(text.len());
        line += text.as_bytes()[counted..start].iter().filter(|&&byte| byte == b'\n').count();
        counted = start;
        let step = match reader.read_event() {
            Ok(Event::Start(tag)) => {
                Element::from_tag(&tag, line).and_then(|element| tree.open(element))
            }
            Ok(Event::End(_)) => match tree.close() {
                Some(root) => return Ok(root),
                None => Ok(()),
            },
            Ok(Event::Text(text)) => {
                text.unescape().map(|text| tree.add_text(&text)).map_err(xml_error)
            }
            Ok(Event::CData(text)) => {
                str::from_utf8(&text).map(|it| tree.add_text(it)).map_err(xml_error)
            }
            Ok(Event::Eof) => Err(FileError::new("the XML is cut short", SAVE_AGAIN)),
            Ok(_) => Ok(()),
            Err(error) => Err(xml_error(error)),
        };
        step.map_err(|error| error.at_line(line))?;
    }
}

fn xml_error(error: impl std::fmt::Display) -> FileError {
    FileError::new(format!("the XML is not well formed: {error}"), SAVE_AGAIN)
}

#[derive(Default)]
struct Builder {
    /// The elements that have begun and not ended.
    open: Vec<Element>,
    count: usize,
}

impl Builder {
    fn open(&mut self, element: Element) -> Result<(), FileError> {
        if self.open.len() >= limits::DEPTH {
            let message = format!("this is nested deeper than the limit of {}", limits::DEPTH);
            return Err(FileError::new(message, "Use fewer groups within groups"));
        }
        if self.count > MAX_ELEMENTS {
            let message = format!("there are more elements than the limit of {MAX_ELEMENTS}");
            return Err(FileError::new(message, "Remove some objects"));
        }
        self.open.push(element);
        Ok(())
    }

    /// Closes the innermost element, and returns it if it is the root.
    fn close(&mut self) -> Option<Element> {
        let element = self.open.pop()?;
        match self.open.last_mut() {
            None => return Some(element),
            // Tiles that are elements are gathered as CSV.
            Some(data) if element.name == "tile" && ["data", "chunk"].contains(&&*data.name) => {
                data.text.extend([element.non_empty("gid").unwrap_or("0"), ","]);
            }
            Some(parent) => {
                self.count += 1;
                parent.children.push(element);
            }
        }
        None
    }

    fn add_text(&mut self, text: &str) {
        if let Some(element) = self.open.last_mut() {
            element.text += text.trim();
        }
    }
}
