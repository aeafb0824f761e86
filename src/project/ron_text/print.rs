//! Lays RON out as a person would: what fits on a line stays on one.

use super::tokens::{Item, Kind, Tokens};

const WIDTH: usize = 110;
const INDENT: &str = "    ";
/// Lists whose entries each get a line even when they would fit on one, for maps and for diffs.
const ALWAYS_BROKEN: [&str; 3] = ["rows", "children", "nodes"];

/// `tokens` must be of valid RON.
pub fn print(tokens: &Tokens<'_>) -> String {
    let mut out = String::new();
    write(tokens, Item { key: None, value: 0 }, 0, &mut out);
    out + "\n"
}

fn write(tokens: &Tokens<'_>, item: Item, depth: usize, out: &mut String) {
    let (first, last) = (item.key.unwrap_or(item.value), tokens.last_of(item.value));
    let opener = tokens.opener(item.value).filter(|&opener| opener + 1 < last);
    let room = WIDTH.saturating_sub(depth * INDENT.len() + 1);
    let Some(opener) = opener.filter(|_| depth == 0 || !fits(tokens, first, last, room)) else {
        return out.extend(pieces(tokens, first, last));
    };

    out.extend(pieces(tokens, first, opener));
    let inner: Vec<Item> = tokens.items(item.value).collect();
    match inner[..] {
        // `All([` and `])` share their lines.
        [only @ Item { key: None, value }]
            if depth > 0 && tokens.text_of(opener) == "(" && tokens.opener(value).is_some() =>
        {
            write(tokens, only, depth, out);
        }
        _ => {
            for entry in inner {
                out.push('\n');
                out.push_str(&INDENT.repeat(depth + 1));
                write(tokens, entry, depth + 1, out);
                out.push(',');
            }
            out.push('\n');
            out.push_str(&INDENT.repeat(depth));
        }
    }
    out.push_str(tokens.text_of(last));
}

fn fits(tokens: &Tokens<'_>, first: usize, last: usize, room: usize) -> bool {
    let mut width = 0;
    pieces(tokens, first, last).all(|piece| {
        width += piece.chars().count();
        width <= room && !ALWAYS_BROKEN.contains(&&*piece)
    })
}

/// The tokens from `first` to `last`, as they are written on one line.
fn pieces<'a>(
    tokens: &'a Tokens<'_>,
    first: usize,
    last: usize,
) -> impl Iterator<Item = std::borrow::Cow<'a, str>> {
    (first..=last).map(|position| {
        let text = tokens.text_of(position);
        match tokens.list[position].kind {
            Kind::Comma if tokens.list[position + 1].kind == Kind::Close => "".into(),
            Kind::Comma => ", ".into(),
            Kind::Colon => ": ".into(),
            // Reading would change a bare line end, and a bare control character is invisible.
            Kind::Text if text.contains(char::is_control) => ron::from_str::<String>(text)
                .map_or(text.into(), |words| format!("{words:?}").into()),
            _ => text.into(),
        }
    })
}
