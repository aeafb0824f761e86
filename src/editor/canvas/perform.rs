//! Carries out the canvas's gestures and actions.

use egui::{Context, Pos2, Rect, ViewportCommand, pos2, vec2};

use super::actions::{Action, Selection};
use super::diagram::{Diagram, Part};
use super::find::Finder;
use super::live::Live;
use super::menu::{Menu, Purpose};
use super::{AwaitedPaste, Gesture, Spot, View, minimap, rules};
use crate::editor::dock_layout::Pane;
use crate::editor::preview::Breakpoint;
use crate::editor::widgets;
use crate::editor::workspace::{Change, Clip, Request, Workspace};
use crate::model::{AssetKind, NodePath, Source, Tree, TreeId, either_tree};
use crate::runtime::ActorId;

/// The system delivers the clipboard by the next frame, but never answers if it is empty.
const PASTE_WAIT_SECONDS: f64 = 0.5;

pub struct Performer<'a> {
    pub ctx: &'a Context,
    pub workspace: &'a mut Workspace,
    pub id: &'a TreeId,
    pub tree: &'a Tree,
    pub diagram: &'a Diagram,
    pub area: Rect,
    pub view: &'a mut View,
    pub menu: &'a mut Option<Menu>,
    pub watched: Option<ActorId>,
}

