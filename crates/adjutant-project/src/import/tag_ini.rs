//! Gameplay tags as Unreal's config files hold them.

use std::collections::HashMap;

use adjutant_core::model::{Tag, TagDeclaration};

use super::report::excerpt;
use super::tags::{Redirect, TagFile};
use super::{FileError, Report};

const TAG_HELP: &str = r#"Write it as +GameplayTagList=(Tag="A.B",DevComment="")"#;
const REDIRECT_HELP: &str =
    r#"Write it as +GameplayTagRedirects=(OldTagName="A.B",NewTagName="A.C")"#;

const TAG_FIELDS: [&str; 3] = ["tag", "devcomment", "ballownonrestrictedchildren"];

/// What the prefix of a key (`+`, `-` or `!`) does to the list of that name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    Add,
    Remove,
    Clear,
}

/// Keys and values between brackets, with the keys in lower case.
pub struct Fields(Vec<(String, String)>);

pub fn read(text: &str, report: &mut Report) -> Result<TagFile, FileError> {
    let (mut tags, mut redirects) = (IniList::default(), IniList::default());
    let (mut section, mut is_about_tags, mut strays) = (None, false, Vec::new());
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if is_blank_or_comment(line) {
            continue;
        }
        if let Some(name) = section_name(line) {
            section = Some(name.to_lowercase());
            is_about_tags |=
                ["gameplaytags", "usertags"].iter().any(|it| name.to_lowercase().contains(it));
            continue;
        }
        let is_ours = section.as_ref().is_none_or(|name| name.contains("tags"));
        let (key, value) = line.split_once('=').map_or((line, ""), |(k, v)| (k.trim(), v.trim()));
        let operation = match key.chars().next() {
            Some('-') => Operation::Remove,
            Some('!') => Operation::Clear,
            _ => Operation::Add,
        };
        let key = key.trim_start_matches(['+', '-', '!', '.', ' ']).to_lowercase();
        match key.as_str() {
            "gameplaytaglist" | "restrictedgameplaytaglist" if is_ours => {
                tags.apply(number, operation, value, parse_declaration)
                    .map_err(|why| FileError::new(why, TAG_HELP).at_line(number))?;
                let fields = Fields::parse(value).map_or_else(|_| Vec::new(), |fields| fields.0);
                for (field, _) in fields.iter().filter(|(it, _)| !TAG_FIELDS.contains(&it.as_str())) {
                    report.add_skipped(format!("Line {number}: the field {}.", excerpt(field)));
                }
            }
            // In old projects, a tag is only a name.
            "gameplaytags" if is_ours && !value.starts_with('(') => {
                let name = value.split(';').next().unwrap_or(value).trim().trim_matches('"');
                tags.apply(number, operation, &format!("(Tag={})", quote(name)), parse_declaration)
                    .map_err(|why| FileError::new(why, TAG_HELP).at_line(number))?;
            }
            // Older projects keep these in the engine's own section.
            "gameplaytagredirects" => {
                redirects
                    .apply(number, operation, value, parse_redirect)
                    .map_err(|why| FileError::new(why, REDIRECT_HELP).at_line(number))?;
            }
            "gameplaytagtablelist" if operation == Operation::Add => report.add_skipped(format!(
                "Line {number}: GameplayTagTableList names the binary asset {}, whose tags this file does not hold. Export that table as CSV, and import it.",
                excerpt(value.trim_matches('"'))
            )),
            "restrictedconfigfiles" if operation == Operation::Add => report.add_skipped(format!(
                "Line {number}: RestrictedConfigFiles names another file of tags, to import on its own: {}.",
                excerpt(value)
            )),
            _ => {
                let folded = value.to_lowercase().replace(' ', "");
                let has_tags = ["(tag=", "(oldtagname="].iter().any(|it| folded.starts_with(it));
                if has_tags || key == "gameplaytaglist" || is_ours && !line.contains('=') {
                    strays.push((number, line, is_ours));
                }
                continue;
            }
        }
        is_about_tags = true;
    }
    if !is_about_tags {
        let message = "it has no GameplayTagList line, nor a section of gameplay tags";
        let fix = "Import Config/DefaultGameplayTags.ini, or a file in Config/Tags";
        return Err(FileError::new(message, fix));
    }
    for (number, line, is_ours) in strays {
        let why = if is_ours { "is not a GameplayTagList entry" } else { "is in another section" };
        report.add_skipped(format!("Line {number}: {} {why}.", excerpt(line)));
    }
    Ok(TagFile { tags: tags.finish(report), redirects: redirects.finish(report) })
}

fn is_blank_or_comment(text: &str) -> bool {
    text.is_empty() || text.starts_with([';', '#']) || text.starts_with("//")
}

pub fn section_name(line: &str) -> Option<&str> {
    Some(line.trim().strip_prefix('[')?.split_once(']')?.0.trim())
}

/// Returns the line number and the value of each entry with this key.
pub fn values_of<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = (usize, String)> + 'a {
    (1..).zip(text.lines()).filter_map(move |(number, line)| {
        let (name, value) = line.split_once('=')?;
        let quoted = value.trim().strip_prefix('"').and_then(unquote);
        let value = quoted.map_or_else(|| value.trim().to_owned(), |(text, _)| text);
        let name = name.trim().trim_start_matches(['+', '.']);
        name.eq_ignore_ascii_case(key).then_some((number, value))
    })
}

