//! Crash recovery: writes unsaved edits to a file outside the project, and finds them again.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use adjutant_project::{EditBase, Folder, Project, Snapshot};

use super::document::{Document, Revision};

const FOLDER: &str = "recovery";
const EDITS_EXTENSION: &str = "edits";
/// Edits within this time of each other share one write.
const WRITE_DELAY: Duration = Duration::from_millis(500);
const RETRY_DELAY: Duration = Duration::from_secs(3);

/// Writes a document's unsaved edits on its own thread, even when no frames are drawn. Dropping it
/// finishes the write and keeps the file, since a panic drops it too.
pub struct Recovery {
    /// Both are taken when it is dropped.
    sender: Option<Sender<Message>>,
    thread: Option<JoinHandle<()>>,
    /// The revision and folder version that were last sent, or `None` if there were no edits.
    sent: Option<(Revision, Option<u64>)>,
    last_error: Arc<Mutex<Option<String>>>,
}

enum Message {
    Write(Box<(Project, EditBase)>),
    Clear,
    Adopt(RecoveryFile),
}

/// One recovery file and its lock. The system releases the lock however the editor exits, so a file
/// whose lock can be taken has no running editor.
#[derive(Clone)]
pub struct RecoveryFile {
    lock_path: PathBuf,
    _lock: Arc<File>,
}

/// Edits whose editor has ended without saving or discarding them.
#[derive(Clone)]
pub struct OrphanedEdits {
    pub snapshot: Arc<Snapshot>,
    pub file: RecoveryFile,
}

/// Returns orphaned edits, newest first. No other editor offers them while they are held.
pub fn find_orphans(state: &Path) -> Vec<OrphanedEdits> {
    let entries = state.join(FOLDER).read_dir().into_iter().flatten().flatten();
    let files = entries.map(|entry| entry.path());
    let files =
        files.filter(|path| path.extension().is_some_and(|extension| extension == EDITS_EXTENSION));
    let found = files.filter_map(|path| {
        let file = RecoveryFile::try_lock(path.with_extension("lock"))?;
        Some(OrphanedEdits { snapshot: Arc::new(Snapshot::read(&path)?), file })
    });
    let mut orphans: Vec<OrphanedEdits> = found.collect();
    orphans.sort_by_cached_key(|orphan| orphan.snapshot.age());
    orphans
}

impl Recovery {
    pub fn start(ctx: &egui::Context, state: &Path) -> Self {
        let (sender, receiver) = mpsc::channel();
        let last_error = Arc::default();
        let writer = Writer {
            folder: state.join(FOLDER),
            file: None,
            snapshot: Snapshot::default(),
            last_error: Arc::clone(&last_error),
            ctx: ctx.clone(),
        };
        let thread = Some(super::thread::spawn(move || writer.run(&receiver)));
        Self { sender: Some(sender), thread, sent: None, last_error }
    }

    /// Call at the end of each frame.
    pub fn sync(&mut self, document: &Document) {
        let version = (document.revision(), document.folder().map(Folder::version));
        let version = document.has_work_at_risk().then_some(version);
        if std::mem::replace(&mut self.sent, version) != version {
            self.send(version.map_or(Message::Clear, |_| {
                Message::Write(Box::new((document.project().clone(), document.origin())))
            }));
        }
    }

    /// Takes over a restored recovery file, so that its edits are on disk at all times.
    pub fn adopt(&mut self, file: RecoveryFile) {
        self.send(Message::Adopt(file));
        self.sent = Some((Revision::next(), None));
    }

    /// Removes the file, and waits until it is gone.
    pub fn discard(self) {
        self.send(Message::Clear);
    }

    pub fn last_error(&self) -> Option<String> {
        self.last_error.lock().ok()?.clone()
    }

    fn send(&self, message: Message) {
        if let Some(sender) = &self.sender {
            _ = sender.send(message);
        }
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        self.sender = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

impl RecoveryFile {
    fn create(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let file =
            tempfile::Builder::new().prefix("editor-").suffix(".lock").tempfile_in(folder)?;
        file.as_file().try_lock()?;
        let (lock, lock_path) = file.keep()?;
        Ok(Self { lock_path, _lock: Arc::new(lock) })
    }

    fn try_lock(lock_path: PathBuf) -> Option<Self> {
        let lock =
            File::options().write(true).create(true).truncate(false).open(&lock_path).ok()?;
        lock.try_lock().ok()?;
        Some(Self { lock_path, _lock: Arc::new(lock) })
    }

    fn write(&self, snapshot: &Snapshot) -> io::Result<()> {
        let mut bytes = Vec::new();
        snapshot.write(&mut bytes)?;
        adjutant_project::write_file(&self.lock_path.with_extension(EDITS_EXTENSION), bytes)
            .map_err(io::Error::other)
    }

    /// Errors are ignored: a file that remains is simply offered again.
    pub fn remove(self) {
        for extension in [EDITS_EXTENSION, "lock"] {
            _ = fs::remove_file(self.lock_path.with_extension(extension));
        }
    }
}

struct Writer {
    folder: PathBuf,
    file: Option<RecoveryFile>,
    snapshot: Snapshot,
    last_error: Arc<Mutex<Option<String>>>,
    ctx: egui::Context,
}

impl Writer {
    fn run(mut self, receiver: &Receiver<Message>) {
        let mut pending: Option<(Box<(Project, EditBase)>, Instant)> = None;
        loop {
            let wait =
                pending.as_ref().map(|(_, due)| due.saturating_duration_since(Instant::now()));
            let message = receiver.recv_timeout(wait.unwrap_or(Duration::MAX));
            let has_ended = matches!(message, Err(RecvTimeoutError::Disconnected));
            match message {
                Ok(Message::Write(edits)) => {
                    let due = pending.map_or_else(|| Instant::now() + WRITE_DELAY, |(_, due)| due);
                    pending = Some((edits, due));
                }
                Ok(Message::Clear) => {
                    pending = None;
                    if let Some(file) = self.file.take() {
                        file.remove();
                    }
                    self.report(None);
                }
                Ok(Message::Adopt(file)) => {
                    pending = None;
                    if let Some(old) = self.file.replace(file) {
                        old.remove();
                    }
                }
                Err(_) => {
                    if let Some((edits, _)) = pending.take() {
                        let error = self.write(&edits.0, &edits.1).err();
                        pending = error.is_some().then(|| (edits, Instant::now() + RETRY_DELAY));
                        self.report(error);
                    }
                }
            }
            if has_ended {
                return;
            }
        }
    }

    fn write(&mut self, project: &Project, origin: &EditBase) -> Result<(), String> {
        self.snapshot.update(project, origin).map_err(|error| error.to_string())?;
        // A cleanup tool may have removed the folder, and the lock with it.
        let held = self.file.take().filter(|file| file.lock_path.exists());
        let file = held.map_or_else(|| RecoveryFile::create(&self.folder), Ok);
        let written = file.and_then(|file| self.file.insert(file).write(&self.snapshot));
        written.map_err(|error| format!("cannot write to {}: {error}", self.folder.display()))
    }

    fn report(&self, error: Option<String>) {
        let Ok(mut last) = self.last_error.lock() else { return };
        let has_changed = *last != error;
        *last = error;
        drop(last);
        if has_changed {
            self.ctx.request_repaint();
        }
    }
}
