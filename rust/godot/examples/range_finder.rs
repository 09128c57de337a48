//! `RangeFinder`: the smallest whole node.

use boresight_core::geometry::Ray;
use boresight_core::motion::Elapsed;
use boresight_core::snapshot::Snapshot;
use glam::Vec3;
use godot::prelude::*;

use crate::debug::lines::DebugLines;
use crate::physics::cached_ray::{CachedRay, Freshness, RayReading};
use crate::runtime::{Context, Pace, Run, Runtime, node_methods};
use crate::runtime::{class::class, property::Amount};
use crate::scene::convert::Convert;

class! {
    /// Measures how far its -Z reaches, smoothly.
    #[class(base = Node3D)]
    pub struct RangeFinder {
        /// The distance when nothing is hit.
        #[export]
        max_range: Amount = 100.0,
        /// The time in which the distance makes up half of a jump.
        #[export]
        half_life: Amount = 0.1,
        /// Draws the ray.
        #[export]
        debug_draw: bool = false,
    }
}

#[godot_api]
impl RangeFinder {
    /// In metres.
    #[func(gd_self)]
    fn get_distance(this: Gd<Self>) -> f32 {
        this.run(|finder, cx| finder.distance.0.unwrap_or(cx.props.max_range))
    }
}

node_methods!(RangeFinder: INode3D(Node3DNotification), Finder);

#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub struct Distance(Option<f32>);

impl Snapshot for Distance {
    const TAG: [u8; 4] = *b"BSrf";
    const VERSION: u8 = 1;

    fn is_sound(&self) -> bool {
        self.0.is_none_or(f32::is_finite)
    }
}

#[derive(Default)]
pub struct Finder {
    ray: CachedRay,
    distance: Distance,
}

impl Runtime for Finder {
    type Node = RangeFinder;
    type State = Distance;
    const PACE: Pace = Pace::Frames;

    fn save(&self) -> Distance {
        self.distance
    }

    fn restore(&mut self, state: Distance, _cx: &mut Context<RangeFinder>) {
        self.distance = state;
    }

    fn tick(&mut self, cx: &mut Context<RangeFinder>) {
        self.read(cx);
    }

    fn frame(&mut self, cx: &mut Context<RangeFinder>, elapsed: Elapsed) {
        let Some(ray) = self.read(cx) else { return };
        let kept = (-elapsed.frames / cx.props.half_life.max(1e-6)).exp2();
        let gap = self.distance.0.map_or(0.0, |shown| shown - ray.depth);
        let distance = *self.distance.0.insert(ray.depth + gap * kept);
        if cx.draws(cx.props.debug_draw) {
            let mut lines = DebugLines::default();
            lines.line(ray.line.origin, ray.line.at(distance), Color::GREEN);
            cx.draw(lines);
        }
    }
}

impl Finder {
    fn read(&mut self, cx: &mut Context<RangeFinder>) -> Option<RayReading> {
        cx.report(cx.bad_values);
        let line = Ray::along(&cx.node.get_global_transform().convert(), Vec3::NEG_Z);
        let line = line.filter(|_| cx.bad_values.is_empty())?;
        let (ray, range, filter) = (&mut self.ray, cx.props.max_range, Default::default());
        Some(ray.read(cx.node, line, range, filter, Freshness::Now, cx.now))
    }
}
