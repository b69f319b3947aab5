//! Mods are kept apart: one's failure is its own, and they meet only where they mean to.

use crate::sandbox::Sandbox;

/// Runs `handler` on every tick beside a sound mod, and gives what was logged.
fn beside_a_sound_mod(handler: &str) -> String {
    let sandbox = Sandbox::playing("sunder.on('tick', function() sunder.emit('alive') end)");
    let script = format!("local function inner()\n{handler}\nend\nsunder.on('tick', function()\ninner()\nend)");
    sandbox.add_mod("bad", "", &[("main.lua", &script)]);
    let ran = sandbox.exits(1, "run m --headless --ticks 100 --json");
    let result = ran.json();
    assert_eq!((&result["ticks"], &result["events"]["m:alive"]), (&100.into(), &100.into()));
    assert_eq!(result["errors"], 1, "{}", ran.stderr);
    ran.logs(&["bad/main.lua:2", "main.lua:5", "switched off"]).stderr
}

#[test]
fn a_handler_that_throws_is_reported_once_and_switched_off() {
    let log = beside_a_sound_mod("print('called') error('boom')");
    assert_eq!(log.matches("error:").count(), 1, "{log}");
    assert!(log.lines().filter(|line| line.ends_with("called")).count() < 100, "{log}");
}

#[test]
fn a_handler_that_loops_is_stopped_even_inside_pcall() {
    assert!(beside_a_sound_mod("while true do pcall(function() while true do end end) end").contains("budget"));
}

#[test]
fn scripts_have_no_disk_no_clock_and_no_shared_globals() {
    let script = "assert(io == nil and loadstring == nil and (os == nil or os.clock == nil) and leaked == nil)";
    let sandbox = Sandbox::playing(script);
    sandbox.add_mod("leaky", "", &[("main.lua", "leaked = true")]);
    assert_eq!(sandbox.json("run m --headless")["errors"], 0);
}

#[test]
fn require_reaches_a_dependency_and_no_other_mod() {
    let sandbox = Sandbox::playing("print('twice', require('lib:sums').twice(21))");
    sandbox.add_mod("lib", "", &[("sums.lua", "return { twice = function(n) return 2 * n end }")]);
    sandbox.exits(1, "run m --headless").logs(&["m/play.lua:1", "does not depend on `lib`"]);
    sandbox.add_mod("m", r#"depends: ["lib"]"#, &[]);
    sandbox.ok("run m --headless").logs(&["twice\t42"]);
}

#[test]
fn one_mod_calls_another_through_its_interface() {
    let sandbox = Sandbox::playing("local bank = sunder.use('bank') bank.pay(5) print('balance', bank.pay(7))");
    let bank = "local total = 0 sunder.provide { pay = function(amount) total += amount return total end }";
    sandbox.add_mod("bank", "", &[("main.lua", bank)]);
    sandbox.add_mod("m", r#"depends: ["bank"]"#, &[]);
    sandbox.ok("run m --headless").logs(&["balance\t12"]);
}

#[test]
fn random_numbers_follow_the_seed_and_storage_is_in_the_digest() {
    let sandbox = Sandbox::playing("sunder.storage.roll = math.random()");
    let digest = |seed| sandbox.json(&format!("run m --headless --seed {seed}"))["digest"].clone();
    assert_eq!(digest(1), digest(1));
    assert_ne!(digest(1), digest(2));
}
