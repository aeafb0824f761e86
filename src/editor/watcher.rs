//! Detects changes that other programs make to the project's folder.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use adjutant_project::{Error, Folder, Progress, disk};
use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use super::document::{Document, Revision};

/// The folder is read once it has been quiet this long, so that files are seldom half written.
const DEBOUNCE: Duration = Duration::from_millis(200);
/// A folder that is never quiet is still read this often.
const MAX_DEBOUNCE: Duration = Duration::from_secs(2);
/// How often the folder is read when it is missing, or when the system cannot watch it.
const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// How often a watched folder is read all the same. On Windows, a burst of changes that overflows
/// the watch is lost with no sign.
const RECHECK_INTERVAL: Duration =
    if cfg!(windows) { Duration::from_secs(5) } else { Duration::MAX };

pub type Scan = Result<Folder, Error>;

/// Reads the folder on a thread of its own, and wakes the window only if something differs.
pub struct Watcher {
    root: PathBuf,
    sender: Sender<Message>,
    /// Each scan, with the version of the folder that it was compared to.
    scans: Receiver<(u64, Scan)>,
    version: u64,
    revision: Option<Revision>,
}

enum Message {
    SetBaseline(Box<Folder>),
    Rescan,
    Stop,
}

impl Watcher {
    pub fn start(ctx: &egui::Context, folder: &Folder) -> Self {
        let ((sender, messages), (reports, scans)) = (mpsc::channel(), mpsc::channel());
        let (known, events, ctx) = (folder.clone(), sender.clone(), ctx.clone());
        super::thread::spawn(move || {
            run(known, &messages, &events, RECHECK_INTERVAL, |version, scan| {
                _ = reports.send((version, scan));
                ctx.request_repaint();
            });
        });
        let root = folder.root().to_owned();
        let version = folder.version();
        Self { root, sender, scans, version, revision: None }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Returns the newest scan that is not stale. Call on each frame.
    pub fn poll(
        &mut self,
        ctx: &egui::Context,
        document: &Document,
        has_conflicts: bool,
    ) -> Option<Scan> {
        let folder = document.folder()?;
        if std::mem::replace(&mut self.version, folder.version()) != folder.version() {
            _ = self.sender.send(Message::SetBaseline(Box::new(folder.clone())));
        }
        // An undo can resolve a conflict, and a network drive may send no events at all.
        let is_edited = self.revision.replace(document.revision()) != Some(document.revision());
        let regained_focus =
            ctx.input(|input| input.events.contains(&egui::Event::WindowFocused(true)));
        if regained_focus || (is_edited && has_conflicts) {
            _ = self.sender.send(Message::Rescan);
        }
        let fresh = self.scans.try_iter().filter(|(version, _)| *version == self.version);
        fresh.last().map(|(_, scan)| scan)
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.sender.send(Message::Stop);
    }
}

fn run(
    mut known: Folder,
    messages: &Receiver<Message>,
    events: &Sender<Message>,
    recheck: Duration,
    report: impl Fn(u64, Scan),
) {
    let mut watch: Option<(RecommendedWatcher, FolderIdentity)> = None;
    let (mut has_differed, mut last_error): (bool, Option<String>) = (false, None);
    loop {
        // A watch stays with a folder that is moved away, and misses one that takes its place.
        let identity = identity_of(known.root());
        watch = watch.filter(|(_, watched)| *watched == identity);
        watch = watch.or_else(|| Some((subscribe(known.root(), events.clone())?, identity)));

        let scan = known.rescan(&Progress::default());
        let changes = scan.as_ref().map(|found| {
            let changes = known.changes_in(found);
            // Decoding icons is slow, so do it on this thread. The result is cached.
            for file in &changes {
                _ = found.project().read_error(file);
            }
            changes.len()
        });
        let differs = !matches!(changes, Ok(0));
        let error = changes.err().map(Error::to_string);
        if (differs || has_differed) && (error.is_none() || error != last_error) {
            report(known.version(), scan);
        }
        watch = watch.filter(|_| error.is_none());
        has_differed = differs;
        last_error = error;

        let mut wait = if watch.is_some() { recheck } else { POLL_INTERVAL };
        let mut first: Option<Instant> = None;
        while first.is_none_or(|first| first.elapsed() < MAX_DEBOUNCE) {
            match messages.recv_timeout(wait) {
                Ok(Message::SetBaseline(folder)) => (known, last_error) = (*folder, None),
                Ok(Message::Rescan) => {}
                Err(RecvTimeoutError::Timeout) => break,
                Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return,
            }
            wait = DEBOUNCE;
            first = first.or(Some(Instant::now()));
        }
    }
}

/// Distinguishes a folder from another that replaces it at the same path.
type FolderIdentity = Option<std::time::SystemTime>;

fn identity_of(root: &Path) -> FolderIdentity {
    root.metadata().and_then(|folder| folder.created()).ok()
}

fn subscribe(root: &Path, events: Sender<Message>) -> Option<RecommendedWatcher> {
    let root = disk::real_path(root).ok()?;
    let watched = root.clone();
    // Hidden paths include `.git` and a save's temporary files.
    let is_hidden = move |path: &PathBuf| {
        let mut parts = path.strip_prefix(&watched).into_iter().flat_map(Path::iter);
        parts.any(|part| part.as_encoded_bytes().starts_with(b"."))
    };
    let handle = move |event: notify::Result<notify::Event>| {
        // Reading the folder makes events of its own.
        let is_noise = event.is_ok_and(|event| {
            event.kind.is_access() || (!event.need_rescan() && event.paths.iter().all(&is_hidden))
        });
        if !is_noise {
            _ = events.send(Message::Rescan);
        }
    };
    // Nothing is read from outside the project, and a link may lead to a whole disk.
    let config = notify::Config::default().with_follow_symlinks(false);
    let mut watcher = RecommendedWatcher::new(handle, config).ok()?;
    watcher.watch(&root, RecursiveMode::Recursive).ok()?;
    Some(watcher)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_change_that_the_system_never_tells_of_is_found_by_looking_again() {
        let project = tempfile::tempdir().unwrap();
        fs::write(project.path().join("project.ron"), "Project(format: 1)").unwrap();
        let folder = Folder::open(project.path()).unwrap();
        let ((stop, messages), (unheard, _), (reports, scans)) =
            (mpsc::channel(), mpsc::channel(), mpsc::channel());
        let watcher = std::thread::spawn(move || {
            run(folder, &messages, &unheard, DEBOUNCE / 10, |_, scan| _ = reports.send(scan));
        });
        for count in 1..=2 {
            let tags = format!("[{}]", r#"(name: "A"),"#.repeat(count));
            fs::write(project.path().join("tags.ron"), tags).unwrap();
            let scans =
                std::iter::repeat_with(|| scans.recv_timeout(Duration::from_secs(60)).unwrap());
            scans.flatten().find(|scan| scan.project().tags.len() == count).unwrap();
        }
        drop(stop);
        watcher.join().unwrap();
    }

    #[test]
    fn a_link_out_of_the_project_is_not_watched() {
        let [project, outside] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        std::os::unix::fs::symlink(outside.path(), project.path().join("art")).unwrap();
        let (sender, messages) = mpsc::channel();
        let _watch = subscribe(project.path(), sender).unwrap();

        fs::write(outside.path().join("sketch.png"), "").unwrap();
        assert!(messages.recv_timeout(DEBOUNCE).is_err());
        fs::write(project.path().join("tags.ron"), "").unwrap();
        assert!(messages.recv_timeout(Duration::from_secs(60)).is_ok());
    }
}
