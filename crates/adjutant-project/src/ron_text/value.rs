//! RON as a tree of words and brackets, with no comments, no formatting and no types.

use std::borrow::Cow;
use std::fmt;

use super::syntax::{Bracket, EntryId, Syntax};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Value {
    /// The word before the bracket, or the whole of a value that has none.
    pub word: String,
    pub bracket: Option<Bracket>,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    /// A field's name, or a map's key without its quotes.
    pub key: Option<String>,
    pub value: Value,
}

impl Value {
    /// `text` must be valid RON.
    pub fn of(text: &str) -> Self {
        Self::of_entry(&Syntax::new(text), Syntax::ROOT)
    }

    fn of_entry(syntax: &Syntax<'_>, id: EntryId) -> Self {
        let entry = |child: EntryId| Entry {
            key: syntax.key(child).map(Cow::into_owned),
            value: Self::of_entry(syntax, child),
        };
        let entries = syntax.children(id).map(entry).collect();
        Self { word: syntax.name(id).to_owned(), bracket: syntax.bracket(id), entries }
    }

    pub fn word(word: impl ToString) -> Self {
        Self { word: word.to_string(), ..Self::default() }
    }

    pub fn string(text: &str) -> Self {
        Self::word(format_args!("{text:?}"))
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        let entries = items.into_iter().map(|value| Entry { key: None, value }).collect();
        Self { word: String::new(), bracket: Some(Bracket::Square), entries }
    }

    /// Returns the same word and brackets, with nothing between them.
    pub fn emptied(&self) -> Self {
        Self { word: self.word.clone(), bracket: self.bracket, entries: Vec::new() }
    }

    pub fn items(&self) -> impl DoubleEndedIterator<Item = &Self> + ExactSizeIterator {
        self.entries.iter().map(|entry| &entry.value)
    }

    pub fn has_keys(&self) -> bool {
        self.entries.first().is_some_and(|entry| entry.key.is_some())
    }

    pub fn field(&self, name: &str) -> Option<&Self> {
        self.entries.iter().find(|it| it.key.as_deref() == Some(name)).map(|it| &it.value)
    }

    pub fn push_field(&mut self, name: &str, value: Self) {
        self.entries.push(Entry { key: Some(name.to_owned()), value });
    }

    pub fn without(&self, fields: &[&str]) -> Self {
        let is_kept = |it: &&Entry| it.key.as_deref().is_none_or(|key| !fields.contains(&key));
        Self { entries: self.entries.iter().filter(is_kept).cloned().collect(), ..self.emptied() }
    }

    /// Returns the content of a string.
    pub fn text(&self) -> Option<String> {
        self.word.ends_with(['"', '#']).then(|| ron::from_str(&self.word).ok())?
    }

    /// Returns the `name` of a struct, which tells it from the others in its list.
    pub fn name(&self) -> Option<String> {
        self.field("name").filter(|_| self.bracket == Some(Bracket::Round))?.text()
    }

    /// Visits this value and all within it, each with the key that it or its list stands under.
    pub fn visit_mut(&mut self, key: &str, visit: &mut impl FnMut(&str, &mut Self)) {
        visit(key, self);
        let own = if self.word.is_empty() { key } else { &self.word };
        for Entry { key, value } in &mut self.entries {
            value.visit_mut(key.as_deref().unwrap_or(own), visit);
        }
    }
}

/// Prints valid RON on one line.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (open, close) = match self.bracket {
            None => return f.write_str(&self.word),
            Some(Bracket::Round) => ('(', ')'),
            Some(Bracket::Square) => ('[', ']'),
            Some(Bracket::Curly) => ('{', '}'),
        };
        write!(f, "{}{open}", self.word)?;
        for Entry { key, value } in &self.entries {
            match key {
                Some(key) if open == '{' => write!(f, "{key:?}: {value},")?,
                Some(key) => write!(f, "{key}: {value},")?,
                None => write!(f, "{value},")?,
            }
        }
        write!(f, "{close}")
    }
}
