//! The C# library's types, its declarations of the C functions, and the methods of its world.

use heck::{ToLowerCamelCase, ToUpperCamelCase};

use crate::model::{Api, Function, Item, Member, Type};

fn file(body: &str) -> String {
    format!("#nullable enable\nusing System;\n\nnamespace Adjutant\n{{\n{}\n}}\n", body.trim_end())
}

fn summary<T>(member: &Member<T>, indent: &str) -> String {
    let parts = member.doc.join(" ");
    let marked = parts
        .split('`')
        .enumerate()
        .map(|(at, it)| if at % 2 == 1 { format!("<c>{it}</c>") } else { it.to_owned() });
    format!("{indent}/// <summary>{}</summary>\n", String::from_iter(marked))
}

/// A tick is a plain number, since games do arithmetic with it.
fn is_wrapped(id: &str) -> bool {
    id != "Tick"
}

fn managed(of: &Type) -> String {
    match of {
        Type::Bool => "bool".to_owned(),
        Type::U8 => "byte".to_owned(),
        Type::U32 => "uint".to_owned(),
        Type::Id(id) if !is_wrapped(id) => "ulong".to_owned(),
        Type::U64 => "ulong".to_owned(),
        Type::F64 => "double".to_owned(),
        Type::Text => "string".to_owned(),
        Type::List(item) => format!("{}[]", managed(item)),
        named => named.name(),
    }
}

/// Every native type is blittable, so that no runtime marshals anything.
fn unmanaged(of: &Type) -> String {
    match of {
        Type::Bool => "byte".to_owned(),
        Type::Id(_) => "ulong".to_owned(),
        Type::Handle(_) => "uint".to_owned(),
        Type::Text | Type::Handler | Type::UserData => "IntPtr".to_owned(),
        Type::List(_) => "AdjList".to_owned(),
        Type::Struct(name) => format!("Adj{name}"),
        other => managed(other),
    }
}

/// Returns the expression that makes a managed value native. `with` is the marshaller, and its dot.
fn write(of: &Type, value: &str, with: &str) -> String {
    match of {
        Type::Bool => format!("(byte)({value} ? 1 : 0)"),
        Type::Id(id) if is_wrapped(id) => format!("{value}.Number"),
        Type::Handle(_) => format!("{value}.Handle"),
        Type::Text | Type::Struct(_) | Type::List(_) => {
            format!("{with}Write{}({value})", of.name())
        }
        _ => value.to_owned(),
    }
}

fn read(of: &Type, value: &str, with: &str) -> String {
    match of {
        Type::Bool => format!("{value} != 0"),
        Type::Id(id) if is_wrapped(id) => format!("new {id}({value})"),
        Type::Text | Type::Struct(_) | Type::List(_) => format!("{with}Read{}({value})", of.name()),
        _ => value.to_owned(),
    }
}

pub fn types(api: &Api) -> String {
    let declarations = api.items.iter().filter_map(|item @ Member { name, .. }| {
        let body = match &item.of {
            Item::Id if is_wrapped(name) => {
                include_str!("../templates/Id.cs").replace("@ID@", name)
            }
            Item::Enum(variants) => {
                let lines = variants
                    .iter()
                    .map(|it| format!("{}        {},\n", summary(it, "        "), it.name));
                format!(
                    "    public enum {name} : uint\n    {{\n{}    }}\n",
                    String::from_iter(lines)
                )
            }
            Item::Struct(fields) => {
                let lines = fields.iter().map(|it| {
                    format!(
                        "{}        public {} {};\n",
                        summary(it, "        "),
                        managed(&it.of),
                        it.name.to_upper_camel_case()
                    )
                });
                format!(
                    "    public partial struct {name}\n    {{\n{}    }}\n",
                    String::from_iter(lines)
                )
            }
            _ => return None,
        };
        Some(format!("{}{body}\n", summary(item, "    ")))
    });
    file(&String::from_iter(declarations))
}

