//! Applies random edits of every kind through `Document::edit`.

use crate::property;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::sync::Arc;

use adjutant_core::model::{
    AssetKind, AssetRef, Choice, Expr, Form, Icon, Node, Real, Role, Runs, Source, TagDeclaration,
    TagList, TargetType, Tree, TreeKind, either_tree,
};
use adjutant_project::icons::IconFile;
use adjutant_project::{Folder, NewAssetOptions, Project, check};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde::de::DeserializeOwned;

use super::Document;
use crate::samples;

/// An edit, with the operands that most kinds need. An index chooses among what exists by then.
#[derive(Clone, Debug)]
struct Edit {
    kind: EditKind,
    /// The asset, tag or attribute that changes.
    subject: Index,
    /// The asset or tag that it comes to refer to.
    other: Index,
    name: &'static str,
    value: Value,
}

#[derive(Clone, Debug)]
enum EditKind {
    Create(AssetKind, TreeKind),
    Duplicate(AssetKind),
    Delete(AssetKind),
    Rename(AssetKind),
    Command(CommandEdit),
    Tree(TreeEdit, u32),
    Names(NameEdit),
    Other(AssetKind, Role, Form),
}

#[derive(Clone, Copy, Debug)]
enum CommandEdit {
    SetIcon,
    SetParent,
    ToggleTemplate,
    SetTarget(TargetType),
    SetTree(TreeKind),
    SetHotkey,
    Require(TagList),
    Describe,
    SetParameter,
}

