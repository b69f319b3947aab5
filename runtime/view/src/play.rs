//! The session, and the pace at which it ticks.

use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;
use std::time::{Duration, Instant};

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use sunder_sim::Session;

use crate::camera::Orbit;
use crate::clock::Clock;

/// A frame that has ticked for this long stops catching up, so that the window stays responsive.
const TICK_BUDGET: Duration = Duration::from_millis(25);
/// Frames before the first tick, in which the shaders load.
const WARM_UP: u32 = 4;

pub struct Play {
    session: Rc<RefCell<Box<dyn Session>>>,
    clock: Clock,
    /// Single steps that have been asked for.
    steps: u32,
    /// Ticks' time for which a hit-stop still holds the picture.
    held: u32,
    pub paused: bool,
}

impl Play {
    pub fn new(session: Rc<RefCell<Box<dyn Session>>>) -> Self {
        Self { session, clock: Clock::default(), steps: 0, held: 0, paused: false }
    }

    pub fn session(&self) -> Ref<'_, Box<dyn Session>> {
        self.session.borrow()
    }

    pub fn session_mut(&mut self) -> RefMut<'_, Box<dyn Session>> {
        self.session.borrow_mut()
    }

    /// Pauses, one tick from now.
    pub fn step(&mut self) {
        self.paused = true;
        self.steps += 1;
    }

    /// Ticks up to `count` times, or until the session is over or `budget` is spent.
    pub fn tick(&mut self, count: u32, budget: Duration, orbit: &mut Orbit) {
        let (start, mut session) = (Instant::now(), self.session_mut());
        for _ in 0..count {
            if session.is_over() || start.elapsed() > budget {
                break;
            }
            session.tick();
            orbit.track(session.sim());
        }
    }

    /// Lets a frame's time pass.
    fn pass(&mut self, frame: Duration, orbit: &mut Orbit) {
        let start = Instant::now();
        for _ in 0..self.clock.due(frame) {
            if self.held > 0 {
                self.held -= 1;
            } else if start.elapsed() < TICK_BUDGET {
                self.tick(1, Duration::MAX, orbit);
                let held = self.session().sim().hit_stopping();
                self.held = held;
            }
        }
    }
}

/// Plays in real time.
pub fn advance(
    mut play: NonSendMut<Play>,
    time: Res<Time<Real>>,
    frame: Res<FrameCount>,
    mut orbit: ResMut<Orbit>,
    mut exit: MessageWriter<AppExit>,
    mut drawn: Local<u64>,
) {
    play.session_mut().poll();
    orbit.track(play.session().sim());
    // A frame in which the scenario began again does not tick, so that everything drawn sees time go back.
    let begun = play.session().sim().tick() < *drawn || frame.0 < WARM_UP;
    if !begun && play.paused {
        let steps = std::mem::take(&mut play.steps);
        play.tick(steps, Duration::MAX, &mut orbit);
    } else if !begun {
        play.steps = 0;
        play.pass(time.delta(), &mut orbit);
    }
    *drawn = play.session().sim().tick();
    if play.session().is_over() {
        exit.write(AppExit::Success);
    }
}
