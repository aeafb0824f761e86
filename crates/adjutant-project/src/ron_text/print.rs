//! Pretty-prints RON, keeping on one line whatever fits.

use super::tokens::{Item, TokenKind, Tokens};

pub const WIDTH: usize = 110;
pub const INDENT: &str = "    ";
/// Lists whose entries each get a line even when they would fit on one, for maps and for diffs.
const ALWAYS_MULTILINE: [&str; 3] = ["rows", "children", "nodes"];

/// The indent of the current line, and what each level adds to it.
#[derive(Clone, Copy)]
pub struct Indentation<'a> {
    pub indent: &'a str,
    pub step: &'a str,
}

/// `tokens` must be of valid RON.
pub fn print(tokens: &Tokens<'_>) -> String {
    let mut out = String::new();
    let indentation = Indentation { indent: "", step: INDENT };
    print_item(tokens, Item { key: None, value: 0 }, indentation, &mut out);
    out + "\n"
}

pub fn print_item(tokens: &Tokens<'_>, item: Item, outer: Indentation<'_>, out: &mut String) {
    let (first, last) = (item.key.unwrap_or(item.value), tokens.last_token_of(item.value));
    let opener = tokens.opener(item.value).filter(|&opener| opener + 1 < last);
    let (room, is_top) = (WIDTH.saturating_sub(outer.indent.len() + 1), first == 0);
    let Some(opener) = opener.filter(|_| is_top || !fits(tokens, first, last, room)) else {
        return out.extend(pieces(tokens, first, last));
    };

    out.extend(pieces(tokens, first, opener));
    let inner: Vec<Item> = tokens.items(item.value).collect();
    match inner[..] {
        // `All([` and `])` share their lines.
        [only @ Item { key: None, value }]
            if !is_top && tokens.text_of(opener) == "(" && tokens.opener(value).is_some() =>
        {
            print_item(tokens, only, outer, out);
        }
        _ => {
            let indent = format!("{}{}", outer.indent, outer.step);
            for entry in inner {
                out.extend(["\n", &indent]);
                print_item(tokens, entry, Indentation { indent: &indent, ..outer }, out);
                out.push(',');
            }
            out.extend(["\n", outer.indent]);
        }
    }
    out.push_str(tokens.text_of(last));
}

fn fits(tokens: &Tokens<'_>, first: usize, last: usize, room: usize) -> bool {
    let mut width = 0;
    pieces(tokens, first, last).all(|piece| {
        width += piece.chars().count();
        width <= room && !ALWAYS_MULTILINE.contains(&&*piece)
    })
}

/// Returns the tokens from `first` to `last`, as they are written on one line.
fn pieces<'a>(
    tokens: &'a Tokens<'_>,
    first: usize,
    last: usize,
) -> impl Iterator<Item = std::borrow::Cow<'a, str>> {
    (first..=last).map(|position| {
        let text = tokens.text_of(position);
        match tokens.list[position].kind {
            TokenKind::Comma if tokens.list[position + 1].kind == TokenKind::Close => "".into(),
            TokenKind::Comma => ", ".into(),
            TokenKind::Colon => ": ".into(),
            // Reading would change a bare line end, and a bare control character is invisible.
            TokenKind::Text if text.contains(char::is_control) => ron::from_str::<String>(text)
                .map_or(text.into(), |string| format!("{string:?}").into()),
            _ => text.into(),
        }
    })
}
