//! Finding customers by what staff type. Rows are encrypted and have no index of their words, so
//! anything but a whole id or phone number is looked for by reading them, the latest first.

use cauce_api::{Context, Result};
use cauce_channel::phone;
use cauce_json::{Json, plain};
use cauce_locale::fold;

use crate::address::CustomerId;
use crate::channels::aliases;

/// How many rows each list object reads for one page.
pub const ROWS_READ: u32 = 500;
const FIELDS: [&str; 3] = ["customer", "preview", "reason"];

/// The customers whom `text` may name: by their id, or by their number however it is written.
pub async fn customers(context: &Context, text: &str) -> Result<Vec<String>> {
    let mut ids = vec![text.to_owned()];
    let Some(number) = phone::international(text) else { return Ok(ids) };
    let served = context.workspace().served().await?;
    for (id, channel) in served.channels() {
        if let Some(Ok(contact)) = channel.service.protocol().map(|it| it.contact(&number)) {
            ids.push(aliases::home(context, CustomerId::new(id, &contact.id)?).await?.customer);
        }
    }
    ids.extend([phone::customer_id(&number), number]);
    Ok(ids)
}

pub fn words(text: &str) -> Vec<String> {
    let folded = simple(text);
    let words = folded.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Whether each word is somewhere in what a conversation or a ticket shows of itself.
pub fn has_all(item: &Json, words: &[String]) -> bool {
    let item = item.view();
    let identity = item.get("identity").into_iter().flat_map(|it| it.entries());
    let values = FIELDS.iter().filter_map(|it| item.get(it)).chain(identity.map(|(_, it)| it));
    let text = simple(&Vec::from_iter(values.map(plain)).join(" "));
    words.iter().all(|word| text.contains(word))
}

/// Not every keyboard has an `ñ`.
fn simple(text: &str) -> String {
    fold(text).replace('ñ', "n")
}
