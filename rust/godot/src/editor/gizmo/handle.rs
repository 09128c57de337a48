//! A dot that is dragged to set a number.

use boresight_core::geometry::Ray;
use glam::{Quat, Vec3};
use godot::prelude::*;

use crate::editor::history;
use crate::setup::property::Property;

/// The path of the tip of `arm`, as it turns about an `axis` through `apex`.
#[derive(Clone, Copy, PartialEq)]
pub struct Arc {
    pub apex: Vec3,
    pub arm: Vec3,
    pub axis: Vec3,
}

impl Arc {
    pub fn new(apex: Vec3, arm: Vec3, axis: Vec3) -> Self {
        Self { apex, arm, axis }
    }

    pub fn at(&self, angle: f32) -> Vec3 {
        self.apex + Quat::from_axis_angle(self.axis, angle) * self.arm
    }
}

/// Where a handle is for each value, which is a distance along a line or an angle along an arc.
#[derive(Clone, Copy, PartialEq)]
pub enum Track {
    Line(Ray),
    Arc(Arc),
}

impl Track {
    pub fn line(origin: Vec3, direction: Vec3) -> Self {
        Self::Line(Ray { origin, direction })
    }

    fn at(&self, value: f32) -> Vec3 {
        match self {
            Self::Line(ray) => ray.at(value),
            Self::Arc(arc) => arc.at(value),
        }
    }
}

/// The least and the most that a drag can set, in metres or degrees.
pub type Limits = (f32, f32);

#[derive(Clone, PartialEq)]
pub struct Handle {
    pub property: Property<f32>,
    /// Which part of a vector it sets, such as `:y`. Empty for a plain number.
    pub component: &'static str,
    pub track: Track,
    pub limits: Limits,
    pub color: Color,
}

impl Handle {
    pub fn place(&self) -> Vec3 {
        self.track.at(self.property.value)
    }

    pub fn label(&self) -> String {
        let (path, value) = (self.path(), self.property.value);
        match self.track {
            Track::Line(_) => format!("{path} {value:.2} m"),
            Track::Arc(_) => format!("{path} {:.1}°", value.to_degrees()),
        }
    }

    fn path(&self) -> String {
        [self.property.name, self.component].concat()
    }

    /// The round values that a drag can set: each 5 cm, or each half degree.
    fn stops(&self) -> impl Iterator<Item = f32> {
        let (per_unit, unit) = match self.track {
            Track::Line(_) => (20.0, 1.0),
            Track::Arc(_) => (2.0, 1_f32.to_radians()),
        };
        let (least, most) = self.limits;
        let steps = (least * per_unit).ceil() as i32..=(most * per_unit).floor() as i32;
        steps.map(move |step| step as f32 / per_unit * unit)
    }
}

/// A handle that is being dragged. It keeps to the track that it had when it was grabbed.
///
/// Each method gives `None` if what it edits has been freed.
pub struct Drag {
    handle: Handle,
    before: Property<Variant>,
}

impl Drag {
    pub fn start(handle: Handle) -> Option<Self> {
        let mut before = handle.property.untyped();
        before.value = before.object()?.get(before.name);
        Some(Self { handle, before })
    }

    /// Sets the value whose place has the least `distance` from the pointer. Searching the screen
    /// works from any side, also where a plane to drag in would be seen edge on.
    pub fn follow(&self, distance: impl Fn(Vec3) -> Option<f32>) -> Option<()> {
        let (handle, mut object) = (&self.handle, self.before.object()?);
        let stops = (handle.stops()).filter_map(|it| Some((distance(handle.track.at(it))?, it)));
        if let Some((_, value)) = stops.min_by(|a, b| a.0.total_cmp(&b.0)) {
            object.set_indexed(&handle.path(), &value.to_variant());
        }
        Some(())
    }

    pub fn cancel(self) -> Option<()> {
        self.before.object().map(|_| self.before.restore())
    }

    /// Enters the change in the editor's history.
    pub fn commit(self) -> Option<()> {
        let Self { before, .. } = self;
        let after = before.object()?.get(before.name);
        if after != before.value {
            history::set(&format!("Set {}", before.name), &before, &after);
        }
        Some(())
    }
}
