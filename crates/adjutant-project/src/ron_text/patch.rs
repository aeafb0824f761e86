//! Writing a new value over a user's file, so that only what has changed is written anew.

use std::ops::Range;

use super::diff::{self, Change, Diff, Origin, Slot};
use super::on_large_stack;
use super::print::{INDENT, Indentation, WIDTH, print_item};
use super::syntax::{EntryId, Syntax};
use super::tokens::Tokens;

/// Returns `written`, changed to hold the value that `new` prints. Every comment stays beside its
/// entry, or where that entry was if it has been removed.
///
/// `reprint` reads a text and prints its value. Each result is put through it, so a mistake here
/// can cost a file its layout, but not its meaning.
pub fn patch(written: &str, new: &str, reprint: impl Fn(&str) -> Option<String>) -> String {
    let Some(base) = reprint(written) else { return with_comments_on_top(written, new) };
    if base == new {
        return written.to_owned();
    }
    let is_right = |patched: &String| {
        reprint(patched).is_some_and(|read| read == new || Some(read) == reprint(new))
    };
    // With itself as the base, a file loses some formatting, but entries need no matching up.
    let attempts = [&*base, written].into_iter();
    let mut attempts = attempts.map(|base| on_large_stack(|| merge(written, base, new)));
    attempts.find(is_right).unwrap_or_else(|| with_comments_on_top(written, new))
}

fn with_comments_on_top(written: &str, new: &str) -> String {
    let tokens = Tokens::new(written);
    let comments = tokens.comments_in(0..written.len()).iter();
    comments.flat_map(|comment| [&written[comment.clone()], "\n"]).chain([new]).collect()
}

pub(super) fn merge(written: &str, base: &str, new: &str) -> String {
    let (written, base, new) = (Syntax::new(written), Syntax::new(base), Syntax::new(new));
    let diff = diff::diff(&written, &base, &new);
    let step = written.children(Syntax::ROOT).find_map(|it| indent_of(&written, it));
    let mut writer = Writer {
        written: &written,
        new: &new,
        diff: &diff,
        indent_step: step.filter(|it| !it.is_empty()).unwrap_or(INDENT),
        shift: IndentShift::default(),
        out: String::new(),
        is_in_comment: false,
    };
    writer.copy(written[Syntax::ROOT].leading.clone());
    writer.entry(Syntax::ROOT);
    writer.copy(written[Syntax::ROOT].trailing.clone());
    writer.out
}

/// Returns the indent of an entry that starts a line.
fn indent_of<'a>(syntax: &Syntax<'a>, id: EntryId) -> Option<&'a str> {
    let leading = &syntax.text[syntax[id].leading.clone()];
    leading.starts_with('\n').then(|| last_indent(leading))
}

fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or(text)
}

fn last_indent(text: &str) -> &str {
    let line = last_line(text);
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// How the indents of the written text change in a part that has moved.
#[derive(Default)]
struct IndentShift {
    from: String,
    to: String,
}

struct Writer<'a> {
    written: &'a Syntax<'a>,
    new: &'a Syntax<'a>,
    diff: &'a Diff,
    indent_step: &'a str,
    shift: IndentShift,
    out: String,
    /// The text so far ends in a comment that takes the rest of its line.
    is_in_comment: bool,
}

impl<'a> Writer<'a> {
    fn push(&mut self, mut text: &str) {
        if !text.is_empty() && std::mem::take(&mut self.is_in_comment) && !text.starts_with('\n') {
            self.out += &format!("\n{}", last_indent(&self.out));
            text = text.trim_start_matches(' ');
        }
        self.out += text;
    }

    fn copy(&mut self, bytes: Range<usize>) {
        let (text, tokens, mut at) = (self.written.text, &self.written.tokens, bytes.start);
        let lines = text[bytes.clone()].match_indices('\n').map(|(end, _)| bytes.start + end + 1);
        let is_shifted = self.shift.from != self.shift.to;
        for line in lines.take_while(|_| is_shifted).filter(|line| tokens.is_space_at(line - 1)) {
            if text[line..bytes.end].starts_with(&self.shift.from)
                && !text[line..].starts_with('\n')
            {
                self.push(&text[at..line]);
                self.out += &self.shift.to;
                at = line + self.shift.from.len();
            }
        }
        self.push(&text[at..bytes.end]);
        let last = tokens.comments_in(bytes.clone()).last();
        self.is_in_comment |=
            last.is_some_and(|it| it.end == bytes.end && text[it.clone()].starts_with("//"));
    }

