//! The `tower` scenario tick by tick, and a large one standing untouched. An argument picks the scenes whose name
//! contains it, `THREADS` sets the number of threads, and `SEED` one seed in the place of five.

use std::rc::Rc;
use std::str::FromStr;
use std::time::{Duration, Instant};

use sunder_content::Search;
use sunder_script::Host;
use sunder_sim::{SimExt, Simulation, TICKS_PER_SECOND};

/// The phases are also given for this many of the slowest ticks.
const SLOWEST: usize = 45;
/// Ticks in which the loads of a standing tower must have been solved.
const PATIENCE: usize = 20_000;

type Settings<'a> = &'a [(&'a str, &'a str)];

struct Scene {
    world: Simulation,
    host: Rc<Host>,
    ticks: usize,
    parts: usize,
}

fn variable<T: FromStr>(name: &str) -> Option<T> {
    std::env::var(name).ok()?.parse().ok()
}

fn stage(settings: Settings, seed: u64) -> Scene {
    let settings = settings.iter().map(|(name, value)| (format!("structures.{name}"), (*value).into())).collect();
    let loaded = sunder::load(&Search { built_in: sunder::built_in_mods(), settings, ..Search::default() });
    assert!(!loaded.failed(), "{:?}", loaded.diagnostics);
    let scenario = loaded.catalog.scenario("tower").expect("the structures mod is built in");
    let mut world = Simulation::new(loaded.catalog.clone(), seed);
    world.sim_mut().stage(scenario).expect("the scenario was checked as it loaded");
    let host = Host::start(world.sim_mut(), &loaded.settings, Some(scenario));
    world.set_rules(host.clone());
    let parts = world.sim().parts_of(world.sim().find("tower").expect("the script spawns it")).count();
    Scene { world, host, ticks: scenario.ticks.expect("it has an end") as usize, parts }
}

fn timed_tick(world: &mut Simulation) -> f64 {
    let start = Instant::now();
    world.tick();
    start.elapsed().as_secs_f64() * 1e3
}

/// The median, the 99th percentile and the worst.
fn spread(mut times: Vec<f64>) -> [f64; 3] {
    times.sort_by(f64::total_cmp);
    [50, 99, 100].map(|share| times[(times.len() - 1) * share / 100])
}

/// The most memory that the process has held so far, where Linux tells it, MB.
fn peak_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?;
    Some(kilobytes.parse::<u64>().ok()? * 1024 / 1_000_000)
}

fn seeds(count: u64) -> impl Iterator<Item = u64> {
    variable("SEED").map_or(0..count, |seed: u64| seed..seed + 1)
}

fn five_seeds(name: &str, settings: Settings) {
    seeds(5).for_each(|seed| collapse(name, settings, seed, Duration::ZERO));
}

fn flat_out(name: &str, settings: Settings) {
    seeds(1).for_each(|seed| collapse(name, settings, seed, Duration::ZERO));
}

/// As in a window, where the second core has the time between ticks too.
fn paced(name: &str, settings: Settings) {
    seeds(1).for_each(|seed| collapse(name, settings, seed, Duration::from_secs(1) / TICKS_PER_SECOND));
}

/// The mass of the building, or of what is left of it, kg.
fn mass(world: &Simulation) -> f64 {
    let (sim, ground) = (world.sim(), world.sim().find("ground"));
    let parts = sim.bodies().filter(|&(id, _)| Some(id) != ground).flat_map(|(id, _)| sim.parts_of(id));
    parts.filter_map(|id| sim.part(id)).filter(|part| !part.anchored()).map(|part| f64::from(part.mass())).sum()
}

/// A tick begins no sooner than `period` after the last one did.
fn collapse(name: &str, settings: Settings, seed: u64, period: Duration) {
    let Scene { mut world, host, ticks, parts } = stage(settings, seed);
    let (mut rows, mut most, mut due, before) = (Vec::new(), [0; 4], Instant::now(), mass(&world));
    let phases = |world: &Simulation| world.phases().iter().map(|(_, time)| time.as_secs_f64() * 1e3).collect();
    for _ in 0..ticks {
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        due = Instant::now() + period;
        let (earlier, time, later): (Vec<f64>, _, Vec<f64>) = (phases(&world), timed_tick(&mut world), phases(&world));
        let spent = later.iter().enumerate().map(|(nth, total)| total - earlier.get(nth).unwrap_or(&0.0));
        rows.push((time, spent.collect::<Vec<_>>()));
        let work = world.sim().workload();
        let counts = [world.sim().bodies().len(), work.awake, work.contacts, work.births];
        most = std::array::from_fn(|nth| most[nth].max(counts[nth]));
    }
    assert!(host.take_problems().is_empty());
    rows.sort_by(|a, b| b.0.total_cmp(&a.0));
    let ([median, high, worst], [bodies, awake, contacts, births]) =
        (spread(rows.iter().map(|row| row.0).collect()), most);
    println!("{name}, seed {seed}, {parts} parts, {ticks} ticks, digest {:016x}", world.sim().digest());
    println!("  median {median:.2} ms, 99th percentile {high:.2} ms, worst {worst:.2} ms");
    println!("  up to {bodies} bodies, {awake} awake, {contacts} contacts and {births} births in a tick");
    println!("  {:.2}% of the mass is left", 100.0 * mass(&world) / before);
    peak_memory().into_iter().for_each(|peak| println!("  peak memory of the process {peak} MB"));
    for (nth, (phase, _)) in world.phases().iter().enumerate() {
        let mean = |count: usize| rows[..count].iter().map(|row| row.1[nth]).sum::<f64>() / count as f64;
        println!("  {phase}: {:.2} ms, and {:.2} in the {SLOWEST} slowest ticks", mean(ticks), mean(SLOWEST));
    }
}

fn standing(name: &str, settings: Settings) {
    let Scene { mut world, host, parts, .. } = stage(&[settings, &[("towerFuse", "3600")]].concat(), 0);
    let tower = world.sim().find("tower").expect("the script spawns it");
    let solving = (0..PATIENCE).position(|_| {
        world.tick();
        world.sim().body_load(tower).is_some()
    });
    let solving = solving.expect("its loads are solved");
    let [median, high, worst] = spread((0..600).map(|_| timed_tick(&mut world)).collect());
    assert!(host.take_problems().is_empty());
    assert_eq!(world.sim().parts_of(tower).count(), parts, "it must still stand");
    println!("{name}, {parts} parts, loads solved in {solving} ticks");
    println!("  median {median:.3} ms, 99th percentile {high:.3} ms, worst {worst:.3} ms");
}

fn main() {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    if let Some(threads) = variable("THREADS") {
        Simulation::use_threads(threads);
    }
    let tenfold = [("towerBays", "26")];
    // The smallest comes first, since the peak of memory is the process's.
    let run = |name: &str, scene: fn(&str, Settings), settings: Settings| {
        if filter.as_ref().is_none_or(|filter| name.contains(filter)) {
            scene(name, settings);
        }
    };
    run("tower, flat out", five_seeds, &[]);
    run("tower, at 60 ticks a second", paced, &[]);
    run("standing", standing, &[]);
    run("standing, ten times", standing, &tenfold);
    // These take minutes, so they run only when asked for.
    if filter.is_some() {
        run("ten times the parts", flat_out, &tenfold);
        run("no governor", flat_out, &[("towerGovernor", "false")]);
    }
}
