//! The names by which assets, nodes and placed actors refer to each other.

use super::choice::choice;

/// Declares types that wrap a name, and read and print as that name.
macro_rules! names {
    ($($(#[$meta:meta])* $name:ident;)+) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub String);

        impl From<&str> for $name {
            fn from(name: &str) -> Self {
                Self(name.to_owned())
            }
        }

        impl std::borrow::Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl std::ops::Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(&self.0)
            }
        }
    )+};
}
pub(super) use names;

names! {
    CommandId;
    TreeId;
    KindId;
    TaskTypeId;
    /// A built-in action, or an action or condition that the project declares.
    ActionId;
    MapId;
    ScenarioId;
    /// An actor, squad or team in a scenario.
    ActorName;
    /// A node's unique key in its tree: a state's name, or a behavior node's id.
    NodeKey;
}

choice! {
    /// The kinds of asset. Each has a folder, and an asset's id is its file's stem.
    pub enum AssetKind {
        /// Something that a unit can be ordered to do.
        Command = "command",
        /// A state tree or a behavior tree.
        Tree = "tree",
        /// A type of unit or object, with the tags and attributes that it starts with.
        ActorKind = "actor kind",
        /// A kind of colony work.
        TaskType = "task type",
        /// An action or condition that the game implements.
        Action = "action",
        /// Ground and walls for the sandbox.
        Map = "map",
        /// A map, actors, a script and expectations.
        Scenario = "scenario",
    }
}

impl AssetKind {
    pub fn folder(self) -> &'static str {
        match self {
            Self::Command => "commands",
            Self::Tree => "trees",
            Self::ActorKind => "actors",
            Self::TaskType => "tasks",
            Self::Action => "actions",
            Self::Map => "maps",
            Self::Scenario => "scenarios",
        }
    }

    pub fn with_id(self, id: &str) -> AssetRef {
        AssetRef { kind: self, id: id.to_owned() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssetRef {
    pub kind: AssetKind,
    pub id: String,
}

/// Returns why `id` is not a valid file name on every platform, or `None` if it is.
pub fn id_error(id: &str) -> Option<&'static str> {
    /// Leaves room for the longest suffix within the usual 255 bytes of a file name.
    const MAX_BYTES: usize = 200;

    let device = id.split('.').next().unwrap_or(id).trim_end().to_ascii_uppercase();
    let is_numbered_device = ["COM", "LPT"].iter().any(|prefix| {
        let number = device.strip_prefix(prefix).and_then(|rest| rest.parse::<char>().ok());
        matches!(number, Some('0'..='9' | '¹' | '²' | '³'))
    });
    if id.is_empty() {
        Some("it is empty")
    } else if id.len() > MAX_BYTES {
        Some("it is longer than 200 bytes")
    } else if id.chars().any(|c| c.is_control() || r#"<>:"/\|?*"#.contains(c)) {
        Some(r#"it holds one of < > : " / \ | ? * or a control character"#)
    } else if id.starts_with(['.', ' ', '#', '~']) || id.ends_with(['.', ' ']) {
        Some("it starts with a dot, a space, # or ~, or ends with a dot or a space")
    } else if is_numbered_device || ["CON", "PRN", "AUX", "NUL"].contains(&device.as_str()) {
        Some("Windows keeps that name for a device")
    } else if id.to_lowercase().ends_with(".layout") {
        Some("names that end in .layout are kept for node positions")
    } else {
        None
    }
}

/// Returns `wanted`, or if that is taken, the first free name that ends in `separator` and 2, 3…
pub fn unique_name(wanted: &str, separator: char, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = match wanted.rsplit_once(separator) {
        Some((stem, number)) if number.parse::<u32>().is_ok() => stem,
        _ => wanted,
    };
    let mut name = wanted.to_owned();
    let mut number = 1_usize;
    while is_taken(&name) {
        number += 1;
        name = format!("{stem}{separator}{number}");
    }
    name
}
