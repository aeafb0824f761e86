//! The editor for expressions, which shows them as sentences whose words open menus.

use adjutant_core::model::{
    AssetKind, Choice, Comparison, Expr, Landmark, Location, Operator, Real, Tag, Type,
    find_action, id_to_title, limits,
};
use adjutant_project::sentence::{self, TemplatePart};
use egui::Ui;

use super::curve::curve_ui;
use super::formula_box::open_formula_text;
use super::{Form, name_choice_ui, tag_prompt};
use crate::editor::judging;
use crate::editor::theme::palette;
use crate::editor::widgets::{self, Item, glyphs};

/// Draws one expression. Each of its words opens a menu that can replace it.
struct ExprEditor<'f, 'a> {
    form: &'f mut Form<'a>,
    expected: Type,
    depth: usize,
    menu_buttons: Vec<egui::Response>,
}

enum MenuChoice {
    Formula,
    /// What was typed into the menu is a formula with an error, which the box shows.
    FixFormula(String),
    Copy,
    Replace(Expr),
}

impl Form<'_> {
    pub fn expr_ui(&mut self, ui: &mut Ui, expr: &mut Expr, expected: Type) {
        if needs_more_room(ui, expr) {
            self.formula_button_ui(ui, expr, expected);
            widgets::under_label_ui(ui, |ui| self.nested_ui(ui, expr, expected, 0));
        } else {
            self.nested_ui(ui, expr, expected, 0);
        }
    }

    /// Edits a value that has a column to itself, without changing its type.
    pub fn typed_value_ui(&mut self, ui: &mut Ui, value: &mut Expr) {
        let expected = self.type_of(value);
        if !widgets::is_at_row_start(ui) && is_long(ui, value) {
            self.formula_button_ui(ui, value, expected);
            ui.end_row();
        }
        self.expr_ui(ui, value, expected);
    }

    /// Edits an expression that reads `Candidate`.
    pub fn candidate_expr_ui(&mut self, ui: &mut Ui, expr: &mut Expr, expected: Type) {
        self.with_candidate(true, |form| form.expr_ui(ui, expr, expected));
    }

    fn formula_button_ui(&self, ui: &mut Ui, expr: &mut Expr, expected: Type) {
        let button = widgets::flat_button(ui, glyphs::FUNCTION, "Formula");
        let button =
            widgets::named(button, &format!("Type {} as a formula", widgets::row_name(ui)));
        if button.clicked() {
            self.open_formula(&button, Some(expr));
        }
        if let Some(typed) = self.formula_box(&button, expected) {
            *expr = typed;
        }
    }

    /// Edits an expression that has a clear button. Returns whether that was clicked.
    fn clearable_ui(&mut self, ui: &mut Ui, expr: &mut Expr, expected: Type) -> bool {
        let name = format!("Clear {}", widgets::row_name(ui));
        let clear = |ui: &mut Ui| widgets::icon_button(ui, glyphs::X, &name).clicked();
        if needs_more_room(ui, expr) {
            let is_cleared = widgets::end_ui(ui, ui.available_rect_before_wrap(), |ui| {
                let is_cleared = clear(ui);
                self.add_condition_ui(ui, expr, expected);
                is_cleared
            });
            self.expr_ui(ui, expr, expected);
            is_cleared
        } else if matches!((&*expr, expected), (Expr::Text(_), Type::Text)) {
            // A text field fills the width, and would push the button onto a line of its own.
            let mut is_cleared = false;
            let field = |ui: &mut Ui| ui.horizontal(|ui| self.nested_ui(ui, expr, expected, 0));
            widgets::with_end(ui, crate::editor::theme::ROW, field, |ui| is_cleared = clear(ui));
            is_cleared
        } else {
            self.expr_ui(ui, expr, expected);
            self.add_condition_ui(ui, expr, expected);
            clear(ui)
        }
    }

    /// Shows a button that adds a second condition, unless `expr` is already a list of them.
    fn add_condition_ui(&self, ui: &mut Ui, expr: &mut Expr, expected: Type) {
        if expected != Type::Bool || matches!(expr, Expr::All(_) | Expr::Any(_)) {
            return;
        }
        let name = format!("Add another condition to {}", widgets::row_name(ui));
        let add = widgets::icon_button(ui, glyphs::PLUS, &name);
        if let Some(picked) = self.pick_expr(&add, None, expected, false) {
            *expr = Expr::All(vec![std::mem::take(expr), picked]);
        }
    }

    /// Shows the menu that replaces or copies `current`, and returns the replacement.
    fn pick_expr(
        &self,
        button: &egui::Response,
        current: Option<&Expr>,
        expected: Type,
        sets_type: bool,
    ) -> Option<Expr> {
        let ctx = &button.ctx;
        let key = egui::Id::new("copied value");
        let wanted = if sets_type { Type::Any } else { expected };
        let items = |typed: &str| {
            let copied = ctx.data(|data| data.get_temp::<(Expr, Type)>(key));
            let paste = copied.filter(|(_, ty)| expected.accepts(*ty)).map(|(expr, _)| {
                let text = sentence::describe_expr(&expr, self.project);
                Item::new(format!("Paste “{text}”"), MenuChoice::Replace(expr)).group("edit")
            });
            let copy = (current.filter(|it| !it.children().is_empty()))
                .map(|_| Item::new("Copy this", MenuChoice::Copy).group("edit"));
            let types = Type::DECLARABLE.into_iter().filter(|&ty| sets_type && ty != expected);
            let types = types.map(|ty| {
                Item::new(id_to_title(ty.label()), self.default_constant(ty)).group("new type")
            });
            let values = self.replacement_items(current, expected).into_iter().chain(types);
            let formula = Item::new("Type a formula…", MenuChoice::Formula).group("edit");
            let values = values.map(|item| item.map(MenuChoice::Replace));
            let typed = (!typed.is_empty()).then(|| {
                let choice = match self.parse_formula(typed, wanted) {
                    Some(expr) => MenuChoice::Replace(expr),
                    None => MenuChoice::FixFormula(typed.to_owned()),
                };
                Item::new(format!("The formula “{typed}”"), choice).group("edit").last()
            });
            [formula].into_iter().chain(copy).chain(paste).chain(values).chain(typed).collect()
        };
        match widgets::pick_with(button, false, items) {
            Some(MenuChoice::Replace(picked)) => {
                tag_prompt::request_if_tag_empty(ctx, [&picked]);
                return Some(picked);
            }
            Some(MenuChoice::Copy) => {
                let copied = (current?.clone(), self.type_of(current?));
                ctx.data_mut(|data| data.insert_temp(key, copied));
            }
            Some(MenuChoice::FixFormula(text)) => open_formula_text(button, text),
            Some(MenuChoice::Formula) => self.open_formula(button, current),
            None => {}
        }
        self.formula_box(button, wanted)
    }

    /// Edits a condition. While it equals `blank`, only an add button is shown.
    pub fn condition_ui(&mut self, ui: &mut Ui, condition: &mut Expr, blank: &Expr) {
        if condition == blank {
            let add = widgets::add_button(ui, "Add a condition");
            let add = widgets::named(add, &format!("Add a condition to {}", widgets::row_name(ui)));
            if let Some(picked) = self.pick_expr(&add, None, Type::Bool, false) {
                *condition = picked;
            }
        } else if self.clearable_ui(ui, condition, Type::Bool) {
            condition.clone_from(blank);
        }
    }

    /// Edits an optional value. `none` is the button's text while there is no value.
    pub fn optional_expr_ui(
        &mut self,
        ui: &mut Ui,
        value: &mut Option<Expr>,
        expected: Type,
        none: &str,
    ) {
        if let Some(expr) = value {
            if self.clearable_ui(ui, expr, expected) {
                *value = None;
            }
        } else {
            let name = format!("Set {}", widgets::row_name(ui));
            let add = widgets::named(widgets::add_button(ui, none), &name);
            *value = add.clicked().then(|| self.default_expr(expected));
        }
    }

    fn nested_ui(&mut self, ui: &mut Ui, expr: &mut Expr, expected: Type, depth: usize) {
        match (expected, &mut *expr) {
            (Type::Variable, Expr::Text(name) | Expr::Var(name)) => {
                return name_choice_ui(ui, name, &self.variable_names());
            }
            (Type::Entry, Expr::Text(name)) => {
                return name_choice_ui(ui, name, &self.entry_names());
            }
            _ => {}
        }
        let mut editor = ExprEditor { form: self, expected, depth, menu_buttons: Vec::new() };
        editor.show(ui, expr);
        for button in editor.menu_buttons {
            let can_change_type = self.can_change_type && depth == 0;
            if let Some(picked) = self.pick_expr(&button, Some(expr), expected, can_change_type) {
                *expr = picked;
            }
        }
    }

    /// Runs `inner` with `Candidate` in scope, if `has_candidate` is set.
    fn with_candidate(&mut self, has_candidate: bool, inner: impl FnOnce(&mut Self)) {
        let outer = (self.has_candidate, self.defaults_to_candidate);
        self.has_candidate |= has_candidate;
        self.defaults_to_candidate |= has_candidate;
        inner(self);
        (self.has_candidate, self.defaults_to_candidate) = outer;
    }
}

