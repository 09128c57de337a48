//! Keeping the gizmo up to date in the 3D views, and dragging its handles.

use godot::classes::{
    Camera3D, Control, InputEvent, InputEventKey, InputEventMouseButton, InputEventMouseMotion,
};
use godot::global::{Key, MouseButton};
use godot::prelude::*;

use super::Gizmo;
use super::canvas::{paint, scaled};
use super::handle::{Drag, Handle};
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
        let views = View::all();
        let gizmo = if views.is_empty() {
            Gizmo::default()
        } else {
            Gizmo::of_selection()
        };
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
        self.drag.take_if(|drag| !drag.is_alive());
        let view = self.views.iter().find(|view| view.has_camera(&camera))?;
        match_class! { event,
            motion @ InputEventMouseMotion => {
                let pointer = motion.get_position();
                let distance = |place| Some(view.point(place)?.distance_to(pointer));
                self.drag.as_mut()?.follow(distance);
            },
            click @ InputEventMouseButton => match (click.get_button_index(), click.is_pressed()) {
                (MouseButton::LEFT, true) => {
                    self.drag = Some(Drag::start(self.handle_at(view, click.get_position())?));
                }
                (MouseButton::LEFT, false) => self.drag.take()?.commit(),
                (MouseButton::RIGHT, true) => self.drag.take()?.cancel(),
                _ => return None,
            },
            key @ InputEventKey => self.drag.take_if(|_| key.get_keycode() == Key::ESCAPE)?.cancel(),
            _ => return None,
        }
        Some(())
    }

    fn handle_at(&self, view: &View, pointer: Vector2) -> Option<Handle> {
        let distance = |handle: &Handle| Some(view.point(handle.place())?.distance_to(pointer));
        (self.gizmo.handles.iter())
            .filter_map(|handle| Some((distance(handle)?, handle)))
            .filter(|(distance, _)| *distance <= scaled(GRAB_RADIUS))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, handle)| handle.clone())
    }
}
