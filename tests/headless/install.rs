//! What an installed copy has.

#[test]
#[cfg(target_os = "linux")]
fn the_desktop_entry_starts_this_binary_and_has_an_icon() {
    let (data, binary) = (tempfile::tempdir().unwrap(), env!("CARGO_BIN_EXE_adjutant"));
    let mut call = std::process::Command::new(binary);
    call.arg("add-to-menu").env("XDG_DATA_HOME", data.path());
    assert!(call.output().unwrap().status.success());

    let files = crate::support::files_in(data.path());
    let entry = String::from_utf8_lossy(&files["applications/adjutant.desktop"]);
    let binary = std::fs::canonicalize(binary).unwrap();
    assert!(entry.contains(&format!("\nExec=\"{}\" %f\nIcon=adjutant\n", binary.display())));
    assert!(files["icons/hicolor/scalable/apps/adjutant.svg"].starts_with(b"<svg"));
}
