//! The caller's turn, as it builds up.

use cauce_language::ends_in_numeral;
use cauce_locale::{Locale, fold};
use cauce_signal::TranscriberProvider;

use crate::{ResponseSpeed, Sensitivity};

/// People pause between the groups of a number.
const DICTATION_PAUSE_MS: u64 = 1500;
const KEYPAD_PAUSE_MS: u64 = 2500;
const TRANSCRIPT_WAIT_MS: u64 = 8000;
/// Whisper on a small or busy machine is slow, but it does answer.
const LOCAL_TRANSCRIPT_WAIT_MS: u64 = 60_000;
/// A transcriber that reports as it goes would have guessed a word by now.
const NOISE_MS: u64 = 3000;
const LONGEST_SPEECH_MS: u64 = 30_000;
const MAX_TURN_BYTES: usize = 4000;
const MAX_KEYS: usize = 40;

/// What a listener says to show that they follow.
const MURMURS: &[&str] = &[
    "aja", "ah", "aha", "eh", "em", "m", "mm", "mmm", "mhm", "hm", "hmm", "uh", "um", "huh", "ok",
    "okay", "si", "ya", "claro", "dale", "bien", "bueno", "vale", "yes", "yeah", "yep", "right",
    "sure", "sim", "ta", "certo", "uhum",
];

pub struct Ear {
    patience_ms: u64,
    locale: Locale,
    transcriber: Option<TranscriberProvider>,
    speaking_since: Option<u64>,
    transcripts_owed: u32,
    turn: Option<Said>,
}

#[derive(Clone, Default)]
pub struct Said {
    pub text: String,
    pub began_at: u64,
    pub stopped_at: u64,
    pub is_keyed: bool,
    pub is_garbled: bool,
    guess: String,
    is_entered: bool,
}

impl Ear {
    pub fn new(speed: ResponseSpeed, locale: Locale) -> Self {
        let patience_ms = match speed {
            ResponseSpeed::Fast => 0,
            ResponseSpeed::Normal => 300,
            ResponseSpeed::Patient => 900,
        };
        let (transcriber, speaking_since, transcripts_owed, turn) = Default::default();
        Self { patience_ms, locale, transcriber, speaking_since, transcripts_owed, turn }
    }

    pub fn listen_through(&mut self, provider: TranscriberProvider) {
        self.transcriber = Some(provider);
    }

    pub fn is_open(&self) -> bool {
        self.turn.is_some()
    }

    pub fn turn(&self) -> Option<&Said> {
        self.turn.as_ref()
    }

    fn open(&mut self, now: u64) -> &mut Said {
        self.turn.get_or_insert_with(|| Said { began_at: now, stopped_at: now, ..Said::default() })
    }

    pub fn speech_started(&mut self, now: u64) {
        self.speaking_since = Some(now);
        self.open(now);
    }

    pub fn speech_stopped(&mut self, now: u64) {
        self.speaking_since = None;
        self.transcripts_owed += 1;
        self.open(now).stopped_at = now;
    }

    pub fn words(&mut self, words: &str, now: u64) {
        let words = words.trim();
        if words.is_empty() {
            return;
        }
        let is_unannounced = self.speaking_since.is_none() && self.transcripts_owed == 0;
        let turn = self.open(now);
        if is_unannounced {
            turn.stopped_at = now;
        }
        if turn.text.len() < MAX_TURN_BYTES {
            turn.text.extend([if turn.text.is_empty() { "" } else { " " }, words]);
        }
        turn.guess.clear();
    }

    pub fn guess(&mut self, words: String) {
        if let Some(turn) = &mut self.turn {
            turn.guess = words;
        }
    }

    pub fn transcribed(&mut self) {
        self.transcripts_owed = self.transcripts_owed.saturating_sub(1);
    }

    pub fn garbled(&mut self) {
        self.turn.iter_mut().for_each(|turn| turn.is_garbled = true);
    }

    /// `#` ends the number, and `*` starts it again.
    pub fn key(&mut self, key: char, now: u64) {
        let turn = self.open(now);
        if !std::mem::replace(&mut turn.is_keyed, true) && !turn.text.is_empty() {
            turn.text.push(' ');
        }
        match key {
            '*' => turn.text.truncate(turn.text.rfind(' ').map_or(0, |space| space + 1)),
            '#' => {}
            digit => turn.text.push(digit),
        }
        let keys = turn.text.rsplit(' ').next().unwrap_or_default().len();
        (turn.stopped_at, turn.is_entered) = (now, key == '#' || keys >= MAX_KEYS);
    }

    /// When the caller will have spoken for this long without a break.
    pub fn speaks_for(&self, milliseconds: u64) -> Option<u64> {
        self.speaking_since.map(|since| since + milliseconds)
    }

    /// When the turn is over, if nothing more is heard.
    pub fn ends_at(&self) -> Option<u64> {
        let turn = self.turn.as_ref()?;
        let is_local = self.transcriber == Some(TranscriberProvider::Local);
        let hears_as_it_goes = self.transcriber == Some(TranscriberProvider::Deepgram);
        let is_noise = hears_as_it_goes && turn.text.is_empty() && turn.guess.is_empty();
        let pause = match self.speaking_since {
            _ if turn.is_entered => 0,
            Some(since) if is_noise => return Some(since + NOISE_MS),
            Some(since) => return Some(since + LONGEST_SPEECH_MS),
            None if self.transcripts_owed > 0 && is_local => LOCAL_TRANSCRIPT_WAIT_MS,
            None if self.transcripts_owed > 0 => TRANSCRIPT_WAIT_MS,
            None if turn.is_keyed => KEYPAD_PAUSE_MS,
            None if turn.text.is_empty() => 0,
            None if ends_in_numeral(&turn.text, self.locale.language()) => DICTATION_PAUSE_MS,
            None => self.patience_ms,
        };
        Some(turn.stopped_at + pause)
    }

    pub fn close(&mut self) -> Option<Said> {
        (self.speaking_since, self.transcripts_owed) = (None, 0);
        self.turn.take().map(|turn| Said { text: turn.text.trim().to_owned(), ..turn })
    }
}

impl Said {
    pub fn is_murmur(&self) -> bool {
        !self.is_keyed && is_murmur(&self.text)
    }

    pub fn interrupts(&self, sensitivity: Sensitivity) -> bool {
        self.is_keyed || is_enough(&self.text, sensitivity)
    }

    pub fn may_interrupt(&self, sensitivity: Sensitivity) -> bool {
        is_enough(&format!("{} {}", self.text, self.guess), sensitivity)
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn is_murmur(text: &str) -> bool {
    words(&fold(text)).all(|word| MURMURS.contains(&word))
}

fn is_enough(text: &str, sensitivity: Sensitivity) -> bool {
    match sensitivity {
        Sensitivity::High => words(text).next().is_some(),
        Sensitivity::Medium => !is_murmur(text),
        Sensitivity::Low => !is_murmur(text) && words(text).nth(2).is_some(),
    }
}
