//! What two colliding bodies are made of, along rays parallel to the normal.

use bevy::math::{IVec2, Vec3};
use sunder_core::Pose;
use sunder_core::ledger::{Layer, Probe, Stock};
use sunder_core::parry3d::query::Ray;

use crate::{BodyId, PartId, Sim};

pub(super) struct Sounding<'a> {
    pub sim: &'a Sim,
    pub bodies: [BodyId; 2],
    /// Z is from the first body to the second.
    pub frame: Pose,
    pub pitch: f32,
    /// The smaller side. Its front is found first, so that it can lie in a hollow of the other.
    pub small: usize,
    /// The side and the part of each stock.
    pub parts: Vec<(usize, PartId)>,
}

impl Sounding<'_> {
    fn extent(&self, side: usize) -> f32 {
        self.sim.bodies[self.bodies[side]].bounds().extents().length()
    }

    fn stock(&mut self, side: usize, part: PartId, stocks: &mut Vec<Stock>) -> usize {
        let (sim, part) = (self.sim, self.sim.lead(part));
        self.parts.iter().rposition(|&known| known == (side, part)).unwrap_or_else(|| {
            let whole = sim.solid(part).is_none() && sim.is_ledgered(part);
            let endures = if whole { (sim.endurance(part) - sim.parts[part].wear).max(1e-9) } else { f32::INFINITY };
            stocks.push(Stock { endures, volume: sim.bulk(part), ..Stock::default() });
            self.parts.push((side, part));
            stocks.len() - 1
        })
    }

    /// The first layer of one side that reaches past the depth `from`.
    fn layer(&mut self, at: IVec2, side: usize, from: f32, stocks: &mut Vec<Stock>) -> Option<Layer> {
        let (sim, body) = (self.sim, self.bodies[side]);
        let way = self.frame.rotation * Vec3::Z * if side == 0 { -1.0 } else { 1.0 };
        let ray = Ray::new(self.frame.point((at.as_vec2() * self.pitch).extend(0.0)) + way * from, way);
        let reach = self.extent(side) + from.abs() + self.frame.position.distance(sim.bodies[body].center());
        let gone = |part| self.parts.iter().zip(&*stocks).any(|(it, stock)| stock.broken && it.1 == sim.lead(part));
        let met = sim.cast_on(body, &ray, reach, |part| !gone(part))?;
        let (start, part, yields) = (from + met.distance, &sim.parts[met.part], sim.is_ledgered(met.part));
        let (thickness, matter) = if let Some(solid) = part.solid() {
            let (cell, pose) = (solid.grid.cell(), sim.world_pose(met.part));
            let voxels = [0.5, 1.0].map(|cells| solid.grid.at(pose.inverse_point(met.point + way * cells * cell)));
            let voxel = if voxels[0].is_firm() || voxels[1].fill == 0 { voxels[0] } else { voxels[1] };
            (cell, yields.then(|| sim.matter_in(met.part, solid, &voxel)))
        } else {
            let far = part.shape.size().length();
            let back = Ray::new(met.point + way * far, -way).inverse_transform_by(&sim.bodies[body].pose.into());
            let thickness = part.cast(&back, far).map_or(0.0, |exit| far - exit.time_of_impact);
            (thickness.max(1e-3 * self.pitch), yields.then(|| sim.matter_of(met.part)))
        };
        Some(Layer { start, end: start + thickness, matter, stock: self.stock(side, met.part, stocks) })
    }
}

impl Probe for Sounding<'_> {
    fn fronts(&mut self, at: IVec2, stocks: &mut Vec<Stock>) -> Option<[Layer; 2]> {
        let (small, size) = (self.small, self.extent(self.small));
        let near = self.layer(at, small, -size, stocks)?;
        // From a little way inside the smaller, in case they already overlap.
        let far = self.layer(at, 1 - small, -near.start - self.pitch.min(near.end - near.start), stocks)?;
        Some(if small == 0 { [near, far] } else { [far, near] })
    }

    fn next(&mut self, at: IVec2, side: usize, last: &Layer, stocks: &mut Vec<Stock>) -> Option<Layer> {
        let broken = stocks[last.stock].broken;
        self.layer(at, side, if broken { last.start } else { last.end + 2e-3 * self.pitch }, stocks)
    }
}
