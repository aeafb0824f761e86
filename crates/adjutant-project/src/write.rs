//! Turning a project into the text of its files.

use std::sync::Arc;

use adjutant_core::model::Source;

use super::assets::with_assets;
use super::original::Original;
use super::read::AssetFile;
use super::{Error, Project, ron_text};

impl Project {
    /// Returns what a file would hold if it were saved now, with `\n` line endings, or `None` if
    /// there would be no such file.
    pub fn text_of(&self, source: &Source) -> Result<Option<String>, Error> {
        let printed = self.print(source).transpose();
        let printed = printed.map_err(|why| Error::Unwritable(self.path_of(source), why))?;
        let reprint = |text: &str| Self::from_single_file(source, text).ok()?.print(source)?.ok();
        Ok(printed.map(|new| match self.originals.get(source) {
            Some(original) => ron_text::patch(&original.normalized(), &new, reprint),
            None => new,
        }))
    }

    /// Like [`Self::text_of`], with the file's own line endings, or those of `project.ron` if new.
    pub(super) fn file_text(&self, source: &Source) -> Result<Option<String>, Error> {
        let model = self.originals.get(source).or(self.originals.get(&Source::Settings));
        let model = model.map_or("", |original| &original.text);
        Ok(self.text_of(source)?.map(|text| ron_text::with_line_ends_of(model, &text)))
    }

    /// Makes a file's current text the base for later changes, so that a save does not confuse
    /// changes that were made in separate steps.
    pub(super) fn reset_original(&mut self, source: &Source) {
        if let Ok(Some(text)) = self.file_text(source) {
            self.originals.insert(source.clone(), Arc::new(Original::new(&text)));
        }
    }

    pub(super) fn print(&self, source: &Source) -> Option<Result<String, String>> {
        match source {
            Source::Settings => Some(ron_text::to_text("Project", &self.settings)),
            Source::Tags => Some(ron_text::to_text("", &self.tags)),
            Source::Layout(tree) => {
                self.layouts.get(tree).map(|layout| ron_text::to_text("Layout", layout))
            }
            Source::Asset(asset) => with_assets!(asset.kind, assets = self => {
                assets.get(asset.id.as_str()).map(|asset| asset.print())
            }),
            Source::Stray(_) => None,
        }
    }
}
