//! Carries out the canvas's gestures and actions.

use adjutant_core::model::{AssetKind, NodePath, Source, Tree, TreeId, either_tree};
use adjutant_core::runtime::ActorId;
use adjutant_sandbox::simulation;
use egui::{Context, Pos2, Rect, ViewportCommand, pos2, vec2};

use super::actions::Action;
use super::diagram::{Diagram, Part};
use super::find::Finder;
use super::live::LiveOverlay;
use super::menu::{Menu, MenuKind};
use super::{Gesture, MenuAnchor, PendingPaste, TreeView, rules};
use crate::editor::dock_layout::Pane;
use crate::editor::widgets;
use crate::editor::workspace::{CopiedNodes, Request, TreeChange, Workspace};

/// The system delivers the clipboard by the next frame, but never answers if it is empty.
const PASTE_WAIT_SECONDS: f64 = 0.5;

pub struct GestureHandler<'a> {
    pub ctx: &'a Context,
    pub workspace: &'a mut Workspace,
    pub id: &'a TreeId,
    pub tree: &'a Tree,
    pub diagram: &'a Diagram,
    pub area: Rect,
    pub view: &'a mut TreeView,
    pub menu: &'a mut Option<Menu>,
    pub watched: Option<ActorId>,
}

impl GestureHandler<'_> {
    pub fn perform(&mut self, gesture: Gesture) {
        match gesture {
            Gesture::Change(change) => self.workspace.requests.push(Request::ChangeTree(change)),
            Gesture::Action(action, anchor) => self.run_action(action, anchor),
            Gesture::OpenMenu(kind, anchor) => *self.menu = Some(Menu::new(kind, anchor)),
            Gesture::Paste { text, parent, at } => match CopiedNodes::parse(&text) {
                Ok(clip) => {
                    let at = at.or_else(|| parent.is_none().then(|| self.free_position()));
                    self.perform(TreeChange::Paste { parent, clip, at }.into());
                }
                Err(why) => self.workspace.notify(why),
            },
            Gesture::Select(node) => {
                self.select([node]);
                self.workspace.focus.wants_nodes_in_view = true;
            }
            Gesture::Jump(node) => {
                self.select([node]);
                self.view.wants_jump = true;
            }
            Gesture::ShowVariables => {
                self.workspace.reveal(&Source::Asset(AssetKind::Tree.with_id(self.id)).into());
            }
        }
        self.ctx.request_repaint();
    }

    fn select(&mut self, nodes: impl IntoIterator<Item = NodePath>) {
        self.workspace.focus.select_nodes(nodes);
        self.view.selected_comment = None;
    }

    /// Returns the empty position nearest the middle of the view.
    fn free_position(&self) -> Pos2 {
        const STEPS: u8 = 12;
        /// This much must be clear around the position, for either a card or a comment.
        const ROOM: Rect = Rect { min: pos2(-120.0, -10.0), max: pos2(240.0, 90.0) };
        let visible = self.view.camera.visible_rect(self.area);
        let share = |step: u8| f32::from(step) / f32::from(STEPS);
        let grid = (1..STEPS).flat_map(|x| (1..STEPS).map(move |y| vec2(share(x), share(y))));
        let is_free = |position: &Pos2| {
            let room = ROOM.translate(position.to_vec2());
            let is_solid = |part: &Part| !matches!(part, Part::Bus(_) | Part::ChildWire(_));
            visible.contains_rect(room) && !self.diagram.parts_in(room).iter().any(is_solid)
        };
        let free = grid.map(|share| visible.lerp_inside(share)).filter(is_free);
        let middle = visible.center();
        free.min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle))).unwrap_or(middle)
    }

    fn run_action(&mut self, action: Action, anchor: MenuAnchor) {
        use Action::*;
        let diagram = self.diagram;
        let nodes = self.workspace.focus.nodes.clone();
        let selection = self.view.selection(diagram, &nodes);
        if let (Delete, [from], Some(index)) = (action, &nodes[..], self.workspace.focus.transition)
        {
            return self.perform(TreeChange::DeleteTransition { from: from.clone(), index }.into());
        }
        if let Some(why) = action.disabled_reason(&selection) {
            return self.workspace.notify(why);
        }
        let first = selection.cards.first().map(|card| card.path.clone());
        let node = first.clone().unwrap_or_else(NodePath::root);
        let gesture: Gesture = match action {
            Add => {
                // With no node selected, a node that is added at the pointer is loose.
                let parent = first.or(anchor.canvas_pos.is_none().then_some(node));
                Gesture::OpenMenu(MenuKind::AddNode { parent }, anchor)
            }
            AddTransition => Gesture::OpenMenu(
                MenuKind::AddTransition { from: node },
                MenuAnchor::on_screen(anchor.screen_pos),
            ),
            Copy => {
                self.copy(&nodes);
                return;
            }
            Cut => {
                let nodes: Vec<NodePath> = nodes.into_iter().filter(|it| !it.is_root()).collect();
                if !self.copy(&nodes) {
                    return;
                }
                TreeChange::Delete(nodes).into()
            }
            Paste | PasteUnder => {
                let parent = first.filter(|_| action == PasteUnder);
                let deadline_seconds = self.ctx.input(|input| input.time) + PASTE_WAIT_SECONDS;
                self.view.paste =
                    Some(PendingPaste { parent, at: anchor.canvas_pos, deadline_seconds });
                return self.ctx.send_viewport_cmd(ViewportCommand::RequestPaste);
            }
            Why => {
                let live = LiveOverlay::new(&self.workspace.preview, self.id, self.watched);
                let transition = self.workspace.focus.transition;
                let hint = "No unit has run this tree lately. Give its command first.";
                return match selection.cards.first().and_then(|it| live.explain(it, transition)) {
                    Some(explanation) => self.workspace.explanation = Some(explanation),
                    None => self.workspace.notify(hint),
                };
            }
            Breakpoint => {
                for card in &selection.cards {
                    let on_node = simulation::Breakpoint::Node(self.id.clone(), card.key.clone());
                    self.workspace.preview.toggle_breakpoint(on_node);
                }
                return;
            }
            Duplicate => TreeChange::Duplicate(nodes).into(),
            Delete if let Some(comment) = selection.comment => {
                self.view.selected_comment = None;
                TreeChange::DeleteComment(comment).into()
            }
            Delete => TreeChange::Delete(nodes).into(),
            Unwire => TreeChange::Reparent { node, parent: None }.into(),
            Rename => {
                widgets::request_field_focus(self.ctx, "name".into());
                return self.workspace.requests.push(Request::ShowPane(Pane::Inspector));
            }
            Group => TreeChange::Group(nodes).into(),
            Retype => Gesture::OpenMenu(MenuKind::ChangeType { of: node }, anchor),
            Disable => TreeChange::Disable(nodes, !selection.is_disabled()).into(),
            Collapse => TreeChange::Collapse(nodes, !selection.is_collapsed()).into(),
            Extract => TreeChange::Extract(node).into(),
            EditComment if let Some(index) = selection.comment => {
                self.open_comment_editor(index, diagram.comments[index].rect.min)
            }
            Comment | EditComment => {
                let at = anchor.canvas_pos.unwrap_or_else(|| self.free_position());
                self.open_comment_editor(diagram.comments.len(), at)
            }
            SelectBranch => {
                let roots = rules::branch_roots(&nodes);
                let starts = roots.iter().filter_map(|top| Some((top, diagram.card_at_path(top)?)));
                let branches = starts.flat_map(|(top, start)| {
                    diagram.cards[start..].iter().take_while(|card| card.path.is_within(top))
                });
                return self.select(branches.map(|card| card.path.clone()));
            }
            SelectAll => return self.select(diagram.cards.iter().map(|it| it.path.clone())),
            Find => {
                let project = self.workspace.document.project();
                let finder = either_tree!(self.tree, tree => Finder::new(tree, project));
                let corner = self.area.left_top() + egui::Vec2::splat(8.0);
                Gesture::OpenMenu(MenuKind::Find(finder), MenuAnchor::on_screen(corner))
            }
            Tidy => {
                self.view.camera = Default::default();
                TreeChange::Tidy.into()
            }
            FrameAll => return self.view.camera.frame_all(),
            Minimap => {
                self.view.shows_minimap = Some(!self.view.is_minimap_shown(self.area, diagram));
                return;
            }
        };
        self.perform(gesture);
    }

    fn open_comment_editor(&self, index: usize, at: Pos2) -> Gesture {
        let screen_pos = self.area.clamp(self.view.camera.to_screen(self.area) * at);
        Gesture::OpenMenu(MenuKind::Comment { index, at }, MenuAnchor::on_screen(screen_pos))
    }

    /// Copies nodes to the clipboard, and returns whether that worked.
    fn copy(&mut self, nodes: &[NodePath]) -> bool {
        let text = CopiedNodes::serialize_nodes(self.tree, nodes, self.diagram);
        let is_copied = text.is_ok();
        match text {
            Ok(text) => self.ctx.copy_text(text),
            Err(why) => self.workspace.notify(why),
        }
        is_copied
    }
}
