//! The limit of a contact on a free body that bears load.
//!
//! A falling building that lands on one column is not stopped by it. No solve is needed to know that: the touched parts, or
//! the bonds around them, cannot together carry the force, however it is shared. So the contact gives no more than they can,
//! and if it has given all of that, they fail.

use bevy::math::{Quat, Vec3};
use sunder_content::Key;
use sunder_core::{Aabb, Pose};
use sunder_world::ext::*;
use sunder_world::tolerances::{LINEAR_SLOP, SPECULATIVE_TIME};
use sunder_world::{BodyId, DT, PartId, TICKS_PER_SECOND, World};

use super::Stress;
use super::failure::fail_links;
use super::footprint::region;
use super::loads::Source;
use super::members::intact_share;
use super::solver::{LinkInfo, LinkKind, Overload};
use super::strength::{Mode, Strength, Utilization};
use crate::damage::{self, Hit, HitSource, Measure};
use crate::debris::Debris;
use crate::edit::Edit;
use crate::event::HitKind;
use crate::motion::{ByBody, Contact};
use crate::threads;

/// A contact is looked at if it may give this many times what a part weighs on Earth.
const MIN_WEIGHTS: f32 = 20.0;
/// What fails is hit with at least this many times its limit, so that no rounding saves it.
const OVERLOAD: f32 = 1.01;
/// A body whose failure a hook has prevented has no limits for this many ticks.
const HELD_TICKS: u64 = TICKS_PER_SECOND as u64;

/// What a contact's limit stands for.
pub(crate) struct Limit {
    body: BodyId,
    /// Its place among the step's contacts.
    contact: usize,
    impulse: f32,
    /// What stopping the body there would take, as a multiple of that.
    overload: f32,
    touched: Vec<PartId>,
    /// The bonds around those parts, each at its limit; or none, if the parts themselves are weaker.
    perimeter: Vec<Overload>,
}

impl Stress {
    /// Gives its limit to each contact of a free body that may reach one in this step.
    pub(crate) fn limit(
        &self,
        world: &World,
        debris: &Debris,
        contacts: &mut [Contact],
        by_body: &ByBody,
    ) -> Vec<Limit> {
        let has_limits = |&id: &BodyId| {
            let is_free = world.alive(id) && !world[id].is_immovable() && world[id].totals().parts > 1;
            is_free && !debris.is_protected(world, id) && self.bodies[&id].held_until <= world.tick()
        };
        let sides: Vec<_> =
            self.active().filter(has_limits).flat_map(|id| by_body.of(id).map(move |nth| (id, nth))).collect();
        let limits =
            threads::collect_slow(&sides, |&(id, nth), limits| limits.extend(limit_of(world, id, nth, &contacts[nth])));
        limits.iter().for_each(|it| contacts[it.contact].limit = contacts[it.contact].limit.min(it.impulse));
        limits
    }
}

fn limit_of(world: &World, id: BodyId, nth: usize, contact: &Contact) -> Option<Limit> {
    let (body, (other, outward)) = (&world[id], contact.seen_from(id));
    let near = contact.points().filter(|it| it.gap < it.speed.max(0.0) * SPECULATIVE_TIME + LINEAR_SLOP);
    let stopping = near.clone().map(|it| it.speed.max(0.0) / body.inverse_effective_mass(it.at, outward));
    let (stopping, standing) = (stopping.reduce(f32::max)?, contact.last_impulse);
    if stopping + standing < MIN_WEIGHTS * 9.81 * DT * body.mass() / body.totals().parts as f32 {
        return None;
    }
    let (pose, way) = (body.pose(), body.pose().rotation.inverse() * -outward);
    let patch = Aabb::from_points(near.map(|it| pose.inverse_point(it.at - outward * (it.gap / 2.0))));
    let mut touched = world.parts_in(body, region(Source::contact(other, way), &patch));
    touched.retain(|&part| !world[part].is_fixture());
    touched.sort_unstable();
    // A blow is felt over `loadSmoothing`, on top of the load that was there.
    let ticks = (world.tuned(id, Key::LoadSmoothing) / DT).max(1.0);
    let felt = |force: f32| force * DT + (force * DT - standing).max(0.0) * (ticks - 1.0);
    let bonds = perimeter(world, id, &touched, way).map(|(force, bonds)| (felt(force), bonds));
    let parts = crushing_force(world, id, &touched).map(|force| (force * DT, Vec::new()));
    let (impulse, perimeter) = parts.into_iter().chain(bonds).min_by(|a, b| a.0.total_cmp(&b.0))?;
    let overload = ((stopping + standing) / impulse).max(OVERLOAD);
    (impulse > 0.0).then_some(Limit { body: id, contact: nth, impulse, overload, touched, perimeter })
}

/// The force under which some parts of a wreck are all crushed, if each has a limit.
fn crushing_force(world: &World, id: BodyId, touched: &[PartId]) -> Option<f32> {
    let is_wreck = world[id].parent().is_some() && world[id].joints().is_empty() && !touched.is_empty();
    is_wreck.then(|| touched.iter().map(|&part| damage::crushing_force(world, part)).sum())?
}

