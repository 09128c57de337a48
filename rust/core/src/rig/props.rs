#[rustfmt::skip]
const GUNS: &[&str] = &[
    "ak", "blaster", "bow", "cannon", "carbine", "crossbow", "firearm", "glock", "launcher", "lmg",
    "musket", "pistol", "revolver", "rifle", "rpg", "sidearm", "smg", "sniper", "uzi",
];
#[rustfmt::skip]
const OTHERS: &[&str] = &[
    "axe", "blade", "club", "dagger", "gauntlet", "glove", "grenade", "hammer", "knife", "mace",
    "shield", "shovel", "spear", "sword", "throwable", "torch",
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
    /// assert_eq!(Prop::named("ElbowCloak"), Prop::Unknown);
    /// ```
    pub fn named(name: &str) -> Self {
        let words = words_of(name);
        let has = |is_it: fn(&str) -> bool| words.split_whitespace().any(is_it);
        if has(|word| GUNS.contains(&word) || word.ends_with("gun")) {
            Self::Gun
        } else if has(|word| OTHERS.contains(&word)) {
            Self::Other
        } else {
            Self::Unknown
        }
    }
}

/// In lower case, with spaces between.
fn words_of(name: &str) -> String {
    let mut words = String::new();
    let mut after_lowercase = false;
    for letter in name.chars() {
        if !letter.is_alphabetic() || after_lowercase && letter.is_uppercase() {
            words.push(' ');
        }
        words.extend(
            letter
                .to_lowercase()
                .filter(|letter| letter.is_alphabetic()),
        );
        after_lowercase = letter.is_lowercase();
    }
    words
}
