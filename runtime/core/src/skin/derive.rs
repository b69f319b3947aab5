//! Decides which cells are plated, and reads each plate's surroundings.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{IVec3, Quat};

use super::cells::Cell;
use super::lattice::{Lattice, STEPS, faces_in};
use super::profile::{FULL, HALF, RIM};
use super::{MAX_DEPTH, MAX_RUN, NO_FITTING, Plate, Profile, Skin};
use crate::Pose;
use crate::links::{FACES, Placed};

/// For each of [`FACES`]: a plate's rotation, and the body axes that its own X and Z lie along.
pub(super) const FRAMES: [(Quat, IVec3, IVec3); 6] = [
    (Quat::from_xyzw(0.0, 0.0, -FRAC_1_SQRT_2, FRAC_1_SQRT_2), IVec3::NEG_Y, IVec3::Z),
    (Quat::from_xyzw(0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2), IVec3::Y, IVec3::Z),
    (Quat::IDENTITY, IVec3::X, IVec3::Z),
    (Quat::from_xyzw(0.0, 0.0, 1.0, 0.0), IVec3::NEG_X, IVec3::Z),
    (Quat::from_xyzw(FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2), IVec3::X, IVec3::NEG_Y),
    (Quat::from_xyzw(-FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2), IVec3::X, IVec3::Y),
];

/// The plates beside one, across its four edges in the order of [`RIM`]: -X, +Z, +X, -Z.
type Beside = [Option<u32>; 4];

/// Clads a structure. It gets no plates unless it [`fits`](super::fits).
///
/// A box that is square to the body fills its [`footprint`](crate::links::footprint), and any other part one cell.
/// A link point makes a socket of the whole face that its normal is nearest to.
pub fn derive(parts: &[Placed]) -> Skin {
    let Some(mut lattice) = Lattice::read(parts) else { return Skin::default() };
    let stands = stand(&mut lattice);
    let (mut plates, beside): (Vec<_>, Vec<_>) = stands.iter().map(|stand| shape(stand, &lattice)).unzip();
    read_runs(&mut plates, beside);
    read_fittings(&mut plates, &lattice);
    Skin { plates }
}

/// The way that one empty cell stands on the structure.
#[derive(Clone, Copy)]
struct Stand {
    cell: IVec3,
    host: u32,
    face: u8,
    depth: u8,
}

/// Marks the plated cells, and finds for each the way with the most structure behind it.
fn stand(Lattice { cells, tenants, .. }: &mut Lattice) -> Vec<Stand> {
    let steps = STEPS.map(|step| cells.step(step));
    let mut stands: Vec<Stand> = Vec::new();
    for tenant in tenants {
        let base = cells.key(tenant.cell);
        for face in faces_in(tenant.sockets) {
            let step = steps[face];
            let rival = match cells.get(base + step) {
                Cell::Filled { .. } | Cell::Pocket => continue,
                _ if cells.is_filled(base + 2 * step) => continue,
                Cell::Plated(index) => Some(&mut stands[index as usize]),
                Cell::Open => None,
            };
            let depth =
                (1..MAX_DEPTH).find(|&back| !cells.is_filled(base - step * i64::from(back))).unwrap_or(MAX_DEPTH);
            let stand = Stand { cell: tenant.cell + STEPS[face], host: tenant.part, face: face as u8, depth };
            match rival {
                Some(rival) if (stand.depth, stand.face) > (rival.depth, rival.face) => *rival = stand,
                Some(_) => {}
                None => {
                    cells.set(base + step, Cell::Plated(stands.len() as u32));
                    stands.push(stand);
                }
            }
        }
    }
    stands
}

/// Makes a plate from its eight neighbours. Its runs and its fitting are read afterwards.
fn shape(&Stand { cell, host, face, depth }: &Stand, lattice: &Lattice) -> (Plate, Beside) {
    let (rotation, x_axis, z_axis) = FRAMES[usize::from(face)];
    let cells = &lattice.cells;
    let (here, x_step, z_step) = (cells.key(cell), cells.step(x_axis), cells.step(z_axis));
    let in_plane = !(0b11 << (face & !1));
    let mut levels = [0; 8];
    let mut beside = [None; 4];
    for (index, [x, z]) in RIM.into_iter().enumerate() {
        let neighbour = cells.get(here + x_step * i64::from(x) + z_step * i64::from(z));
        levels[index] = match neighbour {
            Cell::Open => 0,
            Cell::Filled { sockets } if sockets & in_plane != 0 => FULL,
            _ => HALF,
        };
        if let (Cell::Plated(plate), 1) = (neighbour, index % 2) {
            beside[index / 2] = Some(plate);
        }
    }
    let profile = Profile::among(levels);
    let [fall_x, fall_z] = profile.fall();
    let plate = Plate {
        host,
        cell,
        face,
        pose: Pose::new(cell.as_vec3() + lattice.offset - FACES[usize::from(face)] / 2.0, rotation),
        profile,
        relief: profile.relief(),
        along: IVec3::ZERO,
        run: 1,
        border: 0,
        enclosure: levels.iter().filter(|&&level| level > 0).count() as u8,
        height: (profile.fill() * f32::from(FULL) + 0.5) as u8,
        depth,
        fitting: NO_FITTING,
        fall: x_axis * fall_x + z_axis * fall_z,
    };
    (plate, beside)
}

fn read_runs(plates: &mut [Plate], mut beside: Vec<Beside>) {
    let kind = |plate: &Plate| (plate.face, plate.relief);
    for (plate, beside) in plates.iter().zip(&mut beside) {
        for next in beside {
            *next = next.filter(|&other| kind(&plates[other as usize]) == kind(plate));
        }
    }
    for (plate, first) in plates.iter_mut().zip(&beside) {
        let walk = |edge: usize| {
            let (mut steps, mut next) = (0, first[edge]);
            while let Some(other) = next.filter(|_| steps < MAX_RUN) {
                (steps, next) = (steps + 1, beside[other as usize][edge]);
            }
            steps
        };
        let walks = [walk(0), walk(1), walk(2), walk(3)];
        let (x_run, z_run) = (1 + walks[0] + walks[2], 1 + walks[1] + walks[3]);
        let (_, x_axis, z_axis) = FRAMES[usize::from(plate.face)];
        plate.along = if x_run > z_run { x_axis } else { z_axis }.abs();
        plate.run = x_run.max(z_run).min(MAX_RUN);
        plate.border = walks.into_iter().fold(MAX_RUN, u8::min);
    }
}

/// Spreads outward from the exits, which are far fewer than the plates.
fn read_fittings(plates: &mut [Plate], Lattice { cells, fittings, .. }: &Lattice) {
    const NEAR: i64 = NO_FITTING as i64 - 1;
    const SIDE: i64 = 2 * NEAR + 1;
    for &fitting in fittings {
        for axis in 0..3 {
            let (_, x_axis, z_axis) = FRAMES[2 * axis];
            let (here, x_step, z_step) = (cells.key(fitting), cells.step(x_axis), cells.step(z_axis));
            for (x, z) in (0..SIDE * SIDE).map(|index| (index / SIDE - NEAR, index % SIDE - NEAR)) {
                if let Cell::Plated(index) = cells.get(here + x_step * x + z_step * z)
                    && let plate = &mut plates[index as usize]
                    && usize::from(plate.face / 2) == axis
                {
                    plate.fitting = plate.fitting.min(x.abs().max(z.abs()) as u8);
                }
            }
        }
    }
}
