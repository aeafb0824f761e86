//! Turning the text of files into a project.

use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::Project;
use super::assets::{own_id_fault, with_assets};
use super::ron_text::{self, Fault, Tokens};
use crate::model::{
    Action, ActorKind, AssetKind, AssetRef, Choice, Command, Icon, IconState, Map, Place, Problem,
    Scenario, Source, Step, TaskType, Tree, suggest,
};

/// An asset that has a file of its own.
pub trait AssetFile: Sized {
    fn parse(text: &str) -> Result<Self, Fault>;
    fn print(&self) -> Result<String, String>;
}

macro_rules! plain_files {
    ($($asset:ident),+) => {$(
        impl AssetFile for $asset {
            fn parse(text: &str) -> Result<Self, Fault> {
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
    fn parse(text: &str) -> Result<Self, Fault> {
        let (name, head) = Tokens::new(text).head().unwrap_or_default();
        // Both kinds are the same struct to serde. Blanks keep every position as it is.
        let mut renamed = text.to_owned();
        renamed.replace_range(head.clone(), &format!("{:1$}", "TreeOf", head.len()));
        match name {
            "StateTree" => ron_text::parse(&renamed).map(Self::State),
            "BehaviorTree" => ron_text::parse(&renamed).map(Self::Behavior),
            other => {
                let message = "a tree's file starts with StateTree or BehaviorTree";
                Err(Fault::new(head.start, message, suggest(other, ["StateTree", "BehaviorTree"])))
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

/// Which file of a project this is, by its folder and name. Hidden files and backups are none.
pub fn source_of(folder: &str, name: &str) -> Option<Source> {
    let stem = name.strip_suffix(".ron").filter(|_| !name.starts_with(['.', '#', '~']))?;
    let kind = AssetKind::ALL.iter().find(|kind| kind.folder() == folder);
    match (kind, folder, stem) {
        (None, "", "project") => Some(Source::Settings),
        (None, "", "tags") => Some(Source::Tags),
        (None, ..) => None,
        (Some(&kind), ..) => {
            Some(match stem.strip_suffix(".layout").filter(|_| kind == AssetKind::Tree) {
                Some(tree) => Source::Layout(tree.into()),
                None => Source::Asset(kind.with_id(stem)),
            })
        }
    }
}

fn bad_id(asset: &AssetRef, why: &str) -> Fault {
    Fault::new(0, format!("\"{}\" cannot be an id: {why}", asset.id), "rename the file")
}

impl Project {
    /// Takes in one file, or notes it as broken.
    pub fn read(&mut self, source: &Source, text: &str) {
        let fault = match source {
            Source::Asset(asset) => {
                self.new_id_fault(asset.kind, &asset.id, None).map(|it| (asset, it))
            }
            _ => None,
        };
        match fault {
            Some((asset, why)) => self.mark_broken(source, bad_id(asset, why)),
            None => self.read_unique(source, text),
        }
    }

    /// The same, for a file whose name is known to differ from the others' by more than case.
    /// Looking at them all for each would make opening take quadratic time.
    pub(super) fn read_unique(&mut self, source: &Source, text: &str) {
        match self.parse(source, text) {
            Ok(()) => {
                let comment = Tokens::new(text).leading_comment();
                if !comment.is_empty() {
                    self.comments.insert(source.clone(), comment.into());
                }
            }
            Err(fault) => self.mark_broken(source, fault),
        }
    }

    fn parse(&mut self, source: &Source, text: &str) -> Result<(), Fault> {
        fn shared<T: DeserializeOwned + Send>(text: &str) -> Result<Arc<T>, Fault> {
            ron_text::parse(text).map(Arc::new)
        }
        match source {
            Source::Settings => {
                let settings: Arc<crate::model::Settings> = shared(text)?;
                if Tokens::new(text).top_field("format").is_none()
                    || !(1..=crate::model::FORMAT).contains(&settings.format)
                {
                    return Err(Fault::new(
                        0,
                        "the project has no valid `format`",
                        "write `format: 1,`",
                    ));
                }
                self.settings = settings;
            }
            Source::Tags => self.tags = shared(text)?,
            Source::Layout(tree) => _ = self.layouts.insert(tree.clone(), shared(text)?),
            Source::Asset(asset) => {
                if let Some(why) = own_id_fault(asset.kind, &asset.id) {
                    return Err(bad_id(asset, why));
                }
                with_assets!(asset.kind, assets = self => {
                    assets.insert(asset.id.as_str().into(), Arc::new(AssetFile::parse(text)?));
                });
            }
        }
        Ok(())
    }

    pub(super) fn mark_broken(&mut self, source: &Source, fault: Fault) {
        let place = Place::from(source.clone()).then([Step::Offset(fault.offset)]);
        // Node positions are optional, so losing them stops nothing.
        let report =
            if matches!(source, Source::Layout(_)) { Problem::warning } else { Problem::error };
        self.broken.insert(source.clone(), report(place, fault.message, fault.fix));
    }

    /// The path of every icon file that a command names.
    pub(super) fn icon_paths(&self) -> Vec<String> {
        let icons =
            self.commands.values().flat_map(|c| IconState::ALL.iter().map(|&s| c.icons.get(s)));
        let paths = icons.filter_map(|icon| match icon {
            Some(Icon::File(path)) => Some(path.clone()),
            _ => None,
        });
        paths.collect()
    }
}
