//! The words by which people name what blocks the way.

/// These mean collision wherever they stand in a name.
pub const COLLISION_WORDS: [&str; 12] = [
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
pub const WALL_WORDS: [&str; 12] = [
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
