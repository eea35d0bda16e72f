//! Rate limits, counted in the isolate's memory.

use std::cell::RefCell;
use std::collections::HashMap;

use cauce_locale::phrase;
use jiff::Timestamp;

use crate::{Problem, Result};

/// Bounds the memory that a flood from many addresses can take.
const MOST_KEYS: usize = 100_000;

#[derive(Default)]
pub(crate) struct Limiter(RefCell<Minute>);

#[derive(Default)]
struct Minute {
    number: i64,
    counts: HashMap<String, u32>,
}

impl Limiter {
    pub fn count(&self, key: &str, per_minute: u32, now: Timestamp) -> Result<()> {
        self.check(key, per_minute, now)?;
        *self.0.borrow_mut().counts.entry(key.to_owned()).or_default() += 1;
        Ok(())
    }

    /// Refuses a key that has reached its limit, without counting.
    pub fn check(&self, key: &str, per_minute: u32, now: Timestamp) -> Result<()> {
        let mut minute = self.0.borrow_mut();
        let number = now.as_second().div_euclid(60);
        if minute.number != number || minute.counts.len() >= MOST_KEYS {
            *minute = Minute { number, counts: HashMap::new() };
        }
        if minute.counts.get(key).is_none_or(|count| *count < per_minute) {
            return Ok(());
        }
        let detail = phrase!(
            "over {per_minute} requests a minute",
            "más de {per_minute} solicitudes por minuto"
        );
        let wait = u32::try_from(60 - now.as_second().rem_euclid(60)).unwrap_or(60);
        Err(Problem::too_many(detail, wait))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_has_its_own_count_until_the_minute_ends() {
        let limiter = Limiter::default();
        let count = |key, second| limiter.count(key, 2, Timestamp::from_second(second).unwrap());
        assert!(count("a", 0).is_ok() && count("a", 1).is_ok() && count("b", 2).is_ok());
        assert_eq!(count("a", 45).unwrap_err().more.retry_after, Some(15));
        assert!(count("a", 60).is_ok());
    }
}