/// Returns whether an expression would wrap beside its row's label. It counts parts instead of
/// measuring text, so that typing in a field never moves the field.
fn needs_more_room(ui: &Ui, expr: &Expr) -> bool {
    widgets::is_at_row_start(ui) && is_long(ui, expr)
}

fn is_long(ui: &Ui, expr: &Expr) -> bool {
    /// This is the rough width of one part, with the words that join it.
    const PART_WIDTH: f32 = 68.0;
    let mut pending = vec![expr];
    let mut width = 0.0;
    let room = ui.available_size_before_wrap().x;
    while let Some(part) = pending.pop().filter(|_| width <= room) {
        width += match part {
            Expr::HasTag(..) => 2.0 * PART_WIDTH,
            Expr::BestPlace { .. } | Expr::Curve(..) => f32::INFINITY,
            Expr::Not(_) => 0.0,
            _ => PART_WIDTH,
        };
        pending.extend(part.children());
    }
    width > room && !expr.children().is_empty()
}

fn bracketed_ui(ui: &mut Ui, is_bracketed: bool, content: impl FnOnce(&mut Ui)) {
    if !is_bracketed {
        return content(ui);
    }
    widgets::joining_word_ui(ui, "(");
    content(ui);
    widgets::joining_word_ui(ui, ")");
}

