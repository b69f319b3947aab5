//! What one blast brings to each thing in its reach. Nothing changes here.

use std::collections::{BTreeMap, BTreeSet};

use bevy::math::Vec3;
use smallvec::{SmallVec, smallvec};
use sunder_core::airblast::{self, Wave};
use sunder_core::{Aabb, laws};
use sunder_world::ext::*;
use sunder_world::tolerances::CLEARANCE;
use sunder_world::{Body, BodyId, PartId, World};

use super::BlastDef;
use super::buried::{Burial, Ground};
use super::members::{Broken, try_members};
use super::shade::{self, Passage};
use super::surface::{Exposed, Patch};
use crate::damage::energy::{self, Energy};
use crate::damage::{self, DamageResult, Hit, Keys, Measure, Pipeline, Resistance};
use crate::event::HitKind;

/// The most patches of one blast that a way around is looked for.
const MAX_DETOURS: usize = 2048;
/// A blast that is no charge counts nothing as nearer than this share of its radius.
const NEAREST_SHARE: f32 = 0.25;

/// What is thinner than this share of its width is a pane.
const PANE_THICKNESS: f32 = 0.1;
/// The least charge that makes a wave, kg.
const MIN_TNT: f32 = 1e-6;

/// A patch, with what a charge's wave does to it.
#[derive(Clone, Copy)]
pub(super) struct Load {
    pub patch: Patch,
    /// N·s, and at its peak N.
    pub impulse: Vec3,
    pub force: f32,
    /// The mass of the gas that brings the impulse, kg. What gives way shares the impulse with that gas, and so never outruns it.
    pub gas: f32,
    /// What the matter behind it absorbs.
    joules: f32,
}

impl Load {
    fn new(patch: Patch, wave: &Wave, pressure: f32, impulse_per_area: f32) -> Load {
        let (impulse, force) = (impulse_per_area * patch.area, pressure * patch.area);
        Load { patch, impulse: patch.way * impulse, force, gas: impulse / wave.flow_speed(), joules: 0.0 }
    }
}

