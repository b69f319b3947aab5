//! A body's colliders, derived from its parts or its voxels.
//!
//! Each chunk's boxes are merged, and runs of chunks are merged again into one collider each. So a whole block of ten
//! thousand parts is one box, and losing a part redoes one chunk and one run however large the body is. The runs follow
//! from the chunks as they are now, and not from how they came to be so.

use std::ops::{Index, Range};

use bevy::math::{Mat3, UVec3, Vec3, Vec3A};
use bevy::platform::collections::HashMap;
use smallvec::SmallVec;
use sunder_collide::{Convex, Moving};
use sunder_core::parry3d::bounding_volume::BoundingVolume;
use sunder_core::parry3d::shape::SharedShape;
use sunder_core::{Aabb, Form, Pose, Shape, chunks};
use sunder_world::ext::*;
use sunder_world::tolerances::{LINEAR_SLOP, SPECULATIVE_TIME};
use sunder_world::{Body, BodyId, Surface, World};

use super::Proxy;
use super::character::{Limb, Sizes};
use crate::prefetch::prefetch;

/// A run has up to this many chunks, a power of two. One with more merged shapes than the second is halved.
const RUN_CHUNKS: usize = 128;
const RUN_SHAPES: usize = 256;
/// A run with up to this many pieces is searched piece by piece.
const FEW_PIECES: usize = 24;
/// A solid's run with more boxes than this, and more than the second for each chunk, is too rough to be merged again.
const ROUGH: (usize, usize) = (48, 4);
/// The sizes of a solid's boxes are counted in this many parts of a cell.
const CELL_STEPS: f32 = 1024.0;
/// The most that a collider's bounds grow for its turning, m.
const MAX_TURNING: f32 = 2.0;

/// One convex shape of a collider.
#[derive(Clone)]
pub(crate) struct Piece {
    pub convex: Convex,
    /// In its body's frame.
    pub pose: Pose,
    /// In its own frame.
    pub bounds: Aabb,
    pub surface: Surface,
    /// Names it in a contact, for as long as it keeps its shape and its place.
    pub id: u32,
    /// What it was made from, unless it is a game's.
    source: Option<Shape>,
    /// What it is of a character.
    pub(super) limb: Option<Limb>,
}

impl Piece {
    /// One of a game's collider.
    pub fn foreign(shape: SharedShape, pose: Pose, id: u32) -> Piece {
        Piece::new(Convex::new(shape), pose, id)
    }

    fn new(convex: Convex, pose: Pose, id: u32) -> Piece {
        let bounds = convex.shape().compute_local_aabb();
        Piece { convex, pose, bounds, surface: Surface::default(), id, source: None, limb: None }
    }

    /// One of a character's.
    pub(super) fn limb(shape: &Shape, pose: Pose, limb: Limb) -> Piece {
        let piece = Piece::new(Piece::convex_of(shape), pose, Piece::id_of(shape, pose));
        Piece { surface: Surface { friction: 1.0, ..Surface::default() }, limb: Some(limb), ..piece }
    }

    /// Prefetches its vertices and faces.
    #[inline(always)]
    pub fn prefetch_hull(&self) {
        let (vectors, indices) = self.convex.arrays();
        prefetch(vectors);
        prefetch(indices);
    }

    /// Where it is, measured from `origin`, and how it will move.
    #[inline]
    pub fn moving(&self, body: &Proxy, origin: Vec3) -> Moving<'_> {
        let position = Vec3A::from(body.pose.position - origin) + body.pose.rotation * Vec3A::from(self.pose.position);
        let (spin, arm) = (Vec3A::from(body.spin), position - Vec3A::from(body.center - origin));
        Moving {
            convex: &self.convex,
            position,
            rotation: body.pose.rotation * self.pose.rotation,
            travel: (Vec3A::from(body.velocity) + spin.cross(arm)) * SPECULATIVE_TIME,
            turn: spin * SPECULATIVE_TIME,
        }
    }

    fn id_of(shape: &Shape, Pose { position, rotation }: Pose) -> u32 {
        let numbers = [position.extend(shape.volume()), rotation.into(), shape.size().extend(0.0)];
        let bytes = numbers.map(|four| four.to_array().map(f32::to_le_bytes));
        xxhash_rust::xxh3::xxh3_64(bytes.as_flattened().as_flattened()) as u32
    }

    pub(super) fn convex_of(shape: &Shape) -> Convex {
        let Form::Hull(hull) = shape.form() else { return Convex::new(shape.collider().clone()) };
        Convex::hull(shape.collider().clone(), hull.vertices(), hull.faces().map(|face| (face.normal(), face.corners)))
    }
}

