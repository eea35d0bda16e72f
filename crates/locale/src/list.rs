/// Options as the lines of a numbered list. A customer who types a number that is also a label
/// gets that label, so where the two would disagree the lines have bullets.
pub fn list_options(labels: &[impl AsRef<str>]) -> Vec<String> {
    let places = || labels.iter().map(AsRef::as_ref).zip(1..);
    let misleads = |(label, place): (&str, usize)| {
        label.trim().parse().is_ok_and(|n| n != place && (1..=labels.len()).contains(&n))
    };
    match places().any(misleads) {
        true => places().map(|(label, _)| format!("• {label}")).collect(),
        false => places().map(|(label, place)| format!("{place}. {label}")).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_never_stands_for_two_options() {
        assert_eq!(list_options(&["Casa", "300"]), ["1. Casa", "2. 300"]);
        assert_eq!(list_options(&["0", "1", "2"]), ["• 0", "• 1", "• 2"]);
    }
}
