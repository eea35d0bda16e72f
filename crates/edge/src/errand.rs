//! Typed messages to customers and lists. One travels as its name, a new line and its JSON.

use std::any::type_name;
use std::rc::Rc;

use cauce_api::{Encoded, Pending, Problem, Result};
use cauce_locale::phrase;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::platform::Platform;

const ANSWERED: u8 = b'+';
const REFUSED: u8 = b'-';

/// A kind of Durable Object.
pub trait Object: Sized + 'static {
    /// The binding of its namespace.
    const NAMESPACE: &str;
    /// Every errand that it takes.
    const ERRANDS: &[&[Runner<Self>]];

    /// Runs after each errand that succeeds, and can still fail it.
    async fn before_answering(&self) -> Result<()> {
        Ok(())
    }
}

/// A piece of work for an object of kind `O`.
pub trait Errand<O>: Serialize + DeserializeOwned + 'static {
    type Answer: Serialize;

    async fn run(self, object: &Rc<O>) -> Result<Self::Answer>;
}

pub struct Runner<O> {
    name: fn() -> &'static str,
    run: fn(Rc<O>, &[u8]) -> Pending<Vec<u8>>,
}

pub const fn runner<O: Object, E: Errand<O>>() -> Runner<O> {
    Runner {
        name: type_name::<E>,
        run: |object, json| {
            let errand = serde_json::from_slice::<E>(json);
            Box::pin(async move { Ok(serde_json::to_vec(&errand?.run(&object).await?)?) })
        },
    }
}

pub async fn ask<O: Object, E: Errand<O>>(
    platform: &Platform,
    name: &str,
    errand: &E,
) -> Result<Encoded<E::Answer>> {
    let mut message = [type_name::<E>(), "\n"].concat().into_bytes();
    serde_json::to_writer(&mut message, errand)?;
    let mut answer = platform.send(O::NAMESPACE, name, &message).await?;
    match answer.pop() {
        Some(ANSWERED) => Ok(Encoded::new(answer)),
        _ => Err(serde_json::from_slice(&answer)?),
    }
}

/// [`ask`], for those who go through many objects: one that woke only for this sleeps at once.
pub async fn visit<O: Object, E: Errand<O>>(
    platform: &Platform,
    name: &str,
    errand: &E,
) -> Result<Encoded<E::Answer>> {
    let answer = ask(platform, name, errand).await;
    platform.dismiss(O::NAMESPACE, name).await;
    answer
}

/// Answers a message of [`ask`], inside the object.
pub async fn receive<O: Object>(object: Rc<O>, message: Vec<u8>) -> Vec<u8> {
    let mut parts = message.splitn(2, |byte| *byte == b'\n');
    let (name, json) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let mut runners = O::ERRANDS.iter().copied().flatten();
    let outcome = match runners.find(|runner| (runner.name)().as_bytes() == name) {
        Some(runner) => match (runner.run)(object.clone(), json).await {
            Ok(answer) => object.before_answering().await.map(|()| answer),
            refusal => refusal,
        },
        // Old and new code run side by side for a moment during a deploy.
        None => Err(Problem::unavailable(phrase!(
            "the server is being upgraded; try again",
            "el servidor se está actualizando; inténtalo de nuevo"
        ))),
    };
    let (mut answer, verdict) = match outcome {
        Ok(json) => (json, ANSWERED),
        Err(problem) => (serde_json::to_vec(&problem).unwrap_or_default(), REFUSED),
    };
    answer.push(verdict);
    answer
}
