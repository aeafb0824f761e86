//! The Queues panel: each unit's current order and queued orders.

use adjutant_core::colony::{ClaimCause, Urgency};
use adjutant_core::runtime::{
    ActorId, Availability, GroupKind, NodeRef, Order, OrderId, Reason, Target,
};
use adjutant_project::Input;
use adjutant_sandbox::WorldView;
use adjutant_sandbox::history::Serial;
use egui::{Key, Modifiers, Rect, Response, Sense, Stroke, Ui, UiBuilder, Vec2};
use rustc_hash::FxHashSet;

use crate::editor::debugger::why;
use crate::editor::map::{self, TeamStyles};
use crate::editor::preview::Preview;
use crate::editor::theme::{self, Tone, palette};
use crate::editor::widgets::{self, ListRow, RowIcon, RowSuffix, WHY_WIDTH, glyphs};
use crate::editor::workspace::Workspace;

const WIDE_LAYOUT_WIDTH: f32 = 440.0;
const MIN_NAME_WIDTH: f32 = 120.0;
const MAX_NAME_WIDTH: f32 = 200.0;
/// Rows this far out of view are still built, so that keyboard focus can move to them.
const OVERSCAN: f32 = 20.0 * theme::ROW;

struct DraggedOrder(ActorId, OrderId);

enum QueueAction {
    Input(Input),
    Explain(Serial),
}

pub fn queues_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let preview = &mut workspace.preview;
    let runtime = preview.world.runtime();
    let selected: FxHashSet<ActorId> = preview.each_selected_unit().collect();
    let mut units: Vec<ActorId> = runtime.units().collect();
    if units.is_empty() {
        let hint = "This scenario has no units. Add an actor whose kind has a default command.";
        return widgets::hint_ui(ui, hint);
    }
    // A narrow panel lists the selected units first. A wide one keeps a stable order.
    let is_wide = ui.available_width() >= WIDE_LAYOUT_WIDTH;
    units.sort_by_key(|unit| !is_wide && !selected.contains(unit));

    let (mut action, mut clicked, teams) = (None, None, &TeamStyles::new(ui, &*preview.world));
    let gap = if is_wide { 0.0 } else { 6.0 };
    widgets::list_ui(ui, |ui| {
        let near = ui.clip_rect().y_range().expand(OVERSCAN);
        let mut top = ui.cursor().top();
        for unit in units {
            let has_setback = preview.run.recent.setbacks.contains_key(&unit);
            let other_rows = usize::from(!is_wide) + usize::from(has_setback);
            let rows = 1 + runtime.queue(unit).count() + other_rows;
            let place = top..=top + rows as f32 * theme::ROW;
            top = place.end() + gap;
            if !near.intersects((&place).into()) {
                continue;
            }
            let is_selected = selected.contains(&unit);
            let mut block =
                UnitRows { preview, teams, unit, is_wide, is_selected, action: &mut action };
            let rect = Rect::from_x_y_ranges(ui.max_rect().x_range(), place);
            let builder = UiBuilder::new().id(ui.id().with(unit)).max_rect(rect);
            if block.show(&mut ui.new_child(builder)).clicked() {
                clicked = Some(unit);
            }
        }
        ui.add_space(top - ui.cursor().top());
        thinkers_ui(ui, &*preview.world);
    });
    if let Some(unit) = clicked {
        map::select(preview, vec![unit], ui.input(|input| input.modifiers.shift));
    }
    match action {
        Some(QueueAction::Input(input)) => preview.input([input]),
        Some(QueueAction::Explain(serial)) => workspace.explain(serial),
        None => {}
    }
}

/// Names the two innermost states, without a root that has any under it.
fn describe_states(world: &dyn WorldView, nodes: &[NodeRef]) -> Option<String> {
    let first = nodes.len().saturating_sub(2).max(usize::from(nodes.len() > 1));
    nodes
        .iter()
        .skip(first)
        .map(|it| world.node_title(it))
        .reduce(|all, next| format!("{all} › {next}"))
}

fn brain_states(world: &dyn WorldView, actor: ActorId) -> Option<String> {
    describe_states(world, &world.runtime().brain_nodes(actor))
        .map(|states| format!("thinks: {states}"))
}

/// Lists the actors that take no orders but have a brain, such as directors.
fn thinkers_ui(ui: &mut Ui, world: &dyn WorldView) {
    const MAX_LISTED: usize = 24;
    let thinkers = world.runtime().actors().filter(|&actor| !world.runtime().is_unit(actor));
    for (actor, states) in
        thinkers.filter_map(|it| Some((it, brain_states(world, it)?))).take(MAX_LISTED)
    {
        let row = ListRow::new(RowIcon::Glyph(glyphs::BRAIN), world.name(actor));
        ListRow { suffix: RowSuffix::Text(&states), sense: Sense::hover(), ..row }
            .show(ui, &format!("{} {states}", world.name(actor)));
    }
}

