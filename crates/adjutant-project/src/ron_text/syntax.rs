//! Valid RON text as a tree of entries, each with its byte ranges.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::{Index, Range};

use super::tokens::{Item, TokenKind, Tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EntryId(usize);

/// A hash that is equal for values that have the same tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Digest(u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bracket {
    Round,
    Square,
    Curly,
}

/// A field, an item of a list or a tuple, or the whole value.
pub struct Entry {
    pub item: Item,
    /// The token at which the value starts, within any `Some(`.
    inner: usize,
    children: Range<usize>,
    pub digest: Digest,
    /// The space and the comments above it.
    pub leading: Range<usize>,
    /// The bytes from its key to the end of its value.
    pub body: Range<usize>,
    /// Its comma, and the comments on the rest of its line.
    pub trailing: Range<usize>,
    pub comma: Option<usize>,
}

pub struct Syntax<'a> {
    pub text: &'a str,
    pub tokens: Tokens<'a>,
    entries: Vec<Entry>,
}

impl Index<EntryId> for Syntax<'_> {
    type Output = Entry;

    fn index(&self, id: EntryId) -> &Entry {
        &self.entries[id.0]
    }
}

impl<'a> Syntax<'a> {
    pub const ROOT: EntryId = EntryId(0);

    /// `text` must be valid RON.
    pub fn new(text: &'a str) -> Self {
        let mut syntax = Self { text, tokens: Tokens::new(text), entries: Vec::new() };
        let mut root = syntax.entry(Item { key: None, value: 0 }, 0);
        root.trailing.end = text.len();
        syntax.entries.push(root);
        // Children come after their parents, so neither pass recurses.
        let mut next = 0;
        while next < syntax.entries.len() {
            syntax.add_children(EntryId(next));
            next += 1;
        }
        for at in (0..next).rev() {
            syntax.entries[at].digest = syntax.digest_of(EntryId(at));
        }
        syntax
    }

    fn entry(&self, item: Item, leading_start: usize) -> Entry {
        let (tokens, mut inner) = (&self.tokens, item.value);
        while tokens.text_of(inner) == "Some"
            && let Some(wrapped) = tokens.items(inner).next()
        {
            inner = wrapped.value;
        }
        let body = tokens.span(item.key.unwrap_or(item.value)).start
            ..tokens.span(tokens.last_token_of(item.value)).end;
        let (leading, trailing) = (leading_start..body.start, body.end..body.end);
        let (children, digest, comma) = Default::default();
        Entry { item, inner, children, digest, leading, body, trailing, comma }
    }

    fn add_children(&mut self, id: EntryId) {
        let Some(opener) = self.tokens.opener(self[id].inner) else { return };
        let (first, mut start) = (self.entries.len(), self.head(id).end);
        for item in self.tokens.items(opener) {
            let mut entry = self.entry(item, start);
            let last = self.tokens.last_token_of(item.value);
            let has_comma = self.tokens.list[last + 1].kind == TokenKind::Comma;
            entry.comma = has_comma.then(|| self.tokens.span(last + 1).start);
            start = self.line_end_after(last + usize::from(has_comma));
            entry.trailing.end = start;
            self.entries.push(entry);
        }
        self.entries[id.0].children = first..self.entries.len();
    }

    /// Returns the end of the comments that follow a token on its line. Comments before another
    /// entry on that line belong to that entry.
    fn line_end_after(&self, token: usize) -> usize {
        let gap = self.tokens.span(token).end..self.tokens.span(token + 1).start;
        let mut ends = self.text[gap.clone()].match_indices('\n').map(|(at, _)| gap.start + at);
        let is_last = self.tokens.list[token + 1].kind == TokenKind::Close;
        let comment = self.tokens.comments_in(gap.clone()).last().filter(|_| is_last);
        ends.find(|&at| self.tokens.is_space_at(at))
            .unwrap_or(comment.map_or(gap.start, |comment| comment.end))
    }

