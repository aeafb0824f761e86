//! What reads is checked and plays, saves and reads back equal, and if it is sound, exports and loads.

use std::path::Path;

use adjutant::cli::{parse_variation, render_file};
use adjutant_core::model::{Problem, Source};
use adjutant_project::versions::{Versions, changes_in, merge_file};
use adjutant_project::{Project, ProjectFile, check, ron_text};
use adjutant_sandbox::compare::Setting;
use annotate_snippets::Renderer;

use super::scene::{Scene, assert_survives_saving};
use super::{Case, pack, tokens};

/// The name of the file that holds what follows `--vary`.
const VARY: &str = "vary";

pub fn seeds() -> Vec<Case> {
    let seed = |scene: &Scene, source: &Source| {
        let text = scene.project.text_of(source).ok()??;
        Some(Case::new(&scene.title, &source.path(), text))
    };
    let (mut seeds, mut seen) = (Vec::new(), Vec::new());
    for scene in Scene::all() {
        for case in scene.project.sources().iter().filter_map(|source| seed(&scene, source)) {
            if !seen.contains(&case.files) {
                seen.push(case.files.clone());
                seeds.push(case);
            }
        }
    }
    for scene in Scene::first_of_each_sample() {
        for setting in Setting::all(&scene.project, &scene.scenario).iter().step_by(16) {
            let value = setting.get(&scene.project, &scene.scenario).expect("it is listed");
            seeds.push(Case::new(&scene.title, VARY, format!("{setting}={value}")));
        }
    }
    seeds
}

pub fn run(case: &Case) -> Option<()> {
    let scene = Scene::of(case)?;
    let (mut project, mut texts) = (scene.project.clone(), Vec::new());
    for (name, text) in case.texts().filter(|(name, _)| *name != VARY) {
        let source = project.sources().into_iter().find(|source| source.path() == name)?;
        // A folder refuses such a file before it is parsed.
        ron_text::decode(text.as_bytes()).1.is_none().then_some(())?;
        assert_tokens_agree_with_ron(&text);
        replace(&mut project, &source, &text);
        if let Some(problem) = project.broken_files.get(&source) {
            show(&source, &text, std::slice::from_ref(problem));
            // It plays without the file, which is the same each time and so is seldom tried.
            text.len().is_multiple_of(32).then_some(())?;
        } else {
            assert_reads_back(&project, &source);
            assert_survives_merging(&scene.project, &project, &source, &text);
        }
        texts.push((source, text));
    }
    if let Some(typed) = case.text(VARY) {
        let variation = parse_variation(&project, &scene.scenario, &typed, false).ok()?;
        let name = typed.rsplit_once('=').map_or(&*typed, |(name, _)| name);
        let setting = Setting::from_name(&project, &scene.scenario, name.trim()).ok()?;
        setting.set(&mut project, &scene.scenario, *variation.values().last()?).ok()?;
    }

    let checked = check(&project, None);
    texts.iter().for_each(|(source, text)| show(source, text, &checked.problems));
    let sandbox = scene.play(case, &project, &checked.pack);
    (!checked.has_errors()).then_some(())?;
    let files = pack::exported(&checked.pack);
    pack::load(&files).expect("what was exported loads");
    assert_survives_saving(&sandbox);
    Some(())
}

fn replace(project: &mut Project, source: &Source, text: &str) {
    project.copy_file_from(&Project::default(), &ProjectFile::Text(source.clone()));
    project.read(source, text);
}

fn show(source: &Source, text: &str, problems: &[Problem]) {
    let own: Vec<Problem> =
        problems.iter().filter(|it| it.place.source == *source).cloned().collect();
    render_file(&Renderer::plain(), Path::new("file"), text, &own);
}

/// The changes can be listed, and a branch that only adds a comment takes nothing from them.
fn assert_survives_merging(old: &Project, edited: &Project, source: &Source, text: &str) {
    let Ok(Some(base)) = old.text_of(source) else { return };
    let file = ProjectFile::Text(source.clone());
    changes_in(old, edited, &file);
    let ours = format!("// A comment.\n{base}");
    let merged = merge_file(&source.path(), Versions { base: &base, ours: &ours, theirs: text });
    if merged.conflicts.is_empty() {
        let mut result = edited.clone();
        replace(&mut result, source, &merged.text);
        assert_eq!(result.broken_files, edited.broken_files, "{}", merged.text);
        let lost = changes_in(edited, &result, &file).into_iter().find(|it| !it.is_cosmetic);
        assert!(lost.is_none(), "{lost:?}\n{}", merged.text);
    }
}

pub fn assert_reads_back(project: &Project, source: &Source) {
    let Ok(Some(text)) = project.text_of(source) else {
        return assert!(check(project, None).has_errors(), "a sound project cannot be saved");
    };
    let (text, fault) = ron_text::decode(text.as_bytes());
    let mut again = project.clone();
    replace(&mut again, source, &text);
    assert!(
        fault.is_none() && again.broken_files == project.broken_files,
        "{:?}\n{text}",
        again.broken_files
    );
    assert!(!again.source_differs(project, source), "it reads back as something else:\n{text}");
}

/// What `ron` reads has paired brackets among its tokens, and means the same without what is between them.
fn assert_tokens_agree_with_ron(text: &str) {
    let Ok(value) = ron::from_str::<ron::Value>(text) else { return };
    let (mut bare, mut end, mut depth) = (String::new(), 0, 0_isize);
    for span in tokens(text) {
        let token = &text[span.clone()];
        depth += isize::from("([{".contains(token)) - isize::from(")]}".contains(token));
        bare.extend([if span.start > end { " " } else { "" }, token]);
        end = span.end;
    }
    assert_eq!(depth, 0, "{bare}");
    // The extensions that an attribute turns on are not among the tokens.
    assert!(text.contains("enable") || ron::from_str(&bare) == Ok(value), "{bare}");
}
