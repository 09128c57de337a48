//! Keeping the gizmo up to date in the 3D views, and dragging its handles.

use godot::classes::{
    Camera3D, Control, InputEvent, InputEventKey, InputEventMouseButton, InputEventMouseMotion,
};
use godot::global::{Key, MouseButton};
use godot::prelude::*;

use super::canvas::{paint, scaled};
use super::drawing::Gizmo;
use super::handle::{Drag, Handle};
use super::selection::draw_selection;
use super::view::View;

/// In pixels, before the editor's scale.
const GRAB_RADIUS: f32 = 10.0;

#[derive(Default)]
pub struct Overlay {
    gizmo: Gizmo,
    views: Vec<View>,
    drag: Option<Drag>,
}

impl Overlay {
    /// Reads the scene. Returns whether the picture has changed, so that an idle editor stays idle.
    pub fn refresh(&mut self) -> bool {
        let (views, mut gizmo) = (View::all(), Gizmo::default());
        if !views.is_empty() {
            draw_selection(&mut gizmo);
        }
        let changed = gizmo != self.gizmo || views != self.views;
        (self.gizmo, self.views) = (gizmo, views);
        changed
    }

    pub fn draw(&self, canvas: Gd<Control>) {
        if let Some(view) = self.views.iter().find(|view| view.has_canvas(&canvas)) {
            paint(&self.gizmo, view, canvas);
        }
    }

    /// `Some` if the event was for a handle, and so is not for the editor.
    pub fn input(&mut self, camera: Gd<Camera3D>, event: Gd<InputEvent>) -> Option<()> {
        let view = self.views.iter().find(|view| view.has_camera(&camera))?;
        match_class! { event,
            motion @ InputEventMouseMotion => {
                let pointer = motion.get_position();
                self.drag.as_ref()?.follow(|place| view.distance(place, pointer))
            },
            click @ InputEventMouseButton => match (click.get_button_index(), click.is_pressed()) {
                (MouseButton::LEFT, true) => {
                    self.drag = self.handle_at(view, click.get_position()).and_then(Drag::start);
                    self.drag.as_ref().map(|_| ())
                }
                (MouseButton::LEFT, false) => self.drag.take()?.commit(),
                (MouseButton::RIGHT, true) => self.drag.take()?.cancel(),
                _ => None,
            },
            key @ InputEventKey => self.drag.take_if(|_| key.get_keycode() == Key::ESCAPE)?.cancel(),
            _ => None,
        }
    }

    fn handle_at(&self, view: &View, pointer: Vector2) -> Option<Handle> {
        (self.gizmo.handles.iter())
            .filter_map(|handle| Some((view.distance(handle.place(), pointer)?, handle)))
            .filter(|(distance, _)| *distance <= scaled(GRAB_RADIUS))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, handle)| handle.clone())
    }
}
