//! Saves that fail at each step, and snapshots of unsaved edits.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{fs, io, thread};

use adjutant_core::model::{AssetKind, Icon, Source};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::folder_lock::{FolderLock, WAITING_PHASE};
use super::tests::{command, is_held_lock, on_disk, open, reopened};
use super::{
    AssetFolder, EditBase, Error, Folder, Progress, Project, ProjectFile, Snapshot, file_swap,
    icons,
};

type Hook = Box<dyn FnMut() -> io::Result<()>>;

thread_local! {
    static HOOK: RefCell<Option<Hook>> = const { RefCell::new(None) };
}

/// Runs before each step of writing.
pub(super) fn at_step() -> io::Result<()> {
    HOOK.with_borrow_mut(|hook| hook.as_mut().map_or(Ok(()), |hook| hook()))
}

/// It changes, adds and removes files, and adds an icon.
fn edit(project: &mut Project) {
    project.rename(&AssetKind::Map.with_id("old"), "new");
    command(project, "old").icons.normal = Some(Icon::File("icons/a.svg".to_owned()));
    project.icon_files.insert("icons/a.svg".to_owned(), icons::IconFile::new("a\nb".into()));
}

#[test]
fn a_failure_at_any_step_of_a_save_leaves_every_file_whole() {
    let (dir, mut folder, mut project) = open(&[]);
    let old = on_disk(dir.path());
    edit(&mut project);
    folder.save(&project).unwrap();
    let new = on_disk(dir.path());

    // A fault that lasts defeats the rollback too.
    for is_lasting in [false, true] {
        for failing in 0.. {
            let (dir, mut folder, _) = open(&[]);
            let (root, versions, mut step) = (dir.path().to_owned(), [old.clone(), new.clone()], 0);
            HOOK.set(Some(Box::new(move || {
                // This is what a crash here would leave.
                assert_whole(&root, &versions);
                step += 1;
                let fails = step == failing + 1 || (is_lasting && step > failing);
                if fails { Err(io::ErrorKind::StorageFull.into()) } else { Ok(()) }
            })));
            let result = folder.save(&project);
            HOOK.set(None);
            let Err(error) = result else {
                assert!(failing > 12, "only {failing} steps");
                break;
            };
            assert!(error.to_string().ends_with("the disk is full"), "{error}");
            assert_whole(dir.path(), &[old.clone(), new.clone()]);
            if !is_lasting {
                assert_eq!(on_disk(dir.path()), old, "at step {failing}");
                folder.save(&project).unwrap();
                assert_eq!(on_disk(dir.path()), new, "after step {failing}");
            }
        }
    }
}

fn assert_whole(root: &Path, versions: &[BTreeMap<String, String>; 2]) {
    let now = on_disk(root);
    for file in versions.iter().flat_map(BTreeMap::keys) {
        assert!(versions.iter().any(|version| version.get(file) == now.get(file)), "{file}");
    }
    assert!(now.contains_key("maps/old.ron") || now.contains_key("maps/new.ron"));
}

#[test]
fn a_folder_can_be_made_after_a_failed_or_cancelled_attempt() {
    let (_, _, project) = open(&[]);
    let dir = TempDir::new().unwrap();
    let progress = Progress::default();
    progress.cancel();
    assert!(matches!(Folder::create_with(dir.path(), &project, &progress), Err(Error::Cancelled)));
    let mut steps = 0..12;
    HOOK.set(Some(Box::new(move || {
        steps.next().map(drop).ok_or(io::ErrorKind::ReadOnlyFilesystem.into())
    })));
    let error = Folder::create(dir.path(), &project).unwrap_err();
    HOOK.set(None);
    assert!(error.to_string().ends_with("the disk is read-only"), "{error}");
    assert!(on_disk(dir.path()).is_empty());
    Folder::create(dir.path(), &project).unwrap();
    assert_eq!(reopened(&dir), project);
}

fn set_icon(project: &mut Project, id: &str, path: &str, bytes: &str) {
    command(project, id).icons.normal = Some(Icon::File(path.to_owned()));
    project.icon_files.insert(path.to_owned(), icons::IconFile::new(bytes.into()));
}

