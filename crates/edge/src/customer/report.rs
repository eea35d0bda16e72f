//! Telling the customer's list object what is new, some seconds after the turns that made it.

use std::rc::Rc;

use cauce_api::Result;
use jiff::SignedDuration;

use super::{Change, Conversation, Customer};
use crate::address::CustomerId;
use crate::list::{self, Item, Report, Row};
use crate::platform;

/// The state is written whole at every change, so it carries only this many rows.
const MOST_CARRIED: usize = 3;
const BATCHES_A_REPORT: u32 = 100;

fn batch_name(number: u32) -> String {
    format!("/unlisted/{number}")
}

/// It changes at every turn, so it is made only to be sent.
fn conversation_row(customer: &CustomerId, conversation: Conversation) -> Row {
    Row {
        list: if customer.is_test() { list::TRIALS } else { list::CONVERSATIONS }.into(),
        key: String::new(),
        tag: cauce_api::name_of(conversation.status),
        at: conversation.updated_at,
        item: Item::of(&conversation),
        agent: conversation.agent,
    }
}

impl Change<'_> {
    /// Has `row` listed within `delay`, in place of any earlier version of it.
    pub fn list(&mut self, row: Row, delay: SignedDuration) {
        self.state.unlisted.retain(|other| !other.is_version_of(&row));
        self.state.unlisted.push(row);
        self.report_within(delay);
    }

    pub(super) fn report_within(&mut self, delay: SignedDuration) {
        let due = platform::after(self.now, delay);
        self.state.report_at = Some(due.min(self.state.report_at.unwrap_or(due)));
        self.customer.next_report.update(|other| Some(due.min(other.unwrap_or(due))));
    }

    /// Moves the rows to the backlog. Only a turn may, so that erasing finds none being added.
    pub(super) fn set_rows_aside(&mut self) -> Result<()> {
        if self.state.unlisted.len() > MOST_CARRIED {
            let batch = std::mem::take(&mut self.state.unlisted);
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
        self.next_report.take();
        let (first, end) = (state.backlog.start, state.backlog.end);
        let batches = first..end.min(first + BATCHES_A_REPORT);
        let is_all = batches.end == end;
        let carried = if is_all { state.unlisted.clone() } else { Vec::new() };
        let (count, is_awaited) = (state.count, state.is_unknown);

        let mut rows = Vec::new();
        for number in batches.clone() {
            rows.extend(self.records.get::<Vec<Row>>(&batch_name(number))?.unwrap_or_default());
        }
        rows.extend_from_slice(&carried);
        for (agent, thread) in state.threads.iter().filter(|(_, it)| is_all && it.is_unlisted) {
            let id = self.id.with(agent);
            rows.push(conversation_row(&self.id, state.conversation(&id)?));
            rows.extend(thread.runs.iter().map(|run| run.clone().row(&id)));
        }
        drop(state);
        if !rows.is_empty() {
            list::tell(self, &Report { customer: self.id.clone(), rows, is_awaited }).await?;
        }

        self.change(|Change { state, now, .. }| {
            state.backlog.start = batches.end;
            state.unlisted.retain(|row| !carried.contains(row));
            for thread in state.threads.values_mut().filter(|it| is_all && it.last <= count) {
                thread.is_unlisted = false;
            }
            state.is_unknown &= !is_all;
            // A backlog goes on soon, and a new customer may write again at once.
            let asked = self.next_report.get().filter(|_| is_all && !is_awaited);
            let next = asked.unwrap_or(platform::after(*now, list::SOON));
            state.report_at = (is_awaited || state.has_news()).then_some(next);
            batches.into_iter().try_for_each(|number| self.records.delete(&batch_name(number)))
        })
    }
}
