//! A file with conflict markers: writing one, and choosing between its two versions.

use adjutant_core::model::{Location, Source};
use diffy::{DiffOptions, Line};

use super::combine::Difference;
use super::merge::FileType;
use super::wording::Words;
use super::{Side, combine, wording};
use crate::Project;
use crate::ron_text::{self, Value};

/// Returns the lines of both texts, with git's markers around those that differ.
pub(super) fn with_markers(ours: &str, theirs: &str) -> String {
    let [ours, theirs] = [ours, theirs].map(|text| format!("{}\n", text.trim_end_matches('\n')));
    let patch = DiffOptions::new()
        .set_context_len(ours.len().max(theirs.len()))
        .create_patch(&ours, &theirs);
    let Some(hunk) = patch.hunks().first() else { return ours.clone() };
    let is_common = |line: &Line<'_, str>| matches!(line, Line::Context(_));
    let mut marked = String::new();
    for run in hunk.lines().chunk_by(|a, b| is_common(a) == is_common(b)) {
        let (mut own, mut other) = (String::new(), String::new());
        for line in run {
            match line {
                Line::Context(line) => marked += line,
                Line::Delete(line) => own += line,
                Line::Insert(line) => other += line,
            }
        }
        if !is_common(&run[0]) {
            marked += &format!("<<<<<<< ours\n{own}=======\n{other}>>>>>>> theirs\n");
        }
    }
    marked
}

/// Returns our text and theirs, whichever program wrote the markers.
fn without_markers(text: &str) -> Option<[String; 2]> {
    let (mut texts, mut goes_to) = ([String::new(), String::new()], [true, true]);
    for line in text.split_inclusive('\n') {
        goes_to = match (line.get(..7), goes_to) {
            (Some("<<<<<<<"), [true, true]) => [true, false],
            (Some("|||||||"), [true, false]) => [false, false],
            (Some("======="), [_, false]) => [false, true],
            (Some(">>>>>>>"), [false, true]) => [true, true],
            _ => {
                texts.iter_mut().zip(goes_to).filter(|it| it.1).for_each(|(text, _)| *text += line);
                continue;
            }
        };
    }
    (goes_to == [true, true] && texts[0].len().max(texts[1].len()) < text.len()).then_some(texts)
}

/// Returns our side of a text that may have markers. It has all that was merged without conflict.
pub fn our_side(text: &str) -> String {
    without_markers(text).map_or_else(|| text.to_owned(), |[ours, _]| ours)
}

/// One difference between the two versions.
pub struct ConflictChoice {
    pub subject: String,
    /// What ours and theirs have there.
    pub options: [String; 2],
    /// What was there before either changed it, if that is known.
    pub original: Option<String>,
    /// The places that differ, if it is about a map's tiles.
    tiles: Option<Vec<Location>>,
}

/// The two versions in a file that a merge has left markers in.
pub struct Conflict {
    pub choices: Vec<ConflictChoice>,
    file: FileType,
    marked: String,
    texts: [String; 2],
    values: [Value; 2],
}

impl Conflict {
    /// Returns `None` unless the text has markers, and both of its versions can be read.
    pub fn find(project: &Project, source: &Source, marked: &str) -> Option<Self> {
        let (file, texts) =
            (FileType::Source(source.clone()), without_markers(&ron_text::normalized(marked))?);
        ron_text::on_large_stack(|| {
            let values =
                [Value::of(&file.reprint(&texts[0])?), Value::of(&file.reprint(&texts[1])?)];
            let mut choices = Vec::new();
            combine::compare(values.each_ref(), &mut |path, difference| {
                let Words { subject, sides, .. } = wording::describe(project, path, &difference);
                let tiles = if let Difference::Tiles(all) = difference { Some(all) } else { None };
                let terrain =
                    |side: usize| wording::describe_terrain(&values[side], tiles.as_ref()?);
                let options = terrain(0).zip(terrain(1)).map_or(sides, Into::into);
                choices.push(ConflictChoice { subject, options, original: None, tiles });
                Side::Ours
            });
            Some(Self { choices, file, marked: marked.to_owned(), texts, values })
        })
    }

    /// Notes for each choice what `base`, the text that both sides began with, has there.
    pub fn compare_with_base(&mut self, project: &Project, base: &str) {
        let Self { choices, file, values, .. } = self;
        ron_text::on_large_stack(|| {
            let Some(base) = file.reprint(&ron_text::normalized(base)) else { return };
            let base = Value::of(&base);
            for ConflictChoice { original, tiles, .. } in choices.iter_mut() {
                *original = tiles.as_ref().and_then(|it| wording::describe_terrain(&base, it));
            }
            for (side, value) in values.iter().enumerate() {
                combine::compare([&base, value], &mut |path, difference| {
                    let Words { subject, sides: [old, new], .. } =
                        wording::describe(project, path, &difference);
                    let is_it =
                        |it: &&mut ConflictChoice| it.subject == subject && it.options[side] == new;
                    if let (Difference::Value(_), Some(choice)) =
                        (difference, choices.iter_mut().find(is_it))
                    {
                        choice.original = Some(old);
                    }
                    Side::Ours
                });
            }
        });
    }

    /// Returns the file's text with one side for each of the choices, if those fit together.
    pub fn resolved(&self, sides: &[Side]) -> Option<String> {
        let mut sides = sides.iter().copied();
        let text = ron_text::on_large_stack(|| {
            let value = combine::compare(self.values.each_ref(), &mut |_, _| {
                sides.next().unwrap_or(Side::Ours)
            });
            let (printed, reprint) =
                (self.file.reprint(&value.to_string())?, |text: &str| self.file.reprint(text));
            let [ours, theirs] =
                self.texts.each_ref().map(|text| ron_text::patch(text, &printed, reprint));
            Some(ron_text::patch(
                &ron_text::merge_comments(&printed, &ours, &theirs),
                &printed,
                reprint,
            ))
        })?;
        Some(ron_text::with_line_ends_of(&self.marked, &text))
    }
}