#[test]
fn of_two_editors_the_second_to_save_a_file_is_refused() {
    /// Makes a change that differs for each of two words, which are commands' ids.
    type Edit = fn(&mut Project, &str);
    let note: Edit = |project, who| command(project, "old").notes = who.to_owned();
    let remove: Edit = |project, _| _ = project.commands.remove("old");
    let add: Edit = |project, who| {
        project.commands.insert("new".into(), Default::default());
        command(project, "new").notes = who.to_owned();
    };
    let add_icon: Edit = |project, who| set_icon(project, who, "icons/new.svg", who);
    let replace_icon: Edit = |project, who| set_icon(project, who, "icons/a.svg", who);
    let icon_user = ("commands/c.ron", r#"Command(icons: (normal: File("icons/a.svg")))"#);
    let cases = [
        (note, note),
        (note, remove),
        (add, add),
        (add_icon, add_icon),
        (replace_icon, replace_icon),
    ];
    for (case, (first, second)) in cases.into_iter().enumerate() {
        let (dir, mut our_folder, mut ours) = open(&[icon_user, ("icons/a.svg", "a")]);
        let (mut their_folder, mut theirs) = (our_folder.clone(), ours.clone());
        first(&mut theirs, "old");
        their_folder.save(&theirs).unwrap();
        let before = on_disk(dir.path());
        second(&mut ours, "heir");
        assert!(matches!(our_folder.save(&ours), Err(Error::ChangedOnDisk(_))), "case {case}");
        assert_eq!(on_disk(dir.path()), before, "case {case}");
    }
}

#[test]
fn a_save_that_starts_at_any_step_of_another_waits_and_is_refused() {
    for meeting in 0.. {
        let (dir, mut folder, mut project) = open(&[]);
        let (mut their_folder, mut theirs) = (folder.clone(), project.clone());
        command(&mut project, "old").notes = "ours".to_owned();
        command(&mut theirs, "old").notes = "theirs".to_owned();
        let progress = Arc::new(Progress::default());
        let (shared, (sender, started)) = (Arc::clone(&progress), mpsc::channel());
        let mut their_save = Some(move || their_folder.save_with(&theirs, &shared));
        let mut steps = 0..meeting;
        HOOK.set(Some(Box::new(move || {
            if let Some(save) = their_save.take_if(|_| steps.next().is_none()) {
                let other = thread::spawn(save);
                while !other.is_finished() && progress.status().phase != WAITING_PHASE {
                    thread::sleep(Duration::from_millis(1));
                }
                sender.send(other).unwrap();
            }
            Ok(())
        })));
        let result = folder.save(&project);
        HOOK.set(None);
        result.unwrap();
        let Ok(other) = started.try_recv() else {
            assert!(meeting > 3, "only {meeting} steps");
            break;
        };
        assert!(matches!(other.join().unwrap(), Err(Error::ChangedOnDisk(_))), "step {meeting}");
        assert_eq!(reopened(&dir), project, "step {meeting}");
    }
}

#[test]
fn the_wait_for_a_folder_ends_and_can_be_cancelled_and_its_lock_leaves_nothing() {
    let (dir, progress) = (TempDir::new().unwrap(), Progress::default());
    let take = |timeout: Duration| FolderLock::acquire(dir.path(), timeout, &progress).map(drop);
    let held = FolderLock::acquire(dir.path(), Duration::ZERO, &progress).unwrap();
    assert!(matches!(take(Duration::from_millis(30)), Err(Error::Busy(_))));
    progress.cancel();
    assert!(matches!(take(Duration::MAX), Err(Error::Cancelled)));
    drop(held);
    drop(FolderLock::acquire(dir.path(), Duration::from_secs(60), &Progress::default()).unwrap());
    assert_eq!(dir.path().read_dir().unwrap().count(), 0);
}

#[test]
fn two_editors_of_different_files_both_save() {
    let (dir, folder, project) = open(&[]);
    for id in ["old", "heir"] {
        let mut project = project.clone();
        command(&mut project, id).notes = id.to_owned();
        folder.clone().save(&project).unwrap();
    }
    let both = reopened(&dir);
    assert_eq!([&both.commands["old"].notes, &both.commands["heir"].notes], ["old", "heir"]);
}

#[test]
fn a_change_that_comes_while_a_save_is_writing_is_kept() {
    let (dir, mut folder, mut project) = open(&[]);
    command(&mut project, "old").notes = "ours".to_owned();
    let file = dir.path().join("commands/old.ron");
    HOOK.set(Some(Box::new(move || fs::write(&file, "theirs"))));
    let result = folder.save(&project);
    HOOK.set(None);
    assert!(matches!(result, Err(Error::ChangedOnDisk(_))));
    assert_eq!(on_disk(dir.path())["commands/old.ron"], "theirs");
}

#[test]
#[cfg(unix)]
fn a_save_makes_and_removes_nothing_through_a_link() {
    type Edit = fn(&mut Project);
    let edits: [(&str, Edit); 3] = [
        ("icons", |project| set_icon(project, "old", "icons/new/a.svg", "a")),
        ("commands", |project| command(project, "old").notes = "changed".to_owned()),
        ("maps", |project| _ = project.maps.remove("old")),
    ];
    for (linked, edit) in edits {
        let (dir, mut folder, mut project) = open(&[("icons/a.svg", "a")]);
        let outside = TempDir::new().unwrap();
        let (link, moved) = (dir.path().join(linked), outside.path().join(linked));
        fs::rename(&link, &moved).unwrap();
        std::os::unix::fs::symlink(&moved, &link).unwrap();
        let contents = || (on_disk(outside.path()), moved.read_dir().unwrap().count());
        let before = contents();
        edit(&mut project);
        assert!(matches!(folder.save(&project), Err(Error::Outside(_))), "{linked}");
        assert_eq!(contents(), before, "{linked}");
    }
}

#[test]
fn a_file_too_large_to_open_again_is_not_written() {
    let (dir, limit) = (TempDir::new().unwrap(), adjutant_core::model::limits::FILE_BYTES as usize);
    let write = |length: usize| {
        let changes = vec![("a".to_owned(), Some(vec![0; length]))];
        file_swap::write_atomically(
            dir.path(),
            changes,
            file_swap::Durability::Cached,
            &Progress::default(),
        )
    };
    write(limit).unwrap();
    assert!(write(limit + 1).unwrap_err().to_string().ends_with("limit of 64 MiB"));
    assert_eq!(super::disk::read_file(&dir.path().join("a")).unwrap().len(), limit);
}

#[test]
fn a_file_that_is_held_for_a_moment_is_tried_again_but_not_for_ever() {
    let attempts = |is_transient: fn(&io::Error) -> bool, failures: u32| {
        let mut count = 0;
        let result = file_swap::with_retries(is_transient, || {
            count += 1;
            if count > failures { Ok(()) } else { Err(io::ErrorKind::ResourceBusy.into()) }
        });
        (result.is_ok(), count)
    };
    assert_eq!(attempts(|_| true, 2), (true, 3));
    assert_eq!(attempts(|_| true, u32::MAX), (false, 5));
    assert_eq!(attempts(|_| false, 2), (false, 1));
}

fn snapshot_bytes(project: &Project, origin: &EditBase) -> Vec<u8> {
    let (mut snapshot, mut bytes) = (Snapshot::default(), Vec::new());
    snapshot.update(project, origin).unwrap();
    snapshot.write(&mut bytes).unwrap();
    bytes
}

fn read_snapshot(bytes: &[u8]) -> Option<Snapshot> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(file.path(), bytes).unwrap();
    Snapshot::read(file.path())
}

