//! The smart order on the map: what a right-click would do, and giving it.

use adjutant_core::runtime::program::Code;
use adjutant_core::runtime::{ActorId, SmartVerdict, Target, Way};
use adjutant_project::Input;
use adjutant_sandbox::{center_of, tile_of};
use egui::{Pos2, Ui};
use indexmap::IndexSet;

use super::actors::actor_at;
use super::{MapFrame, orders};
use crate::editor::preview::Preview;
use crate::editor::theme::palette;

/// Holding the right button for this long opens the wheel instead, in seconds.
pub const HOLD_SECONDS: f64 = 0.35;

/// Returns whether a right-click gives the smart order, as it does if any of the units has a list.
pub fn is_offered(preview: &Preview, units: &[ActorId]) -> bool {
    let mut kinds = units.iter().filter_map(|&unit| preview.world.runtime().kind_def(unit));
    kinds.any(|kind| !kind.smart.is_empty())
}

pub fn target_at(MapFrame { proj, sprites, .. }: MapFrame<'_>, pointer: Pos2) -> Target {
    let ground = || Target::Location(center_of(tile_of(proj.to_world(pointer))));
    actor_at(sprites, pointer).map_or_else(ground, Target::Actor)
}

pub fn give(preview: &mut Preview, target: Target, way: Way) {
    if let Some((unit, also)) = orders::recipients(preview) {
        preview.input([Input::Smart { unit, also, target: Code::Const(target.into()), way }]);
    }
}

/// Names beside the pointer the commands that a right-click would give.
pub fn paint_note(frame: MapFrame<'_>, preview: &Preview, units: &[ActorId], pointer: Pos2) {
    let (world, target) = (&*preview.world, target_at(frame, pointer));
    let chosen = units.iter().filter_map(|&unit| {
        match world.runtime().smart_verdicts(world.host(), unit, target).pop()? {
            (command, SmartVerdict::Chosen(_)) => Some(world.command_name(command)),
            _ => None,
        }
    });
    let names = Vec::from_iter(chosen.collect::<IndexSet<&str>>());
    if !names.is_empty() {
        super::tools::paint_cursor_note(
            frame.ui,
            pointer,
            &names.join(", "),
            palette(frame.ui).dim,
        );
    }
}

/// Says in a tooltip why each entry of a unit's list is passed over, up to the one that is taken.
pub fn tooltip_ui(ui: &mut Ui, preview: &Preview, unit: ActorId, target: Target) {
    let world = &*preview.world;
    let verdicts = world.runtime().smart_verdicts(world.host(), unit, target);
    if verdicts.is_empty() {
        return;
    }
    ui.separator();
    ui.weak(format!("A right-click, for {}:", world.name(unit)));
    for (command, verdict) in verdicts {
        let name = world.command_name(command);
        match verdict {
            SmartVerdict::Chosen(_) => ui.colored_label(palette(ui).good.text, name),
            SmartVerdict::Unsuited => {
                ui.weak(format!("Not {name}: it takes another type of target"))
            }
            SmartVerdict::Unavailable(reason) => {
                ui.weak(format!("Not {name}: {}", world.describe_reason(&reason)))
            }
        };
    }
}
