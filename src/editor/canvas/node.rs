//! The interface through which the canvas handles both states and behavior nodes.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use adjutant_core::model::catalog::Builtin;
use adjutant_core::model::{
    ActionCall, AssetKind, Behavior, BehaviorNode, Choice, Destination, Expr, Link, Node, NodeKey,
    Role, State, Transition, TreeOf, Trigger, Walk, capitalized, find_action, for_each_in_subtrees,
};
use adjutant_project::Project;
use adjutant_project::sentence::{self, destination_label};

use crate::editor::form::{Form, action_items};
use crate::editor::widgets::{self, Item, glyphs};

/// The new key of each node that was copied, by its old key.
type NewKeys = HashMap<NodeKey, NodeKey>;

/// One line of a node's summary.
pub struct Line {
    pub glyph: &'static str,
    pub kind: LineKind,
    pub text: String,
}

#[derive(Clone, Copy)]
pub enum LineKind {
    Plain,
    Condition,
    Action,
    Transition,
}

pub trait CanvasNode: Node + Walk {
    const HAS_TRANSITIONS: bool;

    /// Returns the lines that summarize the node on its card.
    fn lines(&self, project: &Project) -> Vec<Line>;

    fn transitions(&self) -> &[Transition] {
        &[]
    }

    fn max_children(&self) -> usize {
        usize::MAX
    }

    /// Returns the parent that Group puts over the selected nodes.
    fn new_group() -> Self;

    /// Returns the new nodes that the Add node menu offers.
    fn menu_items(form: &Form<'_>) -> Vec<Item<Self>>;

    /// Gives the branches' nodes keys that are unused in `tree`.
    fn assign_unique_keys(tops: &mut [Arc<Self>], tree: &TreeOf<Self>) -> NewKeys;
}

impl CanvasNode for State {
    const HAS_TRANSITIONS: bool = true;

    fn lines(&self, project: &Project) -> Vec<Line> {
        let mut lines = Vec::new();
        if self.enter_when != Expr::Always {
            lines.extend(condition_lines(&self.enter_when, project));
        }
        if let Some(utility) = &self.utility {
            let text = format!("Utility {}", sentence::describe_expr(utility, project));
            lines.push(plain_line(glyphs::CHART_BAR, text));
        }
        if self.uncancellable {
            lines.push(plain_line(glyphs::LOCK_SIMPLE, "Uncancellable"));
        }
        if !self.children.is_empty() {
            lines.push(plain_line(glyphs::LIST_NUMBERS, self.select.label()));
        }
        lines.extend(self.actions.iter().map(|call| action_line(call, project)));
        lines.extend(self.link.iter().map(|link| link_line(link, project)));
        if lines.is_empty() {
            lines.push(plain_line(glyphs::CIRCLE_DASHED, "No actions yet"));
        }
        lines
    }

    fn transitions(&self) -> &[Transition] {
        &self.transitions
    }

    fn new_group() -> Self {
        Self::named("Group")
    }

    fn menu_items(form: &Form<'_>) -> Vec<Item<Self>> {
        let with_action = |item: Item<ActionCall>| {
            let state = Self::named(item.label());
            item.map(|call| {
                // A state that only gives an order ends at once, and would give it on every tick.
                let action = find_action(&form.project.actions, &call.action);
                let decides = action.is_some_and(|it| it.role == Role::Decides);
                let pause =
                    || ActionCall::new(Builtin::Wait.id(), [("seconds", Expr::number(1.0))]);
                Self { actions: [call].into_iter().chain(decides.then(pause)).collect(), ..state }
            })
        };
        let empty = Item::new("Empty state", Self::named("State")).glyph(glyphs::RECTANGLE);
        [empty].into_iter().chain(action_items(form, true).into_iter().map(with_action)).collect()
    }

