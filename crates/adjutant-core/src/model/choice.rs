//! Enums that a designer picks from a short list.

/// An enum without data, whose variants have labels.
pub trait Choice: Copy + PartialEq + 'static {
    /// Every variant, in menu order.
    const ALL: &'static [Self];

    fn label(self) -> &'static str;

    /// Returns the tooltip, which is the variant's doc comment.
    fn help(self) -> &'static str;
}

/// Declares a [`Choice`]. The first variant is the default.
macro_rules! choice {
    (
        $(#[$meta:meta])*
        pub enum $name:ident { $($(#[doc = $help:literal])+ $variant:ident = $label:literal,)+ }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub enum $name { $($(#[doc = $help])+ $variant,)+ }

        impl $crate::model::Choice for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn label(self) -> &'static str {
                match self { $(Self::$variant => $label,)+ }
            }

            fn help(self) -> &'static str {
                match self { $(Self::$variant => concat!($($help),+).trim_start(),)+ }
            }
        }

        impl Default for $name {
            fn default() -> Self {
                <Self as $crate::model::Choice>::ALL[0]
            }
        }
    };
}
pub(super) use choice;
