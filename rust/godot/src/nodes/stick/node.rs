//! The `StickAimAssist` node, as scripts and the inspector see it.

use boresight_core::stick::{StickAssist, StickInput};
use glam::Vec2;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::runtime::{Config, StickRuntime};
use crate::physics::rules::TargetRules;
use crate::runtime::methods::node_methods;
use crate::runtime::{Run, Setting, Slot, lifecycle};
use crate::scene::watch::DirtyHandle;

/// Makes aiming with a gamepad fair: the look slows over a target, and partly follows it.
///
/// It changes only the look input, so it fits any camera rig. Pass each frame's turn through
/// [method adjust_look]. With both sticks at rest the view never moves, and it never turns against
/// the stick.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct StickAimAssist {
    /// The player's [AimRay]. Its line of sight is the crosshair.
    #[export(node_path = ("AimRay"))]
    pub aim_node: Setting<NodePath>,
    /// Scales [member slowdown] and [member tracking], for the game's options menu. 0 returns the
    /// look untouched, and searches for nothing.
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    #[init(val = Setting::new(StickAssist::default().strength))]
    pub strength: Setting<f32>,
    /// Shows the two angles as rings, the target in green, and why each other collider near the
    /// crosshair is not one.
    #[export]
    pub debug_draw: Setting<bool>,

    /// The share of the look that is taken away over a target. A tenth always gets through.
    #[export_group(name = "Feel")]
    #[export(range = (0.0, 0.9, 0.01))]
    #[init(val = Setting::new(StickAssist::default().slowdown))]
    pub slowdown: Setting<f32>,
    /// The share of the target's motion across the view that is followed, whether it moves or the
    /// player does.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Setting::new(StickAssist::default().tracking))]
    pub tracking: Setting<f32>,
    /// The help is full within this of the target's edge. It shrinks as the camera zooms in from a
    /// field of view of 75°.
    #[export(range = (0.0, 30.0, 0.1, radians_as_degrees))]
    #[init(val = Setting::new(StickAssist::default().inner_angle))]
    pub inner_angle: Setting<f32>,
    /// There is no help beyond this from the target's edge. It shrinks as [member inner_angle] does.
    #[export(range = (0.0, 30.0, 0.1, radians_as_degrees))]
    #[init(val = Setting::new(StickAssist::default().outer_angle))]
    pub outer_angle: Setting<f32>,
    /// A target that is further away gets no help.
    #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = Setting::new(StickAssist::default().max_range))]
    pub max_range: Setting<f32>,

    /// The physics layers that targets are on.
    #[export_group(name = "Targets")]
    #[export(flags_3d_physics)]
    #[init(val = Setting::new(1))]
    pub collision_mask: Setting<i64>,
    /// Whether an [Area3D] can be a target. One that the player's eyes are inside never is.
    #[export]
    #[init(val = Setting::new(true))]
    pub collide_with_areas: Setting<bool>,
    /// Whether a body can be a target. The ground and the level's meshes never are.
    #[export]
    pub collide_with_bodies: Setting<bool>,
    /// Counts all the hurtboxes of one enemy once. The target is then their nearest body, or else
    /// the nearest node in [member target_group], or else the root of their scene.
    #[export]
    pub targets_are_actors: Setting<bool>,
    /// The physics layers of bodies that block sight. The player's and the targets' own don't.
    #[export(flags_3d_physics)]
    #[init(val = Setting::new(1))]
    pub obstacle_mask: Setting<i64>,
    /// If set, a target must be in this group.
    #[export]
    pub target_group: Setting<StringName>,
    /// If set, it is called with a target that passes the other rules, and returns whether to
    /// keep it. The nearest to the crosshair is asked about first. It is for teams and the dead.
    #[var]
    #[init(val = Setting::new(Callable::invalid()))]
    pub target_filter: Setting<Callable>,

    runtime: Slot<StickRuntime>,
    base: Base<Node>,
}

#[godot_api]
impl INode for StickAimAssist {
    fn on_notification(&mut self, what: NodeNotification) {
        lifecycle::notify(self, what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        Self::get_setup_problems(self.to_gd())
    }
}

#[godot_api]
impl StickAimAssist {
    /// Emitted from [method adjust_look] when it helps with another target than before. `target` is
    /// null if there is none.
    #[signal]
    pub(super) fn target_changed(target: Option<Gd<Node3D>>);

    /// The turn to make in place of `look`. Both are in radians: x is yaw, positive to the left,
    /// and y is pitch, positive up.
    ///
    /// `move_input` is the other stick, after its dead zone: while either stick is in use, the view
    /// follows the target. Call it once in every frame or in every physics tick, also while the
    /// sticks are at rest, with the `delta` of that.
    #[func(gd_self)]
    pub fn adjust_look(this: Gd<Self>, look: Vector2, move_input: Vector2, delta: f32) -> Vector2 {
        let [look, movement] = [look, move_input].map(|stick| Vec2::new(stick.x, stick.y));
        let input = StickInput { look, movement };
        let survey = this.run(|stick, cx| stick.begin(input, delta, cx));
        let turn = survey.and_then(|mut survey| {
            // The game's filter runs here, with nothing borrowed.
            survey.choose();
            this.try_run(|stick, cx| stick.finish(survey, input, delta, cx))
        });
        let turn = turn.unwrap_or(if look.is_finite() { look } else { Vec2::ZERO });
        Vector2::new(turn.x, turn.y)
    }

    /// The collider or the actor that the last [method adjust_look] helped with, or null.
    #[func(gd_self)]
    pub fn get_target(this: Gd<Self>) -> Option<Gd<Node3D>> {
        this.run(|stick, _| stick.target())
    }
}

node_methods!(StickAimAssist, StickRuntime);

impl StickAimAssist {
    pub(super) fn config(&self, changed: &DirtyHandle) -> Config {
        Config {
            aim_node: self.aim_node.read(changed),
            assist: StickAssist {
                max_range: self.max_range.read(changed),
                inner_angle: self.inner_angle.read(changed),
                outer_angle: self.outer_angle.read(changed),
                slowdown: self.slowdown.read(changed),
                tracking: self.tracking.read(changed),
                strength: self.strength.read(changed),
            },
            rules: TargetRules {
                mask: self.collision_mask.read(changed) as u32,
                areas: self.collide_with_areas.read(changed),
                bodies: self.collide_with_bodies.read(changed),
                actors: self.targets_are_actors.read(changed),
                obstacle_mask: self.obstacle_mask.read(changed) as u32,
                hurtbox_path: None,
                group: Some(self.target_group.read(changed)).filter(|group| !group.is_empty()),
                filter: self.target_filter.read(changed),
            },
            debug_draw: self.debug_draw.read(changed),
        }
    }
}
