//! The pictures on a command's button.

use serde::{Deserialize, Serialize};

use super::choice::choice;
use super::{Choice, is_default};

/// A button's icons. One that is missing is derived from the normal one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Icons {
    #[serde(skip_serializing_if = "is_default")]
    pub normal: Option<Icon>,
    #[serde(skip_serializing_if = "is_default")]
    pub hovered: Option<Icon>,
    #[serde(skip_serializing_if = "is_default")]
    pub pressed: Option<Icon>,
    #[serde(skip_serializing_if = "is_default")]
    pub disabled: Option<Icon>,
}

impl Icons {
    pub fn get(&self, state: IconState) -> Option<&Icon> {
        match state {
            IconState::Normal => self.normal.as_ref(),
            IconState::Hovered => self.hovered.as_ref(),
            IconState::Pressed => self.pressed.as_ref(),
            IconState::Disabled => self.disabled.as_ref(),
        }
    }

    pub fn get_mut(&mut self, state: IconState) -> &mut Option<Icon> {
        match state {
            IconState::Normal => &mut self.normal,
            IconState::Hovered => &mut self.hovered,
            IconState::Pressed => &mut self.pressed,
            IconState::Disabled => &mut self.disabled,
        }
    }

    pub(super) fn merged_with(&self, parent: &Self) -> Self {
        let mut icons = self.clone();
        // A new normal icon would not match the parent's other three.
        if self.normal.is_none() {
            for &state in IconState::ALL {
                *icons.get_mut(state) = self.get(state).or(parent.get(state)).cloned();
            }
        }
        icons
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Icon {
    Builtin(String),
    /// A PNG, JPEG or SVG file, by its path from the project's folder.
    File(String),
}

choice! {
    /// The four looks of a command's button.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    pub enum IconState {
        /// The button at rest.
        Normal = "Normal",
        /// The button under the pointer.
        Hovered = "Hovered",
        /// The button while it is held down, or waits for a target.
        Pressed = "Pressed",
        /// The button while the order cannot be given.
        Disabled = "Disabled",
    }
}

impl IconState {
    #[doc(hidden)]
    pub fn field_name(self) -> &'static str {
        match self {
            Self::Normal => "normal",
            Self::Hovered => "hovered",
            Self::Pressed => "pressed",
            Self::Disabled => "disabled",
        }
    }
}
