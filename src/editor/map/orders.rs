//! Giving orders to the selection: arming a command, aiming it, and the three ways.

use egui::{Modifiers, Pos2, Stroke, Ui};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::actors::Fitness;
use super::camera::Lens;
use crate::editor::preview::Preview;
use crate::editor::theme::palette;

use crate::model::{Location, TargetType};
use crate::runtime::{ActorId, Availability, CommandIndex, Host, Order, Reason, Target, Way, Whom};
use crate::sandbox::{Input, center_of, tile_of};

/// The most selected units that are asked on each frame how a button should look.
const MOST_ASKED: usize = 64;
/// The most questions in a frame about which actors could be targets.
const MOST_ASKED_OF_TARGETS: usize = 2000;

pub struct Orders {
    /// The command that waits for a target.
    armed: Option<CommandIndex>,
    /// It has been given, and stays armed only while Shift is held.
    is_repeating: bool,
    /// How an order is given while no modifier is held.
    pub way: Way,
    /// The selected units, by kind, as of this frame.
    selected: Vec<Vec<ActorId>>,
}

impl Default for Orders {
    fn default() -> Self {
        Self { armed: None, is_repeating: false, way: Way::Issue, selected: Vec::new() }
    }
}

/// The best answer that any selected unit gives.
pub fn availability(preview: &Preview, command: CommandIndex, target: Target) -> Availability {
    best_answer(preview, &preview.selected_units(), command, target)
}

pub fn best_answer(
    preview: &Preview,
    units: &[ActorId],
    command: CommandIndex,
    target: Target,
) -> Availability {
    let (sandbox, order) = (&preview.sandbox, Order::new(command, target));
    let answers =
        units.iter().map(|&unit| sandbox.runtime.availability(&sandbox.world, unit, &order));
    let rank = |answer: &Availability| match answer {
        Availability::MayRefuse { .. } => 0,
        Availability::Available => 1,
        Availability::Unavailable(Reason::Refused { .. }) => 2,
        Availability::Unavailable(_) => 3,
    };
    answers.min_by_key(rank).unwrap_or(Availability::Unavailable(Reason::NoReceiver))
}

/// A unit that is sure to refuse can still be asked, so that the designer hears it.
pub fn can_be_given(availability: &Availability) -> bool {
    match availability {
        Availability::Unavailable(reason) => matches!(reason, Reason::Refused { .. }),
        _ => true,
    }
}

/// What a command aims at for a place on the map and the actor there.
pub fn target_for(
    preview: &Preview,
    command: CommandIndex,
    at: Location,
    pointed: Option<ActorId>,
) -> Target {
    match preview.sandbox.pack().command_info(command).map(|info| info.target) {
        Some(TargetType::Actor) => pointed.map_or(Target::None, Target::Actor),
        Some(TargetType::Location) => Target::Location(center_of(tile_of(at))),
        Some(TargetType::Direction) => {
            Target::Direction(middle_of_selection(preview).map_or(at, |middle| at - middle))
        }
        Some(TargetType::NoTarget) | None => Target::None,
    }
}

fn middle_of_selection(preview: &Preview) -> Option<Location> {
    let places: Vec<_> = preview
        .each_selected_unit()
        .filter_map(|unit| preview.sandbox.world.position(unit))
        .collect();
    let count = places.len() as f64;
    places.into_iter().reduce(|sum, at| sum + at).map(|sum| sum * (1.0 / count))
}

pub fn target_type(preview: &Preview, command: CommandIndex) -> TargetType {
    preview.sandbox.pack().command_info(command).map_or(TargetType::NoTarget, |info| info.target)
}

impl Orders {
    pub fn is_aiming(&self) -> bool {
        self.armed.is_some()
    }

    pub fn is_armed(&self, command: CommandIndex) -> bool {
        self.armed == Some(command)
    }

    pub fn disarm(&mut self) {
        self.armed = None;
    }

    /// The commands of the selected units' cards, each once.
    pub fn card(&self, preview: &Preview) -> Vec<CommandIndex> {
        let kinds =
            self.selected.iter().filter_map(|units| preview.sandbox.runtime.kind_of(units[0]));
        let commands: IndexSet<_> =
            kinds.flat_map(|kind| preview.sandbox.pack().card(kind)).copied().collect();
        commands.into_iter().collect()
    }

    /// The selected units whose answers decide how a button looks. A press asks them all.
    pub fn asked(&self) -> Vec<ActorId> {
        self.sample(MOST_ASKED)
    }

    /// All the selected units, or about `most` of them with some of each kind.
    fn sample(&self, most: usize) -> Vec<ActorId> {
        let step = self.selected.iter().map(Vec::len).sum::<usize>().div_ceil(most.max(1));
        self.selected.iter().flat_map(|units| units.iter().step_by(step)).copied().collect()
    }

