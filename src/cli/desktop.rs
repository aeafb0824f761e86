//! Desktop integration: an entry in the application menu, and no stray console window.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::{APP_ICON, Failure, print_line};

const DESKTOP_ENTRY: &str = include_str!("../../icons/adjutant.desktop");
/// Set for the relaunched process, or by a user who wants the editor to stay with its terminal.
const FOREGROUND_ENV_VAR: &str = "ADJUTANT_FOREGROUND";

/// Writes a freedesktop.org entry for this binary, and its icon.
pub fn add_to_menu() -> Result<(), Failure> {
    let other = |why: &str| Failure::Other(why.to_owned());
    if cfg!(any(windows, target_os = "macos")) {
        return Err(other("this system has no desktop entries. Make a shortcut to the binary"));
    }
    let chosen = std::env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    let data = chosen.or_else(|| Some(std::env::home_dir()?.join(".local/share")));
    let data = data.ok_or_else(|| other("there is no home folder. Set XDG_DATA_HOME"))?;
    // A desktop's PATH seldom has cargo's folder.
    let binary = std::env::current_exe()?;
    let binary =
        binary.to_str().ok_or_else(|| other("the binary's path is not Unicode. Move it"))?;
    let entry = DESKTOP_ENTRY.replace("Exec=adjutant", &format!("Exec={}", exec_argument(binary)));

    let icon = data.join("icons/hicolor/scalable/apps/adjutant.svg");
    let entry_path = data.join("applications/adjutant.desktop");
    for (path, bytes) in [(&icon, APP_ICON), (&entry_path, entry.as_bytes())] {
        std::fs::create_dir_all(path.parent().unwrap_or(Path::new(".")))
            .and_then(|()| std::fs::write(path, bytes))
            .map_err(|error| other(&format!("cannot write {}: {error}", path.display())))?;
    }
    print_line(format_args!("Wrote {} and {}", entry_path.display(), icon.display()))
}

/// Escapes a path twice, as the specification requires: as a quoted argument, then as a value.
fn exec_argument(path: &str) -> String {
    let escaped = ['\\', '"', '`', '$']
        .into_iter()
        .fold(path.to_owned(), |path, c| path.replace(c, &format!("\\{c}")));
    format!("\"{}\"", escaped.replace('\\', r"\\").replace('\n', r"\n").replace('%', "%%"))
}

/// On Windows, starts the editor again without a console. Returns whether it did.
///
/// The binary is a console program, so that subcommands print and a shell waits for them. The
/// console that a double-click opens for it closes when this process ends.
pub fn relaunch_without_console() -> bool {
    if !cfg!(all(windows, feature = "editor")) || std::env::var_os(FOREGROUND_ENV_VAR).is_some() {
        return false;
    }
    let Ok(binary) = std::env::current_exe() else { return false };
    let mut command = Command::new(binary);
    command.args(std::env::args_os().skip(1)).env(FOREGROUND_ENV_VAR, "1");
    let nothing = std::process::Stdio::null;
    command.stdin(nothing()).stdout(nothing()).stderr(nothing());
    #[cfg(windows)]
    {
        const DETACHED_PROCESS: u32 = 0x8;
        std::os::windows::process::CommandExt::creation_flags(&mut command, DETACHED_PROCESS);
    }
    command.spawn().is_ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_path_stays_one_argument() {
        assert_eq!(super::exec_argument(r#"/a b/$5%\"c"#), r#""/a b/\\$5%%\\\\\\"c""#);
    }
}
