//! Bindings that spawn and push bodies, and set tuning keys.

use glam::Vec3;
use sunder_content::{AnyKey, BodyDef, Decoder, Node, Overrides, PartDef, Tuned, Value, decode, suggest};
use sunder_sim::{BodyId, Handle, JointDef, JointId, PartId, Scope, Sim, SimExt, Target, ZoneDef, ZoneId};

use super::from_lua::{ShortName, TuningKey, TuningScope, Vector};
use crate::context::{host, read, write};
use crate::error::ScriptError;
use crate::vm::Vm;

/// Steps for each body and each part that a call creates or removes.
pub const BODY_STEPS: usize = 100;
pub const PART_STEPS: usize = 10;

/// The number of parts and fixtures in `target`.
pub fn members(sim: &Sim, target: Target) -> usize {
    match target {
        Target::Body(id) => sim.body(id).map_or(0, |body| body.members().count()),
        Target::Part(_) => 1,
    }
}

/// The pose of a body or a part. It is an error once the handle is no longer readable.
fn pose(target: Target) -> Result<sunder_core::Pose, ScriptError> {
    let pose = read(|sim| match target {
        Target::Body(id) => sim.body(id).map(|body| body.pose()),
        Target::Part(id) => sim.part_pose(id),
    });
    let is_replaying_for = || host(|host| host.is_replaying_for(Some(Handle::from(target).to_bits())));
    pose.or_else(|| is_replaying_for().then_some(sunder_core::Pose::IDENTITY))
        .ok_or_else(|| Handle::from(target).dead().into())
}

fn spawn(vm: &Vm, def: &BodyDef) -> Result<BodyId, ScriptError> {
    let body = super::solid::charging_cells(vm, |sim| sim.spawn_for(Some(vm.id.clone()), def))??;
    vm.charge(BODY_STEPS + PART_STEPS * read(|sim| members(sim, body.into())))?;
    Ok(body)
}

table! {
    /// The work that the physics did in a tick.
    struct Workload {
        /// Live bodies.
        bodies: u32,
        /// The number of bodies that were awake.
        awake: u32,
        /// The number of contact patches.
        contacts: u32,
        /// The number of new bodies that breaks made.
        births: u32,
        /// Pieces that lie as rubble.
        rubble: u32,
        /// The greatest share of its budget that `awake`, `contacts` or `births` took.
        pressure: f32,
    }
}

