//! Values that an isolate trusts for a few seconds, which keeps turns away from the workspace.

use std::cell::RefCell;
use std::collections::HashMap;

use jiff::Timestamp;

use crate::Result;

/// After this, one caller checks the value while the others go on using it.
const CHECK_AFTER_MS: i64 = 2_000;
/// After this, nobody uses it unchecked. A change is promised within five seconds.
const TRUST_FOR_MS: i64 = 4_000;
const KEEP_UNUSED_MS: i64 = 15 * 60_000;

pub(crate) struct Cache<V>(RefCell<HashMap<String, Entry<V>>>);

struct Entry<V> {
    value: V,
    checked_at: i64,
    state: State,
}

#[derive(PartialEq)]
enum State {
    Trusted,
    BeingChecked,
    Expired,
}

impl<V> Default for Cache<V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<V: Clone> Cache<V> {
    /// `load` is given the value that has grown old, so that it can keep it if nothing changed.
    pub async fn get(
        &self,
        key: &str,
        now: Timestamp,
        load: impl AsyncFnOnce(Option<V>) -> Result<V>,
    ) -> Result<V> {
        match self.trusted(key, now.as_millisecond()) {
            Some(value) => Ok(value),
            None => self.reload(key, now, load).await,
        }
    }

    pub async fn reload(
        &self,
        key: &str,
        now: Timestamp,
        load: impl AsyncFnOnce(Option<V>) -> Result<V>,
    ) -> Result<V> {
        let loaded = load(self.latest(key)).await;
        let (mut entries, checked_at) = (self.0.borrow_mut(), now.as_millisecond());
        entries
            .retain(|other, entry| other != key && checked_at - entry.checked_at < KEEP_UNUSED_MS);
        let value = loaded?;
        entries.insert(
            key.to_owned(),
            Entry { value: value.clone(), checked_at, state: State::Trusted },
        );
        Ok(value)
    }

    /// However old it is.
    pub fn latest(&self, key: &str) -> Option<V> {
        self.0.borrow().get(key).map(|entry| entry.value.clone())
    }

    /// Has every value checked before its next use.
    pub fn expire(&self) {
        self.0.borrow_mut().values_mut().for_each(|entry| entry.state = State::Expired);
    }

    fn trusted(&self, key: &str, now: i64) -> Option<V> {
        let mut entries = self.0.borrow_mut();
        let entry = entries.get_mut(key)?;
        let age = now - entry.checked_at;
        if entry.state == State::Expired || !(0..TRUST_FOR_MS).contains(&age) {
            return None;
        }
        if age >= CHECK_AFTER_MS && entry.state == State::Trusted {
            entry.state = State::BeingChecked;
            return None;
        }
        Some(entry.value.clone())
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn one_caller_checks_an_ageing_value_and_none_uses_an_old_one() {
        let cache = Cache::default();
        let at = |ms| Timestamp::from_millisecond(ms).unwrap();
        let get = |ms, new| {
            cache.get("key", at(ms), async move |_| Ok(new)).now_or_never().unwrap().unwrap()
        };
        assert_eq!(get(0, 1), 1);
        assert_eq!(get(1_999, 2), 1);

        let never_answered = cache.get("key", at(2_000), async |_| std::future::pending().await);
        assert!(never_answered.now_or_never().is_none());
        assert_eq!(get(3_999, 3), 1);
        assert_eq!(get(4_000, 4), 4);

        cache.expire();
        assert_eq!(get(4_001, 5), 5);
    }
}
