//! Links to stored files, for those who fetch them with no key: Twilio, and a visitor's browser.

use cauce_agent::Enclosure;
use cauce_api::{Context, Nothing, Operation, Permission, Problem, Response, Result, Vault};
use cauce_channel::{File, Location};
use cauce_locale::phrase;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::address::CustomerId;
use crate::customer::Customer;
use crate::routes::conversations::{ReadFile, attachment};
use crate::{errand, platform};

pub const FOLDER: &str = "files";
const LIFETIME: SignedDuration = SignedDuration::from_hours(24);

pub fn operations() -> Vec<Operation> {
    let path = "/channels/{workspace}/{channel}/files/{link}";
    vec![
        Operation::get(path, "get_linked_file", Permission::Public)
            .about("Gives a file that a customer was sent a link to, for a day.")
            .run(download),
    ]
}

/// Sealed, so that it can be neither forged nor read.
#[derive(Serialize, Deserialize)]
struct Link {
    customer: CustomerId,
    file: ReadFile,
    until: Timestamp,
}

pub fn token(customer: &Customer, agent: &str, file: &str) -> Result<String> {
    let link = Link {
        customer: customer.id.clone(),
        file: ReadFile { agent: agent.to_owned(), id: file.to_owned() },
        until: platform::after(platform::now(), LIFETIME),
    };
    let host: &dyn cauce_api::Host = &*customer.platform;
    Vault::new(host.settings(), &customer.workspace.id).seal_text(host, &link)
}

async fn download(context: Context, _: Nothing) -> Result<Response> {
    let workspace = context.param("workspace");
    let open = || {
        let json =
            Vault::new(context.host.settings(), workspace).open_text(context.param("link"))?;
        serde_json::from_slice::<Link>(&json).ok().filter(|link| platform::now() < link.until)
    };
    let link = open().ok_or_else(|| {
        Problem::not_found(phrase!(
            "this link is wrong or has expired",
            "este enlace es incorrecto o venció"
        ))
    })?;
    let name = link.customer.object_name(workspace);
    Ok(attachment(errand::ask(context.host_as()?, &name, &link.file).await?.read()?))
}

pub fn outgoing(enclosure: Enclosure) -> File {
    match enclosure {
        Enclosure::Url(url) => File::at(&url),
        Enclosure::Stored(cauce_agent::File { id, media_type, name, size }) => {
            File::stored(name, media_type, Location::Stored { id, size })
        }
    }
}
