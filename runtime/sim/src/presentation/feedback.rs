//! Stains on surfaces, camera shake and hit-stop. Mods work out the values; the window applies them.

use std::collections::VecDeque;

use bevy::math::{Quat, Vec3};
use sunder_content::{Color, record};
use sunder_core::Pose;
use sunder_world::{PartId, Target, World, stored};

use crate::limits;

record! {
    /// A blot on a surface. It moves with the part that it is on, and ends with it.
    pub struct StainDef("a stain") {
        /// What it is on.
        target: Target,
        /// Its centre.
        position: Vec3; in super::PLACE,
        /// The surface's outward normal.
        normal: Vec3 = Vec3::Y,
        /// Half its width, m.
        radius: f32; in 1e-4..=100.0,
        /// The direction in which it is stretched, along the surface.
        direction: Vec3 = Vec3::X,
        /// Its length along `direction` over its width.
        stretch: f32 = 1.0; in 1.0..=20.0,
        /// Its colour.
        color: Color,
    }
}

/// A blot on a surface.
#[derive(Clone, Debug)]
pub struct Stain {
    /// Counts up through a run.
    pub serial: u64,
    /// What it is on.
    pub part: PartId,
    /// In the part's frame: Y is the surface's normal, and X the way it is drawn out.
    pub pose: Pose,
    /// Half its width, m.
    pub radius: f32,
    /// Its length over its width.
    pub stretch: f32,
    /// Its colour.
    pub color: Color,
}

/// Stains, and the shake and hit-stop of the last tick that had any.
#[derive(Default)]
pub struct Feedback {
    stains: VecDeque<Stain>,
    stained: u64,
    /// Each with the tick in which it was asked for.
    shake: (u64, Vec3),
    stop: (u64, u32),
}

impl Feedback {
    /// Stains a surface. A dead target is left as it is.
    pub(crate) fn stain(&mut self, world: &World, def: &StainDef) {
        let Some((part, _)) = world.closest(def.target, def.position) else { return };
        let up = def.normal.normalize_or(Vec3::Y);
        let along =
            def.direction.reject_from_normalized(up).try_normalize().unwrap_or_else(|| up.any_orthonormal_vector());
        let turn = Quat::from_mat3(&bevy::math::Mat3::from_cols(along, up, along.cross(up)));
        let pose = world.world_pose(part).inverse() * Pose::new(def.position, turn);
        self.stained += 1;
        if self.stains.len() == limits::STAINS {
            self.stains.pop_front();
        }
        self.stains.push_back(Stain {
            serial: self.stained,
            part,
            pose,
            radius: def.radius,
            stretch: def.stretch,
            color: def.color,
        });
    }

    /// The stains on live parts, oldest first.
    pub fn stains<'a>(&'a self, world: &'a World) -> impl Iterator<Item = &'a Stain> {
        self.stains.iter().filter(|stain| world.alive(stain.part))
    }

    /// Displaces the camera for this tick, in metres. The calls of one tick add up.
    pub(crate) fn shake(&mut self, now: u64, offset: Vec3) {
        self.shake = (now, self.shaking(now) + offset);
    }

    /// The camera's displacement in the tick `now`.
    pub fn shaking(&self, now: u64) -> Vec3 {
        let (tick, offset) = self.shake;
        if tick == now { offset } else { Vec3::ZERO }
    }

    /// Asks the window to hold this tick on screen for some more ticks' time. The simulation never knows.
    pub(crate) fn hit_stop(&mut self, now: u64, ticks: u32) {
        self.stop = (now, self.hit_stopping(now).max(ticks.min(limits::HIT_STOP)));
    }

    /// For how many ticks' time the tick `now` should be held.
    pub fn hit_stopping(&self, now: u64) -> u32 {
        let (tick, ticks) = self.stop;
        if tick == now { ticks } else { 0 }
    }
}

stored! { Feedback as StoredFeedback {
    stains: VecDeque<Stain>,
    stained: u64,
} rebuilt {
    shake: Default::default(),
    stop: Default::default(),
} check |it, _| it.stains.len() <= limits::STAINS }
