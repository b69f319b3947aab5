//! Blasts. Those of one tick are all evaluated before any is committed, so none opens the way for another.

mod buried;
mod members;
mod push;
mod shade;
mod surface;
mod survey;

use std::collections::{BTreeMap, VecDeque};

use bevy::math::Vec3;
use sunder_content::{Diagnostic, Key, record};
use sunder_core::airblast;
use sunder_world::ext::*;
use sunder_world::{BodyId, stored};

use crate::damage::{self, Hit, HitSource, Keys, Measure, Settle, energy};
use crate::edit::Edit;
use crate::event::events;
use crate::{cutting, limits};
use members::Broken;
use push::{push, push_by_wave};
use survey::{Reached, Survey, survey};

/// Once a tick's blasts have reached this many parts, the rest wait.
const PARTS_PER_TICK: usize = 50_000;

record! {
    /// An explosion. A `damage` or a `force` falls off linearly to nothing at `radius`, measured to the nearest point of each part's middle.
    pub struct BlastDef("a blast") {
        /// Its centre.
        position: Vec3,
        /// Its reach, m. With `tnt` it may be left out, and is then 40 m for each kg^⅓.
        radius: Option<f32>; in 1e-3..=1e5,
        /// Its damage at the centre, in hit points.
        damage: Option<f32>; in 0.0..=1e12,
        /// Its force at the centre, N. Use it instead of `damage`.
        force: Option<f32>; in 0.0..=1e15,
        /// Its charge, in kg of TNT. Use it instead of `damage`, for a blast wave that follows real measurements.
        tnt: Option<f32>; in 1e-6..=1e10,
        /// The body that it came from, for hooks.
        source: Option<BodyId>,
    }
}

/// The blasts that wait for their tick, each with its cause.
#[derive(Default)]
pub(crate) struct Blasts {
    waiting: VecDeque<Waiting>,
}

struct Waiting {
    def: BlastDef,
    cause: Option<u64>,
}

impl BlastDef {
    fn reach(&self) -> f32 {
        self.radius.unwrap_or_else(|| airblast::FARTHEST * libm::cbrtf(self.tnt.unwrap_or(0.0)))
    }
}

impl Blasts {
    /// Has a blast go off in the next tick.
    pub fn add(&mut self, def: &BlastDef, cause: Option<u64>) -> Result<(), Diagnostic> {
        if [def.damage, def.force, def.tnt].iter().flatten().count() != 1 {
            return Err(
                Diagnostic::error("the blast's size is unclear").help("give one of `damage`, `force` and `tnt`")
            );
        }
        if def.radius.or(def.tnt).is_none() {
            return Err(Diagnostic::error("a blast needs the field `radius`").help("give its reach in metres"));
        }
        limits::check(self.len() + 1, limits::BLASTS, "waiting blasts", "set off fewer at a time")?;
        self.waiting.push_back(Waiting { def: def.clone(), cause });
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.waiting.len()
    }
}

/// Sets off the blasts that wait, up to the tick's budget.
pub(crate) fn detonate_waiting<C: HitSource<Blasts>>(cx: &mut C, settle: Settle<C>) {
    let (mut planned, mut count, mut work) = (Vec::new(), 0, 0);
    while count < cx.world().constant(Key::BlastsPerTick) as usize && work < PARTS_PER_TICK {
        let Some(Waiting { def, cause }) = cx.state_mut().0.waiting.pop_front() else { break };
        let event = events::Blast { point: def.position, radius: def.reach(), tnt: def.tnt, source: def.source };
        let cause = Some(cx.because(cause, |cx| cx.edit(|edit| edit.raise(event))));
        for (def, survey) in cx.because(cause, |cx| survey(cx, &def)) {
            work += survey.work;
            planned.push((def, cause, survey));
        }
        count += 1;
    }
    let (newest, mut thrown) = (cx.world().bodies_created(), Vec::new());
    for (_, cause, survey) in &planned {
        let blows = survey.tnt.map_or(Vec::new(), |tnt| members::blows(cx.world(), tnt, survey));
        blows.iter().for_each(|blow| _ = cx.because(*cause, |cx| settle(cx, blow)));
    }
    cx.edit(|edit| {
        for (def, cause, survey) in &planned {
            edit.because(*cause, |edit| commit(edit, def, survey, &mut thrown));
        }
    });
    for (def, cause, survey) in &planned {
        let Some((id, speed)) = survey.burst else { continue };
        let pieces = cx.because(*cause, |cx| damage::break_now(cx, id.into(), Some(def.position), None));
        thrown.extend(pieces.into_iter().map(|piece| (piece, def.position, speed)));
    }
    for (def, cause, survey) in &planned {
        for (member, hole) in survey.broken.iter().filter_map(|it| Some((it, it.breach.as_ref()?))) {
            // A body that has been cut as often as it may be gets no hole.
            let id = member.bending.panel.body;
            let pieces = cx.because(*cause, |cx| cutting::bore(cx, id, hole)).unwrap_or_default();
            thrown.extend(
                pieces.into_iter().filter(|_| !survey.is_object(id)).map(|it| (it, def.position, member.speed)),
            );
        }
    }
    // Once the split has told which body each part is in.
    cx.edit(|edit| {
        let mut pieces = BTreeMap::<BodyId, Vec<BodyId>>::new();
        for id in edit.world.bodies_after(newest) {
            let mut line = std::iter::successors(edit.world[id].parent(), |&id| edit.world.body(id)?.parent());
            let source = line.find(|&id| edit.world.body(id).is_some_and(|body| body.serial() <= newest));
            source.into_iter().for_each(|source| pieces.entry(source).or_default().push(id));
        }
        for (def, cause, survey) in &planned {
            let hits = survey.reached.iter().flat_map(|reached| &reached.hits);
            edit.because(*cause, |edit| match def.tnt {
                None => hits.for_each(|(hit, share, result)| push(edit, hit, *share, result)),
                Some(_) => push_by_wave(edit, &survey.reached, &pieces),
            });
        }
        for (piece, from, speed) in thrown {
            edit.world.add_velocity(piece, (edit.world[piece].center() - from).normalize_or_zero() * speed, Vec3::ZERO);
        }
    });
}

