//! The event log, with its filters.

use std::collections::{BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use adjutant_core::runtime::{ActorId, ChangeCause, Tick};
use adjutant_sandbox::Topic;
use adjutant_sandbox::history::{LogEntry, Serial};
use adjutant_sandbox::simulation::RunId;
use egui::{Align, Align2, Layout, Margin, Popup, PopupCloseBehavior, Rect, Ui, UiBuilder, vec2};
use rustc_hash::FxHashSet;

use super::why;
use crate::editor::preview::Preview;
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, ListRow, RowIcon, WHY_WIDTH, glyphs};
use crate::editor::workspace::Workspace;

/// A long log is searched over several frames.
const SEARCH_BUDGET: Duration = Duration::from_millis(6);
const TIME_WIDTH: f32 = 62.0;

#[derive(Default)]
pub struct EventLog {
    filter: Filter,
    is_selection_only: bool,
    /// The filter, the run id and the log's truncation count for which `matches` is valid.
    search_key: Option<(Filter, RunId, u64)>,
    matches: VecDeque<Serial>,
    next_serial: Serial,
    /// The moment and the row that were last scrolled into view.
    scrolled_to: Option<(Tick, usize)>,
}

#[derive(Clone, Default, PartialEq)]
struct Filter {
    text: String,
    hidden: BTreeSet<Topic>,
    actors: Option<FxHashSet<ActorId>>,
}

impl EventLog {
    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        egui::Frame::new()
            .inner_margin(Margin::symmetric(8, 4))
            .show(ui, |ui| ui.horizontal(|ui| self.filter_ui(ui, workspace)));
        let preview = &workspace.preview;
        self.filter.actors = self.is_selection_only.then(|| {
            preview.selection.iter().copied().chain(preview.each_selected_unit()).collect()
        });
        if !self.search(preview) {
            ui.ctx().request_repaint();
        }
        if self.matches.is_empty() {
            let hint = if self.filter != Filter::default() {
                "No event matches the filters."
            } else if preview.is_playing {
                "Nothing has happened yet."
            } else {
                "Nothing has happened yet. Give an order, or press Play."
            };
            return widgets::hint_ui(ui, hint);
        }
        let (log, now) = (preview.history.log(), preview.world.now());
        let past = self.matches.partition_point(|&serial| serial < log.end_at(now));
        let mut scroll = egui::ScrollArea::vertical().auto_shrink(false);
        // Scrolling stops under the pointer, so that a row can be read and clicked during a run.
        let is_pointed_at = ui.rect_contains_pointer(ui.available_rect_before_wrap());
        if self.scrolled_to.replace((now, past)) != Some((now, past)) && !is_pointed_at {
            let rows_after = if preview.is_in_the_past() { 1.5 } else { 0.0 };
            let offset = (past as f32 + rows_after) * theme::ROW - ui.available_height();
            scroll = scroll.vertical_scroll_offset(offset.max(0.0));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let (mut clicked, mut to_explain) = (None, None);
        scroll.show_rows(ui, theme::ROW, self.matches.len(), |ui, rows| {
            for &serial in self.matches.range(rows) {
                let Some(entry) = log.get(serial) else { continue };
                let (is_clicked, wants_why) =
                    ui.push_id(serial, |ui| row_ui(ui, preview, entry)).inner;
                clicked = is_clicked.then(|| (entry.moment, entry.record.subject())).or(clicked);
                to_explain = wants_why.then_some(serial).or(to_explain);
            }
        });
        if let Some((moment, actor)) = clicked {
            workspace.preview.seek_to_actor(moment, actor);
            ui.ctx().request_repaint();
        }
        if let Some(serial) = to_explain {
            workspace.explain(serial);
        }
    }

