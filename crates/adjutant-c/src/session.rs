//! A world as the library keeps it, and the lookup of names in its pack.

use std::sync::Arc;

use adjutant_core::colony::Record;
use adjutant_core::{AttributeIndex, CommandIndex, KindIndex, Pack, TagIndex, TaskTypeIndex};
use adjutant_world::{ActionNotice, SetupError, World};

use crate::api::{AdjResult, AdjWorld};
use crate::error::{Result, guard};
use crate::ffi::{Arena, Out, Text};
use crate::handles::Table;

pub static PACKS: Table<Arc<Pack>> = Table::new("pack");
pub static WORLDS: Table<Session> = Table::new("world");

/// It keeps only the last tick's news, so a game that reads none leaks nothing.
pub struct Session {
    pub world: World,
    pub events: Vec<Record>,
    pub actions: Vec<ActionNotice>,
}

impl Session {
    pub fn open(world: World) -> Result<AdjWorld> {
        Ok(AdjWorld { id: WORLDS.insert(Self { world, events: Vec::new(), actions: Vec::new() })? })
    }
}

/// Runs an exported function that changes a world.
pub fn change(world: AdjWorld, body: impl FnOnce(&mut World) -> Result<()>) -> AdjResult {
    guard(|| WORLDS.with(world.id, |session| body(&mut session.world)))
}

/// Runs an exported function of a world that has a result.
#[track_caller]
pub fn read<R>(
    world: AdjWorld,
    out: Out<'_, R>,
    body: impl FnOnce(&mut World, &Arena) -> Result<R>,
) -> AdjResult {
    WORLDS.read(world.id, out, |session, arena| body(&mut session.world, arena))
}

macro_rules! lookups {
    ($($name:ident, $noun:literal, $table:ident -> $index:ty;)+) => {
        impl Text {$(
            pub(crate) fn $name(&self, pack: &Pack) -> Result<$index> {
                let name = self.get()?;
                Ok(pack.$name(name).ok_or_else(|| SetupError::unknown($noun, name, pack.$table.names()))?)
            }
        )+}
    };
}

lookups! {
    attribute, "attribute", attributes -> AttributeIndex;
    command, "command", commands -> CommandIndex;
    kind, "actor kind", kinds -> KindIndex;
    tag, "tag", tags -> TagIndex;
    task_type, "task type", task_types -> TaskTypeIndex;
}
