//! What a trial has found, and that in words.

use super::sweep::WorstErrors;
use crate::setup::Refusal;
use crate::setup::form::listed;

/// A trial fails if the barrel misses by more radians than this, or a foot moves by more metres.
const MAX_MISS: f32 = 0.5_f32.to_radians();
const MAX_FOOT_SLIDE: f32 = 0.01;

#[derive(Default)]
pub struct Report {
    /// The aiming clip that was tried. `None` for the pose that the skeleton has.
    pub clip: Option<String>,
    /// Whether `raise_gun` had to be on for that.
    pub was_raised: bool,
    pub had_stand_in: bool,
    /// `None` if the corrector never aimed.
    pub worst: Option<WorstErrors>,
    /// How many of the clips that do not aim were tried.
    pub others: usize,
    /// Those of them that the corrector changes.
    pub changed: Vec<String>,
}

impl Report {
    pub fn has_passed(&self) -> bool {
        let is_good = |it: &WorstErrors| it.miss <= MAX_MISS && it.foot_slide <= MAX_FOOT_SLIDE;
        self.worst.as_ref().is_some_and(is_good)
    }

    /// Whether the character aims only while `raise_gun` is set.
    pub fn needs_raising(&self) -> bool {
        self.was_raised || self.clip.is_none() && self.others > 0
    }

    pub fn notes(&self) -> Vec<String> {
        let advice = "No clip holds the gun to aim. Set raise_gun while the character should aim.";
        let mut notes = vec![self.sweep()];
        notes.extend(self.shortfall());
        notes.extend(self.other_clips());
        notes.extend(self.needs_raising().then(|| advice.into()));
        notes
    }

    pub fn refusal(&self) -> Refusal {
        format!(
            "{}\nThat is no good result, so nothing was changed. Check the gun, the muzzle and the \
             aiming clips, and that no later modifier moves the gun.",
            self.notes().join("\n")
        )
    }

    fn sweep(&self) -> String {
        let clip = self.clip.as_ref().map(|it| format!("the clip \"{it}\""));
        let mut pose = clip.unwrap_or("the pose that it has".into());
        if self.was_raised {
            pose += ", with raise_gun on";
        }
        if self.had_stand_in {
            pose += ", with a stand-in gun";
        }
        let result = self.worst.as_ref().map_or("no aim".into(), describe);
        format!("Tried in {pose}, 60° up and down and 45° to each side: {result}.")
    }

    fn shortfall(&self) -> Option<String> {
        let angle = Some(self.worst.as_ref()?.shortfall).filter(|&it| it > MAX_MISS)?;
        Some(format!(
            "Far to the side it falls {:.0}° short, at max_yaw or max_angle. Turn the body with \
             the aim.",
            angle.to_degrees()
        ))
    }

    fn other_clips(&self) -> Option<String> {
        let tried = match self.others {
            0 => return None,
            1 => "Tried in the clip that does not aim".into(),
            count => format!("Tried in {count} clips that do not aim"),
        };
        if self.changed.is_empty() {
            return Some(format!("{tried}: none is changed."));
        }
        Some(format!(
            "{tried}: it aims in {} all the same, where the pose is like an aim. Set enabled to \
             false there if that looks wrong.",
            listed(&self.changed)
        ))
    }
}

fn describe(worst: &WorstErrors) -> String {
    let grip = (worst.grip_slip).map(|slip| format!("slips {:.1} cm", slip * 100.0));
    format!(
        "the barrel misses by {:.2}°, the other hand {}, and the feet move {:.1} cm",
        worst.miss.to_degrees(),
        grip.as_deref().unwrap_or("is not on the gun"),
        worst.foot_slide * 100.0
    )
}
