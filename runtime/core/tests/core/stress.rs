use std::f32::consts::PI;

use glam::{IVec3, Mat3, Quat, Vec2, Vec3};
use sunder_core::Rng;
use sunder_core::stress::{Frame, Link, Load, Node, Section, State};

const G: f32 = 9.81;
const DOWN: Vec3 = Vec3::new(0.0, -G, 0.0);
const DENSITY: f32 = 2400.0;
const MODULUS: f32 = 30e9;

#[track_caller]
fn within(actual: f32, expected: f32, share: f32) {
    assert!((actual - expected).abs() <= share * expected.abs(), "{actual} is not within {share} of {expected}");
}

/// Boxes on a lattice, linked where they touch.
struct Built {
    frame: Frame,
    nodes: u32,
    links: u32,
}

impl Built {
    fn new(cells: &[IVec3], size: Vec3, fixed: impl Fn(IVec3) -> bool, modulus: impl Fn(IVec3) -> f32) -> Built {
        Built::placed(cells, size, (Vec3::ZERO, Quat::IDENTITY), fixed, modulus)
    }

    fn placed(
        cells: &[IVec3],
        size: Vec3,
        (origin, turn): (Vec3, Quat),
        fixed: impl Fn(IVec3) -> bool,
        modulus: impl Fn(IVec3) -> f32,
    ) -> Built {
        let (mut frame, mut links, mass) = (Frame::default(), 0, DENSITY * size.element_product());
        let place = |at: Vec3| origin + turn * (at * size);
        let own = Mat3::from_diagonal((size.length_squared() - size * size) * mass / 12.0);
        let inertia = Mat3::from_quat(turn) * own * Mat3::from_quat(turn.inverse());
        let add =
            |&cell: &IVec3| frame.add_node(Node { center: place(cell.as_vec3()), mass, inertia, fixed: fixed(cell) });
        let nodes: std::collections::HashMap<_, _> = cells.iter().copied().zip(cells.iter().map(add)).collect();
        for (&cell, axis) in cells.iter().flat_map(|cell| [0, 1, 2].map(|axis| (cell, axis))) {
            let (next, normal, [x, y]) = (cell + IVec3::AXES[axis], Vec3::AXES[axis], [(axis + 1) % 3, (axis + 2) % 3]);
            if let Some(&other) = nodes.get(&next) {
                let center = place(cell.as_vec3() + normal / 2.0);
                let section =
                    Section::rectangle(center, turn * normal, turn * Vec3::AXES[x], Vec2::new(size[x], size[y]));
                links = 1 + frame.add_link(Link {
                    is_between_cells: false,
                    nodes: [nodes[&cell], other],
                    section,
                    modulus: [cell, next].map(&modulus),
                });
            }
        }
        Built { frame, nodes: cells.len() as u32, links }
    }

    /// Along x. Link n is between nodes n and n + 1.
    fn beam(count: i32, size: Vec3, fixed: &[i32]) -> Built {
        Built::new(&block(IVec3::new(count, 1, 1)), size, |cell| fixed.contains(&cell.x), |_| MODULUS)
    }

    #[track_caller]
    fn solve(&mut self, gravity: Vec3, spin: Vec3, loads: &[Load]) -> u64 {
        self.frame.set_loads(gravity, spin, loads);
        let work = self.frame.advance(u64::MAX);
        assert_eq!(self.frame.state(), State::Solved);
        work
    }

    fn buckling(&mut self) -> Option<sunder_core::stress::Buckling> {
        self.frame.analyse_buckling();
        self.frame.advance(u64::MAX);
        self.frame.buckling()
    }

    fn tensions(&self) -> Vec<f32> {
        (0..self.links).map(|link| self.frame.stress(link).tension).collect()
    }
}

fn block(size: IVec3) -> Vec<IVec3> {
    (0..size.element_product()).map(|n| IVec3::new(n % size.x, n / size.x % size.y, n / size.x / size.y)).collect()
}

fn push(node: u32, force: Vec3) -> Load {
    Load { node, force, torque: Vec3::ZERO }
}

#[track_caller]
fn assert_alike(a: &[f32], b: &[f32], share: f32) {
    let most = a.iter().copied().fold(0.0, f32::max);
    assert!(most > 0.0 && a.iter().zip(b).all(|(a, b)| (a - b).abs() <= share * most));
}

