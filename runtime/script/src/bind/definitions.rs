//! Reading mods, settings and definitions.

use sunder_content::{Definition, Kind, Name, Node, Value, suggest};

use super::give::Map;
use super::take::Label;
use crate::fault::Fault;
use crate::loan;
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
    [Again] fn "mods"(vm) -> Vec<Name> {
        Ok(vm.mods.borrow().mods().iter().map(|own| own.id.clone()).collect())
    }

    /// The glTF, OBJ and MagicaVoxel files of every loaded mod, for `spawnFrom`.
    [Again] fn "models"(vm) -> Vec<ModelFile> {
        let mods = vm.mods.borrow().clone();
        let files = || mods.mods().iter().flat_map(|own| own.files().map(move |path| (&own.id, path)));
        vm.charge(files().count())?;
        let models = files().filter(|(_, path)| {
            let extension = path.rsplit_once('.').map_or("", |(_, end)| end);
            ["gltf", "glb", "obj", "vox"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        });
        Ok(models.map(|(owner, path)| ModelFile { owner: owner.clone(), path: path.into() }).collect())
    }

    /// The value of one of the mod's own settings, or with `"other.id"` of another mod's.
    [Again] fn "setting"(vm, id: Label) -> Node {
        let (owner, own_id) = id.0.split_once('.').unwrap_or((&vm.id, &id.0));
        let value = loan::settings(|settings| {
            settings.get(owner, own_id).cloned().ok_or_else(|| {
                let spelt = |(of, id, _): (&str, &str, _)| if of == &*vm.id { id.into() } else { format!("{of}.{id}") };
                let help = suggest(&id.0, settings.iter().map(spelt)).unwrap_or("declare it with `Setting`".into());
                Fault::new(format!("there is no setting `{owner}.{own_id}`"), help)
            })
        })?;
        vm.watch(Watch::Setting(owner.into(), own_id.into()));
        Ok(value.into())
    }

    /// A copy of a definition as merged so far, or nil. Fields that nobody wrote are absent.
    [Again] fn "definition"(vm, kind: Kind, id: Label) -> Option<Node> {
        let node = loan::definitions(|all| all.read(kind, &id.0));
        if node.is_some() {
            vm.watch(Watch::Definitions(kind, Some(id.0)));
        }
        Ok(node.map(|node| portable(vm, node)))
    }

    /// A copy of every definition of a kind, by id.
    [Again] fn "definitions"(vm, kind: Kind) -> Map<Node> {
        vm.watch(Watch::Definitions(kind, None));
        let copy = |one: &Definition| (one.id.clone(), portable(vm, one.node.clone()));
        Ok(Map(loan::definitions(|all| all.iter(kind).map(copy).collect())))
    }

    /// The ids of a kind of definition, sorted.
    [Again] fn "ids"(vm, kind: Kind) -> Vec<Name> {
        vm.watch(Watch::Definitions(kind, None));
        Ok(loan::definitions(|all| all.ids(kind)))
    }
}

/// Spells the paths that other mods wrote as `mod:path`, so that they mean the same file when the copy is used.
fn portable(vm: &Vm, mut node: Node) -> Node {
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
