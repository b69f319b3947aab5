//! A structure, its loads and its latest solution.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::beam::{Beam, is_valid};
use super::block::{Vec6, ZERO};
use super::buckling::BucklingSearch;
use super::cg::{ConjugateGradient, Progress};
use super::islands::Loads;
use super::multigrid::FailedFactorizations;
use super::system::{LinkEdit, System};
use super::{Buckling, Link, Load, Node, State, Stress};

/// The most rounds of iterative refinement. After them the solve is abandoned.
const MAX_REFINEMENTS: u32 = 8;
/// The least stiffness of an active link, as a fraction of its elastic stiffness.
const MIN_STIFFNESS_SCALE: f32 = 1e-6;

/// The nodes and links, by their stable indices.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Structure {
    pub nodes: Vec<Node>,
    pub live: Vec<bool>,
    /// The displacement of each node's centre.
    pub displacement: Vec<Vec6>,
    pub links: Vec<Link>,
    /// The factor on each link's stiffness; 0 if it is removed or invalid.
    pub stiffness_scales: Vec<f32>,
    pub internal_forces: Vec<(Vec3, Vec3)>,
}

impl Structure {
    /// Whether one that was read from a file fits together.
    pub fn is_sound(&self) -> bool {
        let Structure { nodes, live, displacement, links, stiffness_scales, internal_forces } = self;
        let is_link = |(link, &scale): (&Link, &f32)| {
            link.nodes.iter().all(|&node| (node as usize) < nodes.len()) && (scale == 0.0 || is_valid(link))
        };
        [live.len(), displacement.len()] == [nodes.len(); 2]
            && [stiffness_scales.len(), internal_forces.len()] == [links.len(); 2]
            && links.iter().zip(stiffness_scales).all(is_link)
    }

    pub fn is_active(&self, link: usize) -> bool {
        self.stiffness_scales[link] > 0.0 && self.links[link].nodes.iter().all(|&node| self.live[node as usize])
    }

    #[inline(always)]
    pub fn beam(&self, index: usize) -> Beam {
        let link = &self.links[index];
        Beam::new(
            link,
            [&self.nodes[link.nodes[0] as usize], &self.nodes[link.nodes[1] as usize]],
            self.stiffness_scales[index],
        )
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) enum Task {
    /// Computes the residual, after this many rounds of refinement.
    ComputeResidual(u32),
    Iterate(u32, Box<ConjugateGradient>),
    ScreenBuckling,
    BucklingSearch(Box<BucklingSearch>),
    #[default]
    Solved,
    Stalled,
}

/// Nodes and links under load, in any one frame of reference. Indices stay as they are when something is removed.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub(super) structure: Structure,
    pub(super) loads: Loads,
    pub(super) system: Option<Box<System>>,
    /// An outdated system. Freeing it is slow, so that is left to the thread that solves.
    pub(super) stale_system: Option<Box<System>>,
    pub(super) failed_factorizations: FailedFactorizations,
    pub(super) task: Task,
    pub(super) buckling: Option<Buckling>,
}

impl Frame {
    /// Adds a node, and returns its index. A node with non-finite values counts as removed.
    pub fn add_node(&mut self, node: Node) -> u32 {
        self.invalidate_system();
        self.structure.nodes.push(node);
        self.structure.live.push(node.center.is_finite() && node.mass.is_finite() && node.inertia.is_finite());
        self.structure.displacement.push(ZERO);
        self.structure.nodes.len() as u32 - 1
    }

    /// Adds a link between existing nodes, and returns its index.
    pub fn add_link(&mut self, link: Link) -> u32 {
        self.invalidate_system();
        self.structure.links.push(link);
        self.structure.stiffness_scales.push(if is_valid(&link) { 1.0 } else { 0.0 });
        self.structure.internal_forces.push(Default::default());
        self.structure.links.len() as u32 - 1
    }

