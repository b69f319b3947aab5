//! What joints mean outside the solver: what their loads break, and what a vehicle takes along when it is moved.

use std::collections::BTreeSet;

use sunder_core::Pose;
use sunder_world::ext::*;
use sunder_world::{BodyId, JointId, JointKind, Transaction};

use crate::damage::{self, Hit, Measure, Pipeline};
use crate::event::HitKind;

/// Breaks a live joint that the solver has let go, or sends a hit to a part at its end whose strength it exceeds.
pub(crate) fn check_load(cx: &mut impl Pipeline, id: JointId, is_overloaded: bool) {
    let (joint, bodies) = (&cx.world()[id], cx.world().joined(id));
    let (force, parts, frames) = (joint.force, joint.parts(), joint.frames());
    let cause = |cx: &_| Pipeline::events(cx).last_cause(bodies.into_iter().filter(|&id| !is_static(cx, id)));
    if is_overloaded {
        return cx.because(cause(cx), |cx| cx.edit(|edit| edit.break_joint(id)));
    }
    for side in [0, 1] {
        let (world, part, other) = (cx.world(), parts[side], bodies[1 - side]);
        let is_torn = |it: damage::Resistance| !it.model.accumulates() && force > it.capacity;
        if world.alive(id) && damage::resistance(world, part).is_some_and(is_torn) {
            let point = (world.world_pose(part) * frames[side]).position;
            let (direction, source) = ((world[other].center() - point).normalize_or_zero(), Some(other));
            let hit = Hit { part, kind: HitKind::Load, measure: Measure::Force(force), point, direction, source };
            cx.because(cause(cx), |cx| {
                damage::evaluate(cx, hit).map(|result| cx.edit(|edit| damage::commit(edit, &result, 1.0)))
            });
        }
    }
}

fn is_static(cx: &impl Pipeline, body: BodyId) -> bool {
    cx.world()[body].is_static()
}

/// Gives a body a pose. If it has wheels, every free body that it is joined to, through any number of joints, keeps its place beside it.
pub(crate) fn move_with_wheels(world: &mut Transaction, id: BodyId, pose: Pose) {
    let is_own_wheel = |&joint: &JointId| world[joint].kind == JointKind::Wheel && world.joined(joint)[0] == id;
    let (mut found, mut open) =
        (BTreeSet::from([id]), Vec::from_iter(world[id].joints().iter().any(is_own_wheel).then_some(id)));
    while let Some(next) = open.pop() {
        let others = world[next].joints().iter().flat_map(|&joint| world.joined(joint));
        open.extend(others.filter(|&other| world.alive(other) && !world[other].is_immovable() && found.insert(other)));
    }
    let (change, spin) = (pose * world[id].pose().inverse(), world[id].spin());
    for other in found.into_iter().filter(|&other| other != id) {
        let (moved, velocity, own_spin) = (change * world[other].pose(), world[other].velocity(), world[other].spin());
        world.set_pose(other, Pose::new(moved.position, moved.rotation.normalize()));
        // A tyre goes on rolling about its axle.
        world.set_velocity(other, velocity, spin + change.rotation * (own_spin - spin));
    }
    world.set_pose(id, pose);
}
