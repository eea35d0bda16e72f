//! Node's `String.replace` is the oracle for generated patterns, texts and replacements.

use std::io::Write;
use std::process::{Command, Stdio};

use cauce_pattern::{Pattern, PatternError, Work};
use fastrand::Rng;

const ORACLE: &str = r#"
const cases = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(cases.map(([pattern, text, replacement]) => {
  try {
    return text.replace(new RegExp(pattern, "g"), replacement).toWellFormed();
  } catch {
    return null;
  }
})));"#;

const COMMON: &str = r"a a a b b c . \w \d [ab] [^a] - 1";
const RARE: &str = r"ñ 😀 \s \S \W \D [^] [] [[] [a-c] [\d-a] [a-] [^\s\d] [😀] [\b] [\ud800-\udbff]
    \ude00 \n \x61 \u00f1 \u{2} \141 \0 \8 \cJ \c [\c1] \- \p{L} ] } { a{,2} \1 \1 \2 \k<n>";
const ASSERTIONS: &str = r"^ $ \b \B";
const OPENINGS: &str = "( ( ( (?: (?: (?<n> (?= (?! (?<= (?<!";
const REPEATS: &str = "* + ? *? +? ?? {2} {0} {1,2} {2,} {0,2}? {1}";
const SCRAPS: &str = r"( ) ) [ ] [^ { } {1} {2,1} {1, \ \ | * + ? ^ $ - . a b c k x u d 0 1 4 8 , < >
    (?: (?= (?<= (?<! (?<n> (?<1> (? \k<n> \b \c _ ñ 😀";
const REFERENCES: &str = "$1 $1 $2 $3 $& $$ $` $' $<n> $<z> $< $0 $01 $10 $+1 $ x ñ 😀 | >";
const LETTERS: &str = "aaaaaaabbbbbcc11-_ \n\r\u{8}\u{a0}\u{85}\u{2028}\u{feff}ñ٣😀[]{\\k";

fn pick(rng: &mut Rng, words: &'static str) -> &'static str {
    rng.choice(words.split_whitespace().collect::<Vec<_>>()).unwrap()
}

fn some_of(rng: &mut Rng, words: &'static str, most: usize) -> String {
    (0..rng.usize(1..=most)).map(|_| pick(rng, words)).collect()
}

fn alternatives(rng: &mut Rng, depth: u32) -> String {
    let branches: Vec<String> = (0..rng.choice([1, 1, 2, 3]).unwrap())
        .map(|_| (0..rng.choice([0, 1, 1, 2, 2, 3]).unwrap()).map(|_| term(rng, depth)).collect())
        .collect();
    branches.join("|")
}

fn term(rng: &mut Rng, depth: u32) -> String {
    let atom = match rng.u8(..12) {
        0 => return pick(rng, ASSERTIONS).into(),
        1..=4 if depth > 0 => format!("{}{})", pick(rng, OPENINGS), alternatives(rng, depth - 1)),
        5 | 6 => pick(rng, RARE).into(),
        _ => pick(rng, COMMON).into(),
    };
    if rng.u8(..5) < 2 { atom + pick(rng, REPEATS) } else { atom }
}

fn case(rng: &mut Rng, pattern: String) -> [String; 3] {
    let letters: Vec<char> = LETTERS.chars().chain(pattern.chars().take(8)).collect();
    let variety = rng.choice([12, letters.len()]).unwrap();
    let text = (0..rng.usize(..10)).map(|_| letters[rng.usize(..variety)]).collect();
    [pattern, text, format!("<{}>", some_of(rng, REFERENCES, 4))]
}

fn ask_node(cases: &[[String; 3]]) -> Vec<Option<String>> {
    let mut node = Command::new("node")
        .args(["-e", ORACLE])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("Node is on the PATH");
    node.stdin.take().unwrap().write_all(&serde_json::to_vec(cases).unwrap()).unwrap();
    serde_json::from_slice(&node.wait_with_output().unwrap().stdout).unwrap()
}

fn assert_same_as_node(seed: u64, generate: impl Fn(&mut Rng) -> String) {
    let count = std::env::var("PATTERN_CASES").map_or(5_000, |count| count.parse().unwrap());
    let mut rng = Rng::with_seed(seed);
    let cases: Vec<_> = (0..count)
        .map(|_| {
            let pattern = generate(&mut rng);
            case(&mut rng, pattern)
        })
        .collect();
    let answers = ask_node(&cases);
    assert_eq!(answers.len(), count);
    assert!(answers.iter().flatten().count() > count / 4, "too few patterns are valid");

    let mut differences = Vec::new();
    for (case @ [pattern, text, replacement], expected) in cases.iter().zip(answers) {
        let ours = match Pattern::new(pattern) {
            Ok(pattern) => {
                Some(pattern.replace_all(text, replacement, usize::MAX, &mut Work::default()))
            }
            Err(PatternError::Syntax { .. }) => None,
            Err(other) => Some(Err(other)),
        };
        if ours != expected.clone().map(Ok) {
            differences.push(format!("{case:?}: {ours:?}, but Node gives {expected:?}"));
        }
    }
    differences.sort_by_key(String::len);
    let shortest = &differences[..differences.len().min(10)];
    assert!(shortest.is_empty(), "{} differ:\n{}", differences.len(), shortest.join("\n"));
}

#[test]
fn flat_patterns() {
    assert_same_as_node(1, |rng| alternatives(rng, 0));
}

#[test]
fn nested_patterns() {
    assert_same_as_node(2, |rng| alternatives(rng, 2));
}

#[test]
fn branches_that_start_alike() {
    assert_same_as_node(3, |rng| {
        let start = term(rng, 0);
        format!("{start}{}|{start}{}", term(rng, 1), term(rng, 1))
    });
}

#[test]
fn scraps_of_syntax() {
    assert_same_as_node(4, |rng| some_of(rng, SCRAPS, 6));
}
