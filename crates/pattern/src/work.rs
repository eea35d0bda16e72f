use crate::PatternError;

/// The work that patterns may still do. It is counted, not timed, so every host stops alike.
///
/// Searches share one, or a long list or a ring of nodes would multiply a slow pattern's cost.
#[derive(Clone, Debug)]
pub struct Work {
    /// For the automaton, which cannot be stopped midway and so pays its worst case in advance.
    reserve: u64,
    /// For everything else, paid as it goes.
    steps: usize,
}

impl Default for Work {
    fn default() -> Self {
        Self { reserve: 10_000_000, steps: 20_000_000 }
    }
}

impl Work {
    /// One of that many equal parts of the whole allowance.
    pub(crate) fn one_of(parts: usize) -> Self {
        let Self { reserve, steps } = Self::default();
        Self { reserve: reserve / parts as u64, steps: steps / parts }
    }

    pub fn is_spent(&self) -> bool {
        self.steps == 0
    }

    pub(crate) fn reserve(&mut self, worst_case: u64) -> bool {
        let left = self.reserve.checked_sub(worst_case);
        self.reserve = left.unwrap_or(self.reserve);
        left.is_some()
    }

    pub(crate) fn spend(&mut self, steps: usize) -> Result<(), PatternError> {
        let left = self.steps.checked_sub(steps);
        self.steps = left.unwrap_or(0);
        left.map(drop).ok_or(PatternError::TooMuchWork)
    }
}
