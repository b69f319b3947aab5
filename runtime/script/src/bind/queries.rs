//! Bindings that find bodies, and that walk characters among them.

use glam::{Quat, Vec3};
use sunder_content::{Decode, Decoder, FieldType, Name, Node, Type, Value};
use sunder_core::{Pose, Shape};
use sunder_sim::{BodyId, Filter, PartId, PathOptions, SimExt, Target};

use super::from_lua::{NonNegative, Vector};
use super::world::{BODY_STEPS, PART_STEPS};
use crate::context::{read, write};

table! {
    /// Where a ray or a shape met a part.
    struct RayHit {
        /// The body.
        body: BodyId,
        /// The part.
        part: PartId,
        /// On its surface, or the ray's start if that is inside.
        point: Vec3,
        /// The surface's outward normal.
        normal: Vec3,
        /// How far the ray or the shape got, m.
        distance: f32,
    }
}

impl From<sunder_sim::RayHit> for RayHit {
    fn from(sunder_sim::RayHit { body, part, point, normal, distance }: sunder_sim::RayHit) -> Self {
        RayHit { body, part, point, normal, distance }
    }
}

/// A convex shape, with a `rotation` beside its form.
struct Probe(Shape, Quat);

impl Decode for Probe {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        let Some(rotation) = node.field("rotation") else {
            return Shape::decode(node, cx).map(|it| Probe(it, Quat::IDENTITY));
        };
        let form = cx.fields(node)?.iter().filter(|(name, _)| &**name != "rotation").cloned().collect();
        let shape = Shape::decode(&Node { value: Value::Record(form), origin: node.origin.clone() }, cx);
        shape
            .zip(cx.within("rotation", |cx| Quat::decode(rotation, cx)))
            .map(|(shape, rotation)| Probe(shape, rotation))
    }

    fn schema() -> Type {
        let Type::Record(mut record) = Shape::schema() else { return Shape::schema() };
        record.name = "QueryShape";
        record.fields.push(FieldType::optional("rotation", Type::Rotation, "How it is turned."));
        Type::Record(record)
    }
}

functions! { "Queries and characters", Play:
    /// The oldest live body with this name.
    [Query] fn "find"(_, name: Name) -> Option<BodyId> {
        Ok(read(|sim| sim.find(&name)))
    }

    /// Returns every live body that matches a filter, oldest first.
    [Query] fn "bodies"(vm, filter: Filter) -> Vec<BodyId> {
        vm.charge(read(|sim| sim.bodies().len()) / 8)?;
        Ok(read(|sim| sim.bodies().filter(|&(id, body)| filter.accepts(id, body)).map(|(id, _)| id).collect()))
    }

    /// The live bodies that come within `radius` of a point, oldest first.
    [Query] fn "near"(vm, point: Vector, radius: NonNegative, filter: Filter) -> Vec<BodyId> {
        let mut found = read(|sim| sim.bodies_near(point.0, radius.get()));
        vm.charge(PART_STEPS * (1 + found.len()))?;
        read(|sim| found.retain(|&id| sim.body(id).is_some_and(|body| filter.accepts(id, body))));
        Ok(found)
    }

    /// The point of a target that is nearest to `point`, and the part that it is on; nil if the target is dead.
    [Query] fn "closest"(vm, target: Target, point: Vector) -> (Option<Vec3>, Option<PartId>) {
        vm.charge(PART_STEPS)?;
        Ok(read(|sim| sim.closest(target, point.0)).map(|(part, at)| (at, part)).unzip())
    }

    /// Returns the first part that a ray hits. You can pass a body as the `filter`, to ignore that body.
    [Query] fn "raycast"(vm, from: Vector, direction: Vector, distance: NonNegative, filter: Filter) -> Option<RayHit> {
        vm.charge(2 * PART_STEPS)?;
        Ok(read(|sim| sim.cast_ray(from.0, direction.0, distance.get(), &filter)).map(RayHit::from))
    }

    /// Sweeps a shape from `from`, and returns the first part that it hits. A part that it already overlaps counts only
    /// if the shape would move deeper into it.
    [Query] fn "shapecast"(vm, shape: Probe, from: Vec3, direction: Vector, distance: NonNegative, filter: Filter) -> Option<RayHit> {
        let (pose, distance) = (Pose::new(from, shape.1), distance.get().min(4.0 * sunder_sim::limits::EXTENT));
        let (hit, tests) = read(|sim| sim.world().counting_shape_tests(|| sim.cast_shape(&shape.0, pose, direction.0, distance, &filter)));
        vm.charge(PART_STEPS * (4 + tests))?;
        Ok(hit.map(RayHit::from))
    }

    /// The bodies that a shape overlaps with its centre at `position`, oldest first.
    [Query] fn "overlap"(vm, shape: Probe, position: Vec3, filter: Filter) -> Vec<BodyId> {
        let pose = Pose::new(position, shape.1);
        let (found, tests) = read(|sim| sim.world().counting_shape_tests(|| sim.overlap(&shape.0, pose, &filter)));
        vm.charge(PART_STEPS * (4 + tests))?;
        Ok(found)
    }

    /// Makes a character walk at this velocity in m/s, relative to its ground, until the next call. The vertical part
    /// is ignored, except while it swims.
    [Skipped] fn "move"(_, body: BodyId, velocity: Vec3) {
        Ok(write(|sim| sim.walk(body, velocity))??)
    }

    /// Finds a path for a character, and returns its waypoints or nil. It avoids the bodies that are at rest now.
    [Query] fn "path"(vm, from: Vec3, to: Vec3, options: Option<PathOptions>) -> Option<Vec<Vec3>> {
        let plain = || sunder_content::decode(&Node::record(Vec::new(), None), &vm.mods.borrow(), &vm.id);
        let options = options.map_or_else(plain, Ok)?;
        let path = read(|sim| sim.path(from, to, &options))?;
        vm.charge(BODY_STEPS * (1 + path.tiles))?;
        Ok(path.points)
    }
}