/// One collider.
pub(crate) struct Run {
    pub body: BodyId,
    pub pieces: Vec<Piece>,
    /// The id of its first piece.
    pub place: Option<u32>,
    /// All of it, as parry has it, and where that is in its body. A compound has the pieces in their order.
    pub shape: SharedShape,
    pub pose: Pose,
    /// In its body's frame.
    pub local_bounds: Aabb,
    /// If it has few pieces, the bounds of each in its body's frame. Those are quicker to search than the compound's tree.
    piece_bounds: Vec<Aabb>,
}

/// Where a collider is. These are kept side by side, since a step looks at many more of them than it tests.
#[derive(Clone, Copy)]
pub(crate) struct Swept {
    pub body: BodyId,
    /// In the world: all that it can touch in the coming step.
    pub bounds: Aabb,
}

impl Swept {
    #[inline]
    pub fn meets(&self, other: &Swept) -> bool {
        overlap(&self.bounds, &other.bounds)
    }
}

/// As parry's test, but with no branches to mispredict.
#[inline]
fn overlap(a: &Aabb, b: &Aabb) -> bool {
    (Vec3A::from(a.mins).cmple(b.maxs.into()) & Vec3A::from(b.mins).cmple(a.maxs.into())).all()
}

impl Run {
    pub fn new(body: BodyId, pieces: Vec<Piece>, shape: SharedShape, pose: Pose) -> Run {
        let local_bounds = shape.compute_aabb(&pose.into());
        let few = if (2..=FEW_PIECES).contains(&pieces.len()) { &pieces[..] } else { &[] };
        let piece_bounds = few.iter().map(|piece| piece.bounds.transform_by(&piece.pose.into())).collect();
        Run { body, place: pieces.first().map(|piece| piece.id), pieces, shape, pose, local_bounds, piece_bounds }
    }

    /// Prefetches what [`Run::visit_pieces`] reads.
    #[inline(always)]
    pub fn prefetch_bounds(&self) {
        prefetch(&self.piece_bounds[..]);
    }

    /// Visits the pieces whose bounds meet a region of its body's frame.
    #[inline]
    pub fn visit_pieces<'a>(&'a self, region: &Aabb, visit: impl FnMut(&'a Piece)) {
        if !self.piece_bounds.is_empty() {
            let bounded = self.piece_bounds.iter().zip(&self.pieces);
            bounded.filter(|(bounds, _)| overlap(bounds, region)).map(|(_, piece)| piece).for_each(visit)
        } else if let Some(compound) = self.shape.as_compound() {
            let region = region.transform_by(&self.pose.inverse().into());
            compound.bvh().intersect_aabb(&region).map(|nth| &self.pieces[nth as usize]).for_each(visit)
        } else {
            self.pieces.iter().for_each(visit)
        }
    }

    /// All that it can touch in the coming step.
    #[inline]
    pub fn sweep(&self, body: &Proxy) -> Aabb {
        if let [piece] = &self.pieces[..] {
            let [low, high] = piece.moving(body, Vec3::ZERO).bounds();
            return Aabb::new((low - LINEAR_SLOP / 2.0).into(), (high + LINEAR_SLOP / 2.0).into());
        }
        let (center, half) = (body.pose.point(self.local_bounds.center()), self.local_bounds.half_extents());
        let (half, turning) = (Mat3::from_quat(body.pose.rotation).abs() * half, body.spin.length() * half.length());
        let margin = (turning * SPECULATIVE_TIME).min(MAX_TURNING) + LINEAR_SLOP / 2.0;
        let now = Aabb::from_half_extents(center, half + margin);
        now.merged(&now.translated(body.velocity_at(center - body.center) * SPECULATIVE_TIME))
    }
}

pub(crate) type RunId = u32;

#[derive(Clone, Copy)]
pub(crate) enum RunChange {
    Added(RunId),
    Reshaped(RunId),
    Removed(RunId),
}

/// The colliders of all bodies. Their numbers mean nothing, and no result depends on them.
#[derive(Default)]
pub(crate) struct Runs {
    slots: Vec<Option<Run>>,
    pub swept: Vec<Swept>,
    free: Vec<RunId>,
    /// What the broad phase has yet to hear of, in order.
    pub changes: Vec<RunChange>,
    characters: Sizes,
}

impl Runs {
    /// Adds one, and tells the broad phase nothing.
    pub fn insert(&mut self, run: Run) -> RunId {
        let id = self.free.pop().unwrap_or(self.slots.len() as RunId);
        self.slots.resize_with(self.slots.len().max(id as usize + 1), || None);
        let swept = Swept { body: run.body, bounds: run.local_bounds };
        self.swept.resize(self.slots.len(), swept);
        (self.slots[id as usize], self.swept[id as usize]) = (Some(run), swept);
        id
    }

