//! Breaks a 1 × 2 × 1 m box with Sunder and with bevy_carnage, in turns, and prints the median times.

use std::hint::black_box;

use bevy::math::{Mat4, Vec3, primitives::Cuboid};
use bevy::mesh::Mesh;
use bevy_carnage::{CutSettings, ProxyCell, fracture_mesh};
use cpu_time::ThreadTime;
use sunder_core::Shape;
use sunder_core::fracture::{Cell, Finish, Pattern, shatter};

const SIZE: Vec3 = Vec3::new(1.0, 2.0, 1.0);
const COUNTS: [usize; 4] = [12, 64, 256, 1024];
/// Each run has its own seed.
const RUNS: u32 = 31;

/// The pieces and the triangles that one break made.
type Output = (usize, usize);

fn cells(count: usize, seed: u32, finish: Finish) -> Vec<Cell> {
    let shape = Shape::cuboid(SIZE).with_finish(finish);
    shatter(&shape, count, Vec3::new(0.5, 0.3, 0.0), seed.into(), &Pattern::default())
}

fn sunder(count: usize, seed: u32, finish: Finish) -> Output {
    let meshes: Vec<_> = black_box(cells(count, seed, finish).iter().map(|cell| cell.shape.mesh()).collect());
    (meshes.len(), meshes.iter().map(|mesh| (mesh.outer.indices.len() + mesh.cut.indices.len()) / 3).sum())
}

fn carnage(count: usize, seed: u32, flat: bool) -> Output {
    let body = Mesh::from(Cuboid::from_size(SIZE));
    // No least size and no least depth, or it stops short of the count.
    let mut settings = CutSettings { max_depth: 64, ..CutSettings::new(count, 0.0, seed) };
    if flat {
        (settings.cap_relief, settings.soften) = (0.0, 0.0);
    }
    let proxy = [ProxyCell::from_box(Vec3::ZERO, SIZE / 2.0)];
    let pieces = black_box(fracture_mesh(&[(&body, Mat4::IDENTITY)], &proxy, &settings).into_leaves());
    let meshes = pieces.iter().flat_map(|piece| piece.outer.iter().chain(&piece.cap));
    let corners = meshes.map(|mesh| mesh.indices().map_or(mesh.count_vertices(), |indices| indices.len()));
    (pieces.len(), corners.sum::<usize>() / 3)
}

/// The median milliseconds of each contender, and its output in that run. Turns spread the machine's noise evenly.
fn race<const N: usize>(contenders: [&dyn Fn(u32) -> Output; N]) -> [(f64, Output); N] {
    let mut runs = [const { Vec::new() }; N];
    for seed in 0..RUNS {
        for (contender, runs) in contenders.iter().zip(&mut runs) {
            let start = ThreadTime::now();
            let output = contender(seed);
            runs.push((start.elapsed().as_secs_f64() * 1e3, output));
        }
    }
    runs.map(|mut runs| {
        runs.sort_by(|a, b| a.0.total_cmp(&b.0));
        runs[runs.len() / 2]
    })
}

fn main() {
    let worn = Finish { roughness: 0.3, rounding: 0.5 };
    for (title, finish, flat) in [("Flat faces", Finish::default(), true), ("Rough and rounded", worn, false)] {
        println!("\n{title}, with meshes\n");
        println!("| Pieces | bevy_carnage, ms | Pieces | Triangles | Sunder, ms | Triangles | Times faster |");
        println!("|---|---|---|---|---|---|---|");
        for count in COUNTS {
            let [(theirs, (pieces, their_triangles)), (ours, (_, triangles))] =
                race([&|seed| carnage(count, seed, flat), &|seed| sunder(count, seed, finish)]);
            let ratio = theirs / ours;
            println!("| {count} | {theirs:.2} | {pieces} | {their_triangles} | {ours:.3} | {triangles} | {ratio:.1} |");
        }
    }
    println!("\nCells alone\n\n| Pieces | Sunder, ms | µs a cell |\n|---|---|---|");
    for count in COUNTS.into_iter().chain([4096]) {
        let [(ours, _)] = race([&|seed| (black_box(cells(count, seed, Finish::default())).len(), 0)]);
        println!("| {count} | {ours:.3} | {:.1} |", ours * 1e3 / count as f64);
    }
}
