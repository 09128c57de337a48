//! What a clip's name says about it.

use crate::rig::Words;

const AIMS: &[&str] = &["aim", "shoot", "fire", "firing", "recoil"];
const ARMED: &[&str] = &["gun", "rifle", "pistol", "ranged", "bow", "hold", "ads"];
/// The starts of words for deeds that no aim goes with.
#[rustfmt::skip]
const BUSY: &[&str] = &[
    "block", "cast", "chop", "damage", "dead", "death", "die", "dodge", "dying", "equip", "flinch",
    "hit", "holster", "hurt", "kick", "melee", "punch", "reload", "roll", "slash", "spell", "stab",
    "sword", "throw", "toss", "unequip",
];
/// The starts of words for deeds that leave the gun alone, unless the name says otherwise.
#[rustfmt::skip]
const PEACEFUL: &[&str] = &[
    "carry", "cheer", "climb", "danc", "driv", "interact", "pick", "push", "sit", "swim", "talk",
    "unarmed", "wave",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ClipName {
    Aims,
    /// It has a gun, which may be up or down.
    Armed,
    Silent,
    Other,
}

impl ClipName {
    pub fn of(name: &str) -> Self {
        // A pack of clips may be named for the kind of game.
        let words = Words::of(&name.replace("hooter", ""));
        if words.start_with(BUSY) {
            Self::Other
        } else if words.contains(AIMS) {
            Self::Aims
        } else if words.start_with(PEACEFUL) {
            Self::Other
        } else if words.contains(ARMED) {
            Self::Armed
        } else {
            Self::Silent
        }
    }
}

/// Whether what a user has `typed` means `clip`. Case and punctuation do not count, and its library
/// or its armature may be left out.
///
/// ```
/// # use boresight_core::ready::names_clip;
/// assert!(names_clip("idle shoot", "moves/Armature|Idle_Shoot"));
/// assert!(!names_clip("shoot", "Idle_Shoot"));
/// ```
pub fn names_clip(typed: &str, clip: &str) -> bool {
    let tails = clip.match_indices(['/', '|']).map(|(at, _)| &clip[at..]);
    let typed = crate::rig::letters_of(typed);
    (tails.chain([clip])).any(|tail| crate::rig::letters_of(tail) == typed)
}