    /// Removes a node with its links.
    pub fn remove_node(&mut self, node: u32) {
        if self.structure.live[node as usize] {
            self.invalidate_system();
            (self.structure.live[node as usize], self.structure.displacement[node as usize]) = (false, ZERO);
        }
    }

    /// Removes a link permanently.
    pub fn remove_link(&mut self, link: u32) {
        self.set_stiffness_scale(link, 0.0);
    }

    /// Gives a link this share of its elastic stiffness, as when it has yielded.
    pub fn set_stiffness(&mut self, link: u32, scale: f32) {
        self.set_stiffness_scale(
            link,
            if scale > MIN_STIFFNESS_SCALE { scale.min(1.0 / MIN_STIFFNESS_SCALE) } else { MIN_STIFFNESS_SCALE },
        );
    }

    fn set_stiffness_scale(&mut self, link: u32, scale: f32) {
        if self.structure.is_active(link as usize) && self.structure.stiffness_scales[link as usize] != scale {
            self.interrupt();
            let before = std::mem::replace(&mut self.structure.stiffness_scales[link as usize], scale);
            match self.system.as_mut().filter(|system| system.can_edit()) {
                Some(system) => system.edit(&self.structure, LinkEdit { link, before, after: scale }),
                None => self.invalidate_system(),
            }
        }
    }

    /// How many nodes and how many links have been added.
    pub fn size(&self) -> (usize, usize) {
        (self.structure.nodes.len(), self.structure.links.len())
    }

    /// A node, as it was added.
    pub fn node(&self, node: u32) -> &Node {
        &self.structure.nodes[node as usize]
    }

    /// A link, as it was added.
    pub fn link(&self, link: u32) -> &Link {
        &self.structure.links[link as usize]
    }

    /// Replaces all loads; the same ones again change nothing.
    ///
    /// An island with no fixed node falls freely, spins about its own centre at `spin`, and is accelerated by whatever
    /// does not balance.
    pub fn set_loads(&mut self, gravity: Vec3, spin: Vec3, applied: &[Load]) {
        if (self.loads.gravity, self.loads.spin, &self.loads.applied[..]) != (gravity, spin, applied) {
            self.interrupt();
            self.loads = Loads { gravity, spin, applied: applied.to_vec() };
        }
    }

    /// How far a node's centre has moved, and how far it has turned. On a free island one node is held still.
    pub fn displacement(&self, node: u32) -> [f64; 6] {
        self.structure.displacement[node as usize]
    }

    /// Sets a node's initial guess for the next solve. It changes the work, and not the solution.
    pub fn set_displacement(&mut self, node: u32, displacement: [f64; 6]) {
        let is_free = self.structure.live[node as usize] && !self.node(node).fixed;
        if is_free && displacement.iter().all(|value| value.is_finite()) {
            self.invalidate_system();
            self.structure.displacement[node as usize] = displacement;
        }
    }

    /// Whether the solution is up to date.
    pub fn state(&self) -> State {
        match self.task {
            Task::Solved => State::Solved,
            Task::Stalled => State::Stalled,
            _ => State::Working,
        }
    }

    /// The force, and the moment about its section's centre, that a link exerts on its first node.
    pub fn internal_force(&self, link: u32) -> (Vec3, Vec3) {
        if self.structure.is_active(link as usize) {
            self.structure.internal_forces[link as usize]
        } else {
            Default::default()
        }
    }

    /// The stress in a link's section.
    pub fn stress(&self, link: u32) -> Stress {
        let (force, moment) = self.internal_force(link);
        self.link(link).section.stress(force, moment)
    }

    /// Starts a buckling analysis, if the frame is solved.
    pub fn analyse_buckling(&mut self) {
        if self.state() == State::Solved {
            self.task = Task::ScreenBuckling;
        }
    }

    /// What the last search found, until anything changes. `None` if the frame is far from buckling.
    pub fn buckling(&self) -> Option<Buckling> {
        self.buckling
    }

