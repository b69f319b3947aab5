use std::f32::consts::{PI, TAU};

use glam::{Vec3, vec3};
use proptest::prelude::*;
use sunder_dynamics::{JointKind, Motor};

use crate::scene::{G, Scene, config, near};

const BALL: JointKind = JointKind::Ball { swing: None };
const HOLD: Motor = Motor { speed: 0.0, target: Some(0.0), max_force: f32::INFINITY, spring: None };

/// Links of 0.4 m along X from the origin, where the first is held.
fn chain(scene: &mut Scene, kind: JointKind, count: usize, kg: f32) {
    for nth in 0..count {
        scene.add(Vec3::X * (nth as f32 + 0.5) * 0.4, vec3(0.4, 0.06, 0.06), kg);
        scene.join(kind, [nth.checked_sub(1), Some(nth)], [Vec3::X * nth as f32 * 0.4; 2], Vec3::Z);
    }
}

#[test]
fn a_chain_holds_a_thousand_times_a_links_mass_and_gains_no_energy() {
    for kg in [11.0, 1.0, 0.1] {
        let mut scene = Scene::on_earth();
        chain(&mut scene, BALL, 20, kg);
        let ball = scene.add(Vec3::X * 8.5, Vec3::ONE, 1000.0);
        scene.join(BALL, [Some(19), Some(ball)], [Vec3::X * 8.0; 2], Vec3::Z);
        let mut farthest = 0f32;
        for tick in 0..600 {
            scene.step(1);
            assert!(scene.energy() < 0.01 * scene.mass() * G * 8.5, "{kg} kg, tick {tick}: {} J", scene.energy());
            near((0..21).map(|joint| scene.span(joint)).sum(), 0.0, 0.01 * 8.5);
            farthest = farthest.min(scene.blocks[ball].body.center.x);
        }
        assert!(farthest < -8.0, "{kg} kg: it swung only to {farthest}");
    }
}

#[test]
fn a_whip_gains_no_energy() {
    let mut scene = Scene::on_earth();
    chain(&mut scene, BALL, 20, 1.0);
    for tick in 0..1800 {
        scene.step(1);
        assert!(scene.energy() < 0.01 * scene.mass() * G * 4.0, "tick {tick}: {} J", scene.energy());
    }
}

#[test]
fn welded_blocks_are_one_beam_and_carry_its_weight() {
    for count in [10, 100] {
        let mut scene = Scene::on_earth();
        chain(&mut scene, JointKind::Fixed, count, 5.0);
        scene.step(300);
        let (length, load) = (count as f32 * 0.4, scene.joints[0].2);
        near(scene.blocks[count - 1].body.center.y, 0.0, 1e-3 * length);
        near(load.force.y, scene.mass() * G, 0.01 * scene.mass() * G);
        near(load.torque.z, scene.mass() * G * length / 2.0, 0.01 * scene.mass() * G * length / 2.0);
    }
}

#[test]
fn a_bridge_that_is_held_at_both_ends_hangs_from_each_alike() {
    let mut scene = Scene::on_earth();
    chain(&mut scene, JointKind::Hinge, 20, 20.0);
    scene.join(JointKind::Hinge, [None, Some(19)], [Vec3::X * 8.0; 2], Vec3::Z);
    let mut lifted = [0.0; 2];
    for _ in 0..600 {
        scene.step(1);
        lifted = [lifted[0] + scene.joints[0].2.force.y / 600.0, lifted[1] + scene.joints[20].2.force.y / 600.0];
        assert!(scene.blocks.iter().all(|block| block.body.velocity.length() < 2.0 && block.body.center.y.abs() < 0.2));
    }
    lifted.iter().for_each(|&force| near(force, scene.mass() * G / 2.0, 0.02 * scene.mass() * G));
}

