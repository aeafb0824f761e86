//! Writing a pack.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use adjutant_core::model::{Choice, Content, IconState, Icons, Source};
use adjutant_core::runtime::Pack;
use adjutant_core::runtime::checksum::parse_checksum_header;
use adjutant_core::runtime::compile::compile;
use adjutant_core::runtime::pack::icon_path;
use adjutant_core::runtime::pack_file::{HEADER_TITLE, MANIFEST, PackIndex, TEXTS};
use adjutant_core::runtime::pack_writer::{self, Printer};
use serde::{Deserialize, Serialize};

use super::file_swap::{self, Durability, FileChange};
use super::folder::Fingerprint;
use super::paths::{fold_case, kind_at};
use super::text_keys::{self, KeyLedger};
use super::{Checked, Error, Progress, Project, disk, export_stamp, icons, journal, ron_text};

const KEEP_LEDGER_ADVICE: &str =
    "It ties translations to their texts, so keep it in version control";

pub struct Exported {
    pub files: usize,
    /// A message for the designer about the text keys, or about maps that were left out.
    pub note: Option<String>,
    /// The pack as this export left it, if another export of the same project may be skipped.
    pub(super) fingerprint: Option<Fingerprint>,
}

/// Writes the pack to `out`. `home` is the project's folder, which holds the [`KeyLedger`].
///
/// Files of an earlier export that are no longer needed go. Other files stay, and a failure
/// leaves the earlier export whole.
pub fn export(
    project: &Project,
    checked: &Checked,
    home: Option<&Path>,
    out: &Path,
    progress: &Progress,
) -> Result<Exported, Error> {
    if checked.pack_errors().next().is_some() {
        return Err(Error::HasErrors);
    }
    if is_asset_folder(out) {
        return Err(Error::AssetFolder(out.to_owned()));
    }
    journal::recover_if_needed(out, progress)?;

    let recorded = home.map(KeyLedger::read).transpose()?.flatten();
    let earlier_texts = text_keys::texts_in(out);
    // Without a ledger, translations follow the keys of the existing pack, even a damaged one.
    let mut ledger = recorded.clone().unwrap_or_else(|| {
        match out.join(MANIFEST).is_file().then(|| Pack::load(out)) {
            Some(Ok(earlier)) => KeyLedger::from_pack(&earlier),
            _ => KeyLedger::from_texts(&earlier_texts, &checked.pack),
        }
    });
    let text_keys = Arc::new(ledger.assign(&checked.pack));
    let (mut maps, broken) = (project.maps.clone(), checked.broken_maps());
    for id in &broken {
        maps.remove(id.as_str());
    }
    let content = Content { text_keys, maps, ..Content::clone(&checked.pack.content) };
    let pack = compile(Arc::new(content), Some(&checked.pack)).0;
    let files = pack_files(project, &pack, progress)?;
    let count = files.len();
    let changes = changes_for(files, out)?;

    // The ledger is written before the pack, so that no exported key goes unrecorded.
    let is_new = !ledger.is_empty() && recorded.as_ref() != Some(&ledger);
    let written = home.filter(|home| is_new && home.is_dir()).map(|home| ledger.write(home));
    let has_ledger = written.as_ref().is_none_or(Result::is_ok);
    let note = match written {
        // A read-only project cannot change, so its keys stay the same anyway.
        Some(Err(error @ Error::Io { .. })) => {
            Some(format!("The keys of new texts are not recorded: {error}"))
        }
        Some(Err(error)) => return Err(error),
        Some(Ok(())) if recorded.is_none() => {
            Some(format!("The project now has {}. {KEEP_LEDGER_ADVICE}", text_keys::FILE))
        }
        _ => None,
    };
    let lock =
        file_swap::write_atomically_if(out, changes, Durability::Cached, progress, || Ok(()))?;
    let is_stamped = has_ledger && count >= export_stamp::MIN_FILES;
    let fingerprint =
        home.filter(|_| is_stamped).and_then(|home| export_stamp::pack_fingerprint(home, out));
    drop(lock);
    touch_manifest(out);

    let clash = ledger.find_reused_key(&earlier_texts);
    let clash = clash
        .map(|key| format!("The earlier pack had {key} for another text. Check its translations"));
    let left_out = (!broken.is_empty()).then(|| {
        format!("These maps have errors, and are left out: {}", Vec::from_iter(broken).join(", "))
    });
    let note = clash
        .or(note)
        .into_iter()
        .chain(left_out)
        .reduce(|first, second| format!("{first}. {second}"));
    Ok(Exported { files: count, note, fingerprint })
}

