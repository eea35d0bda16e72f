use unicode_normalization::char::{decompose_canonical, is_combining_mark};

const TILDE: char = '\u{303}';

/// Lower case and no accents. `ñ` stays, since "año" and "ano" are different words.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(text.len());
    for letter in text.chars().flat_map(char::to_lowercase) {
        decompose_canonical(letter, |part| match part {
            TILDE if folded.ends_with('n') => {
                folded.pop();
                folded.push('ñ');
            }
            'ς' => folded.push('σ'),
            mark if is_combining_mark(mark) => {}
            base => folded.push(base),
        });
    }
    folded
}

/// With each accent apart from its letter, as text copied on a Mac may have it.
pub fn decompose(text: &str) -> String {
    let mut parts = String::with_capacity(text.len());
    text.chars().for_each(|letter| decompose_canonical(letter, |part| parts.push(part)));
    parts
}

/// Whether two texts differ only in case, accents and surrounding spaces.
#[inline]
pub fn same_text(left: &str, right: &str) -> bool {
    match (left.bytes().next(), right.bytes().next()) {
        (Some(a @ b'!'..=b'~'), Some(b @ b'!'..=b'~')) if !a.eq_ignore_ascii_case(&b) => false,
        _ => left == right || folds_alike(left, right),
    }
}

fn folds_alike(left: &str, right: &str) -> bool {
    let (left, right) = (left.trim(), right.trim());
    if left.is_ascii() && right.is_ascii() {
        return left.eq_ignore_ascii_case(right);
    }
    fold(left) == fold(right)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accents_go_and_enye_stays() {
        assert_eq!(fold("CÓRDOBA, São João, Ñandú"), "cordoba, sao joao, ñandu");
        assert!(same_text(" Pen\u{303}a", "PEÑA "));
        assert!(!same_text("peña", "pena"));
    }
}
