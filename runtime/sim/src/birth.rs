//! Where bodies are born, and where bodies and parts end.

use std::sync::Arc;

use bevy::math::Vec3;
use sunder_content::{Assembly, BodyDef, Diagnostic, Fixture, Key, Name, PlacedPart};
use sunder_core::{Mass, Pose};

use crate::body::{Body, BodyKind, Debris, Heritage, Stale};
use crate::structure::Structure;
use crate::tick::ticks_in;
use crate::{BodyId, Part, PartId, Sim, events, limits};

impl Sim {
    /// Spawns a body, or refuses it whole.
    pub fn spawn(&mut self, def: &BodyDef) -> Result<BodyId, Vec<Diagnostic>> {
        let assembly = self.catalog.assemble(def)?;
        self.check_room(&assembly).map_err(|problem| vec![problem])?;
        let solid = assembly.solid.as_ref().map(|plan| self.build_solid(plan)).transpose().map_err(|it| vec![it])?;
        self.spawns_this_tick += 1;
        self.tuning.local_gravity |= assembly.tuning.get(Key::Gravity).is_some();

        let id = self.bodies.next_id();
        let mut members: Vec<_> = assembly.parts.iter().map(|part| self.parts.insert(Part::new(part, id))).collect();
        if let Some(solid) = solid {
            self.parts[members[0]].set_voxels(solid, assembly.mass);
        }
        for bond in assembly.bonds.iter() {
            self.add_bond(members[bond.a as usize], members[bond.b as usize], bond);
        }
        if assembly.simple {
            // The first cell holds the whole pool.
            members[1..].iter().for_each(|&cell| self.parts[cell].durability_scale = 0.0);
        }
        self.add_fixtures(&assembly, id, &mut members);
        if let Some(kg) = assembly.mass {
            let scale = f64::from(kg) / members.iter().map(|&part| f64::from(self.parts[part].kg)).sum::<f64>();
            members.iter().for_each(|&part| self.parts[part].kg = (f64::from(self.parts[part].kg) * scale) as f32);
        }
        let heritage = Heritage {
            origin: id,
            tuning: Arc::new(assembly.tuning),
            friction: assembly.friction,
            restitution: assembly.restitution,
            invulnerable: assembly.invulnerable,
            is_load_bearing: assembly.load_bearing,
            blueprint: def.blueprint.as_ref().map(|id| id.value.clone()),
            maker: None,
        };
        self.create_body(&members, assembly.pose, heritage);

        let body = &mut self.bodies[id];
        (body.fixed, body.kind) = (assembly.fixed, if assembly.simple { BodyKind::Whole } else { BodyKind::Compound });
        (body.name, body.user_data, body.designed) = (assembly.name.clone(), assembly.user_data, assembly.designed);
        if let Some(name) = &assembly.name {
            self.named.insert((name.clone(), body.serial), id);
        }
        body.whole = assembly.whole.clone().filter(|_| assembly.fixtures.is_empty());
        body.footing =
            assembly.anchored_sides.iter().map(|&side| (side, body.bounds().project_on_axis(side).1)).collect();
        if assembly.precut {
            self.loosen_cells(id);
            self.bodies[id].kind = BodyKind::Framed;
        }
        if assembly.load_bearing {
            self.stand(id);
        }
        let plate_health = self.tuned(id, Key::PlateHealth);
        for &part in &members[assembly.parts.len()..] {
            if let Some(Fixture::Plate { .. }) = self.parts[part].kind.fixture {
                self.parts[part].durability_scale = plate_health;
            }
        }
        self.accelerate(id, assembly.velocity, assembly.spin);
        self.raise(events::Spawn { body: id, name: assembly.name });
        Ok(id)
    }

    /// Spawns a body, and notes that the mod `maker` did.
    #[doc(hidden)]
    pub fn spawn_for(&mut self, maker: Option<Name>, def: &BodyDef) -> Result<BodyId, Vec<Diagnostic>> {
        let id = self.spawn(def)?;
        self.bodies[id].heritage.maker = maker;
        Ok(id)
    }

