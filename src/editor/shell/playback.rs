//! The sandbox's playback controls: scene, time, speed and seed.

use adjutant_core::model::id_to_title;
use adjutant_sandbox::history::DEFAULT_BUDGET_BYTES;
use egui::{Button, Popup, PopupCloseBehavior, RichText, Ui, vec2};

use crate::editor::dock_layout::Pane;
use crate::editor::preview::{Preview, Scene};
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, Item, glyphs};
use crate::editor::workspace::{Request, UiAction, Workspace};

const SPEEDS: [f64; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 16.0];
/// A longer seed does not fit in the bar.
const MAX_SEED_DIGITS: usize = 4;

pub fn playback_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let (project, preview) = (workspace.document.project(), &mut workspace.preview);
    ui.spacing_mut().item_spacing.x = 4.0;
    let title = match preview.game() {
        Some(_) if preview.is_live() => "Live game".to_owned(),
        Some(_) => "Recording".to_owned(),
        None => preview.scene.title(project),
    };
    let button = ui.allocate_ui(vec2(176.0, theme::ROW - 2.0), |ui| widgets::dropdown(ui, &title));
    let button = widgets::named(button.inner, &format!("Playing: {title}"));
    let scenarios = || {
        let scenarios = project.scenarios.iter().map(|(id, scenario)| {
            let item = Item::new(id_to_title(id), Scene::Scenario(id.clone()));
            item.help(&scenario.description).glyph(glyphs::FILM_SLATE)
        });
        let practice = Item::new("Practice ground", Scene::TryScene(None)).glyph(glyphs::FLAG);
        scenarios.chain([practice.help("An empty field with three units.")]).collect()
    };
    if let Some(scene) = widgets::pick(&button, scenarios) {
        preview.play(scene);
    }
    if let Scene::Scenario(id) = &preview.scene
        && preview.game().is_none()
        && let Some(scenario) = project.scenarios.get(id)
    {
        let text = &scenario.description;
        button.on_hover_text(if text.is_empty() { "The scenario that plays" } else { text });
    }

    let colors = palette(ui);
    let (toggle, name) =
        if preview.is_playing { (glyphs::PAUSE, "Pause") } else { (glyphs::PLAY, "Play") };
    for (action, glyph, name, color) in [
        (UiAction::Restart, glyphs::ARROW_COUNTER_CLOCKWISE, "Restart", colors.dim),
        (UiAction::StepBack, glyphs::SKIP_BACK, "Step back one tick", colors.dim),
        (UiAction::PlayPause, toggle, name, colors.good.text),
        (UiAction::Step, glyphs::SKIP_FORWARD, "Step one tick", colors.dim),
    ] {
        let button = widgets::tinted_icon_button(ui, glyph, name, color)
            .on_hover_text(format!("{name} ({})", action.shortcut_text(ui.ctx())));
        workspace.requests.extend(button.clicked().then_some(Request::Action(action)));
    }
    let label = format!("{}×", preview.speed);
    let has_own_speed = !preview.is_live() || preview.is_in_the_past();
    let speed = Button::new(RichText::new(&label).weak()).frame_when_inactive(false);
    let speed = ui
        .add_enabled(has_own_speed, speed)
        .on_disabled_hover_text("A live game keeps its own speed");
    let speed = widgets::named(widgets::note_current_choice(speed, &label), "Speed");
    let speeds = || SPEEDS.map(|speed| Item::new(format!("{speed}×"), speed)).into();
    preview.speed = widgets::pick(&speed.on_hover_text("Speed"), speeds).unwrap_or(preview.speed);
    if preview.game().is_none() {
        seed_ui(ui, preview);
    }
    let now = preview.world.now();
    let (color, help) = if preview.is_in_the_past() {
        let end = preview.history.end();
        let effect = if preview.game().is_none() {
            " An order or an edit here replaces what came after."
        } else {
            ""
        };
        (colors.warning.text, format!("Tick {now} of {end}.{effect}"))
    } else {
        (colors.strong, format!("Tick {now}, the latest"))
    };
    let span = preview.world.describe_time(now);
    let time = Button::new(RichText::new(&span).color(color)).frame_when_inactive(false);
    let time = ui.add(time.sense(egui::Sense::click_and_drag()));
    let time = widgets::named(time, &format!("{span}, tick {now}")).on_hover_ui(|ui| {
        ui.label(help);
        if preview.game().is_none() {
            ui.weak(format!("State hash {:016x}", preview.world.state_hash()));
        }
        let used = preview.history.bytes().div_ceil(1 << 20);
        let budget = DEFAULT_BUDGET_BYTES >> 20;
        ui.weak(format!("The history takes {used} of {budget} MB."));
        ui.weak("Drag to go back or forward. Click for the timeline.");
    });
    if time.dragged() {
        preview.seek_by(time.drag_delta().x.round() as i64);
    }
    if time.clicked() {
        workspace.requests.push(Request::ShowPane(Pane::Timeline));
    }
}

/// Lets the user play with another seed, without editing the scenario.
fn seed_ui(ui: &mut Ui, preview: &mut Preview) {
    let (colors, own) = (palette(ui), preview.world.scenario().seed);
    let seed = preview.seed.unwrap_or(own);
    let color = if preview.seed.is_some() { colors.accent.text } else { colors.dim };
    let digits = seed.to_string();
    let shown = if digits.len() > MAX_SEED_DIGITS { "…" } else { &digits };
    let content =
        (widgets::glyph(glyphs::DICE_FIVE).color(color), RichText::new(shown).color(color));
    let button = ui.add(Button::new(content).frame_when_inactive(false));
    let button = widgets::named(button, &format!("Playing with seed {seed}"))
        .on_hover_text(format!("Seed {seed}. The same seed gives the same run."));

    let draft_id = button.id.with("draft");
    let mut chosen = preview.seed;
    let popup = Popup::from_toggle_button_response(&button)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    popup.gap(2.0).show(|ui| {
        ui.set_width(250.0);
        ui.spacing_mut().item_spacing.y = theme::GAP;
        ui.weak("Another seed starts the scenario over, and leaves its file as it is.");
        let stored = ui.data(|data| data.get_temp::<String>(draft_id));
        let mut draft = stored.unwrap_or(digits);
        let field = widgets::flow(ui, "Seed to play", |ui| widgets::text_ui(ui, &mut draft, ""));
        match draft.trim().parse::<u64>() {
            Ok(typed) if field.changed() => chosen = Some(typed),
            Ok(_) => {}
            Err(_) => _ = ui.colored_label(colors.bad.text, "A seed is a whole number from 0 up."),
        }
        if field.has_focus() {
            ui.data_mut(|data| data.insert_temp(draft_id, draft));
        } else {
            ui.data_mut(|data| data.remove::<String>(draft_id));
        }
        ui.horizontal(|ui| {
            if ui.button("Next seed").clicked() {
                chosen = Some(seed.wrapping_add(1));
            }
            let back = ui.add_enabled(chosen.is_some(), Button::new("Use the scenario's"));
            if back.on_disabled_hover_text("It plays with the scenario's seed already").clicked() {
                chosen = None;
            }
        });
    });
    if chosen != preview.seed {
        preview.seed = chosen;
        preview.restart();
    }
}
