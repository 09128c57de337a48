//! What an `AimRay` does.

use boresight_core::Timeline;
use boresight_core::aim::{AimSmoothing, SightState};
use boresight_core::geometry::Ray;
use glam::Vec3;
use godot::classes::{Camera3D, CollisionObject3D};
use godot::prelude::*;

use super::ray::AimRay;
use super::view::{camera_line, eye_line};
use crate::shared::drawn::Drawn;
use crate::shared::frame::{EndOfTick, Now};
use crate::shared::link::{Link, body_of};
use crate::shared::live::{Slot, Worker};
use crate::shared::problems::{Problem, Problems, Reporter};
use crate::shared::rollback::check_delta;
use crate::shared::sounder::{Freshness, Reading, Sounder};
use crate::shared::tracer::{Filter, Tracer, can_query, physics_is_threaded};
use crate::shared::watch::{Cached, Watch};

const CAMERA_NODE: Link = Link {
    property: "camera_node",
    wanted: "the player's Camera3D, or aim from the eyes: clear it and use SOURCE_AUTO",
};

/// The node's properties.
#[derive(Default)]
pub struct Config {
    pub source: i64,
    pub camera_node: Option<NodePath>,
    pub max_range: f32,
    pub smoothing_half_life: f32,
    pub filter: Filter,
}

pub struct Sighter {
    node: Gd<AimRay>,
    config: Config,
    scene: Cached<Scene>,
    /// Boxed, since only a player's ray has one.
    camera: Cached<Box<(Gd<Camera3D>, Drawn)>>,
    exceptions: Vec<(InstanceId, Rid)>,
    sounder: Sounder,
    smoothing: Timeline<AimSmoothing>,
    /// The last frame whose time the smoothing has been given.
    smoothed_in: Option<u64>,
    uses_camera: bool,
    /// The last frame in which a corrector had no use for this ray, and in which one had.
    idle_in: Option<u64>,
    wanted_in: Option<u64>,
    /// Whether a corrector has wanted a fresh trace since the last tick.
    owes_trace: bool,
    /// Whether a script has asked at a time when no ray could be cast.
    asked_between_ticks: bool,
    end_of_tick: EndOfTick,
    pub reporter: Reporter,
}

/// What depends on the node's place in the tree.
struct Scene {
    eyes: Drawn,
    tracer: Tracer,
}

impl Worker for Sighter {
    type Node = AimRay;

    fn new(node: Gd<AimRay>) -> Self {
        Self {
            reporter: Reporter::new(node.clone().upcast()),
            node,
            config: Config::default(),
            scene: Cached::default(),
            camera: Cached::default(),
            exceptions: Vec::new(),
            sounder: Sounder::default(),
            smoothing: Timeline::default(),
            smoothed_in: None,
            uses_camera: false,
            idle_in: None,
            wanted_in: None,
            owes_trace: false,
            asked_between_ticks: false,
            end_of_tick: EndOfTick::default(),
        }
    }

    fn slot(node: &AimRay) -> &Slot<Self> {
        &node.worker
    }

    fn configure(&mut self, node: &AimRay, watch: &Watch) {
        let old = std::mem::replace(&mut self.config, node.config(watch));
        if old.camera_node != self.config.camera_node {
            self.camera.expire();
        }
    }
}

impl Sighter {
    /// The line of sight and where it ends. `None`, with a message, if the set-up allows neither.
    fn read(&mut self, freshness: Freshness, now: Now) -> Option<Reading> {
        let line = self.checked_line(now)?;
        let Config {
            max_range, filter, ..
        } = self.config;
        let tracer = &mut self.scene.get_mut()?.tracer;
        Some(
            self.sounder
                .read(tracer, line, max_range, filter, freshness, now),
        )
    }

