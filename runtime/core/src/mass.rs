//! Mass distributions that add and subtract.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Sub, SubAssign};

use glam::{DMat3, DVec3, Mat3, Vec3};
use serde::{Deserialize, Serialize};

use crate::Pose;

/// The zeroth, first and second moments of a mass distribution about one frame's origin.
///
/// Masses in the same frame add and subtract, so a body loses a part in constant time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mass {
    /// ∫ dm
    pub(crate) total: f64,
    /// ∫ r dm
    first: DVec3,
    /// ∫ r rᵀ dm
    second: DMat3,
}

impl Mass {
    /// Matter centred on the origin, whose variance along each axis is given in m².
    pub(crate) fn centered(total: f64, variance: DVec3) -> Self {
        Self { total, first: DVec3::ZERO, second: DMat3::from_diagonal(variance * total) }
    }

    /// Builds the moments from a mass, its centre, and the inertia tensor about that centre.
    pub fn rigid(kg: f32, center: Vec3, inertia: Mat3) -> Self {
        let inertia = inertia.as_dmat3();
        let second = DMat3::IDENTITY * ((inertia.x_axis.x + inertia.y_axis.y + inertia.z_axis.z) / 2.0) - inertia;
        Self::of_moments(kg.into(), DVec3::ZERO, second).translated(center.as_dvec3())
    }

    /// Wraps the moments ∫ dm, ∫ r dm and ∫ r rᵀ dm.
    pub(crate) fn of_moments(total: f64, first: DVec3, second: DMat3) -> Self {
        Self { total, first, second }
    }

    /// The tetrahedron of unit density between the origin and a triangle; negative if that faces the origin.
    #[inline(always)]
    pub(crate) fn tetrahedron([a, b, c]: [DVec3; 3]) -> Self {
        let total = a.dot(b.cross(c)) / 6.0;
        let sum = a + b + c;
        let second = outer(a, a) + outer(b, b) + outer(c, c) + outer(sum, sum);
        Self { total, first: sum * (total / 4.0), second: second * (total / 20.0) }
    }

    /// The total mass.
    #[inline]
    pub fn kg(&self) -> f32 {
        self.total as f32
    }

    /// The centre of mass; the origin if there is no mass.
    #[inline]
    pub fn center(&self) -> Vec3 {
        self.centroid().as_vec3()
    }

    /// The inertia tensor about the centre of mass, in kg·m².
    pub fn inertia(&self) -> Mat3 {
        self.inertia_tensor().as_mat3()
    }

    /// The distribution transformed by `pose`.
    pub fn moved(&self, pose: Pose) -> Self {
        let rotation = DMat3::from_quat(pose.rotation.as_dquat().normalize());
        let rotated = Self {
            total: self.total,
            first: rotation * self.first,
            second: rotation * self.second * rotation.transpose(),
        };
        rotated.translated(pose.position.as_dvec3())
    }

    /// The same distribution at `factor` times the density.
    pub fn scaled(&self, factor: f64) -> Self {
        Self { total: self.total * factor, first: self.first * factor, second: self.second * factor }
    }

    pub(crate) fn translated(&self, offset: DVec3) -> Self {
        let first = self.first + offset * self.total;
        Self { total: self.total, first, second: self.second + outer(self.first, offset) + outer(offset, first) }
    }

    #[inline]
    pub(crate) fn centroid(&self) -> DVec3 {
        if self.total > 0.0 { self.first / self.total } else { DVec3::ZERO }
    }

    /// The second moment about the centre of mass.
    pub(crate) fn covariance(&self) -> DMat3 {
        let center = self.centroid();
        self.second - outer(center, center) * self.total
    }

    pub(crate) fn inertia_tensor(&self) -> DMat3 {
        let second_moment = self.covariance();
        DMat3::IDENTITY * (second_moment.x_axis.x + second_moment.y_axis.y + second_moment.z_axis.z) - second_moment
    }
}

/// The outer product a bᵀ.
fn outer(a: DVec3, b: DVec3) -> DMat3 {
    DMat3::from_cols(a * b.x, a * b.y, a * b.z)
}

impl Default for Mass {
    fn default() -> Self {
        Self::centered(0.0, DVec3::ZERO)
    }
}

impl Add for Mass {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { total: self.total + other.total, first: self.first + other.first, second: self.second + other.second }
    }
}

impl Sub for Mass {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { total: self.total - other.total, first: self.first - other.first, second: self.second - other.second }
    }
}

impl AddAssign for Mass {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Mass {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Sum for Mass {
    fn sum<I: Iterator<Item = Self>>(masses: I) -> Self {
        masses.fold(Self::default(), Add::add)
    }
}
