//! This module type-checks values and conditions.

use super::{Compiler, Dependency};
use crate::model::{
    ActorName, Expr, Form, Landmark, Location, NameKind, Operator, Place, Problem, Real, Table,
    Type, limits,
};
use crate::runtime::program::{Code, PlaceQuery, Query, Variable};
use crate::runtime::tag_filter::TagFilter;
use crate::runtime::{ActorId, OrderedMap, Text, Value};

/// What an expression can read.
#[derive(Clone, Copy, Default)]
pub struct Scope<'a> {
    pub variables: &'a [Variable],
    /// The named actors, in a scenario. A scenario's expressions have no unit.
    pub scenario_actors: Option<&'a OrderedMap<ActorName, ActorId>>,
    pub has_candidate: bool,
    pub has_place: bool,
    pub depth: usize,
}

impl<'a> Scope<'a> {
    pub fn of(variables: &'a [Variable]) -> Self {
        Self { variables, ..Self::default() }
    }

    pub(super) fn with_candidate(self) -> Self {
        Self { has_candidate: true, ..self }
    }
}

impl Compiler<'_> {
    pub fn condition(&mut self, expr: &Expr, scope: Scope<'_>, place: &Place) -> Code {
        self.expr(expr, Type::Bool, scope, place)
    }

    /// Compiles an expression that must give a value of type `wanted`.
    pub fn expr(&mut self, expr: &Expr, wanted: Type, scope: Scope<'_>, place: &Place) -> Code {
        if let Some(code) = self.resolve_name(expr, wanted, scope, place) {
            return code.unwrap_or_default();
        }
        let (code, found) = self.infer(expr, scope, place);
        if wanted.accepts(found) {
            return code;
        }
        let [wanted, found] = [wanted, found].map(Type::with_article);
        let message = format!("expected {wanted}, but this is {found}");
        self.error(place, message, format!("put {wanted} here"));
        Code::Broken
    }

    /// Resolves text that names something. Returns `None` if no name is expected here.
    fn resolve_name(
        &mut self,
        expr: &Expr,
        wanted: Type,
        scope: Scope<'_>,
        place: &Place,
    ) -> Option<Option<Code>> {
        Some(match (wanted, expr) {
            (Type::Attribute, Expr::Text(name)) => {
                self.attribute(name, place).map(Code::AttributeName)
            }
            (Type::Variable, Expr::Text(name) | Expr::Var(name)) => {
                self.variable(name, scope.variables, place).map(Code::Var)
            }
            (Type::Entry, Expr::Text(name)) => {
                self.find(&self.pack.entries, NameKind::Entry, name, place).map(Code::EntryName)
            }
            (Type::Route, Expr::Text(name)) => {
                self.use_landmark(Landmark::Route, name, place);
                Some(Code::Const(Value::Text(Text::new("", name))))
            }
            (Type::Variable | Type::Entry, _) => {
                let fix = "give the name as Text(\"…\")";
                self.error(place, format!("expected {}", wanted.with_article()), fix);
                None
            }
            _ => return None,
        })
    }

    pub(super) fn variable(
        &mut self,
        name: &str,
        known: &[Variable],
        place: &Place,
    ) -> Option<usize> {
        let found = known.iter().position(|variable| &*variable.name == name);
        if found.is_none() {
            let names = known.iter().map(|variable| &*variable.name);
            self.report(Problem::unknown(place.clone(), NameKind::Other("variable"), name, names));
        }
        found
    }

    /// Declares variables. Each gets the type of its initial value, which may read earlier ones.
    pub(super) fn variables(
        &mut self,
        values: &Table<Expr>,
        mut variables: Vec<Variable>,
        place: &Place,
    ) -> Vec<Variable> {
        for (name, value) in values.iter() {
            self.begin_text_group(&format!("values.{name}"));
            let (initial, value_type) = self.infer(value, Scope::of(&variables), &place.key(name));
            if value_type == Type::Places {
                let fix = "choose one of them with BestPlace";
                self.error(&place.key(name), "a set of places cannot be stored", fix);
            }
            variables.push(Variable { name: name.as_str().into(), value_type, initial });
        }
        variables
    }

    /// Returns an expression's code and type. An error has type `Any`, so it is reported only once.
    pub(super) fn infer(&mut self, expr: &Expr, scope: Scope<'_>, place: &Place) -> (Code, Type) {
        if scope.depth >= limits::DEPTH {
            self.report_too_deep("value or condition", place);
            return (Code::Broken, Type::Any);
        }
        let scope = Scope { depth: scope.depth + 1, ..scope };
        let Some(code) = self.translate(expr, scope, place) else {
            return (Code::Broken, Type::Any);
        };
        let found = match code {
            Code::Var(slot) => scope.variables[slot].value_type,
            Code::Blackboard(_, entry) => self.pack.entries[entry].value_type,
            _ => expr.result_type(),
        };
        (code, found)
    }

    fn translate(&mut self, expr: &Expr, scope: Scope<'_>, place: &Place) -> Option<Code> {
        let point = |x: &Real, y: &Real, z: &Real| Location { x: x.get(), y: y.get(), z: z.get() };
        let operand = |this: &mut Self, expr: &Expr, wanted: Type, index: usize| {
            Box::new(this.expr(expr, wanted, scope, &place.index(index)))
        };
        Some(match expr {
            Expr::Always => Code::ALWAYS,
            Expr::Never => Code::NEVER,
            Expr::Number(number) => Code::Const(Value::Number(number.get())),
            Expr::Text(text) => Code::Const(Value::Text(self.text(text))),
            Expr::Tag(tag) => Code::Const(Value::Tag(self.tag(tag, place)?)),
            Expr::Location(x, y, z) => Code::Const(Value::Location(point(x, y, z))),
            Expr::Direction(x, y, z) => Code::Const(Value::Direction(point(x, y, z))),
            Expr::Nobody => Code::Const(Value::Actor(None)),
            Expr::Actor(name) => Code::Const(Value::Actor(Some(self.actor(name, scope, place)?))),
            Expr::Command(id) => Code::Const(Value::Command(self.command_index(id, place)?)),
            Expr::TaskType(id) => Code::Const(Value::TaskType(self.task_type_index(id, place)?)),
            Expr::Kind(id) => Code::Const(Value::Kind(self.kind_index(id, place)?)),
            Expr::Var(name) => Code::Var(self.variable(name, scope.variables, place)?),
            Expr::Attribute(actor, name) => Code::Attribute(
                operand(self, actor, Type::Actor, 0),
                self.attribute(name, &place.index(1))?,
            ),
            Expr::Blackboard(actor, name) => Code::Blackboard(
                operand(self, actor, Type::Actor, 0),
                self.find(&self.pack.entries, NameKind::Entry, name, &place.index(1))?,
            ),
            Expr::HasTag(actor, tag) => {
                Code::HasTag(operand(self, actor, Type::Actor, 0), self.tag(tag, &place.index(1))?)
            }
            Expr::Compare(left, comparison, right) => Code::Compare(
                operand(self, left, Type::Number, 0),
                *comparison,
                operand(self, right, Type::Number, 2),
            ),
            Expr::All(items) => Code::All(self.list(items, Type::Bool, scope, place)),
            Expr::Any(items) => Code::Any(self.list(items, Type::Bool, scope, place)),
            Expr::Actors(items) => Code::Actors(self.list(items, Type::Actors, scope, place)),
            Expr::Find { around, radius, has, lacks, when } => {
                let around = self.expr(around, Type::Location, scope, &place.field("around"));
                let radius = self.expr(radius, Type::Number, scope, &place.field("radius"));
                let has = self.tags(has, &place.field("has"));
                let own_filter = TagFilter::new(&has, &self.tags(lacks, &place.field("lacks")));
                let uses_rng = when.any(&|it| {
                    use Expr::{Chance, ChancePerSecond, Declared, Random};
                    matches!(it, Chance(_) | ChancePerSecond(_) | Random(..) | Declared(..))
                });
                let when = self.condition(when, scope.with_candidate(), &place.field("when"));
                let mut filter = own_filter.clone();
                if !uses_rng {
                    filter.require(&when);
                }
                Code::Find(Box::new(Query { around, radius, filter, own_filter, when, uses_rng }))
            }
            Expr::BestPlace { among, when, score, apart } => {
                let judging = Scope { has_place: true, ..scope };
                Code::BestPlace(Box::new(PlaceQuery {
                    among: self.expr(among, Type::Places, scope, &place.field("among")),
                    when: self.condition(when, judging, &place.field("when")),
                    score: self.expr(score, Type::Number, judging, &place.field("score")),
                    apart: (apart.as_ref())
                        .map(|it| self.expr(it, Type::Number, scope, &place.field("apart"))),
                }))
            }
            Expr::Zone(name) => {
                Code::Zone(self.use_landmark(Landmark::Zone, name, &place.index(0)))
            }
            Expr::InZone(at, name) => Code::InZone(
                operand(self, at, Type::Location, 0),
                self.use_landmark(Landmark::Zone, name, &place.index(1)),
            ),
            Expr::Curve(input, curve) => Code::Curve(
                operand(self, input, Type::Number, 0),
                self.curve(curve, &place.index(1))?,
            ),
            Expr::Declared(id, with) => self.declared_condition(id, with, scope, place)?,
            _ => self.operator(expr, scope, place)?,
        })
    }

    fn list(&mut self, items: &[Expr], wanted: Type, scope: Scope<'_>, place: &Place) -> Vec<Code> {
        let list = place.index(0);
        let items = items.iter().enumerate();
        items.map(|(index, item)| self.expr(item, wanted, scope, &list.index(index))).collect()
    }

    pub fn actor(&mut self, name: &ActorName, scope: Scope<'_>, place: &Place) -> Option<ActorId> {
        let Some(actors) = scope.scenario_actors else {
            let fix = "use Unit, Target, a variable, or a search for actors";
            self.error(place, "only a scenario can name an actor", fix);
            return None;
        };
        let found = actors.get(name).copied();
        if found.is_none() {
            let names = actors.keys().map(|n| &**n);
            self.report(Problem::unknown(place.clone(), NameKind::Other("actor"), name, names));
        }
        found
    }

    fn declared_condition(
        &mut self,
        id: &str,
        with: &Table<Expr>,
        scope: Scope<'_>,
        place: &Place,
    ) -> Option<Code> {
        let what = NameKind::Other("declared condition");
        let index = self.find(&self.pack.actions, what, id, &place.index(0));
        let index = self.depend_on(index, Dependency::Action)?;
        let declared = self.pack.content.actions.get(id)?;
        if declared.form != Form::Condition {
            let message = format!("\"{id}\" is an action, not a condition");
            self.error(&place.index(0), message, "use it among a node's actions");
            return None;
        }
        let arguments = self.arguments((id, declared), with, Type::Any, scope, &place.index(1));
        Some(Code::Declared(index, arguments))
    }

    fn operator(&mut self, expr: &Expr, scope: Scope<'_>, place: &Place) -> Option<Code> {
        let Some(operator) = expr.operator() else {
            self.error(place, "Part belongs only in an exported pack", "write the value out");
            return None;
        };
        let signature = operator.signature();
        if operator == Operator::Candidate && !scope.has_candidate {
            let fix = "use it inside Find's condition, Sum or Best";
            self.error(place, "Candidate has no value here", fix);
            return None;
        }
        if operator == Operator::Place && !scope.has_place {
            let fix = "use it in the condition or the score of BestPlace";
            self.error(place, "Place has no value here", fix);
            return None;
        }
        match expr {
            Expr::Area(_, radius) => self.check_area(radius, &place.index(1)),
            Expr::Sees(..)
            | Expr::Seen(_)
            | Expr::Known(_)
            | Expr::LastKnown(..)
            | Expr::SinceSensed(..) => {
                self.output.sense_reads.push(place.clone());
            }
            Expr::Ring(.., count) => {
                self.check_limit(count, "the count", limits::POINTS as f64, &place.index(2));
            }
            _ => {}
        }
        let needs_unit =
            !matches!(operator, Operator::Candidate | Operator::Place | Operator::Time);
        if signature.operands.is_empty() && needs_unit && scope.scenario_actors.is_some() {
            let message = format!("a scenario has no {}", signature.label);
            self.error(place, message, "name an actor, as in Actor(\"red\")");
            return None;
        }
        let operands = expr.children().into_iter().zip(signature.operands).enumerate();
        let operands = operands.map(|(index, (operand, &wanted))| {
            let is_per_actor = index == 1 && matches!(operator, Operator::Sum | Operator::Best);
            let scope = if is_per_actor { scope.with_candidate() } else { scope };
            self.expr(operand, wanted, scope, &place.index(index))
        });
        Some(Code::Operator(operator, operands.collect()))
    }
}
