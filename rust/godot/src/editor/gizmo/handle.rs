//! A dot that is dragged to set a number.

use boresight_core::geometry::Ray;
use glam::{Quat, Vec3};
use godot::classes::EditorInterface;
use godot::prelude::*;

/// Where a handle is for each value.
#[derive(Clone, Copy, PartialEq)]
pub enum Track {
    /// The value is a distance along the ray.
    Line(Ray),
    /// The value is the angle by which `arm` is turned about `axis`.
    Arc { apex: Vec3, arm: Vec3, axis: Vec3 },
}

#[derive(Clone, PartialEq)]
pub struct Handle {
    object: Gd<Object>,
    /// A property, or a part of one, such as `eye_offset:y`.
    path: &'static str,
    value: f32,
    track: Track,
    /// The least and the most that a drag can set, in metres or degrees.
    limits: (f32, f32),
    pub color: Color,
}

impl Handle {
    pub fn new<T: Inherits<Object>>(
        object: &Gd<T>,
        path: &'static str,
        track: Track,
        limits: (f32, f32),
        color: Color,
    ) -> Self {
        let object = object.clone().upcast::<Object>();
        let value = object.get_indexed(path).try_to().unwrap_or_default();
        Self {
            object,
            path,
            value,
            track,
            limits,
            color,
        }
    }

    pub fn place(&self) -> Vec3 {
        self.place_for(self.value)
    }

    pub fn label(&self) -> String {
        match self.track {
            Track::Line(_) => format!("{} {:.2} m", self.path, self.value),
            Track::Arc { .. } => format!("{} {:.1}°", self.path, self.value.to_degrees()),
        }
    }

    fn place_for(&self, value: f32) -> Vec3 {
        match self.track {
            Track::Line(ray) => ray.at(value),
            Track::Arc { apex, arm, axis } => apex + Quat::from_axis_angle(axis, value) * arm,
        }
    }

    /// The round values that a drag can set: each 5 cm, or each half degree.
    fn stops(&self) -> impl Iterator<Item = f32> {
        let (per_unit, unit) = match self.track {
            Track::Line(_) => (20.0, 1.0),
            Track::Arc { .. } => (2.0, 1_f32.to_radians()),
        };
        let (least, most) = self.limits;
        let steps = (least * per_unit).ceil() as i32..=(most * per_unit).floor() as i32;
        steps.map(move |step| step as f32 / per_unit * unit)
    }

    fn property(&self) -> &'static str {
        self.path
            .split_once(':')
            .map_or(self.path, |(property, _)| property)
    }
}

/// A handle that is being dragged. It keeps to the track that it had when it was grabbed.
pub struct Drag {
    handle: Handle,
    before: Variant,
}

impl Drag {
    pub fn start(handle: Handle) -> Self {
        let before = handle.object.get(handle.property());
        Self { handle, before }
    }

    /// Whether what it edits is still there.
    pub fn is_alive(&self) -> bool {
        self.handle.object.is_instance_valid()
    }

    /// Sets the value whose place has the least `distance` from the pointer. Searching the screen
    /// works from any side, also where a plane to drag in would be seen edge on.
    pub fn follow(&mut self, distance: impl Fn(Vec3) -> Option<f32>) {
        let handle = &mut self.handle;
        let stops = handle
            .stops()
            .filter_map(|stop| Some((distance(handle.place_for(stop))?, stop)));
        if let Some((_, value)) = stops.min_by(|a, b| a.0.total_cmp(&b.0)) {
            handle.object.set_indexed(handle.path, &value.to_variant());
        }
    }

    pub fn cancel(mut self) {
        let property = self.handle.property();
        self.handle.object.set(property, &self.before);
    }

    /// Enters the change in the editor's history.
    pub fn commit(self) {
        let (object, property) = (&self.handle.object, self.handle.property());
        let after = object.get(property);
        let history = EditorInterface::singleton().get_editor_undo_redo();
        if let Some(mut history) = history.filter(|_| after != self.before) {
            history
                .create_action_ex(&format!("Set {property}"))
                .custom_context(object)
                .done();
            history.add_do_property(object, property, &after);
            history.add_undo_property(object, property, &self.before);
            history.commit_action();
        }
    }
}
