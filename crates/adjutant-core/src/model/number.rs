//! Numbers as files hold them: always finite, and the same with or without a decimal point.

use std::fmt;

use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, Serialize};

/// A finite number.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize)]
#[serde(transparent)]
pub struct Real(f64);

impl Real {
    pub const ZERO: Self = Self(0.0);
    pub const ONE: Self = Self(1.0);

    /// Returns the nearest finite number, or zero for NaN.
    pub const fn new(value: f64) -> Self {
        if value.is_nan() { Self::ZERO } else { Self(value.clamp(f64::MIN, f64::MAX)) }
    }

    /// Returns the nearest number with two decimals.
    pub fn hundredths(value: f64) -> Self {
        Self::new(if value.abs() < 1e15 { (value * 100.0).round() / 100.0 } else { value })
    }

    /// Drops the noise that sums of fractions leave, as in 0.30000000000000004.
    pub fn tidy(value: f64) -> Self {
        Self::new(format!("{value:.11e}").parse().unwrap_or(value))
    }

    pub const fn get(self) -> f64 {
        self.0
    }
}

impl fmt::Display for Real {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.abs() >= 1e9 {
            return write!(f, "{:.2e}", self.0);
        }
        // Adding zero turns a negative zero into a plain one.
        write!(f, "{}", (self.0 * 1e4).round() / 1e4 + 0.0)
    }
}

impl<'de> Deserialize<'de> for Real {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = f64::deserialize(deserializer)?;
        if value.is_finite() {
            Ok(Self(value))
        } else {
            Err(de::Error::custom(format_args!("{value} is not a finite number")))
        }
    }
}

/// Reads a whole number that is not negative, written as `3` or as `3.0`.
pub fn whole<'de, D: Deserializer<'de>, T: TryFrom<u64>>(deserializer: D) -> Result<T, D::Error> {
    let value = deserializer.deserialize_any(WholeVisitor)?;
    T::try_from(value).map_err(|_| de::Error::custom(format_args!("{value} is too large")))
}

pub fn optional_whole<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u32>, D::Error> {
    #[derive(Deserialize)]
    #[serde(transparent)]
    struct Whole(#[serde(deserialize_with = "whole")] u32);

    Ok(Option::deserialize(deserializer)?.map(|Whole(count)| count))
}

struct WholeVisitor;

impl Visitor<'_> for WholeVisitor {
    type Value = u64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a whole number, zero or more")
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<u64, E> {
        Ok(value)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<u64, E> {
        u64::try_from(value).map_err(|_| E::invalid_value(de::Unexpected::Signed(value), &self))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<u64, E> {
        if value.fract() == 0.0 && (0.0..u64::MAX as f64).contains(&value) {
            Ok(value as u64)
        } else {
            Err(E::invalid_value(de::Unexpected::Float(value), &self))
        }
    }
}
