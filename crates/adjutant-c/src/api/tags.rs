//! Tags, and events for trees

use adjutant_core::{Target, TreeEvent};

use super::{AdjActor, AdjResult, AdjValue, AdjWorld, finite};
use crate::error::Error;
use crate::ffi::{List, Out, Text};
use crate::session::{change, read};

/// A tag that an actor has.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdjHeldTag {
    /// Its name.
    pub tag: Text,
    /// The seconds until it runs out, or zero if it does not.
    pub seconds_left: f64,
}

/// An event for an actor's trees, such as a hit.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdjTreeEvent {
    /// The tag that names it.
    pub tag: Text,
    /// Who caused it.
    pub source: AdjActor,
    /// Whom it is about.
    pub target: AdjActor,
    /// How strong it is.
    pub magnitude: f64,
    /// The location at which it happened, if it has one.
    pub place: AdjValue,
}

/// Grants a tag until it is removed. Grants are counted.
#[unsafe(no_mangle)]
pub extern "C" fn adj_add_tag(world: AdjWorld, actor: AdjActor, tag: Text) -> AdjResult {
    change(world, |world| {
        let (actor, tag) = (actor.get()?, tag.tag(world.pack())?);
        world.scope(|runtime, host, _| runtime.add_tag(host, actor, tag, None));
        Ok(())
    })
}

/// Grants a tag for a time.
#[unsafe(no_mangle)]
pub extern "C" fn adj_add_timed_tag(
    world: AdjWorld,
    actor: AdjActor,
    tag: Text,
    seconds: f64,
) -> AdjResult {
    change(world, |world| {
        let (actor, tag, span) =
            (actor.get()?, tag.tag(world.pack())?, world.pack().ticks(finite(seconds)?));
        world.scope(|runtime, host, _| runtime.add_tag(host, actor, tag, Some(span)));
        Ok(())
    })
}

/// Removes one grant of exactly this tag.
#[unsafe(no_mangle)]
pub extern "C" fn adj_remove_tag(world: AdjWorld, actor: AdjActor, tag: Text) -> AdjResult {
    change(world, |world| {
        let (actor, tag) = (actor.get()?, tag.tag(world.pack())?);
        world.scope(|runtime, host, _| runtime.remove_tag(host, actor, tag));
        Ok(())
    })
}

/// Returns whether an actor has a tag, or one of its descendants.
#[unsafe(no_mangle)]
pub extern "C" fn adj_has_tag(
    world: AdjWorld,
    actor: AdjActor,
    tag: Text,
    out: Out<'_, bool>,
) -> AdjResult {
    read(world, out, |world, _| Ok(world.runtime.has_tag(actor.get()?, tag.tag(world.pack())?)))
}

/// Lists an actor's tags.
#[unsafe(no_mangle)]
pub extern "C" fn adj_get_tags(
    world: AdjWorld,
    actor: AdjActor,
    out: Out<'_, List<AdjHeldTag>>,
) -> AdjResult {
    read(world, out, |world, arena| {
        let pack = world.pack();
        Ok(arena.list(world.runtime.tags(actor.get()?).map(|(tag, left)| AdjHeldTag {
            tag: arena.text(pack.tag_name(tag)),
            seconds_left: left.map_or(0.0, |it| pack.seconds(it)),
        })))
    })
}

/// Sends an event to the trees of an actor, or of each member of a group.
#[unsafe(no_mangle)]
pub extern "C" fn adj_send_event(
    world: AdjWorld,
    actor: AdjActor,
    tree_event: AdjTreeEvent,
) -> AdjResult {
    change(world, |world| {
        let AdjTreeEvent { tag, source, target, magnitude, place } = tree_event;
        let place = match place.target()? {
            Target::None => None,
            Target::Location(at) => Some(at),
            Target::Actor(_) | Target::Direction(_) => {
                return Err(Error::argument("an event's place must be a location"));
            }
        };
        let (actor, tag, magnitude) = (actor.get()?, tag.tag(world.pack())?, finite(magnitude)?);
        let event = TreeEvent {
            tag,
            source: source.optional(),
            target: target.optional(),
            magnitude,
            place,
        };
        world.scope(|runtime, _, _| runtime.send_event(actor, event));
        Ok(())
    })
}
