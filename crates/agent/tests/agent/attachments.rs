use cauce_agent::{Decoded, Enclosure, Failure, File, Purpose, Status};
use serde_json::json;

use crate::{
    chat::*,
    flows::*,
    host::{body_of, json, text},
    providers::says,
};

const CODE: &str = "04471234567890123456789";

fn holding(chat: &Chat, media_type: &str, text: &str, codes: &[&str]) -> File {
    let file = chat.host.store(media_type, Some("recibo"), b"the bytes");
    let decoded =
        Decoded { text: text.into(), codes: codes.iter().map(|it| it.to_string()).collect() };
    chat.host.decoded.borrow_mut().insert(file.id.clone(), Ok(decoded));
    file
}

/// Requires a receipt, posts it with its barcode, and sends back an invoice.
fn receipt() -> Chat {
    let variables = json!({
        "recibo": {"type": "file"},
        "codigo": {"type": "text", "pattern": "\\d{23}"},
        "factura": {"type": "file"},
    });
    let params = json!({"file": "{{recibo}}", "code": "{{codigo}}"});
    let nodes = json!({
        "ask": collect("recibo", "Mandá el comprobante.", "read"),
        "read": {"type": "extract", "variables": ["codigo"], "next": "send"},
        "send": with(action("post", params, "ok"), json!({"saveAs": "factura"})),
        "ok": with(reply("Tu factura."), json!({"files": ["factura", "https://example.com/a.pdf"]})),
    });
    let chat = Chat::new([flow("receipt", &["informar una transferencia"], variables, nodes)]);
    chat.host
        .script(&format!("{API}post"), [text(200, "%PDF").with("content-type", "application/pdf")]);
    chat
}

#[test]
fn a_receipt_goes_to_the_api_and_an_invoice_comes_back() {
    let mut chat = receipt();
    chat.say("informar una transferencia");
    assert_eq!(texts(&chat.say("ya va")), ["Mandá el comprobante."]);
    let reply = chat.send("", &[holding(&chat, "image/jpeg", "", &[CODE])]);
    let body = body_of(&chat.sent("post")[0]);
    assert!(body.contains("the bytes") && body.contains(CODE));
    let [Enclosure::Stored(invoice), Enclosure::Url(_)] = &reply.messages[0].files[..] else {
        panic!()
    };
    assert_eq!(invoice.media_type, "application/pdf");
}

#[test]
fn a_photo_sent_before_the_request_counts() {
    let mut chat = receipt();
    chat.send("", &[holding(&chat, "image/jpeg", "", &[CODE])]);
    assert_eq!(chat.say("informar una transferencia").status, Status::Ended);
    assert!(body_of(&chat.sent("post")[0]).contains(CODE));
}

#[test]
fn a_damaged_file_costs_that_attachment_only() {
    let mut chat = Chat::new([]);
    let damaged = chat.host.store("image/png", None, b"?");
    chat.host
        .decoded
        .borrow_mut()
        .insert(damaged.id.clone(), Err(Failure::new(cauce_locale::Phrase::of("it is damaged"))));
    let invoice = holding(&chat, "application/pdf", "Factura. Titular: Ana. DNI 36647595", &[]);
    let reply = chat.send("no tengo internet", &[damaged, invoice]);
    assert_eq!(
        (texts(&reply), reply.trace.attachments[0].error.as_deref()),
        (vec![OVERDUE], Some("it is damaged"))
    );
    assert_eq!(reply.trace.runs[0].outcome.steps[1].source, Some(cauce_flow::Source::Attachment));
}

#[test]
fn a_model_transcribes_an_image_unless_it_is_huge() {
    let mut chat = Chat::with_model([]);
    let photo = holding(&chat, "image/jpeg", "", &[]);
    let huge = File { size: 9 << 20, ..photo.clone() };
    chat.expect([
        says("DNI 36.647.595"),
        reads("no-internet", "answer", &[("documento", "36647595")]),
    ]);
    let reply = chat.send("no anda", &[huge, photo]);
    assert_eq!(
        (texts(&reply), reply.trace.model_calls[0].purpose),
        (vec![OVERDUE], Purpose::Transcription)
    );
    assert!(reply.trace.attachments[0].error.as_ref().unwrap().contains("is over"));
}

#[test]
fn a_voice_note_is_read_as_its_words() {
    let mut chat = Chat::with_model([]);
    chat.say_with("no anda", [reads("no-internet", "answer", &[])]);
    chat.host.script(&format!("{MODEL}v1/audio"), [json(200, json!({"text": "36647595"}))]);
    let reply = chat.send("", &[chat.host.store("audio/ogg", None, b"OggS")]);
    assert_eq!((texts(&reply), &*reply.trace.message), (vec![OVERDUE], "36647595"));
}

#[test]
fn a_model_cannot_take_a_products_barcode_for_the_document() {
    let mut chat = Chat::with_model([]);
    chat.say_with("no tengo internet", [reads("no-internet", "answer", &[])]);
    let photo = holding(&chat, "application/pdf", "Yerba 1 kg", &["7790895000997"]);
    chat.expect([reads("no-internet", "answer", &[("documento", "7790895000997")])]);
    assert_eq!(texts(&chat.send("", &[photo])), [RETRY_DNI]);
}