    fn filter_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let (colors, hidden) = (palette(ui), &mut self.filter.hidden);
            if widgets::icon_button(ui, glyphs::SWORD, "Who dealt and took how much").clicked() {
                workspace.summarize_fight();
            }
            let tone = if self.is_selection_only { colors.accent } else { colors.plain() };
            let chip = widgets::chip(ui, "Selection only", tone, egui::Sense::click());
            self.is_selection_only ^=
                widgets::as_button(chip, "Selection only", self.is_selection_only).clicked();
            let text = match (hidden.len(), Topic::ALL.len()) {
                (0, _) => "All kinds".to_owned(),
                (hidden, all) => format!("{} of {all} kinds", all - hidden),
            };
            let button = widgets::named(widgets::dropdown(ui, &text), "Kinds of event");
            let popup = Popup::from_toggle_button_response(&button);
            popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
                ui.horizontal(|ui| {
                    if ui.button("All").clicked() {
                        hidden.clear();
                    }
                    if ui.button("What went wrong").clicked() {
                        *hidden = Topic::ALL.into_iter().filter(|it| !it.is_setback()).collect();
                    }
                });
                for topic in Topic::ALL {
                    let checkbox = ui.checkbox(&mut !hidden.contains(&topic), topic.label());
                    if checkbox.changed() && !hidden.remove(&topic) {
                        hidden.insert(topic);
                    }
                }
            });
            let field = widgets::text_ui(ui, &mut self.filter.text, "Filter by name or words");
            widgets::named(field, "Filter events");
        });
    }

    /// Continues the search, and returns whether it has reached the end of the log.
    fn search(&mut self, preview: &Preview) -> bool {
        let (history, log) = (&preview.history, preview.history.log());
        let key = Some((self.filter.clone(), preview.run.id, log.truncations()));
        if self.search_key != key {
            self.search_key = key;
            self.matches.clear();
            self.next_serial = Serial::default();
            self.scrolled_to = None;
        }
        while self.matches.pop_front_if(|serial| *serial < log.start()).is_some() {}
        let (started, wanted) = (Instant::now(), self.filter.text.to_lowercase());
        for (count, (serial, entry)) in log.range(self.next_serial..log.end()).enumerate() {
            if count % 1024 == 1023 && started.elapsed() > SEARCH_BUDGET {
                self.next_serial = serial;
                return false;
            }
            let subject = entry.record.subject();
            let matches_text = || {
                let world = history.world_for(&*preview.world, entry.moment);
                let text = world.describe_record(&entry.record);
                let line = format!("{} {text}", world.name(subject)).to_lowercase();
                wanted.split_whitespace().all(|word| line.contains(word))
            };
            let passes = !self.filter.hidden.contains(&Topic::of(&entry.record))
                && self.filter.actors.as_ref().is_none_or(|actors| {
                    let cause = entry.record.change_cause().and_then(ChangeCause::actor);
                    actors.contains(&subject) || cause.is_some_and(|it| actors.contains(&it))
                })
                && (wanted.is_empty() || matches_text());
            self.matches.extend(passes.then_some(serial));
        }
        self.next_serial = log.end();
        true
    }
}

/// Returns whether the row was clicked, and whether its "Why?" button was.
fn row_ui(ui: &mut Ui, preview: &Preview, entry: &LogEntry) -> (bool, bool) {
    let world = preview.history.world_for(&*preview.world, entry.moment);
    let colors = palette(ui);
    let name = world.name(entry.record.subject());
    let text = format!("{name}  ·  {}", world.describe_record(&entry.record));
    let tick = entry.record.tick();
    let icon = match Topic::of(&entry.record) {
        Topic::Order => RowIcon::Glyph(glyphs::FLAG),
        Topic::Rejection | Topic::Refusal => RowIcon::Tinted(glyphs::PROHIBIT, colors.bad.text),
        Topic::Failure => RowIcon::Tinted(glyphs::X_CIRCLE, colors.bad.text),
        Topic::State => RowIcon::Glyph(glyphs::TREE_STRUCTURE),
        Topic::Sense => RowIcon::Glyph(glyphs::EYE),
        Topic::Sent => RowIcon::Glyph(glyphs::BROADCAST),
        Topic::Claim => RowIcon::Tinted(glyphs::HAND, colors.warning.text),
        Topic::Speech => RowIcon::Glyph(glyphs::CHAT),
        Topic::Item => RowIcon::Glyph(glyphs::CUBE),
        Topic::Actor => RowIcon::Glyph(glyphs::USER),
        Topic::Attribute => RowIcon::Glyph(glyphs::HEARTBEAT),
        Topic::Tag => RowIcon::Glyph(glyphs::TAG),
    };
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    let time = world.describe_time(tick);
    let time = widgets::layout_line(ui.painter(), &time, widgets::small_font(), TIME_WIDTH);
    let is_now = entry.moment == preview.world.now() && !preview.is_playing;
    let at = rect.left_center() + vec2(TIME_WIDTH - 4.0, 0.0);
    let color = if is_now { colors.accent.text } else { colors.dim };
    widgets::paint_line(ui.painter(), at, Align2::RIGHT_CENTER, time, color);
    let row = ListRow {
        is_dim: entry.moment > preview.world.now(),
        end_margin: WHY_WIDTH - 8.0,
        ..ListRow::new(icon, &text)
    };
    let part = |ui: &mut Ui, rect: Rect| {
        ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center)))
    };
    let row_rect = rect.with_min_x(rect.left() + TIME_WIDTH);
    let why_rect = rect.with_min_x(rect.right() - WHY_WIDTH - 4.0);
    let is_clicked = row.show(&mut part(ui, row_rect), &format!("Tick {tick}: {text}")).clicked();
    let wants_why = why::can_explain(&entry.record)
        && widgets::why_button(&mut part(ui, why_rect), &text).clicked();
    (is_clicked, wants_why)
}
