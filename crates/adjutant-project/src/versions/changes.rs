//! The changes from one version of a project to another, and reverting one of them.

use std::fmt;

use adjutant_core::model::{AssetKind, Choice, NodeKey, Source};

use super::combine::{self, Difference, Segment};
use super::{Side, wording};
use crate::ron_text::{self, Value};
use crate::{Project, ProjectFile, ancestry, flatten};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    Added,
    Removed,
    Changed,
}

#[derive(Clone, Debug)]
pub struct Change {
    pub file: ProjectFile,
    /// The name of the asset, such as "Attack".
    pub title: String,
    /// The part of it that differs, such as "damage". It is empty for a whole file.
    pub subject: String,
    /// What has happened to it, such as "damage 10 → 12".
    pub text: String,
    pub kind: ChangeKind,
    /// Whether the project means the same with and without it, as when a node was dragged.
    pub is_cosmetic: bool,
    /// The node of a tree that it is in, as the newest version that has the node calls it.
    pub node: Option<NodeKey>,
    /// Whether it adds or removes that node.
    pub is_whole_node: bool,
    /// The index of the node's transition that it is in, in the old version and in the new.
    pub transition: [Option<usize>; 2],
    part: Part,
}

/// What reverting a change takes from the old version.
#[derive(Clone, Copy, Debug)]
enum Part {
    File,
    Folder,
    /// The difference that a comparison asks about after this many others.
    Difference(usize),
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.title, self.text)
    }
}

pub fn changes(old: &Project, new: &Project) -> Vec<Change> {
    new.changed_files(old).iter().flat_map(|file| changes_in(old, new, file)).collect()
}

/// A file that either version could not read has no changes.
pub fn changes_in(old: &Project, new: &Project, file: &ProjectFile) -> Vec<Change> {
    let (was_there, is_there) = (old.has_file(file), new.has_file(file));
    let owner = if is_there { new } else { old };
    let whole = |title: String, noun: &str| {
        let (kind, verb) = match (was_there, is_there) {
            (false, _) => (ChangeKind::Added, "added"),
            (_, false) => (ChangeKind::Removed, "removed"),
            _ => (ChangeKind::Changed, "changed"),
        };
        let (node, is_whole_node, transition, is_cosmetic) = Default::default();
        let (file, text) = (file.clone(), format!("{noun} {verb}"));
        Change {
            file,
            title,
            subject: String::new(),
            text,
            kind,
            is_cosmetic,
            node,
            is_whole_node,
            transition,
            part: Part::File,
        }
    };
    let source = match file {
        ProjectFile::Icon(path) => return vec![whole(path.clone(), "icon")],
        ProjectFile::Text(source) => source,
    };
    let title = owner.title_of(source);
    match source {
        _ if [old, new].iter().any(|it| it.broken_files.contains_key(source)) => Vec::new(),
        Source::Layout(tree) => {
            let asset = AssetKind::Tree.with_id(tree);
            let is_in_both = old.contains(&asset) && new.contains(&asset);
            let [before, after] = [old, new].map(|project| {
                let comments = project.layouts.get(tree).into_iter().flat_map(|it| &it.comments);
                Vec::from_iter(comments.map(|it| &it.text))
            });
            let text = if before == after { "nodes arranged" } else { "comments changed" };
            let (text, kind) = (text.to_owned(), ChangeKind::Changed);
            let change = Change { text, kind, is_cosmetic: true, ..whole(new.title(&asset), "") };
            Vec::from_iter(
                (is_in_both && old.layouts.get(tree) != new.layouts.get(tree)).then_some(change),
            )
        }
        Source::Asset(asset) if !(was_there && is_there) => vec![whole(title, asset.kind.label())],
        _ => {
            let blank = Change { kind: ChangeKind::Changed, ..whole(title, "") };
            let mut changes = differences(old, new, source, &blank);
            if matches!(source, Source::Asset(it) if old.folder_of(it) != new.folder_of(it)) {
                let text = format!("file moved to {}", new.path_of(source));
                changes.push(Change { text, is_cosmetic: true, part: Part::Folder, ..blank });
            }
            changes
        }
    }
}

fn values(old: &Project, new: &Project, source: &Source) -> Option<[Value; 2]> {
    let value = |project: &Project| Some(Value::of(&project.print(source)?.ok()?));
    Some([value(old)?, value(new)?])
}

