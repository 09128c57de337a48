//! Saved state as bytes.
//!
//! The format is a four-byte tag, a version byte, the state in
//! [postcard](https://postcard.jamesmunns.com/wire-format), and the CRC-32 of all of those, little
//! end first. A state's fields and their order are part of the format, so a later version only
//! adds fields at the end.
//!
//! ```
//! # use boresight_core::{aim::AimState, snapshot};
//! let bytes = snapshot::save(&AimState::default());
//! assert_eq!(snapshot::load(&bytes), Ok(AimState::default()));
//! assert!(snapshot::load::<AimState>(&bytes[1..]).is_err());
//! ```

use glam::Vec3;
use std::fmt;

use serde::{Serialize, de::DeserializeOwned};

/// A state that can be saved.
pub trait Snapshot: Serialize + DeserializeOwned {
    /// Tells this kind of state from the others.
    const TAG: [u8; 4];
    /// The version of its layout.
    const VERSION: u8;

    /// Whether a step could have left this state. Bytes may come from the network.
    fn is_sound(&self) -> bool;

    /// Moves all that it remembers of the world by `offset`, as the world itself has been moved.
    fn shift_origin(&mut self, _offset: Vec3) {}

    /// What has to be appended to a state of an earlier `version`, for it to have the present
    /// layout. `None` if there never was such a version.
    fn added_since(_version: u8) -> Option<Vec<u8>> {
        None
    }
}

/// Why bytes were not loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// Cut, altered, or never a state.
    Damaged,
    /// The state of something else.
    OtherKind,
    /// Saved in a version of the format that this build does not know.
    OtherVersion,
    /// Well formed, but with values that no step leaves, such as NaN.
    Unsound,
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Damaged => "the bytes are damaged, or are not a saved state",
            Self::OtherKind => "the bytes are the state of another kind of node",
            Self::OtherVersion => "the bytes come from a later version of Boresight",
            Self::Unsound => "the state holds values that are out of range",
        })
    }
}

impl std::error::Error for Refusal {}

/// Writes `state` as bytes.
pub fn save<S: Snapshot>(state: &S) -> Vec<u8> {
    let mut bytes = encode(&(S::TAG, S::VERSION, state));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// Reads what [`save`] wrote.
pub fn load<S: Snapshot>(bytes: &[u8]) -> Result<S, Refusal> {
    let (body, checksum) = bytes.split_last_chunk().ok_or(Refusal::Damaged)?;
    if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
        return Err(Refusal::Damaged);
    }
    let ([tag @ .., version], payload) = body.split_first_chunk::<5>().ok_or(Refusal::Damaged)?;
    if *tag != S::TAG {
        return Err(Refusal::OtherKind);
    }
    let added = match *version == S::VERSION {
        true => Vec::new(),
        false => S::added_since(*version).ok_or(Refusal::OtherVersion)?,
    };
    match postcard::take_from_bytes::<S>(&[payload, &added].concat()) {
        Ok((state, [])) if state.is_sound() => Ok(state),
        Ok((_, [])) => Err(Refusal::Unsound),
        _ => Err(Refusal::Damaged),
    }
}

/// Some of a state's fields, as they are saved.
pub(crate) fn encode(fields: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(fields).expect("states are plain data, and memory is the only output")
}
