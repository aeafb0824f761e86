//! Values that read senses which nobody has.

use super::Checker;

pub fn somebody_has_senses(cx: &mut Checker<'_>) {
    let has_senses = cx.content.kinds.values().any(|kind| kind.senses.is_some());
    if has_senses || cx.project.unreadable_files().next().is_some() {
        return;
    }
    for place in cx.pack.cache.sense_reads() {
        let message = "this reads what an actor senses, and no actor kind has senses";
        cx.warn(place.clone(), message, "give `senses` to the actor's kind");
    }
}