functions! { "The world", Play:
    /// Makes a body from a `shape`, a list of `parts` or a `blueprint`.
    [SameHandle] fn "spawn"(vm, def: BodyDef) -> BodyId {
        spawn(vm, &def)
    }

    /// Works like `spawn`, but reads the file paths in `def` from the mod `owner`. That may be any loaded mod.
    [SameHandle] fn "spawnFrom"(vm, owner: ShortName, def: Node) -> BodyId {
        let mods = vm.mods.borrow().clone();
        if mods.get(&owner.0).is_none() {
            let help = suggest(&owner.0, mods.mods().iter().map(|loaded_mod| &loaded_mod.id));
            let help = help.unwrap_or_else(|| "`sunder.mods()` lists them".into());
            return Err(ScriptError::new(format!("the mod `{}` is not loaded", owner.0), help));
        }
        spawn(vm, &decode(&def, &mods, &owner.0)?)
    }

    /// Removes a body, part, joint, bond, zone or round. It leaves no pieces, and raises no `break` or `jointBreak`. A
    /// dead handle is ignored.
    [Skipped] fn "despawn"(vm, handle: Handle) {
        write(|sim| sim.despawn(handle))?;
        if let Handle::Part(part) = handle {
            host(|host| host.queue_despawned(part));
        }
        vm.charge(PART_STEPS)
    }

    /// Adds a part to a body, placed in the body's frame. It bonds wherever link points meet or faces touch.
    [SameHandle] fn "weld"(vm, body: BodyId, def: PartDef) -> PartId {
        vm.charge(BODY_STEPS)?;
        Ok(write(|sim| sim.weld(body, &def))??)
    }

    /// Joins two bodies. With no limit the joint never breaks.
    [SameHandle] fn "joint"(vm, def: JointDef) -> JointId {
        vm.charge(BODY_STEPS)?;
        Ok(write(|sim| sim.add_joint(&def))??)
    }

    /// Makes a trigger box, which raises `enter` and `exit`. You can also `set` tuning keys that apply inside it.
    [SameHandle] fn "zone"(_, def: ZoneDef) -> ZoneId {
        Ok(write(|sim| sim.add_zone(&def))??)
    }

    /// Converts a point from a body's or a part's local coordinates to world coordinates.
    [Query] fn "toWorld"(_, target: Target, point: Vector) -> Vec3 {
        Ok(pose(target)?.point(point.0))
    }

    /// Converts a point from world coordinates to a body's or a part's local coordinates.
    [Query] fn "toLocal"(_, target: Target, point: Vector) -> Vec3 {
        Ok(pose(target)?.inverse_point(point.0))
    }

    /// Applies an impulse in N·s, at `point` or else at the centre of mass. It stresses a `loadBearing` body only if
    /// you give a `point`.
    [Skipped] fn "impulse"(_, body: BodyId, impulse: Vector, point: Option<Vector>) {
        Ok(write(|sim| sim.impulse(body, impulse.0, point.map(|point| point.0)))??)
    }

    /// Applies a force in N for the next tick, at `point` or else at the centre of mass. It stresses a `loadBearing`
    /// body only if you give a `point`.
    [Skipped] fn "force"(_, body: BodyId, force: Vector, point: Option<Vector>) {
        Ok(write(|sim| sim.force(body, force.0, point.map(|point| point.0)))??)
    }

    /// Applies a torque in N·m for the next tick.
    [Skipped] fn "torque"(_, body: BodyId, torque: Vector) {
        Ok(write(|sim| sim.torque(body, torque.0))??)
    }

    /// Sets a tuning key for the world, the level, a zone or a body. The narrowest scope wins. Pass nil to unset the
    /// key.
    [Setter(2)] fn "set"(vm, scope: TuningScope, key: TuningKey, value: Option<Node>) {
        vm.charge(PART_STEPS)?;
        let (TuningScope(scope), TuningKey(key)) = (scope, key);
        let is_gone = match scope {
            Scope::Body(id) => !read(|sim| sim.alive(id)),
            Scope::Zone(id) => !read(|sim| sim.alive(id)),
            Scope::World | Scope::Level => false,
        };
        if is_gone && host(|host| host.is_replaying_for(None)) {
            return Ok(());
        }
        let Some(value) = value else {
            return Ok(write(|sim| match &key {
                AnyKey::BuiltIn(key) => sim.unset(scope, *key),
                AnyKey::Declared(key) => sim.unset_declared(scope, &key.id),
            })??);
        };
        let (mods, mut values) = (vm.mods.borrow(), Overrides::default());
        let mut cx = Decoder::new(&mods, &vm.id);
        cx.within(sunder_content::Name::from(key.name()), |cx| values.decode_field(&key, &value, cx));
        let values = cx.finish(Some(values))?;
        Ok(write(|sim| sim.set(scope, &values))??)
    }

    /// The work that the physics did in the last tick, as the governor counts it.
    [Query] fn "workload"(_) -> Workload {
        let (work, bodies) = read(|sim| (sim.workload(), sim.bodies().len() as u32));
        let [awake, contacts, births, rubble] = [work.awake, work.contacts, work.births, work.rubble].map(|n| n as u32);
        Ok(Workload { bodies, awake, contacts, births, rubble, pressure: work.pressure })
    }

    /// Returns the value of a tuning key in a scope, which may be inherited from a wider scope.
    [Query] fn "get"(_, scope: TuningScope, key: TuningKey) -> Node {
        let key = match key.0 {
            AnyKey::BuiltIn(key) => key,
            AnyKey::Declared(key) => return Ok(read(|sim| sim.get_declared(scope.0, &key)).into()),
        };
        Ok(Node::from(match read(|sim| sim.get(scope.0, key)) {
            Tuned::Number(number) if key.is_switch() => Value::Bool(number > 0.0),
            Tuned::Number(number) => Value::Number(number.into()),
            Tuned::Vector(vector) => Value::Vector(vector.into()),
        }))
    }
}
