//! Unsaved edits outlive their editor.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use egui::Key;
use tempfile::TempDir;

use crate::desk::{Desk, eventually, make_project};
use crate::files::{ICON, is_close_refused, use_icon};

const OFFER: &str = "Restore unsaved edits?";

/// A project, and a folder for the editor's state.
pub fn home() -> (TempDir, PathBuf, PathBuf) {
    let home = tempfile::tempdir().unwrap();
    let root = home.path().canonicalize().unwrap();
    let (project, state) = (root.join("game"), root.join("state"));
    make_project(&project, "outpost");
    (home, project, state)
}

fn recovery_files(state: &Path) -> Vec<String> {
    let entries = state.join("recovery").read_dir().into_iter().flatten().flatten();
    let paths = entries.map(|entry| entry.path());
    let edits = paths.filter(|path| path.extension().is_some_and(|extension| extension == "edits"));
    edits.filter_map(|path| fs::read_to_string(path).ok()).collect()
}

/// No frame is drawn meanwhile.
fn wait_for_edit(state: &Path, words: &str) {
    eventually(words, || recovery_files(state).iter().any(|text| text.contains(words)));
}

fn edited(project: Option<&Path>, state: &Path) -> Desk {
    let mut desk = Desk::start(project, state);
    desk.click("Pause");
    desk.fill("Name", "Smite");
    wait_for_edit(state, "Smite");
    desk
}

#[test]
fn edits_are_offered_after_a_crash_and_until_they_are_saved() {
    let (_home, project, state) = home();
    drop(edited(Some(&project), &state));
    let mut desk = Desk::start(None, &state);
    desk.sees("•  Command Smite");
    desk.click("Later");
    drop(desk);
    Desk::start(None, &state).click("Restore");

    let mut desk = Desk::start(None, &state);
    desk.click("Restore");
    desk.sees("Command Smite");
    desk.sees("1 unsaved change");
    desk.shortcut(Key::S);
    assert!(fs::read_to_string(project.join("commands/attack.ron")).unwrap().contains("Smite"));
    eventually("no files", || state.join("recovery").read_dir().unwrap().next().is_none());
}

#[test]
fn a_sample_with_no_folder_comes_back_with_its_icon() {
    let (home, _, state) = home();
    let mut desk = edited(None, &state);
    use_icon(&mut desk, "bolt.svg", ICON.as_bytes());
    wait_for_edit(&state, ICON);
    drop(desk);

    let mut desk = Desk::start(None, &state);
    desk.sees("A copy with no folder");
    desk.click("Restore");
    desk.sees("1 unsaved change");
    desk.shortcut(Key::S);
    desk.answer_path(home.path().join("copy"));
    desk.sees("Outpost · saved");
    assert_eq!(fs::read_to_string(home.path().join("copy/icons/bolt.svg")).unwrap(), ICON);
}

#[test]
fn a_running_editor_keeps_its_edits_to_itself() {
    let (_home, project, state) = home();
    let running = edited(Some(&project), &state);
    assert!(!Desk::start(Some(&project), &state).has(OFFER));
    drop(running);
    Desk::start(Some(&project), &state).sees(OFFER);
}

#[test]
fn edits_that_are_discarded_or_undone_are_not_offered() {
    let (_home, project, state) = home();
    let mut desk = edited(Some(&project), &state);
    assert!(is_close_refused(&mut desk));
    desk.click("Don't save");
    assert!(recovery_files(&state).is_empty());

    edited(Some(&project), &state).shortcut(Key::Z);
    assert!(recovery_files(&state).is_empty());

    drop(edited(Some(&project), &state));
    let mut desk = Desk::start(Some(&project), &state);
    desk.click("Discard");
    desk.sees("Outpost · saved");
    assert!(recovery_files(&state).is_empty());
}

#[test]
fn restoring_asks_about_a_file_that_has_changed_since() {
    let (_home, project, state) = home();
    drop(edited(Some(&project), &state));
    fs::write(project.join("commands/attack.ron"), "Command(name: \"Theirs\")").unwrap();
    let mut desk = Desk::start(None, &state);
    desk.click("Restore");
    desk.comes_to_see("Changed here and on disk");
    desk.sees("Command Smite");
}

