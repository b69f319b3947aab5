//! The scenes that every engine is given, and how a run of one is judged. Sunder's own `motion` bench includes this file.

use std::sync::LazyLock;
use std::time::Instant;

use sunder_core::fracture::{Cell, Pattern, shatter};

use super::{Quat, Vec3};

pub const FRICTION: f32 = 0.5;
/// The size of the static floor, whose top is at 0.
pub const FLOOR: Vec3 = Vec3::new(200.0, 1.0, 200.0);
/// A scene is run this often, and the fastest run counts.
const RUNS: usize = 3;
/// The tick after which its shape is judged.
const JUDGED_AT: u32 = 180;

pub enum Shape {
    Box(Vec3),
    Hull(Vec<Vec3>),
}

/// A body, which starts at rest and not turned. One with no density is static.
pub struct Item {
    pub shape: Shape,
    pub position: Vec3,
    pub density: Option<f32>,
}

/// A ball joint between two items, at a point of the world.
pub struct Link {
    pub items: [usize; 2],
    pub at: Vec3,
}

pub type Pose = (Vec3, Quat);

pub struct Scene {
    pub items: Vec<Item>,
    pub links: Vec<Link>,
    ticks: u32,
    /// Says how well the scene has held its shape.
    judge: fn(&Scene, &[Pose]) -> String,
}

/// An engine that holds one scene.
pub trait Engine {
    fn new(scene: &Scene) -> Self;
    /// Advances by 1/60 s.
    fn tick(&mut self);
    /// Those of the items, in their order.
    fn poses(&self) -> Vec<Pose>;
}

type Make = fn() -> Scene;

pub const SCENES: [(&str, Make); 8] = [
    ("1,000 boxes", || pile(10, |_| Shape::Box(Vec3::ONE))),
    ("4,840 boxes", || pile(22, |_| Shape::Box(Vec3::ONE))),
    ("1,000 hulls", || pile(10, hull)),
    ("4,840 hulls", || pile(22, hull)),
    ("1,000 pieces", || pile(10, piece)),
    ("5,290 pieces", || pile(23, piece)),
    ("pyramid", pyramid),
    ("100 chains", chains),
];

fn floor() -> Item {
    Item { shape: Shape::Box(FLOOR), position: Vec3::NEG_Y * FLOOR.y / 2.0, density: None }
}

/// 14 points on a sphere of 0.55 m, each from a hash of its number.
fn hull(nth: usize) -> Shape {
    let unit = |key: usize| {
        let mixed = (key as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 40) as f32 / (1 << 24) as f32
    };
    let point = |key: usize| {
        let (y, turn) = (2.0 * unit(2 * key) - 1.0, std::f32::consts::TAU * unit(2 * key + 1));
        Quat::from_rotation_y(turn) * Vec3::new((1.0 - y * y).sqrt(), y, 0.0) * 0.55
    };
    Shape::Hull((14 * nth..14 * nth + 14).map(point).collect())
}

/// One of the 200 cells of a broken block, scaled to reach 0.55 m from its centre.
fn piece(nth: usize) -> Shape {
    static CELLS: LazyLock<Vec<Cell>> = LazyLock::new(|| {
        shatter(&sunder_core::Shape::cuboid(Vec3::splat(4.0)), 200, Vec3::ZERO, 1, &Pattern::default())
    });
    let points = || CELLS[nth % CELLS.len()].shape.polyhedron().vertices();
    let scale = 0.55 / points().map(Vec3::length).fold(0.0, f32::max);
    Shape::Hull(points().map(|point| point * scale).collect())
}

