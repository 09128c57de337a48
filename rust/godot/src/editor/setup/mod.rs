//! One-click set-up. What is guessed from shapes and names is in `boresight_core::rig`.

mod aim;
mod character;
mod edit;
mod gun;
mod muzzle;
mod walker;

use glam::Vec3;

pub use character::Character;
use edit::Edit;

/// Why a command can't be carried out, and what to do about it.
type Refusal = String;

pub struct Command {
    pub title: &'static str,
    /// It refuses, if it does, before it changes anything.
    set_up: fn(&Character, &mut Edit) -> Result<(), Refusal>,
}

pub const COMMANDS: &[Command] = &[
    Command {
        title: "Set up aim correction",
        set_up: aim::set_up,
    },
    Command {
        title: "Set up walker",
        set_up: walker::set_up,
    },
];

impl Command {
    /// Sets the selected character up, as one step to undo. Returns what to tell the user.
    pub fn run(&self) -> String {
        let report = Character::selected().and_then(|character| {
            let mut edit = Edit::new(character.scene.clone());
            (self.set_up)(&character, &mut edit)?;
            Ok(edit.commit(self.title))
        });
        report.unwrap_or_else(|refusal| refusal)
    }
}

/// Without the noise of floats, which the inspector would show.
fn tidy(vector: Vec3) -> Vec3 {
    (vector * 1e4).round() / 1e4 + Vec3::ZERO
}
