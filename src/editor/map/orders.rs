//! Giving orders to the selection: arming a command, aiming it, and issuing or queueing it.

use adjutant_core::model::{CardPage, Location, TargetType};
use adjutant_core::runtime::program::Code;
use adjutant_core::runtime::{
    ActorId, Availability, Card, CommandIndex, KindIndex, Order, Reason, Target, Text, Way,
};
use adjutant_project::Input;
use egui::{Modifiers, Pos2, Stroke};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::MapFrame;
use super::actors::{TargetValidity, actor_at};
use crate::editor::preview::Preview;
use crate::editor::theme::palette;

/// At most about this many selected units are checked per frame to enable or disable a button.
const MAX_SAMPLED_UNITS: usize = 64;
/// The budget of availability checks per frame for highlighting valid targets.
const MAX_TARGET_CHECKS: usize = 2000;

#[derive(Default)]
pub struct OrderControls {
    /// The command that waits for a target.
    armed: Option<CommandIndex>,
    /// Whether the armed command has been given once, and stays armed only while Shift is held.
    is_repeating: bool,
    /// How an order is given while no modifier is held.
    pub way: Way,
    selected_by_kind: Vec<Vec<ActorId>>,
    card: Card,
    /// The name of the submenu that is open.
    submenu: Option<Text>,
}

/// Returns the best availability among the selected units that have the command.
pub fn availability(preview: &Preview, command: CommandIndex, target: Target) -> Availability {
    best_availability(preview, &preview.selected_units(), command, target)
}

pub fn best_availability(
    preview: &Preview,
    units: &[ActorId],
    command: CommandIndex,
    target: Target,
) -> Availability {
    let (runtime, host) = (preview.world.runtime(), preview.world.host());
    runtime.best_availability(
        host,
        &runtime.units_with(units, command),
        &Order::new(command, target),
    )
}

/// An order that is sure to be refused can still be given, so that the user sees the refusal.
pub fn can_be_given(availability: &Availability) -> bool {
    match availability {
        Availability::Unavailable(reason) => matches!(reason, Reason::Refused { .. }),
        _ => true,
    }
}

/// Returns a command's target, given a map position and the actor there.
pub fn target_for(
    preview: &Preview,
    command: CommandIndex,
    at: Location,
    hovered: Option<ActorId>,
) -> Target {
    match target_type(preview, command) {
        TargetType::Actor => hovered.map_or(Target::None, Target::Actor),
        TargetType::Location => {
            let footprint = preview.world.pack().footprint(placed_kind(preview, command));
            Target::Location(adjutant_nav::Navigator::site_under(at, footprint))
        }
        TargetType::Direction => {
            Target::Direction(selection_center(preview).map_or(at, |middle| at - middle))
        }
        TargetType::NoTarget => Target::None,
    }
}

fn selection_center(preview: &Preview) -> Option<Location> {
    let units = preview.each_selected_unit();
    let places: Vec<_> = units.filter_map(|unit| preview.world.host().position(unit)).collect();
    let count = places.len() as f64;
    places.into_iter().reduce(|sum, at| sum + at).map(|sum| sum * (1.0 / count))
}

pub fn target_type(preview: &Preview, command: CommandIndex) -> TargetType {
    preview.world.pack().command_info(command).map_or(TargetType::NoTarget, |info| info.target)
}

/// Returns the kind of building that a command would have the selection place.
fn placed_kind(preview: &Preview, command: CommandIndex) -> Option<KindIndex> {
    preview.world.pack().commands.get(command)?.places.as_ref()?;
    let (runtime, host) = (preview.world.runtime(), preview.world.host());
    let builder = *runtime.units_with(&preview.selection, command).first()?;
    runtime.button_state(host, &[builder], command).places
}

/// Returns those of the selection that have a command on their card. A group stays whole if all its
/// members do, so that its leader answers for it.
fn recipients_of(preview: &Preview, command: CommandIndex) -> Vec<ActorId> {
    let runtime = preview.world.runtime();
    let able = preview.selection.iter().flat_map(|&selected| {
        let able = runtime.units_with(&[selected], command);
        let is_whole = !able.is_empty() && able.len() == runtime.expand_groups(&[selected]).len();
        if is_whole { vec![selected] } else { able }
    });
    able.collect()
}

