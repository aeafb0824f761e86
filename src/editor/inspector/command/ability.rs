//! The abilities that a command casts. They belong to actor kinds, and are edited here in place.

use adjutant_core::model::{
    Ability, AssetKind, Expr, FlatKind, KindId, Real, Tag, TargetType, unique_name,
};
use egui::Ui;

use super::CommandPage;
use crate::editor::form::Form;
use crate::editor::outline::{AbilityUse, CommandOutline};
use crate::editor::theme::palette;
use crate::editor::widgets::{self, NO_FIELD, glyphs, row, section};

impl CommandPage<'_, '_, '_> {
    /// Shows the Ability section, unless the command casts no ability.
    pub(super) fn abilities_ui(&mut self, ui: &mut Ui) {
        let project = self.page.form.project;
        let pack = self.page.form.pack;
        let id = self.page.asset.id.as_str();
        let outline = CommandOutline::of(&pack.content, id).filter(|_| !self.command.template);
        let uses = outline.map_or(Vec::new(), |outline| outline.ability_uses());
        if uses.is_empty() {
            return;
        }
        section(ui, NO_FIELD, "Ability", |ui| {
            for (position, usage) in uses.iter().enumerate() {
                let mut is_shown = false;
                for (kind_id, kind) in project.kinds.flat().iter() {
                    let index = ability_index(usage.tag, kind);
                    let is_on_card =
                        kind.commands.iter().any(|it| it.0 == id) || kind.has_every_command();
                    // An inherited ability is shown once, where it is set.
                    let is_inherited = project.kinds.owner_of(kind_id, "abilities") != &**kind_id;
                    if (index.is_some() && is_inherited) || (index.is_none() && !is_on_card) {
                        continue;
                    }
                    is_shown = true;
                    ui.push_id((position, &kind_id.0), |ui| match index {
                        Some(index) => {
                            kind_ability_ui(ui, self.page.form, kind_id, index);
                            target_warning_ui(ui, self.page.form, &kind.abilities[index], usage);
                        }
                        None => self.missing_ability_ui(ui, kind_id, usage),
                    });
                }
                if !is_shown {
                    ui.weak("Put it on an actor kind's card, to set its cost and effects here.");
                }
            }
        });
    }

    fn missing_ability_ui(&mut self, ui: &mut Ui, id: &KindId, usage: &AbilityUse<'_>) {
        let title = self.page.form.project.title(&AssetKind::ActorKind.with_id(id));
        let warning = format!("{title} has no such ability, so cannot cast it in the sandbox.");
        ui.colored_label(palette(ui).warning.text, warning);
        let add = widgets::add_button(ui, &format!("Give it to {title}"));
        if !add.on_hover_text("Then set its cast time, cost, cooldown and effects here").clicked() {
            return;
        }
        let form = &mut *self.page.form;
        let mut kind = FlatKind::clone(&form.project.kinds.flat()[id]);
        let mut kinds = form.project.kinds.flat().values();
        let existing = kinds.find_map(|kind| kind.abilities.get(ability_index(usage.tag, kind)?));
        let mut ability = existing.cloned().unwrap_or_else(|| Ability {
            tag: usage.tag.clone(),
            cast_seconds: Real::ONE,
            ..Ability::default()
        });
        // An inherited tag that no kind has is a placeholder, which each child command fills in.
        if let Some(name) = usage.parameter.filter(|_| existing.is_none())
            && !self.command.parameters.contains_key(name)
        {
            let title = form.project.title(self.page.asset);
            let word: String = title.chars().filter(|it| it.is_alphanumeric()).collect();
            let wanted = format!("Ability.{}", if word.is_empty() { "New" } else { &word });
            ability.tag = Tag(unique_name(&wanted, '_', |name| form.pack.tag(name).is_some()));
            form.declare_tag(&ability.tag);
            self.command.parameters.insert(name.to_owned(), Expr::Tag(ability.tag.clone()));
        }
        kind.abilities.push(ability);
        replace_kind(form, id, kind);
    }
}

fn ability_index(tag: &Tag, kind: &FlatKind) -> Option<usize> {
    kind.abilities.iter().position(|ability| ability.tag.case_folded() == tag.case_folded())
}

fn kind_ability_ui(ui: &mut Ui, form: &mut Form<'_>, id: &KindId, index: usize) {
    let kind: &FlatKind = &form.project.kinds.flat()[id];
    let mut draft = kind.clone();
    row(ui, NO_FIELD, "Cast by", "Each actor kind has its own values for an ability.", |ui| {
        let title = form.project.title(&AssetKind::ActorKind.with_id(id));
        ui.label(widgets::glyph(glyphs::SPARKLE).color(palette(ui).accent.text));
        ui.label(widgets::strong(&title, ui));
        form.go_to_ui(ui, AssetKind::ActorKind, id);
    });
    // An ability's effects cannot read the command's parameters.
    let parameters = std::mem::take(&mut form.variables);
    form.ability_ui(ui, &mut draft.abilities[index], &mut draft.attributes);
    form.variables = parameters;
    if draft != *kind {
        replace_kind(form, id, draft);
    }
}

fn target_warning_ui(ui: &mut Ui, form: &Form<'_>, ability: &Ability, usage: &AbilityUse<'_>) {
    let needs_actor = ability.effects.iter().any(|it| it.with.get("actor") == Some(&Expr::Target));
    let has_no_actor = form.target_type().is_some_and(|it| it != TargetType::Actor);
    if needs_actor && usage.is_at_target && has_no_actor {
        let warning = "An effect acts on Target, but this command aims at no actor. Aim it at one, or have the effect find actors nearby.";
        ui.colored_label(palette(ui).warning.text, warning);
    }
}

fn replace_kind(form: &mut Form<'_>, id: &KindId, kind: FlatKind) {
    let id = id.clone();
    form.other_edits.push(Box::new(move |project| project.kinds.edit(&id, |old| *old = kind)));
}
