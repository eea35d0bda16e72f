//! Taking in the record of a call that has ended.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use cauce_agent::{Message, Status, Trace};
use cauce_api::{Context, Done, Permission, Problem, Result};
use cauce_call::{Settings, TracedTurn};
use cauce_channel::standard_webhooks::{Subscription, Topic};
use cauce_json::Json;
use cauce_locale::phrase;
use cauce_signal::{CallRecord, Escalation, RECORD_FORMAT, Speaker};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{CHANNEL, CallSummary, LIST, caller, folder};
use crate::channels::announce;
use crate::customer::{Change, Customer, Entry, Heard};
use crate::errand::Errand;
use crate::list::{Item, Row};

pub async fn save(context: Context, record: CallRecord) -> Result<Done> {
    context.actor.require(Permission::Voice, &record.agent)?;
    let refusal = match record.started_at.parse() {
        _ if record.id != context.param("call") => phrase!(
            "the record's `id` is not the one in the path",
            "el `id` del registro no es el de la ruta"
        ),
        _ if record.format != RECORD_FORMAT => phrase!(
            "this server does not know the record's `format`",
            "este servidor no conoce el `format` del registro"
        ),
        _ if record.agent.is_empty() || record.agent.contains('/') => {
            phrase!("`agent` is no agent's id", "`agent` no es el id de un agente")
        }
        Err(_) => phrase!(
            "`startedAt` must be a time such as 2027-03-10T15:00:00Z",
            "`startedAt` debe ser un instante como 2027-03-10T15:00:00Z"
        ),
        Ok(started_at) => {
            let caller = caller(record.caller(), &record.id)?;
            context.workspace().count_transitions(&record).await?;
            return caller.ask(&context, &File { record, started_at }).await.map(|_| Done);
        }
    };
    Err(Problem::invalid(refusal))
}

/// The agent's own webhook, if it has one and still exists.
pub async fn subscription(customer: &Customer, agent: &str) -> Result<Option<Subscription>> {
    if customer.id.channel != CHANNEL {
        return Ok(None);
    }
    let release = match customer.workspace.release(agent).await {
        Err(problem) if problem.status == 404 => return Ok(None),
        release => release?,
    };
    let webhook = Settings::saved(release.agent()).map_err(Problem::internal)?.voice.webhook;
    Ok(webhook.and_then(|webhook| {
        let (url, secret) = (webhook.url, webhook.secret.try_into().ok()?);
        Some(Subscription { url, secret, events: vec![Topic::CallEnded] })
    }))
}

#[derive(Serialize, Deserialize)]
pub struct File {
    record: CallRecord,
    started_at: Timestamp,
}

impl Errand<Customer> for File {
    type Answer = ();

    async fn run(self, customer: &Rc<Customer>) -> Result<()> {
        let Self { mut record, started_at } = self;
        let (agent, name) = (record.agent.clone(), folder(&record.agent, &record.id));
        let mut audience = announce::audience(customer).await?;
        let own = subscription(customer, &agent).await?;
        let is_told = |own: &Subscription| {
            audience.iter().any(|it| it.url == own.url && it.events.contains(&Topic::CallEnded))
        };
        audience.extend(own.filter(|own| !is_told(own)));
        customer.change(|change| {
            if let Some(first) = customer.records.get(&name)? {
                record = first;
                return Ok(());
            }
            // Memory may hold sensitive values, so it is no part of what is shown and sent.
            change.state.memory.extend(std::mem::take(&mut record.remembered));
            let turns = std::mem::take(&mut record.flow_turns);
            customer.records.put(&name, &record)?;
            change.converse(&audience, &record, traced(&turns))?;
            change.announce(&audience, &agent, Topic::CallEnded, &record)
        })?;
        // Whoever gets the webhook will ask for the call at once, and it is found by its list.
        let row = Row {
            list: LIST.into(),
            agent: agent.clone(),
            key: record.id.clone(),
            tag: record.id.clone(),
            at: started_at,
            item: Item::of(&CallSummary::from(&record)),
        };
        customer.list_now(&name, row).await
    }
}

/// What the caller said is masked wherever the call later found it to be sensitive.
fn traced(turns: &[Json]) -> VecDeque<TracedTurn> {
    let mut turns: VecDeque<TracedTurn> = turns.iter().flat_map(Json::to).collect();
    let texts: BTreeSet<_> = turns.iter().flat_map(|turn| &turn.trace.sensitive).collect();
    let known = Trace { sensitive: texts.into_iter().cloned().collect(), ..Trace::default() };
    turns.retain(TracedTurn::ran_flows);
    for TracedTurn { trace, .. } in &mut turns {
        if known.mask(&trace.message) != trace.mask(&trace.message) {
            trace.sensitive.clone_from(&known.sensitive);
        }
    }
    turns
}

impl Change<'_> {
    /// Adds the call to the caller's conversation, where whoever takes its ticket reads it.
    fn converse(
        &mut self,
        audience: &[Subscription],
        record: &CallRecord,
        mut turns: VecDeque<TracedTurn>,
    ) -> Result<()> {
        let (agent, mut entry) = (&record.agent, Entry::default());
        for said in &record.transcript {
            if said.speaker == Speaker::Agent {
                entry.messages.push(Message::text(&said.text));
                continue;
            }
            let heard = Some(Heard { text: said.text.clone(), ..Heard::default() });
            let earlier = std::mem::replace(&mut entry, Entry { heard, ..Entry::default() });
            let due = turns.iter().take_while(|turn| turn.at_ms < said.at_ms).count();
            if earlier.heard.is_some() || !earlier.messages.is_empty() || due > 0 {
                self.append_traced(audience, agent, earlier, turns.drain(..due))?;
            }
        }
        entry.status = Some(Status::Ended);
        if let Some(Escalation { reason, flow, mut attached, writes }) = record.escalation.clone() {
            attached.entry("call".into()).or_insert(record.id.as_str().into());
            (entry.status, entry.reason) = (Some(Status::Escalated), Some(reason.clone()));
            let writes = writes.iter().flat_map(Json::to).collect();
            let case = cauce_agent::Ticket { reason, flow, attached, writes, pending: Vec::new() };
            entry.ticket = Some(self.open_ticket(agent, case)?.to_string());
        }
        let entry = self.append_traced(audience, agent, entry, turns.into_iter())?;
        self.drop_runs(agent, entry.status.unwrap_or_default(), entry.reason.as_deref());
        self.announce_turn(audience, agent, &entry, &[])
    }

    /// An entry holds one trace, so further turns (those of a silence) get entries of their own.
    fn append_traced(
        &mut self,
        audience: &[Subscription],
        agent: &str,
        entry: Entry,
        mut turns: impl Iterator<Item = TracedTurn>,
    ) -> Result<Entry> {
        let mut append = |entry, turn: Option<TracedTurn>| -> Result<Entry> {
            let (trace, finished) = turn.map(|turn| (turn.trace, turn.finished)).unzip();
            let entry = self.append(agent, None, Entry { trace, ..entry })?;
            let finished = finished.unwrap_or_default();
            self.note_runs(agent, &entry, &finished);
            finished.iter().try_for_each(|run| self.announce_run(audience, agent, run))?;
            Ok(entry)
        };
        let first = append(entry, turns.next())?;
        turns.try_for_each(|turn| append(Entry::default(), Some(turn)).map(drop))?;
        Ok(first)
    }
}
