//! Stains on surfaces, camera shake and hit-stop. Mods work out the values; the window applies them.

use std::collections::VecDeque;

use bevy::math::{Quat, Vec3};
use sunder_content::{Color, record};
use sunder_core::Pose;

use crate::{PartId, Sim, Target, limits};

record! {
    /// A blot on a surface. It moves with the part that it is on, and ends with it.
    pub struct StainDef("a stain") {
        /// What it is on.
        target: Target,
        /// Its centre.
        position: Vec3; in crate::show::PLACE,
        /// The surface's outward normal.
        normal: Vec3 = Vec3::Y,
        /// Half its width, m.
        radius: f32; in 1e-4..=100.0,
        /// The way it is drawn out, along the surface.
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

#[derive(Default)]
pub(super) struct Feel {
    stains: VecDeque<Stain>,
    stained: u64,
    /// Each with the tick in which it was asked for.
    shake: (u64, Vec3),
    stop: (u64, u32),
}

impl Sim {
    /// Stains a surface. A dead target is left as it is.
    pub fn stain(&mut self, def: &StainDef) {
        let Some((part, _)) = self.closest(def.target, def.position) else { return };
        let up = def.normal.normalize_or(Vec3::Y);
        let along =
            def.direction.reject_from_normalized(up).try_normalize().unwrap_or_else(|| up.any_orthonormal_vector());
        let turn = Quat::from_mat3(&bevy::math::Mat3::from_cols(along, up, along.cross(up)));
        let pose = self.world_pose(part).inverse() * Pose::new(def.position, turn);
        let feel = &mut self.show.feel;
        feel.stained += 1;
        if feel.stains.len() == limits::STAINS {
            feel.stains.pop_front();
        }
        feel.stains.push_back(Stain {
            serial: feel.stained,
            part,
            pose,
            radius: def.radius,
            stretch: def.stretch,
            color: def.color,
        });
    }

    /// The stains on live parts, oldest first.
    #[doc(hidden)]
    pub fn stains(&self) -> impl Iterator<Item = &Stain> {
        self.show.feel.stains.iter().filter(|stain| self.alive(stain.part))
    }

    /// Displaces the camera for this tick, in metres. The calls of one tick add up.
    pub fn shake(&mut self, offset: Vec3) {
        self.show.feel.shake = (self.tick, self.shaking() + offset);
    }

    /// The camera's displacement in this tick.
    #[doc(hidden)]
    pub fn shaking(&self) -> Vec3 {
        let (tick, offset) = self.show.feel.shake;
        if tick == self.tick { offset } else { Vec3::ZERO }
    }

    /// Asks the window to hold this tick on screen for some more ticks' time. The simulation never knows.
    pub fn hit_stop(&mut self, ticks: u32) {
        self.show.feel.stop = (self.tick, self.hit_stopping().max(ticks.min(limits::HIT_STOP)));
    }

    /// For how many ticks' time this tick should be held.
    #[doc(hidden)]
    pub fn hit_stopping(&self) -> u32 {
        let (tick, ticks) = self.show.feel.stop;
        if tick == self.tick { ticks } else { 0 }
    }
}

crate::save::stored! { Feel as StoredFeel {
    stains: VecDeque<Stain>,
    stained: u64,
} rebuilt {
    shake: Default::default(),
    stop: Default::default(),
} check |feel, _| feel.stains.len() <= limits::STAINS }
