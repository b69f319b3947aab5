//! What the step keeps of each body, so that it need not look at its row.

use std::ops::{Index, IndexMut};

use bevy::math::{Mat3, Vec3};
use sunder_core::Pose;
use sunder_dynamics::BodyIndex;
use sunder_world::ext::*;
use sunder_world::{Body, BodyId};

use super::colliders::{Colliders, Runs};
use crate::prefetch::{LINE, ahead, prefetch, prefetch_front};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    /// Static, or frozen as rubble.
    Static,
    Kinematic,
    Dynamic,
}

/// A body as the step began. Its row may change within the step, and this then stands for all that the row was.
///
/// What its contacts read comes first, in two cache lines.
#[repr(C, align(64))]
pub(crate) struct Proxy {
    pub id: BodyId,
    pub kind: Kind,
    /// Whether it moves in this step.
    pub is_awake: bool,
    /// If it is one of a game's own bodies: whether avian would have it stay awake.
    pub guest: Option<bool>,
    /// Whether there may be bodies that it does not collide with.
    pub(super) has_filter: bool,
    /// The round of the narrow phase in which it woke, or 0 if it was awake before.
    pub(super) woke_in: u32,
    /// Its centre of mass in the world.
    pub center: Vec3,
    /// Half the diagonal of its bounds.
    pub(super) radius: f32,
    pub pose: Pose,
    pub velocity: Vec3,
    pub spin: Vec3,
    /// Its number in the solver, if it is awake.
    pub index: BodyIndex,
    /// Of two bodies, one that is more dominant is not pushed by the other.
    pub(super) dominance: i16,
    /// Whether it came off another body.
    pub has_parent: bool,
    pub(super) is_character: bool,
    /// Whether it is one piece, and if so the radius of a ball that fits in that.
    pub(super) is_convex: bool,
    pub(super) inner_radius: f32,

    /// How far its legs move it in this step, besides its velocity.
    pub(super) lift: Vec3,
    pub(super) local_center: Vec3,
    pub(super) inverse_mass: f32,
    pub(super) inverse_inertia: Mat3,
    pub(super) drag: f32,
    pub colliders: Colliders,
}

impl Kind {
    pub fn of(body: &Body) -> Kind {
        match body.is_immovable() {
            true if body.is_kinematic() => Kind::Kinematic,
            true => Kind::Static,
            false => Kind::Dynamic,
        }
    }
}

impl Proxy {
    pub(super) fn new(id: BodyId, body: &Body) -> Proxy {
        let mut proxy = Proxy {
            id,
            kind: Kind::of(body),
            is_awake: false,
            woke_in: 0,
            guest: None,
            has_filter: false,
            is_convex: false,
            inner_radius: 0.0,
            is_character: body.character().is_some(),
            lift: Vec3::ZERO,
            has_parent: body.parent().is_some(),
            pose: Pose::IDENTITY,
            center: Vec3::ZERO,
            local_center: Vec3::ZERO,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            radius: 0.0,
            inverse_mass: 0.0,
            inverse_inertia: Mat3::ZERO,
            drag: body.drag(),
            dominance: 0,
            index: BodyIndex::STATIC,
            colliders: Colliders::default(),
        };
        proxy.read_mass(body);
        proxy.read_motion(body);
        proxy
    }

    pub(super) fn read_mass(&mut self, body: &Body) {
        (self.local_center, self.radius) = (body.local_center(), body.bounds().half_extents().length());
        (self.inverse_mass, self.inverse_inertia) = (1.0 / body.mass(), body.inverse_inertia());
    }

    /// Follows its colliders.
    pub(super) fn read_pieces(&mut self, runs: &Runs) {
        let mut pieces = self.colliders.runs().flat_map(|run| &runs[run].pieces);
        let only = pieces.next().filter(|_| pieces.next().is_none());
        (self.is_convex, self.inner_radius) = (only.is_some(), only.map_or(0.0, |piece| piece.convex.inner_radius()));
    }

    pub fn read_motion(&mut self, body: &Body) {
        (self.pose, self.center) = (body.pose(), body.center());
        (self.velocity, self.spin) = (body.velocity(), body.spin());
        self.has_filter = !body.joints().is_empty() || !body.ignores().is_empty();
    }

    pub fn is_moving(&self) -> bool {
        self.velocity != Vec3::ZERO || self.spin != Vec3::ZERO
    }

    /// The velocity of its point that is at `arm` from its centre.
    #[inline]
    pub(super) fn velocity_at(&self, arm: Vec3) -> Vec3 {
        self.velocity + self.spin.cross(arm)
    }
}

/// By the slots of their bodies.
#[derive(Default)]
pub(crate) struct Proxies(Vec<Option<Proxy>>);

impl Proxies {
    #[inline]
    pub fn get(&self, id: BodyId) -> Option<&Proxy> {
        self.0.get(id.slot() as usize)?.as_ref().filter(|proxy| proxy.id == id)
    }

    #[inline]
    pub fn get_mut(&mut self, id: BodyId) -> Option<&mut Proxy> {
        self.0.get_mut(id.slot() as usize)?.as_mut().filter(|proxy| proxy.id == id)
    }

    /// Prefetches what a contact reads of a body.
    #[inline(always)]
    pub fn prefetch_front(&self, id: BodyId) {
        self.0.get(id.slot() as usize).into_iter().for_each(|slot| prefetch_front(slot, 2 * LINE));
    }

    /// Some bodies, which are prefetched whole.
    #[inline]
    pub fn each<'a>(&'a self, ids: &'a [BodyId]) -> impl Iterator<Item = &'a Proxy> {
        let mut fetch = ahead(ids, 8, |id| self.0.get(id.slot() as usize).into_iter().for_each(prefetch));
        ids.iter().inspect(move |_| fetch()).map(|&id| &self[id])
    }

    pub(super) fn insert(&mut self, proxy: Proxy) -> &mut Proxy {
        let slot = proxy.id.slot() as usize;
        self.0.resize_with(self.0.len().max(slot + 1), || None);
        self.0[slot].insert(proxy)
    }

    pub(super) fn remove(&mut self, id: BodyId) -> Option<Proxy> {
        self.0.get_mut(id.slot() as usize)?.take_if(|proxy| proxy.id == id)
    }

    /// One more than the greatest slot.
    pub(super) fn slots(&self) -> usize {
        self.0.len()
    }
}

impl Index<BodyId> for Proxies {
    type Output = Proxy;

    #[inline]
    fn index(&self, id: BodyId) -> &Proxy {
        self.get(id).expect("the step has every body that it names")
    }
}

impl IndexMut<BodyId> for Proxies {
    #[inline]
    fn index_mut(&mut self, id: BodyId) -> &mut Proxy {
        self.get_mut(id).expect("the step has every body that it names")
    }
}