#[test]
fn the_last_good_versions_of_broken_files_outlive_a_crash() {
    let (_home, project, state) = home();
    let [guard, stop, icon] =
        ["commands/guard.ron", "commands/stop.ron", "icons/bolt.svg"].map(|it| project.join(it));
    let mut desk = Desk::start(Some(&project), &state);
    desk.click("Pause");
    use_icon(&mut desk, "bolt.svg", ICON.as_bytes());
    desk.shortcut(Key::S);
    [&guard, &stop, &icon].iter().for_each(|file| fs::write(file, "Comm").unwrap());
    desk.comes_to_see("3 files broken on disk");
    drop(desk);

    fs::write(&stop, r#"Command(name: "Repaired")"#).unwrap();
    let mut desk = Desk::start(Some(&project), &state);
    desk.sees("Command Guard (broken on disk)");
    desk.click("Restore");
    desk.sees("Command Repaired");
    desk.comes_to_see("2 files broken on disk");
    assert_eq!(recovery_files(&state).len(), 1);
    desk.click("2 files broken on disk");
    desk.click("Save the last good versions");
    assert!(fs::read_to_string(guard).unwrap().contains("\"Guard\""));
    assert_eq!(fs::read_to_string(icon).unwrap(), ICON);
    eventually("no recovery file", || recovery_files(&state).is_empty());
}

#[test]
fn a_recovery_file_that_cannot_be_written_is_reported_and_tried_again() {
    let (_home, project, state) = home();
    let mut desk = Desk::start(Some(&project), &state);
    fs::write(state.join("recovery"), "in the way").unwrap();
    desk.click("Pause");
    desk.fill("Name", "Smite");
    desk.comes_to_see("No recovery file");
    desk.click("No recovery file");
    desk.sees("a crash would lose your edits");
    fs::remove_file(state.join("recovery")).unwrap();
    wait_for_edit(&state, "Smite");
}

/// An editor in a real window. Dropping it kills it.
struct Window(Child);

impl Window {
    fn open(project: &Path, state: &Path) -> Self {
        let mut editor = Command::new(env!("CARGO_BIN_EXE_adjutant"));
        editor.arg(project).env("XDG_DATA_HOME", state).env("ADJUTANT_STATE_DIR", state);
        Self(editor.spawn().unwrap())
    }

    /// Runs `xdotool` on the window, once it has that title.
    fn with_title(&self, title: &str, arguments: &[&str]) {
        let search = ["120", "xdotool", "search", "--sync", "--onlyvisible", "--name", title];
        let output = Command::new("timeout").args(search).args(arguments).output().unwrap();
        assert!(output.status.success(), "{title}: {output:?}");
    }

    fn type_in(&self, title: &str, input: [&str; 2]) {
        self.with_title(title, &["windowfocus", "--sync"]);
        assert!(Command::new("xdotool").args(input).status().unwrap().success());
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
#[ignore = "needs an X display, a renderer and xdotool"]
fn a_real_editor_that_is_killed_offers_its_edits_on_the_next_start() {
    let (_home, project, state) = home();
    // A title that no other test's window has.
    let settings = fs::read_to_string(project.join("project.ron")).unwrap();
    fs::write(project.join("project.ron"), settings.replace("Outpost", "Doomed")).unwrap();
    let copy = project.join("commands/attack_copy.ron");
    // Typed keys have no answer to wait for, and a slow window takes several in one frame.
    let pause = || std::thread::sleep(std::time::Duration::from_secs(3));

    let window = Window::open(&project, &state);
    let enter = ["key", "Return"];
    for input in [["key", "ctrl+p"], ["key", "ctrl+k"], ["type", "Duplicate"], enter, enter] {
        window.type_in("Doomed", input);
        pause();
    }
    wait_for_edit(&state, "commands/attack_copy.ron");
    drop(window);
    assert!(!copy.exists());

    let window = Window::open(&project, &state);
    window.with_title("^Doomed", &[]);
    pause();
    window.type_in("^Doomed", enter);
    window.type_in("^.+ Doomed", ["key", "ctrl+s"]);
    eventually("the copy to be saved", || copy.exists() && recovery_files(&state).is_empty());
}
