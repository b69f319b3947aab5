//! A convex polyhedron, laid out for the separating axis test.
//!
//! A heap has far more of them than the processor's cache holds. So each is two short arrays, and what is quicker to work out
//! than to fetch is not kept.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec3, Vec3A, Vec4};
use smallvec::SmallVec;

/// An edge, with the normals of the faces to its left and to its right.
#[derive(Clone, Copy, Default)]
pub struct Edge {
    pub from: Vec3A,
    pub along: Vec3A,
    pub normals: [Vec3A; 2],
}

/// Some edges of a polytope, by their numbers.
pub type EdgeList = SmallVec<[u16; 64]>;

/// Four vectors, by axis.
#[derive(Clone, Copy)]
pub struct Four([Vec4; 3]);

impl Four {
    #[inline]
    pub fn of([a, b, c, d]: [Vec3A; 4]) -> Four {
        Four([Vec4::new(a.x, b.x, c.x, d.x), Vec4::new(a.y, b.y, c.y, d.y), Vec4::new(a.z, b.z, c.z, d.z)])
    }

    #[inline]
    pub fn dot(&self, other: Vec3A) -> Vec4 {
        self.0[0] * other.x + self.0[1] * other.y + self.0[2] * other.z
    }
}

/// The items in fours. The last of fewer than four is repeated.
#[inline]
pub fn fours<T>(items: &[T]) -> impl Iterator<Item = [&T; 4]> {
    items.chunks(4).map(|four| std::array::from_fn(|nth| &four[nth.min(four.len() - 1)]))
}

/// The plane through one edge of a face, at a right angle to it.
#[derive(Clone, Copy)]
pub struct Side {
    /// Out of the face.
    pub normal: Vec3A,
    pub offset: f32,
    /// How far the middle of the face is behind it.
    pub depth: f32,
}

#[inline]
fn side_normal(from: Vec3A, to: Vec3A, face: Vec3A) -> Vec3A {
    (to - from).cross(face).normalize_or_zero()
}

/// Clones share its arrays. Each of the numbers is where a section of one starts.
#[derive(Clone)]
pub struct Hull {
    /// First the vertices as [`Four`]s.
    vectors: Arc<[Vec4]>,
    /// Each face's normal and offset.
    planes: u16,
    vertices: u16,
    /// For each corner in `indices`, the offset of the side that starts there, four to a vector.
    side_offsets: u16,
    /// First, for each vertex and one more, where the list of the faces around it starts. Those lists follow.
    indices: Arc<[u16]>,
    /// For each face and one more, where its corners start.
    faces: u16,
    /// The vertices of each face in turn, counterclockwise.
    corners: u16,
    /// For each edge: from which vertex, to which, and its left and right faces.
    edges: u16,
}

