//! Recording and replay in the real window.

use crate::desktop::Desktop;
use crate::sandbox::Sandbox;

/// Each click breaks a cell off a block that stays where it is.
const SCENE: &str = "local block = sunder.spawn {
    name = 'block', shape = { box = { 2, 2, 2 } }, static = true, health = 1e9, fracture = { cells = 8 },
}
sunder.on('click', function(e) sunder.breakNow(block.parts[1]) end)
sunder.bind('throw', { 'space' })
sunder.on('action', function() sunder.spawn { shape = { sphere = 0.1 }, position = { 3, math.random(), 0 } } end)";

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn what_a_player_does_is_replayed_sought_and_explained() {
    let sandbox = Sandbox::playing(SCENE);
    let mut desktop = Desktop::open(&sandbox, "run m --record r");
    desktop.click("body/block");
    desktop.until("pieces", |seen| seen["bodies"] != "1");
    desktop.key("F6");
    desktop.sees("why/click");
    for key in ["space", "F5", "F9", "space", "r"] {
        let frame: u32 = desktop.sees("frame").parse().unwrap();
        desktop.key(key);
        desktop.until("a few frames", |seen| seen["frame"].parse::<u32>().unwrap() > frame + 2);
    }
    desktop.quit("bar/Quit");

    let replayed = sandbox.json("replay r");
    let takes = replayed["takes"].as_array().unwrap();
    assert!(replayed["exact"] == true && takes.len() == 3, "{replayed}");
    assert!(takes[0]["events"]["break"] == 1 && takes[1]["events"]["action"] == 2, "{replayed}");

    let end = takes[0]["ticks"].to_string();
    let mut desktop = Desktop::open(&sandbox, "replay r");
    desktop.key("End");
    desktop.reads("tick", &end);
    desktop.click("body/block");
    desktop.sees("why/click");
    desktop.key("space");
    desktop.click("replay/seek");
    let is_midway = |tick: &String| *tick != end && tick != "0";
    desktop.until("the middle", |seen| is_midway(&seen["tick"]) && seen.contains_key("replay/Play"));
    desktop.key("Home");
    desktop.reads("tick", "0");
    desktop.click("replay/next take");
    desktop.until("the save", |seen| seen["tick"] != "0");
    desktop.quit("bar/Quit");
}
