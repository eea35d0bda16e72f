//! Chatwoot's webhooks as events.

use crate::{
    Address, Attachment, Contact, Event, Happening, Incoming, Source, Webhook, field::Field, phone,
};

const INBOXES_WITH_BUTTONS: [&str; 5] = [
    "Channel::WebWidget",
    "Channel::Whatsapp",
    "Channel::Telegram",
    "Channel::FacebookPage",
    "Channel::Line",
];
const INBOXES_BY_PHONE: [&str; 3] = ["Channel::Whatsapp", "Channel::TwilioSms", "Channel::Sms"];

pub fn event(body: Field, webhook: &Webhook) -> Option<Event> {
    match body.text("event")?.as_str() {
        "message_created" => message(body, "message", created(body)?, webhook),
        "message_updated" => message(body, "choice", chosen(body)?, webhook),
        "conversation_opened" | "conversation_resolved" | "conversation_status_changed" => {
            let happening = match body.text("status")?.as_str() {
                "open" => Happening::TakenOver,
                "pending" => Happening::HandedBack,
                "resolved" => Happening::Resolved,
                _ => return None,
            };
            let delivery =
                ["x-chatwoot-delivery", "x-chatwoot-signature"].map(|it| webhook.header(it));
            let id = format!("status:{}", delivery.into_iter().find(|it| !it.is_empty())?);
            let contact = contact(body, body.at("meta.sender"))?;
            Some(Event { id, at: webhook.now, sequence: 0, contact, happening })
        }
        _ => None,
    }
}

fn message(body: Field, kind: &str, happening: Happening, webhook: &Webhook) -> Option<Event> {
    let is_incoming = body.is("message_type", "incoming");
    let customer = body.at(if is_incoming { "sender" } else { "conversation.meta.sender" });
    let sequence = body.whole("id")?;
    // A choice updates our own message, whose time is not the customer's.
    let at = body.time("created_at").filter(|_| kind == "message").unwrap_or(webhook.now);
    let contact = contact(body.at("conversation"), customer)?;
    Some(Event { id: format!("{kind}:{sequence}"), at, sequence, contact, happening })
}

/// The bot is also told of its own messages, of notes and of automations: none is an event.
fn created(message: Field) -> Option<Happening> {
    let text = message.text("content").unwrap_or_default();
    match message.text("message_type")?.as_str() {
        _ if message.is_true("private") => None,
        "incoming" => {
            let attachment = |file: Field| {
                let source = Source::Url(file.text("data_url")?);
                Some(Attachment { source, media_type: None, name: None })
            };
            let attachments = message.at("attachments").items().filter_map(attachment).collect();
            wrote(message, Incoming { attachments, ..Incoming::of(text) })
        }
        "outgoing" if message.is("sender.type", "user") => {
            Some(Happening::StaffWrote { name: message.text("sender.name"), text })
        }
        _ => None,
    }
}

/// In Chatwoot's own widget a tap changes the message that offered the options.
fn chosen(message: Field) -> Option<Happening> {
    let choice = message.at("content_attributes.submitted_values").items().next()?;
    let text = choice.text("value").filter(|_| message.is("content_type", "input_select"))?;
    wrote(message, Incoming::of(text))
}

fn wrote(message: Field, incoming: Incoming) -> Option<Happening> {
    let with_staff = Some(!message.is("conversation.status", "pending"));
    (!incoming.is_empty()).then_some(Happening::Wrote(Incoming { with_staff, ..incoming }))
}

fn contact(conversation: Field, customer: Field) -> Option<Contact> {
    let number = conversation.text("id")?;
    let alias = format!("conversation-{number}");
    let inbox = conversation.text("channel").unwrap_or_default();
    let address = Some(Address { id: number, plain: !INBOXES_WITH_BUTTONS.contains(&&*inbox) });
    let Some(id) = customer.text("id") else { return Some(Contact::new(alias)) };
    // A visitor can type anyone's number or email into a form. The inbox must vouch for it.
    let is_signed = conversation.is_true("meta.hmac_verified");
    let vouched = |key, by_inbox: bool| customer.text(key).filter(|_| is_signed || by_inbox);
    let phone = vouched("phone_number", INBOXES_BY_PHONE.contains(&&*inbox));
    let contact = Contact { alias: Some(alias), address, ..Contact::new(id) }
        .with("name", customer.text("name"))
        .with("phone", phone.as_deref().and_then(phone::international))
        .with("email", vouched("email", inbox == "Channel::Email"))
        .with("identifier", vouched("identifier", false));
    Some(contact)
}
