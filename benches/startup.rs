//! Headless `demo` with the built-in mods, from before its process starts until it has ticked once and ended.

use std::process::Command;
use std::time::Instant;

const RUNS: usize = 21;

fn main() {
    let home = tempfile::tempdir().expect("there is a temporary folder");
    let mut command = Command::new(env!("CARGO_BIN_EXE_sunder"));
    command.args(["run", "demo", "--headless", "--ticks", "1"]).current_dir(&home).env("SUNDER_HOME", home.path());
    let mut times = [(); RUNS].map(|()| {
        let start = Instant::now();
        let output = command.output().expect("cargo has built it");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        start.elapsed().as_secs_f64() * 1e3
    });
    times.sort_by(f64::total_cmp);
    let [least, median, worst] = [0, RUNS / 2, RUNS - 1].map(|nth| times[nth]);
    println!("demo, to its first tick: median {median:.0} ms, least {least:.0} ms, worst {worst:.0} ms");
}
