//! Carving, filling and reading a solid.

use std::sync::Arc;

use bevy::math::Vec3;
use sunder_content::{Diagnostic, Material, Name};
use sunder_core::Aabb;

use crate::{BodyId, BoreDef, PartId, Sim, limits};

/// What is in one cell of a solid.
#[derive(Clone, Debug)]
pub struct VoxelInfo {
    /// What it is made of.
    pub material: Arc<Material>,
    /// The share of the cell that is matter, above 0 and up to 1.
    pub fill: f32,
    /// Kelvin above ambient.
    pub heat: f32,
    /// Of the cell, in the world.
    pub center: Vec3,
}

fn around(point: Vec3, radius: f32) -> Aabb {
    Aabb::from_half_extents(point, Vec3::splat(radius))
}

impl Sim {
    /// The solid of a body with a point of the world in its frame, or `None` if the body is dead.
    fn solid_at(&self, body: BodyId, point: Vec3) -> Result<Option<(PartId, Vec3)>, Diagnostic> {
        match self.solid_part(body) {
            _ if !self.alive(body) => Ok(None),
            Some(part) => Ok(Some((part, self.world_pose(part).inverse_point(point)))),
            None => Err(Diagnostic::error("the body is not a solid").help("spawn it with `solid = {shape, cell}`")),
        }
    }

    /// Takes a sphere out of a solid, whatever its durability, and gives the m³ removed, crumbs included.
    pub fn carve(&mut self, body: BodyId, point: Vec3, radius: f32) -> Result<f32, Diagnostic> {
        let Some((part, at)) = self.solid_at(body, point)? else { return Ok(0.0) };
        let removed = self.change_solid(part, |solid| solid.grid.carve(at, radius)).volume;
        let left = |sim: &Sim| sim.solid(part).filter(|_| sim.alive(part)).map_or(0.0, |it| it.grid.exact_volume());
        let before = left(self);
        let pieces = self.flush_splits().into_iter().filter(|&piece| self.bodies[piece].parent == Some(body));
        let grids = pieces.filter_map(|piece| self.solid(self.solid_part(piece)?));
        let crumbs = before - left(self) - grids.map(|it| it.grid.exact_volume()).sum::<f64>();
        Ok(removed + crumbs.max(0.0) as f32)
    }

    /// Takes out the `volume` m³ of a solid that are nearest to a point of the world, and gives what there was.
    /// Islands come off at the next `flush_splits`.
    #[doc(hidden)]
    pub fn carve_volume(&mut self, part: PartId, point: Vec3, volume: f32) -> f32 {
        let Some(at) = self.part_pose(part).map(|pose| pose.inverse_point(point)) else { return 0.0 };
        self.change_solid(part, |solid| solid.grid.carve_volume(at, volume)).volume
    }

    /// Adds a sphere to a solid, of `material` or else the body's own, and gives the m³ added.
    /// What does not touch the solid comes off as an island would.
    pub fn fill(&mut self, body: BodyId, point: Vec3, radius: f32, material: Option<Name>) -> Result<f32, Diagnostic> {
        let Some((part, at)) = self.solid_at(body, point)? else { return Ok(0.0) };
        let swatch = material.map(|id| self.catalog.swatch(&id.into(), None)).transpose()?;
        let Some(grid) = self.solid(part).map(|solid| &solid.grid) else { return Ok(0.0) };
        let across = (2.0 * radius / grid.cell()) as usize;
        limits::check(across, limits::FILL_CELLS, "cells across one fill", "fill several smaller spheres")?;
        if !grid.reaches(around(at, radius)) {
            return Err(Diagnostic::error("the fill is too far from the solid").help("spawn a new solid there"));
        }
        self.check_voxels(false, (across / 16 + 2).pow(3))?;
        let number = swatch.and_then(|swatch| self.parts[part].change_voxels(|solid| solid.swatch(swatch)));
        let number = number.unwrap_or(Ok(0))?;
        let added = self.change_solid(part, |solid| solid.grid.fill(at, radius, number));
        self.flush_splits();
        Ok(0.0 - added.volume)
    }

    /// Warms a solid by `kelvin` at a point, and by less out to `radius`.
    pub fn heat_solid(&mut self, body: BodyId, point: Vec3, radius: f32, kelvin: f32) -> Result<(), Diagnostic> {
        let Some((part, at)) = self.solid_at(body, point)? else { return Ok(()) };
        self.edit_solid(part, around(at, radius), |center, voxel| {
            let share = (1.0 - center.distance_squared(at) / (radius * radius)).max(0.0);
            voxel.heat = (voxel.heat + kelvin * share).clamp(0.0, limits::HEAT);
        });
        self.flush_splits();
        Ok(())
    }

    /// The cell of a solid at a point of the world, if it has any matter.
    pub fn voxel(&self, body: BodyId, point: Vec3) -> Result<Option<VoxelInfo>, Diagnostic> {
        Ok(self.solid_at(body, point)?.and_then(|(part, at)| {
            let solid = self.solid(part)?;
            let voxel = Some(solid.grid.at(at)).filter(|voxel| voxel.fill > 0)?;
            let center = self.world_pose(part).point(solid.grid.center_of(at));
            Some(VoxelInfo { material: solid.material(&voxel).clone(), fill: voxel.share(), heat: voxel.heat, center })
        }))
    }

    /// Cells that making and changing solids has visited so far: a measure of work that no clock enters.
    #[doc(hidden)]
    pub fn cells_visited(&self) -> u64 {
        self.cells_visited
    }

    /// Bores a round channel through a solid, and gives the islands that came off. What was in it is gone.
    pub(crate) fn bore_solid(&mut self, part: PartId, def: &BoreDef) -> Vec<BodyId> {
        let pose = self.world_pose(part);
        let (from, to) = (pose.inverse_point(def.from), pose.inverse_point(def.to));
        self.change_solid(part, |solid| solid.grid.drill(from, to, [def.radius, def.radius * (1.0 + def.flare)]));
        self.flush_splits()
    }
}
