//! Trying a corrector out: playing a clip through a sweep of aims, and measuring the real bones.

use std::cell::Cell;
use std::rc::Rc;

use boresight_core::geometry::Ray;
use glam::{Affine3A, Vec2, Vec3};
use godot::classes::Marker3D;
use godot::classes::node::PhysicsInterpolationMode;
use godot::prelude::*;

use super::pose::{MOMENTS, TrialPose};
use crate::nodes::aim_corrector::AimCorrector;
use crate::runtime::switches::CORRECTION_ENABLED;
use crate::scene::convert::Convert;
use crate::scene::frame::Now;
use crate::scene::interpolation::InterpolatedNode;
use crate::scene::watch::Connections;
use crate::setup::Refusal;
use crate::setup::character::Character;
use crate::setup::clips::Poser;
use crate::setup::edit::Edit;
use crate::setup::muzzle::{self, MuzzleMarker};
use crate::setup::property::property;
use crate::setup::required::RequiredNodes;
use crate::skeleton::bones::update_now;
use crate::skeleton::weapon::find_grip;

/// The aims of the sweep, in degrees.
const YAWS: [f32; 3] = [-45.0, 0.0, 45.0];
const PITCHES: [f32; 5] = [-60.0, -30.0, 0.0, 30.0, 60.0];
/// A trial fails if the barrel misses by more radians than this, or a foot moves by more metres.
const MAX_MISS: f32 = 0.5_f32.to_radians();
const MAX_FOOT_SLIDE: f32 = 0.01;

/// Sweeps the aim of `corrector`, whose gun is in `hand`, and notes the result or refuses it. With no
/// `muzzle`, a stand-in is tried. It leaves the scene as it was.
pub fn run(
    character: &Character,
    corrector: &Gd<AimCorrector>,
    hand: usize,
    muzzle: Option<MuzzleMarker>,
    pose: &TrialPose,
    edit: &mut Edit,
) -> Result<(), Refusal> {
    let gun = muzzle.as_ref().map_or(", with a stand-in gun", |_| "");
    let worst = edit.temporarily(|edit| {
        let stand_in = || {
            let mut poser = Poser::new(&character.skeleton);
            poser.show(pose.clip.as_ref(), MOMENTS[1]);
            muzzle::stand_in(character, property!(corrector.weapon_node).node(), edit)
        };
        let muzzle = muzzle.map_or_else(stand_in, Ok)?;
        let sweep = Rc::new(Sweep::wire(character, corrector, hand, muzzle, edit)?);
        let was_enabled = CORRECTION_ENABLED.is_on();
        CORRECTION_ENABLED.set(true);
        let worst = sweep.measure(pose);
        CORRECTION_ENABLED.set(was_enabled);
        worst
    })?;
    AimCorrector::reset(corrector.clone());
    edit.required.check()?;

    let clip = (pose.clip.as_ref()).map(|clip| format!("the clip \"{}\"", clip.name));
    let grip = (worst.grip_slip).map(|slip| format!("slips {:.1} cm", slip * 100.0));
    let report = format!(
        "Tried in {}{gun}, 60° up and down and 45° to each side: the barrel misses by {:.2}°, the \
         other hand {}, and the feet move {:.1} cm.",
        clip.as_deref().unwrap_or("the pose that it has"),
        worst.miss.to_degrees(),
        grip.as_deref().unwrap_or("is not on the gun"),
        worst.foot_slide * 100.0
    );
    if worst.miss > MAX_MISS || worst.foot_slide > MAX_FOOT_SLIDE {
        return Err(format!(
            "{report}\nThat is no good result, so nothing was changed. Check that the model faces +Z, \
             and that the gun points ahead in a clip with \"aim\" in its name."
        ));
    }
    edit.note(report);
    Ok(())
}

/// In radians and metres.
#[derive(Default)]
struct WorstErrors {
    miss: f32,
    /// `None` if the other hand is not on the gun.
    grip_slip: Option<f32>,
    foot_slide: f32,
}

/// The skeleton as one update leaves it to be drawn, in its own space.
struct FinalPose {
    bones: Vec<Vec3>,
    muzzle: Affine3A,
    grip: Option<Vec3>,
}

struct Sweep {
    character: Character,
    corrector: Gd<AimCorrector>,
    hand: usize,
    target: Gd<Marker3D>,
    muzzle: MuzzleMarker,
    grip: Option<Gd<Node3D>>,
    required: RequiredNodes,
}

