//! The macro that turns the catalog into both the editor's descriptions and the runtime's types.

use std::marker::PhantomData;

use crate::model::{Argument, Expr};

/// A compiled argument `C`, which the catalog declares to be of type `T`.
pub struct Arg<'a, C, T>(pub &'a C, pub PhantomData<T>);

impl<C, T> Copy for Arg<'_, C, T> {}

impl<C, T> Clone for Arg<'_, C, T> {
    fn clone(&self) -> Self {
        *self
    }
}

/// A marker for each [`Type`](crate::model::Type) that an argument can have.
pub mod types {
    macro_rules! markers { ($($name:ident)+) => { $(pub enum $name {})+ }; }
    markers!(Any Bool Number Text Tag Location Direction Target Actor Actors);
    markers!(Command Kind TaskType Attribute Variable Entry Route);
}

pub fn required() -> Argument {
    Argument::default()
}

pub fn optional() -> Argument {
    Argument { optional: true, ..Argument::default() }
}

pub fn default(value: Expr) -> Argument {
    Argument { default: Some(value), ..Argument::default() }
}

macro_rules! builtins {
    (@type optional $ty:ty) => { Option<$ty> };
    (@type $presence:ident $ty:ty) => { $ty };
    (@read optional $found:expr) => { $found };
    (@read $presence:ident $found:expr) => { $found? };
    (@text $($line:literal)+) => { concat!($($line),+).trim().to_owned() };
    ($(
        $(#[doc = $help:literal])+
        $variant:ident($id:literal, $name:literal, $title:literal, $form:ident, $role:ident)
        $(-> $output:ident: $output_type:ident)?
        { $($(#[doc = $arg_help:literal])+ $arg:ident: $ty:ident = $presence:ident $(($value:expr))?,)* }
    )+) => {
        use super::{Action, Argument, Form, Role, Type};

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Builtin { $($variant,)+ }

        /// A built-in action with its compiled arguments, by name and type.
        pub enum BuiltinCall<'a, C> {
            $($variant { $($arg: declare::builtins!(@type $presence Arg<'a, C, types::$ty>)),* },)+
        }

        impl Builtin {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn id(self) -> &'static str {
                match self { $(Self::$variant => $id,)+ }
            }

            pub fn action(self) -> &'static Action {
                static ACTIONS: std::sync::LazyLock<Vec<Action>> = std::sync::LazyLock::new(|| vec![$(Action {
                    name: $name.to_owned(),
                    summary: $title.to_owned(),
                    help: declare::builtins!(@text $($help)+),
                    form: Form::$form,
                    role: Role::$role,
                    arguments: [$((
                        stringify!($arg).trim_start_matches("r#").to_owned(),
                        Argument {
                            takes: Type::$ty,
                            help: declare::builtins!(@text $($arg_help)+),
                            ..declare::$presence($($value)?)
                        },
                    )),*].into_iter().collect(),
                    $(outputs: [(stringify!($output).to_owned(), Type::$output_type.default_constant())].into_iter().collect(),)?
                    ..Action::default()
                }),+]);
                &ACTIONS[self as usize]
            }

            /// Names the `arguments`, which are in the order of [`Self::action`]. Returns `None`
            /// if one that is not optional is missing.
            pub fn bind<C>(self, arguments: &[Option<C>]) -> Option<BuiltinCall<'_, C>> {
                let mut arguments = arguments.iter();
                Some(match self {$(Self::$variant => BuiltinCall::$variant {$(
                    $arg: declare::builtins!(@read $presence arguments.next()?.as_ref().map(|it| Arg(it, Default::default())))
                ),*},)+})
            }
        }
    };
}

pub(super) use builtins;
