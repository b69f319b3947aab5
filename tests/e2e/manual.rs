//! Runs the code samples of the README and the manual. `PAGE=water` runs only the pages whose path has that in it.
//!
//! The blocks of a page are followed from the top, in one folder:
//!
//! - `console`: each `$ sunder` command runs, and must show what the page shows.
//! - `lua` and `ron`, with a path in a comment as the first line: that file is written. A path that does not start with
//!   `mods/` is in the mod `sample`, which depends on the shipped mods. Its tests run when the page ends.
//! - `lua` with no path is the script of a scenario of `sample`, which runs. `ron` with no path is content of `sample`.
//! - `rust` must be lines of a program in `examples/`, which Cargo compiles.

use std::path::{Path, PathBuf};

use crate::sandbox::{Sandbox, repository};

/// Each script runs for five seconds, so that its timers and handlers run too.
const TICKS: u32 = 300;
const SHIPPED: [&str; 10] =
    ["base", "demo", "fire", "fluids", "harbour", "heist", "player", "ships", "structures", "vehicles"];

#[test]
fn every_sample_runs() {
    let (filter, mut pages) = (std::env::var("PAGE").unwrap_or_default(), files(&repository().join("docs"), "md"));
    pages.push(repository().join("README.md"));
    pages.retain(|page| page.strip_prefix(repository()).unwrap().to_str().unwrap().contains(&filter));
    assert!(!pages.is_empty());
    for page in pages {
        println!("{}", page.display());
        follow(&std::fs::read_to_string(page).unwrap());
    }
}

#[test]
#[should_panic = "spwan"]
fn a_wrong_sample_fails() {
    follow("```lua\nsunder.after(4, function() sunder.spwan {} end)\n```");
}

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let each = paths.into_iter().flat_map(|path| if path.is_dir() { files(&path, extension) } else { vec![path] });
    each.filter(|path| path.extension().is_some_and(|it| it == extension)).collect()
}

fn follow(page: &str) {
    let (sandbox, mut scripts) = (Sandbox::new(), Vec::new());
    let write = |path: &str, text: &str| {
        if path.starts_with("mods/") {
            return sandbox.write(path, text);
        }
        let depends = SHIPPED.map(|id| format!("{id:?}: \"*\"")).join(", ");
        sandbox.add_mod("sample", &format!("depends: {{{depends}}}"), &[(path, text)]);
    };
    for (nth, block) in page.split("```").skip(1).step_by(2).enumerate() {
        let (language, text) = block.split_once('\n').unwrap();
        match (language, path_of(text)) {
            ("console", _) => text.split("$ ").skip(1).for_each(|entry| enter(&sandbox, entry)),
            ("lua" | "ron", Some(path)) => write(path, text),
            ("ron", None) => write(&format!("content/block{nth}.ron"), text),
            ("lua", None) => {
                let id = format!("block{nth}");
                write(&format!("{id}.lua"), text);
                write(&format!("content/{id}.ron"), &format!(r#"Scenario(id: "{id}", script: "{id}.lua")"#));
                scripts.push(id);
            }
            ("rust", _) => assert_is_compiled(text),
            (language, _) => assert!(["text", "sh", "json", "toml"].contains(&language), "a block of {language:?}"),
        }
    }
    if sandbox.path("mods").is_dir() {
        let checked = sandbox.ok("check");
        assert!(!checked.stderr.contains("warning"), "{}", checked.stderr);
    }
    if sandbox.path("mods/sample/tests").is_dir() {
        sandbox.ok("test sample");
    }
    for id in scripts {
        let ran = sandbox.ok(&format!("run {id} --headless --ticks {TICKS}"));
        assert!(!ran.stderr.contains("error") && !ran.stderr.contains("warning"), "{}", ran.stderr);
    }
}

fn path_of(text: &str) -> Option<&str> {
    let line = text.lines().next()?;
    let path = line.strip_prefix("-- ").or(line.strip_prefix("// "))?.split_whitespace().next()?;
    (path.ends_with(".lua") || path.ends_with(".ron")).then_some(path)
}

/// Runs a command, and finds each line that the page shows in its output. `...` stands for any text.
fn enter(sandbox: &Sandbox, entry: &str) {
    let (command, shown) = entry.split_once('\n').unwrap();
    // There is nobody to close a window.
    let line = command.strip_prefix("sunder ").unwrap().replace("--watch", "--watch --headless --ticks 2");
    let ran = sandbox.exits(shown.starts_with("error").into(), &line);
    let output = ran.stderr + &ran.stdout;
    for piece in shown.lines().flat_map(|line| line.split("...")) {
        assert!(output.contains(piece.trim()), "`{command}` does not show {piece:?}:\n{output}");
    }
}

/// `// ...` stands for lines that are left out.
fn assert_is_compiled(text: &str) {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let programs = files(&repository().join("examples"), "rs");
    let programs: Vec<_> = programs.iter().map(|path| squeezed(&std::fs::read_to_string(path).unwrap())).collect();
    for excerpt in text.split("// ...") {
        assert!(programs.iter().any(|program| program.contains(&squeezed(excerpt))), "no example has:\n{excerpt}");
    }
}
