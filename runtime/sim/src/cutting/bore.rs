//! Boring a real channel through a body.

use bevy::math::Vec3;
use sunder_content::{Diagnostic, record};
use sunder_core::bore::{self, Bore};
use sunder_core::laws;
use sunder_core::parry3d::query::Ray;

use crate::damage::cut_up;
use crate::split::Wound;
use crate::{BodyId, Sim};

/// Of the wound where a channel goes in, beside 1 where it comes out.
const ENTRY_SEVERITY: f32 = 0.5;

record! {
    /// A channel to bore. What was in it leaves as ejecta.
    pub struct BoreDef("a bore") {
        /// Where it starts.
        from: Vec3,
        /// Where it ends.
        to: Vec3,
        /// At its start, m.
        radius: f32; in 1e-3..=1e3,
        /// Of its cross-section.
        sides: u32 = 8; in 3..=32,
        /// How unevenly the sides lie.
        raggedness: f32 = 0.2; in 0.0..=1.0,
        /// Share of `radius` by which it has widened at its end.
        flare: f32 = 0.0; in 0.0..=10.0,
        /// How many pieces the plug leaves in.
        pieces: u32 = 3; in 0..=256,
        /// At which they leave, m/s.
        speed: f32 = 6.0; in 0.0..=1e3,
        /// Seeds the sides and the pieces.
        seed: Option<u32>,
    }
}

impl BoreDef {
    /// The channel that a piercing round leaves.
    pub(crate) fn of_round(from: Vec3, to: Vec3, radius: f32) -> BoreDef {
        BoreDef { from, to, radius, sides: 6, raggedness: 0.3, flare: 0.5, pieces: 2, speed: 6.0, seed: None }
    }
}

impl Sim {
    /// Bores a channel, and gives the ejecta followed by whatever else came off.
    pub fn bore(&mut self, id: BodyId, def: &BoreDef) -> Result<Vec<BodyId>, Diagnostic> {
        let Some(way) = (def.to - def.from).try_normalize() else {
            return Err(Diagnostic::error("the bore has no length").help("give a `to` that differs from `from`"));
        };
        if !self.alive(id) {
            return Ok(Vec::new());
        }
        if let Some(part) = self.solid_part(id) {
            return Ok(self.bore_solid(part, def));
        }
        let (pose, seed) = (self.bodies[id].pose, def.seed.unwrap_or_else(|| self.next_seed()));
        let BoreDef { radius, sides, raggedness, flare, .. } = *def;
        let (from, to) = (pose.inverse_point(def.from), pose.inverse_point(def.to));
        let channel = Bore { from, to, radius, sides, raggedness, flare, seed: seed.into() };
        let near =
            self.parts_in(&self.bodies[id], channel.bounds()).into_iter().filter(|&part| !self.parts[part].intact);
        let drilled = near
            .filter_map(|part| Some((part, bore::drill(&self.parts[part].shape, self.parts[part].pose, &channel)?)));
        let (fixtures, drilled): (Vec<_>, Vec<_>) = drilled.partition(|(part, _)| self.parts[*part].host.is_some());
        self.check_cuts(id, drilled.iter().map(|(_, drilled)| drilled.kept.len()).sum())?;

        // Where the axis enters and leaves the matter, each with the way it opens and its severity.
        let mouth = |start: Vec3, inward: Vec3, severity: f32| {
            let reach = def.from.distance(def.to);
            let hit = self.cast_on(id, &Ray::new(start, inward), reach, |part| self.parts[part].host.is_none())?;
            (hit.distance > 0.0).then_some((hit.point, -inward, severity))
        };
        let mut mouths: Vec<_> =
            [mouth(def.from, way, ENTRY_SEVERITY), mouth(def.to, -way, 1.0)].into_iter().flatten().collect();

        // The plug of a blind hole comes back out of it.
        let out = if let [(_, outward, _)] = mouths[..] { outward } else { way };

        let mut loose = Vec::new();
        for (fixture, _) in fixtures {
            if self.alive(fixture) {
                loose.extend(self.destroy(fixture, self.failure_at(fixture, None)));
            }
        }
        if !drilled.is_empty() {
            self.loosen_cells(id);
        }
        let (mut plugs, mut walls, mut kept, mut gone) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (part, drilled) in drilled {
            plugs.push(self.parts[part].cell(drilled.plug));
            walls.extend(drilled.walls);
            if drilled.kept.is_empty() { gone.push(part) } else { kept.push((part, drilled.kept)) }
        }
        let durability_scale: f32 = plugs.iter().map(|plug| plug.durability_scale).sum();
        let groups = if def.pieces == 0 { Vec::new() } else { cut_up(&plugs, def.pieces as usize, from, seed) };
        let mut pieces = self.create_pieces(id, groups, true, |share| laws::piece_durability(durability_scale * share));
        self.kick_apart(&pieces, def.from, def.speed / 3.0);
        pieces.iter().for_each(|&piece| self.accelerate(piece, out * def.speed, Vec3::ZERO));

        if !kept.is_empty() {
            self.subdivide(id, kept);
        }
        gone.into_iter().for_each(|part| self.end_part(part, "broken"));
        let area: f32 = walls.iter().map(|wall| wall.area).sum();
        if area > 0.0 && self.alive(id) {
            if mouths.is_empty() {
                mouths.push((pose.point(walls.iter().map(|wall| wall.center * (wall.area / area)).sum()), way, 1.0));
            }
            let area = area / mouths.len() as f32;
            for (at, normal, severity) in mouths {
                let part = self.part_at(id.into(), at);
                let wound = part.map(|part| Wound { part, twin: None, at, normal, area, severity, kind: "bore" });
                self.cut_of(id).wounds.extend(wound);
            }
        }
        pieces.extend(loose.into_iter().chain(self.flush_splits()));
        Ok(pieces)
    }
}