#[derive(Clone, Copy, Debug)]
enum TreeEdit {
    SetVariable,
    RemoveChild,
    MoveRoot,
    AddLink,
    /// A behavior tree has no transitions, and gets the action instead.
    ClearTransitions(&'static str),
    AddAction(&'static str),
}

#[derive(Clone, Copy, Debug)]
enum NameEdit {
    RenameTag(u32),
    RemoveTag,
    AddTag,
    RenameAttribute,
    AddAttribute,
    SetTickRate(u32),
    RenameParameter,
}

#[derive(Clone, Copy, Debug)]
enum Value {
    Thirds(u8),
    Text(&'static str),
    Command(Index),
    Kind(Index),
    Tag(Index),
    Var(&'static str),
}

fn choice<T: Choice + Debug>() -> impl Strategy<Value = T> {
    select(T::ALL)
}

/// There are few names, so that a deleted one comes back. Some need escaping.
fn name() -> impl Strategy<Value = &'static str> {
    select(&["a", "b", "巡逻", "say \"x\"\\"])
}

fn edit() -> impl Strategy<Value = Edit> {
    let command = prop_oneof![
        1 => Just(CommandEdit::SetIcon),
        1 => Just(CommandEdit::SetParent),
        1 => Just(CommandEdit::ToggleTemplate),
        1 => choice().prop_map(CommandEdit::SetTarget),
        1 => choice().prop_map(CommandEdit::SetTree),
        1 => Just(CommandEdit::SetHotkey),
        1 => choice().prop_map(CommandEdit::Require),
        1 => Just(CommandEdit::Describe),
        2 => Just(CommandEdit::SetParameter),
    ];
    let action = || select(&["issue_order", "run_command"]);
    let tree = prop_oneof![
        Just(TreeEdit::SetVariable),
        Just(TreeEdit::RemoveChild),
        Just(TreeEdit::MoveRoot),
        Just(TreeEdit::AddLink),
        action().prop_map(TreeEdit::ClearTransitions),
        action().prop_map(TreeEdit::AddAction),
    ];
    let names = prop_oneof![
        (0..99u32).prop_map(NameEdit::RenameTag),
        Just(NameEdit::RemoveTag),
        Just(NameEdit::AddTag),
        Just(NameEdit::RenameAttribute),
        Just(NameEdit::AddAttribute),
        (10..13u32).prop_map(NameEdit::SetTickRate),
        Just(NameEdit::RenameParameter),
    ];
    // Boxing keeps the nested unions off the stack.
    let kind = prop_oneof![
        1 => (choice(), choice()).prop_map(|(kind, tree)| EditKind::Create(kind, tree)),
        1 => choice().prop_map(EditKind::Duplicate),
        2 => choice().prop_map(EditKind::Delete),
        1 => choice().prop_map(EditKind::Rename),
        5 => command.prop_map(EditKind::Command).boxed(),
        5 => (tree, 100..1100u32).prop_map(|(edit, number)| EditKind::Tree(edit, number)).boxed(),
        2 => names.prop_map(EditKind::Names).boxed(),
        3 => (select(&AssetKind::ALL[2..]), choice(), choice())
            .prop_map(|(kind, role, form)| EditKind::Other(kind, role, form)),
    ];
    let value = prop_oneof![
        (0..9u8).prop_map(Value::Thirds),
        name().prop_map(Value::Text),
        any::<Index>().prop_map(Value::Command),
        any::<Index>().prop_map(Value::Kind),
        any::<Index>().prop_map(Value::Tag),
        name().prop_map(Value::Var),
    ];
    (kind, any::<Index>(), any::<Index>(), name(), value)
        .prop_map(|(kind, subject, other, name, value)| Edit { kind, subject, other, name, value })
}

fn pick<T: Clone>(index: Index, among: &[T]) -> Option<T> {
    (!among.is_empty()).then(|| index.get(among).clone())
}

fn pick_asset(index: Index, project: &Project, kind: AssetKind) -> Option<AssetRef> {
    pick(index, &project.ids(kind)).map(|id| kind.with_id(id))
}

impl Value {
    fn to_expr(self, project: &Project) -> Option<Expr> {
        let id = |index, kind| pick_asset(index, project, kind).map(|asset| asset.id);
        Some(match self {
            Self::Thirds(count) => Expr::number(f64::from(count) / 3.0),
            Self::Text(text) => Expr::Text(text.to_owned()),
            Self::Command(index) => Expr::Command(id(index, AssetKind::Command)?.as_str().into()),
            Self::Kind(index) => Expr::Kind(id(index, AssetKind::ActorKind)?.as_str().into()),
            Self::Tag(index) => Expr::Tag(pick(index, &project.tags)?.name),
            Self::Var(name) => Expr::Var(name.to_owned()),
        })
    }
}

fn parsed<T: DeserializeOwned>(text: &str) -> T {
    let options =
        ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
    options.from_str(text).unwrap()
}

fn apply(project: &mut Project, edit: &Edit) -> Option<()> {
    let Edit { subject, name, .. } = *edit;
    match edit.kind {
        EditKind::Create(kind, tree) => {
            let asset = kind.with_id(&project.free_id(kind, name));
            let (name, tree) = (name.to_owned(), Some(tree));
            project.create(&asset, &NewAssetOptions { name, tree, ..NewAssetOptions::default() });
        }
        EditKind::Duplicate(kind) => {
            _ = project.duplicate(&pick_asset(subject, project, kind)?, name)
        }
        EditKind::Delete(kind) => project.delete(&pick_asset(subject, project, kind)?),
        EditKind::Rename(kind) => {
            project.rename(&pick_asset(subject, project, kind)?, &project.free_id(kind, name));
        }
        EditKind::Command(change) => edit_command(project, edit, change)?,
        EditKind::Tree(change, number) => edit_tree(project, edit, change, number)?,
        EditKind::Names(change) => edit_names(project, edit, change)?,
        EditKind::Other(kind, role, form) => edit_other(project, edit, kind, role, form)?,
    }
    Some(())
}

fn edit_command(project: &mut Project, edit: &Edit, change: CommandEdit) -> Option<()> {
    let own = pick_asset(edit.subject, project, AssetKind::Command)?;
    let other = pick_asset(edit.other, project, AssetKind::Command)?;
    let tree = pick_asset(edit.other, project, AssetKind::Tree)?;
    let (value, name) = (edit.value.to_expr(project)?, edit.name.to_owned());
    let tag = pick(edit.other, &project.tags)?.name;
    let icon = matches!(change, CommandEdit::SetIcon)
        .then(|| project.add_icon(&name, IconFile::new(crate::cli::APP_ICON.to_vec()), |_| false));
    let command = Arc::make_mut(project.commands.get_mut(own.id.as_str())?);
    match change {
        CommandEdit::SetIcon => command.icons.normal = Some(Icon::File(icon?)),
        CommandEdit::SetParent => command.parent = Some(other.id.as_str().into()),
        CommandEdit::ToggleTemplate => command.template ^= true,
        CommandEdit::SetTarget(target) => command.target = Some(target),
        CommandEdit::SetTree(kind) => command.runs = Some(Runs::new(kind, tree.id.as_str().into())),
        CommandEdit::SetHotkey => command.hotkey = Some("A".to_owned()),
        CommandEdit::Require(list) => command.also_requires.get_mut(list).push(tag),
        CommandEdit::Describe => command.description = Some(name),
        CommandEdit::SetParameter => _ = command.parameters.insert(name, value),
    }
    Some(())
}

fn edit_tree(project: &mut Project, edit: &Edit, change: TreeEdit, number: u32) -> Option<()> {
    let own = pick_asset(edit.subject, project, AssetKind::Tree)?.id;
    let other = pick_asset(edit.other, project, AssetKind::Tree)?.id;
    let command = pick_asset(edit.other, project, AssetKind::Command)?.id;
    let (value, name) = (edit.value.to_expr(project)?, edit.name.to_owned());
    let link = format!("(tree: {other:?}, with: {{{name:?}: Number(1)}})");
    let call = |action: &str| {
        format!(
            r#"(action: {action:?}, with: {{"command": Command({command:?})}}, arguments: {{{name:?}: Target}})"#
        )
    };
    match (change, Arc::make_mut(project.trees.get_mut(own.as_str())?)) {
        (TreeEdit::SetVariable, tree) => {
            either_tree!(tree, tree => _ = tree.variables.insert(name, value))
        }
        (TreeEdit::RemoveChild, tree) => {
            either_tree!(tree, tree => _ = Arc::make_mut(&mut tree.root).children.pop())
        }
        (TreeEdit::MoveRoot, tree) => {
            let key = either_tree!(&*tree, tree => tree.root.key());
            let layout = format!("Layout(nodes: {{{:?}: ({number}, 2)}})", key.0);
            project.layouts.insert(own.as_str().into(), Arc::new(parsed(&layout)));
        }
        (TreeEdit::AddLink, Tree::State(tree)) => Arc::make_mut(&mut tree.root)
            .children
            .push(Arc::new(parsed(&format!(r#"(name: "{number}", link: {link})"#)))),
        (TreeEdit::ClearTransitions(_), Tree::State(tree)) => {
            tree.for_each_node_mut(|state| state.transitions.clear())
        }
        (TreeEdit::AddAction(action), Tree::State(tree)) => {
            Arc::make_mut(&mut tree.root).actions.push(parsed(&call(action)))
        }
        (TreeEdit::AddLink, Tree::Behavior(tree)) => Arc::make_mut(&mut tree.root)
            .children
            .push(Arc::new(parsed(&format!("(id: {number}, node: Subtree({link}))")))),
        (
            TreeEdit::AddAction(action) | TreeEdit::ClearTransitions(action),
            Tree::Behavior(tree),
        ) => {
            let node = format!("(id: {number}, node: Action({}))", call(action));
            Arc::make_mut(&mut tree.root).children.push(Arc::new(parsed(&node)));
        }
    }
    Some(())
}

fn edit_names(project: &mut Project, edit: &Edit, change: NameEdit) -> Option<()> {
    let (tag, name) = (pick(edit.subject, &project.tags)?, edit.name.to_owned());
    let attribute =
        pick(edit.subject, &Vec::from_iter(project.settings.attributes.keys().cloned()))?;
    match change {
        NameEdit::RenameTag(number) => {
            project.rename_tag(&tag.name, &format!("New{number}").as_str().into());
        }
        NameEdit::RemoveTag => Arc::make_mut(&mut project.tags).retain(|other| *other != tag),
        NameEdit::AddTag => Arc::make_mut(&mut project.tags)
            .push(TagDeclaration { name: "巡逻.A".into(), description: name }),
        NameEdit::RenameAttribute => {
            project.rename_attribute(&attribute, &name);
            Arc::make_mut(&mut project.settings).attributes.rename(&attribute, &name);
        }
        NameEdit::AddAttribute => {
            Arc::make_mut(&mut project.settings).attributes.insert(name, Real::ONE);
        }
        NameEdit::SetTickRate(rate) => Arc::make_mut(&mut project.settings).ticks_per_second = rate,
        NameEdit::RenameParameter => {
            let command = pick_asset(edit.subject, project, AssetKind::Command)?;
            project.rename_value(&command, "damage", &name);
        }
    }
    Some(())
}

fn edit_other(
    project: &mut Project,
    edit: &Edit,
    kind: AssetKind,
    role: Role,
    form: Form,
) -> Option<()> {
    let asset = pick_asset(edit.subject, project, kind)?;
    let tree = pick_asset(edit.other, project, AssetKind::Tree)?;
    let (id, value, name) = (asset.id.as_str(), edit.value.to_expr(project)?, edit.name.to_owned());
    match kind {
        AssetKind::ActorKind => {
            let parent = pick_asset(edit.other, project, AssetKind::ActorKind)?;
            Arc::make_mut(project.kinds.get_mut(id)?).parent = Some(parent.id.as_str().into());
            project.kinds.edit(id, |kind| {
                kind.brain = Some(tree.id.as_str().into());
                kind.bodiless = !kind.bodiless;
                kind.tags.pop();
            });
        }
        AssetKind::TaskType => {
            _ = Arc::make_mut(project.task_types.get_mut(id)?).factors.insert(name, value)
        }
        AssetKind::Action => {
            let action = Arc::make_mut(project.actions.get_mut(id)?);
            (action.role, action.form) = (role, form);
        }
        AssetKind::Map => _ = Arc::make_mut(project.maps.get_mut(id)?).rows.last_mut()?.pop(),
        _ => _ = Arc::make_mut(project.scenarios.get_mut(id)?).actors.pop(),
    }
    Some(())
}

fn saved_texts(project: &Project) -> BTreeMap<Source, Option<String>> {
    project.sources().into_iter().map(|it| (it.clone(), project.text_of(&it).unwrap())).collect()
}

#[track_caller]
fn assert_matches_full_check(document: &Document) {
    let (project, incremental) = (document.project(), document.checked());
    let fresh = check(project, Some(&incremental.pack));
    assert_eq!(incremental.problems, fresh.problems);
    let (incremental, fresh) = (&incremental.pack, &fresh.pack);
    assert_eq!(incremental.content, fresh.content);
    assert!(incremental.trees.iter().eq(fresh.trees.iter()), "a tree is stale");
    let rules = |(index, _, def): (_, _, &adjutant_core::runtime::program::CommandDef)| {
        (index, def.rules.clone())
    };
    assert!(
        incremental.commands.iter().map(rules).eq(fresh.commands.iter().map(rules)),
        "a command is stale"
    );
    let texts = |pack: &crate::Pack| {
        BTreeSet::from_iter(pack.cache.texts().map(|it| format!("{} {}", it.text.key(), it.text)))
    };
    assert_eq!(texts(incremental), texts(fresh));
}

#[test]
fn any_edit_is_checked_as_afresh_undone_to_the_byte_and_saved_whole() {
    const STEPS: usize = 40;
    let (mut messages, mut fewest_steps) = (BTreeSet::new(), STEPS);
    for (variant, sample) in ["skirmish", "outpost"].into_iter().enumerate() {
        // Some edits change nothing, so there are some to spare.
        let inputs = (property::list(edit(), 2 * STEPS), any::<Index>());
        property::check_variant(variant, 1, inputs, |(edits, command)| {
            let dir = tempfile::tempdir().unwrap();
            let mut document = Document::unsaved_copy(samples::load(sample));
            document.finish_save(Folder::create(dir.path(), document.project()).unwrap());
            let mut history = vec![saved_texts(document.project())];
            for edit in &edits {
                if history.len() > STEPS {
                    break;
                }
                let before = document.revision();
                document.edit("Edit", |project| apply(project, edit));
                if document.revision() != before {
                    assert_matches_full_check(&document);
                    history.push(saved_texts(document.project()));
                }
            }
            fewest_steps = fewest_steps.min(history.len() - 1);
            messages
                .extend(document.checked().problems.iter().map(|problem| problem.message.clone()));
            let command = pick_asset(command, document.project(), AssetKind::Command).unwrap();
            // Renaming an asset changes exactly the files that refer to it.
            let mut renamed = document.project().clone();
            renamed.replace_references(&command, "/");
            assert_eq!(
                Vec::from_iter(document.uses().users_of(&command).cloned()),
                renamed.changed_sources(document.project())
            );

            for earlier in history.iter().rev().skip(1) {
                document.go_to_step(document.steps_done() - 1);
                assert_eq!(saved_texts(document.project()), *earlier);
                assert_matches_full_check(&document);
            }
            assert!(document.undo_label().is_none() && document.unsaved().is_empty());
            for later in &history[1..] {
                document.go_to_step(document.steps_done() + 1);
                assert_eq!(saved_texts(document.project()), *later);
            }
            let (mut folder, project) = document.begin_save().unwrap();
            folder.save_with(&project, &Default::default()).unwrap();
            let reopened = Folder::open(dir.path()).unwrap();
            assert_eq!(reopened.project().changed_sources(document.project()), []);
            let mut icons = reopened.project().icon_files.iter();
            assert!(icons.all(|(path, icon)| document.project().icon_files[path] == *icon));
            assert_eq!(
                check(reopened.project(), None).problems.len(),
                document.checked().problems.len()
            );
        });
    }
    assert_eq!(fewest_steps, STEPS, "too many edits changed nothing");
    assert!(messages.len() > 15, "the edits broke too little to test the check");
}
