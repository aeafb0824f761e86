//! Imports run one way through the editor's layers, which `docs/contributing/architecture.md` lists.

use std::path::Path;

use crate::support::files_in;

const EDITOR_LAYERS: &str = "thread fonts theme ime widgets formula outline document watcher recovery \
    try_scene preview judging explanation tester dock_layout user_state workspace form debugger canvas map \
    inspector panels shell app";

/// The modules that stand first in the paths which begin with `prefix`, in braces too.
fn named_after<'a>(prefix: &str, code: &'a str) -> Vec<&'a str> {
    let word = |text: &'a str| text.split(|it: char| !it.is_alphanumeric() && it != '_').next();
    let starts = code.match_indices(prefix).filter(|(at, _)| !code[..*at].ends_with("::"));
    let rests = starts.map(|(at, _)| &code[at + prefix.len()..]);
    let paths = rests.flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').map(str::trim).collect(),
        None => vec![rest],
    });
    paths.filter_map(word).collect()
}

/// Each use, by a module of the editor, of one that comes after it in `order`.
fn backward_uses(order: &str) -> Vec<String> {
    let rank = |name: &str| order.split_whitespace().position(|layer| layer == name);
    let mut found = Vec::new();
    for (file, bytes) in files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/editor")) {
        let module = file.trim_end_matches(".rs").trim_end_matches("/mod");
        let layer = module.split('/').next().unwrap();
        if layer == "mod" || module.contains("tests") {
            continue;
        }
        let own = rank(layer).unwrap_or_else(|| panic!("give {layer} its place in the order"));
        let text = String::from_utf8(bytes).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let upward = "super::".repeat(module.split('/').count());
        let used =
            ["crate::editor::", &upward].into_iter().flat_map(|prefix| named_after(prefix, code));
        let later = used.filter(|name| rank(name).is_some_and(|used| used > own));
        found.extend(later.map(|name| format!("{file} uses {name}")));
    }
    found
}

#[test]
fn no_module_uses_a_later_one() {
    assert_eq!(backward_uses(EDITOR_LAYERS), [""; 0]);
}

#[test]
fn a_wrong_order_is_noticed() {
    let swapped = EDITOR_LAYERS.replace("shell app", "app shell");
    let found = backward_uses(&swapped);
    assert!(found.contains(&"app.rs uses shell".to_owned()), "{found:?}");
}

#[test]
fn the_editor_sees_a_world_only_through_its_views() {
    for (file, bytes) in files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/editor")) {
        let code = String::from_utf8(bytes).unwrap();
        assert!(!named_after("adjutant_sandbox::", &code).contains(&"Sandbox"), "{file}");
    }
}
