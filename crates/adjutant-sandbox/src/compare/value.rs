//! The values of settings, and the fields that hold them.

use std::fmt;

use adjutant_core::model::{Choice, Hauling, Real, SupplyScheme, limits};

use super::Error;

/// A range with no step is cut into this many parts.
const DEFAULT_PARTS: f64 = 7.0;

/// The value of each setting that a plan varies.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variant(pub Vec<Value>);

impl Variant {
    /// Returns the text that the editor shows.
    pub fn label(&self) -> String {
        Vec::from_iter(self.0.iter().map(|value| value.label())).join(", ")
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(Value::to_string)).join(", "))
    }
}

/// Lists the numbers of `LOW..HIGH` or `LOW..HIGH:STEP`.
pub fn expand_range(typed: &str, is_whole: bool) -> Result<Vec<String>, Error> {
    let number = |word: &str| match Value::parse(word.trim())? {
        Value::Number(number) => Some(number.get()),
        _ => None,
    };
    let parsed = typed.split_once("..").and_then(|(low, rest)| {
        let (high, step) = rest.split_once(':').map_or((rest, None), |(high, it)| (high, Some(it)));
        let (low, high) = (number(low)?, number(high)?);
        let step = step.map_or(Some((high - low) / DEFAULT_PARTS), number)?;
        (low < high && step > 0.0 && step.is_finite()).then_some((low, high, step))
    });
    let (low, high, step) = parsed.ok_or_else(|| Error::WrongRange(typed.to_owned()))?;
    let steps = ((high - low) / step + 1e-9).floor();
    if steps >= limits::VARIANTS as f64 {
        return Err(Error::VariantCount);
    }
    let numbers = (0..=steps as u32).map(|nth| Real::tidy(low + step * f64::from(nth)).get());
    let rounds = is_whole && !typed.contains(':');
    let mut words =
        Vec::from_iter(numbers.map(|it| if rounds { it.round() } else { it }.to_string()));
    words.dedup();
    Ok(words)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Number(Real),
    /// An optional number that is left out.
    Unset,
    Bool(bool),
    Supply(SupplyScheme),
    Haul(Hauling),
}

/// A mutable reference to a setting's field in a project.
pub enum Field<'a> {
    Number(&'a mut Real),
    OptionalNumber(&'a mut Option<Real>),
    Integer(&'a mut u32),
    OptionalInteger(&'a mut Option<u32>),
    Bool(&'a mut bool),
    Supply(&'a mut SupplyScheme),
    Haul(&'a mut Hauling),
}

impl Value {
    /// Parses a value in either the files' spelling or the editor's.
    pub fn parse(typed: &str) -> Option<Self> {
        if let Ok(number) = typed.replace('−', "-").parse::<f64>() {
            return number.is_finite().then(|| Self::number(number));
        }
        let word = typed.replace([' ', '_', '-'], "");
        Self::keywords().find(|value| value.to_string().eq_ignore_ascii_case(&word))
    }

    /// Returns whether it is one of a fixed set of choices, all of which a comparison can try.
    pub fn is_choice(self) -> bool {
        !matches!(self, Self::Number(_) | Self::Unset)
    }

    /// Returns the text that the editor shows.
    pub fn label(self) -> String {
        match self {
            Self::Number(_) | Self::Unset => self.to_string(),
            Self::Bool(is_on) => if is_on { "On" } else { "Off" }.to_owned(),
            Self::Supply(scheme) => scheme.label().to_owned(),
            Self::Haul(hauling) => hauling.label().to_owned(),
        }
    }

    pub(super) fn number(number: f64) -> Self {
        // Adding zero turns a negative zero into a plain one.
        Self::Number(Real::new(number + 0.0))
    }

    /// Returns every value that is not a number.
    fn keywords() -> impl Iterator<Item = Self> {
        let schemes = SupplyScheme::ALL.iter().copied().map(Self::Supply);
        let haulings = Hauling::ALL.iter().copied().map(Self::Haul);
        let plain = [Self::Unset, Self::Bool(false), Self::Bool(true)];
        plain.into_iter().chain(schemes).chain(haulings)
    }

    fn as_integer(self) -> Option<u32> {
        let Self::Number(number) = self else { return None };
        Some(number.get() as u32).filter(|&whole| f64::from(whole) == number.get())
    }
}

/// Writes the value as files spell it, at full precision.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Number(number) => match number.get().abs() {
                0.0 | 1e-6..1e12 => write!(f, "{}", number.get()),
                _ => write!(f, "{:e}", number.get()),
            },
            Self::Unset => f.write_str("None"),
            Self::Bool(is_on) => write!(f, "{is_on}"),
            Self::Supply(scheme) => write!(f, "{scheme:?}"),
            Self::Haul(hauling) => write!(f, "{hauling:?}"),
        }
    }
}

impl Field<'_> {
    pub fn get(&self) -> Value {
        match self {
            Self::Number(number) => Value::Number(**number),
            Self::OptionalNumber(number) => number.map_or(Value::Unset, Value::Number),
            Self::Integer(count) => Value::number((**count).into()),
            Self::OptionalInteger(count) => {
                count.map_or(Value::Unset, |it| Value::number(it.into()))
            }
            Self::Bool(is_on) => Value::Bool(**is_on),
            Self::Supply(scheme) => Value::Supply(**scheme),
            Self::Haul(hauling) => Value::Haul(**hauling),
        }
    }

    /// Returns `None`, and changes nothing, for a value of another type.
    pub fn set(&mut self, value: Value) -> Option<()> {
        match (self, value) {
            (Self::Number(field), Value::Number(number)) => **field = number,
            (Self::OptionalNumber(field), Value::Number(number)) => **field = Some(number),
            (Self::OptionalNumber(field), Value::Unset) => **field = None,
            (Self::Integer(field), _) => **field = value.as_integer()?,
            (Self::OptionalInteger(field), Value::Unset) => **field = None,
            (Self::OptionalInteger(field), _) => **field = Some(value.as_integer()?),
            (Self::Bool(field), Value::Bool(is_on)) => **field = is_on,
            (Self::Supply(field), Value::Supply(scheme)) => **field = scheme,
            (Self::Haul(field), Value::Haul(hauling)) => **field = hauling,
            _ => return None,
        }
        Some(())
    }

    /// Describes the values that it accepts.
    pub fn expected_type(&self) -> &'static str {
        match self {
            Self::Number(_) => "a number",
            Self::OptionalNumber(_) => "a number or None",
            Self::Integer(_) => "a whole number",
            Self::OptionalInteger(_) => "a whole number or None",
            Self::Bool(_) => "true or false",
            Self::Supply(_) => "AtPickup or PerSource",
            Self::Haul(_) => "WhenMarked or Always",
        }
    }

    /// Returns the current value, followed by its half and its double, or by every other choice.
    pub fn values_to_try(mut self) -> Vec<Value> {
        let own = self.get();
        let numbers = match (own, &self) {
            // Half of the usual takeover margin is too little.
            (Value::Number(number), Self::OptionalNumber(_)) => vec![number.get() * 2.0],
            (Value::Number(Real::ZERO), _) => vec![1.0, 2.0],
            (Value::Number(number), Self::Number(_)) => {
                [0.5, 2.0].map(|by| number.get() * by).into()
            }
            (Value::Number(count), _) => vec![(count.get() / 2.0).ceil(), count.get() * 2.0],
            _ => vec![2.0, 4.0],
        };
        let others = numbers.into_iter().map(Value::number).chain(Value::keywords());
        let others = others.filter(|&other| other != own && self.set(other).is_some());
        [own].into_iter().chain(others).collect()
    }
}
