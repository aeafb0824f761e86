//! The saved form of a game. Fields with a serde default are not in format 1.

use std::collections::BTreeMap;

use adjutant_core::runtime::Named;
use adjutant_core::runtime::save::{SavedForm, YAxis};
use adjutant_core::{
    ActionHandle, ActorId, Goal, Location, Stack, Tick, Value, saved_enums, saved_structs,
};
use serde::{Deserialize, Serialize};

use crate::action::SystemCall;
use crate::host_state::{HostState, RunningAction};
use crate::motion::Motion;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedGame {
    pub runtime: String,
    pub board: String,
    pub holdings: SavedHostState,
    pub actors: Vec<SavedActor>,
    pub actors_made: u64,
    /// In format 1, a 2D game's locations had Bevy's own `y`.
    #[serde(default)]
    pub is_y_down: bool,
    #[serde(default)]
    pub navigator: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedActor {
    pub id: ActorId,
    pub kind: Option<String>,
    pub attributes: Vec<(Box<str>, f64)>,
    /// The translation, the rotation and the scale, in the world.
    pub transform: Option<([f32; 3], [f32; 4], [f32; 3])>,
    #[serde(default)]
    pub is_disabled: bool,
}

saved_structs! {
    #[serde(deny_unknown_fields)]
    SavedHostState for HostState {
        running: BTreeMap<ActionHandle, SavedAction> = running,
        walks: BTreeMap<ActorId, (ActionHandle, Goal)> = walks,
        stacks: BTreeMap<ActorId, Stack> = stacks,
        contents: BTreeMap<ActorId, Vec<ActorId>> = contents,
    } (except navigator)
    SavedCall for SystemCall {
        id: String = id,
        arguments: Named<Value> = arguments,
        unit: ActorId = unit,
        started: Tick = started,
    }
}

saved_enums! {
    SavedAction for RunningAction {
        Motion(motion: SavedMotion) = Motion,
        System(call: SavedCall) = System,
        Clear { object: ActorId = object, will_block: bool = will_block, started: Tick = started } = Clear,
    }
    SavedMotion for Motion {
        Walk { goal: Goal = goal, within: f64 = within } = Walk,
        Follow { goal: Goal = goal, within: f64 = within } = Follow,
        Flee { from: Goal = from, distance: f64 = distance } = Flee,
        Dash { direction: Location = direction, left: f64 = left, speed: f64 = speed } = Dash,
    }
}
