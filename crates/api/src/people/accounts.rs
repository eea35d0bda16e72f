//! The directory's accounts and sessions. One account serves every workspace of the server.

use cauce_locale::phrase;
use jiff::SignedDuration;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::errand::Errand;
use crate::{Problem, Result, Store, token};

pub const SESSION_LIFE: SignedDuration = SignedDuration::from_hours(30 * 24);
const ATTEMPT_MINUTES: u32 = 15;
/// The first is low to stop a guesser; the second is high so that he cannot lock the owner out.
const ATTEMPTS_PER_ADDRESS: u32 = 10;
const ATTEMPTS_PER_ACCOUNT: u32 = 100;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Person {
    pub id: String,
    pub email: String,
    pub name: String,
}

#[derive(Serialize, Deserialize)]
pub struct Account {
    pub person: Person,
    /// The id and name of each, in the order they were joined.
    pub workspaces: Vec<(String, String)>,
}

fn account(store: &Store, id: &str) -> Result<Account> {
    let person = store.one("SELECT id, email, name FROM accounts WHERE id = ?", &[&id])?;
    let workspaces = store.all(
        "SELECT id, name FROM memberships JOIN workspaces ON id = workspace
         WHERE account = ? ORDER BY memberships.rowid",
        &[&id],
    )?;
    Ok(Account { person, workspaces })
}

#[derive(Serialize, Deserialize)]
pub struct NeedsSetup;

impl Errand for NeedsSetup {
    type Answer = bool;

    fn run(self, store: &Store) -> Result<bool> {
        Ok(!store.any("SELECT 1 FROM memberships LIMIT 1", &[])?)
    }
}

#[derive(Serialize, Deserialize)]
pub struct AddAccount {
    pub email: String,
    pub name: String,
    pub password_hash: String,
}

impl Errand for AddAccount {
    type Answer = Person;

    fn run(self, store: &Store) -> Result<Person> {
        let added = store.first(
            "INSERT OR IGNORE INTO accounts VALUES (?, ?, ?, ?) RETURNING id, email, name",
            &[&token::id(&*store.host), &self.email, &self.name, &self.password_hash],
        )?;
        added.ok_or_else(|| {
            Problem::conflict(phrase!(
                "{} already has an account",
                "{} ya tiene una cuenta",
                self.email
            ))
        })
    }
}

/// Counts a try at a password, and gives the hash to try it against.
#[derive(Serialize, Deserialize)]
pub struct Attempt {
    pub email: String,
    pub address: String,
}

impl Errand for Attempt {
    type Answer = Option<(Person, String)>;

    fn run(self, store: &Store) -> Result<Self::Answer> {
        store.run("DELETE FROM attempts WHERE expires_at < ?", &[&store.now()])?;
        let (by_address, by_account): (u32, u32) = store.one(
            "SELECT count(*) FILTER (WHERE address = ?), count(*) FROM attempts WHERE email = ?",
            &[&self.address, &self.email],
        )?;
        if by_address >= ATTEMPTS_PER_ADDRESS || by_account >= ATTEMPTS_PER_ACCOUNT {
            let detail = phrase!(
                "too many wrong passwords; wait {ATTEMPT_MINUTES} minutes",
                "demasiadas contraseñas incorrectas; espera {ATTEMPT_MINUTES} minutos"
            );
            return Err(Problem::too_many(detail, ATTEMPT_MINUTES * 60));
        }
        let expires_at = store.after(SignedDuration::from_mins(ATTEMPT_MINUTES.into()));
        store.run(
            "INSERT INTO attempts VALUES (?, ?, ?)",
            &[&self.email, &self.address, &expires_at],
        )?;
        let found = store
            .first("SELECT id, name, password FROM accounts WHERE email = ?", &[&self.email])?;
        Ok(found.map(|(id, name, hash)| (Person { id, email: self.email, name }, hash)))
    }
}

/// Also signs the person out everywhere.
#[derive(Serialize, Deserialize)]
pub struct SetPassword {
    pub email: String,
    pub password_hash: String,
}

impl Errand for SetPassword {
    type Answer = ();

    fn run(self, store: &Store) -> Result<()> {
        let id: Option<String> = store.first(
            "UPDATE accounts SET password = ? WHERE email = ? RETURNING id",
            &[&self.password_hash, &self.email],
        )?;
        let id = id.ok_or_else(|| {
            Problem::not_found(phrase!("{} has no account", "{} no tiene cuenta", self.email))
        })?;
        store.run("DELETE FROM attempts WHERE email = ?", &[&self.email])?;
        store.run("DELETE FROM sessions WHERE account = ?", &[&id])
    }
}

#[derive(Serialize, Deserialize)]
pub struct SetMembership {
    pub account: String,
    pub workspace: String,
    pub is_member: bool,
}

impl Errand for SetMembership {
    type Answer = ();

    fn run(self, store: &Store) -> Result<()> {
        let statement = match self.is_member {
            true => "INSERT OR IGNORE INTO memberships VALUES (?, ?)",
            false => "DELETE FROM memberships WHERE account = ? AND workspace = ?",
        };
        store.run(statement, &[&self.account, &self.workspace])
    }
}

#[derive(Serialize, Deserialize)]
pub struct OpenSession {
    pub person: Person,
    pub hash: String,
    pub address: String,
}

impl Errand for OpenSession {
    type Answer = Account;

    fn run(self, store: &Store) -> Result<Account> {
        let Self { person, hash, address } = self;
        store.run(
            "DELETE FROM attempts WHERE email = ? AND address = ?",
            &[&person.email, &address],
        )?;
        store.run("DELETE FROM sessions WHERE expires_at < ?", &[&store.now()])?;
        store.run(
            "INSERT INTO sessions VALUES (?, ?, ?)",
            &[&hash, &person.id, &store.after(SESSION_LIFE)],
        )?;
        account(store, &person.id)
    }
}

/// By the hash of its cookie.
#[derive(Serialize, Deserialize)]
pub struct FindSession(pub String);

impl Errand for FindSession {
    type Answer = Option<Account>;

    fn run(self, store: &Store) -> Result<Option<Account>> {
        let id: Option<String> = store.first(
            "SELECT account FROM sessions WHERE hash = ? AND expires_at > ?",
            &[&self.0, &store.now()],
        )?;
        id.map(|id| account(store, &id)).transpose()
    }
}

#[derive(Serialize, Deserialize)]
pub struct CloseSession(pub String);

impl Errand for CloseSession {
    type Answer = ();

    fn run(self, store: &Store) -> Result<()> {
        store.run("DELETE FROM sessions WHERE hash = ?", &[&self.0])
    }
}
