//! Puts exact contacts with wide, flat faces in the place of those that avian's narrow phase has just found, or lost.

use std::time::Instant;

use avian3d::collision::contact_types::{ContactEdgeFlags, ContactId, PackedFeatureId};
use avian3d::dynamics::solver::constraint_graph::ConstraintGraph;
use avian3d::dynamics::solver::islands::{BodyIslandNode, PhysicsIslands};
use avian3d::dynamics::solver::joint_graph::JointGraph;
use avian3d::prelude::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use sunder_core::flats::{self, Patch};
use sunder_core::parry3d::math::Pose;

use super::shared::Mirrored;
use crate::{DT, Phases};

/// Shapes this near are in contact even at rest, m.
const NEAR: f32 = 0.001;
/// Bits of a shape's place in a feature id. The two top bits stay clear, as they never are in an id of parry's.
const PLACE_BITS: u32 = 14;

/// How the contacts that were replaced in the last step ended it. The maps are only ever looked up.
#[derive(Resource, Default)]
struct Earlier {
    /// By pair: a manifold without its points.
    surfaces: HashMap<u32, ContactManifold>,
    /// By pair and feature ids: the impulses for the solver to start from.
    impulses: HashMap<(u32, u32, u32), (f32, Vec2)>,
}

type Motion = (
    &'static Position,
    &'static Rotation,
    &'static ComputedCenterOfMass,
    &'static LinearVelocity,
    &'static AngularVelocity,
    Option<&'static CollisionMargin>,
    Has<Mirrored>,
);

#[derive(SystemParam)]
struct Bodies<'w, 's> {
    colliders: Query<'w, 's, (&'static Collider, &'static Position, &'static Rotation)>,
    motions: Query<'w, 's, Motion>,
}

/// The exact patches of a pair, and what it takes to make avian's points of them.
struct Exact {
    patches: Vec<Patch>,
    /// Of the first collider.
    frame: Pose,
    sides: [Side; 2],
}

/// One body of a pair.
struct Side {
    /// From its centre of mass to the first collider's origin.
    arm: Vec3,
    velocity: Vec3,
    spin: Vec3,
    margin: f32,
    is_own: bool,
}

type EvenDisabled = Or<(With<Disabled>, Without<Disabled>)>;

/// Where avian keeps count of the manifolds that touch.
#[derive(SystemParam)]
struct Counts<'w, 's> {
    constraints: ResMut<'w, ConstraintGraph>,
    joints: ResMut<'w, JointGraph>,
    islands: Option<ResMut<'w, PhysicsIslands>>,
    nodes: Query<'w, 's, &'static mut BodyIslandNode, EvenDisabled>,
    watchers: Query<'w, 's, (), With<CollidingEntities>>,
}

pub(super) fn install(app: &mut App) {
    let before = remember.after(PhysicsStepSystems::BroadPhase).before(PhysicsStepSystems::NarrowPhase);
    let after = replace.after(PhysicsStepSystems::NarrowPhase).before(super::contacts::land_hits);
    app.init_resource::<Earlier>().add_systems(PhysicsSchedule, (before, after).ambiguous_with_all());
}

fn points(pair: &ContactPair) -> impl Iterator<Item = &ContactPoint> {
    pair.manifolds.iter().flat_map(|manifold| &manifold.points)
}

fn is_replaced(pair: &ContactPair) -> bool {
    points(pair).next().is_some_and(|point| point.feature_id1.0 >> (2 * PLACE_BITS) == 1)
}

fn surface(manifold: &ContactManifold) -> ContactManifold {
    ContactManifold { points: Vec::new(), ..*manifold }
}

fn remember(graph: Res<ContactGraph>, mut earlier: ResMut<Earlier>, mut phases: ResMut<Phases>) {
    let start = Instant::now();
    earlier.surfaces.clear();
    earlier.impulses.clear();
    for pair in graph.iter_active().filter(|pair| is_replaced(pair)) {
        earlier.surfaces.insert(pair.contact_id.0, surface(&pair.manifolds[0]));
        earlier.impulses.extend(points(pair).map(|point| {
            let impulses = (point.warm_start_normal_impulse, point.warm_start_tangent_impulse);
            ((pair.contact_id.0, point.feature_id1.0, point.feature_id2.0), impulses)
        }));
    }
    phases.interlude("contact hits", start);
}

fn replace(
    mut graph: ResMut<ContactGraph>,
    bodies: Bodies,
    mut counts: Counts,
    earlier: Res<Earlier>,
    mut phases: ResMut<Phases>,
) {
    let start = Instant::now();
    for nth in 0..graph.active_pairs().len() {
        let pair = &graph.active_pairs()[nth];
        let id = pair.contact_id;
        // A pair that has only now been woken still has the points that it fell asleep with.
        let known = pair.manifolds.first().or_else(|| earlier.surfaces.get(&id.0)).filter(|_| !is_replaced(pair));
        let Some((surface, exact)) = known.and_then(|known| Some((surface(known), bodies.exact(pair)?))) else {
            continue;
        };
        if exact.patches.len() > pair.manifolds.len() {
            counts.raise(&mut graph, id, exact.patches.len(), &surface);
        }
        exact.write(&mut graph.active_pairs_mut()[nth], &earlier);
    }
    phases.interlude("contact hits", start);
}

impl Bodies<'_, '_> {
    /// `None` if avian's answer stands: it is as good, or a game's hook has had its say, or both bodies are a game's.
    fn exact(&self, pair: &ContactPair) -> Option<Exact> {
        let colliders = self.colliders.get_many([pair.collider1, pair.collider2]).ok()?;
        let shapes = colliders.map(|(collider, ..)| &*collider.shape_scaled().0);
        if !flats::may_differ(shapes) || pair.flags.contains(ContactPairFlags::MODIFY_CONTACTS) {
            return None;
        }
        let [frame, other] = colliders.map(|(_, position, rotation)| Pose::from_parts(position.0, rotation.0));
        let side = |body: Option<Entity>| {
            let (position, rotation, center, velocity, spin, margin, is_own) = self.motions.get(body?).ok()?;
            let arm = frame.translation - position.0 - rotation.0 * center.0;
            Some(Side { arm, velocity: velocity.0, spin: spin.0, margin: margin.map_or(0.0, |it| it.0), is_own })
        };
        let (a, b) = side(pair.body1).zip(side(pair.body2)).filter(|(a, b)| a.is_own || b.is_own)?;
        let reach = (b.velocity.distance(a.velocity) * DT).max(NEAR) + a.margin + b.margin;
        let mut patches = flats::patches(shapes, &frame.inv_mul(&other), reach)?;
        let exact = Exact { patches: Vec::new(), frame, sides: [a, b] };
        patches.retain_mut(|patch| {
            patch.points.retain(|point| point.gap + exact.parting(point.at, patch.normal).min(0.0) * DT < reach);
            patch.thin();
            !patch.points.is_empty()
        });
        Some(Exact { patches, ..exact })
    }
}

impl Exact {
    /// How fast the two bodies move apart at a point of a patch.
    fn parting(&self, at: Vec3, normal: Vec3) -> f32 {
        let at = self.frame.rotation * at;
        let [a, b] = self.sides.each_ref().map(|side| side.velocity + side.spin.cross(side.arm + at));
        (b - a).dot(self.frame.rotation * normal)
    }

