use cauce_pattern::{Pattern, PatternError, Syntax, Work};

#[test]
fn replaces_as_javascript_does() {
    for (pattern, text, replacement, expected) in [
        (r"^(\d{2})(\d{8})(\d)$", "20366475951", "$2", "36647595"),
        (r"^(\d{2})(\d{8})(\d)$", "36647595", "$2", "36647595"),
        (r"(?<n>\d+)", "5", "$$$<n>/$&$1kg", "$5/55kg"),
        (r"\B(?=(\d{3})+(?!\d))", "1234567", ".", "1.234.567"),
        (r"(?<=\$\s*)\d", "$  5 y 6", "*", "$  * y 6"),
        (r"(?<=(\d+)(\d+))$", "1053", "[$1|$2]", "1053[1|053]"),
        (r"(?:(a)|b)+", "ab", "[$1]", "[]"),
        (r"(a)?\1b", "b", "x", "x"),
        (r"a?ab|a?a+", "aab ab", "x", "x x"),
        (r"a*", "baac", "-", "-b--c-"),
        (r"\w", "añ٣3", "x", "xñ٣x"),
        (r"\B", "aña", "-", "aña"),
        (r".", "😀", "*", "**"),
        (r"[😀😁]", "a😁b", "", "ab"),
        (r"^(.).*", "😀", "$1", "\u{fffd}"),
    ] {
        let result = Pattern::new(pattern).unwrap().replace_all(
            text,
            replacement,
            100,
            &mut Work::default(),
        );
        assert_eq!(result.as_deref(), Ok(expected), "{pattern} on {text}");
    }
}

#[test]
fn ranges_are_whole_characters_of_the_text() {
    let found = |pattern, text: &'static str| -> Vec<&str> {
        let ranges = Pattern::new(pattern).unwrap().find_all(text, &mut Work::default()).unwrap();
        ranges.into_iter().map(|range| text.get(range).unwrap()).collect()
    };
    assert_eq!(found(r"\d+", "😀 12 ñ😀345"), ["12", "345"]);
    assert_eq!(found(r"\W", "a😀ñ😁"), ["😀", "ñ", "😁"]);
    assert_eq!(found(r"a.", "😀a😁"), ["a😁"]);
}

#[test]
fn a_match_may_be_anywhere() {
    let pattern = Pattern::new(r"\d{3}").unwrap();
    assert_eq!(pattern.is_match("casa 123", &mut Work::default()), Ok(true));
    assert_eq!(pattern.is_match("casa 12", &mut Work::default()), Ok(false));
}

#[test]
fn mistakes_name_their_cause_and_place() {
    for (pattern, cause, position) in [
        ("😀(b", Syntax::OpenGroup, 2),
        ("ab)", Syntax::StrayParenthesis, 3),
        ("a[b", Syntax::OpenClass, 2),
        ("+54", Syntax::NothingToRepeat, 1),
        ("a{3,2}", Syntax::ReversedRepeat, 2),
        ("[az-a]", Syntax::ReversedRange, 3),
        ("a\\", Syntax::TrailingBackslash, 2),
        ("(?i)a", Syntax::UnknownGroup, 1),
        ("(?<1>a)", Syntax::BadName, 1),
        ("(?<n>a)(?<n>b)", Syntax::RepeatedName, 8),
        (r"(?<n>a)\k<m>", Syntax::UnknownName, 8),
    ] {
        assert_eq!(Pattern::new(pattern), Err(PatternError::Syntax { cause, position }));
    }
}
