//! A forgiving tokenizer that finds what `ron` does not report: where values and comments are.

use std::borrow::Cow;
use std::ops::Range;

use adjutant_core::model::{Step, whole};

use super::MAX_BRACKET_DEPTH;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    Open,
    Close,
    Comma,
    Colon,
    /// Anything in quotes: a string, a character, or either as bytes.
    Text,
    /// A name or a number.
    Word,
}

pub(super) struct Token {
    pub kind: TokenKind,
    // These are narrow, since a file may have a token for each of its bytes.
    span: Range<u32>,
    /// For an opening bracket, the position of its partner, or of the end. Otherwise its own.
    partner: u32,
}

impl Token {
    fn span(&self) -> Range<usize> {
        self.span.start as usize..self.span.end as usize
    }
}

/// The tokens of a text, which need not be valid. They end where it nests too deep to be read.
pub struct Tokens<'a> {
    text: &'a str,
    pub(super) list: Vec<Token>,
    comments: Vec<Range<usize>>,
    /// The greatest depth of brackets, and the byte at which it is first reached.
    deepest: (usize, usize),
}

/// An entry between brackets, by the positions of its tokens.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub key: Option<usize>,
    pub value: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut tokens = Self { text, list: Vec::new(), comments: Vec::new(), deepest: (0, 0) };
        let (mut open, mut at, mut is_in_attribute) = (Vec::new(), 0, false);
        while open.len() <= MAX_BRACKET_DEPTH {
            at = text.len() - text[at..].trim_start_matches(is_space).len();
            let rest = &text[at..];
            let Some(first) = rest.chars().next() else { break };
            let (kind, length) = match first {
                '/' if rest.starts_with("//") || rest.starts_with("/*") => {
                    (None, comment_length(rest))
                }
                '(' | '[' | '{' => (Some(TokenKind::Open), 1),
                ')' | ']' | '}' => (Some(TokenKind::Close), 1),
                ',' => (Some(TokenKind::Comma), 1),
                ':' => (Some(TokenKind::Colon), 1),
                _ => match literal_length(rest) {
                    Some(length) => (Some(TokenKind::Text), length),
                    None => (Some(TokenKind::Word), word_length(rest).max(first.len_utf8())),
                },
            };
            // Attributes such as `#![type = "…"]` come before the value, and are no part of it.
            is_in_attribute |= first == '#' && tokens.list.is_empty();
            match kind {
                Some(_) if is_in_attribute => is_in_attribute = first != ']',
                Some(kind) => tokens.push(kind, at..at + length, &mut open),
                None => tokens.comments.push(at..at + length),
            }
            at += length;
        }
        for unclosed in open {
            tokens.list[unclosed].partner = tokens.list.len() as u32;
        }
        tokens
    }

    fn push(&mut self, kind: TokenKind, span: Range<usize>, open: &mut Vec<usize>) {
        let position = self.list.len();
        if kind == TokenKind::Open {
            open.push(position);
            if open.len() > self.deepest.0 {
                self.deepest = (open.len(), span.start);
            }
        } else if kind == TokenKind::Close
            && let Some(opener) = open.pop()
        {
            self.list[opener].partner = position as u32;
        }
        let span = span.start as u32..span.end as u32;
        self.list.push(Token { kind, span, partner: position as u32 });
    }

    pub(super) fn deepest(&self) -> (usize, usize) {
        self.deepest
    }

    /// Returns the name before the outermost bracket, such as `Command`, and its bytes.
    pub fn head(&self) -> Option<(&'a str, Range<usize>)> {
        let token = self.list.first().filter(|token| token.kind == TokenKind::Word)?;
        Some((self.name_at(0), token.span()))
    }

    pub fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        self.list.iter().map(Token::span)
    }

    /// Returns the text with spaces in place of each `Some(` and its `)`. Users may write `Some`
    /// for any field that can be left out, though to `serde` most only have a default.
    pub(super) fn without_somes(&self) -> Cow<'a, str> {
        let mut text = Cow::Borrowed(self.text);
        for at in (0..self.list.len()).filter(|&at| self.text_of(at) == "Some") {
            let Some(open) = self.opener(at) else { continue };
            let close = self.list[open].partner as usize;
            let is_round =
                close < self.list.len() && [self.text_of(open), self.text_of(close)] == ["(", ")"];
            if is_round && self.items(at).take(2).count() == 1 {
                let comma = (self.list[close - 1].kind == TokenKind::Comma).then_some(close - 1);
                for token in [at, open, close].into_iter().chain(comma) {
                    let span = self.span(token);
                    text.to_mut().replace_range(span.clone(), &"    "[..span.len()]);
                }
            }
        }
        text
    }

    /// Returns the range of each comment that lies within `bytes`.
    pub fn comments_in(&self, bytes: Range<usize>) -> &[Range<usize>] {
        let later = &self.comments[self.comments.partition_point(|it| it.start < bytes.start)..];
        &later[..later.partition_point(|it| it.end <= bytes.end)]
    }

    pub(super) fn is_in_comment(&self, offset: usize) -> bool {
        let next = self.comments.partition_point(|comment| comment.end <= offset);
        self.comments.get(next).is_some_and(|comment| comment.start <= offset)
    }

    /// Whether a byte is in no token and no comment.
    pub(super) fn is_space_at(&self, offset: usize) -> bool {
        let next = self.list.partition_point(|token| token.span().end <= offset);
        self.list.get(next).is_none_or(|token| offset < token.span().start)
            && !self.is_in_comment(offset)
    }

    /// Returns the first word of a top-level field. A whole number is converted to plain digits.
    pub fn top_field(&self, name: &str) -> Option<String> {
        let item = self.items(0).find(|item| self.has_key(*item, name))?;
        let word = self.list.get(item.value).map(|_| self.text_of(item.value))?;
        let number = whole::<_, u64>(&mut ron::Deserializer::from_str(word).ok()?);
        Some(number.map_or_else(|_| word.to_owned(), |number| number.to_string()))
    }

    /// Returns the bytes of the value at a path, or of its nearest ancestor that is written.
    pub fn locate(&self, steps: &[Step]) -> Range<usize> {
        let mut found = Item { key: None, value: 0 };
        for step in steps {
            while self.list.get(found.value).is_some() && self.text_of(found.value) == "Some" {
                let Some(inner) = self.items(found.value).next() else { break };
                found.value = inner.value;
            }
            let mut items = self.items(found.value);
            let item = match step {
                Step::Offset(offset) => return self.span_at(*offset),
                Step::Index(index) => items.nth(*index),
                Step::Field(name) => items.find(|item| self.has_key(*item, name)),
                Step::Key(key) => items.find(|item| self.has_key(*item, key)),
            };
            let Some(item) = item else { break };
            found = item;
        }
        let Some(first) = self.list.get(found.value) else { return 0..0 };
        let key = found.key.filter(|&key| self.list[key].kind == TokenKind::Text);
        let start = key.map_or(first.span(), |key| self.span(key)).start;
        start..self.span(self.last_token_of(found.value).min(self.list.len() - 1)).end
    }

    fn span_at(&self, offset: usize) -> Range<usize> {
        let offset = self.text.floor_char_boundary(offset);
        let token = self.list.iter().find(|token| token.span().contains(&offset));
        offset..token.map_or(offset, |token| token.span().end)
    }

    fn has_key(&self, item: Item, name: &str) -> bool {
        item.key.is_some_and(|key| self.key_at(key) == name)
    }

    /// Returns a field's name, or a map's key without its quotes.
    pub(super) fn key_at(&self, position: usize) -> Cow<'a, str> {
        let is_quoted = self.list[position].kind == TokenKind::Text;
        let unquoted = is_quoted.then(|| ron::from_str::<String>(self.text_of(position)).ok());
        unquoted.flatten().map_or(self.name_at(position).into(), Cow::Owned)
    }

    pub(super) fn span(&self, position: usize) -> Range<usize> {
        self.list[position].span()
    }

    /// Any name may be written raw, as `r#name`.
    fn name_at(&self, position: usize) -> &'a str {
        let word = self.text_of(position);
        word.strip_prefix("r#").unwrap_or(word)
    }

    pub(super) fn text_of(&self, position: usize) -> &'a str {
        &self.text[self.list[position].span()]
    }

    /// Returns the opening bracket of the value that starts at `value`.
    pub(super) fn opener(&self, value: usize) -> Option<usize> {
        let kind = |position: usize| self.list.get(position).map(|token| token.kind);
        match (kind(value)?, kind(value + 1)) {
            (TokenKind::Open, _) => Some(value),
            (TokenKind::Word, Some(TokenKind::Open)) => Some(value + 1),
            _ => None,
        }
    }

    pub(super) fn last_token_of(&self, value: usize) -> usize {
        self.opener(value).map_or(value, |opener| self.list[opener].partner as usize)
    }

    /// Returns the entries between the brackets of the value that starts at `value`.
    pub(super) fn items(&self, value: usize) -> impl Iterator<Item = Item> {
        let (mut next, end) =
            self.opener(value).map_or((0, 0), |at| (at + 1, self.list[at].partner as usize));
        let is = |position: usize, kind: TokenKind| {
            self.list.get(position).is_some_and(|t| t.kind == kind)
        };
        std::iter::from_fn(move || {
            (next < end).then(|| {
                let key = is(next + 1, TokenKind::Colon).then_some(next);
                let value = if key.is_some() { next + 2 } else { next };
                next = self.last_token_of(value) + 1;
                next += usize::from(is(next, TokenKind::Comma));
                Item { key, value }
            })
        })
    }
}