    /// Removes one, and tells the broad phase nothing.
    pub fn take(&mut self, id: RunId) -> Run {
        self.free.push(id);
        self.slots[id as usize].take().expect("a run is removed once")
    }

    fn remove(&mut self, id: RunId) -> Run {
        self.changes.push(RunChange::Removed(id));
        self.take(id)
    }

    #[inline(always)]
    pub fn prefetch(&self, id: RunId) {
        prefetch(&self.slots[id as usize]);
    }

    #[inline]
    pub fn get_mut(&mut self, id: RunId) -> &mut Run {
        self.slots[id as usize].as_mut().expect("no run is named after its removal")
    }
}

impl Index<RunId> for Runs {
    type Output = Run;

    #[inline]
    fn index(&self, id: RunId) -> &Run {
        self.slots[id as usize].as_ref().expect("no run is named after its removal")
    }
}

/// Shapes in a body's frame, in groups of one surface.
type Shapes = SmallVec<[(Surface, Vec<(Shape, Pose)>); 1]>;

fn count(shapes: &[Shapes]) -> usize {
    shapes.iter().flatten().map(|(_, group)| group.len()).sum()
}

/// Groups shapes by their surfaces, and merges each group.
fn merge(mut shapes: Vec<(Surface, (Shape, Pose))>) -> Shapes {
    shapes.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
    let groups = shapes.chunk_by(|a, b| a.0 == b.0);
    groups.map(|group| (group[0].0, chunks::merge(group.iter().map(|(_, shape)| shape)))).collect()
}

/// The colliders of one body.
#[derive(Default)]
pub(crate) struct Colliders {
    /// The merged shapes of each chunk.
    shapes: Vec<Shapes>,
    /// Each run with its chunks, in their order.
    runs: SmallVec<[(Range<usize>, RunId); 1]>,
    /// A solid's boxes of one size share a shape. It is only ever looked up.
    boxes: HashMap<UVec3, Shape>,
}

impl Colliders {
    /// Those of one of a game's bodies.
    pub fn foreign(runs: impl Iterator<Item = RunId>) -> Colliders {
        Colliders { runs: runs.map(|run| (0..0, run)).collect(), ..Colliders::default() }
    }

