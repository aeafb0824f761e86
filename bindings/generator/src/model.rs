//! The C library's types and functions, as read from its source.

use std::error::Error;
use std::path::Path;

use syn::{
    Attribute, Expr, Fields, FnArg, GenericArgument, Lit, Meta, Pat, PathArguments, Visibility,
};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// The files of the API, in the header's order. A type must come before its first use.
const TOPICS: [&str; 13] = [
    "basics",
    "pack",
    "world",
    "actors",
    "tags",
    "orders",
    "card",
    "events",
    "actions",
    "questions",
    "map",
    "tasks",
    "recording",
];

/// Names are without the prefix `Adj`.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Bool,
    U8,
    U32,
    U64,
    F64,
    Text,
    /// A number of 64 bits with a meaning of its own.
    Id(String),
    Handle(String),
    Enum(String),
    Struct(String),
    List(Box<Type>),
    Handler,
    UserData,
}

/// A field, a parameter or a variant.
#[derive(Clone, Debug)]
pub struct Member<T = Type> {
    pub name: String,
    pub doc: Vec<String>,
    pub of: T,
}

#[derive(Debug)]
pub struct Function {
    pub parameters: Vec<Member>,
    /// What it writes through its last parameter.
    pub result: Option<Type>,
    /// It returns a text, and no `AdjResult`.
    pub cannot_fail: bool,
}

#[derive(Debug)]
pub enum Item {
    Heading,
    Id,
    Handle,
    Handler,
    Enum(Vec<Member<()>>),
    Struct(Vec<Member>),
    Function(Function),
}

#[derive(Debug, Default)]
pub struct Api {
    pub items: Vec<Member<Item>>,
}

impl Api {
    pub fn read(folder: &Path) -> Outcome<Self> {
        let parse = |name: &str| {
            Outcome::Ok(syn::parse_file(&std::fs::read_to_string(
                folder.join(format!("{name}.rs")),
            )?)?)
        };
        let mut api = Self::default();
        if folder.read_dir()?.count() != TOPICS.len() + 1 {
            return Err("a file of the API is missing from TOPICS".into());
        }
        for topic in TOPICS {
            let file = parse(topic)?;
            api.items.push(Member {
                name: doc_of(&file.attrs).concat(),
                doc: Vec::new(),
                of: Item::Heading,
            });
            for item in file.items {
                let item = api.item(item)?;
                api.items.extend(item);
            }
        }
        Ok(api)
    }

    fn item(&self, item: syn::Item) -> Outcome<Option<Member<Item>>> {
        let (name, attributes, of) = match item {
            syn::Item::Macro(it) if it.mac.path.is_ident("c_enum") => {
                let it: syn::ItemEnum = it.mac.parse_body()?;
                let variants = it.variants.iter().map(|it| Member {
                    name: it.ident.to_string(),
                    doc: doc_of(&it.attrs),
                    of: (),
                });
                (it.ident, it.attrs, Item::Enum(variants.collect()))
            }
            syn::Item::Struct(it) if matches!(it.vis, Visibility::Public(_)) => {
                let of = match &it.fields {
                    Fields::Unnamed(_) => Item::Id,
                    _ if it.ident == "AdjPack" || it.ident == "AdjWorld" => Item::Handle,
                    fields => Item::Struct(
                        fields.iter().map(|it| self.field(it)).collect::<Outcome<_>>()?,
                    ),
                };
                (it.ident, it.attrs, of)
            }
            syn::Item::Type(it) => (it.ident, it.attrs, Item::Handler),
            syn::Item::Fn(it) if it.sig.abi.is_some() => {
                (it.sig.ident.clone(), it.attrs, Item::Function(self.function(&it.sig)?))
            }
            _ => return Ok(None),
        };
        let name = name.to_string().trim_start_matches("Adj").trim_start_matches("adj_").to_owned();
        Ok(Some(Member { name, doc: doc_of(&attributes), of }))
    }

    fn field(&self, field: &syn::Field) -> Outcome<Member> {
        let name = field.ident.as_ref().ok_or("a field has no name")?.to_string();
        Ok(Member { name, doc: doc_of(&field.attrs), of: self.type_of(&field.ty)? })
    }

    fn function(&self, signature: &syn::Signature) -> Outcome<Function> {
        let returned = match &signature.output {
            syn::ReturnType::Type(_, returned) => self.type_of(returned)?,
            syn::ReturnType::Default => {
                return Err(format!("{} returns nothing", signature.ident).into());
            }
        };
        let mut function =
            Function { parameters: Vec::new(), result: None, cannot_fail: returned == Type::Text };
        for input in &signature.inputs {
            let FnArg::Typed(input) = input else { continue };
            let Pat::Ident(name) = &*input.pat else { continue };
            let (name, of) = (name.ident.to_string(), self.type_of(&input.ty)?);
            if name == "out" {
                function.result = Some(of);
            } else {
                function.parameters.push(Member { name, doc: Vec::new(), of });
            }
        }
        Ok(function)
    }

