//! Running a set-up for the game's own script, which may call at any moment.

use std::cell::Cell;

use godot::prelude::*;

use super::aim;
use super::edit::{BUSY, Edit};
use crate::nodes::aim_corrector::AimCorrector;
use crate::scene::tree::node_by_id;

thread_local! {
    static IS_RUNNING: Cell<bool> = const { Cell::new(false) };
}

/// With `can_wait`, a `character` that is busy with its children is set up by a deferred call.
pub fn set_up_aim(character: &Gd<Node>, can_wait: bool) -> Option<Gd<AimCorrector>> {
    let (id, name) = (character.instance_id(), character.get_name());
    // If a call from another set-up's handlers waited, each try could ask for the next, without end.
    let is_nested = IS_RUNNING.replace(true);
    let mut edit = Edit {
        can_wait: can_wait && !is_nested,
        ..Edit::default()
    };
    let result = match character.is_inside_tree() {
        true => aim::set_up(character, &mut edit).inspect_err(|_| edit.revert()),
        false => Err("The character is not in the tree. Call it after add_child().".into()),
    };
    IS_RUNNING.set(is_nested);
    match &result {
        Err(refusal) if refusal == BUSY && edit.can_wait => {
            let again = move |_: &[&Variant]| {
                node_by_id(id).and_then(|character| set_up_aim(&character, false));
            };
            Callable::from_fn("set_up_aim", again).call_deferred(&[]);
            return None;
        }
        Err(refusal) => godot_warn!("Boresight.set_up_aim(\"{name}\"): {refusal}"),
        Ok(_) => {}
    }
    godot::global::print_verbose(vslice![edit.notes.join("\n")]);
    result.ok()
}
