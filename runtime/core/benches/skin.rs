//! Times deriving, reading and scattering a skin: one block of 8 × 8 × 8 cubes, then bodies of 10 and 100 of them.

mod common;

use common::{block, median_ms};
use glam::Vec3;
use sunder_core::links::{Placed, box_links};
use sunder_core::skin::{Align, Facing, Relief, Rule, Seat, derive, scatter};
use sunder_core::{Pose, Shape};

fn main() {
    let rule = |id: &str, relief| Rule { id: id.into(), relief: vec![relief], ..Rule::default() };
    let rules = [
        Rule { facing: Facing::Up, chance: 0.1, patch: 4, ..rule("masts", Relief::Flat) },
        Rule { seat: Seat::Planar, min_border: 1, stride: 2, chance: 0.5, ..rule("vents", Relief::Flat) },
        Rule { min_run: 3, align: Align::Run, chance: 0.6, patch: 4, ..rule("rails", Relief::Brink) },
        Rule { align: Align::Outward, chance: 0.5, ..rule("lamps", Relief::Spur) },
    ];
    let (shape, links) = (Shape::cuboid(Vec3::ONE), box_links(Vec3::ONE));

    println!("  parts  plates  decor  derive ms  with scatter ms  µs a plate");
    for (across, deep, runs) in [(1, 1, 1001), (10, 1, 101), (10, 10, 21)] {
        let centers = block(across, 1, deep).flat_map(|at| block(8, 8, 8).map(move |cell| at * 12.0 + cell));
        let parts: Vec<_> =
            centers.map(|at| Placed { shape: &shape, pose: Pose::at(at), links: &links, exits: &[] }).collect();
        let skin = derive(&parts);
        let (plates, decor) = (skin.plates.len(), scatter(&skin, &rules).decor.len());
        let derived = median_ms(runs, || derive(&parts));
        let whole = median_ms(runs, || scatter(&derive(&parts), &rules));
        let each = whole * 1e3 / plates as f64;
        println!("{:7} {plates:7} {decor:6} {derived:10.3} {whole:16.3} {each:11.3}", parts.len());
    }
}
