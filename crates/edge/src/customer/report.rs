//! Telling the customer's list object what is new, some seconds after the turns that made it.

use std::rc::Rc;

use cauce_api::Result;
use jiff::SignedDuration;

use super::{Change, Customer};
use crate::list::{self, Report, Row};
use crate::platform;

/// The state is written whole at every change, so it carries only this many rows.
const MOST_CARRIED: usize = 6;
/// The newest rows stay in it, since the next turn will replace them.
const STILL_CHANGING: usize = 2;
const BATCHES_A_REPORT: u32 = 100;

fn batch_name(number: u32) -> String {
    format!("/unlisted/{number}")
}

impl Change<'_> {
    /// Has `row` listed within `delay`, in place of any earlier version of it.
    pub fn list(&mut self, row: Row, delay: SignedDuration) {
        self.state.unlisted.retain(|other| !other.is_version_of(&row));
        self.state.unlisted.push(row);
        let due = platform::after(self.now, delay);
        self.state.report_at = Some(self.state.report_at.map_or(due, |other| other.min(due)));
    }

    /// Moves older rows to the backlog. Only a turn may, so that erasing finds none being added.
    pub(super) fn set_rows_aside(&mut self) -> Result<()> {
        let count = self.state.unlisted.len();
        if count > MOST_CARRIED {
            let batch: Vec<Row> = self.state.unlisted.drain(..count - STILL_CHANGING).collect();
            self.customer.records.put(&batch_name(self.state.backlog.end), &batch)?;
            self.state.backlog.end += 1;
        }
        Ok(())
    }
}

pub(super) async fn send(customer: Rc<Customer>) -> Result<()> {
    let _in_order = customer.reporting.lock().await;
    customer.report().await
}

impl Customer {
    /// Lists a stored record's row at once, unless the record is erased first.
    pub async fn list_now(&self, record: &str, row: Row) -> Result<()> {
        let _in_order = self.reporting.lock().await;
        if self.records.bytes(record)?.is_none() {
            return Ok(());
        }
        list::tell(self, &Report { customer: self.id.clone(), rows: vec![row], is_awaited: true })
            .await
    }

    /// Sends the oldest rows, which are usually all. The caller holds `reporting`.
    pub(super) async fn report(&self) -> Result<()> {
        let state = self.state()?;
        if state.report_at.is_none() {
            return Ok(());
        }
        let (first, end) = (state.backlog.start, state.backlog.end);
        let batches = first..end.min(first + BATCHES_A_REPORT);
        let carried = if batches.end == end { state.unlisted.clone() } else { Vec::new() };
        let is_awaited = state.is_unknown;
        drop(state);

        let mut rows = Vec::new();
        for number in batches.clone() {
            rows.extend(self.records.get::<Vec<Row>>(&batch_name(number))?.unwrap_or_default());
        }
        rows.extend_from_slice(&carried);
        if !rows.is_empty() {
            list::tell(self, &Report { customer: self.id.clone(), rows, is_awaited }).await?;
        }

        self.change(|Change { state, now, .. }| {
            state.backlog.start = batches.end;
            state.unlisted.retain(|row| !carried.contains(row));
            state.is_unknown &= batches.end != end;
            // What is left has no later turn to count on, and a new customer may write again at once.
            let has_more = is_awaited || !state.unlisted.is_empty() || !state.backlog.is_empty();
            state.report_at = has_more.then(|| platform::after(*now, list::SOON));
            batches.into_iter().try_for_each(|number| self.records.delete(&batch_name(number)))
        })
    }
}