#[test]
fn a_cantilever_bends_as_timoshenko_says() {
    let (size, force) = (Vec3::new(0.5, 0.4, 0.2), 1000.0);
    let mut beam = Built::beam(9, size, &[0]);
    beam.solve(Vec3::ZERO, Vec3::ZERO, &[push(8, Vec3::NEG_Y * force)]);
    let (length, area, second) = (7.5 * size.x, size.y * size.z, size.z * size.y.powi(3) / 12.0);
    let sag = force * length.powi(3) / (3.0 * MODULUS * second) + force * length / (5.0 / 6.0 * area * MODULUS / 2.5);
    within(beam.frame.displacement(8)[1] as f32, -sag, 1e-4);
    let root = beam.frame.stress(0);
    within(root.tension, force * length * size.y / 2.0 / second, 1e-4);
    within(root.compression, root.tension, 1e-4);
    within(root.shear, 1.5 * force / area, 1e-4);
    within(beam.frame.internal_force(0).0.y, -force, 1e-4);
}

#[test]
fn a_beam_fixed_at_both_ends_has_the_moments_of_the_tables() {
    let mut beam = Built::beam(22, Vec3::splat(0.5), &[0, 21]);
    beam.solve(DOWN, Vec3::ZERO, &[]);
    let (load, span) = (DENSITY * G * 0.25, 10.0);
    within(beam.frame.internal_force(0).1.z.abs(), load * span * span / 12.0, 0.005);
    within(beam.frame.internal_force(10).1.z.abs(), load * span * span / 24.0, 0.005);
}

#[test]
fn a_square_shaft_twists_as_saint_venant_says() {
    let (mut shaft, torque) = (Built::beam(5, Vec3::new(1.0, 0.2, 0.2), &[0]), 500.0);
    shaft.solve(Vec3::ZERO, Vec3::ZERO, &[Load { node: 4, force: Vec3::ZERO, torque: Vec3::X * torque }]);
    within(shaft.frame.stress(1).shear, torque / (0.208 * 0.2f32.powi(3)), 0.005);
    within(shaft.frame.displacement(4)[3] as f32, torque * 3.5 / (0.1406 * 0.2f32.powi(4) * MODULUS / 2.5), 0.005);
}

#[test]
fn two_halves_of_a_held_bar_share_a_push_by_their_moduli() {
    for ratio in [1.0, 18.0, 1e6] {
        let modulus = |cell: IVec3| if cell.x < 5 { MODULUS } else { MODULUS / ratio };
        let mut bar = Built::new(&block(IVec3::new(10, 1, 1)), Vec3::ONE, |cell| cell.x % 9 == 0, modulus);
        bar.solve(Vec3::ZERO, Vec3::ZERO, &[push(4, Vec3::X * 1e4)]);
        let (stiff, soft) = (3.5, 0.5 + 4.0 * ratio);
        within(bar.frame.stress(0).axial, 1e4 * soft / (stiff + soft), 1e-4);
        within(bar.frame.stress(8).axial, -1e4 * stiff / (stiff + soft), 1e-3);
    }
}

#[test]
fn a_free_rod_feels_its_spin_and_its_thrust_but_not_its_fall() {
    let mut rod = Built::beam(20, Vec3::new(0.5, 0.1, 0.1), &[]);
    rod.solve(DOWN, Vec3::ZERO, &[]);
    assert!(rod.tensions().iter().all(|&tension| tension == 0.0));
    rod.solve(DOWN, Vec3::Y * 7.0, &[]);
    within(rod.frame.stress(9).axial, DENSITY * 49.0 * 100.0 / 8.0, 1e-4);
    rod.solve(DOWN, Vec3::ZERO, &[push(0, Vec3::X * 100.0)]);
    within(rod.frame.stress(4).axial, -75.0 / 0.01, 1e-4);
    // Struck sideways at its end, a free rod bends most a third of the way along, by 4FL/27.
    rod.solve(DOWN, Vec3::ZERO, &[Load { node: 0, force: Vec3::Y * 100.0, torque: Vec3::NEG_Z * 25.0 }]);
    within(rod.frame.internal_force(6).1.z.abs(), 4.0 * 100.0 * 10.0 / 27.0, 0.01);
}