/// Ten layers that fall. Every other one is shifted, so that they tumble and do not stand in columns.
fn pile(side: usize, shape: fn(usize) -> Shape) -> Scene {
    let item = |nth: usize| {
        let (x, y, z) = (nth % side, nth / side % 10, nth / (10 * side));
        let shift = 0.4 * (y % 2) as f32;
        let position = Vec3::new(x as f32 * 1.1 + shift, 1.0 + y as f32 * 1.5, z as f32 * 1.1 + shift);
        Item { shape: shape(nth), position, density: Some(1000.0) }
    };
    let judge = |scene: &Scene, poses: &[Pose]| {
        let depth = |(item, &(position, rotation)): (&Item, &Pose)| {
            let down = rotation.inverse() * Vec3::NEG_Y;
            let reach = match &item.shape {
                Shape::Box(size) => down.abs().dot(*size) / 2.0,
                Shape::Hull(points) => points.iter().map(|point| point.dot(down)).fold(f32::MIN, f32::max),
            };
            reach - position.y
        };
        format!("{:.1} mm into the floor", 1e3 * scene.items.iter().zip(poses).skip(1).map(depth).fold(0.0, f32::max))
    };
    let items = std::iter::once(floor()).chain((0..10 * side * side).map(item)).collect();
    Scene { items, links: Vec::new(), ticks: 180, judge }
}

/// A wall of cubes, 40 rows high. It is timed for the half second that passes before it may fall asleep.
fn pyramid() -> Scene {
    let row = |y: usize| (0..40 - y).map(move |x| Vec3::new(x as f32 * 1.02 + y as f32 * 0.51, 0.5 + y as f32, 0.0));
    let item = |position| Item { shape: Shape::Box(Vec3::ONE), position, density: Some(1000.0) };
    let judge = |scene: &Scene, poses: &[Pose]| {
        let moved = scene.items.iter().zip(poses).map(|(item, pose)| item.position.distance(pose.0));
        format!("a cube moved {:.1} mm", 1e3 * moved.fold(0.0, f32::max))
    };
    Scene {
        items: std::iter::once(floor()).chain((0..40).flat_map(row).map(item)).collect(),
        links: Vec::new(),
        ticks: 28,
        judge,
    }
}

/// Chains of 20 links that swing down from level. The last link of each weighs a hundred times what the others do.
fn chains() -> Scene {
    let (mut items, mut links) = (vec![floor()], Vec::new());
    for chain in 0..100 {
        let hook = Vec3::new(0.0, 12.0, chain as f32 - 50.0);
        items.push(Item { shape: Shape::Box(Vec3::splat(0.05)), position: hook, density: None });
        for link in 0..20 {
            let at = hook + Vec3::X * 0.4 * link as f32;
            let density = Some(if link == 19 { 1e5 } else { 1e3 });
            items.push(Item { shape: Shape::Box(Vec3::new(0.3, 0.08, 0.08)), position: at + Vec3::X * 0.2, density });
            links.push(Link { items: [items.len() - 2, items.len() - 1], at });
        }
    }
    let judge = |scene: &Scene, poses: &[Pose]| {
        let gap = |link: &Link| {
            let [a, b] = link.items.map(|nth| poses[nth].0 + poses[nth].1 * (link.at - scene.items[nth].position));
            a.distance(b)
        };
        let stretch = scene.links.chunks(20).map(|chain| chain.iter().map(gap).sum::<f32>());
        format!("8 m stretched by {:.1} mm", 1e3 * stretch.fold(0.0, f32::max))
    };
    Scene { items, links, ticks: 180, judge }
}

/// Runs a scene. Gives the mean milliseconds of a tick by the clock, how it has held its shape, and the engine.
pub fn measure<E: Engine>(scene: &Scene) -> (f64, String, E) {
    let run = |_| {
        let mut engine = E::new(scene);
        // The first tick builds the engine's trees.
        engine.tick();
        let start = Instant::now();
        (0..scene.ticks).for_each(|_| engine.tick());
        (start.elapsed().as_secs_f64() * 1e3 / f64::from(scene.ticks), engine)
    };
    let (time, mut engine) = (0..RUNS).map(run).min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a run");
    (scene.ticks..JUDGED_AT).for_each(|_| engine.tick());
    (time, (scene.judge)(scene, &engine.poses()), engine)
}
