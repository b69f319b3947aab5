//! The properties of each kind of handle.

use std::sync::Arc;

use glam::{DMat3, Quat, Vec3};
use mlua::Value as Lua;
use sunder_content::{Color, Durability, Fixture, Name, Node};
use sunder_core::Pose;
use sunder_sim::{BodyId, BondId, Handle, JointId, JointKind, MotorDef, Part, PartId, RoundKind, Sim, SimExt};

use super::to_lua::Map;
use super::{Class, FromLuaArg, Property, ToLua};
use crate::context::write;

/// Declares a class. `|sim, id, row|` names what each getter sees; a setter sees `sim`, `id` and its argument.
macro_rules! class {
    (#[doc = $doc:literal] $class:ident by $find:ident |$sim:ident, $id:ident, $row:ident| $(
        #[doc = $property_doc:literal]
        $name:literal: $ty:ty = $get:expr $(, set($value:ident: $value_ty:ty) $set:expr)?;
    )+) => {
        Class {
            name: stringify!($class),
            doc: $doc,
            properties: &[$(Property {
                name: $name,
                doc: $property_doc,
                param: <$ty as ToLua>::param,
                get: |vm, $sim, handle| {
                    let Handle::$class($id) = handle else { return Ok(Lua::Nil) };
                    let Some($row) = $sim.$find($id) else { return Ok(Lua::Nil) };
                    let _ = $row;
                    <$ty as ToLua>::to_lua($get, vm)
                },
                set: class!(@set $class, $name, $sim, $id $(, $value, $value_ty, $set)?),
            }),+],
        }
    };
    (@set $class:ident, $name:literal, $sim:ident, $id:ident) => { None };
    (@set $class:ident, $name:literal, $sim:ident, $id:ident, $value:ident, $ty:ty, $set:expr) => {
        Some(|vm, handle, value| {
            let Handle::$class($id) = handle else { return Ok(()) };
            let $value = <$ty as FromLuaArg>::from_lua_arg(vm, value, $name)?;
            Ok(write(|$sim| $set)??)
        })
    };
}

table! {
    /// Where hits have landed on a body.
    struct Mark {
        /// In the body's frame.
        at: Vec3,
        /// Of the crater, m.
        radius: f32,
    }
}

table! {
    /// Where another body touches one.
    struct Contact {
        /// The other body.
        body: BodyId,
        /// The part of it that touches.
        part: PartId,
        /// The middle of the patch.
        point: Vec3,
        /// Out of the other body.
        normal: Vec3,
        /// How hard the two press on each other, N.
        force: f32,
    }
}

table! {
    /// A box in a body's own frame.
    struct Bounds {
        /// The corner with the lowest coordinates.
        min: Vec3,
        /// The corner with the highest coordinates.
        max: Vec3,
    }
}

table! {
    /// What scripts have changed of a part's appearance.
    struct Look {
        /// The crack material that it wears; 0 is whole.
        cracks: u32,
        /// In place of its material's.
        color: Option<Color>,
        /// In place of its material's.
        glow: Option<f32>,
        /// Whether it is left undrawn.
        hidden: bool,
    }
}

table! {
    /// Bursts of particles from a part.
    struct Emitter {
        /// Seconds between bursts.
        interval: f32,
        /// Particles in a burst.
        count: u32,
        /// Of a particle at birth, m.
        size: f32,
    }
}

