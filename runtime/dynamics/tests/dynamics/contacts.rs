use glam::{Quat, Vec3, vec3};
use proptest::prelude::*;

use crate::scene::{Block, G, Scene, config, near};

fn stack(count: usize, size: Vec3) -> Scene {
    let mut scene = Scene::on_earth();
    for nth in 0..count {
        scene.add_on(nth.checked_sub(1), Vec3::Y * size.y * (nth as f32 + 0.5), size, 30.0);
    }
    scene
}

#[test]
fn a_stack_keeps_its_height_comes_to_rest_and_presses_with_its_weight() {
    for (count, size) in [(20, vec3(1.0, 0.05, 1.0)), (16, Vec3::ONE), (40, vec3(1.0, 0.05, 1.0))] {
        let mut scene = stack(count, size);
        scene.step(600);
        let top = scene.blocks[count - 1].body;
        near(top.center.y + size.y / 2.0, count as f32 * size.y, 0.01 * count as f32 * size.y);
        near(top.velocity.length(), 0.0, 0.003);
        near(scene.blocks[0].given.normal.iter().sum::<f32>() * 60.0, scene.mass() * G, 0.01 * scene.mass() * G);
    }
}

#[test]
fn a_tall_uneven_column_stands_still() {
    for (count, side) in [(100, 1.0), (30, 0.2), (40, 0.05)] {
        let mut scene = stack(count, Vec3::splat(side));
        (0..count).for_each(|nth| scene.blocks[nth].body.center.x = 0.02 * side * (2.1 * nth as f32).sin());
        let start = scene.blocks[count - 1].body.center;
        scene.step(180);
        let top = scene.blocks[count - 1].body;
        near((top.center - start).with_y(0.0).length(), 0.0, 0.01 * side);
        near(top.velocity.length(), 0.0, 0.001);
    }
}

#[test]
fn a_column_topples_once_its_weight_points_past_its_foot() {
    // Its centre is 6 m up, over a foot that reaches 0.5 m to the side.
    for (slope, stands) in [(0.95 * 0.5 / 6.0, true), (1.05 * 0.5 / 6.0, false)] {
        let mut scene = stack(12, Vec3::ONE);
        scene.step(30);
        scene.gravity.x = G * slope;
        scene.step(300);
        assert_eq!(scene.blocks[11].body.center.x < 0.05, stands, "{}", scene.blocks[11].body.center);
    }
}

#[test]
fn a_light_block_carries_a_heavy_one_that_lands_on_it() {
    for ratio in [10.0, 100.0, 1000.0, 10_000.0] {
        let mut scene = stack(1, Vec3::ONE);
        scene.add_on(Some(0), vec3(0.2, 1.8, 0.1), Vec3::ONE, 30.0 * ratio);
        scene.step(600);
        near(scene.blocks[0].body.center.y, 0.5, 0.001);
        // It lands at 2.4 m/s, and the light one may give way until its load is known, which takes two ticks.
        near(scene.blocks[0].body.center.with_y(0.0).length(), 0.0, 2.0 * 2.4 / 60.0);
        near(scene.blocks[1].body.velocity.length(), 0.0, 0.001);
        near(scene.blocks[0].given.total() * 60.0 / (scene.mass() * G), 1.0, 0.01);
        near(scene.blocks[1].body.center.y, 1.5, 0.01);
    }
}

#[test]
fn a_block_on_a_slope_stays_or_slides_as_coulomb_says() {
    for degrees in [25f32, 35.0] {
        let (mut scene, (sin, cos)) = (stack(1, vec3(1.0, 0.4, 1.0)), degrees.to_radians().sin_cos());
        (scene.friction, scene.gravity) = (0.5, vec3(0.6 * sin, -cos, 0.8 * sin) * G);
        scene.step(300);
        let expected = (G * (sin - 0.5 * cos) * 12.5).max(0.0);
        near(scene.blocks[0].body.center.with_y(0.0).length(), expected, 0.002 + 0.01 * expected);
    }
}

#[test]
fn a_bounce_gives_back_the_square_of_the_restitution() {
    for (restitution, height) in [(1.0, 2.0), (1.0, 4.75), (0.5, 3.0)] {
        let mut scene = Scene::on_earth();
        scene.restitution = restitution;
        scene.add_on(None, Vec3::Y * (height + 0.5), Vec3::ONE, 1.0);
        while scene.blocks[0].body.velocity.y <= 0.0 {
            scene.step(1);
        }
        while scene.blocks[0].body.velocity.y > 0.0 {
            scene.step(1);
        }
        near(scene.blocks[0].body.center.y - 0.5, height * restitution * restitution, 0.005 * height);
    }
}

