//! Speech with no provider's key: Whisper in this process, and espeak-ng as a program.

use std::{path::Path, process::Stdio, sync::Arc};

use anyhow::{Context, Result, ensure};
use cauce_audio::{RATE, from_wav, resample};
use cauce_locale::phrase;
use cauce_signal::Voice;
use tokio::{io::AsyncWriteExt, process::Command, sync::Mutex};
use whisper_rs::{
    FullParams, SamplingStrategy, WhisperContext, WhisperContextParameters, WhisperState,
};

use super::{Link, Piece};

const WHISPER_RATE: usize = 16_000;
/// Whisper reads audio in steps of 20 ms; giving it fewer than its 1,500 is what makes it quick.
const FEWEST_STEPS: usize = 512;

/// One clip at a time, since each takes every core.
pub struct Whisper(Arc<Mutex<WhisperState>>);

impl Whisper {
    pub fn load(path: &Path) -> Result<Self> {
        whisper_rs::install_logging_hooks();
        let model = WhisperContext::new_with_params(path, WhisperContextParameters::default())
            .with_context(|| format!("cannot load Whisper from {}", path.display()))?;
        Ok(Self(Arc::new(Mutex::new(model.create_state()?))))
    }
}

pub async fn transcribe(link: &Link, samples: &[i16]) -> Result<String> {
    let whisper = link.host.whisper.as_ref().with_context(|| {
        phrase!(
            "the host was started without --whisper",
            "el servidor de voz se inició sin --whisper"
        )
    })?;
    let clip = resample(samples, RATE, WHISPER_RATE)?;
    let mut clip: Vec<_> = clip.into_iter().map(|sample| f32::from(sample) / 32768.0).collect();
    clip.resize(clip.len().max(WHISPER_RATE * 3 / 2), 0.0);
    let (mut state, language) = (whisper.0.clone().lock_owned().await, link.language.clone());
    let transcribe = move || {
        let mut params = FullParams::new(SamplingStrategy::Greedy { best_of: 1 });
        params.set_language(Some(language.as_deref().unwrap_or("auto")));
        params
            .set_audio_ctx((clip.len() * 50 / WHISPER_RATE + 64).clamp(FEWEST_STEPS, 1500) as i32);
        params.set_no_context(true);
        params.set_no_timestamps(true);
        params.set_suppress_nst(true);
        state.full(params, &clip)?;
        let segments = state.as_iter().map(|segment| segment.to_string());
        // Noise comes back as a caption, such as "[Música]".
        Ok(segments.filter(|text| !text.trim_start().starts_with(['[', '('])).collect())
    };
    tokio::task::spawn_blocking(transcribe).await?
}

pub async fn speak(link: &Link, id: u64, text: &str, voice: &Voice) -> Result<()> {
    let name = voice.voice.as_deref().or(link.language.as_deref()).unwrap_or("es");
    let mut espeak = Command::new("espeak-ng")
        .args(["--stdin", "--stdout", "-s", "160", "-v", name])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .with_context(|| phrase!("cannot run espeak-ng", "no se puede ejecutar espeak-ng"))?;
    espeak.stdin.take().context("espeak-ng has no input")?.write_all(text.as_bytes()).await?;
    let output = espeak.wait_with_output().await?;
    ensure!(
        output.status.success(),
        phrase!("espeak-ng has no voice `{name}`", "espeak-ng no tiene la voz `{name}`")
    );
    link.piece(id, Piece::Audio(from_wav(&output.stdout)?));
    Ok(())
}
