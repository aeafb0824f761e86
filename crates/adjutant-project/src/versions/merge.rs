//! Merging three versions of one file, as a merge driver of git does.

use std::collections::HashMap;

use adjutant_core::model::Source;

use super::nodes::RENUMBERING_STEP;
use super::{Side, Versions, combine, conflict, names, terrain, wording};
use crate::ron_text::{self, Value};
use crate::text_keys::{self, KeyLedger};
use crate::{Project, source_of};

pub const UNREADABLE_CONFLICT: &str = "lines of a file that Adjutant cannot read";

pub struct MergedFile {
    /// The result. Where there is a conflict, it has both sides between git's markers.
    pub text: String,
    /// What is in conflict, in words.
    pub conflicts: Vec<String>,
}

/// What a file holds, which decides how it is read.
#[derive(Clone)]
pub(super) enum FileType {
    Source(Source),
    TextKeys,
}

impl FileType {
    /// Returns what a file may be, given its path in a repository that holds the project anywhere.
    fn guesses(path: &str) -> Vec<Self> {
        let path = path.replace('\\', "/");
        let starts = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
        let mut guesses =
            Vec::from_iter(starts.filter_map(|at| source_of(&path[at..])).map(Self::Source));
        guesses
            .extend((path.rsplit('/').next() == Some(text_keys::FILE)).then_some(Self::TextKeys));
        guesses
    }

    /// Returns a text as Adjutant would print its value, if it can be read.
    pub(super) fn reprint(&self, text: &str) -> Option<String> {
        match self {
            Self::Source(source) => {
                Project::from_single_file(source, text).ok()?.print(source)?.ok()
            }
            Self::TextKeys => ron_text::to_text("", &ron_text::parse::<KeyLedger>(text).ok()?).ok(),
        }
    }

    /// Returns the text that stands for this file's absence, if that is a file like any other.
    fn empty_text(&self) -> Option<&'static str> {
        match self {
            Self::Source(Source::Tags) => Some("[]"),
            Self::Source(Source::Layout(_)) => Some("Layout()"),
            Self::Source(_) => None,
            Self::TextKeys => Some("{}"),
        }
    }
}

/// Merges by meaning, with the formatting of ours and the comments of both. An empty base stands
/// for a file that both sides have added. A file that cannot be read is merged line by line.
pub fn merge_file(path: &str, files: Versions<&str>) -> MergedFile {
    let texts = files.map(ron_text::normalized);
    let texts = texts.as_ref().map(|text| &**text);
    let by_meaning = || FileType::guesses(path).iter().find_map(|it| merge_values(it, texts));
    let merged = match () {
        _ if files.ours == files.base => return clean(files.theirs.to_owned()),
        _ if texts.theirs == texts.base || texts.theirs == texts.ours => {
            return clean(files.ours.to_owned());
        }
        _ => ron_text::on_large_stack(by_meaning).unwrap_or_else(|| merge_lines(texts)),
    };
    MergedFile { text: ron_text::with_line_ends_of(files.ours, &merged.text), ..merged }
}

fn clean(text: String) -> MergedFile {
    MergedFile { text, conflicts: Vec::new() }
}

/// Merges as git would. Both the result and the error hold the bytes of the file.
pub fn merge_by_lines(files: Versions<&[u8]>) -> Result<Vec<u8>, Vec<u8>> {
    let files = files.map(|it| [it, if it.ends_with(b"\n") { b"" } else { b"\n" }].concat());
    let mut options = diffy::MergeOptions::new();
    options.set_conflict_style(diffy::ConflictStyle::Merge).merge_bytes(
        &files.base,
        &files.ours,
        &files.theirs,
    )
}

fn merge_lines(texts: Versions<&str>) -> MergedFile {
    let merged = merge_by_lines(texts.map(str::as_bytes));
    let conflicts = Vec::from_iter(merged.is_err().then(|| UNREADABLE_CONFLICT.to_owned()));
    MergedFile {
        text: String::from_utf8_lossy(&merged.unwrap_or_else(|marked| marked)).into_owned(),
        conflicts,
    }
}

