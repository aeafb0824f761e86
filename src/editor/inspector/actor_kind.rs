//! The page of an actor kind.

use adjutant_core::model::{
    Ability, ActorKind, AssetKind, Choice, CommandId, Expr, Real, Table, TagRule, TreeKind, Type,
    is_default,
};
use egui::{Sense, Ui};

use super::kind_rows::KindRows;
use super::{Page, body, card_grid, colony, icons, notes_ui, senses};
use crate::editor::form::Form;
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, FieldPath, Item, NO_FIELD, glyphs, row, section};

pub fn actor_kind_ui(ui: &mut Ui, page: Page<'_, '_>, own: &mut ActorKind) {
    page.header_ui(ui, |_| ());
    let (form, id) = (page.form, page.asset.id.as_str());
    let (inherited, kind_rows) = (form.project.kinds.inherited(id), KindRows::of(form.project, id));
    let (kind, rows) = (&mut own.flatten_onto(&inherited), &kind_rows);
    let mut reverted_attribute = None;
    section(ui, NO_FIELD, "Actor", |ui| {
        let earlier = kind.name.clone();
        rows.row(ui, "name", "Name", "", |ui| widgets::text_ui(ui, &mut kind.name, ""));
        // While the name is being typed, it may briefly equal that of another kind.
        let kinds = form.project.kinds.flat().iter();
        let namesakes = kinds.filter(|(id, it)| it.name == earlier || ***id == *earlier);
        if kind.name != earlier && namesakes.count() == 1 {
            let id = page.asset.id.clone();
            page.effects.also_edit(move |project| project.rename_spawned_actors(&earlier, &id));
        }
        row(ui, "parent", "Parent", "It inherits every field that it does not set.", |ui| {
            form.parent_ui(ui, AssetKind::ActorKind, &mut own.parent, id);
            if let Some(parent) = &own.parent {
                form.go_to_ui(ui, AssetKind::ActorKind, parent);
            }
        });
        rows.row(ui, "icon", "Icon", "It marks the actor on the map.", |ui| {
            icons::builtin_icon_ui(ui, form.project, &mut kind.icon)
        });
        let help = "It has these from the start.";
        rows.row(ui, "tags", "Tags", help, |ui| {
            form.tags_ui(ui, &mut kind.tags, palette(ui).plain())
        });
    });
    section(ui, NO_FIELD, "On the map", |ui| body::body_ui(ui, form, rows, kind));
    if !kind.bodiless || kind.senses.is_some() {
        section(ui, NO_FIELD, "Sight and hearing", |ui| senses::senses_ui(ui, form, rows, kind));
    }
    section(ui, NO_FIELD, "Orders", |ui| {
        let took_orders = kind.default_command.is_some();
        let help = "Its default command. Without one it takes no orders.";
        rows.row(ui, "default_command", "When idle", help, |ui| {
            let command = &mut kind.default_command;
            form.optional_asset_ui(ui, AssetKind::Command, command, "Takes no orders");
        });
        // An empty card has every command, and a building has no use for Move.
        if !took_orders && kind.footprint.is_some() && kind.commands.is_empty() {
            kind.commands.extend(kind.default_command.clone());
        }
        if kind.default_command.is_some() || !kind.commands.is_empty() || kind.worker {
            let help = "The kinds of tree that its orders can run.";
            rows.row(ui, "receivers", "Receivers", help, |ui| {
                receivers_ui(ui, &mut kind.receivers)
            });
            let help = "The buttons of its command card, in order.";
            rows.row(ui, "commands", "Card", help, |ui| {
                command_list_ui(ui, form, &mut kind.commands, ("card", "Every command"))
            });
            let help = "A right-click gives the first of these that suits the target.";
            rows.row(ui, "smart", "Right-click", help, |ui| {
                command_list_ui(ui, form, &mut kind.smart, ("right-click list", "Opens the wheel"))
            });
            let help = "The most orders that it holds, the current one included.";
            rows.row(ui, "queue_limit", "Queue limit", help, |ui| {
                widgets::optional_ui(ui, &mut kind.queue_limit, "None", 5, |ui, limit| {
                    widgets::count_ui(ui, limit, 1, "");
                });
            });
            let help = "When idle, it claims the task that weighs most for it.";
            rows.row(ui, "worker", "Worker", help, |ui| {
                widgets::switch_ui(ui, &mut kind.worker, "Takes tasks")
            });
        }
        if !took_orders && kind.default_command.is_some() && kind.receivers.is_empty() {
            kind.receivers = TreeKind::ALL.into();
        }
        rows.row(
            ui,
            "brain",
            "Brain",
            "A tree that runs all the time, and only gives orders.",
            |ui| {
                form.optional_asset_ui(ui, AssetKind::Tree, &mut kind.brain, "None");
            },
        );
    });
    // The scope keeps later ids stable, so no field loses focus when this section appears.
    ui.scope(|ui| {
        if kind.default_command.is_some() || !is_default(&kind.card) {
            section(ui, "card", "Card layout", |ui| {
                rows.list(ui, "card", "Layout", |ui| card_grid::layout_ui(ui, form, kind));
            });
        }
    });
    section(ui, "attributes|drifts|attribute_rules", "Attributes", |ui| {
        reverted_attribute = attributes_ui(ui, form, rows, &mut kind.attributes);
        rows.list(ui, "drifts", "Drifts", |ui| colony::drifts_ui(ui, form, kind));
        rows.list(ui, "attribute_rules", "Rules", |ui| {
            attribute_rules_ui(ui, form, &mut kind.attribute_rules)
        });
    });
    section(ui, "tag_rules", "Tag rules", |ui| {
        rows.list(ui, "tag_rules", "Rules", |ui| {
            widgets::boxes_ui(ui, "tag_rules", "tag rule", &mut kind.tag_rules, |ui, rule| {
                let icon = (glyphs::TAG, palette(ui).accent.text);
                widgets::box_title(ui, "tag", "Tag", icon, |ui| form.tag_ui(ui, &mut rule.tag));
                row(ui, "when", "Held while", "", |ui| {
                    form.expr_ui(ui, &mut rule.when, Type::Bool)
                });
            });
            let tag = form.pick_tag(&widgets::add_button(ui, "Add tag rule"), false).flatten();
            kind.tag_rules.extend(tag.map(|tag| TagRule { tag, ..TagRule::default() }));
        })
    });
    section(ui, "abilities", "Abilities", |ui| {
        rows.list(ui, "abilities", "Abilities", |ui| {
            widgets::boxes_ui(ui, "abilities", "ability", &mut kind.abilities, |ui, ability| {
                let icon = (glyphs::SPARKLE, palette(ui).accent.text);
                widgets::box_title(ui, "tag", "Ability", icon, |ui| {
                    form.tag_ui(ui, &mut ability.tag)
                });
                form.ability_ui(ui, ability, &mut kind.attributes);
            });
            let tag = form.pick_tag(&widgets::add_button(ui, "Add ability"), false).flatten();
            kind.abilities.extend(tag.map(|tag| Ability { tag, ..Ability::default() }));
        })
    });
    section(ui, NO_FIELD, "Items", |ui| colony::items_ui(ui, form, rows, kind));
    section(ui, "materials|becomes", "Building", |ui| colony::building_ui(ui, form, rows, kind));
    notes_ui(ui, &mut own.notes);
    own.override_with(kind, &inherited);
    own.attributes.retain(|name, _| Some(name) != reverted_attribute.as_ref());
    kind_rows.revert_in(own);
}

