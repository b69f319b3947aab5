//! Where a player sees the world from.

use bevy::math::{EulerRot, Quat, Vec3};
use sunder_content::{Name, choice, record};
use sunder_core::Pose;
use sunder_world::{BodyId, PlayerId, stored, stored_by_name};

use super::PLACE;

choice! {
    /// How the camera moves.
    pub enum CameraMode {
        /// The player orbits, pans and zooms it.
        Orbit = "orbit",
        /// The same in the frame of `follow`, whose turns it lags.
        Chase = "chase",
        /// The player cannot move it. With `follow`, it is fixed to that body.
        Fixed = "fixed",
        /// It is at `position` and follows the player's look. The mouse is captured.
        FirstPerson = "firstPerson",
        /// The same from `distance` behind, or from nearer where something is in the way.
        ThirdPerson = "thirdPerson",
    }
}

record! {
    /// How a player's keys move their character. A guest's window shows the walk from this before the host has answered.
    #[derive(PartialEq)]
    pub struct WalkDef("a walk") {
        /// The axis that walks along the look, as `mod:name`.
        forward: Name,
        /// The axis that walks to the right of it.
        right: Name,
        /// The speed with the stick or the key fully pressed, m/s.
        speed: f32; in 0.0..=1e3,
    }
}

stored! { WalkDef as StoredWalk {
    forward: Name,
    right: Name,
    speed: f32,
} check |walk, _| (0.0..=1e3).contains(&walk.speed) }

record! {
    /// Where the camera is and what it looks at.
    #[derive(PartialEq)]
    pub struct CameraRig("a camera") {
        /// How it moves. By default `orbit`, or with `follow`, `chase`.
        mode: Option<CameraMode>,
        /// Where it is. In the third person, the point that it turns about, and that offset turns with the look.
        position: Vec3 = Vec3::ZERO; in PLACE,
        /// What it looks at, unless it follows the look.
        target: Vec3 = Vec3::ZERO; in PLACE,
        /// A body in whose frame `position` and `target` are.
        follow: Option<BodyId>,
        /// In the third person, how far behind `position` it is, m.
        distance: f32 = 3.0; in 0.0..=1e4,
        /// The vertical field of view, rad. By default 0.8, or 1.15 where it follows the look.
        fov: Option<f32>; in 0.01..=3.0,
        /// If `follow` is the player's own character: how their keys move it now.
        walk: Option<WalkDef>,
        /// Only this player gets it.
        player: Option<PlayerId>,
    }
}

stored_by_name!(CameraMode);

stored! { CameraRig as StoredCamera {
    position: Vec3,
    target: Vec3,
    follow: Option<BodyId>,
} optional {
    mode: Option<CameraMode>,
    distance: f32,
    fov: Option<f32>,
    walk: Option<WalkDef>,
    player: Option<PlayerId>,
} check |rig, _| (0.0..=1e4).contains(&rig.distance) && rig.fov.is_none_or(|fov| (0.01..=3.0).contains(&fov)) }

impl CameraRig {
    pub(crate) fn orbit(position: Vec3, target: Vec3) -> CameraRig {
        CameraRig { mode: None, position, target, follow: None, distance: 0.0, fov: None, walk: None, player: None }
    }

    /// Whether it follows the player's look, with the mouse captured.
    pub fn follows_look(&self) -> bool {
        matches!(self.mode, Some(CameraMode::FirstPerson | CameraMode::ThirdPerson))
    }

    /// Where a player with this `look` aims from, when the body that it follows is at `carrier`.
    pub fn eye(&self, carrier: Option<Pose>, look: Quat) -> Vec3 {
        match carrier {
            Some(pose) if self.mode == Some(CameraMode::ThirdPerson) => {
                pose.position + Quat::from_rotation_y(look.to_euler(EulerRot::YXZ).0) * self.position
            }
            _ => carrier.unwrap_or(Pose::IDENTITY).point(self.position),
        }
    }
}
