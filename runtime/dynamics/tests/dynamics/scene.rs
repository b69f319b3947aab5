//! Boxes over a level floor, with the least collision detection that the tests need: a corner against the floor, or
//! against the top of the box that it is said to lie on.

use glam::{Mat3, Quat, Vec3};
use proptest::test_runner::{Config, RngSeed};
use sunder_dynamics::*;

pub const G: f32 = 9.81;

pub fn config() -> Config {
    Config { cases: 24, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() }
}

pub struct Block {
    pub body: Body,
    pub size: Vec3,
    pub kg: f32,
    /// What its contact gave in the last step.
    pub given: ContactImpulses,
}

/// A block whose corners collide with the floor, or with the top of another block.
struct Pair {
    block: usize,
    under: Option<usize>,
    warm: ([usize; 4], ContactImpulses),
}

#[derive(Default)]
pub struct Scene {
    pub blocks: Vec<Block>,
    /// Each with the blocks that it joins; `None` is the world.
    pub joints: Vec<(Joint, [Option<usize>; 2], JointLoad)>,
    pub gravity: Vec3,
    pub friction: f32,
    pub restitution: f32,
    pub max_impulse: Option<f32>,
    pub settings: Settings,
    pairs: Vec<Pair>,
    solver: Solver,
}

impl Scene {
    pub fn on_earth() -> Scene {
        Scene { gravity: Vec3::NEG_Y * G, friction: 0.6, ..Scene::default() }
    }

    pub fn add(&mut self, center: Vec3, size: Vec3, kg: f32) -> usize {
        let square = size * size;
        let inverse_inertia = Mat3::from_diagonal(12.0 / kg / (square.element_sum() - square));
        let body = Body { center, inverse_mass: Vec3::splat(1.0 / kg), inverse_inertia, ..Body::default() };
        self.blocks.push(Block { body, size, kg, given: Default::default() });
        self.blocks.len() - 1
    }

    pub fn add_on(&mut self, under: Option<usize>, center: Vec3, size: Vec3, kg: f32) -> usize {
        let id = self.add(center, size, kg);
        self.collide(id, under);
        id
    }

    pub fn collide(&mut self, block: usize, under: Option<usize>) {
        self.pairs.push(Pair { block, under, warm: Default::default() });
    }

    fn body(&self, block: Option<usize>) -> Body {
        block.map_or_else(Body::default, |block| self.blocks[block].body)
    }

    pub fn join(&mut self, kind: JointKind, ends: [Option<usize>; 2], at: [Vec3; 2], axis: Vec3) -> &mut Joint {
        let bodies = ends.map(|end| self.body(end));
        let joint = Joint {
            bodies: [BodyIndex::STATIC; 2],
            anchors: [0, 1].map(|side| bodies[side].rotation.inverse() * (at[side] - bodies[side].center)),
            frames: bodies.map(|body| body.rotation.inverse() * Quat::from_rotation_arc(Vec3::X, axis)),
            kind,
            limits: None,
            motor: None,
            max_force: f32::INFINITY,
            max_torque: f32::INFINITY,
            state: JointState { position: at[0].distance(at[1]), ..JointState::default() },
        };
        self.joints.push((joint, ends, JointLoad::default()));
        &mut self.joints.last_mut().unwrap().0
    }

    /// The distance between a joint's anchors.
    pub fn span(&self, joint: usize) -> f32 {
        let (joint, ends, _) = &self.joints[joint];
        let [a, b] =
            [0, 1].map(|side| self.body(ends[side]).center + self.body(ends[side]).rotation * joint.anchors[side]);
        a.distance(b)
    }

