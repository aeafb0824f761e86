//! Writing a pack.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::io::Cursor;
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::file_swap::{self, Change, Durability};
use super::{Checked, Error, Progress, Project, icons};
use crate::model::{AssetKind, Choice, IconState, Icons, Source};
use crate::runtime::Pack;
use crate::runtime::pack::icon_path;
use crate::runtime::pack_file::{MANIFEST, PackIndex, TEXTS, TITLE};
use crate::runtime::pack_writer::{self, Printer};
use crate::runtime::seal::read_seal;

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
    if is_asset_folder(out) {
        return Err(Error::AssetFolder(out.to_owned()));
    }
    let mut files = pack_files(project, &checked.pack, progress)?;
    let count = files.len();

    let earlier = earlier_files(out, &files)?;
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
    // Bevy passes over a rename that comes long after its file was written, and after a failed load
    // it watches the manifest alone. The pack is whole even if this fails.
    let manifest = File::options().write(true).open(out.join(MANIFEST));
    _ = manifest.and_then(|file| file.set_modified(SystemTime::now()));
    Ok(count)
}

/// A project would take the pack's files there for its own.
fn is_asset_folder(out: &Path) -> bool {
    let out = out.canonicalize().unwrap_or_else(|_| out.to_owned());
    AssetKind::ALL.iter().any(|kind| out.ends_with(kind.folder()))
        && out.with_file_name(Source::Settings.path()).is_file()
}

/// What an earlier export wrote, as its manifest lists it. Where that is ours but cannot be read, as
/// after a conflict in a merge, the files of this export are taken to be those of that one.
fn earlier_files(out: &Path, files: &BTreeMap<String, Vec<u8>>) -> Result<Vec<String>, Error> {
    #[derive(Deserialize)]
    #[serde(rename = "Pack")]
    struct Earlier {
        index: PackIndex,
    }

    let Some(bytes) = file_swap::read_if_present(&out.join(MANIFEST))? else {
        return Ok(Vec::new());
    };
    let text = String::from_utf8_lossy(&bytes);
    let text = text.trim_start_matches('\u{feff}');
    let is_ours = || text.lines().filter_map(read_seal).any(|(title, _)| title == TITLE);
    Ok(match ron::from_str::<Earlier>(text) {
        Ok(pack) => [pack.index.files(), vec![MANIFEST.to_owned()]].concat(),
        Err(_) if is_ours() => files.keys().cloned().collect(),
        Err(_) => Vec::new(),
    })
}

/// Every file of the pack, by its path. The same project gives the same bytes.
fn pack_files(
    project: &Project,
    pack: &Pack,
    progress: &Progress,
) -> Result<BTreeMap<String, Vec<u8>>, Error> {
    let content = &pack.content;
    progress.begin("Preparing files", 0);
    let mut files = pack_writer::content_files(content, &Plain)?;
    let texts: BTreeMap<&str, &str> =
        pack.ledger.texts().map(|text| (text.key(), text.as_str())).collect();
    files.insert(TEXTS.to_owned(), Plain.print(TEXTS, &texts)?);
    let mut files: BTreeMap<String, Vec<u8>> =
        files.into_iter().map(|(file, text)| (file, text.into_bytes())).collect();

    let mut drawn: HashMap<(&Icons, IconState), Vec<u8>> = HashMap::new();
    progress.begin("Drawing icons", content.commands.len());
    for (id, command) in &content.commands {
        progress.step()?;
        for &state in IconState::ALL {
            let file = icon_path(id, state);
            let png = match drawn.get(&(&command.icons, state)) {
                Some(png) => png.clone(),
                None => png(project, &command.icons, state)
                    .map_err(|why| Error::Unwritable(file.clone(), why))?,
            };
            drawn.insert((&command.icons, state), png.clone());
            files.insert(file, png);
        }
    }
    Ok(files)
}

fn png(project: &Project, icons: &Icons, state: IconState) -> Result<Vec<u8>, String> {
    let mut bytes = Cursor::new(Vec::new());
    let image = icons::render(project, icons, state)?;
    image.write_to(&mut bytes, image::ImageFormat::Png).map_err(|error| error.to_string())?;
    Ok(bytes.into_inner())
}

struct Plain;

impl Printer for Plain {
    type Error = Error;

    fn print(&self, file: &str, value: &impl Serialize) -> Result<String, Error> {
        super::ron_text::to_plain_text(value).map_err(|why| Error::Unwritable(file.to_owned(), why))
    }
}
