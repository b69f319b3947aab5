//! Loads 200 mods with 20,000 definitions from disk, then ten times that, and fails if either misses its target.

use std::fmt::Write;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use sunder_content::{DataStage, Definitions, Diagnostic, FileRef, Kind, ModSet, Search, Settings, load};

const MAX_SECONDS: f64 = 1.0;
const MAX_MEGABYTES: f64 = 300.0;
const MAX_GROWTH: f64 = 12.0;
const MODS: usize = 200;
const DEFINITIONS_A_MOD: usize = 100;
const RUNS: usize = 5;

struct NoScripts;

impl DataStage for NoScripts {
    fn run(&mut self, _: &Arc<ModSet>, _: &FileRef, _: &mut Definitions, _: &Settings) -> Vec<Diagnostic> {
        Vec::new()
    }
}

/// Each mod has 20 materials, 60 sections, 20 sections that extend those, and 10 patches to a mod that it depends on.
fn write_mods(root: &Path, count: usize) -> Result<(), Box<dyn std::error::Error>> {
    for m in 0..count {
        let folder = root.join(format!("mod{m}"));
        std::fs::create_dir_all(folder.join("content"))?;
        let depends = if m == 0 { String::new() } else { format!(r#""mod{}": "^1""#, m / 2) };
        std::fs::write(folder.join("mod.ron"), format!(r#"(id: "mod{m}", version: "1.0.0", depends: {{{depends}}})"#))?;
        let [mut materials, mut sections, mut patches] = [const { String::new() }; 3];
        for n in 0..20 {
            writeln!(materials, r#"Material(id: "m{m}_{n}", density: {}, tensile: 13e6, friction: 0.4),"#, 100 + n)?;
            writeln!(sections, r#"Section(id: "heavy{m}_{n}", extends: "s{m}_{n}", toughness: 800),"#)?;
        }
        for n in 0..60 {
            let fields = format!(r#"shape: (box: (1, 0.5, {})), material: "m{m}_{}", health: 100"#, n + 1, n % 20);
            writeln!(sections, r#"Section(id: "s{m}_{n}", {fields}),"#)?;
        }
        for n in 0..10 {
            let edits = r#"set: {"shape.box.1": 2}, multiply: {"health": 1.5}"#;
            writeln!(patches, r#"Patch(kind: "section", id: "s{}_{n}", {edits}),"#, m / 2)?;
        }
        for (name, text) in [("materials", materials), ("sections", sections), ("patches", patches)] {
            std::fs::write(folder.join(format!("content/{name}.ron")), format!("[\n{text}]\n"))?;
        }
    }
    Ok(())
}

/// Loads `folder` once, as a command would, and prints the seconds, the definitions and the peak megabytes.
fn measure(folder: &str) {
    let start = Instant::now();
    let loaded = load(&Search { paths: vec![folder.into()], ..Search::default() }, &mut NoScripts);
    let seconds = start.elapsed().as_secs_f64();
    assert!(loaded.diagnostics.is_empty(), "{}", loaded.diagnostics[0]);
    let count: usize = Kind::ALL.iter().map(|&kind| loaded.definitions.iter(kind).count()).sum();
    // Only Linux tells; elsewhere the figure is NaN and is not checked.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse().ok());
    println!("{seconds} {count} {}", peak.unwrap_or(f64::NAN) / 1024.0);
}

/// Seconds and megabytes of the fastest of several loads, each in a fresh process so that none inherits a warm heap.
fn best(mods: usize) -> Result<(f64, f64), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    write_mods(folder.path(), mods)?;
    let mut best = (f64::INFINITY, 0.0);
    for _ in 0..RUNS {
        let output = std::process::Command::new(std::env::current_exe()?).arg("--load").arg(folder.path()).output()?;
        let figures: Result<Vec<f64>, _> = str::from_utf8(&output.stdout)?.split_whitespace().map(str::parse).collect();
        let [seconds, count, megabytes] = figures?[..] else { return Err(String::from_utf8(output.stderr)?.into()) };
        assert_eq!(count as usize, mods * DEFINITIONS_A_MOD);
        if seconds < best.0 {
            best = (seconds, megabytes);
        }
    }
    println!("{mods:5} mods, {:6} definitions: {:6.3} s, {:4.0} MB", mods * DEFINITIONS_A_MOD, best.0, best.1);
    Ok(best)
}

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    if let Some(folder) = std::env::args().skip_while(|argument| argument != "--load").nth(1) {
        measure(&folder);
        return Ok(ExitCode::SUCCESS);
    }
    let (seconds, megabytes) = best(MODS)?;
    let growth = best(10 * MODS)?.0 / seconds;
    println!("ten times the mods take {growth:.1} times as long");
    let missed = seconds > MAX_SECONDS || megabytes > MAX_MEGABYTES || growth > MAX_GROWTH;
    if missed {
        eprintln!("the targets are {MAX_SECONDS} s, {MAX_MEGABYTES} MB and {MAX_GROWTH} times");
    }
    Ok(if missed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
