//! Editors for an ability's cast time, cooldown, costs and effects.

use adjutant_core::model::{Ability, Cooldown, Real, Table, Tag, TagDeclaration};
use egui::Ui;

use super::Form;
use crate::editor::widgets::{self, FieldPath, glyphs, row};

const DEFAULT_COST: f64 = 10.0;
/// A kind that has none of an attribute is given this much, so that it can pay a new cost.
const DEFAULT_STARTING_AMOUNT: f64 = 100.0;
const DEFAULT_COOLDOWN_SECONDS: f64 = 5.0;

impl Form<'_> {
    /// Edits everything but the ability's tag. `attributes` are those of the kind that has it.
    pub fn ability_ui(&mut self, ui: &mut Ui, ability: &mut Ability, attributes: &mut Table<Real>) {
        let help = "Costs and effects apply at the end, so an interrupted cast is free.";
        row(ui, "cast_seconds", "Cast time", help, |ui| {
            widgets::bounded_number_ui(ui, &mut ability.cast_seconds, 0.0, " s")
        });
        let help = "The caster has this tag for a time, and cannot cast while it does.";
        row(ui, "cooldown", "Cooldown", help, |ui| self.cooldown_ui(ui, ability));
        self.costs_ui(ui, &mut ability.cost, attributes);
        self.calls_ui(ui, "effects", "effect", &mut ability.effects, false);
    }

    /// Declares a tag with this edit, unless the project has it.
    pub fn declare_tag(&mut self, tag: &Tag) {
        if self.pack.tag(&tag.0).is_none() {
            self.new_tags.push(TagDeclaration { name: tag.clone(), description: String::new() });
        }
    }

    fn cooldown_ui(&mut self, ui: &mut Ui, ability: &mut Ability) {
        let Some(cooldown) = &mut ability.cooldown else {
            if widgets::add_button(ui, "Add cooldown").clicked() {
                let name = ability.tag.0.rsplit('.').next().unwrap_or_default();
                let mut tag = Tag(format!("Cooldown.{name}"));
                match tag.syntax_error() {
                    None => self.declare_tag(&tag),
                    Some(_) => tag = Tag::default(),
                }
                let seconds = Real::new(DEFAULT_COOLDOWN_SECONDS);
                ability.cooldown = Some(Cooldown { tag, seconds });
            }
            return;
        };
        widgets::bounded_number_ui(ui, &mut cooldown.seconds, 0.0, " s");
        self.tag_ui(ui, &mut cooldown.tag);
        if widgets::icon_button(ui, glyphs::X, "Remove cooldown").clicked() {
            ability.cooldown = None;
        }
    }

    fn costs_ui(&mut self, ui: &mut Ui, costs: &mut Table<Real>, attributes: &mut Table<Real>) {
        let defaults = &self.project.settings.attributes;
        let starting_amount = |attributes: &Table<Real>, name: &str| {
            attributes.get(name).or(defaults.get(name)).copied().unwrap_or_default()
        };
        costs.retain(|name, cost| {
            let help = "The cost of one cast, and how much the kind starts with.";
            row(ui, FieldPath::Key("cost", name), name, help, |ui| {
                widgets::joining_word_ui(ui, "costs");
                widgets::named(widgets::number_ui(ui, cost, ""), &format!("Cost in {name}"));
                widgets::joining_word_ui(ui, "of");
                let mut amount = starting_amount(attributes, name);
                let field = widgets::number_ui(ui, &mut amount, "");
                let field = widgets::named(field, &format!("Starting {name}"));
                if field.on_hover_text(format!("The {name} that the kind starts with")).changed() {
                    attributes.insert(name.clone(), amount);
                }
                if cost.get() > amount.get() {
                    let (glyph, color) = widgets::severity_icon(ui, false);
                    let warning = format!("It starts with too little {name} for one cast");
                    let sign = ui.label(widgets::glyph(glyph).color(color));
                    widgets::named(sign, &warning).on_hover_text(warning);
                }
                let remove = format!("Remove the cost in {name}");
                !widgets::icon_button(ui, glyphs::X, &remove).clicked()
            })
        });
        let add = widgets::add_button(ui, "Add cost");
        if let Some(name) = self.pick_attribute(&add, |name| !costs.contains_key(name)) {
            if starting_amount(attributes, &name) == Real::ZERO {
                attributes.insert(name.clone(), Real::new(DEFAULT_STARTING_AMOUNT));
            }
            widgets::request_field_focus(ui.ctx(), FieldPath::Key("cost", &name));
            costs.insert(name, Real::new(DEFAULT_COST));
        }
    }
}
