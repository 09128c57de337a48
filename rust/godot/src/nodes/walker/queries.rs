//! What `WalkerTorsoStabilizer` is told and asked between passes.

use boresight_core::geometry::{Axes, Ray};
use boresight_core::walker::{SightHold, WalkerPose, WalkerState};
use glam::{Affine3A, Vec2, Vec3};
use godot::prelude::*;

use super::runtime::{Cx, WalkerRuntime};
use crate::debug::lines::DebugLines;
use crate::physics::projectile::draw_shot;
use crate::runtime::problems::{Problem, Problems, not_finite};
use crate::scene::convert::Convert;
use crate::scene::watch::Cached;
use crate::skeleton::modifier::is_running;

impl WalkerRuntime {
    /// Hands the sight what `method` was called with, if that `is_finite`.
    pub fn command(
        &mut self,
        method: &str,
        is_finite: bool,
        cx: &mut Cx,
        apply: impl Fn(&mut SightHold),
    ) {
        if is_finite {
            (self.timeline).amend(cx.now.frame, |state| apply(&mut state.sight));
        } else {
            cx.report_call(not_finite(method));
        }
    }

    /// What the last pass showed, or with no pass to go by, what one would show.
    pub fn current_pose(&mut self, cx: &mut Cx) -> Option<WalkerPose> {
        self.pose.filter(|_| is_running(cx.node)).or_else(|| {
            let (body, _) = self.read(cx).ok()?;
            let (state, build) = (self.timeline.state(), &self.rig.get()?.build);
            Some(cx.props.settings.step(state, build, &body, 0.0, |_| None).1)
        })
    }

    pub fn state(&self) -> &WalkerState {
        self.timeline.state()
    }

    /// The line from the eye at `yaw` from the legs, and the sight's pitch.
    pub fn line_at(&self, pose: &WalkerPose, yaw: f32) -> Ray {
        let angles = Vec2::new(yaw, self.state().sight.angles().y);
        Ray {
            origin: pose.line.origin,
            direction: pose.legs * Axes::MODEL.rotation(angles) * Vec3::Z,
        }
    }

    /// Falls back on the muzzle as it stands, and failing that on the sight.
    pub fn muzzle_in_world(&mut self, arm: i64, cx: &mut Cx) -> Affine3A {
        let index = usize::try_from(arm)
            .ok()
            .filter(|&index| index < cx.props.arms.len());
        if index.is_none() {
            cx.report_call(Problem::new(
                "get_muzzle_transform() was asked for an arm that is not there. Pass an index into arms.",
            ));
        }
        let muzzle = index.and_then(|index| self.muzzle_of(index, cx));
        muzzle.unwrap_or_else(|| self.sight_in_world(cx))
    }

    fn muzzle_of(&mut self, index: usize, cx: &mut Cx) -> Option<Affine3A> {
        let (body, _) = self.read(cx).ok()?;
        self.check_limbs(cx, &mut Problems::default());
        let (limb, rig) = (self.limbs.get(index)?.get()?, self.rig.get()?);
        let in_full = is_running(cx.node) && cx.node.get_influence() >= 1.0;
        let muzzle = match limb.aimed {
            Some(muzzle) if in_full => body.skeleton * muzzle,
            _ => match limb.muzzle.node() {
                Some(mut node) => node.get_global_transform_interpolated().convert(),
                None => {
                    body.skeleton * limb.muzzle.transform(rig.skeleton.node.get().ok()?).ok()?
                }
            },
        };
        muzzle.is_finite().then_some(muzzle)
    }

    pub fn sight_in_world(&mut self, cx: &mut Cx) -> Affine3A {
        self.current_pose(cx).map_or(Affine3A::IDENTITY, |pose| {
            Affine3A::from_rotation_translation(pose.view, pose.line.origin)
        })
    }

    /// The debug drawing for the last pass, if one is wanted.
    pub fn debug_lines(&mut self, cx: &mut Cx) -> Option<DebugLines> {
        if !cx.draws(cx.props.debug_draw) {
            return None;
        }
        let skeleton = self.rig.get_mut()?.skeleton.transform(cx.reads).ok()?;
        let pose = self.pose?;
        let mut lines = DebugLines::default();
        lines.line(pose.line.origin, pose.aim_point, Color::GREEN);
        let target = pose.line.at(pose.distance);
        for limb in self.limbs.iter().filter_map(Cached::get) {
            let barrel = |muzzle: Affine3A| Ray::along(&(skeleton * muzzle), limb.muzzle_axis);
            if let Some(barrel) = limb.aimed.and_then(barrel) {
                draw_shot(
                    &mut lines,
                    limb.projectile,
                    barrel,
                    target,
                    self.timeline.state().target_velocity(),
                );
            }
        }

        let middle =
            self.line_at(&pose, self.state().torso_yaw()).direction * pose.distance.min(10.0);
        let window = cx.props.settings.follow.arm_window;
        lines.fan(
            pose.line.origin,
            middle,
            pose.legs * Vec3::Y,
            window,
            Color::ORANGE,
        );

        let locked = self.state().sight.locked_point().is_some();
        let size = pose.aim_point.distance(pose.line.origin) * 0.02;
        if locked {
            lines.cross(pose.aim_point, size, Color::CYAN);
        }
        let word = if locked { "locked" } else { "free" };
        lines.label(
            pose.aim_point,
            format!("{:.0} m {word}", pose.distance),
            Color::WHITE,
        );
        Some(lines)
    }
}
