//! Rules for the icons of commands and actor kinds.

use adjutant_core::model::{AssetKind, Choice, Icon, IconState, NameKind, Place, Problem};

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
    for (id, kind) in &cx.content.kinds {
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
