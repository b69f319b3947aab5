//! What is kept of a body in the water that is more than one convex part: its hull, and the water in that.

use std::sync::OnceLock;

use bevy::math::{UVec3, Vec3};
use sunder_core::{Aabb, Pose, Shape, rng};
use sunder_world::ext::*;
use sunder_world::{BodyId, DT, PartId, World, stored};

use super::displacement::{Displacement, SmallBox};
use super::hull::Hull;

/// The coefficient of discharge of a sharp-edged hole.
const DISCHARGE: f32 = 0.61;
/// A solid's boxes are cut until this many would span it.
const BOXES_ACROSS: f32 = 8.0;
/// The water inside presses with at most this many times its weight. In a harder stop it splashes.
const MAX_WEIGHT: f32 = 2.0;
/// The level of a compartment with no water.
pub(super) const DRY: f32 = f32::MIN;

#[derive(Default)]
pub(super) struct Vessel {
    /// A hash of the shape that `pools` are for.
    stamp: u64,
    /// By compartment.
    pub pools: Vec<Pool>,
    /// That of its body as the last step began.
    velocity: Option<Vec3>,
    form: OnceLock<Form>,
}

/// The water in one compartment.
#[derive(Clone, Copy)]
pub(super) struct Pool {
    /// m³.
    pub volume: f32,
    /// The height of its surface in the world.
    pub level: f32,
    /// Its centroid in the body's frame, which finds its compartment after the body has changed.
    center: Vec3,
}

stored! { Vessel as StoredVessel {
    pools: Vec<Pool>,
} optional {
    velocity: Option<Vec3>,
} unchecked {
    stamp: u64,
} rebuilt {
    form: OnceLock::new(),
}}

stored! { Pool as StoredPool {
    volume: f32,
    level: f32,
    center: Vec3,
} check |pool, _| (0.0..1e18).contains(&pool.volume) && pool.level.is_finite() }

/// What follows from a body's shape.
pub(super) struct Form {
    /// Each part, with the share of its faces along each of its axes that is not bonded.
    pub parts: Vec<(PartId, Vec3)>,
    /// The matter of a solid.
    pub boxes: Vec<SmallBox>,
    pub hull: Option<Hull>,
}

impl Form {
    fn of(world: &World, id: BodyId) -> Form {
        let body = &world[id];
        let Some(grid) = world.grid_of(body) else {
            let pieces: Vec<_> = world.parts_of(id).map(|it| (world[it].shape().clone(), world[it].pose())).collect();
            let parts = body.members().map(|part| (part, 1.0 - world.bonded_shares(part))).collect();
            return Form { parts, boxes: Vec::new(), hull: Hull::of(world, id, &pieces) };
        };
        let frame = body.only_part().map_or(Pose::IDENTITY, |part| world[part].pose());
        let whole: Vec<Aabb> = grid.boxes_in(grid.bounds());
        let scale = grid.volume() / whole.iter().map(Aabb::volume).sum::<f32>();
        let cut = |it: &Aabb| {
            let UVec3 { x, y, z } = (it.extents() / grid.bounds().extents() * BOXES_ACROSS).ceil().as_uvec3();
            let (size, low) = (it.extents() / UVec3::new(x, y, z).as_vec3(), it.mins);
            (0..x * y * z).map(move |nth| SmallBox {
                center: frame.point(low + size * (UVec3::new(nth % x, nth / x % y, nth / (x * y)).as_vec3() + 0.5)),
                size: (frame.rotation * size).abs(),
                volume: size.element_product() * scale,
            })
        };
        let pieces: Vec<_> =
            whole.iter().map(|it| (Shape::cuboid(it.extents()), frame * Pose::at(it.center()))).collect();
        Form { parts: Vec::new(), boxes: whole.iter().flat_map(cut).collect(), hull: Hull::of(world, id, &pieces) }
    }
}

impl Vessel {
    pub fn form(&self, world: &World, id: BodyId) -> &Form {
        self.form.get_or_init(|| Form::of(world, id))
    }

    /// Follows a change to the body's shape. Water stays in whichever compartment it is now in.
    pub fn follow(&mut self, world: &World, id: BodyId) {
        let body = &world[id];
        let numbers = body.local_center().extend(body.volume()).to_array().map(|it| u64::from(it.to_bits()));
        let stamp = numbers.into_iter().fold(body.member_count() as u64, rng::mix);
        let count = |vessel: &Vessel| vessel.form(world, id).hull.as_ref().map_or(0, |hull| hull.compartments.len());
        if stamp == self.stamp && count(self) == self.pools.len() {
            return;
        }
        let old = std::mem::replace(self, Vessel { stamp, velocity: self.velocity, ..Vessel::default() });
        let mut pools = vec![Pool { volume: 0.0, level: DRY, center: Vec3::ZERO }; count(self)];
        for (hull, pool) in self.form(world, id).hull.iter().flat_map(|hull| old.pools.iter().map(move |it| (hull, it)))
        {
            let holds = |nth: &usize| hull.compartments[*nth].bounds.contains_local_point(pool.center);
            if let Some(nth) = hull.compartment_at(pool.center).or_else(|| (0..pools.len()).find(holds)) {
                let volume = (pools[nth].volume + pool.volume).min(hull.compartments[nth].volume);
                pools[nth] = Pool { volume, level: pool.level, center: pool.center };
            }
        }
        self.pools = pools;
    }