    /// A reading for a corrector on `character`. A ray that is not under a body takes that
    /// character for its own.
    pub fn read_for(
        &mut self,
        character: &Gd<Node>,
        freshness: Freshness,
        now: Now,
    ) -> Option<Reading> {
        self.scene()?;
        if self.wanted_in.is_none() && self.scene()?.tracer.adopt(character) {
            self.sounder.expire();
        }
        match freshness {
            Freshness::Now => (self.wanted_in, self.owes_trace) = (Some(now.frame), true),
            Freshness::Recent => self.rest(now),
        }
        self.read(freshness, now)
    }

    /// A reading for a script, which always gets finite values.
    pub fn answer(&mut self) -> Reading {
        let now = Now::get();
        self.asked_between_ticks |= !can_query(now);
        self.read(Freshness::Now, now).unwrap_or_else(|| {
            let eyes = self.scene().map(|scene| scene.eyes.transform(now));
            Reading::empty(eyes.as_ref().and_then(eye_line).unwrap_or(Ray {
                origin: Vec3::ZERO,
                direction: Vec3::NEG_Z,
            }))
        })
    }

    /// Has the next reading trace again.
    pub fn expire(&mut self) {
        self.sounder.expire();
    }

    /// Runs the smoothing on by one tick.
    pub fn step(&mut self, delta: f64) {
        match check_delta(delta) {
            Ok(dt) => {
                let now = Now::get();
                self.smoothing.tick(now.frame, dt);
                self.checked_line(now);
                self.expire();
            }
            Err(problem) => self.reporter.report_call(problem),
        }
    }

    pub fn trace_again(&mut self) {
        self.sounder.expire();
        self.answer();
    }

    /// Says that a corrector has no use for the ray in this frame.
    pub fn rest(&mut self, now: Now) {
        self.idle_in = Some(now.frame);
    }

    /// With threaded physics, a question between ticks needs a trace from the tick before it. Only
    /// a ray whose corrector is at rest, and that nothing else is likely to ask, can do without.
    pub fn tick(&mut self) {
        let is_wanted = std::mem::take(&mut self.owes_trace) || self.idle_in <= self.wanted_in;
        if is_wanted || self.asked_between_ticks || self.uses_camera {
            self.end_of_tick.request(&self.node, |sighter: &mut Self| {
                sighter.read(Freshness::Now, Now::get());
            });
        }
    }

    pub fn uses_camera(&self) -> bool {
        self.uses_camera
    }

    /// The camera that the last line of sight came from, if one did.
    pub fn camera(&self) -> Option<&Gd<Camera3D>> {
        Some(&self.camera.get().filter(|_| self.uses_camera)?.0)
    }

    /// What casts the rays, and what they can hit.
    pub fn tracer(&mut self) -> Option<(&mut Tracer, Filter)> {
        let filter = self.config.filter;
        Some((&mut self.scene()?.tracer, filter))
    }

    pub fn problems(&mut self) -> PackedStringArray {
        let mut problems = Problems::default();
        self.line(Now::get(), &mut problems);
        self.reporter.messages(&problems)
    }

    pub fn enter_tree(&mut self) {
        self.restore(SightState::default());
        self.camera.expire();
        self.reporter.entered_tree();
    }

    pub fn reset_interpolation(&self) {
        if let Some(scene) = self.scene.get() {
            scene.eyes.reset_interpolation();
        }
    }

    pub fn state(&self) -> SightState {
        let mut state = SightState::default();
        // Where a ray can be cast at any time, an old one is of no use.
        state.sounding = self.sounder.sounding().filter(|_| physics_is_threaded());
        state.smoothing = *self.smoothing.lasting_state();
        state
    }

    pub fn restore(&mut self, state: SightState) {
        self.sounder = Sounder::holding(state.sounding);
        self.smoothing.restart(state.smoothing);
    }