/// Shows every attribute of the project, and returns the one whose revert button was clicked.
fn attributes_ui(
    ui: &mut Ui,
    form: &mut Form<'_>,
    rows: &KindRows<'_>,
    set: &mut Table<Real>,
) -> Option<String> {
    let mut all = form.project.settings.attributes.clone();
    all.extend(set.iter().map(|(name, &value)| (name.clone(), value)));
    let mut reverted = None;
    for (position, (name, value)) in all.iter_mut().enumerate() {
        widgets::culled_ui(ui, ("attribute", name), position, |ui| {
            let mut origin = rows.origin(|kind| kind.attributes.contains_key(name));
            origin.ancestor.get_or_insert_with(|| "Defaults".to_owned());
            let edit = |ui: &mut Ui| {
                if widgets::number_ui(ui, value, "").changed() {
                    set.insert(name.clone(), *value);
                }
            };
            if origin.row(ui, FieldPath::Key("attributes", name), name, "", edit) {
                reverted = Some(name.clone());
            }
        });
    }
    form.set_attribute_ui(ui, set);
    reverted
}

fn receivers_ui(ui: &mut Ui, receivers: &mut Vec<TreeKind>) {
    for &kind in TreeKind::ALL {
        let mut has = receivers.contains(&kind);
        if widgets::switch_ui(ui, &mut has, kind.label()).changed() {
            receivers.retain(|&other| other != kind);
            receivers.extend(has.then_some(kind));
            receivers.sort();
        }
    }
}

/// `noun` names the list, and `if_empty` says what it means when it is empty.
fn command_list_ui(
    ui: &mut Ui,
    form: &mut Form<'_>,
    commands: &mut Vec<CommandId>,
    (noun, if_empty): (&str, &str),
) {
    if commands.is_empty() {
        ui.weak(if_empty);
    }
    let mut change = None;
    for (index, id) in commands.iter().enumerate() {
        let title = form.project.title(&AssetKind::Command.with_id(id));
        let chip = widgets::chip(ui, &title, palette(ui).plain(), Sense::click());
        let earlier = Item::new("Move earlier", Some(index.saturating_sub(1)));
        let remove = Item::new(format!("Remove from the {noun}"), None);
        let items = || vec![earlier.glyph(glyphs::ARROW_LEFT), remove.glyph(glyphs::X)];
        change = change.or(widgets::pick(&chip, items).map(|to| (index, to)));
    }
    match change {
        Some((index, Some(to))) => commands.swap(index, to),
        Some((index, None)) => _ = commands.remove(index),
        None => {}
    }
    let add = widgets::icon_button(ui, glyphs::PLUS, &format!("Add a command to the {noun}"));
    let added = form.pick_asset(&add, AssetKind::Command, None).flatten().map(CommandId);
    commands.extend(added.filter(|added| !commands.contains(added)));
}

fn attribute_rules_ui(ui: &mut Ui, form: &mut Form<'_>, rules: &mut Table<Expr>) {
    rules.retain(|name, formula| {
        let mut is_kept = true;
        let remove = |ui: &mut Ui| {
            let label = format!("Remove the rule for {name}");
            is_kept = !widgets::icon_button(ui, glyphs::X, &label).clicked();
        };
        let (path, label) = (FieldPath::Key("attribute_rules", name), format!("{name} is"));
        let help =
            format!("It is set in each tick. Here, {name} stands for the kind's own number.");
        let content = |ui: &mut Ui| form.expr_ui(ui, formula, Type::Number);
        widgets::row_with_end(ui, path, &label, &help, theme::ROW, content, remove);
        is_kept
    });
    let help = "An attribute that follows a formula, such as a speed that a tag halves.";
    let add = widgets::add_button(ui, "Add attribute rule").on_hover_text(help);
    if let Some(name) = form.pick_attribute(&add, |name| !rules.contains_key(name)) {
        rules.insert(name.clone(), Expr::Attribute(Box::new(Expr::Unit), name));
    }
}
