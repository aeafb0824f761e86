//! Checking a project: a pack of what works, and a list of what does not.

mod colony;
mod commands;
mod looks;
mod maps;
mod roles;
mod trees;

use std::collections::HashSet;
use std::sync::Arc;

use super::{Project, Stage, inherit};
use crate::model::{AssetKind, Choice, Content, Place, Problem, Source, Step, TagList};
use crate::runtime::Pack;
use crate::runtime::compile::compile;

/// Rules beyond names and types, which the compiler checks. Each is a small pass of its own.
const RULES: &[fn(&Project, &Content, &mut Vec<Problem>)] = &[
    colony::commands_aim_at_objects,
    colony::objects_suit_commands,
    colony::materials_are_brought,
    colony::materials_are_used_up,
    colony::materials_fit,
    colony::needs_are_felt_before_vital,
    colony::workers_can_step_aside,
    commands::can_end,
    commands::tags_do_not_conflict,
    commands::target_suits_its_uses,
    commands::defaults_can_run,
    looks::icons_load,
    looks::hotkeys_are_distinct,
    maps::maps_are_rectangles,
    maps::terrain_is_sound,
    maps::first_scenario_exists,
    roles::brains_only_decide,
    roles::commands_do_not_decide,
    trees::transitions_can_be_taken,
    trees::states_can_be_reached,
];

pub struct Checked {
    pub pack: Arc<Pack>,
    /// Errors first, then by file.
    pub problems: Vec<Problem>,
}

impl Checked {
    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(Problem::is_error)
    }
}

/// Every index of an `earlier` pack keeps its meaning in the new one.
pub fn check(project: &Project, earlier: Option<&Pack>) -> Checked {
    let mut problems: Vec<Problem> = project.broken.values().cloned().collect();
    let content = Arc::new(inherit::content(project, &mut problems));
    let (pack, found) = compile(Arc::clone(&content), earlier);
    problems.extend(found);
    for id in project.scenarios.keys() {
        problems.extend(Stage::new(project, id, &pack).1);
    }
    RULES.iter().for_each(|rule| rule(project, &content, &mut problems));

    problems.retain(|problem| !follows_from_broken_file(project, problem));
    drop_inherited(project, &mut problems);
    problems
        .iter_mut()
        .for_each(|problem| point_at_added_tag(project, &content, &mut problem.place));
    problems.sort_by(|a, b| (a.severity, &a.place.source).cmp(&(b.severity, &b.place.source)));
    Checked { pack: Arc::new(pack), problems }
}

/// What a broken file declares is unknown, and saying so everywhere would bury the cause.
fn follows_from_broken_file(project: &Project, problem: &Problem) -> bool {
    let Some((what, name)) = &problem.missing else { return false };
    let source = match *what {
        "tag" => Source::Tags,
        "attribute" | "blackboard entry" => Source::Settings,
        _ => match AssetKind::ALL.iter().find(|kind| kind.label() == *what) {
            Some(kind) => Source::Asset(kind.with_id(name)),
            None => return false,
        },
    };
    project.broken.contains_key(&source)
}

/// A fault in an inherited field shows in each heir. It is kept only where it can be fixed.
fn drop_inherited(project: &Project, problems: &mut Vec<Problem>) {
    let key = |id: &str, problem: &Problem| {
        (id.to_owned(), problem.place.steps.clone(), problem.message.clone())
    };
    let of_commands =
        problems.iter().filter_map(|problem| Some(key(command_of(&problem.place)?, problem)));
    let found: HashSet<_> = of_commands.collect();
    problems.retain(|problem| {
        let command = command_of(&problem.place).and_then(|id| project.commands.get(id));
        let Some((command, parent)) = command.and_then(|c| Some((c, c.parent.as_ref()?))) else {
            return true;
        };
        let is_inherited = match problem.place.steps[..] {
            [Step::Field("parameters"), Step::Key(ref name), ..] => {
                !command.parameters.contains_key(name)
            }
            [Step::Field("requires"), Step::Field(list), ..] => {
                tag_list(list).is_some_and(|list| command.requires.get(list).is_none())
            }
            [Step::Field(field), ..] => command.inherits(field),
            _ => false,
        };
        !(is_inherited && found.contains(&key(parent, problem)))
    });
}

/// The compiler sees one list, where the file may have a second that adds to it.
fn point_at_added_tag(project: &Project, content: &Content, place: &mut Place) {
    let added = || {
        let [Step::Field("requires"), Step::Field(field), Step::Index(index)] = place.steps[..]
        else {
            return None;
        };
        let (id, list) = (command_of(place)?, tag_list(field)?);
        let tag = content.commands.get(id)?.requires.get(list).get(index)?;
        let index = project
            .commands
            .get(id)?
            .also_requires
            .get(list)
            .iter()
            .position(|added| added == tag)?;
        Some(vec![Step::Field("also_requires"), Step::Field(field), Step::Index(index)])
    };
    if let Some(steps) = added() {
        place.steps = steps;
    }
}

fn command_of(place: &Place) -> Option<&str> {
    match &place.source {
        Source::Asset(asset) if asset.kind == AssetKind::Command => Some(&asset.id),
        _ => None,
    }
}

fn tag_list(field: &str) -> Option<TagList> {
    TagList::ALL.iter().copied().find(|list| list.field() == field)
}

fn place_of(kind: AssetKind, id: &str) -> Place {
    kind.with_id(id).into()
}