/// Something that a blast reaches.
pub(super) struct Reached {
    pub exposed: Exposed,
    /// For the part, or for each cell: the hit, the share of the blast that arrives, and what the hit costs.
    pub hits: SmallVec<[(Hit, f32, Option<DamageResult<'static>>); 1]>,
    pub loads: Vec<Load>,
}

#[derive(Default)]
pub(super) struct Survey {
    /// Nearest first.
    pub reached: Vec<Reached>,
    pub broken: Vec<Broken>,
    /// The hits of a buried charge on its cover, and how much of any charge goes off in the air, kg.
    pub digging: Vec<DamageResult<'static>>,
    pub tnt: Option<f32>,
    /// The solid that a buried charge bursts, and the speed of its pieces.
    pub burst: Option<(BodyId, f32)>,
    objects: BTreeSet<BodyId>,
    /// How many parts were looked at.
    pub work: usize,
}

impl Survey {
    /// Whether a body took the blast as one object, whose pieces the patches of its surface then throw.
    pub fn is_object(&self, id: BodyId) -> bool {
        self.objects.contains(&id)
    }
}

struct Surveyor<'a, C> {
    cx: &'a C,
    def: &'a BlastDef,
    origin: Vec3,
    ground: Option<Ground>,
    /// Whether each part that has been looked at is destroyed.
    failed: BTreeMap<PartId, bool>,
    detours: usize,
}

/// Surveys a blast. A buried charge makes two: its wave in the air, and its shock in the ground.
pub(super) fn survey(cx: &impl Pipeline, def: &BlastDef) -> Vec<(BlastDef, Survey)> {
    let world = cx.world();
    let Some(burial) = Burial::of(world, def) else {
        return vec![(def.clone(), survey_in_air(cx, def, def.position))];
    };
    let (escaped, (shock, ground)) = (BlastDef { tnt: Some(burial.escaped), ..def.clone() }, burial.shock(def));
    let digging = burial.hits(cx, def);
    let burst = burial.burst(world, &digging);
    let in_ground = Survey { digging, burst, ..survey_from(cx, &shock, shock.position, Some(ground)) };
    vec![(shock, in_ground), (def.clone(), survey_in_air(cx, &escaped, burial.mouth()))]
}

fn survey_in_air(cx: &impl Pipeline, def: &BlastDef, mouth: Vec3) -> Survey {
    let origin = shade::origin(cx.world(), mouth);
    let Some(tnt) = def.tnt else { return survey_from(cx, def, origin, None) };
    let position = shade::stand_off(cx.world(), origin, airblast::NEAREST * libm::cbrtf(tnt) / 2.0);
    survey_from(cx, &BlastDef { position, ..def.clone() }, position, None)
}

/// Surveys a blast whose rays start at an `origin`.
fn survey_from(cx: &impl Pipeline, def: &BlastDef, origin: Vec3, ground: Option<Ground>) -> Survey {
    let (world, mut survey) = (cx.world(), Survey { tnt: def.tnt, ..Survey::default() });
    if def.tnt.is_some_and(|tnt| tnt < MIN_TNT) {
        return survey;
    }
    let mut surveyor = Surveyor { cx, def, origin, ground, failed: BTreeMap::new(), detours: 0 };
    let mut structures = BTreeMap::<BodyId, Vec<Load>>::new();
    let mut in_reach = in_reach(world, def);
    in_reach.retain(|it| !surveyor.is_ground(it.body));
    for &exposed in &in_reach {
        survey.work += if exposed.is_object { world[exposed.body].member_count() } else { 1 };
        let Some(reached) = surveyor.reach(exposed) else { continue };
        if exposed.is_object {
            survey.objects.insert(exposed.body);
            surveyor.bend(&reached.loads, &mut survey.broken);
        } else {
            structures.entry(exposed.body).or_default().extend(&reached.loads);
        }
        survey.reached.push(reached);
    }
    structures.values().for_each(|loads| surveyor.bend(loads, &mut survey.broken));
    let Some(tnt) = def.tnt.filter(|_| ground.is_none()) else { return survey };
    let broken: BTreeSet<_> = survey.broken.iter().map(|it| it.result.hit.part).collect();
    for exposed in in_reach.into_iter().filter(|it| !broken.contains(&it.part)) {
        if let Some(load) = surveyor.side_on(exposed, tnt) {
            surveyor.bend(&[load], &mut survey.broken);
        }
    }
    survey
}

/// What is in reach, nearest first.
fn in_reach(world: &World, def: &BlastDef) -> Vec<Exposed> {
    let (reach, mut found) = (Vec3::splat(def.reach()), Vec::new());
    let region = def.region();
    let guests = world.guests_in(region).into_iter().filter(|&id| !world[id].is_static());
    for id in world.bodies_in(region).into_iter().chain(guests) {
        let body = &world[id];
        let is_object = body.kind().is_simple() || world.solid_part(id).is_some();
        let whole = body.members().find(|&part| !world[part].is_fixture()).filter(|_| is_object);
        found.extend(whole.map(|part| Exposed { body: id, part: world.primary_part(part), is_object }));
        if !is_object || body.member_count() > body.totals().parts as usize {
            let parts = world.parts_in(body, Aabb::from_half_extents(body.pose().inverse_point(def.position), reach));
            let parts = parts.into_iter().filter(|&part| !is_object || world[part].is_fixture());
            found.extend(parts.map(|part| Exposed { body: id, part, is_object: false }));
        }
    }
    let distance = |it: Exposed| {
        let depth = if def.tnt.is_some() { it.placed(world).1.min_element() } else { 0.0 };
        (it.core(world, def.position).distance(def.position) - depth, it)
    };
    // Shading the ground would be dear, and nothing comes of it.
    let is_inert = |body: &Body| body.is_static() && body.invulnerable() && !body.inherited().is_load_bearing;
    found.retain(|it| !it.is_object || !is_inert(&world[it.body]));
    let mut found: Vec<_> = found.into_iter().map(distance).filter(|(distance, _)| *distance < def.reach()).collect();
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found.into_iter().map(|(_, exposed)| exposed).collect()
}

/// Whether a charge's wave is priced by a part's material. So it is on a solid that has no durability.
pub(super) fn is_priced_by_material(world: &World, id: PartId) -> bool {
    let is_bare =
        || world.solid(id).is_some() && damage::resistance(world, id).is_some_and(|it| it.capacity.is_infinite());
    world.alive(id) && (energy::applies_to(world, id) || is_bare())
}

/// Evaluates the hit of a charge. It digs a solid that has no durability as the energy model would.
pub(super) fn evaluate_wave(cx: &impl Pipeline, hit: Hit) -> Option<DamageResult<'static>> {
    match cx.world().solid(hit.part).is_some() && is_priced_by_material(cx.world(), hit.part) {
        true => Some(damage::evaluate_against(cx, hit, Resistance { model: &Energy::POINT, capacity: f32::INFINITY })),
        false => damage::evaluate(cx, hit),
    }
}