#[test]
fn a_net_and_a_hub_of_many_ropes_hold() {
    let (mut scene, side) = (Scene::on_earth(), 16);
    let place = |nth: usize| vec3((nth % side) as f32, -((nth / side) as f32), 0.0) * 0.3;
    for nth in 0..side * side {
        scene.add(place(nth), Vec3::splat(0.1), 1.0);
        scene.join(
            JointKind::Rod,
            [nth.checked_sub(side), Some(nth)],
            [place(nth) + Vec3::Y * 0.3, place(nth)],
            Vec3::X,
        );
        if nth % side > 0 {
            scene.join(JointKind::Rod, [Some(nth - 1), Some(nth)], [place(nth - 1), place(nth)], Vec3::X);
        }
    }
    scene.blocks[side * side - 1].body.velocity = vec3(3.0, 0.0, 5.0);
    let hub = scene.add(Vec3::Z * 20.0, Vec3::ONE, 10.0);
    scene.join(JointKind::Rod, [None, Some(hub)], [vec3(0.0, 0.3, 20.0), Vec3::Z * 20.0], Vec3::X);
    for nth in 0..200 {
        let at = vec3((nth as f32).sin() * 0.1, -(0.08f32.sqrt()), 20.0 + (nth as f32).cos() * 0.1);
        let bead = scene.add(at, Vec3::splat(0.1), 1.0);
        scene.join(JointKind::Rope, [Some(hub), Some(bead)], [Vec3::Z * 20.0, at], Vec3::X);
    }
    scene.step(120);
    (0..scene.joints.len()).for_each(|joint| near(scene.span(joint), 0.3, 0.01));
}

#[test]
fn a_light_hub_carries_five_hundred_welded_arms_and_lands_on_them() {
    let mut scene = Scene::on_earth();
    let hub = scene.add(Vec3::Y, Vec3::splat(0.3), 2.0);
    for nth in 0..500 {
        let way = glam::Quat::from_rotation_y(nth as f32 * TAU / 500.0) * Vec3::X;
        let arm = scene.add_on(None, Vec3::Y * 0.5 + way * 3.0, Vec3::splat(0.03), 5.0);
        scene.join(JointKind::Fixed, [Some(hub), Some(arm)], [Vec3::Y + way * 0.15; 2], Vec3::Z);
    }
    scene.step(60);
    near(scene.blocks[hub].body.center.y, 0.515, 0.002);
    near(scene.blocks[hub].body.velocity.length(), 0.0, 0.01);
    (0..500).for_each(|joint| near(scene.span(joint), 0.0, 0.001));
}

#[test]
fn a_rotor_that_is_hinged_at_its_end_keeps_its_speed() {
    for spin in [5.0, 40.0, 80.0] {
        let mut scene = Scene::default();
        chain(&mut scene, JointKind::Hinge, 1, 3.0);
        (scene.blocks[0].body.velocity, scene.blocks[0].body.spin) = (Vec3::Y * 0.2 * spin, Vec3::Z * spin);
        scene.step(600);
        near(scene.blocks[0].body.spin.z / spin, 1.0, 0.02);
    }
}

#[test]
fn a_small_weight_on_a_long_hinged_arm_keeps_its_speed() {
    for (spin, size, hub) in [(30.0, 0.2, None), (80.0, 0.02, None), (60.0, 0.2, Some(2000.0)), (40.0, 0.1, Some(1.0))]
    {
        let mut scene = Scene::default();
        let weight = scene.add(Vec3::X, Vec3::splat(size), 3.0);
        let hub = hub.map(|kg| scene.add(Vec3::ZERO, Vec3::ONE, kg));
        scene.join(JointKind::Hinge, [hub, Some(weight)], [Vec3::ZERO; 2], Vec3::Z);
        (scene.blocks[0].body.velocity, scene.blocks[0].body.spin) = (Vec3::Y * spin, Vec3::Z * spin);
        scene.step(600);
        near(scene.blocks[0].body.spin.z / spin, 1.0, 0.02);
    }
}

