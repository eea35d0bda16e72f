//! Running turns: one at a time, each id once, and to the end even if the process dies.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;

use cauce_agent::{Input, Message, Release, Reply, Status};
use cauce_api::{Problem, Result};
use cauce_json::Values;
use cauce_locale::phrase;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::sync::{Mutex, MutexGuard};
use wasm_bindgen::prelude::*;

use super::host::{TurnHost, journal_name};
use super::{Change, Customer, Entry, Heard, State};
use crate::channels::announce;
use crate::{log, metrics, platform};

const LONGEST_QUEUE: u32 = 100;
/// A turn that has trapped this often is given to a person.
const MOST_TRAPS: u32 = 2;
const TRAPPED: &str = "internal_error";
/// How long a turn that a crash cut short waits for its sender to repeat it.
const GRACE: SignedDuration = SignedDuration::from_secs(10);

#[wasm_bindgen(raw_module = "cauce-shim")]
extern "C" {
    #[wasm_bindgen(js_name = setSuspect)]
    fn set_suspect(name: Option<&str>);

    #[wasm_bindgen(js_name = countTraps)]
    fn count_traps(name: &str) -> u32;
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    pub agent: String,
    pub input: Input,
    /// What the channel now vouches for. If empty, what it last said stands.
    pub identity: Values,
}

impl Job {
    fn wake(agent: &str) -> Self {
        Self { agent: agent.to_owned(), input: Input::Wake, identity: Values::new() }
    }

    pub(super) fn id(&self) -> Option<&str> {
        match &self.input {
            Input::Message(message) => Some(&message.id),
            Input::Start(start) => Some(&start.id),
            Input::Wake => None,
        }
    }

    fn heard(&self) -> Option<Heard> {
        let Input::Message(message) = &self.input else { return None };
        Some(Heard { text: message.text.clone(), attachments: message.attachments.clone() })
    }
}

#[derive(Default)]
pub(super) struct Queue {
    lock: Mutex<()>,
    waiting: Cell<u32>,
}

/// The right to run this customer's turns. Others wait, in order, until it is dropped.
pub struct Floor<'a> {
    customer: &'a Rc<Customer>,
    _guard: MutexGuard<'a, ()>,
}

impl Customer {
    pub async fn floor(self: &Rc<Self>) -> Result<Floor<'_>> {
        let Queue { lock, waiting } = &self.turns;
        if waiting.get() >= LONGEST_QUEUE {
            let detail = phrase!(
                "{LONGEST_QUEUE} messages of this customer are waiting already",
                "ya hay {LONGEST_QUEUE} mensajes de este cliente en espera"
            );
            return Err(Problem::too_many(detail, 1));
        }
        waiting.update(|count| count + 1);
        let guard = lock.lock().await;
        waiting.update(|count| count - 1);
        let floor = Floor { customer: self, _guard: guard };
        // Until it has its outcome, a later message could lead to the same write.
        if let Some((job, _)) = self.state()?.unfinished.clone() {
            floor.run_unasked(job).await?;
        }
        Ok(floor)
    }
}

