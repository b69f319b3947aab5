//! Contact hits. They are decided before the solver, so that a striker pays only for what resisted it.

mod impact;
mod parting;
mod pinned;
mod probe;
mod sweep;

use std::collections::{BTreeMap, BTreeSet};

use bevy::math::Vec3;
use smallvec::{SmallVec, smallvec};
use sunder_content::Key;
use sunder_core::Aabb;
use sunder_world::ext::*;
use sunder_world::tolerances::COS_ALIGNED;
use sunder_world::{BodyId, World, stored};

pub(crate) use pinned::{after_solver, crush_jammed};
use sweep::{Parts, parts_under, sweep};

use crate::damage::{self, Blow, Cause, DamageResult, Hit, HitSource, Measure, Pipeline, Settle, Striker, energy};
use crate::edit::Edit;
use crate::event::{HitKind, events};
use crate::motion::{ContactPoint, RESTITUTION_THRESHOLD};

/// Parts that one collision can break through in a tick.
const MAX_LAYERS: usize = 16;

/// The collisions that are under way.
#[derive(Default)]
pub(crate) struct Collisions {
    /// Those that the solver has not finished with.
    ongoing: BTreeMap<(BodyId, BodyId), pinned::Ongoing>,
    /// Pairs whose collision the energy model has resolved in this tick, and whether they rest on each other now.
    resolved: BTreeMap<[BodyId; 2], bool>,
    /// An embedding game's bodies whose shape is only a box around the true one, and so cannot be swept.
    pub approximate: BTreeSet<BodyId>,
    pub parting: parting::Parting,
}

stored! { Collisions as StoredCollisions {} optional {
    ongoing as "collisions": BTreeMap<(BodyId, BodyId), pinned::Ongoing>,
    parting: parting::Parting,
} rebuilt {
    resolved: BTreeMap::new(),
    approximate: BTreeSet::new(),
}}

/// The closing points of two bodies that share a normal.
pub(crate) struct Manifold {
    pub bodies: [BodyId; 2],
    /// From the first body to the second.
    pub normal: Vec3,
    pub restitution: f32,
    pub points: SmallVec<[ContactPoint; 4]>,
}

/// One exchange of impulse between parts of two bodies.
struct Collision {
    bodies: [BodyId; 2],
    parts: [Parts; 2],
    normal: Vec3,
    point: Vec3,
    /// The closing speed, m/s.
    speed: f32,
    /// The effective mass along the normal, kg.
    mass: f32,
    impulse: f32,
    /// What the same two bodies have already been charged, N·s.
    earlier: f32,
}

/// The hits of a collision on each side.
struct ContactOutcome {
    sides: [Vec<DamageResult<'static>>; 2],
    /// For a side that gives way, the share of the impulse at which it does.
    limits: [Option<f32>; 2],
}

impl ContactOutcome {
    /// The share of the impulse that gets across before one side gives way, if one does.
    fn gives_way(&self) -> Option<f32> {
        self.limits.into_iter().flatten().reduce(f32::min)
    }

    /// Whether a hook or a script has lowered a cost.
    fn is_softened(&self, world: &World) -> bool {
        self.sides.iter().flatten().any(|it| it.is_softened(world))
    }

