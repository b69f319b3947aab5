//! The ticks of every shipped scenario but `tower`, on its own settings and with nobody playing. An argument picks the
//! scenarios whose id contains it.

use std::time::Instant;

use sunder_content::Search;
use sunder_session::{Session, Setup};
use sunder_sim::Simulation;

/// The most ticks of one scenario: half a minute.
const TICKS: u32 = 1800;

fn main() {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let load = || sunder::load(&Search { built_in: sunder::built_in_mods(), ..Search::default() });
    println!(
        "| Scenario | Ticks | Most awake | Median, ms | 99th percentile, ms | Worst, ms |\n|---|---|---|---|---|---|"
    );
    for scenario in load().catalog.scenarios().filter(|it| &*it.id != "tower" && it.id.contains(&filter)) {
        let (setup, mut world) = (Setup::new(load(), Some(&scenario.id), 0), Simulation::default());
        let mut session = Session::start(setup.expect("it is built in"), &mut world).expect("it is sound");
        let (mut times, mut awake) = (Vec::new(), 0);
        while world.sim().outcome().is_none() && times.len() < scenario.ticks.unwrap_or(TICKS).min(TICKS) as usize {
            let start = Instant::now();
            session.tick(&mut world);
            times.push(start.elapsed().as_secs_f64() * 1e3);
            awake = awake.max(world.sim().workload().awake);
        }
        assert_eq!(session.errors(), 0, "{:?}", session.problems());
        times.sort_by(f64::total_cmp);
        let [median, high, worst] = [50, 99, 100].map(|share| times[(times.len() - 1) * share / 100]);
        println!("| {} | {} | {awake} | {median:.2} | {high:.2} | {worst:.1} |", scenario.id, times.len());
    }
}
