//! Tells speech from silence, with WebRTC's voice detector.

use cauce_signal::QUIET_MS;
use webrtc_vad::{SampleRate, Vad, VadMode};

use super::FRAME;

const FRAMES_TO_START: u64 = 3;
const FRAMES_TO_LULL: u64 = 6;
const FRAMES_TO_STOP: u64 = QUIET_MS / 20;
/// Steady noise can pass for speech, and must not keep words from being transcribed.
const LONGEST_SPEECH: u64 = 15 * 50;
/// About 46 dB under full scale: the hiss of a line, or the echo of our own voice.
const FAINTEST_PEAK: u16 = 160;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Started,
    /// The speech may be over. One comes before each `Stopped`, with no speech between them.
    Lulled,
    Stopped,
}

pub struct Detector {
    vad: OwnedVad,
    speaking: bool,
    /// Frames in a row that disagree with `speaking`.
    contrary: u64,
    since_change: u64,
}

struct OwnedVad(Vad);

// SAFETY: the pointer is to a plain C struct that this value alone owns, with no thread affinity.
#[expect(unsafe_code, reason = "the binding omits it")]
unsafe impl Send for OwnedVad {}

impl Default for Detector {
    fn default() -> Self {
        let vad = OwnedVad(Vad::new_with_rate_and_mode(SampleRate::Rate8kHz, VadMode::Aggressive));
        Self { vad, speaking: false, contrary: 0, since_change: 0 }
    }
}

impl Detector {
    pub fn hear(&mut self, frame: &[i16; FRAME]) -> &'static [Change] {
        let voiced = self.vad.0.is_voice_segment(frame) == Ok(true)
            && frame.iter().any(|sample| sample.unsigned_abs() > FAINTEST_PEAK);
        self.contrary = if voiced == self.speaking { 0 } else { self.contrary + 1 };
        self.since_change += 1;
        let changes: &[_] = match (self.speaking, self.contrary) {
            (false, FRAMES_TO_START) => &[Change::Started],
            (true, FRAMES_TO_STOP) => &[Change::Stopped],
            (true, _) if self.since_change >= LONGEST_SPEECH => &[Change::Lulled, Change::Stopped],
            (true, FRAMES_TO_LULL) => return &[Change::Lulled],
            _ => return &[],
        };
        (self.speaking, self.contrary, self.since_change) = (!self.speaking, 0, 0);
        changes
    }
}
