use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    task::{Context, Wake, Waker},
};

use futures_util::future::LocalBoxFuture;
use jiff::Timestamp;

use super::{Effect, EffectHost, Event};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TaskId(u64);

/// Runs futures in the order they were spawned, so the same events give the same effects.
pub struct Executor {
    host: EffectHost,
    tasks: Vec<Running>,
    spawned: u64,
}

struct Running {
    id: TaskId,
    future: LocalBoxFuture<'static, ()>,
    woken: Arc<Woken>,
}

struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Relaxed);
    }
}

impl Executor {
    pub fn new(now: Timestamp) -> Self {
        Self { host: EffectHost::new(now), tasks: Vec::new(), spawned: 0 }
    }

    pub fn host(&self) -> EffectHost {
        self.host.clone()
    }

    /// The future starts at the next [`Executor::run`].
    pub fn spawn(&mut self, future: impl Future<Output = ()> + 'static) -> TaskId {
        self.spawned += 1;
        let id = TaskId(self.spawned);
        self.tasks.push(Running {
            id,
            future: Box::pin(future),
            woken: Arc::new(Woken(true.into())),
        });
        id
    }

    /// Drops a task, which cancels the effects that it was waiting for.
    pub fn abort(&mut self, id: TaskId) {
        self.tasks.retain(|task| task.id != id);
    }

    pub fn is_idle(&self) -> bool {
        self.tasks.is_empty()
    }

    pub fn set_time(&mut self, now: Timestamp) {
        self.host.set_time(now);
    }

    pub fn deliver(&mut self, event: Event) {
        self.host.deliver(event);
    }

    /// Advances every task as far as it goes, and gives what the host must now do.
    pub fn run(&mut self) -> Vec<Effect> {
        while self.tasks.iter().any(|task| task.woken.0.load(Relaxed)) {
            self.tasks.retain_mut(|task| !task.woken.0.swap(false, Relaxed) || task.goes_on());
        }
        self.host.take_effects()
    }
}

impl Running {
    fn goes_on(&mut self) -> bool {
        let waker = Waker::from(self.woken.clone());
        self.future.as_mut().poll(&mut Context::from_waker(&waker)).is_pending()
    }
}
