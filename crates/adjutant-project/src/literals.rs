//! Every number that is typed into an asset, wherever it stands, and the defaults of its calls.

use std::sync::Arc;

use adjutant_core::model::{AssetRef, Expr, Real, Walk, WalkItem, find_action};

use super::assets::with_assets;
use super::read::AssetFile;
use super::{Project, ron_text};

#[derive(Clone, Debug, PartialEq)]
pub struct NumberLiteral {
    /// The names of the nodes, entries and fields that lead to it.
    pub path: Vec<String>,
    pub value: Real,
    /// Whether its field takes only whole numbers.
    pub is_whole: bool,
}

/// The arguments that each call of an asset leaves to a default number, in the order of its walk.
type DefaultArguments = Vec<Vec<(String, Expr)>>;

impl Project {
    pub fn literals_in(&self, asset: &AssetRef) -> Vec<NumberLiteral> {
        let (text, _) = self.printed_with_defaults(asset).unwrap_or_default();
        let literals = ron_text::numbers_in(&text).into_iter().filter_map(|(path, bytes)| {
            let value: f64 = text[bytes.clone()].parse().ok()?;
            // An action's `count` is any number, of which it uses only the whole part.
            let is_count = path.last().is_some_and(|it| it == "count") && value.fract() == 0.0;
            let is_whole = is_count || text[bytes].parse::<u32>().is_ok();
            Some(NumberLiteral { path, value: Real::new(value), is_whole })
        });
        literals.collect()
    }

    /// Returns `None`, and changes nothing, if there is no such number or it cannot have the value.
    pub fn set_literal(&mut self, asset: &AssetRef, path: &[String], value: Real) -> Option<()> {
        let (mut text, defaults) = self.printed_with_defaults(asset)?;
        let (_, bytes) = ron_text::numbers_in(&text).into_iter().find(|(it, _)| it == path)?;
        text.replace_range(bytes, &format!("{:?}", value.get()));
        with_assets!(asset.kind, assets = self => {
            assets.insert(asset.id.as_str().into(), Arc::new(parse_without(&text, defaults)?));
        });
        Some(())
    }

    fn printed_with_defaults(&self, asset: &AssetRef) -> Option<(String, DefaultArguments)> {
        let mut defaults = DefaultArguments::new();
        let mut spell_out = |item: WalkItem<'_>| {
            let WalkItem::Call(call) = item else { return };
            let arguments = find_action(&self.actions, &call.action)
                .into_iter()
                .flat_map(|it| it.arguments.iter());
            let left_out = Vec::from_iter(arguments.filter_map(|(name, argument)| {
                let number =
                    argument.default.as_ref().filter(|it| matches!(it, Expr::Number(_)))?;
                (!call.with.contains_key(name)).then(|| (name.clone(), number.clone()))
            }));
            call.with.extend(left_out.iter().cloned());
            defaults.push(left_out);
        };
        let text = with_assets!(asset.kind, assets = self => {
            let mut copy = assets.get(asset.id.as_str())?.as_ref().clone();
            copy.walk(&mut spell_out);
            copy.print().ok()?
        });
        Some((text, defaults))
    }
}

/// Parses an asset, and leaves out again those of `defaults` that still have their values.
fn parse_without<T: AssetFile + Walk>(text: &str, defaults: DefaultArguments) -> Option<T> {
    let (mut asset, mut defaults) = (T::parse(text).ok()?, defaults.into_iter());
    asset.walk(&mut |item| {
        if let WalkItem::Call(call) = item {
            let left_out = defaults.next().unwrap_or_default();
            call.with
                .retain(|name, value| !left_out.iter().any(|it| (&it.0, &it.1) == (name, value)));
        }
    });
    Some(asset)
}