    fn digest_of(&self, id: EntryId) -> Digest {
        let mut hasher = DefaultHasher::new();
        (self.name(id), self.bracket(id)).hash(&mut hasher);
        self.children(id).for_each(|it| (self.key(it), self[it].digest).hash(&mut hasher));
        Digest(hasher.finish())
    }

    pub fn ids(&self) -> impl Iterator<Item = EntryId> + use<> {
        (0..self.entries.len()).map(EntryId)
    }

    pub fn children(
        &self,
        id: EntryId,
    ) -> impl DoubleEndedIterator<Item = EntryId> + ExactSizeIterator + use<> {
        self[id].children.clone().map(EntryId)
    }

    /// Returns a field's name, or a map's key without its quotes.
    pub fn key(&self, id: EntryId) -> Option<Cow<'a, str>> {
        Some(self.tokens.key_at(self[id].item.key?))
    }

    /// Returns the word before the entry's bracket, or the whole of a value that has none.
    pub fn name(&self, id: EntryId) -> &'a str {
        &self.text[self.name_span(id)]
    }

    pub fn name_span(&self, id: EntryId) -> Range<usize> {
        let span = self.tokens.span(self[id].inner);
        let is_bare = self.tokens.list[self[id].inner].kind == TokenKind::Open;
        span.start..if is_bare { span.start } else { span.end }
    }

    pub fn bracket(&self, id: EntryId) -> Option<Bracket> {
        Some(match self.tokens.text_of(self.tokens.opener(self[id].inner)?) {
            "(" => Bracket::Round,
            "[" => Bracket::Square,
            _ => Bracket::Curly,
        })
    }

    /// Returns the bytes of the opening bracket, with the comments on the rest of that line.
    pub fn head(&self, id: EntryId) -> Range<usize> {
        let opener = self.tokens.opener(self[id].inner).unwrap_or(self[id].inner);
        self.tokens.span(opener).start..self.line_end_after(opener)
    }

    /// Returns the bytes of the entry's value, within any `Some(`.
    pub fn value(&self, id: EntryId) -> Range<usize> {
        let inner = self[id].inner;
        self.tokens.span(inner).start..self.tokens.span(self.tokens.last_token_of(inner)).end
    }

    /// Returns the entries that lead from the root to the innermost one whose extent has `offset`.
    pub fn path_to(&self, offset: usize) -> Vec<EntryId> {
        let inner = |&id: &EntryId| {
            let children = self[id].children.clone();
            let before = |entry: &Entry| entry.trailing.end <= offset;
            let at = children.start + self.entries[children.clone()].partition_point(before);
            Some(EntryId(at)).filter(|&it| at < children.end && self.extent(it).contains(&offset))
        };
        std::iter::successors(Some(Self::ROOT), inner).collect()
    }

    /// Returns the child of `parent` that stands where the last of `path` does in another text.
    pub fn counterpart(&self, parent: EntryId, other: &Self, path: &[EntryId]) -> Option<EntryId> {
        let &[.., above, entry] = path else { return None };
        match other.key(entry) {
            None => self.children(parent).nth(entry.0 - other[above].children.start),
            key => self.children(parent).find(|&it| self.key(it) == key),
        }
    }

    /// Returns the bytes of the entry, with all the comments that belong to it.
    pub fn extent(&self, id: EntryId) -> Range<usize> {
        self[id].leading.start..self[id].trailing.end
    }

    pub fn has_comments(&self, bytes: Range<usize>) -> bool {
        !self.tokens.comments_in(bytes).is_empty()
    }

    pub fn token_count(&self, id: EntryId) -> usize {
        self.tokens.last_token_of(self[id].inner) - self[id].inner + 1
    }

    /// Returns the digest of the `id` or `name` field, which tells an entry from its siblings.
    pub fn identity(&self, id: EntryId) -> Option<Digest> {
        let field =
            |name: &str| self.children(id).find(|&it| self.key(it).as_deref() == Some(name));
        let field = ["id", "name"].into_iter().find_map(field)?;
        Some(self[field].digest).filter(|_| self.bracket(id) == Some(Bracket::Round))
    }
}
