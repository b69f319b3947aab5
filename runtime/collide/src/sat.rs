//! The separating axis test of two polytopes, and the points that its best axis gives.
//!
//! An axis bounds their distance from below, and a pair of points from above. So a feature whose deepest point is as near as
//! its axis says is the best one, and the rest need not be tried.

use glam::{Affine3A, Mat3A, Vec3A, Vec4};
use smallvec::SmallVec;

use crate::clip::{Polygon, clip};
use crate::hull::{Edge, EdgeList, Four, fours};
use crate::polytope::{Polytope, cuboid_edge};
use crate::sweep::{Feature, Pair, Touch};
use crate::{Convex, MAX_POINTS};

/// Axes whose separations differ by less are equally good, and a face is then preferred, m.
const TOLERANCE: f32 = 2.5e-4;
/// In a deeper overlap a point proves nothing, and every axis is tried, m.
const SHALLOW: f32 = 2e-3;
/// Faces that overlap only this near the rim of one are side by side, as flush tiles are, and do not push: in metres, and
/// as a share of the way to the middle of that face.
const RIM: (f32, f32) = (5e-4, 0.1);
/// Edges give no axis if the square of the sine between them is less.
const MIN_SINE_SQUARED: f32 = 2.5e-5;
/// An axis of two edges this near a face's normal may give way to that face (8°).
const COS_NEAR: f32 = 0.99;

/// A feature's normal, from the first polytope to the second, and their separation along it.
#[derive(Clone, Copy)]
struct Axis {
    feature: Feature,
    normal: Vec3A,
    separation: f32,
}

const NO_AXIS: Axis = Axis { feature: Feature::None, normal: Vec3A::ZERO, separation: f32::MIN };

struct Test<'a> {
    pair: &'a Pair<'a>,
    polytopes: [&'a Polytope; 2],
    /// For each, from the other's frame to its own.
    inward: [Affine3A; 2],
}

pub fn touch(pair: &Pair, polytopes: [&Polytope; 2], hint: Feature) -> Touch {
    let rotation = Mat3A::from_quat(pair.rotation);
    let inverse = Affine3A { matrix3: rotation.transpose(), translation: -rotation.mul_transpose_vec3a(pair.position) };
    let test = Test { pair, polytopes, inward: [Affine3A { matrix3: rotation, translation: pair.position }, inverse] };
    let is_apart = |axis: &Axis| axis.separation > pair.reach(axis.normal);
    let is_proven = |touch: &Touch| touch.separation > -SHALLOW && touch.least_gap() <= touch.separation + TOLERANCE;
    let hinted = test.axis_of(hint).filter(|axis| axis.separation > -SHALLOW);
    let hinted = match hinted.map(|axis| (is_apart(&axis), test.touch(axis))) {
        Some((is_apart, touch)) if is_apart || is_proven(&touch) => return touch,
        other => other.map(|(_, touch)| touch),
    };
    let mut face = NO_AXIS;
    for side in 0..2 {
        let next = test.best_face(side);
        if is_apart(&next) {
            return Touch::apart(next.normal, next.separation);
        }
        face = if side == 0 || next.separation > face.separation + TOLERANCE { next } else { face };
    }
    let on_face = hinted.filter(|touch| touch.feature == face.feature).unwrap_or_else(|| test.touch(face));
    if is_proven(&on_face) {
        return on_face;
    }
    // A face is preferred only if it has points to give.
    let has_missed = on_face.points.is_empty() && face.separation < -SHALLOW;
    let edges = test.best_edges(face.separation + if has_missed { -TOLERANCE } else { TOLERANCE });
    if edges.feature == Feature::None {
        return on_face;
    }
    if is_apart(&edges) {
        return Touch::apart(edges.normal, edges.separation);
    }
    let on_edges = test.touch(edges);
    let is_level = edges.normal.dot(face.normal) > COS_NEAR && (on_face.least_gap() - edges.separation).abs() < SHALLOW;
    let is_decided = !on_edges.points.is_empty() || edges.separation > pair.margin;
    if on_face.points.is_empty() || is_decided && !is_level {
        return on_edges;
    }
    Touch { axis: edges.normal, separation: edges.separation, ..on_face }
}

