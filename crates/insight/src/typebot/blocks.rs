//! What each kind of block becomes, and the bubbles' text.

use cauce_json::{Kind, View};
use cauce_locale::phrase;
use serde_json::json;

use super::{Block, Converter, END, at, inputs::input_type, is_set, string};

impl Converter<'_> {
    pub(super) fn block(&mut self, block: &Block) {
        let link = string(block.view, "content.url") + &string(block.view, "options.url");
        match (&*block.kind, input_type(&block.kind)) {
            (_, Some(r#type)) => self.input(block, r#type),
            ("Condition", _) => self.condition(block),
            ("Set variable", _) => self.assign(block),
            ("Webhook" | "Zapier" | "Make.com" | "Pabbly", _) => self.request(block),
            ("Jump", _) => self.jump(block),
            ("Return", _) => self.go_back(block),
            ("Typebot link", _) if block.next == END && self.is_link_to_itself(block) => {
                self.jump(block);
            }
            ("text", _) => self.say(block, &bubble(block.view)),
            ("image" | "audio", _) if !link.is_empty() => {
                let files = [self.template(block, &link)];
                let node =
                    json!({"type": "reply", "files": files, "wait": false, "next": block.next});
                self.add(&block.node, node);
            }
            ("embed", _) if is_set(block.view, "content.waitForEvent.isEnabled") => {
                self.say(block, &link);
                let message = phrase!(
                    "its link is sent, and its event is not waited for",
                    "se envía su enlace, sin esperar su evento"
                );
                self.report(block, message);
            }
            ("image" | "audio" | "video" | "embed" | "Redirect", _) => self.say(block, &link),
            ("Wait", _) => {
                self.pass(block, &block.next);
                self.report(block, phrase!("the flow does not pause", "el flujo no hace la pausa"));
            }
            ("AB test", _) => {
                let first = at(block.view, "items").items().next().and_then(|it| self.follow(it));
                self.pass(block, first.as_ref().unwrap_or(&block.next));
                let message = phrase!("path A is always taken", "siempre se toma el camino A");
                self.leave_to_do(block, message);
            }
            // Going on would give away what comes after it.
            ("payment input", _) => {
                self.add(&block.node, json!({"type": "escalate", "reason": "payment"}));
                let message = phrase!(
                    "no payment is taken: the conversation goes to a person",
                    "no se cobra: la conversación pasa a una persona"
                );
                self.leave_to_do(block, message);
            }
            _ => {
                let message = phrase!(
                    "no node does what this block does",
                    "ningún nodo hace lo que este bloque"
                );
                self.give_up(block, message);
            }
        }
    }

    fn is_link_to_itself(&self, block: &Block) -> bool {
        let bot = string(block.view, "options.typebotId");
        bot == "current" || (!bot.is_empty() && bot == string(self.bot, "id"))
    }

    fn say(&mut self, block: &Block, text: &str) {
        match self.template(block, text).trim() {
            "" => self.pass(block, &block.next),
            text => {
                let node =
                    json!({"type": "reply", "template": text, "wait": false, "next": block.next});
                self.add(&block.node, node);
            }
        }
    }
}

fn bubble(block: View) -> String {
    let paragraphs: Vec<_> = at(block, "content.richText").items().map(rich_text).collect();
    if paragraphs.is_empty() { string(block, "content.plainText") } else { paragraphs.join("\n") }
}

/// Without its styles, and with each link's address after its text.
fn rich_text(element: View) -> String {
    if at(element, "children").kind() != Kind::List {
        return string(element, "text");
    }
    let parts: Vec<_> = at(element, "children").items().map(rich_text).collect();
    match (&*string(element, "type"), string(element, "url")) {
        ("ul" | "ol", _) => parts.join("\n"),
        ("li", _) => format!("- {}", parts.concat()),
        (_, url) if url.is_empty() || url == parts.concat() => parts.concat(),
        (_, url) => format!("{} ({url})", parts.concat()),
    }
}
