//! Choosing the gun, and having the corrector aim it.

use boresight_core::rig::Prop;
use godot::prelude::*;

use super::firing_point::FiringPoint;
use super::loose_gun;
use crate::nodes::aim_corrector::AimCorrector;
use crate::setup::Refusal;
use crate::setup::character::Character;
use crate::setup::edit::Edit;
use crate::setup::form::Choice;
use crate::setup::gun::{HeldGun, empty_holder, find_props};
use crate::setup::muzzle::{self, MuzzleMarker};
use crate::setup::place::holds;
use crate::setup::property::property;
use crate::skeleton::weapon::{Holdings, prop};

const NO_ARMS: &str = "The skeleton has no arms to hold a gun. Put the gun under a \
                       BoneAttachment3D, select it, and try again.";

/// What the corrector is to aim.
pub struct Arming {
    /// The bone that holds the gun, or would.
    pub hand: usize,
    gun: Option<(HeldGun, FiringPoint)>,
    /// Whether there are guns on several of the skeleton's attachments.
    spans_attachments: bool,
    /// Whether the corrector has a gun already, and the user has picked no other.
    is_kept: bool,
}

/// An entry of the gun's row.
enum Candidate {
    Held(HeldGun),
    Loose(Gd<Node3D>),
    EmptyHand,
}

impl Arming {
    /// Offers the guns and the muzzles. What an `existing` corrector aims is the guess.
    pub fn choose(
        character: &Character,
        existing: Option<&Gd<AimCorrector>>,
        edit: &mut Edit,
    ) -> Result<Self, Refusal> {
        let hands = character.anatomy().hands();
        let props = find_props(character, &hands);
        let armed = existing.filter(|it| is_armed(it));
        let spans_attachments = spans_attachments(character, &props);
        let (mut candidates, doubt) = candidates(character, props, armed, &hands);
        let choices = candidates.iter().map(|it| it.choice(character)).collect();
        let index = edit.form.choose("Gun", choices, doubt);
        let gun = match candidates.swap_remove(index) {
            Candidate::Held(gun) => Some(gun),
            Candidate::Loose(gun) => return Err(loose_gun::refusal(&gun)),
            Candidate::EmptyHand => None,
        };
        let holding_bone = |gun: &HeldGun| match gun.hand.map(|it| hands[it]) {
            Some(hand) if !character.carries(hand, gun.bone) => hand,
            _ => gun.bone,
        };
        let hand = gun.as_ref().map(holding_bone).or(hands.first().copied());
        let present = armed.and_then(|it| property!(it.muzzle_node).node());
        let gun = gun.map(|gun| {
            edit.required.extend([&gun.node, &gun.attachment]);
            let point = FiringPoint::choose(character, &gun, present, edit);
            (gun, point)
        });
        let is_changed = |(gun, point): &(HeldGun, FiringPoint)| gun.is_selected || !point.is_guess;
        Ok(Self {
            hand: hand.ok_or(NO_ARMS)?,
            is_kept: armed.is_some() && index == 0 && !gun.as_ref().is_some_and(is_changed),
            gun,
            spans_attachments,
        })
    }

    pub fn gun(&self) -> Option<&HeldGun> {
        self.gun.as_ref().map(|(gun, _)| gun)
    }

    /// Returns what the game fires from, unless the hand waits for guns that come later.
    pub fn wire(
        &self,
        character: &Character,
        corrector: &Gd<AimCorrector>,
        edit: &mut Edit,
    ) -> Result<Option<MuzzleMarker>, Refusal> {
        if self.is_kept {
            return Ok(edit
                .form
                .is_shown
                .then(|| present_muzzle(corrector))
                .flatten());
        }
        let Some((gun, point)) = &self.gun else {
            return wire_empty_hand(character, corrector, self.hand, edit);
        };
        let (name, bone) = (gun.node.get_name(), character.bone_name(gun.bone));
        edit.note(format!("Gun: \"{name}\", on the bone \"{bone}\"."));
        if !gun.node.is_visible() {
            edit.note(format!(
                "\"{name}\" is hidden, and is aimed once it is shown."
            ));
        }
        let (marker, fired_from) = point.mark(character, gun, edit)?;

        let holder = match self.spans_attachments && gun.hand.is_some() {
            true => character.skeleton.clone().upcast(),
            false => gun.attachment.clone(),
        };
        let is_outranked = drawn_gun(character, &holder).is_some_and(|it| it != gun.node);
        let is_named = is_outranked && gun.node.is_visible_in_tree()
            || gun.marker().as_ref() != Some(&marker.node)
            || property!(corrector.muzzle_node).node().is_some();
        // An axis that fits only this gun's mesh would lead the next gun astray.
        let is_shared = !point.is_aimed_by_shape(&marker.node, gun);
        if is_named || is_shared && property!(corrector.weapon_node).node().is_none() {
            edit.set(property!(corrector.muzzle_axis), marker.axis);
        }
        edit.link(property!(corrector.weapon_node), &holder);
        if is_named {
            edit.link(property!(corrector.muzzle_node), &marker.node);
        } else if holder == gun.attachment {
            let hand = holder.get_name();
            edit.note(format!(
                "Whichever gun is visible under \"{hand}\" is aimed."
            ));
        } else {
            edit.note("Whichever gun is visible in a hand is aimed.");
        }
        Ok(Some(fired_from))
    }
}