    /// Fills the manifolds that the pair has, with the deepest patches if they are too few.
    fn write(mut self, pair: &mut ContactPair, earlier: &Earlier) {
        if self.patches.len() > pair.manifolds.len() {
            self.patches.sort_by(|a, b| a.gap().total_cmp(&b.gap()));
        }
        let [a, b] = &self.sides;
        pair.manifolds.iter_mut().for_each(|manifold| manifold.points.clear());
        for (manifold, patch) in pair.manifolds.iter_mut().zip(&self.patches) {
            let places = patch.shapes.iter().fold(1, |id, place| (id << PLACE_BITS) | (place % (1 << PLACE_BITS)));
            manifold.normal = (self.frame.rotation * patch.normal).normalize();
            manifold.points.extend(patch.points.iter().map(|point| {
                let (at, depth) = (self.frame.rotation * point.at, a.margin + b.margin - point.gap);
                let impulses = earlier.impulses.get(&(pair.contact_id.0, places, point.id));
                let (pressed, rubbed) = impulses.copied().unwrap_or_default();
                ContactPoint {
                    normal_speed: self.parting(point.at, patch.normal),
                    warm_start_normal_impulse: pressed,
                    warm_start_tangent_impulse: rubbed,
                    feature_id1: PackedFeatureId(places),
                    feature_id2: PackedFeatureId(point.id),
                    ..ContactPoint::new(a.arm + at, b.arm + at, self.frame.translation + at, depth)
                }
            }));
        }
    }
}

impl Counts<'_, '_> {
    /// Gives a pair that touches, or did in the last step, as many manifolds as it needs.
    fn raise(&mut self, graph: &mut ContactGraph, id: ContactId, count: usize, surface: &ContactManifold) {
        let Some((edge, pair)) = graph.get_mut_by_id(id) else { return };
        let found = pair.manifolds.len();
        let is_watched =
            edge.events_enabled() || [pair.collider1, pair.collider2].iter().any(|&it| self.watchers.contains(it));
        // A game that has been told of the contact's end must be told of its next start, and only avian does that.
        if !pair.generates_constraints() || found == 0 && is_watched {
            return;
        }
        pair.manifolds.resize(count, surface.clone());
        (found..count).for_each(|_| self.constraints.push_manifold(edge, pair));
        if found == 0 {
            pair.flags.insert(ContactPairFlags::TOUCHING);
            edge.flags.insert(ContactEdgeFlags::TOUCHING);
            // The two were one island a moment ago, so both are awake.
            if let Some(islands) = &mut self.islands {
                islands.add_contact(id, &mut self.nodes, graph, &mut self.joints);
            }
        }
    }
}
