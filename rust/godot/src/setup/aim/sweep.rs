//! Playing a clip through a sweep of aims, and measuring the real bones.

use std::cell::Cell;
use std::rc::Rc;

use boresight_core::geometry::Ray;
use glam::{Affine3A, Vec2, Vec3};
use godot::classes::Marker3D;
use godot::classes::node::PhysicsInterpolationMode;
use godot::prelude::*;

use crate::nodes::aim_corrector::AimCorrector;
use crate::scene::convert::Convert;
use crate::scene::frame::Now;
use crate::scene::interpolation::InterpolatedNode;
use crate::scene::watch::Connections;
use crate::setup::Refusal;
use crate::setup::character::Character;
use crate::setup::clips::{Clip, Poser};
use crate::setup::edit::Edit;
use crate::setup::muzzle::MuzzleMarker;
use crate::setup::property::{Property, property};
use crate::setup::required::RequiredNodes;
use crate::skeleton::bones::{mark_as_posed, update_now};
use crate::skeleton::weapon::find_grip;

/// The aims of the sweep, in degrees.
const YAWS: [f32; 3] = [-45.0, 0.0, 45.0];
const PITCHES: [f32; 5] = [-60.0, -30.0, 0.0, 30.0, 60.0];
/// Where a clip is looked at, as shares of its length. One that raises its gun has done so by then.
pub const MOMENTS: [f64; 3] = [0.5, 0.7, 0.9];
/// A clip has been changed if a bone has moved by more metres than this.
const UNCHANGED: f32 = 0.01;

/// In radians and metres.
#[derive(Default)]
pub struct WorstErrors {
    pub miss: f32,
    /// `None` if the other hand is not on the gun.
    pub grip_slip: Option<f32>,
    pub foot_slide: f32,
    /// The miss of an aim to the side that is beyond the limits, as for a gun that is held askew.
    pub shortfall: f32,
}

/// The skeleton as one update leaves it to be drawn, in its own space.
struct FinalPose {
    bones: Vec<Vec3>,
    muzzle: Affine3A,
    grip: Option<Vec3>,
}

pub struct Sweep {
    character: Character,
    corrector: Gd<AimCorrector>,
    hand: usize,
    target: Gd<Marker3D>,
    muzzle: MuzzleMarker,
    grip: Option<Gd<Node3D>>,
    required: RequiredNodes,
}

impl Sweep {
    /// Has `corrector` aim at a new marker, whether or not the character is seen.
    pub fn wire(
        character: &Character,
        corrector: &Gd<AimCorrector>,
        hand: usize,
        muzzle: MuzzleMarker,
        edit: &mut Edit,
    ) -> Result<Rc<Self>, Refusal> {
        let mut target = edit.add(&character.skeleton, Marker3D::new_alloc())?;
        target.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        target.set_as_top_level(true);
        let grip = (property!(corrector.grip_node).node()).or_else(|| find_grip(&muzzle.node));
        edit.link(property!(corrector.aim_node), &target);
        edit.set(property!(corrector.skip_when_unseen), false);
        edit.set(
            Property::new(corrector.instance_id(), "active", corrector.is_active()),
            true,
        );
        if let Some(grip) = &grip {
            edit.link(property!(corrector.grip_node), grip);
            edit.required.add(grip);
        }
        Ok(Rc::new(Self {
            character: character.clone(),
            corrector: corrector.clone(),
            required: edit.required.clone(),
            hand,
            target,
            muzzle,
            grip,
        }))
    }

    /// Sweeps the aim in `clip`, or with none, in the pose that the skeleton has. `None` if the
    /// corrector never aims in that.
    pub fn measure(self: &Rc<Self>, clip: Option<&Clip>) -> Result<Option<WorstErrors>, Refusal> {
        let (anatomy, metres) = (self.character.anatomy(), self.character.scale());
        let other_arm = anatomy.other_arm(&anatomy.arm(self.hand));
        let feet = anatomy.feet(self.hand);
        let (mut poser, mut worst) = (Poser::new(&self.character.skeleton), None);
        let aims = YAWS.map(|yaw| PITCHES.map(|pitch| Vec2::new(yaw, pitch)));
        for moment in MOMENTS {
            poser.show(clip, moment);
            let animated = self.animated()?;
            for &aim in aims.as_flattened() {
                let (aimed, point) = self.aimed(&animated, aim)?;
                if !AimCorrector::is_aiming(self.corrector.clone()) {
                    continue;
                }
                let worst: &mut WorstErrors = worst.get_or_insert_default();
                let barrel = Ray::along(&aimed.muzzle, self.muzzle.axis.convert());
                let miss = barrel.map_or(f32::MAX, |it| it.miss(point));
                let status = AimCorrector::get_status(self.corrector.clone());
                match aim.x != 0.0 && status == AimCorrector::STATUS_CAPPED {
                    true => worst.shortfall = worst.shortfall.max(miss),
                    false => worst.miss = worst.miss.max(miss),
                }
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

    /// Whether an aim of 30° up moves a bone in the middle of `clip`.
    pub fn changes(self: &Rc<Self>, clip: &Clip) -> Result<bool, Refusal> {
        let mut poser = Poser::new(&self.character.skeleton);
        poser.show(Some(clip), MOMENTS[0]);
        let animated = self.animated()?;
        let (aimed, _) = self.aimed(&animated, Vec2::new(0.0, 30.0))?;
        let limit = UNCHANGED / self.character.scale();
        Ok((animated.bones.iter().zip(aimed.bones)).any(|(from, to)| from.distance(to) > limit))
    }

    /// The pose without the corrector.
    fn animated(self: &Rc<Self>) -> Result<FinalPose, Refusal> {
        self.corrector.clone().set_active(false);
        let pose = self.update();
        if self.corrector.is_instance_valid() {
            self.corrector.clone().set_active(true);
        }
        pose
    }

    /// The settled pose for an `aim` of yaw and pitch in degrees, and the point that is aimed at.
    fn aimed(
        self: &Rc<Self>,
        animated: &FinalPose,
        aim: Vec2,
    ) -> Result<(FinalPose, Vec3), Refusal> {
        let Character { skeleton, axes, .. } = &self.character;
        let way = axes.rotation(aim.map(f32::to_radians)) * axes.forward();
        let eyes = animated.bones[self.hand];
        let point = eyes + way * eyes.length().max(self.character.scale().recip()) * 20.0;
        // A body that has just been moved is not yet drawn where it is.
        let drawn = InterpolatedNode::new(skeleton.clone()).transform(Now::get());
        let place = drawn
            .or(Err("The skeleton has gone."))?
            .transform_point3(point);
        self.target.clone().set_position(place.convert());
        AimCorrector::reset(self.corrector.clone());
        Ok((self.update()?, point))
    }

    /// Runs the skeleton's modifiers, and reads the result before the engine takes it back.
    fn update(self: &Rc<Self>) -> Result<FinalPose, Refusal> {
        self.required.check()?;
        let (mut skeleton, pose) = (self.character.skeleton.clone(), Rc::new(Cell::new(None)));
        let (result, sweep) = (pose.clone(), self.clone());
        let read = Callable::from_fn("read_pose", move |_| result.set(sweep.read()));
        let _connection = Connections::to(&skeleton, &["skeleton_updated"], read);
        // The signal comes only if a bone has been posed, and a corrector at ease poses none.
        mark_as_posed(&mut skeleton);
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
