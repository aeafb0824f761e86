//! Describes expressions, action calls and transitions in English.

use adjutant_core::model::catalog::Builtin;
use adjutant_core::model::{
    Action, ActionCall, AssetKind, Choice, Destination, Expr, Operator, Priority, Real, Table, Tag,
    Transition, Trigger, Type, find_action, id_to_title,
};

use crate::Project;

pub enum TemplatePart<'a> {
    Text(&'a str),
    /// This is a name that stood between braces.
    Placeholder(&'a str),
}

pub fn parse_template(template: &str) -> impl Iterator<Item = TemplatePart<'_>> {
    let parts = template.split(['{', '}']).enumerate().filter(|(_, part)| !part.is_empty());
    parts.map(|(index, part)| {
        if index % 2 == 0 { TemplatePart::Text(part) } else { TemplatePart::Placeholder(part) }
    })
}

fn fill_template(template: &str, slot: impl Fn(&str) -> String) -> String {
    let filled = parse_template(template).map(|part| match part {
        TemplatePart::Text(text) => text.to_owned(),
        TemplatePart::Placeholder(name) => slot(name),
    });
    filled.collect()
}

pub fn needs_brackets(expr: &Expr) -> bool {
    use Operator::{Add, Divide, If, Multiply, Power, Remainder, Subtract};
    matches!(expr.operator(), Some(Add | Subtract | Multiply | Divide | Remainder | Power | If))
}

/// Returns whether an expression's sentence ends in a clause of its own, into which any words after
/// it would run.
pub fn ends_in_clause(expr: &Expr) -> bool {
    match expr {
        Expr::Find { when, .. } => **when != Expr::Always,
        Expr::BestPlace { .. } => true,
        Expr::First(actors) | Expr::Count(actors) => ends_in_clause(actors),
        _ => false,
    }
}

pub fn describe_expr(expr: &Expr, project: &Project) -> String {
    let inner = |expr: &Expr| match expr {
        Expr::All(_) | Expr::Any(_) => format!("({})", describe_expr(expr, project)),
        _ if needs_brackets(expr) || ends_in_clause(expr) => {
            format!("({})", describe_expr(expr, project))
        }
        _ => describe_expr(expr, project),
    };
    let list = |items: &[Expr], between: &str, empty: &str| match items {
        [] => empty.to_owned(),
        _ => items.iter().map(inner).collect::<Vec<_>>().join(between),
    };
    let tags = |word: &str, tags: &[Tag]| {
        tags.iter().map(|tag| format!(" {word} {tag}")).collect::<String>()
    };
    let search = |find: &Expr| {
        let Expr::Find { around, radius, has, lacks, when } = find else { return String::new() };
        let filters = format!("{}{}", tags("with", has), tags("without", lacks));
        let text = format!("within {} of {}{filters}", inner(radius), inner(around));
        if **when == Expr::Always { text } else { format!("{text} where {}", inner(when)) }
    };
    match expr {
        Expr::Always => "always".to_owned(),
        Expr::Never => "never".to_owned(),
        Expr::Number(number) => number.to_string(),
        Expr::Text(text) => format!("“{text}”"),
        Expr::Tag(tag) => tag.to_string(),
        Expr::Location(x, y, _) => format!("{x}, {y}"),
        Expr::Direction(x, y, _) => format!("along {x}, {y}"),
        Expr::Nobody => "nobody".to_owned(),
        Expr::Actor(name) => name.to_string(),
        Expr::Command(id) => project.title(&AssetKind::Command.with_id(id)),
        Expr::TaskType(id) => project.title(&AssetKind::TaskType.with_id(id)),
        Expr::Kind(id) => project.title(&AssetKind::ActorKind.with_id(id)),
        Expr::Var(name) => name.clone(),
        Expr::Attribute(actor, name) | Expr::Blackboard(actor, name) => {
            // "squad of Unit’s morale" would read as the squad of a morale.
            let (is_simple, actor) = (actor.children().is_empty(), inner(actor));
            if is_simple { format!("{actor}’s {name}") } else { format!("{name} of {actor}") }
        }
        Expr::HasTag(actor, tag) => format!("{} has {tag}", inner(actor)),
        Expr::Not(negated) if let Expr::HasTag(actor, tag) = &**negated => {
            format!("{} lacks {tag}", inner(actor))
        }
        Expr::Not(negated) if let Expr::ClearLine(from, to) = &**negated => {
            format!("the line from {} to {} is blocked", inner(from), inner(to))
        }
        Expr::Not(negated) if let Expr::InCover(place, threat) = &**negated => {
            format!("{} is not in cover from {}", inner(place), inner(threat))
        }
        Expr::Not(negated) if let Expr::Exists(actor) = &**negated => {
            format!("there is no {}", inner(actor))
        }
        Expr::Distance(from, to) if (&**from, &**to) == (&Expr::Unit, &Expr::Target) => {
            "distance".to_owned()
        }
        Expr::Cost(ability, attribute) if let Expr::Text(name) = &**attribute => {
            format!("cost of {} in {name}", inner(ability))
        }
        Expr::Compare(left, how, right) => {
            let [left, right] = [left, right].map(|side| match &**side {
                side if ends_in_clause(side) || matches!(side, Expr::If(..)) => inner(side),
                side => describe_expr(side, project),
            });
            format!("{left} {} {right}", how.label())
        }
        Expr::Count(actors) => format!("number of {}", describe_expr(actors, project)),
        Expr::All(items) => list(items, " and ", "always"),
        Expr::Any(items) => list(items, " or ", "never"),
        Expr::Actors(items) => list(items, ", ", "no actors"),
        Expr::Find { .. } => format!("actors {}", search(expr)),
        Expr::First(found) if matches!(**found, Expr::Find { .. }) => {
            format!("nearest {}", search(found))
        }
        Expr::First(seen) if let Expr::Seen(actor) = &**seen => {
            format!("nearest seen by {}", inner(actor))
        }
        Expr::First(known) if let Expr::Known(actor) = &**known => {
            format!("nearest known to {}", inner(actor))
        }
        Expr::Zone(name) => format!("tiles of {name}"),
        Expr::InZone(at, name) => format!("{} is in {name}", inner(at)),
        Expr::Curve(input, _) => format!("curve of {}", inner(input)),
        Expr::BestPlace { among, when, score, .. } => {
            let when = (**when != Expr::Always).then(|| format!(" where {}", inner(when)));
            format!(
                "best of {}{}, scored by {}",
                inner(among),
                when.unwrap_or_default(),
                inner(score)
            )
        }
        Expr::Declared(id, with) => call_summary(id, with, project),
        _ => expr.operator().map_or("?".to_owned(), |operator| {
            let operands = expr.children();
            fill_template(operator.signature().sentence, |slot| {
                slot.parse().map_or(String::new(), |at: usize| inner(operands[at]))
            })
        }),
    }
}