pub fn native(api: &Api) -> String {
    let [mut structs, mut functions, mut conversions] = [const { String::new() }; 3];
    for Member { name, of, .. } in &api.items {
        match of {
            Item::Struct(fields) => {
                let lines = fields
                    .iter()
                    .map(|it| format!("        public {} @{};\n", unmanaged(&it.of), it.name));
                structs += &format!(
                    "    internal struct Adj{name}\n    {{\n{}    }}\n\n",
                    String::from_iter(lines)
                );
                conversions += &struct_conversions(name, fields);
            }
            Item::Function(Function { parameters, result, cannot_fail }) => {
                let inputs =
                    parameters.iter().map(|it| format!("{} @{}", unmanaged(&it.of), it.name));
                let all = Vec::from_iter(
                    inputs.chain(result.iter().map(|it| format!("{}* result", unmanaged(it)))),
                )
                .join(", ");
                let returned = if *cannot_fail { "IntPtr" } else { "Result" };
                functions += &format!(
                    "        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]\n        public static extern {returned} adj_{name}({all});\n\n"
                );
            }
            _ => {}
        }
    }
    conversions.extend(api.listed_types().into_iter().map(list_conversions));
    let (functions, conversions) = (functions.trim_end(), conversions.trim_end());
    let body = format!(
        "{structs}    internal static unsafe partial class Native\n    {{\n{functions}\n    }}\n\n    internal sealed unsafe partial class Marshaller\n    {{\n{conversions}\n    }}\n"
    );
    file(&body).replace("using System;\n", "using System;\nusing System.Runtime.InteropServices;\n")
}

fn struct_conversions(name: &str, fields: &[Member]) -> String {
    let [mut written, mut read_back] = [const { String::new() }; 2];
    for Member { name, of, .. } in fields {
        let own = name.to_upper_camel_case();
        written += &format!("            @{name} = {},\n", write(of, &format!("it.{own}"), ""));
        read_back += &format!("            {own} = {},\n", read(of, &format!("it.@{name}"), ""));
    }
    format!(
        "        public Adj{name} Write{name}(in {name} it) => new Adj{name}\n        {{\n{written}        }};\n\n        public {name} Read{name}(in Adj{name} it) => new {name}\n        {{\n{read_back}        }};\n\n"
    )
}

fn list_conversions(item: &Type) -> String {
    include_str!("../templates/List.cs")
        .replace("@NAME@", &item.name())
        .replace("@MANAGED@", &managed(item))
        .replace("@NATIVE@", &unmanaged(item))
        .replace("@WRITE@", &write(item, "list[i]", ""))
        .replace("@READ@", &read(item, "items[i]", ""))
        + "\n"
}

pub fn methods(api: &Api) -> String {
    let methods = Vec::from_iter(api.methods().map(|(item, function)| method(item, function)));
    file(&format!(
        "    public sealed unsafe partial class World\n    {{\n{}    }}\n",
        methods.join("\n")
    ))
}

fn method(item: &Member<Item>, function: &Function) -> String {
    const WITH: &str = "_marshaller.";
    let spelled = |of: &Type| {
        if let Type::List(item) = of {
            format!("ReadOnlySpan<{}>", managed(item))
        } else {
            managed(of)
        }
    };
    let (mut parameters, mut passed) = (Vec::new(), vec!["Begin()".to_owned()]);
    for (Member { name, of, .. }, is_optional) in function.arguments() {
        let name = name.to_lower_camel_case();
        parameters.push(format!(
            "{} {name}{}",
            spelled(of),
            if is_optional { " = default" } else { "" }
        ));
        passed.push(write(of, &name, WITH));
    }
    let (native, name) = (&item.name, item.name.to_upper_camel_case());
    let (parameters, passed, mut buffer) =
        (parameters.join(", "), passed.join(", "), String::new());
    // A finalizer must not free a handle while the call, or the reading of its result, goes on.
    let handles = function.arguments().filter(|(it, _)| matches!(it.of, Type::Handle(_)));
    let owners = handles.map(|(it, _)| it.name.to_lower_camel_case()).chain(["this".to_owned()]);
    let keep = String::from_iter(owners.map(|it| format!("\n            GC.KeepAlive({it});")));
    let (returned, body) = match &function.result {
        None => ("void".to_owned(), format!("End(Native.adj_{native}({passed}));{keep}")),
        Some(result) => {
            let mut value = "result".to_owned();
            if let Type::List(listed) = result {
                let field = format!("_{}", item.name.to_lower_camel_case());
                buffer = format!(
                    "        private {0}[] {field} = Array.Empty<{0}>();\n\n",
                    managed(listed)
                );
                value += &format!(", ref {field}");
            }
            let call = format!("End(Native.adj_{native}({passed}, &result));");
            (
                spelled(result).replace("ReadOnly", ""),
                format!(
                    "{} result;\n            {call}\n            var read = {};{keep}\n            return read;",
                    unmanaged(result),
                    read(result, &value, WITH)
                ),
            )
        }
    };
    format!(
        "{buffer}{}        public {returned} {name}({parameters})\n        {{\n            {body}\n        }}\n",
        summary(item, "        ")
    )
}
