use super::names::Words;

#[rustfmt::skip]
const GUNS: &[&str] = &[
    "ak", "blaster", "bow", "cannon", "carbine", "crossbow", "firearm", "glock", "launcher", "lmg",
    "longbow", "musket", "pistol", "revolver", "rifle", "rpg", "shortbow", "sidearm", "smg",
    "sniper", "uzi",
];
#[rustfmt::skip]
const OTHERS: &[&str] = &[
    "axe", "bat", "baton", "blade", "club", "crowbar", "dagger", "gauntlet", "glove", "greatsword",
    "grenade", "hammer", "hatchet", "katana", "knife", "longsword", "mace", "machete", "melee",
    "pickaxe", "scythe", "shield", "shovel", "spear", "sword", "throwable", "torch", "wrench",
];

/// What a thing in a character's hand is, going by its name. A likelier gun compares as greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Prop {
    /// A knife, a shield or the like.
    Other,
    /// The name tells nothing.
    Unknown,
    /// Something that shoots.
    Gun,
}

impl Prop {
    /// ```
    /// # use boresight_core::rig::Prop;
    /// assert_eq!(Prop::named("2H_Crossbow"), Prop::Gun);
    /// assert_eq!(Prop::named("GrenadeLauncher"), Prop::Gun);
    /// assert_eq!(Prop::named("AK47"), Prop::Gun);
    /// assert_eq!(Prop::named("Knife_Offhand"), Prop::Other);
    /// assert_eq!(Prop::named("NailBat2"), Prop::Other);
    /// assert_eq!(Prop::named("ElbowCloak"), Prop::Unknown);
    /// ```
    pub fn named(name: &str) -> Self {
        let words = Words::of(name);
        if words.has(GUNS) || words.iter().any(|word| word.ends_with("gun")) {
            Self::Gun
        } else if words.has(OTHERS) {
            Self::Other
        } else {
            Self::Unknown
        }
    }
}
