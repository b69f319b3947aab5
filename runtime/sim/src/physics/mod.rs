//! The rigid-body step, on avian. No other module knows avian, or an `Entity`.
//!
//! avian has an entity for each body and collider, and their pairs are found in its trees. [`crate::motion`] takes the place
//! of its narrow phase, its solver and its islands. In a game those stay for the game's own bodies.

mod broad_phase;
mod crowding;
mod entities;
mod foreign;
mod guests;
mod hits;
mod loads;
pub(crate) mod shared;
mod substeps;
mod supports;

use std::time::Duration;

use avian3d::collider_tree::{ColliderTreeOptimization, ColliderTreeSystems};
use avian3d::collision::broad_phase::BroadPhaseSystems;
use avian3d::dynamics::rigid_body::mass_properties::MassPropertySystems;
use avian3d::physics_transform::PhysicsTransformConfig;
use avian3d::prelude::*;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::tasks::{AsyncComputeTaskPool, ComputeTaskPool, TaskPoolBuilder};
use sunder_world::{BodyId, TICKS_PER_SECOND};

pub use shared::PhysicsEntities;

use crate::edit::Editor;
use crate::joints::check_load;
use crate::motion::{ByBody, Kind, RunId};
use crate::phases::lap;
use crate::sim::{Rules, Sim};
use crate::{collision, debris, stress, threads};

/// Bevy's world, in which avian runs. In this module, `World` is Sunder's.
type Ecs = bevy::ecs::world::World;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Step;

/// What ties the step to avian's entities. The hash maps are only ever looked up.
#[derive(Resource, Default)]
struct Mirror {
    /// Whether it has all of the world's bodies, which a new one has not.
    is_filled: bool,
    /// Each of Sunder's bodies, with the kind that its entity was made as.
    bodies: HashMap<BodyId, (Entity, Kind)>,
    owners: EntityHashMap<BodyId>,
    /// By run: the entity of each of Sunder's colliders.
    colliders: Vec<Option<Entity>>,
    /// The run of each collider, a game's too.
    runs: EntityHashMap<RunId>,
    broad_phase: broad_phase::BroadPhase,
    guests: guests::Guests,
    /// Of this step: the contacts by body, if anything has needed that, and what their limits stand for.
    by_body: Option<ByBody>,
    limits: Vec<stress::Limit>,
}

/// Poses come from the rows, so avian's upkeep of them is left out.
const UNSYNCED: PhysicsTransformConfig = PhysicsTransformConfig {
    propagate_before_physics: false,
    transform_to_position: false,
    position_to_transform: false,
    transform_to_collider_scale: false,
};

pub(crate) fn install(app: &mut App) {
    // Handing work to a thread of Bevy's costs about 0.2 ms a tick, so it gets only half of them.
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads((threads::count() / 2).max(1)).build());
    // avian asks for this pool even when it is told not to use it.
    AsyncComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(1).build());
    // A game has all of avian already. Alone, only the plugins that are not replaced are needed.
    if !app.is_plugin_added::<PhysicsSchedulePlugin>() {
        app.insert_resource(UNSYNCED)
            .init_resource::<Gravity>()
            .init_resource::<NarrowPhaseConfig>()
            .init_resource::<PhysicsLengthUnit>()
            .add_plugins((PhysicsSchedulePlugin::new(Step), SolverSchedulePlugin, ColliderHierarchyPlugin))
            .add_plugins((ColliderBackendPlugin::<Collider>::new(Step), ColliderTreePlugin::<Collider>::default()))
            .add_plugins((BroadPhaseCorePlugin, BvhBroadPhasePlugin::<()>::default()));
    }
    let broad_phase =
        broad_phase::update.after(ColliderTreeSystems::UpdateAabbs).before(BroadPhaseSystems::CollectCollisions);
    let narrow_phase = (find_contacts, hits::resolve)
        .chain()
        .after(PhysicsStepSystems::NarrowPhase)
        .before(PhysicsStepSystems::Solver);
    let finish = (move_bodies, entities::write_motion.run_if(|mirror: Res<Mirror>| mirror.guests.is_enabled))
        .chain()
        .in_set(PhysicsStepSystems::Finalize);
    app.insert_resource(ColliderTreeOptimization { use_async_tasks: false, ..default() })
        .init_resource::<Time>()
        .init_resource::<Mirror>()
        .configure_sets(Step, MassPropertySystems::UpdateColliderMassProperties.run_if(|| false))
        .edit_schedule(Step, |schedule| {
            schedule.set_executor(SingleThreadedExecutor::new());
        })
        .add_systems(PhysicsSchedule, (broad_phase, narrow_phase, finish).ambiguous_with_all());
    substeps::install(app);
}

/// Lends the simulation and the mirror alongside the rest of the ECS.
fn with_sim<T>(ecs: &mut Ecs, act: impl FnOnce(&mut Ecs, &mut Sim, &mut Mirror) -> T) -> T {
    ecs.resource_scope(|ecs, mut sim: Mut<Sim>| {
        ecs.resource_scope(|ecs, mut mirror: Mut<Mirror>| act(ecs, &mut sim, &mut mirror))
    })
}

