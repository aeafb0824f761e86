//! One table of UI actions, which gives the menus, the tooltips, the shortcuts and the palette.

use adjutant_core::model::AssetKind;
use egui::{Button, Key, KeyboardShortcut, Modifiers, PointerButton, Ui};

use super::{Direction, Request, Workspace};
use crate::editor::widgets;

macro_rules! ui_actions {
    ($($action:ident $label:literal $(($modifiers:expr, $key:ident))?,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum UiAction { $($action,)+ }

        impl UiAction {
            pub const ALL: &[Self] = &[$(Self::$action),+];

            pub fn label(self) -> &'static str {
                match self { $(Self::$action => $label,)+ }
            }

            pub fn shortcut(self) -> Option<KeyboardShortcut> {
                match self {
                    $($(Self::$action => Some(KeyboardShortcut::new($modifiers, Key::$key)),)?)+
                    _ => None,
                }
            }
        }
    };
}

const COMMAND: Modifiers = Modifiers::COMMAND;
const COMMAND_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

// Of two shortcuts on one key, the one with Shift comes first, since egui ignores an extra Shift.
ui_actions! {
    StartPage "Start page",
    NewProject "New project…" (COMMAND_SHIFT, N),
    Open "Open…" (COMMAND, O),
    Reload "Reload from disk",
    SaveAs "Save to another folder…" (COMMAND_SHIFT, S),
    Save "Save" (COMMAND, S),
    Import "Import…" (COMMAND, I),
    Export "Export…" (COMMAND, E),
    ExportOnSave "Export on save",
    ExportTags "Export tags for Unreal…",
    Quit "Quit" (COMMAND, Q),
    Redo "Redo" (COMMAND_SHIFT, Z),
    Undo "Undo" (COMMAND, Z),
    History "Undo history…" (COMMAND_SHIFT, H),
    NewCommand "New command…" (COMMAND, N),
    RenameAsset "Rename id…",
    MoveAsset "Move to folder…",
    DuplicateAsset "Duplicate…",
    Derive "Derive from it…",
    DeleteAsset "Delete…",
    Design "Design" (COMMAND, Num1),
    Sandbox "Sandbox" (COMMAND, Num2),
    Back "Back" (Modifiers::ALT, ArrowLeft),
    Forward "Forward" (Modifiers::ALT, ArrowRight),
    KeepTab "Keep open as a tab",
    NextTab "Next tab" (Modifiers::CTRL, Tab),
    CloseTab "Close the tab" (COMMAND, W),
    Split "Open to the side" (COMMAND, Backslash),
    Unsplit "Close the side",
    Maximize "Enlarge or restore the panel" (COMMAND_SHIFT, M),
    Changes "Changes" (COMMAND_SHIFT, D),
    SetUpMerging "Set up merging in git",
    Table "Table of numbers",
    Compare "Compare settings",
    ResetPanels "Reset the panels",
    SwitchTheme "Dark or light",
    Larger "Larger interface" (COMMAND, Equals),
    Smaller "Smaller interface" (COMMAND, Minus),
    NormalSize "Normal size" (COMMAND, Num0),
    ResetView "Reset panels, theme and size",
    Palette "Go to anything…" (COMMAND, K),
    Replay "Replay with the edits" (COMMAND_SHIFT, R),
    Restart "Restart" (COMMAND, R),
    PlayPause "Play or pause" (COMMAND, P),
    Step "Step one tick" (COMMAND, Period),
    StepBack "Step back one tick" (COMMAND, Comma),
    Present "Go to the latest tick",
    BringBack "Bring back a run…",
    KeepTest "Keep as test…",
    TestAll "Test every scenario" (COMMAND, T),
    Attach "Attach to a game…" (COMMAND, G),
    OpenRecording "Open a recording…",
    MakeScenario "Make a scenario of this moment",
    SaveRecording "Save the game as a recording…",
    LeaveGame "Back to the sandbox",
    ReturnToGame "Back to the game's recording",
    Manual "Manual" (Modifiers::NONE, F1),
    Controls "Controls",
    About "About Adjutant",
}

