//! WhatsApp's webhooks as events.

use std::collections::HashMap;

use cauce_locale::phrase;
use jiff::Timestamp;

use super::{contact, describe};
use crate::{Attachment, Contact, Event, Happening, Incoming, Reference, Source, field::Field};

/// The events that concern one number. An app's webhook also carries those of its other numbers.
pub fn events(body: Field, phone_number_id: &str, now: Timestamp) -> Vec<Event> {
    let changes = body.at("entry").items().flat_map(|entry| entry.at("changes").items());
    let values = changes.map(|change| change.at("value"));
    let mut events = Vec::new();
    for value in values.filter(|value| value.is("metadata.phone_number_id", phone_number_id)) {
        let profiles = profiles(value);
        events.extend(value.at("messages").items().filter_map(|it| message(it, &profiles, now)));
        events.extend(value.at("message_echoes").items().filter_map(|it| echo(it, now)));
        events.extend(value.at("statuses").items().filter_map(|it| failure(it, now)));
    }
    events
}

/// Each contact's profile, by each of its ids.
fn profiles(value: Field<'_>) -> HashMap<String, Field<'_>> {
    let by_id = value.at("contacts").items().flat_map(|contact| {
        let ids = [contact.text("user_id"), contact.text("wa_id")];
        ids.into_iter().flatten().map(move |id| (id, contact.at("profile")))
    });
    by_id.collect()
}

fn event(message: Field, contact: Contact, happening: Happening, now: Timestamp) -> Option<Event> {
    let at = message.time("timestamp").unwrap_or(now);
    Some(Event { id: message.text("id")?, at, sequence: 0, contact, happening })
}

fn message(message: Field, profiles: &HashMap<String, Field>, now: Timestamp) -> Option<Event> {
    if message.text("group_id").is_some() {
        return None;
    }
    let (user_id, number) = (message.text("from_user_id"), message.text("from"));
    if message.is("type", "system") {
        let system = message.at("system");
        let mut renamed = contact(system.text("user_id"), system.text("wa_id").as_deref())?;
        let former = contact(system.text("previous_user_id").or(user_id), number.as_deref())?;
        renamed.former = Some(former.id);
        return event(message, renamed, Happening::Renamed, now);
    }
    let profile = user_id.iter().chain(&number).find_map(|id| profiles.get(id));
    let sender = contact(user_id, number.as_deref())?
        .with("name", profile.and_then(|profile| profile.text("name")))
        .with("username", profile.and_then(|profile| profile.text("username")));
    let incoming = content(message).filter(|incoming| !incoming.is_empty())?;
    event(message, sender, Happening::Wrote(incoming), now)
}

/// Reactions, stickers and edits have no content: they answer nothing, so they spend no retry.
fn content(message: Field) -> Option<Incoming> {
    let kind = message.text("type")?;
    let content = message.at(&kind);
    match kind.as_str() {
        "text" => content.text("body").map(Incoming::of),
        "button" => content.text("text").map(Incoming::of),
        "interactive" => {
            let reply = content.at(&content.text("type")?);
            let tap = reply.text("id").and_then(|id| id.parse().ok());
            Some(Incoming { tap, ..Incoming::of(reply.text("title")?) })
        }
        "image" | "document" | "audio" | "video" => {
            let attachment = Attachment {
                source: Source::Id(content.text("id")?),
                media_type: content.text("mime_type"),
                name: content.text("filename"),
            };
            let caption = content.text("caption").unwrap_or_default();
            Some(Incoming { attachments: vec![attachment], ..Incoming::of(caption) })
        }
        "location" => content.place().map(Incoming::of),
        "contacts" => {
            let phones = content.items().flat_map(|card| card.at("phones").items());
            let numbers: Vec<_> = phones.filter_map(|phone| phone.text("phone")).collect();
            Some(Incoming::of(numbers.join("\n")))
        }
        _ => None,
    }
}

/// What staff sent from the WhatsApp Business app on the same number.
fn echo(echo: Field, now: Timestamp) -> Option<Event> {
    let customer = contact(echo.text("to_user_id"), echo.text("to").as_deref())?;
    event(echo, customer, Happening::StaffWrote { name: None, text: content(echo)?.text }, now)
}

fn failure(status: Field, now: Timestamp) -> Option<Event> {
    if !status.is("status", "failed") {
        return None;
    }
    let reference: Reference = status.text("biz_opaque_callback_data")?.parse().ok()?;
    let cause = status.at("errors").items().find_map(describe);
    Some(reference.undelivered(
        now,
        cause.unwrap_or_else(|| phrase!("WhatsApp gave no reason", "WhatsApp no dio el motivo")),
    ))
}