impl Performer<'_> {
    pub fn perform(&mut self, gesture: Gesture) {
        match gesture {
            Gesture::Change(change) => self.workspace.requests.push(Request::ChangeTree(change)),
            Gesture::Act(action, spot) => self.act(action, spot),
            Gesture::Ask(purpose, spot) => *self.menu = Some(Menu::new(purpose, spot)),
            Gesture::Paste { text, parent, at } => match Clip::read(&text) {
                Ok(clip) => {
                    let at = at.or_else(|| parent.is_none().then(|| self.free_spot()));
                    self.perform(Change::Paste { parent, clip, at }.into());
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
        self.view.comment = None;
    }

    /// Returns the empty position nearest the middle of the view.
    fn free_spot(&self) -> Pos2 {
        const STEPS: u8 = 12;
        /// This much must be clear around the position, for either a card or a comment.
        const ROOM: Rect = Rect { min: pos2(-120.0, -10.0), max: pos2(240.0, 90.0) };
        let visible = self.view.camera.visible(self.area);
        let share = |step: u8| f32::from(step) / f32::from(STEPS);
        let grid = (1..STEPS).flat_map(|x| (1..STEPS).map(move |y| vec2(share(x), share(y))));
        let is_free = |spot: &Pos2| {
            let room = ROOM.translate(spot.to_vec2());
            let is_solid = |part: &Part| !matches!(part, Part::Bus(_) | Part::Drop(_));
            visible.contains_rect(room) && !self.diagram.parts_in(room).iter().any(is_solid)
        };
        let free = grid.map(|share| visible.lerp_inside(share)).filter(is_free);
        let middle = visible.center();
        free.min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle))).unwrap_or(middle)
    }

    fn act(&mut self, action: Action, spot: Spot) {
        let diagram = self.diagram;
        let nodes = self.workspace.focus.nodes.clone();
        let selection: Selection<'_> = self.view.selection(diagram, &nodes);
        if let Some(why) = action.obstacle(&selection) {
            return self.workspace.notify(why);
        }
        let first = selection.cards.first().map(|card| card.path.clone());
        let node = first.clone().unwrap_or_else(NodePath::root);
        let gesture: Gesture = match (action, selection.comment) {
            (Action::Add, _) => {
                // With no node selected, a node that is added at the pointer is loose.
                let parent = first.or(spot.at.is_none().then_some(node));
                Gesture::Ask(Purpose::Node { parent }, spot)
            }
            (Action::AddTransition, _) => {
                Gesture::Ask(Purpose::Transition { from: node }, Spot { at: None, ..spot })
            }
            (Action::Copy, _) => {
                self.copy(&nodes);
                return;
            }
            (Action::Cut, _) => {
                let nodes: Vec<NodePath> = nodes.into_iter().filter(|it| !it.is_root()).collect();
                if !self.copy(&nodes) {
                    return;
                }
                Change::Delete(nodes).into()
            }
            (Action::Paste | Action::PasteUnder, _) => {
                let parent = first.filter(|_| action == Action::PasteUnder);
                let until = self.ctx.input(|input| input.time) + PASTE_WAIT_SECONDS;
                self.view.paste = Some(AwaitedPaste { parent, at: spot.at, until });
                return self.ctx.send_viewport_cmd(ViewportCommand::RequestPaste);
            }
            (Action::Why, _) => {
                let live = Live::new(&self.workspace.preview, self.id, self.watched);
                let transition = self.workspace.focus.transition;
                let hint = "No unit has run this tree lately. Give its command first.";
                return match selection.cards.first().and_then(|it| live.finding(it, transition)) {
                    Some(finding) => self.workspace.finding = Some(finding),
                    None => self.workspace.notify(hint),
                };
            }
            (Action::Breakpoint, _) => {
                for card in &selection.cards {
                    let breakpoint = Breakpoint::Node(self.id.clone(), card.key.clone());
                    self.workspace.preview.breakpoints.toggle(breakpoint);
                }
                return self.workspace.preview.arm();
            }
            (Action::Duplicate, _) => Change::Duplicate(nodes).into(),
            (Action::Delete, Some(comment)) => {
                self.view.comment = None;
                Change::DeleteComment(comment).into()
            }
            (Action::Delete, None) => Change::Delete(nodes).into(),
            (Action::Unwire, _) => Change::Reparent { node, parent: None }.into(),
            (Action::Rename, _) => return self.ask_for_name(),
            (Action::Group, _) => Change::Group(nodes).into(),
            (Action::Retype, _) => Gesture::Ask(Purpose::Type { of: node }, spot),
            (Action::Disable, _) => Change::Disable(nodes, !selection.is_disabled()).into(),
            (Action::Collapse, _) => Change::Collapse(nodes, !selection.is_collapsed()).into(),
            (Action::Extract, _) => Change::Extract(node).into(),
            (Action::EditComment, Some(index)) => self.write(index, diagram.notes[index].rect.min),
            (Action::Comment | Action::EditComment, _) => {
                self.write(diagram.notes.len(), spot.at.unwrap_or_else(|| self.free_spot()))
            }
            (Action::SelectBranch, _) => {
                let tops = rules::tops(&nodes);
                let starts = tops.iter().filter_map(|top| Some((top, diagram.at_path(top)?)));
                let branches = starts.flat_map(|(top, start)| {
                    diagram.cards[start..].iter().take_while(|card| card.path.is_within(top))
                });
                return self.select(branches.map(|card| card.path.clone()));
            }
            (Action::SelectAll, _) => {
                return self.select(diagram.cards.iter().map(|it| it.path.clone()));
            }
            (Action::Find, _) => {
                let project = self.workspace.document.project();
                let finder = either_tree!(self.tree, tree => Finder::new(tree, project));
                let corner = self.area.left_top() + egui::Vec2::splat(8.0);
                Gesture::Ask(Purpose::Find(finder), Spot { on_screen: corner, at: None })
            }
            (Action::Tidy, _) => {
                self.view.camera = Default::default();
                Change::Tidy.into()
            }
            (Action::FrameAll, _) => return self.view.camera.frame_all(),
            (Action::Minimap, _) => {
                let is_wanted = minimap::is_wanted(self.area, &self.view.camera, diagram);
                return self.view.shows_minimap =
                    Some(!self.view.shows_minimap.unwrap_or(is_wanted));
            }
        };
        self.perform(gesture);
    }

    fn ask_for_name(&mut self) {
        widgets::ask_for_keyboard(self.ctx, "name".into());
        self.workspace.requests.push(Request::Show(Pane::Inspector));
    }

    fn write(&self, index: usize, at: Pos2) -> Gesture {
        let on_screen = self.area.clamp(self.view.camera.to_screen(self.area) * at);
        Gesture::Ask(Purpose::Comment { index, at }, Spot { on_screen, at: None })
    }

    /// Copies nodes to the clipboard, and returns whether that worked.
    fn copy(&mut self, nodes: &[NodePath]) -> bool {
        let text = Clip::text(self.tree, nodes, self.diagram);
        let is_copied = text.is_ok();
        match text {
            Ok(text) => self.ctx.copy_text(text),
            Err(why) => self.workspace.notify(why),
        }
        is_copied
    }
}
