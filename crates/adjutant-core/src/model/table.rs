//! Named entries that keep their order.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use indexmap::IndexMap;
use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize};

/// A map from names, in the order written. Reading refuses a name that is given twice.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Table<V>(IndexMap<String, V>);

impl<V> Table<V> {
    /// Renames an entry in place. Nothing happens if the new name is taken.
    pub fn rename(&mut self, old: &str, new: &str) {
        if let Some(index) = self.0.get_index_of(old) {
            _ = self.0.replace_index(index, new.to_owned());
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.keys().map(String::as_str)
    }
}

impl<V> Default for Table<V> {
    fn default() -> Self {
        Self(IndexMap::new())
    }
}

/// Order matters, since a value may read the entries before it.
impl<V: PartialEq> PartialEq for Table<V> {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().eq(other.0.iter())
    }
}

impl<V> Deref for Table<V> {
    type Target = IndexMap<String, V>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<V> DerefMut for Table<V> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<K: Into<String>, V> FromIterator<(K, V)> for Table<V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        Self(entries.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }
}

impl<'de, V: Deserialize<'de>> Deserialize<'de> for Table<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(TableVisitor(PhantomData))
    }
}

struct TableVisitor<V>(PhantomData<V>);

impl<'de, V: Deserialize<'de>> Visitor<'de> for TableVisitor<V> {
    type Value = Table<V>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map from names to values")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Table<V>, A::Error> {
        let mut entries = IndexMap::new();
        while let Some(name) = access.next_key::<String>()? {
            if entries.contains_key(&name) {
                return Err(de::Error::custom(format_args!("the key \"{name}\" is given twice")));
            }
            entries.insert(name, access.next_value()?);
        }
        Ok(Table(entries))
    }
}
