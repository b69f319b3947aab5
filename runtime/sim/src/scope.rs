//! Tuning scopes. The narrowest that sets a key wins: body, zone, level, world.

use std::sync::Arc;

use bevy::math::{Quat, Vec3};
use sunder_content::{Diagnostic, Key, Overrides, Tuned, record};
use sunder_core::Pose;

use crate::{Body, BodyId, Sim, ZoneId, limits};

/// Where a key applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Everywhere.
    World,
    /// In this scenario; it wins over the world.
    Level,
    /// To the bodies whose centre is inside. Of two zones the smaller wins.
    Zone(ZoneId),
    /// To one body, and to its pieces.
    Body(BodyId),
}

record! {
    /// A box of space with tuning of its own.
    pub struct ZoneDef("a zone") {
        /// Its centre.
        position: Vec3 = Vec3::ZERO,
        /// Its full size, m.
        size: Vec3,
        /// How it is turned.
        rotation: Quat = Quat::IDENTITY,
    }
}

/// A box of space with tuning of its own.
pub struct Zone {
    pub(crate) alive: bool,
    pub(crate) tuning: Overrides,
    /// Its centre and rotation.
    pub pose: Pose,
    /// Its full size, m.
    pub size: Vec3,
}

impl Zone {
    /// Whether a point is inside.
    pub fn contains(&self, point: Vec3) -> bool {
        self.pose.inverse_point(point).abs().cmple(self.size / 2.0).all()
    }
}

pub(crate) struct Tuning {
    world: Overrides,
    level: Overrides,
    /// Defaults, world and level merged, by key.
    merged: Vec<Tuned>,
    /// Live zones, smallest first; of equal ones, the newest.
    zones: Vec<ZoneId>,
    /// Whether any zone or body has ever had a gravity of its own.
    pub local_gravity: bool,
}

impl Default for Tuning {
    fn default() -> Self {
        let merged = Key::ALL.iter().map(|key| key.default_value()).collect();
        let (world, level) = Default::default();
        Tuning { world, level, merged, zones: Vec::new(), local_gravity: false }
    }
}

fn number(value: Tuned) -> f32 {
    match value {
        Tuned::Number(number) => number,
        Tuned::Vector(vector) => vector.length(),
    }
}

fn vector(value: Tuned) -> Vec3 {
    match value {
        Tuned::Vector(vector) => vector,
        Tuned::Number(down) => Vec3::NEG_Y * down,
    }
}

impl Sim {
    /// Makes a zone.
    pub fn add_zone(&mut self, def: &ZoneDef) -> Result<ZoneId, Diagnostic> {
        limits::check(self.tuning.zones.len() + 1, limits::ZONES, "zones", "despawn the zones that are done with")?;
        if def.size.min_element() <= 0.0 {
            return Err(Diagnostic::error("a zone's `size` is not positive").help("give its full size along each axis"));
        }
        let volume = def.size.element_product();
        let place = self.tuning.zones.partition_point(|&id| self.zones[id].size.element_product() < volume);
        let pose = Pose::new(def.position, def.rotation);
        let id = self.zones.insert(Zone { alive: true, tuning: Overrides::default(), pose, size: def.size });
        self.tuning.zones.insert(place, id);
        Ok(id)
    }

    pub(crate) fn end_zone(&mut self, id: ZoneId) {
        self.zones[id].alive = false;
        self.loads.retune(None);
        self.tuning.zones.retain(|&zone| zone != id);
        self.defer_removal(id);
    }

    /// Sets keys in one scope.
    pub fn set(&mut self, scope: Scope, values: &Overrides) -> Result<(), Diagnostic> {
        if let Scope::Zone(_) | Scope::Body(_) = scope {
            if let Some((key, _)) = values.iter().find(|(key, _)| !key.per_body()) {
                let problem = Diagnostic::error(format!("`{}` has one value for the whole world", key.name()));
                return Err(problem.help("set it on \"world\" or \"level\""));
            }
            self.tuning.local_gravity |= values.get(Key::Gravity).is_some();
        }
        self.edit_scope(scope, |own| own.overlay(values))
    }

    /// Leaves a key to the wider scopes again.
    pub fn unset(&mut self, scope: Scope, key: Key) -> Result<(), Diagnostic> {
        self.edit_scope(scope, |own| own.unset(key))
    }

    fn edit_scope(&mut self, scope: Scope, edit: impl FnOnce(&mut Overrides)) -> Result<(), Diagnostic> {
        self.loads.retune(if let Scope::Body(id) = scope { Some(id) } else { None });
        match scope {
            Scope::Zone(id) => self.require(id).map(|()| edit(&mut self.zones[id].tuning)),
            Scope::Body(id) => self.require(id).map(|()| edit(Arc::make_mut(&mut self.bodies[id].heritage.tuning))),
            Scope::World | Scope::Level => {
                let Tuning { world, level, merged, .. } = &mut self.tuning;
                edit(if scope == Scope::World { world } else { level });
                for (&key, value) in Key::ALL.iter().zip(merged) {
                    *value = level.get(key).or(world.get(key)).unwrap_or(key.default_value());
                }
                Ok(())
            }
        }
    }

    /// The value of a key in a scope, be it the scope's own or a wider one's.
    pub fn get(&self, scope: Scope, key: Key) -> Tuned {
        let own = match scope {
            Scope::World => return self.tuning.world.get(key).unwrap_or(key.default_value()),
            Scope::Level => None,
            Scope::Zone(id) => self.zones.get(id).and_then(|zone| zone.tuning.get(key)),
            Scope::Body(id) => self.bodies.get(id).map(|body| self.resolve(body, key)),
        };
        own.unwrap_or(self.tuning.merged[key as usize])
    }

    fn resolve(&self, body: &Body, key: Key) -> Tuned {
        let zoned = || {
            let mut zones = self.tuning.zones.iter().map(|&id| &self.zones[id]);
            zones.find_map(|zone| zone.tuning.get(key).filter(|_| zone.contains(body.center())))
        };
        body.heritage.tuning.get(key).or_else(zoned).unwrap_or(self.tuning.merged[key as usize])
    }

    /// A number for one body.
    pub(crate) fn tuned(&self, body: BodyId, key: Key) -> f32 {
        number(self.resolve(&self.bodies[body], key))
    }

    /// A number for the whole world.
    pub(crate) fn constant(&self, key: Key) -> f32 {
        number(self.tuning.merged[key as usize])
    }

    /// Gravity outside every zone, m/s².
    pub fn gravity(&self) -> Vec3 {
        vector(self.tuning.merged[Key::Gravity as usize])
    }

    pub(crate) fn gravity_on(&self, body: &Body) -> Vec3 {
        vector(self.resolve(body, Key::Gravity))
    }
}

impl Tuning {
    pub fn zones(&self) -> &[ZoneId] {
        &self.zones
    }
}

crate::save::stored! { Tuning as StoredTuning {} optional {
    world: Overrides,
    level: Overrides,
    zones: Vec<ZoneId>,
    local_gravity: bool,
} rebuilt {
    merged: Tuning::default().merged,
} check |tuning, _| tuning.zones.len() <= limits::ZONES }