/// Bevy ignores a rename that comes long after its file was written, and after a failed load it
/// watches only the manifest. The pack is complete even if this fails.
pub fn touch_manifest(out: &Path) {
    let manifest = File::options().write(true).open(out.join(MANIFEST));
    _ = manifest.and_then(|file| file.set_modified(SystemTime::now()));
}

/// Returns the changes that write `files` to `out`, and remove an earlier export's other files.
fn changes_for(mut files: BTreeMap<String, Vec<u8>>, out: &Path) -> Result<Vec<FileChange>, Error> {
    let earlier = earlier_files(out, &files)?;
    let ours: BTreeSet<String> = earlier.iter().map(|file| fold_case(file)).collect();
    for (file, bytes) in files.iter().filter(|(file, _)| !ours.contains(&fold_case(file))) {
        if disk::read_if_present(&out.join(file))?.is_some_and(|found| found != *bytes) {
            return Err(Error::ForeignFile(out.join(file)));
        }
    }
    let stale = earlier.into_iter().filter(|file| {
        !files.contains_key(file) && disk::is_inside(out, &out.join(file)).unwrap_or(false)
    });
    let mut changes: Vec<FileChange> = stale.map(|file| (file, None)).collect();
    // The manifest goes last, so that a game that watches it finds the rest in place.
    let manifest = files.remove_entry(MANIFEST);
    changes.extend(files.into_iter().chain(manifest).map(|(file, bytes)| (file, Some(bytes))));
    Ok(changes)
}

/// Whether `out` is a project's asset folder, where a pack's files would be read as assets.
fn is_asset_folder(out: &Path) -> bool {
    let out = disk::real_path(out).unwrap_or_else(|_| out.to_owned());
    kind_at(&out.file_name().unwrap_or_default().to_string_lossy()).is_some()
        && out.with_file_name(Source::Settings.path()).is_file()
}

/// Returns the files that an earlier export's manifest lists. If the manifest is Adjutant's but
/// unreadable, as after a merge conflict, they are assumed to be the same as `files`.
fn earlier_files(out: &Path, files: &BTreeMap<String, Vec<u8>>) -> Result<Vec<String>, Error> {
    #[derive(Deserialize)]
    #[serde(rename = "Pack")]
    struct EarlierManifest {
        index: PackIndex,
    }

    let Some(bytes) = disk::read_if_present(&out.join(MANIFEST))? else { return Ok(Vec::new()) };
    let text = String::from_utf8_lossy(&bytes);
    let text = text.trim_start_matches('\u{feff}');
    let is_ours =
        || text.lines().filter_map(parse_checksum_header).any(|(title, _)| title == HEADER_TITLE);
    Ok(match ron::from_str::<EarlierManifest>(text) {
        Ok(pack) => [pack.index.files(), vec![MANIFEST.to_owned()]].concat(),
        Err(_) if is_ours() => files.keys().cloned().collect(),
        Err(_) => Vec::new(),
    })
}

/// Returns every file of the pack by its path. The same project gives the same bytes.
fn pack_files(
    project: &Project,
    pack: &Pack,
    progress: &Progress,
) -> Result<BTreeMap<String, Vec<u8>>, Error> {
    let content = &pack.content;
    progress.begin("Preparing files", 0);
    let mut files = pack_writer::content_files(content, &PlainPrinter)?;
    let texts: BTreeMap<&str, &str> =
        pack.cache.texts().map(|it| (it.text.key(), it.text.as_str())).collect();
    files.insert(TEXTS.to_owned(), PlainPrinter.print(TEXTS, &texts)?);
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
                None => render_png(project, &command.icons, state)
                    .map_err(|why| Error::Unwritable(file.clone(), why))?,
            };
            drawn.insert((&command.icons, state), png.clone());
            files.insert(file, png);
        }
    }
    Ok(files)
}

fn render_png(project: &Project, icons: &Icons, state: IconState) -> Result<Vec<u8>, String> {
    let mut bytes = Cursor::new(Vec::new());
    let image = icons::render(project, icons, state)?;
    image.write_to(&mut bytes, image::ImageFormat::Png).map_err(|error| error.to_string())?;
    Ok(bytes.into_inner())
}

struct PlainPrinter;

impl Printer for PlainPrinter {
    type Error = Error;

    fn print(&self, file: &str, value: &impl Serialize) -> Result<String, Error> {
        ron_text::to_plain_text(value).map_err(|why| Error::Unwritable(file.to_owned(), why))
    }
}
