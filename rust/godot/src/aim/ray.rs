//! The `AimRay` node.

use boresight_core::aim::SightState;
use boresight_core::geometry::Ray;
use glam::Vec3;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Camera3D, CollisionObject3D};
use godot::init::is_editor_hint;
use godot::prelude::*;

use super::view::{camera_line, eye_line};
use crate::shared::convert::Convert;
use crate::shared::drawn::Drawn;
use crate::shared::frame::{EndOfTick, Now};
use crate::shared::link::{Link, body_of};
use crate::shared::problems::{Problem, Problems, Reporter};
use crate::shared::saved_state;
use crate::shared::sounder::{Reading, Sounder};
use crate::shared::tracer::{Filter, Tracer, can_query, physics_is_threaded};
use crate::shared::watch::Cached;

const CAMERA_NODE: Link = Link {
    property: "camera_node",
    wanted: "the player's Camera3D, or aim from the eyes: clear it and use SOURCE_AUTO",
};

/// Finds where a character's shot lands.
///
/// Put it at the character's eyes, with its -Z along the aim that your game already keeps. Point
/// an [AimCorrector] at it, and have your own shot read the same node, so that the two can't
/// disagree. The character's own body, and every collider under that, is never hit.
///
/// It traces when asked, once for all readers. With physics on its own thread it traces in each
/// physics tick, and lays that distance along the present line of sight.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct AimRay {
    /// Where the ray comes from: [constant SOURCE_AUTO], [constant SOURCE_CAMERA] or
    /// [constant SOURCE_EYES].
    #[export(enum = (Auto, Camera, Eyes))]
    source: i64,
    /// The player's camera. The ray goes through the middle of its picture, and starts level with
    /// this node, so that nothing between the camera and the character is aimed at.
    #[export(node_path = ("Camera3D"))]
    #[var(set)]
    camera_node: NodePath,
    /// With no hit, the aim point is this far out.
    #[export(range = (0.0, 1000.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = 100.0)]
    max_range: f32,
    /// The physics layers that the ray hits.
    #[export_group(name = "Collision")]
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: i64,
    /// Whether the ray hits an [Area3D] as it does a body.
    #[export]
    collide_with_areas: bool,

    scene: Cached<Scene>,
    camera: Cached<Drawn<Camera3D>>,
    exceptions: Vec<(InstanceId, Rid)>,
    sounder: Sounder,
    uses_camera: bool,
    /// The last frame in which a corrector had no use for this ray, and in which one had.
    idle_in: Option<u64>,
    wanted_in: Option<u64>,
    /// Whether a script has asked at a time when no ray could be cast.
    asked_between_ticks: bool,
    end_of_tick: EndOfTick,
    reporter: Reporter,
    base: Base<Node3D>,
}

/// What depends on the node's place in the tree.
struct Scene {
    eyes: Drawn,
    tracer: Tracer,
}

#[godot_api]
impl INode3D for AimRay {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                self.reset();
                self.camera.expire();
                self.reporter.entered_tree();
                let traces_in_ticks = physics_is_threaded() && !is_editor_hint();
                self.base_mut().set_process_internal(true);
                self.base_mut()
                    .set_physics_process_internal(traces_in_ticks);
            }
            Node3DNotification::INTERNAL_PROCESS => self.report_setup(),
            Node3DNotification::INTERNAL_PHYSICS_PROCESS if self.needs_ticks() => {
                let this = self.to_gd();
                self.end_of_tick.request(&this, |ray| {
                    ray.read(Now::get());
                });
            }
            Node3DNotification::RESET_PHYSICS_INTERPOLATION => {
                if let Some(scene) = self.scene.get() {
                    scene.eyes.reset_interpolation();
                }
            }
            _ => {}
        }
    }

    #[func(gd_self)]
    fn get_configuration_warnings(mut this: Gd<Self>) -> PackedStringArray {
        this.bind_mut().get_setup_problems()
    }
}