/// Every handle class, in the order of the reference page.
pub static CLASSES: [Class; 7] = [
    class! {
        /// One rigid body.
        Body by body |sim, id, body|
        /// The position of its origin. If you move or turn a body on wheels, what is joined to it follows in the next tick.
        "position": Vec3 = body.pose().position,
            set(position: Vec3) sim.set_pose(id, Pose { position, ..pose(sim, id) });
        /// Its rotation about its origin.
        "rotation": Quat = body.pose().rotation,
            set(rotation: Quat) sim.set_pose(id, Pose { rotation, ..pose(sim, id) });
        /// The velocity of its centre of mass, m/s.
        "velocity": Vec3 = body.velocity(), set(velocity: Vec3) sim.set_velocity(id, velocity, motion(sim, id).1);
        /// Its angular velocity about the world's axes, rad/s.
        "spin": Vec3 = body.spin(), set(spin: Vec3) sim.set_velocity(id, motion(sim, id).0, spin);
        /// Its centre of mass.
        "center": Vec3 = body.center();
        /// The name that it was spawned with. Pieces and wrecks have no name.
        "name": Option<Name> = body.name().cloned();
        /// The spawned body that it came from, or itself.
        "origin": BodyId = body.origin();
        /// In kg.
        "mass": f32 = body.mass();
        /// In m³.
        "volume": f32 = body.volume();
        /// Its principal moments of inertia, kg·m². Each is listed under the local axis that is nearest to its own.
        "inertia": Vec3 = principal_moments(body.inertia().as_dmat3());
        /// The three rows of its inertia tensor about its centre of mass, in its own frame.
        "inertiaTensor": Vec<Vec3> = (0..3).map(|row| body.inertia().row(row)).collect();
        /// A box around it, in its own frame.
        "bounds": Bounds = Bounds { min: body.bounds().mins, max: body.bounds().maxs };
        /// Its health when it was whole. Losing parts does not lower it.
        "maxHealth": f32 = sim.max_health(id.into());
        /// Its parts, in the order that they were placed. Each read makes a new list.
        "parts": Vec<PartId> = sim.parts_of(id).collect();
        /// The plates of its skin.
        "plates": Vec<PartId> = body.members().filter(|&part| relief(sim, part).is_some()).collect();
        /// Its live bonds.
        "bonds": Vec<BondId> = sim.bonds_in(id).collect();
        /// The joints that hold it.
        "joints": Vec<JointId> = body.joints().to_vec();
        /// Where hits have landed.
        "marks": Vec<Mark> = body.marks().iter().map(|mark| Mark { at: mark.at, radius: mark.radius }).collect();
        /// Whether it is fixed in place, either as a whole or by an anchored part. Setting it to false also frees its anchors.
        "static": bool = body.is_static() && !body.is_kinematic(), set(is_static: bool) sim.set_static(id, is_static);
        /// Whether it moves only at its `velocity` and `spin`.
        "kinematic": bool = body.is_kinematic(), set(is_kinematic: bool) sim.set_kinematic(id, is_kinematic);
        /// Whether nothing can turn it.
        "lockRotation": bool = body.is_rotation_locked();
        /// The rate at which its velocity and its spin die away, 1/s.
        "drag": f32 = body.drag();
        /// The words that queries can find it by. Assign a whole list to change them.
        "tags": Vec<Name> = body.tags().to_vec(), set(tags: Vec<Name>) sim.set_tags(id, &tags);
        /// Its contacts in the last tick. A sleeping body keeps those that it fell asleep with.
        "contacts": Vec<Contact> = sim.contacts(id).map(contact).collect();
        /// The share of its matter that is under water, from 0 to 1.
        "submerged": f32 = sim.submerged(id);
        /// The water in its compartments, m³.
        "flooded": f32 = sim.flooded(id);
        /// Whether it is a character.
        "character": bool = body.character().is_some();
        /// The part that a character stands on; nil in the air, and on a slope that is too steep.
        "ground": Option<PartId> = body.character().and_then(|it| it.ground).filter(|&part| sim.world().present_body_of(part).is_some());
        /// Whether a character crouches. Set to false, it stays true until there is room to stand.
        "crouching": bool = body.character().is_some_and(|it| it.is_crouching), set(crouching: bool) sim.crouch(id, crouching);
        /// The name of its collision layer.
        "layer": Name = body.layer().into();
        /// The layers that it passes through.
        "ignores": Vec<Name> = body.ignores().to_vec();
        /// Whether it is a piece: short-lived, and counted against `maxPieces`.
        "debris": bool = body.is_debris();
        /// Whether hits do nothing to it.
        "invulnerable": bool = body.invulnerable();
        /// Whether it is made of voxels.
        "solid": bool = sim.solid_part(id).is_some();
        /// Whether the governor has frozen it as rubble. It then costs nothing, and any push frees it.
        "rubble": bool = body.is_rubble();
        /// Whether it has begun to come apart.
        "collapsing": bool = sim.is_collapsing(id);
        /// Whether its bonds fail under load.
        "loadBearing": bool = sim.is_load_bearing(id);
        /// The highest ratio of stress to strength anywhere in it. Above 1, something fails.
        "load": f32 = sim.body_load(id).unwrap_or(0.0);
        /// The state of a `loadBearing` body's stress solve: `working` while it catches up with a change, `stalled` if it found no solution, or else `solved`.
        "loadState": Option<Name> = sim.load_state(id).map(Name::from);
        /// A copy of what it was spawned with.
        "userData": Option<Arc<Node>> = body.user_data().cloned();
    },
    class! {
        /// One convex piece of a body: a section, a shard, a plate or a decoration.
        Part by part |sim, id, part|
        /// The body that it belongs to now.
        "body": BodyId = part.body();
        /// The position of its centre, in world coordinates.
        "position": Vec3 = sim.part_pose(id).unwrap_or(part.pose()).position;
        /// In the world.
        "rotation": Quat = sim.part_pose(id).unwrap_or(part.pose()).rotation;
        /// Its position in its body's frame.
        "offset": Vec3 = part.pose().position;
        /// The name given in its placement.
        "name": Option<Name> = part.name().cloned();
        /// The id of its section.
        "section": Option<Name> = part.kind().section.clone();
        /// The id of its material.
        "material": Name = part.kind().material.id.clone();
        /// In kg.
        "mass": f32 = part.mass();
        /// The size of its shape's bounding box, m.
        "size": Vec3 = part.shape().size();
        /// Its health when it was whole.
        "maxHealth": f32 = sim.max_health(id.into());
        /// How damaged it is, from 0 for whole to 1 for destroyed.
        "level": f32 = sim.level(id);
        /// Its temperature at its hottest point, K. It cools to 293.15. Assigning it heats the whole part.
        "temperature": f32 = sim.temperature(id), set(kelvin: super::from_lua::NonNegative) sim.set_temperature(id, kelvin.get());
        /// Whether it is on fire.
        "burning": bool = part.warmth().is_burning();
        /// The share of its cross-section that has burnt away, from 0 to 1.
        "charred": f32 = part.warmth().charred;
        /// Points of the world at which it burns: its centre, or for a solid up to 32 of its cells.
        "flames": Vec<Vec3> = sim.flames(id);
        /// `toughness`, `health`, `strength`, `energy` or the id of a DamageModel; nil if nothing breaks it.
        "model": Option<Name> = sim.max_health(id.into()).is_finite().then(|| model(part));
        /// The colour that it is drawn in: that of `sunder.look`, or else the part's, or else its material's.
        "color": Color =
            part.look().and_then(|look| look.color).or(part.kind().color).unwrap_or(part.kind().material.color);
        /// Whether it holds its body in place.
        "anchored": bool = part.anchored();
        /// Its live bonds.
        "bonds": Vec<BondId> = sim.bonds_of(id).to_vec();
        /// In a `loadBearing` body, the highest ratio of stress to strength in this part or its bonds.
        "load": f32 = sim.part_load(id).unwrap_or(0.0);
        /// The id of its behavior.
        "behavior": Option<Name> = part.kind().behavior.as_ref().map(|(behavior, _)| behavior.id.clone());
        /// A copy of its behavior's parameters.
        "params": Option<Arc<Node>> = part.kind().behavior.as_ref().map(|(_, params)| params.clone());
        /// A copy of what it and its section were given as `userData`.
        "userData": Option<Arc<Node>> = part.kind().user_data.clone();
        /// What `sunder.look` has changed.
        "look": Look = look(part.look().unwrap_or(&Default::default()));
        /// Its emitters, by key.
        "emitters": Map<Emitter> = Map(sim.show().particles.emitters(id).map(|(key, own)| (key.clone(), emitter(&own.def))).collect());
        /// For a plate, its section; for a decoration, its plate.
        "host": Option<PartId> = part.host();
        /// For a plate: `peak`, `flat`, `step`, `ridge`, `bevel`, `brink` or `spur`.
        "relief": Option<Name> = relief(sim, id).map(Name::from);
        /// For a decoration or the plate that carries it, the id of its scatter rule.
        "decor": Option<Name> = rule(sim, id).or_else(|| part.riders().iter().find_map(|&rider| rule(sim, rider)));
    },
    class! {
        /// A joint between two bodies.
        Joint by joint |sim, id, joint|
        /// What it allows.
        "type": JointKind = joint.kind;
        /// The body that has its first end now.
        "a": Option<BodyId> = sim.part(joint.parts()[0]).map(|part| part.body());
        /// The body that has its second end now.
        "b": Option<BodyId> = sim.part(joint.parts()[1]).map(|part| part.body());
        /// What it carried in the last tick, N.
        "force": f32 = joint.force;
        /// The torque that it carried in the last tick, N·m.
        "torque": f32 = joint.torque;
        /// The force that breaks it.
        "maxForce": f32 = joint.max_force;
        /// The torque that breaks it.
        "maxTorque": f32 = joint.max_torque;
        /// The greater of its force and its torque, as a share of the limit.
        "load": f32 = joint.load();
        /// The length of a rod, rope or spring, m.
        "length": f32 = joint.length;
        /// How far a hinge or a wheel has turned, or a ball joint has twisted, rad. It does not wrap.
        "angle": Option<f32> = matches!(joint.kind, JointKind::Hinge | JointKind::Ball | JointKind::Wheel).then(|| joint.position());
        /// How far a slider has moved along its axis, or a wheel up its suspension, m.
        "offset": Option<f32> = sim.world().joint_offset(joint);
        /// How far a wheel is turned to the left, rad.
        "steer": Option<f32> = (joint.kind == JointKind::Wheel).then_some(joint.steer), set(angle: f32) sim.set_steer(id, angle);
        /// A copy of what drives it. Assign nil to stop it.
        "motor": Option<MotorDef> = joint.motor.clone(), set(motor: Option<MotorDef>) sim.set_motor(id, motor);
        /// Whether it is left undrawn.
        "hidden": bool = joint.hidden, set(hidden: bool) sim.hide_joint(id, hidden);
        /// A copy of what it was made with.
        "userData": Option<Arc<Node>> = joint.user_data.clone();
    },
    class! {
        /// What holds two parts together.
        Bond by bond |sim, id, bond|
        /// One part.
        "a": PartId = bond.a;
        /// The other.
        "b": PartId = bond.b;
        /// Of the face that they share, m².
        "area": f32 = bond.area;
        /// In a `loadBearing` body: the stress at its most stretched fibre, with bending, Pa.
        "tension": f32 = sim.bond_stress(id).tension;
        /// In a `loadBearing` body: the stress at its most squeezed fibre, with bending, Pa.
        "compression": f32 = sim.bond_stress(id).compression;
        /// The peak shear from sideways force and torsion, Pa.
        "shear": f32 = sim.bond_stress(id).shear;
        /// Its stress as a share of its strength. Above 1, it fails.
        "load": f32 = sim.bond_stress(id).load;
        /// Whether it has been stretched past its yield strength.
        "yielded": bool = sim.bond_stress(id).yielded;
    },
    class! {
        /// A box of space that tells what enters and leaves it.
        Zone by zone |sim, id, zone|
        /// Of its centre.
        "position": Vec3 = zone.pose.position;
        /// How it is turned.
        "rotation": Quat = zone.pose.rotation;
        /// Its full size, m.
        "size": Vec3 = zone.size;
        /// The bodies that reach into it now and are not static, oldest first.
        "bodies": Vec<BodyId> = sim.bodies_in(id);
        /// Whether it is water.
        "water": bool = zone.water.is_some();
        /// Whether its outline, or its water, is left undrawn.
        "hidden": bool = zone.hidden, set(hidden: bool) sim.hide_zone(id, hidden);
    },
    class! {
        /// A round in flight.
        Round by round |sim, id, round|
        /// Where it is.
        "position": Vec3 = round.position;
        /// In m/s.
        "velocity": Vec3 = round.velocity;
        /// How it travels through matter.
        "kind": RoundKind = round.kind;
        /// The damage that it has left.
        "damage": f32 = round.damage;
        /// The power that it has left.
        "power": f32 = round.power;
    },
    class! {
        /// Someone who plays. They are `alive` until they leave.
        Player by player |sim, id, player|
        /// Their place in the order of joining, from 1.
        "id": u32 = sunder_sim::player_number(id);
        /// What they are called.
        "name": Name = player.name().into();
        /// Where they look: along -Z of this rotation. The mouse and the right stick turn it.
        "look": Quat = player.look(), set(look: Quat) sim.set_player_look(id, look);
    },
];