    fn add_fixtures(&mut self, assembly: &Assembly, body: BodyId, members: &mut Vec<PartId>) {
        for fixture in assembly.fixtures.iter() {
            let host =
                members[fixture.plate.map_or(fixture.host as usize, |plate| assembly.parts.len() + plate as usize)];
            let placed = PlacedPart::new(fixture.kind.clone(), fixture.pose);
            let id = self.parts.insert(Part { host: Some(host), ..Part::new(&placed, body) });
            self.parts[host].riders.push(id);
            members.push(id);
        }
    }

    fn check_room(&mut self, assembly: &Assembly) -> Result<(), Diagnostic> {
        let remedy = "spread the spawns over several ticks";
        limits::check(self.spawns_this_tick + 1, limits::SPAWNS_PER_TICK, "spawns in a tick", remedy)?;
        limits::check(self.living.len() + 1, limits::BODIES, "bodies", "despawn the bodies that are done with")?;
        self.check_parts(assembly.parts.len() + assembly.fixtures.len())?;
        self.make_room(assembly)
    }

    pub(crate) fn check_parts(&self, more: usize) -> Result<(), Diagnostic> {
        limits::check(self.parts.len() + more, limits::PARTS, "parts", "despawn the bodies that are done with")
    }

    /// The one place where a body is made. It is at rest, nameless and free.
    pub(crate) fn create_body(&mut self, members: &[PartId], pose: Pose, heritage: Heritage) -> BodyId {
        if let Some(visits) = self.parts[members[0]].change_voxels(|solid| solid.grid.take_visits()) {
            self.cells_visited += visits;
            self.solids.insert(members[0]);
        }
        let structure = Structure::new(members, &mut self.parts);
        self.births += 1;
        let id = self.bodies.insert(Body {
            alive: true,
            serial: self.births,
            born: self.tick,
            name: None,
            parent: None,
            heritage,
            debris: None,
            user_data: None,
            pose,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            fixed: false,
            asleep: false,
            standing: Default::default(),
            force: Default::default(),
            pinned_health: structure.totals.pool,
            structure,
            kind: BodyKind::Compound,
            footing: Vec::new(),
            whole: None,
            cuts: 0,
            designed: None,
            marks: Vec::new(),
            joints: Vec::new(),
            revision: 0,
            stale: Stale::default(),
        });
        members.iter().for_each(|&part| self.parts[part].body = id);
        self.living.insert(self.births, id);
        if self.bodies[id].heritage.is_load_bearing {
            self.loads.add(id, self.tick);
        }
        self.mark_dirty(id, |stale| stale.shape = true);
        id
    }

    /// Makes a body of parts that are placed in `parent`'s frame but are not in its structure.
    /// Each of their points keeps its velocity.
    pub(crate) fn create_body_from(&mut self, parent: BodyId, members: &[PartId]) -> BodyId {
        let mut own = members.iter().map(|&id| &self.parts[id]).filter(|part| part.host.is_none());
        let frame = match (own.next(), own.next()) {
            (Some(only), None) => only.pose,
            _ => {
                let matter = members.iter().fold(Mass::default(), |sum, &id| sum + self.parts[id].matter());
                Pose::at(matter.center())
            }
        };
        for &id in members {
            let part = &mut self.parts[id];
            part.pose = if part.pose == frame { Pose::IDENTITY } else { frame.inverse() * part.pose };
        }
        let from = &self.bodies[parent];
        let id = self.create_body(members, from.pose * frame, from.heritage.clone());
        self.bodies[id].parent = Some(parent);
        self.note_birth(id, parent);
        let from = &self.bodies[parent];
        self.accelerate(id, from.velocity_at(self.bodies[id].center()), from.spin);
        id
    }