/// Returns the selected units and groups, as the first and the others.
pub fn recipients(preview: &Preview) -> Option<(ActorId, Vec<ActorId>)> {
    let runtime = preview.world.runtime();
    let takes_orders =
        |actor: &ActorId| runtime.is_unit(*actor) || runtime.group_kind(*actor).is_some();
    let mut recipients = preview.selection.iter().copied().filter(takes_orders);
    Some((recipients.next()?, recipients.collect()))
}

impl OrderControls {
    pub fn is_aiming(&self) -> bool {
        self.armed.is_some()
    }

    pub fn is_armed(&self, command: CommandIndex) -> bool {
        self.armed == Some(command)
    }

    pub fn disarm(&mut self) {
        self.armed = None;
    }

    pub fn card(&self) -> &Card {
        &self.card
    }

    /// Returns the submenu that is open, by its position on the card.
    pub fn page(&self) -> CardPage {
        self.card.submenus.iter().position(|it| Some(&it.name) == self.submenu.as_ref())
    }

    pub fn open_page(&mut self, page: CardPage) {
        self.submenu = page.and_then(|at| Some(self.card.submenus.get(at)?.name.clone()));
        self.armed = None;
    }

    /// Presses the button of the open page that has this hotkey. Returns whether there is one.
    pub fn press_key(&mut self, preview: &mut Preview, key: &str, modifiers: Modifiers) -> bool {
        let (page, has_key) = (self.page(), |it: &Option<String>| it.as_deref() == Some(key));
        let command =
            self.card.commands.iter().find(|it| it.submenu == page && has_key(&it.hotkey));
        let submenu =
            self.card.submenus.iter().position(|it| page.is_none() && has_key(&it.hotkey));
        match (command.map(|it| it.command), submenu) {
            (Some(command), _) => self.press(preview, command, modifiers),
            (None, Some(_)) => self.open_page(submenu),
            (None, None) => return false,
        }
        true
    }

    /// Returns the units that decide whether a button is enabled. A click checks all of them.
    pub fn sampled_units(&self) -> Vec<ActorId> {
        self.sample(MAX_SAMPLED_UNITS)
    }

    /// Returns the selected units, or a sample of about `most` that includes each kind.
    fn sample(&self, most: usize) -> Vec<ActorId> {
        let step = self.selected_by_kind.iter().map(Vec::len).sum::<usize>().div_ceil(most.max(1));
        self.selected_by_kind.iter().flat_map(|units| units.iter().step_by(step)).copied().collect()
    }

    /// Disarms a command that has left the card, or whose series of waypoints has ended.
    pub fn update(&mut self, preview: &Preview, modifiers: Modifiers) {
        let mut by_kind = IndexMap::<_, Vec<ActorId>, FxBuildHasher>::default();
        for unit in preview.each_selected_unit() {
            by_kind.entry(preview.world.runtime().kind_of(unit)).or_default().push(unit);
        }
        self.selected_by_kind = by_kind.into_values().collect();
        self.card = preview.world.runtime().card(preview.world.host(), &self.sampled_units());
        let has_ended = self.is_repeating && !modifiers.shift;
        self.is_repeating &= !has_ended;
        self.armed.take_if(|&mut armed| {
            has_ended || self.card.commands.iter().all(|it| it.command != armed)
        });
        if has_ended || self.page().is_none() {
            self.submenu = None;
        }
    }

    pub fn way_with(&self, modifiers: Modifiers) -> Way {
        match modifiers {
            Modifiers { shift: true, .. } => Way::Append,
            Modifiers { alt: true, .. } => Way::InsertFront,
            _ => self.way,
        }
    }

    /// Handles a command's button or hotkey: gives the order, or arms it if it needs a target.
    pub fn press(&mut self, preview: &mut Preview, command: CommandIndex, modifiers: Modifiers) {
        let was_armed = self.armed.take() == Some(command);
        if !can_be_given(&availability(preview, command, Target::None)) {
            return;
        }
        match target_type(preview, command) {
            TargetType::NoTarget => self.give(preview, command, Target::None, modifiers),
            _ => self.armed = (!was_armed).then_some(command),
        }
    }