/// An entry of a list, with the name by which a line that starts with `-` removes it.
type Named<T> = (String, T);

fn parse_declaration(fields: &Fields) -> Result<Named<TagDeclaration>, String> {
    let (name, description) = (fields.tag("Tag")?, fields.get("DevComment").unwrap_or_default());
    Ok((name.case_folded(), TagDeclaration { name, description: description.to_owned() }))
}

fn parse_redirect(fields: &Fields) -> Result<Named<Redirect>, String> {
    let (old, new) = (fields.tag("OldTagName")?, fields.tag("NewTagName")?);
    Ok((format!("{}\n{}", old.case_folded(), new.case_folded()), Redirect { old, new }))
}

/// A list that the lines of a file add to, remove from and clear, in their order.
struct IniList<T> {
    added: Vec<(usize, Named<T>)>,
    /// The last line that removes each name.
    removed: HashMap<String, usize>,
    cleared_at: usize,
}

impl<T> Default for IniList<T> {
    fn default() -> Self {
        Self { added: Vec::new(), removed: HashMap::new(), cleared_at: 0 }
    }
}

impl<T> IniList<T> {
    fn apply(
        &mut self,
        line: usize,
        operation: Operation,
        value: &str,
        entry: fn(&Fields) -> Result<Named<T>, String>,
    ) -> Result<(), String> {
        let entry = || entry(&Fields::parse(value)?);
        match operation {
            Operation::Add => self.added.push((line, entry()?)),
            Operation::Remove => _ = self.removed.insert(entry()?.0, line),
            Operation::Clear => self.cleared_at = line,
        }
        Ok(())
    }

    fn finish(self, report: &mut Report) -> Vec<(usize, T)> {
        let kept = self.added.into_iter().filter_map(|(line, (name, entry))| {
            let end = self.cleared_at.max(self.removed.get(&name).copied().unwrap_or(0));
            if end > line {
                report.add_skipped(format!("Line {line}: line {end} removes this entry again."));
            }
            (end < line).then_some((line, entry))
        });
        kept.collect()
    }
}

impl Fields {
    /// Reads `(Name="value",Other=bare)`. A comment may follow.
    pub fn parse(text: &str) -> Result<Self, String> {
        Self::parse_with_end(text).map(|(fields, _)| fields)
    }

    /// Like [`Self::parse`], but also returns what follows the closing bracket.
    pub fn parse_with_end(text: &str) -> Result<(Self, &str), String> {
        const UNCLOSED: &str = "the entry has no closing bracket";
        let mut rest = text.strip_prefix('(').ok_or("the entry does not start with a bracket")?;
        let mut fields = Self(Vec::new());
        let whole_end = loop {
            if let Some(end) = rest.trim_start().strip_prefix(')') {
                break end;
            }
            let (key, after) = rest.split_once('=').ok_or(UNCLOSED)?;
            let (key, after) = (key.trim(), after.trim_start());
            if key.is_empty() || !key.chars().all(|c| c.is_alphanumeric() || c == '_') {
                return Err(format!("{} is not a field name", excerpt(key)));
            }
            let (value, after) = match after.strip_prefix('"') {
                Some(inside) => unquote(inside).ok_or("a quote is not closed")?,
                None => {
                    let (bare, after) = after.split_at(after.find([',', ')']).ok_or(UNCLOSED)?);
                    (bare.trim().to_owned(), after)
                }
            };
            // Unreal's entries have three fields at most, so this search stays short.
            if fields.get(key).is_some() || fields.0.len() > 16 {
                return Err(format!("the field {key} is repeated, or there are too many fields"));
            }
            fields.0.push((key.to_lowercase(), value));
            rest = match after.trim_start() {
                "" => return Err(UNCLOSED.to_owned()),
                after if after.starts_with(')') => after,
                after => after.strip_prefix(',').ok_or_else(|| {
                    format!("{} follows a closing quote; a quote within is \\\"", excerpt(after))
                })?,
            };
        };
        let end = whole_end.trim();
        if is_blank_or_comment(end) {
            Ok((fields, whole_end))
        } else {
            Err(format!("{} follows the closing bracket", excerpt(end)))
        }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(it, _)| it.eq_ignore_ascii_case(key)).map(|(_, value)| value.as_str())
    }

    fn tag(&self, key: &str) -> Result<Tag, String> {
        self.get(key).map(|name| name.trim().into()).ok_or(format!("the entry has no {key}"))
    }
}

/// Returns the unescaped text up to the closing quote, and what follows it.
fn unquote(inside: &str) -> Option<(String, &str)> {
    let (mut text, mut chars) = (String::new(), inside.chars());
    loop {
        match chars.next()? {
            '"' => return Some((text, chars.as_str())),
            '\\' => match chars.next()? {
                'n' => text.push('\n'),
                'r' => text.push('\r'),
                't' => text.push('\t'),
                c @ ('\\' | '"' | '\'') => text.push(c),
                other => text.extend(['\\', other]),
            },
            c => text.push(c),
        }
    }
}

/// The opposite of [`unquote`], with both quotes.
pub fn quote(text: &str) -> String {
    let escaped = text.replace('\\', r"\\").replace('"', "\\\"").replace('\'', r"\'");
    format!("\"{}\"", escaped.replace('\n', r"\n").replace('\r', r"\r").replace('\t', r"\t"))
}