#[test]
fn a_box_that_tumbles_as_it_whirls_on_a_ball_joint_keeps_its_energy_up_to_the_top_speed() {
    for size in [vec3(0.3, 0.1, 0.1), vec3(0.05, 0.3, 0.1), vec3(0.2, 0.4, 0.05)] {
        for spin in [3.0, 10.0, 30.0, 60.0, 85.0, 150.0] {
            let mut scene = Scene::default();
            scene.add(Vec3::X, size, 3.0);
            let body = &mut scene.blocks[0].body;
            body.rotation = glam::Quat::from_rotation_y(0.4) * glam::Quat::from_rotation_z(0.7);
            (body.velocity, body.spin) = (Vec3::NEG_Z * spin, Vec3::Y * spin);
            scene.join(BALL, [None, Some(0)], [Vec3::ZERO; 2], Vec3::Y);
            let energy = scene.energy();
            scene.step(1200);
            let (kept, least) = (scene.energy() / energy, if spin <= 60.0 { 0.98 } else { 0.0 });
            assert!((least..1.02).contains(&kept), "{size} at {spin} rad/s: {kept}");
        }
    }
}

#[test]
fn a_line_between_two_posts_holds_any_load_that_swings_on_it() {
    for (kind, kg) in [JointKind::Rod, JointKind::Rope].into_iter().flat_map(|it| [1e3, 3e3, 2e4].map(|kg| (it, kg))) {
        let mut scene = Scene::on_earth();
        let at = |nth: usize| vec3(nth as f32 * 0.5, 0.15 * (nth as f32 - 10.0).abs(), 0.0);
        (1..20).for_each(|nth| _ = scene.add(at(nth), Vec3::splat(0.1), if nth == 10 { kg } else { 1.0 }));
        for nth in 0..20usize {
            scene.join(kind, [nth.checked_sub(1), (nth < 19).then_some(nth)], [at(nth), at(nth + 1)], Vec3::Z);
        }
        scene.blocks[9].body.velocity = Vec3::Z * 2.0;
        let energy = scene.energy();
        for _ in 0..300 {
            scene.step(1);
            assert!((0..20).all(|joint| scene.span(joint) < 1.01 * at(0).distance(at(1))), "{kg} kg");
            assert!(scene.blocks[9].body.velocity.length() < 2.05, "{kg} kg");
        }
        near(scene.energy() / energy, 1.0, 0.05);
    }
}

#[test]
fn a_weight_on_a_tether_keeps_its_speed() {
    for kind in [JointKind::Rod, JointKind::Rope] {
        let mut scene = Scene::default();
        scene.add(Vec3::X * 2.0, Vec3::splat(0.5), 10.0);
        scene.blocks[0].body.velocity = Vec3::Z * 10.0;
        scene.join(kind, [None, Some(0)], [Vec3::ZERO, Vec3::X * 2.0], Vec3::Y);
        scene.step(600);
        near(scene.blocks[0].body.velocity.length(), 10.0, 0.1);
        near(scene.joints[0].2.force.length(), 10.0 * 10.0 * 10.0 / 2.0, 10.0);
    }
}

#[test]
fn a_spring_keeps_its_period_and_a_damper_its_rate() {
    let hang = |stiffness, damping| {
        let mut scene = Scene::on_earth();
        scene.add(Vec3::NEG_Y * 3.0, Vec3::ONE, 10.0);
        scene.join(JointKind::Spring { stiffness, damping }, [None, Some(0)], [Vec3::ZERO, Vec3::NEG_Y * 3.0], Vec3::Y);
        scene
    };
    let (mut free, stiffness) = (hang(10.0 * TAU * TAU, 0.0), 10.0 * TAU * TAU);
    free.step(630);
    near(free.blocks[0].body.center.y, -3.0 - 2.0 * 10.0 * G / stiffness, 0.01);
    let mut damped = hang(1e-3, 2000.0);
    damped.step(60);
    near(damped.blocks[0].body.velocity.y, -10.0 * G / 2000.0, 1e-4);
}

#[test]
fn a_joint_that_breaks_has_given_no_more_than_its_limit() {
    let mut scene = Scene::default();
    scene.add(Vec3::ZERO, Vec3::ONE, 100.0);
    scene.join(JointKind::Fixed, [None, Some(0)], [Vec3::ZERO; 2], Vec3::X).max_force = 600.0;
    scene.blocks[0].body.velocity = Vec3::X * 10.0;
    scene.step(2);
    near(scene.blocks[0].body.velocity.x, 10.0 - 600.0 / 60.0 / 100.0, 1e-4);
    near(scene.joints[0].2.broke_at.unwrap().0, 100.0 * 10.0 * 60.0, 1.0);
}

