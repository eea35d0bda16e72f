use cauce_pattern::{MAX_LENGTH, MAX_NESTING, Pattern, PatternError, Syntax, Work};

fn replace(pattern: &str, text: &str, replacement: &str) -> Result<String, PatternError> {
    Pattern::new(pattern)?.replace_all(text, replacement, 1 << 20, &mut Work::default())
}

#[test]
fn what_hangs_javascript_is_answered_when_an_automaton_can_run_it() {
    let text = "a".repeat(5_000) + "!";
    assert_eq!(replace("^(a+)+$", &text, ""), Ok(text));
}

#[test]
fn exponential_backtracking_is_stopped() {
    assert_eq!(replace(r"^(a+)+\1$", &("a".repeat(60) + "!"), ""), Err(PatternError::TooMuchWork));
}

#[test]
fn work_is_counted_over_all_matches() {
    let text = "a".repeat(100_000);
    assert_eq!(replace("(?=.*)a", &text, ""), Err(PatternError::TooMuchWork));
    assert_eq!(replace("a*b|a", &text, ""), Err(PatternError::TooMuchWork));
}

#[test]
fn huge_counts_cost_only_what_they_match() {
    assert_eq!(replace("((a{999}){999}){99999999999}", "aaa", ""), Ok("aaa".into()));
    assert_eq!(replace("(?:){4000000000}", "a", ""), Err(PatternError::TooMuchWork));
}

#[test]
fn long_texts_with_many_matches_are_within_the_limit() {
    assert_eq!(replace(r"\s+", &"hola   ".repeat(30_000), " "), Ok("hola ".repeat(30_000)));
}

#[test]
fn operations_can_share_their_work() {
    let (pattern, text) = (Pattern::new("(?=.*)b").unwrap(), "a".repeat(4_000));
    let mut work = Work::default();
    let results = [(); 3].map(|()| pattern.is_match(&text, &mut work));
    assert_eq!(results, [Ok(false), Ok(false), Err(PatternError::TooMuchWork)]);
}

#[test]
fn results_are_capped() {
    let too_large = |max_bytes| Err(PatternError::ResultTooLarge { max_bytes });
    assert_eq!(replace("", &"a".repeat(100_000), "$'"), too_large(1 << 20));
    let pattern = Pattern::new("a").unwrap();
    assert_eq!(pattern.replace_all("aa", "😀", 8, &mut Work::default()), Ok("😀😀".into()));
    assert_eq!(pattern.replace_all("aa", "😀", 7, &mut Work::default()), too_large(7));
}

#[test]
fn length_and_nesting_are_capped() {
    assert!(Pattern::new(&"ñ".repeat(MAX_LENGTH)).is_ok());
    assert_eq!(Pattern::new(&"a".repeat(MAX_LENGTH + 1)), Err(PatternError::TooLong));
    let nested = |depth| "(".repeat(depth) + "a" + &")+".repeat(depth);
    assert_eq!(replace(&nested(MAX_NESTING), "aa", "b"), Ok("b".into()));
    let too_deep = PatternError::Syntax { cause: Syntax::TooDeep, position: MAX_NESTING + 1 };
    assert_eq!(Pattern::new(&nested(MAX_NESTING + 1)), Err(too_deep));
}

#[test]
fn all_the_attempts_at_an_example_take_the_work_of_one_operation() {
    let costly = Pattern::new(r"^(?!(a+)+\1b)a{17}$").unwrap();
    assert_eq!(costly.is_match(&"a".repeat(17), &mut Work::default()), Ok(true));
    assert_eq!(costly.examples().next(), None);
}
