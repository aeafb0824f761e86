//! Every string in a project's files, with its place, for searching.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use adjutant_core::model::{Place, Source, Step};

use super::ron_text::{self, Bracket, Value};
use super::{Error, Progress, Project};

pub struct FoundText {
    pub place: Place,
    pub text: String,
}

impl Project {
    pub fn texts(&self, progress: &Progress) -> Result<Vec<FoundText>, Error> {
        let mut found = Vec::new();
        for source in self.sources() {
            progress.step()?;
            if let Source::Layout(tree) = &source {
                let place = Place::from(adjutant_core::model::AssetKind::Tree.with_id(tree));
                let comments = self.layouts[tree].comments.iter();
                found.extend(
                    comments.map(|it| FoundText { place: place.clone(), text: it.text.clone() }),
                );
            } else if let Some(Ok(text)) = self.print(&source) {
                ron_text::on_large_stack(|| {
                    collect(&Value::of(&text), &mut source.into(), &mut found)
                });
            }
        }
        Ok(found)
    }
}

fn collect(value: &Value, place: &mut Place, found: &mut Vec<FoundText>) {
    found.extend(value.text().map(|text| FoundText { place: place.clone(), text }));
    for (index, entry) in value.entries.iter().enumerate() {
        let is_table = value.bracket == Some(Bracket::Curly);
        place.steps.push(match entry.key.as_deref() {
            Some("rows") if !is_table => continue,
            Some(key) if is_table => Step::Key(key.to_owned()),
            Some(name) => Step::Field(intern(name)),
            None => Step::Index(index),
        });
        found.extend(
            entry
                .key
                .clone()
                .filter(|_| is_table)
                .map(|text| FoundText { place: place.clone(), text }),
        );
        collect(&entry.value, place, found);
        place.steps.pop();
    }
}

/// Only the model's own fields are printed, so this keeps a few hundred names at most.
fn intern(field: &str) -> &'static str {
    static FIELDS: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut fields = FIELDS.lock().unwrap_or_else(PoisonError::into_inner);
    let known = fields.get(field).copied().unwrap_or_else(|| field.to_owned().leak());
    fields.insert(known);
    known
}
