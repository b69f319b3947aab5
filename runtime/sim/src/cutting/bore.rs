//! Boring a real channel through a body.

use bevy::math::Vec3;
use sunder_content::{Diagnostic, record};
use sunder_core::bore::{self, Bore};
use sunder_core::laws;
use sunder_core::parry3d::query::Ray;
use sunder_world::BodyId;
use sunder_world::ext::*;
use sunder_world::tolerances::LINEAR_SLOP;

use crate::damage::{Failure, create_pieces, cut_up, destroy};
use crate::edit::{Edit, Editor, Wound};
use crate::event::Reason;

/// The severity of the wound where a channel goes in. Where it comes out, it is 1.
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
        /// The number of sides of its cross-section.
        sides: u32 = 8; in 3..=32,
        /// How unevenly the sides lie.
        raggedness: f32 = 0.2; in 0.0..=1.0,
        /// Share of `radius` by which it has widened at its end.
        flare: f32 = 0.0; in 0.0..=10.0,
        /// How many pieces the plug leaves in.
        pieces: u32 = 3; in 0..=256,
        /// The speed at which those pieces leave, m/s.
        speed: f32 = 6.0; in 0.0..=1e3,
        /// Seeds the sides and the pieces.
        seed: Option<u32>,
    }
}

impl BoreDef {
    /// The narrowest channel, m.
    pub(crate) const MIN_RADIUS: f32 = 1e-3;

    /// The channel that a piercing round leaves.
    pub(crate) fn of_round(from: Vec3, to: Vec3, radius: f32) -> BoreDef {
        BoreDef { from, to, radius, sides: 6, raggedness: 0.3, flare: 0.5, pieces: 2, speed: 6.0, seed: None }
    }
}

/// Bores a channel, and gives the ejecta followed by whatever else came off.
pub(crate) fn bore(cx: &mut impl Editor, id: BodyId, def: &BoreDef) -> Result<Vec<BodyId>, Diagnostic> {
    let Some(way) = (def.to - def.from).try_normalize() else {
        return Err(Diagnostic::error("the bore has no length").help("give a `to` that differs from `from`"));
    };
    if !cx.world().alive(id) {
        return Ok(Vec::new());
    }
    let (ejecta, severed) = cx.edit_and_split(|edit| {
        let Some(part) = edit.world.solid_part(id) else { return bore_parts(edit, id, def, way) };
        // What was in a solid's channel is gone.
        let [from, to] = [def.from, def.to].map(|point| edit.world.world_pose(part).inverse_point(point));
        edit.change_solid(part, |solid| solid.grid.drill(from, to, [def.radius, def.radius * (1.0 + def.flare)]));
        Ok(Vec::new())
    });
    Ok([ejecta?, severed].concat())
}

/// Cuts the channel out of convex parts, and gives the ejecta and the fixtures that fell off.
fn bore_parts(edit: &mut Edit, id: BodyId, def: &BoreDef, way: Vec3) -> Result<Vec<BodyId>, Diagnostic> {
    let (pose, seed) = (edit.world[id].pose(), def.seed.unwrap_or_else(|| edit.world.next_seed()));
    let (world, BoreDef { radius, sides, raggedness, flare, .. }) = (&edit.world, def.clone());
    let (from, to) = (pose.inverse_point(def.from), pose.inverse_point(def.to));
    let channel = Bore { from, to, radius, sides, raggedness, flare, seed: seed.into() };
    let near = world.parts_in(&world[id], channel.bounds()).into_iter().filter(|&part| !world[part].is_intact());
    let drilled = near.filter_map(|part| Some((part, bore::drill(world[part].shape(), world[part].pose(), &channel)?)));
    let (fixtures, drilled): (Vec<_>, Vec<_>) = drilled.partition(|(part, _)| world[*part].is_fixture());
    world.check_cuts(id, drilled.iter().map(|(_, drilled)| drilled.kept.len()).sum())?;

    // Where the axis enters and leaves the matter, each with the way it opens and its severity.
    let opening = |start: Vec3, inward: Vec3, severity: f32| {
        let reach = def.from.distance(def.to);
        let hit = world.cast_ray_on(id, &Ray::new(start, inward), reach, |part| !world[part].is_fixture())?;
        (hit.distance > 0.0).then_some((hit.point, -inward, severity))
    };
    let mut openings: Vec<_> =
        [opening(def.from, way, ENTRY_SEVERITY), opening(def.to, -way, 1.0)].into_iter().flatten().collect();
    // The plug of a blind hole comes back out of it.
    let out = if let [(_, outward, _)] = openings[..] { outward } else { way };

    let mut fallen = Vec::new();
    for (fixture, _) in fixtures {
        if edit.world.alive(fixture) {
            fallen.extend(destroy(edit, fixture, Failure::at_center(&edit.world, fixture)));
        }
    }
    let gaps = edit.anchor_gaps(id);
    if !drilled.is_empty() {
        edit.world.make_precut(id);
    }
    let (mut plugs, mut walls, mut kept, mut gone) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (part, drilled) in drilled {
        plugs.push(edit.world[part].cell(drilled.plug));
        walls.extend(drilled.walls);
        if drilled.kept.is_empty() { gone.push(part) } else { kept.push((part, drilled.kept)) }
    }
    let durability_scale: f32 = plugs.iter().map(|plug| plug.durability_scale()).sum();
    let groups = if def.pieces == 0 { Vec::new() } else { cut_up(&plugs, def.pieces as usize, from, seed) };
    let ejecta = create_pieces(edit, id, groups, true, |share| laws::piece_durability(durability_scale * share));
    edit.kick_apart(&ejecta, def.from, def.speed / 3.0);
    ejecta.iter().for_each(|&piece| edit.world.add_velocity(piece, out * def.speed, Vec3::ZERO));

    if !kept.is_empty() {
        edit.world.subdivide(id, kept);
    }
    gone.into_iter().for_each(|part| edit.remove_part(part, Reason::Broken));
    edit.release_joints(id, gaps, LINEAR_SLOP);
    let area: f32 = walls.iter().map(|wall| wall.area).sum();
    if area > 0.0 && edit.world.alive(id) {
        if openings.is_empty() {
            openings.push((pose.point(walls.iter().map(|wall| wall.center * (wall.area / area)).sum()), way, 1.0));
        }
        let area = area / openings.len() as f32;
        for (at, normal, severity) in openings {
            let part = edit.world.part_at(id.into(), at);
            let wound = part.map(|part| Wound { part, opposite: None, at, normal, area, severity, kind: "bore" });
            edit.cut(id).wounds.extend(wound);
        }
    }
    Ok([ejecta, fallen].concat())
}