#[test]
fn columns_buckle_as_euler_and_greenhill_say() {
    let size = Vec3::new(0.25, 0.1, 0.15);
    let rigidity = MODULUS * size.z * size.y.powi(3) / 12.0;
    let mut mast = Built::beam(21, size, &[0]);
    mast.solve(Vec3::ZERO, Vec3::ZERO, &[push(20, Vec3::NEG_X * PI * PI * rigidity / (2.0f32 * 4.875).powi(2))]);
    let found = mast.buckling().unwrap();
    within(found.load, 1.0, 0.01);
    assert_eq!(found.link, 0);
    mast.solve(Vec3::NEG_X * 7.837 * rigidity / (DENSITY * size.y * size.z * 125.0), Vec3::ZERO, &[]);
    within(mast.buckling().unwrap().load, 1.0, 0.01);
    mast.solve(Vec3::X * 1000.0, Vec3::ZERO, &[]);
    assert_eq!(mast.buckling(), None);

    let (mut strut, force) = (Built::beam(21, size, &[]), Vec3::X * PI * PI * rigidity / 25.0);
    strut.solve(Vec3::ZERO, Vec3::ZERO, &[push(0, force), push(20, -force)]);
    within(strut.buckling().unwrap().load, 1.0, 0.01);
}

#[test]
fn the_one_weak_column_among_many_is_found() {
    let columns = block(IVec3::new(21, 1, 40)).into_iter().map(|cell| cell * IVec3::new(1, 1, 2));
    let (cells, size): (Vec<_>, _) = (columns.collect(), Vec3::new(0.25, 0.1, 0.1));
    let mut hall =
        Built::new(&cells, size, |cell| cell.x == 0, |cell| if cell.z == 14 { MODULUS / 2.0 } else { MODULUS });
    let euler = PI * PI * MODULUS / 2.0 * 1e-4 / 12.0 / (2.0f32 * 4.875).powi(2);
    let loads: Vec<_> = (0..40).map(|column| push(21 * column + 20, Vec3::NEG_X * euler * 1.1)).collect();
    hall.solve(Vec3::ZERO, Vec3::ZERO, &loads);
    let found = hall.buckling().unwrap();
    within(found.load, 1.1, 0.02);
    assert_eq!(found.link, 7 * 20);
}

#[test]
fn a_polygon_has_the_stresses_of_its_shape() {
    let turn = Quat::from_euler(glam::EulerRot::XYZ, 0.3, 1.1, -0.7);
    let place = |x: f32, y: f32| Vec3::new(3.0, 1.0, 2.0) + turn * Vec3::new(x, y, 0.0);
    let (normal, force, moment) = (turn * Vec3::Z, Vec3::new(40.0, 70.0, -20.0), Vec3::new(9.0, -30.0, 14.0));
    let polygon = Section::polygon(&[place(0.4, 0.1), place(0.4, -0.1), place(-0.4, -0.1), place(-0.4, 0.1)], normal);
    let rectangle = Section::rectangle(place(0.0, 0.0), normal, turn * Vec3::X, Vec2::new(0.8, 0.2));
    let (a, b) = (polygon.stress(force, moment), rectangle.stress(force, moment));
    assert_alike(&[a.tension, a.compression, a.shear], &[b.tension, b.compression, b.shear], 1e-4);

    // A triangle's section modulus is bh²/24 at the apex and twice that at the base.
    let triangle = Section::polygon(&[place(-0.3, 0.0), place(0.3, 0.0), place(0.0, 0.9)], normal);
    let bent = triangle.stress(Vec3::ZERO, turn * Vec3::X);
    within(bent.tension, 24.0 / (0.6 * 0.81), 1e-4);
    within(bent.compression, 12.0 / (0.6 * 0.81), 1e-4);
    let disc = Section::circle(Vec3::ZERO, Vec3::Z, 0.5).stress(Vec3::ZERO, Vec3::new(0.6, 0.8, 1.0));
    within(disc.tension, 4.0 / (PI * 0.125), 1e-5);
    within(disc.shear, 2.0 / (PI * 0.125), 1e-5);
}

/// A block with holes and, if `ratio` is not 1, soft cells. Some are small enough to factorise and some are not.
fn ruin(seed: u64, ratio: f32, place: (Vec3, Quat)) -> Built {
    let mut rng = Rng::new(seed);
    let (size, holes) = (IVec3::from_array([(); 3].map(|()| rng.range(2.0, 13.0) as i32)), rng.range(0.0, 0.45));
    let cells: Vec<_> = block(size).into_iter().filter(|cell| *cell == IVec3::Y || rng.unit() > holes).collect();
    let is_soft = |cell: IVec3| Rng::new(cell.dot(IVec3::new(1, 100, 10_000)) as u64).unit() < 0.2;
    let modulus = |cell| if is_soft(cell) { MODULUS / ratio } else { MODULUS };
    Built::placed(&cells, Vec3::new(0.5, 0.25, 0.3), place, |cell| cell.y == 0 && cell.x < 3, modulus)
}

