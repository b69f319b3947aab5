//! What an impact on a large solid costs, and the memory that its cells take.
//!
//! An impact is timed as the tick in which it lands and the next, less two quiet ticks, plus the meshes of the chunks
//! that it changed. So it includes the contact, the ledger, the search for islands, the mass and the colliders.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/sim/world.rs"]
mod world;

use std::alloc::System;
use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;
use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use bevy::math::Vec3;
use cap::Cap;
use serde_json::json;
use sunder_content::{Catalog, DataStage, Definitions, Diagnostic, FileRef, ModSet, Search, Settings, load};
use sunder_core::Rng;
use sunder_sim::{DT, Scope, Simulation};
use world::{def, spawn};

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

const CELL: f32 = 0.125;
const IMPACTS: usize = 30;
/// Runs of the same scene. Each is reported by itself.
const RUNS: usize = 3;

struct NoScripts;

impl DataStage for NoScripts {
    fn run(&mut self, _: &Arc<ModSet>, _: &FileRef, _: &mut Definitions, _: &Settings) -> Vec<Diagnostic> {
        Vec::new()
    }
}

fn timed(act: impl FnOnce()) -> f64 {
    let start = Instant::now();
    act();
    start.elapsed().as_secs_f64() * 1e3
}

fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The milliseconds of each impact, on a hollow steel capsule `scale` times as long, wide and thick as the 44 m one.
fn run(catalog: &Arc<Catalog>, scale: f32, report: bool) -> Vec<f64> {
    let mut world = Simulation::new(catalog.clone(), 1);
    world.sim_mut().set(Scope::World, &def(json!({"gravity": [0, 0, 0]}))).unwrap();
    world.tick();
    let (heap, start) = (HEAP.allocated(), Instant::now());
    let solid = json!({"shape": {"capsule": [5.0 * scale, 34.0 * scale]}, "hollow": 1.06 * scale, "cell": CELL});
    let hull = json!({"solid": solid, "material": "steel", "model": "energy", "rotation": {"roll": FRAC_PI_2}});
    let hull = spawn(world.sim_mut(), hull);
    world.tick();
    let (making, bytes) = (start.elapsed(), HEAP.allocated() - heap);
    let part = world.sim().solid_part(hull).unwrap();
    let grid = &world.sim().solid(part).unwrap().grid;
    let (cells, own) = (grid.firm_cells() as f64, grid.bytes() as f64);

    let (mut rng, mut phases) = (Rng::new(1), BTreeMap::<_, Vec<f64>>::new());
    let [mut costs, mut quiet, mut meshes, mut removed] = [const { Vec::new() }; 4];
    for nth in 0..IMPACTS {
        let way = rng.direction();
        let from = (Vec3::X * rng.range(-17.0, 17.0) + way * 60.0) * scale;
        let hit = world.sim().raycast(from, -way, 1e3, None).unwrap();
        // Sized for the reference's impacts, which removed 1 to 35 cells, and at the hardest 321, with 742 displaced.
        let (radius, speed) = if nth % 10 == 9 { (0.9, 250.0) } else { (0.4, rng.range(25.0, 130.0)) };
        let position = hit.point + hit.normal * (radius + speed * DT * 1.5);
        let (position, velocity) = (position.to_array(), (hit.normal * -speed).to_array());
        let idle = (0..5).map(|_| timed(|| world.tick())).fold(f64::MAX, f64::min);
        let ball =
            json!({"shape": {"sphere": radius}, "material": "steel", "position": position, "velocity": velocity});
        spawn(world.sim_mut(), ball);
        world.tick();

        let grid = &world.sim().solid(part).unwrap().grid;
        let (revision, volume) = (grid.revision(), grid.exact_volume());
        let before: Vec<_> = world.phases().iter().collect();
        let ticks = timed(|| (0..2).for_each(|_| world.tick()));
        for ((phase, after), (_, before)) in world.phases().iter().zip(before) {
            phases.entry(phase).or_default().push((after - before).as_secs_f64() * 1e3);
        }
        let grid = &world.sim().solid(part).unwrap().grid;
        let mesh = timed(|| grid.changed_since(revision).for_each(|chunk| drop(black_box(grid.mesh(chunk)))));
        removed.push((volume - grid.exact_volume()) / f64::from(grid.cell_volume()));
        costs.push(ticks - 2.0 * idle + mesh);
        quiet.push(idle);
        meshes.push(mesh);

        let others: Vec<_> = world.sim().bodies().map(|(id, _)| id).filter(|&id| id != hull).collect();
        others.into_iter().for_each(|id| world.sim_mut().despawn(id));
    }
    if report {
        println!("{:.0} m hull, {cells} cells, made in {} ms", 44.0 * scale, making.as_millis());
        println!("  bytes a cell: {:.2} in voxels, {:.2} with colliders", own / cells, bytes as f64 / cells);
        let middle = median(&mut removed);
        println!("  cells removed: {:.1} to {:.0}, median {middle:.0}", removed[0], removed[IMPACTS - 1]);
        println!("  a quiet tick: {:.2} ms; an impact's meshes: {:.2} ms", median(&mut quiet), median(&mut meshes));
        phases.iter_mut().for_each(|(phase, times)| println!("    {phase}: {:.2} ms", median(times)));
    }
    costs
}

fn main() {
    let catalog = load(&Search { paths: vec!["../../mods/base".into()], ..Search::default() }, &mut NoScripts).catalog;
    let [small, large] = [1.0, 10f32.cbrt()].map(|scale| {
        let medians = (0..RUNS).map(|nth| {
            let mut costs = run(&catalog, scale, nth == 0);
            let middle = median(&mut costs);
            println!("  an impact: {middle:.2} ms at the median, {:.2} ms at worst", costs[IMPACTS - 1]);
            middle
        });
        median(&mut medians.collect::<Vec<_>>())
    });
    println!("ten times the cells: {:.2} times the cost", large / small);
}
