//! A body on wheels that a script has moved takes along what it is joined to. That waits for the next step, so that a script
//! which moves those bodies as well does not move them twice.

use std::collections::BTreeMap;

use sunder_core::Pose;
use sunder_world::ext::*;
use sunder_world::tolerances::CLEARANCE;
use sunder_world::{BodyId, JointId, JointKind, Transaction, World, stored};

/// The bodies with joints that have been moved since the last step, each with the pose that it had.
#[derive(Default)]
pub(crate) struct Teleports {
    moved: BTreeMap<BodyId, Pose>,
}

stored! { Teleports as StoredTeleports {} optional {
    moved: BTreeMap<BodyId, Pose>,
}}

fn has_wheels(world: &World, id: BodyId) -> bool {
    world[id].joints().iter().any(|&joint| world[joint].kind == JointKind::Wheel && world.joined(joint)[0] == id)
}

/// How a joint moves the body on its far `side`, once the near one has had a `change` of pose. A rope drags only what is
/// out of its reach, and does not turn it.
fn passed_on(world: &World, id: JointId, side: usize, change: Pose) -> Option<Pose> {
    let joint = &world[id];
    if !matches!(joint.kind, JointKind::Rope | JointKind::Spring) {
        return Some(change);
    }
    let [far, near] = world.anchors(joint).map(|it| [it[side].position, it[1 - side].position])?;
    let before = change.inverse_point(near);
    (near.distance(far) > joint.length.max(before.distance(far)) + CLEARANCE).then(|| Pose::at(near - before))
}

impl Teleports {
    /// Notes a body that is about to be moved.
    pub fn note(&mut self, world: &World, id: BodyId) {
        if !world[id].joints().is_empty() {
            self.moved.entry(id).or_insert(world[id].pose());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.moved.is_empty()
    }

    /// Brings along the free bodies that have been left behind.
    pub fn follow(self, world: &mut Transaction) {
        let mut moved = self.moved;
        let vehicles = moved.iter().filter(|(id, _)| world.alive(**id) && has_wheels(world, **id));
        let mut open: Vec<_> = vehicles.map(|(&id, old)| (id, world[id].pose() * old.inverse())).collect();
        while let Some((id, change)) = open.pop() {
            for joint in world[id].joints().to_vec() {
                let side = usize::from(world.joined(joint)[0] == id);
                let other = world.joined(joint)[side];
                if !world.alive(other) || world[other].is_immovable() || moved.contains_key(&other) {
                    continue;
                }
                let Some(change) = passed_on(world, joint, side, change) else { continue };
                let (pose, velocity, spin) = (world[other].pose(), world[other].velocity(), world[id].spin());
                // A tyre goes on rolling about its axle.
                world.set_velocity(other, velocity, spin + change.rotation * (world[other].spin() - spin));
                world.set_pose(
                    other,
                    Pose::new(change.point(pose.position), (change.rotation * pose.rotation).normalize()),
                );
                moved.insert(other, pose);
                open.push((other, change));
            }
        }
    }
}