    fn assign_unique_keys(tops: &mut [Arc<Self>], tree: &TreeOf<Self>) -> NewKeys {
        let mut taken: HashSet<NodeKey> =
            tree.nodes().into_iter().map(|(_, state)| state.key()).collect();
        // Counting on from each stem's last number keeps a paste of thousands linear.
        let (mut numbers, mut renamed) = (HashMap::<String, usize>::new(), HashMap::new());
        for_each_in_subtrees(tops, |state| {
            let numbered =
                state.name.rsplit_once(' ').filter(|(_, end)| end.parse::<u32>().is_ok());
            let stem = numbered.map_or(&*state.name, |(stem, _)| stem);
            let mut name = state.key();
            let number = numbers.entry(stem.to_owned()).or_insert(1);
            while !taken.insert(name.clone()) {
                *number += 1;
                name = NodeKey(format!("{stem} {number}"));
            }
            renamed.insert(std::mem::replace(&mut state.name, name.clone()), name);
        });
        // Transitions within the copy stay within it.
        for_each_in_subtrees(tops, |state| {
            for transition in &mut state.transitions {
                if let Destination::State(name) = &mut transition.to
                    && let Some(new) = renamed.get(name)
                {
                    name.clone_from(new);
                }
            }
        });
        renamed
    }
}

impl CanvasNode for BehaviorNode {
    const HAS_TRANSITIONS: bool = false;

    fn lines(&self, project: &Project) -> Vec<Line> {
        use Behavior::*;
        let describe = |expr: &Expr| sentence::describe_expr(expr, project);
        let text = match &self.node {
            Condition(condition) => return condition_lines(condition, project),
            Action(call) => return vec![action_line(call, project)],
            Subtree(link) => return vec![link_line(link, project)],
            Repeat(times) => format!("Repeat {} times", describe(times)),
            Retry(times) => format!("Try {} times", describe(times)),
            Timeout(time) | Delay(time) | Cooldown(time) => {
                format!("{} of {} s", self.node.label(), describe(time))
            }
            Parallel { successes, failures } => {
                let successes = successes.as_ref().map_or("all".to_owned(), describe);
                let failures = failures.as_ref().map_or("1".to_owned(), describe);
                format!("Until {successes} succeed or {failures} fail")
            }
            other if self.name.is_empty() => short_help(other).to_owned(),
            other => other.label().to_owned(),
        };
        vec![plain_line(behavior_glyph(&self.node, project), text)]
    }

    fn max_children(&self) -> usize {
        *self.node.allowed_child_count().end()
    }

    fn new_group() -> Self {
        Self { node: Behavior::Sequence, ..Self::default() }
    }

    fn menu_items(form: &Form<'_>) -> Vec<Item<Self>> {
        let kinds = Behavior::starters().into_iter().map(|behavior| {
            let group = match behavior.allowed_child_count().into_inner() {
                (_, 0) => "leaf",
                (_, 1) => "decorator",
                _ => "composite",
            };
            let item = Item::new(behavior.label(), behavior.clone()).help(behavior.help());
            item.glyph(behavior_glyph(&behavior, form.project)).group(group)
        });
        let calls = action_items(form, true).into_iter();
        let actions = calls.map(|item| item.map(Behavior::Action).group("action"));
        kinds.chain(actions).map(|item| item.map(|node| Self { node, ..Self::default() })).collect()
    }

