//! The nearest known name to a mistyped one.

/// Longer names are not typos, and comparing them costs their length squared.
const MAX_LENGTH: usize = 128;

/// Help text that names the candidate nearest to `name`, if one is near enough to have been meant.
pub fn suggest(name: &str, candidates: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    if name.len() > MAX_LENGTH {
        return None;
    }
    let fold = |text: &str| text.replace(['_', '-'], "").to_lowercase();
    let wanted = fold(name);
    let reach = wanted.len().div_ceil(3).min(4);
    let (distance, nearest) = candidates
        .into_iter()
        .filter(|candidate| candidate.as_ref().len() <= MAX_LENGTH && candidate.as_ref() != name)
        .filter_map(|candidate| {
            let known = fold(candidate.as_ref());
            let distance = strsim::osa_distance(&wanted, &known);
            let shares_start =
                wanted.len().min(known.len()) >= 3 && (known.starts_with(&wanted) || wanted.starts_with(&known));
            (distance <= reach || shares_start).then(|| (distance, candidate.as_ref().to_owned()))
        })
        .min()?;
    let snake_case = distance == 0 && name.contains('_') && !nearest.contains('_');
    let hint = if snake_case && nearest.contains(char::is_uppercase) { " Names are camelCase" } else { "" };
    Some(format!("did you mean `{nearest}`?{hint}"))
}
