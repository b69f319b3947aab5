//! Strikes: a region of space breaks the bonds that it reaches.

use bevy::math::Vec3;
use sunder_content::{Diagnostic, Key, choice, record};
use sunder_core::Pose;
use sunder_core::fracture::{self, Cell};
use sunder_core::strike::{BondGeometry, Region};
use sunder_world::ext::*;
use sunder_world::{BodyId, BodyKind, Bond, BondId, Part, PartId, World};

use crate::damage::quantize;
use crate::edit::{CHIP_SHARE, Edit, Editor};

choice! {
    /// The shape of a strike.
    pub enum StrikeKind {
        /// Sharply local, around `point`.
        Projectile = "projectile",
        /// Along the line between `from` and `to`.
        Slash = "slash",
        /// The surface that the edge between `from` and `to` covers as it moves by `sweep`.
        Blade = "blade",
        /// Broad, around `point`.
        Blast = "blast",
        /// Tears what is around `point` along `direction`.
        Pull = "pull",
        /// A clean cut through the whole body, at `point` and across `normal`.
        Plane = "plane",
    }
}

record! {
    /// A blow that breaks bonds, whatever their parts' durability.
    pub struct StrikeDef("a strike") {
        /// Its shape.
        kind: StrikeKind,
        /// Where a projectile, a blast, a pull or a plane is.
        point: Option<Vec3>,
        /// One end of a slash or of a blade's edge.
        from: Option<Vec3>,
        /// The other end.
        to: Option<Vec3>,
        /// How far a blade moves.
        sweep: Option<Vec3>,
        /// The way a pull goes. For any other strike, the way that what comes off is thrown.
        direction: Option<Vec3>,
        /// The normal of a plane.
        normal: Option<Vec3>,
        /// How far from the point, line or surface it is felt, m.
        radius: f32 = 0.3; in 1e-4..=1e5,
        /// The severity at which a bond parts.
        threshold: f32 = 0.5; in 1e-3..=1.0,
        /// The speed at which pieces are thrown along `direction`, m/s.
        speed: f32 = 3.0; in 0.0..=1e3,
        /// The seed for the cells of a body that is not pre-cut.
        seed: Option<u32>,
    }
}

/// A strike in its body's frame.
enum Reach {
    Region(Region),
    Plane { point: Vec3, normal: Vec3 },
}

impl StrikeDef {
    /// The reach, and the point around which an uncut body is cut.
    fn reach(&self, pose: Pose) -> Result<(Reach, Vec3), Diagnostic> {
        let need = |field: Option<Vec3>, name: &str| {
            let problem = || Diagnostic::error(format!("a {} strike needs `{name}`", self.kind.name()));
            field.ok_or_else(|| {
                problem().help(format!("add `{name}`, a vector in world space; a direction must not be zero"))
            })
        };
        let at = |field, name| need(field, name).map(|point| pose.inverse_point(point));
        let way = |field: Option<Vec3>, name| {
            need(field.and_then(Vec3::try_normalize), name).map(|way| pose.rotation.inverse() * way)
        };
        let radius = self.radius;
        let (region, focus) = match self.kind {
            StrikeKind::Slash | StrikeKind::Blade => {
                let (from, to) = (at(self.from, "from")?, at(self.to, "to")?);
                if self.kind == StrikeKind::Slash {
                    (Region::Slash { from, to, width: radius }, from.midpoint(to))
                } else {
                    let sweep = pose.rotation.inverse() * need(self.sweep, "sweep")?;
                    (
                        Region::Blade { from: [from, to], to: [from + sweep, to + sweep], width: radius },
                        (from + to + sweep) / 2.0,
                    )
                }
            }
            kind => {
                let point = at(self.point, "point")?;
                let region = match kind {
                    StrikeKind::Plane => {
                        return Ok((Reach::Plane { point, normal: way(self.normal, "normal")? }, point));
                    }
                    StrikeKind::Pull => Region::Pull { point, direction: way(self.direction, "direction")?, radius },
                    StrikeKind::Blast => Region::Blast { point, radius },
                    _ => Region::Projectile { point, radius },
                };
                (region, point)
            }
        };
        Ok((Reach::Region(region), focus))
    }
}

/// How hard a strike would try each of a body's present bonds that it reaches, from 0 to 1. Nothing changes.
pub(crate) fn severity(world: &World, id: BodyId, def: &StrikeDef) -> Result<Vec<(BondId, f32)>, Diagnostic> {
    if !world.alive(id) {
        return Ok(Vec::new());
    }
    Ok(severities(world, id, &def.reach(world[id].pose())?.0))
}

