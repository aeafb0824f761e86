//! The types that cross the boundary as pointers. All reading of the game's memory is here.
//!
//! Only C can make a `Text` or a `List` that points into the game's memory, and the header asks that
//! it be valid for the length of the call. No function keeps one.

use std::ffi::{CStr, c_char};
use std::marker::PhantomData;
use std::mem::MaybeUninit;

use bumpalo::Bump;

use crate::error::{Error, Result};

/// Where a function writes its result.
pub type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

/// A string in UTF-8 that ends with a zero byte. Null counts as empty.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub const EMPTY: Self = Self(c"".as_ptr());

    pub(crate) fn borrowing(text: &CStr) -> Self {
        Self(text.as_ptr())
    }

    pub(crate) fn get(&self) -> Result<&str> {
        if self.0.is_null() {
            return Ok("");
        }
        // SAFETY: It is not null, and the caller keeps a whole string there during the call.
        let bytes = unsafe { CStr::from_ptr(self.0) };
        bytes.to_str().map_err(|_| Error::argument(format!("the string {bytes:?} is not UTF-8")))
    }
}

impl Default for Text {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// An array and its length. An empty one may be null.
#[repr(C)]
pub struct List<T> {
    items: *const T,
    count: usize,
}

impl<T> List<T> {
    pub(crate) fn get(&self) -> Result<&[T]> {
        if self.count == 0 {
            return Ok(&[]);
        }
        let fits =
            self.count.checked_mul(size_of::<T>()).is_some_and(|it| isize::try_from(it).is_ok());
        if self.items.is_null() || !self.items.is_aligned() || !fits {
            return Err(Error::argument(format!(
                "a list of {} items has no valid address",
                self.count
            )));
        }
        // SAFETY: The address is checked, and the caller keeps `count` items there during the call.
        Ok(unsafe { std::slice::from_raw_parts(self.items, self.count) })
    }

    pub(crate) fn map<U>(&self, convert: impl FnMut(&T) -> Result<U>) -> Result<Vec<U>> {
        self.get()?.iter().map(convert).collect()
    }
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<T> {}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { items: std::ptr::null(), count: 0 }
    }
}

/// An enum that the game passes in, and that may therefore hold any number.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Checked<E>(u32, PhantomData<E>);

pub trait CEnum: Copy + 'static {
    const NAME: &str;
    /// They are numbered from 0.
    const ALL: &[Self];
    fn number(self) -> u32;
}

impl<E: CEnum> Checked<E> {
    pub(crate) fn get(self) -> Result<E> {
        let known = E::ALL.get(self.0 as usize).copied();
        known.ok_or_else(|| Error::argument(format!("{} is no value of {}", self.0, E::NAME)))
    }
}

impl<E: CEnum> From<E> for Checked<E> {
    fn from(value: E) -> Self {
        Self(value.number(), PhantomData)
    }
}

/// Declares an enum whose first variant is its zero.
macro_rules! c_enum {
    ($(#[$meta:meta])* pub enum $name:ident { $(#[$first_meta:meta])* $first:ident, $($(#[$variant_meta:meta])* $variant:ident,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[repr(u32)]
        pub enum $name {
            $(#[$first_meta])*
            #[default]
            $first,
            $($(#[$variant_meta])* $variant,)*
        }

        impl $crate::ffi::CEnum for $name {
            const NAME: &str = stringify!($name);
            const ALL: &[Self] = &[Self::$first, $(Self::$variant),*];

            fn number(self) -> u32 {
                self as u32
            }
        }
    };
}
pub(crate) use c_enum;

/// The memory behind one result.
#[derive(Default)]
pub struct Arena(Bump);

impl Arena {
    /// Arenas pass from function to function, so a large one must not stay.
    pub fn reset(&mut self) {
        const MAX_KEPT_BYTES: usize = 4 << 20;
        if self.0.allocated_bytes() > MAX_KEPT_BYTES {
            self.0 = Bump::new()
        } else {
            self.0.reset()
        }
    }

    /// A zero byte would end the string early, so it becomes a space.
    pub fn text(&self, text: &str) -> Text {
        if text.is_empty() {
            return Text::EMPTY;
        }
        let byte =
            |at: usize| text.as_bytes().get(at).map_or(0, |&it| if it == 0 { b' ' } else { it });
        Text(self.0.alloc_slice_fill_with(text.len() + 1, byte).as_ptr().cast())
    }

    pub fn list<T: Copy>(&self, items: impl IntoIterator<Item = T>) -> List<T> {
        let items = bumpalo::collections::Vec::from_iter_in(items, &self.0).into_bump_slice();
        List { items: items.as_ptr(), count: items.len() }
    }
}
