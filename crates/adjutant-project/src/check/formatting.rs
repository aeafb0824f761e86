//! Rules for mistakes that show in a file's text but not in its parsed value.

use adjutant_core::model::{Place, Problem, Step};

use super::RuleContext;
use crate::ron_text::mistakes;

pub fn no_decimal_commas(
    &RuleContext { project, .. }: &RuleContext<'_>,
    problems: &mut Vec<Problem>,
) {
    for (source, _) in project.originals.iter().filter(|(_, it)| it.has_decimal_comma) {
        // An edit may have moved or fixed the comma.
        let text = project.text_of(source).ok().flatten().unwrap_or_default();
        problems.extend(mistakes::decimal_commas(&text).into_iter().map(|fault| {
            let place = Place::from(source.clone()).join([Step::Offset(fault.offset)]);
            Problem::warning(place, fault.message, fault.fix)
        }));
    }
}