    /// Lets go of a command that is off the card, or whose row of waypoints has ended.
    pub fn update(&mut self, preview: &Preview, modifiers: Modifiers) {
        let mut by_kind = IndexMap::<_, Vec<ActorId>, FxBuildHasher>::default();
        for unit in preview.each_selected_unit() {
            by_kind.entry(preview.sandbox.runtime.kind_of(unit)).or_default().push(unit);
        }
        self.selected = by_kind.into_values().collect();
        let has_ended = self.is_repeating && !modifiers.shift;
        self.is_repeating &= !has_ended;
        self.armed = self.armed.filter(|it| !has_ended && self.card(preview).contains(it));
    }

    pub fn way_with(&self, modifiers: Modifiers) -> Way {
        match modifiers {
            Modifiers { shift: true, .. } => Way::Append,
            Modifiers { alt: true, .. } => Way::InsertFront,
            _ => self.way,
        }
    }

    /// A command's button or hotkey: it is given at once, or waits for its target.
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

    /// Gives the armed command. With Shift it stays armed, for a row of waypoints.
    pub fn fire(
        &mut self,
        preview: &mut Preview,
        at: Location,
        pointed: Option<ActorId>,
        modifiers: Modifiers,
    ) {
        let Some(command) = self.armed else { return };
        let target = target_for(preview, command, at, pointed);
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
        let runtime = &preview.sandbox.runtime;
        let takes_orders =
            |actor: &ActorId| runtime.is_unit(*actor) || runtime.group_kind(*actor).is_some();
        let to = preview.selection.iter().copied().filter(takes_orders).collect();
        let whom = if modifiers.command { Whom::MostSuitable } else { Whom::All };
        preview.input(Input::Give {
            to,
            order: Order::new(command, target),
            way: self.way_with(modifiers),
            whom,
        });
    }

    /// Tells of each of so many `targets` whether the armed command could be aimed at it.
    pub fn fitness(&self, preview: &Preview, targets: usize) -> impl Fn(ActorId) -> Fitness {
        let armed = self.armed.filter(|&it| target_type(preview, it) == TargetType::Actor);
        let (asked, sandbox) =
            (self.sample(MOST_ASKED_OF_TARGETS / targets.max(1)), &preview.sandbox);
        move |actor| {
            let Some(command) = armed else { return Fitness::NotAsked };
            let order = Order::new(command, Target::Actor(actor));
            let answer =
                |&unit: &ActorId| sandbox.runtime.availability(&sandbox.world, unit, &order);
            if asked.iter().map(answer).any(|it| can_be_given(&it)) {
                Fitness::Valid
            } else {
                Fitness::Invalid
            }
        }
    }

    /// Shows what a click at the pointer would order, or why it would be rejected.
    pub fn aim_ui(
        &self,
        ui: &Ui,
        preview: &Preview,
        lens: Lens,
        pointer: Pos2,
        pointed: Option<ActorId>,
    ) {
        let Some(command) = self.armed else { return };
        let (sandbox, painter, colors) = (&preview.sandbox, ui.painter(), palette(ui));
        let target = target_for(preview, command, lens.to_world(pointer), pointed);
        let (words, color) = match best_answer(preview, &self.asked(), command, target) {
            _ if target == Target::None => {
                (format!("{}: pick an actor", sandbox.command_name(command)), colors.text)
            }
            Availability::Unavailable(reason) => {
                (sandbox.describe_reason(&reason), colors.bad.text)
            }
            _ => {
                let way = match self.way_with(ui.input(|input| input.modifiers)) {
                    Way::Issue => "",
                    Way::Append => "Append ",
                    Way::InsertFront => "Insert ",
                };
                (
                    format!("{way}{}", sandbox.describe_order(&Order::new(command, target))),
                    colors.good.text,
                )
            }
        };
        if let Some(unit) = preview.each_selected_unit().next() {
            super::reach::reach_ui(ui, preview, lens, (unit, command, target));
        }
        let (words, color) = match preview.loss_of_an_input() {
            Some(loss) if color == colors.good.text => {
                (format!("{words}. {loss}"), colors.warning.text)
            }
            _ => (words, color),
        };
        let stroke = Stroke::new(1.6, color);
        match (target, middle_of_selection(preview)) {
            (Target::Location(at), _) => {
                let tile = egui::Rect::from_center_size(
                    lens.to_screen(at),
                    egui::Vec2::splat(lens.tile.max(6.0)),
                );
                painter.rect_stroke(tile, 3.0, stroke, egui::StrokeKind::Inside);
            }
            (Target::Direction(_), Some(middle)) => {
                let (from, along) =
                    (lens.to_screen(middle), (pointer - lens.to_screen(middle)).normalized());
                painter.line_segment([from, pointer], stroke);
                let wing = |side: f32| pointer - along * 10.0 + along.rot90() * 6.0 * side;
                painter.line(vec![wing(1.0), pointer, wing(-1.0)], stroke);
            }
            _ => {}
        }
        ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair);
        super::tools::paint_cursor_note(ui, pointer, &words, color);
    }
}
