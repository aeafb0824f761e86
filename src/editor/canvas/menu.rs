//! The popups over the canvas: searches, the context menu, and the comment editor.

use adjutant_core::model::{AssetKind, BehaviorNode, Choice, NodePath, Select, State, TreeId};
use egui::{Align, Id, Layout, Popup, PopupCloseBehavior, Pos2, Ui};

use super::actions::Selection;
use super::find::Finder;
use super::{
    CanvasNode, Gesture, MenuAnchor, comments, fixed_destinations, state_destination, toolbar,
};
use crate::editor::document::Document;
use crate::editor::form::Form;
use crate::editor::widgets::{Item, SearchMenu};
use crate::editor::workspace::{NewNode, NodeType, TreeChange};

const WIDTH: f32 = 260.0;

pub struct Menu {
    pub kind: MenuKind,
    anchor: MenuAnchor,
    search: SearchMenu,
    /// The click that opened the menu must not close it.
    just_opened: bool,
}

pub enum MenuKind {
    AddNode {
        parent: Option<NodePath>,
    },
    AddTransition {
        from: NodePath,
    },
    ChangeType {
        of: NodePath,
    },
    /// This is the menu of empty space: the canvas's actions, and new loose nodes.
    Canvas,
    Selection,
    Find(Finder),
    Comment {
        index: usize,
        at: Pos2,
    },
}

impl Menu {
    pub fn new(kind: MenuKind, anchor: MenuAnchor) -> Self {
        Self { kind, anchor, search: SearchMenu::default(), just_opened: true }
    }

    /// Shows the menu, and returns whether it stays open.
    pub fn ui(
        &mut self,
        ui: &Ui,
        (document, tree): (&Document, &TreeId),
        selection: &Selection<'_>,
        gestures: &mut Vec<Gesture>,
    ) -> bool {
        let comments = document.project().layouts.get(tree).map_or(&[][..], |it| &it.comments);
        let closing = if std::mem::take(&mut self.just_opened) {
            PopupCloseBehavior::IgnoreClicks
        } else {
            PopupCloseBehavior::CloseOnClickOutside
        };
        let mut is_open = true;
        // Each kind of menu remembers its own size.
        let id = Id::new(("canvas menu", std::mem::discriminant(&self.kind)));
        let mut popup = Popup::new(id, ui.ctx().clone(), self.anchor.screen_pos, ui.layer_id())
            .open_bool(&mut is_open)
            .close_behavior(closing);
        if matches!(self.kind, MenuKind::Selection) {
            popup = popup
                .style(egui::containers::menu::menu_style)
                .layout(Layout::top_down_justified(Align::Min));
        }
        let shown = popup.show(|ui| match &mut self.kind {
            MenuKind::Selection => {
                let anchor = MenuAnchor::on_screen(self.anchor.screen_pos);
                toolbar::selection_menu_ui(ui, selection).map(|it| Gesture::Action(it, anchor))
            }
            MenuKind::Find(finder) => finder.ui(ui).map(Gesture::Jump),
            MenuKind::Comment { index, at } => {
                gestures.extend(comments::editor_ui(ui, comments, *index, *at).map(Gesture::from));
                None
            }
            _ => {
                let mut form = Form::new(document.project(), &document.checked().pack);
                form.variables = form.variables_of(tree);
                form.owner = Some(AssetKind::Tree.with_id(tree));
                let items = self.items(ui, &form, selection);
                self.search.show(ui, WIDTH, true, items)
            }
        });
        if let MenuKind::Comment { index, .. } = self.kind
            && !is_open
            && comments.get(index).is_some_and(|comment| comment.text.trim().is_empty())
        {
            gestures.push(TreeChange::DeleteComment(index).into());
        }
        let picked = shown.and_then(|shown| shown.inner);
        is_open &= picked.is_none();
        gestures.extend(picked);
        is_open
    }

    fn items(&self, ui: &Ui, form: &Form<'_>, selection: &Selection<'_>) -> Vec<Item<Gesture>> {
        fn changes<T>(
            items: impl IntoIterator<Item = Item<T>>,
            change: impl Fn(T) -> TreeChange,
        ) -> Vec<Item<Gesture>> {
            items.into_iter().map(|item| item.map(|value| change(value).into())).collect()
        }
        let at = self.anchor.canvas_pos;
        let is_states = selection.diagram.has_transitions;
        let new_nodes = |parent: Option<&NodePath>| {
            let add = |node: NewNode| TreeChange::Add { parent: parent.cloned(), node, at };
            if is_states {
                changes(State::menu_items(form), |state| add(NewNode::State(state)))
            } else {
                changes(BehaviorNode::menu_items(form), |node| add(NewNode::Behavior(node)))
            }
        };
        match &self.kind {
            MenuKind::AddNode { parent } => new_nodes(parent.as_ref()),
            MenuKind::Canvas => {
                let actions = toolbar::CANVAS_MENU.iter().map(|&action| {
                    Item::new(action.label(selection), Gesture::Action(action, self.anchor))
                        .glyph(action.glyph())
                        .help(action.tooltip(ui.ctx(), selection))
                        .group("canvas")
                });
                actions.chain(new_nodes(None)).collect()
            }
            MenuKind::AddTransition { from } => {
                let to_fixed = |to| TreeChange::Transition { from: from.clone(), to };
                let to_new = |state| TreeChange::TransitionToNew { from: from.clone(), state, at };
                let mut items = changes(fixed_destinations(), to_fixed);
                let others = selection.diagram.cards.iter().filter(|card| card.path != *from);
                items.extend(changes(others.map(|card| state_destination(&card.key)), to_fixed));
                let states = State::menu_items(form).into_iter();
                items.extend(changes(states.map(|item| item.group("new state")), to_new));
                items
            }
            MenuKind::ChangeType { of } if is_states => {
                let items = Select::ALL.iter().map(|&it| Item::new(it.label(), it).help(it.help()));
                changes(items, |select| TreeChange::Retype(of.clone(), NodeType::State(select)))
            }
            MenuKind::ChangeType { of } => changes(BehaviorNode::menu_items(form), |new| {
                TreeChange::Retype(of.clone(), NodeType::Behavior(Box::new(new.node)))
            }),
            MenuKind::Selection | MenuKind::Find(_) | MenuKind::Comment { .. } => Vec::new(),
        }
    }
}
