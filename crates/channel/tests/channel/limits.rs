//! Whatever a flow says fits the service, and nothing of it is lost.

use std::collections::HashSet;

use cauce_channel::{Part, Tap, retry_delay};

use crate::support::{SERVICES, channel, split};

const PIECES: [&str; 10] =
    ["hola", "señal", " ", " ", ". ", "\n", "\n\n", "👨‍👩‍👧", "e\u{301}", "https://example.com/a?b=1"];

fn units(text: &str) -> usize {
    text.encode_utf16().count()
}

fn visible(text: &str) -> String {
    text.split_whitespace().collect()
}

fn text_of(part: &Part) -> &str {
    match part {
        Part::Text(text) | Part::Buttons { text, .. } | Part::List { text, .. } => text,
        other => panic!("{other:?} is not text"),
    }
}

#[test]
fn random_messages_fit_every_service() {
    let channels = SERVICES.map(channel);
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut words = |most: usize| -> String {
            let count = random.usize(..most);
            (0..count).map(|_| PIECES[random.usize(..PIECES.len())]).collect()
        };
        let text = words(if seed % 4 == 0 { 2_000 } else { 10 });
        let options: Vec<_> = (0..seed % 13).map(|_| words(2 + seed as usize % 15)).collect();
        for (channel, max_text) in channels.iter().zip([4_096, 4_096, 1_600, 1_600]) {
            let parts = split(channel, &text, &options);
            let said: String = parts.iter().map(text_of).map(visible).collect();
            assert!(said.starts_with(&visible(&text)), "seed {seed}");
            for part in &parts {
                assert!(!text_of(part).trim().is_empty(), "seed {seed}");
                assert!(units(text_of(part)) <= max_text, "seed {seed}");
            }
            match parts.last() {
                Some(Part::Buttons { buttons, .. } | Part::List { rows: buttons, .. }) => {
                    let titles: HashSet<_> = buttons.iter().map(|it| it.title.as_str()).collect();
                    assert!(titles.len() == options.len() && !titles.contains(""), "seed {seed}");
                    for (option, button) in buttons.iter().enumerate() {
                        assert_eq!(button.id.parse(), Ok(Tap { message: 7, option }));
                    }
                }
                _ => assert!(options.iter().all(|it| said.contains(&visible(it))), "seed {seed}"),
            }
        }
        let (text, buttons, most, max_title) = match split(&channels[0], &text, &options).pop() {
            Some(Part::Buttons { text, buttons }) => (text, buttons, 3, 20),
            Some(Part::List { text, rows, .. }) => (text, rows, 10, 24),
            _ => continue,
        };
        assert!(units(&text) <= 1_024 && buttons.len() <= most, "seed {seed}");
        for button in buttons {
            assert!(units(&button.title) <= max_title, "seed {seed}");
            assert!(units(&button.description.unwrap_or_default()) <= 72, "seed {seed}");
        }
    }
}

#[test]
fn a_long_text_is_cut_between_words_and_never_inside_a_link_or_an_emoji() {
    let twilio = channel("twilio");
    let link = format!("https://pay.example/{}", "x".repeat(1_500));
    let parts = split(&twilio, &format!("{} {link}", "a".repeat(100)), &[]);
    assert_eq!(parts, [Part::Text("a".repeat(100)), Part::Text(link)]);

    let parts = split(&twilio, &format!("a{}", "👨‍👩‍👧".repeat(200)), &[]);
    assert_eq!(parts[1], Part::Text("👨‍👩‍👧".to_owned()));
}

#[test]
fn a_short_text_goes_out_untrimmed() {
    assert_eq!(split(&channel("whatsapp"), " hola \n", &[]), [Part::Text(" hola \n".to_owned())]);
}

#[test]
fn retries_double_obey_the_service_and_end() {
    let seconds = |failures, asked: Option<u64>| {
        retry_delay(failures, asked.map(std::time::Duration::from_secs)).map(|it| it.as_secs())
    };
    assert_eq!([1, 2, 3, 14].map(|failures| seconds(failures, None)), [1, 2, 4, 600].map(Some));
    assert_eq!(seconds(1, Some(30)), Some(30));
    assert_eq!(seconds(1, Some(u64::MAX)), Some(3_600));
    assert_eq!(seconds(15, Some(1)), None);
}