#[godot_api]
impl AimRay {
    /// The camera while it is set and current, and the eyes otherwise. One character scene then
    /// serves the player, remote players and bots.
    #[constant]
    const SOURCE_AUTO: i64 = 0;
    /// Always [member camera_node].
    #[constant]
    const SOURCE_CAMERA: i64 = 1;
    /// Always this node's own -Z.
    #[constant]
    const SOURCE_EYES: i64 = 2;

    /// Where the shot lands, in the world.
    #[func]
    fn get_aim_point(&mut self) -> Vector3 {
        self.answer().point().convert()
    }

    /// Where the ray starts, in the world.
    #[func]
    fn get_aim_origin(&mut self) -> Vector3 {
        self.answer().line.origin.convert()
    }

    /// The way that the ray goes, in the world, with unit length.
    #[func]
    fn get_aim_direction(&mut self) -> Vector3 {
        self.answer().line.direction.convert()
    }

    /// Whether the ray hits anything within [member max_range].
    #[func]
    fn is_colliding(&mut self) -> bool {
        self.answer().normal.is_some()
    }

    /// What the ray hits, or null.
    #[func]
    fn get_collider(&mut self) -> Option<Gd<Object>> {
        Gd::try_from_instance_id(self.answer().collider?).ok()
    }

    /// The normal of the surface that the ray hits, or zero.
    #[func]
    fn get_collision_normal(&mut self) -> Vector3 {
        self.answer().normal.unwrap_or_default().convert()
    }

    /// Lets the ray pass through `object`, such as the vehicle that the character sits in.
    #[func]
    fn add_exception(&mut self, object: Option<Gd<CollisionObject3D>>) {
        self.set_exception(object, true);
    }

    /// Undoes [method add_exception].
    #[func]
    fn remove_exception(&mut self, object: Option<Gd<CollisionObject3D>>) {
        self.set_exception(object, false);
    }

    /// Traces again now. Only needed when the world has changed within a frame and the view has
    /// not. With physics on its own thread, it takes effect only in a physics tick.
    #[func]
    fn force_update(&mut self) {
        self.sounder.expire();
        self.answer();
    }

    /// What is wrong with the set-up, with the fix for each. Empty when all is well.
    #[func]
    pub fn get_setup_problems(&mut self) -> PackedStringArray {
        let mut problems = Problems::default();
        self.line(Now::get(), &mut problems);
        problems.messages(&self.to_gd().upcast())
    }

    /// Drops all history, for a respawn or a teleport.
    #[func]
    fn reset(&mut self) {
        self.sounder = Sounder::default();
    }

    /// All history, for [method load_state].
    #[func]
    fn save_state(&self) -> PackedByteArray {
        let mut state = SightState::default();
        // Where a ray can be cast at any time, an old one is of no use.
        state.sounding = self.sounder.sounding().filter(|_| physics_is_threaded());
        saved_state::save(&state)
    }

    /// Goes back to what [method save_state] returned. Anything else is refused: it returns false,
    /// and nothing changes.
    #[func]
    fn load_state(&mut self, bytes: PackedByteArray) -> bool {
        saved_state::load(&bytes, &self.to_gd().upcast(), &mut self.reporter)
            .map(|state: SightState| self.sounder = Sounder::holding(state.sounding))
            .is_some()
    }

    #[func]
    fn set_camera_node(&mut self, path: NodePath) {
        self.camera_node = path;
        self.camera.expire();
    }
}

impl AimRay {
    /// The line of sight and where it ends. `None`, with a message, if the set-up allows neither.
    pub fn read(&mut self, now: Now) -> Option<Reading> {
        let line = self.checked_line(now)?;
        let (range, filter) = (self.max_range, self.filter());
        let tracer = &mut self.scene.get_mut()?.tracer;
        Some(self.sounder.read(tracer, line, range, filter, now))
    }

    /// As [`Self::read`], for a corrector on `character`. A ray that is not under a body takes
    /// that character for its own.
    pub fn read_for(&mut self, character: &Gd<Node>, now: Now) -> Option<Reading> {
        if self.wanted_in.replace(now.frame).is_none() || self.scene.get().is_none() {
            self.scene()?.tracer.adopt(character);
            self.sounder.expire();
        }
        self.read(now)
    }

