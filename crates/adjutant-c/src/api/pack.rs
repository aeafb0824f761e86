//! Packs

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::sync::Arc;

use adjutant_core::runtime::pack_file::Manifest;
use adjutant_core::{IconState, Pack, Policy, TargetType};

use super::{AdjLocalized, AdjResult, AdjValueKind};
use crate::error::{Error, Result, guard};
use crate::ffi::{Arena, List, Out, Text, c_enum};
use crate::handles::write;
use crate::session::PACKS;

/// The assets that the editor exports. Any number of worlds can share one.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdjPack {
    /// Zero is no pack.
    pub id: u32,
}

/// One file of a pack, in memory.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdjPackFile {
    /// Its path from the pack's folder, with `/` between the parts.
    pub path: Text,
    /// Its contents.
    pub bytes: List<u8>,
}

c_enum! {
    /// How a command's orders get along with others.
    pub enum AdjPolicy {
        /// It takes time, and a new order cancels it.
        Cancellable,
        /// It takes time, and new orders wait until it ends.
        Uncancellable,
        /// It finishes at once, and does not interrupt the current order.
        Instant,
    }
}

/// What a game shows of a command.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdjCommandInfo {
    /// Its id.
    pub id: Text,
    /// Its name.
    pub name: AdjLocalized,
    /// Its description, with the braces not yet filled in.
    pub description: AdjLocalized,
    /// The key that picks it, such as `A` or `F1`.
    pub hotkey: Text,
    /// What the player must pick.
    pub target: AdjValueKind,
    /// Its policy.
    pub policy: AdjPolicy,
    /// The paths of its icons in the pack's folder: normal, hovered, pressed and disabled.
    pub icons: List<Text>,
}

/// What a game needs to know of an actor kind.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdjKindInfo {
    /// Its id.
    pub id: Text,
    /// Its name.
    pub name: AdjLocalized,
    /// The radius of its body, or zero if it has none.
    pub radius: f64,
    /// The width of its footprint, in tiles.
    pub width: u32,
    /// The height of its footprint, in tiles.
    pub height: u32,
    /// The most items in one stack, or zero if it is no item.
    pub stack_limit: u32,
    /// Whether it blocks its tiles.
    pub blocks: bool,
    /// Whether it has no position.
    pub is_bodiless: bool,
}

/// What a pack holds.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdjPackInfo {
    /// How many ticks make a second of game time.
    pub ticks_per_second: u32,
    /// The commands.
    pub commands: List<AdjCommandInfo>,
    /// The actor kinds.
    pub kinds: List<AdjKindInfo>,
    /// The names of the attributes.
    pub attributes: List<Text>,
    /// The names of the tags.
    pub tags: List<Text>,
    /// The ids of the task types.
    pub task_types: List<Text>,
    /// The ids of the declared actions and conditions, which a game may implement.
    pub actions: List<Text>,
    /// The ids of the maps.
    pub maps: List<Text>,
}

/// Loads the pack that `adjutant export` wrote to a folder.
#[unsafe(no_mangle)]
pub extern "C" fn adj_pack_load(folder: Text, out: Out<'_, AdjPack>) -> AdjResult {
    write(out, || keep(Pack::load(folder.get()?).map_err(Error::data)?))
}

/// Lists the other files that loading needs, given the contents of `pack.ron`. The list lasts until
/// the next such call on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn adj_pack_paths(manifest: List<u8>, out: Out<'_, List<Text>>) -> AdjResult {
    thread_local!(static RESULT: std::cell::RefCell<Arena> = Default::default());
    write(out, || {
        let bytes = manifest.get()?;
        let Manifest { index, .. } = Manifest::read(|_| Ok(bytes.to_vec())).map_err(Error::data)?;
        Ok(RESULT.with_borrow_mut(|arena| {
            arena.reset();
            arena.list(index.asset_files().map(|path| arena.text(&path)))
        }))
    })
}

/// Loads a pack from memory: from `pack.ron`, and the files that it lists.
#[unsafe(no_mangle)]
pub extern "C" fn adj_pack_from_files(
    files: List<AdjPackFile>,
    out: Out<'_, AdjPack>,
) -> AdjResult {
    write(out, || {
        let files = files.get()?.iter().map(|file| Ok((file.path.get()?, file.bytes.get()?)));
        let files: BTreeMap<&str, &[u8]> = files.collect::<Result<_>>()?;
        let pack = Pack::load_with(|path| Ok(files.get(path).ok_or(ErrorKind::NotFound)?.to_vec()));
        keep(pack.map_err(Error::data)?)
    })
}

fn keep(pack: Pack) -> Result<AdjPack> {
    Ok(AdjPack { id: PACKS.insert(Arc::new(pack))? })
}

impl AdjPack {
    pub(crate) fn get(self) -> Result<Arc<Pack>> {
        PACKS.with(self.id, |pack| Ok(Arc::clone(pack)))
    }
}

/// Frees a pack. The worlds that use it go on.
#[unsafe(no_mangle)]
pub extern "C" fn adj_pack_free(pack: AdjPack) -> AdjResult {
    guard(|| PACKS.remove(pack.id))
}

/// Lists what the pack holds.
#[unsafe(no_mangle)]
pub extern "C" fn adj_pack_info(pack: AdjPack, out: Out<'_, AdjPackInfo>) -> AdjResult {
    PACKS.read(pack.id, out, |pack, arena| {
        let texts =
            |names: &mut dyn Iterator<Item = &str>| arena.list(names.map(|it| arena.text(it)));
        let kinds = pack.kinds().filter_map(|kind| pack.kind_info(kind)).map(|it| AdjKindInfo {
            id: arena.text(it.id),
            name: arena.localized(it.name),
            radius: it.radius.unwrap_or_default(),
            width: it.footprint.0.into(),
            height: it.footprint.1.into(),
            stack_limit: it.stack_limit.unwrap_or_default(),
            blocks: it.blocks,
            is_bodiless: it.is_bodiless,
        });
        Ok(AdjPackInfo {
            ticks_per_second: pack.ticks_per_second(),
            commands: arena.list(pack.commands().filter_map(|it| arena.command_info(pack, it))),
            kinds: arena.list(kinds),
            attributes: texts(&mut pack.attributes.names()),
            tags: texts(&mut pack.tags.iter().map(|(tag, ..)| pack.tag_name(tag))),
            task_types: texts(&mut pack.task_types.names()),
            actions: texts(&mut pack.actions.names()),
            maps: texts(&mut pack.maps()),
        })
    })
}

impl Arena {
    pub(crate) fn command_info(
        &self,
        pack: &Pack,
        command: adjutant_core::CommandIndex,
    ) -> Option<AdjCommandInfo> {
        use IconState::{Disabled, Hovered, Normal, Pressed};
        let info = pack.command_info(command)?;
        Some(AdjCommandInfo {
            id: self.text(info.id),
            name: self.localized(info.name),
            description: self.localized(info.description),
            hotkey: self.text(info.hotkey.unwrap_or_default()),
            target: match info.target {
                TargetType::NoTarget => AdjValueKind::None,
                TargetType::Actor => AdjValueKind::Actor,
                TargetType::Location => AdjValueKind::Location,
                TargetType::Direction => AdjValueKind::Direction,
            },
            policy: match info.policy {
                Policy::Cancellable => AdjPolicy::Cancellable,
                Policy::Uncancellable => AdjPolicy::Uncancellable,
                Policy::Instant => AdjPolicy::Instant,
            },
            icons: self.list(
                [Normal, Hovered, Pressed, Disabled].map(|it| self.text(&info.icon_path(it))),
            ),
        })
    }
}
