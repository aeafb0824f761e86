//! The C header, and the C++ wrapper.

use heck::ToShoutySnakeCase;

use crate::model::{Api, Function, Item, Member, Type};

/// Returns a declaration, such as `const char *tag`.
fn declare(of: &Type, name: &str) -> String {
    let spelled = match of {
        Type::Bool => "bool".to_owned(),
        Type::U8 => "uint8_t".to_owned(),
        Type::U32 => "uint32_t".to_owned(),
        Type::U64 => "uint64_t".to_owned(),
        Type::F64 => "double".to_owned(),
        Type::Text => return format!("const char *{name}"),
        Type::UserData => return format!("void *{name}"),
        Type::Handler => "AdjQuestionHandler".to_owned(),
        named => format!("Adj{}", named.name()),
    };
    format!("{spelled} {name}").trim_end().to_owned()
}

pub fn header(api: &Api) -> String {
    let (mut body, mut lists) = (String::new(), Vec::new());
    for item in &api.items {
        for listed in item.of.listed_types() {
            if !lists.contains(&listed) {
                lists.push(listed);
                let (name, items) = (listed.name(), declare(listed, "const *items"));
                body += &format!(
                    "typedef struct Adj{name}List {{\n    {items};\n    size_t count;\n}} Adj{name}List;\n\n"
                );
            }
        }
        body += &format!("{}{}\n\n", item.block_comment(""), declaration(item));
    }
    include_str!("../templates/adjutant.h").replace("@DECLARATIONS@\n", &body)
}

fn declaration(Member { name, of, .. }: &Member<Item>) -> String {
    match of {
        Item::Heading => format!("/* ---- {name} ---- */"),
        Item::Id => format!("typedef uint64_t Adj{name};"),
        Item::Handle => format!("typedef struct Adj{name} {{\n    uint32_t id;\n}} Adj{name};"),
        Item::Handler => format!(
            "typedef void (*Adj{name})(void *user, const AdjQuestion *question, AdjAnswer *answer);"
        ),
        Item::Enum(variants) => {
            let prefix =
                name.trim_end_matches("Kind").trim_end_matches("Result").trim_end_matches("Change");
            let constant = |it: &Member<()>| {
                let constant = format!("Adj{prefix}{}", it.name).to_shouty_snake_case();
                format!("{}    {constant},\n", it.block_comment("    "))
            };
            format!(
                "typedef uint32_t Adj{name};\nenum {{\n{}}};",
                String::from_iter(variants.iter().map(constant))
            )
        }
        Item::Struct(fields) => {
            let field = |it: &Member| {
                format!("{}    {};\n", it.block_comment("    "), declare(&it.of, &it.name))
            };
            format!(
                "typedef struct Adj{name} {{\n{}}} Adj{name};",
                String::from_iter(fields.iter().map(field))
            )
        }
        Item::Function(Function { cannot_fail: true, .. }) => {
            format!("const char *adj_{name}(void);")
        }
        Item::Function(Function { parameters, result, .. }) => {
            let inputs = parameters.iter().map(|it| declare(&it.of, &it.name));
            let all = Vec::from_iter(inputs.chain(result.iter().map(|it| declare(it, "*out"))));
            format!("AdjResult adj_{name}({});", all.join(", "))
        }
    }
}

pub fn cpp_header(api: &Api) -> String {
    let ranges = api.listed_types().into_iter().map(|item| {
        let (list, pointer) = (format!("const Adj{}List &list", item.name()), declare(item, "const *"));
        format!("inline {pointer}begin({list}) {{ return list.items; }}\ninline {pointer}end({list}) {{ return list.items + list.count; }}\n")
    });
    let methods = Vec::from_iter(api.methods().map(|(item, function)| method(item, function)));
    let template = include_str!("../templates/adjutant.hpp");
    template
        .replace("@RANGES@\n", &String::from_iter(ranges))
        .replace("@METHODS@\n", &methods.join("\n"))
}

fn cpp_type(of: &Type) -> String {
    match of {
        Type::List(item) => format!("Span<{}>", declare(item, "")),
        other => declare(other, ""),
    }
}

fn method(item: &Member<Item>, function: &Function) -> String {
    let (mut parameters, mut passed) = (Vec::new(), vec!["handle_".to_owned()]);
    for (Member { name, of, .. }, is_optional) in function.arguments() {
        let (declared, value) = match of {
            Type::List(_) => {
                (format!("{} {name}", cpp_type(of)), format!("{{{name}.begin(), {name}.size()}}"))
            }
            Type::Handle(class) => (format!("const {class} &{name}"), format!("{name}.handle()")),
            Type::Struct(_) => {
                (format!("const {}", declare(of, &format!("&{name}"))), name.clone())
            }
            _ => (declare(of, name), name.clone()),
        };
        parameters.push(declared + if is_optional { " = {}" } else { "" });
        passed.push(value);
    }
    let (name, parameters, passed) = (&item.name, parameters.join(", "), passed.join(", "));
    let (returned, body) = match &function.result {
        None => ("Status".to_owned(), format!("return Status(adj_{name}({passed}));")),
        Some(result) => {
            let value = if let Type::List(_) = result { "{out.items, out.count}" } else { "out" };
            let call = format!("Status status(adj_{name}({passed}, &out));");
            let body = format!(
                "{}{{}};\n        {call}\n        return {{std::move(status), {value}}};",
                declare(result, "out")
            );
            (format!("Result<{}>", cpp_type(result)), body)
        }
    };
    format!(
        "{}    {returned} {name}({parameters}) {{\n        {body}\n    }}\n",
        item.block_comment("    ")
    )
}
