//! A link's stiffness.

use glam::DVec3;

use super::block::{Block, EMPTY, add, join, scale};
use super::{Link, Node};

/// Young's modulus over the shear modulus, at a Poisson's ratio of a quarter.
const SHEAR: f64 = 2.5;
/// Timoshenko's coefficient for a solid rectangle.
const SHEAR_AREA: f64 = 5.0 / 6.0;
/// In square metres. Less is no area.
const LEAST_AREA: f32 = 1e-10;
/// Rotational stiffness is at least this share of what translation gives about the origin, or rounding would lose it.
const LEAST_TURN: f64 = 1e-13;

/// Whether it can carry anything.
pub fn is_sound(link: &Link) -> bool {
    let Link { nodes: [a, b], section, modulus } = link;
    let is_positive = |value: f32| value > 0.0 && value.is_finite();
    let has_shape = section.center.is_finite() && section.spread.to_array().into_iter().all(is_positive);
    a != b
        && section.area > LEAST_AREA
        && section.area.is_finite()
        && has_shape
        && modulus.iter().all(|&e| is_positive(e))
}

/// A beam's stiffness is diagonal about its elastic centre.
pub struct Spring {
    /// The elastic centre.
    pub point: DVec3,
    /// Bending stiffness times length, about the weak axis.
    pub rigidity: f64,
    axes: [DVec3; 3],
    slide: DVec3,
    turn: DVec3,
}

impl Spring {
    #[inline(always)]
    pub fn new(link: &Link, ends: [&Node; 2], share: f32) -> Spring {
        let section = &link.section;
        let (center, normal, across) =
            (section.center.as_dvec3(), section.normal.as_dvec3(), section.across.as_dvec3());
        let (area, spread) = (f64::from(section.area * share), section.spread.as_dvec2());
        let shortest = spread.min_element().sqrt() / 10.0;
        let length = |node: &Node| match node.fixed {
            true => 0.0,
            false => (center - node.center.as_dvec3()).dot(normal).abs().max(shortest),
        };
        let (behind, ahead) = (length(ends[0]), length(ends[1]));
        // The zeroth, first and second moments of compliance along the beam.
        let (first, second) = (behind / f64::from(link.modulus[0]), ahead / f64::from(link.modulus[1]));
        let compliance = first + second;
        let axial = area / compliance;
        let offset = (second * ahead - first * behind) / (2.0 * compliance);
        let variance = (first * behind * behind + second * ahead * ahead) / (3.0 * compliance) - offset * offset;
        let sideways = axial * spread / (spread * (SHEAR / SHEAR_AREA) + variance);
        Spring {
            point: center + normal * offset,
            rigidity: axial * spread.min_element() * (behind + ahead),
            axes: [normal, across, normal.cross(across)],
            slide: DVec3::new(axial, sideways.x, sideways.y),
            turn: axial * DVec3::new(f64::from(section.twist) / SHEAR, spread.y, spread.x),
        }
    }

    /// The force and moment about `origin` that a relative motion there takes.
    #[inline(always)]
    pub fn about(&self, origin: DVec3) -> Block {
        let arm = self.point - origin;
        let turn = self.turn.max(DVec3::splat(LEAST_TURN * self.slide.x * arm.length_squared()));
        let mut block = EMPTY;
        for (k, &axis) in self.axes.iter().enumerate() {
            let (line, spin) = (join(axis, arm.cross(axis)), join(DVec3::ZERO, axis));
            for j in 0..6 {
                block[j] = add(&block[j], &scale(&line, line[j] * self.slide[k]));
            }
            for j in 3..6 {
                block[j] = add(&block[j], &scale(&spin, spin[j] * turn[k]));
            }
        }
        block
    }
}
