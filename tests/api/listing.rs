//! The public API is promised for good, so every change to it must show in `listing.txt`.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// The auto traits that a game can depend on. The others are unstable, or come and go with a field.
const UNPROMISED: [&str; 4] = ["Freeze for", "UnwindSafe for", "Unpin for", "StructuralPartialEq"];

fn listing(repo: &Path) -> Result<Vec<String>, Box<dyn Error>> {
    let target = repo.join("target");
    let status = Command::new(env!("CARGO"))
        .current_dir(repo)
        .args(["rustdoc", "--locked", "--lib", "--profile", "quick", "--no-default-features"])
        .args(["--features", "bevy_0_19_watch", "--target-dir"])
        .arg(&target)
        .args(["--", "-D", "warnings", "-Z", "unstable-options", "--output-format", "json"])
        .env("RUSTDOC", repo.join("tests/api/rustdoc"))
        .status()?;
    assert!(status.success(), "rustdoc failed");

    let api = public_api::Builder::from_rustdoc_json(target.join("doc/adjutant.json"));
    let api = api.omit_blanket_impls(true).build()?;
    let items = api.items().map(ToString::to_string);
    Ok(items.filter(|item| !UNPROMISED.iter().any(|word| item.contains(word))).collect())
}

#[test]
fn the_public_api_is_as_listed() -> Result<(), Box<dyn Error>> {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (file, now) = (here.join("listing.txt"), listing(&here.join("../.."))?);
    if env::var_os("ADJUTANT_BLESS").is_some_and(|value| value == "1") {
        fs::write(&file, now.join("\n") + "\n")?;
    }

    let listed = fs::read_to_string(&file)?;
    let listed: BTreeSet<&str> = listed.lines().collect();
    let now: BTreeSet<&str> = now.iter().map(String::as_str).collect();
    let (gone, new): (Vec<_>, Vec<_>) =
        (listed.difference(&now).collect(), now.difference(&listed).collect());
    assert!(gone.is_empty(), "games may depend on these, so bring them back: {gone:#?}");
    assert!(new.is_empty(), "to support these for good, run with ADJUTANT_BLESS=1: {new:#?}");
    Ok(())
}
