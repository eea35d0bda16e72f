//! The operations that need customers or lists. Each is a handler in the Worker and, beside it, the
//! errand that the handler sends to an object.

pub mod conversations;
pub mod customers;
mod health;
pub mod messages;
pub mod staff;
pub mod tickets;
mod workspaces;

use cauce_api::Operation;

/// Room for one attachment of the largest size, in base64.
const BODY_WITH_FILES: usize = 24 << 20;

pub fn operations() -> Vec<Operation> {
    let groups = [
        messages::operations(),
        conversations::operations(),
        staff::operations(),
        tickets::operations(),
        customers::operations(),
        crate::channels::operations(),
        crate::calls::operations(),
        crate::runs::operations(),
        workspaces::operations(),
        crate::backup::operations(),
        health::operations(),
    ];
    groups.into_iter().flatten().collect()
}