impl Test<'_> {
    /// A face of one side, and how far the other side is in front of it.
    #[inline]
    fn face_separation(&self, side: usize, face: usize) -> f32 {
        let (normal, offset) = self.polytopes[side].plane(face);
        let toward = self.inward[1 - side].matrix3 * -normal;
        normal.dot(self.inward[side].translation) - self.polytopes[1 - side].extent(toward) - offset
    }

    #[inline]
    fn face_axis(&self, side: usize, face: usize, separation: f32) -> Axis {
        let (normal, _) = self.polytopes[side].plane(face);
        match side {
            0 => Axis { feature: Feature::Face(face as u16), normal, separation },
            _ => {
                Axis { feature: Feature::OtherFace(face as u16), normal: self.inward[0].matrix3 * -normal, separation }
            }
        }
    }

    /// The axis of a feature, if they have such a one. A save may name any.
    fn axis_of(&self, feature: Feature) -> Option<Axis> {
        let face = |side: usize, face: u16| {
            let face = Some(usize::from(face)).filter(|&face| face < self.polytopes[side].face_count())?;
            Some(self.face_axis(side, face, self.face_separation(side, face)))
        };
        match feature {
            Feature::None => None,
            Feature::Face(nth) => face(0, nth),
            Feature::OtherFace(nth) => face(1, nth),
            Feature::Edges(a, b) => {
                let edges = [a, b].map(usize::from);
                let exist = (0..2).all(|side| edges[side] < self.polytopes[side].edge_count());
                // A face that is nearly as good has more points, and only the whole test looks for it.
                let is_askew = |axis: &Axis| {
                    let own = [axis.normal, self.inward[1].matrix3 * -axis.normal];
                    (0..2).all(|side| {
                        self.polytopes[side].edge(edges[side]).normals.iter().all(|it| it.dot(own[side]) < COS_NEAR)
                    })
                };
                exist.then(|| self.edge_axis(edges)).flatten().filter(is_askew)
            }
        }
    }

    fn best_face(&self, side: usize) -> Axis {
        if let [Polytope::Cuboid(own), Polytope::Cuboid(other)] = [self.polytopes[side], self.polytopes[1 - side]] {
            let Affine3A { matrix3, translation } = self.inward[side];
            let separations = translation.abs() - *own - matrix3.abs() * *other;
            let axis = separations.max_position();
            return self.face_axis(side, 2 * axis + usize::from(translation[axis] < 0.0), separations[axis]);
        }
        // The ball inside the other side bounds each face's separation, which rules most of them out.
        let Convex { center, inner_radius, .. } = *self.pair.shapes[1 - side];
        let (center, polytope) = (self.inward[side].transform_point3a(center), self.polytopes[side]);
        let first = polytope.face_toward(center - self.pair.shapes[side].center);
        let mut best = (first, self.face_separation(side, first));
        for face in 0..polytope.face_count() {
            let (normal, offset) = polytope.plane(face);
            if normal.dot(center) - inner_radius - offset > best.1 && face != first {
                let separation = self.face_separation(side, face);
                best = if separation > best.1 { (face, separation) } else { best };
            }
        }
        self.face_axis(side, best.0, best.1)
    }

    /// The two edges, in the frame of the first side.
    #[inline]
    fn edges(&self, [a, b]: [usize; 2]) -> [Edge; 2] {
        [self.polytopes[0].edge(a), moved(self.polytopes[1].edge(b), &self.inward[0])]
    }

    /// The separation is measured from the whole polytopes, so no rounding in an edge can part two that overlap.
    fn edge_axis(&self, edges: [usize; 2]) -> Option<Axis> {
        let normal = cross_edges(&self.edges(edges))?;
        let far = self.polytopes[1].extent(self.inward[1].matrix3 * -normal);
        let separation = normal.dot(self.inward[0].translation) - far - self.polytopes[0].extent(normal);
        Some(Axis { feature: Feature::Edges(edges[0] as u16, edges[1] as u16), normal, separation })
    }

    /// The best axis of two edges that separates by more than `least`.
    fn best_edges(&self, least: f32) -> Axis {
        let edges = match self.polytopes {
            [Polytope::Cuboid(a), Polytope::Cuboid(b)] => self.best_cuboid_edges([*a, *b], least),
            [_, Polytope::Hull(_)] => self.best_edges_on(0, least),
            [Polytope::Hull(_), _] => self.best_edges_on(1, least).map(|[b, a]| [a, b]),
        };
        edges.and_then(|edges| self.edge_axis(edges)).filter(|axis| axis.separation > least).unwrap_or(NO_AXIS)
    }

    fn best_cuboid_edges(&self, [a, b]: [Vec3A; 2], least: f32) -> Option<[usize; 2]> {
        let (Affine3A { matrix3, translation }, mut best) = (self.inward[0], (least, None));
        for (first, second) in (0..3).flat_map(|first| (0..3).map(move |second| (first, second))) {
            let across = Vec3A::AXES[first].cross(matrix3.col(second));
            let (back, square) = (self.inward[1].matrix3 * across, across.length_squared());
            let separation = (translation.dot(across).abs() - a.dot(across.abs()) - b.dot(back.abs())) / square.sqrt();
            if square > MIN_SINE_SQUARED && separation > best.0 {
                let sign = 1f32.copysign(translation.dot(across));
                best = (separation, Some([cuboid_edge(first, across * sign), cuboid_edge(second, back * -sign)]));
            }
        }
        best.1
    }

    /// The edges of one side that may separate by more than `least`. The ball inside the other side rules most of them out.
    #[inline]
    fn facing_edges(&self, side: usize, least: f32, facing: &mut EdgeList) {
        let (Convex { center, inner_radius, .. }, polytope) = (self.pair.shapes[1 - side], self.polytopes[side]);
        let (center, needed) = (self.inward[side].transform_point3a(*center), least + inner_radius);
        match polytope {
            Polytope::Hull(hull) if needed > 0.0 => hull.edges_seen_from(center, facing),
            _ => facing.extend(0..polytope.edge_count() as u16),
        }
        if needed > 0.0 {
            let (edges, mut count) = (&mut facing[..], 0);
            for nth in 0..edges.len() {
                // No normal of its arc puts the ball farther off than this.
                let Edge { from, normals: [left, right], .. } = polytope.edge(edges[nth].into());
                let ahead = left.dot(center - from).max(right.dot(center - from));
                edges[count] = edges[nth];
                count += usize::from(2.0 * ahead * ahead.abs() >= needed * needed * (1.0 + left.dot(right)));
            }
            facing.truncate(count);
        }
    }

    /// Tries the edges of one side on those of the other, four at a time. Two edges make a face of the Minkowski difference
    /// only if their arcs cross on the Gauss map.
    fn best_edges_on(&self, side: usize, least: f32) -> Option<[usize; 2]> {
        let (mut own, mut others, mut best) = (EdgeList::new(), EdgeList::new(), (least, None));
        self.facing_edges(side, least, &mut own);
        if own.is_empty() {
            return None;
        }
        self.facing_edges(1 - side, least, &mut others);
        let other_edge = |&edge: &u16| self.polytopes[1 - side].edge(edge.into());
        let mut lanes = SmallVec::<[_; 8]>::new();
        for [a, b, c, d] in fours(&others) {
            let [a, b, c, d] = [other_edge(a), other_edge(b), other_edge(c), other_edge(d)];
            let normals = |nth: usize| Four::of([a.normals[nth], b.normals[nth], c.normals[nth], d.normals[nth]]);
            lanes.push([Four::of([a.along, b.along, c.along, d.along]), normals(0), normals(1)]);
        }
        for &nth in &own {
            let edge = moved(self.polytopes[side].edge(nth.into()), &self.inward[1 - side]);
            for (group, [along, left, right]) in lanes.iter().enumerate() {
                let (c, d) = (left.dot(edge.along), right.dot(edge.along));
                let (a, b) = (along.dot(edge.normals[0]), along.dot(edge.normals[1]));
                let mut crossing = (c * d).max(a * b).max(c * b).cmplt(Vec4::ZERO).bitmask();
                while crossing != 0 {
                    let other = others[(4 * group + crossing.trailing_zeros() as usize).min(others.len() - 1)];
                    crossing &= crossing - 1;
                    let edges = [edge, other_edge(&other)];
                    let Some(normal) = cross_edges(&edges) else { continue };
                    let separation = normal.dot(edges[1].from - edge.from);
                    best = if separation > best.0 { (separation, Some([nth.into(), other.into()])) } else { best };
                }
            }
        }
        best.1
    }

    fn touch(&self, Axis { feature, normal, separation }: Axis) -> Touch {
        let mut touch = Touch { feature, ..Touch::apart(normal, separation) };
        match feature {
            _ if separation > self.pair.reach(normal) => {}
            Feature::Face(face) => touch.offset = self.clip_to_face(0, face.into(), &mut touch.points),
            Feature::OtherFace(face) => {
                let offset = self.clip_to_face(1, face.into(), &mut touch.points);
                touch.points.iter_mut().for_each(|point| *point = self.inward[0].transform_point3a(*point));
                touch.offset = normal.dot(self.inward[0].translation) - offset;
            }
            Feature::Edges(a, b) => {
                let edges = self.edges([a.into(), b.into()]);
                touch.points.extend(crossing(&edges, normal));
                touch.offset = normal.dot(edges[0].from);
            }
            Feature::None => {}
        }
        touch
    }

    /// Finds the part of the other side's nearest face that lies over a face, in that face's frame. Gives its offset.
    fn clip_to_face(&self, side: usize, face: usize, points: &mut Polygon) -> f32 {
        let (own, other) = (self.polytopes[side], self.polytopes[1 - side]);
        let (normal, offset) = own.plane(face);
        let incident = other.face_toward(self.inward[1 - side].matrix3 * -normal);
        other.corners(incident, |corner| points.push(self.inward[side].transform_point3a(corner)));
        let mut sides = SmallVec::<[_; 8]>::new();
        own.sides(face, |side| sides.push(side));
        sides.iter().for_each(|side| clip(points, side.normal, side.offset));
        let middle = points.iter().sum::<Vec3A>() / points.len() as f32;
        if sides.iter().any(|side| side.offset - side.normal.dot(middle) < RIM.0.min(RIM.1 * side.depth)) {
            points.clear();
        }
        if (1..MAX_POINTS).contains(&points.len()) {
            let is_over = |at: &Vec3A| sides.iter().all(|side| side.normal.dot(*at) < side.offset - RIM.0);
            points.extend(self.far_vertex(side, (normal, offset), middle, points).filter(is_over));
        }
        offset
    }

    /// If a hull meets a side's face with `points` that are all short of its centre: its lowest vertex beyond that, if it is near the
    /// face. A flat stone of many facets would otherwise rock from one rim to the other for ever, and sink in.
    fn far_vertex(
        &self,
        side: usize,
        (normal, offset): (Vec3A, f32),
        middle: Vec3A,
        points: &Polygon,
    ) -> Option<Vec3A> {
        let Polytope::Hull(hull) = self.polytopes[1 - side] else { return None };
        let (inward, own_center) = (&self.inward[side], self.pair.shapes[1 - side].center);
        let center = inward.transform_point3a(own_center);
        let way = (center - middle).reject_from_normalized(normal);
        if points.iter().any(|&point| (point - center).dot(way) > 0.0) {
            return None;
        }
        let (way, up) = (self.inward[1 - side].matrix3 * way, self.inward[1 - side].matrix3 * normal);
        let height = |vertex: Vec3A| if (vertex - own_center).dot(way) > 0.0 { vertex.dot(up) } else { f32::MAX };
        let lower = |best: (f32, Vec3A), vertex| if height(vertex) < best.0 { (height(vertex), vertex) } else { best };
        let (least, lowest) = hull.vertices().fold((f32::MAX, Vec3A::ZERO), lower);
        let is_near = least + inward.translation.dot(normal) - offset < self.pair.margin + self.pair.slack;
        is_near.then(|| inward.transform_point3a(lowest))
    }
}

