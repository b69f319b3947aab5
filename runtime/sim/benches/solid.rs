//! What an impact on a large solid costs, and the memory that its cells take.
//!
//! An impact is timed as its whole tick, less a quiet tick, plus the meshes of the chunks that it changed.
//! So it includes the damage model, the search for islands, the mass and the colliders.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/sim/world.rs"]
mod world;

use std::alloc::System;
use std::hint::black_box;
use std::time::Instant;

use bevy::math::Vec3;
use cap::Cap;
use serde_json::json;
use sunder_core::Rng;
use sunder_sim::Simulation;
use world::{spawn, world};

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

const CELL: f32 = 0.125;
const IMPACTS: usize = 30;
/// Each impact is the least of this many runs of the same scene, which leaves out the machine's other work.
const RUNS: usize = 5;

fn timed(act: impl FnOnce()) -> f64 {
    let start = Instant::now();
    act();
    start.elapsed().as_secs_f64() * 1e3
}

/// The milliseconds of each impact, on a hollow capsule `scale` times as long, wide and thick as the 44 m one.
fn run(scale: f32, report: bool) -> Vec<f64> {
    let mut world: Simulation = world(json!({"gravity": [0, 0, 0]}));
    world.tick();
    let (heap, radius) = (HEAP.allocated(), 5.0 * scale);
    let solid = json!({"shape": {"capsule": [radius, 34.0 * scale]}, "hollow": 1.06 * scale, "cell": CELL});
    let mut body = None;
    let making = timed(|| {
        body = Some(spawn(world.sim_mut(), json!({"solid": solid, "rotation": {"roll": std::f32::consts::FRAC_PI_2}})));
        world.tick();
    });
    let (body, bytes) = (body.unwrap(), HEAP.allocated() - heap);
    let part = world.sim().solid_part(body).unwrap();
    let grid = &world.sim().solid(part).unwrap().grid;
    let (cells, own) = (grid.firm_cells() as f64, grid.bytes() as f64);

    let mut rng = Rng::new(1);
    let (mut costs, mut quiet, mut meshing) = (Vec::new(), Vec::new(), 0.0);
    for nth in 0..IMPACTS {
        let idle = (0..5).map(|_| timed(|| world.tick())).fold(f64::MAX, f64::min);
        let way = rng.direction();
        let from = Vec3::X * rng.range(-17.0, 17.0) * scale + way * 60.0 * scale;
        let point = world.sim().raycast(from, -way, 1e3, None).unwrap().point;
        // The reference's impacts removed 1 to 35 cells, and its hardest 321, with 742 more displaced.
        let removed = if nth % 10 == 9 { 321.0 + 742.0 } else { rng.range(1.0, 35.0) };
        let revision = world.sim().solid(part).unwrap().grid.revision();
        let tick = timed(|| {
            world.sim_mut().carve_volume(part, point, removed * CELL.powi(3));
            world.tick();
        });
        let grid = &world.sim().solid(part).unwrap().grid;
        let mesh = timed(|| grid.changed_since(revision).for_each(|chunk| drop(black_box(grid.mesh(chunk)))));
        costs.push(tick - idle + mesh);
        quiet.push(idle);
        meshing += mesh / IMPACTS as f64;
    }
    if report {
        println!("{:.0} m hull, {cells} cells, made in {making:.0} ms", 44.0 * scale);
        println!("  bytes a cell: {:.2} in voxels, {:.2} with colliders", own / cells, bytes as f64 / cells);
        println!("  a quiet tick: {:.2} ms; meshes of an impact: {meshing:.2} ms", median(&mut quiet));
    }
    costs
}

fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() {
    let [small, large] = [1.0, 10f32.cbrt()].map(|scale| {
        let least = |a: Vec<f64>, b: Vec<f64>| a.into_iter().zip(b).map(|(a, b)| a.min(b)).collect();
        let mut costs = (0..RUNS).map(|nth| run(scale, nth == 0)).reduce(least).unwrap();
        let middle = median(&mut costs);
        println!("  an impact: {middle:.2} ms at the median, {:.2} ms at worst", costs[IMPACTS - 1]);
        middle
    });
    println!("ten times the cells: {:.2} times the cost", large / small);
}
