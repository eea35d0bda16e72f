//! The one way to change a customer: a transaction that also sets the alarm for what it leaves due.

use std::rc::Rc;

use cauce_api::{Problem, Result};
use jiff::{SignedDuration, Timestamp};

use super::state::{FORMAT, Thread};
use super::{Customer, State, chores};
use crate::platform;

const STATE: &str = "state";
/// A larger state is read afresh each time, since a sleeping object's memory is freed late.
const KEPT_BYTES: usize = 32 << 10;
/// An alarm this late is taken for lost, and set again.
const OVERDUE: SignedDuration = SignedDuration::from_secs(30);

pub struct Change<'a> {
    pub customer: &'a Customer,
    pub state: &'a mut State,
    pub now: Timestamp,
}

impl Customer {
    pub fn state(&self) -> Result<Rc<State>> {
        if let Some(state) = &*self.state.borrow() {
            return Ok(state.clone());
        }
        let Some(bytes) = self.records.bytes(STATE)? else { return Ok(Rc::default()) };
        let state: Rc<State> = serde_json::from_slice(&bytes)?;
        if state.format > FORMAT {
            return Err(Problem::newer_data());
        }
        self.state.replace((bytes.len() <= KEPT_BYTES).then(|| state.clone()));
        Ok(state)
    }

    /// Stores all that `work` does, or nothing. No answer or request leaves before it is on disk.
    pub fn change<T>(&self, work: impl FnOnce(&mut Change) -> Result<T>) -> Result<T> {
        let state = self.state()?;
        self.state.take();
        let mut state = Rc::unwrap_or_clone(state);
        let now = platform::now();
        let outcome = self.records.database.atomically(|| {
            let mut change = Change { customer: self, state: &mut state, now };
            let value = work(&mut change)?;
            if change.state.format == 0 {
                change.enrol();
            }
            // An alarm that rings early costs less than moving it on every turn.
            let due = chores::next(self, &state, now);
            let coming = state.alarm.filter(|alarm| now < platform::after(*alarm, OVERDUE));
            let sooner = due.filter(|due| coming.is_none_or(|alarm| *due < alarm));
            state.alarm = sooner.or(state.alarm);
            state.format = FORMAT;
            let bytes = serde_json::to_vec(&state)?;
            self.records.put_bytes(STATE, &bytes)?;
            Ok((value, bytes.len(), sooner))
        });
        let (value, size, sooner) = outcome.inspect_err(|_| self.records.look_again())?;
        if let Some(time) = sooner {
            self.records.database.set_alarm(time);
        }
        self.state.replace((size <= KEPT_BYTES).then(|| Rc::new(state)));
        Ok(value)
    }
}

impl Change<'_> {
    /// The conversation with `agent`, which starts if there is none.
    pub fn thread(&mut self, agent: &str) -> &mut Thread {
        let fresh = || Thread { started_at: self.now, ..Thread::default() };
        self.state.threads.entry(agent.to_owned()).or_insert_with(fresh)
    }

    pub fn next_number(&mut self) -> u32 {
        self.state.count += 1;
        self.state.count
    }
}
