//! Custom properties, and the defaults that a Tiled project gives them by class.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::element::Element;
use super::json;
use crate::import::{FileError, ImportError, read_text};

#[derive(Clone, Debug)]
pub enum Property {
    Text(String),
    /// A link to the object with this id. Zero means no object.
    Link(u32),
}

impl Property {
    fn new(kind: &str, value: &str) -> Self {
        match kind {
            "object" => Self::Link(value.parse().unwrap_or_default()),
            _ => Self::Text(value.to_owned()),
        }
    }
}

/// Layered tables of properties, keyed by lower-case name. A later table overrides earlier ones.
#[derive(Clone, Debug, Default)]
pub struct Properties(Vec<Rc<BTreeMap<String, Property>>>);

impl Properties {
    pub fn of(element: &Element) -> Self {
        let listed =
            element.children_named("properties").flat_map(|list| list.children_named("property"));
        Self::new(listed.map(|it| {
            // A multi-line value is stored as the element's text.
            let value =
                if it.attributes.contains_key("value") { it.get("value") } else { &it.text };
            (it.get("name"), Property::new(it.get("type"), value))
        }))
    }

    fn new<'a>(properties: impl Iterator<Item = (&'a str, Property)>) -> Self {
        let table: BTreeMap<_, _> =
            properties.map(|(name, it)| (name.to_lowercase(), it)).collect();
        Self(Vec::from_iter((!table.is_empty()).then(|| Rc::new(table))))
    }

    pub fn layered_over(&self, inherited: &Self) -> Self {
        Self([&inherited.0[..], &self.0].concat())
    }

    /// Counts the properties, including overridden ones.
    pub fn count(&self) -> usize {
        self.0.iter().map(|table| table.len()).sum()
    }

    pub fn merged(&self) -> BTreeMap<&str, &Property> {
        self.0.iter().flat_map(|table| table.iter().map(|(name, it)| (name.as_str(), it))).collect()
    }

    /// Returns the value of a property, if it is a boolean.
    pub fn flag(&self, name: &str) -> Option<bool> {
        let Property::Text(text) = self.0.iter().rev().find_map(|table| table.get(name))? else {
            return None;
        };
        match text.to_lowercase().as_str() {
            "true" | "yes" | "1" => Some(true),
            "false" | "no" | "0" => Some(false),
            _ => None,
        }
    }
}

/// The default values of each custom class.
#[derive(Default)]
pub struct ClassDefaults(HashMap<String, Properties>);

impl ClassDefaults {
    /// Loads them from the nearest Tiled project in the map's folder or above, if there is one.
    pub fn load_nearest(map: &Path) -> Result<Self, ImportError> {
        let map = std::path::absolute(map).unwrap_or_else(|_| map.to_owned());
        let in_folder = |folder: &Path| {
            let files = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
            let mut files: Vec<PathBuf> =
                files.filter(|it| it.extension().is_some_and(|it| it == "tiled-project")).collect();
            files.sort();
            Some(files).filter(|files| !files.is_empty())
        };
        let mut classes = Self::default();
        for file in map.ancestors().skip(1).find_map(in_folder).unwrap_or_default() {
            classes.read(&file).map_err(|error| error.in_file(&file))?;
        }
        Ok(classes)
    }

    fn read(&mut self, file: &Path) -> Result<(), FileError> {
        let project = json::parse(&read_text(file)?)?;
        for class in project["propertyTypes"].as_array().into_iter().flatten() {
            let members = class["members"].as_array().into_iter().flatten().filter_map(|member| {
                let (kind, value) = (member["type"].as_str()?, json::text_of(&member["value"])?);
                Some((member["name"].as_str()?.trim(), Property::new(kind, value.trim())))
            });
            let name = class["name"].as_str().unwrap_or_default().trim().to_owned();
            self.0.entry(name).or_insert(Properties::new(members));
        }
        Ok(())
    }

    pub fn with_defaults(&self, class: &str, own: &Properties) -> Properties {
        self.0.get(class).map_or_else(|| own.clone(), |defaults| own.layered_over(defaults))
    }
}
