//! The public API is promised, so every change to it must show in `listing.txt`.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// The auto traits that a game can depend on. The others are unstable, or come and go with a field.
const UNPROMISED: [&str; 4] = ["Freeze for", "UnwindSafe for", "Unpin for", "StructuralPartialEq"];

/// Each crate that `adjutant` re-exports, and the path under which it does.
const CRATES: [(&str, &str); 4] = [
    ("adjutant_core", "adjutant"),
    ("adjutant_nav", "adjutant::grid"),
    ("adjutant_bevy", "adjutant::bevy"),
    ("adjutant_world", "adjutant::world"),
];

fn listing(repo: &Path) -> Result<Vec<String>, Box<dyn Error>> {
    let target = repo.join("target");
    let status = Command::new(env!("CARGO"))
        .current_dir(repo)
        .args(["doc", "--locked", "--no-deps", "--profile", "quick", "--no-default-features"])
        .args(["--features", "bevy_0_19_watch,world", "--package", "adjutant"])
        .args(CRATES.map(|(name, _)| format!("--package={}", name.replace('_', "-"))))
        .arg("--target-dir")
        .arg(&target)
        .env("RUSTDOC", repo.join("tests/api/rustdoc"))
        .env("RUSTDOCFLAGS", "-D warnings -Z unstable-options --output-format json")
        .status()?;
    assert!(status.success(), "rustdoc failed");

    let mut lines = Vec::new();
    for (name, _) in CRATES {
        let api = public_api::Builder::from_rustdoc_json(target.join(format!("doc/{name}.json")));
        let api = api.omit_blanket_impls(true).build()?;
        lines.extend(api.items().map(|item| as_a_game_names_it(&item.to_string())));
    }
    let facade = fs::read_to_string(repo.join("src/lib.rs"))?;
    let (_, exports) = facade.split_once("pub use adjutant_core::").ok_or("no re-exports")?;
    let exports: Vec<&str> = exports.split(|it: char| !it.is_alphanumeric()).collect();
    let types = lines.iter().filter_map(|line| {
        let paths = ["struct", "enum", "trait"].map(|kind| format!("pub {kind} adjutant::"));
        paths.iter().find_map(|path| line.split_once(path)?.1.split([':', '<', '(']).next())
    });
    for name in types.filter(|name| name.starts_with(char::is_uppercase)) {
        assert!(exports.contains(&name), "src/lib.rs must re-export {name}");
    }
    lines.retain(|item| !UNPROMISED.iter().any(|word| item.contains(word)));
    Ok(lines)
}

/// Rewrites each path of these crates. One crate names another's items by where they are defined.
fn as_a_game_names_it(item: &str) -> String {
    let is_in_path = |letter: char| letter.is_alphanumeric() || "_:".contains(letter);
    let rewrite = |word: &str| {
        let mut segments = word.split("::");
        let first = segments.next()?;
        let (_, root) = CRATES.iter().find(|(name, _)| *name == first)?;
        let is_private_module = |it: &&str| it.starts_with(char::is_lowercase);
        let mut rest = segments.peekable();
        let colony = rest.next_if_eq(&"colony");
        let path = [*root].into_iter().chain(colony).chain(rest.skip_while(is_private_module));
        Some(path.collect::<Vec<_>>().join("::"))
    };
    let words = item.split_inclusive(|letter: char| !is_in_path(letter));
    words.map(|word| rewrite(word).unwrap_or(word.to_owned())).collect()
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
    assert!(gone.is_empty(), "games may depend on these, so bring them back, or write the upgrade step and bless: {gone:#?}");
    assert!(new.is_empty(), "to promise these, run with ADJUTANT_BLESS=1: {new:#?}");
    Ok(())
}