#[test]
fn a_snapshot_restores_edits_with_or_without_their_folder() {
    let (dir, folder, mut project) = open(&[]);
    let base = project.clone();
    edit(&mut project);
    let restore =
        |bytes: &[u8]| read_snapshot(bytes).unwrap().restore(&Progress::default()).unwrap();

    let (restored, origin) = restore(&snapshot_bytes(&project, &EditBase::Unsaved(base.clone())));
    assert_eq!(restored, project);
    assert!(matches!(origin, EditBase::Unsaved(unedited) if unedited == base));

    let bytes = snapshot_bytes(&project, &EditBase::Folder(folder));
    fs::write(dir.path().join("commands/old.ron"), "Command()").unwrap();
    let (restored, EditBase::Folder(folder)) = restore(&bytes) else { panic!("no folder") };
    assert_eq!(restored, project);
    let changed = ProjectFile::Text(Source::Asset(AssetKind::Command.with_id("old")));
    assert_eq!(folder.changes_in(&folder.rescan(&super::Progress::default()).unwrap()), [changed]);

    drop(dir);
    assert_eq!(restore(&bytes).0, project);
}

#[test]
fn a_snapshot_that_is_cut_short_or_newer_is_not_read() {
    let (_dir, folder, mut project) = open(&[]);
    edit(&mut project);
    let bytes = snapshot_bytes(&project, &EditBase::Folder(folder));
    assert!(read_snapshot(&bytes).is_some());
    for length in [0, bytes.len() / 2, bytes.len() - 1] {
        assert!(read_snapshot(&bytes[..length]).is_none(), "{length}");
    }
    let newer = String::from_utf8(bytes).unwrap().replacen("\"format\":1", "\"format\":2", 1);
    assert!(read_snapshot(newer.as_bytes()).is_none());
}

