//! Phone numbers as customers' ids.

/// `+` and the digits of an international number, however it was punctuated.
pub fn international(text: &str) -> Option<String> {
    let text = text.trim();
    let rest = text.strip_prefix('+').unwrap_or(text);
    let digits: String = rest.chars().filter(|c| !" -.()".contains(*c)).collect();
    let is_number = (7..=15).contains(&digits.len())
        && digits.bytes().all(|byte| byte.is_ascii_digit())
        && !digits.starts_with('0');
    is_number.then(|| format!("+{digits}"))
}

/// One id for both ways in which a mobile number is written in Argentina (with or without the 9),
/// Mexico (with or without the retired 1) and Brazil (with or without the ninth digit).
pub fn customer_id(number: &str) -> String {
    let after = |prefix, digits| number.strip_prefix(prefix).filter(|it: &&str| it.len() == digits);
    if let Some(national) = after("+549", 10) {
        return format!("+54{national}");
    }
    if let Some(national) = after("+521", 10) {
        return format!("+52{national}");
    }
    match after("+55", 10).and_then(|national| national.split_at_checked(2)) {
        Some((area, line)) if line.starts_with(['6', '7', '8', '9']) => format!("+55{area}9{line}"),
        _ => number.to_owned(),
    }
}
