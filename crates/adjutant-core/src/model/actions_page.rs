//! Generates the manual's reference pages for actions and operators, and tests that they are fresh.

use std::fmt::Write;
use std::path::Path;

use super::catalog::Builtin;
use super::{Choice, Form, Operator, Role, Type};

const ACTIONS_INTRODUCTION: &str = r#"# Actions

An action is one step of work in a tree or a command, such as walking somewhere or adding a tag.
This page lists the built-in actions. In a project file, a call of an action looks like this:

```ron
(action: "move_to", with: {"to": Target, "within": Number(1.5)})
```

| Field of a call | Meaning |
|---|---|
| `action` | The id of a built-in action, or of an action that the project declares. |
| `with` | The action's arguments. Each can be any [value](../guide/values.md) of the right type. |
| `arguments` | Values for the parameters of the command that the action gives or runs. |
| `into` | The variable that receives each of the action's outputs. |
| `when` | A condition. An instant action is skipped unless it is true. |
| `background` | If this is `true`, the action's result does not complete its state. |

An *instant* action finishes at once. A *lasting* action can run for many ticks. An action fails if
one of its arguments has no value, such as a division by zero or an attribute of nobody.

A [brain](../guide/brains.md) is a tree that only decides which orders to give, so it cannot use the
actions that act on the world. A command's tree can use the actions that give or cancel orders.
Aiming one of those at the unit itself causes a warning, since deciding a unit's next order is the
job of its brain. [Commands](../guide/commands.md) explains tags and tag rules.

This page is generated from `crates/adjutant-core/src/model/catalog.rs`.
[Adding things](../contributing/adding-things.md) tells how to update it.
"#;

const OPERATORS_INTRODUCTION: &str = r#"# Operators

An operator computes a value from other values, which are called its operands. This page lists every
operator. [Values](../guide/values.md) explains constants, variables, attributes, comparisons and
searches. This example is the unit's health, limited to the range from 0 to 100:

```ron
Clamp(Attribute(Unit, "health"), Number(0), Number(100))
```

Some expressions have *no value*, such as a division by zero, the position of nobody, or a number
that is too large to store. Unless its entry says otherwise, an operator treats an operand with no
value as follows: a condition is false, and a number or a location has no value either. `First` and
`Best` have no value if their list has none. The other operators that return an actor return nobody.

`Chance` and `Random` draw from the run's seeded random number generator. A query, such as the check
that greys out a button, never draws a number. It uses the middle of the range instead.

This page is generated from `crates/adjutant-core/src/model/expr.rs`.
[Adding things](../contributing/adding-things.md) tells how to update it.
"#;

#[test]
fn the_actions_page_is_current() {
    let mut page = ACTIONS_INTRODUCTION.to_owned();
    for &builtin in Builtin::ALL {
        write_action(builtin, &mut page);
    }
    assert_current("../../docs/reference/actions.md", &page);
}

#[test]
fn the_operators_page_is_current() {
    let mut page = OPERATORS_INTRODUCTION.to_owned();
    for section in ["Context", "Conditions", "Numbers", "Actors and locations"] {
        _ = writeln!(page, "\n## {section}\n");
        page.push_str("| Operator | Operand types | Result | Meaning |\n|---|---|---|---|\n");
        for &operator in Operator::ALL {
            if section_of(operator) == section {
                write_operator(operator, &mut page);
            }
        }
    }
    assert_current("../../docs/reference/operators.md", &page);
}

fn assert_current(file: &str, page: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    if std::env::var_os("ADJUTANT_BLESS").is_some_and(|value| value == "1") {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, page).unwrap();
    }
    let found = std::fs::read_to_string(&path).unwrap_or_default().replace("\r\n", "\n");
    assert!(found == page, "{file} is stale; run this test with ADJUTANT_BLESS=1");
}

fn write_action(builtin: Builtin, page: &mut String) {
    let action = builtin.action();
    let form = if action.form == Form::Lasting { "A lasting action" } else { "An instant action" };
    let role = match action.role {
        Role::Does => "that acts on the world, so a brain cannot use it",
        Role::Decides => "that gives or cancels orders",
        Role::Neither => "that both brains and commands can use",
    };
    _ = writeln!(page, "\n## `{}`\n\n{}\n\n{form} {role}.\n", builtin.id(), action.help);
    page.push_str("| Argument | Type | Default | Meaning |\n|---|---|---|---|\n");
    for (name, argument) in action.arguments.iter() {
        let default = match &argument.default {
            Some(value) => format!("`{}`", ron::to_string(value).unwrap()),
            None if argument.optional => "optional".to_owned(),
            None => "required".to_owned(),
        };
        let type_name = argument.takes.label();
        _ = writeln!(page, "| `{name}` | {type_name} | {default} | {} |", argument.help);
    }
    for (name, value) in action.outputs.iter() {
        _ = writeln!(page, "\nIts output `{name}` has the type {}.", value.result_type().label());
    }
}

fn section_of(operator: Operator) -> &'static str {
    let signature = operator.signature();
    match signature.result {
        _ if signature.operands.is_empty() => "Context",
        Type::Bool => "Conditions",
        Type::Number => "Numbers",
        _ => "Actors and locations",
    }
}

fn write_operator(operator: Operator, page: &mut String) {
    let signature = operator.signature();
    let types: Vec<&str> = signature.operands.iter().map(|operand| operand.label()).collect();
    let (call, types) = if types.is_empty() {
        (format!("{operator:?}"), "none".to_owned())
    } else {
        (format!("{operator:?}({})", signature.operand_names.join(", ")), types.join(", "))
    };
    _ = writeln!(
        page,
        "| `{call}` | {types} | {} | {} |",
        signature.result.label(),
        signature.help
    );
}
