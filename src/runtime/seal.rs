//! A first line with a checksum of the rest, so that a text which was cut short or edited is never
//! trusted. It guards against accidents, not forgers.

use super::hash::hash_of_bytes;

/// The same for a text whose line ends a version-control system has changed.
pub fn checksum(text: &[u8]) -> String {
    format!("{:016x}", hash_of_bytes(text.iter().copied().filter(|&byte| byte != b'\r')))
}

/// `body` under a RON comment of `title` and the checksum.
pub fn seal(title: &str, body: &str) -> String {
    format!("// {title}, checksum {}\n{body}", checksum(body.as_bytes()))
}

/// The title and the checksum, if this line is a seal.
pub fn read_seal(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix("// ")?.trim_end().rsplit_once(", checksum ")
}

/// A text that begins with a seal.
pub struct Sealed<'a> {
    pub title: &'a str,
    pub is_intact: bool,
}

impl<'a> Sealed<'a> {
    pub fn read(text: &'a str) -> Option<Self> {
        let (line, body) = text.split_once('\n')?;
        let (title, sum) = read_seal(line)?;
        Some(Self { title, is_intact: sum == checksum(body.as_bytes()) })
    }
}
