//! The sandbox's overlay on the canvas: the watched actor, and the results of its nodes.

use adjutant_core::model::{NodeKey, Tree, TreeId};
use adjutant_core::runtime::{ActorId, TreeIndex};
use adjutant_sandbox::simulation::{Breakpoint, NodeResult, TreeStatus};
use egui::{CursorIcon, Rect, Sense, Stroke, Ui, vec2};

use super::diagram::Card;
use crate::editor::debugger::{causes_ui, why};
use crate::editor::explanation::Explanation;
use crate::editor::judging;
use crate::editor::preview::Preview;
use crate::editor::theme::palette;
use crate::editor::widgets;

/// While the sandbox plays, a frame searches this many actors for one that runs the tree.
const ACTORS_PER_SEARCH: usize = 200;

pub struct LiveOverlay<'a> {
    preview: &'a Preview,
    tree: &'a TreeId,
    actor: Option<ActorId>,
    status: Option<&'a TreeStatus>,
}

/// Picks the actor to watch: a selected one that runs or recently ran the tree, or else any other.
/// Of two trees side by side the one that `is_beside` adds its actor to those of the other.
pub fn pick_watched_actor(preview: &mut Preview, id: &TreeId, is_beside: bool) -> Option<ActorId> {
    let tree = preview.world.pack().trees.find(id)?;
    let selected = [preview.selection.clone(), preview.selected_units()].concat();
    let watched: Vec<ActorId> = preview.run.watched();
    let runs = |actor: &ActorId| active_nodes(preview, *actor, tree).is_some();
    let kept =
        watched.iter().filter(|it| selected.len() > ACTORS_PER_SEARCH && selected.contains(it));
    let running = kept.chain(search_chunk(preview, &selected)).copied().find(runs);
    // Prefer the actor already watched, so that the view does not hop between actors.
    let other = || {
        let has_run = |actor: &ActorId| preview.tree_status(*actor, tree).is_some();
        let any = || {
            let actors: Vec<ActorId> = preview.world.runtime().actors().collect();
            search_chunk(preview, &actors).iter().copied().find(runs)
        };
        watched.iter().copied().find(runs).or_else(any).or(watched.iter().copied().find(has_run))
    };
    let wanted: Vec<ActorId> = match running {
        Some(actor) => vec![actor],
        None => preview.each_selected_unit().take(1).chain(other()).collect(),
    };
    if is_beside {
        preview.watched_beside = wanted.last().copied();
        if let Some(new) = preview.watched_beside.filter(|it| !watched.contains(it)) {
            preview.watch(&Vec::from_iter(watched.into_iter().take(2).chain([new])));
        }
    } else {
        let beside = preview.watched_beside.take().filter(|it| !wanted.contains(it));
        preview.watch(&Vec::from_iter(wanted.iter().copied().chain(beside)));
    }
    wanted.into_iter().find(|&actor| {
        preview.tree_status(actor, tree).is_some() || active_nodes(preview, actor, tree).is_some()
    })
}

/// Returns the actors to search on this tick, or all of them while the sandbox is paused.
fn search_chunk<'a>(preview: &Preview, actors: &'a [ActorId]) -> &'a [ActorId] {
    let mut parts = actors.chunks(ACTORS_PER_SEARCH);
    let position = preview.world.now().0 as usize % parts.len().max(1);
    parts.nth(position).filter(|_| preview.is_playing).unwrap_or(actors)
}

/// Returns the actor's active nodes, or `None` if it does not run the tree.
fn active_nodes(preview: &Preview, actor: ActorId, tree: TreeIndex) -> Option<Vec<NodeKey>> {
    let runtime = preview.world.runtime();
    let running = runtime.running_trees(actor).into_iter().find(|running| running.tree == tree);
    // A brain that ends within each tick is never found running.
    let is_brain = runtime.kind_def(actor).is_some_and(|kind| kind.brain == Some(tree));
    let active = running.map(|running| running.active).or(is_brain.then(Vec::new))?;
    Some(active.iter().map(|node| node.name().into()).collect())
}

impl<'a> LiveOverlay<'a> {
    pub fn new(preview: &'a Preview, tree: &'a TreeId, actor: Option<ActorId>) -> Self {
        let index = preview.world.pack().trees.find(tree);
        let status = actor.zip(index).and_then(|(actor, index)| preview.tree_status(actor, index));
        Self { preview, tree, actor, status }
    }

