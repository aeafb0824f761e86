//! Rules for what players see of a command: its icons and its hotkey.

use std::collections::{BTreeMap, BTreeSet};

use adjutant_core::model::{
    AssetKind, Choice, CommandId, Icon, IconState, NameKind, Place, Problem, is_hotkey,
};

use super::{RuleContext, place_of};
use crate::icons;

pub fn icons_load(
    &RuleContext { project, .. }: &RuleContext<'_>,
    id: &str,
    problems: &mut Vec<Problem>,
) {
    for &state in IconState::ALL {
        let place = place_of(AssetKind::Command, id).field("icons").field(state.field_name());
        problems.extend(match project.commands[id].icons.get(state) {
            None => None,
            Some(Icon::Builtin(name)) => unknown_builtin(name, place),
            Some(Icon::File(path)) => match icons::file_error(project, path) {
                Some(why) => {
                    let message = format!("the icon \"{path}\" cannot be used: {why}");
                    let fix =
                        "choose a PNG, JPEG or SVG file in the project, such as icons/attack.png";
                    Some(Problem::error(place, message, fix))
                }
                None => icons::file_warning(project, path).map(|why| {
                    let message = format!("the icon \"{path}\" is not fully drawn: {why}");
                    Problem::warning(
                        place,
                        message,
                        "embed its images, and turn its text into paths",
                    )
                }),
            },
        });
    }
}

pub fn kind_icons_exist(
    &RuleContext { project, .. }: &RuleContext<'_>,
    problems: &mut Vec<Problem>,
) {
    for (id, kind) in &project.kinds {
        let place = place_of(AssetKind::ActorKind, id).field("icon");
        problems.extend(kind.icon.as_ref().and_then(|name| unknown_builtin(name, place)));
    }
}

fn unknown_builtin(name: &str, place: Place) -> Option<Problem> {
    let is_known = icons::builtin_names().any(|known| known == name);
    (!is_known).then(|| {
        Problem::unknown(place, NameKind::Other("built-in icon"), name, icons::builtin_names())
    })
}

/// Two commands clash only if one kind's card shows both.
pub fn hotkeys_are_distinct(
    &RuleContext { content, .. }: &RuleContext<'_>,
    problems: &mut Vec<Problem>,
) {
    let mut warn = |id: &CommandId, message: String, fix: &str| {
        let place = place_of(AssetKind::Command, id).field("hotkey");
        problems.push(Problem::warning(place, message, fix));
    };
    let keyed: Vec<_> =
        content.commands.iter().filter(|(_, command)| command.hotkey.is_some()).collect();
    for &(id, command) in &keyed {
        if let Some(key) = command.hotkey.as_ref().filter(|key| !is_hotkey(key)) {
            let message = format!("\"{key}\" is not a key that the sandbox supports");
            warn(id, message, "use a letter, a digit, or F1 to F12");
        }
    }
    let mut warned = BTreeSet::new();
    for kind in content.kinds.values().filter(|kind| kind.default_command.is_some()) {
        let mut owners = BTreeMap::new();
        let on_card = |id: &CommandId| kind.commands.is_empty() || kind.commands.contains(id);
        for &(id, command) in keyed.iter().filter(|(id, command)| !command.template && on_card(id))
        {
            let Some(key) = command.hotkey.as_ref().map(|key| key.to_uppercase()) else { continue };
            let owner = *owners.entry(key.clone()).or_insert(id);
            if owner != id && warned.insert(id) {
                let message = format!("\"{owner}\" has the hotkey {key} too");
                warn(id, message, "give one of them another key");
            }
        }
    }
}