    /// Commits the hits. The side that gives way first spares the other the rest.
    fn commit(&self, edit: &mut Edit, &Collision { speed, mass, impulse, .. }: &Collision) {
        let share = self.gives_way().unwrap_or(1.0);
        // Half of the energy that the bodies lose may throw the pieces.
        let exchanged = (share * impulse).min(mass * speed);
        edit.limit_kicks(exchanged * (speed - exchanged / (2.0 * mass)) / 2.0);
        for (results, limit) in self.sides.iter().zip(self.limits) {
            let share = if limit.is_some_and(|limit| limit <= share * 1.001) { 1.0 } else { share };
            results.iter().for_each(|result| _ = damage::commit_and_mark(edit, result, share));
        }
    }
}

/// Sends the hits of a manifold through the pipeline, and tells whether the solver should still keep the bodies apart.
pub(crate) fn resolve<C: HitSource<Collisions>>(cx: &mut C, manifold: &Manifold, settle: Settle<C>) -> bool {
    let speed = manifold.points.iter().map(|it| it.speed).fold(0.0, f32::max);
    let Some(rubble) = cx.debris().knocked_loose(cx.world(), manifold.bodies, speed) else {
        return collide(cx, manifold, settle);
    };
    // The solver takes rubble for static until the next step, so the impulse is exchanged here.
    cx.edit(|edit| edit.world.unfreeze(rubble));
    if collide(cx, manifold, settle) {
        let point = manifold.points.iter().map(|it| it.at / manifold.points.len() as f32).sum();
        cx.edit(|edit| edit.stop_closing(manifold.bodies, point, manifold.normal));
    }
    false
}

fn collide<C: HitSource<Collisions>>(cx: &mut C, manifold: &Manifold, settle: Settle<C>) -> bool {
    let (world, state, &Manifold { bodies, normal, restitution, ref points }) = (cx.world(), cx.state(), manifold);
    let [a, b] = bodies;
    if !world.alive(a) || !world.alive(b) {
        return false;
    }
    if let Some(&is_resting) = state.resolved.get(&bodies) {
        return is_resting;
    }
    if state.ongoing.get(&(a, b)).is_some_and(|known| known.normal.dot(normal).abs() > COS_ALIGNED) {
        return true;
    }
    let weight: f32 = points.iter().map(|it| it.speed).sum();
    let point = points.iter().map(|it| it.at * (it.speed / weight)).sum();
    let parts = [parts_under(world, a, points, normal), parts_under(world, b, points, -normal)];
    let Some(mut collision) = Collision::new(world, bodies, parts, normal, point, restitution) else { return true };
    let can_sweep = !bodies.iter().any(|id| state.approximate.contains(id));
    let event = events::Contact { a, b, point, normal, impulse: collision.impulse, speed: collision.speed };
    let cause = cx.edit(|edit| edit.events.raise_contact(&edit.world, event));
    cx.because(Some(cause), |cx| {
        for layer in 0..MAX_LAYERS {
            let outcome = collision.evaluate(cx);
            let share = outcome.gives_way();
            let points = if layer == 0 { &points[..] } else { &[] };
            if share.is_none() && collision.break_structure(cx, points, settle) {
                cx.state_mut().0.resolved.insert(bodies, false);
                return false;
            }
            if share.is_none()
                && let Some(share) = impact::resolve(cx, &collision, points, restitution)
            {
                let results = outcome.sides.iter().flatten();
                cx.edit(|edit| results.for_each(|result| _ = damage::commit_and_mark(edit, result, share)));
                return cx.state().resolved.get(&bodies) == Some(&true);
            }
            let is_left_to_solver = share.is_none() && layer == 0;
            cx.edit(|edit| {
                if !is_left_to_solver {
                    collision.exchange(edit, share.unwrap_or(1.0));
                }
                outcome.commit(edit, &collision);
            });
            if is_left_to_solver {
                let (state, world, _) = cx.state_mut();
                state
                    .ongoing
                    .insert((a, b), pinned::Ongoing::new(world, &collision, cause, outcome.is_softened(world)));
                return true;
            }
            match share.filter(|_| can_sweep).and_then(|_| collision.next_layer(cx.world(), restitution)) {
                Some(next) => collision = next,
                None => break,
            }
        }
        false
    })
}

/// The velocity of the first body relative to the second, at a point.
fn closing_velocity(world: &World, [a, b]: [BodyId; 2], point: Vec3) -> Vec3 {
    world[a].velocity_at(point) - world[b].velocity_at(point)
}

impl Collision {
    /// The collision of two bodies as if nothing else touched them, unless they close too slowly to count.
    fn new(
        world: &World,
        bodies: [BodyId; 2],
        parts: [Parts; 2],
        normal: Vec3,
        point: Vec3,
        restitution: f32,
    ) -> Option<Collision> {
        let speed = closing_velocity(world, bodies, point).dot(normal);
        let mass = 1.0 / bodies.iter().map(|&id| world[id].inverse_effective_mass(point, normal)).sum::<f32>();
        let impulse = mass * speed * if speed > RESTITUTION_THRESHOLD { 1.0 + restitution } else { 1.0 };
        let counts = speed >= world.constant(Key::MinImpactSpeed) && impulse.is_finite();
        counts.then_some(Collision { bodies, parts, normal, point, speed, mass, impulse, earlier: 0.0 })
    }

    /// Gives the bodies that can move a share of the impulse.
    fn exchange(&self, edit: &mut Edit, share: f32) {
        let impulse = self.normal * self.impulse * share;
        for (id, impulse) in self.bodies.into_iter().zip([-impulse, impulse]) {
            if !edit.world[id].is_immovable() {
                edit.apply_impulse(id, impulse, self.point);
            }
        }
    }

