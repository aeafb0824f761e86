//! Noticing text in another encoding that passes for UTF-8.

use super::report::excerpt;

pub const SAVE_TABLE: &str = "Save the file with the encoding UTF-8: in Excel, as \"CSV UTF-8\"";

/// Where the accented Latin letters, the marks, Greek, Cyrillic, Armenian, Hebrew, Arabic and the
/// other scripts of two bytes begin.
const SCRIPT_STARTS: [char; 8] =
    ['\u{c0}', '\u{250}', '\u{370}', '\u{400}', '\u{530}', '\u{590}', '\u{600}', '\u{700}'];

/// A few characters of GBK can be sound UTF-8. They then read as a jumble of unrelated scripts.
pub fn doubt(text: &str) -> Option<String> {
    // Both bytes of a common GBK character are above 0xA0.
    let could_be_gbk = |c: char| c.len_utf8() == 2 && u32::from(c) & 0x3f > 0x20;
    if !text.chars().all(|c| c.is_ascii() || could_be_gbk(c)) {
        return None;
    }
    let script = |c: char| SCRIPT_STARTS.iter().rposition(|&start| start <= c);
    let is_jumble = |line: &str| {
        let mut pairs = line.chars().map(script).zip(line.chars().skip(1).map(script));
        pairs.any(|pair| matches!(pair, (Some(one), Some(next)) if one != next))
    };
    let (number, line) = (1_usize..).zip(text.lines()).find(|(_, line)| is_jumble(line))?;
    Some(format!(
        "Line {number} reads {}, so the file may be in another encoding, such as GBK. {SAVE_TABLE}.",
        excerpt(line)
    ))
}
