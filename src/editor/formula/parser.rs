//! Parses the operators of a formula, from the loosest to the tightest, and checks their types.

use std::ops::Range;

use adjutant_core::model::{Choice, Comparison, Expr, Operator, Real, Tag, Type, limits, suggest};

use super::lexer::{Token, tokens};
use super::{FormulaError, KEYWORDS, Names, name_of, operator_named};

pub type Parsed<T> = Result<T, FormulaError>;

/// An expression, and the bytes of the text that it came from.
pub struct Term {
    pub expr: Expr,
    pub span: Range<usize>,
}

pub struct Parser<'a> {
    pub names: Names<'a>,
    tokens: Vec<(Token, Range<usize>)>,
    position: usize,
    depth: usize,
}

pub fn parse(text: &str, wanted: Type, names: Names<'_>) -> Parsed<Expr> {
    let mut parser = Parser { names, tokens: tokens(text)?, position: 0, depth: 0 };
    let term = parser.formula()?;
    match parser.peek(0) {
        Token::End => parser.typed(term, wanted),
        Token::Sign(",") => {
            Err(parser.error_here("A comma cannot be here. A fraction takes a point, as in 0.5"))
        }
        _ => Err(parser.error_here("An operator is missing before this")),
    }
}

impl Parser<'_> {
    pub fn peek(&self, ahead: usize) -> &Token {
        self.tokens.get(self.position + ahead).map_or(&Token::End, |(token, _)| token)
    }

    pub fn next(&mut self) -> (Token, Range<usize>) {
        let token = self.tokens[self.position].clone();
        self.position = (self.position + 1).min(self.tokens.len() - 1);
        token
    }

    /// Skips a sign or a keyword, if it comes next.
    pub fn eat(&mut self, wanted: &str) -> bool {
        let is_next = match self.peek(0) {
            Token::Sign(sign) => *sign == wanted,
            Token::Word(word) => word.eq_ignore_ascii_case(wanted),
            _ => false,
        };
        self.position += usize::from(is_next);
        is_next
    }

    pub fn expect(&mut self, sign: &str) -> Parsed<()> {
        if self.eat(sign) {
            Ok(())
        } else {
            Err(self.error_here(format!("“{sign}” is missing here")))
        }
    }

    pub fn error_here(&self, message: impl Into<String>) -> FormulaError {
        FormulaError::new(self.tokens[self.position].1.clone(), message)
    }

    pub fn start(&self) -> usize {
        self.tokens[self.position].1.start
    }

    /// Returns the bytes from `start` to the end of the last token that was read.
    pub fn span_from(&self, start: usize) -> Range<usize> {
        start..self.tokens[self.position.saturating_sub(1)].1.end.max(start)
    }

    /// Makes a term of what has been read since `start`, unless it is nested too deeply.
    fn term(&self, start: usize, expr: Expr) -> Parsed<Term> {
        fn height(expr: &Expr) -> usize {
            1 + expr.children().into_iter().map(height).max().unwrap_or(0)
        }
        let span = self.span_from(start);
        if height(&expr) > limits::DEPTH { Err(too_deep(span)) } else { Ok(Term { expr, span }) }
    }

    pub fn typed(&self, term: Term, wanted: Type) -> Parsed<Expr> {
        let found = self.names.type_of(&term.expr);
        let [wanted_name, found_name] = [wanted, found].map(Type::with_article);
        let error = || {
            FormulaError::new(
                term.span,
                format!("This is {found_name}, and {wanted_name} belongs here"),
            )
        };
        wanted.accepts(found).then_some(term.expr).ok_or_else(error)
    }

    pub fn apply(&self, operator: Operator, operands: Vec<Term>) -> Parsed<Expr> {
        let mut expr = operator.starter();
        let slots = expr.children_mut().into_iter().zip(operator.signature().operands);
        for ((slot, &wanted), operand) in slots.zip(operands) {
            *slot = self.typed(operand, wanted)?;
        }
        Ok(expr)
    }

    fn nested(&mut self, inner: fn(&mut Self) -> Parsed<Term>) -> Parsed<Term> {
        if self.depth == limits::DEPTH {
            return Err(too_deep(self.span_from(0)));
        }
        self.depth += 1;
        let term = inner(self);
        self.depth -= 1;
        term
    }

    pub fn formula(&mut self) -> Parsed<Term> {
        self.nested(|this| {
            this.joined("or", Expr::Any, |this| this.joined("and", Expr::All, Self::negation))
        })
    }

    fn joined(
        &mut self,
        word: &str,
        join: fn(Vec<Expr>) -> Expr,
        part: fn(&mut Self) -> Parsed<Term>,
    ) -> Parsed<Term> {
        let (start, mut parts) = (self.start(), vec![part(self)?]);
        while self.eat(word) {
            parts.push(part(self)?);
        }
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        let parts = parts.into_iter().map(|term| self.typed(term, Type::Bool));
        self.term(start, join(parts.collect::<Parsed<_>>()?))
    }

    fn negation(&mut self) -> Parsed<Term> {
        let start = self.start();
        if !self.eat("not") {
            return self.comparison();
        }
        let operand = self.nested(Self::negation)?;
        self.term(start, self.apply(Operator::Not, vec![operand])?)
    }

    fn comparison(&mut self) -> Parsed<Term> {
        let (start, left) = (self.start(), self.sum()?);
        let not = |expr: Expr| Expr::Not(Box::new(expr));
        let expr = if let Some(word) = ["has", "lacks"].into_iter().find(|it| self.eat(it)) {
            let has = Expr::HasTag(Box::new(self.typed(left, Type::Actor)?), self.tag()?);
            if word == "has" { has } else { not(has) }
        } else if let Some(word) = ["is", "sees"].into_iter().find(|it| self.eat(it)) {
            let (is_negated, right) = (word == "is" && self.eat("not"), self.sum()?);
            let expr = self.apply(
                if word == "is" { Operator::Same } else { Operator::Sees },
                vec![left, right],
            )?;
            if is_negated { not(expr) } else { expr }
        } else if let Some(&how) = Comparison::ALL.iter().find(|it| self.eat(it.label())) {
            let right = self.sum()?;
            let is_number = Type::Number.accepts(self.names.type_of(&left.expr));
            match how {
                Comparison::Equal if !is_number => self.apply(Operator::Same, vec![left, right])?,
                Comparison::NotEqual if !is_number => {
                    not(self.apply(Operator::Same, vec![left, right])?)
                }
                _ => {
                    let [left, right] =
                        [left, right].map(|it| self.typed(it, Type::Number).map(Box::new));
                    Expr::Compare(left?, how, right?)
                }
            }
        } else {
            return Ok(left);
        };
        self.term(start, expr)
    }

    fn sum(&mut self) -> Parsed<Term> {
        use Operator::{Add, Divide, Multiply, Remainder, Subtract};
        self.chain(&[("+", Add), ("-", Subtract)], |this| {
            this.chain(&[("*", Multiply), ("/", Divide), ("%", Remainder)], Self::signed)
        })
    }

    fn chain(
        &mut self,
        signs: &[(&str, Operator)],
        part: fn(&mut Self) -> Parsed<Term>,
    ) -> Parsed<Term> {
        let (start, mut left) = (self.start(), part(self)?);
        while let Some(&(_, operator)) = signs.iter().find(|(sign, _)| self.eat(sign)) {
            let right = part(self)?;
            left = self.term(start, self.apply(operator, vec![left, right])?)?;
        }
        Ok(left)
    }

    fn signed(&mut self) -> Parsed<Term> {
        let start = self.start();
        if !self.eat("-") {
            return self.power();
        }
        let is_literal = matches!(self.peek(0), Token::Number(_));
        let expr = match self.nested(Self::signed)? {
            Term { expr: Expr::Number(number), .. } if is_literal => Expr::number(-number.get()),
            operand => self.apply(Operator::Negate, vec![operand])?,
        };
        self.term(start, expr)
    }

    fn power(&mut self) -> Parsed<Term> {
        let (start, base) = (self.start(), self.member()?);
        let exponent = if self.eat("²") {
            self.term(start, Expr::number(2.0))?
        } else if self.eat("^") {
            self.nested(Self::signed)?
        } else {
            return Ok(base);
        };
        self.term(start, self.apply(Operator::Power, vec![base, exponent])?)
    }

    /// Reads a value, and then any `.name` of an attribute or a blackboard entry.
    fn member(&mut self) -> Parsed<Term> {
        let start = self.start();
        let atom = self.atom()?;
        let mut term = self.term(start, atom)?;
        while self.eat(".") {
            let (actor, settings) =
                (Box::new(self.typed(term, Type::Actor)?), &self.names.project.settings);
            let (name, span) = self.name("The name of an attribute is missing here")?;
            let expr = if settings.attributes.contains_key(&name) {
                Expr::Attribute(actor, name)
            } else if settings.blackboard.contains_key(&name) {
                Expr::Blackboard(actor, name)
            } else {
                let known = settings.attributes.names().chain(settings.blackboard.names());
                return Err(unknown(span, "attribute", &name, known));
            };
            term = self.term(start, expr)?;
        }
        Ok(term)
    }

    pub fn name(&mut self, if_missing: &str) -> Parsed<(String, Range<usize>)> {
        match self.next() {
            (Token::Word(name) | Token::Quoted(name) | Token::Text(name), span) => Ok((name, span)),
            (_, span) => Err(FormulaError::new(span, if_missing)),
        }
    }

    /// Reads a dotted tag, and returns it as the project spells it.
    pub fn tag(&mut self) -> Parsed<Tag> {
        let (start, mut parts) = (self.start(), Vec::new());
        while parts.is_empty() || self.eat(".") {
            parts.push(self.name("A tag is missing here")?.0);
        }
        let (typed, known) = (parts.join("."), self.names.project.tag_names());
        let exact = known.iter().find(|it| **it == typed);
        let found =
            exact.or_else(|| known.iter().find(|it| it.to_lowercase() == typed.to_lowercase()));
        let error = || unknown(self.span_from(start), "tag", &typed, known.iter().copied());
        found.map(|&name| Tag::from(name)).ok_or_else(error)
    }

    fn atom(&mut self) -> Parsed<Expr> {
        match self.next() {
            (Token::Number(number), _) => Ok(Expr::number(number)),
            (Token::Text(text), _) => Ok(Expr::Text(text)),
            (Token::Sign("("), _) => {
                let mut parts = self.list(")", Self::formula)?;
                match parts.len() {
                    1 => Ok(parts.remove(0).expr),
                    _ => self.point(parts).map(|[x, y, z]| Expr::Location(x, y, z)),
                }
            }
            (Token::Sign("["), _) => {
                let items = self.list("]", Self::formula)?.into_iter();
                items
                    .map(|it| self.typed(it, Type::Actors))
                    .collect::<Parsed<_>>()
                    .map(Expr::Actors)
            }
            (Token::Word(word), span) if KEYWORDS.contains(&&*word.to_lowercase()) => {
                Err(FormulaError::new(span, "A value is missing before this"))
            }
            (Token::Word(name) | Token::Quoted(name), span) if self.eat("(") => {
                self.call(&name, span)
            }
            (Token::Word(name), span) => self.named_value(name, span, true),
            (Token::Quoted(name), span) => self.named_value(name, span, false),
            (_, span) => Err(FormulaError::new(span, "A value is missing here")),
        }
    }

    /// The project's own names come before the built-in ones.
    fn named_value(&self, name: String, span: Range<usize>, may_be_builtin: bool) -> Parsed<Expr> {
        let Names { project, variables, actors } = self.names;
        let reading = operator_named(&name).filter(|it| it.signature().operands.is_empty());
        let builtin = reading.map(Operator::starter).or(match &*name.to_lowercase() {
            "always" | "true" => Some(Expr::Always),
            "never" | "false" => Some(Expr::Never),
            "nobody" => Some(Expr::Nobody),
            _ => None,
        });
        if self.names.variable(&name).is_some() {
            Ok(Expr::Var(name))
        } else if actors.contains(&name) {
            Ok(Expr::Actor(name.as_str().into()))
        } else if project.settings.attributes.contains_key(&name) {
            Ok(Expr::Attribute(Box::new(Expr::Unit), name))
        } else if let Some(expr) = builtin.filter(|_| may_be_builtin) {
            Ok(expr)
        } else if name.eq_ignore_ascii_case("distance") {
            Ok(Expr::Distance(Box::new(Expr::Unit), Box::new(Expr::Target)))
        } else if project.kinds.flat().contains_key(&*name) {
            Ok(Expr::Kind(name.as_str().into()))
        } else {
            let readings = Operator::ALL.iter().filter(|it| it.signature().operands.is_empty());
            let readings: Vec<String> = readings.map(|&it| name_of(it)).collect();
            let own = variables.iter().map(|(name, _)| name).chain(actors).chain(&readings);
            Err(unknown(
                span,
                "value",
                &name,
                own.map(String::as_str).chain(project.settings.attributes.names()),
            ))
        }
    }

    /// Reads items with commas between them, up to the sign that closes the list.
    pub fn list<T>(
        &mut self,
        closing: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(closing) {
            items.push(item(self)?);
            if !self.eat(",") {
                self.expect(closing)?;
                break;
            }
        }
        Ok(items)
    }

    /// Returns the coordinates of two or three plain numbers.
    pub fn point(&self, parts: Vec<Term>) -> Parsed<[Real; 3]> {
        let span = self.span_from(parts.first().map_or(self.start(), |it| it.span.start));
        match Vec::from_iter(parts.into_iter().map(|it| it.expr))[..] {
            [Expr::Number(x), Expr::Number(y)] => Ok([x, y, Real::ZERO]),
            [Expr::Number(x), Expr::Number(y), Expr::Number(z)] => Ok([x, y, z]),
            _ => Err(FormulaError::new(span, "A point is two plain numbers, as in (3, 4)")),
        }
    }
}

fn too_deep(span: Range<usize>) -> FormulaError {
    FormulaError::new(span, format!("This is nested deeper than the limit of {}", limits::DEPTH))
}

pub fn unknown<'a>(
    span: Range<usize>,
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> FormulaError {
    FormulaError::new(span, format!("There is no {what} “{name}”; {}", suggest(name, known)))
}