impl ExprEditor<'_, '_> {
    fn show(&mut self, ui: &mut Ui, expr: &mut Expr) {
        let project = self.form.project;
        match expr {
            _ if self.depth > limits::DEPTH => self.value(ui, "…"),
            Expr::Number(number) => {
                let mut typed = None;
                self.field(ui, |ui, _| typed = widgets::number_or_text_ui(ui, number));
                self.take_formula(expr, typed);
            }
            Expr::Text(name) if self.expected == Type::Attribute => {
                self.field(ui, |ui, form| form.attribute_ui(ui, name));
            }
            Expr::Text(name) if self.expected == Type::Route => {
                self.landmark(ui, Landmark::Route, name)
            }
            Expr::Zone(name) => {
                self.text(ui, "tiles of");
                self.landmark(ui, Landmark::Zone, name);
            }
            Expr::InZone(at, name) => {
                self.operand(ui, at, Type::Location);
                self.text(ui, "is in");
                self.landmark(ui, Landmark::Zone, name);
            }
            Expr::Curve(input, curve) => {
                self.text(ui, "curve of");
                self.operand(ui, input, Type::Number);
                ui.end_row();
                let view =
                    self.form.live.and_then(|(preview, tree)| judging::viewpoint(preview, tree));
                curve_ui(ui, curve, view.and_then(|(_, view)| judging::number(&view, input)));
                ui.end_row();
            }
            Expr::BestPlace { .. } => self.best_place_ui(ui, expr),
            Expr::Text(text) => self.field(ui, |ui, _| {
                let width = (ui.max_rect().width() - 20.0).clamp(60.0, 170.0);
                widgets::sized_text_ui(ui, text, "Words", width);
            }),
            Expr::Tag(tag) => self.field(ui, |ui, form| form.tag_ui(ui, tag)),
            Expr::Command(id) => self.asset(ui, AssetKind::Command, &mut id.0),
            Expr::TaskType(id) => self.asset(ui, AssetKind::TaskType, &mut id.0),
            Expr::Kind(id) => self.asset(ui, AssetKind::ActorKind, &mut id.0),
            Expr::Location(x, y, z) => self.field(ui, |ui, form| {
                let mut at = Location::new(x.get(), y.get());
                form.location_ui(ui, &mut at);
                (*x, *y) = (Real::new(at.x), Real::new(at.y));
                // A flat game has no use for it, and a formula can still set it.
                if *z != Real::ZERO {
                    widgets::number_ui(ui, z, " high");
                }
            }),
            Expr::Direction(x, y, z) => self.field(ui, |ui, _| {
                for (coordinate, name) in [(x, "x"), (y, "y"), (z, "Height")] {
                    widgets::number_ui(ui, coordinate, "").on_hover_text(name);
                }
            }),
            Expr::Attribute(actor, name) => {
                let mut typed = None;
                self.operand(ui, actor, Type::Actor);
                self.field(ui, |ui, form| typed = form.read_attribute_ui(ui, name));
                self.take_formula(expr, typed);
            }
            Expr::Blackboard(actor, name) => {
                self.operand(ui, actor, Type::Actor);
                self.field(ui, |ui, form| name_choice_ui(ui, name, &form.entry_names()));
            }
            Expr::HasTag(actor, tag) => self.has_tag_ui(ui, actor, "has", tag),
            Expr::Not(inner) if matches!(**inner, Expr::HasTag(..)) => {
                if let Expr::HasTag(actor, tag) = &mut **inner {
                    self.has_tag_ui(ui, actor, "lacks", tag);
                }
            }
            Expr::Compare(left, comparison, right) => {
                bracketed_ui(ui, sentence::ends_in_clause(left), |ui| {
                    self.operand(ui, left, Type::Number)
                });
                // "is below 50" reads best on one line.
                if ui.available_size_before_wrap().x < 100.0 {
                    ui.end_row();
                }
                self.text(ui, "is");
                let sign = widgets::word_button(ui, comparison.label(), true);
                widgets::choice_menu(&sign, comparison, Comparison::ALL);
                self.operand(ui, right, Type::Number);
            }
            Expr::All(items) => self.list_ui(ui, items, Type::Bool, "all of"),
            Expr::Any(items) => self.list_ui(ui, items, Type::Bool, "any of"),
            Expr::Actors(items) => self.list_ui(ui, items, Type::Actors, "a list of"),
            Expr::Find { .. } => self.find_ui(ui, "actors within", expr),
            Expr::First(found) if matches!(**found, Expr::Find { .. }) => {
                self.find_ui(ui, "nearest within", found);
            }
            Expr::Declared(id, with) => {
                let action = find_action(&project.actions, id);
                let title = action.map_or(id.to_string(), |it| sentence::action_title(id, it));
                self.text(ui, &title);
                for (name, argument) in action.iter().flat_map(|action| action.arguments.iter()) {
                    widgets::joining_word_ui(ui, name);
                    self.form.argument_ui(ui, with, name, argument, argument.takes);
                }
                super::calls::unknown_entries_ui(ui, with, |name| {
                    action.is_none_or(|action| action.arguments.contains_key(name))
                });
            }
            _ => match expr.operator().filter(|_| !expr.children().is_empty()) {
                Some(operator) => self.operator_ui(ui, operator, expr),
                None => self.value(ui, &sentence::describe_expr(expr, project)),
            },
        }
    }

