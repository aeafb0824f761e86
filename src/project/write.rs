//! Turning a project into the text of its files.

use super::assets::with_assets;
use super::read::AssetFile;
use super::{Error, Project, ron_text};
use crate::model::Source;

impl Project {
    /// What a file would hold if it were saved now, or `None` if there would be no such file.
    pub fn text_of(&self, source: &Source) -> Result<Option<String>, Error> {
        let body = match source {
            Source::Settings => Some(ron_text::to_text("Project", &self.settings)),
            Source::Tags => Some(ron_text::to_text("", &self.tags)),
            Source::Layout(tree) => {
                self.layouts.get(tree).map(|layout| ron_text::to_text("Layout", layout))
            }
            Source::Asset(asset) => with_assets!(asset.kind, assets = self => {
                assets.get(asset.id.as_str()).map(|asset| asset.print())
            }),
        };
        let body = body.transpose().map_err(|why| Error::Unwritable(source.path(), why))?;
        let comment = self.comments.get(source).map_or("", |comment| comment);
        Ok(body.map(|body| format!("{comment}{body}")))
    }
}