impl BlastDef {
    fn region(&self) -> Aabb {
        Aabb::from_half_extents(self.position, Vec3::splat(self.reach()))
    }

    fn patches(&self, world: &World, exposed: Exposed) -> Vec<Patch> {
        let nearest = self.tnt.map_or(NEAREST_SHARE * self.reach(), |tnt| airblast::NEAREST * libm::cbrtf(tnt));
        exposed.patches(world, self.position, nearest, if self.tnt.is_some() { self.reach() } else { f32::MAX })
    }

    /// How strong it is at a point, as a share of its size or else in Pa·s.
    fn strength_at(&self, point: Vec3) -> f32 {
        let distance = point.distance(self.position);
        let wave = |tnt| if distance < self.reach() { airblast::wave(tnt, distance).reflected_impulse } else { 0.0 };
        self.tnt.map_or_else(|| laws::falloff(distance, self.reach()), wave)
    }

    /// A `share` of one that is no charge.
    fn measure(&self, share: f32) -> Measure {
        self.force.map_or(Measure::Points(self.damage.unwrap_or(0.0) * share), |force| Measure::Force(force * share))
    }
}

/// The loads of a charge on some patches, of which each gets a share.
fn loads(
    world: &World,
    tnt: f32,
    exposed: Exposed,
    patches: &[Patch],
    mut share: impl FnMut(&Patch) -> f32,
) -> Vec<Load> {
    let area: f32 = patches.iter().map(|patch| patch.area).sum();
    let (depth, net) = (exposed.volume(world) / area, patches.iter().map(|it| it.way * it.area).sum::<Vec3>() / area);
    let kept = if world[exposed.body].is_static() { 0.0 } else { net.length_squared() };
    let matter = is_priced_by_material(world, exposed.part).then(|| energy::matter_of(world, exposed.part));
    let load = |&patch: &Patch| {
        let (share, mut wave) =
            (Some(share(&patch)).filter(|&share| share > 0.0)?, airblast::wave(tnt, patch.distance));
        (wave.reflected_pressure, wave.reflected_impulse) =
            (wave.reflected_pressure * share, wave.reflected_impulse * share);
        let absorbed =
            matter.map_or(0.0, |it| energy::absorbed_of_wave(&it, &wave, (tnt, patch.distance), depth, kept));
        Some(Load {
            joules: absorbed * patch.area,
            ..Load::new(patch, &wave, wave.reflected_pressure, wave.reflected_impulse)
        })
    };
    patches.iter().filter_map(load).collect()
}

/// Some loads as a hit on a part, which takes a `share` of their impulse.
fn wave(world: &World, loads: &[Load], part: PartId, share: f32) -> Measure {
    let own = loads.iter().filter(|load| load.joules > 0.0 && world.primary_part(load.patch.part) == part);
    let joules = own.map(|load| load.joules).sum::<f32>();
    let joules = if joules > 0.0 { joules * energy::local_wear(world, part) } else { 0.0 };
    Measure::Wave { impulse: share * loads.iter().map(|load| load.impulse.length()).sum::<f32>(), joules }
}

