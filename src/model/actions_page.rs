//! Keeps `docs/actions.md` in step with the catalog.

use std::fmt::Write;
use std::path::Path;

use super::catalog::Builtin;
use super::{Choice, Operator};

const INTRODUCTION: &str = r#"# Actions

The built-in actions and operators. This page is made from the catalog; after changing that, run
`ADJUTANT_BLESS=1 cargo test --lib actions_page`.

```ron
(action: "move_to", with: {"to": Target, "within": Number(1.5)})
```

| Field of a call | Meaning |
|---|---|
| `action` | The id of a built-in or a declared action |
| `with` | Its arguments. Each can be any value of the right type. |
| `arguments` | For an action that gives or runs a command: values for that command's parameters |
| `into` | The variable that takes each output |
| `when` | An instant action is skipped unless this holds |
| `background` | Its result does not complete its state |

An action fails if an argument has no value, such as a division by zero or an attribute of nobody.
A brain cannot use an action whose role is *does*. In a command's tree, one that *decides* is a
warning if it is aimed at the unit itself.
"#;

#[test]
fn the_reference_page_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/actions.md");
    let mut page = INTRODUCTION.to_owned();
    Builtin::ALL.iter().for_each(|&builtin| write_action(builtin, &mut page));
    write_operators(&mut page);
    if std::env::var_os("ADJUTANT_BLESS").is_some_and(|value| value == "1") {
        std::fs::write(&path, &page).unwrap();
    }
    let found = std::fs::read_to_string(&path).unwrap_or_default().replace("\r\n", "\n");
    assert!(found == page, "docs/actions.md is stale; run this test with ADJUTANT_BLESS=1");
}

fn write_action(builtin: Builtin, page: &mut String) {
    let action = builtin.action();
    let (form, role) = (action.form.label(), action.role.label().to_lowercase());
    _ = writeln!(page, "\n## `{}`\n\n{form}; role: {role}. {}\n", builtin.id(), action.help);
    page.push_str("| Argument | Takes | Default | Meaning |\n|---|---|---|---|\n");
    for (name, argument) in action.arguments.iter() {
        let default = match &argument.default {
            Some(value) => format!("`{}`", ron::to_string(value).unwrap()),
            None if argument.optional => "optional".to_owned(),
            None => "required".to_owned(),
        };
        let (takes, help) = (argument.takes.label(), &argument.help);
        _ = writeln!(page, "| `{name}` | {takes} | {default} | {help} |");
    }
    for (name, value) in action.outputs.iter() {
        _ = writeln!(page, "\nOutput `{name}`: {}.", value.result_type().label());
    }
}

fn write_operators(page: &mut String) {
    page.push_str(
        "\n## Operators\n\n[Trees](trees.md#values-and-conditions) has the other values.\n\n",
    );
    page.push_str("| Written | Gives | Meaning |\n|---|---|---|\n");
    for operator in Operator::ALL {
        let signature = operator.signature();
        let operands: Vec<&str> = signature.operands.iter().map(|takes| takes.label()).collect();
        let operands =
            if operands.is_empty() { String::new() } else { format!("({})", operands.join(", ")) };
        let (gives, label) = (signature.result.label(), signature.label);
        _ = writeln!(page, "| `{operator:?}{operands}` | {gives} | {label} |");
    }
}
