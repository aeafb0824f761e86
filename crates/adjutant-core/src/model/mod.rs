//! What a designer authors, as plain data, and the problems found in it.
//!
//! This layer knows nothing of files or of running.

mod action;
#[cfg(test)]
mod actions_page;
mod actor_kind;
mod assets;
mod behavior;
mod card;
mod card_layout;
pub mod catalog;
mod choice;
mod command;
mod content;
mod curve;
mod expr;
mod footprint;
mod icons;
mod ids;
mod input;
mod layout;
pub mod limits;
mod location;
mod map;
mod number;
mod place;
mod problem;
mod requirements;
mod scenario;
mod scenario_names;
mod senses;
mod settings;
mod spelling;
mod state;
mod table;
mod tag;
mod task_type;
mod tree;
mod types;
mod walk;
mod way;
mod words;

pub use action::*;
pub use actor_kind::*;
pub use assets::Assets;
pub use behavior::*;
pub use card::*;
pub use card_layout::*;
pub use choice::Choice;
pub use command::*;
pub use content::*;
pub use curve::Curve;
pub use expr::*;
pub use footprint::{Extent, Footprint};
pub use icons::*;
pub use ids::*;
pub use input::*;
pub use layout::*;
pub use location::Location;
pub use map::*;
pub use number::{Real, optional_whole, whole};
pub use place::*;
pub use problem::*;
pub use requirements::*;
pub use scenario::*;
pub use senses::*;
pub use settings::*;
pub use spelling::*;
pub use state::*;
pub use table::Table;
pub use tag::*;
pub use task_type::*;
pub use tree::*;
pub use types::Type;
pub use walk::*;
pub use way::Way;
pub use words::*;

/// Lets serde leave out a field that has its default.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