/// `ron` also skips the marks of writing direction. It refuses a wide or unbreakable space, which
/// is skipped here so that the error is about that space.
fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200e}' | '\u{200f}')
}

fn word_length(text: &str) -> usize {
    text.find(|c: char| is_space(c) || "()[]{},:\"'/".contains(c)).unwrap_or(text.len())
}

/// Block comments nest.
fn comment_length(text: &str) -> usize {
    if text.starts_with("//") {
        return text.find('\n').unwrap_or(text.len());
    }
    let (bytes, mut at, mut depth) = (text.as_bytes(), 2, 1);
    while depth > 0 && at < bytes.len() {
        match bytes[at..] {
            [b'/', b'*', ..] => (at, depth) = (at + 2, depth + 1),
            [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
            _ => at += 1,
        }
    }
    at
}

/// Returns the length of the quoted literal that `text` starts with, if any.
fn literal_length(text: &str) -> Option<usize> {
    let rest = text.strip_prefix('b').unwrap_or(text);
    let length = string_length(rest).or_else(|| character_length(rest))?;
    Some(text.len() - rest.len() + length)
}

fn character_length(text: &str) -> Option<usize> {
    const LONGEST: usize = r"'\u{10ffff}'".len();
    let body = text.strip_prefix('\'')?;
    // The first character may be a quote, with or without a backslash.
    let first = 1 + usize::from(body.starts_with('\\'));
    let (end, _) = body.char_indices().take(LONGEST).skip(first).find(|&(_, it)| it == '\'')?;
    Some(end + 2)
}

/// Returns the length of the plain or raw string that `text` starts with.
fn string_length(text: &str) -> Option<usize> {
    if let Some(body) = text.strip_prefix('"') {
        let mut is_escaped = false;
        let end = body.bytes().position(|byte| {
            let closes = byte == b'"' && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            closes
        });
        return Some(end.map_or(text.len(), |end| end + 2));
    }
    let fenced = text.strip_prefix('r')?;
    let hashes = fenced.len() - fenced.trim_start_matches('#').len();
    let body = fenced[hashes..].strip_prefix('"')?;
    let closer = format!("\"{}", &fenced[..hashes]);
    Some(body.find(&closer).map_or(text.len(), |end| text.len() - body.len() + end + closer.len()))
}