fn contact(it: sunder_sim::BodyContact) -> Contact {
    Contact { body: it.body, part: it.part, point: it.point, normal: it.normal, force: it.force }
}

fn pose(sim: &Sim, id: BodyId) -> Pose {
    sim.body(id).map_or(Pose::IDENTITY, |body| body.pose())
}

fn motion(sim: &Sim, id: BodyId) -> (Vec3, Vec3) {
    sim.body(id).map(|body| (body.velocity(), body.spin())).unwrap_or_default()
}

fn relief(sim: &Sim, id: PartId) -> Option<&'static str> {
    if let Some(Fixture::Plate { relief, .. }) = &sim.part(id)?.kind().fixture { Some(relief.name()) } else { None }
}

fn rule(sim: &Sim, id: PartId) -> Option<Name> {
    if let Some(Fixture::Decor { rule }) = &sim.part(id)?.kind().fixture { Some(rule.clone()) } else { None }
}

fn model(part: &Part) -> Name {
    match &part.kind().durability {
        Some(Durability::Health(_)) => "health".into(),
        Some(Durability::Strength(_)) => "strength".into(),
        Some(Durability::Energy) => "energy".into(),
        Some(Durability::Model(model)) => model.id.clone(),
        Some(Durability::Toughness(_)) | None => "toughness".into(),
    }
}

