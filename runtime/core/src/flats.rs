//! Exact contacts with the flat faces of wide shapes, such as floors.
//!
//! parry finds those of hulls, cylinders and capsules by iteration in single precision. On a face some metres wide its
//! answer is noisy and at times far off, and it takes only four corners of any face. Over a face no search is needed:
//! the normal is the face's, and the points are the corners that the other shape turns toward it.

use glam::Vec3;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::Pose;
use parry3d::query::{ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher};
use parry3d::shape::{ConvexPolyhedron, PolygonalFeature, Shape, ShapeType, TypedShape};
use smallvec::SmallVec;

/// A shape is wide from this length on, m.
const WIDE: f32 = 2.0;
/// A shape meets a face, and not its rim, unless it reaches this much lower beside the face than over it, m.
const OVERHANG: f32 = 0.002;
/// Points whose gaps agree to this are equally deep, m.
const LEVEL: f32 = 1e-4;

/// Where two convex shapes touch, or nearly do. It is in the frame of the first collider.
#[derive(Clone, Debug)]
pub struct Patch {
    /// Their places in their colliders.
    pub shapes: [u32; 2],
    /// From the first to the second.
    pub normal: Vec3,
    /// Never empty.
    pub points: Points,
}

/// The points of a patch.
pub type Points = SmallVec<[Point; 8]>;

/// One point of a patch.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    /// Midway between the two surfaces.
    pub at: Vec3,
    /// Below zero where they overlap.
    pub gap: f32,
    /// The same for as long as the same corner touches.
    pub id: u32,
}

/// One convex shape of a collider.
#[derive(Clone, Copy)]
struct Leaf<'a> {
    place: u32,
    pose: Pose,
    shape: &'a dyn Shape,
    length: f32,
}

/// All the patches of two colliders that are within `reach`, with the second placed by `pose` in the frame of the first.
/// `None` if parry's own are as good.
pub fn patches([first, second]: [&dyn Shape; 2], pose: &Pose, reach: f32) -> Option<Vec<Patch>> {
    let mut pairs = SmallVec::<[[Leaf; 2]; 4]>::new();
    let (inverse, near) = (pose.inverse(), |shape: &dyn Shape, pose: Pose| shape.compute_aabb(&pose).loosened(reach));
    for a in leaves(first, || near(second, *pose)) {
        let others = leaves(second, || near(a.shape, inverse * a.pose));
        pairs.extend(others.into_iter().map(|b| [a, Leaf { pose: *pose * b.pose, ..b }]));
    }
    let is_convex = pairs.iter().flatten().all(|leaf| leaf.shape.is_convex());
    (is_convex && pairs.iter().any(is_noisy)).then(|| pairs.iter().filter_map(|pair| patch(pair, reach)).collect())
}

fn length(shape: &dyn Shape) -> f32 {
    match shape.as_cuboid() {
        Some(cuboid) => 2.0 * cuboid.half_extents.max_element(),
        None => shape.compute_local_aabb().extents().max_element(),
    }
}

/// parry has closed forms for boxes and balls.
fn is_plain(shape: &dyn Shape) -> bool {
    matches!(shape.shape_type(), ShapeType::Cuboid | ShapeType::Ball)
}

/// Whether [`patches`] can have an answer for two colliders, wherever they are. It is much the quicker.
pub fn may_differ([first, second]: [&dyn Shape; 2]) -> bool {
    let all_plain = |shape: &dyn Shape| match shape.as_compound() {
        Some(compound) => compound.shapes().iter().all(|(_, leaf)| is_plain(&**leaf)),
        None => is_plain(shape),
    };
    length(first).max(length(second)) >= WIDE && !(all_plain(first) && all_plain(second))
}

fn is_noisy([a, b]: &[Leaf; 2]) -> bool {
    a.length.max(b.length) >= WIDE && !(is_plain(a.shape) && is_plain(b.shape))
}

/// The shapes of a collider; of a compound, only those in a region.
fn leaves(shape: &dyn Shape, region: impl FnOnce() -> Aabb) -> SmallVec<[Leaf<'_>; 4]> {
    let leaf = |place, pose, shape| Leaf { place, pose, shape, length: length(shape) };
    let Some(compound) = shape.as_compound() else { return [leaf(0, Pose::IDENTITY, shape)].into_iter().collect() };
    let member = |place: u32| {
        let (pose, shape) = &compound.shapes()[place as usize];
        leaf(place, *pose, &**shape)
    };
    compound.bvh().intersect_aabb(&region()).map(member).collect()
}

