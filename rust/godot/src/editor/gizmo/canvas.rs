//! Painting a gizmo over one view.

use godot::classes::{Control, EditorInterface};
use godot::prelude::*;

use super::drawing::Gizmo;
use super::view::View;

/// Sizes in pixels, before the editor's scale.
const LINE_WIDTH: f32 = 1.2;
const HANDLE_RADIUS: f32 = 5.0;
const FONT_SIZE: f32 = 13.0;
const OUTLINE: Color = Color::from_rgba(0.0, 0.0, 0.0, 0.8);

pub fn paint(gizmo: &Gizmo, view: &View, control: Gd<Control>) {
    let mut canvas = Canvas {
        control,
        labels: Vec::new(),
    };
    for &(from, to, color) in &gizmo.lines.lines {
        if let Some(ends) = view.line(from, to) {
            canvas.line(ends, color);
        }
    }
    for (point, text, color) in &gizmo.lines.labels {
        if let Some(point) = view.point(*point) {
            canvas.label(point + Vector2::DOWN * scaled(28.0), text, *color);
        }
    }
    for handle in &gizmo.handles {
        if let Some(point) = view.point(handle.place()) {
            canvas.dot(point, HANDLE_RADIUS + 1.5, OUTLINE);
            canvas.dot(point, HANDLE_RADIUS, handle.color);
            canvas.label(point, &handle.label(), handle.color);
        }
    }
}

pub fn scaled(pixels: f32) -> f32 {
    pixels * EditorInterface::singleton().get_editor_scale()
}

struct Canvas {
    control: Gd<Control>,
    /// Where labels have been written.
    labels: Vec<Rect2>,
}

impl Canvas {
    fn line(&mut self, [from, to]: [Vector2; 2], color: Color) {
        let line = self.control.draw_line_ex(from, to, color);
        line.width(scaled(LINE_WIDTH)).antialiased(true).done();
    }

    fn dot(&mut self, point: Vector2, radius: f32, color: Color) {
        let circle = self.control.draw_circle_ex(point, scaled(radius), color);
        circle.antialiased(true).done();
    }

    /// Beside `point`, or as many lines lower as keeps it clear of the other labels.
    fn label(&mut self, point: Vector2, text: &str, color: Color) {
        let Some(font) = self.control.get_theme_default_font() else {
            return;
        };
        let size = scaled(FONT_SIZE) as i32;
        let extent = font.get_string_size_ex(text).font_size(size).done();
        let mut place = Rect2::new(point + Vector2::new(scaled(10.0), scaled(-6.0)), extent);
        for other in &self.labels {
            if other.intersects(place) {
                place.position.y = other.end().y + 1.0;
            }
        }
        self.labels.push(place);
        self.labels
            .sort_by(|a, b| a.position.y.total_cmp(&b.position.y));

        let outline = (self.control).draw_string_outline_ex(&font, place.position, text);
        let width = scaled(5.0) as i32;
        outline.font_size(size).size(width).modulate(OUTLINE).done();
        let text = self.control.draw_string_ex(&font, place.position, text);
        text.font_size(size).modulate(color.lightened(0.5)).done();
    }
}