impl<C: Pipeline> Surveyor<'_, C> {
    fn is_ground(&self, id: BodyId) -> bool {
        self.ground.is_some_and(|ground| ground.has(self.cx.world(), id))
    }

    /// Follows a ray through some bodies to a point of a part.
    fn trace(&mut self, bodies: impl IntoIterator<Item = BodyId>, to: Vec3, target: Option<PartId>) -> Passage {
        let (world, def) = (self.cx.world(), self.def);
        let mut fails = |part| *self.failed.entry(part).or_insert_with(|| would_fail(world, def, part));
        shade::trace(world, bodies, [self.origin, to], target, &mut fails)
    }

    fn reach(&mut self, exposed: Exposed) -> Option<Reached> {
        let (world, def, Exposed { body, part, is_object }) = (self.cx.world(), self.def, exposed);
        let (core, own) = (exposed.core(world, def.position), (!is_object).then_some(body));
        self.failed.insert(part, false);
        let (share, loads, others) = if let Some(tnt) = def.tnt {
            let mut others = shade::others_between(world, self.origin, exposed, def.region());
            others.retain(|&id| !self.is_ground(id));
            let ground = self.ground;
            let share = |patch: &Patch| match self.trace(own, patch.at, Some(part)).share() {
                0.0 => 0.0,
                share => {
                    share
                        * ground.map_or(1.0, |it| it.share(patch.distance))
                        * self.around(&others, patch.at, Some(patch.part), tnt)
                }
            };
            let loads = loads(world, tnt, exposed, &def.patches(world, exposed), share);
            (f32::from(!loads.is_empty()), loads, others)
        } else {
            let share =
                Some(def.strength_at(core) * self.trace(own, core, Some(part)).share()).filter(|&share| share > 0.0)?;
            let others = shade::others_between(world, self.origin, exposed, def.region());
            (share * self.unshaded(exposed, &others, core), Vec::new(), others)
        };
        if share == 0.0 {
            return None;
        }
        let nearest = loads.iter().map(|load| load.patch).min_by(|a, b| a.distance.total_cmp(&b.distance));
        let hits = match is_object && world[body].kind().is_precut() {
            true => self.share_among_cells(body, &others, share),
            false => smallvec![(part, nearest.map_or(core, |patch| patch.at), share, share)],
        };
        let hits = hits.into_iter().map(|(part, point, arriving, taken)| {
            let measure = if def.tnt.is_some() { wave(world, &loads, part, taken) } else { def.measure(taken) };
            let center = world.world_pose(part).position;
            let direction = (point - def.position).normalize_or((center - def.position).normalize_or_zero());
            let hit = Hit { part, kind: HitKind::Blast, measure, point, direction, source: def.source };
            let result = if def.tnt.is_some() { evaluate_wave(self.cx, hit) } else { damage::evaluate(self.cx, hit) };
            self.failed.insert(part, result.as_ref().is_some_and(DamageResult::fails));
            (hit, arriving, result)
        });
        Some(Reached { exposed, hits: hits.collect(), loads })
    }

    fn bend(&mut self, loads: &[Load], broken: &mut Vec<Broken>) {
        for member in self.def.tnt.map_or(Vec::new(), |tnt| try_members(self.cx, loads, tnt, self.def.source)) {
            self.failed.insert(member.result.hit.part, member.breach.is_none());
            broken.push(member);
        }
    }

    /// The load on a pane that a charge's wave runs along or wraps around: the incident wave, as far as that reaches one face and
    /// not the other. So a closed room loses its side windows, and a pane that stands free and edge-on does not break.
    fn side_on(&mut self, exposed: Exposed, tnt: f32) -> Option<Load> {
        let (world, part) = (self.cx.world(), exposed.part);
        let (pose, half) = exposed.placed(world);
        let is_pane = half.min_element() < PANE_THICKNESS * energy::median(half) && world.solid(part).is_none();
        if !is_pane
            || world[exposed.body].is_debris()
            || !is_priced_by_material(world, part)
            || self.failed.get(&part) == Some(&true)
        {
            return None;
        }
        let out = pose.rotation * Vec3::AXES[half.min_position()];
        let mut bodies = shade::others_between(world, self.origin, exposed, self.def.region());
        bodies.push(exposed.body);
        let [front, back] = [out, -out]
            .map(|way| self.around(&bodies, pose.position + way * (half.min_element() + 2.0 * CLEARANCE), None, tnt));
        let (way, share) = (out * (back - front).signum(), Some((front - back).abs()).filter(|&it| it > 0.0)?);
        let (distance, area) = (pose.position.distance(self.origin), 4.0 * half.element_product() / half.min_element());
        let (wave, at) = (airblast::wave(tnt, distance), pose.position - way * half.min_element());
        let patch = Patch { part, at, way, distance, area, true_area: area };
        Some(Load::new(patch, &wave, wave.incident_pressure * share, wave.incident_impulse * share))
    }

    /// The share of a charge's wave that reaches a point, through other bodies or around one.
    fn around(&mut self, others: &[BodyId], to: Vec3, target: Option<PartId>, tnt: f32) -> f32 {
        match self.trace(others.iter().copied(), to, target) {
            Passage::Blocked(id) if self.detours < MAX_DETOURS => {
                self.detours += 1;
                shade::diffracted(self.cx.world(), id, [self.origin, to], tnt)
            }
            passage => passage.share(),
        }
    }

    /// The share of what a blast that is no charge would bring, which other bodies let through.
    fn unshaded(&mut self, exposed: Exposed, others: &[BodyId], core: Vec3) -> f32 {
        if others.is_empty() {
            return 1.0;
        }
        let (world, mut through, mut all) = (self.cx.world(), 0.0, 0.0);
        // A chain of blasts meets thousands of pieces, and one ray does for each.
        let patches = if world[exposed.body].is_debris() { Vec::new() } else { self.def.patches(world, exposed) };
        for patch in patches {
            let weight = f64::from(patch.area * self.def.strength_at(patch.at));
            if weight > 0.0 {
                through += weight * f64::from(self.trace(others.iter().copied(), patch.at, Some(exposed.part)).share());
                all += weight;
            }
        }
        if all > 0.0 {
            (through / all) as f32
        } else {
            self.trace(others.iter().copied(), core, Some(exposed.part)).share()
        }
    }

    /// Divides the `share` of a blast that a pre-cut object takes, so that cutting it ahead makes it neither weaker nor stronger.
    /// Gives each cell with its centre, the share of the blast that arrives there, and the share that it takes.
    fn share_among_cells(
        &mut self,
        id: BodyId,
        others: &[BodyId],
        share: f32,
    ) -> SmallVec<[(PartId, Vec3, f32, f32); 1]> {
        let (world, mut cells, mut sum, mut whole) = (self.cx.world(), SmallVec::<[_; 1]>::new(), 0.0, 0.0);
        for part in world.parts_of(id) {
            let (center, pool) = (world.world_pose(part).position, world[part].durability_scale().min(1.0));
            let strength = self.def.strength_at(center);
            let arriving = if strength > 0.0 {
                strength * self.trace(others.iter().copied(), center, Some(part)).share()
            } else {
                0.0
            };
            (sum, whole) = (sum + arriving * pool, whole + pool);
            cells.extend((arriving > 0.0).then_some((part, center, arriving, arriving * pool)));
        }
        // Too little of it is in reach for the centre of any cell to be.
        let nearest = || world.closest(id, self.def.position).map(|(part, at)| (part, at, share, 1.0));
        let (mut cells, sum) = if cells.is_empty() { (nearest().into_iter().collect(), 1.0) } else { (cells, sum) };
        for (part, _, arriving, taken) in &mut cells {
            // A threshold is not shared out among cells, as a pool is.
            let has_pool = damage::resistance(world, *part).is_none_or(|it| it.model.accumulates());
            *taken = match self.def.tnt {
                _ if sum == 0.0 => 0.0,
                Some(_) => *taken / sum,
                None if has_pool => *taken / sum * share * whole,
                None => *arriving,
            };
        }
        cells
    }
}

/// For a part that is in the way though it counts as farther off, and so has not been looked at yet.
fn would_fail(world: &World, def: &BlastDef, id: PartId) -> bool {
    let exposed = Exposed { body: world[id].body(), part: id, is_object: world.owner(id).is_one_object() };
    damage::resistance(world, id).filter(|it| it.capacity.is_finite()).is_some_and(|resistance| {
        let pool = if world.owner(id).kind().is_precut() && resistance.model.accumulates() {
            world[id].durability_scale().min(1.0)
        } else {
            1.0
        };
        let measure = match def.tnt {
            Some(tnt) => wave(world, &loads(world, tnt, exposed, &def.patches(world, exposed), |_| 1.0), id, 1.0),
            None => def.measure(def.strength_at(exposed.core(world, def.position)) * pool),
        };
        resistance.fails(resistance.convert(Keys(world, exposed.body), measure).0, world[id].damage())
    })
}
