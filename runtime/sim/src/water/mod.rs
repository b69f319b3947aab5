//! Buoyancy, drag and flooding. Only bodies that are awake are looked at.

mod displacement;
mod hull;
mod loads;
mod vessel;

use std::collections::BTreeMap;

use bevy::math::{Quat, Vec3, Vec3Swizzles};
use sunder_content::Key;
use sunder_core::{Aabb, Pose};
use sunder_world::ext::*;
use sunder_world::{Body, BodyId, DT, Liquid, World, Zone, stored};

use crate::motion::{Immersion, Motion};
use crate::stress::Stress;
use displacement::Displacement;
use loads::Lift;
use vessel::{DRY, Vessel};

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
/// A body stays awake while more than this share of its volume flows in a tick.
const MIN_FLOW: f32 = 1e-6;
/// It also stays awake while a current carries it faster than this, m/s.
const MIN_DRIFT: f32 = 1e-3;

/// The bodies in the water that are more than one convex part.
#[derive(Default)]
pub(crate) struct Water {
    vessels: BTreeMap<BodyId, Vessel>,
}

stored! { Water as StoredWater {} optional {
    vessels: BTreeMap<BodyId, Vessel>,
}}

/// A compartment of a body that is in the water.
pub struct Hold {
    /// The body.
    pub body: BodyId,
    /// A box around its air, in the body's frame.
    pub bounds: Aabb,
    /// The height of the water in it, if there is any.
    pub level: Option<f32>,
}

/// The water that a point is in, or would be in if it went down to `bottom`, with its level.
fn open_water(world: &World, point: Vec3, bottom: f32) -> Option<(f32, &Liquid)> {
    let holds = |zone: &&Zone| {
        let (from, half) = (point - zone.pose.position, zone.size / 2.0);
        from.xz().abs().cmple(half.xz()).all() && from.y >= -half.y && bottom < zone.pose.position.y + half.y
    };
    let surfaces = world.waters().filter(holds).map(|zone| (zone.pose.position.y + zone.size.y / 2.0, zone));
    let (level, zone) = surfaces.reduce(|highest, next| if next.0 > highest.0 { next } else { highest })?;
    Some((level, zone.water.as_ref()?))
}

fn bottom_of(body: &Body) -> f32 {
    body.bounds().transform_by(&body.pose().into()).mins.y
}

/// A body's frame, with the world's origin moved to its centre of mass.
fn centered(body: &Body) -> Pose {
    Pose::new(-(body.pose().rotation * body.local_center()), body.pose().rotation)
}

