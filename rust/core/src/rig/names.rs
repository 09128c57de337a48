/// The name that `typed` is most likely a slip for, if any is close.
///
/// ```
/// # use boresight_core::rig::closest_name;
/// let bones = ["mixamorig_Hips", "mixamorig_Spine", "Chest"];
/// assert_eq!(closest_name("chset", bones), Some("Chest"));
/// assert_eq!(closest_name("spine", bones), Some("mixamorig_Spine"));
/// assert_eq!(closest_name("tail", bones), None);
/// ```
pub fn closest_name<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const CLOSE: f64 = 0.5;
    let typed = letters_of(typed);
    let likeness = |name: &str| {
        let name = letters_of(name);
        let spelling = strsim::normalized_damerau_levenshtein(&typed, &name);
        if typed.len() >= 3 && name.contains(&typed) {
            CLOSE + spelling * CLOSE
        } else {
            spelling
        }
    };
    names
        .into_iter()
        .map(|name| (likeness(name), name))
        .filter(|(likeness, _)| *likeness >= CLOSE)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, name)| name)
}

/// Importers change case and punctuation, so neither counts.
pub(crate) fn letters_of(name: &str) -> String {
    name.to_lowercase()
        .replace(|letter: char| !letter.is_alphanumeric(), "")
}

/// The words of a name, in lower case, however they were joined: `mixamorig:LeftHand`, `hand.L`.
#[derive(Clone, Debug, PartialEq)]
pub struct Words(String);

impl Words {
    /// Digits and punctuation only part words.
    pub fn of(name: &str) -> Self {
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
        Self(words)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.split_whitespace()
    }

    /// Its words, apart from those for left and right.
    pub(super) fn sideless(&self) -> impl Iterator<Item = &str> {
        (self.iter()).filter(|word| !["l", "r", "left", "right"].contains(word))
    }

    /// Whether one of its words is among `words`.
    pub fn has(&self, words: &[&str]) -> bool {
        self.iter().any(|word| words.contains(&word))
    }

    /// Whether one of its words begins with one of `stems`.
    pub fn start_with(&self, stems: &[&str]) -> bool {
        (self.iter()).any(|word| stems.iter().any(|stem| word.starts_with(stem)))
    }

    /// Whether its letters contain one of `parts`, which finds words that were run together.
    pub fn contains(&self, parts: &[&str]) -> bool {
        let letters: String = self.iter().collect();
        parts.iter().any(|part| letters.contains(part))
    }
}
