//! What the wave of a charge does to whole walls, panes and bars: it holes them, bends them, or strikes a structure.

use std::collections::BTreeMap;

use bevy::math::Vec3;
use sunder_core::{Aabb, airblast};
use sunder_world::ext::*;
use sunder_world::tolerances::LINEAR_SLOP;
use sunder_world::{BodyId, World};

use super::surface::Patch;
use super::survey::{Load, Reached, Survey, is_priced_by_material};
use crate::cutting::BoreDef;
use crate::damage::energy::{self, Bending, Panel};
use crate::damage::{Blow, Cause, DamageResult, Pipeline};
use crate::event::HitKind;

/// The most places of one body at which a member is looked for.
const MAX_TRIES: usize = 512;
/// Where a solid has no member, neither has it within this share of the distance to the charge.
const STOCKY_REACH: f32 = 0.3;
/// The share of its load that bends a plate which nothing holds, since no load is quite even.
const UNEVEN_SHARE: f32 = 0.1;
/// A plug whose radius is more than this share of its member's width is no hole, but the failure of the member.
const MAX_BREACH: f32 = 0.35;
/// The most loaded parts of a structure that are settled as one blow.
const PARTS_PER_BLOW: usize = 200;

/// A member that a wave breaks.
pub(super) struct Broken {
    pub bending: Bending,
    pub result: DamageResult<'static>,
    /// That of what comes off, m/s.
    pub speed: f32,
    /// The hole that it gets, if it does not break as a whole.
    pub breach: Option<BoreDef>,
}

/// The share of a wave's reflected impulse that bends a body. The rest comes after the wave has flowed around it and presses from
/// behind too, which takes three times as long as it needs from the middle to the nearest edge (Glasstone and Dolan, 1977).
fn uncleared(world: &World, id: BodyId, wave: &airblast::Wave) -> f32 {
    let clearing_time = 3.0 * energy::median(world[id].bounds().half_extents()) / wave.speed;
    (wave.reflected_pressure * clearing_time / 2.0 / wave.reflected_impulse).min(1.0)
}

/// Tries the members under the loads of `tnt` kg on one body, from the hardest pressed on.
pub(super) fn try_members(cx: &impl Pipeline, loads: &[Load], tnt: f32, source: Option<BodyId>) -> Vec<Broken> {
    let (world, mut broken) = (cx.world(), Vec::new());
    let mut left: Vec<_> = loads.iter().filter(|load| is_priced_by_material(world, load.patch.part)).collect();
    let pressure = |load: &Load| load.force / load.patch.true_area;
    left.sort_by(|a, b| pressure(a).total_cmp(&pressure(b)));
    for _ in 0..MAX_TRIES {
        let Some(&Load { patch: Patch { part, at, way, distance, .. }, .. }) = left.pop() else { break };
        let Some(panel) = Panel::around(world, part, at, way) else {
            let reach = if world.solid(part).is_some() { STOCKY_REACH * distance } else { f32::MAX };
            left.retain(|load| load.patch.part != part || load.patch.at.distance(at) > reach);
            continue;
        };
        left.retain(|load| !panel.contains(load.patch.at));
        let (normal, body) = (panel.normal(), &world[panel.body]);
        let mut on_panel: Vec<_> = loads.iter().filter(|load| panel.contains(load.patch.at)).collect();
        on_panel.sort_by(|a, b| a.patch.at.distance_squared(at).total_cmp(&b.patch.at.distance_squared(at)));
        let mut break_if = |overload: f32, speed: f32, breach| {
            let (bending, part) = (Bending { panel, overload }, world.primary_part(part));
            let result = (overload > 1.0).then(|| bending.evaluate(cx, part, HitKind::Blast, at, source)).flatten();
            result.map(|result| broken.push(Broken { bending, result, speed, breach })).is_some()
        };
        let plug = plug(&panel, &on_panel).filter(|_| distance < panel.member.width / 2.0);
        if let Some(plug) = plug.as_ref().filter(|plug| plug.radius <= MAX_BREACH * panel.member.width) {
            let (from, to) = (at - normal * LINEAR_SLOP, at + normal * (panel.member.thickness + LINEAR_SLOP));
            let hole = BoreDef { sides: 10, pieces: 8, speed: 0.0, ..BoreDef::of_round(from, to, plug.radius) };
            // The plug takes the core of the wave away with it, and the wave then vents through the hole.
            if break_if(plug.overload, plug.speed, Some(hole)) {
                left.retain(|load| load.patch.at.distance(at) > panel.member.span);
                continue;
            }
        }
        let impulse: f32 = on_panel.iter().map(|load| load.impulse.dot(normal)).sum();
        let force: f32 = on_panel.iter().map(|load| load.force * load.patch.way.dot(normal)).sum();
        // What is free is thrown, and is bent only as far as the rest of it stays behind.
        let held = if body.is_static() { 1.0 } else { (1.0 - panel.member.volume() / body.volume()).max(UNEVEN_SHARE) };
        let area: f32 = on_panel.iter().map(|load| load.patch.true_area).sum();
        let loaded_mass = panel.member.mass() * (area / (panel.member.span * panel.member.width)).min(1.0);
        let lasting = uncleared(world, panel.body, &airblast::wave(tnt, distance));
        let bent = panel.member.under_wave(impulse * held * lasting, force * held);
        let torn = plug.filter(|plug| bent <= 1.0 && plug.radius > MAX_BREACH * panel.member.width);
        let gas: f32 = on_panel.iter().map(|load| load.gas).sum();
        break_if(torn.map_or(bent, |plug| plug.overload), impulse / (loaded_mass + gas), None);
    }
    broken
}

