//! Merging a file's tags and redirects with the project's own tags.

use std::cell::RefCell;
use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use adjutant_core::model::{RELATION_TAGS, Source, Tag, TagDeclaration, limits, pluralize};

use super::Report;
use super::report::{excerpt, quoted};
use crate::Project;

/// The tags and redirects of a file, each with its line number.
#[derive(Default)]
pub struct TagFile {
    pub tags: Vec<(usize, TagDeclaration)>,
    pub redirects: Vec<(usize, Redirect)>,
}

pub struct Redirect {
    pub old: Tag,
    pub new: Tag,
}

pub fn merge(project: &mut Project, list: TagFile, report: &mut Report) {
    let mut incoming = list.tags;
    incoming.retain(|(line, tag)| validate_tag(*line, &tag.name, report));
    let renames = Renames::new(list.redirects, report);
    let renamed = renames.apply(project, report);
    if !renamed.is_empty() {
        project.reset_original(&Source::Tags);
    }

    let tags = Arc::make_mut(&mut project.tags);
    let own = tags.len();
    let mut places: HashMap<String, usize> =
        tags.iter().enumerate().rev().map(|(place, tag)| (tag.name.case_folded(), place)).collect();
    let mut known = HashSet::new();
    for (line, mut tag) in incoming {
        if let Some(new) = renames.by_old_name.get(&tag.name.case_folded()) {
            let name = std::mem::replace(&mut tag.name, new.clone());
            report.note(format!("Line {line}: {name} is redirected, so it came in as {new}."));
        }
        let place = *places.entry(tag.name.case_folded()).or_insert(tags.len());
        let Some(existing) = tags.get_mut(place) else {
            tags.push(tag);
            continue;
        };
        known.extend((place < own).then_some(place));
        if let Some(lost) = merge_description(existing, tag.description) {
            report.add_skipped(format!("Line {line}: {lost}"));
        }
    }
    let new = pluralize(tags.len() - own, "new tag");
    report.add_imported(match known.len() {
        0 => format!("{new}."),
        known => format!("{new}, and {known} that the project had already."),
    });
    let names: Vec<&str> = tags[own..].iter().map(|tag| tag.name.0.as_str()).collect();
    if !names.is_empty() {
        report.add_imported(format!("New: {}.", quoted(&names)));
    }
    sort_new_tags(tags, own, &renamed.values().collect());
    for (old, new) in renamed {
        report.add_imported(format!("{old} is now {new}, wherever it is used."));
    }
}

/// Moves the tags from `first_new` on to their sorted places, and keeps the order of the others. In
/// a list that is not sorted, each goes after the greatest name that comes before it.
fn sort_new_tags(tags: &mut Vec<TagDeclaration>, first_new: usize, renamed: &BTreeSet<&Tag>) {
    // A renamed tag stays where its old name was, so new tags are not sorted against it.
    let settled =
        tags[..first_new].iter().enumerate().filter(|(_, tag)| !renamed.contains(&tag.name));
    let names: BTreeMap<String, usize> =
        settled.map(|(at, tag)| (tag.name.case_folded(), at)).collect();
    let mut placed = Vec::new();
    for (at, tag) in tags.drain(..).enumerate() {
        let name = tag.name.case_folded();
        let before = names.range(..name.clone()).next_back().map(|(_, &at)| at);
        placed.push((if at < first_new { (Some(at), None) } else { (before, Some(name)) }, tag));
    }
    placed.sort_by(|a, b| a.0.cmp(&b.0));
    tags.extend(placed.into_iter().map(|(_, tag)| tag));
}

fn validate_tag(line: usize, tag: &Tag, report: &mut Report) -> bool {
    let Some(why) = tag.syntax_error() else { return true };
    report.add_skipped(format!("Line {line}: {} cannot be a tag: {why}.", excerpt(&tag.0)));
    false
}

/// Sets a tag's description if it has none. If it has a different one, returns what was skipped.
fn merge_description(tag: &mut TagDeclaration, description: String) -> Option<String> {
    if tag.description.is_empty() {
        tag.description = description;
        return None;
    }
    (!description.is_empty() && description != tag.description).then(|| {
        let comment = excerpt(&description);
        format!("the comment {comment}, since {} has a description already.", tag.name)
    })
}

/// Returns the lower-case names of the tags and of all their ancestors.
fn names_with_ancestors<'a>(tags: impl IntoIterator<Item = &'a Tag>) -> HashSet<String> {
    tags.into_iter().flat_map(Tag::ancestors_and_self).map(str::to_lowercase).collect()
}

/// A file's redirects, each followed to the end of its chain. As in Unreal, one renames that exact
/// tag, and none under it.
pub struct Renames {
    /// The final name for each old name in lower case.
    by_old_name: HashMap<String, Tag>,
}