    fn type_of(&self, written: &syn::Type) -> Outcome<Type> {
        let syn::Type::Path(path) = written else { return Ok(Type::UserData) };
        let last = path.path.segments.last().ok_or("a type has no name")?;
        let inner = || match &last.arguments {
            PathArguments::AngleBracketed(it)
                if let Some(GenericArgument::Type(inner)) = it.args.last() =>
            {
                self.type_of(inner)
            }
            _ => Err(format!("{} has no argument", last.ident).into()),
        };
        let name = last.ident.to_string().trim_start_matches("Adj").to_owned();
        Ok(match name.as_str() {
            "bool" => Type::Bool,
            "u8" => Type::U8,
            "u32" => Type::U32,
            "u64" => Type::U64,
            "f64" => Type::F64,
            "Text" => Type::Text,
            "Out" | "Checked" => inner()?,
            "List" => Type::List(Box::new(inner()?)),
            _ => match self
                .items
                .iter()
                .find(|it| it.name == name && !matches!(it.of, Item::Heading))
                .map(|it| &it.of)
            {
                Some(Item::Id) => Type::Id(name),
                Some(Item::Handle) => Type::Handle(name),
                Some(Item::Handler) => Type::Handler,
                Some(Item::Enum(_)) => Type::Enum(name),
                Some(Item::Struct(_)) => Type::Struct(name),
                _ => {
                    return Err(
                        format!("{name} is unknown, or is used before it is declared").into()
                    );
                }
            },
        })
    }

    /// Returns the functions that every wrapper has as a method of its world.
    pub fn methods(&self) -> impl Iterator<Item = (&Member<Item>, &Function)> {
        self.items.iter().filter_map(|item| {
            let Item::Function(function) = &item.of else { return None };
            let is_method = function.parameters.first()?.of == Type::Handle("World".to_owned())
                && item.name != "world_free"
                && function.parameters.iter().all(|it| it.of != Type::Handler);
            is_method.then_some((item, function))
        })
    }

    /// Returns the item type of each list that is in use, once.
    pub fn listed_types(&self) -> Vec<&Type> {
        let mut found = Vec::new();
        for listed in self.items.iter().flat_map(|item| item.of.listed_types()) {
            if !found.contains(&listed) {
                found.push(listed);
            }
        }
        found
    }
}

impl Item {
    pub fn listed_types(&self) -> impl Iterator<Item = &Type> {
        let (members, result) = match self {
            Self::Struct(fields) => (&fields[..], None),
            Self::Function(function) => (&function.parameters[..], function.result.as_ref()),
            _ => (&[][..], None),
        };
        let types = members.iter().map(|it| &it.of).chain(result);
        types.filter_map(|it| if let Type::List(item) = it { Some(&**item) } else { None })
    }
}

impl Function {
    /// Returns the parameters of a method, each with whether it can be left out.
    pub fn arguments(&self) -> impl Iterator<Item = (&Member, bool)> {
        let last = self.parameters.len() - 1;
        self.parameters.iter().enumerate().skip(1).map(move |(at, it)| {
            let has_default = matches!(it.of, Type::Enum(_)) || it.name == "outputs";
            (it, at == last && has_default)
        })
    }
}

impl Type {
    /// Returns a name that can be part of another.
    pub fn name(&self) -> String {
        match self {
            Self::U8 => "Byte".to_owned(),
            Self::Id(name) | Self::Handle(name) | Self::Enum(name) | Self::Struct(name) => {
                name.clone()
            }
            Self::List(item) => format!("{}List", item.name()),
            other => format!("{other:?}"),
        }
    }
}

impl<T> Member<T> {
    /// Returns the comment in the form `/** … */`, as C and JavaScript have it.
    pub fn block_comment(&self, indent: &str) -> String {
        let lines = self.doc.join(&format!("\n{indent} *  "));
        if lines.is_empty() { lines } else { format!("{indent}/** {lines} */\n") }
    }
}

fn doc_of(attributes: &[Attribute]) -> Vec<String> {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(it)
            if let Expr::Lit(value) = &it.value
                && let Lit::Str(line) = &value.lit =>
        {
            Some(line.value())
        }
        _ => None,
    });
    lines.map(|line| line.trim().to_owned()).collect()
}
