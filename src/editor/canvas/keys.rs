//! Keyboard input on the canvas.

use egui::{Event, Key, Modifiers, Ui, Vec2};

use super::actions::{Action, Selection};
use super::diagram::Card;
use super::{Gesture, MenuAnchor};
use crate::editor::workspace::TreeChange;

/// This is one square of the dotted grid.
const NUDGE_DISTANCE: f32 = 24.0;

/// Consumes and returns the text that was pasted during this frame.
pub fn take_paste(ui: &Ui) -> Option<String> {
    ui.input_mut(|input| {
        let index = input.events.iter().position(|event| matches!(event, Event::Paste(_)))?;
        if let Event::Paste(text) = input.events.remove(index) { Some(text) } else { None }
    })
}

/// Turns key presses into gestures. `anchor` is where the pointer is.
pub fn handle_keys(ui: &Ui, selection: &Selection<'_>, anchor: MenuAnchor) -> Vec<Gesture> {
    let mut gestures = Vec::new();
    let pressed =
        |modifiers: Modifiers, key: Key| ui.input_mut(|it| it.consume_key(modifiers, key));
    // The system reports the clipboard shortcuts as events of their own.
    let has = |event: Event| ui.input(|input| input.events.contains(&event));
    for &action in Action::ALL {
        let shortcut = action.shortcut();
        let is_meant = match action {
            Action::Cut => has(Event::Cut),
            Action::Copy => has(Event::Copy),
            Action::Delete => pressed(Modifiers::NONE, Key::Backspace),
            Action::EditComment if selection.comment.is_none() => continue,
            _ => false,
        };
        if pressed(shortcut.modifiers, shortcut.logical_key) || is_meant {
            gestures.push(Gesture::Action(action, anchor));
        }
    }
    if let Some(text) = take_paste(ui) {
        let parent = selection.cards.first().filter(|_| ui.input(|input| input.modifiers.shift));
        let parent = parent.map(|card| card.path.clone());
        gestures.push(Gesture::Paste { text, parent, at: anchor.canvas_pos });
    }

    let arrows = [
        (Key::ArrowLeft, Vec2::LEFT),
        (Key::ArrowRight, Vec2::RIGHT),
        (Key::ArrowUp, Vec2::UP),
        (Key::ArrowDown, Vec2::DOWN),
    ];
    for (key, direction) in arrows {
        if pressed(Modifiers::SHIFT, key) {
            let nodes: Vec<_> = selection.cards.iter().map(|card| card.path.clone()).collect();
            let by = direction * NUDGE_DISTANCE;
            match selection.comment {
                Some(index) => gestures.push(TreeChange::MoveComment(index, by).into()),
                None if nodes.is_empty() => {}
                None => gestures.push(TreeChange::Move(nodes, by).into()),
            }
        // While a widget has focus, egui uses the arrow keys to move the focus.
        } else if ui.memory(|it| it.focused().is_none()) && pressed(Modifiers::NONE, key) {
            gestures.extend(neighbor(selection, key).map(|it| Gesture::Select(it.path.clone())));
        }
    }
    gestures
}

/// Handles keys over the inspector. It allows none that edit, so a stray key changes nothing.
pub fn handle_inspector_keys(
    ui: &Ui,
    selection: &Selection<'_>,
    anchor: MenuAnchor,
) -> Vec<Gesture> {
    let is_pressed = |action: &Action| {
        !selection.cards.is_empty() && ui.input_mut(|it| it.consume_shortcut(&action.shortcut()))
    };
    let actions = [Action::AddTransition, Action::Rename].into_iter().filter(is_pressed);
    actions.map(|action| Gesture::Action(action, anchor)).collect()
}

/// Returns the node that an arrow key leads to, or the root if nothing is selected.
fn neighbor<'a>(selection: &Selection<'a>, key: Key) -> Option<&'a Card> {
    let cards = &selection.diagram.cards;
    let Some(card) = selection.cards.first() else { return cards.first() };
    let (before, after) = cards.split_at(selection.diagram.card_at_path(&card.path)?);
    let is_level = |other: &&Card| other.path.depth() == card.path.depth();
    match key {
        Key::ArrowUp => cards.get(card.parent?),
        Key::ArrowDown => cards.get(*card.children.first()?),
        Key::ArrowLeft => before.iter().rfind(is_level),
        _ => after.iter().skip(1).find(is_level),
    }
}