impl Candidate {
    fn choice(&self, character: &Character) -> Choice {
        match self {
            Self::Held(HeldGun { node, .. }) | Self::Loose(node) => {
                Choice::node(node, &character.root)
            }
            Self::EmptyHand => Choice::named("None yet"),
        }
    }
}

/// The gun's row with the guess first, and why that may be wrong.
fn candidates(
    character: &Character,
    mut props: Vec<HeldGun>,
    armed: Option<&Gd<AimCorrector>>,
    hands: &[usize],
) -> (Vec<Candidate>, Option<String>) {
    let present = armed.and_then(|it| present_gun(character, it));
    let is_present = |gun: &HeldGun| present.as_ref().is_some_and(|it| holds(&gun.node, it));
    props.sort_by_key(|it| (!it.is_selected, !is_present(it)));
    let is_known = props
        .first()
        .is_some_and(|it| it.is_selected || is_present(it));
    let guess = props
        .first()
        .filter(|it| is_known || armed.is_none() && it.is_likely());
    let is_open = !is_known && armed.is_none();
    let doubt = is_open.then(|| doubt_of(guess, &props)).flatten();
    let loose = (is_open && guess.is_none())
        .then(|| loose_gun::find(character, hands))
        .flatten();
    let empty_hand = if guess.is_some() { props.len() } else { 0 };
    let mut candidates: Vec<_> = props.into_iter().map(Candidate::Held).collect();
    candidates.insert(empty_hand, Candidate::EmptyHand);
    candidates.splice(..0, loose.map(Candidate::Loose));
    (candidates, doubt)
}

fn doubt_of(guess: Option<&HeldGun>, props: &[HeldGun]) -> Option<String> {
    let Some(guess) = guess else {
        return Some("No gun was found in a hand.".into());
    };
    let is_rival = |it: &&HeldGun| {
        it.is_likely()
            && prop(&it.node) == prop(&guess.node)
            && it.node.is_visible_in_tree() == guess.node.is_visible_in_tree()
    };
    let is_unnamed = prop(&guess.node) != Prop::Gun && guess.marker().is_none();
    match props.iter().filter(is_rival).count() {
        ..=1 => is_unnamed.then(|| "Its name does not say that it is a gun.".into()),
        count => Some(format!("It is the first of {count} that are as likely.")),
    }
}

fn spans_attachments(character: &Character, props: &[HeldGun]) -> bool {
    let is_gun =
        |it: &&HeldGun| it.hand.is_some() && (prop(&it.node) == Prop::Gun || it.marker().is_some());
    let attachments: Vec<_> = props
        .iter()
        .filter(is_gun)
        .map(|it| &it.attachment)
        .collect();
    let skeleton = Some(character.skeleton.clone().upcast());
    attachments.iter().any(|&it| it != attachments[0])
        && attachments.iter().all(|it| it.get_parent() == skeleton)
}

fn is_armed(corrector: &Gd<AimCorrector>) -> bool {
    property!(corrector.muzzle_node).node().is_some()
        || property!(corrector.weapon_node).node().is_some()
        || !corrector.bind().muzzle_bone.get().is_empty()
}

/// The gun that `corrector` aims, or a node on it.
fn present_gun(character: &Character, corrector: &Gd<AimCorrector>) -> Option<Gd<Node3D>> {
    let drawn = || drawn_gun(character, &property!(corrector.weapon_node).node()?);
    property!(corrector.muzzle_node).node().or_else(drawn)
}

fn present_muzzle(corrector: &Gd<AimCorrector>) -> Option<MuzzleMarker> {
    Some(MuzzleMarker {
        node: AimCorrector::get_muzzle_node(corrector.clone())?,
        axis: AimCorrector::barrel_axis(corrector)?,
    })
}

/// The gun that a corrector aims if its `weapon_node` is `holder`.
fn drawn_gun(character: &Character, holder: &Gd<Node3D>) -> Option<Gd<Node3D>> {
    match holder.instance_id() == character.skeleton.instance_id() {
        true => Holdings::in_hands(&character.skeleton, character.axes).drawn_gun(),
        false => Holdings::under(holder).drawn_gun(),
    }
}

/// Returns the muzzle, unless the hand is ready for guns that come later.
fn wire_empty_hand(
    character: &Character,
    corrector: &Gd<AimCorrector>,
    hand: usize,
    edit: &mut Edit,
) -> Result<Option<MuzzleMarker>, Refusal> {
    if let Some(attachment) = empty_holder(character, hand) {
        edit.link(property!(corrector.weapon_node), &attachment);
        edit.set(property!(corrector.muzzle_node), NodePath::default());
        let name = attachment.get_name();
        edit.note(format!(
            "No gun yet. Whichever the game puts under \"{name}\" is aimed."
        ));
        return Ok(None);
    }
    edit.note(format!(
        "No gun yet, so the hand \"{}\" points instead. Put a gun under that bone's \
         BoneAttachment3D, and set up again.",
        character.bone_name(hand)
    ));
    let muzzle = muzzle::on_hand(character, hand, None, edit)?;
    edit.link(property!(corrector.muzzle_node), &muzzle.node);
    edit.set(property!(corrector.muzzle_axis), muzzle.axis);
    if let Some(holder) = muzzle.node.get_parent_node_3d() {
        edit.link(property!(corrector.weapon_node), &holder);
    }
    Ok(Some(muzzle))
}
