//! A body on wheels that a script has moved takes along what it is joined to, and one whose velocity a script has set takes its
//! tyres. That waits for the next step, so that a script which sets those bodies as well does not change them twice.

use std::collections::{BTreeMap, BTreeSet};

use bevy::math::Vec3;
use sunder_core::Pose;
use sunder_world::ext::*;
use sunder_world::tolerances::CLEARANCE;
use sunder_world::{BodyId, JointId, JointKind, Transaction, World, stored};

/// What scripts have done since the last step to bodies with joints.
#[derive(Default)]
pub(crate) struct Teleports {
    /// Those that have been moved, with the pose that each had before each of its joints was left behind.
    moved: BTreeMap<BodyId, BTreeMap<JointId, Pose>>,
    /// Those whose velocities have been set.
    pushed: BTreeSet<BodyId>,
}

stored! { Teleports as StoredTeleports {} optional {
    moved: BTreeMap<BodyId, BTreeMap<JointId, Pose>>,
    pushed: BTreeSet<BodyId>,
}}

/// The joints of a live body's wheels.
fn wheels(world: &World, id: BodyId) -> impl Iterator<Item = JointId> {
    let joints = world[id].joints().iter().copied();
    joints.filter(move |&joint| world[joint].kind == JointKind::Wheel && world.joined(joint)[0] == id)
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
    pub fn note_move(&mut self, world: &World, id: BodyId) {
        for &joint in world[id].joints() {
            self.moved.entry(id).or_default().entry(joint).or_insert(world[id].pose());
        }
    }

    /// Notes a body that is about to be given a velocity.
    pub fn note_push(&mut self, world: &World, id: BodyId) {
        self.pushed.extend(Some(id).filter(|&id| world.alive(id) && !world[id].joints().is_empty()));
    }

    pub fn is_empty(&self) -> bool {
        self.moved.is_empty() && self.pushed.is_empty()
    }

    /// Brings along the free bodies that have been left behind.
    pub fn follow(self, world: &mut Transaction) {
        self.follow_moves(world);
        let joints = self.pushed.iter().filter(|&&id| world.alive(id)).flat_map(|&id| wheels(world, id));
        for joint in joints.collect::<Vec<_>>() {
            let [id, tyre] = world.joined(joint);
            let is_free = !self.pushed.contains(&tyre) && !world[tyre].is_immovable();
            let Some([hub, wheel]) = world.anchors(&world[joint]).filter(|_| is_free) else { continue };
            let (velocity, radius) = (world[id].velocity_at(world[tyre].center()), world[tyre].bounds().half_extents());
            let rolling = (hub.rotation * Vec3::Y).cross(velocity) / radius.max_element();
            let spin = world[id].spin() + rolling.project_onto_normalized(wheel.rotation * Vec3::X);
            world.set_velocity(tyre, velocity, spin);
        }
    }

    fn follow_moves(&self, world: &mut Transaction) {
        let mut moved: BTreeSet<_> = self.moved.keys().copied().collect();
        let mut open = Vec::new();
        for (&id, joints) in
            self.moved.iter().filter(|(id, _)| world.alive(**id) && wheels(world, **id).next().is_some())
        {
            let own = world[id].joints().iter().filter_map(|joint| joints.get_key_value(joint));
            open.extend(own.map(|(&joint, old)| (id, joint, world[id].pose() * old.inverse())));
        }
        while let Some((id, joint, change)) = open.pop() {
            let side = usize::from(world.joined(joint)[0] == id);
            let other = world.joined(joint)[side];
            if !world.alive(other) || world[other].is_immovable() || moved.contains(&other) {
                continue;
            }
            let Some(change) = passed_on(world, joint, side, change) else { continue };
            let (pose, velocity, spin) = (world[other].pose(), world[other].velocity(), world[id].spin());
            // A tyre goes on rolling about its axle.
            world.set_velocity(other, velocity, spin + change.rotation * (world[other].spin() - spin));
            world
                .set_pose(other, Pose::new(change.point(pose.position), (change.rotation * pose.rotation).normalize()));
            moved.insert(other);
            open.extend(world[other].joints().iter().map(|&joint| (other, joint, change)));
        }
    }
}
