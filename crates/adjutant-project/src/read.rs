//! Turning the text of files into a project.

use std::sync::Arc;

use adjutant_core::model::{
    Action, ActorKind, Choice, Command, FORMAT, Icon, IconState, Map, Place, Problem, Scenario,
    Settings, Source, Step, TaskType, Tree, suggest,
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
                let fix = suggest(other, ["StateTree", "BehaviorTree"]);
                Err(ParseError::new(head.start, message, fix))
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

impl Project {
    /// Parses one file into the project, or marks it as broken.
    pub fn read(&mut self, source: &Source, text: &str) {
        match Self::from_single_file(source, &ron_text::normalized(text)) {
            Ok(mut single) => {
                single.originals.insert(source.clone(), Arc::new(Original::new(text)));
                single.paths = self.paths.subset([source]);
                self.copy_file_from(&single, &ProjectFile::Text(source.clone()));
            }
            Err(error) => self.mark_broken(source, error),
        }
    }

    pub fn read_at(&mut self, source: &Source, path: &str, text: &str) {
        self.paths.insert(source.clone(), Arc::new(path.to_owned()));
        self.read(source, text);
    }

    pub(super) fn from_single_file(source: &Source, text: &str) -> Result<Self, ParseError> {
        mistakes::conflict_error(text).map_or(Ok(()), Err)?;
        let mut single = Self::default();
        single.parse(source, text)?;
        if !unicode_normalization::is_nfc(text) || text.contains("\\u") {
            single.normalize_references();
        }
        Ok(single)
    }

    fn parse(&mut self, source: &Source, text: &str) -> Result<(), ParseError> {
        fn shared<T: DeserializeOwned + Send>(text: &str) -> Result<Arc<T>, ParseError> {
            ron_text::parse(text).map(Arc::new)
        }
        match source {
            Source::Settings => {
                let settings: Arc<Settings> = shared(text)?;
                let has_format = Tokens::new(text).top_field("format").is_some();
                if !has_format || !(1..=FORMAT).contains(&settings.format) {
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
                    let message = format!("\"{}\" cannot be an id: {why}", asset.id);
                    return Err(ParseError::new(0, message, "rename the file"));
                }
                with_assets!(asset.kind, assets = self => {
                    assets.insert(asset.id.as_str().into(), Arc::new(AssetFile::parse(text)?));
                });
            }
        }
        Ok(())
    }

    /// Returns whether a file cannot be read because a merge has left its markers in it.
    pub fn is_conflicted(&self, source: &Source) -> bool {
        self.broken_files.get(source).is_some_and(|it| it.message == mistakes::CONFLICT_MESSAGE)
    }

    pub fn conflicted_files(&self) -> impl Iterator<Item = &Source> {
        self.broken_files.keys().filter(|source| self.is_conflicted(source))
    }

    pub(super) fn mark_broken(&mut self, source: &Source, error: ParseError) {
        let place = Place::from(source.clone()).join([Step::Offset(error.offset)]);
        // Node positions are optional, so losing them stops nothing.
        let report =
            if matches!(source, Source::Layout(_)) { Problem::warning } else { Problem::error };
        self.broken_files.insert(source.clone(), report(place, error.message, error.fix));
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
