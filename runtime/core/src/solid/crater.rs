//! Spheres and channels taken out of a solid, and spheres added to it.

use std::f32::consts::PI;

use glam::Vec3;

use super::{Grid, Removed, Voxel, around, fill_of};
use crate::Aabb;

/// The share of a cell that a sphere covers, by the distance between their centres.
fn cover(distance: f32, radius: f32, cell: f32) -> f32 {
    // A sphere smaller than a cell would otherwise cover half of one.
    let most = 4.0 / 3.0 * PI * (radius / cell) * (radius / cell) * (radius / cell);
    (0.5 + (radius - distance) / cell).clamp(0.0, 1.0).min(most)
}

/// The fill that a cell keeps outside a sphere. Taking the lesser makes a second, equal carve take nothing.
fn spared(fill: u16, distance: f32, radius: f32, cell: f32) -> u16 {
    fill.min(Voxel::FULL - fill_of(cover(distance, radius, cell)))
}

impl Grid {
    /// Removes a sphere.
    pub fn carve(&mut self, center: Vec3, radius: f32) -> Removed {
        let cell = self.cell();
        self.edit(around(center, radius), |at, voxel| {
            voxel.fill = spared(voxel.fill, at.distance(center), radius, cell);
        })
    }

    /// Removes a round channel with flat ends, whose radius goes from the first of `radii` to the second.
    pub fn drill(&mut self, from: Vec3, to: Vec3, radii: [f32; 2]) -> Removed {
        let (cell, (way, length), widest) = (self.cell(), (to - from).normalize_and_length(), radii[0].max(radii[1]));
        let (low, high) = self.span(Aabb::new(from.min(to) - widest, from.max(to) + widest));
        let off_axis = |at: Vec3| (at - from).reject_from_normalized(way).length();
        let keys = self.slots_in(low, high).into_iter().map(|slot| self.slots[slot as usize].key);
        let keys = keys.filter(|&key| off_axis(self.center(key * 16 + 8)) < widest + 15.0 * cell).collect();
        self.rewrite(keys, (low, high), false, |at, voxel| {
            let along = (at - from).dot(way);
            let radius = radii[0] + (radii[1] - radii[0]) * (along / length).clamp(0.0, 1.0);
            let across =
                (0.5 + (radius - off_axis(at)) / cell).clamp(0.0, 1.0).min(PI * radius * radius / (cell * cell));
            let within = (0.5 + along.min(length - along) / cell).clamp(0.0, 1.0);
            voxel.fill = voxel.fill.min(Voxel::FULL - fill_of(across * within));
        })
    }

    /// Adds a sphere of a material. Matter that is already firm keeps its own.
    pub fn fill(&mut self, center: Vec3, radius: f32, material: u8) -> Removed {
        let cell = self.cell();
        self.deposit(around(center, radius), |at, voxel| {
            let fill = fill_of(cover(at.distance(center), radius, cell));
            if fill > voxel.fill {
                *voxel = Voxel { fill, material: if voxel.is_firm() { voxel.material } else { material }, ..*voxel };
            }
        })
    }

    /// Removes the `volume` m³ of matter that are nearest to a point, or all that there is.
    pub fn carve_volume(&mut self, center: Vec3, volume: f32) -> Removed {
        let cell = self.cell();
        let wanted = (f64::from(volume) / self.volume_of(1.0)).min(self.tally.fill as f64);
        if wanted.is_nan() || wanted < 0.5 || !center.is_finite() {
            return Removed::default();
        }
        let kept = |fill: u16, distance: f32, radius: f32| fill.min(fill_of(0.5 + (distance - radius) / cell));
        let taken = |near: &[(f32, u16)], radius: f32| {
            near.iter().map(|&(distance, fill)| u64::from(fill - kept(fill, distance, radius))).sum::<u64>() as f64
        };
        // A hemisphere is the first guess, and it widens until it holds enough.
        let mut high = libm::cbrtf(1.5 * volume.min(self.volume()) / PI) + cell;
        let mut near = Vec::new();
        loop {
            near.clear();
            self.visit(around(center, high), |at, voxel| near.push((at.distance(center), voxel.fill)));
            if taken(&near, high) >= wanted || high.is_infinite() {
                break;
            }
            high *= 1.5;
        }
        let (bounds, mut low, mut sure) = (around(center, high), -cell, 0.0);
        for _ in 0..24 {
            let middle = low.midpoint(high);
            *(if sure + taken(&near, middle) < wanted { &mut low } else { &mut high }) = middle;
            // Only the cells between the two radii are still in question.
            near.retain(|&(distance, fill)| {
                let gone = kept(fill, distance, low) == 0;
                sure += if gone { f64::from(fill) } else { 0.0 };
                !gone && kept(fill, distance, high) < fill
            });
        }
        self.edit(bounds, |at, voxel| voxel.fill = kept(voxel.fill, at.distance(center), high))
    }
}