#[test]
fn the_answer_does_not_depend_on_where_the_frame_is() {
    for (seed, ratio) in (0..24).zip([1.0, 30.0, 1e6].into_iter().cycle()) {
        let turn = Quat::from_axis_angle(Rng::new(seed).direction(), 1.0);
        let mut here = ruin(seed, ratio, (Vec3::ZERO, Quat::IDENTITY));
        let mut there = ruin(seed, ratio, (Vec3::new(40.0, -25.0, 10.0), turn));
        here.solve(DOWN, Vec3::ZERO, &[]);
        there.solve(turn * DOWN, Vec3::ZERO, &[]);
        assert_alike(&here.tensions(), &there.tensions(), 0.01);
    }
}

#[test]
fn every_held_node_is_in_balance() {
    for (seed, ratio) in (100..124).zip([1.0, 1e3, 1e6].into_iter().cycle()) {
        let mut ruin = ruin(seed, ratio, (Vec3::ZERO, Quat::IDENTITY));
        ruin.solve(DOWN, Vec3::ZERO, &[]);
        let (frame, weight) = (&ruin.frame, ruin.frame.node(0).mass * G);
        let mut sums = vec![(Vec3::NEG_Y * weight, Vec3::ZERO); ruin.nodes as usize];
        for index in 0..ruin.links {
            let (link, (force, moment)) = (frame.link(index), frame.internal_force(index));
            for (node, sign) in link.nodes.into_iter().zip([1.0, -1.0]) {
                sums[node as usize].0 += force * sign;
                sums[node as usize].1 += (moment + (link.section.center - frame.node(node).center).cross(force)) * sign;
            }
        }
        // Fixed nodes and those of floating islands do not sag.
        for (_, (force, moment)) in (0..).zip(sums).filter(|&(node, _)| frame.displacement(node) != [0.0; 6]) {
            assert!(force.length() < 0.05 * weight && moment.length() < 0.05 * weight, "{seed}: {force} {moment}");
        }
    }
}

#[test]
fn a_change_starts_from_the_last_answer_and_no_change_costs_nothing() {
    let build =
        || Built::new(&block(IVec3::splat(10)), Vec3::splat(0.5), |cell| cell.y == 0 && cell.x < 5, |_| MODULUS);
    let (mut warm, mut cold, mut sliced) = (build(), build(), build());
    warm.solve(DOWN, Vec3::ZERO, &[]);
    assert_eq!(warm.solve(DOWN, Vec3::ZERO, &[]), 0);
    for built in [&mut warm, &mut cold, &mut sliced] {
        built.frame.remove_node(988);
        built.frame.remove_link(2000);
        built.frame.set_stiffness(1500, 0.1);
    }
    assert!(warm.solve(DOWN, Vec3::ZERO, &[]) < cold.solve(DOWN, Vec3::ZERO, &[]));
    assert_alike(&warm.tensions(), &cold.tensions(), 0.002);

    sliced.frame.set_loads(DOWN, Vec3::ZERO, &[]);
    while sliced.frame.state() == State::Working {
        assert!(sliced.tensions().iter().all(|&tension| tension == 0.0));
        assert!(sliced.frame.advance(1000) < 15 * u64::from(sliced.links));
    }
    assert_eq!(sliced.tensions(), cold.tensions());
}

#[test]
fn links_that_change_in_a_solved_frame_give_the_answer_of_a_new_one() {
    let build =
        || Built::new(&block(IVec3::splat(12)), Vec3::splat(0.5), |cell| cell.y == 0 && cell.x < 5, |_| MODULUS);
    let (mut warm, mut rng, mut changes) = (build(), Rng::new(5), Vec::new());
    warm.solve(DOWN, Vec3::ZERO, &[]);
    // The last three hold one corner, which then falls.
    let corner = (0..warm.links).filter(|&link| warm.frame.link(link).nodes.contains(&(warm.nodes - 1)));
    let links: Vec<_> = (0..6).map(|_| rng.range(0.0, warm.links as f32) as u32).chain(corner).collect();
    for (nth, link) in links.into_iter().enumerate() {
        changes.push((link, (nth < 6 && nth % 2 == 0).then_some(0.05)));
        let change = |frame: &mut Frame, &(link, share): &(u32, Option<f32>)| match share {
            Some(share) => frame.set_stiffness(link, share),
            None => frame.remove_link(link),
        };
        let mut cold = build();
        changes.iter().for_each(|it| change(&mut cold.frame, it));
        change(&mut warm.frame, &changes[nth]);
        assert!(warm.solve(DOWN, Vec3::ZERO, &[]) < cold.solve(DOWN, Vec3::ZERO, &[]));
        assert_alike(&warm.tensions(), &cold.tensions(), 0.002);
    }
}

