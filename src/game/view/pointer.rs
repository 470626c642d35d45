//! The mouse or the fingers, in tiles, with clicks on panels left out.

use super::{
    View,
    touch::{Fingers, Motion},
};
use crate::{game::Mode, grid::Tile};
use bevy::{
    input::{
        mouse::{MouseScrollUnit, MouseWheel},
        touch::TouchPhase,
    },
    prelude::*,
    window::WindowEvent,
};
use bevy_egui::{EguiContext, egui};

/// A right button that moves this many points is dragging, and not clicking.
const DRAG: f32 = 6.0;
/// The logical pixels that a trackpad scrolls for one notch of a wheel.
const NOTCH: f32 = 60.0;

/// What the mouse did to the level this frame.
#[derive(Resource, Clone, Debug, Default)]
pub struct Pointer {
    /// Where it is on screen, while it is in the window.
    pub screen: Option<Vec2>,
    /// The point in tiles under it, unless a panel is in the way of a button that isn't held.
    pub point: Option<Vec2>,
    /// The point in tiles at which the left button went down this frame.
    pub pressed: Option<Vec2>,
    /// Whether the left button went down on the level and is still down.
    pub held: bool,
    /// Whether such a hold ended this frame.
    pub released: bool,
    /// The point in tiles at which the right button was clicked, and not dragged, this frame.
    pub right_clicked: Option<Vec2>,
    /// How far the right or middle button dragged the level, on screen.
    pub(super) pan: Vec2,
    /// The wheel's turn in notches, positive away from the player.
    pub(super) wheel: f32,
    panning: bool,
    /// Where the right button went down, until it is dragged.
    right_press: Option<Vec2>,
}

impl Pointer {
    /// The tile under it. It may be outside the level.
    pub fn tile(&self) -> Option<Tile> {
        self.point.map(Tile::containing)
    }

    fn imitate(&mut self, motion: Motion, view: &View) {
        match motion {
            Motion::Press(at) => {
                (self.screen, self.pressed, self.held) = (Some(at), Some(view.to_tiles(at)), true)
            }
            Motion::Move(at) => self.screen = Some(at),
            Motion::Release => self.released |= std::mem::take(&mut self.held),
            Motion::Pan(by) => self.pan += by,
            Motion::Zoom(notches) => self.wheel += notches,
        }
    }
}

/// Reads events in their order, so that a click lands where it was made even in a slow frame.
pub(super) fn read(
    mut events: MessageReader<WindowEvent>,
    window: Single<&Window>,
    mut egui: Query<&mut EguiContext>,
    (view, mode, time): (Res<View>, Res<State<Mode>>, Res<Time<Real>>),
    pointer: ResMut<Pointer>,
    mut fingers: Local<Fingers>,
) {
    let pointer = pointer.into_inner();
    let egui = egui.single_mut().ok().map(|mut context| context.get_mut().clone());
    let is_on_level = |screen: &Vec2| {
        let layer = egui.as_ref().and_then(|egui| egui.layer_id_at(egui::pos2(screen.x, screen.y)));
        layer.is_none_or(|layer| layer.order == egui::Order::Background)
    };
    (pointer.pressed, pointer.released, pointer.pan, pointer.wheel) =
        (None, false, Vec2::ZERO, 0.0);
    pointer.right_clicked = None;
    // A little inside its pixel, so that rounding can't tip an edge pixel over.
    let in_points = |at: Vec2| (at * window.scale_factor() + 0.25) / view.pixels_per_point();
    for event in events.read() {
        let on_level = pointer.screen.filter(is_on_level);
        match event {
            WindowEvent::CursorMoved(moved) => {
                let screen = in_points(moved.position);
                if let Some(before) = pointer.screen.replace(screen).filter(|_| pointer.panning) {
                    pointer.pan += screen - before;
                }
                if let Some(start) = pointer.right_press.take_if(|it| it.distance(screen) > DRAG) {
                    (pointer.pan, pointer.panning) = (pointer.pan + screen - start, true);
                }
            }
            WindowEvent::CursorLeft(_) if !pointer.held => pointer.screen = None,
            WindowEvent::MouseButtonInput(input) => {
                match (input.button, input.state.is_pressed()) {
                    (MouseButton::Left, true) => {
                        pointer.pressed = on_level.map(|screen| view.to_tiles(screen));
                        pointer.held = on_level.is_some();
                    }
                    (MouseButton::Left, false) => {
                        pointer.released |= std::mem::take(&mut pointer.held)
                    }
                    (MouseButton::Right, true) => pointer.right_press = on_level,
                    (MouseButton::Right, false) => {
                        pointer.right_clicked =
                            pointer.right_press.take().map(|it| view.to_tiles(it));
                        pointer.panning = false;
                    }
                    (_, is_down) => pointer.panning = is_down && on_level.is_some(),
                }
            }
            WindowEvent::MouseWheel(MouseWheel { unit, y, .. }) if on_level.is_some() => {
                pointer.wheel += if *unit == MouseScrollUnit::Line {
                    *y
                } else {
                    y / window.scale_factor() / NOTCH
                };
            }
            &WindowEvent::TouchInput(TouchInput { id, phase, position, .. }) => {
                let at = in_points(position);
                let motions = match phase {
                    TouchPhase::Started if !is_on_level(&at) => continue,
                    TouchPhase::Started => fingers.begin(id, at, time.elapsed_secs()),
                    _ => fingers.follow(id, phase, at, *mode.get() == Mode::Edit),
                };
                motions.into_iter().for_each(|motion| pointer.imitate(motion, &view));
            }
            _ => {}
        }
    }
    fingers.rest(time.elapsed_secs()).into_iter().for_each(|press| pointer.imitate(press, &view));
    let reaches_level = |screen: &Vec2| pointer.held || pointer.released || is_on_level(screen);
    pointer.point = pointer.screen.filter(reaches_level).map(|screen| view.to_tiles(screen));
}
