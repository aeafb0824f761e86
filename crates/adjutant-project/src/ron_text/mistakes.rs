//! Common mistakes that `ron` would misread or explain badly: merge conflicts and decimal commas.

use std::ops::Range;

use super::ParseError;
use super::tokens::{TokenKind, Tokens};

/// How a conflict begins and ends in Git, Mercurial and Subversion, and in Perforce.
const MARKERS: [&str; 4] = ["<<<<<<<", ">>>>>>>", ">>>> ORIGINAL", "==== THEIRS"];

/// The only field whose three numbers are not a location.
const COLOR_FIELD: &str = "color";

/// Returns the offset of each line that marks a conflict.
pub fn conflict_markers(text: &str) -> impl Iterator<Item = usize> {
    let starts = [0].into_iter().chain(text.match_indices('\n').map(|(end, _)| end + 1));
    starts.filter(|&start| {
        let mut rests = MARKERS.iter().filter_map(|marker| text[start..].strip_prefix(marker));
        rests.any(|rest| rest.is_empty() || rest.starts_with([' ', '\n']))
    })
}

pub const CONFLICT_MESSAGE: &str = "this is a conflict marker, left by a merge in version control";
pub const CONFLICT_FIX: &str = "keep one side of the conflict, and delete the lines of markers";

/// Finds a merge conflict, even within a string, where it would parse and be shown to players.
pub fn conflict_error(text: &str) -> Option<ParseError> {
    let mut markers = conflict_markers(text).peekable();
    let tokens = markers.peek().map(|_| Tokens::new(text))?;
    let markers = Vec::from_iter(markers.filter(|&at| !tokens.is_in_comment(at)));
    // A single marker in a string may be only a line of arrows.
    let is_conflict = |&at: &usize| markers.len() > 1 || at == 0 || tokens.is_space_at(at - 1);
    let first = markers.first().copied().filter(is_conflict)?;
    Some(ParseError::new(first, CONFLICT_MESSAGE, CONFLICT_FIX))
}

/// Finds locations like `(4,5, 2)`, which are probably two numbers with a decimal comma.
pub fn decimal_commas(text: &str) -> Vec<ParseError> {
    let tokens = Tokens::new(text);
    let is_number = |at: usize| tokens.text_of(at).parse::<f64>().is_ok();
    let openers = (2..tokens.list.len().saturating_sub(6)).filter(|&at| {
        tokens.text_of(at) == "("
            && tokens.text_of(at - 2) != COLOR_FIELD
            && [1, 3, 5].iter().all(|step| is_number(at + step))
    });
    let errors = openers.filter_map(|at| {
        let comma = match [at + 2, at + 4].map(|comma| is_unspaced_comma(&tokens, comma)) {
            [true, false] => at + 2,
            [false, true] => at + 4,
            _ => return None,
        };
        let (number, height) = (number_around(&tokens, comma)?, tokens.text_of(at + 5));
        let typed = &text[number.clone()];
        let message =
            format!("`{typed}` reads as two numbers, so this location has a height of {height}");
        let fix = format!("write `{}`, or put a space after the comma", typed.replace(',', "."));
        Some(ParseError::new(number.start, message, fix))
    });
    errors.collect()
}

/// Finds a decimal comma near a parse error's `offset`, if the text `reads_on` with a point there.
pub fn decimal_comma_near(
    text: &str,
    offset: usize,
    reads_on: impl Fn(&str) -> bool,
) -> Option<ParseError> {
    let tokens = Tokens::new(text);
    let next = (0..tokens.list.len()).find(|&at| tokens.span(at).end > offset)?;
    let commas = next.saturating_sub(4).max(1)..(next + 1).min(tokens.list.len() - 1);
    commas.rev().filter_map(|comma| number_around(&tokens, comma)).find_map(|number| {
        let (typed, meant) = (&text[number.clone()], text[number.clone()].replace(',', "."));
        let message = format!("`{typed}` has a decimal comma");
        let error = ParseError::new(number.start, message, format!("write `{meant}`"));
        reads_on(&[&text[..number.start], &meant, &text[number.end..]].concat()).then_some(error)
    })
}

fn is_unspaced_comma(tokens: &Tokens<'_>, comma: usize) -> bool {
    tokens.list[comma].kind == TokenKind::Comma
        && tokens.span(comma).end == tokens.span(comma + 1).start
}

/// Returns the byte range of the number that this token would be the decimal comma of.
fn number_around(tokens: &Tokens<'_>, comma: usize) -> Option<Range<usize>> {
    let is_digits = |word: &str| !word.is_empty() && word.bytes().all(|it| it.is_ascii_digit());
    let is_number = is_unspaced_comma(tokens, comma)
        && is_digits(tokens.text_of(comma - 1).trim_start_matches('-'))
        && is_digits(tokens.text_of(comma + 1));
    is_number.then(|| tokens.span(comma - 1).start..tokens.span(comma + 1).end)
}