    fn assign_unique_keys(tops: &mut [Arc<Self>], tree: &TreeOf<Self>) -> NewKeys {
        let taken: HashSet<u32> = tree.nodes().into_iter().map(|(_, node)| node.id).collect();
        // Count up from the highest id, to avoid reusing the id of a deleted node.
        let mut id = taken.iter().copied().max().unwrap_or(0);
        let mut renamed = HashMap::new();
        for_each_in_subtrees(tops, |node| {
            id = id.wrapping_add(1);
            while taken.contains(&id) {
                id = id.wrapping_add(1);
            }
            let old = node.key();
            node.id = id;
            renamed.insert(old, node.key());
        });
        renamed
    }
}

fn behavior_glyph(behavior: &Behavior, project: &Project) -> &'static str {
    use Behavior::*;
    match behavior {
        Sequence | ReactiveSequence => glyphs::ARROW_RIGHT,
        Fallback | ReactiveFallback => glyphs::ARROWS_SPLIT,
        Parallel { .. } => glyphs::ROWS,
        Invert => glyphs::SWAP,
        ForceSuccess => glyphs::CHECK,
        ForceFailure => glyphs::X,
        Repeat(_) | RepeatForever | Retry(_) => glyphs::REPEAT,
        Timeout(_) | Delay(_) | Cooldown(_) => glyphs::TIMER,
        Uncancellable => glyphs::LOCK_SIMPLE,
        Condition(_) => glyphs::QUESTION,
        Action(call) => widgets::action_glyph(project, &call.action),
        Subtree(_) => glyphs::LINK,
    }
}

pub fn plain_line(glyph: &'static str, text: impl Into<String>) -> Line {
    Line { glyph, kind: LineKind::Plain, text: text.into() }
}

/// Gives each part of a short And or Or its own line, since a single line would be cut off.
fn condition_lines(condition: &Expr, project: &Project) -> Vec<Line> {
    let (parts, joint) = match condition {
        Expr::All(parts) if (2..=3).contains(&parts.len()) => (&parts[..], "and"),
        Expr::Any(parts) if (2..=3).contains(&parts.len()) => (&parts[..], "or"),
        whole => (std::slice::from_ref(whole), ""),
    };
    let lines = parts.iter().enumerate().map(|(position, part)| {
        let mut text = sentence::describe_expr(part, project);
        if parts.len() > 1 && matches!(part, Expr::All(_) | Expr::Any(_)) {
            text = format!("({text})");
        }
        let text = if position == 0 { capitalized(&text) } else { format!("{joint} {text}") };
        Line { glyph: glyphs::QUESTION, kind: LineKind::Condition, text }
    });
    lines.collect()
}

fn action_line(call: &ActionCall, project: &Project) -> Line {
    let text =
        sentence::describe_call(call, project) + if call.background { " (background)" } else { "" };
    Line { glyph: widgets::action_glyph(project, &call.action), kind: LineKind::Action, text }
}

fn link_line(link: &Link, project: &Project) -> Line {
    let text = format!("Run the tree {}", project.title(&AssetKind::Tree.with_id(&link.tree)));
    Line { glyph: glyphs::LINK, kind: LineKind::Action, text }
}

/// Returns the destinations of a transition other than states.
pub fn fixed_destinations() -> [Item<Destination>; 4] {
    use Destination::*;
    [
        (Succeed, glyphs::CHECK_CIRCLE, "End the tree with success."),
        (Fail, glyphs::X_CIRCLE, "End the tree with failure."),
        (Next, glyphs::ARROW_RIGHT, "The next sibling."),
        (NextSelectable, glyphs::ARROW_LINE_RIGHT, "The first later sibling that can be selected."),
    ]
    .map(|(to, glyph, help)| Item::new(destination_label(&to), to.clone()).glyph(glyph).help(help))
}

pub fn state_destination(name: &NodeKey) -> Item<Destination> {
    Item::new(&**name, Destination::State(name.clone())).glyph(glyphs::RECTANGLE).group("state")
}

/// Returns a transition with the most likely trigger for its destination.
pub fn new_transition(to: Destination) -> Transition {
    let on = if to == Destination::Fail { Trigger::Failed } else { Trigger::Succeeded };
    Transition { on, to, ..Transition::default() }
}

/// Describes a type of node in few enough words to fit on its card.
fn short_help(behavior: &Behavior) -> &'static str {
    match behavior {
        Behavior::Sequence => "Until one fails",
        Behavior::Fallback => "Until one succeeds",
        Behavior::ReactiveSequence | Behavior::ReactiveFallback => "Rechecks each tick",
        Behavior::Invert => "Swaps the result",
        Behavior::Uncancellable => "New orders wait",
        other => other.help(),
    }
}
