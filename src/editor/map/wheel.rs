//! The command wheel: the card's commands in a ring, aimed at where it was opened.

use std::f32::consts::TAU;

use adjutant_core::colony::Task;
use adjutant_core::model::{Location, TargetType};
use adjutant_core::runtime::ActorId;
use adjutant_project::Input;
use egui::{Pos2, Rect, Stroke, Ui, Vec2};

use super::command_button::CommandButton;
use super::orders::{self, OrderControls};
use super::page::Page;
use crate::editor::preview::Preview;
use crate::editor::theme::{Tone, palette};
use crate::editor::widgets;

const BUTTON_SIZE: f32 = 36.0;
const MIN_RADIUS: f32 = 62.0;
const MAX_SLOTS: usize = 16;

pub struct Wheel {
    pub center: Pos2,
    pub at: Location,
    pub target_actor: Option<ActorId>,
}

impl Wheel {
    /// Returns whether the wheel stays open.
    pub fn show(
        &self,
        ui: &Ui,
        area: Rect,
        preview: &mut Preview,
        orders: &mut OrderControls,
    ) -> bool {
        let (commands, units, colors) =
            (orders.card().commands.clone(), orders.sampled_units(), palette(ui));
        let page = Page::current(ui, "wheel", &commands, MAX_SLOTS);
        let radius = (page.slots as f32 * (BUTTON_SIZE + 13.0) / TAU).max(MIN_RADIUS);
        let outer = radius + BUTTON_SIZE * 0.8;
        let inside = area.shrink(outer);
        let center = self.center.min(inside.max).max(inside.min);
        let bounds = Rect::from_center_size(center, Vec2::splat(2.0 * outer));
        // A ring leaves the target visible. egui draws a stroke outside its circle.
        let ring = Stroke::new(2.0 * (outer - radius), colors.panel.gamma_multiply(0.94));
        ui.painter().circle_stroke(center, 2.0 * radius - outer, ring);
        ui.painter().circle_stroke(self.center, 5.0, Stroke::new(1.6, colors.strong));

        let mut text = self.target_actor.map_or_else(
            || adjutant_sandbox::center_of(adjutant_sandbox::tile_of(self.at)).to_string(),
            |actor| preview.world.name(actor).to_owned(),
        );
        let modifiers = ui.input(|input| input.modifiers);
        let place = |index: usize| {
            let along = Vec2::angled(TAU * (index as f32 / page.slots as f32 - 0.25));
            Rect::from_center_size((center + along * radius).round(), Vec2::splat(BUTTON_SIZE))
        };
        page.next_button_ui(ui, place(page.slots.saturating_sub(1)));
        for (index, on_card) in page.buttons.iter().enumerate() {
            let command = on_card.command;
            let target = orders::target_for(preview, command, self.at, self.target_actor);
            let rect = place(index);
            let lacks_actor = self.target_actor.is_none()
                && orders::target_type(preview, command) == TargetType::Actor;
            let response = CommandButton {
                command,
                target,
                is_armed: false,
                lacks_actor,
                hotkey: on_card.hotkey.as_deref().filter(|_| on_card.submenu == orders.page()),
                name_prefix: "Wheel",
                tooltip_anchor: (egui::RectAlign::RIGHT, bounds),
            }
            .show(ui, rect, preview, &units);
            if response.hovered() {
                text = preview.world.command_name(command).to_owned();
            }
            if response.clicked()
                && !lacks_actor
                && orders::can_be_given(&orders::availability(preview, command, target))
            {
                orders.give(preview, command, target, modifiers);
                return false;
            }
        }
        let line = widgets::layout_line(ui.painter(), &text, widgets::small_font(), 2.0 * radius);
        let tone = Tone { text: colors.strong, fill: colors.panel };
        widgets::paint_pill(ui.painter(), center + Vec2::Y * 20.0, line, tone, Stroke::NONE);
        let ordered = self.tasks_ui(ui, preview, bounds, area);
        let Some((unit, task)) = ordered else { return !commands.is_empty() };
        let way = orders.way_with(modifiers);
        preview.input([Input::DoNow { unit, task: task.task_type, object: task.object, way }]);
        false
    }

    /// Shows a direct order beside the ring for each task on the target actor. Returns the
    /// worker and the task that was clicked.
    fn tasks_ui(
        &self,
        ui: &Ui,
        preview: &Preview,
        ring: Rect,
        area: Rect,
    ) -> Option<(ActorId, Task)> {
        const PITCH: f32 = widgets::PILL_HEIGHT + 4.0;
        let (world, worker, colors) = (&*preview.world, preview.selected_worker()?, palette(ui));
        let tasks: Vec<_> = world.board().tasks_on(self.target_actor?).collect();
        let has_room_below = ring.bottom() + PITCH * tasks.len() as f32 <= area.bottom();
        let edge = if has_room_below { ring.center_bottom() } else { ring.center_top() };
        let step = if has_room_below { PITCH } else { -PITCH };
        let mut ordered = None;
        for (index, task) in tasks.into_iter().enumerate() {
            let text = format!("{} now", world.describe_task(task));
            let line =
                widgets::layout_line(ui.painter(), &text, widgets::small_font(), ring.width());
            let center = edge + Vec2::Y * step * (index as f32 + 0.6);
            let rect = Rect::from_center_size(center, widgets::pill_size(&line));
            let response = ui.interact(rect, ui.id().with(task.id), egui::Sense::click());
            let outline =
                Stroke::new(if response.hovered() { 2.0 } else { 1.0 }, colors.warning.text);
            let obstacle =
                world.board().obstacle_to_order(world.runtime(), world.host(), worker, task.id);
            if let Some(obstacle) = obstacle {
                let tone = Tone { text: colors.dim, fill: colors.surface };
                let why = world.describe_obstacle(&obstacle);
                widgets::paint_pill(ui.painter(), rect.center(), line, tone, Stroke::NONE);
                widgets::as_button(response, &format!("{text}: {why}"), false).on_hover_text(why);
                continue;
            }
            widgets::paint_pill(ui.painter(), rect.center(), line, colors.warning, outline);
            if widgets::as_button(response, &text, false).clicked() {
                ordered = Some((worker, task));
            }
        }
        ordered
    }
}
