//! The first owner, signing in and out, and passwords.

use cauce_locale::phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::accounts::{
    Account, AddAccount, Attempt, CloseSession, FindSession, NeedsSetup, OpenSession, Person,
    SESSION_LIFE, SetPassword,
};
use super::identify::{Identify, is_operator_key};
use super::{clean_email, clean_name, members, password};
use crate::errand::ask;
use crate::{
    Context, Done, FIRST_WORKSPACE, Host, Nothing, Object, Operation, Output, Permission, Problem,
    Request, Response, Result, Role, Shape, token,
};

const COOKIE: &str = "cauce_session";
/// Each of these requests costs a password hash.
pub const TRIES_PER_MINUTE: u32 = 30;

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::get("/v1/session", "get_session", Permission::Public)
            .about("Tells who is signed in, and whether the server still needs its first owner.")
            .run(show),
        Operation::post("/v1/session", "sign_in", Permission::Public)
            .about("Signs in, setting the session's cookie.")
            .per_minute(TRIES_PER_MINUTE)
            .run(sign_in),
        Operation::delete("/v1/session", "sign_out", Permission::Public)
            .about("Signs out.")
            .run(sign_out),
        Operation::put("/v1/session/password", "change_password", Permission::Account)
            .about("Changes your password. Your other sessions end.")
            .per_minute(TRIES_PER_MINUTE)
            .run(change_password),
        Operation::post("/v1/setup", "set_up", Permission::Public)
            .about("Creates the server's first owner and signs them in. It takes the server's key.")
            .per_minute(TRIES_PER_MINUTE)
            .run(set_up),
        Operation::put("/v1/accounts/{email}/password", "reset_password", Permission::Server)
            .about("Sets the password of someone who lost theirs. Their sessions end.")
            .run(reset_password),
    ]
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Session {
    pub setup_needed: bool,
    /// Null when nobody is signed in.
    pub person: Option<Person>,
    pub workspaces: Vec<Membership>,
}

#[derive(Serialize, JsonSchema)]
pub struct Membership {
    pub id: String,
    pub name: String,
    pub role: Role,
}

/// A session, and the cookie that starts or ends it.
pub struct WithCookie {
    pub session: Session,
    pub cookie: String,
}

impl Output for WithCookie {
    const SHAPE: Shape = Session::SHAPE;