    #[inline]
    pub fn runs(&self) -> impl ExactSizeIterator<Item = RunId> + '_ {
        self.runs.iter().map(|&(_, run)| run)
    }

    pub(super) fn remove(self, runs: &mut Runs) {
        self.runs().for_each(|run| drop(runs.remove(run)));
    }

    fn chunk_shapes(&mut self, world: &World, body: &Body, chunk: usize) -> Shapes {
        let surface = body.members().next().map(|first| body.surface_of(&world[first])).unwrap_or_default();
        if let Some(grid) = world.grid_of(body) {
            let place = |it: Aabb| {
                let steps = (it.extents() / grid.cell() * CELL_STEPS).round().max(Vec3::ONE);
                let shape = || Shape::cuboid(steps * (grid.cell() / CELL_STEPS));
                (self.boxes.entry(steps.as_uvec3()).or_insert_with(shape).clone(), Pose::at(it.center()))
            };
            return [(surface, grid.boxes(chunk).into_iter().map(place).collect())].into();
        }
        if let Some(whole) = body.whole() {
            return Shapes::from_iter((chunk == 0).then(|| (surface, vec![(whole.clone(), Pose::IDENTITY)])));
        }
        let parts = body.chunk(chunk).iter().map(|&id| &world[id]);
        // Fixtures ride a destroyed part out for the look of it, without their colliders.
        let parts = parts.filter(|part| part.host().is_none() || !body.is_debris());
        merge(parts.map(|part| (body.surface_of(part), (part.shape().clone(), part.pose()))).collect())
    }

    /// Redoes the given chunks, and the runs that hold them.
    pub(super) fn rebuild(&mut self, runs: &mut Runs, world: &World, id: BodyId, mut dirty: Vec<u32>) {
        let body = &world[id];
        self.shapes.resize(self.shapes.len().max(world.collider_chunks(body)), Shapes::new());
        dirty.sort_unstable();
        dirty.dedup();
        dirty.retain(|&chunk| (chunk as usize) < self.shapes.len());
        dirty.iter().for_each(|&chunk| self.shapes[chunk as usize] = self.chunk_shapes(world, body, chunk as usize));
        for dirty in dirty.chunk_by(|a, b| *a as usize / RUN_CHUNKS == *b as usize / RUN_CHUNKS) {
            let (first, mut wanted) = (dirty[0] as usize / RUN_CHUNKS * RUN_CHUNKS, Vec::new());
            self.divide(first..first + RUN_CHUNKS, &mut wanted);
            let [start, end] = [first, first + RUN_CHUNKS].map(|at| self.runs.partition_point(|it| it.0.start < at));
            let (mut kept, mut spare): (Vec<_>, Vec<_>) = (self.runs.drain(start..end).collect(), Vec::new());
            for (_, run) in kept.extract_if(.., |(chunks, _)| !wanted.contains(chunks)) {
                spare.append(&mut runs.remove(run).pieces);
            }
            let placed = wanted.into_iter().map(|chunks| {
                let known = kept.iter().find(|(old, _)| *old == chunks).map(|&(_, run)| run);
                let is_stale = dirty.iter().any(|&chunk| chunks.contains(&(chunk as usize)));
                let run = match known {
                    Some(run) if !is_stale => run,
                    Some(run) => {
                        spare.append(&mut runs.get_mut(run).pieces);
                        *runs.get_mut(run) = self.make_run(world, id, chunks.clone(), &mut spare, &mut runs.characters);
                        runs.changes.push(RunChange::Reshaped(run));
                        run
                    }
                    None => {
                        let run = self.make_run(world, id, chunks.clone(), &mut spare, &mut runs.characters);
                        let run = runs.insert(run);
                        runs.changes.push(RunChange::Added(run));
                        run
                    }
                };
                (chunks, run)
            });
            let placed: Vec<_> = placed.collect();
            self.runs.insert_many(start, placed);
        }
    }

    fn shapes_of(&self, chunks: &Range<usize>) -> &[Shapes] {
        &self.shapes[chunks.start.min(self.shapes.len())..chunks.end.min(self.shapes.len())]
    }

    fn divide(&self, chunks: Range<usize>, runs: &mut Vec<Range<usize>>) {
        match count(self.shapes_of(&chunks)) {
            0 => {}
            shapes if shapes <= RUN_SHAPES || chunks.len() == 1 => runs.push(chunks),
            _ => {
                let middle = chunks.start.midpoint(chunks.end);
                self.divide(chunks.start..middle, runs);
                self.divide(middle..chunks.end, runs);
            }
        }
    }

    /// A hull that is among the `spare` pieces is taken from there.
    fn make_run(
        &self,
        world: &World,
        id: BodyId,
        chunks: Range<usize>,
        spare: &mut Vec<Piece>,
        sizes: &mut Sizes,
    ) -> Run {
        let shapes = self.shapes_of(&chunks);
        let filled = shapes.iter().filter(|&it| count(std::slice::from_ref(it)) > 0).count();
        let is_rough = world.grid_of(&world[id]).is_some() && count(shapes) > ROUGH.0.max(ROUGH.1 * filled);
        let each =
            |(surface, group): &(Surface, Vec<_>)| Vec::from_iter(group.iter().map(|it| (*surface, Clone::clone(it))));
        let mut placed: Vec<(Surface, (Shape, Pose))> = shapes.iter().flatten().flat_map(each).collect();
        if filled > 1 && !is_rough {
            placed = merge(placed).iter().flat_map(each).collect();
        }
        let hulls = spare.drain(..).filter(|it| matches!(it.source.as_ref().map(Shape::form), Some(Form::Hull(_))));
        let mut hulls: HashMap<u32, Piece> = hulls.map(|piece| (piece.id, piece)).collect();
        let piece = |(surface, (shape, pose)): (Surface, (Shape, Pose))| {
            let id = Piece::id_of(&shape, pose);
            let old = hulls.remove(&id).filter(|old| old.source.as_ref() == Some(&shape));
            let convex = old.map_or_else(|| Piece::convex_of(&shape), |old| old.convex);
            Piece { surface, source: Some(shape), ..Piece::new(convex, pose, id) }
        };
        let limbs = world[id].character().filter(|_| chunks.start == 0).and_then(|it| sizes.pieces(it));
        let pieces: Vec<_> = limbs.unwrap_or_else(|| placed.into_iter().map(piece).collect());
        spare.extend(hulls.into_values());
        let shape = match &pieces[..] {
            [only] if only.pose == Pose::IDENTITY => only.convex.shape().clone(),
            all => SharedShape::compound(all.iter().map(|it| (it.pose.into(), it.convex.shape().clone())).collect()),
        };
        Run::new(id, pieces, shape, Pose::IDENTITY)
    }
}
