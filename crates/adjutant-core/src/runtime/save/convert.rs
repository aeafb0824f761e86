//! Conversions between live state and its saved form.
//!
//! The saved types are the file format, so their names and order never change. Each is declared
//! with [`saved_structs!`](crate::saved_structs) or [`saved_enums!`](crate::saved_enums), which
//! pair every saved name with a live one. The compiler reports a live field that has no pair.
//!
//! The types of the public API are saved as they are, since their names are promised anyway.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::hash::Hash;
use std::sync::Arc;

use smallvec::{Array, SmallVec};

use crate::colony::materials::MaterialSet;
use crate::colony::{Release, Task, TaskId, Urgency};
use crate::model::{Extent, Hauling, Location, SupplyScheme};
use crate::runtime::index::{ActionIndex, EntryIndex, NodeIndex};
use crate::runtime::rng::{SeededRng, TieBreaker};
use crate::runtime::run::{CallPath, Remainder};
use crate::runtime::*;

/// The form in which a `Live` value is saved.
pub trait SavedForm<Live> {
    fn save(live: &Live) -> Self;
    fn restore(self, y_axis: YAxis) -> Live;
}

/// The direction of `y` in saved locations. It is `Up` only in a 2D Bevy game of format 1.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum YAxis {
    Down,
    Up,
}

