//! Ready-made action calls under the names that designers search for, such as "Damage".

use adjutant_core::model::TargetType::{self, Actor, Location};
use adjutant_core::model::catalog::Builtin;
use adjutant_core::model::{ActionCall, Expr};
use adjutant_project::Project;

use super::Form;
use super::expr_menu::NEAREST_RADIUS;
use crate::editor::widgets::{self, Item};

/// Returns the presets that suit the target type, or none if the project has no health attribute.
pub fn preset_items(form: &Form<'_>, target_type: Option<TargetType>) -> Vec<Item<ActionCall>> {
    let health = &form.project.settings.health_attribute;
    let Some(full) = form.project.settings.attributes.get(health) else { return Vec::new() };
    let has_position = target_type.is_none_or(|it| matches!(it, Actor | Location));
    let center = if has_position { Expr::Target } else { Expr::Unit };
    let enemies = enemies_near(center.clone(), 2.5, clear_line(center, Expr::Candidate));
    let id = Builtin::ChangeAttribute.id();
    let floor = ("min", 0.0);
    let ceiling = ("max", full.get());
    let is_at_actor = target_type.is_none_or(|it| it == Actor);
    let (heal_help, heal_target) = match is_at_actor {
        true => ("Gives health to the target.", Expr::Target),
        false => ("Gives health to the unit itself.", Expr::Unit),
    };
    let damage_help = "Takes health from the target, unless a wall is between.";
    let area_help = "Takes health from each enemy nearby that no wall shields.";
    let presets = [
        ("Damage", damage_help, Expr::Target, -10.0, floor),
        ("Damage an area", area_help, enemies, -10.0, floor),
        ("Heal", heal_help, heal_target, 10.0, ceiling),
    ];
    let presets = presets.into_iter().filter(|(_, _, who, ..)| is_at_actor || *who != Expr::Target);
    let items = presets.map(|(label, help, actors, by, (bound, limit))| {
        let when = match actors {
            Expr::Target => clear_line(Expr::Unit, Expr::Target),
            _ => Expr::Always,
        };
        let with = [
            ("actor", actors),
            ("attribute", Expr::Text(health.clone())),
            ("by", Expr::number(by)),
            (bound, Expr::number(limit)),
        ];
        let call = ActionCall { when, ..ActionCall::new(id, with) };
        Item::new(label, call)
            .help(help)
            .glyph(widgets::action_glyph(form.project, id))
            .group("instant")
    });
    items.collect()
}

/// Returns a Flee that needs no target, since the plain Flee runs from the target.
pub fn flee_item(project: &Project) -> Item<ActionCall> {
    let enemies = enemies_near(Expr::Unit, NEAREST_RADIUS, Expr::Always);
    let id = Builtin::Flee.id();
    let from = Expr::First(Box::new(enemies));
    let call = ActionCall::new(id, [("from", from)]);
    let item = Item::new("Flee from enemies", call).help("Runs from the nearest enemy.");
    item.glyph(widgets::action_glyph(project, id)).group("lasts")
}

fn clear_line(from: Expr, to: Expr) -> Expr {
    Expr::ClearLine(Box::new(from), Box::new(to))
}

fn enemies_near(around: Expr, radius: f64, when: Expr) -> Expr {
    Expr::Find {
        around: Box::new(around),
        radius: Box::new(Expr::number(radius)),
        has: vec!["Relation.Hostile".into()],
        lacks: Vec::new(),
        when: Box::new(when),
    }
}
