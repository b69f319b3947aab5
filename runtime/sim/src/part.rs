//! Parts and bonds: the rows of a structure.

use std::sync::Arc;

use bevy::math::Vec3;
use smallvec::SmallVec;
use sunder_content::{Durability, Name, PartKind, PlacedPart};
use sunder_core::fracture::Cell;
use sunder_core::links::Placed;
use sunder_core::parry3d::query::{Ray, RayIntersection};
use sunder_core::{Aabb, Mass, Pose, Shape};

use crate::damage::Scars;
use crate::solid::Voxels;
use crate::{BodyId, Look, PartId, Sim};

/// What a part is to the matter it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// As it was spawned.
    Whole,
    /// A cell of a part that shattered. It is drawn from its shape, never from the kind's mesh.
    Shard,
    /// A piece that an author designed, or what is left of a destroyed part.
    Remnant,
}

/// One convex piece of a body: a section, a brick, a fracture cell, or a fixture that hangs on one.
/// A solid is a part too, though not convex.
#[derive(Clone, Debug)]
pub struct Part {
    pub(crate) alive: bool,
    pub(crate) body: BodyId,
    pub(crate) name: Option<Name>,
    pub(crate) kind: Arc<PartKind>,
    pub(crate) role: Role,
    pub(crate) shape: Shape,
    pub(crate) pose: Pose,
    pub(crate) kg: f32,
    pub(crate) anchored: bool,
    /// With none, the scope's `toughness` applies.
    pub(crate) durability: Option<Durability>,
    /// Multiplies the durability. Infinite for matter that hits no longer break.
    pub(crate) durability_scale: f32,
    pub(crate) wear: f32,
    /// Its path in the hierarchy of a body that was cut ahead.
    pub(crate) lineage: u64,
    /// A marked node of a model, which comes off uncut.
    pub(crate) intact: bool,
    /// Cut from a part that lives on beside it, and so has none of its priority.
    pub(crate) offcut: bool,
    /// The part that a fixture hangs on, and the fixtures that hang on this one.
    pub(crate) host: Option<PartId>,
    pub(crate) riders: SmallVec<[PartId; 2]>,
    /// Its place in the body's structure.
    pub(crate) row: u32,
    pub(crate) chunk: u32,
    pub(crate) look: Option<Box<Look>>,
    pub(crate) scars: Option<Box<Scars>>,
    pub(crate) voxels: Option<Box<Voxels>>,
}

impl Part {
    pub(crate) fn new(placed: &PlacedPart, body: BodyId) -> Part {
        let kind = &placed.kind;
        Part {
            alive: true,
            body,
            name: placed.name.clone(),
            kind: kind.clone(),
            role: Role::Whole,
            shape: kind.shape.clone(),
            pose: placed.pose,
            kg: kind.natural_mass(),
            anchored: placed.anchored,
            durability: kind.durability.clone(),
            durability_scale: 1.0,
            wear: 0.0,
            lineage: placed.lineage,
            intact: placed.intact,
            offcut: false,
            host: None,
            riders: SmallVec::new(),
            row: 0,
            chunk: 0,
            look: None,
            scars: None,
            voxels: None,
        }
    }

    /// A cell of this part, with its share of the mass, the pool and the wear.
    pub(crate) fn cell(&self, cell: Cell) -> Part {
        let look = self.look.as_ref().map(|look| Box::new(Look { props: Default::default(), ..**look }));
        Part {
            role: Role::Shard,
            shape: cell.shape,
            pose: self.pose * Pose::at(cell.center),
            kg: self.kg * cell.share,
            durability_scale: self.durability_scale * cell.share,
            wear: self.wear * cell.share,
            offcut: true,
            name: None,
            riders: SmallVec::new(),
            look,
            ..self.clone()
        }
    }

