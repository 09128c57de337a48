//! Drawing the gizmo over the 3D views, and dragging its handles.

use godot::classes::{
    Camera3D, Control, EditorInterface, InputEvent, InputEventKey, InputEventMouseButton,
    InputEventMouseMotion,
};
use godot::global::{Key, MouseButton};
use godot::prelude::*;

use super::Gizmo;
use super::handle::{Drag, Handle};
use super::view::View;

/// Sizes in pixels, before the editor's scale.
const LINE_WIDTH: f32 = 1.2;
const HANDLE_RADIUS: f32 = 5.0;
const GRAB_RADIUS: f32 = 10.0;
const OUTLINE: Color = Color::from_rgba(0.0, 0.0, 0.0, 0.8);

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

    pub fn draw(&self, mut canvas: Gd<Control>) {
        let Some(view) = self.views.iter().find(|view| view.has_canvas(&canvas)) else {
            return;
        };
        let Gizmo { sketch, handles } = &self.gizmo;
        for &(from, to, color) in &sketch.lines {
            if let Some([from, to]) = view.line(from, to) {
                let line = canvas.draw_line_ex(from, to, color);
                line.width(scaled(LINE_WIDTH)).antialiased(true).done();
            }
        }
        for (point, text, color) in &sketch.labels {
            if let Some(point) = view.point(*point) {
                draw_label(
                    &mut canvas,
                    point + Vector2::DOWN * scaled(20.0),
                    text,
                    *color,
                );
            }
        }
        for handle in handles {
            if let Some(point) = view.point(handle.place()) {
                for (radius, color) in [
                    (HANDLE_RADIUS + 1.5, OUTLINE),
                    (HANDLE_RADIUS, handle.color),
                ] {
                    canvas
                        .draw_circle_ex(point, scaled(radius), color)
                        .antialiased(true)
                        .done();
                }
                draw_label(&mut canvas, point, &handle.label(), handle.color);
            }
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

fn draw_label(canvas: &mut Gd<Control>, point: Vector2, text: &str, color: Color) {
    let Some(font) = canvas.get_theme_default_font() else {
        return;
    };
    let (start, size) = (
        point + Vector2::new(scaled(10.0), scaled(-6.0)),
        scaled(13.0) as i32,
    );
    let outline = canvas
        .draw_string_outline_ex(&font, start, text)
        .font_size(size);
    outline.size(scaled(5.0) as i32).modulate(OUTLINE).done();
    let text = canvas.draw_string_ex(&font, start, text).font_size(size);
    text.modulate(color.lightened(0.5)).done();
}

fn scaled(pixels: f32) -> f32 {
    pixels * EditorInterface::singleton().get_editor_scale()
}