const COMMENTED: (&str, &str) = ("commands/a.ron", "Command(\n// why\nendless: true)");

#[test]
fn files_without_edits_are_copied_and_written_again_as_they_were() {
    let broken = ("trees/b.ron", "<<<<<<< ours");
    let (dir, mut folder, project) = open(&[COMMENTED, broken]);
    let (old, copy) = (on_disk(dir.path()), TempDir::new().unwrap());
    folder.copy_to(copy.path(), &project, &Progress::default()).unwrap();
    for (file, text) in [COMMENTED, broken] {
        assert_eq!(fs::read_to_string(copy.path().join(file)).unwrap(), text);
    }
    fs::remove_dir_all(dir.path()).unwrap();
    folder.save(&project).unwrap();
    assert!(old.into_iter().all(|(file, text)| on_disk(dir.path())[&file] == text));
}

#[test]
fn writing_a_lost_folder_again_spares_what_is_still_there() {
    let (dir, mut folder, project) = open(&[COMMENTED]);
    fs::remove_file(dir.path().join("project.ron")).unwrap();
    fs::write(dir.path().join(COMMENTED.0), "theirs").unwrap();
    folder.save(&project).unwrap();
    assert!(dir.path().join("project.ron").exists());
    assert_eq!(fs::read_to_string(dir.path().join(COMMENTED.0)).unwrap(), "theirs");
}

#[test]
fn a_rename_and_a_move_keep_a_file_as_it_is_written() {
    let text = "\u{feff}Command(\r\n\t// why\r\n\tendless: true,\n)";
    let (dir, mut folder, mut project) = open(&[
        ("commands/x/y/a.RON", text),
        ("trees/deep/t.ron", "StateTree(root: (name: \"A\"))"),
        ("trees/t.layout.ron", "Layout()"),
    ]);
    let (asset, tree) = (AssetKind::Command.with_id("b"), AssetKind::Tree.with_id("t"));
    project.rename(&AssetKind::Command.with_id("a"), "b");
    folder.save(&project).unwrap();
    assert_eq!(on_disk(dir.path())["commands/x/y/b.ron"], text);

    project.move_asset(&asset, &AssetFolder::root(asset.kind).join("z"));
    project.move_folder(&project.folder_of(&tree), &AssetFolder::root(tree.kind).join("far/off"));
    folder.save(&project).unwrap();
    let files = on_disk(dir.path());
    assert_eq!(files["commands/z/b.ron"], text);
    assert!(files.contains_key("trees/far/off/t.layout.ron"));
    assert!(!files.contains_key("trees/t.layout.ron"));
    assert!(!dir.path().join("commands/x").exists());
    assert_eq!(reopened(&dir), project);
}

#[test]
fn after_a_kill_at_any_step_the_project_opens_old_or_new_and_a_save_leaves_nothing_hidden() {
    let (dir, mut folder, mut project) = open(&[]);
    let (old, killed) = (project.clone(), Rc::new(RefCell::new(Vec::new())));
    edit(&mut project);
    let (root, copies) = (dir.path().to_owned(), Rc::clone(&killed));
    HOOK.set(Some(Box::new(move || {
        copies.borrow_mut().push(copy_of(&root));
        Ok(())
    })));
    folder.save(&project).unwrap();
    HOOK.set(None);

    let mut finished = 0;
    for copy in killed.take() {
        let mut folder = Folder::open(copy.path()).unwrap();
        let found = folder.project().clone();
        assert!(found == old || found == project);
        finished += usize::from(found == project);
        folder.save(&found).unwrap();
        let names = WalkDir::new(copy.path()).min_depth(1).into_iter().flatten();
        assert!(names.into_iter().all(|it| !it.file_name().to_string_lossy().starts_with('.')));
    }
    assert!(finished > 3, "only {finished} were finished");
}

fn copy_of(root: &Path) -> TempDir {
    let copy = TempDir::new().unwrap();
    for entry in WalkDir::new(root).min_depth(1).into_iter().flatten() {
        let to = copy.path().join(entry.path().strip_prefix(root).unwrap());
        if entry.file_type().is_dir() {
            fs::create_dir(to).unwrap()
        } else if !is_held_lock(entry.path()) {
            _ = fs::copy(entry.path(), to).unwrap()
        }
    }
    copy
}