impl Hull {
    /// Each face is its outward normal and its vertices, counterclockwise. One with no normal is left out.
    pub fn new<'a>(points: &[Vec3A], faces: impl Iterator<Item = (Vec3, &'a [u32])>) -> Hull {
        let faces = faces.filter(|(normal, _)| normal.is_normalized());
        let faces: Vec<_> = faces.map(|(normal, corners)| (Vec3A::from(normal), corners)).collect();
        // Each edge as each of its faces has it: from which vertex, to which, and the face.
        let (mut half_edges, mut offsets) =
            (Vec::with_capacity(3 * points.len()), Vec::with_capacity(3 * points.len()));
        for (face, &(normal, corners)) in (0..).zip(&faces) {
            for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                let outward = side_normal(points[from as usize], points[to as usize], normal);
                // The direction of a very short edge is mostly rounding, and must cut nothing off the face.
                offsets.push(corners.iter().map(|&it| outward.dot(points[it as usize])).fold(f32::MIN, f32::max));
                half_edges.push([from as u16, to as u16, face]);
            }
        }
        half_edges.sort_unstable();

        let mut vectors = Vec::with_capacity(4 * points.len());
        vectors.extend(fours(points).flat_map(|four| Four::of(four.map(|it| *it)).0));
        let planes = vectors.len();
        for &(normal, _) in &faces {
            vectors.push(normal.extend(extent(&vectors[..planes], normal)));
        }
        let vertices = vectors.len() as u16;
        vectors.extend(points.iter().map(|point| point.extend(0.0)));
        let side_offsets = vectors.len() as u16;
        vectors.extend(fours(&offsets).map(|four| Vec4::from(four.map(|it| *it))));

        let mut indices = Vec::with_capacity(5 * half_edges.len());
        let first = |vertex: usize| half_edges.partition_point(|[from, ..]| usize::from(*from) < vertex);
        indices.extend((0..=points.len()).map(|vertex| (points.len() + 1 + first(vertex)) as u16));
        indices.extend(half_edges.iter().map(|&[.., face]| face));
        let (face_starts, corners) = (indices.len() as u16, (indices.len() + faces.len() + 1) as u16);
        indices.push(corners);
        faces.iter().for_each(|(_, own)| indices.push(indices[indices.len() - 1] + own.len() as u16));
        indices.extend(faces.iter().flat_map(|(_, own)| own.iter().map(|&corner| corner as u16)));
        let edges = indices.len() as u16;
        for &[from, to, left] in half_edges.iter().filter(|[from, to, _]| from < to) {
            let twin = half_edges.get(half_edges.partition_point(|it| it[..2] < [to, from][..]));
            indices.extend(twin.filter(|it| it[..2] == [to, from]).into_iter().flat_map(|it| [from, to, left, it[2]]));
        }
        let (vectors, indices, planes) = (vectors.into(), indices.into(), planes as u16);
        Hull { vectors, planes, vertices, side_offsets, indices, faces: face_starts, corners, edges }
    }

    #[inline]
    pub fn arrays(&self) -> (&[Vec4], &[u16]) {
        (&self.vectors, &self.indices)
    }

    /// The range of `indices` whose start is given at a place there.
    #[inline]
    fn list_at(&self, place: usize) -> Range<usize> {
        self.indices[place].into()..self.indices[place + 1].into()
    }

    #[inline]
    fn vertex(&self, vertex: u16) -> Vec3A {
        Vec3A::from_vec4(self.vectors[usize::from(self.vertices) + usize::from(vertex)])
    }

    #[inline]
    pub fn vertices(&self) -> impl Iterator<Item = Vec3A> {
        self.vectors[self.vertices.into()..self.side_offsets.into()].iter().map(|&vertex| Vec3A::from_vec4(vertex))
    }

    #[inline]
    pub fn face_count(&self) -> usize {
        (self.vertices - self.planes).into()
    }

    /// A face's outward normal, and how far along that it lies.
    #[inline]
    pub fn plane(&self, face: usize) -> (Vec3A, f32) {
        let plane = self.vectors[usize::from(self.planes) + face];
        (Vec3A::from_vec4(plane), plane.w)
    }

    #[inline]
    pub fn corners(&self, face: usize) -> impl ExactSizeIterator<Item = Vec3A> {
        self.indices[self.list_at(usize::from(self.faces) + face)].iter().map(|&vertex| self.vertex(vertex))
    }

    #[inline]
    pub fn sides(&self, face: usize) -> impl Iterator<Item = Side> {
        let (corners, (facing, _)) = (self.list_at(usize::from(self.faces) + face), self.plane(face));
        let middle = self.corners(face).sum::<Vec3A>() / corners.len() as f32;
        corners.clone().map(move |corner| {
            let next = if corner + 1 < corners.end { corner + 1 } else { corners.start };
            let normal = side_normal(self.vertex(self.indices[corner]), self.vertex(self.indices[next]), facing);
            let nth = corner - usize::from(self.corners);
            let offset = self.vectors[usize::from(self.side_offsets) + nth / 4][nth % 4];
            Side { normal, offset, depth: offset - normal.dot(middle) }
        })
    }

    #[inline]
    fn edges(&self) -> &[[u16; 4]] {
        self.indices[self.edges.into()..].as_chunks().0
    }

    #[inline]
    pub fn edge_count(&self) -> usize {
        self.edges().len()
    }

    #[inline(always)]
    pub fn edge(&self, edge: usize) -> Edge {
        let [from, to, left, right] = self.edges()[edge];
        let (from, normals) = (self.vertex(from), [self.plane(left.into()).0, self.plane(right.into()).0]);
        Edge { from, along: self.vertex(to) - from, normals }
    }

    /// The edges of the faces that a point is in front of.
    #[inline]
    pub fn edges_seen_from(&self, point: Vec3A, seen: &mut EdgeList) {
        let planes = &self.vectors[self.planes.into()..self.vertices.into()];
        let is_seen: SmallVec<[bool; 32]> = planes.iter().map(|&it| Vec3A::from_vec4(it).dot(point) > it.w).collect();
        let (is_seen, mut count) = (&is_seen[..], 0);
        seen.resize(self.edge_count(), 0);
        let places = &mut seen[..];
        // With no branch, which would be mispredicted half the time.
        for (edge, &[_, _, left, right]) in (0..).zip(self.edges()) {
            places[count] = edge;
            count += usize::from(is_seen[usize::from(left)] | is_seen[usize::from(right)]);
        }
        seen.truncate(count);
    }

    /// How far it reaches along a direction.
    #[inline]
    pub fn extent(&self, direction: Vec3A) -> f32 {
        extent(&self.vectors[..self.planes.into()], direction)
    }

    /// Of the faces around the vertex that is farthest along a direction, the one that most nearly faces it.
    pub fn face_toward(&self, direction: Vec3A) -> usize {
        let (mut most, mut places) = (Vec4::MIN, Vec4::ZERO);
        for (nth, reach) in reaches(&self.vectors[..self.planes.into()], direction).enumerate() {
            (places, most) = (Vec4::select(reach.cmpgt(most), Vec4::splat(4.0 * nth as f32), places), most.max(reach));
        }
        let lane = most.cmpge(Vec4::splat(most.max_element())).bitmask().trailing_zeros().min(3) as usize;
        let vertex = (places[lane] as usize + lane).min(usize::from(self.side_offsets - self.vertices) - 1);
        let faces = self.indices[self.list_at(vertex)].iter().map(|&face| usize::from(face));
        let facing = faces.map(|face| (self.plane(face).0.dot(direction), face));
        facing.fold((f32::MIN, 0), |best, next| if next.0 > best.0 { next } else { best }).1
    }
}

/// How far each vertex of some [`Four`]s is along a direction.
#[inline]
fn reaches(fours: &[Vec4], direction: Vec3A) -> impl Iterator<Item = Vec4> {
    fours.as_chunks().0.iter().map(move |&four| Four(four).dot(direction))
}

#[inline]
fn extent(fours: &[Vec4], direction: Vec3A) -> f32 {
    reaches(fours, direction).fold(Vec4::MIN, Vec4::max).max_element()
}
