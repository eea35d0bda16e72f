//! Where a customer's things are. An id spells out its place, so finding it takes no lookup.

use std::fmt;
use std::str::FromStr;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use cauce_api::{Problem, Result};
use cauce_locale::phrase;
use serde::{Deserialize, Serialize};

/// The channel of the customers who write through the HTTP API.
pub const API_CHANNEL: &str = "api";
/// The channel of the test chat, whose conversations are in no list.
pub const TEST_CHANNEL: &str = "test";

const LONGEST_ID: usize = 256;

/// A customer of one workspace.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CustomerId {
    pub channel: String,
    pub customer: String,
}

impl CustomerId {
    pub fn new(channel: &str, customer: &str) -> Result<Self> {
        check_id("customer", customer)?;
        check_id("channel", channel)?;
        if channel.contains('/') {
            return Err(Problem::not_found(phrase!(
                "there is no channel `{channel}`",
                "no existe el canal `{channel}`"
            )));
        }
        Ok(Self { channel: channel.to_owned(), customer: customer.to_owned() })
    }

    pub fn object_name(&self, workspace: &str) -> String {
        format!("{workspace}/{}/{}", self.channel, self.customer)
    }

    /// The workspace and the customer in an [`object_name`](Self::object_name).
    pub fn of_object(name: &str) -> (&str, Self) {
        let (workspace, rest) = name.split_once('/').unwrap_or_default();
        let (channel, customer) = rest.split_once('/').unwrap_or_default();
        (workspace, Self { channel: channel.to_owned(), customer: customer.to_owned() })
    }

    pub fn with(&self, agent: &str) -> ConversationId {
        ConversationId { customer: self.clone(), agent: agent.to_owned() }
    }

    pub fn is_test(&self) -> bool {
        self.channel == TEST_CHANNEL
    }
}

/// Refuses an id that the caller chose, unless it is one short line.
pub fn check_id(field: &str, id: &str) -> Result<()> {
    if id.trim().is_empty() || id.len() > LONGEST_ID || id.contains(char::is_control) {
        let detail = phrase!(
            "`{field}` must be one line of 1 to {LONGEST_ID} bytes",
            "`{field}` debe ser una línea de 1 a {LONGEST_ID} bytes"
        );
        return Err(Problem::invalid(detail));
    }
    Ok(())
}

/// All that one customer and one agent have said to each other.
#[derive(Clone, Debug, PartialEq)]
pub struct ConversationId {
    pub customer: CustomerId,
    pub agent: String,
}

impl ConversationId {
    pub fn ticket(&self, number: u32) -> TicketId {
        TicketId { conversation: self.clone(), number }
    }

    pub fn not_found() -> Problem {
        Problem::not_found(phrase!("there is no such conversation", "no existe esa conversación"))
    }
}

impl fmt::Display for ConversationId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { customer: CustomerId { channel, customer }, agent } = self;
        out.write_str(&BASE64_URL_SAFE_NO_PAD.encode(format!("{agent}/{channel}/{customer}")))
    }
}

impl FromStr for ConversationId {
    type Err = Problem;

    fn from_str(id: &str) -> Result<Self> {
        let read = || {
            let text = String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(id).ok()?).ok()?;
            let (agent, rest) = text.split_once('/')?;
            let (channel, customer) = rest.split_once('/')?;
            Some(CustomerId::new(channel, customer).ok()?.with(agent))
        };
        read().ok_or_else(Self::not_found)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TicketId {
    pub conversation: ConversationId,
    pub number: u32,
}

impl TicketId {
    pub fn not_found() -> Problem {
        Problem::not_found(phrase!("there is no such ticket", "no existe ese ticket"))
    }
}

impl fmt::Display for TicketId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{}", self.conversation, self.number)
    }
}

impl FromStr for TicketId {
    type Err = Problem;

    fn from_str(id: &str) -> Result<Self> {
        let read = || {
            let (conversation, number) = id.split_once('.')?;
            Some(conversation.parse::<ConversationId>().ok()?.ticket(number.parse().ok()?))
        };
        read().ok_or_else(Self::not_found)
    }
}
