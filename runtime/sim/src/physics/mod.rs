//! avian's mirror of the rows. Nothing outside this module knows an `Entity`.

mod bodies;
mod colliders;
mod contacts;
mod crowding;
mod flats;
mod guests;
mod joints;
mod layers;
mod loads;
mod manifolds;
mod margins;
mod readback;
mod shared;
mod supports;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use avian3d::collider_tree::ColliderTreeOptimization;
use avian3d::dynamics::rigid_body::mass_properties::MassPropertySystems;
use avian3d::physics_transform::PhysicsTransformConfig;
use avian3d::prelude::*;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::tasks::{AsyncComputeTaskPool, ComputeTaskPool, TaskPoolBuilder, available_parallelism};

pub(crate) use readback::pull;
pub use shared::{PhysicsEntities, SharedWorld, embed};

use crate::{BodyId, JointId, Sim, TICKS_PER_SECOND};

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Step;

/// On the entity of each body that can move.
#[derive(Component)]
struct Moving {
    id: BodyId,
    asleep: bool,
    /// A piece that is old enough to fall asleep more easily.
    settled: bool,
}

/// A body's entities.
struct Twin {
    entity: Entity,
    fixed: bool,
    colliders: colliders::Colliders,
}

#[derive(Resource, Default)]
struct Mirror {
    /// The hash maps are only ever looked up.
    twins: HashMap<BodyId, Twin>,
    owners: EntityHashMap<BodyId>,
    /// For the bodies that have one: the margin that stands for their spin in the narrow phase, m.
    margins: EntityHashMap<f32>,
    joints: BTreeMap<JointId, (Entity, [BodyId; 2])>,
    /// Bodies that had a force or a gravity of their own in the last step.
    accelerated: BTreeSet<BodyId>,
    carried: Vec<readback::Carried>,
    guests: guests::Guests,
    /// Wrecks that pass through loose pieces, and until when.
    ploughing: BTreeMap<BodyId, u64>,
    falls: Vec<crate::damage::Fall>,
    /// Bodies that were awake after the last step.
    awake: usize,
}

/// Poses come from the rows, so avian's upkeep of them is left out.
const UNSYNCED: PhysicsTransformConfig = PhysicsTransformConfig {
    propagate_before_physics: false,
    transform_to_position: false,
    position_to_transform: false,
    transform_to_collider_scale: false,
};

pub(crate) fn install(app: &mut App) {
    // Handing work to a second thread costs about 0.2 ms a tick, so half the logical cores is the better default.
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads((available_parallelism() / 2).max(1)).build());
    // avian asks for this pool even when it is told not to use it.
    AsyncComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(1).build());
    // A game has avian already, with all its upkeep. Alone, masses come from the structure and need none.
    if !app.is_plugin_added::<PhysicsSchedulePlugin>() {
        let avian = PhysicsPlugins::new(Step).build();
        app.insert_resource(UNSYNCED)
            .add_plugins(avian.disable::<MassPropertyPlugin>().disable::<PhysicsInterpolationPlugin>());
    }
    app.insert_resource(ColliderTreeOptimization { use_async_tasks: false, ..default() })
        .init_resource::<Time>()
        .init_resource::<Mirror>()
        .configure_sets(Step, MassPropertySystems::UpdateColliderMassProperties.run_if(|| false))
        .edit_schedule(Step, |schedule| {
            schedule.set_executor(SingleThreadedExecutor::new());
        })
        .add_systems(
            PhysicsSchedule,
            (
                contacts::land_hits.after(PhysicsStepSystems::NarrowPhase).before(PhysicsStepSystems::Solver),
                colliders::follow.in_set(PhysicsStepSystems::Finalize),
            )
                .ambiguous_with_all(),
        );
    flats::install(app);
    loads::install(app);
}

/// Lends the rows and the mirror alongside the rest of the world.
fn with_rows<T>(world: &mut World, act: impl FnOnce(&mut World, &mut Sim, &mut Mirror) -> T) -> T {
    world.resource_scope(|world, mut sim: Mut<Sim>| {
        world.resource_scope(|world, mut mirror: Mut<Mirror>| act(world, &mut sim, &mut mirror))
    })
}

/// Tells avian of everything that has changed since its last step.
pub(crate) fn push(world: &mut World) {
    with_rows(world, |world, sim, mirror| {
        let stale = std::mem::take(&mut sim.stale_bodies);
        let leaving: BTreeSet<_> = stale.iter().copied().filter(|&id| bodies::must_leave(sim, mirror, id)).collect();
        // avian panics on a joint whose body is gone, so joints go first and come back last.
        joints::release(world, sim, mirror, &leaving);
        // avian finds a contact to remove by walking from the newest, so the newest bodies go first.
        leaving.into_iter().rev().for_each(|id| bodies::remove(world, mirror, id));
        stale.into_iter().for_each(|id| bodies::update(world, sim, mirror, id));
        layers::restore(world, sim, mirror);
        joints::attach(world, sim, mirror);
        bodies::accelerate(world, sim, mirror);
    });
}

/// Takes all of Sunder's entities out of avian.
fn clear(world: &mut World) {
    world.resource_scope(|world, mut mirror: Mut<Mirror>| {
        for (entity, _) in std::mem::take(&mut mirror.joints).into_values() {
            world.despawn(entity);
        }
        let bodies: BTreeSet<_> = mirror.twins.keys().copied().collect();
        bodies.into_iter().rev().for_each(|id| bodies::remove(world, &mut mirror, id));
        let welcome = mirror.guests.welcome;
        *mirror = Mirror::default();
        mirror.guests.welcome = welcome;
    });
}

/// Runs avian for one tick, whatever the app's clock says.
pub(crate) fn step(world: &mut World) {
    let mut time = Time::default();
    time.advance_by(Duration::from_secs(1) / TICKS_PER_SECOND);
    let clock = std::mem::replace(&mut *world.resource_mut::<Time>(), time);
    world.run_schedule(Step);
    *world.resource_mut::<Time>() = clock;
}

/// Wakes a body and starts its wait for sleep afresh.
fn wake(world: &mut World, entity: Entity) {
    if world.get::<Sleeping>(entity).is_some() {
        // It fails only for a body with no island, which has nothing to wake.
        let _ = WakeBody(entity).apply(world);
    } else if let Some(mut timer) = world.get_mut::<SleepTimer>(entity) {
        timer.0 = 0.0;
    }
}