impl Floor<'_> {
    /// Runs a turn and stores it.
    pub async fn run(&self, release: &Release, job: &Job) -> Result<Entry> {
        if let Some(timer) = self.inherited_timer(job)? {
            Box::pin(self.run(release, &timer)).await?;
        }
        let audience = announce::audience(self.customer).await?;
        let state = self.customer.state()?;
        let thread = state.threads.get(&job.agent);
        let interventions = thread.map_or(0, |thread| thread.interventions);
        let mut conversation = self.customer.whole_conversation(&job.agent, thread)?;
        let mut person = cauce_agent::Customer {
            id: self.customer.id.object_name(&self.customer.workspace.id),
            identity: if job.identity.is_empty() { &state.identity } else { &job.identity }.clone(),
            memory: state.memory.clone(),
        };
        let name = format!("{} {}", person.id, job.id().unwrap_or_default());
        drop(state);

        let reply = if count_traps(&name) < MOST_TRAPS {
            let host = TurnHost { customer: self.customer, job };
            let turn = release.turn(&host, &mut conversation, &mut person, job.input.clone());
            as_suspect(&name, turn).await
        } else {
            log::error("turn_given_up", json!({"agent": job.agent}));
            conversation.take_over();
            give_up(release)
        };
        metrics::count(
            "cauce_turns_total",
            format!("status=\"{}\"", cauce_api::name_of(reply.status)),
        );

        self.customer.change(|change| {
            change.state.identity = person.identity;
            for name in &reply.remembered {
                change.state.memory.extend(person.memory.swap_remove_entry(name));
            }
            let is_overruled = change.thread(&job.agent).interventions != interventions;
            if !is_overruled {
                change.keep_conversation(&job.agent, conversation)?;
            }
            let finished = reply.finished.clone();
            let entry = change.finish(job, reply, is_overruled)?;
            change.announce_turn(&audience, &job.agent, &entry, &finished).map(|()| entry)
        })
    }

    /// An overdue timer that came with a backup. Inside `job`'s turn its writes would pass for new.
    fn inherited_timer(&self, job: &Job) -> Result<Option<Job>> {
        let state = self.customer.state()?;
        let thread = state.threads.get(&job.agent);
        let is_overdue = thread.is_some_and(|thread| thread.is_overdue(platform::now()));
        if !is_overdue || job.id().is_none() || state.unfinished.is_some() {
            return Ok(None);
        }
        let timer = Job::wake(&job.agent);
        Ok(self.customer.is_inherited(&timer)?.then_some(timer))
    }

    /// Runs a turn that nobody is waiting for.
    pub async fn run_unasked(&self, job: Job) -> Result<()> {
        match self.customer.workspace.release(&job.agent).await {
            Ok(release) => self.run(&release, &job).await.map(drop),
            // The agent was deleted, so its run can never go on.
            Err(problem) if problem.status == 404 => self.customer.change(|change| {
                change.thread(&job.agent).agent.resolve();
                change.drop_runs(&job.agent, Status::Abandoned, None);
                let reply = Reply { status: Status::Abandoned, ..Reply::default() };
                change.finish(&job, reply, false).map(drop)
            }),
            Err(problem) => Err(problem),
        }
    }
}

impl Change<'_> {
    /// If staff stepped in meanwhile, the turn is recorded but says nothing.
    fn finish(&mut self, job: &Job, reply: Reply, is_overruled: bool) -> Result<Entry> {
        if self.state.unfinished.take().is_some() {
            self.customer.records.delete_folder(&journal_name(&job.agent))?;
        }
        let ticket = reply.ticket.map(|case| self.open_ticket(&job.agent, case)).transpose()?;
        let entry = Entry {
            heard: job.heard(),
            messages: if is_overruled { Vec::new() } else { reply.messages },
            status: Some(if is_overruled { Status::Human } else { reply.status }),
            reason: reply.reason,
            ticket: ticket.map(|id| id.to_string()),
            trace: Some(reply.trace),
            ..Entry::default()
        };
        let entry = self.append(&job.agent, job.id(), entry)?;
        self.note_runs(&job.agent, &entry, &reply.finished);
        self.set_rows_aside()?;
        Ok(entry)
    }
}

/// Runs `work` so that a trap inside it is counted against `name`.
async fn as_suspect<T>(name: &str, work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    poll_fn(|context| {
        set_suspect(Some(name));
        let progress = work.as_mut().poll(context);
        set_suspect(None);
        progress
    })
    .await
}

fn give_up(release: &Release) -> Reply {
    Reply {
        messages: vec![Message::text(release.agent().handoff_message())],
        status: Status::Escalated,
        reason: Some(TRAPPED.to_owned()),
        ticket: Some(cauce_agent::Ticket { reason: TRAPPED.to_owned(), ..Default::default() }),
        ..Reply::default()
    }
}

/// When a run stops waiting, or an interrupted turn is taken up again.
pub(super) fn due(state: &State) -> Option<Timestamp> {
    let interrupted = state.unfinished.as_ref().map(|(_, since)| platform::after(*since, GRACE));
    state.threads.values().filter_map(|thread| thread.agent.wake_at()).chain(interrupted).min()
}

pub(super) async fn run_due(customer: Rc<Customer>) -> Result<()> {
    let floor = customer.floor().await?;
    let (state, now) = (customer.state()?, platform::now());
    for (agent, thread) in &state.threads {
        if thread.is_overdue(now) {
            floor.run_unasked(Job::wake(agent)).await?;
        }
    }
    Ok(())
}