    pub fn actor_name(&self) -> Option<&'a str> {
        self.actor.map(|actor| self.preview.world.name(actor))
    }

    pub fn active_keys(&self) -> Vec<NodeKey> {
        let tree = self.preview.world.pack().trees.find(self.tree);
        let running = self.actor.zip(tree);
        running
            .and_then(|(actor, tree)| active_nodes(self.preview, actor, tree))
            .unwrap_or_default()
    }

    pub fn was_just_taken(&self, card: &Card, transition: usize) -> bool {
        let last = self.status.and_then(|status| status.last_transition.as_ref());
        last.is_some_and(|(key, at)| (key, *at) == (&card.key, transition))
    }

    pub fn has_record(&self, card: &Card) -> bool {
        self.status.is_some_and(|status| status.nodes.contains_key(&card.key))
    }

    /// Draws the card's last result and its breakpoint. Returns whether the result was clicked.
    pub fn marks_ui(&self, ui: &Ui, rect: Rect, card: &Card) -> bool {
        let colors = palette(ui);
        let mut is_clicked = false;
        let result = self.status.and_then(|status| status.nodes.get(&card.key)?.result);
        if let Some((_, result)) = result.filter(|(_, result)| *result != NodeResult::Running) {
            let tone = match result {
                NodeResult::Succeeded => colors.good,
                NodeResult::Failed => colors.bad,
                _ => colors.plain(),
            };
            let font = egui::FontId::proportional(10.5);
            let line = widgets::layout_line(ui.painter(), result.label(), font, f32::INFINITY);
            let size = line.size() + vec2(10.0, 1.0);
            let pill =
                Rect::from_center_size(rect.right_bottom() - vec2(size.x / 2.0 + 4.0, -1.0), size);
            ui.painter().rect_filled(pill, size.y / 2.0, tone.fill);
            let align = egui::Align2::CENTER_CENTER;
            widgets::paint_line(ui.painter(), pill.center(), align, line, tone.text);
            let response = ui.interact(pill, ui.id().with((&card.path, "result")), Sense::click());
            let name = format!("{} {}", card.title, result.label());
            let response = widgets::as_button(response, &name, false);
            widgets::paint_focus(ui, &response, size.y / 2.0);
            is_clicked =
                response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text("Why?").clicked();
        }
        self.paint_utility(ui, rect, card);
        let breakpoint = Breakpoint::Node(self.tree.clone(), card.key.clone());
        if self.preview.breakpoints.contains(&breakpoint) {
            let edge = Stroke::new(2.0, colors.canvas);
            ui.painter().circle(rect.left_top() + vec2(1.0, 1.0), 6.0, colors.bad.text, edge);
            let dot = Rect::from_center_size(rect.left_top(), vec2(12.0, 12.0));
            let name = format!("Breakpoint on {}", card.title);
            ui.interact(dot, ui.id().with((&card.path, "breakpoint")), Sense::hover())
                .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, &name));
        }
        is_clicked
    }

    /// Draws a bar along the top of a state whose parent selects by utility.
    fn paint_utility(&self, ui: &Ui, rect: Rect, card: &Card) -> Option<()> {
        let (world, colors) = (&*self.preview.world, palette(ui));
        let Tree::State(tree) = &**self.preview.project().trees.get(self.tree)? else {
            return None;
        };
        let parent =
            tree.node(&card.path.parent()?.0).filter(|it| judging::selects_by_utility(it))?;
        let view =
            judging::viewpoint_of(world.runtime(), world.host(), self.actor?, Some(self.tree));
        let scores = view.is_live.then(|| judging::utilities(&view, parent))?;
        judging::record_scores(
            ui.ctx(),
            self.preview,
            (self.actor?, self.tree, &parent.name),
            &scores,
        );
        let top = scores.iter().filter_map(|(_, score)| *score).fold(f64::MIN, f64::max);
        let score = scores.iter().find(|(key, _)| *key == card.key)?.1?;
        let color = if score == top { colors.good.text } else { colors.dim };
        let track =
            Rect::from_min_size(rect.left_top() - vec2(0.0, 8.0), vec2(0.3 * rect.width(), 4.0));
        let share = (score / top.max(1.0)).clamp(0.0, 1.0) as f32;
        ui.painter().rect_filled(track, 2.0, colors.line);
        ui.painter().rect_filled(
            track.with_max_x(track.left() + track.width() * share),
            2.0,
            color,
        );
        let (at, font) = (track.left_top() - vec2(0.0, 1.0), egui::FontId::proportional(10.5));
        let label = ui.painter().layout_no_wrap(format!("{score:.2}"), font, color);
        let rect = egui::Align2::LEFT_BOTTOM.anchor_size(at, label.size());
        // Wires run along the tops of cards.
        ui.painter().rect_filled(rect, 2.0, colors.canvas);
        widgets::paint_galley(ui.painter(), rect.min, label, color);
        Some(())
    }

    /// Shows the values that last decided a node, or one of its transitions.
    pub fn tooltip_ui(&self, ui: &mut Ui, card: &Card, transition: Option<usize>) {
        if self.actor.is_some() {
            ui.set_min_width(280.0);
            let node = (self.tree, &card.key);
            let causes = why::node_causes(self.preview, self.status, node, transition);
            causes_ui(ui, &causes, None);
        }
    }

    pub fn explain(&self, card: &Card, transition: Option<usize>) -> Option<Explanation> {
        let causes =
            why::node_causes(self.preview, self.status, (self.tree, &card.key), transition);
        let context = format!("As {} last ran it", self.actor_name()?);
        Some(Explanation { title: card.title.clone(), context, causes })
    }
}
