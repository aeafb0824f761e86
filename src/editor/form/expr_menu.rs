//! The menu of expressions that can replace a value or a condition.

use adjutant_core::model::{
    Action, ActionCall, Choice, Comparison, Curve, Expr, Form as ActionForm, Landmark, Operator,
    Tag, TagDeclaration, Type,
};
use adjutant_project::sentence::action_title;

use super::{Form, type_in};
use crate::editor::widgets::Item;

/// This radius, in tiles, is large because a search for the nearest actor rarely wants a limit.
pub const NEAREST_RADIUS: f64 = 50.0;

/// The menu offers a fixed value of each of these types.
const FIXED_TYPES: [Type; 8] = {
    use Type::*;
    [Number, Text, Tag, Command, Kind, TaskType, Location, Direction]
};

impl Form<'_> {
    /// Returns every expression of the `expected` type, with `current` as an operand where it fits.
    pub(super) fn replacement_items(
        &self,
        current: Option<&Expr>,
        expected: Type,
    ) -> Vec<Item<Expr>> {
        let mut items = Vec::new();
        if let Some(current) = current {
            self.add_edit_items(current, expected, &mut items);
        }
        let mut offer = |label: &str, group: &'static str, gives: Type, mut expr: Expr| {
            if expected.accepts(gives) {
                self.reuse_as_operand(&mut expr, current);
                items.push(Item::new(label, expr).group(group));
            }
        };
        let unit = || Box::new(self.default_expr(Type::Actor));
        let number = |value: f64| Box::new(Expr::number(value));
        offer("Has a tag", "", Type::Bool, Expr::HasTag(unit(), Tag::default()));
        let lacks_tag = Expr::Not(Box::new(Expr::HasTag(unit(), Tag::default())));
        offer("Lacks a tag", "", Type::Bool, lacks_tag);
        let (left, right) = match self.project.settings.attributes.first() {
            Some((name, full)) => (Box::new(Expr::Attribute(unit(), name.clone())), full.get()),
            None => (number(0.0), 2.0),
        };
        let comparison = Expr::Compare(left, Comparison::Below, number(right / 2.0));
        offer("Compare numbers", "", Type::Bool, comparison);
        if self.actor_names.is_none() {
            let distance = Box::new(Expr::Distance(Box::new(Expr::Unit), Box::new(Expr::Target)));
            let in_range = Expr::Compare(distance, Comparison::AtMost, number(1.5));
            offer("Target is in range (distance)", "", Type::Bool, in_range);
        }
        for ty in FIXED_TYPES {
            offer(&format!("A fixed {}", ty.label()), "", ty, self.default_constant(ty));
        }
        for (name, ty) in &self.variables {
            offer(name, "variable", *ty, Expr::Var(name.clone()));
        }
        for name in self.actor_names().iter() {
            offer(name, "actor", Type::Actor, Expr::Actor(name.as_str().into()));
        }
        let (readings, operators): (Vec<Operator>, _) =
            Operator::ALL.iter().partition(|operator| operator.signature().operands.is_empty());
        for reading in readings.into_iter().filter(|&reading| self.can_read(reading)) {
            offer(reading.signature().label, "", reading.signature().result, reading.starter());
        }
        for name in self.project.settings.attributes.names() {
            offer(name, "attribute", Type::Number, Expr::Attribute(unit(), name.to_owned()));
        }
        for (_, name, entry) in self.pack.entries.iter() {
            offer(name, "blackboard", entry.value_type, Expr::Blackboard(unit(), name.to_owned()));
        }
        let find = |radius: f64, lacks: Vec<Tag>| {
            let when = Box::default();
            Expr::Find { around: unit(), radius: number(radius), has: Vec::new(), lacks, when }
        };
        offer("Find actors nearby", "", Type::Actors, find(5.0, Vec::new()));
        // Otherwise the nearest actor would always be the unit itself.
        let not_self = self.actor_names.is_none().then(|| Tag::from("Relation.Self"));
        let nearest = Expr::First(Box::new(find(NEAREST_RADIUS, Vec::from_iter(not_self))));
        offer("The nearest actor that…", "", Type::Actor, nearest);
        offer("A list of actors", "", Type::Actors, Expr::Actors(Vec::new()));
        for (label, expr) in self.place_items(current) {
            offer(label, "", expr.result_type(), expr);
        }
        for operator in operators {
            let signature = operator.signature();
            let mut expr = operator.starter();
            for (operand, &ty) in expr.children_mut().into_iter().zip(signature.operands) {
                *operand = self.default_expr(ty);
            }
            offer(signature.label, "", signature.result, expr);
        }
        let declared = self.project.actions.iter();
        for (id, action) in declared.filter(|(_, action)| action.form == ActionForm::Condition) {
            let with = self.default_call(id, action).with;
            let condition = Expr::Declared(id.clone(), with);
            offer(&action_title(id, action), "the game's", Type::Bool, condition);
        }
        offer("Nobody", "", Type::Actor, Expr::Nobody);
        offer("Always", "", Type::Bool, Expr::Always);
        offer("Never", "", Type::Bool, Expr::Never);
        if expected == Type::Bool {
            self.add_condition_items(&mut items);
        }
        items
    }

    /// Returns the expressions about places, senses and curves that are not plain operators.
    fn place_items(&self, current: Option<&Expr>) -> Vec<(&'static str, Expr)> {
        let actor = || Box::new(self.default_expr(Type::Actor));
        let zone = || self.landmark_names(Landmark::Zone).into_iter().next().unwrap_or_default();
        let best_place = |when: Expr| Expr::BestPlace {
            among: Box::new(self.default_expr(Type::Places)),
            when: Box::new(when),
            score: Box::new(Expr::Negate(Box::new(Expr::PathLength(
                actor(),
                Box::new(Expr::Place),
            )))),
            apart: None,
        };
        let nearest = |list: fn(Box<Expr>) -> Expr| Expr::First(Box::new(list(actor())));
        let last_known = Expr::LastKnown(actor(), Box::new(nearest(Expr::Known)));
        let exposed = Expr::ClearLine(Box::new(Expr::Place), Box::new(last_known.clone()));
        let input = current.filter(|it| self.type_of(it) == Type::Number).cloned();
        let curve = match input {
            Some(curve @ Expr::Curve(..)) => curve,
            input => Expr::Curve(Box::new(input.unwrap_or(Expr::number(0.5))), Curve::default()),
        };
        vec![
            ("Best place", best_place(Expr::Always)),
            ("Best place: cover", best_place(Expr::Not(Box::new(exposed)))),
            ("Tiles of a zone", Expr::Zone(zone())),
            (
                "Is in a zone",
                Expr::InZone(if self.has_place { Box::new(Expr::Place) } else { actor() }, zone()),
            ),
            ("Response curve", curve),
            ("The nearest actor in sight", nearest(Expr::Seen)),
            ("Sees anybody", Expr::Exists(Box::new(nearest(Expr::Seen)))),
            ("Last known place of the nearest foe", last_known),
        ]
    }

    /// Adds a condition for each variable, attribute and tag, so that typing its name finds one.
    fn add_condition_items(&self, items: &mut Vec<Item<Expr>>) {
        let compare = |name: &str, value: Expr, limit: f64| {
            let (value, limit) = (Box::new(value), Box::new(Expr::number(limit)));
            Item::new(format!("Compare {name}"), Expr::Compare(value, Comparison::Below, limit))
        };
        for (name, ty) in &self.variables {
            let value = Expr::Var(name.clone());
            if *ty == Type::Number {
                items.push(compare(name, value, 1.0).group("variable"));
            } else if *ty == Type::Actor {
                let exists = Expr::Exists(Box::new(value));
                let absent = Expr::Not(Box::new(exists.clone()));
                items.push(Item::new(format!("{name} exists"), exists).group("variable"));
                items.push(Item::new(format!("There is no {name}"), absent).group("variable"));
            }
        }
        for (name, full) in self.project.settings.attributes.iter() {
            let value = Expr::Attribute(Box::new(self.default_expr(Type::Actor)), name.clone());
            items.push(compare(name, value, (full.get() / 2.0).max(1.0)).group("attribute"));
        }
        for TagDeclaration { name, .. } in self.project.tags.iter() {
            let has = Expr::HasTag(Box::new(self.default_expr(Type::Actor)), name.clone());
            items.push(Item::new(format!("Has {name}"), has.clone()).group("tag"));
            items.push(Item::new(format!("Lacks {name}"), Expr::Not(Box::new(has))).group("tag"));
        }
    }

    /// Adds the items that wrap, negate or unwrap the current expression.
    fn add_edit_items(&self, current: &Expr, expected: Type, items: &mut Vec<Item<Expr>>) {
        let mut offer = |label: &str, expr: Expr| items.push(Item::new(label, expr).group("edit"));
        let next = || Expr::HasTag(Box::new(self.default_expr(Type::Actor)), Tag::default());
        if !matches!(current, Expr::Always | Expr::Never) && self.type_of(current) == Type::Bool {
            match current {
                Expr::All(parts) => offer("Any of these", Expr::Any(parts.clone())),
                Expr::Any(parts) => offer("All of these", Expr::All(parts.clone())),
                _ => {}
            }
            let opposite = match current {
                Expr::Not(inner) => (**inner).clone(),
                _ => Expr::Not(Box::new(current.clone())),
            };
            offer("The opposite", opposite);
            offer("This and…", Expr::All(vec![current.clone(), next()]));
            offer("This or…", Expr::Any(vec![current.clone(), next()]));
        }
        if let Some(first) =
            current.children().get(main_operand(current)).filter(|it| self.type_of(it) == expected)
        {
            offer("Only its first part", (*first).clone());
        }
    }

    /// Makes `current` the first operand of `expr` if the types are equal, so that it is not lost.
    fn reuse_as_operand(&self, expr: &mut Expr, current: Option<&Expr>) {
        let Some(current) = current.filter(|it| !matches!(it, Expr::Always | Expr::Never)) else {
            return;
        };
        if current.operator().is_some() && current.operator() == expr.operator() {
            return expr.clone_from(current);
        }
        let slot = main_operand(expr);
        let first = expr.operator().and_then(|it| it.signature().operands.get(slot).copied());
        let is_lacks = matches!(expr, Expr::Not(inner) if matches!(**inner, Expr::HasTag(..)));
        if first == Some(self.type_of(current)) && !is_lacks {
            expr.children_mut().swap_remove(slot).clone_from(current);
        }
    }

    fn can_read(&self, reading: Operator) -> bool {
        match reading {
            Operator::Candidate => self.has_candidate,
            Operator::Place => self.has_place,
            Operator::Time => true,
            _ if self.actor_names.is_some() => false,
            _ => reading.signature().result != Type::Bool || self.in_end_actions,
        }
    }

    pub fn type_of(&self, expr: &Expr) -> Type {
        let declared = match expr {
            Expr::Var(name) => type_in(&self.variables, name),
            Expr::Blackboard(_, name) => {
                self.pack.entries.find(name).map(|entry| self.pack.entries[entry].value_type)
            }
            _ => None,
        };
        declared.unwrap_or_else(|| expr.result_type())
    }

    /// Returns a constant of this type that is valid in the project, if there is one.
    pub fn default_constant(&self, ty: Type) -> Expr {
        let first_name =
            |names: Vec<String>| Expr::Text(names.into_iter().next().unwrap_or_default());
        match ty {
            Type::Command => Expr::Command(self.project.first_command()),
            Type::Kind => {
                let kinds = self.project.kinds.flat().iter();
                let unit = kinds.min_by_key(|(_, it)| (it.bodiless, it.default_command.is_none()));
                Expr::Kind(unit.map(|(id, _)| id.clone()).unwrap_or_default())
            }
            Type::TaskType => Expr::TaskType(self.first_task_type()),
            Type::Attribute => first_name(self.attribute_names()),
            Type::Variable => first_name(self.variable_names()),
            Type::Entry => first_name(self.entry_names()),
            Type::Route => first_name(self.landmark_names(Landmark::Route)),
            Type::Places => {
                Expr::Area(Box::new(self.default_expr(Type::Actor)), Box::new(Expr::number(6.0)))
            }
            _ => ty.default_constant(),
        }
    }

    pub fn default_expr(&self, ty: Type) -> Expr {
        match (ty.starter(), &self.actor_names) {
            _ if ty == Type::Location && self.has_place => Expr::Place,
            (Expr::Unit | Expr::Target, Some(names)) => {
                names.first().map_or(Expr::Nobody, |name| Expr::Actor(name.as_str().into()))
            }
            (Expr::Unit, _) if self.defaults_to_candidate => Expr::Candidate,
            (reading @ (Expr::Unit | Expr::Target), _) => reading,
            _ => self.default_constant(ty),
        }
    }

    pub fn default_call(&self, id: &str, action: &Action) -> ActionCall {
        let needed = action.arguments.iter().filter(|(_, argument)| argument.is_required());
        let with =
            needed.map(|(name, argument)| (name.as_str(), self.default_expr(argument.takes)));
        ActionCall::new(id, with)
    }
}

/// Returns the place of the operand that comes first in an expression's sentence.
fn main_operand(expr: &Expr) -> usize {
    usize::from(matches!(expr, Expr::If(..)))
}
