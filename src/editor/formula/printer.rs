//! Writes an expression as a formula, with only the brackets that it needs.

use adjutant_core::model::{Choice, Comparison, Expr, Operator, Real, Tag};

use super::lexer::is_word_letter;
use super::{KEYWORDS, Names, name_of};

/// How tightly a formula holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Sign,
    Power,
    Atom,
}

pub fn print(expr: &Expr, names: Names<'_>) -> String {
    Printer(names).text(expr).0
}

struct Printer<'a>(Names<'a>);

impl Printer<'_> {
    fn within(&self, expr: &Expr, least: Precedence) -> String {
        let (text, precedence) = self.text(expr);
        if precedence < least { format!("({text})") } else { text }
    }

    fn text(&self, expr: &Expr) -> (String, Precedence) {
        use Precedence::*;
        let infix = |left: (&Expr, Precedence),
                     sign: &str,
                     right: (&Expr, Precedence),
                     precedence: Precedence| {
            (
                format!("{} {sign} {}", self.within(left.0, left.1), self.within(right.0, right.1)),
                precedence,
            )
        };
        let joined = |parts: &[Expr], word: &str, least: Precedence| {
            Vec::from_iter(parts.iter().map(|part| self.within(part, least))).join(word)
        };
        let tagged = |actor: &Expr, verb: &str, tag: &Tag| {
            (format!("{} {verb} {}", self.within(actor, Sum), tag_text(tag)), Comparison)
        };
        match expr {
            Expr::Any(parts) if parts.len() > 1 => (joined(parts, " or ", And), Or),
            Expr::All(parts) if parts.len() > 1 => (joined(parts, " and ", Not), And),
            Expr::Not(inner) if let Expr::HasTag(actor, tag) = &**inner => {
                tagged(actor, "lacks", tag)
            }
            Expr::Not(inner) => (format!("not {}", self.within(inner, Not)), Not),
            Expr::HasTag(actor, tag) => tagged(actor, "has", tag),
            Expr::Compare(a, how, b) => infix((a, Sum), sign_of(*how), (b, Sum), Comparison),
            Expr::Same(a, b) => infix((a, Sum), "is", (b, Sum), Comparison),
            Expr::Sees(a, b) => infix((a, Sum), "sees", (b, Sum), Comparison),
            Expr::Add(a, b) => infix((a, Sum), "+", (b, Product), Sum),
            Expr::Subtract(a, b) => infix((a, Sum), "-", (b, Product), Sum),
            Expr::Multiply(a, b) => infix((a, Product), "*", (b, Sign), Product),
            Expr::Divide(a, b) => infix((a, Product), "/", (b, Sign), Product),
            Expr::Remainder(a, b) => infix((a, Product), "%", (b, Sign), Product),
            Expr::Power(a, b) => infix((a, Atom), "^", (b, Sign), Power),
            // Without the brackets, it would be read as a negative number.
            Expr::Negate(inner) if let Expr::Number(number) = **inner => {
                (format!("-({})", exact(number)), Sign)
            }
            Expr::Negate(inner) => (format!("-{}", self.within(inner, Sign)), Sign),
            Expr::Number(number) => (exact(*number), if number.get() < 0.0 { Sign } else { Atom }),
            _ => (self.atom(expr), Atom),
        }
    }

    fn atom(&self, expr: &Expr) -> String {
        let (settings, whole) = (&self.0.project.settings, |expr: &Expr| self.text(expr).0);
        let named = |name: &str, value: &Expr| format!("{}: {}", name_text(name), whole(value));
        let condition = |when: &Expr| (*when != Expr::Always).then(|| named("when", when));
        let children = || expr.children().into_iter().map(whole).collect::<Vec<String>>();
        let (name, arguments): (&str, Vec<String>) = match expr {
            Expr::Text(text) => return quoted(text, '"'),
            Expr::Location(x, y, z) => return format!("({})", point(*x, *y, *z).join(", ")),
            Expr::Var(name) => return name_text(name),
            Expr::Actors(_) => return format!("[{}]", children().join(", ")),
            Expr::Blackboard(actor, name) if settings.attributes.contains_key(name) => {
                ("blackboard", vec![whole(actor), quoted(name, '"')])
            }
            Expr::Attribute(actor, name) | Expr::Blackboard(actor, name) => {
                return format!("{}.{}", self.within(actor, Precedence::Atom), name_text(name));
            }
            Expr::Declared(id, with) => {
                let arguments = Vec::from_iter(with.iter().map(|(name, value)| named(name, value)));
                return format!("{}({})", name_text(id), arguments.join(", "));
            }
            Expr::Always => return self.word("always"),
            Expr::Never => return self.word("never"),
            Expr::Nobody => return self.word("nobody"),
            Expr::Direction(x, y, z) => ("direction", point(*x, *y, *z)),
            Expr::Tag(tag) => ("tag", vec![tag_text(tag)]),
            Expr::Actor(name) => ("actor", vec![quoted(name, '"')]),
            Expr::Command(id) => ("command", vec![quoted(id, '"')]),
            Expr::Kind(id) => ("kind", vec![quoted(id, '"')]),
            Expr::TaskType(id) => ("task", vec![quoted(id, '"')]),
            Expr::Zone(name) => ("zone", vec![quoted(name, '"')]),
            Expr::InZone(at, name) => ("in_zone", vec![whole(at), quoted(name, '"')]),
            Expr::All(_) => ("all", children()),
            Expr::Any(_) => ("any", children()),
            Expr::Curve(input, curve) => {
                let points = curve.0.iter().map(|&(x, y)| format!("({}, {})", exact(x), exact(y)));
                ("curve", [whole(input)].into_iter().chain(points).collect())
            }
            Expr::Find { around, radius, has, lacks, when } => {
                let lists = [("has", has), ("lacks", lacks)]
                    .into_iter()
                    .filter(|(_, tags)| !tags.is_empty());
                let lists = lists.map(|(word, tags)| {
                    format!("{word}: [{}]", Vec::from_iter(tags.iter().map(tag_text)).join(", "))
                });
                (
                    "find",
                    [whole(around), whole(radius)]
                        .into_iter()
                        .chain(lists)
                        .chain(condition(when))
                        .collect(),
                )
            }
            Expr::BestPlace { among, when, score, apart } => {
                let apart = apart.as_ref().map(|apart| named("apart", apart));
                let parts =
                    [Some(whole(among)), condition(when), Some(named("score", score)), apart];
                ("best_place", parts.into_iter().flatten().collect())
            }
            _ => match expr.operator().map(|it: Operator| (name_of(it), children())) {
                Some((name, operands)) if operands.is_empty() => return self.word(&name),
                Some((name, operands)) => return self.call(&name, &operands),
                None => return "?".to_owned(),
            },
        };
        self.call(name, &arguments)
    }

    /// A built-in value that one of the project's names hides can still be written as a call.
    fn word(&self, name: &str) -> String {
        let is_hidden = self.0.variable(name).is_some()
            || self.0.actors.iter().any(|it| it == name)
            || self.0.project.settings.attributes.contains_key(name);
        if is_hidden { self.call(name, &[]) } else { name.to_owned() }
    }

    /// Likewise, a function can be written in capitals.
    fn call(&self, name: &str, arguments: &[String]) -> String {
        let name = if self.0.is_condition(name) { name.to_uppercase() } else { name.to_owned() };
        format!("{name}({})", arguments.join(", "))
    }
}

fn sign_of(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::AtMost => "<=",
        Comparison::AtLeast => ">=",
        Comparison::NotEqual => "!=",
        other => other.label(),
    }
}

fn exact(number: Real) -> String {
    format!("{:?}", number.get()).trim_end_matches(".0").to_owned()
}

fn point(x: Real, y: Real, z: Real) -> Vec<String> {
    [x, y].into_iter().chain((z != Real::ZERO).then_some(z)).map(exact).collect()
}

fn is_plain(name: &str) -> bool {
    name.starts_with(|it: char| !it.is_ascii_digit()) && name.chars().all(is_word_letter)
}

pub fn name_text(name: &str) -> String {
    let is_keyword = KEYWORDS.contains(&&*name.to_lowercase());
    if is_plain(name) && !is_keyword { name.to_owned() } else { quoted(name, '`') }
}

pub fn tag_text(tag: &Tag) -> String {
    if tag.split('.').all(is_plain) { tag.0.clone() } else { quoted(tag, '"') }
}

pub fn quoted(text: &str, quote: char) -> String {
    let inside =
        text.replace('\\', "\\\\").replace(quote, &format!("\\{quote}")).replace('\n', "\\n");
    format!("{quote}{inside}{quote}")
}
