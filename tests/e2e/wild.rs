//! The mod tests/mods/wild calls all that api/sunder.json lists, with extreme arguments and with random ones.

use serde_json::Value as Json;

use crate::sandbox::{Sandbox, api, lua, repository};

pub fn wild() -> Sandbox {
    let sandbox = Sandbox::new();
    for id in ["wild", "good"] {
        sandbox.copy(&repository().join("tests/mods").join(id), &format!("mods/{id}"));
    }
    sandbox.write("mods/wild/api.lua", format!("return {}", lua(&api())));
    sandbox
}

#[track_caller]
fn assert_good_ran_on(result: &Json) {
    let ticks = &result["ticks"];
    assert!(result["hud"]["good:count"].as_str().unwrap().starts_with(&format!("{ticks} {ticks} ")), "{result}");
}

#[test]
fn every_number_of_every_call_may_be_nan_infinite_or_huge() {
    let ran = wild().ok("run extremes --headless --threads 1 --json");
    assert!(!ran.stderr.contains("FAULT"), "{}", ran.stderr);
    let result = ran.json();
    let count = |name: &str| result["hud"][format!("wild:{name}")].as_str().unwrap().parse::<u32>().unwrap();
    assert!(count("numbers") > 600 && count("refused") > 2000 && count("taken") > 100, "{result}");
    assert_good_ran_on(&result);
}

#[test]
fn so_may_those_of_the_data_stage_and_of_tests() {
    let sandbox = wild();
    sandbox.exits(1, "check --set wild.definitions=true").logs(&["[wild] declared", "wild/data.lua:"]);
    sandbox.ok("test wild");
    // The soak itself says if it misses a function of the other stages.
    for function in api()["functions"].as_array().unwrap() {
        let (name, file) = match (function["name"].as_str().unwrap(), function["stage"].as_str().unwrap()) {
            (name, "data") => (format!("sunder.{name}("), "data.lua"),
            (name, "test") => (format!("{name}{}", if name == "input" { " {" } else { "(" }), "tests/extremes.lua"),
            _ => continue,
        };
        assert!(String::from_utf8(sandbox.read(&format!("mods/wild/{file}"))).unwrap().contains(&name), "{name}");
    }
}

#[test]
fn a_short_soak_is_recorded_replayed_saved_and_loaded() {
    let sandbox = wild();
    let result = sandbox.json("run soak --headless --ticks 1500 --threads 1 --record soak.recording --save soak.save");
    assert_good_ran_on(&result);
    sandbox.ok("replay soak.recording --headless --threads 2");
    let go_on = || sandbox.json("run --load soak.save --headless --ticks 1000 --threads 1");
    let result = go_on();
    assert_eq!(result["hud"]["wild:missed"], "");
    assert_eq!(result["digest"], go_on()["digest"]);
}

/// `SEED` chooses another run.
#[test]
#[ignore = "takes minutes"]
#[cfg(target_os = "linux")]
fn the_long_soak_keeps_its_memory_flat() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let (sandbox, seed) = (wild(), std::env::var("SEED").unwrap_or("0".into()));
    let mut command = sandbox.command(&format!("run soak --headless --ticks 100000 --threads 1 --seed {seed} --json"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut resident = Vec::new();
    for line in BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap) {
        println!("{line}");
        if line.starts_with("[wild] tick") {
            let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
            let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next());
            resident.push(kilobytes.unwrap().parse::<u64>().unwrap());
        }
    }
    let output = child.wait_with_output().unwrap();
    let result: Json = serde_json::from_slice(&output.stdout).unwrap();
    println!("{} calls; resident kB: {resident:?}", result["hud"]["wild:made"]);
    assert!(output.status.success() && result["hud"]["wild:missed"] == "", "{result}");
    assert_good_ran_on(&result);
    // The history of causes is full by the third sample.
    assert!(resident[9] < resident[2] + resident[2] / 10);
}
