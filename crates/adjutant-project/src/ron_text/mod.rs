//! The RON of project files: parsing it with helpful errors, saving it with the user's
//! formatting, and locating a problem in it.

mod comments;
mod diff;
mod line_ends;
pub mod mistakes;
mod numbers;
mod patch;
mod print;
mod syntax;
#[cfg(test)]
mod tests;
mod tokens;
mod value;

use std::ops::Range;

use ron::extensions::Extensions;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use comments::merge_comments;
pub use line_ends::{normalized, with_line_ends_of};
pub use numbers::numbers_in;
pub use patch::patch;
pub use syntax::Bracket;
pub use tokens::Tokens;
pub use value::{Entry, Value};

use adjutant_core::model::{limits, suggest};
use adjutant_core::runtime::large_stack;

/// Brackets can nest this deep in a file whose trees and values are within their limit.
const MAX_BRACKET_DEPTH: usize = 6 * limits::DEPTH;
/// `ron` counts several levels for each bracket.
const LEVELS_PER_BRACKET: usize = 8;
/// Up to this depth, any thread's stack will do.
const SHALLOW_DEPTH: usize = 16;

#[derive(Clone, Debug)]
pub struct ParseError {
    /// The byte at which it went wrong.
    pub offset: usize,
    pub message: String,
    pub fix: String,
}

impl ParseError {
    pub fn new(offset: usize, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { offset, message: message.into(), fix: fix.into() }
    }
}

/// Decodes UTF-8, or UTF-16 with a byte-order mark, which stays at the start. An invalid file's
/// text is returned along with the error, so that the place can be shown.
pub fn decode(bytes: &[u8]) -> (String, Option<ParseError>) {
    let encoding = encoding_rs::Encoding::for_bom(bytes).map_or(encoding_rs::UTF_8, |it| it.0);
    let (text, is_damaged) = encoding.decode_without_bom_handling(bytes);
    let is_damage = |it: char| it == '\0' || (is_damaged && it == char::REPLACEMENT_CHARACTER);
    let damage = text.contains(is_damage).then(|| normalized(&text).find(is_damage)).flatten();
    let error = damage
        .map(|offset| ParseError::new(offset, "this is not UTF-8 text", "save the file as UTF-8"));
    (text.into_owned(), error)
}

pub fn parse<T: DeserializeOwned + Send>(text: &str) -> Result<T, ParseError> {
    let tokens = Tokens::new(text);
    let ((depth, deepest), text) = (tokens.deepest(), &*tokens.without_somes());
    drop(tokens);
    if depth > MAX_BRACKET_DEPTH {
        let message = format!("this is nested deeper than the limit of {}", limits::DEPTH);
        return Err(ParseError::new(deepest, message, "split it into smaller parts"));
    }
    // `ron` has a limit of its own, so that the stack is safe even if the tokens miss a bracket.
    let read = |depth: usize| {
        let read =
            |text: &str| options(depth).from_str(text).map_err(|error| to_parse_error(text, error));
        read(text).map_err(|error| {
            let reads_on =
                |mended: &str| read(mended).err().is_none_or(|it| it.offset > error.offset + 2);
            mistakes::decimal_comma_near(text, error.offset, reads_on).unwrap_or(error)
        })
    };
    if depth <= SHALLOW_DEPTH {
        read(SHALLOW_DEPTH)
    } else {
        on_large_stack(|| read(MAX_BRACKET_DEPTH))
    }
}

/// `name` goes before the outermost bracket, as in `Command(`.
pub fn to_text<T: Serialize + Sync>(name: &str, value: &T) -> Result<String, String> {
    on_large_stack(|| write(&options(MAX_BRACKET_DEPTH), name, value))
}

/// Prints RON that parses with `ron`'s default options.
pub fn to_plain_text(value: &impl Serialize) -> Result<String, String> {
    write(&ron::Options::default(), "", value)
}