fn look(look: &sunder_sim::Look) -> Look {
    Look { cracks: look.cracks, color: look.color, glow: look.glow, hidden: look.hidden }
}

fn emitter(def: &sunder_sim::ParticlesDef) -> Emitter {
    Emitter { interval: def.interval, count: def.count, size: def.size }
}

/// Jacobi's eigenvalue method. Each rotation is at most 45°, which keeps each moment with its axis.
fn principal_moments(mut tensor: DMat3) -> Vec3 {
    for (p, q) in [(0, 1), (0, 2), (1, 2)].into_iter().cycle().take(18) {
        let (off, gap) = (tensor.col(p)[q], tensor.col(q)[q] - tensor.col(p)[p]);
        // A term whose square underflows would divide by 0 where two moments are equal.
        if off.abs() > 1e-100 {
            let tangent = 2.0 * off / (gap + (gap * gap + 4.0 * off * off).sqrt().copysign(gap));
            let cosine = 1.0 / (1.0 + tangent * tangent).sqrt();
            let mut turn = DMat3::IDENTITY;
            (turn.col_mut(p)[p], turn.col_mut(p)[q]) = (cosine, -tangent * cosine);
            (turn.col_mut(q)[p], turn.col_mut(q)[q]) = (tangent * cosine, cosine);
            tensor = turn.transpose() * tensor * turn;
        }
    }
    Vec3::new(tensor.x_axis.x as f32, tensor.y_axis.y as f32, tensor.z_axis.z as f32)
}
