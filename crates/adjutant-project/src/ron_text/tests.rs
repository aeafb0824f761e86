//! Writing edits over files as people write them.

use crate::property;

use adjutant_core::model::{AssetKind, Source};
use proptest::prelude::*;

use super::patch::merge;
use super::{Tokens, with_line_ends_of};
use crate::Project;
use crate::samples;

/// Returns what a save writes over `written` when its value has become that of `wanted`.
fn saved(source: &Source, written: &str, wanted: &str) -> String {
    let [mut old, mut new] = [Project::default(), Project::default()];
    old.read(source, written);
    new.read(source, wanted);
    assert!(
        old.broken_files.is_empty() && new.broken_files.is_empty(),
        "{:?} {:?}",
        old.broken_files,
        new.broken_files
    );
    new.copy_formatting_from(&old, source);
    new.text_of(source).unwrap().unwrap()
}

fn without_comments(text: &str) -> String {
    let (tokens, mut bare) = (Tokens::new(text), text.to_owned());
    for comment in tokens.comments_in(0..text.len()).iter().rev() {
        bare.replace_range(comment.clone(), "");
    }
    bare
}

/// In `diff`, a line that starts with `-` is only in the old text, and with `+` only in the new.
#[track_caller]
fn assert_edits(source: Source, diff: &str) {
    let side = |own: char, other: char| -> String {
        let lines = diff.lines().filter(|line| !line.starts_with(other));
        lines.map(|line| format!("{}\n", line.strip_prefix(own).unwrap_or(line))).collect()
    };
    let (old, new) = (side('-', '+'), side('+', '-'));
    assert_eq!(saved(&source, &old, &without_comments(&new)), new);
}

#[test]
fn a_field_changes_alone_and_the_others_keep_their_spelling_and_order() {
    assert_edits(
        Source::Asset(AssetKind::ActorKind.with_id("k")),
        r#"/* Head */ ActorKind( // why
\tworker: false,  // spelled out
\tattributes: {
\t\t"speed": 3,
-\t\t"health": 10, // tuned
+\t\t"life": 10, // tuned

\t\t// Only casters
-\t\t"mana": 1
+\t\t"mana": 2.5
\t},
-\tdefault_command: Some("stop" /* for now */),
+\tdefault_command: Some("hold" /* for now */),
\tname: r"Grunt",
+\ticon: "sword",
\t// the end
) // after"#
            .replace("\\t", "\t")
            .as_str(),
    );
}

#[test]
fn comments_go_with_their_items_and_stay_when_those_are_removed() {
    assert_edits(
        Source::Tags,
        r#"[
-  // first
-  (name: "A"), // a
  (name: "B"), /* b */
+  (name: "New"),
  (name: "C"),
+  // first
+  (name: "A"), // a
  (name: "D"),
-  (name: "Gone"), // was here
+  // was here
  (name: "E")
]"#,
    );
}

#[test]
fn a_node_takes_its_comments_to_another_parent() {
    assert_edits(
        Source::Asset(AssetKind::Tree.with_id("t")),
        r#"StateTree(
    root: (
        name: "Root",
        children: [
-            // Flees
-            (
-                name: "Run", // fast
-                notes: "old",
-            ),
+            (
+                name: "Group",
+                children: [
+                    // Flees
+                    (
+                        name: "Run", // fast
+                        notes: "new",
+                    ),
+                ],
+            ),
            (name: "Idle"), // last
        ],
    ),
)"#,
    );
}

#[test]
fn each_line_keeps_its_own_end() {
    assert_eq!(with_line_ends_of("a\r\nb\nc\r\nd", "a\nnew\nb\nc\nd"), "a\r\nnew\r\nb\nc\r\nd");
    assert_eq!(with_line_ends_of("\u{feff}a\r", "b\n"), "\u{feff}b\r");
}

#[derive(Clone, Copy, Debug)]
enum Comment {
    Line,
    Block,
}

/// Inserts a numbered comment after each token that has one in `comments`.
fn annotated(text: &str, comments: &[Option<Comment>]) -> String {
    let (mut out, mut end) = (String::new(), 0);
    for (number, span) in Tokens::new(text).spans().enumerate() {
        out += &text[end..span.end];
        end = span.end;
        match comments[number] {
            Some(Comment::Line) => out += &format!(" // c{number}.\n"),
            Some(Comment::Block) => out += &format!(" /* c{number}. */"),
            None => {}
        }
    }
    out
}

#[test]
fn any_file_can_be_written_over_any_other_of_its_kind_and_loses_no_comment() {
    let (project, mut pair) = (samples::load("skirmish"), 0);
    let print = |source: &Source, text: &str| {
        let mut alone =
            Project::from_single_file(source, text).unwrap_or_else(|it| panic!("{it:?}\n{text}"));
        alone.originals = Default::default();
        alone.text_of(source).unwrap().unwrap()
    };
    for kind in [AssetKind::Command, AssetKind::Tree, AssetKind::ActorKind, AssetKind::Scenario] {
        let source = Source::Asset(kind.with_id("x"));
        let text_of =
            |id: &str| project.text_of(&Source::Asset(kind.with_id(id))).unwrap().unwrap();
        let texts =
            Vec::from_iter(project.ids(kind).into_iter().map(|id| print(&source, &text_of(id))));
        for (old, new) in texts.iter().zip(texts.iter().skip(1)) {
            let comment = prop::sample::select(&[Comment::Line, Comment::Block]);
            let tokens = Tokens::new(old).spans().count();
            let inserted =
                prop::collection::vec(prop::option::weighted(1.0 / 6.0, comment), tokens);
            property::check_variant(pair, 1, inserted, |inserted| {
                let written = annotated(old, &inserted);
                let merged = merge(&written, old, new);
                assert_eq!(print(&source, &merged), *new, "{merged}");
                let comments = |text: &str| {
                    let tokens = Tokens::new(text);
                    let mut all = Vec::from_iter(
                        tokens
                            .comments_in(0..text.len())
                            .iter()
                            .map(|it| text[it.clone()].to_owned()),
                    );
                    all.sort();
                    all
                };
                assert_eq!(comments(&merged), comments(&written), "{written}\n{merged}");
            });
            pair += 1;
        }
    }
}
