//! The manual's links lead somewhere, and its calls and whole files work.

use std::fs;
use std::path::Path;

use crate::support::{call_in, files_in};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const TAGS: &str = "[/Script/GameplayTags.GameplayTagsSettings]\n+GameplayTagList=(Tag=\"A.B\")\n";
const MAP: &str = r#"<map version="1.10" orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="t" tilewidth="8" tileheight="8" tilecount="1" columns="1"/>
<layer id="1" name="Rocks" class="Collision" width="2" height="1"><data encoding="csv">1,0</data></layer></map>"#;

/// Each page's path and text, the README first.
fn pages() -> Vec<(String, String)> {
    let docs = files_in(&Path::new(ROOT).join("docs")).into_keys();
    let docs = docs.filter(|file| file.ends_with(".md")).map(|file| format!("docs/{file}"));
    let read = |file: String| (file.clone(), text_of(&file));
    ["README.md".to_owned()].into_iter().chain(docs).map(read).collect()
}

fn text_of(file: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(ROOT).join(file)).unwrap()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

fn anchor(heading: &str) -> String {
    let kept = heading.trim().chars().filter(|it| it.is_alphanumeric() || " -_".contains(*it));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for (page, text) in pages() {
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, part) = link.split_once('#').unwrap_or((link, ""));
            let page = Path::new(ROOT).join(&page);
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", page.display());
            let is_heading =
                |line: &str| line.starts_with('#') && anchor(line.trim_start_matches('#')) == part;
            let is_found = part.is_empty() || text_of(&target).lines().any(is_heading);
            assert!(is_found, "{}: {link}", page.display());
        }
    }
}

#[test]
fn every_whole_file_fits_into_its_sample() {
    let skirmish = [
        "commands",
        "orders",
        "groups",
        "state-trees",
        "behavior-trees",
        "values",
        "abilities",
        "brains",
    ];
    let colony = ["colony", "colony-needs", "colony-items"];
    for (sample, pages) in
        [("skirmish", &skirmish[..]), ("colony", &colony), ("heist", &["senses"])]
    {
        let dir = tempfile::tempdir().unwrap();
        call_in(dir.path(), &["new", "p", "--from", sample]).exits(0);
        let text: String =
            pages.iter().map(|page| text_of(format!("docs/guide/{page}.md"))).collect();
        let files = blocks(&text, "ron").flat_map(|block| block.split("\n\n"));
        let files = files.filter_map(|file| file.strip_prefix("// ")?.split_once('\n'));
        let whole: Vec<_> =
            files.filter(|(_, body)| body.starts_with(char::is_uppercase)).collect();
        assert!(!whole.is_empty(), "{sample}");
        for (file, body) in whole {
            fs::write(dir.path().join("p").join(file), body).unwrap();
        }
        call_in(dir.path(), &["check", "p"]).exits(0);
    }
}

#[test]
fn the_book_lists_every_page() {
    let summary = text_of("docs/SUMMARY.md");
    for (page, _) in pages() {
        if let Some(page) = page.strip_prefix("docs/").filter(|&page| page != "SUMMARY.md") {
            assert!(summary.contains(&format!("]({page})")), "{page}");
        }
    }
}

#[test]
#[ignore = "plays for many seconds unoptimized"]
fn every_call_succeeds() {
    let dir = tempfile::tempdir().unwrap();
    fs::create_dir(dir.path().join("Config")).unwrap();
    for (file, text) in
        [("Config/DefaultGameplayTags.ini", TAGS), ("level.tmx", MAP), ("cave.tmx", MAP)]
    {
        fs::write(dir.path().join(file), text).unwrap();
    }
    call_in(dir.path(), &["new", "projects/colony", "--from", "colony"]).exits(0);

    let pages = pages();
    let lines = pages.iter().flat_map(|(_, text)| blocks(text, "sh")).flat_map(str::lines);
    let calls = lines.filter_map(|line| line.strip_prefix("adjutant ")?.split(['#', '|']).next());
    // A lone folder opens the window.
    for call in calls.filter(|call| call.trim().contains(' ')) {
        let words =
            call.split('"').zip([false, true].into_iter().cycle()).flat_map(|(part, is_quoted)| {
                if is_quoted { vec![part] } else { part.split_whitespace().collect() }
            });
        let mut words: Vec<&str> = words.collect();
        if let Some(at) = words.iter().position(|word| *word == "--seeds") {
            words[at + 1] = "1";
        }
        if words[0] == "new" {
            _ = fs::remove_dir_all(dir.path().join(words[1]));
        }
        call_in(dir.path(), &words).exits(0);
    }
}

#[test]
fn the_reference_has_every_script_step() {
    let page = text_of("docs/reference/scenario-files.md");
    for step in adjutant_core::model::ScriptStep::blanks() {
        let written = ron::to_string(&step).unwrap();
        let (name, _) = written.split_once('(').unwrap();
        assert!(page.contains(&format!("`{name}`")), "the page lacks the step {name}");
    }
}