    /// Gives the armed command. With Shift it stays armed, for a series of waypoints.
    pub fn give_armed(
        &mut self,
        preview: &mut Preview,
        at: Location,
        hovered: Option<ActorId>,
        modifiers: Modifiers,
    ) {
        let Some(command) = self.armed else { return };
        let target = target_for(preview, command, at, hovered);
        if target != Target::None {
            self.give(preview, command, target, modifiers);
            self.is_repeating = true;
        }
    }

    pub fn give(
        &self,
        preview: &mut Preview,
        command: CommandIndex,
        target: Target,
        modifiers: Modifiers,
    ) {
        let recipients = recipients_of(preview, command);
        let Some((&unit, also)) = recipients.split_first() else { return };
        let (way, target) = (self.way_with(modifiers), Code::Const(target.into()));
        let order = Input::order(way, unit, also.to_vec(), command, target, modifiers.command);
        preview.input([order]);
    }

    /// Returns a function that checks an actor, one of `targets`, as the armed command's target.
    pub fn target_validator(
        &self,
        preview: &Preview,
        targets: usize,
    ) -> impl Fn(ActorId) -> TargetValidity {
        let armed = self.armed.filter(|&it| target_type(preview, it) == TargetType::Actor);
        let (world, units) = (&*preview.world, self.sample(MAX_TARGET_CHECKS / targets.max(1)));
        let units = armed.map_or(Vec::new(), |command| world.runtime().units_with(&units, command));
        move |actor| {
            let Some(command) = armed else { return TargetValidity::NotAiming };
            let order = Order::new(command, Target::Actor(actor));
            let answer = |&unit: &ActorId| world.runtime().availability(world.host(), unit, &order);
            if units.iter().map(answer).any(|it| can_be_given(&it)) {
                TargetValidity::Valid
            } else {
                TargetValidity::Invalid
            }
        }
    }

    /// Shows what a click at the pointer would order, or why it would be rejected.
    pub fn aim_ui(&self, frame: MapFrame<'_>, preview: &Preview, pointer: Pos2) {
        let MapFrame { ui, proj, sprites, .. } = frame;
        let Some(command) = self.armed else { return };
        let (world, painter, colors) = (&*preview.world, ui.painter(), palette(ui));
        let target =
            target_for(preview, command, proj.to_world(pointer), actor_at(sprites, pointer));
        let availability = best_availability(preview, &self.sampled_units(), command, target);
        let is_possible = can_be_given(&availability);
        let (text, color) = match availability {
            _ if target == Target::None => {
                (format!("{}: pick an actor", world.command_name(command)), colors.text)
            }
            Availability::Unavailable(reason) => (world.describe_reason(&reason), colors.bad.text),
            _ => {
                let way = match self.way_with(ui.input(|input| input.modifiers)) {
                    Way::Issue => "",
                    Way::Append => "Append ",
                    Way::InsertFront => "Insert ",
                };
                let order = world.describe_order(&Order::new(command, target));
                (format!("{way}{order}"), colors.good.text)
            }
        };
        let placed = placed_kind(preview, command);
        if let Some(unit) = preview.each_selected_unit().next().filter(|_| placed.is_none()) {
            super::range::range_ui(frame, preview, (unit, command, target));
        }
        let (text, color) = match preview.discard_warning() {
            Some(warning) if color == colors.good.text => {
                (format!("{text}. {warning}"), colors.warning.text)
            }
            _ => (text, color),
        };
        let stroke = Stroke::new(1.6, color);
        match (target, selection_center(preview)) {
            (Target::Location(at), _) if let Some(kind) = placed => {
                super::ghost::paint(frame, preview, kind, at, is_possible);
            }
            (Target::Location(at), _) => {
                let size = egui::Vec2::splat(proj.tile_size.max(6.0));
                let tile = egui::Rect::from_center_size(proj.to_screen(at), size);
                painter.rect_stroke(tile, 3.0, stroke, egui::StrokeKind::Inside);
            }
            (Target::Direction(_), Some(middle)) => {
                let from = proj.to_screen(middle);
                let along = (pointer - from).normalized();
                painter.line_segment([from, pointer], stroke);
                let wing = |side: f32| pointer - along * 10.0 + along.rot90() * 6.0 * side;
                painter.line(vec![wing(1.0), pointer, wing(-1.0)], stroke);
            }
            _ => {}
        }
        ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair);
        super::tools::paint_cursor_note(ui, pointer, &text, color);
    }
}
