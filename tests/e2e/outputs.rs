//! The flags that write a file spare every other file, and an interrupted run still writes its own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::sandbox::Sandbox;

fn files_under(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| !path.ends_with("cache"));
    let of = |path: PathBuf| match path.is_dir() && !path.is_symlink() {
        true => files_under(&path).into_iter().chain([(path, Vec::new())]).collect(),
        false => BTreeMap::from([(path.clone(), std::fs::read(path).unwrap_or_default())]),
    };
    paths.flat_map(of).collect()
}

fn furnished() -> Sandbox {
    let sandbox = Sandbox::playing("print('it ran')");
    sandbox.add_mod("zipped", "", &[]);
    sandbox.ok("pack zipped --out mods/zipped.zip");
    std::fs::remove_dir_all(sandbox.path("mods/zipped")).unwrap();
    sandbox.write("mods/m/README.md", "Mine");
    sandbox.write("mods/m/tests/t.lua", "");
    sandbox.write("elsewhere/mod.ron", r#"(id: "elsewhere", version: "1.0.0")"#);
    sandbox.ok("mods order m");
    sandbox.ok("run m --headless --save a.save --record a.rec");
    sandbox
}

#[track_caller]
fn assert_refused(sandbox: &Sandbox, status: i32, line: &str, cause: &str) {
    let before = files_under(&sandbox.path(""));
    assert!(!sandbox.exits(status, line).logs(&[cause]).stderr.contains("it ran"), "{line}");
    assert!(files_under(&sandbox.path("")) == before, "{line}");
}

#[test]
fn an_input_or_another_output_is_refused() {
    let sandbox = furnished();
    for line in [
        "run --load a.save --events a.save",
        "run --load a.save --record ./mods/../a.save",
        "replay a.rec --events a.rec",
        "run m --save new --events new",
        "run m --record deep/new --save deep/./new",
        "run m --events new --save new/a.save",
        "run m --save mods/zipped.zip",
        "run m --events home/mods.ron",
        "run m --record home/settings.ron",
        "pack m --out mods/zipped.zip",
    ] {
        assert_refused(&sandbox, 2, line, "the same file");
    }
}

#[test]
fn so_is_a_file_of_a_mod() {
    let sandbox = furnished();
    for command in ["run m --save", "run m --record", "run m --events", "replay a.rec --events", "pack m --out"] {
        for file in ["m/play.lua", "m/mod.ron", "m/README.md", "m/tests/t.lua", "m/main.lua", "../elsewhere/mod.ron"] {
            assert_refused(&sandbox, 2, &format!("{command} mods/{file}"), "a file of the mod");
        }
    }
}

#[cfg(unix)]
#[test]
fn also_through_a_link() {
    let sandbox = furnished();
    for (target, link) in [("a.save", "soft"), ("mods/m", "folder"), ("new", "dangling")] {
        std::os::unix::fs::symlink(sandbox.path(target), sandbox.path(link)).unwrap();
    }
    std::fs::hard_link(sandbox.path("a.save"), sandbox.path("hard")).unwrap();
    std::fs::hard_link(sandbox.path("mods/m/play.lua"), sandbox.path("script")).unwrap();
    for flags in ["--events soft", "--events hard", "--events dangling --record new"] {
        assert_refused(&sandbox, 2, &format!("run --load a.save {flags}"), "the same file");
    }
    for path in ["folder/play.lua", "script"] {
        assert_refused(&sandbox, 2, &format!("run m --events {path}"), "a file of the mod");
    }
}

#[test]
fn a_path_that_cannot_be_written_is_refused_before_the_run() {
    let sandbox = furnished();
    sandbox.write("locked", "");
    let mut permissions = sandbox.path("locked").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(sandbox.path("locked"), permissions).unwrap();
    let long = format!("--save {}", "a".repeat(300));
    for flags in
        ["--save mods", "--save a.rec/b", "--save locked", "--save new/", "--events no/log", "--events mods", &long]
    {
        assert_refused(&sandbox, 1, &format!("run m --record b.rec {flags}"), "cannot write");
    }
}

#[test]
fn an_output_replaces_an_earlier_one_and_a_save_the_one_that_was_loaded() {
    let sandbox = furnished();
    for _ in 0..2 {
        sandbox.ok("run m --save mods/m/slot --record mods/m/take --events mods/m/log");
        sandbox.ok("pack m --out mods/m/m.zip");
        sandbox.ok("run --load a.save --save a.save --ticks 5");
    }
    assert_eq!(sandbox.json("run --load a.save --ticks 0")["ticks"], 20);
}

#[cfg(unix)]
#[test]
fn ctrl_c_and_sigterm_write_the_save_and_end_the_recording() {
    use std::os::unix::process::ExitStatusExt;

    let sandbox = Sandbox::playing(
        "sunder.on('tick', function(e) sunder.hud('tick', e.tick) end); sunder.after(0.1, function() print('go') end)",
    );
    for (name, number) in [("INT", 2), ("TERM", 15)] {
        let mut run = crate::watching::Watching::start(&sandbox, &format!("--save {name}.save --record {name}.rec"));
        run.until("go");
        // Twice, as `timeout` sends it.
        let line = format!("kill -{name} {0} {0}", run.child.id());
        assert!(std::process::Command::new("sh").args(["-c", &line]).status().unwrap().success());
        assert_eq!(run.child.wait().unwrap().signal(), Some(number));
        let (saved, replayed) =
            (sandbox.json(&format!("run --load {name}.save --ticks 0")), sandbox.json(&format!("replay {name}.rec")));
        assert!(saved["ticks"].as_u64() >= Some(6));
        assert_eq!((&saved["digest"], &saved["hud"]), (&replayed["digest"], &replayed["recorded"]["hud"]));
    }
}
