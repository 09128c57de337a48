//! The `AimAssistParameters` resource.

use boresight_core::attack::{AttackSettings, TrackingLimits};
use boresight_core::targeting::{Priority, Ranking};
use glam::{Affine3A, EulerRot, Quat};
use godot::classes::{
    ConcavePolygonShape3D, HeightMapShape3D, SeparationRayShape3D, Shape3D, WorldBoundaryShape3D,
};
use godot::prelude::*;

use crate::runtime::problems::{Problem, Problems};
use crate::scene::convert::Convert;

/// How an [AttackAimAssist] helps one attack.
///
/// Give each attack its own, and keep it in the state's `aim_assist_parameters`.
#[derive(GodotClass, Clone)]
#[class(init, tool, base = Resource)]
pub struct AimAssistParameters {
    /// False: this attack gets no assist.
    #[export]
    #[init(val = true)]
    pub(super) enabled: bool,

    /// The volume to search. It must be convex.
    #[export_group(name = "Search")]
    #[export]
    shape: Option<Gd<Shape3D>>,
    /// Moves the shape from the character's centre. -Z is ahead.
    #[export]
    #[var(hint = NONE, hint_string = "suffix:m")]
    position_offset: Vector3,
    /// Turns the shape about its own middle, as a [Node3D]'s rotation does.
    #[export]
    #[var(hint = RANGE, hint_string = "-360,360,0.1,or_less,or_greater,radians_as_degrees")]
    rotation_offset: Vector3,
    /// A target further round than this, to either side, is passed over.
    #[export(range = (0.0, 180.0, 0.1, radians_as_degrees))]
    #[init(val = 60_f32.to_radians())]
    pub max_angle: f32,
    /// Measures angles about the character's up axis, so that a tall or near target is not lost.
    #[export]
    #[init(val = true)]
    pub(super) planar: bool,
    /// Passes over a target that a body on [member AttackAimAssist.obstacle_mask] hides.
    #[export]
    #[init(val = true)]
    pub(super) require_line_of_sight: bool,

    /// What counts most: [constant PRIORITY_DISTANCE] or [constant PRIORITY_ALIGNMENT].
    #[export_group(name = "Ranking")]
    #[export(enum = (Distance, Alignment))]
    priority: i64,
    /// By distance: of the targets within this of the nearest, the best aligned wins.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.5)]
    similar_distance: f32,
    /// By alignment: of the targets within this of the best aligned, the nearest wins.
    #[export(range = (0.0, 45.0, 0.1, or_greater, radians_as_degrees))]
    #[init(val = 5_f32.to_radians())]
    similar_angle: f32,
    /// For this long after it was picked, the last target comes first while it is still a
    /// candidate. It keeps a combo on one enemy.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    pub(super) keep_target_time: f32,

    /// How long the turn to the target takes. 0 faces it at once, or in a warp, as the clip's root
    /// travels.
    #[export_group(name = "Closing in")]
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    turn_time: f32,
    /// From the character's centre to the target's surface, when the blow lands.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 1.2)]
    pub reach: f32,
    /// The furthest that the character may travel, on top of [member root_travel]. 0: no lunge.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
    pub max_lunge: f32,
    /// From the call to the blow.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = 0.2)]
    pub hit_time: f32,
    /// The speed that [method AttackAimAssist.try_slide_forward] gives.
    #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m/s"))]
    pub(super) slide_speed: f32,
    /// How far the clip's root has gone when the blow lands. Above 0, the character closes in by
    /// [method AttackAimAssist.warp_root_motion], and not by a lunge.
    #[export(range = (0.0, 5.0, 0.001, or_greater, suffix = "m"))]
    pub root_travel: f32,
    /// The lunge also climbs and dives, for air attacks.
    #[export]
    vertical_lunge: bool,

    /// Keeps facing the target until the blow, even with no lunge.
    #[export_group(name = "Tracking")]
    #[export]
    track_target: bool,
    /// In radians a second, for the first turn and for the tracking. 0: no limit.
    #[export(range = (0.0, 1440.0, 1.0, or_greater, radians_as_degrees, suffix = "°/s"))]
    max_turn_speed: f32,
    /// For this long before [member hit_time], it no longer follows the target, so that it can be
    /// dodged. It goes on to where the target was heading.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    commit_time: f32,
    /// 0: no limit.
    #[export(range = (0.0, 40.0, 0.1, or_greater, suffix = "m/s"))]
    max_lunge_speed: f32,
}

#[godot_api]
impl AimAssistParameters {
    /// The nearest target, for melee.
    #[constant]
    const PRIORITY_DISTANCE: i64 = 0;
    /// The best aligned target, for ranged attacks.
    #[constant]
    const PRIORITY_ALIGNMENT: i64 = 1;
}

