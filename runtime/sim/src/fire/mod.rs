//! Heat in the bulk of parts, and fire. Each warm part takes a step every [`PERIOD`] ticks, in a tick that its slot decides.

mod laws;
mod spread;
mod verbs;
mod voxels;

use std::collections::BTreeMap;

use bevy::math::Vec3;
use sunder_content::Key;
use sunder_world::{DT, Handle, PartId, Warmth, World};

pub(crate) use verbs::{extinguish, flames, heat, ignite, set_temperature};

use crate::damage::{self, Failure};
use crate::edit::Edit;
use crate::event::events;
use crate::thermal::{self, PERIOD};
use crate::water::Water;
use spread::{Exposure, MIN_RADIANT, Source};

/// A part that is less warm and gets no more heat is cold, K.
const MIN_RISE: f32 = 0.5;
/// Heat is conducted across a greater difference, K.
const MIN_DIFFERENCE: f32 = 2.0;
/// How fast flames cover a part, m/s.
const FLAME_SPREAD: f32 = 0.005;
/// The share of the lesser section through which two parts that only touch pass heat.
const CONTACT_SHARE: f32 = 0.25;
/// Strength is lost in steps of this share, since each has the structure solved again.
const STRENGTH_STEP: f32 = 0.02;
/// The cells of a solid that stand for all its fire in one step.
const SOURCES: usize = 16;
/// A glowing part is drawn again after this change, K.
const REDRAW: f32 = 25.0;

/// Takes the step of the parts whose turn it is.
pub(crate) fn advance(edit: &mut Edit, water: &Water) {
    let due = edit.thermal.take_due(&edit.world);
    let seconds = PERIOD as f32 * DT * edit.world.constant(Key::FireSpeed);
    // The flux that a part gives another in this tick waits for that one's next step, whichever of them goes first.
    let due: Vec<_> = due.into_iter().map(|id| (id, take_received(edit, id))).collect();
    let mut step = Step { edit, water, seconds, on_solids: BTreeMap::new() };
    for (id, received) in due {
        if step.edit.world.alive(id) {
            let cause = step.edit.thermal.cause(id);
            let outer = step.edit.events.set_cause(cause);
            if step.edit.world.solid(id).is_some() {
                step.solid(id)
            } else {
                step.part(id, received)
            }
            step.edit.events.set_cause(outer);
        }
    }
    step.heat_solids();
}

/// Takes the flux that has reached a part since its last step, and how hot the hottest source was.
fn take_received(edit: &mut Edit, id: PartId) -> (f32, f32) {
    let Some(&old) = edit.world.part(id).filter(|part| part.solid().is_none()).map(|part| part.warmth()) else {
        return (0.0, 0.0);
    };
    edit.world.set_warmth(id, Warmth { flux: 0.0, source: 0.0, ..old });
    (old.flux, old.source)
}

struct Step<'a, 'b> {
    edit: &'a mut Edit<'b>,
    water: &'a Water,
    seconds: f32,
    /// What has reached each solid.
    on_solids: BTreeMap<PartId, Vec<Exposure>>,
}

/// Writes a part's warmth with the strength that follows from it, and raises the event if it has caught fire or gone out.
fn write(edit: &mut Edit, id: PartId, mut new: Warmth, burns: bool, point: Vec3) {
    let (part, old) = (&edit.world[id], *edit.world[id].warmth());
    let (body, own) = (part.body(), Handle::from(id).to_bits());
    let hot = part.kind().material.strength_at(sunder_core::ledger::AMBIENT + new.rise);
    let left = (1.0 - new.charred) * (1.0 - laws::heated_share(part, &new) * (1.0 - hot));
    new.weakness = (((1.0 - left) / STRENGTH_STEP).round() * STRENGTH_STEP).clamp(0.0, 1.0 - STRENGTH_STEP);
    new.burns_as = if burns { own } else { 0 };
    edit.world.set_warmth(id, new);
    if (new.rise / REDRAW).floor() != (old.rise / REDRAW).floor() && new.rise.max(old.rise) > thermal::GLOW {
        edit.world.mark_appearance(body);
    }
    if burns && old.burns_as != own {
        let event = edit.raise(events::Ignite { body, part: id, point });
        edit.thermal.set_cause(id, Some(event));
    } else if !burns && old.is_burning() {
        edit.raise(events::Extinguish { body, part: id, point });
    }
    edit.thermal.watch(&edit.world, id);
}

