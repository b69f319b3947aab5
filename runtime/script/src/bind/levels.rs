//! Bindings for levels.

use glam::{Quat, Vec3};
use sunder_content::{Decode, Decoder, LevelDef, LevelOptions, Name, Node, Type, Value, decode};
use sunder_sim::{BodyId, JointId, SpawnedLevel};

use super::to_lua::Map;
use super::world::{BODY_STEPS, PART_STEPS, members};
use crate::context::read;

table! {
    /// The bodies, joints and markers of a level, by the names of their nodes.
    struct Level {
        /// The nodes that are bodies.
        bodies: Map<BodyId>,
        /// The nodes that are joints.
        joints: Map<JointId>,
        /// Every node that is no body, such as an empty.
        markers: Map<Marker>,
    }
}

table! {
    /// A named place in a level.
    struct Marker {
        /// In the world, m.
        position: Vec3,
        /// In the world.
        rotation: Quat,
        /// The node's extras.
        userData: Node,
    }
}

impl Level {
    fn of(level: &SpawnedLevel) -> Level {
        let markers = level.markers().map(|(name, pose, extras)| {
            (name.clone(), Marker { position: pose.position, rotation: pose.rotation, userData: extras.clone() })
        });
        Level {
            bodies: Map(level.bodies().map(|(name, id)| (name.clone(), id)).collect()),
            joints: Map(level.joints().map(|(name, id)| (name.clone(), id)).collect()),
            markers: Map(markers.collect()),
        }
    }
}

/// The fields of [`LevelOptions`] as they were written, which a level keeps.
struct Defaults(Vec<(Name, Node)>);

impl Decode for Defaults {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        LevelOptions::decode(node, cx)?;
        cx.fields(node).map(|fields| Self(fields.to_vec()))
    }

    fn schema() -> Type {
        LevelOptions::schema()
    }
}

functions! { "Levels", Play:
    /// Spawns each node of a .glb, .gltf, .obj or .vox file as a body, with the file's joints and lights.
    [SameHandle] fn "spawnLevel"(vm, path: Name, defaults: Option<Defaults>) -> Level {
        let mut fields = defaults.map_or_else(Vec::new, |defaults| defaults.0);
        fields.insert(0, ("path".into(), Value::Text(path).into()));
        let def: LevelDef = decode(&Node::record(fields, None), &vm.mods.borrow(), &vm.id)?;
        let level = super::solid::charging_cells(vm, |sim| sim.spawn_level(&def).map(Level::of))??;
        let parts: usize = read(|sim| level.bodies.0.iter().map(|&(_, id)| members(sim, id.into())).sum());
        vm.charge(BODY_STEPS * (1 + level.bodies.0.len() + level.joints.0.len()) + PART_STEPS * parts)?;
        Ok(level)
    }

    /// The level that was last spawned from `path`, as it is after any reload. With no path, the scenario's `level`.
    [Query] fn "level"(vm, path: Option<Name>) -> Option<Level> {
        let file = path.map(|path| vm.mods.borrow().locate(&vm.id, &path)).transpose()?;
        let level = read(|sim| sim.spawned_level(file.as_ref()).map(Level::of));
        vm.charge(level.as_ref().map_or(0, |level| level.bodies.0.len() + level.joints.0.len()))?;
        Ok(level)
    }
}