    /// Writes the comments among these bytes, each after a `separator`, and returns whether there
    /// were any. Comments that have moved with their entry are skipped.
    fn comments(&mut self, bytes: Range<usize>, separator: &str) -> bool {
        let moved = &self.diff.moved_from;
        let has_moved = |comment: &&Range<usize>| {
            let around = moved.range(bytes.start..=comment.start).next_back();
            around.is_some_and(|(_, &end)| comment.end <= end && end <= bytes.end)
        };
        let all = self.written.tokens.comments_in(bytes.clone()).iter();
        let comments: Vec<&Range<usize>> = all.filter(|it| !has_moved(it)).collect();
        for &comment in &comments {
            self.push(separator);
            self.copy(comment.clone());
        }
        !comments.is_empty()
    }

    fn entry(&mut self, id: EntryId) {
        let Some(Origin { written: old, change, .. }) = self.diff.origins.get(&id) else {
            return self.print_entry(id);
        };
        let (written, old, start) = (self.written, *old, self.out.len());
        let (body, value) = (written[old].body.clone(), written.value(old));
        let is_plain =
            !written.has_comments(body.clone()) && !self.diff.contains_moved.contains(&id);
        let is_word = self.new.bracket(id).is_none() && self.new.name(id) != "None";
        let is_emptied = self.new.children(id).len() == 0;
        let is_removed = |slot: &Slot| matches!(slot, Slot::Removed(_));
        match change {
            Change::None => {
                self.key(id, old);
                self.copy(value.start..body.end);
            }
            Change::Replaced if is_word && !written.has_comments(value.clone()) => {
                self.key(id, old);
                self.push(self.new.name(id));
                self.copy(value.end..body.end);
            }
            Change::Replaced => {
                if self.comments(body, "") {
                    self.push(" ");
                }
                self.print_entry(id);
            }
            Change::Children { slots, .. }
                if is_plain && is_emptied && slots.iter().all(is_removed) =>
            {
                self.print_entry(id);
            }
            Change::Children { slots, is_renamed, has_grown } => {
                // A line that has become too long is laid out again.
                let was_one_line =
                    is_plain && *has_grown && !written.text[body.clone()].contains('\n');
                let was_empty = written.children(old).len() == 0;
                if was_one_line && (was_empty || self.new.token_count(id) > WIDTH) {
                    return self.print_entry(id);
                }
                let was_in_comment = self.is_in_comment;
                self.key(id, old);
                let name = written.name_span(old);
                self.push(if *is_renamed { self.new.name(id) } else { written.name(old) });
                self.copy(name.end..written.head(old).end);
                self.children(old, slots);
                self.copy(value.end..body.end);

                let overflows = || {
                    self.out[start..].contains('\n')
                        || last_line(&self.out).chars().count() >= WIDTH
                };
                if was_one_line && overflows() {
                    self.out.truncate(start);
                    self.is_in_comment = was_in_comment;
                    self.print_entry(id);
                }
            }
        }
    }

    /// Writes all that comes before an entry's value.
    fn key(&mut self, id: EntryId, old: EntryId) {
        let (written, mut start) = (self.written, self.written[old].body.start);
        if let Some((was, is)) = written[old].item.key.zip(self.new[id].item.key)
            && written.key(old) != self.new.key(id)
        {
            self.push(self.new.tokens.text_of(is));
            start = written.tokens.span(was).end;
        }
        self.copy(start..written.value(old).start);
    }

    /// Writes an entry that the file did not have, around any parts of it that it had.
    fn print_entry(&mut self, id: EntryId) {
        let (new, indent) = (self.new, last_indent(&self.out).to_owned());
        if !self.diff.contains_moved.contains(&id) || new.children(id).len() == 0 {
            let indentation = Indentation { indent: &indent, step: self.indent_step };
            let mut text = String::new();
            print_item(&new.tokens, new[id].item, indentation, &mut text);
            return self.push(&text);
        }
        self.push(&new.text[new[id].body.start..new.head(id).end]);
        let separator = format!("\n{indent}{}", self.indent_step);
        for child in new.children(id) {
            self.insert_entry(child, &separator, true);
        }
        self.push(&format!("\n{indent}{}", &new.text[new[id].body.end - 1..new[id].body.end]));
    }

