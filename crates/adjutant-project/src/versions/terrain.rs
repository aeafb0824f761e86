//! Keeping apart the terrain types that two branches have added to one map.

use adjutant_core::model::{Map, TerrainType, unique_name};

use super::Versions;
use crate::ron_text::{self, Value};

/// The editor gives a new terrain type the first free letter, which a designer never sees. If both
/// sides have used one letter for different types, theirs gets another, and its tiles follow.
pub fn reletter_their_new_terrain(values: &mut Versions<Value>) -> Option<()> {
    (values.theirs.word == "Map").then_some(())?;
    let maps = values.as_ref().map(|it| ron_text::parse::<Map>(&it.to_string()).ok());
    let Versions { base, ours, mut theirs } = maps.transpose()?;
    for (key, our_type) in ours.terrain.iter().filter(|(key, _)| !base.terrain.contains_key(*key)) {
        let Some(their_type) = theirs.terrain.get(key).filter(|it| are_distinct(our_type, it))
        else {
            continue;
        };
        let all = [&base, &ours, &theirs];
        let is_free = |letter: &char| all.iter().all(|map| map.terrain_of(*letter).is_none());
        let Some(letter) = Map::letters().find(is_free) else { break };
        let names = all.iter().flat_map(|map| map.terrain.values()).map(|it| &*it.name);
        let name = match their_type.name == our_type.name {
            true => unique_name(&our_type.name, ' ', |name| names.clone().any(|it| it == name)),
            false => their_type.name.clone(),
        };
        let letter = letter.to_string();
        theirs.terrain.entry(key.clone()).and_modify(|it| it.name = name);
        theirs.terrain.rename(key, &letter);
        theirs.rows.iter_mut().for_each(|row| *row = row.replace(key, &letter));
    }
    values.theirs = Value::of(&ron_text::to_text("Map", &theirs).ok()?);
    Some(())
}

/// Two types with a name that a designer has chosen are one, even if their fields differ.
fn are_distinct(ours: &TerrainType, theirs: &TerrainType) -> bool {
    ours != theirs && (ours.name != theirs.name || !ours.has_own_name())
}