    fn contact(&self, &Pair { block: id, under, warm }: &Pair, indices: &[BodyIndex]) -> (Contact, [usize; 4]) {
        let block = &self.blocks[id];
        let (base, height) = (self.body(under), under.map_or(0.0, |under| self.blocks[under].size.y / 2.0));
        let normal = base.rotation * Vec3::Y;
        let point = |corner: usize| {
            let signs = Vec3::from_array([1, 2, 4].map(|bit| if corner & bit == 0 { -0.5 } else { 0.5 }));
            let arm = block.body.rotation * (signs * block.size);
            let from_base = block.body.center - base.center + arm;
            let separation = from_base.dot(normal) - height;
            ContactPoint { position: arm - normal * (separation / 2.0), separation }
        };
        let mut corners: Vec<_> = (0..8).collect();
        corners.sort_by(|&a, &b| point(a).separation.total_cmp(&point(b).separation));
        corners[..4].sort_unstable();
        let corners: [usize; 4] = corners[..4].try_into().unwrap();
        let last = |corner| warm.0.iter().position(|&old| old == corner).map_or(0.0, |nth| warm.1.normal[nth]);
        let contact = Contact {
            centers: [base.center - block.body.center, Vec3::ZERO],
            points: corners.map(point),
            count: 4,
            friction: self.friction,
            restitution: self.restitution,
            max_impulse: self.max_impulse.unwrap_or(f32::INFINITY),
            warm_start: ContactImpulses { normal: corners.map(last), ..warm.1 },
            ..Contact::new([under.map_or(BodyIndex::STATIC, |under| indices[under]), indices[id]], normal)
        };
        (contact, corners)
    }

    pub fn step(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.solver.begin(self.settings);
            let indices: Vec<_> = self
                .blocks
                .iter()
                .map(|it| self.solver.add_body(Body { acceleration: self.gravity, ..it.body }))
                .collect();
            let contacts: Vec<_> = self.pairs.iter().map(|pair| self.contact(pair, &indices)).collect();
            self.solver.set_contacts(contacts.len(), |nth| contacts[nth].0);
            let mut whole: Vec<_> = self.joints.iter_mut().filter(|it| it.2.broke_at.is_none()).collect();
            for (joint, ends, _) in &whole {
                self.solver.add_joint(Joint {
                    bodies: ends.map(|it| it.map_or(BodyIndex::STATIC, |it| indices[it])),
                    ..*joint
                });
            }
            self.solver.solve();
            for (nth, (joint, _, load)) in whole.iter_mut().enumerate() {
                (*load, joint.state) = self.solver.joint_load(nth);
            }
            for (nth, (pair, (_, corners))) in self.pairs.iter_mut().zip(contacts).enumerate() {
                let (given, held) = self.solver.contact_impulses(nth);
                (self.blocks[pair.block].given, pair.warm) = (given, (corners, held));
            }
            for (Block { body, .. }, index) in self.blocks.iter_mut().zip(indices) {
                let motion = self.solver.motion(index);
                (body.center, body.rotation) =
                    (body.center + motion.translation, (motion.turn * body.rotation).normalize());
                (body.velocity, body.spin) = (motion.velocity, motion.spin);
            }
        }
    }

    fn own_momentum(body: &Body) -> Vec3 {
        body.rotation * (body.inverse_inertia.as_dmat3().inverse().as_mat3() * (body.rotation.inverse() * body.spin))
    }

    pub fn energy(&self) -> f32 {
        let of = |Block { body, kg, .. }: &Block| {
            kg * (body.velocity.length_squared() / 2.0 - self.gravity.dot(body.center))
                + body.spin.dot(Self::own_momentum(body)) / 2.0
        };
        self.blocks.iter().map(of).sum()
    }

    /// Linear, and angular about the origin.
    pub fn momentum(&self) -> (Vec3, Vec3) {
        self.blocks.iter().fold(Default::default(), |(linear, angular), Block { body, kg, .. }| {
            (linear + body.velocity * *kg, angular + body.center.cross(body.velocity * *kg) + Self::own_momentum(body))
        })
    }

    pub fn mass(&self) -> f32 {
        self.blocks.iter().map(|block| block.kg).sum()
    }
}

#[track_caller]
pub fn near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}