impl AimAssistParameters {
    /// A copy of the parameters that `attack` is or has. `None` if the attack wants no assist.
    pub(super) fn of(attack: &Variant, needs_shape: bool) -> Result<Option<Self>, Problems> {
        let object = attack.try_to::<Gd<Object>>().map_err(|_| {
            Problem::new(
                "The attack is null or has been freed. Pass an AimAssistParameters, \
                 or a state with one in aim_assist_parameters.",
            )
        })?;
        let named = |problems: Problems| match object.is_instance_valid() {
            true => problems.within(&format!("The attack \"{}\"", name_of(&object))),
            false => problems,
        };
        let resource = (object.clone().try_cast::<Self>().ok())
            .or_else(|| object.get("aim_assist_parameters").try_to().ok())
            .ok_or_else(|| {
                let text = "it has no parameters. Put an AimAssistParameters in its \
                            aim_assist_parameters. For no assist, turn that one's enabled off.";
                named(Problem::new(text).into())
            })?;
        let parameters = resource.bind().clone();
        if !parameters.enabled {
            return Ok(None);
        }
        parameters.check(needs_shape).into_result().map_err(named)?;
        Ok(Some(parameters))
    }

    /// The shape, and its place in a space in which -Z is ahead.
    pub(super) fn volume(&self) -> Option<(&Gd<Shape3D>, Affine3A)> {
        let Vector3 { x, y, z } = self.rotation_offset;
        let rotation = Quat::from_euler(EulerRot::YXZ, y, x, z);
        let offset = Affine3A::from_rotation_translation(rotation, self.position_offset.convert());
        Some((self.shape.as_ref()?, offset))
    }

    /// For a character of this `radius`.
    pub(super) fn plan(&self, radius: f32) -> AttackSettings {
        AttackSettings {
            turn_time: self.turn_time,
            reach: self.reach,
            max_lunge: self.max_lunge,
            hit_time: self.hit_time,
            root_travel: self.root_travel,
            track_target: self.track_target,
            radius,
            limits: TrackingLimits {
                max_turn_speed: self.max_turn_speed,
                commit_time: self.commit_time,
                max_speed: self.max_lunge_speed,
                vertical: self.vertical_lunge,
            },
        }
    }

    pub(super) fn ranking(&self) -> Ranking {
        Ranking {
            priority: match self.priority {
                Self::PRIORITY_ALIGNMENT => Priority::Alignment,
                _ => Priority::Distance,
            },
            similar_distance: self.similar_distance,
            similar_angle: self.similar_angle,
        }
    }

    fn check(&self, needs_shape: bool) -> Problems {
        let mut problems = Problems::default();
        problems.check_amounts(&[
            ("max_angle", self.max_angle),
            ("similar_distance", self.similar_distance),
            ("similar_angle", self.similar_angle),
            ("keep_target_time", self.keep_target_time),
            ("turn_time", self.turn_time),
            ("reach", self.reach),
            ("max_lunge", self.max_lunge),
            ("hit_time", self.hit_time),
            ("slide_speed", self.slide_speed),
            ("root_travel", self.root_travel),
            ("max_turn_speed", self.max_turn_speed),
            ("commit_time", self.commit_time),
            ("max_lunge_speed", self.max_lunge_speed),
        ]);
        problems.check_choice(
            "priority",
            self.priority,
            &["PRIORITY_DISTANCE", "PRIORITY_ALIGNMENT"],
        );
        if !(self.position_offset.convert().length() < 1e6 && self.rotation_offset.is_finite()) {
            problems.add("position_offset or rotation_offset is huge or not finite. Set both to ordinary values.");
        }
        match &self.shape {
            _ if !needs_shape => {}
            None => problems.add(
                "it has no shape. Give its parameters a SphereShape3D or a BoxShape3D to search.",
            ),
            Some(shape) if !has_volume(shape) => problems.add(format!(
                "its shape is a {}, and only a convex volume can be searched. \
                 Use a sphere, box, capsule, cylinder or convex polygon.",
                shape.get_class()
            )),
            Some(_) => {}
        }
        problems
    }
}

fn has_volume(shape: &Gd<Shape3D>) -> bool {
    match_class! { shape.clone(),
        _ @ ConcavePolygonShape3D => false,
        _ @ HeightMapShape3D => false,
        _ @ WorldBoundaryShape3D => false,
        _ @ SeparationRayShape3D => false,
        _ => true,
    }
}

fn name_of(attack: &Gd<Object>) -> String {
    let name = match_class! { attack.clone(),
        node @ Node => GString::from(&node.get_name()),
        resource @ Resource => resource.get_path(),
        _ => GString::new(),
    };
    if name.is_empty() {
        attack.get_class()
    } else {
        name
    }
    .to_string()
}
