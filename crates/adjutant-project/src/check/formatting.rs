//! Rules for mistakes that show in a file's text but not in its parsed value.

use adjutant_core::model::{Place, Step};

use super::Checker;
use crate::ron_text::mistakes;

pub fn no_decimal_commas(cx: &mut Checker<'_>) {
    for (source, _) in cx.project.originals.iter().filter(|(_, it)| it.has_decimal_comma) {
        // An edit may have moved or fixed the comma.
        let text = cx.project.text_of(source).ok().flatten().unwrap_or_default();
        for error in mistakes::decimal_commas(&text) {
            let place = Place::from(source.clone()).join([Step::Offset(error.offset)]);
            cx.warn(place, error.message, error.fix);
        }
    }
}
