//! An explanation of why something happened: causes, their values, and links to their fields.

use adjutant_core::model::{ActorName, Place, ScenarioId};
use adjutant_core::runtime::Tick;

pub struct Explanation {
    pub title: String,
    pub context: String,
    pub causes: Vec<Cause>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    pub polarity: Polarity,
    pub text: String,
    pub details: Vec<CauseDetail>,
    pub links: Vec<Link>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Polarity {
    For,
    Against,
    Neutral,
}

/// A name and its value, under a cause.
#[derive(Clone, Debug, PartialEq)]
pub struct CauseDetail {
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
    UpdateExpectations(ScenarioId),
}

impl Cause {
    pub fn new(polarity: Polarity, text: impl Into<String>) -> Self {
        Self { polarity, text: text.into(), details: Vec::new(), links: Vec::new() }
    }

    pub fn link_to(mut self, place: impl Into<Option<Place>>) -> Self {
        self.links.extend(place.into().map(Link::Field));
        self
    }

    pub fn with_detail(mut self, name: impl Into<String>, value: impl ToString) -> Self {
        self.details.push(CauseDetail { depth: 0, name: name.into(), value: value.to_string() });
        self
    }
}