    fn operator_ui(&mut self, ui: &mut Ui, operator: Operator, expr: &mut Expr) {
        let signature = operator.signature();
        let is_bracketed = self.depth > 0 && sentence::needs_brackets(expr);
        let is_aggregate = matches!(operator, Operator::Sum | Operator::Best);
        let mut operands = expr.children_mut();
        let mut parts = sentence::parse_template(signature.sentence).peekable();
        bracketed_ui(ui, is_bracketed, |ui| {
            while let Some(part) = parts.next() {
                match part {
                    TemplatePart::Text(text) => self.text(ui, text.trim()),
                    TemplatePart::Placeholder(slot) => {
                        let at = slot.parse().unwrap_or(0);
                        let runs_on =
                            parts.peek().is_some() && sentence::ends_in_clause(operands[at]);
                        let (expected, depth) = (signature.operands[at], self.depth + 1);
                        self.form.with_candidate(is_aggregate && at == 1, |form| {
                            bracketed_ui(ui, runs_on, |ui| {
                                form.nested_ui(ui, operands[at], expected, depth)
                            });
                        });
                    }
                }
            }
        });
    }

    fn find_ui(&mut self, ui: &mut Ui, title: &str, find: &mut Expr) {
        let Expr::Find { around, radius, has, lacks, when } = find else { return };
        self.text(ui, title);
        self.operand(ui, radius, Type::Number);
        self.text(ui, "of");
        self.operand(ui, around, Type::Location);
        let colors = palette(ui);
        for (word, tags, tone) in [("with", has, colors.good), ("without", lacks, colors.bad)] {
            self.new_line(ui, word);
            let name = format!("{}, {word}", widgets::row_name(ui));
            self.form.named_tags_ui(ui, &name, tags, tone);
        }
        self.new_line(ui, "where");
        self.form.with_candidate(true, |form| form.nested_ui(ui, when, Type::Bool, self.depth + 1));
    }

