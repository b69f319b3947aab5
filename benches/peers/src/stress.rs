//! Blocks of 0.5 m concrete cubes, anchored under a strip five cubes wide, solved by Sunder and by NVIDIA Blast.
//!
//! Each starts from a built graph and no answer, and runs until it says that it has converged.

use blast_stress_solver as blast;
use cpu_time::ThreadTime;
use glam::{IVec3, Mat3, Vec2, Vec3};
use sunder_core::stress::{Frame, Link, Node, Section, State};

const SIDE: f32 = 0.5;
const MASS: f32 = 2400.0 * SIDE * SIDE * SIDE;
const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);
/// Milliseconds after which Blast is stopped.
const PATIENCE: f64 = 20_000.0;

struct Block {
    /// Centres, and whether each is an anchor.
    cubes: Vec<(Vec3, bool)>,
    /// Two cubes, and the axis from the first to the second.
    bonds: Vec<([u32; 2], Vec3)>,
}

impl Block {
    fn new(size: IVec3) -> Block {
        let (mut cubes, mut bonds) = (Vec::new(), Vec::new());
        for n in 0..size.element_product() {
            let cell = IVec3::new(n % size.x, n / size.x % size.z, n / size.x / size.z);
            cubes.push((Vec3::new(cell.x as f32, cell.z as f32, cell.y as f32) * SIDE, false));
            let behind = [(cell.x, 1, Vec3::X), (cell.y, size.x, Vec3::Z), (cell.z, size.x * size.z, Vec3::Y)];
            bonds.extend(
                behind.iter().filter(|it| it.0 > 0).map(|&(_, step, axis)| ([(n - step) as u32, n as u32], axis)),
            );
        }
        for n in (0..size.x * size.z).filter(|n| n % size.x < 5) {
            bonds.push(([cubes.len() as u32, n as u32], Vec3::Y));
            cubes.push((cubes[n as usize].0 - Vec3::Y * SIDE, true));
        }
        Block { cubes, bonds }
    }

    fn face(&self, ([first, _], axis): ([u32; 2], Vec3)) -> Vec3 {
        self.cubes[first as usize].0 + axis * SIDE / 2.0
    }

    /// Milliseconds, units of work, the share of the weight that the anchors are found to carry, and the milliseconds to solve it
    /// again without one bond.
    fn sunder(&self) -> (f64, u64, f32, f64) {
        let mut frame = Frame::default();
        for &(center, fixed) in &self.cubes {
            frame.add_node(Node { center, mass: MASS, inertia: Mat3::IDENTITY * MASS * SIDE * SIDE / 6.0, fixed });
        }
        for &(nodes, axis) in &self.bonds {
            let across = Vec3::new(axis.y, axis.z, axis.x);
            let section = Section::rectangle(self.face((nodes, axis)), axis, across, Vec2::splat(SIDE));
            frame.add_link(Link { nodes, section, modulus: [30e9; 2], is_between_cells: false });
        }
        let start = ThreadTime::now();
        frame.set_loads(GRAVITY, Vec3::ZERO, &[]);
        let work = frame.advance(u64::MAX);
        let peak = (0..self.bonds.len() as u32).map(|link| frame.stress(link).tension).fold(0.0, f32::max);
        let time = start.elapsed().as_secs_f64() * 1e3;
        assert!(frame.state() == State::Solved && peak > 0.0);
        let footings = (0..).zip(&self.bonds).filter(|(_, ([first, _], _))| self.cubes[*first as usize].1);
        let carried: f32 = footings.map(|(link, _)| frame.internal_force(link).0.y).sum();
        let start = ThreadTime::now();
        frame.remove_link(self.bonds.len() as u32 / 2);
        frame.advance(u64::MAX);
        let again = start.elapsed().as_secs_f64() * 1e3;
        (time, work, carried / (self.cubes.iter().filter(|cube| !cube.1).count() as f32 * MASS * GRAVITY.y), again)
    }

    /// Milliseconds, and whether it converged.
    fn blast(&self) -> (f64, bool) {
        let convert = |v: Vec3| blast::Vec3::new(v.x, v.y, v.z);
        let node = |&(center, fixed): &(Vec3, bool)| blast::NodeDesc {
            centroid: convert(center),
            mass: if fixed { 0.0 } else { MASS },
            volume: SIDE * SIDE * SIDE,
        };
        let bond = |&([node0, node1], axis): &([u32; 2], Vec3)| blast::BondDesc {
            centroid: convert(self.face(([node0, node1], axis))),
            normal: convert(axis),
            area: SIDE * SIDE,
            node0,
            node1,
        };
        let (nodes, bonds): (Vec<_>, Vec<_>) =
            (self.cubes.iter().map(node).collect(), self.bonds.iter().map(bond).collect());
        let mut solver =
            blast::ExtStressSolver::new(&nodes, &bonds, &Default::default()).expect("Blast takes the block");
        let start = ThreadTime::now();
        loop {
            solver.add_gravity(convert(GRAVITY));
            solver.update();
            let time = start.elapsed().as_secs_f64() * 1e3;
            if solver.converged() || time > PATIENCE {
                return (time, solver.converged());
            }
        }
    }
}

fn main() {
    println!("\nStress, to convergence\n");
    println!(
        "| Cubes | Blast, ms | Sunder, ms | Times faster | µs a bond | ns a unit of work | Weight on the anchors | Less one bond, ms |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for ([x, y, z], runs) in [([10, 10, 10], 31), ([20, 25, 20], 1), ([40, 62, 40], 1)] {
        let block = Block::new(IVec3::new(x, y, z));
        let (mut theirs, mut ours): (Vec<_>, Vec<_>) = (0..runs).map(|_| (block.blast(), block.sunder())).unzip();
        theirs.sort_by(|a, b| a.0.total_cmp(&b.0));
        ours.sort_by(|a, b| a.0.total_cmp(&b.0));
        let ((theirs, converged), (ours, work, weight, again)) = (theirs[runs / 2], ours[runs / 2]);
        let (over, ratio) = (if converged { "" } else { "over " }, theirs / ours);
        let (each, unit) = (ours * 1e3 / block.bonds.len() as f64, ours * 1e6 / work as f64);
        println!(
            "| {x}×{y}×{z} | {over}{theirs:.1} | {ours:.2} | {over}{ratio:.1} | {each:.2} | {unit:.1} | {weight:.4} | {again:.2} |"
        );
    }
}