fn patch(pair: &[Leaf; 2], reach: f32) -> Option<Patch> {
    let [a, b] = pair;
    let (wide, other, sign) = if a.length >= b.length { (a, b, 1.0) } else { (b, a, -1.0) };
    let pose = wide.pose.inv_mul(&other.pose);
    let exact = is_noisy(pair).then(|| over_face(wide.shape, other.shape, &pose, reach)).flatten();
    let (normal, mut points) = exact.or_else(|| searched(wide.shape, other.shape, &pose, reach))?;
    points.iter_mut().for_each(|point| point.at = wide.pose * point.at);
    let normal = wide.pose.rotation * normal * sign;
    (!points.is_empty()).then_some(Patch { shapes: [a.place, b.place], normal, points })
}

/// parry's answer.
fn searched(first: &dyn Shape, second: &dyn Shape, pose: &Pose, reach: f32) -> Option<(Vec3, Points)> {
    let mut found = ContactManifold::<(), ()>::new();
    DefaultQueryDispatcher.contact_manifold_convex_convex(pose, first, second, None, None, reach, &mut found).ok()?;
    let normal = found.local_n1.try_normalize()?;
    let points = found.points.iter().map(|it| Point {
        at: it.local_p1 + normal * (it.dist / 2.0),
        gap: it.dist,
        id: it.fid1.0.rotate_left(15) ^ it.fid2.0,
    });
    Some((normal, points.collect()))
}

/// The contact with one face of `wide`, in its frame. `None` if the two meet anywhere else.
fn over_face(wide: &dyn Shape, other: &dyn Shape, pose: &Pose, reach: f32) -> Option<(Vec3, Points)> {
    let support = other.as_support_map()?;
    let (mut face, mut lowest) = (None, f32::MIN);
    // No point of a shape is lower than its lowest, so any one of them rules out most faces.
    let sample = support.support_point(pose, Vec3::Y);
    each_face(wide, |nth, normal, level| {
        if normal.dot(sample) - level > lowest {
            let gap = normal.dot(support.support_point(pose, -normal)) - level;
            if gap > lowest {
                (face, lowest) = (Some((nth, normal, level)), gap);
            }
        }
    });
    let (nth, normal, level) = face?;
    if wide.as_convex_polyhedron().is_some_and(|hull| !is_true(hull, nth, level)) {
        return None;
    }
    if lowest > reach {
        return Some((normal, Points::new()));
    }
    let mut points = underside(other, pose.rotation.inverse() * -normal)?;
    for point in &mut points {
        let corner = *pose * point.at;
        point.gap = normal.dot(corner) - level;
        point.at = corner - normal * (point.gap / 2.0);
    }
    keep_over(wide, nth, normal, &mut points);
    // The face is the nearest way out if the lowest point is over it, and no nearer to any other surface.
    let is_under = |point: &Point| depth_in(wide, point.at + normal * (point.gap / 2.0)) > -point.gap - OVERHANG;
    let proves = |point: &Point| point.gap < lowest + OVERHANG && (point.gap > -OVERHANG || is_under(point));
    points.iter().any(proves).then_some((normal, points))
}

/// How far inside a shape with flat faces a point lies.
fn depth_in(shape: &dyn Shape, point: Vec3) -> f32 {
    let mut depth = shape.as_cylinder().map_or(f32::MAX, |cylinder| cylinder.radius - point.with_y(0.0).length());
    each_face(shape, |_, normal, level| depth = depth.min(level - normal.dot(point)));
    depth
}

/// Visits each flat face with its place, its outward normal and how far out its plane lies.
fn each_face(shape: &dyn Shape, mut visit: impl FnMut(usize, Vec3, f32)) {
    let mut both =
        |axis: usize, half| [1.0, -1.0].into_iter().for_each(|way| visit(axis, Vec3::AXES[axis] * way, half));
    match shape.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => [1, 0, 2].into_iter().for_each(|axis| both(axis, cuboid.half_extents[axis])),
        TypedShape::Cylinder(cylinder) => both(1, cylinder.half_height),
        TypedShape::ConvexPolyhedron(hull) => {
            for (nth, face) in hull.faces().iter().enumerate() {
                visit(nth, face.normal, face.normal.dot(hull.points()[corners(hull, nth)[0] as usize]));
            }
        }
        _ => {}
    }
}

/// Whether a face lies in its plane, and all of the hull behind that. parry makes one face of several that are nearly
/// level, and the normal of a sliver can be far off.
fn is_true(hull: &ConvexPolyhedron, face: usize, level: f32) -> bool {
    let normal = hull.faces()[face].normal;
    let height = |point: &Vec3| normal.dot(*point) - level;
    normal.is_normalized()
        && corners(hull, face).iter().all(|&corner| height(&hull.points()[corner as usize]) > -OVERHANG)
        && hull.points().iter().all(|point| height(point) < OVERHANG)
}

/// Those of one face, counterclockwise.
fn corners(hull: &ConvexPolyhedron, face: usize) -> &[u32] {
    let face = &hull.faces()[face];
    &hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize..][..face.num_vertices_or_edges as usize]
}

