//! The methods that read the world.

use std::sync::Arc;

use bevy::math::Vec3;
use smallvec::SmallVec;
use sunder_content::{Catalog, Diagnostic, Key, Name, Solid, Tuned};
use sunder_core::{Pose, Shape};
use sunder_world::{
    Body, BodyId, Bond, BondId, Filter, Handle, Joint, JointId, Part, PartId, RayHit, RoundId, Scope, Target,
    VoxelInfo, Zone, ZoneId,
};

use super::{Outcome, Sim, SimExt, digest};
use crate::cutting::{self, StrikeDef};
use crate::debris::Workload;
use crate::event::{Chain, Event, Subject};
use crate::motion::BodyContact;
use crate::navigation::{Path, PathOptions};
use crate::round::Round;
use crate::stress::{BondStress, Forecast};
use crate::{damage, thermal, zones};

impl Sim {
    /// The definitions in force.
    pub fn catalog(&self) -> &Arc<Catalog> {
        self.world.catalog()
    }

    /// The run's seed.
    pub fn seed(&self) -> u64 {
        self.world.seed()
    }

    /// Returns the number of the current tick.
    pub fn tick(&self) -> u64 {
        self.world.tick()
    }

    /// How the scenario ended, once it has.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// The events delivered in the last tick, in order, without `tick` itself.
    pub fn delivered(&self) -> &[Event] {
        self.events.delivered()
    }

    /// A hash of every body, part, bond, mark, joint and round, the count of events, the HUD and the outcome.
    pub fn digest(&self) -> u64 {
        digest::digest(self)
    }

    /// Whether the thing still exists.
    #[inline]
    pub fn alive(&self, handle: impl Into<Handle>) -> bool {
        self.liveness(handle.into()) == Some(true)
    }

    /// A body that is alive, or whose last events are still to be delivered.
    #[inline]
    pub fn body(&self, id: BodyId) -> Option<&Body> {
        self.world.body(id)
    }

    /// A part that is alive, or whose last events are still to be delivered.
    #[inline]
    pub fn part(&self, id: PartId) -> Option<&Part> {
        self.world.part(id)
    }

    /// A bond that is alive, or whose last events are still to be delivered.
    pub fn bond(&self, id: BondId) -> Option<&Bond> {
        self.world.bond(id)
    }

    /// A joint that is alive, or whose last events are still to be delivered.
    pub fn joint(&self, id: JointId) -> Option<&Joint> {
        self.world.joint(id)
    }

    /// A zone that is alive, or whose last events are still to be delivered.
    pub fn zone(&self, id: ZoneId) -> Option<&Zone> {
        self.world.zone(id)
    }

    /// A round that is in flight, or whose last events are still to be delivered.
    pub fn round(&self, id: RoundId) -> Option<&Round> {
        self.rounds.get(id)
    }