pub fn describe_call(call: &ActionCall, project: &Project) -> String {
    let text = call_summary(&call.action, &call.with, project);
    let text = text.replace("+ -", "− ").replace("+ −", "− ");
    match &call.when {
        Expr::Always => text,
        when => format!("{text} if {}", describe_expr(when, project)),
    }
}

fn call_summary(id: &str, with: &Table<Expr>, project: &Project) -> String {
    let Some(action) = find_action(&project.actions, id) else { return format!("{id}?") };
    if action.summary.is_empty() {
        return action_title(id, action);
    }
    // Put the change first, when the expression for the actor is long.
    let is_long = with.get("actor").is_some_and(|it| !it.children().is_empty());
    // A unit reads well only after a number.
    let is_formula = |name: &str| with.get(name).is_some_and(|it| !matches!(it, Expr::Number(_)));
    let has_target = with.get("target").is_some_and(|it| *it != Expr::Nobody);
    let template = match Builtin::find(&project.actions, id) {
        Some(Builtin::ChangeAttribute) if is_long => "{attribute} + {by} for {actor}",
        Some(Builtin::SetAttribute) if is_long => "Set {attribute} to {to} for {actor}",
        Some(Builtin::Wait) if is_formula("seconds") => "Wait (seconds: {seconds})",
        Some(Builtin::Dash) if is_formula("distance") => "Dash toward {toward} (tiles: {distance})",
        Some(Builtin::WalkRoute) if !with.contains_key("route") => "Walk its route",
        Some(Builtin::IssueOrder) if has_target => "Issue {command} on {target} to {unit}",
        Some(Builtin::AppendOrder) if has_target => "Append {command} on {target} for {unit}",
        Some(Builtin::InsertOrder) if has_target => "Insert {command} on {target} for {unit}",
        Some(Builtin::MoveTo) if with.contains_key("within") => "Move to within {within} of {to}",
        Some(Builtin::AddTag) if with.contains_key("seconds") => {
            "Add {tag} to {actor} (seconds: {seconds})"
        }
        Some(Builtin::Spawn) => match (with.contains_key("count"), with.contains_key("at")) {
            (true, true) => "Spawn {count} × {kind} at {at}",
            (true, false) => "Spawn {count} × {kind}",
            (false, true) => "Spawn {kind} at {at}",
            (false, false) => &action.summary,
        },
        _ => &action.summary,
    };
    fill_template(template, |name| {
        let argument = action.arguments.get(name);
        let is_name = argument.is_some_and(|argument| argument.takes != Type::Text);
        match with.get(name).or(argument.and_then(|argument| argument.default.as_ref())) {
            Some(Expr::Text(name)) if is_name => name.clone(),
            Some(value) if needs_brackets(value) && template.contains(&format!("{{{name}}} ×")) => {
                format!("({})", describe_expr(value, project))
            }
            Some(value) => describe_expr(value, project),
            None => "?".to_owned(),
        }
    })
}

pub fn action_title(id: &str, action: &Action) -> String {
    if action.name.is_empty() { id_to_title(id) } else { action.name.clone() }
}

pub fn trigger_label<T>(trigger: &Trigger<T>) -> &'static str {
    match trigger {
        Trigger::Completed => "completed",
        Trigger::Succeeded => "succeeded",
        Trigger::Failed => "failed",
        Trigger::Tick => "each tick",
        Trigger::Event(_) => "on event",
    }
}

/// Describes when a transition is taken, for its wire's label.
pub fn describe_transition(transition: &Transition, project: &Project) -> String {
    let trigger = match &transition.on {
        Trigger::Event(tag) => format!("on {tag}"),
        other => trigger_label(other).to_owned(),
    };
    let mut text = match (&transition.on, &transition.when) {
        (_, Expr::Always) => trigger,
        (Trigger::Tick, when) => describe_expr(when, project),
        (_, when) => format!("{trigger}, {}", describe_expr(when, project)),
    };
    if transition.delay != Real::ZERO {
        text += &format!(", after {} s", transition.delay);
    }
    if transition.priority != Priority::Normal {
        text += &format!(" ({})", transition.priority.label().to_lowercase());
    }
    text
}

pub fn destination_label(to: &Destination) -> &str {
    match to {
        Destination::State(name) => name,
        Destination::Next => "Next",
        Destination::NextSelectable => "Next selectable",
        Destination::Succeed => "Succeed",
        Destination::Fail => "Fail",
    }
}
