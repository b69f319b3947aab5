//! A structure, its loads and its latest answer.

use glam::Vec3;

use super::block::{Six, ZERO};
use super::buckling::Search;
use super::descent::{Descent, Progress};
use super::hierarchy::TooDear;
use super::islands::Loads;
use super::spring::{Spring, is_sound};
use super::system::System;
use super::{Buckling, Link, Load, Node, State, Stress};

/// Corrections after which a balance that rounding keeps spoiling is given up.
const MOST_ROUNDS: u32 = 8;
/// No link that joins is softer than this share of its elastic stiffness.
const SOFTEST: f32 = 1e-6;

/// The nodes and links, by their stable indices.
#[derive(Clone, Debug, Default)]
pub(super) struct Parts {
    pub nodes: Vec<Node>,
    pub live: Vec<bool>,
    /// Of each node, at its centre.
    pub motion: Vec<Six>,
    pub links: Vec<Link>,
    /// Of each link's stiffness; 0 if it is removed or unsound.
    shares: Vec<f32>,
    pub carried: Vec<(Vec3, Vec3)>,
}

impl Parts {
    pub fn joins(&self, link: usize) -> bool {
        self.shares[link] > 0.0 && self.links[link].nodes.iter().all(|&node| self.live[node as usize])
    }

    #[inline(always)]
    pub fn spring(&self, index: usize) -> Spring {
        let link = &self.links[index];
        Spring::new(
            link,
            [&self.nodes[link.nodes[0] as usize], &self.nodes[link.nodes[1] as usize]],
            self.shares[index],
        )
    }
}

#[derive(Clone, Debug, Default)]
enum Task {
    /// Finds what is out of balance, after this many corrections.
    Weigh(u32),
    Descend(u32, Box<Descent>),
    Screen,
    Search(Box<Search>),
    #[default]
    Solved,
    Stalled,
}

/// Nodes and links under load, in any one frame of reference. Indices stay as they are when something is removed.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    parts: Parts,
    loads: Loads,
    system: Option<Box<System>>,
    /// One that is out of date. Freeing it takes a while, which is left to the thread that solves.
    spent: Option<Box<System>>,
    too_dear: TooDear,
    task: Task,
    buckling: Option<Buckling>,
}

impl Frame {
    /// Returns its index. A node whose numbers are not finite is taken as removed.
    pub fn add_node(&mut self, node: Node) -> u32 {
        self.rebuild();
        self.parts.nodes.push(node);
        self.parts.live.push(node.center.is_finite() && node.mass.is_finite() && node.inertia.is_finite());
        self.parts.motion.push(ZERO);
        self.parts.nodes.len() as u32 - 1
    }

    /// Returns its index. Its nodes must have been added.
    pub fn add_link(&mut self, link: Link) -> u32 {
        self.rebuild();
        self.parts.links.push(link);
        self.parts.shares.push(if is_sound(&link) { 1.0 } else { 0.0 });
        self.parts.carried.push(Default::default());
        self.parts.links.len() as u32 - 1
    }

    /// Removes it with its links.
    pub fn remove_node(&mut self, node: u32) {
        if self.parts.live[node as usize] {
            self.rebuild();
            (self.parts.live[node as usize], self.parts.motion[node as usize]) = (false, ZERO);
        }
    }

    /// Removes it for good.
    pub fn remove_link(&mut self, link: u32) {
        self.set_share(link, 0.0);
    }

    /// Gives a link this share of its elastic stiffness, as when it has yielded.
    pub fn set_stiffness(&mut self, link: u32, share: f32) {
        self.set_share(link, if share > SOFTEST { share.min(1.0 / SOFTEST) } else { SOFTEST });
    }

    fn set_share(&mut self, link: u32, share: f32) {
        if self.parts.joins(link as usize) && self.parts.shares[link as usize] != share {
            self.rebuild();
            self.parts.shares[link as usize] = share;
        }
    }

    /// As it was added.
    pub fn node(&self, node: u32) -> &Node {
        &self.parts.nodes[node as usize]
    }

    /// As it was added.
    pub fn link(&self, link: u32) -> &Link {
        &self.parts.links[link as usize]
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
        self.parts.motion[node as usize]
    }

    /// Says where the next solve should start from. It changes the work, and not the answer.
    pub fn set_displacement(&mut self, node: u32, motion: [f64; 6]) {
        let is_free = self.parts.live[node as usize] && !self.node(node).fixed;
        if is_free && motion.iter().all(|value| value.is_finite()) {
            self.rebuild();
            self.parts.motion[node as usize] = motion;
        }
    }

