//! A fuzzer's input, as a few named files.

use adjutant_project::ron_text;

const DIVIDER: &[u8] = b"\n=== ";

/// Written as the title, and then each file under a line `=== name`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// What the files are laid over, such as `colony/takeover`.
    pub title: String,
    /// The name and the bytes of each.
    pub files: Vec<(String, Vec<u8>)>,
}

impl Case {
    pub(crate) fn new(title: &str, name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self { title: title.to_owned(), files: Vec::new() }.with(name, bytes)
    }

    pub(crate) fn with(mut self, name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.files.push((name.to_owned(), bytes.into()));
        self
    }

    /// Any bytes are a case.
    pub fn read(mut bytes: &[u8]) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut files = Vec::new();
        while let Some(at) = bytes.windows(DIVIDER.len()).rposition(|it| it == DIVIDER) {
            let mut parts = bytes[at + DIVIDER.len()..].splitn(2, |&byte| byte == b'\n');
            let name = text(parts.next().unwrap_or_default());
            files.push((name, parts.next().unwrap_or_default().to_vec()));
            bytes = &bytes[..at];
        }
        files.reverse();
        Self { title: text(bytes), files }
    }

    /// The opposite of [`Self::read`].
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut all = self.title.clone().into_bytes();
        for (name, bytes) in &self.files {
            all.extend([DIVIDER, name.as_bytes(), b"\n", bytes].concat());
        }
        all
    }

    /// Each file's name, and its text as a project would decode it.
    pub(crate) fn texts(&self) -> impl Iterator<Item = (&str, String)> {
        self.files.iter().map(|(name, bytes)| (name.as_str(), ron_text::decode(bytes).0))
    }

    pub(crate) fn text(&self, wanted: &str) -> Option<String> {
        self.texts().find(|(name, _)| *name == wanted).map(|(_, text)| text)
    }
}