    /// Says that a corrector has no use for the ray in this frame.
    pub fn rest(&mut self, now: Now) {
        self.idle_in = Some(now.frame);
    }

    pub fn uses_camera(&self) -> bool {
        self.uses_camera
    }

    /// What casts the rays, and what they can hit.
    pub fn tracer(&mut self) -> Option<(&mut Tracer, Filter)> {
        let filter = self.filter();
        Some((&mut self.scene()?.tracer, filter))
    }

    fn filter(&self) -> Filter {
        Filter {
            mask: self.collision_mask as u32,
            areas: self.collide_with_areas,
        }
    }

    /// A reading for a script, which always gets finite values.
    fn answer(&mut self) -> Reading {
        let now = Now::get();
        self.asked_between_ticks |= !can_query(now);
        self.read(now).unwrap_or_else(|| {
            let eyes = self.scene().map(|scene| scene.eyes.transform(now));
            let line = eyes.as_ref().and_then(eye_line).unwrap_or(Ray {
                origin: Vec3::ZERO,
                direction: Vec3::NEG_Z,
            });
            Reading {
                line,
                depth: 0.0,
                trace: None,
                normal: None,
                collider: None,
            }
        })
    }

    /// With threaded physics, a question between ticks needs a trace from the tick before it. Only
    /// a ray whose corrector is at rest, and that nothing else is likely to ask, can do without.
    fn needs_ticks(&self) -> bool {
        self.idle_in <= self.wanted_in || self.asked_between_ticks || self.uses_camera
    }

    fn scene(&mut self) -> Option<&mut Scene> {
        if self.scene.get().is_none() {
            let node = self.to_gd().upcast::<Node3D>();
            self.wanted_in = None;
            let _ = self.scene.get_or_find(|watch| {
                if !node.is_inside_tree() {
                    return Err(());
                }
                watch.node(&node);
                let mut tracer = Tracer::new(&node, body_of(&node));
                tracer.set_exceptions(self.exceptions.iter().map(|&(_, rid)| rid));
                let eyes = Drawn::new(node);
                Ok(Scene { eyes, tracer })
            });
        }
        self.scene.get_mut()
    }

    fn checked_line(&mut self, now: Now) -> Option<Ray> {
        let mut problems = Problems::default();
        let line = self.line(now, &mut problems);
        Reporter::report(self, |node| &mut node.reporter, &problems, now);
        line
    }

    fn line(&mut self, now: Now, problems: &mut Problems) -> Option<Ray> {
        problems.check_amounts(&[("max_range", self.max_range)]);
        let sources = ["SOURCE_AUTO", "SOURCE_CAMERA", "SOURCE_EYES"];
        problems.check_choice("source", self.source, &sources);
        let settings_hold = problems.is_empty();
        let eyes = self.scene()?.eyes.transform(now);

        let auto = self.source == Self::SOURCE_AUTO;
        let needs_camera = self.source == Self::SOURCE_CAMERA;
        if (needs_camera || auto && !self.camera_node.is_empty()) && self.camera.get().is_none() {
            let host = self.to_gd();
            problems.note(self.camera.get_or_find(|watch| {
                (CAMERA_NODE.find(&host, &self.camera_node, watch)).map(Drawn::new)
            }));
        }
        let camera = self.camera.get_mut();
        let camera = camera.filter(|camera| needs_camera || auto && camera.node.is_current());
        self.uses_camera = camera.is_some();
        let line = match camera {
            Some(camera) => {
                let transform = camera.transform(now);
                camera_line(&camera.node, &transform, eyes.translation.into())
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
        line.filter(|_| settings_hold)
    }

    /// In the game this runs once, so that a ray that nobody reads is checked too.
    fn report_setup(&mut self) {
        let now = Now::get();
        self.checked_line(now);
        if self.reporter.is_listening(now) && !is_editor_hint() {
            self.base_mut().set_process_internal(false);
        }
    }

    fn set_exception(&mut self, object: Option<Gd<CollisionObject3D>>, excepted: bool) {
        let Some(object) = object else {
            let problem = Problem::new("An exception is null. Pass a body or an area.");
            return self.reporter.report_call(&self.to_gd().upcast(), problem);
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
}
