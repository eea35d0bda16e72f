//! The messages of each kind of line. Every line plays audio in order, drops it on
//! [`Output::Clear`], and says when it has reached a mark.

pub mod audio_socket;
pub mod browser;
pub mod twilio;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Audio(Vec<i16>),
    Digit(char),
    Mark(u64),
    Malformed,
    Closed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Output {
    Audio(Vec<i16>),
    Mark(u64),
    Clear,
}

impl Input {
    fn digit(key: char) -> Self {
        if matches!(key, '0'..='9' | '*' | '#') { Self::Digit(key) } else { Self::Malformed }
    }

    fn pcm(bytes: &[u8]) -> Self {
        let is_whole = bytes.len().is_multiple_of(2);
        if is_whole { Self::Audio(crate::from_pcm(bytes)) } else { Self::Malformed }
    }
}