#[test]
fn a_motor_holds_up_to_its_force_and_its_angle_does_not_wrap() {
    let arm = |motor| {
        let mut scene = Scene::on_earth();
        chain(&mut scene, JointKind::Hinge, 1, 10.0);
        scene.joints[0].0.motor = Some(motor);
        scene.step(240);
        scene.joints[0].0.state.position
    };
    let needed = 10.0 * G * 0.2;
    near(arm(Motor { max_force: 1.01 * needed, ..HOLD }), 0.0, 1e-3);
    assert!(arm(Motor { max_force: 0.9 * needed, ..HOLD }) < -0.4);
    near(arm(Motor { target: Some(3.0 * PI), ..HOLD }), 3.0 * PI, 1e-3);
    near(arm(Motor { target: None, speed: 5.0, ..HOLD }), 20.0, 0.01);
    near(arm(Motor { spring: Some((1000.0, 50.0)), ..HOLD }), -needed / 1000.0, 1e-3);
}

#[test]
fn a_limit_past_half_a_turn_stops_a_hinge_and_its_motor() {
    for motor in [None, Some(Motor { target: None, speed: 3.0, ..HOLD })] {
        let mut scene = Scene::default();
        scene.add(Vec3::ZERO, Vec3::ONE, 10.0);
        scene.blocks[0].body.spin = Vec3::Z * 3.0;
        let joint = scene.join(JointKind::Hinge, [None, Some(0)], [Vec3::ZERO; 2], Vec3::Z);
        (joint.limits, joint.motor) = (Some((-4.0, 4.0)), motor);
        scene.step(120);
        near(scene.joints[0].0.state.position, 4.0, 1e-3);
        near(scene.blocks[0].body.spin.length(), 0.0, 1e-3);
    }
}

#[test]
fn a_motor_lifts_its_load_off_a_limit() {
    for max_force in [f32::INFINITY, 2000.0] {
        let mut scene = Scene::on_earth();
        scene.add(Vec3::ZERO, Vec3::ONE, 100.0);
        scene.join(JointKind::Slider, [None, Some(0)], [Vec3::ZERO; 2], Vec3::Y).limits = Some((0.0, 1.0));
        scene.step(10);
        scene.joints[0].0.motor = Some(Motor { target: None, speed: 0.3, max_force, ..HOLD });
        scene.step(120);
        near(scene.joints[0].0.state.position, 0.6, 0.01);
        scene.step(120);
        near(scene.joints[0].0.state.position, 1.0, 1e-3);
    }
}

#[test]
fn a_body_that_is_no_number_spoils_no_other_through_the_ground() {
    let mut scene = Scene::on_earth();
    for x in [0.0, 5.0] {
        let id = scene.add_on(None, vec3(x, 0.5, 0.0), Vec3::ONE, 10.0);
        scene.join(JointKind::Rope, [None, Some(id)], [vec3(x, 2.0, 0.0), vec3(x, 0.5, 0.0)], Vec3::Y);
    }
    scene.blocks[0].body.velocity = Vec3::NAN;
    scene.step(3);
    near(scene.blocks[1].body.center.distance(vec3(5.0, 0.5, 0.0)), 0.0, 1e-3);
}

#[test]
fn a_winch_lifts_what_it_can_steadily_and_holds_what_it_cannot() {
    for kind in [JointKind::Rope, JointKind::Rod] {
        for (max_force, speed) in [(f32::INFINITY, 0.5), (1500.0, 0.5), (500.0, 0.0)] {
            let mut scene = Scene::on_earth();
            scene.add(Vec3::NEG_Y * 10.0, Vec3::ONE, 100.0);
            let motor = Motor { speed: -0.5, target: None, max_force, spring: None };
            scene.join(kind, [None, Some(0)], [Vec3::ZERO, Vec3::NEG_Y * 10.0], Vec3::Y).motor = Some(motor);
            scene.step(120);
            near(scene.blocks[0].body.velocity.y, speed, 0.01);
            near(scene.blocks[0].body.center.y, -10.0 + 2.0 * speed, 0.04);
            near(scene.joints[0].2.force.y, 100.0 * G, 10.0);
        }
    }
}

