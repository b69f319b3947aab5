//! Tells the stress system what contacts and joints have done to the bodies that bear load.

use bevy::prelude::*;
use sunder_core::Aabb;
use sunder_world::ext::*;
use sunder_world::tolerances::PATCH_GAP;
use sunder_world::{BodyId, DT, World};

use crate::motion::Contact;
use crate::sim::Sim;
use crate::stress::{Source, Wrench};
use crate::threads;

/// The rows have not moved yet.
pub(super) fn report(Sim { world, stress, debris, motion, .. }: &mut Sim) {
    if stress.is_empty() {
        return;
    }
    let (world, debris) = (&*world, &*debris);
    let bears = |id: BodyId| world[id].inherited().is_load_bearing && !debris.is_protected(world, id);
    let loads = threads::collect(&motion.contacts, |_, contacts, loads| {
        for contact in contacts.iter().filter(|contact| contact.is_enabled) {
            loads.extend(
                (0..2).filter(|&side| bears(contact.bodies()[side])).filter_map(|side| load_on(world, contact, side)),
            );
        }
    });
    loads.into_iter().for_each(|(id, source, wrench, patch)| stress.report_contact(world, id, source, wrench, patch));
    for &(id, load, _) in &motion.solve.joint_loads {
        let bodies = world.joined(id);
        let is_bearing = bodies.iter().any(|&body| stress.is_load_bearing(body));
        let Some(anchors) = is_bearing.then(|| world.anchors(&world[id])).flatten() else { continue };
        for (body, sign) in bodies.into_iter().zip([-1.0, 1.0]) {
            let (pose, own) = (world[body].pose(), anchors[usize::from(sign > 0.0)].position);
            // The force acts at the second anchor, which on a slider is away from the first.
            let torque = load.torque + (anchors[1].position - own).cross(load.force);
            let [force, torque] = [load.force, torque].map(|it| pose.rotation.inverse() * it * sign);
            stress.report(body, Source::Joint(id), Wrench { at: pose.inverse_point(own), force, torque }, None);
        }
    }
}

/// The body on one `side` of a contact, and what the other did to it over which patch.
fn load_on(world: &World, contact: &Contact, side: usize) -> Option<(BodyId, Source, Wrench, Aabb)> {
    let (id, other) = (contact.bodies()[side], contact.bodies()[1 - side]);
    // What is not Sunder's cannot be told asleep, so its weight counts only while it is solved.
    let other = if world.is_guest(other) { id } else { other };
    let (pose, sign, given) = (world[id].pose(), if side == 0 { -1.0 } else { 1.0 }, contact.given);
    let inward = pose.rotation.inverse();
    let push = inward * contact.normal * sign;
    // Friction is shared among the points as the pressure is.
    let force = (push + inward * given.friction * sign / given.total().max(f32::MIN_POSITIVE)) / DT;
    let (mut wrench, mut patch) = (Wrench { torque: inward * given.torque * sign / DT, ..default() }, None::<Aabb>);
    for (point, impulse) in contact.points().zip(given.normal) {
        if impulse == 0.0 && point.gap > PATCH_GAP {
            continue;
        }
        let at = pose.inverse_point(point.at) + push * (point.gap / 2.0);
        if patch.is_none() {
            wrench.at = at;
        }
        let force = if impulse > 0.0 { force * impulse } else { Vec3::ZERO };
        (wrench.force, wrench.torque) = (wrench.force + force, wrench.torque + (at - wrench.at).cross(force));
        patch.get_or_insert(Aabb::new(at, at)).take_point(at);
    }
    Some((id, Source::contact(other, push), wrench, patch?))
}
