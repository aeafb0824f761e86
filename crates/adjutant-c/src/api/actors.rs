//! Actors

use adjutant_core::{ActorId, GroupKind, Host, Location, Pack, Stack};
use adjutant_world::{NewActor, World};

use super::{AdjActor, AdjNamedAmount, AdjResult, AdjTick, AdjValue, AdjVec3, AdjWorld, finite};
use crate::error::{Error, Result};
use crate::ffi::{Checked, List, Out, Text, c_enum};
use crate::session::{change, read};

c_enum! {
    /// Whether an actor is a group of others.
    pub enum AdjGroupKind {
        /// It is no group.
        None,
        /// It is a squad.
        Squad,
        /// It is a team.
        Team,
    }
}

/// What a new actor starts with, besides what its kind gives it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdjNewActor {
    /// The id of its kind. Only a group can do without one.
    pub kind: Text,
    /// Its position.
    pub position: AdjVec3,
    /// The team that it joins.
    pub team: AdjActor,
    /// The squad that it joins.
    pub squad: AdjActor,
    /// Its name in the trace. If this is empty, it is named after its kind.
    pub name: Text,
    /// Whether it is a squad or a team, which has no position.
    pub group: Checked<AdjGroupKind>,
    /// Whether it has no position of its own, as an item that is about to be put into a store.
    pub is_off_map: bool,
    /// The direction that it looks in. With zero, it looks to the right.
    pub facing: AdjVec3,
    /// The route of the map that it walks.
    pub route: Text,
    /// Its own tags.
    pub tags: List<Text>,
    /// Its own attributes.
    pub attributes: List<AdjNamedAmount>,
    /// How much it likes each task type, as a worker.
    pub preferences: List<AdjNamedAmount>,
    /// Its weight as the object of tasks. Zero leaves the default.
    pub weight: f64,
}

/// An actor as it is now. For one that has been removed, all but the name is zero.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AdjActorInfo {
    /// Whether it is in the world.
    pub exists: bool,
    /// Whether it takes orders.
    pub is_unit: bool,
    /// Whether it takes tasks from the board.
    pub is_worker: bool,
    /// Whether its order is waiting for it to lose a tag, such as a stun.
    pub is_blocked: bool,
    /// Whether its order cannot be cancelled now.
    pub is_uncancellable: bool,
    /// Whether it is a squad or a team.
    pub group: AdjGroupKind,
    /// Its name.
    pub name: Text,
    /// The id of its kind.
    pub kind: Text,
    /// Its position.
    pub position: AdjVec3,
    /// Its team.
    pub team: AdjActor,
    /// Its squad.
    pub squad: AdjActor,
    /// The actor that holds it, if it is an item.
    pub holder: AdjActor,
    /// How many items it is.
    pub count: u32,
    /// How far the work on it has come, from 0 to 1.
    pub work_done: f64,
    /// The actor whose body is holding it up.
    pub waiting_for: AdjActor,
    /// Where it sends what it produces.
    pub rally_point: AdjValue,
}

/// Where an actor is, and where it looks.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdjActorPose {
    /// The actor.
    pub actor: AdjActor,
    /// Its position. That of a building is the center of its top left tile.
    pub position: AdjVec3,
    /// The direction that it looks in. Writing zero leaves it as it is.
    pub facing: AdjVec3,
}

/// One actor's value of an attribute.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdjAttributeValue {
    /// The actor.
    pub actor: AdjActor,
    /// The value.
    pub value: f64,
}

/// What an actor knows of another.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdjActorMemory {
    /// The other actor.
    pub other: AdjActor,
    /// Where it was last seen or heard.
    pub position: AdjVec3,
    /// When that was.
    pub sensed: AdjTick,
    /// Whether it is in sight now.
    pub is_seen: bool,
    /// Whether it has been noticed.
    pub is_noticed: bool,
}

impl AdjNewActor {
    fn get(&self, pack: &Pack) -> Result<NewActor> {
        let mut actor = NewActor::default();
        actor.group = match self.group.get()? {
            AdjGroupKind::None => None,
            AdjGroupKind::Squad => Some(GroupKind::Squad),
            AdjGroupKind::Team => Some(GroupKind::Team),
        };
        actor.kind = match self.kind.get()? {
            "" if actor.group.is_some() => None,
            "" => return Err(Error::argument("an actor that is no group needs a kind")),
            _ => Some(self.kind.kind(pack)?),
        };
        actor.name = self.name.get()?.to_owned();
        actor.at = Some(self.position.get()?).filter(|_| !self.is_off_map);
        actor.facing = Some(self.facing.get()?);
        actor.route = Some(self.route.get()?.to_owned()).filter(|it| !it.is_empty());
        actor.tags = self.tags.map(|tag| tag.tag(pack))?;
        actor.attributes =
            self.attributes.map(|it| Ok((it.name.attribute(pack)?, finite(it.amount)?)))?;
        actor.preferences =
            self.preferences.map(|it| Ok((it.name.task_type(pack)?, finite(it.amount)?)))?;
        actor.weight = Some(finite(self.weight)?).filter(|&it| it != 0.0);
        Ok(actor)
    }
}

