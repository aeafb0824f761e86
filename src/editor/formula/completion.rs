//! Suggests how to finish the word in front of the cursor.

use std::ops::Range;

use adjutant_core::model::{AssetKind, Choice, Landmark, Operator, Type};

use super::calls::FUNCTIONS;
use super::lexer::is_word_letter;
use super::printer::{name_text, quoted, tag_text};
use super::{KEYWORDS, Names, name_of};

#[derive(Clone, Debug, PartialEq)]
pub struct Completion {
    pub text: String,
    /// What it is, or how it is called.
    pub detail: String,
}

/// Returns the bytes that a completion replaces, and the completions, best first.
pub fn complete(before_cursor: &str, names: Names<'_>) -> (Range<usize>, Vec<Completion>) {
    let Names { project, variables, actors } = names;
    let word_start = before_cursor.trim_end_matches(is_word_letter).len();
    let path_start = before_cursor.trim_end_matches(|it| is_word_letter(it) || it == '.').len();
    let lead = before_cursor[..path_start].trim_end_matches('"').trim_end().to_lowercase();
    let name_start = path_start - usize::from(before_cursor[..path_start].ends_with('"'));
    let open_call = open_call(&lead);
    let listed = |known: Vec<&str>, detail: &str| {
        Vec::from_iter(known.into_iter().map(|it| item(quoted(it, '"'), detail)))
    };
    let members = || {
        let attributes =
            project.settings.attributes.names().map(|it| item(name_text(it), "attribute"));
        attributes
            .chain(project.settings.blackboard.names().map(|it| item(name_text(it), "blackboard")))
    };
    let last_word = &lead[lead.trim_end_matches(is_word_letter).len()..];
    let is_in_tag_list = lead.rsplit_once(':').is_some_and(|(name, rest)| {
        (name.ends_with("has") || name.ends_with("lacks")) && !rest.contains([']', ')'])
    });
    let (start, mut items): (usize, Vec<Completion>) = match open_call {
        _ if matches!(last_word, "has" | "lacks") || is_in_tag_list || open_call == "tag" => (
            name_start,
            project.tag_names().into_iter().map(|it| item(tag_text(&it.into()), "tag")).collect(),
        ),
        "zone" => (name_start, listed(project.landmark_names(Landmark::Zone), "zone")),
        "in_zone" if lead.ends_with(',') => {
            (name_start, listed(project.landmark_names(Landmark::Zone), "zone"))
        }
        "command" => (name_start, listed(project.ids(AssetKind::Command), "command")),
        "kind" => (name_start, listed(project.ids(AssetKind::ActorKind), "actor kind")),
        "task" => (name_start, listed(project.ids(AssetKind::TaskType), "task type")),
        "actor" => (name_start, listed(actors.iter().map(String::as_str).collect(), "actor")),
        _ if before_cursor.matches('"').count() % 2 == 1 => (word_start, Vec::new()),
        _ if before_cursor[path_start..].starts_with(|it: char| it.is_ascii_digit()) => {
            (word_start, Vec::new())
        }
        _ if word_start > path_start => (word_start, members().collect()),
        _ if word_start == before_cursor.len() => (word_start, Vec::new()),
        _ => {
            let own = variables
                .iter()
                .map(|(name, ty): &(String, Type)| item(name_text(name), ty.label()));
            let own = own.chain(actors.iter().map(|name| item(name_text(name), "actor")));
            let conditions = project.actions.keys().filter(|id| names.is_condition(id));
            let conditions =
                conditions.map(|id| item(format!("{}(", name_text(id)), "the game's condition"));
            let attributes = members().filter(|it| it.detail == "attribute");
            (word_start, own.chain(builtins()).chain(attributes).chain(conditions).collect())
        }
    };
    let typed = before_cursor[start..].trim_start_matches('"').to_lowercase();
    let position =
        |it: &Completion| it.text.trim_start_matches(['"', '`']).to_lowercase().find(&typed);
    items.retain(|it| position(it).is_some());
    items.sort_by_cached_key(|it| (position(it) != Some(0), it.text.len() != typed.len()));
    (start..before_cursor.len(), items)
}

/// Returns how the call that is open at the cursor is written.
pub fn usage(before_cursor: &str) -> Option<String> {
    let call = format!("{}(", open_call(before_cursor));
    builtins().find(|it| it.text == call).map(|it| it.detail)
}

fn item(text: String, detail: &str) -> Completion {
    Completion { text, detail: detail.to_owned() }
}

fn builtins() -> impl Iterator<Item = Completion> {
    let operators =
        Operator::ALL.iter().filter(|it| !KEYWORDS.contains(&&*name_of(**it))).map(|&operator| {
            let (name, signature) = (name_of(operator), operator.signature());
            match signature.operand_names {
                [] => item(name, signature.result.label()),
                operands => item(format!("{name}("), &format!("{name}({})", operands.join(", "))),
            }
        });
    let functions = FUNCTIONS.into_iter().map(|(name, usage)| item(format!("{name}("), usage));
    let words =
        KEYWORDS.into_iter().chain(["always", "never", "nobody"]).map(|it| item(it.to_owned(), ""));
    operators.chain(functions).chain(words)
}

/// Returns the name of the innermost call that is still open at the end of a text.
fn open_call(text: &str) -> &str {
    let mut depth = 0;
    let opening = text.rfind(|letter| {
        depth += i32::from(letter == ')') - i32::from(letter == '(');
        depth < 0
    });
    let before = &text[..opening.unwrap_or(0)];
    &before[before.trim_end_matches(is_word_letter).len()..]
}