/// Declares saved structs. Each field reads `saved_name: SavedType = live_name`. Fields in square
/// brackets have no live field, and live fields after `except` are restored as their defaults.
#[doc(hidden)]
#[macro_export]
macro_rules! saved_structs {
    ($(
        $(#[$meta:meta])* $saved:ident $([$extra:ident: $extra_ty:ty])? for $live:ident {
            $($(#[$field_meta:meta])* $field:ident: $ty:ty = $live_field:ident,)+
        } $((except $($unsaved:ident),+))?
    )+) => {$(
        #[derive(serde::Serialize, serde::Deserialize)]
        $(#[$meta])*
        pub struct $saved { $(pub $extra: $extra_ty,)? $($(#[$field_meta])* pub $field: $ty,)+ }

        impl SavedForm<$live> for $saved {
            fn save(live: &$live) -> Self {
                Self { $($extra: Default::default(),)? $($field: SavedForm::save(&live.$live_field),)+ }
            }

            fn restore(self, y_axis: YAxis) -> $live {
                $live { $($live_field: self.$field.restore(y_axis),)+ $($($unsaved: Default::default(),)+)? }
            }
        }
    )+};
}

/// Declares saved enums. Each variant reads `SavedName(fields) = LiveName`.
#[doc(hidden)]
#[macro_export]
macro_rules! saved_enums {
    ($($(#[$meta:meta])* $saved:ident for $live:ident {$(
        $variant:ident
        $(($($(#[$item_meta:meta])* $item:ident: $item_ty:ty),+))?
        $({$($(#[$field_meta:meta])* $field:ident: $ty:ty = $live_field:ident),+ $(,)?})?
        = $live_variant:ident,
    )+})+) => {$(
        #[derive(serde::Serialize, serde::Deserialize)]
        $(#[$meta])*
        pub enum $saved {
            $($variant $(($($(#[$item_meta])* $item_ty),+))? $({$($(#[$field_meta])* $field: $ty),+})?,)+
        }

        impl SavedForm<$live> for $saved {
            fn save(live: &$live) -> Self {
                match live {$(
                    $live::$live_variant $(($($item),+))? $({$($live_field),+})? => Self::$variant
                        $(($(SavedForm::save($item)),+))? $({$($field: SavedForm::save($live_field)),+})?,
                )+}
            }

            fn restore(self, _y_axis: YAxis) -> $live {
                match self {$(
                    Self::$variant $(($($item),+))? $({$($field),+})? => $live::$live_variant
                        $(($($item.restore(_y_axis)),+))? $({$($live_field: $field.restore(_y_axis)),+})?,
                )+}
            }
        }
    )+};
}

/// Implements [`SavedForm`] from the two conversions, which are written like closures.
macro_rules! conversions {
    ($(impl<$($generic:ident $(: $($bound:path)|+)?),*> $live:ty => $saved:ty {
        |$value:pat_param| $save:expr,
        |$this:pat_param, $y_axis:pat_param| $restore:expr
    })+) => {$(
        impl<$($generic $(: $($bound +)+)?),*> SavedForm<$live> for $saved {
            fn save($value: &$live) -> Self {
                $save
            }

            fn restore(self, $y_axis: YAxis) -> $live {
                let $this = self;
                $restore
            }
        }
    )+};
}

macro_rules! saved_as_is {
    ($($ty:ty),+) => { conversions! { $(impl<> $ty => $ty { |live| live.clone(), |saved, _| saved })+ } };
}

saved_as_is! {
    bool, char, u8, u32, u64, usize, f64, Extent, MoveFailure, String, Arc<str>, Text, Tick, Ticks, Remainder, SeededRng, TieBreaker, CallPath,
    ActorId, OrderId, TaskId, ActionHandle, ActionIndex, AttributeIndex, CommandIndex, EntryIndex,
    KindIndex, NodeIndex, TagIndex, TaskTypeIndex, TreeIndex, GroupKind, Hauling, MaterialSet, Obedience, Outcome,
    Release, Stack, Status, SupplyScheme, Task, TreeEvent, Urgency, Way, Whom
}

conversions! {
    impl<> Location => Location {
        |live| *live,
        |at, y_axis| if y_axis == YAxis::Up { Location { y: 0.0 - at.y, ..at } } else { at }
    }
    impl<> Target => Target {
        |live| *live,
        |saved, y_axis| match saved {
            Target::Location(at) => Target::Location(at.restore(y_axis)),
            Target::Direction(toward) => Target::Direction(toward.restore(y_axis)),
            other => other,
        }
    }
    impl<> Value => Value {
        |live| live.clone(),
        |saved, y_axis| match saved {
            Value::Location(at) => Value::Location(at.restore(y_axis)),
            Value::Direction(toward) => Value::Direction(toward.restore(y_axis)),
            other => other,
        }
    }
    impl<> Goal => Goal {
        |live| *live,
        |saved, y_axis| if let Goal::Location(at) = saved { Goal::Location(at.restore(y_axis)) } else { saved }
    }
    impl<L, S: SavedForm<L>> Option<L> => Option<S> {
        |live| live.as_ref().map(S::save),
        |saved, y_axis| saved.map(|it| it.restore(y_axis))
    }
    impl<L, S: SavedForm<L>> Box<L> => Box<S> {
        |live| Box::new(S::save(live)),
        |saved, y_axis| Box::new((*saved).restore(y_axis))
    }
    impl<L, S: SavedForm<L>> [L; 2] => [S; 2] {
        |live| live.each_ref().map(S::save),
        |saved, y_axis| saved.map(|it| it.restore(y_axis))
    }
    impl<L, M, S: SavedForm<L>, T: SavedForm<M>> (L, M) => (S, T) {
        |live| (S::save(&live.0), T::save(&live.1)),
        |(first, second), y_axis| (first.restore(y_axis), second.restore(y_axis))
    }
    impl<L, S: SavedForm<L>, A: Copy, B: Copy> (L, A, B) => (S, A, B) {
        |live| (S::save(&live.0), live.1, live.2),
        |(first, second, third), y_axis| (first.restore(y_axis), second, third)
    }
    impl<L, S: SavedForm<L>> Vec<L> => Vec<S> {
        |live| live.iter().map(S::save).collect(),
        |saved, y_axis| saved.into_iter().map(|it| it.restore(y_axis)).collect()
    }
    impl<L, S: SavedForm<L>> VecDeque<L> => Vec<S> {
        |live| live.iter().map(S::save).collect(),
        |saved, y_axis| saved.into_iter().map(|it| it.restore(y_axis)).collect()
    }
    impl<A: Array, S: SavedForm<A::Item>> SmallVec<A> => Vec<S> {
        |live| live.iter().map(S::save).collect(),
        |saved, y_axis| saved.into_iter().map(|it| it.restore(y_axis)).collect()
    }
    impl<K: Clone> BTreeSet<K> => BTreeSet<K> { |live| live.clone(), |saved, _| saved }
    impl<K: Copy | Ord, L, S: SavedForm<L>> BTreeMap<K, L> => BTreeMap<K, S> {
        |live| btree_map_of(live.iter().map(|(&key, it)| (key, S::save(it)))),
        |saved, y_axis| btree_map_of(saved.into_iter().map(|(key, it)| (key, it.restore(y_axis))))
    }
    impl<L, S: SavedForm<L>> ActorMap<L> => OrderedMap<ActorId, S> {
        |live| SavedForm::save(&**live),
        |saved, y_axis| SavedForm::<OrderedMap<ActorId, L>>::restore(saved, y_axis).into()
    }
    impl<K: Copy | Eq | Hash, L, S: SavedForm<L>> OrderedMap<K, L> => OrderedMap<K, S> {
        |live| live.iter().map(|(&key, it)| (key, S::save(it))).collect(),
        |saved, y_axis| saved.into_iter().map(|(key, it)| (key, it.restore(y_axis))).collect()
    }
}

/// `collect` would add a whole sorting algorithm to the WebAssembly module for each use.
pub fn btree_map_of<K: Ord, V>(entries: impl IntoIterator<Item = (K, V)>) -> BTreeMap<K, V> {
    let mut map = BTreeMap::new();
    map.extend(entries);
    map
}
