//! World transforms, computed here because `GlobalTransform` can be up to a frame behind a tick.

use bevy_ecs::prelude::*;
use bevy_transform::components::{GlobalTransform, Transform};

/// The walk is limited because Bevy allows a cycle of parents.
const MAX_ANCESTORS: usize = 256;

/// Returns the space that an entity's `Transform` is in, or `None` for world space.
pub(super) fn parent_space(world: &World, entity: Entity) -> Option<GlobalTransform> {
    let parent = |&child: &Entity| world.get::<ChildOf>(child).map(ChildOf::parent);
    let ancestors = std::iter::successors(parent(&entity), parent).take(MAX_ANCESTORS);
    let transforms =
        ancestors.map_while(|it| world.get::<Transform>(it).copied().map(GlobalTransform::from));
    transforms.reduce(|inner, outer| outer * inner)
}

pub(super) fn world_transform(world: &World, entity: Entity) -> Option<Transform> {
    let own = *world.get::<Transform>(entity)?;
    Some(parent_space(world, entity).map_or(own, |space| (space * own).compute_transform()))
}
