//! The calls that change a runtime or a board. They are part of the format, as entries are.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::colony::{Board, ColonyHost, TaskId};
use crate::model::{Content, Hauling, Location, SupplyScheme};
use crate::runtime::compile::compile;
use crate::runtime::pack::NameTable;
use crate::runtime::save::{content_of_texts, content_texts};
use crate::runtime::*;

/// Each variant stands for the method of [`Runtime`] with that name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Call {
    Decide,
    Act,
    NextTick,
    AddActor(ActorId, Option<KindIndex>),
    RemoveActor(ActorId),
    AddTag(ActorId, TagIndex, Option<Ticks>),
    RemoveTag(ActorId, TagIndex),
    ActorChanged(ActorId),
    SetAttribute(ActorId, AttributeIndex, f64),
    SendEvent(ActorId, #[serde(with = "TreeEventFields")] TreeEvent),
    SetRoute(ActorId, Option<String>),
    Give(ActorId, Order, Way),
    DispatchRequests(Vec<OrderRequest>),
    GiveSmart(Vec<ActorId>, Target, Way),
    Cancel(ActorId),
    ClearQueue(ActorId),
    RemoveQueued(ActorId, OrderId),
    MoveQueued(ActorId, OrderId, u32),
    SetAutocast(ActorId, CommandIndex, bool),
    MakeGroup(ActorId, GroupKind),
    Join(ActorId, ActorId),
    SetLeader(ActorId, ActorId),
    MakeNoise(ActorId, Location, f64),
    Rebind(Box<PackText>),
    DrainEvents,
}

/// Each variant stands for the method of [`Board`] with that name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum BoardCall {
    Restore(String),
    CatchUp,
    Assign,
    OrderTask(ActorId, TaskId, Way),
    PostAt(Tick, TaskTypeIndex, ActorId),
    Withdraw(TaskId),
    SetObjectWeight(ActorId, f64),
    SetAlert(ActorId, bool),
    SetForbidden(ActorId, bool),
    SetPreference(ActorId, TaskTypeIndex, f64),
    SetSupplyScheme(Option<SupplyScheme>),
    SetHauling(Option<Hauling>),
}

/// The type's own form leaves out a field, which a binary format cannot.
#[derive(Serialize, Deserialize)]
#[serde(remote = "TreeEvent")]
pub(super) struct TreeEventFields {
    tag: TagIndex,
    source: Option<ActorId>,
    target: Option<ActorId>,
    magnitude: f64,
    place: Option<Location>,
}

/// A pack without its maps, with the numbering of its names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PackText {
    files: BTreeMap<String, String>,
    names: NameTable,
}

impl PackText {
    pub fn of(pack: &Pack) -> Self {
        Self { files: content_texts(&pack.content), names: pack.names() }
    }

    /// Compiles it as an edit of `running`, whose maps and translation keys it keeps.
    pub fn compile(&self, running: &Pack) -> Option<Arc<Pack>> {
        let Content { maps, text_keys, .. } = Content::clone(&running.content);
        let content = Content { maps, text_keys, ..content_of_texts(&self.files).ok()? };
        Some(Arc::new(compile(Arc::new(content), Some(&Pack::with_names(&self.names))).0))
    }
}

impl Call {
    /// Returns whether each index is in the pack, which a damaged call's need not be.
    pub fn fits(&self, pack: &Pack) -> bool {
        match self {
            Self::AddTag(_, tag, _) | Self::RemoveTag(_, tag) => pack.tags.contains(*tag),
            Self::SendEvent(_, event) => pack.tags.contains(event.tag),
            Self::SetAttribute(_, attribute, _) => pack.attributes.contains(*attribute),
            Self::Give(_, order, _) => pack.knows_order(order),
            Self::DispatchRequests(requests) => {
                requests.iter().flat_map(|it| &it.order).all(|(order, ..)| pack.knows_order(order))
            }
            Self::SetAutocast(_, command, _) => pack.commands.contains(*command),
            _ => true,
        }
    }