    /// Frees the memory that only solving needs, unless a solve is under way or the next change of a link could use it.
    pub fn release_solver_memory(&mut self) {
        if self.state() != State::Working && !self.system.as_ref().is_some_and(|system| system.can_edit()) {
            (self.system, self.stale_system) = (None, None);
        }
    }

    /// Solves until it is done or has used `budget`, which it may exceed by one pass over the frame. Returns the work
    /// done.
    pub fn advance(&mut self, budget: u64) -> u64 {
        let mut work = 0;
        while work < budget && self.state() == State::Working {
            work += self.step().max(1);
        }
        work
    }

    /// Commits the progress of the current solve, and restarts it.
    fn interrupt(&mut self) {
        let task = std::mem::replace(&mut self.task, Task::ComputeResidual(0));
        if let (Task::Iterate(_, cg), Some(system)) = (task, &mut self.system) {
            system.commit(&cg.correction, &mut self.structure);
        }
        self.buckling = None;
    }

    fn invalidate_system(&mut self) {
        self.interrupt();
        self.stale_system = self.system.take().or(self.stale_system.take());
    }

    fn step(&mut self) -> u64 {
        let Frame { structure, task, .. } = self;
        let Some(system) = &mut self.system else {
            self.stale_system = None;
            let system = self.system.insert(Box::new(System::new(structure)));
            return 9 * system.matrix.size() + (structure.links.len() + structure.nodes.len()) as u64 / 2;
        };
        let pass = system.matrix.size();
        if std::mem::take(&mut system.has_new_edits) {
            if system.has_same_islands(structure) {
                system.multigrid.follow(&system.matrix);
            } else {
                self.invalidate_system();
            }
            return 2 * pass;
        }
        match task {
            Task::ComputeResidual(round) => {
                let cg = ConjugateGradient::new(system, structure, &self.loads);
                if cg.is_unloaded() {
                    self.unload();
                } else if *round > 0 && cg.is_converged(system) {
                    self.publish();
                } else if *round >= MAX_REFINEMENTS {
                    self.stall();
                } else {
                    *task = Task::Iterate(*round, Box::new(cg));
                }
                2 * pass
            }
            Task::ScreenBuckling => {
                *task = BucklingSearch::new(system, structure)
                    .map_or(Task::Solved, |search| Task::BucklingSearch(Box::new(search)));
                4 * pass
            }
            Task::Iterate(..) | Task::BucklingSearch(_) if !system.multigrid.is_ready() => {
                system.multigrid.setup_step(&system.matrix, &mut self.failed_factorizations)
            }
            Task::Iterate(round, cg) => {
                let (progress, work) = cg.step(system);
                match progress {
                    Progress::Iterating => {}
                    Progress::Converged => self.publish(),
                    Progress::Corrected => {
                        system.commit(&cg.correction, structure);
                        *task = Task::ComputeResidual(round.saturating_add(1));
                    }
                    Progress::Failed => self.stall(),
                }
                work
            }
            Task::BucklingSearch(search) => {
                let (ended, work) = search.step(system);
                if ended {
                    (self.buckling, *task) = (search.result(system, structure), Task::Solved);
                }
                work
            }
            Task::Solved | Task::Stalled => 0,
        }
    }

    fn publish(&mut self) {
        self.structure.internal_forces.fill(Default::default());
        if let Some(system) = &self.system {
            for (edge, (&link, force)) in system.links.iter().zip(&system.forces).enumerate() {
                self.structure.internal_forces[link as usize] = system.at_section(&self.structure, edge, force);
            }
        }
        self.task = Task::Solved;
    }

    fn unload(&mut self) {
        self.structure.displacement.fill(ZERO);
        self.system.iter_mut().for_each(|system| system.forces.fill(ZERO));
        self.publish();
    }

    /// Abandons the solve. The next starts from zero displacement, in case the initial guess was the cause.
    fn stall(&mut self) {
        self.structure.displacement.fill(ZERO);
        (self.system, self.task) = (None, Task::Stalled);
    }
}
