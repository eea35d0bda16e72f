//! `cargo bench -p cauce-language`. Each job runs at two sizes, to show how its time grows.

use std::{error::Error, hint::black_box, time::Instant};

use cauce_language::{Awaited, Context, Kind, Knowledge, Router, Slot, Topic, read, unsupported};
use fastrand::Rng;

/// Messages that make some grammar look ahead, when repeated.
const AWKWARD: [&str; 14] = [
    "hola, pagué $1.500 el 3 de marzo y mi dni es 30111222. ",
    "1 ",
    "123 ",
    "1.",
    "1-",
    "uno ",
    "mil ",
    "twenty ",
    "sí ",
    "un día ",
    "persona ",
    "a@",
    "a.",
    "ñ",
];

/// The best of a few runs.
fn time<T>(job: &str, mut run: impl FnMut() -> T) {
    let once = |_| {
        let start = Instant::now();
        black_box(run());
        start.elapsed()
    };
    println!("{:>12.1?}  {job}", (0..5).map(once).min().unwrap_or_default());
}

/// Made-up words, a few of them far more common than the rest.
fn prose(random: &mut Rng, words: usize) -> String {
    let word = |_| {
        let mut letters = Rng::with_seed(20_000_f32.powf(random.f32()) as u64);
        let length = letters.usize(2..5);
        let syllable = |_| [letters.choice(*b"bcdflmnprstv"), letters.choice(*b"aeiou")];
        (0..length).flat_map(syllable).flatten().map(char::from).collect::<String>()
    };
    (0..words).map(word).collect::<Vec<_>>().join(" ")
}

fn routing(random: &mut Rng, flows: usize) {
    let examples: Vec<Vec<_>> =
        (0..flows).map(|_| (0..10).map(|_| prose(random, 8)).collect()).collect();
    let build =
        || Router::new(examples.iter().map(|examples| Topic { name: "", when: "", examples }));
    time(&format!("build a router of {flows} flows with 10 examples each"), build);
    let (router, message) = (build(), format!("{}, {}", prose(random, 8), prose(random, 8)));
    time("  route 16 words", || router.route(&message));
}

fn searching(random: &mut Rng, passages: usize) {
    let document: String = (0..passages).map(|_| prose(random, 70) + "\n\n").collect();
    let build = || Knowledge::new([("", document.as_str())]);
    time(&format!("index {passages} passages"), build);
    let (knowledge, question) = (build(), prose(random, 8));
    time("  add a document", || knowledge.updated([("", None), ("new", Some(&*question))]));
    time("  search 8 words", || knowledge.search(&question, 5, |_| true));
}

fn reading(context: Context) {
    use Kind::{Boolean, Date, Document, Email, Number, Phone};
    let slot = |kind| Slot { name: "monto", description: "", kind, pattern: None, filled: true };
    let slots = [Boolean, Number, Date, Document, Email, Phone].map(slot);
    let awaited = Some(Awaited { slot: 0, choices: &[] });
    time("read a DNI against six variables", || read("dni 30111222", &slots, awaited, context));
    for piece in AWKWARD {
        for bytes in [2_000, 20_000] {
            let text = piece.repeat(bytes / piece.len());
            time(&format!("read and verify {bytes} bytes of {piece:?}"), || {
                (read(&text, &slots, awaited, context), unsupported(&text, [&*text], context))
            });
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut random = Rng::with_seed(1);
    [20, 200].into_iter().for_each(|flows| routing(&mut random, flows));
    [1_000, 10_000].into_iter().for_each(|passages| searching(&mut random, passages));
    reading(Context { locale: "es-AR".parse()?, today: "2027-03-10".parse()? });
    Ok(())
}
