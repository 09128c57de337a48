//! What a corrector tells a `RootOffsetModifier` on its skeleton.

use std::ops::RangeInclusive;

use super::properties::Cx;
use super::runtime::CorrectorRuntime;
use crate::skeleton::modifier::is_running;

impl CorrectorRuntime {
    /// The yaws of the root, to the world's left, from which the gun reaches the aim as it is now.
    /// `None` unless it aims.
    pub fn reach(&mut self, cx: &mut Cx) -> Option<RangeInclusive<f32>> {
        if !(self.timeline.lasting_state().is_aiming() && is_running(cx.node)) {
            return None;
        }
        let skeleton = self.prepare(true, cx).ok()?;
        let (rig, target) = (self.bound.rig.get()?, self.bound.target.cached.get_mut()?);
        let place = skeleton.translation.into();
        let direction = target.direction_from(place, rig.skeleton.character, cx.reads)?;
        let direction = (skeleton.matrix3.inverse() * direction).try_normalize()?;
        let aim = rig.axes.angles_of(direction);
        let reach = (cx.props.settings).reach(self.timeline.lasting_state(), aim)?;
        let is_mirrored = skeleton.matrix3.determinant() < 0.0;
        Some(match is_mirrored {
            true => -reach.end()..=-reach.start(),
            false => reach,
        })
    }
}
