//! The popups over the canvas: searches, the context menu, and the comment editor.

use egui::{Align, Id, Layout, Popup, PopupCloseBehavior, Pos2, Ui};

use super::actions::Selection;
use super::find::Finder;
use super::{CanvasNode, Gesture, Spot, comments, fixed_destinations, toolbar};
use crate::editor::document::Document;
use crate::editor::form::Form;
use crate::editor::widgets::{Item, Search};
use crate::editor::workspace::{Change, NewNode, NodeType};
use crate::model::{AssetKind, BehaviorNode, Choice, NodePath, Select, State, TreeId};

const WIDTH: f32 = 260.0;

pub struct Menu {
    pub purpose: Purpose,
    spot: Spot,
    search: Search,
    /// The click that opened the menu must not close it.
    is_new: bool,
}

pub enum Purpose {
    Node {
        parent: Option<NodePath>,
    },
    Transition {
        from: NodePath,
    },
    Type {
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
    pub fn new(purpose: Purpose, spot: Spot) -> Self {
        Self { purpose, spot, search: Search::default(), is_new: true }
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
        let closing = if std::mem::take(&mut self.is_new) {
            PopupCloseBehavior::IgnoreClicks
        } else {
            PopupCloseBehavior::CloseOnClickOutside
        };
        let mut is_open = true;
        // Each kind of menu remembers its own size.
        let id = Id::new(("canvas menu", std::mem::discriminant(&self.purpose)));
        let mut popup = Popup::new(id, ui.ctx().clone(), self.spot.on_screen, ui.layer_id())
            .open_bool(&mut is_open)
            .close_behavior(closing);
        if matches!(self.purpose, Purpose::Selection) {
            popup = popup
                .style(egui::containers::menu::menu_style)
                .layout(Layout::top_down_justified(Align::Min));
        }
        let shown = popup.show(|ui| match &mut self.purpose {
            Purpose::Selection => {
                let spot = Spot { at: None, ..self.spot };
                toolbar::selection_menu_ui(ui, selection).map(|action| Gesture::Act(action, spot))
            }
            Purpose::Find(finder) => finder.ui(ui).map(Gesture::Jump),
            Purpose::Comment { index, at } => {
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
        if let Purpose::Comment { index, .. } = self.purpose
            && !is_open
            && comments.get(index).is_some_and(|comment| comment.text.trim().is_empty())
        {
            gestures.push(Change::DeleteComment(index).into());
        }
        let picked = shown.and_then(|shown| shown.inner);
        is_open &= picked.is_none();
        gestures.extend(picked);
        is_open
    }

    fn items(&self, ui: &Ui, form: &Form<'_>, selection: &Selection<'_>) -> Vec<Item<Gesture>> {
        fn changes<T>(
            items: impl IntoIterator<Item = Item<T>>,
            change: impl Fn(T) -> Change,
        ) -> Vec<Item<Gesture>> {
            items.into_iter().map(|item| item.map(|value| change(value).into())).collect()
        }
        let at = self.spot.at;
        let is_states = selection.diagram.has_transitions;
        let new_nodes = |parent: Option<&NodePath>| {
            let add = |node: NewNode| Change::Add { parent: parent.cloned(), node, at };
            if is_states {
                changes(State::menu(form), |state| add(NewNode::State(state)))
            } else {
                changes(BehaviorNode::menu(form), |node| add(NewNode::Behavior(node)))
            }
        };
        match &self.purpose {
            Purpose::Node { parent } => new_nodes(parent.as_ref()),
            Purpose::Canvas => {
                let actions = toolbar::FOR_CANVAS.iter().map(|&action| {
                    Item::new(action.label(selection), Gesture::Act(action, self.spot))
                        .glyph(action.glyph())
                        .help(action.tooltip(ui.ctx(), selection))
                        .group("canvas")
                });
                actions.chain(new_nodes(None)).collect()
            }
            Purpose::Transition { from } => {
                let mut items = changes(fixed_destinations(), |to| Change::Transition {
                    from: from.clone(),
                    to,
                });
                let states = State::menu(form).into_iter().map(|item| item.group("new state"));
                items.extend(changes(states, |state| Change::TransitionToNew {
                    from: from.clone(),
                    state,
                    at,
                }));
                items
            }
            Purpose::Type { of } if is_states => {
                let ways =
                    Select::ALL.iter().map(|&way| Item::new(way.label(), way).help(way.help()));
                changes(ways, |way| Change::Retype(of.clone(), NodeType::State(way)))
            }
            Purpose::Type { of } => changes(BehaviorNode::menu(form), |new| {
                Change::Retype(of.clone(), NodeType::Behavior(Box::new(new.node)))
            }),
            Purpose::Selection | Purpose::Find(_) | Purpose::Comment { .. } => Vec::new(),
        }
    }
}
