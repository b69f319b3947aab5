//! `sunder edit`. The ignored tests drive its window.

use crate::desktop::Desktop;
use crate::sandbox::Sandbox;

#[test]
fn what_cannot_be_edited_is_wrong_usage_with_a_remedy() {
    let sandbox = Sandbox::new();
    sandbox.exits(2, "edit corvete").logs(&["there is no blueprint `corvete`", "did you mean `corvette`?"]);
    sandbox.exits(2, "edit galleryUrn").logs(&["not made of `parts`", "gallery/content/gallery.ron"]);
    sandbox.exits(2, "edit corvette").logs(&["there is no display"]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn a_draft_outlives_a_kill_and_a_test_run_and_is_saved_on_the_way_out() {
    let sandbox = Sandbox::new();
    let file = "// Mine.\n[Blueprint(id: \"hut\", name: \"hut\", parts: [(section: \"block\")])]\n";
    sandbox.add_mod("mine", "", &[("content/hut.ron", file)]);

    let mut desktop = Desktop::open(&sandbox, "edit hut");
    desktop.point("body/hut");
    desktop.press();
    desktop.reads("title", "Editor: hut, 2 parts, unsaved - Sunder");
    drop(desktop);

    let mut desktop = Desktop::open(&sandbox, "edit");
    desktop.reads("title", "Editor: recover - Sunder");
    desktop.click("editor/answer/Recover");
    desktop.reads("title", "Editor: hut, 2 parts, unsaved - Sunder");
    desktop.key("t");
    desktop.reads("screen", "Playing");
    desktop.key("Escape");
    desktop.reads("screen", "Editing");
    desktop.key("ctrl+n");
    desktop.reads("title", "Editor: keep changes? - Sunder");
    desktop.click("editor/answer/Save");
    desktop.reads("title", "Editor: untitled, 0 parts - Sunder");
    desktop.key("Escape");
    desktop.ends();

    sandbox.ok("check").prints(&["0 errors, 0 warnings"]);
    assert_eq!(sandbox.json("explain blueprint hut")["value"]["parts"].as_array().unwrap().len(), 2);
    assert!(sandbox.read("mods/mine/content/hut.ron").starts_with(b"// Mine.\n"));
    assert!(!sandbox.path("home/drafts/1.draft").exists());
}
