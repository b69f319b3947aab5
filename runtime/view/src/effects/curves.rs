//! The paths that ropes and springs are drawn along.

use std::f32::consts::TAU;

use bevy::math::Vec3;

const ROPE_SEGMENTS: u32 = 20;
const TURNS: u32 = 10;
const SEGMENTS_PER_TURN: u32 = 10;
/// The share of a spring at each end that is straight.
const LEAD: f32 = 0.08;

/// A rope of this length: straight when taut, and otherwise a parabola that hangs toward `down`.
pub fn rope(from: Vec3, to: Vec3, length: f32, down: Vec3) -> Vec<Vec3> {
    if length <= from.distance(to) * 1.0005 {
        return vec![from, to];
    }
    let path = |sag: f32| {
        let shares = (0..=ROPE_SEGMENTS).map(|index| index as f32 / ROPE_SEGMENTS as f32);
        shares.map(move |share| from.lerp(to, share) + down * sag * 4.0 * share * (1.0 - share))
    };
    // The arc only grows with the sag, so bisection finds the one that takes up the slack.
    let (mut least, mut most) = (0.0, length);
    for _ in 0..12 {
        let sag = (least + most) / 2.0;
        let arc: f32 = path(sag).zip(path(sag).skip(1)).map(|(a, b)| a.distance(b)).sum();
        if arc < length { least = sag } else { most = sag }
    }
    path(least).collect()
}

/// A coil with a straight lead at each end.
pub fn coil(from: Vec3, to: Vec3, radius: f32) -> Vec<Vec3> {
    let (across, up) = (to - from).normalize_or(Vec3::Y).any_orthonormal_pair();
    let (start, end) = (from.lerp(to, LEAD), to.lerp(from, LEAD));
    let winding = (0..=TURNS * SEGMENTS_PER_TURN).map(|index| {
        let turns = index as f32 / SEGMENTS_PER_TURN as f32;
        let (sin, cos) = (TAU * turns).sin_cos();
        start.lerp(end, turns / TURNS as f32) + (across * cos + up * sin) * radius
    });
    [from, start].into_iter().chain(winding).chain([end, to]).collect()
}