/// Whether a part that is no solid burns at this warmth.
fn burns(world: &World, id: PartId, warmth: &Warmth) -> bool {
    let is_hot = laws::ignition(&world[id].kind().material).is_some_and(|ignition| warmth.rise >= ignition);
    is_hot && warmth.charred < laws::BURNT_OUT && !world.owner(id).invulnerable()
}

/// The share of its section that a part has lost, with its open faces charred to a depth.
fn charred(world: &World, id: PartId, depth: f32) -> f32 {
    let size = world[id].shape().size();
    let mut left = (1.0 - 2.0 * depth * (1.0 - world.bonded_shares(id)) / size).max(Vec3::ZERO);
    // A beam that burns from its ends is no weaker for it.
    if size.max_element() > 2.0 * damage::energy::median(size) {
        left[size.max_position()] = 1.0;
    }
    1.0 - left.element_product()
}

impl Step<'_, '_> {
    fn part(&mut self, id: PartId, (flux, source): (f32, f32)) {
        let world = &self.edit.world;
        let (part, mut own, center) = (&world[id], *world[id].warmth(), world.world_pose(id).position);
        let (area, material) = (laws::surface(part), &part.kind().material);
        let is_burning = own.is_burning() && burns(world, id, &own);
        let relaxed = laws::relax(own.rise, flux, laws::capacity(part, &own) / area, self.seconds);
        own.rise = relaxed.min(own.rise.max(source));
        if is_burning {
            own.rise = own.rise.max(laws::EMBERS).max(laws::ignition(material).unwrap_or(0.0));
            own.char_depth += material.char_rate * self.seconds;
            own.charred = own.charred.max(charred(world, id, own.char_depth));
        }
        if own.rise < MIN_RISE && source == 0.0 || self.water.depth(world, center).is_some() {
            (own.rise, own.share) = (0.0, 0.0);
        }
        if is_burning && own.charred >= laws::BURNT_OUT && damage::resistance(world, id).is_some() {
            let failure = Failure { pieces: Some(0), ..Failure::at_center(world, id) };
            return drop(damage::destroy(self.edit, id, failure));
        }
        let burns = burns(world, id, &own);
        let covered = own.char_depth / material.char_rate * FLAME_SPREAD / part.shape().size().max_element();
        let area = if burns { area * covered.min(1.0) } else { area };
        write(self.edit, id, own, burns, center);

        let world = &self.edit.world;
        let bonds = world.bonds_of(id).into_iter().map(|bond| &world[bond]);
        let mut links: Vec<_> = bonds.map(|bond| (if bond.a == id { bond.b } else { bond.a }, bond.area)).collect();
        if burns || own.rise > MIN_DIFFERENCE {
            let source = Source { part: id, cell: None, area, is_flame: burns, rise: own.rise };
            for exposure in source.exposures(&self.edit.world) {
                let (world, other) = (&self.edit.world, exposure.part);
                if exposure.touches && world.solid(other).is_none() && links.iter().all(|link| link.0 != other) {
                    let [a, b] = [id, other].map(|part| world[part].shape().cross_section());
                    links.push((other, CONTACT_SHARE * a.min(b)));
                }
                if burns || own.rise > MIN_RADIANT {
                    self.expose(exposure, if burns { laws::FLAME } else { own.rise });
                }
            }
        }
        links.into_iter().for_each(|(other, area)| self.conduct([id, other], area));
    }

    /// Passes heat from one part to a colder one, through an area between them.
    fn conduct(&mut self, ids: [PartId; 2], area: f32) {
        let world = &self.edit.world;
        let (parts, [mut hot, mut cold]) = (ids.map(|id| &world[id]), ids.map(|id| *world[id].warmth()));
        if hot.rise - cold.rise < MIN_DIFFERENCE || world.owner(ids[1]).invulnerable() {
            return;
        }
        let way = (world.world_pose(ids[1]).position - world.world_pose(ids[0]).position).normalize_or(Vec3::Y);
        let resistance = |side: usize| {
            let along = (world.world_pose(ids[side]).rotation.inverse() * way).abs();
            (parts[side].shape().size() / along).min_element() / 2.0 / parts[side].kind().material.conductivity
        };
        let [own, other] = [laws::capacity(parts[0], &hot), laws::capacity(parts[1], &cold)];
        let (conductance, joint) = (area / (resistance(0) + resistance(1)), own * other / (own + other));
        let joules = (hot.rise - cold.rise) * joint * -libm::expm1f(-conductance * self.seconds / joint);
        (cold.rise, cold.source) = (cold.rise + joules / other, cold.source.max(hot.rise));
        hot.rise -= if hot.is_burning() { 0.0 } else { joules / own };
        self.edit.world.set_warmth(ids[0], hot);
        self.feed(ids[1], cold);
    }

