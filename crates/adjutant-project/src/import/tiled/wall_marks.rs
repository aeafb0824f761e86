//! The names, classes and properties by which people mark what blocks the way.

use adjutant_core::model::Location;

use super::document::{Layer, LayerInfo, Object, Shape, Tile};
use super::properties::Properties;
use crate::import::wall_words::{COLLISION_WORDS, WALL_WORDS, means_collision, means_walls};

/// A property with such a name blocks when it is false.
const OPEN_WORDS: [&str; 2] = ["walkable", "passable"];

/// Returns whether the properties mark something as blocking, if they say. Blocking wins a tie.
fn blocks(properties: &Properties) -> Option<bool> {
    let closed =
        COLLISION_WORDS.iter().chain(&WALL_WORDS).chain(&["blocks"]).map(|word| (word, true));
    let words = closed
        .chain(OPEN_WORDS.iter().map(|word| (word, false)))
        .filter(|_| properties.count() > 0);
    let answers = words.flat_map(|(word, meaning)| {
        ["", "is", "is_"].map(|start| Some(properties.flag(&format!("{start}{word}"))? == meaning))
    });
    answers.flatten().max()
}

impl Tile {
    pub fn is_marked_as_wall(&self) -> bool {
        blocks(&self.properties).unwrap_or_else(|| means_walls(&self.class) || self.has_shapes())
    }

    /// Points do not count, since they only mark a spot, such as where a hand is.
    fn has_shapes(&self) -> bool {
        let is_point = |it: &Object| {
            matches!(it.shape, Shape::Point | Shape::Rectangle) && it.size == Location::default()
        };
        !self.collision_shapes.iter().all(is_point)
    }
}

impl Object {
    pub fn is_wall(&self, is_on_wall_layer: bool) -> bool {
        let is_marked =
            || means_walls(&self.class) || self.tile().is_some_and(Tile::is_marked_as_wall);
        blocks(&self.properties).unwrap_or_else(|| is_on_wall_layer || is_marked())
    }
}

impl Layer<'_> {
    /// Goes by the class or a property of the layer, or of a group around it.
    pub fn is_marked_as_walls(&self) -> bool {
        let says = |info: &LayerInfo| {
            blocks(&info.properties).or(means_walls(&info.class).then_some(true))
        };
        self.ancestry.iter().rev().find_map(|info| says(info)).unwrap_or(false)
    }

    /// A group named "Walls" may hold their art, but one named "Collision" does not.
    pub fn is_named_as_walls(&self) -> bool {
        let is_own = self.ancestry.last().is_some_and(|it| means_walls(&it.name));
        !self.is_marked_passable() && (self.is_named_as_collision() || is_own)
    }

    /// Whether it, or a group around it, says that nothing on it blocks.
    pub fn is_marked_passable(&self) -> bool {
        self.ancestry.iter().rev().find_map(|info| blocks(&info.properties)) == Some(false)
    }

    pub fn is_named_as_collision(&self) -> bool {
        self.ancestry.iter().any(|info| means_collision(&info.name))
    }
}
