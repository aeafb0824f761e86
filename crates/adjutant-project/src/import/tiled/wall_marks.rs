//! The names, classes and properties by which people mark what blocks the way.

use adjutant_core::model::Location;

use super::document::{Layer, LayerInfo, Object, Shape, Tile};
use super::properties::Properties;

/// These mean collision wherever they stand in a name.
const COLLISION_WORDS: [&str; 12] = [
    "collision",
    "collisions",
    "collider",
    "colliders",
    "collide",
    "collides",
    "collidable",
    "collidables",
    "impassable",
    "impassible",
    "unwalkable",
    "unpassable",
];
/// These may also be part of the name of art, as in "Wall torches".
const WALL_WORDS: [&str; 12] = [
    "wall",
    "walls",
    "solid",
    "solids",
    "obstacle",
    "obstacles",
    "blocked",
    "blocking",
    "blocker",
    "blockers",
    "barrier",
    "barriers",
];
/// These say nothing about what a layer is for.
const FILLER_WORDS: [&str; 13] = [
    "layer",
    "tile",
    "tiles",
    "object",
    "objects",
    "shape",
    "shapes",
    "map",
    "static",
    "inner",
    "outer",
    "invisible",
    "is",
];
/// These mean that a layer does not block.
const NEGATIONS: &[&str] =
    &["no", "non", "not", "without", "trigger", "triggers", "sensor", "sensors"];
/// A property with such a name blocks when it is false.
const OPEN_WORDS: [&str; 2] = ["walkable", "passable"];

/// Splits a name such as `OuterWalls2` or `outer_walls` into lower-case words.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut is_after_small) = (String::new(), false);
    for c in name.chars().take(200) {
        spaced.extend((is_after_small && c.is_uppercase()).then_some(' '));
        spaced.push(if c.is_alphabetic() { c } else { ' ' });
        is_after_small = c.is_lowercase();
    }
    let words = spaced.split_whitespace().map(str::to_lowercase);
    words.filter(|word| !FILLER_WORDS.contains(&word.as_str())).collect()
}

pub fn means_collision(name: &str) -> bool {
    let words = words(name);
    let has = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
    has(&COLLISION_WORDS) && !has(NEGATIONS)
}

pub fn means_walls(name: &str) -> bool {
    means_collision(name)
        || matches!(&words(name)[..], [only] if WALL_WORDS.contains(&only.as_str()))
}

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