impl Sweep {
    /// Has `corrector` aim `muzzle` at a new marker, whether or not the character is seen.
    fn wire(
        character: &Character,
        corrector: &Gd<AimCorrector>,
        hand: usize,
        muzzle: MuzzleMarker,
        edit: &mut Edit,
    ) -> Result<Self, Refusal> {
        let mut target = edit.add(&character.skeleton, Marker3D::new_alloc())?;
        target.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        target.set_as_top_level(true);
        let grip = (property!(corrector.grip_node).node()).or_else(|| find_grip(&muzzle.node));
        edit.link(property!(corrector.aim_node), &target);
        edit.link(property!(corrector.muzzle_node), &muzzle.node);
        edit.set(property!(corrector.muzzle_axis), muzzle.axis);
        edit.set(property!(corrector.skip_when_unseen), false);
        if let Some(grip) = &grip {
            edit.link(property!(corrector.grip_node), grip);
            edit.required.add(grip);
        }
        Ok(Self {
            character: character.clone(),
            corrector: corrector.clone(),
            required: edit.required.clone(),
            hand,
            target,
            muzzle,
            grip,
        })
    }

    fn measure(self: &Rc<Self>, pose: &TrialPose) -> Result<WorstErrors, Refusal> {
        let Character { skeleton, axes, .. } = &self.character;
        let (mut corrector, mut target) = (self.corrector.clone(), self.target.clone());
        let (anatomy, metres) = (self.character.anatomy(), self.character.scale());
        let other_arm = anatomy.other_arm(&anatomy.arm(self.hand));
        let feet = anatomy.feet(self.hand);
        let (mut poser, mut worst) = (Poser::new(skeleton), WorstErrors::default());
        // A body that has just been moved is not yet drawn where it is.
        let mut drawn = InterpolatedNode::new(skeleton.clone());
        let aims = YAWS.map(|yaw| PITCHES.map(|pitch| Vec2::new(yaw, pitch).map(f32::to_radians)));
        for moment in MOMENTS {
            poser.show(pose.clip.as_ref(), moment);
            corrector.set_active(false);
            let animated = self.update()?;
            corrector.set_active(true);
            let eyes = animated.bones[self.hand];
            for &aim in aims.as_flattened() {
                let way = axes.rotation(aim) * axes.forward();
                let point = eyes + way * eyes.length().max(metres.recip()) * 20.0;
                let to_world = (drawn.transform(Now::get())).or(Err("The skeleton has gone."))?;
                target.set_position(to_world.transform_point3(point).convert());
                AimCorrector::reset(corrector.clone());
                let aimed = self.update()?;
                let barrel = Ray::along(&aimed.muzzle, self.muzzle.axis.convert());
                worst.miss = worst.miss.max(barrel.map_or(f32::MAX, |it| it.miss(point)));
                let slide =
                    |&foot: &usize| aimed.bones[foot].distance(animated.bones[foot]) * metres;
                worst.foot_slide = feet.iter().map(slide).fold(worst.foot_slide, f32::max);
                if let Some(slip) = self.grip_slip(&other_arm, &animated, &aimed) {
                    worst.grip_slip = Some(worst.grip_slip.unwrap_or(0.0).max(slip * metres));
                }
            }
        }
        Ok(worst)
    }

    /// Runs the skeleton's modifiers, and reads the result before the engine takes it back.
    fn update(self: &Rc<Self>) -> Result<FinalPose, Refusal> {
        self.required.check()?;
        let (mut skeleton, pose) = (self.character.skeleton.clone(), Rc::new(Cell::new(None)));
        let (result, sweep) = (pose.clone(), self.clone());
        let read = Callable::from_fn("read_pose", move |_| result.set(sweep.read()));
        let _connection = Connections::to(&skeleton, &["skeleton_updated"], read);
        update_now(&mut skeleton);
        self.required.check()?;
        let why = "The skeleton could not be posed. Check that its signals are not blocked.";
        Ok(pose.take().ok_or(why)?)
    }

    fn read(&self) -> Option<FinalPose> {
        self.required.check().ok()?;
        let skeleton = &self.character.skeleton;
        let place = |bone| skeleton.get_bone_global_pose(bone).origin.convert();
        let grip = self.grip.as_ref().and_then(|it| self.character.posed(it));
        Some(FinalPose {
            bones: (0..skeleton.get_bone_count()).map(place).collect(),
            muzzle: self.character.posed(&self.muzzle.node)?,
            grip: grip.map(|it| it.translation.into()),
        })
    }

    /// How far the hand of the other `arm` is from its place on the gun, if it has one.
    fn grip_slip(&self, arm: &[usize], animated: &FinalPose, aimed: &FinalPose) -> Option<f32> {
        let arm = <[usize; 3]>::try_from(arm).ok()?;
        let [shoulder, elbow, wrist] = arm.map(|bone| animated.bones[bone]);
        let length = shoulder.distance(elbow) + elbow.distance(wrist);
        let hand = animated.bones[self.hand];
        let (way, reach) = (Vec3::from(animated.muzzle.translation) - hand).normalize_and_length();
        let nearest = hand + way * (wrist - hand).dot(way).clamp(0.0, reach);
        let carried = (aimed.muzzle * animated.muzzle.inverse()).transform_point3(wrist);
        let held = (aimed.grip).or((nearest.distance(wrist) < length * 0.3).then_some(carried));
        Some(held?.distance(aimed.bones[arm[2]]))
    }
}
