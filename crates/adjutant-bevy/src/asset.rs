//! A pack as an asset, and its loader.

use std::any::TypeId;
use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use adjutant_core::model::Choice;
use adjutant_core::runtime::pack::icon_path;
use adjutant_core::runtime::pack_file::{MANIFEST, Manifest};
use adjutant_core::{IconState, LoadError, Pack};
use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, AssetPath, AssetServer, Handle, LoadContext, UntypedHandle};
use bevy_reflect::TypePath;

/// A pack and its icons, loaded from the path of its `pack.ron`.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct PackAsset {
    pub(super) pack: Arc<Pack>,
    /// The icons, by their paths in the pack.
    icons: Arc<HashMap<String, UntypedHandle>>,
}

impl PackAsset {
    /// The pack as it was loaded. Look indices up in the runtime's pack instead, which keeps the
    /// first load's numbering after a reload.
    pub fn pack(&self) -> &Arc<Pack> {
        &self.pack
    }

    /// A command's icon, if the plugin loads icons as this type.
    pub fn icon<A: Asset>(&self, command: &str, state: IconState) -> Option<Handle<A>> {
        self.icons.get(&icon_path(command, state))?.clone().try_typed().ok()
    }

    /// Bevy's file watcher can miss an icon that an export has renamed into place.
    pub(super) fn reload_icons(&self, server: &AssetServer) {
        for path in self.icons.values().filter_map(UntypedHandle::path) {
            server.reload(path.clone());
        }
    }
}

/// This normally claims no extension, since many assets use `ron`. Bevy picks it by asset type.
#[derive(TypePath)]
#[type_path = "adjutant"]
pub(super) struct PackLoader {
    pub icons: Option<TypeId>,
    pub extensions: &'static [&'static str],
}

impl AssetLoader for PackLoader {
    type Asset = PackAsset;
    type Settings = ();
    type Error = LoadError;

    fn extensions(&self) -> &[&str] {
        self.extensions
    }

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<PackAsset, LoadError> {
        let mut manifest = Vec::new();
        let read = reader.read_to_end(&mut manifest).await;
        let index = Manifest::read(|_| read.map(|_| manifest.clone()))?.index;

        let mut files = HashMap::from([(MANIFEST.to_owned(), Ok(manifest))]);
        for file in index.asset_files().collect::<Vec<_>>() {
            let bytes = context.read_asset_bytes(sibling_path(context.path(), &file)).await;
            files.insert(file, bytes.map_err(io::Error::other));
        }
        let pack = Pack::load_with(|file| {
            files.remove(file).unwrap_or_else(|| Err(io::ErrorKind::NotFound.into()))
        })?;

        let mut icons = HashMap::new();
        if let Some(asset_type) = self.icons {
            for command in &index.commands {
                for file in IconState::ALL.iter().map(|&state| icon_path(command, state)) {
                    let path = sibling_path(context.path(), &file);
                    icons.insert(file, context.load_builder().load_erased(asset_type, path));
                }
            }
        }
        Ok(PackAsset { pack: Arc::new(pack), icons: Arc::new(icons) })
    }
}

/// The path is not parsed, since a `#` in an id would be read as a label.
fn sibling_path(manifest: &AssetPath<'_>, file: &str) -> AssetPath<'static> {
    AssetPath::from_path_buf(manifest.path().with_file_name(file))
        .with_source(manifest.source().clone_owned())
}
