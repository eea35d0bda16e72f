//! What a customer's object does when nobody is asking, all from its one alarm.

use std::cell::RefCell;
use std::collections::HashMap;
use std::pin::pin;
use std::rc::Rc;

use cauce_api::{Pending, Result};
use futures_util::future::{join_all, select};
use jiff::{SignedDuration, Timestamp};
use serde_json::json;
use tokio::sync::oneshot;
use worker::wasm_bindgen_futures::spawn_local;

use super::{Customer, State, report, turn};
use crate::channels::{aliases, announce, inbox, outbox};
use crate::{log, platform};

/// Work that the state says is due. It is run until the state stops saying so, crashes included.
struct Chore {
    name: &'static str,
    due: fn(&State) -> Option<Timestamp>,
    run: fn(Rc<Customer>) -> Pending<()>,
}

const CHORES: &[Chore] = &[
    Chore { name: "timers", due: turn::due, run: |customer| Box::pin(turn::run_due(customer)) },
    Chore { name: "report", due: |state| state.report_at, run: |it| Box::pin(report::send(it)) },
    Chore { name: "aliases", due: aliases::due, run: |it| Box::pin(aliases::sort(it)) },
    Chore { name: "inbox", due: inbox::due, run: |it| Box::pin(inbox::read(it)) },
    Chore { name: "outbox", due: outbox::due, run: |it| Box::pin(outbox::deliver(it)) },
    Chore { name: "announce", due: announce::due, run: |it| Box::pin(announce::deliver(it)) },
];

/// How long the alarm waits for its chores. Only one alarm rings at a time, so slow ones go on
/// without it.
const PATIENCE_MS: u32 = 250;
/// While a chore runs, the alarm comes back this often in case the process has died.
const WATCH: SignedDuration = SignedDuration::from_secs(3);
const LONGEST_BACK_OFF_SECONDS: i64 = 600;

#[derive(Clone, Copy)]
enum Progress {
    Running,
    Failed { times: u32, retry_at: Timestamp },
}

#[derive(Default)]
pub(super) struct Running(RefCell<HashMap<&'static str, Progress>>);

impl Chore {
    fn next(&self, customer: &Customer, state: &State, now: Timestamp) -> Option<Timestamp> {
        let due = (self.due)(state)?;
        Some(match customer.chores.0.borrow().get(self.name) {
            None => due,
            Some(Progress::Running) => due.max(platform::after(now, WATCH)),
            Some(Progress::Failed { retry_at, .. }) => due.max(*retry_at),
        })
    }

    async fn attempt(&self, customer: Rc<Customer>, before: Option<Progress>) {
        let outcome = (self.run)(customer.clone()).await;
        let mut chores = customer.chores.0.borrow_mut();
        let Err(problem) = outcome else {
            chores.remove(self.name);
            return;
        };
        log::error(
            "chore_failed",
            json!({"chore": self.name, "cause": log::cause(&problem.detail)}),
        );
        let times = if let Some(Progress::Failed { times, .. }) = before { times + 1 } else { 0 };
        let wait = 2_i64.saturating_pow(times).min(LONGEST_BACK_OFF_SECONDS);
        let retry_at = platform::after(platform::now(), SignedDuration::from_secs(wait));
        chores.insert(self.name, Progress::Failed { times, retry_at });
    }
}

pub(super) fn next(customer: &Customer, state: &State, now: Timestamp) -> Option<Timestamp> {
    CHORES.iter().filter_map(|chore| chore.next(customer, state, now)).min()
}

impl Customer {
    pub async fn alarm(self: Rc<Self>) -> Result<()> {
        let (state, now) = (self.state()?, platform::now());
        let is_due = |chore: &&Chore| chore.next(&self, &state, now).is_some_and(|due| due <= now);
        let start = |chore: &'static Chore| {
            let before = self.chores.0.borrow_mut().insert(chore.name, Progress::Running);
            Box::pin(chore.attempt(self.clone(), before))
        };
        let work = join_all(CHORES.iter().filter(is_due).map(start));
        drop(state);
        // The work stays in one task from the start: a timer wakes only the task that started it.
        let ((finished, finishing), customer) = (oneshot::channel(), self.clone());
        spawn_local(async move {
            work.await;
            if finished.send(()).is_err() {
                // If this fails, the alarm that is watching the chores takes over.
                customer.set_alarm_afresh().ok();
            }
        });
        select(finishing, pin!(platform::sleep(PATIENCE_MS))).await;
        self.set_alarm_afresh()
    }

    pub(super) fn set_alarm_afresh(&self) -> Result<()> {
        let is_erased = self.state()?.format == 0;
        if is_erased {
            Ok(())
        } else {
            self.change(|change| Ok(change.state.alarm.take())).map(drop)
        }
    }
}