    fn best_place_ui(&mut self, ui: &mut Ui, query: &mut Expr) {
        let Expr::BestPlace { among, when, score, apart } = query else { return };
        self.text(ui, "best place among");
        self.operand(ui, among, Type::Places);
        let outer = std::mem::replace(&mut self.form.has_place, true);
        self.new_line(ui, "where");
        self.operand(ui, when, Type::Bool);
        self.new_line(ui, "by highest");
        self.operand(ui, score, Type::Number);
        self.form.has_place = outer;
        self.new_line(ui, "apart from others by");
        widgets::optional_ui(ui, apart, "no distance", Box::new(Expr::number(1.5)), |ui, apart| {
            self.operand(ui, apart, Type::Number);
        });
    }

    fn landmark(&mut self, ui: &mut Ui, landmark: Landmark, name: &mut String) {
        self.field(ui, |ui, form| name_choice_ui(ui, name, &form.landmark_names(landmark)));
    }

    fn has_tag_ui(&mut self, ui: &mut Ui, actor: &mut Expr, verb: &str, tag: &mut Tag) {
        self.operand(ui, actor, Type::Actor);
        self.text(ui, verb);
        self.form.tag_ui(ui, tag);
    }

    fn list_ui(&mut self, ui: &mut Ui, items: &mut Vec<Expr>, ty: Type, title: &str) {
        self.text(ui, title);
        let add = widgets::icon_button(ui, glyphs::PLUS, &format!("Add to {title}"));
        items.extend(self.form.pick_expr(&add, None, ty, false));
        let mut removed = None;
        for (index, item) in items.iter_mut().enumerate() {
            ui.end_row();
            // Indent a wrapped item past the buttons, so that it reads as one item.
            ui.horizontal_top(|ui| {
                let name = format!("Remove part {}", index + 1);
                if widgets::icon_button(ui, glyphs::MINUS_CIRCLE, &name).clicked() {
                    removed = Some(index);
                }
                ui.vertical(|ui| ui.horizontal_wrapped(|ui| self.operand(ui, item, ty)));
            });
        }
        if let Some(index) = removed {
            items.remove(index);
        }
    }

    fn new_line(&self, ui: &mut Ui, word: &str) {
        ui.end_row();
        ui.add_space(10.0 * self.depth.min(6) as f32);
        widgets::joining_word_ui(ui, word);
    }

    fn operand(&mut self, ui: &mut Ui, operand: &mut Expr, expected: Type) {
        self.form.nested_ui(ui, operand, expected, self.depth + 1);
    }

    fn text(&mut self, ui: &mut Ui, text: &str) {
        self.menu_buttons.push(widgets::word_button(ui, text, false));
    }

    fn value(&mut self, ui: &mut Ui, text: &str) {
        self.menu_buttons.push(widgets::word_button(ui, text, true));
    }

    fn asset(&mut self, ui: &mut Ui, kind: AssetKind, id: &mut String) {
        self.field(ui, |ui, form| form.asset_ui(ui, kind, id));
    }

    /// Shows a widget that handles its own clicks, followed by a button for the menu.
    fn field(&mut self, ui: &mut Ui, field: impl FnOnce(&mut Ui, &mut Form<'_>)) {
        field(ui, self.form);
        // The button overhangs the margin instead of wrapping onto a line of its own.
        let room = ui.available_rect_before_wrap();
        let rect = egui::Rect::from_min_size(
            ui.cursor().min,
            egui::vec2(widgets::CARET_WIDTH, room.height()),
        );
        let name = format!("Change what {} is", widgets::row_name(ui));
        let builder = egui::UiBuilder::new().max_rect(rect).layout(egui::Layout::default());
        self.menu_buttons.push(widgets::caret_button(&mut ui.new_child(builder), &name));
        ui.add_space(room.width().clamp(0.0, rect.width() + ui.spacing().item_spacing.x));
    }

    /// Replaces a number with the formula that was typed into its field, or shows the error in it.
    fn take_formula(&self, expr: &mut Expr, typed: Option<String>) {
        let Some((text, button)) = typed.zip(self.menu_buttons.last()) else { return };
        match self.form.parse_formula(&text, Type::Number) {
            Some(formula) => *expr = formula,
            None => open_formula_text(button, text),
        }
    }
}
