//! Line endings and the byte-order mark: ignoring them on reading, and keeping them on writing.

use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};

pub const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Removes the byte-order mark and makes every line ending `\n`. Offsets refer to this form.
pub fn normalized(text: &str) -> Cow<'_, str> {
    let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    }
}

/// Gives normalized `text` the byte-order mark and line endings of `model`. A line that is in
/// both keeps its own ending, and any other gets the most common one.
pub fn with_line_ends_of(model: &str, text: &str) -> String {
    let mark = if model.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
    if !model.contains('\r') {
        return format!("{mark}{text}");
    }
    let mut ends: HashMap<&str, VecDeque<&str>> = HashMap::new();
    let mut counts = [("\n", 0), ("\r", 0), ("\r\n", 0)];
    for (line, end) in lines(&model[mark.len()..]) {
        ends.entry(line).or_default().push_back(end);
        counts.iter_mut().for_each(|(kind, count)| *count += usize::from(*kind == end));
    }
    let usual = counts.iter().max_by_key(|(_, count)| count).map_or("\n", |(end, _)| end);
    let mut out = mark.to_owned();
    for (line, _) in lines(text) {
        let end = ends.get_mut(line).and_then(VecDeque::pop_front).unwrap_or(usual);
        // The two would read as one line end.
        let would_join = line.is_empty() && end == "\n" && out.ends_with('\r');
        out.extend([line, if would_join { "\r" } else { end }]);
    }
    out + text.rsplit('\n').next().unwrap_or(text)
}

/// Returns each terminated line, with its ending.
fn lines(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let (line, rest) = text.split_at(text.find(['\r', '\n'])?);
        let end;
        (end, text) = rest.split_at(if rest.starts_with("\r\n") { 2 } else { 1 });
        Some((line, end))
    })
}