/// Adds a unit, an object, an item, a squad or a team.
#[unsafe(no_mangle)]
pub extern "C" fn adj_add_actor(
    world: AdjWorld,
    actor: AdjNewActor,
    out: Out<'_, AdjActor>,
) -> AdjResult {
    read(world, out, |world, _| {
        let id = world.add_actor(actor.get(world.pack())?);
        [actor.team, actor.squad]
            .into_iter()
            .filter_map(AdjActor::optional)
            .for_each(|it| world.join(id, it));
        Ok(id.into())
    })
}

/// Ends an actor's orders, drops what it holds, and removes it.
#[unsafe(no_mangle)]
pub extern "C" fn adj_remove_actor(world: AdjWorld, actor: AdjActor) -> AdjResult {
    change(world, |world| {
        let actor = actor.get()?;
        world.scope(|runtime, host, _| runtime.remove_actor(host, actor));
        Ok(())
    })
}

/// Lists every actor.
#[unsafe(no_mangle)]
pub extern "C" fn adj_get_actors(world: AdjWorld, out: Out<'_, List<AdjActor>>) -> AdjResult {
    read(world, out, |world, arena| Ok(arena.actors(world.runtime.actors())))
}

/// Describes an actor.
#[unsafe(no_mangle)]
pub extern "C" fn adj_get_actor(
    world: AdjWorld,
    actor: AdjActor,
    out: Out<'_, AdjActorInfo>,
) -> AdjResult {
    read(world, out, |World { runtime, host, .. }, arena| {
        let (actor, pack) = (actor.get()?, runtime.pack());
        let name = arena.text(host.name(actor));
        if !runtime.contains(actor) {
            return Ok(AdjActorInfo { name, ..AdjActorInfo::default() });
        }
        Ok(AdjActorInfo {
            exists: true,
            is_unit: runtime.is_unit(actor),
            is_worker: runtime.is_worker(actor),
            is_blocked: runtime.is_blocked(actor),
            is_uncancellable: runtime.is_uncancellable(actor),
            group: match runtime.group_kind(actor) {
                None => AdjGroupKind::None,
                Some(GroupKind::Squad) => AdjGroupKind::Squad,
                Some(GroupKind::Team) => AdjGroupKind::Team,
            },
            name,
            kind: arena.text(runtime.kind_of(actor).map_or("", |kind| pack.kind_id(kind))),
            position: host.position(actor).unwrap_or_default().into(),
            team: runtime.group_of(actor, GroupKind::Team).into(),
            squad: runtime.group_of(actor, GroupKind::Squad).into(),
            holder: host.stack(actor).and_then(|it| it.holder).into(),
            count: host.stack(actor).map_or(0, |it| it.count),
            work_done: runtime.work_done(actor).unwrap_or_default(),
            waiting_for: host.navigator().steering(actor).and_then(|it| it.waiting_for).into(),
            rally_point: arena.value(pack, &runtime.rally_point(actor).into()),
        })
    })
}

/// Lists the pose of every actor that is on the map. An item that is held is not.
#[unsafe(no_mangle)]
pub extern "C" fn adj_get_poses(world: AdjWorld, out: Out<'_, List<AdjActorPose>>) -> AdjResult {
    read(world, out, |world, arena| {
        let pose = |(actor, at, facing): (ActorId, Location, Location)| AdjActorPose {
            actor: actor.into(),
            position: at.into(),
            facing: facing.into(),
        };
        Ok(arena.list(world.host.poses().map(pose)))
    })
}

/// Moves and turns actors. With the navigator too, this puts a unit elsewhere at once.
#[unsafe(no_mangle)]
pub extern "C" fn adj_set_poses(world: AdjWorld, poses: List<AdjActorPose>) -> AdjResult {
    change(world, |world| {
        let poses = poses.map(|it| Ok((it.actor.get()?, it.position.get()?, it.facing.get()?)))?;
        poses.into_iter().for_each(|(actor, at, facing)| world.set_pose(actor, at, facing));
        Ok(())
    })
}

/// Returns an actor's attribute.
#[unsafe(no_mangle)]
pub extern "C" fn adj_get_attribute(
    world: AdjWorld,
    actor: AdjActor,
    attribute: Text,
    out: Out<'_, f64>,
) -> AdjResult {
    read(world, out, |World { runtime, host, .. }, _| {
        Ok(runtime.attribute(host, actor.get()?, attribute.attribute(runtime.pack())?))
    })
}

