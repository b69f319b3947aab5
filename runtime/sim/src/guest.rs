//! What an embedding game adds to the rows: stand-ins for its own rigid bodies, and a note of what it draws itself.
//!
//! A guest is alive only while contacts are judged. No handler runs then, so no verb ever meets a live one, and events
//! can still name it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bevy::ecs::world::CommandQueue;
use bevy::math::Vec3;
use sunder_content::{BodyDef, BodyShape};
use sunder_core::{Mass, Pose, Shape};

use crate::body::{BodyKind, Heritage, Stale};
use crate::{BodyId, Part, RayHit, RoundId, Sim};

/// Empty unless Sunder is embedded.
#[derive(Default)]
pub(crate) struct Hosting {
    /// Guests whose shape is only a box around the true one.
    rough: BTreeSet<BodyId>,
    drawn: BTreeSet<BodyId>,
    commands: Mutex<CommandQueue>,
    /// Where rounds meet a guest in this tick. The distance is in seconds of flight.
    pub walls: BTreeMap<RoundId, RayHit>,
}

/// A game's body, as avian has it now.
pub(crate) struct RigidBodyState {
    pub pose: Pose,
    pub velocity: Vec3,
    pub spin: Vec3,
    /// `None` if nothing can push it.
    pub mass: Option<Mass>,
}

impl Sim {
    /// Whether the game shows this body with a mesh of its own.
    #[doc(hidden)]
    pub fn is_drawn_by_game(&self, id: BodyId) -> bool {
        self.hosting.drawn.contains(&id)
    }

    /// Says whether it does.
    #[doc(hidden)]
    pub fn set_drawn_by_game(&mut self, id: BodyId, drawn: bool) {
        let changed = if drawn { self.hosting.drawn.insert(id) } else { self.hosting.drawn.remove(&id) };
        if let Some(body) = self.bodies.get_mut(id).filter(|_| changed) {
            body.revision += 1;
        }
    }

    /// What the game's Lua functions are waiting to do to its world.
    #[doc(hidden)]
    pub fn game_commands(&self) -> MutexGuard<'_, CommandQueue> {
        self.hosting.commands.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether either body has a shape that is too rough to sweep.
    pub(crate) fn is_rough(&self, bodies: [BodyId; 2]) -> bool {
        bodies.iter().any(|id| self.hosting.rough.contains(id))
    }

    /// Makes an absent guest of one part, which lies at `center` in its frame.
    pub(crate) fn admit_guest(&mut self, shape: Shape, center: Vec3, rough: bool) -> Option<BodyId> {
        let mut def = BodyDef { shape: Some(BodyShape::Convex(shape)), ..BodyDef::default() };
        def.matter.damage_effects = Some(Vec::new());
        def.matter.material = self.catalog.material("steel").map(|steel| steel.id.clone().into());
        let assembly = self.catalog.assemble(&def).ok()?;
        let origin = self.bodies.next_id();
        let mut part = Part::new(assembly.parts.first()?, origin);
        part.pose = Pose::at(center);
        let part = self.parts.insert(part);
        let heritage = Heritage {
            origin,
            tuning: Default::default(),
            friction: None,
            restitution: None,
            invulnerable: true,
            is_load_bearing: false,
            blueprint: None,
            maker: None,
        };
        let id = self.create_body(&[part], Pose::IDENTITY, heritage);
        self.living.remove(&self.bodies[id].serial);
        self.bodies[id].kind = BodyKind::Whole;
        self.hosting.rough.extend(rough.then_some(id));
        self.hide_guests(&[id]);
        Some(id)
    }

    pub(crate) fn place_guest(&mut self, id: BodyId, state: RigidBodyState) {
        let body = &mut self.bodies[id];
        (body.pose, body.velocity, body.spin) = (state.pose, state.velocity, state.spin);
        body.fixed = state.mass.is_none();
        body.structure.totals.mass = state.mass.unwrap_or(body.structure.totals.mass);
    }

    pub(crate) fn set_present(&mut self, id: BodyId, present: bool) {
        let body = &mut self.bodies[id];
        body.alive = present;
        body.structure.members().for_each(|part| self.parts[part].alive = present);
    }

    /// Takes guests, which are sorted, out of all that might act on them.
    pub(crate) fn hide_guests(&mut self, guests: &[BodyId]) {
        for &id in guests {
            self.set_present(id, false);
            if std::mem::take(&mut self.bodies[id].stale) != Stale::default() {
                self.reindex(id);
            }
        }
        self.stale_bodies.retain(|id| guests.binary_search(id).is_err());
    }

    /// Forgets an absent guest, once the events that name it are delivered.
    pub(crate) fn dismiss_guest(&mut self, id: BodyId) {
        self.hosting.rough.remove(&id);
        self.defer_removal(id);
    }
}
