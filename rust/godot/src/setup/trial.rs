//! Trying a corrector out: playing a clip through a sweep of aims, and measuring the real bones.

use std::cell::RefCell;
use std::rc::Rc;

use boresight_core::geometry::{Ray, angle_between, scale_of};
use boresight_core::rig::Words;
use glam::{Affine3A, Vec2, Vec3};
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{Animation, Skeleton3D};
use godot::prelude::*;

use super::clips::{Poser, clips_under};
use super::muzzle::Muzzle;
use super::{Character, Edit, Refusal};
use crate::runtime::switches::CORRECTION_ENABLED;
use crate::scene::convert::Convert;
use crate::scene::frame::Now;
use crate::scene::interpolation::InterpolatedNode;
use crate::scene::node_ref::{Gone, NodeRef};
use crate::scene::tree::linked;
use crate::scene::watch::{Connections, Watch};
use crate::skeleton::bones::update_now;
use crate::skeleton::{muzzle, weapon};

/// The aims of the sweep, in degrees.
const YAWS: [f32; 3] = [-45.0, 0.0, 45.0];
const PITCHES: [f32; 5] = [-60.0, -30.0, 0.0, 30.0, 60.0];
/// Where a clip is looked at, as shares of its length. One that raises its gun has done so by then.
const MOMENTS: [f64; 3] = [0.5, 0.7, 0.9];

/// The clip that a character is tried in.
pub struct Pose {
    /// `None` for the pose that the skeleton has.
    clip: Option<(String, Gd<Animation>)>,
    /// The most by which the barrel points away from straight ahead.
    pub error: f32,
}

/// The worst of a sweep, in radians and metres.
#[derive(Default)]
pub struct Figures {
    pub miss: f32,
    /// `None` if the other hand is not on the gun.
    pub grip: Option<f32>,
    pub feet: f32,
}

impl Pose {
    /// Of the clips that are named for aiming or standing, the one that best points `muzzle` ahead.
    /// If none is, as with Mixamo's `mixamo_com`, all are tried. With no muzzle, names alone decide.
    pub fn find(character: &Character, muzzle: Option<&Muzzle>) -> Self {
        let mut poser = Poser::new(&character.skeleton);
        let mut judge = |clip: Option<(String, Gd<Animation>)>| {
            let errors = MOMENTS.map(|moment| {
                poser.show(clip.as_ref().map(|(_, clip)| clip), moment);
                let barrel = muzzle.and_then(|muzzle| barrel(muzzle, &character.skeleton));
                barrel.map_or(0.0, |it| {
                    angle_between(it.direction, character.axes.forward())
                })
            });
            Self {
                clip,
                error: errors.into_iter().fold(0.0, f32::max),
            }
        };
        let mut clips = clips_under(&character.root);
        if clips.iter().any(|(name, _)| handicap(name).is_some()) {
            clips.retain(|(name, _)| handicap(name).is_some());
        }
        let poses: Vec<_> = clips
            .into_iter()
            .map(Some)
            .chain([None])
            .map(&mut judge)
            .collect();
        let cost = |pose: &Self| {
            let clip = pose.clip.as_ref();
            pose.error + clip.map_or(0.4, |(name, _)| handicap(name).unwrap_or(0.35))
        };
        poses
            .into_iter()
            .min_by(|a, b| cost(a).total_cmp(&cost(b)))
            .unwrap_or_else(|| judge(None))
    }

    /// Shows it for as long as the result lives.
    pub fn show(&self, character: &Character) -> Poser {
        let mut poser = Poser::new(&character.skeleton);
        poser.show(self.clip(), MOMENTS[1]);
        poser
    }

    pub fn name(&self) -> String {
        (self.clip.as_ref()).map_or("the pose that it has".into(), |(name, _)| {
            format!("the clip \"{name}\"")
        })
    }

    fn clip(&self) -> Option<&Gd<Animation>> {
        self.clip.as_ref().map(|(_, clip)| clip)
    }
}

/// How much further off, in radians, a clip's barrel counts for its name. `None` if that tells nothing.
fn handicap(name: &str) -> Option<f32> {
    let words = Words::of(name);
    let is_restless = words.has(&["up", "down", "left", "right", "run"])
        || words.contains(&["walk", "running", "sprint", "jump", "crouch", "reload"]);
    let kinds: [(&[&str], f32); 3] = [
        (&["aim"], 0.0),
        (
            &["shoot", "fire", "gun", "pistol", "rifle", "ranged", "hold"],
            0.1,
        ),
        (&["idle", "stand"], 0.25),
    ];
    let (_, handicap) = kinds.into_iter().find(|(parts, _)| words.contains(parts))?;
    Some(handicap + if is_restless { 0.1 } else { 0.0 })
}

