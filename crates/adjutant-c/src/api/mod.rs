//! The exported types and functions, by topic.

mod actions;
mod actors;
mod basics;
mod card;
mod events;
mod map;
mod orders;
mod pack;
mod questions;
mod recording;
mod tags;
mod tasks;
mod world;

pub use {
    actions::*, actors::*, basics::*, card::*, events::*, map::*, orders::*, pack::*, questions::*,
    recording::*, tags::*, tasks::*, world::*,
};
