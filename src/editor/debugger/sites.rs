//! Finds the authored field at which a decision was made.

use std::sync::Arc;

use adjutant_core::model::{
    ActionCall, AssetKind, Behavior, Expr, Node, NodeKey, Place, Tag, TagList, Transition, Tree,
    either_tree,
};
use adjutant_core::runtime::Pack;
use adjutant_core::runtime::decision::{CommandField, NodeField, Site};
use adjutant_project::{Project, ancestry, flatten};

pub struct Field<'a> {
    /// The title of its node, its command or its ability.
    pub owner: String,
    pub place: Place,
    pub content: Content<'a>,
}

#[derive(Clone, Copy)]
pub enum Content<'a> {
    Other,
    Expr(&'a Expr),
    Call(&'a ActionCall),
    Transition(&'a Transition),
}

pub fn field_of<'a>(site: &Site, pack: &'a Pack, project: &Project) -> Option<Field<'a>> {
    // After an edit, a list index may mean another entry, so the link leads to the whole list.
    match *site {
        Site::Command(command, part) => {
            let id = pack.command_id(command);
            let mut field = clause_field(id, part, pack, project)?;
            if **pack.content.commands.get(id)? != flatten(&ancestry(project, id)) {
                field.place.steps.truncate(1);
            }
            Some(field)
        }
        Site::Node(ref node, part) => {
            let (id, key) = (pack.tree_id(node.tree()), node.name().into());
            let mut field = node_field(id, &key, part, pack)?;
            if let Some(tree) = project.trees.get(id)
                && !Arc::ptr_eq(pack.content.trees.get(id)?, tree)
            {
                let path = either_tree!(&**tree, tree => tree.find(&key));
                field.place.steps = path.map_or_else(Vec::new, |path| path.steps());
            }
            Some(field)
        }
        Site::Effect { kind, ability, position } => {
            let (id, tag) = (pack.kind_id(kind), pack.tag_name(ability));
            let kind = pack.content.kinds.get(id)?;
            let at = kind.abilities.iter().position(|it| pack.tag(&it.tag.0) == Some(ability))?;
            let mut place =
                kind_field(project, id, "abilities").index(at).field("effects").index(position);
            if project.kinds.flat().get(id).is_none_or(|now| now.abilities != kind.abilities) {
                place.steps.truncate(1);
            }
            let content = Content::Call(kind.abilities[at].effects.get(position)?);
            Some(Field { owner: tag.to_owned(), place, content })
        }
    }
}

/// Returns a command's field, in the nearest ancestor that sets it.
pub fn command_field(project: &Project, id: &str, field: &'static str) -> Place {
    let owner = ancestry(project, id).into_iter().find(|(_, command)| !command.inherits(field));
    Place::from(AssetKind::Command.with_id(owner.map_or(id, |(id, _)| id))).field(field)
}

/// Returns an actor kind's field, in the nearest ancestor that sets it.
pub fn kind_field(project: &Project, id: &str, field: &'static str) -> Place {
    Place::from(AssetKind::ActorKind.with_id(project.kinds.owner_of(id, field))).field(field)
}

/// Returns the list that names a required or blocking tag, in the nearest ancestor that does.
pub fn tag_field(project: &Project, id: &str, list: TagList, tag: &str) -> Place {
    let names_it = |tags: &[Tag]| tags.iter().any(|it| it.case_folded() == tag.to_lowercase());
    let found = ancestry(project, id).into_iter().find_map(|(id, command)| {
        let is_added = names_it(command.also_requires.get(list));
        let is_set = command.requires.get(list).as_deref().is_some_and(names_it);
        (is_added || is_set).then_some((&**id, if is_added { "also_requires" } else { "requires" }))
    });
    let (id, field) = found.unwrap_or((id, "requires"));
    Place::from(AssetKind::Command.with_id(id)).field(field).field(list.field_name())
}

/// Returns a need's condition, in the nearest ancestor that lists it.
fn need_field(project: &Project, id: &str, that: &Expr) -> Option<Place> {
    ancestry(project, id).into_iter().find_map(|(id, command)| {
        let at = command.needs.as_ref()?.iter().position(|need| need.that == *that)?;
        Some(Place::from(AssetKind::Command.with_id(id)).field("needs").index(at).field("that"))
    })
}

fn clause_field<'a>(
    id: &str,
    part: CommandField,
    pack: &'a Pack,
    project: &Project,
) -> Option<Field<'a>> {
    use CommandField::*;
    let command = pack.content.commands.get(id)?;
    let field = |name| command_field(project, id, name);
    let (place, content) = match part {
        Need(at) => {
            let that = &command.needs.get(at)?.that;
            (need_field(project, id, that).unwrap_or_else(|| field("needs")), Content::Expr(that))
        }
        Refusal(at) => (
            field("refuses").index(at).field("when"),
            Content::Expr(&command.refuses.get(at)?.when),
        ),
        ValidTarget => (field("valid_target"), Content::Expr(&command.valid_target)),
        SucceedsWhen => (field("succeeds_when"), Content::Expr(&command.succeeds_when)),
        FailsWhen => (field("fails_when"), Content::Expr(&command.fails_when)),
        StartAction(at) => (field("on_start").index(at), Content::Call(command.on_start.get(at)?)),
        Requires => (field("watch_requirements"), Content::Other),
        Target => (field("target"), Content::Other),
        OutlivesTarget => (field("outlives_target"), Content::Other),
        Runs => (field("runs"), Content::Other),
    };
    Some(Field { owner: project.title(&AssetKind::Command.with_id(id)), place, content })
}

pub fn node_field<'a>(
    id: &str,
    key: &NodeKey,
    part: NodeField,
    pack: &'a Pack,
) -> Option<Field<'a>> {
    use NodeField::*;
    let file = Place::from(AssetKind::Tree.with_id(id));
    let tree = &**pack.content.trees.get(id)?;
    if let GlobalAction(at) = part {
        let content = Content::Call(either_tree!(tree, tree => tree.global_actions.get(at))?);
        let place = file.field("global_actions").index(at);
        return Some(Field { owner: "the global actions".to_owned(), place, content });
    }
    match tree {
        Tree::State(tree) => {
            let path = tree.find(key)?;
            let (state, place) = (tree.node(&path)?, file.join(path.steps()));
            let (place, content) = match part {
                WholeNode | GlobalAction(_) => (place, Content::Other),
                Condition => (place.field("enter_when"), Content::Expr(&state.enter_when)),
                Utility => (place.field("utility"), Content::Expr(state.utility.as_ref()?)),
                Action(at) => match state.actions.get(at) {
                    Some(call) => (place.field("actions").index(at), Content::Call(call)),
                    None => (place.field("link"), Content::Other),
                },
                Transition(at) => (
                    place.field("transitions").index(at),
                    Content::Transition(state.transitions.get(at)?),
                ),
            };
            Some(Field { owner: state.title(), place, content })
        }
        Tree::Behavior(tree) => {
            let path = tree.find(key)?;
            let node = tree.node(&path)?;
            let content = match (&node.node, part) {
                (Behavior::Condition(condition), Condition) => Content::Expr(condition),
                _ => node.actions().first().map_or(Content::Other, Content::Call),
            };
            let place = file.join(path.steps()).field("node");
            Some(Field { owner: node.title(), place, content })
        }
    }
}
