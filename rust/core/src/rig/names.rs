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
fn letters_of(name: &str) -> String {
    name.to_lowercase()
        .replace(|letter: char| !letter.is_alphanumeric(), "")
}