    /// The live bodies, oldest first.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = (BodyId, &Body)> {
        self.world.bodies()
    }

    /// The live joints.
    pub fn joints(&self) -> impl Iterator<Item = (JointId, &Joint)> {
        self.world.joints()
    }

    /// The live zones.
    pub fn zones(&self) -> impl Iterator<Item = (ZoneId, &Zone)> {
        self.world.zones()
    }

    /// The rounds in flight.
    pub fn rounds(&self) -> impl Iterator<Item = (RoundId, &Round)> {
        self.rounds.iter()
    }

    /// The oldest live body called `name`.
    pub fn find(&self, name: &str) -> Option<BodyId> {
        self.world.find(name)
    }

    /// A body's parts in the order of placement, without its fixtures.
    pub fn parts_of(&self, body: BodyId) -> impl Iterator<Item = PartId> + '_ {
        self.world.parts_of(body)
    }

    /// A part's place in the world.
    pub fn part_pose(&self, id: PartId) -> Option<Pose> {
        self.world.part_pose(id)
    }

    /// The live bonds of a part.
    pub fn bonds_of(&self, part: PartId) -> SmallVec<[BondId; 6]> {
        self.world.bonds_of(part)
    }

    /// The live bonds of a body, each once.
    pub fn bonds_in(&self, body: BodyId) -> impl Iterator<Item = BondId> + '_ {
        self.world.bonds_in(body)
    }

    /// The first part along a ray, passing through the body `ignore`.
    pub fn raycast(&self, from: Vec3, direction: Vec3, distance: f32, ignore: Option<BodyId>) -> Option<RayHit> {
        self.world.raycast(from, direction, distance, ignore)
    }

    /// The point of a live target that is nearest to `point`, which is `point` itself if that is inside.
    pub fn closest(&self, target: Target, point: Vec3) -> Option<(PartId, Vec3)> {
        self.world.closest(target, point)
    }

    /// The live bodies that come within `radius` of `point`, oldest first.
    pub fn bodies_near(&self, point: Vec3, radius: f32) -> Vec<BodyId> {
        self.world.bodies_near(point, radius)
    }

    /// The value of a key in a scope, be it the scope's own or a wider one's.
    pub fn get(&self, scope: Scope, key: Key) -> Tuned {
        self.world.get(scope, key)
    }

    /// The value in a scope of a key that a mod has declared.
    pub fn get_declared(&self, scope: Scope, key: &sunder_content::KeyDef) -> sunder_content::Value {
        key.value(self.world.get_declared(scope, &key.id))
    }

    /// Gravity outside every zone, m/s².
    pub fn gravity(&self) -> Vec3 {
        self.world.gravity()
    }

    /// The voxels of a part, if it is a solid.
    pub fn solid(&self, part: PartId) -> Option<&Solid> {
        self.world.solid(part)
    }

    /// The live parts that are solids.
    pub fn solids(&self) -> impl Iterator<Item = PartId> + '_ {
        self.world.solids()
    }

    /// The one part of a body, if that is a solid.
    pub fn solid_part(&self, body: BodyId) -> Option<PartId> {
        self.world.solid_part(body)
    }

    /// The cell of a solid at a point of the world, if it has any matter.
    pub fn voxel(&self, body: BodyId, point: Vec3) -> Result<Option<VoxelInfo>, Diagnostic> {
        self.world.voxel(body, point)
    }

    /// What a target has left: 0 if it is dead, infinite if nothing breaks it.
    pub fn health(&self, target: Target) -> f32 {
        damage::health(&self.world, target)
    }

    /// What a target had when it was whole. A body's never falls as it loses parts.
    pub fn max_health(&self, target: Target) -> f32 {
        damage::max_health(&self.world, target)
    }

    /// A part's damage level: 0 whole, 1 destroyed.
    pub fn level(&self, id: PartId) -> f32 {
        damage::level(&self.world, id)
    }

    /// The name of the model that takes a part's hits, as `beforeDamage` gives it.
    pub fn damage_model(&self, id: PartId) -> Option<Name> {
        self.alive(id).then(|| damage::resistance(&self.world, id))?.map(|it| it.model.name(&self.world[id]))
    }

    /// Whether a body has begun to come apart. Its parts no longer work.
    pub fn is_collapsing(&self, id: BodyId) -> bool {
        self.world.collapsing().contains(&id)
    }

    /// The temperature of a part where it is hottest, K.
    pub fn temperature(&self, id: PartId) -> f32 {
        thermal::temperature(&self.world, id)
    }

    /// How hard a strike would try each of a body's present bonds that it reaches, from 0 to 1. Nothing changes.
    pub fn severity(&self, id: BodyId, def: &StrikeDef) -> Result<Vec<(BondId, f32)>, Diagnostic> {
        cutting::severity(&self.world, id, def)
    }

    /// Whether a body's bonds fail under load.
    pub fn is_load_bearing(&self, body: BodyId) -> bool {
        self.stress.is_load_bearing(body)
    }

    /// What a bond carries.
    pub fn bond_stress(&self, id: BondId) -> BondStress {
        self.stress.bond_stress(&self.world, id)
    }

    /// The greatest share of its limit that a part or any of its bonds carries. A fixture gives its host's.
    /// `None` until there is a solution.
    pub fn part_load(&self, id: PartId) -> Option<f32> {
        self.stress.part_load(&self.world, id)
    }

    /// The share of its strength that is in use at one point of a solid, which is in the part's frame.
    pub fn solid_load(&self, id: PartId, point: Vec3) -> Option<f32> {
        self.stress.solid_load(&self.world, id, point)
    }

    /// The greatest share of its strength that is in use anywhere in a body.
    pub fn body_load(&self, id: BodyId) -> Option<f32> {
        self.stress.body_load(id)
    }

    /// `working` while the solution lags the body, `stalled` if none could be found, else `solved`.
    pub fn load_state(&self, id: BodyId) -> Option<&'static str> {
        self.stress.load_state(id)
    }

    /// What a body would carry under its present loads if `gone` were not there. The world does not change.
    /// `pay` is told of the work as it is done, in units of about 10 ns, and stops it by answering `false`.
    pub fn what_if(
        &self,
        id: BodyId,
        gone: &[PartId],
        pay: &mut dyn FnMut(u64) -> bool,
    ) -> Result<Forecast, Diagnostic> {
        self.stress.what_if(&self.world, id, gone, pay)
    }

    /// The work that the physics did in the last tick.
    pub fn workload(&self) -> Workload {
        self.debris.workload(&self.world)
    }

    /// The chain of causes behind an event or a thing, as far as it is remembered.
    pub fn why(&self, subject: Subject) -> Chain {
        self.events.why(&self.world, subject)
    }

    /// The first part along a ray, of the bodies that a filter takes.
    pub fn cast_ray(&self, from: Vec3, direction: Vec3, distance: f32, filter: &Filter) -> Option<RayHit> {
        self.world.cast_ray(from, direction, distance, |id, body| filter.accepts(id, body))
    }

    /// The first part that a shape meets as it moves from `pose`. The hit's distance is how far the shape got.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        pose: Pose,
        direction: Vec3,
        distance: f32,
        filter: &Filter,
    ) -> Option<RayHit> {
        self.world.cast_shape((shape, pose), direction, distance, |id, body| filter.accepts(id, body))
    }

    /// The bodies that a shape overlaps, oldest first.
    pub fn overlap(&self, shape: &Shape, pose: Pose, filter: &Filter) -> Vec<BodyId> {
        self.world.overlap(shape, pose, |id, body| filter.accepts(id, body))
    }

    /// The bodies that reach into a zone and are not static, oldest first.
    pub fn bodies_in(&self, zone: ZoneId) -> Vec<BodyId> {
        self.zone(zone).map(|zone| zones::bodies_in(&self.world, zone)).unwrap_or_default()
    }

    /// What pressed on a body in the last tick, or when it fell asleep.
    pub fn contacts(&self, id: BodyId) -> impl Iterator<Item = BodyContact> + '_ {
        self.motion.contacts_of(&self.world, id)
    }

    /// A way for a character to walk, over and around what is at rest now.
    pub fn path(&self, from: Vec3, to: Vec3, options: &PathOptions) -> Result<Path, Diagnostic> {
        self.navigation.path(&self.world, from, to, options)
    }
}
