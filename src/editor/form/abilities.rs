//! An ability's cast time, cooldown, costs and effects.

use egui::Ui;

use super::Form;
use crate::editor::widgets::{self, glyphs};
use crate::model::{Ability, Cooldown, Real, Table, Tag, TagDeclaration};

const FIRST_COST: f64 = 10.0;
/// What a kind that has none of an attribute is given, so that it can pay a new cost.
const FIRST_STORE: f64 = 100.0;
const FIRST_COOLDOWN_SECONDS: f64 = 5.0;

impl Form<'_> {
    /// All but its tag. `attributes` are those of the kind that has it.
    pub fn ability_ui(&mut self, ui: &mut Ui, ability: &mut Ability, attributes: &mut Table<Real>) {
        let help = "It pays and takes effect at the end, so an interrupted cast is free.";
        widgets::row(ui, "Cast time", help, |ui| {
            widgets::bounded_number_ui(ui, &mut ability.cast_seconds, 0.0, " s")
        });
        let help = "The caster has this tag for a time, and cannot cast while it does.";
        widgets::row(ui, "Cooldown", help, |ui| self.cooldown_ui(ui, ability));
        self.costs_ui(ui, &mut ability.cost, attributes);
        self.calls_ui(ui, "effect", &mut ability.effects, false);
    }

    /// Declares a tag with this edit, unless the project has it.
    pub fn declare(&mut self, tag: &Tag) {
        if self.pack.tag(&tag.0).is_none() {
            self.new_tags.push(TagDeclaration { name: tag.clone(), description: String::new() });
        }
    }

    fn cooldown_ui(&mut self, ui: &mut Ui, ability: &mut Ability) {
        let Some(cooldown) = &mut ability.cooldown else {
            if widgets::add_button(ui, "Add cooldown").clicked() {
                let name = ability.tag.0.rsplit('.').next().unwrap_or_default();
                let tag = Some(Tag(format!("Cooldown.{name}"))).filter(|it| it.fault().is_none());
                tag.iter().for_each(|tag| self.declare(tag));
                let (tag, seconds) = (tag.unwrap_or_default(), Real::new(FIRST_COOLDOWN_SECONDS));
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
        let store = |attributes: &Table<Real>, name: &str| {
            attributes.get(name).or(defaults.get(name)).copied().unwrap_or_default()
        };
        costs.retain(|name, cost| {
            widgets::row(ui, name, "What a cast costs, of what the kind starts with.", |ui| {
                widgets::joining_word_ui(ui, "costs");
                widgets::named(widgets::number_ui(ui, cost, ""), &format!("Cost in {name}"));
                widgets::joining_word_ui(ui, "of");
                let mut held = store(attributes, name);
                let field = widgets::number_ui(ui, &mut held, "");
                let field = widgets::named(field, &format!("Starting {name}"));
                if field.on_hover_text(format!("The {name} that the kind starts with")).changed() {
                    attributes.insert(name.clone(), held);
                }
                if cost.get() > held.get() {
                    let (glyph, color) = widgets::severity_mark(ui, false);
                    let words = format!("It starts with too little {name} for one cast");
                    let sign = ui.label(widgets::glyph(glyph).color(color));
                    widgets::named(sign, &words).on_hover_text(words);
                }
                !widgets::icon_button(ui, glyphs::X, &format!("Remove the cost in {name}"))
                    .clicked()
            })
        });
        let add = widgets::add_button(ui, "Add cost");
        if let Some(name) = self.pick_attribute(&add, |name| !costs.contains_key(name)) {
            if store(attributes, &name) == Real::ZERO {
                attributes.insert(name.clone(), Real::new(FIRST_STORE));
            }
            widgets::ask_for_keyboard(ui.ctx(), &name);
            costs.insert(name, Real::new(FIRST_COST));
        }
    }
}