fn merge_values(file: &FileType, mut texts: Versions<&str>) -> Option<MergedFile> {
    let is_added = texts.base.trim().is_empty();
    if is_added {
        texts.base = file.empty_text().unwrap_or(texts.ours);
    }
    let has_base = !is_added || file.empty_text().is_some();
    let mut values = texts.map(|text| Some(Value::of(&file.reprint(text)?))).transpose()?;
    move_their_new_keys(file, &mut values);
    if has_base {
        names::renumber_their_new_actors(&mut values);
        terrain::reletter_their_new_terrain(&mut values);
        names::follow_renames(&mut values);
    }
    let mut conflicts = Vec::new();
    let mut resolved = |side: Side| {
        let mut choose = |path: &[combine::Segment], difference: combine::Difference<'_>| {
            // A node that one side has dragged and the other removed needs no choice.
            if let (FileType::Source(Source::Layout(_)), combine::Difference::Value([ours, theirs])) =
                (file, &difference)
                && ours.and(*theirs).is_none()
            {
                return if ours.is_some() { Side::Ours } else { Side::Theirs };
            }
            if side == Side::Ours {
                conflicts
                    .push(wording::describe(&Project::default(), path, &difference).as_conflict());
            }
            side
        };
        let (value, renumbered) = match has_base {
            true => combine::merge(values.as_ref(), &mut choose),
            false => (
                combine::compare([&values.ours, &values.theirs], &mut choose),
                values.theirs.clone(),
            ),
        };
        let printed = file.reprint(&value.to_string())?;
        // Their comments must follow their nodes, and not the ids.
        let theirs = file.reprint(&renumbered.to_string())?;
        let theirs = &ron_text::patch(texts.theirs, &theirs, |text| file.reprint(text));
        Some(write_over(file, Versions { theirs, ..texts }, &printed, has_base))
    };
    let as_a_whole = |conflicts: Vec<String>| MergedFile {
        text: conflict::with_markers(texts.ours, texts.theirs),
        conflicts,
    };
    let Some((ours, theirs)) = resolved(Side::Ours).zip(resolved(Side::Theirs)) else {
        return Some(as_a_whole(vec!["the edits of the two sides do not fit together".to_owned()]));
    };
    let printed = file.reprint(&ours)?;
    if file.reprint(&theirs)? != printed {
        return Some(MergedFile { text: conflict::with_markers(&ours, &theirs), conflicts });
    }
    let known = &names::faults(&values.ours) | &names::faults(&values.theirs);
    let mut faults = Vec::from_iter(&names::faults(&Value::of(&printed)) - &known);
    faults.sort();
    Some(if faults.is_empty() { clean(ours) } else { as_a_whole(faults) })
}

/// Returns our text with the merged value and the merged comments.
fn write_over(file: &FileType, texts: Versions<&str>, printed: &str, has_base: bool) -> String {
    let reprint = |text: &str| file.reprint(text);
    let mut patched = texts.map(|text| ron_text::patch(text, printed, reprint));
    if !has_base {
        printed.clone_into(&mut patched.base);
    }
    let commented = ron_text::merge_comments(&patched.base, &patched.ours, &patched.theirs);
    ron_text::patch(&commented, printed, reprint)
}

/// Follows the tree's renumbering in the files that go by the ids of its nodes.
fn move_their_new_keys(file: &FileType, values: &mut Versions<Value>) {
    let Versions { base, ours, theirs } = values;
    fn by_key(table: Option<&Value>) -> HashMap<&str, &Value> {
        table
            .into_iter()
            .flat_map(|it| &it.entries)
            .filter_map(|it| Some((it.key.as_deref()?, &it.value)))
            .collect()
    }
    let is_layout = matches!(file, FileType::Source(Source::Layout(_)));
    let [base, ours] =
        [&*base, &*ours].map(|it| by_key(if is_layout { it.field("nodes") } else { Some(it) }));
    let clashes = |key: &str, value: &Value| {
        !base.contains_key(key) && ours.get(key).is_some_and(|&it| it != value)
    };
    match file {
        FileType::Source(Source::Layout(_)) => {
            let tables = theirs.entries.iter_mut().filter(|it| it.key.as_deref() == Some("nodes"));
            for entry in tables.flat_map(|it| &mut it.value.entries) {
                let id = entry.key.as_deref().filter(|key| clashes(key, &entry.value));
                if let Some(id) = id.and_then(|it| it.parse::<u32>().ok()) {
                    let later = (1..)
                        .map(|steps: u32| id.wrapping_add(steps.wrapping_mul(RENUMBERING_STEP)));
                    entry.key = later.map(|it| it.to_string()).find(|it| !ours.contains_key(&**it));
                }
            }
        }
        // The next export gives a key to the text of their renumbered node.
        FileType::TextKeys => theirs.entries.retain(|entry| {
            let key = entry.key.as_deref().unwrap_or_default();
            let is_of_node =
                key.rsplit_once(".nodes.").is_some_and(|(_, id)| id.parse::<u32>().is_ok());
            !(is_of_node && clashes(key, &entry.value))
        }),
        FileType::Source(_) => {}
    }
}