    fn expose(&mut self, exposure: Exposure, source: f32) {
        let (id, old) = (exposure.part, *self.edit.world[exposure.part].warmth());
        // The flame that heats it most is what lights it, whatever warmed it first.
        if source == laws::FLAME && !old.is_burning() && exposure.flux > old.flux {
            self.edit.thermal.set_cause(id, self.edit.events.cause());
        }
        if self.edit.world.solid(id).is_some() {
            self.blame(id);
            self.on_solids.entry(id).or_default().push(exposure);
        } else if source > old.rise {
            self.feed(id, Warmth { flux: old.flux + exposure.flux.max(0.0), source: old.source.max(source), ..old });
        }
    }

    /// Gives a part what its own step will act on.
    fn feed(&mut self, id: PartId, warmth: Warmth) {
        self.blame(id);
        self.edit.world.set_warmth(id, warmth);
        self.edit.thermal.watch(&self.edit.world, id);
    }

    /// What heats a part is the cause of what becomes of it, unless it has one.
    fn blame(&mut self, id: PartId) {
        if self.edit.thermal.cause(id).is_none() {
            self.edit.thermal.set_cause(id, self.edit.events.cause());
        }
    }

    fn solid(&mut self, id: PartId) {
        let (world, pose) = (&self.edit.world, self.edit.world.world_pose(id));
        let Some(solid) = world.solid(id).filter(|_| !world.owner(id).invulnerable()) else { return };
        let (mut changes, mut alight, mut hot) = (self.changes(solid), Vec::new(), Vec::new());
        for cell @ (center, voxel, _) in voxels::hot_surface(solid) {
            if self.water.depth(world, pose.point(center)).is_some() {
                changes.set(center, sunder_core::solid::Voxel { heat: 0.0, ..voxel });
            } else if voxels::burns(solid, &voxel) {
                changes.burn(cell, pose.rotation.inverse() * Vec3::Y);
                alight.push(pose.point(center));
            } else {
                hot.push((pose.point(center), voxel.heat));
            }
        }
        let (cells, face) = (changes.into_cells(), solid.grid.cell() * solid.grid.cell());
        let (warmth, turn) = (*world[id].warmth(), (world.tick() / PERIOD) as usize);
        write(self.edit, id, warmth, !alight.is_empty(), alight.first().copied().unwrap_or(pose.position));
        // Flames from neighbouring cells stand together, and a hot cell radiates for those that are passed over.
        let [stride, hot_stride] = [alight.len(), hot.len()].map(|count| count.div_ceil(SOURCES).max(1));
        let source = |cell, area, is_flame, rise| Source { part: id, cell: Some(cell), area, is_flame, rise };
        let flames = alight.iter().skip(turn % stride).step_by(stride);
        let flames = flames.map(|&cell| source(cell, face * alight.len() as f32, true, laws::EMBERS));
        let glowing = hot.iter().skip(turn % hot_stride).step_by(hot_stride);
        for source in
            flames.chain(glowing.map(|&(cell, rise)| source(cell, 6.0 * face * hot_stride as f32, false, rise)))
        {
            let rise = if source.is_flame { laws::FLAME } else { source.rise };
            source.exposures(&self.edit.world).into_iter().for_each(|exposure| self.expose(exposure, rise));
        }
        self.set_cells(id, cells);
    }

    fn changes<'s>(&self, solid: &'s sunder_content::Solid) -> voxels::Changes<'s> {
        voxels::Changes::new(solid, self.seconds, thermal::kept_after(&self.edit.world, PERIOD).max(0.5))
    }

    fn set_cells(&mut self, id: PartId, cells: Vec<(Vec3, sunder_core::solid::Voxel)>) {
        if !cells.is_empty() {
            self.edit.change_solid(id, |solid| solid.grid.set_cells(cells));
        }
    }

    fn heat_solids(&mut self) {
        for (id, exposures) in std::mem::take(&mut self.on_solids) {
            let world = &self.edit.world;
            let Some(solid) = world.solid(id).filter(|_| world.alive(id)) else { continue };
            let (mut changes, pose, cell) = (self.changes(solid), world.world_pose(id), solid.grid.cell());
            for Exposure { point, flux, .. } in exposures {
                // The point is on the surface, so the cell is on one side of it.
                let around = sunder_core::links::FACES.map(|way| pose.inverse_point(point) + way * cell / 2.0);
                around.into_iter().for_each(|point| changes.expose(point, flux));
            }
            let cells = changes.into_cells();
            self.set_cells(id, cells);
        }
    }
}