    /// The share of its weight with which the water inside presses, by how the body has fallen since the last call. It is 0
    /// in free fall.
    pub fn weigh(&mut self, velocity: Vec3, gravity: Vec3) -> f32 {
        let change = self.velocity.replace(velocity).map_or(Vec3::ZERO, |last| velocity - last);
        (1.0 - change.dot(gravity) / (gravity.length_squared() * DT).max(f32::MIN_POSITIVE)).clamp(0.0, MAX_WEIGHT)
    }

    /// Lets water through the openings for a tick, with `level` outside. `pose` is the body's, about its centre's place,
    /// and `origin` the height of that place. Gives what the air displaces, the water inside, and the m³ that have flowed.
    pub fn flood(
        &mut self,
        pose: Pose,
        (origin, level): (f32, f32),
        gravity: f32,
    ) -> (Displacement, Displacement, f32) {
        let Some(hull) = self.form.get().and_then(|form| form.hull.as_ref()) else { return Default::default() };
        let under = |nth: usize, level: f32| Displacement::of_boxes(&hull.compartments[nth].air, pose, level - origin);
        let outer: Vec<_> = (0..self.pools.len()).map(|nth| under(nth, level)).collect();

        // What would flow into each compartment from the sea, and from each other one.
        let mut flows = std::collections::BTreeMap::<(usize, Option<usize>), f32>::new();
        let up = pose.rotation.inverse() * Vec3::Y;
        for opening in &hull.openings {
            let (middle, (own, other)) = (origin + pose.point(opening.center).y, opening.sides);
            let (height, levels) = (
                (opening.size * up).length(),
                [other.map_or(level, |nth| self.pools[nth].level), self.pools[own].level],
            );
            let [from, to] = levels.map(|level| (level - middle + height / 2.0).max(0.0));
            if from != to {
                let speed = (2.0 * gravity).sqrt() * mean_root_of_head(from.max(to), from.min(to), height);
                *flows.entry(opening.sides).or_default() += DISCHARGE * opening.area * speed.copysign(from - to) * DT;
            }
        }
        let mut flowed = 0.0;
        for ((own, other), flow) in flows {
            // It never flows past the point at which the two levels are one.
            let volume = self.pools[own].volume;
            let most = other.map_or(outer[own].volume - volume, |nth| {
                let Pool { volume: others, level, .. } = self.pools[nth];
                let (gain, loss) =
                    (under(own, level).volume - volume, others - under(nth, self.pools[own].level).volume);
                if gain * loss > 0.0 { gain * loss / (gain + loss) } else { 0.0 }
            });
            let flow = flow.clamp(most.min(0.0), most.max(0.0)).max(-volume);
            self.pools[own].volume += flow;
            other.into_iter().for_each(|nth| self.pools[nth].volume = (self.pools[nth].volume - flow).max(0.0));
            flowed += flow.abs();
        }

        let mut inner = Displacement::default();
        for (nth, (pool, compartment)) in self.pools.iter_mut().zip(&hull.compartments).enumerate() {
            if pool.volume <= 0.0 {
                pool.level = DRY;
                continue;
            }
            let bounds = compartment.bounds.transform_by(&pose.into());
            let margin = bounds.extents().y / 8.0;
            let (water, found) =
                find_level(pool, (origin + bounds.mins.y - margin, origin + bounds.maxs.y + margin), |it| {
                    under(nth, it)
                });
            // A full compartment passes on the pressure from outside.
            pool.level = if pool.volume > 0.999 * compartment.volume { found.max(level) } else { found };
            pool.center = pose.inverse_point(water.centroid());
            inner = inner + water * (pool.volume / water.volume.max(1e-3 * pool.volume));
        }
        (outer.into_iter().sum(), inner, flowed)
    }
}

/// The mean over an opening's height of the root of the head, with levels that are given from its sill. Where it is
/// only partly under, this is the law of a weir.
fn mean_root_of_head(high: f32, low: f32, height: f32) -> f32 {
    if height < 1e-3 * high {
        return (high - low).sqrt();
    }
    let (drowned, wet) = (low.min(height), high.min(height));
    let integral = |at: f32| 2.0 / 3.0 * (high - at) * (high - at).sqrt();
    (drowned * (high - low).sqrt() + integral(drowned) - integral(wet)) / height
}

/// The level that holds a pool's volume, by Newton's method within a range that halves when that fails.
fn find_level(
    pool: &Pool,
    (mut low, mut high): (f32, f32),
    under: impl Fn(f32) -> Displacement,
) -> (Displacement, f32) {
    let (mut level, mut water) = (pool.level, Displacement::default());
    for _ in 0..16 {
        level = if low < level && level < high { level } else { low.midpoint(high) };
        water = under(level);
        let excess = water.volume - pool.volume;
        if excess.abs() <= 1e-4 * pool.volume {
            break;
        }
        (low, high) = if excess > 0.0 { (low, level) } else { (level, high) };
        level -= excess / water.waterplane;
    }
    (water, if level.is_finite() { level.clamp(low, high) } else { low.midpoint(high) })
}
