//! The lift and the drag on one body.

use bevy::math::{Quat, Vec3};
use sunder_content::Key;
use sunder_core::Pose;
use sunder_world::ext::*;
use sunder_world::{Body, BodyId, DT, Liquid, World};

use super::centered;
use super::displacement::Displacement;
use super::loads::Lift;
use super::vessel::Vessel;
use crate::motion::Immersion;

/// The coefficient of drag of a cube. A shape that fills less of its box has less, and a sphere about its own.
const CUBE_DRAG: f32 = 1.05;
/// The water that a body moves along with it, as a share of what it displaces. It is exact for a sphere.
const ADDED_MASS: f32 = 0.5;
/// The damping of bobbing and rolling by the waves that they make, as a share of the critical.
const WAVE_DAMPING: f32 = 0.2;
/// Skin friction brings what floats to rest at this rate, 1/s.
const SKIN_DRAG: f32 = 0.1;
/// A character's density, kg/m³, and the most that it swims up or down with, m/s².
const SWIMMER: (f32, f32) = (800.0, 8.0);
/// A body stays awake while a current carries it faster than this, m/s.
const MIN_DRIFT: f32 = 1e-3;

/// What the water does to a body in this step.
pub(super) struct Wet {
    pub id: BodyId,
    pub immersion: Immersion,
    pub lift: Lift,
    /// Whether it must stay awake.
    pub is_restless: bool,
}

/// What the water does to the matter of one body. Places are from its centre of mass.
pub(super) struct Flow<'a> {
    body: &'a Body,
    liquid: Liquid,
    pub pose: Pose,
    level: f32,
    matter: Displacement,
    force: Vec3,
    torque: Vec3,
    /// The sum of each drag over its speed, kg/s.
    resistance: f32,
}

impl<'a> Flow<'a> {
    pub fn new(body: &'a Body, liquid: Liquid, level: f32) -> Self {
        let (matter, force, torque, resistance) = Default::default();
        Flow { body, liquid, pose: centered(body), level: level - body.center().y, matter, force, torque, resistance }
    }

    pub fn add_vessel(&mut self, world: &World, id: BodyId, vessel: &Vessel) {
        let form = vessel.form(world, id);
        form.parts.iter().filter(|it| world.alive(it.0)).for_each(|&(part, bare)| self.add_part(&world[part], bare));
        if !form.boxes.is_empty() {
            let wet = Displacement::of_boxes(&form.boxes, self.pose, self.level);
            self.add(wet, (self.body.bounds().extents(), self.body.volume()), self.pose.rotation, Vec3::ONE);
        }
    }

    pub fn add_part(&mut self, part: &sunder_world::Part, bare: Vec3) {
        let (shape, pose) = (part.shape(), self.pose * part.pose());
        if self.level > -sunder_world::limits::EXTENT {
            self.add(
                Displacement::of_shape(shape, pose, self.level),
                (shape.size(), shape.volume()),
                pose.rotation,
                bare,
            );
        }
    }

    /// Adds what is wet of matter of some size and volume, of whose faces the shares `bare` meet the flow.
    fn add(&mut self, wet: Displacement, (size, volume): (Vec3, f32), rotation: Quat, bare: Vec3) {
        if wet.volume <= 0.0 {
            return;
        }
        let (arm, fullness) = (wet.centroid(), (volume / size.element_product()).min(1.0));
        let velocity = self.body.velocity() + self.body.spin().cross(arm) - self.liquid.velocity;
        let areas = bare * (CUBE_DRAG * fullness.sqrt() * wet.volume) / size;
        let resistance = areas * (self.liquid.density * velocity.length() / 2.0);
        let force = -(rotation * (resistance * (rotation.inverse() * velocity)));
        (self.force, self.torque) = (self.force + force, self.torque + arm.cross(force));
        (self.matter, self.resistance) =
            (self.matter + wet, self.resistance + force.length() / velocity.length().max(1e-6));
    }

    /// Ends the sums of the body `id`, in water at a `level` in the world. The other arguments are [`Flow::immersion`]'s.
    pub fn finish(
        mut self,
        world: &World,
        id: BodyId,
        level: f32,
        [air, inner]: [Displacement; 2],
        weight: f32,
    ) -> Wet {
        let (buoyancy, gravity) = (world.tuned(id, Key::Buoyancy), world.gravity_on(self.body));
        self.matter = self.matter * buoyancy;
        Wet {
            id,
            immersion: self.immersion(gravity, air * buoyancy, inner * buoyancy, weight),
            lift: Lift { level, force: -gravity * self.liquid.density * buoyancy, weight },
            is_restless: self.body.velocity().dot(self.liquid.velocity.normalize_or_zero()) > MIN_DRIFT,
        }
    }

    /// `air` is what its compartments displace, and `inner` the water in them, which presses with a share of its `weight`.
    fn immersion(&self, gravity: Vec3, air: Displacement, inner: Displacement, weight: f32) -> Immersion {
        let (body, density) = (self.body, self.liquid.density);
        let scale = if body.character().is_some() { body.mass() / SWIMMER.0 / body.volume() } else { 1.0 };
        let outer = self.matter * scale + air;
        let stiffness = density * gravity.length() * outer.waterplane;
        // The last term makes the step implicit in the buoyancy, so that what is very light does not leap.
        let added_mass = density * (ADDED_MASS * outer.volume + inner.volume) + stiffness * DT * DT;
        let mass = body.mass() + added_mass;
        let (lift, wetness) = (-gravity * density, density * outer.volume / mass);

        // Within a tick, drag may slow it but never turn it back.
        let limit = (mass / (3.0 * self.resistance * DT)).min(1.0);
        let (relative, spin) = (body.velocity() - self.liquid.velocity, body.spin());
        let waves = Vec3::splat(2.0 * WAVE_DAMPING * (stiffness / mass).sqrt());
        let mut acceleration = -relative * (waves * Vec3::Y + SKIN_DRAG * wetness);
        let rates = waves.with_y(0.0) + (SKIN_DRAG + spin.length() / 2.0) * wetness;
        if let Some(swimmer) =
            body.character().filter(|it| it.walk.y != 0.0 && 2.0 * self.matter.volume > body.volume())
        {
            acceleration.y += ((swimmer.walk.y - relative.y) / (4.0 * DT)).clamp(-SWIMMER.1, SWIMMER.1);
        }
        Immersion {
            added_mass,
            force: lift * (outer.volume - inner.volume) + self.force * limit + acceleration * mass,
            angular_acceleration: body
                .spin_from((outer.moment - inner.moment * weight).cross(lift) + self.torque * limit)
                * (body.mass() / mass)
                - spin * rates / (1.0 + rates * DT),
        }
    }
}
