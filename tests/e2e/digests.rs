//! The digest of every shipped scenario, so that no change alters a run by accident.
//!
//! After one that is meant to, renew them with `UPDATE_DIGESTS=1 cargo test --workspace --test e2e digests`.

use crate::sandbox::{Sandbox, repository};

/// Long enough for the tower to be falling.
const TICKS: u32 = 420;

#[test]
#[cfg_attr(not(all(target_os = "linux", target_arch = "x86_64")), ignore = "Luau takes `math.sin` from the platform")]
fn every_shipped_scenario_ends_with_its_pinned_digest() {
    let (sandbox, pinned) = (Sandbox::new(), repository().join("tests/e2e/fixtures/digests.txt"));
    let line = |scenario: &serde_json::Value| {
        let id = scenario["id"].as_str().unwrap();
        let result = sandbox.json(&format!("run {id} --headless --ticks {TICKS}"));
        format!("{id} {}\n", result["digest"].as_str().unwrap())
    };
    let now: String = sandbox.json("list scenario").as_array().unwrap().iter().map(line).collect();
    if std::env::var_os("UPDATE_DIGESTS").is_some() {
        std::fs::write(&pinned, &now).unwrap();
    }
    let pinned = std::fs::read_to_string(pinned).unwrap();
    let others: Vec<_> = now.lines().filter(|line| !pinned.lines().any(|own| own == *line)).collect();
    assert!(now == pinned, "{others:#?} differ; if that is meant, run this again with UPDATE_DIGESTS=1");
}
