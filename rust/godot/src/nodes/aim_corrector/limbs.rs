//! The arms, the neck and the legs that hang from the bones that a corrector turns.

use boresight_core::aim::Limb;
use boresight_core::ik::Joint;
use boresight_core::rig::Anatomy;
use godot::classes::Skeleton3D;

use crate::runtime::problems::Problem;
use crate::skeleton::bones::Bone;

/// Some bones, and their joints as of the last solve.
#[derive(Default)]
pub struct LimbBones {
    pub bones: Vec<Bone>,
    /// Empty while the limb is left alone.
    joints: Vec<Joint>,
    /// How many bones of the chain carry the first.
    carriers: usize,
}

impl LimbBones {
    pub fn new(bones: &[usize], chain: &[usize], anatomy: &Anatomy, skeleton: &Skeleton3D) -> Self {
        let carries = |&above: &usize| bones.first().is_some_and(|&it| anatomy.carries(above, it));
        Self {
            bones: bones
                .iter()
                .map(|&bone| Bone::new(skeleton, bone as i32))
                .collect(),
            joints: Vec::new(),
            carriers: chain.partition_point(carries),
        }
    }

    /// Reads the joints if the limb `is_used`, and otherwise forgets them.
    pub fn read(&mut self, skeleton: &Skeleton3D, is_used: bool) -> Result<(), Problem> {
        self.joints.clear();
        let mut above = None;
        for bone in self.bones.iter().filter(|_| is_used) {
            let (joint, pose) = bone.read(skeleton, 1.0, above)?;
            self.joints.push(joint);
            above = Some((bone.index, pose));
        }
        Ok(())
    }

    pub fn limb(&mut self) -> Limb<'_> {
        Limb {
            joints: &mut self.joints,
            carriers: self.carriers,
        }
    }

    pub fn write(&self, skeleton: &mut Skeleton3D) {
        for (bone, joint) in self.bones.iter().zip(&self.joints) {
            bone.write(skeleton, joint);
        }
    }
}

/// The limbs that only some settings need.
#[derive(Default)]
pub struct UpperLimbs {
    pub gun_arm: LimbBones,
    pub other_arm: LimbBones,
    pub neck: LimbBones,
}

impl UpperLimbs {
    pub fn find(hand: usize, chain: &[usize], anatomy: &Anatomy, skeleton: &Skeleton3D) -> Self {
        let limb = |bones: &[usize]| LimbBones::new(bones, chain, anatomy, skeleton);
        let arm = anatomy.arm(hand);
        let (mut gun_arm, mut other_arm) = (limb(&arm), limb(&anatomy.other_arm(&arm)));
        // A limb is posed before the chain carries it, so no bone of the chain may lie within it.
        if gun_arm.carriers < chain.len() {
            gun_arm = LimbBones::default();
        }
        if other_arm.bones.len() < 3 {
            other_arm = LimbBones::default();
        }
        Self {
            gun_arm,
            other_arm,
            neck: limb(&anatomy.neck(hand)),
        }
    }
}