fn severities(world: &World, id: BodyId, reach: &Reach) -> Vec<(BondId, f32)> {
    let mut bonds: Vec<_> = match reach {
        Reach::Region(region) => {
            world.parts_in(&world[id], region.bounds()).into_iter().flat_map(|part| world.bonds_of(part)).collect()
        }
        Reach::Plane { .. } => world.bonds_in(id).collect(),
    };
    bonds.sort_unstable();
    bonds.dedup();
    let severity = |id: BondId| {
        let bond = &world[id];
        let ends = [bond.a, bond.b].map(|part| world[part].pose().position);
        let (center, normal) = bond.face(world[bond.a].pose());
        match reach {
            Reach::Region(region) => region.severity(&BondGeometry { center, normal, area: bond.area, ends }),
            Reach::Plane { point, normal } => {
                let [a, b] = ends.map(|end| (end - *point).dot(*normal) > 0.0);
                f32::from(a != b)
            }
        }
    };
    bonds.into_iter().map(|id| (id, severity(id))).filter(|(_, severity)| *severity > 0.0).collect()
}

/// Breaks the bonds that a strike reaches, and gives the bodies that came off.
pub(crate) fn strike(cx: &mut impl Editor, id: BodyId, def: &StrikeDef) -> Result<Vec<BodyId>, Diagnostic> {
    cx.world().refuse_solid(id, "strike", "use `carve` or `bore`")?;
    if !cx.world().alive(id) {
        return Ok(Vec::new());
    }
    let push = def.direction.unwrap_or_default().normalize_or_zero() * def.speed;
    let (is_thrown, mass) = (push != Vec3::ZERO && def.kind != StrikeKind::Plane, cx.world()[id].mass());
    let (result, pieces) = cx.edit_and_split(|edit| {
        let result = break_bonds(edit, id, def);
        // What is thrown needs no other push, which could only drive it into the sides of its hole.
        is_thrown.then(|| edit.cancel_kick(id));
        result
    });
    cx.edit(|Edit { world, .. }| {
        for &piece in &pieces {
            world.add_velocity(piece, push, Vec3::ZERO);
            // A rigid part that fits its hole exactly would wedge there at the least tilt.
            if is_thrown && world[piece].mass() < CHIP_SHARE * mass && !world[piece].is_static() {
                world.set_ghost(piece, Some(world.tick()));
            }
        }
    });
    result.map(|()| pieces)
}

fn break_bonds(edit: &mut Edit, id: BodyId, def: &StrikeDef) -> Result<(), Diagnostic> {
    let world = &mut edit.world;
    let (reach, focus) = def.reach(world[id].pose())?;
    let cut = match &reach {
        Reach::Plane { point, normal } => halves(world, id, *point, *normal),
        Reach::Region(region) if matches!(world[id].kind(), BodyKind::Whole | BodyKind::Precut) => {
            let seed = def.seed.unwrap_or_else(|| world.next_seed());
            cells_around(world, id, region, focus, seed)
        }
        Reach::Region(_) => Vec::new(),
    };
    world.check_cuts(id, cut.iter().map(|(_, cells)| cells.len()).sum())?;
    if !cut.is_empty() {
        world.subdivide(id, cut);
    }
    for (bond, severity) in severities(world, id, &reach) {
        let Bond { a, b, .. } = edit.world[bond];
        // A frame holds its own cells together.
        if severity >= def.threshold && !(edit.world[a].anchored() && edit.world[b].anchored()) {
            edit.break_bond(bond, Some("strike"), severity);
        }
    }
    Ok(())
}

/// The parts that a plane in the body's frame crosses, each cut in two.
fn halves(world: &World, id: BodyId, point: Vec3, normal: Vec3) -> Vec<(PartId, Vec<Cell>)> {
    let halve = |id: PartId| {
        let part = Some(&world[id]).filter(|part| !part.is_intact())?;
        let (point, normal) = (part.pose().inverse_point(point), part.pose().rotation.inverse() * normal);
        Some((id, fracture::halve(part.shape(), point, normal)?.into()))
    };
    world.parts_of(id).filter_map(halve).collect()
}

/// Cuts the parts that a region reaches, unless they are already as small as a strike needs.
fn cells_around(world: &World, id: BodyId, region: &Region, focus: Vec3, seed: u32) -> Vec<(PartId, Vec<Cell>)> {
    let cell = world[id].volume() / world.tuned(id, Key::StrikeCells);
    let is_coarse = |part: &Part| !part.is_fixture() && !part.is_intact() && part.shape().volume() > 1.5 * cell;
    let reached = world.parts_in(&world[id], region.bounds()).into_iter();
    let mut cut: Vec<_> = reached.filter(|&part| is_coarse(&world[part])).map(|part| (part, Vec::new())).collect();
    let Some(&(first, _)) = cut.first() else { return cut };
    let shapes: Vec<_> = cut.iter().map(|&(part, _)| (world[part].shape().clone(), world[part].pose())).collect();
    let count = shapes.iter().map(|(shape, _)| (shape.volume() / cell).round() as usize).sum();
    for leaf in fracture::bake(&shapes, count, Some(quantize(focus)), seed.into(), &world[first].kind().pattern) {
        cut[leaf.part as usize].1.push(leaf.cell);
    }
    cut.retain(|(_, cells)| cells.len() > 1);
    cut
}
