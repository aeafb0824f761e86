//! Writing the project's tags to an Unreal config file.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use adjutant_core::model::{Source, TagDeclaration, pluralize};

use super::report::quoted;
use super::tag_ini::{self, Fields, quote};
use super::tags::{Renames, TagFile};
use super::unreal_rules::{self, MAIN_FILE};
use super::{FileError, ImportError, Report, read_text};
use crate::file_swap::{self, Durability};
use crate::{Progress, Project, disk};

const MAIN_SECTION: &str = "/Script/GameplayTags.GameplayTagsSettings";
/// The section of a file in `Config/Tags`.
const LIST_SECTION: &str = "/Script/GameplayTags.GameplayTagsList";

/// Adds the project's tags to `file`, and returns a summary. An existing file keeps its own tags,
/// settings and redirects, and takes the project's descriptions.
pub fn export_tags(project: &Project, file: &Path) -> Result<String, ImportError> {
    let in_file = |error: FileError| error.in_file(file);
    let name = file.file_name().and_then(|name| name.to_str());
    let Some(name) = name.filter(|name| name.to_lowercase().ends_with(".ini")) else {
        let fix = format!("Give a name such as {MAIN_FILE}");
        return Err(in_file(FileError::new("this is not an .ini file", fix)));
    };
    let invalid = project.tags.iter().find_map(|tag| Some((&tag.name, tag.name.syntax_error()?)));
    let invalid = invalid.map(|(tag, why)| format!("\"{tag}\" cannot be a tag: {why}"));
    let broken = project.broken_files.get(&Source::Tags).map(|problem| problem.message.clone());
    if let Some(message) = invalid.or(broken) {
        let error = FileError::new(message, "Repair it first");
        return Err(error.in_file(Path::new(&Source::Tags.path())));
    }

    let unwritable =
        |why: String| in_file(FileError::new(why, "Choose another place, or unlock the file"));
    let bytes = disk::read_if_present(file).map_err(|why| unwritable(why.to_string()))?;
    let bytes = bytes.unwrap_or_default();
    let is_new = bytes.trim_ascii().is_empty();
    let old = if is_new { String::new() } else { read_text(file).map_err(in_file)? };
    let is_in_tags = unreal_rules::tags_folder(file).is_some();
    unreal_rules::validate(file, &old, &project.tags)?;
    let Merged { lines, exported, mut summary } =
        merge(&project.tags, &old, name, is_in_tags).map_err(in_file)?;

    let end = if bytes.contains(&b'\r') { "\r\n" } else { "\n" };
    let text: String = lines.iter().flat_map(|line| [line.as_str(), end]).collect();
    if !lines.iter().eq(old.lines()) {
        // Without a byte-order mark, older versions of Unreal assume the system's code page.
        let mark = if text.is_ascii() { "" } else { "\u{feff}" };
        let folder =
            file.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let change = (name.to_owned(), Some(format!("{mark}{text}").into_bytes()));
        file_swap::write_atomically(folder, vec![change], Durability::Synced, &Progress::default())
            .map_err(|why| unwritable(why.to_string()))?;
    }
    if !name.eq_ignore_ascii_case(MAIN_FILE) && !is_in_tags {
        summary += if summary.is_empty() { "." } else { "" };
        summary += " Unreal reads a file with this name only from Config/Tags.";
    }
    Ok(format!("Exported {} to {}{summary}", pluralize(exported, "tag"), file.display()))
}

/// A file with the project's tags in it.
struct Merged {
    lines: Vec<String>,
    exported: usize,
    /// What changed in the file. It is empty for a new file.
    summary: String,
}

fn merge(
    tags: &[TagDeclaration],
    old: &str,
    name: &str,
    is_in_tags: bool,
) -> Result<Merged, FileError> {
    let mut lines: Vec<String> = old.lines().map(str::to_owned).collect();
    let is_section = |line: &String, wanted: &str| {
        tag_ini::section_name(line).is_some_and(|name| name.eq_ignore_ascii_case(wanted))
    };
    let ignored_report = &mut Report::default();
    let TagFile { tags: existing, redirects } =
        if old.is_empty() { TagFile::default() } else { tag_ini::read(old, ignored_report)? };
    let renames = Renames::new(redirects, ignored_report);
    let existing: HashMap<String, (usize, TagDeclaration)> =
        existing.into_iter().rev().map(|it| (it.1.name.case_folded(), it)).collect();
    let find = |section: &str| lines.iter().rposition(|line| is_section(line, section));
    // Unreal reads one section of each file. Elsewhere, a file may be a copy of either kind.
    let (section, start) = match name.eq_ignore_ascii_case(MAIN_FILE) && !is_in_tags {
        true => (MAIN_SECTION, find(MAIN_SECTION)),
        false => (LIST_SECTION, find(LIST_SECTION).or(find(MAIN_SECTION).filter(|_| !is_in_tags))),
    };
    let start = start.unwrap_or_else(|| {
        lines.push(format!("[{section}]"));
        lines.extend((section == MAIN_SECTION).then(|| "ImportTagsFromConfig=True".to_owned()));
        old.lines().count()
    });
    let sign = if is_section(&lines[start], MAIN_SECTION) { "+" } else { "" };

    let (mut added, mut described, mut seen) = (Vec::new(), 0, HashSet::new());
    let mut redirected = Vec::new();
    for tag in tags.iter().filter(|tag| seen.insert(tag.name.case_folded())) {
        let entry = |name: &str, more: &str| {
            format!("({more}Tag={},DevComment={})", quote(name), quote(&tag.description))
        };
        match existing.get(&tag.name.case_folded()) {
            None if renames.is_renamed(&tag.name) => redirected.push(tag.name.0.as_str()),
            None => added.push(format!("{sign}GameplayTagList={}", entry(&tag.name.0, ""))),
            Some((_, it)) if tag.description.is_empty() || tag.description == it.description => {}
            // A line in the old format has no comment field.
            Some((number, _)) if !lines[number - 1].to_lowercase().contains("gameplaytaglist") => {}
            Some((number, it)) => {
                let line = &mut lines[number - 1];
                let (key, value) = line.split_once('=').unwrap_or_default();
                let (fields, end) = Fields::parse_with_end(value.trim()).ok().unzip();
                // A restricted tag has this field too.
                let more = fields.and_then(|fields| {
                    let value = fields.get("bAllowNonRestrictedChildren")?;
                    Some(format!("bAllowNonRestrictedChildren={value},"))
                });
                let entry = entry(&it.name.0, &more.unwrap_or_default());
                *line = format!("{key}={entry}{}", end.unwrap_or_default());
                described += 1;
            }
        }
    }
    let others = existing.keys().filter(|&name| !seen.contains(name)).count();
    let mut summary = format!(
        ": {} new, {described} with a new comment. Its {} stayed.",
        added.len(),
        pluralize(others, "other tag")
    );
    if !redirected.is_empty() {
        summary += &format!(
            " Left out, since the file redirects them: {}. Import it to take the new names.",
            quoted(&redirected)
        );
    }
    let body = lines[start + 1..].iter().take_while(|line| tag_ini::section_name(line).is_none());
    let filled = body.enumerate().filter(|(_, line)| !line.trim().is_empty()).last();
    let place = start + 1 + filled.map_or(0, |(last, _)| last + 1);
    lines.splice(place..place, added);
    let summary = if old.is_empty() { String::new() } else { summary };
    Ok(Merged { lines, exported: tags.len() - redirected.len(), summary })
}