/// Begins a tick: meets a world that is new to it, and reads a game's own bodies. Tells whether the world is new.
pub(crate) fn begin(ecs: &mut Ecs) -> bool {
    let is_new = with_sim(ecs, |_, Sim { world, motion, .. }, mirror| {
        let is_new = !std::mem::replace(&mut mirror.is_filled, true);
        is_new.then(|| motion.fill(world)).is_some()
    });
    guests::read(ecs);
    is_new
}

/// Tells the step and avian of everything that has changed since the last one.
pub(crate) fn push(ecs: &mut Ecs) {
    with_sim(ecs, |ecs, sim, mirror| {
        let changed = sim.motion.sync(&mut sim.world.edit());
        sim.zones.watch(&sim.world, changed.iter().map(|&(id, _)| id));
        entities::sync(ecs, sim, mirror, &changed);
        ecs.resource_mut::<Gravity>().map_unchanged(|gravity| &mut gravity.0).set_if_neq(sim.world.gravity());
        let pushed = changed.iter().map(|&(id, _)| id).chain(sim.world.dirty_bodies()).collect();
        mirror.guests.write(ecs, sim, pushed);
        foreign::wake(ecs, &mut sim.motion, mirror);
    });
}

/// Takes all of Sunder's entities out of avian.
fn clear(ecs: &mut Ecs) {
    ecs.resource_scope(|ecs, mut mirror: Mut<Mirror>| {
        entities::clear(ecs, &mut mirror);
        let is_enabled = mirror.guests.is_enabled;
        *mirror = Mirror::default();
        mirror.guests.is_enabled = is_enabled;
    });
}

/// Runs avian for one tick, whatever the app's clock says.
pub(crate) fn step(ecs: &mut Ecs) {
    let mut time = Time::default();
    time.advance_by(Duration::from_secs(1) / TICKS_PER_SECOND);
    let clock = std::mem::replace(&mut *ecs.resource_mut::<Time>(), time);
    ecs.run_schedule(Step);
    *ecs.resource_mut::<Time>() = clock;
}

/// The narrow phase. What it wakes has contacts of its own, so it may take several rounds.
fn find_contacts(ecs: &mut Ecs) {
    lap(ecs, "broad phase");
    with_sim(ecs, |ecs, Sim { world, motion, zones, water, stress, .. }, mirror| {
        foreign::wake(ecs, motion, mirror);
        motion.begin_narrow_phase(world, &mirror.broad_phase.pairs);
        mirror.guests.pairs.clear();
        loop {
            foreign::wake(ecs, motion, mirror);
            let (tasks, imported) = foreign::pairs(ecs, world, motion, mirror);
            let surface = |run, own| mirror.guests.surface(run, own);
            if !motion.find_contacts(world, &mirror.broad_phase.pairs, (tasks, &surface), imported) {
                break;
            }
        }
        motion.remove_seams();
        motion.ease_tyres(world);
        motion.drive_characters(&mut world.edit());
        water.immerse(world, motion, stress);
        zones.watch(world, motion.awake().iter().copied());
    });
    lap(ecs, "finding contacts");
}

/// Moves the rows to where the solver has left their bodies, and puts to sleep those that are at rest.
fn move_bodies(ecs: &mut Ecs) {
    with_sim(ecs, |_, sim, _| sim.motion.read_impulses(&sim.world));
    lap(ecs, "solver");
    with_sim(ecs, |_, sim, _| loads::report(sim));
    lap(ecs, "loads");
    with_sim(ecs, |ecs, sim, mirror| {
        foreign::write_impulses(ecs, &sim.motion, mirror);
        let lost = sim.motion.move_bodies(&mut sim.world.edit());
        sim.edit(|edit| lost.into_iter().for_each(|id| debris::retire(&mut edit.world, edit.events, id)));
    });
}

/// After the step: sends the hits that only the solver could show, and reads the joints.
pub(crate) fn pull(ecs: &mut Ecs, rules: &dyn Rules) {
    guests::read(ecs);
    with_sim(ecs, |ecs, sim, mirror| {
        let (contacts, joint_loads) =
            (std::mem::take(&mut sim.motion.contacts), std::mem::take(&mut sim.motion.solve.joint_loads));
        let presses = sim.motion.driven(&sim.world);
        let cx = &mut sim.with_rules(rules);
        stress::fail_given_way(cx, std::mem::take(&mut mirror.limits), &contacts);
        if let Some(by_body) = mirror.by_body.take().or_else(|| (!presses.is_empty()).then(|| ByBody::new(&contacts))) {
            collision::after_solver(cx, &contacts, &by_body);
            collision::crush_jammed(cx, &presses, &contacts, &by_body);
        }
        for (id, load, position) in joint_loads {
            if cx.world().alive(id) {
                let (force, torque) = load.broke_at.unwrap_or((load.force.length(), load.torque.length()));
                cx.edit(|edit| edit.world.write_joint(id, position, force, torque));
                check_load(cx, id, load.broke_at.is_some());
            }
        }
        sim.motion.contacts = contacts;
        let motion = std::mem::take(&mut sim.motion);
        sim.edit(|edit| {
            crowding::enforce(&motion, edit);
            supports::report(&motion, edit);
        });
        sim.motion = motion;
        mirror.guests.hide(ecs, sim);
        let held = sim.motion.fall_asleep(&mut sim.world.edit());
        foreign::follow_sleep(ecs, &sim.motion, mirror, held);
    });
}