    /// Has an anchored structure on one side take the blow, and tells whether it has given way there. The other side then
    /// loses only the energy that this took, and waits at the surface until the next step, in which it meets what has come off.
    fn break_structure<C: HitSource<Collisions>>(
        &self,
        cx: &mut C,
        points: &[ContactPoint],
        settle: Settle<C>,
    ) -> bool {
        let world = cx.world();
        let bears = |&side: &usize| {
            Some(&world[self.bodies[side]]).is_some_and(|it| it.is_static() && it.inherited().is_load_bearing)
        };
        let Some(side) = (0..2).find(bears).filter(|_| !points.is_empty()) else { return false };
        let (body, id, way) = (self.bodies[side], self.bodies[1 - side], self.normal * [-1.0, 1.0][side]);
        let (pose, gap) = (world[body].pose(), points.iter().map(|it| it.gap).fold(f32::MAX, f32::min));
        let patch = Aabb::from_points(points.iter().map(|it| pose.inverse_point(it.at + way * (it.gap / 2.0))));
        let weight = self.mass * world.gravity_on(&world[id]).dot(way).max(0.0);
        let (impulses, striker) =
            (vec![(self.point, way * self.mass * self.speed)], Striker { id, mass: self.mass, weight, patch });
        let newest = world.bodies_created();
        let Some(spent) = settle(cx, &Blow { body, impulses, by: Cause::Striker(striker) }) else { return false };
        let (state, world, _) = cx.state_mut();
        state.parting.add(world, body, newest, self.mass, way);
        let sliding = cx.world()[id].velocity().reject_from_normalized(way);
        let speed_after = (self.speed * self.speed - 2.0 * spent / self.mass).max(0.0).sqrt();
        cx.edit(|edit| {
            edit.apply_impulse(id, -way * self.mass * (self.speed - speed_after), self.point);
            edit.wait_at_surface(id, sliding + way * speed_after, way, gap);
        });
        true
    }

    /// What the side that survived runs into next, within the same tick.
    fn next_layer(&self, world: &World, restitution: f32) -> Option<Collision> {
        let survivor =
            |side: usize| self.parts[side].iter().copied().find(|&part| world.body_of(part) == Some(self.bodies[side]));
        let (side, mover) = [0, 1].into_iter().find_map(|side| Some((side, survivor(side)?)))?;
        let other = Some(self.bodies[1 - side]).filter(|&other| world.alive(other))?;
        let sign = if side == 0 { 1.0 } else { -1.0 };
        let met = sweep(world, mover, other, closing_velocity(world, self.bodies, self.point) * sign)?;
        let mut parts = [smallvec![mover], smallvec![met.part]];
        parts.swap(0, side);
        Collision::new(world, self.bodies, parts, met.normal * sign, met.point, restitution)
    }

    /// Evaluates the hits on both sides. The parts of one side share the impulse equally.
    fn evaluate(&self, cx: &impl Pipeline) -> ContactOutcome {
        let (world, mut outcome) = (cx.world(), ContactOutcome { sides: Default::default(), limits: [None; 2] });
        for (side, sign) in [(0, -1.0), (1, 1.0)] {
            if cx.debris().is_protected_from(world, self.bodies[side], self.bodies[1 - side]) {
                continue;
            }
            let mut parts: Parts = self.parts[side].iter().map(|&part| world.primary_part(part)).collect();
            parts.dedup();
            let count = parts.len() as f32;
            let (impulse, earlier, mass) = (self.impulse / count, self.earlier / count, self.mass / count);
            let measure = Measure::Impulse { impulse, earlier, mass, speed: self.speed };
            let (direction, source, results) =
                (self.normal * sign, Some(self.bodies[1 - side]), &mut outcome.sides[side]);
            // `impact` makes the hits on parts of the energy model.
            for &part in parts.iter().filter(|&&part| !energy::applies_to(world, part)) {
                let on_part = (parts.len() > 1).then(|| world.closest(part, self.point)).flatten();
                let point = on_part.map_or(self.point, |(_, at)| at);
                let hit = Hit { part, kind: HitKind::Contact, measure, point, direction, source };
                results.extend(damage::evaluate(cx, hit));
            }
            if results.is_empty() || results.len() < parts.len() {
                continue;
            }
            redistribute(world, results);
            // A lone part that comes off intact is still there, and still in the way.
            let clears = |it: &DamageResult| {
                it.fails() && (it.resistance.model.accumulates() || !damage::is_whole_body(world, it.hit.part))
            };
            if results.iter().all(clears) {
                outcome.limits[side] = Some(results.iter().map(|result| result.fails_at).sum::<f32>() / count);
            }
        }
        outcome
    }
}

/// What the weaker parts cannot bear falls on the others, so all fail if together they cannot bear the impulse.
fn redistribute(world: &World, results: &mut [DamageResult]) {
    let left = |result: &DamageResult| result.resistance.left(world[result.hit.part].damage());
    let borne = |result: &DamageResult| if result.fails() { result.fails_at } else { left(result) / result.cost };
    if results.iter().map(borne).sum::<f32>() < results.len() as f32 {
        for result in results.iter_mut().filter(|result| !result.fails()) {
            (result.fails_at, result.cost) = (1.0, left(result));
        }
    }
}
