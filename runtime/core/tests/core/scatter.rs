use std::collections::BTreeSet;

use glam::{IVec3, Vec3};
use proptest::prelude::*;
use sunder_core::skin::{Align, Facing, Plate, Relief, Rule, Seat, Skin, Tally, derive, scatter};

use crate::support::*;

fn clad(cells: &[IVec3]) -> Skin {
    derive(&placed(&cubes(cells)))
}

fn rule(id: &str) -> Rule {
    Rule { id: id.into(), ..Rule::default() }
}

fn on_deck(id: &str) -> Rule {
    Rule { facing: Facing::Up, ..rule(id) }
}

#[test]
fn filters_count_what_a_deck_offers() {
    let skin = clad(&block(8, 2, 6));
    let reach = |rule| scatter(&skin, &[rule]).tally[0].reach;
    let flat = || Rule { relief: vec![Relief::Flat], ..on_deck("a") };
    assert_eq!(reach(on_deck("a")), 48);
    assert_eq!(reach(Rule { facing: Facing::Side, ..rule("a") }), 56);
    assert_eq!(reach(Rule { seat: Seat::Planar, ..on_deck("a") }), 44);
    assert_eq!(reach(Rule { stride: 2, ..on_deck("a") }), 12);
    assert_eq!(reach(Rule { min_run: 5, ..on_deck("a") }), 36);
    assert_eq!(reach(Rule { min_height: 2, ..on_deck("a") }), 24);
    assert_eq!(reach(Rule { min_enclosure: 5, ..on_deck("a") }), 44);
    assert_eq!(reach(Rule { min_depth: 3, ..rule("a") }), 56);
    assert_eq!(reach(Rule { min_border: 1, ..flat() }), 8);
    assert_eq!(reach(Rule { max_border: Some(0), ..flat() }), 16);
    assert_eq!(reach(Rule { near_fitting: Some(2), ..rule("a") }), 0);
}

#[test]
fn the_first_rule_wins_and_the_tally_shows_who_starved() {
    let rules =
        [rule("all"), Rule { patch: 2, ..rule("starved") }, Rule { relief: vec![Relief::Flat], ..rule("none") }];
    let tally = scatter(&clad(&block(5, 1, 1)), &rules).tally;
    assert_eq!(tally, [(22, 22), (0, 22), (0, 0)].map(|(taken, reach)| Tally { taken, reach }));
}

#[test]
fn rules_with_like_names_draw_independent_lots() {
    let rules = ["vent1", "vent2"].map(|id| Rule { chance: 0.3, ..on_deck(id) });
    let tally = scatter(&clad(&block(60, 1, 60)), &rules).tally;
    near(tally[0].taken as f32 / 3600.0, 0.3, 0.025);
    near(tally[1].taken as f32 / 3600.0, 0.7 * 0.3, 0.025);
}

#[test]
fn a_patch_alone_gives_one_piece_a_block() {
    let cells: Vec<_> = block(12, 1, 8).into_iter().map(|cell| cell - 4).collect();
    let skin = clad(&cells);
    let decor = scatter(&skin, &[Rule { chance: 0.0, patch: 4, ..on_deck("a") }]).decor;
    let blocks =
        decor.iter().map(|piece| skin.plates[piece.plate as usize].cell.div_euclid(IVec3::splat(4)).to_array());
    assert_eq!((decor.len(), blocks.collect::<BTreeSet<_>>().len()), (6, 6));
}

#[test]
fn pieces_lie_down_a_run_or_lean_out_over_an_edge() {
    let skin = clad(&block(6, 5, 7));
    for align in [Align::Run, Align::Outward] {
        let decor = scatter(&skin, &[Rule { relief: vec![Relief::Brink], align, ..rule("a") }]).decor;
        assert_eq!(decor.len(), 8 * (4 + 3 + 5));
        for piece in decor {
            let plate = skin.plates[piece.plate as usize];
            // A brink falls half a cell over one.
            let downhill = (plate.fall.as_vec3() - plate.normal() / 2.0).normalize();
            near3(
                piece.pose.rotation * Vec3::Z,
                if align == Align::Run { plate.along.as_vec3() } else { downhill },
                1e-5,
            );
            near3(piece.pose.position, plate.pose.position + plate.normal() / 4.0, 1e-5);
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn growing_a_hull_moves_decorations_only_in_the_blocks_that_it_changes(
        cells in any_cells(),
        grown in [-4..5, -4..2, -4..4],
    ) {
        let rules = [
            Rule { chance: 0.2, patch: 3, align: Align::Outward, ..rule("a") },
            Rule { chance: 0.0, patch: 3, stride: 2, relief: vec![Relief::Step, Relief::Spur], ..rule("b") },
            Rule { chance: 0.5, seat: Seat::Planar, ..rule("c") },
        ];
        let grown = IVec3::from(grown);
        let block_of = |plate: &Plate| plate.cell.div_euclid(IVec3::splat(3)).to_array();
        let skins = [clad(&cells), clad(&[&[grown], &cells[..]].concat())];
        let key = |plate: &Plate| (plate.cell.to_array(), plate.face, plate.profile, block_of(plate));
        let [before, after] = skins.each_ref().map(|skin| skin.plates.iter().map(key).collect::<BTreeSet<_>>());
        let changed: Vec<_> = before.symmetric_difference(&after).collect();
        // A cell decides the plates up to 4 cells in front of it, and those shape their neighbours.
        assert!(changed.iter().all(|plate| (IVec3::from(plate.0) - grown).abs().max_element() <= 4));

        let [before, after] = skins.map(|skin| {
            let pieces = scatter(&skin, &rules).decor.into_iter().map(|piece| (skin.plates[piece.plate as usize], piece));
            let kept = pieces.filter(|(plate, _)| changed.iter().all(|other| other.3 != block_of(plate)));
            kept.map(|(plate, piece)| (plate.cell.to_array(), piece.rule, format!("{:?}", piece.pose))).collect::<BTreeSet<_>>()
        });
        assert_eq!(before, after);
    }

    #[test]
    fn an_impossible_rule_takes_nothing(
        cells in any_cells(),
        relief in prop::sample::select(&Relief::ALL[..]),
    ) {
        let skin = clad(&cells);
        let base = || Rule { relief: vec![relief], ..rule("a") };
        assert_eq!(base().impossible(), None);
        let rules = (1..10).flat_map(|n| [
            Rule { min_run: n, ..base() },
            Rule { min_border: n, ..base() },
            Rule { min_height: n, ..base() },
            Rule { min_depth: n, ..base() },
            Rule { min_enclosure: n, ..base() },
        ]);
        let rules = rules.chain([Rule { seat: Seat::Planar, ..base() }, Rule { chance: 0.0, ..base() }]);
        let impossible: Vec<_> = rules.filter(|rule| rule.impossible().is_some()).collect();
        assert!(impossible.len() >= 14 && scatter(&skin, &impossible).decor.is_empty());
    }
}
