//! Writing a pack.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::file_swap::{self, Change, Durability};
use super::{Checked, Error, Progress, Project, icons};
use crate::model::{AssetKind, Assets, Choice, Expr, FORMAT, IconState, Icons, Settings, Walk};
use crate::runtime::Pack;
use crate::runtime::pack_file::{self, FlatTree, MANIFEST, Manifest, PackIndex, TEXTS};

/// Writes the pack to `out`, and gives the number of its files.
///
/// Files of an earlier export that are no longer needed go. Other files stay, and a failure
/// leaves the earlier export whole.
pub fn export(project: &Project, checked: &Checked, out: &Path) -> Result<usize, Error> {
    export_with(project, checked, out, &Progress::default())
}

pub fn export_with(
    project: &Project,
    checked: &Checked,
    out: &Path,
    progress: &Progress,
) -> Result<usize, Error> {
    if checked.has_errors() {
        return Err(Error::HasErrors);
    }
    let mut files = pack_files(project, &checked.pack, progress)?;
    let count = files.len();

    let earlier = earlier_files(out)?;
    let ours: BTreeSet<String> = earlier.iter().map(|file| file.to_lowercase()).collect();
    for (file, bytes) in files.iter().filter(|(file, _)| !ours.contains(&file.to_lowercase())) {
        if file_swap::read_if_present(&out.join(file))?.is_some_and(|found| found != *bytes) {
            return Err(Error::Foreign(out.join(file)));
        }
    }
    let stale = earlier.into_iter().filter(|file| {
        !files.contains_key(file) && file_swap::is_inside(out, &out.join(file)).unwrap_or(false)
    });
    let mut changes: Vec<Change> = stale.map(|file| (file, None)).collect();
    // The manifest goes last, so that a game that watches it finds the rest in place.
    let manifest = files.remove_entry(MANIFEST);
    changes.extend(files.into_iter().chain(manifest).map(|(file, bytes)| (file, Some(bytes))));
    file_swap::swap_in(out, changes, Durability::Cached, progress)?;
    Ok(count)
}

/// What an earlier export wrote, as its manifest lists it.
fn earlier_files(out: &Path) -> Result<Vec<String>, Error> {
    #[derive(Deserialize)]
    #[serde(rename = "Pack")]
    struct Earlier {
        index: PackIndex,
    }

    let manifest = file_swap::read_if_present(&out.join(MANIFEST))?;
    let earlier = manifest.and_then(|bytes| ron::de::from_bytes::<Earlier>(&bytes).ok());
    Ok(earlier
        .map_or_else(Vec::new, |pack| [pack.index.files(), vec![MANIFEST.to_owned()]].concat()))
}

/// Every file of the pack, by its path. The same project gives the same bytes.
fn pack_files(
    project: &Project,
    pack: &Pack,
    progress: &Progress,
) -> Result<BTreeMap<String, Vec<u8>>, Error> {
    let content = &pack.content;
    let mut writer = Writer::default();
    progress.begin("Preparing files", 0);
    let trees = content.trees.iter().map(|(id, tree)| (id, Arc::new(tree.wired()))).collect();
    let index = PackIndex {
        commands: writer.assets(AssetKind::Command, &content.commands, |command| command)?,
        trees: writer.assets(AssetKind::Tree, &trees, FlatTree::new)?,
        actors: writer.assets(AssetKind::ActorKind, &content.kinds, |mut kind| {
            kind.notes.clear();
            kind
        })?,
        tasks: writer.assets(AssetKind::TaskType, &content.task_types, |mut task_type| {
            task_type.notes.clear();
            task_type
        })?,
        actions: writer.assets(AssetKind::Action, &content.actions, |mut action| {
            action.notes.clear();
            action
        })?,
    };

    let mut drawn: HashMap<(&Icons, IconState), Vec<u8>> = HashMap::new();
    progress.begin("Drawing icons", content.commands.len());
    for (id, command) in &content.commands {
        progress.step()?;
        for &state in IconState::ALL {
            let file = pack_file::icon_path(id, state);
            let png = match drawn.get(&(&command.icons, state)) {
                Some(png) => png.clone(),
                None => png(project, &command.icons, state)
                    .map_err(|why| Error::Unwritable(file.clone(), why))?,
            };
            drawn.insert((&command.icons, state), png.clone());
            writer.files.insert(file, png);
        }
    }

    let texts: BTreeMap<&str, &str> =
        pack.ledger.texts().map(|text| (text.key(), text.as_str())).collect();
    writer.write(TEXTS.to_owned(), &texts)?;
    let settings =
        Settings { opens_with: None, notes: String::new(), ..Settings::clone(&content.settings) };
    let (tags, parts) = (Arc::clone(&content.tags), std::mem::take(&mut writer.parts));
    writer.write(
        MANIFEST.to_owned(),
        &Manifest { format: FORMAT, settings: Arc::new(settings), tags, index, parts },
    )?;
    Ok(writer.files)
}

fn png(project: &Project, icons: &Icons, state: IconState) -> Result<Vec<u8>, String> {
    let mut bytes = Cursor::new(Vec::new());
    let image = icons::render(project, icons, state)?;
    image.write_to(&mut bytes, image::ImageFormat::Png).map_err(|error| error.to_string())?;
    Ok(bytes.into_inner())
}

#[derive(Default)]
struct Writer {
    files: BTreeMap<String, Vec<u8>>,
    parts: Vec<Expr>,
}

impl Writer {
    /// Writes each asset in the shape that `finish` gives it, and returns the ids.
    fn assets<Id: ToString, T: Clone + Walk, F: Serialize>(
        &mut self,
        kind: AssetKind,
        assets: &Assets<Id, T>,
        finish: fn(T) -> F,
    ) -> Result<Vec<String>, Error> {
        let write = |(id, asset): (&Id, &Arc<T>)| {
            let (id, mut asset) = (id.to_string(), T::clone(asset));
            pack_file::hoist_parts(&mut asset, &mut self.parts);
            self.write(pack_file::asset_path(kind, &id), &finish(asset)).map(|()| id)
        };
        assets.iter().map(write).collect()
    }

    fn write(&mut self, file: String, value: &impl Serialize) -> Result<(), Error> {
        let text = super::ron_text::to_plain_text(value)
            .map_err(|why| Error::Unwritable(file.clone(), why))?;
        self.files.insert(file, text.into_bytes());
        Ok(())
    }
}
