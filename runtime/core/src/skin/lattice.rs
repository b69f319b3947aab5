//! Reads parts as cells of a unit lattice.

use std::ops::{Add, Mul, Sub};

use glam::{IVec3, UVec3, Vec3};

use crate::links::{FACES, Placed, footprint};
use crate::pose::aligned_size;
use crate::{Form, Lookup};

/// The most filled cells that get a skin.
pub const MAX_CELLS: u64 = 1 << 20;

/// Cells lie within this many metres of the body's origin, so that a [`Key`] holds them and their surroundings.
const REACH: f32 = 1e6;

/// Whether these parts are few and near enough to be clad: see [`MAX_CELLS`].
pub fn fits(parts: &[Placed]) -> bool {
    spans(parts).is_some()
}

/// A cell, or a step between cells, as one number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key(i64);

impl Key {
    pub(super) const fn of(cell: IVec3) -> Self {
        Self(((cell.x as i64) << 42) + ((cell.y as i64) << 21) + cell.z as i64)
    }
}

impl Add for Key {
    type Output = Self;

    fn add(self, step: Self) -> Self {
        Self(self.0 + step.0)
    }
}

impl Sub for Key {
    type Output = Self;

    fn sub(self, step: Self) -> Self {
        Self(self.0 - step.0)
    }
}

impl Mul<i32> for Key {
    type Output = Self;

    fn mul(self, times: i32) -> Self {
        Self(self.0 * i64::from(times))
    }
}

/// The step across each of [`FACES`].
pub(super) const STEPS: [IVec3; 6] = [IVec3::X, IVec3::NEG_X, IVec3::Y, IVec3::NEG_Y, IVec3::Z, IVec3::NEG_Z];

/// What a closed cell holds. An open cell has no entry.
#[derive(Clone, Copy)]
pub(super) enum Cell {
    /// Structure, with one bit for each face that has a socket.
    Filled { sockets: u8 },
    /// Kept clear for an exit.
    Pocket,
    /// The plate of this index.
    Plated(u32),
}

/// One part's claim on one cell.
pub(super) struct Tenant {
    pub(super) cell: IVec3,
    pub(super) part: u32,
    pub(super) sockets: u8,
}

pub(super) struct Lattice {
    /// The centre of cell (0, 0, 0) in the body's frame.
    pub(super) offset: Vec3,
    pub(super) cells: Lookup<Key, Cell>,
    /// In the order of the parts.
    pub(super) tenants: Vec<Tenant>,
    /// The cells on both sides of each exit.
    pub(super) fittings: Vec<IVec3>,
}

impl Lattice {
    /// None unless the parts [`fits`].
    pub(super) fn read(parts: &[Placed]) -> Option<Self> {
        let spans = spans(parts)?;
        let offset = Vec3::from([0, 1, 2].map(|axis| commonest_fraction(spans.iter().map(|span| span.first[axis]))));
        let (mut tenants, mut fittings) = (Vec::with_capacity(parts.len()), Vec::new());
        let mut pockets = Vec::new();
        for ((part, placed), span) in (0..).zip(parts).zip(&spans) {
            let sockets = face_mask(placed, placed.links.iter().map(|link| link.normal));
            let exits = face_mask(placed, placed.exits.iter().copied());
            let centered = span.first - offset;
            let low = (centered + Vec3::splat(0.5).copysign(centered)).as_ivec3();
            let high = low + span.cells.as_ivec3() - 1;
            for x in low.x..high.x + 1 {
                for y in low.y..high.y + 1 {
                    for z in low.z..high.z + 1 {
                        let cell = IVec3::new(x, y, z);
                        tenants.push(Tenant { cell, part, sockets });
                        for beyond in faces_in(exits).map(|face| cell + STEPS[face]) {
                            if beyond.clamp(low, high) != beyond {
                                pockets.push(beyond);
                                fittings.extend([cell, beyond]);
                            }
                        }
                    }
                }
            }
        }

        let mut cells = Lookup::with_capacity_and_hasher(2 * tenants.len() + 64, Default::default());
        for tenant in &tenants {
            if let Cell::Filled { sockets } = cells.entry(Key::of(tenant.cell)).or_insert(Cell::Filled { sockets: 0 }) {
                *sockets |= tenant.sockets;
            }
        }
        for pocket in pockets {
            cells.entry(Key::of(pocket)).or_insert(Cell::Pocket);
        }
        Some(Self { offset, cells, tenants, fittings })
    }

    pub(super) fn get(&self, key: Key) -> Option<Cell> {
        self.cells.get(&key).copied()
    }

    pub(super) fn is_filled(&self, key: Key) -> bool {
        matches!(self.get(key), Some(Cell::Filled { .. }))
    }
}

/// The block of cells that one part fills.
struct Span {
    /// The centre of its lowest cell.
    first: Vec3,
    cells: UVec3,
}

fn spans(parts: &[Placed]) -> Option<Vec<Span>> {
    let mut spans = Vec::with_capacity(parts.len());
    let mut total = 0;
    for part in parts {
        let cells = match part.shape.form() {
            Form::Box(size) => aligned_size(*size, part.pose.rotation).and_then(footprint).unwrap_or(UVec3::ONE),
            _ => UVec3::ONE,
        };
        total += u64::from(cells.element_product());
        if total > MAX_CELLS || !part.pose.position.abs().cmple(Vec3::splat(REACH)).all() {
            return None;
        }
        spans.push(Span { first: part.pose.position - (cells.as_vec3() - 1.0) / 2.0, cells });
    }
    Some(spans)
}

/// The fractional part that most values have, to the nearest 64th; of equals, the lowest.
fn commonest_fraction(values: impl Iterator<Item = f32>) -> f32 {
    const BINS: i64 = 64;
    let mut bins = [(0u32, 0.0); BINS as usize];
    for value in values {
        let ticks = (value * BINS as f32 + 0.5f32.copysign(value)) as i64;
        let (count, fraction) = &mut bins[ticks.rem_euclid(BINS) as usize];
        if *count == 0 {
            *fraction = value - ticks.div_euclid(BINS) as f32;
        }
        *count += 1;
    }
    bins.iter().rev().max_by_key(|bin| bin.0).map_or(0.0, |bin| bin.1)
}

/// One bit for each of the body's [`FACES`] that is nearest to one of a part's own `directions`.
fn face_mask(part: &Placed, directions: impl Iterator<Item = Vec3>) -> u8 {
    let turned = part.pose.rotation != glam::Quat::IDENTITY;
    directions.fold(0, |mask, direction| {
        let direction = if turned { part.pose.rotation * direction } else { direction };
        let axis = direction.abs().max_position();
        mask | 1 << (2 * axis + usize::from(direction[axis] < 0.0))
    })
}

pub(super) fn faces_in(mask: u8) -> impl Iterator<Item = usize> {
    let count = if mask == 0 { 0 } else { FACES.len() };
    (0..count).filter(move |face| mask >> face & 1 == 1)
}
