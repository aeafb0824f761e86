//! Source code that names a project's commands, kinds, tags and attributes, so that a typo does not compile.

use std::collections::HashSet;
use std::path::Path;

use adjutant_core::model::{AssetKind, capitalized, unique_name};

use super::{Error, Project, disk, write_file};

const HEADER: &str = "// Written by Adjutant from a project. Do not edit it.\n";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Language {
    Rust,
    C,
    CSharp,
    JavaScript,
}

/// Writes them in the language of the file's extension. It replaces only a file that it has written.
pub fn export_constants(project: &Project, path: &Path) -> Result<(), Error> {
    let refuse = |why: &str| Err(Error::Unwritable(path.display().to_string(), why.to_owned()));
    let language = match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
        "rs" => Language::Rust,
        "h" | "hpp" => Language::C,
        "cs" => Language::CSharp,
        "js" | "mjs" | "ts" => Language::JavaScript,
        _ => return refuse("its name must end in .rs, .h, .hpp, .cs, .js, .mjs or .ts"),
    };
    let is_own = |bytes: Vec<u8>| {
        bytes.is_empty() || String::from_utf8_lossy(&bytes).contains(HEADER.trim_end())
    };
    if !disk::read_if_present(path)?.is_none_or(is_own) {
        return refuse("it holds something else. Choose another name");
    }
    let mut commands = project.ids(AssetKind::Command);
    commands.retain(|&id| !project.commands[id].template);
    let groups = [
        ("command", commands),
        ("kind", project.ids(AssetKind::ActorKind)),
        ("tag", project.tags.iter().map(|it| &*it.name.0).collect()),
        ("attribute", project.settings.attributes.names().collect()),
        ("action", project.ids(AssetKind::Action)),
        ("task", project.ids(AssetKind::TaskType)),
        ("map", project.ids(AssetKind::Map)),
    ];
    let groups = groups
        .iter()
        .filter(|(_, ids)| !ids.is_empty())
        .map(|(noun, ids)| language.group(noun, ids));
    write_file(path, String::from_iter([HEADER.to_owned()].into_iter().chain(groups)).into_bytes())
}

impl Language {
    fn group(self, noun: &str, ids: &[&str]) -> String {
        let title = format!("{}s", capitalized(noun));
        // In C#, a member cannot have the name of its class.
        let mut taken = HashSet::from([title.clone()]);
        let lines = String::from_iter(ids.iter().map(|id| {
            let name = unique_name(&self.identifier(id), '_', |it| taken.contains(it));
            taken.insert(name.clone());
            let text = self.literal(id);
            match self {
                Self::Rust => format!("    pub const {name}: &str = {text};\n"),
                Self::C => format!("#define {}_{name} {text}\n", noun.to_uppercase()),
                Self::CSharp => format!("    public const string {name} = {text};\n"),
                Self::JavaScript => format!("  {name}: {text},\n"),
            }
        }));
        match self {
            Self::Rust => format!("\n#[allow(dead_code)]\npub mod {noun}s {{\n{lines}}}\n"),
            Self::C => format!("\n{lines}"),
            Self::CSharp => format!("\npublic static class {title}\n{{\n{lines}}}\n"),
            Self::JavaScript => format!("\nexport const {title} = Object.freeze({{\n{lines}}});\n"),
        }
    }

    fn identifier(self, id: &str) -> String {
        let words = id
            .split(|it: char| !it.is_alphabetic() && !it.is_ascii_digit())
            .filter(|it| !it.is_empty());
        let name = match self {
            Self::Rust | Self::C => Vec::from_iter(words).join("_").to_uppercase(),
            Self::CSharp | Self::JavaScript => words.map(capitalized).collect(),
        };
        if name.starts_with(char::is_alphabetic) { name } else { format!("N{name}") }
    }

    fn literal(self, text: &str) -> String {
        let is_plain = |it: u32| {
            char::from_u32(it).is_some_and(|it| it.is_ascii_alphanumeric() || " _.-".contains(it))
        };
        let spell = |unit: u32| match char::from_u32(unit).filter(|_| is_plain(unit)) {
            Some(plain) => plain.to_string(),
            None if self == Self::C => format!("\\{unit:03o}"),
            None => format!("\\u{unit:04x}"),
        };
        match self {
            Self::Rust => format!("{text:?}"),
            Self::C => format!("\"{}\"", String::from_iter(text.bytes().map(u32::from).map(spell))),
            _ => {
                format!("\"{}\"", String::from_iter(text.encode_utf16().map(u32::from).map(spell)))
            }
        }
    }
}