struct Plug {
    radius: f32,
    overload: f32,
    speed: f32,
}

/// The widest plug that is torn out of a member by its loads, which are in the order of their distance from the plug's middle.
fn plug(panel: &Panel, loads: &[&Load]) -> Option<Plug> {
    let (member, [mut area, mut impulse, mut gas], mut widest) = (panel.member, [0.0; 3], None);
    for load in loads.iter().filter(|load| panel.is_on_face(load.patch.at)) {
        (area, impulse) = (area + load.patch.true_area, impulse + load.impulse.dot(panel.normal()));
        gas += load.gas;
        let radius = (area / std::f32::consts::PI).sqrt();
        let (speed, overload) = member.plug(radius, impulse);
        let speed = speed / (1.0 + speed * gas / impulse.max(f32::MIN_POSITIVE));
        if radius > MAX_BREACH * member.width {
            return if overload > 1.0 { Some(Plug { radius, overload, speed }) } else { widest };
        }
        if overload > 1.0 && radius >= member.thickness / 2.0 {
            widest = Some(Plug { radius, overload, speed });
        }
    }
    None
}

/// What `tnt` kg do to the anchored bodies that bear load. A large one takes them as several blows, each on one region of it.
pub(super) fn blows(world: &World, tnt: f32, survey: &Survey) -> Vec<Blow> {
    let mut bodies = BTreeMap::<BodyId, Vec<&Reached>>::new();
    for reached in survey.reached.iter().filter(|it| !it.loads.is_empty()) {
        let id = reached.exposed.body;
        if world.alive(id) && world[id].is_static() && world[id].inherited().is_load_bearing {
            bodies.entry(id).or_default().push(reached);
        }
    }
    let (mut regions, mut blows) = (Vec::from_iter(bodies), Vec::new());
    while let Some((body, mut reached)) = regions.pop() {
        let place = |it: &Reached| it.loads[0].patch.at;
        if reached.len() > PARTS_PER_BLOW {
            let axis = Aabb::from_points(reached.iter().map(|it| place(it))).extents().max_position();
            reached.sort_by(|a, b| place(a)[axis].total_cmp(&place(b)[axis]));
            regions.extend([(body, reached.split_off(reached.len() / 2)), (body, reached)]);
            continue;
        }
        let distance = reached.iter().flat_map(|it| &it.loads).map(|load| load.patch.distance).fold(f32::MAX, f32::min);
        let wave = airblast::wave(tnt, distance);
        let share = uncleared(world, body, &wave);
        let mut impulses = Vec::new();
        for Reached { loads, .. } in &reached {
            let each = loads.iter().map(|load| (load.patch.at, load.impulse * share));
            if reached.len() < PARTS_PER_BLOW / 4 {
                impulses.extend(each);
            } else {
                // Among so many, a part is one node.
                let middle = loads.iter().map(|load| load.patch.at).sum::<Vec3>() / loads.len() as f32;
                impulses.push((middle, each.map(|(_, impulse)| impulse).sum()));
            }
        }
        // The duration is that of a triangle with its peak and its impulse.
        let by = Cause::Wave(2.0 * share * wave.reflected_impulse / wave.reflected_pressure);
        blows.push((distance, Blow { body, impulses, by }));
    }
    blows.sort_by(|a, b| a.0.total_cmp(&b.0));
    blows.into_iter().map(|(_, blow)| blow).collect()
}