#[test]
fn a_heavy_figure_with_held_joints_stands_on_a_light_foot() {
    let mut scene = Scene::on_earth();
    scene.add_on(None, Vec3::Y * 0.04, vec3(0.3, 0.08, 0.4), 1.5);
    for (nth, (kg, y)) in [(4.0, 0.3), (8.0, 0.74), (45.0, 1.18)].into_iter().enumerate() {
        scene.add(Vec3::Y * y, vec3(0.14, 0.44, 0.14), kg);
        scene.join(JointKind::Hinge, [Some(nth), Some(nth + 1)], [Vec3::Y * (y - 0.22); 2], Vec3::X).motor = Some(HOLD);
    }
    scene.blocks[3].body.velocity = Vec3::Z * 0.1;
    scene.step(300);
    near(scene.blocks[3].body.center.distance(Vec3::Y * 1.18), 0.0, 0.01);
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_free_linkage_keeps_its_momentum_stays_joined_and_gains_no_energy(
        links in prop::collection::vec(
            (any::<prop::sample::Index>(), 0..7usize, [-1f32..1.0, -1f32..1.0, -1f32..1.0], -1.5f32..1.5, any::<bool>()),
            2..12,
        ),
    ) {
        let mut scene = Scene::default();
        scene.add(Vec3::ZERO, Vec3::splat(0.5), 10.0);
        let kinds = [JointKind::Fixed, JointKind::Hinge, BALL, JointKind::Ball { swing: Some(0.6) }, JointKind::Slider, JointKind::Rod, JointKind::Rope];
        for (parent, kind, way, size, is_limited) in links {
            let (parent, way) = (parent.index(scene.blocks.len()), Vec3::from(way).normalize_or(Vec3::X));
            let from = scene.blocks[parent].body.center;
            let id = scene.add(from + way, vec3(0.5, 0.2, 0.3), 10.0 * 10f32.powf(size));
            scene.blocks[id].body.velocity = way.any_orthonormal_vector() * 3.0;
            let at = if kind < 5 { [from + way * 0.5; 2] } else { [from + way * 0.2, from + way * 0.8] };
            let joint = scene.join(kinds[kind], [Some(parent), Some(id)], at, way.any_orthonormal_pair().1);
            joint.limits = (kind == 4 || is_limited && kind == 1).then_some((-0.5, 0.5));
        }
        scene.step(1);
        let (energy, (linear, angular)) = (scene.energy(), scene.momentum());
        for _ in 0..300 {
            scene.step(1);
            prop_assert!(scene.energy() < 1.02 * energy, "{} J from {energy} J", scene.energy());
        }
        let scale = (2.0 * energy * scene.mass()).sqrt();
        near(scene.momentum().0.distance(linear) / scale, 0.0, 0.01);
        // About an origin that is by now some 10 m away.
        near(scene.momentum().1.distance(angular) / scale, 0.0, 0.1);
        for (nth, (joint, ..)) in scene.joints.iter().enumerate() {
            let most = match joint.kind { JointKind::Slider => 0.5, JointKind::Rod | JointKind::Rope => 0.6, _ => 0.0 };
            prop_assert!(scene.span(nth) < most + 0.002);
        }
    }
}

#[test]
fn a_weight_that_whirls_on_a_rod_keeps_its_speed_and_never_gains_any() {
    for (speed, least) in [(30.0, 0.99), (80.0, 0.99), (200.0, 0.0), (350.0, 0.0), (900.0, 0.0)] {
        let mut scene = Scene::default();
        let weight = scene.add(Vec3::X, Vec3::splat(0.1), 3.0);
        scene.join(JointKind::Rod, [None, Some(weight)], [Vec3::ZERO, Vec3::X], Vec3::Z);
        scene.blocks[0].body.velocity = Vec3::Y * speed;
        // The first substep turns the velocity onto a chord, which is longer by this.
        let most = (1.0 + (speed / 360.0f32).powi(2)).sqrt().min(2f32.sqrt()) * 1.01;
        for _ in 0..600 {
            scene.step(1);
            let share = scene.blocks[0].body.velocity.length() / speed;
            assert!((least..most).contains(&share), "{share} of {speed} m/s");
        }
    }
}