#[inline]
fn moved(Edge { from, along, normals }: Edge, by: &Affine3A) -> Edge {
    Edge { from: by.transform_point3a(from), along: by.matrix3 * along, normals: normals.map(|it| by.matrix3 * it) }
}

/// The unit vector across two edges, out of the first.
#[inline]
fn cross_edges([a, b]: &[Edge; 2]) -> Option<Vec3A> {
    let across = a.along.cross(b.along);
    let square = across.length_squared();
    let outward = a.normals[0] + a.normals[1] - b.normals[0] - b.normals[1];
    (square > MIN_SINE_SQUARED * a.along.length_squared() * b.along.length_squared())
        .then(|| across / square.sqrt().copysign(across.dot(outward)))
}

/// The point of the second edge that lies over the first, if one does.
fn crossing([a, b]: &[Edge; 2], normal: Vec3A) -> Option<Vec3A> {
    let (between, area) = (b.from - a.from, a.along.cross(b.along).dot(normal));
    let shares = [between.cross(b.along).dot(normal) / area, between.cross(a.along).dot(normal) / area];
    let is_on = |edge: &Edge, share: f32| (share - 0.5).abs() <= 0.5 + TOLERANCE / edge.along.length();
    (is_on(a, shares[0]) && is_on(b, shares[1])).then(|| b.from + b.along * shares[1])
}