    /// Whether the answer is up to date.
    pub fn state(&self) -> State {
        match self.task {
            Task::Solved => State::Solved,
            Task::Stalled => State::Stalled,
            _ => State::Working,
        }
    }

    /// The force, and the moment about its section's centre, that a link exerts on its first node.
    pub fn carried(&self, link: u32) -> (Vec3, Vec3) {
        if self.parts.joins(link as usize) { self.parts.carried[link as usize] } else { Default::default() }
    }

    /// What that makes in its section.
    pub fn stress(&self, link: u32) -> Stress {
        let (force, moment) = self.carried(link);
        self.link(link).section.stress(force, moment)
    }

    /// Sets a solved frame working again, to find how near it is to buckling.
    pub fn seek_buckling(&mut self) {
        if self.state() == State::Solved {
            self.task = Task::Screen;
        }
    }

    /// What the last search found, until anything changes. `None` if the frame is far from buckling.
    pub fn buckling(&self) -> Option<Buckling> {
        self.buckling
    }

    /// Frees the memory that only solving needs, unless a solve is under way.
    pub fn rest(&mut self) {
        if self.state() != State::Working {
            (self.system, self.spent) = (None, None);
        }
    }

    /// Works until it is done or has spent `budget`, which it may pass by one pass over the frame. Returns what it spent.
    pub fn advance(&mut self, budget: u64) -> u64 {
        let mut spent = 0;
        while spent < budget && self.state() == State::Working {
            spent += self.step().max(1);
        }
        spent
    }

    /// Keeps what a solve under way has gained, and starts another.
    fn interrupt(&mut self) {
        let task = std::mem::replace(&mut self.task, Task::Weigh(0));
        if let (Task::Descend(_, descent), Some(system)) = (task, &mut self.system) {
            system.commit(&descent.correction, &mut self.parts);
        }
        self.buckling = None;
    }

    fn rebuild(&mut self) {
        self.interrupt();
        self.spent = self.system.take().or(self.spent.take());
    }

    fn step(&mut self) -> u64 {
        let Frame { parts, task, .. } = self;
        let Some(system) = &mut self.system else {
            self.spent = None;
            let system = self.system.insert(Box::new(System::new(parts)));
            return 9 * system.network.size() + (parts.links.len() + parts.nodes.len()) as u64 / 2;
        };
        let pass = system.network.size();
        match task {
            Task::Weigh(round) => {
                let descent = Descent::new(system, parts, &self.loads);
                if descent.is_unloaded() {
                    self.unload();
                } else if *round > 0 && descent.is_balanced(system) {
                    self.publish();
                } else if *round == MOST_ROUNDS {
                    self.stall();
                } else {
                    *task = Task::Descend(*round, Box::new(descent));
                }
                2 * pass
            }
            Task::Screen => {
                *task = Search::new(system, parts).map_or(Task::Solved, |search| Task::Search(Box::new(search)));
                4 * pass
            }
            Task::Descend(..) | Task::Search(_) if !system.hierarchy.is_ready() => {
                system.hierarchy.prepare(&system.network, &mut self.too_dear)
            }
            Task::Descend(round, descent) => {
                let (progress, work) = descent.step(system);
                match progress {
                    Progress::Going => {}
                    Progress::Balanced => self.publish(),
                    Progress::Corrected => {
                        system.commit(&descent.correction, parts);
                        *task = Task::Weigh(*round + 1);
                    }
                    Progress::Failed => self.stall(),
                }
                work
            }
            Task::Search(search) => {
                let (ended, work) = search.step(system);
                if ended {
                    (self.buckling, *task) = (search.result(system, parts), Task::Solved);
                }
                work
            }
            Task::Solved | Task::Stalled => 0,
        }
    }

    fn publish(&mut self) {
        self.parts.carried.fill(Default::default());
        if let Some(system) = &self.system {
            for (edge, (&link, force)) in system.links.iter().zip(&system.forces).enumerate() {
                self.parts.carried[link as usize] = system.at_section(&self.parts, edge, force);
            }
        }
        self.task = Task::Solved;
    }

    fn unload(&mut self) {
        self.parts.motion.fill(ZERO);
        self.system.iter_mut().for_each(|system| system.forces.fill(ZERO));
        self.publish();
    }

    /// The next attempt starts from rest, in case this one went wrong from where it began.
    fn stall(&mut self) {
        self.parts.motion.fill(ZERO);
        (self.system, self.task) = (None, Task::Stalled);
    }
}