    /// Writes an entry that is new between its brackets.
    fn insert_entry(&mut self, id: EntryId, separator: &str, wants_comma: bool) {
        let old = self.diff.origins.get(&id).map(|origin| origin.written);
        let written = self.written;
        let above = old.map(|old| written.tokens.comments_in(written[old].leading.clone()));
        for comment in above.unwrap_or_default() {
            self.push(separator);
            self.copy(comment.clone());
        }
        self.push(separator);
        let Some(old) = old else {
            self.entry(id);
            return self.push(if wants_comma { "," } else { "" });
        };
        let from = last_indent(&written.text[..written[old].body.start]).to_owned();
        let shift = IndentShift { from, to: last_indent(&self.out).to_owned() };
        let outer = std::mem::replace(&mut self.shift, shift);
        self.entry(id);
        self.trailing(old, wants_comma);
        self.shift = outer;
    }

    fn trailing(&mut self, old: EntryId, wants_comma: bool) {
        let trailing = self.written[old].trailing.clone();
        match self.written[old].comma {
            Some(comma) if !wants_comma => {
                self.copy(trailing.start..comma);
                self.copy(comma + 1..trailing.end);
            }
            comma => {
                self.push(if wants_comma && comma.is_none() { "," } else { "" });
                self.copy(trailing);
            }
        }
    }

    /// Writes what is between the brackets of `parent`, and the closing one.
    fn children(&mut self, parent: EntryId, slots: &[Slot]) {
        let written = self.written;
        let (first, last) = (written.children(parent).next(), written.children(parent).next_back());
        let foot = last.map_or(written.head(parent).end, |it| written[it].trailing.end)
            ..written.value(parent).end;
        let line_start = match written.children(parent).find_map(|it| indent_of(written, it)) {
            Some(indent) => Some(match indent.strip_prefix(&self.shift.from) {
                Some(rest) => format!("\n{}{rest}", self.shift.to),
                None => format!("\n{indent}"),
            }),
            None if first.is_none() && written.text[foot.clone()].starts_with('\n') => {
                Some(format!("\n{}{}", last_indent(&self.out), self.indent_step))
            }
            None => None,
        };
        let (is_multiline, separator) =
            (line_start.is_some(), line_start.as_deref().unwrap_or(" "));
        let ends_in_comma = last.map_or(is_multiline, |it| written[it].comma.is_some());
        let end = slots.iter().rposition(|slot| !matches!(slot, Slot::Removed(_)));

        let is_new = |it: &Slot| matches!(it, Slot::New(id) if !self.diff.origins.contains_key(id));
        let indent = if slots.iter().any(is_new) { last_indent(&self.out) } else { "" };
        let wrap = format!("\n{indent}{}", self.indent_step);
        let mut is_first = true;
        for (at, &slot) in slots.iter().enumerate() {
            let wants_comma = ends_in_comma || Some(at) != end;
            let own_separator = if is_first && !is_multiline { "" } else { separator };
            let (old, id) = match slot {
                Slot::Removed(old) => {
                    self.keep_comments(old, separator);
                    continue;
                }
                Slot::Default(old) => (old, None),
                Slot::New(id) => match self.diff.origins.get(&id).filter(|it| !it.is_moved) {
                    Some(origin) => (origin.written, Some(id)),
                    None => {
                        let is_full = !is_multiline && last_line(&self.out).len() >= WIDTH;
                        let separator = if is_full { &wrap } else { own_separator };
                        self.insert_entry(id, separator, wants_comma);
                        is_first = false;
                        continue;
                    }
                },
            };
            let leading = written[old].leading.clone();
            let is_bare = !written.text[leading.clone()].contains(['\n', '/']);
            if is_bare && is_first != (Some(old) == first) {
                self.push(own_separator);
            } else {
                self.copy(leading);
            }
            match id {
                Some(id) => self.entry(id),
                None => self.copy(written[old].body.clone()),
            }
            // A comma at the end of a line is harmless, and removing it would show in a diff.
            self.trailing(old, wants_comma || (is_multiline && written[old].comma.is_some()));
            is_first = false;
        }
        self.copy(foot);
    }

    /// Writes the comments of an entry that has been removed.
    fn keep_comments(&mut self, old: EntryId, separator: &str) {
        let (entry, extent) = (&self.written[old], self.written.extent(old));
        let above =
            self.written.text[entry.leading.clone()].rfind('\n').map(|at| entry.leading.start + at);
        let above = above.filter(|&end| self.written.tokens.is_space_at(end));
        let has_moved = self.diff.moved_from.get(&extent.start) == Some(&extent.end);
        match above.filter(|&end| !has_moved && self.written.has_comments(extent.start..end)) {
            Some(end) => {
                self.copy(extent.start..end);
                self.comments(end..extent.end, separator)
            }
            None => self.comments(extent, separator),
        };
    }
}
