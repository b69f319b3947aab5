//! How many sweeps each island gets in a substep. Sweeps end early once an island has converged.

use glam::Vec3;

use crate::islands::Islands;
use crate::solver::Bodies;

/// The most sweeps over an island, by the most constraints that it may have for them. A small one that needs many still costs little.
const SWEEPS: [(u32, u8); 3] = [(128, 12), (512, 4), (u32::MAX, FEWEST_SWEEPS)];
pub const FEWEST_SWEEPS: u8 = 2;
/// A tower of loose blocks is only as stiff as its sweeps make it, and would buckle with the usual number. It gets this many
/// if it has a fitting number of contacts, and is this many times as tall as it is wide.
pub const MOST_SWEEPS: u8 = 48;
const TOWER_CONTACTS: std::ops::Range<u32> = 32..768;
const SLENDERNESS: f32 = 4.0;

/// The bodies of an island.
#[derive(Clone, Copy)]
struct Extent {
    low: Vec3,
    high: Vec3,
    bodies: u32,
    has_joints: bool,
}

impl Extent {
    /// A plain column has no more contacts than bodies, and is solved directly.
    fn is_tower(&self, contacts: u32, gravity: Vec3) -> bool {
        let size = self.high - self.low;
        let up = gravity.abs().normalize_or_zero();
        let width = (size * (1.0 - up)).max_element();
        !self.has_joints && contacts > self.bodies + self.bodies / 2 && size.dot(up) > SLENDERNESS * width
    }
}

/// Sets each body's sweeps, once its island is known.
pub fn allot(bodies: &mut Bodies, islands: &mut Islands, has_joint: impl Fn(usize) -> bool) {
    let Bodies { states, sweeps, islands: roots, .. } = bodies;
    let mut extents = vec![Extent { low: Vec3::MAX, high: Vec3::MIN, bodies: 0, has_joints: false }; states.len()];
    let roots = || roots.iter().map(|&root| root as usize);
    for (body, root) in roots().enumerate().filter(|&(_, root)| TOWER_CONTACTS.contains(&islands.size(root))) {
        let (Extent { low, high, bodies, has_joints }, center) = (extents[root], states[body].start.center);
        let has_joints = has_joints || has_joint(body);
        extents[root] = Extent { low: low.min(center), high: high.max(center), bodies: bodies + 1, has_joints };
    }
    sweeps.clear();
    sweeps.extend(roots().map(|root| match islands.size(root) {
        _ if root == 0 => 0,
        size if extents[root].bodies > 0 && extents[root].is_tower(size, states[root].start.acceleration) => {
            MOST_SWEEPS
        }
        size => SWEEPS.iter().find(|(most, _)| size <= *most).map_or(FEWEST_SWEEPS, |&(_, sweeps)| sweeps),
    }));
}
