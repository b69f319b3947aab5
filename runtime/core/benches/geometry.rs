//! Times the geometry that runs inside a tick, and the checks that run when a large body is spawned.

mod common;

use common::{block, median_ms};
use glam::Vec3;
use sunder_core::links::{self, Placed};
use sunder_core::{Pose, Shape, chunks, fracture};

fn report<T>(name: &str, runs: usize, work: impl FnMut() -> T) {
    println!("{:10.3} ms  {name}", median_ms(runs, work));
}

fn main() {
    let cube = Shape::cuboid(Vec3::ONE);
    for (name, shape) in [("a box", &cube), ("a sphere", &Shape::sphere(1.0))] {
        for count in [8, 256] {
            report(&format!("shatter {name} into {count}, with colliders"), 21, || {
                let cells = fracture::shatter(shape, count, Vec3::X, 1, &fracture::Pattern::default());
                cells.iter().map(|cell| cell.shape.collider().clone()).collect::<Vec<_>>()
            });
        }
    }

    let mut chunk: Vec<_> = block(6, 6, 6).map(|at| (cube.clone(), Pose::at(at))).collect();
    chunk.remove(100);
    report("merge a chunk of 215 boxes", 1001, || chunks::merge(&chunk));

    let centers: Vec<_> = block(50, 40, 50).collect();
    let sockets = links::box_links(Vec3::ONE);
    let place = |&at: &Vec3| {
        let exits: &[Vec3] = if at.y == 39.0 { &[Vec3::Y] } else { &[] };
        Placed { shape: &cube, pose: Pose::at(at), links: &sockets, exits }
    };
    let parts: Vec<_> = centers.iter().map(place).collect();
    let bonds = links::by_faces(&parts, 0.001);
    report("100,000 parts: partition", 3, || chunks::partition(&centers, 216));
    report("100,000 parts: mate", 3, || links::mate(&parts));
    report("100,000 parts: by_faces", 3, || links::by_faces(&parts, 0.001));
    report("100,000 parts: islands", 3, || links::islands(parts.len(), &bonds));
    report("100,000 parts: overlaps", 3, || links::overlaps(&parts, &bonds));
    report("100,000 parts: blocked_exits", 3, || links::blocked_exits(&parts));
}
