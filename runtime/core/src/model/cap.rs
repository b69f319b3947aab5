//! The part of a cell's face that lies inside the model.
//!
//! The model's outline on the face need not form loops, so the face is swept into trapezoids between the outline's
//! segments, and the solid is asked about each.

use glam::{DVec2, DVec3};

use super::polygon::{Bounds, edges};
use super::solid::Solid;
use crate::polyhedron::Plane;

/// Segments compared for one face. An outline that takes more is a tangle, and the rest of the face stays open.
const MAX_WORK: usize = 4_000_000;

/// From left to right.
#[derive(Clone, Copy)]
struct Segment(DVec2, DVec2);

impl Segment {
    fn at(self, x: f64) -> DVec2 {
        DVec2::new(x, self.0.y + (self.1.y - self.0.y) * (x - self.0.x) / (self.1.x - self.0.x))
    }
}

/// Convex patches of the convex `window`, wound like it, where the solid passes through it.
///
/// Vertices within `band` of the window lie in it, as they do when the surface is shared out.
pub(super) fn cross_section(solid: &Solid, window: &[DVec3], normal: DVec3, band: f64) -> Vec<Vec<DVec3>> {
    // Turned by an odd angle, so that no edge of a square model runs along the sweep line.
    let (u, v) = normal.any_orthonormal_pair();
    let right = u * 0.96 + v * 0.28;
    let (up, origin) = (normal.cross(right), window[0]);
    let flatten = |point: DVec3| DVec2::new(right.dot(point - origin), up.dot(point - origin));
    let raise = |point: DVec2| origin + right * point.x + up * point.y;
    let frame: Vec<DVec2> = window.iter().map(|&point| flatten(point)).collect();
    let hair = solid.tolerance.band * 1e-3;

    let plane = Plane::through(origin, normal);
    // The solid is asked just clear of all that lies in the window, on both sides: the model's own surface is no cut.
    let mut lift = 0.0;
    let mut height = |point: DVec3| match plane.height(point) {
        height if height.abs() > band => height,
        height => {
            lift = height.abs().max(lift);
            0.0
        }
    };
    let outline = solid.near(Bounds::of(window.iter().copied()).grown(band)).filter_map(|triangle| {
        let corners = triangle.points.map(|point| (point, height(point)));
        // A triangle that only touches the window, from either side, leaves its edge there.
        let rises = corners.iter().any(|corner| corner.1 > 0.0);
        let is_clear = |height: f64| if rises { height > 0.0 } else { height < 0.0 };
        let crossing = edges(&corners).filter(|((_, before), (_, after))| is_clear(*before) != is_clear(*after));
        let mut ends = crossing.map(|((from, before), (to, after))| flatten(from.lerp(to, before / (before - after))));
        within(ends.next()?, ends.next()?, &frame, hair)
    });
    let segments = outline.chain(edges(&frame)).map(|(a, b)| if a.x < b.x { Segment(a, b) } else { Segment(b, a) });
    let mut segments: Vec<_> = segments.filter(|segment| segment.1.x - segment.0.x > hair).collect();
    segments.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));

    let patch = |mut corners: Vec<DVec2>| {
        let middle = corners.iter().sum::<DVec2>() / 4.0;
        corners.dedup_by(|a, b| a.distance(*b) <= hair);
        corners.truncate(corners.len() - usize::from(corners[0].distance(corners[corners.len() - 1]) <= hair));
        let is_solid = |side: f64| solid.contains(raise(middle) + normal * side * (lift + 10.0 * hair));
        let filled = corners.len() > 2 && is_solid(1.0) && is_solid(-1.0);
        filled.then(|| corners.into_iter().map(raise).collect())
    };
    trapezoids(&segments, hair).into_iter().filter_map(patch).collect()
}

/// The part of a segment inside a convex, counter-clockwise `frame`.
fn within(mut a: DVec2, mut b: DVec2, frame: &[DVec2], hair: f64) -> Option<(DVec2, DVec2)> {
    for (from, to) in edges(frame).filter(|(from, to)| from.distance(*to) > hair) {
        let [before, after] = [a, b].map(|end| (to - from).perp_dot(end - from));
        match (before < 0.0, after < 0.0) {
            (true, true) => return None,
            (true, false) => a = a.lerp(b, before / (before - after)),
            (false, true) => b = a.lerp(b, before / (before - after)),
            (false, false) => {}
        }
    }
    Some((a, b))
}

/// Every x at which a segment starts, ends or crosses another, in order.
fn stops(segments: &[Segment], hair: f64) -> Vec<f64> {
    let mut stops: Vec<f64> = segments.iter().flat_map(|segment| [segment.0.x, segment.1.x]).collect();
    let pairs = segments
        .iter()
        .enumerate()
        .flat_map(|(index, &a)| segments[index + 1..].iter().take_while(move |b| b.0.x < a.1.x).map(move |&b| (a, b)));
    for (a, b) in pairs.take(MAX_WORK) {
        let (left, right) = (b.0.x, a.1.x.min(b.1.x));
        let [before, after] = [left, right].map(|x| a.at(x).y - b.at(x).y);
        if before.min(after) < -hair && before.max(after) > hair {
            stops.push(left + (right - left) * before / (before - after));
        }
    }
    stops.sort_by(f64::total_cmp);
    stops.dedup_by(|later, earlier| *later - *earlier <= hair);
    stops
}

/// The spaces between neighbouring segments, each as wide as the same two bound it, counter-clockwise.
fn trapezoids(segments: &[Segment], hair: f64) -> Vec<Vec<DVec2>> {
    let stops = stops(segments, hair);
    let (mut found, mut active, mut started, mut work) = (Vec::new(), Vec::<usize>::new(), 0, 0);
    // For each segment: the one above it, and the x since which that has been so.
    let mut runs: Vec<Option<(usize, f64)>> = vec![None; segments.len()];
    for (index, &x) in stops.iter().enumerate() {
        let middle = stops.get(index + 1).map_or(f64::INFINITY, |next| (x + next) / 2.0);
        let starting = segments[started..].partition_point(|segment| segment.0.x < middle);
        active.extend(started..started + starting);
        started += starting;
        let ended: Vec<_> = active.extract_if(.., |at| segments[*at].1.x < middle).collect();
        active.sort_by(|&a, &b| segments[a].at(middle).y.total_cmp(&segments[b].at(middle).y));

        let above = active.iter().skip(1).copied().map(Some).chain([None]);
        for (lower, upper) in active.iter().copied().zip(above).chain(ended.into_iter().map(|at| (at, None))) {
            if runs[lower].map(|run| run.0) != upper
                && let Some((old, since)) = std::mem::replace(&mut runs[lower], upper.map(|upper| (upper, x)))
            {
                let (floor, roof) = (segments[lower], segments[old]);
                found.push(vec![floor.at(since), floor.at(x), roof.at(x), roof.at(since)]);
            }
        }
        work += active.len();
        if work > MAX_WORK {
            break;
        }
    }
    found
}