    pub fn set_exception(&mut self, object: Option<Gd<CollisionObject3D>>, excepted: bool) {
        let Some(object) = object else {
            let problem = Problem::new("An exception is null. Pass a body or an area.");
            return self.reporter.report_call(problem);
        };
        let changed = object.instance_id();
        (self.exceptions).retain(|&(id, _)| id != changed && id.lookup_validity());
        if excepted {
            self.exceptions.push((changed, object.get_rid()));
        }
        if let Some(scene) = self.scene.get_mut() {
            (scene.tracer).set_exceptions(self.exceptions.iter().map(|&(_, rid)| rid));
        }
        self.sounder.expire();
    }

    pub fn checked_line(&mut self, now: Now) -> Option<Ray> {
        let mut problems = Problems::default();
        let line = self.line(now, &mut problems);
        self.reporter.report(&problems, now);
        line
    }

    fn scene(&mut self) -> Option<&mut Scene> {
        let find = |watch: &mut Watch| {
            let node = self.node.clone().upcast::<Node3D>();
            if !node.is_inside_tree() {
                return Err(());
            }
            watch.node(&node);
            self.wanted_in = None;
            let mut tracer = Tracer::new(&node, body_of(&node));
            tracer.set_exceptions(self.exceptions.iter().map(|&(_, rid)| rid));
            let eyes = Drawn::new(node);
            Ok(Scene { eyes, tracer })
        };
        self.scene.get_or_find(find).ok()
    }

    fn line(&mut self, now: Now, problems: &mut Problems) -> Option<Ray> {
        problems.check_amounts(&[
            ("max_range", self.config.max_range),
            ("smoothing_half_life", self.config.smoothing_half_life),
        ]);
        let sources = ["SOURCE_AUTO", "SOURCE_CAMERA", "SOURCE_EYES"];
        problems.check_choice("source", self.config.source, &sources);
        let settings_hold = problems.is_empty();
        let eyes = self.scene()?.eyes.transform(now);

        let Config {
            source,
            camera_node,
            ..
        } = &self.config;
        let needs_camera = *source == AimRay::SOURCE_CAMERA;
        let camera = if needs_camera || *source == AimRay::SOURCE_AUTO && camera_node.is_some() {
            problems.note(self.camera.get_or_find(|watch| {
                let path = camera_node.clone().unwrap_or_default();
                let camera: Result<Gd<Camera3D>, _> = CAMERA_NODE.find(&self.node, &path, watch);
                camera.map(|camera| Box::new((camera.clone(), Drawn::new(camera))))
            }))
        } else {
            None
        };
        let camera =
            (camera.map(Box::as_mut)).filter(|(camera, _)| needs_camera || camera.is_current());
        self.uses_camera = camera.is_some();
        let line = match camera {
            Some((camera, drawn)) => {
                camera_line(camera, &drawn.transform(now), eyes.translation.into())
            }
            None if needs_camera => return None,
            None => eye_line(&eyes),
        };
        if line.is_none() {
            problems.add(
                "Its transform, or its camera's, has a zero scale or a NaN. \
                 Mend the script or clip that sets it.",
            );
        }
        Some(self.smooth(line.filter(|_| settings_hold)?, now))
    }

    fn smooth(&mut self, line: Ray, now: Now) -> Ray {
        let half_life = self.config.smoothing_half_life;
        if half_life == 0.0 || self.uses_camera {
            if self.smoothed_in.take().is_some() {
                self.smoothing.restart(AimSmoothing::default());
            }
            return line;
        }
        // It is read only when asked, so the frames in between count too.
        let frames =
            (self.smoothed_in.replace(now.frame)).map_or(1, |last| now.frame.saturating_sub(last));
        let delta = match frames > 0 && self.node.can_process() {
            true => frames as f32 * self.node.get_process_delta_time() as f32,
            false => 0.0,
        };
        let (&(mut smoothing), dt) = self.smoothing.begin(now.frame, delta);
        let direction = smoothing.step(line.direction, half_life, dt);
        self.smoothing.finish(smoothing);
        Ray { direction, ..line }
    }
}
