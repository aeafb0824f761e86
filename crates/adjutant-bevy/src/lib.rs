//! Adjutant's Bevy plugin. A game uses it as `adjutant::bevy`, which has the guide.

#![allow(
    unreachable_patterns,
    reason = "the core's enums are exhaustive in a build with the tools"
)]

mod action;
mod actor;
mod actor_index;
mod asset;
mod card;
mod distances;
mod hierarchy;
mod host;
mod host_state;
mod inbox;
mod inputs;
mod messages;
mod motion;
mod navigation;
mod plugin;
mod recording;
mod resource;
mod save;
mod systems;
mod tick;

pub use action::{Action, ActionStopped};
pub use actor::{Actor, Attributes, Roster};
pub use asset::PackAsset;
pub use card::{CardButton, CardOrder, CommandCard, SubmenuButton};
pub use inputs::Inputs;
pub use messages::{
    CancelOrder, ClaimChanged, GiveOrder, Happened, OrderChanged, PackLoaded, PostTask, SetAutocast,
};
pub use plugin::{AdjutantPlugin, AdjutantSystems, Ground};
pub use resource::Adjutant;
pub use systems::AdjutantApp;