/// Lists one attribute of every actor.
#[unsafe(no_mangle)]
pub extern "C" fn adj_get_attributes(
    world: AdjWorld,
    attribute: Text,
    out: Out<'_, List<AdjAttributeValue>>,
) -> AdjResult {
    read(world, out, |World { runtime, host, .. }, arena| {
        let attribute = attribute.attribute(runtime.pack())?;
        let value = |actor: ActorId| AdjAttributeValue {
            actor: actor.into(),
            value: runtime.attribute(host, actor, attribute),
        };
        Ok(arena.list(runtime.actors().map(value)))
    })
}

/// Sets an actor's attribute, and runs its tag rules.
#[unsafe(no_mangle)]
pub extern "C" fn adj_set_attribute(
    world: AdjWorld,
    actor: AdjActor,
    attribute: Text,
    value: f64,
) -> AdjResult {
    change(world, |world| {
        let (actor, attribute, value) =
            (actor.get()?, attribute.attribute(world.pack())?, finite(value)?);
        world.scope(|runtime, host, _| runtime.set_attribute(host, actor, attribute, value));
        Ok(())
    })
}

/// Sets one attribute of many actors. A value that is as it was costs next to nothing.
#[unsafe(no_mangle)]
pub extern "C" fn adj_set_attributes(
    world: AdjWorld,
    attribute: Text,
    values: List<AdjAttributeValue>,
) -> AdjResult {
    change(world, |world| {
        let attribute = attribute.attribute(world.pack())?;
        let values = values.map(|it| Ok((it.actor.get()?, finite(it.value)?)))?;
        world.scope(|runtime, host, _| {
            for (actor, value) in values {
                if runtime.attribute(host, actor, attribute) != value {
                    runtime.set_attribute(host, actor, attribute, value);
                }
            }
        });
        Ok(())
    })
}

/// Moves an actor into a squad or a team, out of its former one. The first to join leads.
#[unsafe(no_mangle)]
pub extern "C" fn adj_join(world: AdjWorld, member: AdjActor, group: AdjActor) -> AdjResult {
    change(world, |world| {
        world.join(member.get()?, group.get()?);
        Ok(())
    })
}

/// Makes a member its group's leader.
#[unsafe(no_mangle)]
pub extern "C" fn adj_set_leader(world: AdjWorld, group: AdjActor, leader: AdjActor) -> AdjResult {
    change(world, |world| {
        world.set_leader(group.get()?, leader.get()?);
        Ok(())
    })
}

/// Lists the members of a squad or a team, its leader first.
#[unsafe(no_mangle)]
pub extern "C" fn adj_get_members(
    world: AdjWorld,
    group: AdjActor,
    out: Out<'_, List<AdjActor>>,
) -> AdjResult {
    read(world, out, |world, arena| {
        Ok(arena.actors(world.runtime.members(group.get()?).iter().copied()))
    })
}

/// Sets how many items an actor is, and who holds them. With nobody, they lie on the ground.
#[unsafe(no_mangle)]
pub extern "C" fn adj_set_stack(
    world: AdjWorld,
    item: AdjActor,
    count: u32,
    holder: AdjActor,
) -> AdjResult {
    change(world, |world| {
        world.set_stack(item.get()?, Stack::new(count, holder.optional()));
        Ok(())
    })
}

/// Lists the items that an actor carries or stores.
#[unsafe(no_mangle)]
pub extern "C" fn adj_get_contents(
    world: AdjWorld,
    holder: AdjActor,
    out: Out<'_, List<AdjActor>>,
) -> AdjResult {
    read(world, out, |world, arena| {
        Ok(arena.actors(world.host.contents(holder.get()?).iter().copied()))
    })
}

/// Stops an actor from acting, or lets it act again.
#[unsafe(no_mangle)]
pub extern "C" fn adj_set_disabled(
    world: AdjWorld,
    actor: AdjActor,
    is_disabled: bool,
) -> AdjResult {
    change(world, |world| {
        world.set_disabled(actor.get()?, is_disabled);
        Ok(())
    })
}

/// Lists whom an actor sees or remembers.
#[unsafe(no_mangle)]
pub extern "C" fn adj_get_memories(
    world: AdjWorld,
    actor: AdjActor,
    out: Out<'_, List<AdjActorMemory>>,
) -> AdjResult {
    read(world, out, |world, arena| {
        Ok(arena.list(world.runtime.memories(actor.get()?).iter().map(|it| AdjActorMemory {
            other: it.other.into(),
            position: it.at.into(),
            sensed: AdjTick(it.sensed.0),
            is_seen: it.is_seen,
            is_noticed: it.is_noticed,
        })))
    })
}

/// Makes a noise, which actors hear in the next tick. It carries `loudness` tiles.
#[unsafe(no_mangle)]
pub extern "C" fn adj_make_noise(
    world: AdjWorld,
    source: AdjActor,
    position: AdjVec3,
    loudness: f64,
) -> AdjResult {
    change(world, |world| {
        let (source, at, loudness) = (source.get()?, position.get()?, finite(loudness)?);
        world.scope(|runtime, _, _| runtime.make_noise(source, at, loudness));
        Ok(())
    })
}
