//! Joined bodies under a slab that is thousands of times as heavy. Nothing here is elastic, so the slab may not rebound.

use std::f32::consts::PI;

use glam::{Quat, Vec3, vec3};
use proptest::prelude::*;
use sunder_dynamics::JointKind;

use crate::scene::{G, Scene, config};

/// A standing figure of 66 kg, whose joints have limits.
fn figure(scene: &mut Scene, kind: JointKind) {
    let limb = |scene: &mut Scene, parent, (center, size, kg): (Vec3, Vec3, f32), at: f32| {
        let id = scene.add_on(None, center, size, kg);
        let axis = if kind == JointKind::Hinge { Vec3::X } else { Vec3::Y };
        scene.join(kind, [Some(parent), Some(id)], [center.with_y(at); 2], axis).limits = Some((-0.8, 0.8));
        id
    };
    let torso = scene.add_on(None, Vec3::Y * 1.2, vec3(0.4, 0.6, 0.22), 30.0);
    limb(scene, torso, (Vec3::Y * 1.63, Vec3::splat(0.2), 5.0), 1.5);
    for side in [-1.0, 1.0] {
        let thigh = limb(scene, torso, (vec3(side * 0.11, 0.67, 0.0), vec3(0.15, 0.44, 0.15), 8.0), 0.9);
        limb(scene, thigh, (vec3(side * 0.11, 0.22, 0.0), vec3(0.12, 0.44, 0.12), 4.0), 0.45);
        let arm = limb(scene, torso, (vec3(side * 0.26, 1.33, 0.0), vec3(0.09, 0.3, 0.09), 2.0), 1.48);
        limb(scene, arm, (vec3(side * 0.26, 1.02, 0.0), vec3(0.08, 0.3, 0.08), 1.5), 1.17);
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_slab_does_not_rebound_off_a_figure_that_it_crushes(
        kind in prop::sample::select(&[JointKind::Hinge, JointKind::Ball { swing: Some(1.0) }, JointKind::Fixed]),
        kg in prop::sample::select(&[2e3f32, 2e4, 2e5]),
        (shove, wait, speed) in (0f32..2.0, 0usize..60, 2f32..10.0),
    ) {
        let mut scene = Scene::on_earth();
        figure(&mut scene, kind);
        scene.blocks[0].body.velocity = vec3(0.2, 0.0, shove);
        scene.step(wait);
        let slab = scene.add_on(None, Vec3::Y * 2.3, vec3(6.0, 0.5, 6.0), kg);
        (0..slab).for_each(|limb| scene.collide(limb, Some(slab)));
        // Its top faces down. It cannot turn, because tipping over the figure would rightly lift its centre.
        let body = &mut scene.blocks[slab].body;
        (body.rotation, body.free_axes, body.velocity) = (Quat::from_rotation_x(PI), Vec3::ZERO, Vec3::NEG_Y * speed);
        for tick in 0..50 {
            scene.step(1);
            // This would lift it by a centimetre.
            let speed = scene.blocks[slab].body.velocity.y;
            prop_assert!(speed < (2.0 * G * 0.01).sqrt(), "tick {tick}: {speed} m/s");
        }
    }
}
