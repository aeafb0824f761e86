//! The kinds of reference that an input can hold, and the macro that declares the inputs.

use crate::model::{ActorName, CommandId, Expr, KindId, Place, Table, Tag, TaskTypeId};

/// How an input refers to things: by name as in a file, or by id as in a run.
pub trait Refs {
    type Actor;
    type Command;
    type Target;
    type Arguments;
    type Tag;
    type Attribute;
    type Kind;
    type TaskType;
}

#[derive(Clone, Debug, PartialEq)]
pub struct ByName;

impl Refs for ByName {
    type Actor = ActorName;
    type Command = CommandId;
    type Target = Option<Expr>;
    type Arguments = Table<Expr>;
    type Tag = Tag;
    type Attribute = String;
    type Kind = KindId;
    type TaskType = TaskTypeId;
}

/// A field with exactly one reference, where others have an `Option` or a `Vec` of them.
pub type One<T> = T;

pub enum InputPart<'a, R: Refs> {
    Actor(&'a mut R::Actor),
    Command(&'a mut R::Command),
    Target(&'a mut R::Target),
    Arguments(&'a mut R::Arguments),
    Tag(&'a mut R::Tag),
    Attribute(&'a mut R::Attribute),
    Kind(&'a mut R::Kind),
    TaskType(&'a mut R::TaskType),
}

/// Converts each kind of reference from `A` to `B`. `place` is the field that holds it.
pub trait Translator<A: Refs, B: Refs> {
    fn actor(&mut self, actor: &A::Actor, place: &Place) -> Option<B::Actor>;
    fn command(&mut self, command: &A::Command, place: &Place) -> Option<B::Command>;
    fn target(&mut self, target: &A::Target, place: &Place) -> Option<B::Target>;
    fn arguments(&mut self, arguments: &A::Arguments, place: &Place) -> Option<B::Arguments>;
    fn tag(&mut self, tag: &A::Tag, place: &Place) -> Option<B::Tag>;
    fn attribute(&mut self, attribute: &A::Attribute, place: &Place) -> Option<B::Attribute>;
    fn kind(&mut self, kind: &A::Kind, place: &Place) -> Option<B::Kind>;
    fn task_type(&mut self, task_type: &A::TaskType, place: &Place) -> Option<B::TaskType>;
}

macro_rules! inputs {
    (@method Actor) => { Translator::actor };
    (@method Command) => { Translator::command };
    (@method Target) => { Translator::target };
    (@method Arguments) => { Translator::arguments };
    (@method Tag) => { Translator::tag };
    (@method Attribute) => { Translator::attribute };
    (@method Kind) => { Translator::kind };
    (@method TaskType) => { Translator::task_type };
    (@translate One $field:ident $place:ident $each:expr) => { $each($field, &$place) };
    (@translate Option $field:ident $place:ident $each:expr) => {
        $field.as_ref().map_or(Some(None), |it| $each(it, &$place).map(Some))
    };
    (@translate Vec $field:ident $place:ident $each:expr) => {
        $field.iter().enumerate().map(|(at, it)| $each(it, &$place.index(at))).collect::<Option<_>>()
    };
    (@each One $field:ident) => { std::iter::once($field) };
    (@each $many:ident $field:ident) => { $field.iter_mut() };
    (@subject One Actor $field:ident) => { Some((stringify!($field), $field)) };
    (@subject $many:ident $kind:ident $field:ident) => { None };
    ($($(#[$meta:meta])* $variant:ident $label:literal {
        $($(#[$ref_meta:meta])* $ref:ident: $many:ident<$kind:ident>),*;
        $($(#[$value_meta:meta])* $value:ident: $ty:ty = $default:expr),*
    })+) => {
        /// Something that a script or a player does to a running world.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename = "ScriptStep", deny_unknown_fields)]
        #[serde(bound = "R: Refs<Actor = ActorName, Command = CommandId, Target = Option<Expr>, \
            Arguments = Table<Expr>, Tag = Tag, Attribute = String, Kind = KindId, TaskType = TaskTypeId>")]
        pub enum InputOf<R: Refs> {$(
            $(#[$meta])*
            $variant { $($(#[$ref_meta])* $ref: $many<R::$kind>,)* $($(#[$value_meta])* $value: $ty,)* },
        )+}

        impl ScriptStep {
            /// Returns one step of each kind, with default values and empty names.
            pub fn blanks() -> Vec<Self> {
                vec![$(Self::$variant { $($ref: Default::default(),)* $($value: $default,)* }),+]
            }
        }

        impl<R: Refs> InputOf<R> {
            pub fn label(&self) -> &'static str {
                match self { $(Self::$variant { .. } => $label,)+ }
            }

            /// Returns the actor that the input is about, and the name of its field.
            #[allow(unused_variables, reason = "only an actor can be the subject")]
            pub fn subject(&self) -> Option<(&'static str, &R::Actor)> {
                match self {$(
                    Self::$variant { $($ref,)* .. } => None$(.or(declare::inputs!(@subject $many $kind $ref)))*,
                )+}
            }

            /// Returns each reference, with the name of its field.
            pub fn parts_mut(&mut self) -> Vec<(&'static str, InputPart<'_, R>)> {
                let mut parts = Vec::new();
                match self {$(Self::$variant { $($ref,)* .. } => {$(
                    parts.extend(declare::inputs!(@each $many $ref).map(|it| (stringify!($ref), InputPart::$kind(it))));
                )*})+}
                parts
            }

            /// Converts every field before it gives up, so that each bad one can be reported.
            pub fn translate<B: Refs>(
                &self,
                translator: &mut impl Translator<R, B>,
                place: &super::Place,
            ) -> Option<InputOf<B>> {
                match self {$(Self::$variant { $($ref,)* $($value,)* } => {
                    $(let $ref = {
                        let field = place.field(stringify!($ref));
                        let mut each = |it, at: &_| declare::inputs!(@method $kind)(translator, it, at);
                        declare::inputs!(@translate $many $ref field each)
                    };)*
                    Some(InputOf::$variant { $($ref: $ref?,)* $($value: *$value,)* })
                })+}
            }
        }
    };
}

pub(super) use inputs;