/// The force along `way` on some parts at which the bonds around them fail, and those bonds.
fn perimeter(world: &World, id: BodyId, touched: &[PartId], way: Vec3) -> Option<(f32, Vec<Overload>)> {
    // The bonds have to stop only the rest of the body.
    let rest = 1.0 - touched.iter().map(|&part| world[part].mass()).sum::<f32>() / world[id].mass();
    let (scale, mut capacity, mut perimeter) = (world.tuned(id, Key::BondStrength), 0.0, Vec::new());
    for (other, bond_id) in touched.iter().filter(|_| rest > 0.5).flat_map(|&part| world.neighbours(part)) {
        if touched.binary_search(&other).is_ok() {
            continue;
        }
        let bond = &world[bond_id];
        let kinds = [bond.a, bond.b].map(|end| world[end].kind());
        let strength = Strength::between(kinds.map(|it| &*it.material), kinds.map(|it| it.bond_material.as_deref()));
        let strength = strength.weakened(intact_share(world, bond.a).min(intact_share(world, bond.b)));
        let (center, normal) = bond.face(world[bond.a].pose());
        let (mode, limit) = strength.along(way.dot(normal) * if bond.b == other { 1.0 } else { -1.0 });
        // What a bond with no face can carry is left to the solve.
        capacity += (bond.area > 0.0).then_some(limit * scale * bond.area)?;
        let (kind, area) = (LinkKind::Bond(bond_id), bond.area);
        let link = LinkInfo { kind, nodes: [0; 2], center, normal, area, strength, stiffness: 1.0, yield_streak: 0 };
        let utilization = Utilization { mode, stress: limit * scale, limit: limit * scale };
        perimeter.push(Overload { link, utilization, axial: 0.0 });
    }
    (!perimeter.is_empty()).then_some((capacity / rest, perimeter))
}

/// After the solver: fails what lay behind each contact that reached its limit.
pub(crate) fn fail_given_way(cx: &mut impl HitSource<Stress>, limits: Vec<Limit>, contacts: &[Contact]) {
    for mut limit in limits.into_iter().filter(|limit| contacts[limit.contact].given.reach(limit.impulse)) {
        let (id, contact, newest) = (limit.body, &contacts[limit.contact], cx.world().bodies_created());
        if !cx.world().alive(id) {
            continue;
        }
        for Overload { utilization, axial, .. } in &mut limit.perimeter {
            utilization.stress *= limit.overload;
            *axial = if utilization.mode == Mode::Crushing { -utilization.stress } else { 0.0 };
        }
        let is_held = match limit.perimeter.is_empty() {
            true => crush(cx, &limit, contact),
            false => !fail_links(cx, id, &limit.perimeter, None).vetoed.is_empty(),
        };
        if is_held {
            let until = cx.world().tick() + HELD_TICKS;
            cx.state_mut().0.bodies.entry(id).and_modify(|state| state.held_until = until);
            cx.edit(|edit| edit.hold_apart(contact));
        } else {
            cx.edit(|edit| lift_pieces(edit, &limit, contact, newest));
        }
    }
}

/// Sends a hit to each touched part, and tells whether a hook has kept one from failing.
fn crush(cx: &mut impl HitSource<Stress>, limit: &Limit, contact: &Contact) -> bool {
    let (other, outward) = contact.seen_from(limit.body);
    cx.because(cx.events().last_cause([limit.body]), |cx| {
        let world = cx.world();
        let hits = limit.touched.iter().filter(|&&part| world.body_of(part) == Some(limit.body)).filter_map(|&part| {
            let measure = Measure::Force(damage::crushing_force(world, part)? * limit.overload);
            let point = world.world_pose(part).position;
            damage::evaluate(
                cx,
                Hit { part, kind: HitKind::Load, measure, point, direction: -outward, source: Some(other) },
            )
        });
        let (failing, held): (Vec<_>, Vec<_>) = hits.partition(|result| result.fails());
        cx.edit(|edit| failing.iter().for_each(|result| _ = damage::commit_and_mark(edit, result, 1.0)));
        !held.is_empty()
    })
}

/// The body has gone on into what stopped the touched parts, and has taken them along. This puts what has come off since
/// the body with the serial `newest` back on that surface, if it cannot be pushed away.
fn lift_pieces(edit: &mut Edit, limit: &Limit, contact: &Contact, newest: u64) {
    let (world, (other, outward)) = (&mut edit.world, contact.seen_from(limit.body));
    let Some(point) = contact.points().next().filter(|_| world[other].is_immovable()) else { return };
    let upright = Pose::new(Vec3::ZERO, Quat::from_rotation_arc(-outward, Vec3::Y));
    let surface = upright.point(point.at + outward * (point.gap / 2.0)).y;
    let most = contact.points().map(|it| it.speed * DT - it.gap).fold(0.0, f32::max);
    for id in world
        .bodies_after(newest)
        .filter(|&id| world[id].totals().parts as usize <= limit.touched.len())
        .collect::<Vec<_>>()
    {
        let lows = world.parts_of(id).map(|part| world[part].shape().aabb(upright * world.world_pose(part)).mins.y);
        let (lift, pose) = ((surface - lows.fold(f32::MAX, f32::min)).min(most), world[id].pose());
        if lift > LINEAR_SLOP {
            world.set_pose(id, Pose { position: pose.position - outward * lift, ..pose });
        }
    }
}
