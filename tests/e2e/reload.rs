//! `run --watch`.

use std::fs;

use crate::sandbox::Sandbox;
use crate::watching::Watching;

/// Each tick logs `label`, a count of its own calls, the tick's count of bodies and their summed mass.
fn reporter(label: &str) -> String {
    format!(
        "sunder.on('start', function() sunder.spawn {{ name = 'box', shape = {{ box = {{ 1, 1, 1 }} }}, material = 'cork' }} end)
        sunder.on('tick', function()
            sunder.storage.calls = (sunder.storage.calls or 0) + 1
            print('{label}', sunder.storage.calls, #sunder.bodies(), sunder.find('box').mass)
        end)"
    )
}

fn reporting() -> Sandbox {
    let sandbox = Sandbox::playing(&reporter("first"));
    sandbox.write("mods/m/content/cork.ron", r#"Material(id: "cork", density: 240)"#);
    sandbox
}

#[track_caller]
fn report(run: &Watching, label: &str) -> [f64; 3] {
    let numbers: Vec<_> = run.until(&format!("{label}\t")).split('\t').map(|n| n.parse().unwrap()).collect();
    numbers.try_into().unwrap()
}

#[test]
fn a_saved_script_keeps_storage_and_the_world_and_doubles_no_handler() {
    let sandbox = reporting();
    let run = Watching::start(&sandbox, "");
    report(&run, "first");
    sandbox.write("mods/m/play.lua", reporter("second"));
    run.until("reloaded");
    let [calls, bodies, _] = report(&run, "second");
    assert!(calls > 1.0);
    assert_eq!(bodies, 1.0);
    // An old handler would count too.
    assert_eq!(report(&run, "second")[0], calls + 1.0);
}

#[test]
fn a_definition_saved_by_rename_reaches_live_bodies() {
    let sandbox = reporting();
    let run = Watching::start(&sandbox, "");
    assert_eq!(report(&run, "first")[2], 240.0);
    for density in [120.0, 480.0] {
        sandbox.write("mods/m/content/.cork.ron.tmp", format!(r#"Material(id: "cork", density: {density})"#));
        fs::rename(sandbox.path("mods/m/content/.cork.ron.tmp"), sandbox.path("mods/m/content/cork.ron")).unwrap();
        run.until("reloaded");
        assert_eq!(report(&run, "first")[2], density);
    }
}

#[test]
fn a_broken_file_leaves_the_old_version_running_until_it_is_mended() {
    let sandbox = reporting();
    let run = Watching::start(&sandbox, "");
    report(&run, "first");
    let broken = [
        ("play.lua", "\nlocal = 1".to_owned()),
        ("play.lua", format!("\nerror('late') {}", reporter("half"))),
        ("content/cork.ron", "\nMaterial(id: \"cork\", densty: 1)".to_owned()),
    ];
    for (file, text) in broken {
        let (path, sound) = (format!("mods/m/{file}"), sandbox.read(&format!("mods/m/{file}")));
        sandbox.write(&path, text);
        run.until(&format!("m/{file}:2"));
        run.until("old version");
        let [calls, _, mass] = report(&run, "first");
        assert_eq!(report(&run, "first"), [calls + 1.0, 1.0, mass]);
        sandbox.write(&path, sound);
        run.until("reloaded");
    }
}

#[test]
fn a_saved_model_is_read_again() {
    let sandbox = reporting();
    // One triangle: (0, 0, 0), (1, 0, 0), (0, 1, 0).
    let model = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
            "min": [0, 0, 0], "max": [1, 1, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "fin.bin", "byteLength": 36}]}"#;
    let corners = [0f32, 0., 0., 1., 0., 0., 0., 1., 0.].map(f32::to_le_bytes).concat();
    sandbox.write("mods/m/fin.gltf", model);
    sandbox.write("mods/m/fin.bin", &corners);
    sandbox.write("mods/m/content/fin.ron", r#"Section(id: "fin", shape: (sphere: 1), mesh: (path: "fin.gltf"))"#);
    let run = Watching::start(&sandbox, "");
    report(&run, "first");
    sandbox.write("mods/m/fin.bin", &corners[..9]);
    run.until("fin.gltf");
    run.until("old version");
    sandbox.write("mods/m/fin.bin", &corners);
    assert!(run.until("reloaded").contains("fin.bin"));
}

#[test]
fn new_folders_new_mods_and_the_users_settings_are_noticed() {
    let sandbox = reporting();
    let run = Watching::start(&sandbox, "");
    report(&run, "first");
    sandbox.write("mods/m/content/more/size.ron", r#"Setting(id: "size", type: "number", default: 1)"#);
    run.until("reloaded");
    let script = |label| format!("sunder.on('tick', function() print('{label}', sunder.setting('m.size')) end)");
    sandbox.add_mod("late", r#"depends: ["m"]"#, &[("main.lua", &script("size"))]);
    run.until("size\t1");
    sandbox.write("mods/late/main.lua", script("again"));
    run.until("again\t1");
    sandbox.write("home/settings.ron", r#"{"m.size": 2}"#);
    run.until("again\t2");
}

#[test]
#[cfg(unix)]
fn a_linked_mod_is_watched_where_it_lies() {
    let sandbox = reporting();
    fs::rename(sandbox.path("mods/m"), sandbox.path(".elsewhere")).unwrap();
    std::os::unix::fs::symlink("../.elsewhere", sandbox.path("mods/m")).unwrap();
    let run = Watching::start(&sandbox, "");
    report(&run, "first");
    sandbox.write(".elsewhere/play.lua", reporter("second"));
    report(&run, "second");
}

#[test]
fn the_status_tells_whether_a_broken_file_was_mended() {
    for (is_mended, status) in [(false, 1), (true, 0)] {
        let sandbox = reporting();
        sandbox.write("mods/m/main.lua", "sunder.on('tick', function() sunder.emit('chatter') end)");
        let mut run = Watching::start(&sandbox, "--events -");
        report(&run, "first");
        sandbox.write("mods/m/content/new.ron", "((");
        run.until("old version");
        if is_mended {
            fs::remove_file(sandbox.path("mods/m/content/new.ron")).unwrap();
            run.until("reloaded");
        }
        // The run ends when the reader of its events leaves.
        run.child.stdout = None;
        assert_eq!(run.child.wait().unwrap().code(), Some(status));
    }
}

#[test]
fn a_log_in_the_mods_folder_causes_no_reload() {
    let sandbox = Sandbox::playing("sunder.on('tick', function() sunder.emit('chatter') end)");
    let ran = sandbox.ok("run m --headless --watch --ticks 45 --events mods/m/log.jsonl --json");
    assert!(!ran.stderr.contains("reloaded"), "{}", ran.stderr);
    assert_eq!(ran.json()["ticks"], 45);
}
