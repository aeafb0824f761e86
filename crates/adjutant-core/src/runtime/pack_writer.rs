//! This module writes content as the files of a pack, for an export and for saved state.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::checksum::{add_checksum_header, checksum};
use super::pack_file::{
    FlatTree, HEADER_TITLE, MANIFEST, Manifest, PACK_FORMAT, PackIndex, asset_path, hoist_parts,
};
use super::save::btree_map_of;
use crate::model::{AssetKind, Assets, Content, Expr, Settings, TextKeys, Walk};

/// A printer of RON that can be read with `ron`'s default options.
pub trait Printer {
    type Error;

    fn print(&self, file: &str, value: &impl Serialize) -> Result<String, Self::Error>;
}

/// Returns the text of the manifest and of each asset, by path. The output is deterministic.
pub fn content_files<P: Printer>(
    content: &Content,
    printer: &P,
) -> Result<BTreeMap<String, String>, P::Error> {
    let mut writer = Writer { printer, files: BTreeMap::new(), parts: Vec::new() };
    let trees = content.trees.iter().map(|(id, tree)| (id, Arc::new(tree.runnable()))).collect();
    let index = PackIndex {
        commands: writer.assets(AssetKind::Command, &content.commands, |command| command)?,
        trees: writer.assets(AssetKind::Tree, &trees, FlatTree::new)?,
        actors: writer.assets(AssetKind::ActorKind, &content.kinds, |kind| kind)?,
        tasks: writer.assets(AssetKind::TaskType, &content.task_types, |mut task_type| {
            task_type.notes.clear();
            task_type
        })?,
        actions: writer.assets(AssetKind::Action, &content.actions, |mut action| {
            action.notes.clear();
            action
        })?,
        maps: writer.assets(AssetKind::Map, &content.maps, |mut map| {
            map.notes.clear();
            map
        })?,
    };

    let Writer { mut files, parts, .. } = writer;
    let settings =
        Settings { opens_with: None, notes: String::new(), ..Settings::clone(&content.settings) };
    let checksums = files.iter().map(|(file, text)| (file.clone(), checksum(text.as_bytes())));
    let manifest = Manifest {
        format: PACK_FORMAT,
        settings: Arc::new(settings),
        tags: Arc::clone(&content.tags),
        index,
        parts,
        checksums: btree_map_of(checksums),
        text_keys: TextKeys::clone(&content.text_keys),
    };
    let text = printer.print(MANIFEST, &manifest)?;
    files.insert(MANIFEST.to_owned(), add_checksum_header(HEADER_TITLE, &text));
    Ok(files)
}

struct Writer<'a, P> {
    printer: &'a P,
    files: BTreeMap<String, String>,
    parts: Vec<Expr>,
}

impl<P: Printer> Writer<'_, P> {
    /// Writes each asset in the shape that `finish` gives it, and returns the ids.
    fn assets<Id: ToString, T: Clone + Walk, F: Serialize>(
        &mut self,
        kind: AssetKind,
        assets: &Assets<Id, T>,
        finish: fn(T) -> F,
    ) -> Result<Vec<String>, P::Error> {
        let write = |(id, asset): (&Id, &Arc<T>)| {
            let (id, mut asset) = (id.to_string(), T::clone(asset));
            hoist_parts(&mut asset, &mut self.parts);
            let file = asset_path(kind, &id);
            let text = self.printer.print(&file, &finish(asset))?;
            self.files.insert(file, text);
            Ok(id)
        };
        assets.iter().map(write).collect()
    }
}
