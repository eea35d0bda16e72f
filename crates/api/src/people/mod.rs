//! Accounts, workspaces, members and keys.

mod accounts;
mod identify;
mod invitations;
mod keys;
mod members;
mod password;
pub(crate) mod sessions;
mod shares;
mod workspaces;

pub(crate) use identify::{authenticate, bearer, by_key};
pub(crate) use keys::Reach;
pub(crate) use workspaces::FindWorkspace;

use cauce_locale::phrase;

use crate::errand::{Runner, runner};
use crate::{Operation, Problem, Result};

const LONGEST_NAME: usize = 100;
const LONGEST_EMAIL: usize = 254;

pub(crate) fn operations() -> impl Iterator<Item = Operation> {
    let groups = [
        sessions::operations(),
        workspaces::operations(),
        members::operations(),
        shares::operations(),
        invitations::operations(),
        keys::operations(),
    ];
    groups.into_iter().flatten()
}

pub(crate) fn errands() -> Vec<Runner> {
    vec![
        runner::<accounts::AddAccount>(),
        runner::<accounts::Attempt>(),
        runner::<accounts::CloseSession>(),
        runner::<accounts::FindSession>(),
        runner::<accounts::NeedsSetup>(),
        runner::<accounts::OpenSession>(),
        runner::<accounts::SetMembership>(),
        runner::<accounts::SetPassword>(),
        runner::<identify::Identify>(),
        runner::<invitations::FindInvitation>(),
        runner::<keys::AddKey>(),
        runner::<members::Join>(),
        runner::<members::Remove>(),
        runner::<workspaces::FindWorkspace>(),
        runner::<workspaces::ListWorkspaces>(),
        runner::<workspaces::SaveWorkspace>(),
        runner::<workspaces::Unregister>(),
    ]
}

fn clean_name(name: &str) -> Result<String> {
    let name = name.trim();
    if name.is_empty() || name.chars().count() > LONGEST_NAME || name.contains(char::is_control) {
        return Err(Problem::invalid(phrase!(
            "`name` must be one line of 1 to {LONGEST_NAME} characters",
            "el nombre debe ser una línea de 1 a {LONGEST_NAME} caracteres"
        )));
    }
    Ok(name.to_owned())
}

fn clean_email(email: &str) -> Result<String> {
    let email = email.trim().to_lowercase();
    let has_both_parts =
        email.split_once('@').is_some_and(|(user, host)| !user.is_empty() && !host.is_empty());
    let is_one_word = !email.contains(|letter: char| letter.is_whitespace() || letter.is_control());
    if !has_both_parts || !is_one_word || email.len() > LONGEST_EMAIL {
        return Err(Problem::invalid(phrase!(
            "`email` is not an email address",
            "`email` no es una dirección de correo"
        )));
    }
    Ok(email)
}
