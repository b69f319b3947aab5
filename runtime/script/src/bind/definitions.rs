//! Reading mods, settings and definitions.

use std::sync::Arc;

use sunder_content::{Catalog, Definition, FileRef, Kind, Name, Node, Value, suggest};

use super::from_lua::ShortName;
use super::to_lua::Map;
use crate::context;
use crate::error::ScriptError;
use crate::vm::{Vm, Watch};

table! {
    /// A model among a mod's files.
    struct ModelFile {
        /// The id of the mod.
        owner: Name,
        /// From that mod's root.
        path: Name,
    }
}

functions! { "Mods, settings and definitions", Any:
    /// The ids of the loaded mods, in load order.
    [Always] fn "mods"(vm) -> Vec<Name> {
        Ok(vm.mods.borrow().mods().iter().map(|loaded_mod| loaded_mod.id.clone()).collect())
    }

    /// The glTF, OBJ and MagicaVoxel files of every loaded mod, for `spawnFrom`.
    [Always] fn "models"(vm) -> Vec<ModelFile> {
        let mods = vm.mods.borrow().clone();
        let files = || mods.mods().iter().flat_map(|owner| owner.files().map(move |path| (&owner.id, path)));
        vm.charge(files().count())?;
        let models = files().filter(|(_, path)| {
            let extension = path.rsplit_once('.').map_or("", |(_, end)| end);
            ["gltf", "glb", "obj", "vox"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        });
        Ok(models.map(|(owner, path)| ModelFile { owner: owner.clone(), path: path.into() }).collect())
    }

    /// The value of one of the mod's own settings, or with `"other.id"` of another mod's.
    [Always] fn "setting"(vm, id: ShortName) -> Node {
        let (owner, own_id) = id.0.split_once('.').unwrap_or((&vm.id, &id.0));
        let value = context::settings(|settings| {
            settings.get(owner, own_id).cloned().ok_or_else(|| {
                let display_id = |(of, id, _): (&str, &str, _)|
                    if of == &*vm.id { id.into() } else { format!("{of}.{id}") };
                let help =
                    suggest(&id.0, settings.iter().map(display_id)).unwrap_or("declare it with `Setting`".into());
                ScriptError::new(format!("there is no setting `{owner}.{own_id}`"), help)
            })
        })?;
        vm.watch(Watch::Setting(owner.into(), own_id.into()));
        Ok(value.into())
    }

    /// Returns a copy of a definition as merged so far, or nil. It has only the fields that some mod wrote. During
    /// play, a definition of a mod's own kind also has its defaults.
    [Always] fn "definition"(vm, kind: Kind, id: ShortName) -> Option<Node> {
        let catalog = catalog();
        let node = context::definitions(|all| all.get(kind, &id.0).map(|it| copy(vm, catalog.as_deref(), it)));
        if node.is_some() {
            vm.watch(Watch::Definitions(kind, Some(id.0)));
        }
        Ok(node)
    }

    /// A copy of every definition of a kind, by id.
    [Always] fn "definitions"(vm, kind: Kind) -> Map<Node> {
        vm.watch(Watch::Definitions(kind, None));
        let catalog = catalog();
        let entry = |it: &Definition| (it.id.clone(), copy(vm, catalog.as_deref(), it));
        Ok(Map(context::definitions(|all| all.iter(kind).map(entry).collect())))
    }

    /// The value in one of the mod's `.json` or `.ron` files, or the text of any other. A dependency's is `other:path`.
    [Always] fn "read"(vm, path: FileRef) -> Node {
        let mods = vm.mods.borrow().clone();
        vm.charge(50 + mods.text(&path)?.text.len() / 4)?;
        vm.watch(Watch::File(path.clone()));
        Ok(mods.value(&path)?)
    }

    /// The ids of a kind of definition, sorted.
    [Always] fn "ids"(vm, kind: Kind) -> Vec<Name> {
        vm.watch(Watch::Definitions(kind, None));
        Ok(context::definitions(|all| all.ids(kind)))
    }
}

/// The data stage has none yet.
fn catalog() -> Option<Arc<Catalog>> {
    context::try_host(|_| context::read(|sim| sim.catalog().clone()))
}

fn copy(vm: &Vm, catalog: Option<&Catalog>, Definition { kind, id, node, .. }: &Definition) -> Node {
    let completed = catalog.and_then(|catalog| catalog.completed(*kind, id).cloned());
    completed.unwrap_or_else(|| qualify_paths(vm, node.clone()))
}

/// Rewrites paths from other mods as `mod:path`, so that they name the same file wherever the copy is used.
fn qualify_paths(vm: &Vm, mut node: Node) -> Node {
    fn qualify(vm: &Vm, node: &mut Node, is_path: bool) {
        match (&mut node.value, &node.origin) {
            (Value::Text(path), Some(origin)) if is_path && origin.file.mod_id != vm.id => {
                if let Ok(file) = vm.mods.borrow().locate(&origin.file.mod_id, path) {
                    *path = format!("{}:{}", file.mod_id, file.path).into();
                }
            }
            (Value::List(items), _) => items.iter_mut().for_each(|item| qualify(vm, item, is_path)),
            (Value::Record(fields), _) => {
                fields.iter_mut().for_each(|(name, field)| {
                    qualify(vm, field, matches!(&**name, "script" | "mesh" | "path" | "impactSound" | "breakSound"))
                });
            }
            _ => {}
        }
    }
    qualify(vm, &mut node, false);
    node
}
