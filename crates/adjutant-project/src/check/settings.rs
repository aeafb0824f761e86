//! Rules for the attributes that the settings name.

use adjutant_core::model::{Place, Settings, Source, closest_name};
use adjutant_core::runtime::movement::DEFAULT_SPEED;

use super::Checker;

pub fn speed_is_declared(cx: &mut Checker<'_>) {
    let (settings, name) = (&cx.content.settings, &cx.content.settings.speed_attribute);
    if !settings.attributes.contains_key(name) && cx.facts.values().any(|tree| tree.walks) {
        let message = format!(
            "there is no attribute \"{name}\", so every unit walks {DEFAULT_SPEED} tiles a second"
        );
        warn_undeclared(cx, "speed_attribute", name, message);
    }
}

/// A project need not have health, unless it has named an attribute for it.
pub fn health_is_declared(cx: &mut Checker<'_>) {
    let (settings, name) = (&cx.content.settings, &cx.content.settings.health_attribute);
    let is_miscased = || settings.attributes.names().any(|it| it.eq_ignore_ascii_case(name));
    if !settings.attributes.contains_key(name)
        && (*name != Settings::default().health_attribute || is_miscased())
    {
        let message = format!("there is no attribute \"{name}\", so the map shows no health");
        warn_undeclared(cx, "health_attribute", name, message);
    }
}

fn warn_undeclared(cx: &mut Checker<'_>, field: &'static str, name: &str, message: String) {
    let known: Vec<&str> = cx.content.settings.attributes.names().collect();
    let containing =
        known.iter().copied().find(|it| it.to_lowercase().contains(&name.to_lowercase()));
    let fix = match containing.or_else(|| closest_name(name, &known)) {
        Some(meant) => format!("did you mean \"{meant}\"? Name it as `{field}`"),
        None => format!("add \"{name}\" to the attributes, or name another as `{field}`"),
    };
    cx.warn(Place::from(Source::Settings).field(field), message, fix);
}
