//! What the wave of a charge brings to one part.

use std::f32::consts::PI;

use bevy::math::Vec3;
use sunder_core::airblast;

use crate::damage::Measure;
use crate::{PartId, Sim};

impl Sim {
    /// The reflected wave of `tnt` kg at `from`, on the face that a part turns to it. `share` of it gets there.
    pub(in crate::damage) fn wave_on(&self, id: PartId, tnt: f32, from: Vec3, share: f32) -> Measure {
        let (part, body) = (&self.parts[id], &self.bodies[self.parts[id].body]);
        let whole = body.is_one_object() && part.host.is_none();
        let target = if whole { part.body.into() } else { id.into() };
        let at = self.closest(target, from).map_or(from, |(_, at)| at);
        let distance = at.distance(from).max(airblast::NEAREST * libm::cbrtf(tnt));
        let way = (at - from).try_normalize().unwrap_or((self.center_of(target) - from).normalize_or(Vec3::NEG_Y));

        let (size, rotation) = if whole {
            (body.bounds().extents(), body.pose.rotation)
        } else {
            (part.shape.size(), self.world_pose(id).rotation)
        };
        let (bulk, boxed) = (self.bulk(id), size.element_product());
        let shadow =
            (rotation.inverse() * way).abs().dot(boxed / size) * libm::powf((bulk / boxed).min(1.0), 2.0 / 3.0);
        // Of a wide face, only what is about as near as its nearest point takes the wave at that strength.
        let area = shadow.min(PI * distance * distance);
        let wave = airblast::wave(tnt, distance);
        let impulse = wave.reflected_impulse * area * share;

        // The impulse sets a front layer moving. What the body as a whole does not keep as motion is absorbed.
        let matter = self.matter_of(id);
        let layer = matter.density * area * (bulk / shadow).min(distance);
        let kept = if body.is_static() { 0.0 } else { 1.0 / body.mass() };
        let joules = 0.5 * impulse * impulse * (1.0 / layer - kept).max(0.0);
        let most = airblast::TNT * tnt * area / (4.0 * PI * distance * distance);
        let yields = wave.reflected_pressure * share > matter.strength;
        Measure::Wave { impulse, joules: if yields { joules.min(most) } else { 0.0 } }
    }
}
