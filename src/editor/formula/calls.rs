//! Parses the calls in a formula, such as `min(a, b)` and `best_place(area(unit, 6), score: 1)`.

use std::ops::Range;

use adjutant_core::model::{
    AssetKind, Choice, Curve, Expr, Landmark, Operator, Table, Tag, Type, pluralize,
};

use super::lexer::Token;
use super::parser::{Parsed, Parser, Term, unknown};
use super::{FormulaError, folded, name_of, operator_named};

/// The calls that are not operators, each with an example of its use.
pub const FUNCTIONS: [(&str, &str); 14] = [
    ("find", "find(unit, 5, has: [Relation.Hostile], when: …)"),
    ("best_place", "best_place(among, when: …, score: …, apart: …)"),
    ("zone", "zone(\"name\")"),
    ("in_zone", "in_zone(place, \"name\")"),
    ("curve", "curve(value, (0, 1), (5, 0.2))"),
    ("tag", "tag(Status.Stunned)"),
    ("command", "command(\"id\")"),
    ("kind", "kind(\"id\")"),
    ("task", "task(\"id\")"),
    ("actor", "actor(\"name\")"),
    ("direction", "direction(1, 0)"),
    ("blackboard", "blackboard(unit, \"entry\")"),
    ("all", "all(a, b)"),
    ("any", "any(a, b)"),
];

/// A call's arguments, by name.
struct Arguments {
    values: Vec<(String, Term)>,
    /// The lists `has` and `lacks` of a search.
    tags: [Vec<Tag>; 2],
    /// The whole call.
    span: Range<usize>,
}

impl Arguments {
    fn optional(&mut self, name: &str) -> Option<Term> {
        let position = self.values.iter().position(|(held, _)| held == name)?;
        Some(self.values.remove(position).1)
    }

    fn required(&mut self, name: &str) -> Parsed<Term> {
        let span = self.span.clone();
        self.optional(name)
            .ok_or_else(|| FormulaError::new(span, format!("This needs its “{name}”")))
    }
}

