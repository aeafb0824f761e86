//! Opens the tag menu automatically when a new value or action still needs a tag.

use egui::{Context, Id, Response};

use crate::editor::widgets::{self, PATIENCE_FRAMES};
use crate::model::Expr;

fn key() -> Id {
    Id::new("wants a tag")
}

/// Asks for the tag menu if one of the expressions that were just picked has an empty tag.
pub fn ask_for_tag<'a>(ctx: &Context, picked: impl IntoIterator<Item = &'a Expr>) {
    if picked.into_iter().any(lacks_tag) {
        let now = ctx.cumulative_frame_nr();
        ctx.data_mut(|data| data.insert_temp(key(), now));
        ctx.request_repaint();
    }
}

fn lacks_tag(expr: &Expr) -> bool {
    match expr {
        Expr::Tag(tag) | Expr::HasTag(_, tag) => tag.0.is_empty(),
        _ => expr.children().into_iter().any(lacks_tag),
    }
}

/// Opens the menu of an empty tag's chip, if the chip appeared right after a request.
pub fn offer_menu(chip: &Response) {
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
    let is_due =
        |asked: u64| since >= asked && (asked + 1..=asked + PATIENCE_FRAMES).contains(&now);
    if ctx.data(|data| data.get_temp(key())).is_some_and(is_due) {
        ctx.data_mut(|data| data.remove::<u64>(key()));
        widgets::open_menu(chip);
    }
}
