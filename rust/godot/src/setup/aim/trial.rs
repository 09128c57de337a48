//! Trying a corrector out, in a clip that aims and in those that must not change.

use std::rc::Rc;

use boresight_core::geometry::Ray;
use godot::prelude::*;

use super::clips::{ClipGuesses, sorted_clips};
use super::report::Report;
use super::sweep::{MOMENTS, Sweep};
use crate::nodes::aim_corrector::AimCorrector;
use crate::runtime::switches::CORRECTION_ENABLED;
use crate::scene::convert::Convert;
use crate::setup::Refusal;
use crate::setup::character::Character;
use crate::setup::clips::Poser;
use crate::setup::edit::Edit;
use crate::setup::muzzle::{self, MuzzleMarker};
use crate::setup::place::in_world;
use crate::setup::property::property;

/// Only this many of the clips that do not aim are tried, those most like an aim first.
const MOST_CLIPS: usize = 64;

/// Offers the aiming clips, and tries `corrector`, whose gun is in `hand` and fires from `muzzle`.
/// With no muzzle, a stand-in is tried. Apart from `aim_clips`, it leaves the scene as it was.
pub fn run(
    character: &Character,
    corrector: &Gd<AimCorrector>,
    hand: usize,
    muzzle: Option<MuzzleMarker>,
    edit: &mut Edit,
) -> Result<Report, Refusal> {
    edit.required.check()?;
    edit.required.extend(muzzle.as_ref().map(|it| &it.node));
    edit.form.shot =
        (muzzle.as_ref()).and_then(|it| Ray::along(&in_world(&it.node), it.axis.convert()));
    let arm = |scratch: &mut Edit| arm(character, corrector, hand, muzzle.clone(), scratch);
    let guesses = edit.temporarily(|scratch| {
        arm(scratch)?;
        ClipGuesses::read(corrector, scratch)
    })?;
    guesses.choose(corrector, edit);

    let was_enabled = CORRECTION_ENABLED.is_on();
    CORRECTION_ENABLED.set(true);
    let report = edit.temporarily(|scratch| {
        let sweep = Sweep::wire(character, corrector, hand, arm(scratch)?, scratch)?;
        try_clips(character, corrector, &sweep, scratch)
    });
    CORRECTION_ENABLED.set(was_enabled);
    let mut report = report?;
    report.had_stand_in = muzzle.is_none();
    AimCorrector::reset(corrector.clone());
    edit.required.check().map(|()| report)
}

/// Sees to it that the corrector has a gun, though the game's is hidden or yet to come.
fn arm(
    character: &Character,
    corrector: &Gd<AimCorrector>,
    hand: usize,
    muzzle: Option<MuzzleMarker>,
    scratch: &mut Edit,
) -> Result<MuzzleMarker, Refusal> {
    let gun = muzzle.as_ref().and_then(|it| it.node.get_parent_node_3d());
    let muzzle = match muzzle {
        Some(muzzle) if gun.is_some_and(|it| it.is_visible_in_tree()) => return Ok(muzzle),
        Some(muzzle) => muzzle,
        None => stand_in(character, corrector, hand, scratch)?,
    };
    scratch.link(property!(corrector.muzzle_node), &muzzle.node);
    scratch.set(property!(corrector.muzzle_axis), muzzle.axis);
    Ok(muzzle)
}

/// A gun for an empty `hand`. It points ahead in the clip in which the forearm best does.
fn stand_in(
    character: &Character,
    corrector: &Gd<AimCorrector>,
    hand: usize,
    scratch: &mut Edit,
) -> Result<MuzzleMarker, Refusal> {
    let mut muzzle = muzzle::on_hand(character, hand, None, scratch)?;
    scratch.link(property!(corrector.muzzle_node), &muzzle.node);
    scratch.set(property!(corrector.muzzle_axis), muzzle.axis);
    let (aiming, others) = sorted_clips(character, corrector);
    if !aiming.is_empty() || others.is_empty() {
        let mut poser = Poser::new(&character.skeleton);
        poser.show(aiming.first(), MOMENTS[1]);
        let place = character.posed(&muzzle.node).ok_or("The hand has gone.")?;
        let ahead = place.inverse().transform_vector3(character.axes.forward());
        muzzle.axis = ahead.normalize_or(muzzle.axis.convert()).convert();
    }
    Ok(muzzle)
}

fn try_clips(
    character: &Character,
    corrector: &Gd<AimCorrector>,
    sweep: &Rc<Sweep>,
    scratch: &mut Edit,
) -> Result<Report, Refusal> {
    scratch.set(property!(corrector.enabled), true);
    scratch.set(property!(corrector.raise_gun), false);
    let (aiming, others) = sorted_clips(character, corrector);
    let best = aiming.first();
    let others = &others[..others.len().min(MOST_CLIPS)];
    let mut report = Report {
        clip: best.map(|it| it.name.clone()),
        worst: sweep.measure(best)?,
        others: others.len(),
        ..Report::default()
    };
    for clip in others {
        if sweep.changes(clip)? {
            report.changed.push(clip.name.clone());
        }
    }
    if report.worst.is_none() {
        scratch.set(property!(corrector.raise_gun), true);
        (report.worst, report.was_raised) = (sweep.measure(best)?, true);
    }
    Ok(report)
}
