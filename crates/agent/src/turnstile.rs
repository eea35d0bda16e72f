//! Has one task fetch something while the others that need it wait.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Host;

const POLL_MS: u32 = 5;

/// The keys that are being fetched.
#[derive(Default)]
pub struct Turnstile(Mutex<Vec<String>>);

/// Lets the next task in when it is dropped.
pub struct Pass<'a>(&'a Turnstile, &'a str);

impl Turnstile {
    /// Waits until no other task has `key`. It polls, because on Workers a task that another request
    /// wakes runs as part of that request, where its own I/O is refused. After `patience_ms` the
    /// holder is taken for dead, since a request can be stopped at any `await`.
    pub async fn enter<'a>(&'a self, host: &dyn Host, key: &'a str, patience_ms: u32) -> Pass<'a> {
        for _ in 0..patience_ms / POLL_MS {
            if !self.held().iter().any(|held| held == key) {
                break;
            }
            host.sleep(POLL_MS).await;
        }
        self.held().push(key.to_owned());
        Pass(self, key)
    }

    fn held(&self) -> MutexGuard<'_, Vec<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Pass<'_> {
    fn drop(&mut self) {
        self.0.held().retain(|held| held != self.1);
    }
}