fn write(options: &ron::Options, name: &str, value: &impl Serialize) -> Result<String, String> {
    let config = ron::ser::PrettyConfig::new().escape_strings(false).new_line("\n").indentor("");
    let plain = options.to_string_pretty(value, config).map_err(|error| error.to_string())?;
    let named = format!("{name}{plain}");
    let tokens = Tokens::new(&named);
    if tokens.deepest().0 > MAX_BRACKET_DEPTH {
        return Err(format!("it is nested far deeper than the limit of {}", limits::DEPTH));
    }
    Ok(print::print(&tokens))
}

fn options(brackets: usize) -> ron::Options {
    ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME)
        .with_recursion_limit(LEVELS_PER_BRACKET * brackets)
}

pub(crate) fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    large_stack::run(work).expect("the system can start a thread")
}

fn to_parse_error(text: &str, error: ron::error::SpannedError) -> ParseError {
    use ron::Error::*;
    let offset_of = |at: ron::error::Position| {
        let line: usize =
            text.split_inclusive('\n').take(at.line.saturating_sub(1)).map(str::len).sum();
        let before = text[line..].chars().take(at.col.saturating_sub(1));
        line + before.map(char::len_utf8).sum::<usize>()
    };
    let (start, end) = (offset_of(error.span.start), offset_of(error.span.end));
    // The span of an unknown name ends with it; any other error is at the next thing to be read.
    let name_at = |name: &str| text[..end].rfind(name).unwrap_or(start);
    let skipped_space = text[start..end.max(start)].trim().is_empty();
    let offset = if skipped_space { end } else { start };
    match error.code {
        NoSuchStructField { expected, found, .. } => {
            let fix = suggest(&found, expected.iter().copied());
            ParseError::new(name_at(&found), format!("unknown field `{found}`"), fix)
        }
        NoSuchEnumVariant { expected, found, .. } => {
            let fix = suggest(&found, expected.iter().copied());
            ParseError::new(name_at(&found), format!("unknown word `{found}`"), fix)
        }
        DuplicateStructField { field, .. } => {
            let message = format!("the field `{field}` is given twice");
            ParseError::new(name_at(field), message, "remove one of them")
        }
        MissingStructField { field, .. } => {
            let fix = format!("add `{field}: …` before this bracket");
            ParseError::new(end, format!("the field `{field}` is missing"), fix)
        }
        ExpectedDifferentStructName { expected, found } => ParseError::new(
            name_at(&found),
            format!("expected `{expected}`, but this is `{found}`"),
            format!("write `{expected}(…)`, or move the file to its own kind's folder"),
        ),
        _ if text.trim().is_empty() => {
            ParseError::new(0, "the file is empty", "restore it, or remove it")
        }
        Eof => ParseError::new(end, "the file ends too early", "close every bracket and quote"),
        Message(message) => ParseError::new(offset, message, "correct or remove this value"),
        // Word processors and input methods put in look-alikes that are hard to see.
        _ if let Some(mark) = text[offset..].chars().next().filter(is_non_ascii_symbol) => {
            let message =
                format!("`{mark}` (U+{:04X}) can stand only inside a string", u32::from(mark));
            let fix = "type a plain space, quote, colon, comma or bracket in its place";
            ParseError::new(offset, message, fix)
        }
        other => {
            let message = other.to_string();
            let mut chars = message.chars();
            let message = chars.next().into_iter().flat_map(char::to_lowercase).chain(chars);
            let fix = "check the value here, and the commas, quotes and brackets before it";
            ParseError::new(offset, message.collect::<String>(), fix)
        }
    }
}

fn is_non_ascii_symbol(mark: &char) -> bool {
    !mark.is_ascii() && !mark.is_alphanumeric()
}

/// Returns the 1-based number of the line at `offset`, and its range without the line ending.
pub fn line_at(text: &str, offset: usize) -> (usize, Range<usize>) {
    let (before, after) = text.split_at(offset);
    let start = before.rfind('\n').map_or(0, |end| end + 1);
    (before.matches('\n').count() + 1, start..offset + after.find('\n').unwrap_or(after.len()))
}
