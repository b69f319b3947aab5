//! One break in two processes, as a server and its client would have it: `cargo run --example break_by_seed`.
//!
//! The server lets a stone shatter a crate, and hands the seed and the point of the `break` to a client. The client's
//! world has another seed and another past, and `break_now` makes the same pieces there.

use std::process::Command;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use sunder::prelude::*;

fn main() -> Result {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [seed, x, y, z] => client(seed.parse()?, Vec3::new(x.parse()?, y.parse()?, z.parse()?)),
        _ => server(),
    }
}

fn server() -> Result {
    let mut app = world(1);
    let mut sim = app.world_mut().resource_mut::<Sim>();
    let target = spawn_crate(&mut sim, Vec3::ZERO)?;
    let (position, velocity) = (Some(Vec3::new(-1.5, 0.2, 0.1)), Some(Vec3::X * 20.0));
    let shape = Some(sunder::BodyShape::Convex(Shape::sphere(0.15)));
    let stone = BodyDef { shape, mass: Some(30.0), position, velocity, ..default() };
    sim.spawn(&stone).map_err(|mut problems| problems.swap_remove(0))?;

    for _ in 0..60 {
        // A contact breaks a body before the tick moves it, and its row is gone once the tick is over.
        let pose = app.world().resource::<Sim>().body(target).ok_or("the crate is gone")?.pose();
        app.update();
        let sim = app.world().resource::<Sim>();
        for event in sim.delivered() {
            let What::Break(broke) = &event.what else { continue };
            // A client's copy is never quite where the server's is, so the point travels in the body's frame.
            let point = pose.inverse_point(broke.point);
            println!("server: seed {}, point {point}\n{}", broke.seed, describe(sim, &broke.pieces));

            let message = [broke.seed.to_string(), point.x.to_string(), point.y.to_string(), point.z.to_string()];
            let answer = String::from_utf8(Command::new(std::env::current_exe()?).args(message).output()?.stdout)?;
            println!("client:\n{answer}");
            let is_same = answer == describe(sim, &broke.pieces);
            return if is_same { Ok(()) } else { Err("the client made other pieces".into()) };
        }
    }
    Err("the stone did not break the crate".into())
}

fn client(seed: u32, point: Vec3) -> Result {
    let mut app = world(2);
    let mut sim = app.world_mut().resource_mut::<Sim>();
    let earlier = spawn_crate(&mut sim, Vec3::X * 5.0)?;
    sim.break_now(earlier.into(), None, None);

    let target = spawn_crate(&mut sim, Vec3::new(0.0, 3.0, -7.0))?;
    let point = sim.body(target).ok_or("the crate is gone")?.pose().point(point);
    let pieces = sim.break_now(target.into(), Some(point), Some(seed));
    print!("{}", describe(&sim, &pieces));
    Ok(())
}

/// An app in which each update is one tick.
fn world(seed: u64) -> App {
    let loaded = sunder::load(&Search { built_in: sunder::built_in_mods(), ..default() });
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, SunderPlugin::new(&loaded).with_seed(seed)));
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app.finish();
    app.cleanup();
    app.update();
    app
}

fn spawn_crate(sim: &mut Sim, position: Vec3) -> Result<BodyId> {
    let body = BodyDef { blueprint: Some(sunder::Name::from("crate").into()), position: Some(position), ..default() };
    Ok(sim.spawn(&body).map_err(|mut problems| problems.swap_remove(0))?)
}

/// Each piece's mass and size, to the last bit.
fn describe(sim: &Sim, pieces: &[BodyId]) -> String {
    let pieces = pieces.iter().filter_map(|&piece| sim.body(piece));
    pieces.map(|piece| format!("  {} kg, {} m\n", piece.mass(), piece.bounds().extents())).collect()
}
