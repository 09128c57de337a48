//! Choosing the clips in which a character aims.

use boresight_core::ready::ClipLabel;
use godot::prelude::*;

use crate::nodes::aim_corrector::AimCorrector;
use crate::setup::Refusal;
use crate::setup::character::Character;
use crate::setup::clips::{Clip, clips_under};
use crate::setup::edit::Edit;
use crate::setup::form::{Choice, listed};
use crate::setup::property::property;

/// Clips by name, each with what the corrector makes of it.
type Labels = Vec<(String, ClipLabel)>;

/// What the corrector makes of the clips with `aim_clips` empty, and with it as it is.
pub struct ClipGuesses {
    guessed: Labels,
    present: Labels,
}

impl ClipGuesses {
    /// `scratch` is an edit that will be taken back.
    pub fn read(corrector: &Gd<AimCorrector>, scratch: &mut Edit) -> Result<Self, Refusal> {
        let present = AimCorrector::clip_labels(corrector);
        scratch.set(property!(corrector.aim_clips), PackedStringArray::new());
        scratch.required.check()?;
        let guessed = AimCorrector::clip_labels(corrector);
        Ok(Self { guessed, present })
    }

    /// Offers them as tick boxes. `aim_clips` is left empty while the ticks are the corrector's own
    /// guess, so that clips which come later are judged too.
    pub fn choose(&self, corrector: &Gd<AimCorrector>, edit: &mut Edit) {
        if self.present.is_empty() {
            return;
        }
        let mut labels: Vec<_> = self.present.iter().filter(|it| it.0 != "RESET").collect();
        labels.sort_by_key(|(_, label)| (!label.aims, !label.is_doubtful));
        let doubtful = labels.iter().filter(|it| it.1.is_doubtful);
        let doubtful: Vec<_> = doubtful.map(|it| it.0.clone()).collect();
        let doubt = (!doubtful.is_empty())
            .then(|| format!("The pose does not plainly tell in {}.", listed(&doubtful)));
        let choice = |(name, label): &(String, ClipLabel)| Choice {
            is_on: label.aims,
            ..Choice::named(name)
        };
        let ticked = (edit.form).tick(
            "Aiming clips",
            labels.into_iter().map(choice).collect(),
            doubt,
        );

        let matches = |labels: &Labels| {
            labels
                .iter()
                .all(|(name, it)| name == "RESET" || it.aims == ticked.contains(name))
        };
        if matches(&self.present) {
            return;
        }
        if ticked.is_empty() && !matches(&self.guessed) {
            edit.note("With no clip ticked, the corrector goes by its own guess.");
        }
        let names = ticked.iter().filter(|_| !matches(&self.guessed));
        edit.set(
            property!(corrector.aim_clips),
            names.map(GString::from).collect(),
        );
    }
}

/// The clips in which `corrector` aims, and the others. Those most like a level aim come first.
pub fn sorted_clips(character: &Character, corrector: &Gd<AimCorrector>) -> (Vec<Clip>, Vec<Clip>) {
    let (clips, mut labels) = (
        clips_under(&character.root),
        AimCorrector::clip_labels(corrector),
    );
    labels.sort_by(|a, b| a.1.cost.total_cmp(&b.1.cost));
    let labelled = |aims: bool| {
        let names = labels.iter().filter(|(_, label)| label.aims == aims);
        let clip_of = |(name, _): &(String, _)| clips.iter().find(|it| it.name == *name).cloned();
        names.filter_map(clip_of).collect()
    };
    (labelled(true), labelled(false))
}
