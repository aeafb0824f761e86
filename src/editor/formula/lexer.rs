//! Splits a formula into tokens.

use std::ops::Range;

use super::FormulaError;

/// Each sign as it may be typed or pasted, with the spelling that the parser knows. Longer ones
/// come first.
const SIGNS: [(&str, &str); 32] = [
    ("<=", "≤"),
    (">=", "≥"),
    ("!=", "≠"),
    ("<>", "≠"),
    ("==", "="),
    ("**", "^"),
    ("&&", "and"),
    ("||", "or"),
    ("!", "not"),
    ("≤", "≤"),
    ("≥", "≥"),
    ("≠", "≠"),
    ("<", "<"),
    (">", ">"),
    ("=", "="),
    ("+", "+"),
    ("-", "-"),
    ("−", "-"),
    ("*", "*"),
    ("×", "*"),
    ("/", "/"),
    ("÷", "/"),
    ("%", "%"),
    ("^", "^"),
    ("²", "²"),
    ("(", "("),
    (")", ")"),
    ("[", "["),
    ("]", "]"),
    (",", ","),
    (".", "."),
    (":", ":"),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Number(f64),
    Word(String),
    /// A name in backticks, which is never a built-in one.
    Quoted(String),
    Text(String),
    Sign(&'static str),
    End,
}

pub fn is_word_letter(letter: char) -> bool {
    (letter.is_alphanumeric() && letter != '²') || letter == '_'
}

pub fn tokens(text: &str) -> Result<Vec<(Token, Range<usize>)>, FormulaError> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let error =
            |length: usize, message: &str| FormulaError::new(start..start + length, message);
        let starts_fraction = first == '.' && rest[1..].starts_with(|it: char| it.is_ascii_digit());
        let (token, length) = if first.is_ascii_digit() || starts_fraction {
            let length = number_length(rest);
            let number = rest[..length].parse().ok().filter(|number: &f64| number.is_finite());
            (
                Token::Number(
                    number
                        .ok_or_else(|| error(length, "This is not a number that can be stored"))?,
                ),
                length,
            )
        } else if is_word_letter(first) {
            let length = rest.find(|it| !is_word_letter(it)).unwrap_or(rest.len());
            (Token::Word(rest[..length].to_owned()), length)
        } else if let Some(&(typed, sign)) = SIGNS.iter().find(|(typed, _)| rest.starts_with(typed))
        {
            let is_word = sign.starts_with(|it: char| it.is_ascii_alphabetic());
            (if is_word { Token::Word(sign.to_owned()) } else { Token::Sign(sign) }, typed.len())
        } else if matches!(first, '"' | '“' | '`') {
            let closing = if first == '“' { '”' } else { first };
            let (inside, length) = quoted(rest, closing)
                .ok_or_else(|| error(rest.len(), "This quote is not closed"))?;
            (if first == '`' { Token::Quoted(inside) } else { Token::Text(inside) }, length)
        } else {
            return Err(error(first.len_utf8(), "This sign has no meaning in a formula"));
        };
        tokens.push((token, start..start + length));
        rest = rest[length..].trim_start();
    }
    tokens.push((Token::End, text.len()..text.len()));
    Ok(tokens)
}

fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_part = |&at: &usize| match bytes[at] {
        b'0'..=b'9' | b'.' | b'e' | b'E' => true,
        b'+' | b'-' => at > 0 && bytes[at - 1].eq_ignore_ascii_case(&b'e'),
        _ => false,
    };
    (0..bytes.len()).take_while(is_part).count()
}

/// Returns what is between the quotes that a text starts with, and the length of both and of that.
fn quoted(text: &str, closing: char) -> Option<(String, usize)> {
    let (mut inside, mut letters) = (String::new(), text.char_indices().skip(1));
    loop {
        match letters.next()? {
            (at, letter) if letter == closing => return Some((inside, at + letter.len_utf8())),
            (_, '\\') => {
                inside.push(letters.next().map(|(_, it)| if it == 'n' { '\n' } else { it })?)
            }
            (_, letter) => inside.push(letter),
        }
    }
}
