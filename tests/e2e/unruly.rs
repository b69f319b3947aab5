//! Each script of tests/mods/unruly is the mod `bad`, beside tests/mods/good. Its first line has the error to expect.

use std::fs;

use crate::sandbox::{Sandbox, repository};

const TICKS: u64 = 12;

/// Runs the scripts whose names begin with one of `starts`.
fn contain(starts: &[&str]) {
    for (name, script) in scripts().iter().filter(|(name, _)| starts.iter().any(|start| name.starts_with(start))) {
        let sandbox = Sandbox::new();
        sandbox.copy(&repository().join("tests/mods/good"), "mods/good");
        sandbox.write("secret.lua", "print('ESCAPED')");
        for (from, to) in [("tests/mods/wild/cube.obj", "secret.obj"), ("mods/base/sounds/blast.wav", "secret.wav")] {
            sandbox.write(to, fs::read(repository().join(from)).unwrap());
        }
        // Unless it needs `good`, it loads first, and so is first to take whatever is shared.
        let manifest = if script.contains("\"good") { r#"depends: {"good": "*"}"# } else { "" };
        let main = script.replace("<outside>", &sandbox.path("").display().to_string().replace('\\', "/"));
        sandbox.add_mod("bad", manifest, &[("main.lua", &main), ("content/m.ron", r#"Scenario(id: "m")"#)]);

        let expected = script.lines().next().and_then(|line| line.strip_prefix("-- error: ")).expect(name);
        let ran = sandbox.exits(1, &format!("run m --headless --ticks {TICKS} --json"));
        let log = &ran.stderr;
        assert!(log.contains(expected) && log.contains("--> bad/main.lua:"), "{name}: {log}");
        assert!(!log.contains("--> good/") && !log.contains("ESCAPED\n"), "{name}: {log}");
        let count = ran.json()["hud"]["good:count"].as_str().expect(name).to_owned();
        let counts: Vec<u64> = count.split(' ').map(|count| count.parse().expect(name)).collect();
        // The last event is heard after the line is written, and one more may wait behind a flood.
        assert!(counts[..2] == [TICKS; 2] && counts[2] >= TICKS - 2, "{name}: {count}");
    }
}

fn scripts() -> Vec<(String, String)> {
    let entries = repository().join("tests/mods/unruly").read_dir().unwrap().map(Result::unwrap);
    entries.map(|it| (it.file_name().into_string().unwrap(), fs::read_to_string(it.path()).unwrap())).collect()
}

macro_rules! groups {
    ($($test:ident: $($start:literal)+;)+) => {
        $(#[test]
        fn $test() {
            contain(&[$($start),+]);
        })+

        #[test]
        fn every_script_is_in_a_group_and_every_group_has_one() {
            let (starts, scripts) = ([$($($start),+),+], scripts());
            assert!(scripts.iter().all(|(name, _)| starts.iter().any(|start| name.starts_with(start))));
            assert!(starts.iter().all(|start| scripts.iter().any(|(name, _)| name.starts_with(start))));
        }
    };
}

groups! {
    endless_work_is_stopped: "loop_" "slow_";
    memory_and_recursion_are_capped: "memory_" "recursion";
    floods_leave_room_for_other_mods: "flood_";
    a_mod_reaches_nothing_that_is_not_its_own: "despawning" "reading_outside" "tampering" "forging_";
}
