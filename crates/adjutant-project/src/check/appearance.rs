//! Rules for what players see of a command: its icons and its hotkey.

use std::collections::{BTreeMap, BTreeSet};

use adjutant_core::model::{
    AssetKind, Choice, CommandId, Icon, IconState, NameKind, Place, Problem, is_hotkey,
};

use super::{Checker, place_of};
use crate::icons;

pub fn icons_load(cx: &mut Checker<'_>, id: &str) {
    for &state in IconState::ALL {
        let place = place_of(AssetKind::Command, id).field("icons").field(state.field_name());
        match cx.project.commands[id].icons.get(state) {
            Some(Icon::Builtin(name)) => check_builtin(cx, name, place),
            Some(Icon::File(path)) if let Some(why) = icons::file_error(cx.project, path) => {
                let fix = "choose a PNG, JPEG or SVG file in the project, such as icons/attack.png";
                cx.error(place, format!("the icon \"{path}\" cannot be used: {why}"), fix);
            }
            Some(Icon::File(path)) if let Some(why) = icons::file_warning(cx.project, path) => {
                let fix = "embed its images, and turn its text into paths";
                cx.warn(place, format!("the icon \"{path}\" is not fully drawn: {why}"), fix);
            }
            _ => {}
        }
    }
}

pub fn kind_icons_exist(cx: &mut Checker<'_>) {
    for (id, kind) in &cx.project.kinds {
        if let Some(name) = &kind.icon {
            check_builtin(cx, name, place_of(AssetKind::ActorKind, id).field("icon"));
        }
    }
}

fn check_builtin(cx: &mut Checker<'_>, name: &str, place: Place) {
    if icons::builtin_names().all(|known| known != name) {
        let what = NameKind::Other("built-in icon");
        cx.problems.push(Problem::unknown(place, what, name, icons::builtin_names()));
    }
}

/// Two commands clash only if one kind's card shows both.
pub fn hotkeys_are_distinct(cx: &mut Checker<'_>) {
    let place = |id: &CommandId| place_of(AssetKind::Command, id).field("hotkey");
    let mut keyed = Vec::new();
    for (id, command) in &cx.content.commands {
        let Some(key) = &command.hotkey else { continue };
        if !is_hotkey(key) {
            let message = format!("\"{key}\" is not a key that the sandbox supports");
            cx.warn(place(id), message, "use a letter, a digit, or F1 to F12");
        }
        keyed.extend((!command.template).then(|| (id, key.to_uppercase())));
    }
    let mut warned = BTreeSet::new();
    for kind in cx.content.kinds.values().filter(|kind| kind.default_command.is_some()) {
        let mut owners = BTreeMap::new();
        let on_card = |id: &CommandId| kind.commands.is_empty() || kind.commands.contains(id);
        for &(id, ref key) in keyed.iter().filter(|(id, _)| on_card(id)) {
            let owner = *owners.entry(key).or_insert(id);
            if owner != id && warned.insert(id) {
                let message = format!("\"{owner}\" has the hotkey {key} too");
                cx.warn(place(id), message, "give one of them another key");
            }
        }
    }
}
