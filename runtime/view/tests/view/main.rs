//! Tests of what the window does without a display. Its private modules are included by path.

#[path = "../../src/clock.rs"]
mod clock;
#[path = "../../src/ui/console.rs"]
mod console;
#[path = "../../src/effects/curves.rs"]
mod curves;
#[path = "../../src/keys.rs"]
mod keys;
#[path = "../../src/scene/outline.rs"]
mod outline;
#[path = "../../src/ui/text.rs"]
mod text;

mod editing;
mod geometry;
mod playing;
