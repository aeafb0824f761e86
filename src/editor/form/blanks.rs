//! Opening the menu of a tag that a new value or action still lacks.

use egui::{Context, Id, Response};

use crate::editor::widgets::{self, PATIENCE_FRAMES};
use crate::model::Expr;

fn key() -> Id {
    Id::new("wants a tag")
}

/// To be called with what has just been picked.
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

/// For the chip of a tag that is yet to be chosen.
pub fn offer_menu(chip: &Response) {
    let (ctx, now) = (&chip.ctx, chip.ctx.cumulative_frame_nr());
    let since = ctx.data_mut(|data| {
        let (since, last) = data.get_temp_mut_or(chip.id.with("blank"), (now, now));
        if std::mem::replace(last, now) + 1 < now {
            *since = now;
        }
        *since
    });
    // Neither an older blank answers, nor the click or the Enter that asked.
    let is_due =
        |asked: u64| since >= asked && (asked + 1..=asked + PATIENCE_FRAMES).contains(&now);
    if ctx.data(|data| data.get_temp(key())).is_some_and(is_due) {
        ctx.data_mut(|data| data.remove::<u64>(key()));
        widgets::open_menu(chip);
    }
}