/// In the skeleton's space, as its bones are now.
fn barrel(muzzle: &Muzzle, skeleton: &Gd<Skeleton3D>) -> Option<Ray> {
    Ray::along(&place_of(&muzzle.node, skeleton)?, muzzle.axis.convert())
}

fn place_of(node: &Gd<Node3D>, skeleton: &Gd<Skeleton3D>) -> Option<Affine3A> {
    let carried = muzzle::Muzzle::at_node(node.clone(), skeleton, &mut Watch::default()).ok()?;
    carried.transform(skeleton).ok()
}

/// The skeleton as one update leaves it to be drawn, in its own space.
struct Drawn {
    bones: Vec<Vec3>,
    muzzle: Affine3A,
    grip: Option<Vec3>,
}

/// What a sweep works on. An update of the skeleton runs the game's own handlers and modifiers, which
/// may free any node or change the bones.
struct Parts {
    skeleton: NodeRef<Skeleton3D>,
    bone_count: usize,
    corrector: NodeRef<Node3D>,
    target: NodeRef<Node3D>,
    muzzle: NodeRef<Node3D>,
    grip: Option<NodeRef<Node3D>>,
}

impl Parts {
    /// The skeleton, if its bones and all the nodes are still there.
    fn whole_skeleton(&self) -> Result<&Gd<Skeleton3D>, Gone> {
        let nodes = [&self.corrector, &self.target, &self.muzzle];
        for node in nodes.into_iter().chain(&self.grip) {
            node.in_tree()?;
        }
        let skeleton = self.skeleton.get()?;
        let has_its_bones = skeleton.get_bone_count() as usize == self.bone_count;
        has_its_bones.then_some(skeleton).ok_or(Gone)
    }

    /// Runs the skeleton's modifiers, and reads the result before the engine takes it back.
    fn draw(self: &Rc<Self>) -> Result<Drawn, Refusal> {
        let mut skeleton = self.whole_skeleton().map_err(taken_apart)?.clone();
        let drawn = Rc::new(RefCell::new(None));
        let (result, parts) = (drawn.clone(), self.clone());
        let read = Callable::from_fn("read_pose", move |_| {
            result.replace(parts.read());
        });
        let _connection = Connections::to(&skeleton, &["skeleton_updated"], read);
        update_now(&mut skeleton);
        self.whole_skeleton().map_err(taken_apart)?;
        drawn.take().ok_or(
            "The skeleton could not be posed. Check that its signals are not blocked.".into(),
        )
    }

    fn read(&self) -> Option<Drawn> {
        let skeleton = self.whole_skeleton().ok()?;
        let place = |bone| skeleton.get_bone_global_pose(bone).origin.convert();
        let carried = |node: &NodeRef<Node3D>| place_of(node.get().ok()?, skeleton);
        let grip = self.grip.as_ref().and_then(carried);
        Some(Drawn {
            bones: (0..skeleton.get_bone_count()).map(place).collect(),
            muzzle: carried(&self.muzzle)?,
            grip: grip.map(|it| it.translation.into()),
        })
    }
}

fn taken_apart(_: Gone) -> Refusal {
    "A script removed a node of the character, or changed its bones, while it was being tried. \
     Call it again once the character is complete."
        .into()
}

/// Sweeps the aim of `corrector`, whose gun is in `hand`. It leaves everything as it was.
pub fn sweep(
    character: &Character,
    corrector: &Gd<Node3D>,
    hand: usize,
    muzzle: &Muzzle,
    pose: &Pose,
) -> Result<Figures, Refusal> {
    let mut scaffold = Edit::default();
    let target = scaffold.create(&character.skeleton, "Marker3D");
    scaffold.set(
        &target,
        "physics_interpolation_mode",
        PhysicsInterpolationMode::OFF,
    );
    scaffold.set(&target, "top_level", true);
    let grip = linked(corrector, "grip_node").or_else(|| weapon::find_grip(&muzzle.node));
    scaffold.link(corrector, "aim_node", &target);
    scaffold.link(corrector, "muzzle_node", &muzzle.node);
    scaffold.set(corrector, "muzzle_axis", muzzle.axis);
    scaffold.set(corrector, "skip_when_unseen", false);
    if let Some(grip) = &grip {
        scaffold.link(corrector, "grip_node", grip);
    }
    let parts = Rc::new(Parts {
        skeleton: NodeRef::new(character.skeleton.clone()),
        bone_count: character.bones.len(),
        corrector: NodeRef::new(corrector.clone()),
        target: NodeRef::new(target),
        muzzle: NodeRef::new(muzzle.node.clone()),
        grip: grip.map(NodeRef::new),
    });
    let was_enabled = CORRECTION_ENABLED.is_on();
    CORRECTION_ENABLED.set(true);
    let figures = Sweep::new(character, hand).run(&parts, muzzle.axis.convert(), pose);
    CORRECTION_ENABLED.set(was_enabled);
    scaffold.revert();
    let figures = figures?;
    corrector.clone().call("reset", &[]);
    Ok(figures)
}

