//! Opens the tag menu automatically when a new value or action still needs a tag.

use adjutant_core::model::Expr;
use egui::{Context, Id, Response};

use crate::editor::widgets::{self, REQUEST_FRAMES};

fn request_id() -> Id {
    Id::new("wants a tag")
}

/// Asks for the tag menu if one of the expressions that were just picked has an empty tag.
pub fn request_if_tag_empty<'a>(ctx: &Context, picked: impl IntoIterator<Item = &'a Expr>) {
    if picked.into_iter().any(has_empty_tag) {
        let now = ctx.cumulative_frame_nr();
        ctx.data_mut(|data| data.insert_temp(request_id(), now));
        ctx.request_repaint();
    }
}

fn has_empty_tag(expr: &Expr) -> bool {
    match expr {
        Expr::Tag(tag) | Expr::HasTag(_, tag) => tag.0.is_empty(),
        _ => expr.children().into_iter().any(has_empty_tag),
    }
}

/// Opens the menu of an empty tag's chip, if the chip appeared right after a request.
pub fn open_if_requested(chip: &Response) {
    let ctx = &chip.ctx;
    let now = chip.ctx.cumulative_frame_nr();
    let since = ctx.data_mut(|data| {
        let (since, last) = data.get_temp_mut_or(chip.id.with("blank"), (now, now));
        if std::mem::replace(last, now) + 1 < now {
            *since = now;
        }
        *since
    });
    // Ignore chips that were already empty, and the click or Enter that made the request.
    let is_due = |asked: u64| since >= asked && (asked + 1..=asked + REQUEST_FRAMES).contains(&now);
    if ctx.data(|data| data.get_temp(request_id())).is_some_and(is_due) {
        ctx.data_mut(|data| data.remove::<u64>(request_id()));
        widgets::open_menu(chip);
    }
}