    pub fn run(&self, runtime: &mut Runtime, host: &mut dyn Host) {
        match *self {
            Self::Decide => runtime.decide(host),
            Self::Act => runtime.act(host),
            Self::NextTick => runtime.next_tick(host),
            Self::AddActor(actor, kind) => _ = runtime.add_actor(host, actor, kind),
            Self::RemoveActor(actor) => runtime.remove_actor(host, actor),
            Self::AddTag(actor, tag, span) => runtime.add_tag(host, actor, tag, span),
            Self::RemoveTag(actor, tag) => runtime.remove_tag(host, actor, tag),
            Self::ActorChanged(actor) => runtime.actor_changed(host, actor),
            Self::SetAttribute(actor, attribute, value) => {
                runtime.set_attribute(host, actor, attribute, value)
            }
            Self::SendEvent(to, event) => runtime.send_event(to, event),
            Self::SetRoute(unit, ref route) => runtime.set_route(unit, route.as_deref()),
            Self::Give(unit, ref order, way) => _ = runtime.give(host, unit, order.clone(), way),
            Self::DispatchRequests(ref requests) => _ = runtime.dispatch_requests(host, requests),
            Self::GiveSmart(ref recipients, target, way) => {
                runtime.give_smart(host, recipients, target, way);
            }
            Self::Cancel(unit) => runtime.cancel(host, unit),
            Self::ClearQueue(unit) => runtime.clear_queue(host, unit),
            Self::RemoveQueued(unit, order) => runtime.remove_queued(host, unit, order),
            Self::MoveQueued(unit, order, place) => {
                runtime.move_queued(unit, order, place as usize)
            }
            Self::SetAutocast(unit, command, is_on) => runtime.set_autocast(unit, command, is_on),
            Self::MakeGroup(group, kind) => runtime.make_group(group, kind),
            Self::Join(member, group) => runtime.join(member, group),
            Self::SetLeader(group, leader) => runtime.set_leader(group, leader),
            Self::MakeNoise(source, at, loudness) => runtime.make_noise(source, at, loudness),
            Self::Rebind(ref text) => {
                if let Some(pack) = text.compile(runtime.pack()) {
                    let pack = runtime.renumbered_pack(pack);
                    host.pack_edited(&pack);
                    runtime.rebind(host, pack);
                }
            }
            Self::DrainEvents => runtime.drain_events().for_each(drop),
        }
    }
}

impl BoardCall {
    /// Returns whether each index is in the pack, which a damaged call's need not be.
    pub fn fits(&self, pack: &Pack) -> bool {
        match *self {
            Self::PostAt(_, task_type, _) | Self::SetPreference(_, task_type, _) => {
                pack.task_types.contains(task_type)
            }
            _ => true,
        }
    }

    pub fn run(&self, board: &mut Board, runtime: &mut Runtime, host: &mut dyn ColonyHost) {
        match *self {
            Self::Restore(ref saved) => *board = Board::restore(runtime, saved).unwrap_or_default(),
            Self::CatchUp => board.catch_up(runtime, host),
            Self::Assign => board.assign(runtime, host),
            Self::OrderTask(worker, task, way) => {
                _ = board.order_task(runtime, host, worker, task, way)
            }
            Self::PostAt(tick, task_type, object) => board.post_at(tick, task_type, object),
            Self::Withdraw(task) => board.withdraw(task),
            Self::SetObjectWeight(object, weight) => board.set_object_weight(object, weight),
            Self::SetAlert(object, is_alert) => board.set_alert(object, is_alert),
            Self::SetForbidden(object, is_forbidden) => board.set_forbidden(object, is_forbidden),
            Self::SetPreference(worker, task_type, preference) => {
                board.set_preference(worker, task_type, preference)
            }
            Self::SetSupplyScheme(scheme) => board.set_supply_scheme(scheme),
            Self::SetHauling(hauling) => board.set_hauling(runtime, hauling),
        }
    }
}

#[doc(hidden)]
impl Pack {
    /// Returns whether two packs would be exported alike, apart from maps and translation keys.
    pub fn plays_as(&self, other: &Self) -> bool {
        let texts = |pack: &Self| {
            content_texts(&Content { text_keys: Arc::default(), ..Content::clone(&pack.content) })
        };
        texts(self) == texts(other)
    }

    /// Returns whether the index that a value may hold is in this pack.
    pub fn knows_value(&self, value: &Value) -> bool {
        match *value {
            Value::Tag(tag) => self.tags.contains(tag),
            Value::Command(command) => self.commands.contains(command),
            Value::Kind(kind) => self.kinds.contains(kind),
            Value::TaskType(task_type) => self.task_types.contains(task_type),
            _ => true,
        }
    }

    pub fn knows_order(&self, order: &Order) -> bool {
        self.commands.contains(order.command)
            && order.arguments().all(|(_, value)| self.knows_value(value))
    }
}
