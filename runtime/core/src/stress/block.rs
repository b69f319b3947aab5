//! Vectors of six numbers and 6×6 matrices, written so that the compiler turns them into vector instructions.

use std::array::from_fn;

use glam::DVec3;

use crate::wide::wide;

/// A translation and a rotation, or a force and a moment.
pub type Six = [f64; 6];
/// By columns.
pub type Block = [Six; 6];

pub const ZERO: Six = [0.0; 6];
pub const EMPTY: Block = [ZERO; 6];

#[inline(always)]
pub fn join(linear: DVec3, angular: DVec3) -> Six {
    [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z]
}

#[inline(always)]
pub fn halves(a: &Six) -> (DVec3, DVec3) {
    (DVec3::new(a[0], a[1], a[2]), DVec3::new(a[3], a[4], a[5]))
}

/// The same motion, described at the point `by` further on.
#[inline(always)]
pub fn shift_motion(motion: &Six, by: DVec3) -> Six {
    let (linear, angular) = halves(motion);
    join(linear + angular.cross(by), angular)
}

/// The same force and moment, taken about the point `by` further on.
#[inline(always)]
pub fn shift_force(wrench: &Six, by: DVec3) -> Six {
    let (force, moment) = halves(wrench);
    join(force, moment - by.cross(force))
}

#[inline(always)]
pub fn add(a: &Six, b: &Six) -> Six {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3], a[4] + b[4], a[5] + b[5]]
}

#[inline(always)]
pub fn sub(a: &Six, b: &Six) -> Six {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3], a[4] - b[4], a[5] - b[5]]
}

#[inline(always)]
pub fn scale(a: &Six, by: f64) -> Six {
    [a[0] * by, a[1] * by, a[2] * by, a[3] * by, a[4] * by, a[5] * by]
}

#[inline(always)]
pub fn times(m: &Block, x: &Six) -> Six {
    let first = add(&scale(&m[0], x[0]), &scale(&m[1], x[1]));
    let second = add(&scale(&m[2], x[2]), &scale(&m[3], x[3]));
    let third = add(&scale(&m[4], x[4]), &scale(&m[5], x[5]));
    add(&add(&first, &second), &third)
}

#[inline(always)]
pub fn transpose(m: &Block) -> Block {
    from_fn(|column| from_fn(|row| m[row][column]))
}

/// `sum += m * by`.
#[inline(always)]
pub fn accumulate(sum: &mut Block, m: &Block, by: f64) {
    for (to, from) in sum.as_flattened_mut().iter_mut().zip(m.as_flattened()) {
        *to += from * by;
    }
}

#[inline(always)]
pub fn product(a: &Block, b: &Block) -> Block {
    [times(a, &b[0]), times(a, &b[1]), times(a, &b[2]), times(a, &b[3]), times(a, &b[4]), times(a, &b[5])]
}

/// Of a symmetric, positive matrix. A pivot that rounding has eaten is replaced, so the result is positive too.
#[inline(always)]
pub fn invert(m: &Block) -> Block {
    let (mut rest, mut basis, mut inverse) = (*m, EMPTY, EMPTY);
    (0..6).for_each(|k| basis[k][k] = 1.0);
    for k in 0..6 {
        let (column, direction) = (rest[k], basis[k]);
        let reciprocal = 1.0 / column[k].abs().max(m[k][k].abs() * 1e-15);
        for j in k + 1..6 {
            let share = column[j] * reciprocal;
            rest[j] = sub(&rest[j], &scale(&column, share));
            basis[j] = sub(&basis[j], &scale(&direction, share));
        }
        for j in 0..=k {
            inverse[j] = add(&inverse[j], &scale(&direction, direction[j] * reciprocal));
        }
    }
    inverse
}

/// Brings blocks into the cache. A processor sees a rising sweep coming, but not one that falls a block at a time.
#[inline(always)]
pub fn fetch(blocks: &[Block]) {
    let lines = blocks.as_flattened().as_flattened().chunks_exact(8);
    std::hint::black_box(lines.fold(0, |any, line| any | line[0].to_bits()));
}

pub fn dot(a: &[Six], b: &[Six]) -> f64 {
    wide!({
        let mut sums = ZERO;
        for (a, b) in a.iter().zip(b) {
            sums = add(&sums, &[a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3], a[4] * b[4], a[5] * b[5]]);
        }
        sums.iter().sum()
    })
}

/// `to = to * keep + from * take`.
pub fn blend(to: &mut [Six], keep: f64, from: &[Six], take: f64) {
    wide!({
        for (to, from) in to.as_flattened_mut().iter_mut().zip(from.as_flattened()) {
            *to = *to * keep + from * take;
        }
    })
}
