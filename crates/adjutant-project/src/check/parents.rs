//! Rules for inheritance: a parent exists, and no asset is its own ancestor.

use std::cell::OnceCell;

use super::Checker;
use crate::inherit::problem_with_parent;

pub fn command_has_valid_parent(cx: &mut Checker<'_>, id: &str) {
    cx.problems.extend(problem_with_parent(&cx.project.commands, id, &cx.command_spell_checker));
}

pub fn kinds_have_valid_parents(cx: &mut Checker<'_>) {
    let kinds = &cx.project.kinds;
    let spell_checker = OnceCell::new();
    cx.problems
        .extend(kinds.keys().filter_map(|id| problem_with_parent(kinds, id, &spell_checker)));
}