    pub(crate) fn placed(&self) -> Placed<'_> {
        Placed { shape: &self.shape, pose: self.pose, links: &self.kind.links, exits: &[] }
    }

    /// The body it belongs to.
    pub fn body(&self) -> BodyId {
        self.body
    }

    /// The name given in its placement.
    pub fn name(&self) -> Option<&Name> {
        self.name.as_ref()
    }

    /// Its section, material and looks.
    pub fn kind(&self) -> &Arc<PartKind> {
        &self.kind
    }

    /// Whether it is whole or debris.
    pub fn role(&self) -> Role {
        self.role
    }

    /// Its shape, which for a shard is not its kind's, and for a solid is only a box around it.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Its place in the body's frame.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// In kg.
    pub fn mass(&self) -> f32 {
        self.kg
    }

    /// Whether it holds its body in place.
    pub fn anchored(&self) -> bool {
        self.anchored
    }

    /// For a fixture, the part or plate that it hangs on.
    pub fn host(&self) -> Option<PartId> {
        self.host
    }

    /// The fixtures that hang on it: a section's plates, or a plate's decoration.
    pub fn riders(&self) -> &[PartId] {
        &self.riders
    }

    /// What scripts have changed of its appearance.
    pub fn look(&self) -> Option<&Look> {
        self.look.as_deref()
    }

    pub(crate) fn matter(&self) -> Mass {
        match &self.voxels {
            Some(voxels) => voxels.solid.grid.mass().scaled(voxels.heft).moved(self.pose),
            None => self.shape.mass(self.kg, self.pose),
        }
    }

    /// Of its matter, m³.
    pub fn volume(&self) -> f32 {
        self.solid().map_or_else(|| self.shape.volume(), |solid| solid.grid.volume())
    }

    /// Where a ray in its body's frame first meets it; at 0 if the ray starts inside.
    pub(crate) fn cast(&self, ray: &Ray, reach: f32) -> Option<RayIntersection> {
        let pose = self.pose.into();
        match self.solid() {
            Some(solid) => Some(solid.grid.cast(&ray.inverse_transform_by(&pose), reach)?.transform_by(&pose)),
            None => self.shape.collider().cast_ray_and_get_normal(&pose, ray, reach, true),
        }
    }

    /// Its point that is nearest to `point`, when it stands at `pose`.
    pub(crate) fn closest(&self, pose: Pose, point: Vec3) -> Vec3 {
        let Some(solid) = self.solid() else {
            return self.shape.collider().project_point(&pose.into(), point, true).point;
        };
        let local = pose.inverse_point(point);
        solid.grid.closest(local).filter(|&at| at != local).map_or(point, |at| pose.point(at))
    }

    pub(crate) fn bounds(&self) -> Aabb {
        self.solid().map_or_else(|| self.shape.aabb(self.pose), |it| it.grid.bounds().transform_by(&self.pose.into()))
    }

    /// The pool that the part brings to its body's health, if it has a finite one of its own.
    pub(crate) fn own_pool(&self) -> Option<f32> {
        let pool = match self.durability.as_ref()? {
            Durability::Toughness(pool) | Durability::Health(pool) => *pool,
            Durability::Model(model) => model.health,
            Durability::Strength(_) | Durability::Energy => return None,
        };
        Some(pool * self.durability_scale).filter(|pool| pool.is_finite())
    }
}

/// What holds two parts together.
#[derive(Clone, Debug)]
pub struct Bond {
    pub(crate) alive: bool,
    /// One part.
    pub a: PartId,
    /// The other.
    pub b: PartId,
    /// The face they share, m².
    pub area: f32,
    /// The middle of that face and its normal out of `a`, in the frame of `a`.
    pub(crate) center: Vec3,
    pub(crate) normal: Vec3,
}

impl Bond {
    /// The middle and the normal of the shared face, given the pose of `a`.
    pub(crate) fn face(&self, a: Pose) -> (Vec3, Vec3) {
        (a.point(self.center), a.rotation * self.normal)
    }
}

impl Sim {
    /// A part's place in the world.
    pub fn part_pose(&self, id: PartId) -> Option<Pose> {
        let part = self.parts.get(id)?;
        Some(self.bodies.get(part.body)?.pose * part.pose)
    }

    pub(crate) fn world_pose(&self, id: PartId) -> Pose {
        let part = &self.parts[id];
        self.bodies[part.body].pose * part.pose
    }

    /// A part followed by every fixture that hangs on it.
    pub(crate) fn with_riders(&self, id: PartId) -> Vec<PartId> {
        let mut all = vec![id];
        let mut next = 0;
        while let Some(&part) = all.get(next) {
            all.extend(&self.parts[part].riders);
            next += 1;
        }
        all
    }
}
