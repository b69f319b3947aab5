//! Solids from files, and what `check` says of bad ones.

use glam::Vec3;
use serde_json::json;
use sunder_content::{Color, Solid};

use super::{assert_problems, check, load_with, spawn};

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn chunk(id: &str, content: &[u8]) -> Vec<u8> {
    [id.as_bytes(), &words(&[content.len() as u32, 0]), content].concat()
}

/// An L, three voxels along X and two high. The foot has colour 1, red, and the top colour 2, blue.
fn vox(scene: &[Vec<u8>]) -> Vec<u8> {
    let voxels = [words(&[4]), vec![0, 0, 0, 1, 1, 0, 0, 1, 2, 0, 0, 1, 0, 0, 1, 2]].concat();
    let palette = [vec![255, 0, 0, 255, 0, 0, 255, 255], vec![0; 254 * 4]].concat();
    let model = [chunk("SIZE", &words(&[3, 1, 2])), chunk("XYZI", &voxels), chunk("RGBA", &palette)];
    let children = [model.concat(), scene.concat()].concat();
    [b"VOX ".to_vec(), words(&[150]), b"MAIN".to_vec(), words(&[0, children.len() as u32]), children].concat()
}

fn transform(id: u32, child: u32, frame: &[(&str, &str)]) -> Vec<u8> {
    let texts = frame.iter().flat_map(|(key, value)| [key, value]);
    let pairs = texts.flat_map(|text| [words(&[text.len() as u32]), text.as_bytes().to_vec()].concat()).collect();
    chunk("nTRN", &[words(&[id, 0, child, u32::MAX, u32::MAX, 1, frame.len() as u32]), pairs].concat())
}

const THING: &str = r#"[
    Material(id: "lead", density: 11000),
    Blueprint(id: "thing", solid: (vox: "thing.vox", cell: 1, palette: [(index: 2, material: "lead")])),
]"#;

fn solid(definitions: &str, file: (&str, &[u8])) -> Solid {
    let loaded = load_with(definitions, &[file]);
    assert_problems(&loaded.diagnostics, &[]);
    (*spawn(&loaded.catalog, json!({"blueprint": "thing"})).unwrap().solid.unwrap().build().unwrap()).clone()
}

#[test]
fn a_vox_keeps_its_colours_and_stands_with_y_up() {
    let solid = solid(THING, ("thing.vox", &vox(&[])));
    let swatch = |x, y| &solid.palette[usize::from(solid.grid.at(Vec3::new(x, y, 0.0)).material)];
    assert_eq!((solid.grid.volume(), solid.grid.mass().kg()), (4.0, 3.0 * 700.0 + 11_000.0));
    assert_eq!(swatch(1.0, -0.5).color, Some(Color([1.0, 0.0, 0.0, 1.0])));
    assert_eq!((swatch(-1.0, 0.5).color, &*swatch(-1.0, 0.5).material.id), (Some(Color([0.0, 0.0, 1.0, 1.0])), "lead"));
    assert!(solid.grid.is_blocky() && solid.grid.at(Vec3::new(1.0, 0.5, 0.0)).fill == 0);
}

#[test]
fn a_scene_places_and_turns_each_instance() {
    let shape = |id| chunk("nSHP", &words(&[id, 0, 1, 0, 0]));
    // 17 is a quarter turn about Z, which lays the second L along MagicaVoxel's Y.
    let turned = transform(3, 4, &[("_t", "10 0 0"), ("_r", "17")]);
    let scene = [transform(0, 1, &[]), chunk("nGRP", &words(&[1, 0, 2, 2, 3])), shape(2), turned, shape(4)];
    let grid = solid(THING, ("thing.vox", &vox(&scene))).grid;
    assert_eq!((grid.volume(), grid.bounds().extents()), (8.0, Vec3::new(11.0, 2.0, 3.0)));
}

#[test]
fn a_damaged_vox_is_named() {
    let refused = |bytes: &[u8], cause: &str| {
        let problems = load_with(THING, &[("thing.vox", bytes)]).diagnostics;
        assert_problems(&problems, &[&format!("thing.vox`: {cause}")]);
        assert_eq!(problems[0].origin.as_ref().unwrap().line, 3);
    };
    let whole = vox(&[]);
    for length in (0..80).step_by(3).chain([whole.len() - 1]) {
        refused(&whole[..length], &format!("it is cut short after {length} bytes"));
    }
    refused(b"glTF and so on", "it is not a MagicaVoxel file");
    refused(&[&whole[..56], &[255; 4], &whole[60..]].concat(), "the chunk at byte 44 is damaged");
    refused(&vox(&[transform(0, 0, &[])]), "its scene has a loop");
    refused(&vox(&[transform(0, 9, &[])]), "its scene names a node that is missing");
    refused(&vox(&[transform(0, 0, &[("_r", "0")])]), "its scene has an impossible rotation");
}

#[test]
fn a_mesh_is_filled() {
    let wedge = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    let thing = r#"[Blueprint(id: "thing", solid: (shape: (mesh: (path: "wedge.obj", scale: 6)), cell: 0.2))]"#;
    let grid = solid(thing, ("wedge.obj", wedge)).grid;
    assert!((grid.volume() - 36.0).abs() < 0.05 && grid.mass().center().abs_diff_eq(Vec3::splat(1.5), 0.01));
}

#[test]
fn bad_solids_are_found_at_load() {
    check(
        r#"[
            Blueprint(id: "a", solid: (shape: (box: (100, 100, 100)), cell: 0.001)),
            Blueprint(id: "b", solid: (shape: (sphere: 1), cell: 0.5, layers: [(material: "wod", thickness: 1)])),
            Blueprint(id: "c", solid: (shape: (sphere: 1), cell: 0.5), skin: true),
            Scenario(id: "d", bodies: [(solid: (asteroid: (radius: 1e5), cell: 0.25))]),
        ]"#,
        &[
            "2: a solid with a `cell` of 0.001 would span 100000 by 100000 by 100000 voxels",
            "3: there is no material `wod`",
            "4: `skin` needs a body with `parts`",
            "5: a solid with a `cell` of 0.25 would span",
        ],
    );
}
