//! The built-in icon that a new asset starts with.

use adjutant_project::icons;

/// Each icon, with other words that it suits.
const SYNONYMS: [(&str, &[&str]); 17] = [
    ("air", &["breathe", "oxygen", "vent"]),
    ("bed", &["bunk", "cot", "hammock"]),
    ("creature", &["animal", "beast", "monster"]),
    ("fireball", &["fire", "flame"]),
    ("flee", &["panic", "retreat", "rout"]),
    ("house", &["base", "camp", "depot", "home", "hut"]),
    ("ingot", &["gold", "iron", "metal"]),
    ("machine", &["engine", "generator", "pump", "reactor"]),
    ("meal", &["eat", "food"]),
    ("mine", &["dig"]),
    ("plant", &["bush", "crop", "gather", "harvest"]),
    ("repair", &["fix", "mend"]),
    ("rock", &["boulder", "stone"]),
    ("shelf", &["stockpile", "storage", "store"]),
    ("sleep", &["nap", "rest"]),
    ("sweep", &["clean", "tidy"]),
    ("tower", &["castle", "fort", "keep", "turret", "watchtower"]),
];

/// Returns the icon for the first word of `name` that has one.
pub fn for_name(name: &str) -> Option<&'static str> {
    let name = name.trim().to_lowercase();
    let words = name.split(|it: char| !it.is_alphanumeric());
    [name.as_str()].into_iter().chain(words).find_map(|word| {
        let similar = || SYNONYMS.iter().find(|(_, words)| words.contains(&word));
        icons::builtin_names().find(|icon| *icon == word).or_else(|| Some(similar()?.0))
    })
}

/// Returns the first of `choices` that is not taken, so that two new assets look different.
pub fn first_unused<'a>(choices: &[&'a str], is_taken: impl Fn(&str) -> bool) -> &'a str {
    choices.iter().find(|icon| !is_taken(icon)).unwrap_or(&choices[0])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_of_the_name_finds_an_icon_that_exists() {
        assert_eq!(
            ["Water pump", "Oak Tree", "Attack-move", "水泵"].map(for_name),
            [Some("machine"), Some("tree"), Some("attack"), None]
        );
        assert!(SYNONYMS.iter().all(|(icon, _)| icons::builtin_names().any(|it| it == *icon)));
    }
}