impl Parser<'_> {
    /// Reads a call, from just after its opening bracket.
    pub fn call(&mut self, name: &str, span: Range<usize>) -> Parsed<Expr> {
        let project = self.names.project;
        if self.names.is_condition(name) {
            let declared = &project.actions[name].arguments;
            let given = self.arguments(&Vec::from_iter(declared.names()), span)?.values.into_iter();
            let with = given
                .map(|(name, term)| Ok((name.clone(), self.typed(term, declared[&name].takes)?)));
            return Ok(Expr::Declared(name.into(), with.collect::<Parsed<Table<Expr>>>()?));
        }
        let expr = match &*folded(name) {
            "find" => return self.find(span),
            "bestplace" => return self.best_place(span),
            "curve" => return self.curve(),
            "direction" => {
                let parts = self.list(")", Self::formula)?;
                return self.point(parts).map(|[x, y, z]| Expr::Direction(x, y, z));
            }
            joining @ ("all" | "any") => {
                let parts =
                    self.list(")", Self::formula)?.into_iter().map(|it| self.typed(it, Type::Bool));
                return parts.collect::<Parsed<_>>().map(if joining == "all" {
                    Expr::All
                } else {
                    Expr::Any
                });
            }
            "zone" => Expr::Zone(self.zone()?),
            "inzone" => Expr::InZone(self.first_argument(Type::Location)?, self.zone()?),
            "tag" => Expr::Tag(self.tag()?),
            "command" => Expr::Command(self.asset(AssetKind::Command)?.as_str().into()),
            "kind" => Expr::Kind(self.asset(AssetKind::ActorKind)?.as_str().into()),
            "task" => Expr::TaskType(self.asset(AssetKind::TaskType)?.as_str().into()),
            "actor" => {
                let actors = self.names.actors.iter().map(String::as_str).collect();
                Expr::Actor(self.one_of("actor", actors)?.as_str().into())
            }
            "blackboard" => {
                let entries = project.settings.blackboard.names().collect();
                Expr::Blackboard(
                    self.first_argument(Type::Actor)?,
                    self.one_of("blackboard entry", entries)?,
                )
            }
            "always" => Expr::Always,
            "never" => Expr::Never,
            "nobody" => Expr::Nobody,
            _ => return self.operator(name, span),
        };
        self.expect(")").and(Ok(expr))
    }

    fn operator(&mut self, name: &str, span: Range<usize>) -> Parsed<Expr> {
        let Some(operator) = operator_named(name) else {
            let operators: Vec<String> = Operator::ALL.iter().map(|&it| name_of(it)).collect();
            let known = operators.iter().map(String::as_str).chain(FUNCTIONS.map(|(name, _)| name));
            return Err(unknown(span, "function", name, known));
        };
        let names = operator.signature().operand_names;
        let mut arguments = self.arguments(names, span)?;
        self.apply(
            operator,
            names.iter().map(|name| arguments.required(name)).collect::<Parsed<_>>()?,
        )
    }

    /// Reads arguments that are given in the order of `names`, or each as `name: value`.
    fn arguments(&mut self, names: &[&str], call: Range<usize>) -> Parsed<Arguments> {
        let (mut values, mut tags) = (Vec::<(String, Term)>::new(), [Vec::new(), Vec::new()]);
        self.list(")", |this| {
            let (name, span) = if *this.peek(1) == Token::Sign(":") {
                let named = this.name("The name of an argument is missing here")?;
                this.expect(":").and(Ok(named))?
            } else {
                let too_many = || {
                    this.error_here(format!("It takes only {}", pluralize(names.len(), "argument")))
                };
                (names.get(values.len()).ok_or_else(too_many)?.to_string(), call.clone())
            };
            let list = ["has", "lacks"]
                .iter()
                .position(|it| *it == name)
                .filter(|_| names.contains(&"around"));
            if let Some(list) = list.filter(|_| !names.contains(&&*name)) {
                tags[list] =
                    if this.eat("[") { this.list("]", Self::tag)? } else { vec![this.tag()?] };
            } else if !names.contains(&&*name) {
                return Err(unknown(span, "argument", &name, names.iter().copied()));
            } else if values.iter().any(|(given, _)| *given == name) {
                return Err(FormulaError::new(span, format!("“{name}” is given twice")));
            } else {
                values.push((name, this.formula()?));
            }
            Ok(())
        })?;
        Ok(Arguments { values, tags, span: self.span_from(call.start) })
    }

    fn boxed(&self, term: Option<Term>, wanted: Type) -> Parsed<Option<Box<Expr>>> {
        term.map(|term| self.typed(term, wanted).map(Box::new)).transpose()
    }

    fn find(&mut self, span: Range<usize>) -> Parsed<Expr> {
        let mut arguments = self.arguments(&["around", "radius", "when"], span)?;
        let [has, lacks] = std::mem::take(&mut arguments.tags);
        Ok(Expr::Find {
            around: Box::new(self.typed(arguments.required("around")?, Type::Location)?),
            radius: Box::new(self.typed(arguments.required("radius")?, Type::Number)?),
            when: self.boxed(arguments.optional("when"), Type::Bool)?.unwrap_or_default(),
            has,
            lacks,
        })
    }

    fn best_place(&mut self, span: Range<usize>) -> Parsed<Expr> {
        let mut arguments = self.arguments(&["among", "score", "when", "apart"], span)?;
        Ok(Expr::BestPlace {
            among: Box::new(self.typed(arguments.required("among")?, Type::Places)?),
            when: self.boxed(arguments.optional("when"), Type::Bool)?.unwrap_or_default(),
            score: Box::new(self.typed(arguments.required("score")?, Type::Number)?),
            apart: self.boxed(arguments.optional("apart"), Type::Number)?,
        })
    }

    fn curve(&mut self) -> Parsed<Expr> {
        let (input, start) = (self.first_argument(Type::Number)?, self.start());
        let points = self.list(")", |this| {
            this.expect("(")?;
            let parts = this.list(")", Self::formula)?;
            this.point(parts).map(|[x, y, _]| (x, y))
        })?;
        if points.is_empty() || !points.is_sorted_by(|a, b| a.0 <= b.0) {
            let message = "List the points from the lowest input up, as in (0, 1), (5, 0.2)";
            return Err(FormulaError::new(self.span_from(start), message));
        }
        Ok(Expr::Curve(input, Curve(points)))
    }

    fn first_argument(&mut self, wanted: Type) -> Parsed<Box<Expr>> {
        let term = self.formula()?;
        self.expect(",").and(self.typed(term, wanted).map(Box::new))
    }

    fn zone(&mut self) -> Parsed<String> {
        self.one_of("zone", self.names.project.landmark_names(Landmark::Zone))
    }

    fn asset(&mut self, kind: AssetKind) -> Parsed<String> {
        self.one_of(kind.label(), self.names.project.ids(kind))
    }

    fn one_of(&mut self, what: &str, known: Vec<&str>) -> Parsed<String> {
        let (name, span) = self.name("A name is missing here")?;
        if known.contains(&&*name) { Ok(name) } else { Err(unknown(span, what, &name, known)) }
    }
}
