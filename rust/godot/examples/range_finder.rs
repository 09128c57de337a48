//! `RangeFinder`: the smallest whole node.

use boresight_core::geometry::Ray;
use boresight_core::snapshot::Snapshot;
use glam::Vec3;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use serde::{Deserialize, Serialize};

use crate::debug::lines::DebugLines;
use crate::physics::cached_ray::{CachedRay, Freshness, RayReading};
use crate::physics::segment::Filter;
use crate::runtime::methods::node_methods;
use crate::runtime::problems::Problems;
use crate::runtime::{Context, Run, Runtime, Setting, Slot, lifecycle};
use crate::scene::convert::Convert;
use crate::scene::watch::DirtyHandle;

/// Measures how far its -Z reaches, smoothly.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct RangeFinder {
    /// The distance when nothing is hit.
    #[export]
    #[init(val = Setting::new(100.0))]
    max_range: Setting<f32>,
    /// The time in which the distance makes up half of a jump.
    #[export]
    #[init(val = Setting::new(0.1))]
    half_life: Setting<f32>,
    /// Draws the ray.
    #[export]
    debug_draw: Setting<bool>,

    runtime: Slot<RangeFinderRuntime>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for RangeFinder {
    fn on_notification(&mut self, what: Node3DNotification) {
        lifecycle::notify(self, what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        Self::get_setup_problems(self.to_gd())
    }
}

#[godot_api]
impl RangeFinder {
    /// In metres.
    #[func(gd_self)]
    fn get_distance(this: Gd<Self>) -> f32 {
        this.run(|finder, _| finder.state.distance.unwrap_or(finder.max_range))
    }
}

node_methods!(RangeFinder, RangeFinderRuntime);

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct RangeState {
    distance: Option<f32>,
}

impl Snapshot for RangeState {
    const TAG: [u8; 4] = *b"BSrf";
    const VERSION: u8 = 1;

    fn is_sound(&self) -> bool {
        self.distance.is_none_or(f32::is_finite)
    }
}

#[derive(Default)]
pub struct RangeFinderRuntime {
    max_range: f32,
    half_life: f32,
    debug_draw: bool,
    ray: CachedRay,
    state: RangeState,
}

impl Runtime for RangeFinderRuntime {
    type Node = RangeFinder;
    type State = RangeState;

    const PROCESSES: bool = true;

    fn configure(&mut self, node: &RangeFinder, changed: &DirtyHandle) {
        self.max_range = node.max_range.read(changed);
        self.half_life = node.half_life.read(changed);
        self.debug_draw = node.debug_draw.read(changed);
    }

    fn problems(&mut self, _cx: &mut Context<RangeFinder>) -> Problems {
        let mut problems = Problems::default();
        problems.check_amounts(&[("max_range", self.max_range), ("half_life", self.half_life)]);
        problems
    }

    fn save(&self) -> RangeState {
        self.state
    }

    fn restore(&mut self, state: RangeState, _cx: &mut Context<RangeFinder>) {
        self.state = state;
    }

    fn leave_tree(&mut self, _cx: &mut Context<RangeFinder>) {
        self.ray = CachedRay::default();
    }

    fn end_tick(&mut self, cx: &mut Context<RangeFinder>) {
        self.sample(cx);
    }

    fn end_process(&mut self, cx: &mut Context<RangeFinder>) {
        let Some(RayReading { line, depth, .. }) = self.sample(cx) else {
            return;
        };
        let half_lives = cx.node.get_process_delta_time() as f32 / self.half_life.max(1e-6);
        let gap = self.state.distance.map_or(0.0, |shown| shown - depth);
        let distance = depth + gap * (-half_lives).exp2();
        self.state.distance = Some(distance);
        if cx.draws(self.debug_draw) {
            let mut lines = DebugLines::default();
            lines.line(line.origin, line.at(distance), Color::GREEN);
            cx.draw(lines);
        }
    }
}

impl RangeFinderRuntime {
    fn sample(&mut self, cx: &mut Context<RangeFinder>) -> Option<RayReading> {
        self.problems(cx).into_result().ok()?;
        let line = Ray::along(&cx.node.get_global_transform().convert(), Vec3::NEG_Z)?;
        let (ray, range, filter) = (&mut self.ray, self.max_range, Filter::default());
        Some(ray.read(cx.node, line, range, filter, Freshness::Now, cx.now))
    }
}