struct UnitRows<'a> {
    preview: &'a Preview,
    teams: &'a TeamStyles,
    unit: ActorId,
    /// Whether the unit's name is beside its orders, and not above them.
    is_wide: bool,
    is_selected: bool,
    action: &'a mut Option<QueueAction>,
}

impl UnitRows<'_> {
    /// Returns the response of the rows that select the unit.
    fn show(&mut self, ui: &mut Ui) -> Response {
        let (world, unit) = (&*self.preview.world, self.unit);
        let name = world.name(unit);
        let icon = match world.runtime().group_of(unit, GroupKind::Team) {
            Some(_) => RowIcon::Tinted(glyphs::USER, self.teams.of(world, unit).color),
            None => RowIcon::Glyph(glyphs::USER),
        };
        let squad = world.runtime().group_of(unit, GroupKind::Squad);
        let squad = squad.map_or("", |squad| world.name(squad));
        let suffix = if self.is_wide { RowSuffix::None } else { RowSuffix::Text(squad) };
        let header = ListRow { is_strong: true, suffix, ..ListRow::new(icon, name) };
        let label = format!("Unit {name}");
        if !self.is_wide {
            return header.show(ui, &label).union(self.orders_ui(ui, name));
        }
        let room = ui.available_rect_before_wrap();
        let (left, right) = room.split_left_right_at_x(
            room.left() + (room.width() / 3.0).clamp(MIN_NAME_WIDTH, MAX_NAME_WIDTH),
        );
        let header = ListRow { is_selected: self.is_selected, ..header };
        let header = header.show(&mut ui.new_child(UiBuilder::new().max_rect(left)), &label);
        let orders =
            ui.scope_builder(UiBuilder::new().max_rect(right), |ui| self.orders_ui(ui, name));
        header.union(orders.inner)
    }

    /// Returns the response of the current order's row.
    fn orders_ui(&mut self, ui: &mut Ui, name: &str) -> Response {
        let (world, unit) = (&*self.preview.world, self.unit);
        let current = self.current_ui(ui, name);
        self.queue_ui(ui, name);
        if let Some(setback) = self.preview.run.recent.setbacks.get(&unit) {
            let text = format!("{} at {}", setback.what, world.describe_time(setback.tick));
            let row = ListRow {
                indent: usize::from(!self.is_wide),
                is_dim: true,
                sense: Sense::hover(),
                suffix: RowSuffix::Text(&setback.why),
                end_margin: WHY_WIDTH - theme::GAP,
                ..ListRow::new(RowIcon::Glyph(glyphs::PROHIBIT), &text)
            };
            let label = format!("{name}: {}. {}", setback.what, setback.why);
            let rect = row.show(ui, &label).rect;
            let corner =
                UiBuilder::new().max_rect(rect.with_min_x(rect.right() - WHY_WIDTH).shrink(2.0));
            let what = format!("{name}: {}", setback.what);
            if widgets::why_button(&mut ui.new_child(corner), &what).clicked() {
                *self.action = Some(QueueAction::Explain(setback.serial));
            }
        }
        current
    }

    fn input(&mut self, input: Input) {
        *self.action = Some(QueueAction::Input(input));
    }

    /// Returns a note for a claim that is ordered, urgent or for a need.
    fn claim_note(&self, ui: &Ui) -> Option<(&'static str, Tone)> {
        let (world, colors) = (&*self.preview.world, palette(ui));
        let task = world.board().claim_of(self.unit)?;
        let cause = world.board().claim_cause(self.unit)?;
        match cause {
            ClaimCause::Ordered => Some(("direct order", colors.accent)),
            ClaimCause::Chosen(Urgency::Vital) => Some(("vital", colors.bad)),
            ClaimCause::Chosen(Urgency::Alert) => Some(("alert", colors.bad)),
            ClaimCause::Chosen(Urgency::Usual) => {
                world.pack().task_types[task.task_type].need().map(|_| ("personal", colors.warning))
            }
        }
    }

    fn why_default_cannot_start(&self) -> Option<String> {
        let (world, unit) = (&*self.preview.world, self.unit);
        let is_idle = world.runtime().current_order(unit).is_none() && !world.has_fallen(unit);
        let default = world.runtime().default_command(unit).filter(|_| is_idle)?;
        let has_work = world.pack().commands[default].rules.tree.is_some();
        (has_work && world.runtime().active_nodes(unit).is_empty()).then_some(())?;
        match world.runtime().availability(world.host(), unit, &Order::new(default, Target::None)) {
            Availability::Unavailable(why @ Reason::Requirements(_)) => {
                Some(world.describe_reason(&why))
            }
            _ => None,
        }
    }

    fn current_ui(&mut self, ui: &mut Ui, name: &str) -> Response {
        let (world, unit) = (&*self.preview.world, self.unit);
        let current = world.runtime().current_order(unit);
        let default = world.runtime().default_command(unit);
        let text = match current {
            Some(held) => world.describe_order_view(held),
            None => default.map_or("", |command| world.command_name(command)).to_owned(),
        };
        let own = describe_states(world, &world.runtime().active_nodes(unit));
        let state = match own {
            _ if current.is_none() && world.has_fallen(unit) => "fallen".to_owned(),
            None if current.is_none() => {
                brain_states(world, unit).unwrap_or_else(|| "idle".to_owned())
            }
            own => own.unwrap_or_default(),
        };
        let is_locked = world.runtime().is_uncancellable(unit);
        let is_blocked = world.runtime().is_blocked(unit);
        let note = match self.claim_note(ui) {
            _ if is_blocked => Some(("blocked".to_owned(), palette(ui).warning)),
            _ if is_locked => Some(("uncancellable".to_owned(), palette(ui).warning)),
            _ if let Some(why) = self.why_default_cannot_start() => {
                Some((why, palette(ui).warning))
            }
            _ if let Some(delay) = world.describe_delay(unit) => Some((delay, palette(ui).warning)),
            note => note.map(|(note, tone)| (format!("{state} · {note}"), tone)),
        };
        let command = current.map(|held| held.order.command).or(default);
        let icons = command.and_then(|command| self.preview.command_icons(command));
        let pill = note.as_ref().map(|(label, tone)| RowSuffix::Pill(label, *tone));
        let row = ListRow {
            indent: usize::from(!self.is_wide),
            is_selected: self.is_selected,
            suffix: pill.unwrap_or(RowSuffix::Text(&state)),
            ..ListRow::new(self.preview.row_icon(icons), &text)
        };
        let verb = if is_blocked { "waits to do" } else { "is doing" };
        let response = row.show(ui, &format!("{name} {verb} {text}"));
        ui.ctx().accesskit_node_builder(response.id, |node| node.set_description(state.as_str()));
        response.context_menu(|ui| {
            let why_not = if is_locked { "The order is uncancellable" } else { "The unit is idle" };
            let cancel = egui::Button::new("Cancel the order");
            let cancel = ui.add_enabled(current.is_some() && !is_locked, cancel);
            if cancel.on_disabled_hover_text(why_not).clicked() {
                self.input(Input::Cancel { unit });
            }
            if world.board().claim_of(unit).is_some() && ui.button("Why this task?").clicked() {
                *self.action = why::claim_entry(self.preview, unit).map(QueueAction::Explain);
            }
            let has_queue = world.runtime().queue(unit).next().is_some();
            let clear = ui.add_enabled(has_queue, egui::Button::new("Clear the queue"));
            if clear.on_disabled_hover_text("Nothing is queued").clicked() {
                self.input(Input::ClearQueue { unit });
            }
        });
        response
    }

    fn queue_ui(&mut self, ui: &mut Ui, name: &str) {
        let (world, unit) = (&*self.preview.world, self.unit);
        // An input counts the places in a queue from 1.
        let places = || (1_u32..).zip(world.runtime().queue(unit));
        for (place, held) in places() {
            let label = world.describe_order_view(held);
            let text = format!("{place}  {label}");
            let row = ListRow {
                indent: usize::from(!self.is_wide),
                suffix: RowSuffix::Text(if held.was_displaced { "displaced" } else { "" }),
                end_margin: theme::ROW - 4.0,
                sense: Sense::drag(),
                ..ListRow::new(RowIcon::Glyph(glyphs::DOTS_SIX_VERTICAL), &text)
            };
            let row_name = format!("{name} queue {place}: {label}");
            let response = ui.push_id(held.id, |ui| row.show(ui, &row_name)).inner;
            response.dnd_set_drag_payload(DraggedOrder(unit, held.id));
            if response.has_focus() {
                let is_pressed =
                    |key: Key| ui.input_mut(|input| input.consume_key(Modifiers::ALT, key));
                let up = (place > 1 && is_pressed(Key::ArrowUp)).then_some(place - 1);
                if let Some(to) = up.or(is_pressed(Key::ArrowDown).then_some(place + 1)) {
                    self.input(Input::MoveQueued { unit, place, to });
                }
            }

            let dragged = response.dnd_hover_payload::<DraggedOrder>().filter(|it| it.0 == unit);
            if let Some((from, _)) =
                dragged.and_then(|it| places().find(|(_, other)| other.id == it.1))
            {
                let y = if from < place { response.rect.bottom() } else { response.rect.top() };
                let stroke = Stroke::new(2.0, palette(ui).accent.text);
                ui.painter().hline(response.rect.x_range(), y, stroke);
                if response.dnd_release_payload::<DraggedOrder>().is_some() {
                    self.input(Input::MoveQueued { unit, place: from, to: place });
                }
            }
            let center = response.rect.right_center() - Vec2::X * 18.0;
            let corner = Rect::from_center_size(center, Vec2::splat(theme::ROW - 2.0));
            let ui = &mut ui.new_child(UiBuilder::new().id_salt(held.id).max_rect(corner));
            let remove = format!("Remove {label} from the queue");
            if widgets::icon_button(ui, glyphs::X, &remove).clicked() {
                self.input(Input::RemoveQueued { unit, place });
            }
        }
    }
}
