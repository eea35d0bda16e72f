//! Reading what a customer wrote, a burst at a time.

use std::rc::Rc;

use cauce_agent::{File, Incoming, Input, MAX_ATTACHMENTS, MAX_MESSAGE_CHARS, Message, Trace};
use cauce_api::Result;
use cauce_channel::{Attachment, Letter, Source, Tap};
use jiff::Timestamp;

use super::service::{Service, Setback};
use super::{announce, typing};
use crate::customer::{Change, Customer, Entry, Floor, Heard, Job, State};
use crate::platform;

const DOWNLOAD_WAITS_MS: [u32; 4] = [1_000, 2_000, 4_000, 8_000];

pub fn due(state: &State) -> Option<Timestamp> {
    state.post.as_ref()?.inbox.due()
}

/// A turn is named after its first letter. No id that a caller chose is two lines.
fn turn_id(letter: &str) -> String {
    format!("letter\n{letter}")
}

/// Every id that the turns of the waiting messages may take.
pub fn waiting_turns(state: &State) -> impl Iterator<Item = String> {
    let posts = state.post.iter();
    posts.flat_map(|post| post.inbox.waiting().chain(post.aliases.waiting())).map(turn_id)
}

pub async fn read(customer: Rc<Customer>) -> Result<()> {
    let floor = customer.floor().await?;
    while due(&*customer.state()?).is_some_and(|time| time <= platform::now()) {
        take_turn(&customer, &floor).await?;
    }
    Ok(())
}

/// Reads the first of the letters that are waiting.
pub(super) async fn take_turn(customer: &Customer, floor: &Floor<'_>) -> Result<()> {
    let next = |post: &super::Post| {
        (post.agent.clone(), post.inbox.next_turn(MAX_MESSAGE_CHARS, MAX_ATTACHMENTS))
    };
    let (agent, letters) = customer.state()?.post.as_deref().map(next).unwrap_or_default();
    let Some(last) = letters.last() else { return Ok(()) };
    typing::during(customer, &agent, &last.id, answer(customer, floor, &agent, &letters)).await
}

async fn answer(
    customer: &Customer,
    floor: &Floor<'_>,
    agent: &str,
    letters: &[Letter],
) -> Result<()> {
    let Some(first) = letters.first() else { return Ok(()) };
    let (mut attachments, mut lost) = (Vec::new(), None);
    for attachment in letters.iter().flat_map(|letter| &letter.incoming.attachments) {
        match fetch(customer, agent, attachment).await {
            Ok(file) => attachments.push(file),
            Err(setback) => lost = Some((setback.cause, announce::audience(customer).await?)),
        }
    }
    let id = turn_id(&first.id);
    let message = Incoming { id, text: joined(letters), attachments, choice: None };

    // As the unfinished turn, these same letters are what runs again after a crash.
    let job = customer.change(|change| {
        change.post().inbox.remove(letters);
        if let Some((cause, audience)) = &lost {
            change.thread(agent);
            change.raise(audience, agent, "attachment_lost", cause)?;
        }
        let message = match first.incoming.tap {
            Some(tap) => change.tapped(agent, tap, message)?,
            None => Some(message),
        };
        let (agent, identity) = (agent.to_owned(), change.post().identity.clone());
        let job = message.map(|message| Job { agent, input: Input::Message(message), identity });
        change.state.unfinished = job.clone().map(|job| (job, change.now));
        Ok(job)
    })?;
    match job {
        Some(job) => floor.run_unasked(job).await,
        None => Ok(()),
    }
}

fn joined(letters: &[Letter]) -> String {
    let texts = letters.iter().map(|letter| letter.incoming.text.as_str());
    texts.filter(|text| !text.trim().is_empty()).collect::<Vec<_>>().join("\n")
}

async fn fetch(customer: &Customer, agent: &str, attachment: &Attachment) -> Result<File, Setback> {
    let Attachment { source, media_type, name } = attachment;
    if let Source::Stored { id, size } = source {
        let media_type = media_type.clone().unwrap_or_default();
        return Ok(File { id: id.clone(), media_type, name: name.clone(), size: *size });
    }
    let mut waits = DOWNLOAD_WAITS_MS.into_iter();
    let response = loop {
        match (Service::of(customer, async |it| it.download(source).await).await, waits.next()) {
            (Err(Setback { retry: Some(_), .. }), Some(wait)) => platform::sleep(wait).await,
            (outcome, _) => break outcome?,
        }
    };
    // A customer's app chose it, and it will go into a header.
    let is_plain = |text: &&str| text.bytes().all(|byte| (b' '..=b'~').contains(&byte));
    let media_type = media_type.as_deref().or(response.header("content-type")).filter(is_plain);
    let media_type = media_type.unwrap_or("application/octet-stream");
    let save = |it: &mut Change| it.save_file(agent, media_type, name.as_deref(), &response.body);
    Ok(customer.change(save)?)
}

impl Change<'_> {
    /// A tap on an older question counts as typing its label. But if a newer question has options,
    /// that one is asked again, so that a second tap on "Yes" confirms nothing else.
    fn tapped(&mut self, agent: &str, tap: Tap, mut message: Incoming) -> Result<Option<Incoming>> {
        let number = u32::try_from(tap.message).unwrap_or_default();
        let tapped = self.question(agent, number)?.map(|(question, _)| question.options);
        if let Some(label) = tapped.and_then(|options| options.into_iter().nth(tap.option)) {
            message.text = label;
        }
        let is_offering = !self.thread(agent).agent.options().is_empty();
        let Some(offer) = self.post().offer.filter(|_| is_offering) else {
            return Ok(Some(message));
        };
        if number >= offer {
            return Ok(Some(Incoming { choice: Some(tap.option), ..message }));
        }
        let Some((question, trace)) = self.question(agent, offer)? else {
            return Ok(Some(message));
        };
        let again = Entry {
            heard: Some(Heard { text: message.text, attachments: message.attachments }),
            messages: vec![question],
            trace: trace.map(|Trace { sensitive, .. }| Trace {
                at: self.now,
                sensitive,
                ..Trace::default()
            }),
            ..Entry::default()
        };
        self.append(agent, None, again)?;
        // A tap on either copy answers it.
        self.post().offer = Some(offer);
        Ok(None)
    }

    /// An entry's message with options.
    fn question(&self, agent: &str, number: u32) -> Result<Option<(Message, Option<Trace>)>> {
        let Some(Entry { messages, trace, .. }) = self.customer.entry(agent, number)? else {
            return Ok(None);
        };
        Ok(messages.into_iter().rfind(|it| !it.options.is_empty()).map(|it| (it, trace)))
    }
}