fn differences(old: &Project, new: &Project, source: &Source, blank: &Change) -> Vec<Change> {
    let spells_defaults = only_spells_defaults(old, new, source);
    let mut changes = Vec::new();
    let mut note = |path: &[Segment], difference: Difference<'_>| {
        let mut words = wording::describe(new, path, &difference);
        let lacking = if words.kind == ChangeKind::Added { old } else { new };
        if words.kind != ChangeKind::Changed && is_implied_group(lacking, source, path) {
            let has = if words.kind == ChangeKind::Added { "now has" } else { "no longer has" };
            words.change = format!("{} {has} settings of its own", words.subject);
            words.kind = ChangeKind::Changed;
        }
        let node = match path {
            [Segment::Node { keys: [old, new], .. }, ..] => new.as_deref().or(old.as_deref()),
            _ => None,
        };
        let transition = match path {
            [_, Segment::Field(list), Segment::Item { indices, .. }, ..]
                if list == "transitions" =>
            {
                *indices
            }
            _ => [None; 2],
        };
        changes.push(Change {
            subject: words.subject,
            text: words.change,
            kind: words.kind,
            is_cosmetic: spells_defaults
                || matches!(difference, Difference::Order { is_cosmetic: true }),
            node: node.map(NodeKey::from),
            is_whole_node: path.len() == 1 && words.kind != ChangeKind::Changed,
            transition,
            part: Part::Difference(changes.len()),
            ..blank.clone()
        });
        Side::Theirs
    };
    ron_text::on_large_stack(|| {
        values(old, new, source).map(|it| _ = combine::compare(it.each_ref(), &mut note))
    });
    changes
}

/// Whether `path` leads to a team or a squad that a scenario has anyway, since an actor names it.
fn is_implied_group(project: &Project, source: &Source, path: &[Segment]) -> bool {
    let (Source::Asset(asset), [Segment::Field(list), item]) = (source, path) else { return false };
    let scenario = project.scenarios.get(asset.id.as_str());
    let actors = scenario.filter(|_| asset.kind == AssetKind::Scenario).map(|it| &it.actors);
    let name = wording::title(item);
    actors.into_iter().flatten().any(|actor| match list.as_str() {
        "teams" => actor.team.as_deref() == Some(&name),
        "squads" => actor.squad.as_deref() == Some(&name),
        _ => false,
    })
}

/// Whether an asset with no parent has only come to write out defaults, or to leave them out.
fn only_spells_defaults(old: &Project, new: &Project, source: &Source) -> bool {
    let Source::Asset(asset) = source else { return false };
    let id = asset.id.as_str();
    let command = |project: &Project| {
        let own = project.commands.get(id).filter(|it| it.parent.is_none())?;
        Some((flatten(&ancestry(project, id)), own.notes.clone()))
    };
    let kind = |project: &Project| {
        let own = project.kinds.get(id).filter(|it| it.parent.is_none())?;
        Some((project.kinds.flat().get(id).cloned(), own.notes.clone()))
    };
    match asset.kind {
        AssetKind::Command => command(old).is_some_and(|it| Some(it) == command(new)),
        AssetKind::ActorKind => kind(old).is_some_and(|it| Some(it) == kind(new)),
        _ => false,
    }
}

/// Undoes one of the changes from `old` to `project`. It returns `false`, and changes nothing, if
/// the file could not be read without that change.
pub fn revert(project: &mut Project, old: &Project, change: &Change) -> bool {
    match (change.part, &change.file) {
        (Part::Folder, ProjectFile::Text(Source::Asset(asset))) => {
            project.move_asset(asset, &old.folder_of(asset))
        }
        (Part::Difference(number), ProjectFile::Text(source)) => {
            let mut sides = (0..).map(|at| if at == number { Side::Ours } else { Side::Theirs });
            let single = ron_text::on_large_stack(|| {
                let values = values(old, project, source)?;
                let value = combine::compare(values.each_ref(), &mut |_, _| {
                    sides.next().unwrap_or(Side::Theirs)
                });
                Project::from_single_file(source, &value.to_string()).ok()
            });
            let Some(mut single) = single else { return false };
            (single.paths, single.originals) =
                (project.paths.subset([source]), project.originals.subset([source]));
            project.copy_file_from(&single, &change.file);
        }
        (_, file) => {
            project.copy_file_from(old, file);
            if let ProjectFile::Text(Source::Asset(asset)) = file
                && asset.kind == AssetKind::Tree
            {
                project.copy_file_from(
                    old,
                    &ProjectFile::Text(Source::Layout(asset.id.as_str().into())),
                );
            }
        }
    }
    true
}
