//! `check` on blueprints that bear load.

use crate::sandbox::Sandbox;

/// A concrete cantilever 0.5 m square, whose root reaches 3 MPa at 4.61 m.
fn cantilever(id: &str, blocks: u32, fields: &str) -> String {
    let block =
        |n| format!("(shape: (box: (0.5, 0.5, 0.5)), position: ({}, 0, 0), anchored: {})", n as f32 / 2.0, n == 0);
    let parts: Vec<_> = (0..=blocks).map(block).collect();
    format!("Blueprint(id: \"{id}\", material: \"plain\", {fields} parts: [{}]),\n", parts.join(", "))
}

#[test]
fn check_warns_of_a_blueprint_that_falls_under_its_own_weight() {
    let sandbox = Sandbox::new();
    let material = "Material(id: \"plain\", density: 2400, modulus: 30e9, tensile: 3e6, compressive: 30e6),\n";
    let [short, rigid, long] =
        [("short", 9, "loadBearing: true,"), ("rigid", 10, ""), ("long", 10, "loadBearing: true,")]
            .map(|(id, blocks, fields)| cantilever(id, blocks, fields));
    sandbox.add_mod("piers", "", &[("content/a.ron", &format!("[\n{material}{short}{rigid}{long}]"))]);
    let said = ["`long` falls", "piers/content/a.ron:5", "tension between part 1 and part 2", "3.53 of 3.00 MPa"];
    sandbox.ok("check").logs(&said).prints(&["0 errors, 1 warning"]);
}