/// The outline of the face, edge or point that a shape turns toward `down`, in its own frame. It has no gaps yet.
fn underside(shape: &dyn Shape, down: Vec3) -> Option<Points> {
    let point = |at, id| Point { at, gap: 0.0, id };
    if let Some(ball) = shape.as_ball() {
        return Some([point(down * ball.radius, 0)].into_iter().collect());
    }
    if let Some(hull) = shape.as_convex_polyhedron() {
        let lowest = greatest(0..hull.points().len(), |&nth| hull.points()[nth].dot(down))? as u32;
        let around = (0..hull.faces().len()).filter(|&face| corners(hull, face).contains(&lowest));
        let face = greatest(around, |&face| hull.faces()[face].normal.dot(down))?;
        return Some(corners(hull, face).iter().map(|&nth| point(hull.points()[nth as usize], nth)).collect());
    }
    let ((features, radius), mut feature) = (shape.as_polygonal_feature_map()?, PolygonalFeature::default());
    features.local_support_feature(down, &mut feature);
    Some(
        (0..feature.num_vertices)
            .map(|nth| point(feature.vertices[nth] + down * radius, feature.vids[nth].0))
            .collect(),
    )
}

fn greatest<T>(items: impl Iterator<Item = T>, measure: impl Fn(&T) -> f32) -> Option<T> {
    items.map(|item| (measure(&item), item)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, item)| item)
}

/// Cuts an outline down to what lies over one face of a shape.
fn keep_over(shape: &dyn Shape, face: usize, normal: Vec3, outline: &mut Points) {
    match shape.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => {
            for axis in (0..3).filter(|&axis| axis != face) {
                for (nth, way) in [1.0, -1.0].into_iter().enumerate() {
                    clip(outline, 2 * axis + nth, Vec3::AXES[axis] * way, cuboid.half_extents[axis]);
                }
            }
        }
        TypedShape::ConvexPolyhedron(hull) => {
            let corners = corners(hull, face);
            for (nth, (&from, &to)) in corners.iter().zip(corners.iter().cycle().skip(1)).enumerate() {
                let [from, to] = [from, to].map(|corner| hull.points()[corner as usize]);
                let outward = (to - from).cross(normal);
                clip(outline, nth, outward, outward.dot(from));
            }
        }
        TypedShape::Cylinder(cylinder) => {
            // The rim is cut as its tangent beside each point, which is near enough unless the cap is small.
            for (nth, point) in outline.clone().into_iter().enumerate() {
                clip(outline, nth, point.at.with_y(0.0).normalize_or_zero(), cylinder.radius);
            }
            if outline.iter().any(|point| point.at.with_y(0.0).length() > cylinder.radius + OVERHANG) {
                outline.clear();
            }
        }
        _ => outline.clear(),
    }
}

/// Cuts off what lies beyond the plane of one side.
fn clip(outline: &mut Points, side: usize, outward: Vec3, limit: f32) {
    let beyond = |point: &Point| outward.dot(point.at) - limit;
    if outline.iter().all(|point| beyond(point) <= 0.0) {
        return;
    }
    let whole = std::mem::take(outline);
    for (nth, from) in whole.iter().enumerate() {
        let to = &whole[(nth + 1) % whole.len()];
        let (here, there) = (beyond(from), beyond(to));
        outline.extend((here <= 0.0).then_some(*from));
        // An outline of two points has one edge, not two.
        if (here <= 0.0) != (there <= 0.0) && (whole.len(), nth) != (2, 1) {
            let (share, id) = (here / (here - there), from.id.rotate_left(10) ^ (side as u32 + 1));
            outline.push(Point { at: from.at.lerp(to.at, share), gap: from.gap + (to.gap - from.gap) * share, id });
        }
    }
}

impl Patch {
    /// The gap of its deepest point.
    pub fn gap(&self) -> f32 {
        self.points.iter().map(|point| point.gap).fold(f32::MAX, f32::min)
    }

    /// Keeps four points at most: a deepest one, the farthest from it, and the farthest on each side of those two.
    pub fn thin(&mut self) {
        let (points, deepest) = (&self.points, self.gap());
        let Some(first) = points.iter().position(|point| point.gap < deepest + LEVEL).filter(|_| points.len() > 4)
        else {
            return;
        };
        let farthest = |measure: &dyn Fn(Vec3) -> f32| {
            greatest(0..points.len(), |&nth| measure(points[nth].at - points[first].at)).unwrap_or(first)
        };
        let second = farthest(&Vec3::length_squared);
        let across = (points[second].at - points[first].at).cross(self.normal);
        let kept = [first, second, farthest(&|arm| arm.dot(across)), farthest(&|arm| -arm.dot(across))];
        self.points = (0..points.len()).filter(|nth| kept.contains(nth)).map(|nth| points[nth]).collect();
    }
}
