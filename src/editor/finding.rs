//! An explanation of why something happened: causes, their values, and links to their fields.

use crate::model::{ActorName, Place, ScenarioId};
use crate::runtime::Tick;

pub struct Finding {
    pub title: String,
    pub context: String,
    pub causes: Vec<Cause>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    pub bearing: Bearing,
    pub words: String,
    pub parts: Vec<Part>,
    pub links: Vec<Link>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bearing {
    For,
    Against,
    Neutral,
}

/// A name and its value, under a cause.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub depth: usize,
    pub name: String,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Link {
    Field(Place),
    /// Plays a scenario up to a moment, and selects an actor.
    Moment(ScenarioId, Tick, Option<ActorName>),
    /// Replaces the expectations of a scenario that no longer hold.
    Accept(ScenarioId),
}

impl Cause {
    pub fn new(bearing: Bearing, words: impl Into<String>) -> Self {
        Self { bearing, words: words.into(), parts: Vec::new(), links: Vec::new() }
    }

    pub fn at(mut self, place: impl Into<Option<Place>>) -> Self {
        self.links.extend(place.into().map(Link::Field));
        self
    }

    pub fn with(mut self, name: impl Into<String>, value: impl ToString) -> Self {
        self.parts.push(Part { depth: 0, name: name.into(), value: value.to_string() });
        self
    }
}