#[test]
fn a_contact_gives_no_more_than_its_limit() {
    let mut scene = stack(1, Vec3::ONE);
    (scene.max_impulse, scene.gravity, scene.blocks[0].body.velocity) = (Some(60.0), Vec3::ZERO, Vec3::NEG_Y * 10.0);
    scene.step(1);
    near(scene.blocks[0].given.normal.iter().sum(), 60.0, 1e-3);
    near(scene.blocks[0].body.velocity.y, -10.0 + 60.0 / 30.0, 1e-3);
}

#[test]
fn an_overlap_is_removed_and_throws_nothing() {
    let mut scene = stack(1, Vec3::ONE);
    (scene.gravity, scene.blocks[0].body.center.y) = (Vec3::ZERO, 0.1);
    scene.step(60);
    near(scene.blocks[0].body.center.y, 0.5, 0.002);
    assert_eq!(scene.blocks[0].body.velocity, Vec3::ZERO);
}

#[test]
fn the_width_of_vectors_and_the_number_of_threads_change_no_bit() {
    let run = |is_vectorized, threads| {
        let mut scene = Scene::on_earth();
        (scene.restitution, scene.settings.is_vectorized, scene.settings.is_parallel) =
            (0.3, is_vectorized, threads > 1);
        // Enough contacts for four cells. The columns lean, so that they cross the cells' borders.
        for nth in 0..8400usize {
            let (column, level) = ((nth / 4) as f32, (nth % 4) as f32);
            let center = vec3(column % 46.0 + 0.3 * level, 0.55 + 1.05 * level, (column / 46.0).floor() + 0.2 * level);
            let id = scene.add_on((nth % 4 > 0).then(|| nth - 1), center, Vec3::ONE, 10.0 + column % 7.0);
            (scene.blocks[id].body.velocity, scene.blocks[id].body.spin) =
                (Vec3::NEG_Y * 2.0, Vec3::X * (column % 3.0));
        }
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| scene.step(8));
        let bits =
            |it: &Block| [it.body.center, it.body.velocity, it.body.spin].map(|it| it.to_array().map(f32::to_bits));
        scene.blocks.iter().map(bits).collect::<Vec<_>>()
    };
    let expected = run(false, 1);
    assert!([run(true, 1), run(true, 2), run(false, 3)].iter().all(|other| *other == expected));
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_free_body_keeps_its_angular_momentum_and_its_energy(size in [0.05f32..3.0, 0.05f32..3.0, 0.05f32..3.0], spin in [-20f32..20.0, -20f32..20.0, -20f32..20.0]) {
        let mut scene = Scene::default();
        scene.add(Vec3::ZERO, size.into(), 10.0);
        scene.blocks[0].body.spin = spin.into();
        let (energy, (_, momentum)) = (scene.energy(), scene.momentum());
        scene.step(300);
        near(scene.energy() / energy, 1.0, 0.02);
        near(scene.momentum().1.distance(momentum) / momentum.length(), 0.0, 0.01);
    }

    #[test]
    fn a_thrown_block_never_gains_energy_and_ends_on_the_floor(
        size in [0.1f32..2.0, 0.1f32..2.0, 0.1f32..2.0],
        turn in [-3f32..3.0, -3f32..3.0, -3f32..3.0],
        velocity in [-8f32..8.0, -8f32..8.0, -8f32..8.0],
        (friction, restitution) in (0f32..1.0, 0f32..=1.0),
    ) {
        let mut scene = Scene::on_earth();
        (scene.friction, scene.restitution) = (friction, restitution);
        scene.add_on(None, Vec3::Y * 2.0, size.into(), 10.0);
        let body = &mut scene.blocks[0].body;
        (body.rotation, body.spin, body.velocity) = (Quat::from_scaled_axis(turn.into()), turn.into(), velocity.into());
        // Velocities lag positions by half a substep.
        let energy = |scene: &Scene| scene.energy() + 10.0 * scene.blocks[0].body.velocity.dot(scene.gravity) / 720.0;
        let mut least = energy(&scene);
        for _ in 0..400 {
            scene.step(1);
            // Lifting it out of an overlap of a centimetre would be 1 J.
            prop_assert!(energy(&scene) < least + 1.0, "{} J after {least} J", energy(&scene));
            least = least.min(energy(&scene));
        }
        prop_assert!(scene.blocks[0].body.center.y > Vec3::from(size).min_element() / 2.0 - 0.002);
    }
}
