//! The plugin's settings for recording, and for the editor's link.

use std::path::PathBuf;
use std::time::Duration;

use adjutant_core::Runtime;

#[derive(Clone, Debug, Default)]
pub(super) struct RecordingSettings {
    pub file: Option<PathBuf>,
    /// The length and the most bytes.
    pub last: Option<(Duration, usize)>,
    /// The name under which the editor lists the game.
    #[cfg(feature = "link")]
    pub link: Option<String>,
}

impl RecordingSettings {
    /// A failure is only logged, since the game can do without.
    pub fn apply_to(&self, runtime: &mut Runtime) {
        if let Some(Err(error)) = self.file.as_ref().map(|path| runtime.record(path)) {
            log::error!("{error}");
        }
        if let Some((length, max_bytes)) = self.last {
            runtime.record_last(length, max_bytes);
        }
        #[cfg(feature = "link")]
        if let Some(Err(error)) = self.link.as_ref().map(|name| runtime.listen(name)) {
            log::error!("the editor cannot attach: {error}");
        }
    }
}
