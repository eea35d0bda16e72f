use cauce_signal::Voice;

use super::*;

const WORD: usize = 800;
const TEXT: &str = "uno dos tres cuatro";

/// A provider and a line on a virtual clock. Each sample holds its utterance's id.
struct World {
    playout: Playout,
    now: Instant,
    signals: VecDeque<Signal>,
    /// The utterance being synthesised, and its words so far.
    making: Option<(u64, usize, oneshot::Sender<()>)>,
    line: VecDeque<Result<i16, u64>>,
    heard: Vec<i16>,
}

impl World {
    fn new(utterances: u64) -> Self {
        let mut playout = Playout::default();
        (1..=utterances)
            .for_each(|id| playout.add(id, Script::Text(TEXT.into(), Voice::default())));
        let (signals, line, heard) = Default::default();
        Self { playout, now: Instant::now(), signals, making: None, line, heard }
    }

    fn synthesise(&mut self) {
        let next = self.playout.next_to_synthesise().map(|(id, _, wanted)| (id, 0, wanted));
        match next.or(self.making.take()) {
            Some((id, 4, _)) => self.playout.receive(id, Piece::Done),
            Some((id, words, wanted)) => {
                self.playout.receive(id, Piece::Audio(vec![id as i16; WORD]));
                self.playout.receive(id, Piece::WordEnds(vec![(words + 1) * WORD]));
                self.making = Some((id, words + 1, wanted));
            }
            None => {}
        }
    }

    fn play(&mut self, loses_marks: bool) {
        let outputs = self.playout.advance(self.now, &mut self.signals);
        outputs.into_iter().for_each(|output| self.send(output));
        self.now += audio::duration(audio::FRAME);
        let until = self.heard.len() + audio::FRAME;
        while let Some(next) =
            self.line.pop_front_if(|next| next.is_err() || self.heard.len() < until)
        {
            match next {
                Ok(sample) => self.heard.push(sample),
                Err(_) if loses_marks => {}
                Err(mark) => self.playout.confirm(mark, &mut self.signals),
            }
        }
    }

    fn send(&mut self, output: Output) {
        match output {
            Output::Audio(samples) => self.line.extend(samples.into_iter().map(Ok)),
            Output::Mark(mark) => self.line.push_back(Err(mark)),
            // As Twilio does, the line gives back the marks that it drops.
            Output::Clear => self.line.retain(Result::is_err),
        }
    }

    fn stir(&mut self, random: &mut fastrand::Rng, pauses: bool) {
        for _ in 0..random.usize(..250) {
            match random.u8(..20) {
                0 if pauses => {
                    self.playout.pause(self.now).into_iter().for_each(|clear| self.send(clear))
                }
                1..4 => self.playout.resume(),
                4..10 => self.synthesise(),
                _ => self.play(random.bool()),
            }
        }
    }

    fn played(&self) -> Vec<u64> {
        let played =
            |signal: &Signal| if let Signal::Played(id) = signal { Some(*id) } else { None };
        self.signals.iter().filter_map(played).collect()
    }

    fn words_heard(&self, id: u64) -> usize {
        self.heard.iter().filter(|sample| **sample == id as i16).count() / WORD
    }
}

#[test]
fn everything_is_heard_in_order_whatever_the_pauses_and_lost_marks() {
    for seed in 0..300 {
        let (mut world, mut random) = (World::new(5), fastrand::Rng::with_seed(seed));
        world.stir(&mut random, true);
        world.playout.resume();
        for _ in 0..800 {
            world.synthesise();
            world.play(seed % 2 == 0);
        }
        assert_eq!(world.played(), [1, 2, 3, 4, 5], "seed {seed}");
        assert!(world.heard.is_sorted(), "seed {seed}");
        assert!((1..=5).all(|id| world.words_heard(id) >= 4), "seed {seed}");
    }
}

#[test]
fn a_cut_reports_exactly_the_words_that_were_heard() {
    for seed in 0..300 {
        let (mut world, mut random) = (World::new(5), fastrand::Rng::with_seed(seed));
        world.stir(&mut random, false);
        let (_, cuts) = world.playout.hush(world.now);
        assert_eq!(world.played().len() + cuts.len(), 5, "seed {seed}");
        for Cut { id, heard, .. } in cuts {
            assert_eq!(heard.split_whitespace().count(), world.words_heard(id), "seed {seed}");
        }
    }
}
