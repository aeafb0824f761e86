//! Merging the comments of three texts that hold the same value.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::syntax::{EntryId, Syntax};

/// Where a comment stands in relation to its entry.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Spot {
    Above,
    AfterOpener,
    BeforeCloser,
    Beside,
}

type Place = (EntryId, Spot);

struct Comment<'a> {
    text: &'a str,
    bytes: Range<usize>,
    /// Its entry in our text, or the nearest that our text spells out.
    place: Place,
}

/// Returns `ours` with the comments that `theirs` has added to `base`, and without those that it
/// has removed. Of a comment that both have reworded, both wordings stay.
pub fn merge_comments(base: &str, ours: &str, theirs: &str) -> String {
    let syntax = Syntax::new(ours);
    let [of_base, of_ours, of_theirs] = [base, ours, theirs].map(|it| comments(it, &syntax));
    let [in_base, in_ours, in_theirs] = [&of_base, &of_ours, &of_theirs].map(|it| places(it));
    let none = Vec::new();
    // Returns how many with this wording to remove and to add. What both sides have done is done once.
    let plan = |text: &str| {
        let [base, ours, theirs] =
            [&in_base, &in_ours, &in_theirs].map(|it| it.get(text).unwrap_or(&none));
        let lacking = |a: &[Place], b: &[Place]| {
            let b = HashSet::<&Place>::from_iter(b);
            a.iter().filter(|it| !b.contains(it)).count() as isize
        };
        let [own, other] = [ours, theirs].map(|it| it.len() as isize - base.len() as isize);
        match other {
            0 if ours == base => [lacking(ours, theirs).min(lacking(theirs, ours)); 2],
            1.. => [
                0,
                (other - own.max(0)).max(other.min(lacking(theirs, &[&ours[..], base].concat()))),
            ],
            _ => [(own.min(0) - other).max(0), 0],
        }
    };
    let mut edits: Vec<(Range<usize>, String)> = Vec::new();
    for comment in unmatched(&of_ours, &of_theirs, |text| plan(text)[0]) {
        edits.push((with_its_space(ours, comment.bytes.clone()), String::new()));
    }
    for comment in unmatched(&of_theirs, &of_ours, |text| plan(text)[1]) {
        let (at, text) = insertion(&syntax, theirs, comment);
        edits.push((at..at, text));
    }
    edits.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
    let (mut merged, mut done) = (String::new(), 0);
    for (bytes, text) in edits {
        merged.extend([&ours[done..bytes.start.max(done)], &text]);
        done = bytes.end.max(done);
    }
    merged + &ours[done..]
}

fn comments<'a>(text: &'a str, ours: &Syntax<'_>) -> Vec<Comment<'a>> {
    let syntax = Syntax::new(text);
    let comment = |bytes: &Range<usize>| {
        let path = syntax.path_to(bytes.start);
        let own = path[path.len() - 1];
        let mut spot = match bytes.start {
            at if at < syntax.head(own).start => Spot::Above,
            at if at >= syntax.value(own).end => Spot::Beside,
            at if at < syntax.head(own).end => Spot::AfterOpener,
            _ => Spot::BeforeCloser,
        };
        let mut entry = Syntax::ROOT;
        for depth in 2..=path.len() {
            let Some(child) = ours.counterpart(entry, &syntax, &path[..depth]) else {
                spot = Spot::BeforeCloser;
                break;
            };
            entry = child;
        }
        Comment { text: text[bytes.clone()].trim_end(), bytes: bytes.clone(), place: (entry, spot) }
    };
    syntax.tokens.comments_in(0..text.len()).iter().map(comment).collect()
}

fn places<'a>(comments: &[Comment<'a>]) -> HashMap<&'a str, Vec<Place>> {
    let mut places: HashMap<&str, Vec<Place>> = HashMap::new();
    comments.iter().for_each(|it| places.entry(it.text).or_default().push(it.place));
    places
}

/// Picks `wanted` comments of each wording, and first those that `others` lacks in that place.
fn unmatched<'a, 'b>(
    comments: &'b [Comment<'a>],
    others: &[Comment<'_>],
    wanted: impl Fn(&str) -> isize,
) -> Vec<&'b Comment<'a>> {
    let matched: HashSet<_> = others.iter().map(|it| (it.text, it.place)).collect();
    let mut picked = Vec::from_iter(comments);
    picked.sort_by_key(|it| matched.contains(&(it.text, it.place)));
    let mut left: HashMap<&str, isize> = HashMap::new();
    picked.retain(|comment| {
        let left = left.entry(comment.text).or_insert_with(|| wanted(comment.text));
        *left -= 1;
        *left >= 0
    });
    picked
}

/// Widens a comment to the space before it, or to its whole line if it is alone there.
fn with_its_space(text: &str, bytes: Range<usize>) -> Range<usize> {
    let before = text[..bytes.start].trim_end_matches([' ', '\t']);
    let is_alone =
        (before.is_empty() || before.ends_with('\n')) && text[bytes.end..].starts_with('\n');
    before.len()..bytes.end + usize::from(is_alone)
}

/// Returns where in our text one of their comments goes, and the comment with its space.
fn insertion(ours: &Syntax<'_>, theirs: &str, comment: &Comment<'_>) -> (usize, String) {
    let ((entry, spot), text) = (comment.place, comment.text);
    let is_line = text.starts_with("//");
    let at = match spot {
        Spot::AfterOpener if ours.bracket(entry).is_some() => ours.head(entry).end,
        Spot::BeforeCloser if ours.bracket(entry).is_some() => {
            let last = ours.children(entry).next_back();
            last.map_or(ours.head(entry).end, |it| ours[it].trailing.end)
        }
        Spot::Beside => ours.text[..ours[entry].trailing.end].trim_end().len(),
        _ => {
            let at = ours[entry].body.start;
            let is_own_line = is_line || theirs[comment.bytes.end..].starts_with('\n');
            let space = if is_own_line { new_line(ours.text, at) } else { " ".to_owned() };
            return (at, format!("{text}{space}"));
        }
    };
    let before = &theirs[..comment.bytes.start];
    let mut space = before[before.trim_end().len()..].to_owned();
    if !space.contains('\n') && ours.tokens.is_in_comment(at - 1) {
        space = new_line(ours.text, at);
    }
    let is_cramped = is_line && !ours.text[at..].starts_with('\n');
    (
        at,
        format!(
            "{space}{text}{}",
            if is_cramped { new_line(ours.text, at) } else { String::new() }
        ),
    )
}

/// Returns a line end, and the indent of the line at `offset`.
fn new_line(text: &str, offset: usize) -> String {
    let line = text[..offset].rsplit('\n').next().unwrap_or_default();
    format!("\n{}", &line[..line.len() - line.trim_start().len()])
}
