//! The schema by which the JavaScript package calls the C functions, and its TypeScript types.

use heck::{ToLowerCamelCase, ToSnakeCase};

use crate::model::{Api, Item, Member, Type};

/// The package spells these itself.
const HAND_WRITTEN: [&str; 2] = ["Value", "Vec3"];

fn spelled(of: &Type) -> String {
    match of {
        Type::List(item) => format!("[{}]", spelled(item)),
        Type::Id(_) => "'Id'".to_owned(),
        Type::Handle(_) | Type::Handler | Type::UserData => "'U32'".to_owned(),
        other => format!("'{}'", other.name()),
    }
}

fn joined(parts: impl Iterator<Item = String>, between: &str) -> String {
    Vec::from_iter(parts).join(between)
}

fn variant(it: &Member<()>) -> String {
    format!("'{}'", it.name.to_snake_case())
}

pub fn schema(api: &Api) -> String {
    let [mut enums, mut structs, mut functions] = [const { String::new() }; 3];
    for Member { name, of, .. } in &api.items {
        match of {
            Item::Enum(variants) => {
                enums += &format!("  {name}: [{}],\n", joined(variants.iter().map(variant), ", "))
            }
            Item::Struct(fields) => {
                let fields = fields
                    .iter()
                    .map(|it| format!("{}: {}", it.name.to_lower_camel_case(), spelled(&it.of)));
                structs += &format!("  {name}: {{ {} }},\n", joined(fields, ", "));
            }
            Item::Function(function) if !function.cannot_fail => {
                let parameters = joined(function.parameters.iter().map(|it| spelled(&it.of)), ", ");
                let result = function
                    .result
                    .as_ref()
                    .map_or(String::new(), |it| format!(", result: {}", spelled(it)));
                functions += &format!("  {name}: {{ parameters: [{parameters}]{result} }},\n");
            }
            _ => {}
        }
    }
    let methods = api
        .methods()
        .map(|(it, _)| format!("  {}: '{}',\n", it.name.to_lower_camel_case(), it.name));
    let tables = [
        ("enums", enums),
        ("structs", structs),
        ("functions", functions),
        ("methods", methods.collect()),
    ];
    String::from_iter(
        tables.map(|(name, lines)| format!("\nexport const {name} = {{\n{lines}}};\n")),
    )
}

fn typed(of: &Type, is_input: bool) -> String {
    match of {
        Type::Bool => "boolean".to_owned(),
        Type::U8 | Type::U32 | Type::F64 => "number".to_owned(),
        Type::U64 => "bigint".to_owned(),
        Type::Text => "string".to_owned(),
        Type::List(item) if **item == Type::U8 => "Uint8Array".to_owned(),
        Type::List(item) if is_input => format!("readonly {}[]", typed(item, true)),
        Type::List(item) => format!("{}[]", typed(item, false)),
        Type::Struct(name) if is_input && name != "Value" => format!("Input<{name}>"),
        named => named.name(),
    }
}

pub fn types(api: &Api) -> String {
    let declarations = api.items.iter().filter(|it| !HAND_WRITTEN.contains(&it.name.as_str()));
    let declarations = declarations.filter_map(|item @ Member { name, .. }| {
        let body = match &item.of {
            Item::Id => format!("export type {name} = number;"),
            Item::Enum(variants) => {
                let lines = variants
                    .iter()
                    .map(|it| format!("{}  | {}", it.block_comment("  "), variant(it)));
                format!("export type {name} =\n{};", joined(lines, "\n"))
            }
            Item::Struct(fields) => {
                let field = |it: &Member| {
                    format!(
                        "{}  {}: {};\n",
                        it.block_comment("  "),
                        it.name.to_lower_camel_case(),
                        typed(&it.of, false)
                    )
                };
                format!(
                    "export interface {name} {{\n{}}}",
                    String::from_iter(fields.iter().map(field))
                )
            }
            _ => return None,
        };
        Some(format!("{}{body}\n\n", item.block_comment("")))
    });
    let methods = api.methods().map(|(item, function)| {
        let parameters = function.arguments().map(|(it, is_optional)| {
            format!(
                "{}{}: {}",
                it.name.to_lower_camel_case(),
                if is_optional { "?" } else { "" },
                typed(&it.of, true)
            )
        });
        let result = function.result.as_ref().map_or("void".to_owned(), |it| typed(it, false));
        format!(
            "{}  {}({}): {result};\n",
            item.block_comment("  "),
            item.name.to_lower_camel_case(),
            joined(parameters, ", ")
        )
    });
    let (declarations, methods) = (String::from_iter(declarations), String::from_iter(methods));
    format!(
        "import type {{ Input, Pack, Value, Vec3, World }} from './index.js';\n\n{declarations}export interface WorldMethods {{\n{methods}}}\n"
    )
}
