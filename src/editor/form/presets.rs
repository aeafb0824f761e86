//! Calls that designers look for by names of their own, such as "Damage", already filled in.

use super::Form;
use super::choices::NEAREST_RADIUS;
use crate::editor::widgets::{self, Item};
use crate::model::catalog::Builtin;
use crate::model::{ActionCall, Expr};

/// The attribute that the sandbox draws as a bar.
const HEALTH: &str = "health";

/// None, in a project that has no health.
pub fn preset_items(form: &Form<'_>) -> Vec<Item<ActionCall>> {
    let Some(full) = form.project.settings.attributes.get(HEALTH) else { return Vec::new() };
    let enemies = enemies_near(Expr::Target, 2.5);
    let (id, floor, ceiling) = (Builtin::ChangeAttribute.id(), ("min", 0.0), ("max", full.get()));
    let presets = [
        ("Damage", "Takes health from the target.", Expr::Target, -10.0, floor),
        ("Damage an area", "Takes health from each enemy near the target.", enemies, -10.0, floor),
        ("Heal", "Gives health to the target.", Expr::Target, 10.0, ceiling),
    ];
    let items = presets.map(|(label, help, actors, by, (bound, limit))| {
        let with = [
            ("actor", actors),
            ("attribute", Expr::Text(HEALTH.to_owned())),
            ("by", Expr::number(by)),
            (bound, Expr::number(limit)),
        ];
        let call = ActionCall {
            action: id.into(),
            with: with.into_iter().collect(),
            ..Default::default()
        };
        Item::new(label, call).help(help).glyph(widgets::action_glyph(id)).group("instant")
    });
    items.into()
}

/// Flee starts with the target, which a command that aims at nothing lacks.
pub fn flight_item() -> Item<ActionCall> {
    let enemies = enemies_near(Expr::Unit, NEAREST_RADIUS);
    let (id, from) = (Builtin::Flee.id(), Expr::First(Box::new(enemies)));
    let call = ActionCall {
        action: id.into(),
        with: [("from", from)].into_iter().collect(),
        ..Default::default()
    };
    let item = Item::new("Flee from enemies", call).help("Runs from the nearest enemy.");
    item.glyph(widgets::action_glyph(id)).group("lasts")
}

fn enemies_near(around: Expr, radius: f64) -> Expr {
    Expr::Find {
        around: Box::new(around),
        radius: Box::new(Expr::number(radius)),
        has: vec!["Relation.Hostile".into()],
        lacks: Vec::new(),
        when: Box::default(),
    }
}
