//! Convex regions that remember the planes which made them.

use glam::DVec3;

use super::polygon::Bounds;
use crate::Polyhedron;
use crate::polyhedron::{Carving, Plane};

/// A box, less what some planes have cut off it. Planes here have unit normals.
#[derive(Clone)]
pub(super) struct Convex {
    pub(super) planes: Vec<Plane>,
    carving: Carving,
}

impl Convex {
    pub(super) fn new(bounds: Bounds) -> Self {
        let mut solid = Polyhedron::cuboid(bounds.high - bounds.low);
        solid.shift(bounds.center());
        Self { planes: Vec::new(), carving: Carving::new(&solid) }
    }

    /// Keeps what is below `plane`, unless no more than `slack` of it is above.
    pub(super) fn clip(&mut self, plane: Plane, slack: f64) {
        if self.reach(plane) > slack && self.carving.clip(plane) {
            self.planes.push(plane);
        }
    }

    pub(super) fn clipped(&self, plane: Plane) -> Self {
        let mut copy = self.clone();
        copy.clip(plane, 0.0);
        copy
    }

    pub(super) fn points(&self) -> &[DVec3] {
        self.carving.points()
    }

    pub(super) fn polyhedron(&self) -> Polyhedron {
        self.carving.clone().polyhedron()
    }

    /// The height above `plane` of its highest vertex.
    pub(super) fn reach(&self, plane: Plane) -> f64 {
        support(self.points(), plane.normal) - plane.offset
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds::of(self.points().iter().copied())
    }

    /// The mean of its vertices, which lies inside it.
    pub(super) fn middle(&self) -> DVec3 {
        self.points().iter().sum::<DVec3>() / self.points().len().max(1) as f64
    }

    pub(super) fn volume(&self) -> f64 {
        self.measure().0
    }

    /// Its volume and its area.
    pub(super) fn measure(&self) -> (f64, f64) {
        let apex = self.middle();
        self.polyhedron().faces().fold((0.0, 0.0), |(volume, area), face| {
            let (vector, corner) = (face.vector_area(), face.points().next().unwrap_or(apex));
            (volume + vector.dot(corner - apex) / 3.0, area + vector.length())
        })
    }

    /// The planes of its faces, but for specks of less than `least` m², whose directions are noise.
    pub(super) fn face_planes(&self, least: f64) -> Vec<Plane> {
        self.polyhedron().faces().filter(|face| face.vector_area().length() > least).map(|face| face.plane()).collect()
    }
}

/// How far some points reach along `direction`.
pub(super) fn support(points: &[DVec3], direction: DVec3) -> f64 {
    let further = |best: f64, reach: f64| if reach > best { reach } else { best };
    points.iter().map(|point| point.dot(direction)).fold(f64::NEG_INFINITY, further)
}