/// Commits one blast's hits, and leaves one mark on each body. Lists the new pieces in `thrown`, with their speeds.
fn commit(edit: &mut Edit, def: &BlastDef, survey: &Survey, thrown: &mut Vec<(BodyId, Vec3, f32)>) {
    let mut marks: BTreeMap<BodyId, (Hit, f32)> = BTreeMap::new();
    survey.digging.iter().for_each(|result| _ = damage::commit(edit, result, 1.0));
    for Reached { exposed, hits, loads } in &survey.reached {
        let gas: f32 = loads.iter().map(|load| load.gas).sum();
        for &(hit, share, result) in hits {
            let Some((mut result, (_, surface))) = result.zip(edit.world.closest(hit.part, def.position)) else {
                continue;
            };
            let (body, newest) = (edit.world[hit.part].body(), edit.world.bodies_created());
            let speed = match hit.measure {
                // The pieces of an object are thrown by the patches of its surface.
                Measure::Wave { .. } if exposed.is_object => 0.0,
                Measure::Wave { impulse, .. } => impulse / (edit.world[hit.part].mass() + gas),
                _ => edit.world.tuned(body, Key::BlastThrow) * share,
            };
            // A crater is dug, and a dent made, where the wave arrives.
            if energy::applies_to(&edit.world, result.hit.part) {
                result.hit.point = surface;
            }
            let absorbed = damage::commit(edit, &result, 1.0);
            marks.entry(body).or_insert((Hit { point: surface, ..hit }, 0.0)).1 +=
                result.resistance.model.to_points(Keys(&edit.world, body), absorbed);
            thrown.extend(edit.world.bodies_after(newest).map(|piece| (piece, def.position, speed)));
        }
    }
    for Broken { bending, result, speed, .. } in survey.broken.iter().filter(|it| it.breach.is_none()) {
        let newest = edit.world.bodies_created();
        bending.commit(edit, result);
        let shards = edit.world.bodies_after(newest).filter(|_| !survey.is_object(bending.panel.body));
        thrown.extend(shards.map(|piece| (piece, def.position, *speed)));
    }
    for (body, (hit, points)) in marks {
        damage::add_mark(edit, body, &hit, points, def.reach());
    }
    edit.end_impacts();
}

stored! { Blasts as StoredBlasts {} optional {
    waiting as "blasts": VecDeque<Waiting>,
}}

stored! { Waiting as StoredWaiting {
    def: BlastDef,
} unchecked {
    cause: Option<u64>,
}}

stored! { BlastDef as StoredBlast {
    position: Vec3,
} optional {
    radius: Option<f32>,
    damage: Option<f32>,
    force: Option<f32>,
    tnt: Option<f32>,
    source: Option<BodyId>,
} check |def, _| {
    let mut sizes = [def.damage, def.force, def.tnt].into_iter().flatten();
    let has_size = sizes.next().is_some_and(|size| (0.0..1e16).contains(&size)) && sizes.next().is_none();
    has_size && (1e-4..1e6).contains(&def.reach()) && def.position.length() < limits::EXTENT
}}