    fn respond(self) -> Result<Response> {
        Ok(self.session.respond()?.with("set-cookie", self.cookie))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Credentials {
    pub email: String,
    pub password: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Setup {
    /// The server's `CAUCE_API_KEY`.
    key: String,
    email: String,
    name: String,
    /// At least 10 characters.
    password: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PasswordChange {
    current: String,
    password: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewPassword {
    password: String,
}

pub async fn show(context: Context, _: Nothing) -> Result<Session> {
    find(&context).await
}

pub async fn find(context: &Context) -> Result<Session> {
    if let Some(account) = current(&*context.host, &context.request).await? {
        return describe(context, account).await;
    }
    let setup_needed = context.ask_directory(&NeedsSetup).await?;
    Ok(Session { setup_needed, person: None, workspaces: Vec::new() })
}

async fn describe(context: &Context, account: Account) -> Result<Session> {
    let mut workspaces = Vec::new();
    for (id, name) in account.workspaces {
        let workspace = context.workspace_of(&id);
        let member = workspace.ask(&Identify::Member(account.person.id.clone())).await?;
        workspaces.extend(member.map(|member| Membership { id, name, role: member.role }));
    }
    Ok(Session { setup_needed: false, person: Some(account.person), workspaces })
}

async fn sign_in(context: Context, credentials: Credentials) -> Result<WithCookie> {
    open(&context, prove(&context, &credentials).await?).await
}

pub fn wrong_password() -> Problem {
    Problem::new(
        401,
        "wrong_password",
        phrase!("the email or the password is wrong", "el correo o la contraseña no coinciden"),
    )
}

/// The person that the credentials belong to.
pub async fn prove(context: &Context, credentials: &Credentials) -> Result<Person> {
    require_same_origin(&*context.host, &context.request)?;
    let found = attempt(context, &credentials.email).await?;
    let is_right =
        password::verify(&credentials.password, found.as_ref().map(|(_, hash)| hash.as_str()));
    found.filter(|_| is_right).map(|(person, _)| person).ok_or_else(wrong_password)
}

async fn attempt(context: &Context, email: &str) -> Result<Option<(Person, String)>> {
    let attempt = Attempt { email: clean_email(email)?, address: context.request.address.clone() };
    context.ask_directory(&attempt).await
}

/// Proves the password of an account that exists, or else creates the account.
pub async fn prove_or_register(
    context: &Context,
    credentials: &Credentials,
    name: Option<&str>,
) -> Result<Person> {
    require_same_origin(&*context.host, &context.request)?;
    if let Some((person, hash)) = attempt(context, &credentials.email).await? {
        return password::verify(&credentials.password, Some(&hash))
            .then_some(person)
            .ok_or_else(wrong_password);
    }
    let email = clean_email(&credentials.email)?;
    let name = name.filter(|name| !name.trim().is_empty()).or(email.split('@').next());
    let name = clean_name(name.unwrap_or_default())?;
    let password_hash = password::hash(&*context.host, &credentials.password)?;
    context.ask_directory(&AddAccount { email, name, password_hash }).await
}

pub async fn open(context: &Context, person: Person) -> Result<WithCookie> {
    let secret = token::secret(&*context.host);
    let session = OpenSession {
        person,
        hash: token::hash(&secret),
        address: context.request.address.clone(),
    };
    let account = context.ask_directory(&session).await?;
    let cookie = cookie(context, &secret, SESSION_LIFE.as_secs());
    Ok(WithCookie { session: describe(context, account).await?, cookie })
}

async fn sign_out(context: Context, _: Nothing) -> Result<WithCookie> {
    require_same_origin(&*context.host, &context.request)?;
    if let Some(hash) = cookie_hash(&context.request) {
        context.ask_directory(&CloseSession(hash)).await?;
    }
    Ok(WithCookie { session: find(&context).await?, cookie: cookie(&context, "", 0) })
}

async fn set_up(context: Context, setup: Setup) -> Result<WithCookie> {
    if !is_operator_key(&*context.host, setup.key.trim()) {
        return Err(Problem::new(
            401,
            "wrong_key",
            phrase!(
                "`key` is not this server's CAUCE_API_KEY",
                "la clave no es la CAUCE_API_KEY de este servidor"
            ),
        ));
    }
    if !context.ask_directory(&NeedsSetup).await? {
        return Err(Problem::conflict(phrase!(
            "this server already has an owner; ask for an invitation",
            "este servidor ya tiene propietario; pide una invitación"
        )));
    }
    let credentials = Credentials { email: setup.email, password: setup.password };
    let person = prove_or_register(&context, &credentials, Some(&setup.name)).await?;
    members::join(&context, FIRST_WORKSPACE, &person, None).await?;
    open(&context, person).await
}

async fn change_password(context: Context, change: PasswordChange) -> Result<WithCookie> {
    let account = current(&*context.host, &context.request).await?;
    let account = account.ok_or_else(|| {
        Problem::forbidden(phrase!(
            "sign in to change your password",
            "inicia sesión para cambiar tu contraseña"
        ))
    })?;
    let credentials = Credentials { email: account.person.email, password: change.current };
    let person = prove(&context, &credentials).await?;
    set_password(&context, &person.email, &change.password).await?;
    open(&context, person).await
}

async fn reset_password(context: Context, new: NewPassword) -> Result<Done> {
    set_password(&context, context.param("email"), &new.password).await.map(|()| Done)
}

async fn set_password(context: &Context, email: &str, password: &str) -> Result<()> {
    let (email, password_hash) = (clean_email(email)?, password::hash(&*context.host, password)?);
    context.ask_directory(&SetPassword { email, password_hash }).await
}

pub async fn current(host: &dyn Host, request: &Request) -> Result<Option<Account>> {
    match cookie_hash(request) {
        Some(hash) => ask(host, Object::Directory, &FindSession(hash)).await,
        None => Ok(None),
    }
}

fn cookie_hash(request: &Request) -> Option<String> {
    let mut pairs =
        request.header("cookie")?.split(';').filter_map(|pair| pair.trim().split_once('='));
    pairs.find(|(name, _)| *name == COOKIE).map(|(_, secret)| token::hash(secret))
}

fn cookie(context: &Context, secret: &str, seconds: i64) -> String {
    let is_secure = context.origin().starts_with("https:");
    let secure = if is_secure { "; Secure" } else { "" };
    format!("{COOKIE}={secret}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}")
}

/// Refuses a write that a page of another site made the browser send. Browsers always say where
/// such a request is from; other clients hold no cookie that they did not ask for.
pub fn require_same_origin(host: &dyn Host, request: &Request) -> Result<()> {
    let authority = |url: &str| url.split('/').nth(2).map(str::to_owned);
    let is_ours = match (request.header("sec-fetch-site"), request.header("origin")) {
        (Some(site), _) => site == "same-origin",
        (None, Some(origin)) => {
            let ours = [Some(request.origin()), host.settings().public_url.as_deref()];
            ours.into_iter().flatten().any(|url| authority(url) == authority(origin))
        }
        (None, None) => true,
    };
    match is_ours || request.is_safe() {
        true => Ok(()),
        false => Err(Problem::new(
            403,
            "cross_site",
            phrase!("this request came from another site", "esta solicitud vino de otro sitio"),
        )),
    }
}
