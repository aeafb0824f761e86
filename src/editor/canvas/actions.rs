//! The table of canvas actions, from which the toolbar, menus and shortcuts are built.

use egui::{Context, Key, KeyboardShortcut, Modifiers};

use super::diagram::{Card, Diagram};
use crate::editor::widgets::glyphs;

macro_rules! canvas_actions {
    ($($action:ident $label:literal $glyph:ident ($modifiers:ident, $key:ident),)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Action { $($action,)+ }

        impl Action {
            pub const ALL: &[Self] = &[$(Self::$action),+];

            fn entry(self) -> (&'static str, &'static str, KeyboardShortcut) {
                match self {
                    $(Self::$action => ($label, glyphs::$glyph, KeyboardShortcut::new($modifiers, Key::$key)),)+
                }
            }
        }
    };
}

const NONE: Modifiers = Modifiers::NONE;
const COMMAND: Modifiers = Modifiers::COMMAND;
const COMMAND_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

// List a shortcut with Shift before the same key without it, since egui ignores an extra Shift.
canvas_actions! {
    Add "Add node" PLUS (NONE, Space),
    AddTransition "Add a transition" ARROW_BEND_DOWN_RIGHT (NONE, R),
    Cut "Cut nodes" SCISSORS (COMMAND, X),
    Copy "Copy nodes" COPY (COMMAND, C),
    PasteUnder "Paste as children" ARROW_ELBOW_DOWN_RIGHT (COMMAND_SHIFT, V),
    Paste "Paste nodes" CLIPBOARD_TEXT (COMMAND, V),
    Duplicate "Duplicate nodes" PLUS_SQUARE (COMMAND, D),
    Delete "Delete nodes" TRASH (NONE, Delete),
    Unwire "Unwire" LINK_BREAK (NONE, U),
    Rename "Rename" TEXTBOX (NONE, F2),
    Group "Group under a new parent" TREE_VIEW (NONE, G),
    Retype "Change type" SWAP (NONE, T),
    Disable "Disable nodes" PROHIBIT (NONE, D),
    Collapse "Collapse nodes" ARROWS_IN_LINE_VERTICAL (NONE, H),
    Extract "Extract to a linked tree" LINK (NONE, E),
    Why "Why? Its last result" QUESTION (NONE, W),
    Breakpoint "Set or clear a breakpoint" RECORD (NONE, F9),
    Comment "Add a comment" NOTE (NONE, C),
    EditComment "Edit the comment" PENCIL_SIMPLE (NONE, Enter),
    SelectBranch "Select the branch" SELECTION_PLUS (NONE, B),
    SelectAll "Select all nodes" SELECTION_ALL (COMMAND, A),
    Find "Find a node" MAGNIFYING_GLASS (COMMAND, F),
    Tidy "Tidy the layout" TREE_STRUCTURE (NONE, L),
    FrameAll "Frame all" CORNERS_OUT (NONE, F),
    Minimap "Show or hide the minimap" MAP_TRIFOLD (NONE, M),
}

/// The selected cards or comment, which actions apply to.
pub struct Selection<'a> {
    pub diagram: &'a Diagram,
    pub cards: Vec<&'a Card>,
    pub comment: Option<usize>,
}

impl Selection<'_> {
    /// Returns whether the selection is already disabled, in which case the action enables it.
    pub fn is_disabled(&self) -> bool {
        self.cards.iter().any(|card| card.is_disabled)
            && self.cards.iter().all(|card| card.is_disabled || card.path.is_root())
    }

    pub fn is_collapsed(&self) -> bool {
        self.cards.iter().any(|card| card.is_collapsed)
    }
}

impl Action {
    pub fn label(self, selection: &Selection<'_>) -> &'static str {
        match self {
            Self::Disable if selection.is_disabled() => "Enable nodes",
            Self::Collapse if selection.is_collapsed() => "Expand nodes",
            Self::Delete if selection.comment.is_some() => "Delete the comment",
            _ => self.entry().0,
        }
    }

    pub fn glyph(self) -> &'static str {
        self.entry().1
    }

    pub fn shortcut(self) -> KeyboardShortcut {
        self.entry().2
    }

    pub fn tooltip(self, ctx: &Context, selection: &Selection<'_>) -> String {
        format!("{} ({})", self.label(selection), ctx.format_shortcut(&self.shortcut()))
    }

    pub fn disabled_reason(self, selection: &Selection<'_>) -> Option<&'static str> {
        use Action::*;
        let cards = &selection.cards[..];
        let is_states = selection.diagram.has_transitions;
        let only_root = cards.iter().all(|card| card.path.is_root());
        let (is_blocked, why) = match (self, cards) {
            (Add | Paste | Comment | SelectAll | Find | Tidy | FrameAll | Minimap, _) => {
                return None;
            }
            (EditComment, _) => (selection.comment.is_none(), "Select a comment first"),
            (Delete, _) if selection.comment.is_some() => return None,
            (Disable, _) if selection.is_disabled() => return None,
            (AddTransition, _) if !is_states => (true, "Only states have transitions"),
            (Cut | Duplicate | Delete | Disable | Group, _) => {
                (only_root, "Select a node other than the root")
            }
            (Copy | Breakpoint, _) => (cards.is_empty(), "Select a node first"),
            (Collapse | SelectBranch, _) => {
                (!cards.iter().any(|card| card.has_children()), "Select a node that has children")
            }
            (AddTransition | Why | Rename, [_]) => return None,
            (PasteUnder, [card]) => (!card.takes_children, "A leaf takes no children"),
            (Unwire, [card]) => (card.parent.is_none(), "It has no parent"),
            (Retype, [card]) => (
                is_states && !card.has_children(),
                "A state's type is how it picks among its children, and this one has none",
            ),
            (Extract, [_]) => (only_root, "Select a node other than the root"),
            (AddTransition | PasteUnder | Unwire | Retype | Extract | Why | Rename, _) => {
                (true, "Select one node")
            }
        };
        is_blocked.then_some(why)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editor::workspace::UiAction;

    #[test]
    fn no_shortcut_hides_a_later_one() {
        let of_window = UiAction::ALL.iter().filter_map(|action| action.shortcut());
        let mut earlier: Vec<KeyboardShortcut> = of_window.collect();
        for later in Action::ALL.iter().map(|action| action.shortcut()) {
            let hides = |it: &KeyboardShortcut| {
                it.logical_key == later.logical_key
                    && later.modifiers.matches_logically(it.modifiers)
            };
            assert!(!earlier.iter().any(hides), "{later:?}");
            earlier.push(later);
        }
    }
}
