//! Crash recovery: writes unsaved edits to a file outside the project, and finds them again.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::document::{Document, Revision};
use crate::project::{Folder, Origin, Project, Snapshot};

const FOLDER: &str = "recovery";
const EDITS: &str = "edits";
const UNFINISHED: &str = "unfinished";
/// Edits within this time of each other share one write.
const DELAY: Duration = Duration::from_millis(500);
const RETRY: Duration = Duration::from_secs(3);

/// Writes a document's unsaved edits on its own thread, even when no frames are drawn. Dropping it
/// finishes the write and keeps the file, since a panic drops it too.
pub struct Recovery {
    /// Both are taken when it is dropped.
    sender: Option<Sender<Message>>,
    thread: Option<JoinHandle<()>>,
    /// The revision and folder version that were last sent, or `None` if there were no edits.
    sent: Option<(Revision, Option<u64>)>,
    fault: Arc<Mutex<Option<String>>>,
}

enum Message {
    Keep(Box<(Project, Origin)>),
    Clear,
    Adopt(Slot),
}

/// One recovery file and its lock. The system releases the lock however the editor exits, so a file
/// whose lock can be taken has no running editor.
#[derive(Clone)]
pub struct Slot {
    lock_path: PathBuf,
    _lock: Arc<File>,
}

/// Edits whose editor has ended without saving or discarding them.
#[derive(Clone)]
pub struct Orphan {
    pub snapshot: Arc<Snapshot>,
    pub slot: Slot,
}

/// Returns orphaned edits, newest first. No other editor offers them while they are held.
pub fn orphans(state: &Path) -> Vec<Orphan> {
    let entries = state.join(FOLDER).read_dir().into_iter().flatten().flatten();
    let files = entries.map(|entry| entry.path());
    let files = files.filter(|path| path.extension().is_some_and(|extension| extension == EDITS));
    let found = files.filter_map(|path| {
        let slot = Slot::claim(path.with_extension("lock"))?;
        Some(Orphan { snapshot: Arc::new(Snapshot::read(&path)?), slot })
    });
    let mut orphans: Vec<Orphan> = found.collect();
    orphans.sort_by_cached_key(|orphan| orphan.snapshot.age());
    orphans
}

impl Recovery {
    pub fn start(ctx: &egui::Context, state: &Path) -> Self {
        let (sender, receiver) = mpsc::channel();
        let fault = Arc::default();
        let writer = Writer {
            folder: state.join(FOLDER),
            slot: None,
            snapshot: Snapshot::default(),
            fault: Arc::clone(&fault),
            ctx: ctx.clone(),
        };
        let thread = Some(super::thread::spawn(move || writer.run(&receiver)));
        Self { sender: Some(sender), thread, sent: None, fault }
    }

    /// Call at the end of each frame.
    pub fn follow(&mut self, document: &Document) {
        let version = (document.revision(), document.folder().map(Folder::version));
        let version = document.has_work_at_risk().then_some(version);
        if std::mem::replace(&mut self.sent, version) != version {
            self.send(version.map_or(Message::Clear, |_| {
                Message::Keep(Box::new((document.project().clone(), document.origin())))
            }));
        }
    }

    /// Takes over a restored recovery file, so that its edits are on disk at all times.
    pub fn adopt(&mut self, slot: Slot) {
        self.send(Message::Adopt(slot));
        self.sent = Some((Revision::next(), None));
    }

    /// Removes the file, and waits until it is gone.
    pub fn discard(self) {
        self.send(Message::Clear);
    }

    pub fn fault(&self) -> Option<String> {
        self.fault.lock().ok()?.clone()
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

impl Slot {
    fn create(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let file =
            tempfile::Builder::new().prefix("editor-").suffix(".lock").tempfile_in(folder)?;
        file.as_file().try_lock()?;
        let (lock, lock_path) = file.keep()?;
        Ok(Self { lock_path, _lock: Arc::new(lock) })
    }

    fn claim(lock_path: PathBuf) -> Option<Self> {
        let lock =
            File::options().write(true).create(true).truncate(false).open(&lock_path).ok()?;
        lock.try_lock().ok()?;
        Some(Self { lock_path, _lock: Arc::new(lock) })
    }

    fn write(&self, snapshot: &Snapshot) -> io::Result<()> {
        let unfinished = self.lock_path.with_extension(UNFINISHED);
        let mut file = File::create(&unfinished)?;
        snapshot.write(&mut file)?;
        crate::project::disk::sync(&file)?;
        fs::rename(unfinished, self.lock_path.with_extension(EDITS))
    }

    /// Errors are ignored: a file that remains is simply offered again.
    pub fn remove(self) {
        for extension in [EDITS, UNFINISHED, "lock"] {
            _ = fs::remove_file(self.lock_path.with_extension(extension));
        }
    }
}

struct Writer {
    folder: PathBuf,
    slot: Option<Slot>,
    snapshot: Snapshot,
    fault: Arc<Mutex<Option<String>>>,
    ctx: egui::Context,
}

impl Writer {
    fn run(mut self, receiver: &Receiver<Message>) {
        let mut pending: Option<(Box<(Project, Origin)>, Instant)> = None;
        loop {
            let wait =
                pending.as_ref().map(|(_, due)| due.saturating_duration_since(Instant::now()));
            let message = receiver.recv_timeout(wait.unwrap_or(Duration::MAX));
            let has_ended = matches!(message, Err(RecvTimeoutError::Disconnected));
            match message {
                Ok(Message::Keep(edits)) => {
                    let due = pending.map_or_else(|| Instant::now() + DELAY, |(_, due)| due);
                    pending = Some((edits, due));
                }
                Ok(Message::Clear) => {
                    pending = None;
                    if let Some(file) = self.slot.take() {
                        file.remove();
                    }
                    self.report(None);
                }
                Ok(Message::Adopt(slot)) => {
                    pending = None;
                    if let Some(old) = self.slot.replace(slot) {
                        old.remove();
                    }
                }
                Err(_) => {
                    if let Some((edits, _)) = pending.take() {
                        let fault = self.write(&edits.0, &edits.1).err();
                        pending = fault.is_some().then(|| (edits, Instant::now() + RETRY));
                        self.report(fault);
                    }
                }
            }
            if has_ended {
                return;
            }
        }
    }

    fn write(&mut self, project: &Project, origin: &Origin) -> Result<(), String> {
        self.snapshot.update(project, origin).map_err(|error| error.to_string())?;
        // A cleanup tool may have removed the folder, and the lock with it.
        let held = self.slot.take().filter(|slot| slot.lock_path.exists());
        let slot = held.map_or_else(|| Slot::create(&self.folder), Ok);
        let written = slot.and_then(|slot| self.slot.insert(slot).write(&self.snapshot));
        written.map_err(|error| format!("cannot write to {}: {error}", self.folder.display()))
    }

    fn report(&self, fault: Option<String>) {
        let Ok(mut last) = self.fault.lock() else { return };
        let has_changed = *last != fault;
        *last = fault;
        drop(last);
        if has_changed {
            self.ctx.request_repaint();
        }
    }
}
