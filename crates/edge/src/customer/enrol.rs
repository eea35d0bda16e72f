//! Objects cannot be listed, so backups and retention find customers through the lists. A new
//! customer's first report therefore goes before their first answer, and not a moment after it.

use cauce_api::Result;

use super::{Change, Customer, State};
use crate::channels::aliases;
use crate::list::{self, Item, Row};

impl Change<'_> {
    /// Has the lists hear of this customer before anyone is answered. An alias is known to its home.
    pub(super) fn enrol(&mut self) {
        let is_new = self.state.format == 0;
        if is_new && aliases::leads_elsewhere(self.state) {
            return;
        }
        self.state.is_unknown = true;
        self.customer.is_known.set(false);
        if !is_new || self.state.threads.is_empty() {
            let row = Row {
                list: list::STRAYS.into(),
                agent: String::new(),
                key: String::new(),
                tag: String::new(),
                at: self.now,
                item: Item::of(&self.customer.id),
            };
            self.list(row, list::SOON);
        }
    }
}

impl Customer {
    pub(super) async fn become_known(&self) -> Result<()> {
        let is_owed = |state: &State| state.is_unknown && state.report_at.is_some();
        while !self.is_known.get() && is_owed(&*self.state()?) {
            let _in_order = self.reporting.lock().await;
            self.report().await?;
        }
        self.is_known.set(true);
        Ok(())
    }
}
