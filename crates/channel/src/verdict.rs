//! What to do after a service has answered.

use std::time::Duration;

use cauce_locale::Phrase;

use crate::{Answer, text};

const MAX_ATTEMPTS: u32 = 15;
const MAX_DELAY: Duration = Duration::from_secs(10 * 60);
const MAX_ASKED_DELAY: Duration = Duration::from_secs(60 * 60);
const MAX_CAUSE: usize = 500;

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Accepted,
    /// Worth another attempt, no sooner than `after`.
    Retry {
        after: Option<Duration>,
        cause: Phrase,
    },
    Refused {
        cause: Phrase,
    },
}

impl Verdict {
    /// By the status alone. `detail` is the service's own account of the error.
    pub fn by_status(answer: &Answer, detail: Option<Phrase>) -> Self {
        let cause = Phrase::each(|| match &detail {
            Some(detail) => {
                format!("HTTP {}: {}", answer.status, text::shorten(detail, MAX_CAUSE))
            }
            None => format!("HTTP {}", answer.status),
        });
        match answer.status {
            200..=299 => Self::Accepted,
            408 | 429 | 500.. => Self::Retry { after: answer.retry_after(), cause },
            _ => Self::Refused { cause },
        }
    }
}

/// The wait after that many failed attempts: doubling from a second, for about an hour in all.
/// `None` means giving up.
pub fn retry_delay(failures: u32, asked: Option<Duration>) -> Option<Duration> {
    (failures < MAX_ATTEMPTS).then(|| {
        let doubled = Duration::from_secs(1 << failures.saturating_sub(1)).min(MAX_DELAY);
        doubled.max(asked.unwrap_or_default().min(MAX_ASKED_DELAY))
    })
}
