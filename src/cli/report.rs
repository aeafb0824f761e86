//! Problems, printed as a compiler prints them.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use adjutant_core::model::{Problem, pluralize};
use adjutant_project::Folder;
use adjutant_project::ron_text::{Tokens, line_at};
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// Limits the output, since locating each problem takes a pass over the file.
pub const MAX_PROBLEMS_PER_FILE: usize = 100;
/// The renderer shortens a long line, but only outside the underlined part.
const MAX_UNDERLINE_CHARS: usize = 100;

/// Prints to standard error.
pub fn print(folder: &Folder, problems: &[Problem]) {
    let mut out = io::stderr().lock();
    let has_color = out.is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let renderer = if has_color { Renderer::styled() } else { Renderer::plain() };
    _ = out.write_all(render(&renderer, folder, problems).as_bytes());
}

pub fn render(renderer: &Renderer, folder: &Folder, problems: &[Problem]) -> String {
    let by_file = problems.chunk_by(|a, b| a.place.source == b.place.source);
    String::from_iter(by_file.map(|of_one_file| {
        let source = &of_one_file[0].place.source;
        let text = folder.text(source);
        let path = folder.root().join(folder.project().path_of(source));
        render_file(renderer, &path, &text, of_one_file)
    }))
}

/// Renders each problem under its line of `text`.
pub fn render_file(renderer: &Renderer, path: &Path, text: &str, problems: &[Problem]) -> String {
    let tokens = Tokens::new(text);
    let mut out = String::new();
    let (shown, rest) = problems.split_at(problems.len().min(MAX_PROBLEMS_PER_FILE));
    for problem in shown {
        let span = tokens.locate(&problem.place.steps);
        let (number, line) = line_at(text, span.start);
        let marked_end =
            advance_chars(text, span.start, MAX_UNDERLINE_CHARS).min(span.end).min(line.end);
        let marked = span.start - line.start..marked_end - line.start;
        let snippet = Snippet::source(&text[line])
            .line_start(number)
            .path(path.to_string_lossy())
            .annotation(AnnotationKind::Primary.span(marked));
        let level = if problem.is_error() { Level::ERROR } else { Level::WARNING };
        let group = level
            .primary_title(&problem.message)
            .element(snippet)
            .element(Level::HELP.message(&problem.fix));
        out += &format!("{}\n\n", renderer.render(&[group]));
    }
    if !rest.is_empty() {
        out += &format!("note: {} also has {}\n\n", path.display(), count_summary(rest));
    }
    out
}

/// Returns the byte offset that is `characters` after `offset`, or the end of the text.
fn advance_chars(text: &str, offset: usize, characters: usize) -> usize {
    text[offset..].char_indices().nth(characters).map_or(text.len(), |(at, _)| offset + at)
}

/// Returns a summary such as "1 error and 2 warnings".
pub fn count_summary(problems: &[Problem]) -> String {
    let errors = problems.iter().filter(|problem| problem.is_error()).count();
    match (errors, problems.len() - errors) {
        (0, 0) => "no problems".to_owned(),
        (0, warnings) => pluralize(warnings, "warning"),
        (errors, 0) => pluralize(errors, "error"),
        (errors, warnings) => {
            format!("{} and {}", pluralize(errors, "error"), pluralize(warnings, "warning"))
        }
    }
}
