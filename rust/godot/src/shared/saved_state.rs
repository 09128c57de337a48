//! `save_state()` and `load_state()`.

use boresight_core::snapshot::{self, Snapshot};
use godot::prelude::*;

use super::problems::{Problem, Reporter};

pub fn save(state: &impl Snapshot) -> PackedByteArray {
    snapshot::save(state).into()
}

/// The state in `bytes`, or `None` with a message.
pub fn load<S: Snapshot>(bytes: &PackedByteArray, reporter: &mut Reporter) -> Option<S> {
    let refuse = |refusal| {
        let text = format!(
            "load_state() changed nothing, because {refusal}. Pass it what save_state() returned."
        );
        reporter.report_call(Problem::new(text));
    };
    snapshot::load(bytes.as_slice()).map_err(refuse).ok()
}
