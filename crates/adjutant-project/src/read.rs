//! Turning the text of files into a project.

use std::sync::Arc;

use adjutant_core::model::{
    Action, ActorKind, AssetRef, Choice, Command, Icon, IconState, Map, Place, Problem, Scenario,
    Source, Step, TaskType, Tree, suggest,
};
use serde::de::DeserializeOwned;

use super::assets::{id_error_for_kind, with_assets};
use super::original::Original;
use super::ron_text::{self, ParseError, Tokens, mistakes};
use super::{Project, ProjectFile};

/// An asset that has a file of its own.
pub trait AssetFile: Sized {
    fn parse(text: &str) -> Result<Self, ParseError>;
    fn print(&self) -> Result<String, String>;
}

macro_rules! plain_files {
    ($($asset:ident),+) => {$(
        impl AssetFile for $asset {
            fn parse(text: &str) -> Result<Self, ParseError> {
                ron_text::parse(text)
            }

            fn print(&self) -> Result<String, String> {
                ron_text::to_text(stringify!($asset), self)
            }
        }
    )+};
}

plain_files!(Command, ActorKind, TaskType, Action, Map, Scenario);

impl AssetFile for Tree {
    fn parse(text: &str) -> Result<Self, ParseError> {
        let (name, head) = Tokens::new(text).head().unwrap_or_default();
        // Both kinds are the same struct to serde. Blanks keep every position as it is.
        let mut renamed = text.to_owned();
        renamed.replace_range(head.clone(), &format!("{:1$}", "TreeOf", head.len()));
        match name {
            "StateTree" => ron_text::parse(&renamed).map(Self::State),
            "BehaviorTree" => ron_text::parse(&renamed).map(Self::Behavior),
            other => {
                let message = "a tree's file starts with StateTree or BehaviorTree";
                Err(ParseError::new(
                    head.start,
                    message,
                    suggest(other, ["StateTree", "BehaviorTree"]),
                ))
            }
        }
    }

    fn print(&self) -> Result<String, String> {
        match self {
            Self::State(tree) => ron_text::to_text("StateTree", tree),
            Self::Behavior(tree) => ron_text::to_text("BehaviorTree", tree),
        }
    }
}

fn bad_id(asset: &AssetRef, why: &str) -> ParseError {
    ParseError::new(0, format!("\"{}\" cannot be an id: {why}", asset.id), "rename the file")
}

impl Project {
    /// Parses one file into the project, or marks it as broken.
    pub fn read(&mut self, source: &Source, text: &str) {
        match Self::from_single_file(source, &ron_text::normalized(text)) {
            Ok(mut alone) => {
                alone.originals.insert(source.clone(), Arc::new(Original::new(text)));
                alone.paths = self.paths.subset([source]);
                self.copy_file_from(&alone, &ProjectFile::Text(source.clone()));
            }
            Err(fault) => self.mark_broken(source, fault),
        }
    }

    pub fn read_at(&mut self, source: &Source, path: &str, text: &str) {
        self.paths.insert(source.clone(), Arc::new(path.to_owned()));
        self.read(source, text);
    }

    pub(super) fn from_single_file(source: &Source, text: &str) -> Result<Self, ParseError> {
        mistakes::conflict_error(text).map_or(Ok(()), Err)?;
        let mut alone = Self::default();
        alone.parse(source, text)?;
        if !unicode_normalization::is_nfc(text) || text.contains("\\u") {
            alone.normalize_references();
        }
        Ok(alone)
    }

    fn parse(&mut self, source: &Source, text: &str) -> Result<(), ParseError> {
        fn shared<T: DeserializeOwned + Send>(text: &str) -> Result<Arc<T>, ParseError> {
            ron_text::parse(text).map(Arc::new)
        }
        match source {
            Source::Settings => {
                let settings: Arc<adjutant_core::model::Settings> = shared(text)?;
                if Tokens::new(text).top_field("format").is_none()
                    || !(1..=adjutant_core::model::FORMAT).contains(&settings.format)
                {
                    let message = "the project has no valid `format`";
                    return Err(ParseError::new(0, message, "write `format: 1,`"));
                }
                self.settings = settings;
            }
            Source::Tags => self.tags = shared(text)?,
            Source::Stray(_) => {}
            Source::Layout(tree) => _ = self.layouts.insert(tree.clone(), shared(text)?),
            Source::Asset(asset) => {
                if let Some(why) = id_error_for_kind(asset.kind, &asset.id) {
                    return Err(bad_id(asset, why));
                }
                with_assets!(asset.kind, assets = self => {
                    assets.insert(asset.id.as_str().into(), Arc::new(AssetFile::parse(text)?));
                });
            }
        }
        Ok(())
    }

    pub(super) fn mark_broken(&mut self, source: &Source, fault: ParseError) {
        let place = Place::from(source.clone()).join([Step::Offset(fault.offset)]);
        // Node positions are optional, so losing them stops nothing.
        let report =
            if matches!(source, Source::Layout(_)) { Problem::warning } else { Problem::error };
        self.broken_files.insert(source.clone(), report(place, fault.message, fault.fix));
    }

    /// Returns the path of every icon file that a command refers to.
    pub fn icon_paths(&self) -> Vec<String> {
        let icons =
            self.commands.values().flat_map(|c| IconState::ALL.iter().map(|&s| c.icons.get(s)));
        let paths = icons.filter_map(|icon| match icon {
            Some(Icon::File(path)) => Some(path.clone()),
            _ => None,
        });
        paths.collect()
    }
}
