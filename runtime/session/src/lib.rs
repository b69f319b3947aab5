//! Mods, a world and its scripts as one running game.
//!
//! A [`Session`] starts, ticks, saves, loads, reloads, records and replays. The `sunder` command, its window, the test
//! runner and the Bevy plugin all drive one. It prints nothing: what it has to say comes from
//! [`Session::take_notices`].

mod notice;
mod record;
mod reload;
mod replay;
mod session;
mod setup;
mod testing;
mod watch;

pub use notice::{Notice, plain};
pub use replay::{Replay, ReplayOptions};
pub use session::Session;
pub use setup::{Refusal, Setup, find_scenario};
pub use testing::{TestResult, run_tests};
pub use watch::Watch;