    /// Makes a newborn body a piece. A `ghost` passes through the structure it left until it is clear.
    pub(crate) fn make_debris(&mut self, id: BodyId, parent: BodyId, ghost: bool) {
        let generation = self.generation(parent) + 1;
        let lifetime = ticks_in(self.tuned(id, Key::DebrisLifetime));
        let expires = self.tick.saturating_add(lifetime);
        let body = &mut self.bodies[id];
        body.debris = Some(Debris { generation, expires, ghost: ghost.then_some(self.tick) });
        if body.kind == BodyKind::Compound {
            body.kind = BodyKind::Whole;
        }
        self.pieces.insert((expires, id));
    }

    /// How many breaks lie between a body and the spawned one that it came from.
    pub(crate) fn generation(&self, id: BodyId) -> u32 {
        self.bodies[id].debris.map_or(0, |debris| debris.generation)
    }

    pub(crate) fn has_room_for(&self, pieces: usize) -> bool {
        self.pieces.len() + pieces <= self.constant(Key::MaxPieces) as usize
    }

    pub(crate) fn expire_debris(&mut self) {
        let behind = self.queue().behind();
        let due = self.pieces.iter().take_while(|(expires, _)| *expires <= self.tick).map(|&(_, id)| id);
        let due: Vec<_> = due.filter(|&id| self.bodies[id].born < behind).collect();
        due.into_iter().for_each(|id| self.end_body(id, "expired"));
    }

    /// Ends a body. Its structure stays as it is, so that its last values can be read.
    pub(crate) fn end_body(&mut self, id: BodyId, reason: &'static str) {
        let body = &mut self.bodies[id];
        body.alive = false;
        self.living.remove(&body.serial);
        if let Some(name) = &body.name {
            self.named.remove(&(name.clone(), body.serial));
        }
        if let Some(debris) = body.debris {
            self.pieces.remove(&(debris.expires, id));
        }
        let reason = if self.collapsing.remove(&id) && reason == "broken" { "collapsed" } else { reason };
        let (name, members, joints) = (body.name.clone(), body.members().collect::<Vec<_>>(), body.joints.clone());
        self.raise(events::Destroyed { body: id, name, reason });
        joints.into_iter().for_each(|joint| self.end_joint(joint));
        for part in members {
            self.parts[part].alive = false;
            self.solids.remove(&part);
            self.bonds_of(part).into_iter().for_each(|bond| self.unlink(bond));
        }
        self.mark_dirty(id, |stale| stale.shape = true);
        self.defer_removal(id);
    }

    /// Ends a part with its fixtures and joints, and its body too if it was the last. The caller flushes the splits.
    pub(crate) fn end_part(&mut self, id: PartId, reason: &'static str) {
        let body = self.parts[id].body;
        if self.is_last(id) {
            return self.end_body(body, reason);
        }
        if self.parts[id].host.is_none() {
            self.loosen_cells(body);
        }
        self.joints_on(id).into_iter().for_each(|joint| self.end_joint(joint));
        self.bonds_of(id).into_iter().for_each(|bond| self.end_bond(bond, None));
        if let Some(host) = self.parts[id].host {
            self.parts[host].riders.retain(|rider| *rider != id);
        }
        let leaving = self.with_riders(id);
        self.note_loss(body);
        self.take_from(body, &leaving);
        for part in leaving {
            self.parts[part].alive = false;
            self.defer_removal(part);
        }
    }

    /// Whether a part is all that its body has, fixtures aside.
    pub(crate) fn is_last(&self, id: PartId) -> bool {
        let part = &self.parts[id];
        part.host.is_none() && self.bodies[part.body].structure.totals.parts == 1
    }

    pub(crate) fn take_from(&mut self, body: BodyId, members: &[PartId]) {
        let parts = &self.parts;
        self.loads
            .change_parts(body, members.iter().flat_map(|&id| std::iter::successors(Some(id), |&id| parts[id].host)));
        // Designed pieces add up to the whole, which it no longer is.
        self.bodies[body].designed.take_if(|_| members.iter().any(|&id| parts[id].host.is_none()));
        self.bodies[body].reshape(|structure| structure.remove_all(members, &mut self.parts));
        self.mark_dirty(body, |stale| stale.shape = true);
    }
}