struct Sweep<'a> {
    character: &'a Character,
    hand: usize,
    /// The shoulder, the elbow and the wrist, or as many as there are.
    other_arm: Vec<usize>,
    feet: Vec<usize>,
}

impl<'a> Sweep<'a> {
    fn new(character: &'a Character, hand: usize) -> Self {
        let anatomy = character.anatomy();
        Self {
            character,
            hand,
            other_arm: anatomy.other_arm(&anatomy.arm(hand)),
            feet: anatomy.feet(hand),
        }
    }

    fn run(&self, parts: &Rc<Parts>, muzzle_axis: Vec3, pose: &Pose) -> Result<Figures, Refusal> {
        let (skeleton, axes) = (&self.character.skeleton, self.character.axes);
        let mut corrector = parts.corrector.get().map_err(taken_apart)?.clone();
        let mut target = parts.target.get().map_err(taken_apart)?.clone();
        let metres = scale_of(&self.character.in_world().matrix3);
        let (mut poser, mut worst) = (Poser::new(skeleton), Figures::default());
        // A body that has just been moved is not yet drawn where it is.
        let mut drawn = InterpolatedNode::new(skeleton.clone());
        for moment in MOMENTS {
            poser.show(pose.clip(), moment);
            corrector.set("active", &false.to_variant());
            let animated = parts.draw()?;
            corrector.set("active", &true.to_variant());
            let eyes = animated.bones[self.hand];
            for aim in YAWS
                .into_iter()
                .flat_map(|yaw| PITCHES.map(|pitch| Vec2::new(yaw, pitch)))
            {
                let way = axes.rotation(aim.map(f32::to_radians)) * axes.forward();
                let point = eyes + way * eyes.length().max(metres.recip()) * 20.0;
                let to_world = drawn
                    .transform(Now::get())
                    .map_err(|_| "The skeleton has gone.")?;
                target.set_position(to_world.transform_point3(point).convert());
                corrector.call("reset", &[]);
                let aimed = parts.draw()?;
                let miss =
                    Ray::along(&aimed.muzzle, muzzle_axis).map_or(f32::MAX, |it| it.miss(point));
                let moved = self
                    .feet
                    .iter()
                    .map(|&foot| aimed.bones[foot].distance(animated.bones[foot]) * metres);
                worst.miss = worst.miss.max(miss);
                worst.feet = moved.fold(worst.feet, f32::max);
                if let Some(slip) = self.slip(&animated, &aimed) {
                    worst.grip = Some(worst.grip.unwrap_or(0.0).max(slip * metres));
                }
            }
        }
        Ok(worst)
    }

    /// How far the other hand is from its place on the gun, if it has one.
    fn slip(&self, animated: &Drawn, aimed: &Drawn) -> Option<f32> {
        let &[shoulder, elbow, wrist] = &self.other_arm[..] else {
            return None;
        };
        let place = |bone: usize| animated.bones[bone];
        let length = place(shoulder).distance(place(elbow)) + place(elbow).distance(place(wrist));
        let (way, reach) =
            (Vec3::from(animated.muzzle.translation) - place(self.hand)).normalize_and_length();
        let nearest =
            place(self.hand) + way * (place(wrist) - place(self.hand)).dot(way).clamp(0.0, reach);
        let carried = (aimed.muzzle * animated.muzzle.inverse()).transform_point3(place(wrist));
        let held = aimed
            .grip
            .or((nearest.distance(place(wrist)) < length * 0.3).then_some(carried));
        Some(held?.distance(aimed.bones[wrist]))
    }
}
