//! A file's text as the user wrote it, whose formatting the next save preserves.

use std::borrow::Cow;
use std::sync::Arc;

use super::ron_text::{self, mistakes};

#[derive(Debug)]
pub struct Original {
    /// The text, with its own line endings.
    pub text: Arc<str>,
    /// This is cached, since every edit asks it of every file.
    pub has_decimal_comma: bool,
}

impl Original {
    pub fn new(text: &str) -> Self {
        Self { text: text.into(), has_decimal_comma: !mistakes::decimal_commas(text).is_empty() }
    }

    pub fn normalized(&self) -> Cow<'_, str> {
        ron_text::normalized(&self.text)
    }
}