impl Water {
    /// The vessels that have a hull.
    fn hulls<'a>(&'a self, world: &'a World) -> impl Iterator<Item = (BodyId, &'a Vessel)> + Clone {
        self.vessels
            .iter()
            .filter(|(id, it)| !it.pools.is_empty() && world.alive(**id) && !world[**id].is_static())
            .map(|(id, it)| (*id, it))
    }

    /// The level in the compartment of another body that holds a point.
    fn level_within(&self, world: &World, hulls: &[BodyId], point: Vec3, own: Option<BodyId>) -> Option<f32> {
        hulls.iter().filter(|&&id| Some(id) != own).find_map(|&id| {
            let vessel = self.vessels.get(&id)?;
            let nth = vessel.form(world, id).hull.as_ref()?.compartment_at(world[id].pose().inverse_point(point))?;
            Some(vessel.pools.get(nth)?.level)
        })
    }

    /// The level of the water around a body, and what that water is.
    fn around<'a>(&self, world: &'a World, hulls: &[BodyId], id: BodyId) -> Option<(f32, &'a Liquid)> {
        let (center, bottom) = (world[id].center(), bottom_of(&world[id]));
        let (level, liquid) = open_water(world, center, bottom)?;
        let middle = center.with_y(center.y.min(bottom.midpoint(level)));
        Some((self.level_within(world, hulls, middle, Some(id)).unwrap_or(level), liquid)).filter(|it| it.0 > bottom)
    }

    /// How far a point is under water, m.
    pub fn depth(&self, world: &World, point: Vec3) -> Option<f32> {
        let open = open_water(world, point, point.y)?.0;
        let hulls: Vec<_> = self.hulls(world).map(|it| it.0).collect();
        Some(self.level_within(world, &hulls, point, None).unwrap_or(open) - point.y).filter(|&depth| depth > 0.0)
    }

    /// The share of a live body's matter that is under water.
    pub fn submerged(&self, world: &World, id: BodyId) -> f32 {
        let hulls: Vec<_> = self.hulls(world).map(|it| it.0).collect();
        let (body, Some((level, _))) = (&world[id], self.around(world, &hulls, id)) else { return 0.0 };
        let (pose, level) = (centered(body), level - body.center().y);
        let volume = if world.solid_part(id).is_some() {
            Displacement::of_boxes(
                &self.vessels.get(&id).unwrap_or(&Vessel::default()).form(world, id).boxes,
                pose,
                level,
            )
            .volume
        } else {
            world
                .parts_of(id)
                .map(|it| Displacement::of_shape(world[it].shape(), pose * world[it].pose(), level).volume)
                .sum()
        };
        (volume / body.volume()).clamp(0.0, 1.0)
    }

    /// The water in a body's compartments, m³.
    pub fn flooded(&self, id: BodyId) -> f32 {
        self.vessels.get(&id).iter().flat_map(|it| &it.pools).fold(0.0, |sum, pool| sum + pool.volume)
    }

    /// Every compartment of every body in the water.
    pub fn holds(&self, world: &World) -> Vec<Hold> {
        let mut all = Vec::new();
        for (body, vessel) in self.hulls(world) {
            let compartments = vessel.form(world, body).hull.iter().flat_map(|hull| &hull.compartments);
            all.extend(compartments.zip(&vessel.pools).map(|(own, pool)| Hold {
                body,
                bounds: own.bounds,
                level: Some(pool.level).filter(|&level| level > DRY),
            }));
        }
        all
    }

    /// Before the solver: floods the hulls, and tells the step and the stress system what the water does to each body.
    pub fn immerse(&mut self, world: &World, motion: &mut Motion, stress: &mut Stress) {
        motion.immersions.clear();
        if world.waters().next().is_none() && self.vessels.is_empty() {
            return;
        }
        self.vessels
            .retain(|&id, it| world.alive(id) && (!world[id].is_static() || it.pools.iter().any(|it| it.volume > 0.0)));
        self.vessels.iter_mut().filter(|it| world[*it.0].is_static()).for_each(|(&id, it)| it.follow(world, id));
        let is_free = |id: &BodyId| world.alive(*id) && !world.is_guest(*id) && !world[*id].is_immovable();
        let awake: Vec<_> = motion.awake().iter().copied().filter(is_free).collect();
        for &id in awake.iter().filter(|&&id| world[id].member_count() > 1 || world.solid_part(id).is_some()) {
            if open_water(world, world[id].center(), bottom_of(&world[id])).is_some() || self.flooded(id) > 0.0 {
                self.vessels.entry(id).or_default().follow(world, id);
            } else {
                self.vessels.remove(&id);
            }
        }
        let hulls: Vec<_> = self.hulls(world).map(|it| it.0).collect();
        for id in awake {
            let (body, around) = (&world[id], self.around(world, &hulls, id));
            let vessel = self.vessels.get_mut(&id);
            if around.is_none() && vessel.is_none() {
                continue;
            }
            let (level, liquid) = around.map_or((DRY, Liquid::default()), |(level, liquid)| (level, *liquid));
            let mut flow = Flow::new(body, liquid, level);
            let (mut air, mut inner, mut flowed) = Default::default();
            let mut weight = 1.0;
            if let Some(vessel) = vessel {
                vessel.follow(world, id);
                flow.add_vessel(world, id, vessel);
                weight = vessel.weigh(body.velocity(), world.gravity_on(body));
                (air, inner, flowed) =
                    vessel.flood(flow.pose, (body.center().y, level), world.gravity_on(body).length());
            } else if let Some(part) = body.only_part() {
                flow.add_part(&world[part], Vec3::ONE);
            }
            let drifts = body.velocity().dot(liquid.velocity.normalize_or_zero()) > MIN_DRIFT;
            if drifts || flowed > MIN_FLOW * (body.volume() + inner.volume) {
                motion.disturb(id);
            }
            let buoyancy = world.tuned(id, Key::Buoyancy);
            if stress.is_load_bearing(id) {
                let force = -world.gravity_on(body) * liquid.density * buoyancy;
                Lift { level, force, weight }.report(world, stress, id, self.vessels.get(&id));
            }
            flow.matter = flow.matter * buoyancy;
            motion
                .immersions
                .push((id, flow.immersion(world.gravity_on(body), air * buoyancy, inner * buoyancy, weight)));
        }
    }
}

/// What the water does to the matter of one body. Places are from its centre of mass.
struct Flow<'a> {
    body: &'a Body,
    liquid: Liquid,
    pose: Pose,
    level: f32,
    matter: Displacement,
    force: Vec3,
    torque: Vec3,
    /// The sum of each drag over its speed, kg/s.
    resistance: f32,
}

impl<'a> Flow<'a> {
    fn new(body: &'a Body, liquid: Liquid, level: f32) -> Self {
        let (matter, force, torque, resistance) = Default::default();
        Flow { body, liquid, pose: centered(body), level: level - body.center().y, matter, force, torque, resistance }
    }

    fn add_vessel(&mut self, world: &World, id: BodyId, vessel: &Vessel) {
        let form = vessel.form(world, id);
        form.parts.iter().filter(|it| world.alive(it.0)).for_each(|&(part, bare)| self.add_part(&world[part], bare));
        if !form.boxes.is_empty() {
            let wet = Displacement::of_boxes(&form.boxes, self.pose, self.level);
            self.add(wet, (self.body.bounds().extents(), self.body.volume()), self.pose.rotation, Vec3::ONE);
        }
    }

    fn add_part(&mut self, part: &sunder_world::Part, bare: Vec3) {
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
