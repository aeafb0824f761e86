//! Every number that is typed into an asset, wherever it stands.

use std::sync::Arc;

use adjutant_core::model::{AssetRef, Real, Source};

use super::assets::with_assets;
use super::read::AssetFile;
use super::{Project, ron_text};

#[derive(Clone, Debug, PartialEq)]
pub struct NumberLiteral {
    /// The names of the nodes, entries and fields that lead to it.
    pub path: Vec<String>,
    pub value: Real,
    /// Whether its field takes only whole numbers.
    pub is_whole: bool,
}

impl Project {
    pub fn literals_in(&self, asset: &AssetRef) -> Vec<NumberLiteral> {
        let text = self.printed(asset).unwrap_or_default();
        let literals = ron_text::numbers_in(&text).into_iter().filter_map(|(path, bytes)| {
            let value: f64 = text[bytes.clone()].parse().ok()?;
            // An action's `count` is any number, of which it uses only the whole part.
            let is_count = path.last().is_some_and(|it| it == "count") && value.fract() == 0.0;
            let is_whole = is_count || text[bytes].parse::<u32>().is_ok();
            Some(NumberLiteral { path, value: Real::new(value), is_whole })
        });
        literals.collect()
    }

    /// Returns `None`, and changes nothing, if there is no such number or it cannot have the value.
    pub fn set_literal(&mut self, asset: &AssetRef, path: &[String], value: Real) -> Option<()> {
        let mut text = self.printed(asset)?;
        let (_, bytes) = ron_text::numbers_in(&text).into_iter().find(|(it, _)| it == path)?;
        text.replace_range(bytes, &format!("{:?}", value.get()));
        with_assets!(asset.kind, assets = self => {
            assets.insert(asset.id.as_str().into(), Arc::new(AssetFile::parse(&text).ok()?));
        });
        Some(())
    }

    fn printed(&self, asset: &AssetRef) -> Option<String> {
        self.print(&Source::Asset(asset.clone()))?.ok()
    }
}
