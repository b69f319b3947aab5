//! The keyboard and the mouse. Events are taken in the order they came, so a slow frame loses no click.

use std::collections::BTreeSet;

use bevy::ecs::system::SystemParam;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::MouseScrollUnit;
use bevy::prelude::*;
use bevy::window::WindowEvent;
use sunder_sim::Input;

use crate::camera::Orbit;
use crate::keys;
use crate::play::Play;
use crate::ui::{Console, Edit};

/// Pixels that the pointer may travel with the button down and still click.
const CLICK_SLACK: f32 = 5.0;
/// Of a touchpad's scrolling.
const PIXELS_PER_NOTCH: f32 = 40.0;
/// Lines of the console for Page Up and Page Down.
const PAGE: isize = 8;

/// Present only when there is a player.
#[derive(Resource, Default)]
pub struct Controls {
    pub help_hidden: bool,
    /// What the session has been told is down.
    held: BTreeSet<&'static str>,
    pointer: Option<Vec2>,
    /// The button that moves the camera, and the pixels travelled since it went down.
    drag: Option<(MouseButton, f32)>,
    aim: Option<Ray3d>,
    ctrl: bool,
}

#[derive(SystemParam)]
pub struct Player<'w, 's> {
    play: NonSendMut<'w, Play>,
    controls: ResMut<'w, Controls>,
    console: ResMut<'w, Console>,
    orbit: ResMut<'w, Orbit>,
    camera: Single<'w, 's, (&'static Camera, &'static GlobalTransform)>,
    exit: MessageWriter<'w, AppExit>,
}

pub fn read(mut events: MessageReader<WindowEvent>, mut player: Player) {
    for event in events.read() {
        match event {
            WindowEvent::KeyboardInput(key) => player.key(key),
            WindowEvent::MouseButtonInput(input) => player.button(input.button, input.state.is_pressed()),
            WindowEvent::CursorMoved(moved) => player.point(moved.position),
            WindowEvent::MouseWheel(wheel) => {
                player.wheel(wheel.y / if wheel.unit == MouseScrollUnit::Pixel { PIXELS_PER_NOTCH } else { 1.0 });
            }
            WindowEvent::WindowFocused(focus) if !focus.focused => {
                player.release_all();
                player.controls.ctrl = false;
            }
            _ => {}
        }
    }
    // The ray also changes when the camera moves under a still pointer.
    player.aim();
}

impl Player<'_, '_> {
    fn key(&mut self, key: &KeyboardInput) {
        let down = key.state.is_pressed();
        let fresh = down && !key.repeat;
        if key.logical_key == Key::Control {
            self.controls.ctrl = down;
        }
        match key.key_code {
            KeyCode::F1 if fresh => self.controls.help_hidden ^= true,
            KeyCode::Escape if fresh && self.console.open => self.console.open = false,
            KeyCode::Escape if fresh => {
                self.exit.write(AppExit::Success);
            }
            // The same key, shifted, is the `~` of Lua's `~=`.
            KeyCode::Backquote if down && !(self.console.open && key.text.as_deref() == Some("~")) => {
                self.console.open ^= fresh;
                self.release_all();
            }
            _ if self.console.open && down => self.type_key(key),
            KeyCode::KeyP if fresh => self.play.paused ^= true,
            KeyCode::KeyN if down => self.play.step(),
            KeyCode::KeyR if fresh => {
                self.release_all();
                self.play.session_mut().restart();
                self.controls.aim = None;
            }
            code => keys::name(code).into_iter().for_each(|name| self.hold(name, down)),
        }
    }

    fn type_key(&mut self, key: &KeyboardInput) {
        let edit = match (&key.logical_key, key.key_code, self.controls.ctrl) {
            (Key::Enter, ..) => return self.console.submit(|line| self.play.session_mut().console(line)),
            (Key::PageUp, ..) => return self.console.scroll(PAGE),
            (Key::PageDown, ..) => return self.console.scroll(-PAGE),
            (Key::Backspace, ..) => Edit::Backspace,
            (Key::Delete, ..) => Edit::Delete,
            (Key::ArrowLeft, ..) => Edit::Left,
            (Key::ArrowRight, ..) => Edit::Right,
            (Key::ArrowUp, ..) => Edit::Older,
            (Key::ArrowDown, ..) => Edit::Newer,
            (Key::Home, ..) | (_, KeyCode::KeyA, true) => Edit::Home,
            (Key::End, ..) | (_, KeyCode::KeyE, true) => Edit::End,
            (_, KeyCode::KeyU, true) => Edit::Clear,
            _ => Edit::Type(key.text.as_deref().unwrap_or_default()),
        };
        self.console.edit(edit);
    }

    fn button(&mut self, button: MouseButton, down: bool) {
        self.aim();
        match button {
            MouseButton::Left => self.hold("mouseLeft", down),
            MouseButton::Right => self.hold("mouseRight", down),
            MouseButton::Middle => {}
            _ => return,
        }
        if down {
            self.controls.drag = Some((button, 0.0));
        } else if let Some((_, travel)) = self.controls.drag.take_if(|(dragged, _)| *dragged == button)
            && button == MouseButton::Left
            && travel <= CLICK_SLACK
        {
            self.play.session_mut().input(Input::Click);
        }
    }

    fn point(&mut self, at: Vec2) {
        let moved = at - self.controls.pointer.replace(at).unwrap_or(at);
        let Some((button, travel)) = &mut self.controls.drag else { return };
        *travel += moved.length();
        let share = moved / self.camera.0.logical_viewport_size().map_or(f32::INFINITY, |size| size.y.max(1.0));
        match button {
            _ if *travel <= CLICK_SLACK => {}
            MouseButton::Middle => self.orbit.pan(share),
            _ => self.orbit.turn(share),
        }
    }

    fn wheel(&mut self, notches: f32) {
        if self.console.open { self.console.scroll(notches.round() as isize) } else { self.orbit.zoom(notches) }
    }

    fn aim(&mut self) {
        let (camera, place) = *self.camera;
        let Some(ray) = self.controls.pointer.and_then(|at| camera.viewport_to_world(place, at).ok()) else { return };
        // A world that has not ticked may be a new one, which has heard nothing yet.
        if self.controls.aim.replace(ray) != Some(ray) || self.play.session().sim().tick() == 0 {
            self.play.session_mut().input(Input::Aim(ray.origin, *ray.direction));
        }
    }

    fn hold(&mut self, key: &'static str, down: bool) {
        if if down { self.controls.held.insert(key) } else { self.controls.held.remove(key) } {
            self.play.session_mut().input(Input::Key(key, down));
        }
    }

    fn release_all(&mut self) {
        self.controls.drag = None;
        for key in std::mem::take(&mut self.controls.held) {
            self.play.session_mut().input(Input::Key(key, false));
        }
    }
}