#[test]
fn a_long_cantilever_with_a_soft_root_keeps_its_digits() {
    let modulus = |cell: IVec3| if cell.x < 2 { MODULUS / 1e6 } else { MODULUS };
    let mut beam = Built::new(&block(IVec3::new(1001, 1, 1)), Vec3::splat(0.1), |cell| cell.x == 0, modulus);
    beam.solve(DOWN, Vec3::ZERO, &[]);
    for link in [0, 500, 990] {
        within(beam.frame.stress(link).tension, 3.0 * DENSITY * G * (100.0 - 0.1 * link as f32).powi(2) / 0.1, 0.002);
    }
}

#[test]
fn a_hub_of_thousands_of_spokes_costs_no_more_than_their_number() {
    let (mut frame, count) = (Frame::default(), 20_000);
    let node = |center, fixed| Node { center, mass: 1.0, inertia: Mat3::IDENTITY, fixed };
    let (ground, hub) = (frame.add_node(node(Vec3::NEG_Y, true)), frame.add_node(node(Vec3::ZERO, false)));
    let link = |nodes, out: Vec3| Link {
        nodes,
        section: Section::circle(out / 2.0, out, 0.1),
        modulus: [MODULUS; 2],
        is_between_cells: false,
    };
    frame.add_link(link([hub, ground], Vec3::NEG_Y));
    for seed in 0..count {
        let out = Rng::new(seed).direction();
        let spoke = frame.add_node(node(out, false));
        frame.add_link(link([hub, spoke], out));
    }
    frame.set_loads(DOWN, Vec3::ZERO, &[]);
    assert!(frame.advance(u64::MAX) < 200 * count);
    within(frame.internal_force(0).0.y, (count + 1) as f32 * G, 0.001);
}

#[test]
fn nonsense_gives_no_nan() {
    let odd = [0.0, -1.0, 1e-30, 1e-6, 1e6, 1e30, f32::INFINITY, f32::NAN];
    let mut solved = 0;
    for seed in 0..600 {
        let (mut rng, mut frame) = (Rng::new(seed), Frame::default());
        let mut any =
            |usual: f32| if rng.unit() < 0.04 { odd[rng.u32() as usize % 8] } else { usual * rng.range(0.1, 1.0) };
        for node in 0..6 {
            let center = Vec3::new(any(3.0), any(3.0), any(3.0));
            frame.add_node(Node { center, mass: any(9.0), inertia: Mat3::IDENTITY * any(1.0), fixed: node < seed % 3 });
        }
        for _ in 0..7 {
            let [a, b, c] = [(); 3].map(|()| Vec3::new(any(1.0), any(1.0), any(1.0)));
            let sections = [
                Section::rectangle(a, b, c, c.truncate()),
                Section::circle(a, b, c.x),
                Section::polygon(&[a, b, c], b),
            ];
            let nodes = [(); 2].map(|()| any(6.0) as u32 % 6);
            frame.add_link(Link {
                nodes,
                section: sections[any(3.0) as usize % 3],
                modulus: [any(1e9), any(1e9)],
                is_between_cells: false,
            });
        }
        frame.set_stiffness(0, any(1.0));
        frame.set_loads(Vec3::Y * any(G), Vec3::X * any(3.0), &[push(5, Vec3::Z * any(50.0)), push(77, Vec3::X)]);
        frame.advance(u64::MAX);
        frame.analyse_buckling();
        frame.advance(u64::MAX);
        solved += u32::from(frame.state() == State::Solved);
        for stress in (0..7).map(|link| frame.stress(link)) {
            assert!([stress.tension, stress.compression, stress.shear, stress.axial].iter().all(|it| it.is_finite()));
        }
    }
    assert!(solved > 400, "{solved}");
}
