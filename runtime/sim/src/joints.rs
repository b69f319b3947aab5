//! What the load in a joint breaks: the joint, or a part at its end.

use sunder_world::JointId;
use sunder_world::ext::*;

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

fn is_static(cx: &impl Pipeline, body: sunder_world::BodyId) -> bool {
    cx.world()[body].is_static()
}
