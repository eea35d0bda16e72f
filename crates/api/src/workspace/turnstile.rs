//! Has one request fetch something large while the others that need it wait.

use std::cell::RefCell;
use std::collections::HashSet;

use crate::{Host, Result};

const WAIT_MS: u32 = 5;
/// After these the fetch is taken for dead: a Worker's request can be dropped at any `await`.
const MOST_WAITS: u32 = 400;

#[derive(Default)]
pub struct Turnstile(RefCell<HashSet<String>>);

impl Turnstile {
    /// Runs `work` once no other has this key. It polls, because a task that another request wakes
    /// would run as part of that request, where its own I/O is refused.
    pub async fn pass<T>(
        &self,
        host: &dyn Host,
        key: &str,
        work: impl AsyncFnOnce() -> Result<T>,
    ) -> Result<T> {
        for _ in 0..MOST_WAITS {
            if self.0.borrow_mut().insert(key.to_owned()) {
                break;
            }
            host.sleep(WAIT_MS).await?;
        }
        let result = work().await;
        self.0.borrow_mut().remove(key);
        result
    }
}