impl UiAction {
    pub fn disabled_reason(self, workspace: &Workspace) -> Option<&'static str> {
        use UiAction::*;
        let (document, preview) = (&workspace.document, &workspace.preview);
        let asset = workspace.focus.asset().filter(|asset| document.project().contains(asset));
        let can_be_parent =
            asset.is_some_and(|it| matches!(it.kind, AssetKind::Command | AssetKind::ActorKind));
        let has_tests = || document.project().scenarios.values().any(|it| !it.expect.is_empty());
        Some(match self {
            Undo if document.undo_label().is_none() => "There is nothing to undo",
            Redo if document.redo_label().is_none() => "There is nothing to redo",
            Reload | SetUpMerging if document.folder().is_none() => {
                "This sample has not been saved to a folder"
            }
            RenameAsset | MoveAsset | DuplicateAsset | DeleteAsset if asset.is_none() => {
                "Pick an asset first"
            }
            Back if !workspace.tabs.can_go(Direction::Back) => "There is nothing to go back to",
            Forward if !workspace.tabs.can_go(Direction::Forward) => {
                "There is nothing to go forward to"
            }
            NextTab | CloseTab if workspace.tabs.open().len() < 2 => "Only one tab is open",
            Unsplit if workspace.tabs.beside.is_none() => "Nothing is open to the side",
            Derive if !can_be_parent => "Pick a command or an actor kind first",
            MakeScenario | SaveRecording | LeaveGame if preview.game().is_none() => {
                "This needs a recording or an attached game"
            }
            ReturnToGame if preview.left_game.is_none() => "No recording or game has been left",
            KeepTest if preview.game().is_some() => "Make a scenario of this moment first",
            Replay if preview.game().is_some() => "Only the sandbox replays",
            StepBack if preview.world.now() == preview.history.start() => {
                "This is the start of the run"
            }
            Present if !preview.is_in_the_past() => "This is the latest tick",
            BringBack if preview.discarded_runs.is_empty() => {
                "No run has been discarded by rewinding or restarting"
            }
            Replay if !preview.is_edited() => {
                "The project has not been edited since this run began"
            }
            TestAll if !has_tests() => "No scenario has expectations",
            _ => return None,
        })
    }

    pub fn shortcut_text(self, ctx: &egui::Context) -> String {
        let text = self.shortcut().map_or(String::new(), |shortcut| ctx.format_shortcut(&shortcut));
        text.replace(egui::Key::Backslash.name(), egui::Key::Backslash.symbol_or_name())
    }

    pub fn menu_button(self, ui: &mut Ui, workspace: &mut Workspace) {
        let step = match self {
            Self::Undo => workspace.document.undo_label(),
            Self::Redo => workspace.document.redo_label(),
            _ => None,
        };
        let label =
            step.map_or(self.label().to_owned(), |step| format!("{}: {step}", self.label()));
        let why_not = self.disabled_reason(workspace);
        let mut button = Button::new(&label).shortcut_text(self.shortcut_text(ui.ctx()));
        if self == Self::ExportOnSave {
            let is_on = workspace.export.is_on_save();
            button = button.right_text(if is_on { "On" } else { "Off" });
        }
        let button = widgets::named(ui.add_enabled(why_not.is_none(), button), &label);
        if button.on_disabled_hover_text(why_not.unwrap_or_default()).clicked() {
            workspace.requests.push(Request::Action(self));
        }
    }

    /// Consumes pressed shortcuts, so that the project's undo overrides a text field's.
    pub fn pressed(ctx: &egui::Context) -> Vec<Self> {
        let listed = Self::ALL.iter().filter_map(|&action| Some((action, action.shortcut()?)));
        let alternatives = [(Self::Redo, Key::Y), (Self::Larger, Key::Plus)]
            .map(|(action, key)| (action, KeyboardShortcut::new(COMMAND, key)));
        let is_pressed = |shortcut| ctx.input_mut(|input| input.consume_shortcut(&shortcut));
        // In a text field, Alt and an arrow move by a word.
        let listed = listed.filter(|(_, it)| !(it.modifiers.alt && ctx.text_edit_focused()));
        let buttons = [(Self::Back, PointerButton::Extra1), (Self::Forward, PointerButton::Extra2)];
        let clicked =
            buttons.into_iter().filter(|it| ctx.input(|input| input.pointer.button_pressed(it.1)));
        let pressed = listed.chain(alternatives).filter(|&(_, it)| is_pressed(it));
        pressed.map(|it| it.0).chain(clicked.map(|it| it.0)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_shortcut_hides_a_later_one() {
        let shortcuts: Vec<_> =
            UiAction::ALL.iter().filter_map(|action| action.shortcut()).collect();
        for (index, later) in shortcuts.iter().enumerate() {
            for earlier in
                shortcuts[..index].iter().filter(|earlier| earlier.logical_key == later.logical_key)
            {
                assert!(!later.modifiers.matches_logically(earlier.modifiers), "{later:?}");
            }
        }
    }
}
