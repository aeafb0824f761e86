//! The rows for a command's cost, its switch and its autocast.

use adjutant_core::model::{Autocast, Cost, Expr, Policy, Real, Switch, TargetType, Type};
use egui::Ui;

use super::CommandPage;
use crate::editor::form::Form;
use crate::editor::inspector::inherited::edit_override;
use crate::editor::widgets::{self, FieldPath, glyphs, row, within};

impl CommandPage<'_, '_, '_> {
    pub(super) fn cost_ui(&mut self, ui: &mut Ui) {
        let form = &mut *self.page.form;
        let help = "An order that cannot be paid for is rejected.";
        list!(ui, self.cost, "Price", help, |ui: &mut Ui, cost: &mut Cost| {
            within(ui, "cost", |ui| cost_ui(ui, form, cost));
        });
    }

    pub(super) fn switch_and_autocast_ui(&mut self, ui: &mut Ui) {
        let flat = self.command.flatten_onto(&self.ancestry.inherited);
        let form = &mut *self.page.form;
        if flat.policy == Policy::Instant || flat.switches.tag.is_some() {
            let help = "Its button is lit while the unit has the tag.";
            list!(ui, self.switches, "Switch", help, |ui: &mut Ui, switch: &mut Switch| {
                within(ui, "switches", |ui| switch_ui(ui, form, switch));
            });
        }
        let help = "The unit gives itself this order while it is idle.";
        list!(ui, self.autocast, "Casting", help, |ui: &mut Ui, autocast: &mut Autocast| {
            within(ui, "autocast", |ui| autocast_ui(ui, form, autocast, flat.target));
        });
        if flat.policy != Policy::Instant {
            let help = "The cast is inserted in front, and this order goes on afterwards.";
            field!(ui, self.allows_autocast, "Meanwhile", help, |ui, allows| {
                widgets::switch_ui(ui, allows, "Allows autocast");
            });
        }
    }
}

fn cost_ui(ui: &mut Ui, form: &mut Form<'_>, cost: &mut Cost) {
    cost.pays.retain(|name, amount| {
        row(ui, FieldPath::Key("pays", name), name, "", |ui| {
            form.expr_ui(ui, amount, Type::Number);
            !widgets::icon_button(ui, glyphs::X, &format!("Remove the price in {name}")).clicked()
        })
    });
    let add = widgets::add_button(ui, "Add a price");
    if let Some(name) = form.pick_attribute(&add, |name| !cost.pays.contains_key(name)) {
        widgets::request_field_focus(ui.ctx(), FieldPath::Key("pays", &name));
        cost.pays.insert(name, Expr::number(50.0));
    }
    if cost.pays.is_empty() {
        return;
    }
    let help = "The actor whose attributes pay, such as the unit's team.";
    row(ui, "from", "Paid by", help, |ui| form.expr_ui(ui, &mut cost.from, Type::Actor));
    row(ui, "paid", "Paid", "", |ui| widgets::choice_ui(ui, &mut cost.paid));
    row(ui, "refund", "Refund", "What comes back if the order does not succeed.", |ui| {
        let mut percent = Real::new(cost.refund.get() * 100.0);
        if widgets::bounded_number_ui(ui, &mut percent, 0.0, " %").changed() {
            cost.refund = Real::new((percent.get() / 100.0).min(1.0));
        }
    });
}

fn switch_ui(ui: &mut Ui, form: &mut Form<'_>, switch: &mut Switch) {
    let help = "The order flips this tag on the unit.";
    row(ui, "tag", "Switches", help, |ui| form.optional_tag_ui(ui, &mut switch.tag, "No tag"));
    if switch.tag.is_some() {
        let help =
            "For a stance: it sets its tag, and clears those of the switches under this one.";
        row(ui, "among", "One among", help, |ui| {
            form.optional_tag_ui(ui, &mut switch.among, "None")
        });
    }
}

fn autocast_ui(ui: &mut Ui, form: &mut Form<'_>, autocast: &mut Autocast, target: TargetType) {
    let wanted = target.value_type();
    let mut is_set = autocast.is_set();
    row(
        ui,
        FieldPath::Exact("autocast"),
        "Autocast",
        "A right-click on its button turns it on and off.",
        |ui| {
            if widgets::switch_ui(ui, &mut is_set, "Can be autocast").changed() {
                let (target, on) = (wanted.map(|_| Expr::Unit), Some(true));
                *autocast =
                    if is_set { Autocast { target, when: None, on } } else { Autocast::default() };
            }
        },
    );
    if !autocast.is_set() {
        return;
    }
    // No order exists yet, so there are no parameters.
    let parameters = std::mem::take(&mut form.variables);
    if let Some(wanted) = wanted {
        row(ui, "target", "Aims at", "With no value, it is not cast.", |ui| {
            form.optional_expr_ui(ui, &mut autocast.target, wanted, "Choose");
        });
    }
    row(ui, "when", "Only when", "", |ui| {
        edit_override(&mut autocast.when, &Expr::Always, |when| {
            form.condition_ui(ui, when, &Expr::Always)
        });
    });
    form.variables = parameters;
    row(ui, "on", "At first", "", |ui| {
        let mut is_on = autocast.on.unwrap_or(false);
        if widgets::switch_ui(ui, &mut is_on, "It is on").changed() {
            autocast.on = Some(is_on);
        }
    });
}
