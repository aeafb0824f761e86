//! A header line with a checksum of the rest, which detects a truncated or edited text. It guards
//! against accidents, not against forgery.

use super::hash::hash_of_bytes;

/// Returns a checksum that ignores `\r`, since version control may convert line endings.
pub fn checksum(text: &[u8]) -> String {
    format!("{:016x}", hash_of_bytes(text.iter().copied().filter(|&byte| byte != b'\r')))
}

pub fn add_checksum_header(title: &str, body: &str) -> String {
    format!("// {title}, checksum {}\n{body}", checksum(body.as_bytes()))
}

/// Returns the title and the checksum, if this line is a checksum header.
pub fn parse_checksum_header(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix("// ")?.trim_end().rsplit_once(", checksum ")
}

pub struct ChecksumHeader<'a> {
    pub title: &'a str,
    pub is_intact: bool,
}

impl<'a> ChecksumHeader<'a> {
    pub fn read(text: &'a str) -> Option<Self> {
        let (line, body) = text.split_once('\n')?;
        let (title, sum) = parse_checksum_header(line)?;
        Some(Self { title, is_intact: sum == checksum(body.as_bytes()) })
    }
}