impl Renames {
    pub fn new(redirects: Vec<(usize, Redirect)>, report: &mut Report) -> Self {
        let (mut steps, mut starts) = (HashMap::<String, Tag>::new(), Vec::new());
        for (line, Redirect { old, new }) in redirects {
            if !validate_tag(line, &old, report) || !validate_tag(line, &new, report) {
                continue;
            }
            let why = match steps.entry(old.case_folded()) {
                _ if RELATION_TAGS.iter().any(|it| it.eq_ignore_ascii_case(&old.0)) => {
                    "is built in"
                }
                // This is how Unreal writes an empty name.
                _ if new.0 == "None" => "would have no name",
                Entry::Occupied(first) if first.get().case_folded() == new.case_folded() => {
                    continue;
                }
                Entry::Occupied(_) => "has another redirect already",
                Entry::Vacant(free) => {
                    free.insert(new);
                    starts.push((line, old));
                    continue;
                }
            };
            report.add_skipped(format!("Line {line}: the redirect to {new}, since {old} {why}."));
        }
        let next = |tag: &&Tag| steps.get(&tag.case_folded()).filter(|next| next != tag);
        let mut by_old_name = HashMap::new();
        for (line, old) in &starts {
            let chain: Vec<&Tag> =
                std::iter::successors(Some(old), next).take(limits::DEPTH + 2).collect();
            match chain.last().filter(|_| chain.len() <= limits::DEPTH + 1) {
                Some(&end) => _ = by_old_name.insert(old.case_folded(), end.clone()),
                None => report.add_skipped(format!(
                    "Line {line}: the redirect of {old}, which goes in a circle or past the limit of {} steps.",
                    limits::DEPTH
                )),
            }
        }
        Self { by_old_name }
    }

    /// Whether the tag gets another name, and not merely another case.
    pub fn is_renamed(&self, tag: &Tag) -> bool {
        self.resolve(tag).is_some_and(|(_, new)| new.case_folded() != tag.case_folded())
    }

    /// Returns the lower-case old name and the new name, if a redirect applies to the tag.
    fn resolve(&self, tag: &Tag) -> Option<(String, Tag)> {
        let new = self.by_old_name.get(&tag.case_folded()).filter(|&new| new != tag)?;
        Some((tag.case_folded(), new.clone()))
    }

    /// Renames the project's tags, and returns each old name with its new one.
    fn apply(&self, project: &mut Project, report: &mut Report) -> BTreeMap<Tag, Tag> {
        if self.by_old_name.is_empty() {
            return BTreeMap::new();
        }
        let names =
            |project: &Project| names_with_ancestors(project.tags.iter().map(|tag| &tag.name));
        let (before, seen) = (names(project), RefCell::new(BTreeMap::new()));
        project.for_each_tag(&|tag| {
            let moved = self.resolve(tag);
            let now = moved.as_ref().map_or(&*tag, |(_, new)| new).clone();
            seen.borrow_mut().insert(std::mem::replace(tag, now), moved);
        });
        let (seen, after) = (seen.into_inner(), names(project));

        // Two tags that now have one name become one.
        let (mut tags, mut places) = (Vec::<TagDeclaration>::new(), HashMap::new());
        for tag in project.tags.iter().cloned() {
            let place = *places.entry(tag.name.case_folded()).or_insert(tags.len());
            if place == tags.len() {
                tags.push(tag);
            } else if let Some(lost) = merge_description(&mut tags[place], tag.description) {
                report.add_skipped(format!("From a renamed tag: {lost}"));
            }
        }
        // A tag in use may have been declared only by a child that has moved away.
        for (old, moved) in seen.iter().filter(|(old, _)| before.contains(&old.case_folded())) {
            let name = moved.as_ref().map_or(old, |(_, new)| new);
            if !after.contains(&name.case_folded())
                && places.insert(name.case_folded(), 0).is_none()
            {
                tags.push(TagDeclaration { name: name.clone(), description: String::new() });
            }
        }
        project.tags = Arc::new(tags);

        let used: HashSet<&String> = seen.values().flatten().map(|(old, _)| old).collect();
        if self.by_old_name.len() > used.len() {
            let idle = pluralize(self.by_old_name.len() - used.len(), "redirect");
            report.note(format!("{idle} found nothing to rename in the project."));
        }
        if !used.is_empty() && project.unreadable_files().next().is_some() {
            let files: Vec<String> =
                project.unreadable_files().map(|source| project.path_of(source)).collect();
            report.note(format!("Nothing was renamed in what cannot be read: {}.", quoted(&files)));
        }
        seen.into_iter().filter_map(|(old, moved)| Some((old, moved?.1))).collect()
    }
}
